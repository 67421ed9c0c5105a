/* Checks on where a primitive draws: the colour and depth images, and the scissor. */
#include "host/analysis/check/rdp/shadow.h"

#define EXCEPTION_VECTORS_END 0x400u

static void check_placement(check_context_t *context, rdp_opcode_t opcode, const char *name,
                            uint32_t address, uint32_t bytes)
{
    const rdp_shadow_t *shadow = context->state;
    const rcpsim_site_t *image = &shadow->settings[opcode];
    shadow_flag(context, address % 64, CHECK_IMAGE_ALIGNMENT, image,
                "The %s image at 0x%06X is not aligned to 64 bytes", name, address);
    shadow_flag(context, address < EXCEPTION_VECTORS_END, CHECK_IMAGE_MISUSE, image,
                "The %s image at 0x%06X lies over the CPU's exception vectors", name, address);
    shadow_flag(context, address + bytes > RCPSIM_RDRAM_SIZE, CHECK_IMAGE_DUBIOUS, image,
                "The scissor lets the %s image at 0x%06X reach past the end of RDRAM", name,
                address);
}

static void check_color_format(check_context_t *context, const checked_primitive_t *primitive)
{
    const rdp_shadow_t *shadow = context->state;
    const rcpsim_site_t *setting = &shadow->settings[RDP_OP_SET_COLOR_IMAGE];
    rcpsim_rdp_image_t image = shadow->rdp->color_image;
    if (image.size == RCPSIM_4BIT) {
        shadow_flag(context, primitive->cycle != RCPSIM_FILL, CHECK_IMAGE_MISUSE, setting,
                    "The RDP cannot draw to a 4-bit colour image");
        return;
    }
    bool usual = image.size == RCPSIM_8BIT ? image.format == RCPSIM_I || image.format == RCPSIM_CI
                                           : image.format == RCPSIM_RGBA;
    shadow_flag(context, !usual, CHECK_IMAGE_DUBIOUS, setting,
                "The colour image is none of I8, CI8, RGBA16 and RGBA32");
}

static void check_scissor(check_context_t *context, const checked_primitive_t *primitive)
{
    const rdp_shadow_t *shadow = context->state;
    const rcpsim_site_t *scissor = &shadow->settings[RDP_OP_SET_SCISSOR];
    uint32_t left = shadow->rdp->scissor.left;
    uint32_t right = shadow->rdp->scissor.right;
    uint32_t width = shadow->rdp->color_image.width;

    shadow_flag(context, left >= right || shadow->rdp->scissor.top >= shadow->rdp->scissor.bottom,
                CHECK_SCISSOR_SIZE, scissor, "The scissor is empty");
    shadow_flag(context, shadow->rdp->commands[RDP_OP_SET_COLOR_IMAGE] && right > 4 * width,
                CHECK_SCISSOR_SIZE, scissor,
                "The scissor reaches to x = %u, but the colour image is %u pixels wide",
                (right + 3) / 4, width);
    bool cut = !primitive->triangle && rdp_get(primitive->words, RDP_RECT_LEFT) < left;
    shadow_flag(context, primitive->cycle == RCPSIM_FILL && cut && left % 16, CHECK_SCISSOR_FILL,
                scissor, "Fill mode may not cut exactly at the scissor's left edge, x = %u",
                left / 4);
}

void check_images(check_context_t *context, const checked_primitive_t *primitive)
{
    const rdp_shadow_t *shadow = context->state;
    rcpsim_rdp_image_t image = shadow->rdp->color_image;
    uint32_t pixels = image.width * ((shadow->rdp->scissor.bottom + 3) / 4);

    if (!shadow_flag(context, !shadow->rdp->commands[RDP_OP_SET_COLOR_IMAGE], CHECK_UNSET_STATE,
                     NULL, "Drawing before any colour image is set")) {
        check_placement(context, RDP_OP_SET_COLOR_IMAGE, "colour", image.address,
                        pixels << image.size >> 1);
        check_color_format(context, primitive);
    }
    if (!shadow_flag(context, !shadow->rdp->commands[RDP_OP_SET_SCISSOR], CHECK_UNSET_STATE, NULL,
                     "Drawing before any scissor is set")) {
        check_scissor(context, primitive);
    }
    if (rdp_uses_depth(&shadow->rdp->modes) &&
        !shadow_flag(context, !shadow->rdp->commands[RDP_OP_SET_DEPTH_IMAGE], CHECK_UNSET_STATE,
                     &shadow->settings[RDP_OP_SET_OTHER_MODES],
                     "The mode uses depth, but no depth image is set")) {
        check_placement(context, RDP_OP_SET_DEPTH_IMAGE, "depth", shadow->rdp->depth_address,
                        2 * pixels);
    }
}
