/* Checks that a primitive suits its cycle type and its depth and texture modes. */
#include "host/analysis/check/rdp/shadow.h"

/* Copy mode moves four texels a clock, so its step across is 4.0 when it does not scale. */
#define COPY_STEP 0x1000
#define SLIGHT_REDUCTION_STEP (COPY_STEP + COPY_STEP / 4)

static bool updates_pixel_depth(const shadow_t *shadow)
{
    return has_mode(shadow, MODE_Z_UPDATE) && !has_mode(shadow, MODE_Z_FROM_PRIMITIVE);
}

static void check_fill(check_context_t *context, const primitive_t *primitive)
{
    const shadow_t *shadow = context->state;
    const setting_t *modes = &shadow->settings[RDP_OP_SET_OTHER_MODES];
    shadow_flag(context, has_mode(shadow, MODE_IMAGE_READ), CHECK_HANG, modes,
                "Drawing in fill mode with image read on hangs the RDP");
    shadow_flag(context, has_mode(shadow, MODE_Z_COMPARE), CHECK_HANG, modes,
                "Drawing in fill mode with depth compare on hangs the RDP");
    shadow_flag(context, updates_pixel_depth(shadow), CHECK_HANG, modes,
                "Drawing in fill mode with depth update on and per-pixel depth hangs the RDP");
    shadow_flag(context, primitive->triangle, CHECK_FILL_TRIANGLE, modes,
                "A triangle in fill mode may be garbled or hang the RDP, depending on its shape");
    shadow_flag(context, primitive->opcode == RDP_OP_TEXTURE_RECTANGLE_FLIP, CHECK_COPY_MISUSE,
                modes, "Fill mode cannot draw a flipped rectangle");
    shadow_flag(context, !is_set(&shadow->settings[RDP_OP_SET_FILL_COLOR]), CHECK_UNSET_STATE,
                modes, "Drawing in fill mode before any fill colour is set");
}

static void check_copy(check_context_t *context, const primitive_t *primitive)
{
    const shadow_t *shadow = context->state;
    const setting_t *modes = &shadow->settings[RDP_OP_SET_OTHER_MODES];
    shadow_flag(context, has_mode(shadow, MODE_Z_COMPARE) || updates_pixel_depth(shadow),
                CHECK_COPY_MISUSE, modes, "Copy mode cannot test or interpolate depth");
    shadow_flag(context, has_mode(shadow, MODE_PERSPECTIVE), CHECK_COPY_MISUSE, modes,
                "Copy mode needs texture perspective off");
    if (shadow_flag(context, primitive->opcode != RDP_OP_TEXTURE_RECTANGLE, CHECK_COPY_MISUSE,
                    modes, "Copy mode can draw only unflipped texture rectangles")) {
        return;
    }
    int32_t step = rdp_signed_field(primitive->words[1], 16, 16);
    bool slight = step > COPY_STEP && step <= SLIGHT_REDUCTION_STEP;
    shadow_flag(context, step != COPY_STEP, slight ? CHECK_COPY_DUBIOUS : CHECK_COPY_MISUSE, modes,
                "Copy mode cannot scale across: dsdx must be 4.0 (0x1000), not 0x%04X",
                (uint16_t)step);
}

static void check_depth(check_context_t *context, const primitive_t *primitive)
{
    const shadow_t *shadow = context->state;
    const setting_t *modes = &shadow->settings[RDP_OP_SET_OTHER_MODES];
    if (!has_mode(shadow, MODE_Z_COMPARE | MODE_Z_UPDATE)) {
        return;
    }
    if (has_mode(shadow, MODE_Z_FROM_PRIMITIVE)) {
        shadow_flag(context, !is_set(&shadow->settings[RDP_OP_SET_PRIM_DEPTH]), CHECK_UNSET_STATE,
                    modes, "The mode selects primitive depth, which was never set");
        shadow_flag(context, primitive->has_depth, CHECK_PRIMITIVE_DUBIOUS, modes,
                    "Primitive depth overrides the triangle's own");
    } else {
        shadow_flag(context, !primitive->has_depth, CHECK_PRIMITIVE_MISUSE, modes,
                    "The mode uses per-pixel depth, but the primitive has none");
    }
}

static bool has_w(const primitive_t *primitive)
{
    if (!primitive->triangle) {
        return false;
    }
    /* The whole and fractional halves of W and of its slopes share a place in their words. */
    const uint64_t *texture = primitive->words + (primitive->shaded ? 12 : 4);
    uint64_t any = 0;
    for (size_t i = 0; i < 8; i++) {
        any |= texture[i];
    }
    return rdp_field(any, 16, 16) != 0;
}

static void check_texture_modes(check_context_t *context, const primitive_t *primitive)
{
    const shadow_t *shadow = context->state;
    const setting_t *modes = &shadow->settings[RDP_OP_SET_OTHER_MODES];
    bool lod = has_mode(shadow, MODE_LOD);
    shadow_flag(context, has_mode(shadow, MODE_PERSPECTIVE) && !has_w(primitive),
                CHECK_PRIMITIVE_MISUSE, modes,
                "Texture perspective is on, but the primitive has no W");
    shadow_flag(context, has_mode(shadow, MODE_SHARPEN | MODE_DETAIL) && !lod,
                CHECK_PRIMITIVE_MISUSE, modes, "Sharpen and detail textures need LOD on");
    shadow_flag(context, lod && !primitive->triangle, CHECK_PRIMITIVE_DUBIOUS, modes,
                "LOD is on for a rectangle, which has no mipmap levels");
    shadow_flag(context, !lod && primitive->triangle && rdp_field(primitive->words[0], 51, 3),
                CHECK_PRIMITIVE_DUBIOUS, modes, "The triangle has mipmap levels, but LOD is off");
}

void check_modes(check_context_t *context, const primitive_t *primitive)
{
    const shadow_t *shadow = context->state;
    shadow_flag(context, !is_set(&shadow->settings[RDP_OP_SET_OTHER_MODES]), CHECK_UNSET_STATE,
                NULL, "Drawing before the other modes are set");
    if (primitive->cycle == RENDER_FILL) {
        check_fill(context, primitive);
    } else if (primitive->cycle == RENDER_COPY) {
        check_copy(context, primitive);
    } else {
        check_depth(context, primitive);
        if (primitive->tiles) {
            check_texture_modes(context, primitive);
        }
    }
}
