/* Checks on where a primitive draws: the colour and depth images, and the scissor. */
#include "host/analysis/check/rdp/shadow.h"

#define EXCEPTION_VECTORS_END 0x400u

static void check_placement(check_context_t *context, rdp_opcode_t opcode, const char *name,
                            uint32_t bytes)
{
    const shadow_t *shadow = context->state;
    const setting_t *image = &shadow->settings[opcode];
    uint32_t address = shadow_image(shadow, opcode).address;
    shadow_flag(context, address % 64, CHECK_IMAGE_ALIGNMENT, image,
                "The %s image at 0x%06X is not aligned to 64 bytes", name, address);
    shadow_flag(context, address < EXCEPTION_VECTORS_END, CHECK_IMAGE_MISUSE, image,
                "The %s image at 0x%06X lies over the CPU's exception vectors", name, address);
    shadow_flag(context, address + bytes > RCPSIM_RDRAM_SIZE, CHECK_IMAGE_DUBIOUS, image,
                "The scissor lets the %s image at 0x%06X reach past the end of RDRAM", name,
                address);
}

static void check_color_format(check_context_t *context, const primitive_t *primitive)
{
    const shadow_t *shadow = context->state;
    const setting_t *setting = &shadow->settings[RDP_OP_SET_COLOR_IMAGE];
    render_image_t image = shadow_image(shadow, RDP_OP_SET_COLOR_IMAGE);
    if (image.size == RENDER_4BIT) {
        bool fills = primitive->cycle == RENDER_FILL;
        shadow_flag(context, fills, CHECK_HANG, setting,
                    "Drawing in fill mode to a 4-bit colour image hangs the RDP");
        shadow_flag(context, !fills, CHECK_IMAGE_MISUSE, setting,
                    "The RDP cannot draw to a 4-bit colour image");
        return;
    }
    shadow_flag(context, image.size == RENDER_32BIT && primitive->cycle == RENDER_COPY, CHECK_HANG,
                setting, "Drawing in copy mode to a 32-bit colour image hangs the RDP");
    bool usual = image.size == RENDER_8BIT ? image.format == RENDER_I || image.format == RENDER_CI
                                           : image.format == RENDER_RGBA;
    shadow_flag(context, !usual, CHECK_IMAGE_DUBIOUS, setting,
                "The colour image is none of I8, CI8, RGBA16 and RGBA32");
}

static void check_scissor(check_context_t *context, const primitive_t *primitive)
{
    const shadow_t *shadow = context->state;
    const setting_t *scissor = &shadow->settings[RDP_OP_SET_SCISSOR];
    uint32_t left = field_of(scissor, 44, 12);
    uint32_t right = field_of(scissor, 12, 12);
    uint32_t width = shadow_image(shadow, RDP_OP_SET_COLOR_IMAGE).width;

    shadow_flag(context, left >= right || field_of(scissor, 32, 12) >= field_of(scissor, 0, 12),
                CHECK_SCISSOR_SIZE, scissor, "The scissor is empty");
    shadow_flag(context, is_set(&shadow->settings[RDP_OP_SET_COLOR_IMAGE]) && right > 4 * width,
                CHECK_SCISSOR_SIZE, scissor,
                "The scissor reaches to x = %u, but the colour image is %u pixels wide",
                (right + 3) / 4, width);
    shadow_flag(context, primitive->cycle == RENDER_COPY && left != 0, CHECK_POSSIBLE_HANG, scissor,
                "Copy mode with the scissor's left edge not at 0 can hang the RDP");
    bool cut = !primitive->triangle && rdp_field(primitive->words[0], 12, 12) < left;
    shadow_flag(context, primitive->cycle == RENDER_FILL && cut && left % 16, CHECK_SCISSOR_FILL,
                scissor, "Fill mode may not cut exactly at the scissor's left edge, x = %u",
                left / 4);
}

void check_images(check_context_t *context, const primitive_t *primitive)
{
    const shadow_t *shadow = context->state;
    const setting_t *scissor = &shadow->settings[RDP_OP_SET_SCISSOR];
    render_image_t image = shadow_image(shadow, RDP_OP_SET_COLOR_IMAGE);
    uint32_t pixels = image.width * ((field_of(scissor, 0, 12) + 3) / 4);

    if (!shadow_flag(context, !is_set(&shadow->settings[RDP_OP_SET_COLOR_IMAGE]), CHECK_UNSET_STATE,
                     NULL, "Drawing before any colour image is set")) {
        check_placement(context, RDP_OP_SET_COLOR_IMAGE, "colour", pixels << image.size >> 1);
        check_color_format(context, primitive);
    }
    if (!shadow_flag(context, !is_set(scissor), CHECK_UNSET_STATE, NULL,
                     "Drawing before any scissor is set")) {
        check_scissor(context, primitive);
    }
    if (primitive->cycle < RENDER_COPY && has_mode(shadow, MODE_Z_COMPARE | MODE_Z_UPDATE) &&
        !shadow_flag(context, !is_set(&shadow->settings[RDP_OP_SET_DEPTH_IMAGE]), CHECK_UNSET_STATE,
                     &shadow->settings[RDP_OP_SET_OTHER_MODES],
                     "The mode uses depth, but no depth image is set")) {
        check_placement(context, RDP_OP_SET_DEPTH_IMAGE, "depth", 2 * pixels);
    }
}
