/* Checks that a primitive suits its cycle type and its depth and texture modes. */
#include "host/analysis/check/rdp/shadow.h"

/* Copy mode moves four texels a clock, so its step across is 4.0 when it does not scale. */
#define COPY_STEP 0x1000
#define SLIGHT_REDUCTION_STEP (COPY_STEP + COPY_STEP / 4)

static void check_fill(check_context_t *context, const checked_primitive_t *primitive)
{
    const rdp_shadow_t *shadow = context->state;
    const rcpsim_site_t *modes = &shadow->settings[RDP_OP_SET_OTHER_MODES];
    shadow_flag(context, primitive->triangle, CHECK_FILL_TRIANGLE, modes,
                "A triangle in fill mode may be garbled or hang the RDP, depending on its shape");
    shadow_flag(context, primitive->opcode == RDP_OP_TEXTURE_RECTANGLE_FLIP, CHECK_COPY_MISUSE,
                modes, "Fill mode cannot draw a flipped rectangle");
    shadow_flag(context, !shadow->rdp->commands[RDP_OP_SET_FILL_COLOR], CHECK_UNSET_STATE, modes,
                "Drawing in fill mode before any fill colour is set");
}

static void check_copy(check_context_t *context, const checked_primitive_t *primitive)
{
    const rdp_shadow_t *shadow = context->state;
    const rcpsim_site_t *modes = &shadow->settings[RDP_OP_SET_OTHER_MODES];
    shadow_flag(context,
                shadow->rdp->modes.z_compare ||
                    (shadow->rdp->modes.z_update && !shadow->rdp->modes.z_from_primitive),
                CHECK_COPY_MISUSE, modes, "Copy mode cannot test or interpolate depth");
    shadow_flag(context, shadow->rdp->modes.perspective, CHECK_COPY_MISUSE, modes,
                "Copy mode needs texture perspective off");
    if (shadow_flag(context, primitive->opcode != RDP_OP_TEXTURE_RECTANGLE, CHECK_COPY_MISUSE,
                    modes, "Copy mode can draw only unflipped texture rectangles")) {
        return;
    }
    int32_t step = rdp_get(primitive->words, RDP_RECT_DSDX);
    bool slight = step > COPY_STEP && step <= SLIGHT_REDUCTION_STEP;
    shadow_flag(context, step != COPY_STEP, slight ? CHECK_COPY_DUBIOUS : CHECK_COPY_MISUSE, modes,
                "Copy mode cannot scale across: dsdx must be 4.0 (0x1000), not 0x%04X",
                (uint16_t)step);
}

static void check_depth(check_context_t *context, const checked_primitive_t *primitive)
{
    const rdp_shadow_t *shadow = context->state;
    const rcpsim_site_t *modes = &shadow->settings[RDP_OP_SET_OTHER_MODES];
    if (!rdp_uses_depth(&shadow->rdp->modes)) {
        return;
    }
    if (shadow->rdp->modes.z_from_primitive) {
        shadow_flag(context, !shadow->rdp->commands[RDP_OP_SET_PRIM_DEPTH], CHECK_UNSET_STATE,
                    modes, "The mode selects primitive depth, which was never set");
        shadow_flag(context, primitive->has_depth, CHECK_PRIMITIVE_DUBIOUS, modes,
                    "Primitive depth overrides the triangle's own");
    } else {
        shadow_flag(context, !primitive->has_depth, CHECK_PRIMITIVE_MISUSE, modes,
                    "The mode uses per-pixel depth, but the primitive has none");
    }
}

static bool has_w(const checked_primitive_t *primitive)
{
    int32_t any = 0;
    for (rdp_term_t term = 0; primitive->triangle && term < RDP_TERMS; term++) {
        uint32_t part = rdp_triangle_part(primitive->opcode, RDP_TRIANGLE_TEXTURE);
        any |= rdp_attribute(primitive->words + part, term, 2);
    }
    return any != 0;
}

static void check_texture_modes(check_context_t *context, const checked_primitive_t *primitive)
{
    const rdp_shadow_t *shadow = context->state;
    const rcpsim_site_t *modes = &shadow->settings[RDP_OP_SET_OTHER_MODES];
    bool lod = shadow->rdp->modes.lod;
    shadow_flag(context, shadow->rdp->modes.perspective && !has_w(primitive),
                CHECK_PRIMITIVE_MISUSE, modes,
                "Texture perspective is on, but the primitive has no W");
    shadow_flag(context, (shadow->rdp->modes.sharpen || shadow->rdp->modes.detail) && !lod,
                CHECK_PRIMITIVE_MISUSE, modes, "Sharpen and detail textures need LOD on");
    shadow_flag(context, lod && !primitive->triangle, CHECK_PRIMITIVE_DUBIOUS, modes,
                "LOD is on for a rectangle, which has no mipmap levels");
    shadow_flag(context,
                !lod && primitive->triangle && rdp_get(primitive->words, RDP_TRI_MOST_LEVEL),
                CHECK_PRIMITIVE_DUBIOUS, modes, "The triangle has mipmap levels, but LOD is off");
}

void check_modes(check_context_t *context, const checked_primitive_t *primitive)
{
    const rdp_shadow_t *shadow = context->state;
    shadow_flag(context, !shadow->rdp->commands[RDP_OP_SET_OTHER_MODES], CHECK_UNSET_STATE, NULL,
                "Drawing before the other modes are set");
    if (primitive->cycle == RCPSIM_FILL) {
        check_fill(context, primitive);
    } else if (primitive->cycle == RCPSIM_COPY) {
        check_copy(context, primitive);
    } else {
        check_depth(context, primitive);
        if (primitive->tiles) {
            check_texture_modes(context, primitive);
        }
    }
}
