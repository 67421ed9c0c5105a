/* One picture, written as for a console, with every command whose words differ between the
 * generations. Each test that includes it compiles it for another generation or machine. */
#pragma once

#include <rcpsim/ultra/PR/gs2dex.h>
#include <rcpsim/ultra/ultra64.h>

enum { PICTURE_WIDTH = 320, PICTURE_HEIGHT = 240, SIDE = 32, ONE = 1024 };

static u16 picture_texels[SIDE * SIDE] __attribute__((aligned(8)));

static const Gfx *picture_list(u16 *image)
{
    static const Gfx clear[] = {
        gsDPSetScissor(G_SC_NON_INTERLACE, 0, 0, PICTURE_WIDTH, PICTURE_HEIGHT),
        gsDPSetCycleType(G_CYC_FILL),
        gsDPSetFillColor(0x00110011),
        gsDPFillRectangle(0, 0, PICTURE_WIDTH - 1, PICTURE_HEIGHT - 1),
        gsDPPipeSync(),
        gsDPSetTexturePersp(G_TP_NONE),
        gsDPSetCycleType(G_CYC_COPY),
        gsSPNoOp(),
        gsSPEndDisplayList(),
    };
    static const Gfx textured[] = {
        gsDPPipeSync(),
        gsDPSetCycleType(G_CYC_1CYCLE),
        gsDPSetRenderMode(RM_SPRITE(1), RM_SPRITE(2)),
        gsDPSetCombineMode(G_CC_DECALRGBA, G_CC_DECALRGBA),
        gsDPNoOp(),
        gsSPEndDisplayList(),
    };
    static uObjTxSprite object = {{.block = {G_OBJLT_TXTRBLOCK, (u64 *)picture_texels, 0,
                                             GS_TB_TSIZE(SIDE * SIDE, G_IM_SIZ_16b),
                                             GS_TB_TLINE(SIDE, G_IM_SIZ_16b), 0, 1, 0}},
                                  {.s = {40, ONE, SIDE << 5, 0, 200, ONE, SIDE << 5, 0, 8, 0,
                                         G_IM_FMT_RGBA, G_IM_SIZ_16b, 0, 0}}};
    static uObjMtx turned = {
        {FTOFIX32(0.8), FTOFIX32(-0.6), FTOFIX32(0.6), FTOFIX32(0.8), 600, 200, ONE, ONE}};
    static uObjSubMtx moved = {{800, 0, ONE / 2, ONE}};
    static const Gfx objects[] = {
        gsSPObjRenderMode(G_OBJRM_SHRINKSIZE_2),
        gsSPObjLoadTxRect(&object),
        gsSPObjMatrix(&turned),
        gsSPObjSprite(&object.sprite),
        gsSPObjSubMatrix(&moved),
        gsSPObjRectangleR(&object.sprite),
        gsSPObjRenderMode(0),
        gsSPEndDisplayList(),
    };
    static const Gfx finish[] = {gsDPFullSync(), gsSPEndDisplayList()};
    static uObjBg copied, scaled;
    static Gfx list[128];

    for (int i = 0; i < SIDE * SIDE; i++) {
        picture_texels[i] = GPACK_RGBA5551(i % SIDE * 8, i / SIDE * 8, 200, TRUE);
    }
    scaled.s = (uObjScaleBg_t){.imageW = 4 * SIDE,
                               .imageH = 4 * SIDE,
                               .frameW = 96,
                               .frameH = 96,
                               .imagePtr = (u64 *)picture_texels,
                               .imageLoad = G_BGLT_LOADTILE,
                               .imageSiz = G_IM_SIZ_16b,
                               .scaleW = ONE / 2,
                               .scaleH = ONE / 2};
    copied = scaled;
    guS2DInitBg(&copied);
    scaled.s.frameX = 400;

    Gfx *gp = list;
    gSPSegment(gp++, 5, osVirtualToPhysical(image));
    gDPSetColorImage(gp++, G_IM_FMT_RGBA, G_IM_SIZ_16b, PICTURE_WIDTH, SEGMENT_ADDR(5, 0));
    gSPDisplayList(gp++, clear);
    gSPBgRectangle(gp++, &copied);
    gSPDisplayList(gp++, textured);
    guS2DEmuBgRect1Cyc(&gp, &scaled);
    gSPSetStatus(gp++, 4, 1);
    gSPSelectDL(gp++, clear, 4, 1, 1);
    gSPSelectDL(gp++, objects, 4, 0, 1);
    gSPTextureRectangle(gp++, 40, 600, 168, 728, G_TX_RENDERTILE, 0, 0, ONE, ONE);
    gSPBranchList(gp++, finish);
    return list;
}
