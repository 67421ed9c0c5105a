/* The probes' RDP commands. */
#include "calibrate/roms/probes.h"

#include <string.h>

enum { TEXTURE_SIDE = 32, NEAR = 0x1000, PALETTE_IN_TMEM = 0x100 };
enum { TRIANGLE = 0x08, WITH_SHADE = 4, WITH_TEXTURE = 2, WITH_DEPTH = 1, LEFT_MAJOR = 1 << 23 };

static uint32_t pixel_size(uint32_t how)
{
    return how & OF_8_BITS ? G_IM_SIZ_8b : how & OF_32_BITS ? G_IM_SIZ_32b : G_IM_SIZ_16b;
}

static uint32_t format_of(uint32_t how)
{
    return how & OF_8_BITS ? G_IM_FMT_CI : G_IM_FMT_RGBA;
}

static Gfx *clear_depth(Gfx *gp, uint32_t address)
{
    gDPSetOtherMode(gp++, G_CYC_FILL, 0);
    gDPSetColorImage(gp++, G_IM_FMT_RGBA, G_IM_SIZ_16b, IMAGE_WIDTH, address);
    gDPSetFillColor(gp++, 0x20002000); /* behind NEAR, and far in front of what is BEHIND */
    gDPFillRectangle(gp++, 0, 0, IMAGE_WIDTH - 1, IMAGE_HEIGHT / 4);
    gDPPipeSync(gp++);
    return gp;
}

static Gfx *set_modes(Gfx *gp, uint32_t how)
{
    uint32_t cycle = how & FILLED       ? G_CYC_FILL
                     : how & COPIED     ? G_CYC_COPY
                     : how & TWO_CYCLES ? G_CYC_2CYCLE
                                        : G_CYC_1CYCLE;
    gDPSetOtherMode(
        gp++, cycle | G_TC_FILT | G_CD_DISABLE | G_AD_DISABLE | (how & FILTERED ? G_TF_BILERP : 0),
        (how & (FILLED | COPIED) ? 0 : G_ZS_PRIM) | (how & READING ? IM_RD : 0) |
            (how & TESTING_DEPTH ? Z_CMP : 0) | (how & WRITING_DEPTH ? Z_UPD : 0) |
            (how & WITH_HOLES ? G_AC_THRESHOLD : 0));
    if (how & TEXTURED) {
        gDPSetCombineMode(gp++, G_CC_DECALRGBA, G_CC_DECALRGBA);
    } else {
        gDPSetCombineMode(gp++, G_CC_PRIMITIVE, G_CC_PRIMITIVE);
    }
    gDPSetBlendColor(gp++, 0, 0, 0, 128);
    gDPSetPrimColor(gp++, 0, 0, 255, 255, 255, 255);
    gDPSetPrimDepth(gp++, how & BEHIND ? 0x7FF0 : NEAR, 0);
    return gp;
}

Gfx *write_preparation(Gfx *gp, const probe_t *probe)
{
    uint32_t how = probe->rdp.how;
    uint32_t depth = how & DEPTH_BESIDE_COLOR ? COLOR_IMAGE + SECOND_HALF : DEPTH_IMAGE;
    gDPSetScissor(gp++, G_SC_NON_INTERLACE, 0, 0, IMAGE_WIDTH, IMAGE_HEIGHT);
    gp = how & TESTING_DEPTH ? clear_depth(gp, depth) : gp;
    gDPSetColorImage(gp++, format_of(how), pixel_size(how), IMAGE_WIDTH, COLOR_IMAGE);
    gDPSetDepthImage(gp++, depth);
    gp = set_modes(gp, how);
    if (how & TEXTURED) {
        gDPLoadTextureBlock(gp++, TEXTURE_IMAGE, G_IM_FMT_RGBA, G_IM_SIZ_16b, TEXTURE_SIDE,
                            TEXTURE_SIDE, 0, G_TX_WRAP, G_TX_WRAP, 5, 5, G_TX_NOLOD, G_TX_NOLOD);
    }
    gDPFullSync(gp++);
    return gp;
}

static Gfx *write_loads(Gfx *gp, const probe_t *probe)
{
    uint32_t width = probe->rdp.width;
    uint32_t height = probe->rdp.height;
    uint32_t size = pixel_size(probe->rdp.how);
    bool tiles = probe->rdp.work == TILE_LOADS;
    bool palettes = probe->rdp.work == PALETTE_LOADS;
    gDPSetTile(gp++, format_of(probe->rdp.how), palettes ? G_IM_SIZ_4b : size,
               tiles ? width / 4 : 0, palettes ? PALETTE_IN_TMEM : 0, G_TX_LOADTILE, 0, 0, 0, 0, 0,
               0, 0);
    for (uint32_t i = 0; i < probe->rdp.count; i++) {
        gDPSetTextureImage(gp++, format_of(probe->rdp.how), size, tiles ? IMAGE_WIDTH : 1,
                           TEXTURE_IMAGE + i * 0x1000);
        gDPLoadSync(gp++);
        if (tiles) {
            gDPLoadTile(gp++, G_TX_LOADTILE, 0, 0, (width - 1) << 2, (height - 1) << 2);
        } else if (palettes) {
            gDPLoadTLUTCmd(gp++, G_TX_LOADTILE, width - 1);
        } else {
            gDPLoadBlock(gp++, G_TX_LOADTILE, 0, 0, width * height - 1,
                         0x800 * 16 / (width << size));
        }
    }
    return gp;
}

static Gfx *write_rectangle(Gfx *gp, const probe_t *probe, uint32_t x, uint32_t y)
{
    uint32_t how = probe->rdp.how;
    uint32_t inclusive = how & (FILLED | COPIED) ? 1 : 0;
    uint32_t right = x + probe->rdp.width - inclusive;
    uint32_t bottom = y + probe->rdp.height - inclusive;
    if (how & TEXTURED) {
        gDPTextureRectangle(gp++, x << 2, y << 2, right << 2, bottom << 2, G_TX_RENDERTILE, 0, 0,
                            how & COPIED ? 4 << 10 : 1 << 10, 1 << 10);
    } else {
        gDPFillRectangle(gp++, x, y, right, bottom);
    }
    return gp;
}

/* The half of a square below its diagonal. Its attributes are all zero. */
static Gfx *write_triangle(Gfx *gp, const probe_t *probe, uint32_t x, uint32_t y)
{
    uint32_t how = probe->rdp.how;
    uint32_t bottom = (y + probe->rdp.height) << 2;
    uint32_t opcode = TRIANGLE | (how & SHADED ? WITH_SHADE : 0) |
                      (how & TEXTURED ? WITH_TEXTURE : 0) | (how & TESTING_DEPTH ? WITH_DEPTH : 0);
    *gp++ = (Gfx)gsWords(opcode << 24 | LEFT_MAJOR | bottom, bottom << 16 | y << 2);
    *gp++ = (Gfx)gsWords((x + probe->rdp.width) << 16, 0);
    *gp++ = (Gfx)gsWords(x << 16, 0);
    *gp++ = (Gfx)gsWords(x << 16, 1 << 16);
    uint32_t more = (opcode & WITH_SHADE ? 8 : 0) + (opcode & WITH_TEXTURE ? 8 : 0) +
                    (opcode & WITH_DEPTH ? 2 : 0);
    memset(gp, 0, more * sizeof *gp);
    return gp + more;
}

Gfx *write_work(Gfx *gp, const probe_t *probe)
{
    rdp_work_t work = probe->rdp.work;
    bool loads = work == BLOCK_LOADS || work == TILE_LOADS || work == PALETTE_LOADS;
    gp = loads ? write_loads(gp, probe) : gp;
    for (uint32_t i = 0; !loads && i < probe->rdp.count; i++) {
        if (work == RECTANGLES || work == TRIANGLES) {
            uint32_t across = IMAGE_WIDTH / probe->rdp.width;
            gp = (work == RECTANGLES ? write_rectangle : write_triangle)(
                gp, probe, i % across * probe->rdp.width, i / across * probe->rdp.height);
        } else if (work == PIPE_SYNCS) {
            gDPPipeSync(gp++);
        } else {
            gDPSetPrimColor(gp++, 0, 0, i, 0, 0, 0);
        }
    }
    gDPFullSync(gp++);
    return gp;
}
