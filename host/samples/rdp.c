/* Samples of the commands that S2DEX passes on to the RDP. */
#include "host/samples/stage.h"

enum { BADGE_WIDTH = 24, BADGE_HEIGHT = 32, DOUBLED = 512 };
#define CLAMPED 0, G_TX_CLAMP, G_TX_CLAMP, G_TX_NOMASK, G_TX_NOMASK, G_TX_NOLOD, G_TX_NOLOD

/* At twice its size, with its top middle at (x, y). */
static void draw_badge(stage_t *stage, int x, int y)
{
    gSPTextureRectangle(stage->gp++, 4 * (x - BADGE_WIDTH), 4 * y, 4 * (x + BADGE_WIDTH),
                        4 * (y + 2 * BADGE_HEIGHT), G_TX_RENDERTILE, 0, 0, DOUBLED, DOUBLED);
}

static void load_badge(stage_t *stage, const rcpsim_texture_t *badge)
{
    gDPTileSync(stage->gp++);
    gDPLoadTextureBlock(stage->gp++, badge->texels, badge->format, badge->size, badge->stride,
                        BADGE_HEIGHT, CLAMPED);
}

/* Puts back what a panel may have changed. */
static void plain_modes(stage_t *stage, u32 lookup)
{
    stage_sprite_mode(stage, G_TF_POINT, lookup);
    gDPSetCombineMode(stage->gp++, G_CC_MODULATERGBA_PRIM, G_CC_MODULATERGBA_PRIM);
    gDPSetTextureConvert(stage->gp++, G_TC_FILT);
    gDPSetCombineKey(stage->gp++, G_CK_NONE);
    gDPSetAlphaCompare(stage->gp++, G_AC_NONE);
    gDPSetAlphaDither(stage->gp++, G_AD_DISABLE);
    gDPSetColorDither(stage->gp++, G_CD_DISABLE);
}

void sample_formats(stage_t *stage)
{
    static const struct {
        const char *name;
        u8 format, size;
    } formats[] = {
        {"RGBA32", G_IM_FMT_RGBA, G_IM_SIZ_32b}, {"RGBA16", G_IM_FMT_RGBA, G_IM_SIZ_16b},
        {"YUV16", G_IM_FMT_YUV, G_IM_SIZ_16b},   {"CI8", G_IM_FMT_CI, G_IM_SIZ_8b},
        {"CI4", G_IM_FMT_CI, G_IM_SIZ_4b},       {"IA16", G_IM_FMT_IA, G_IM_SIZ_16b},
        {"IA8", G_IM_FMT_IA, G_IM_SIZ_8b},       {"IA4", G_IM_FMT_IA, G_IM_SIZ_4b},
        {"I8", G_IM_FMT_I, G_IM_SIZ_8b},         {"I4", G_IM_FMT_I, G_IM_SIZ_4b},
    };
    stage_clear(stage);
    for (int i = 0; i < 10; i++) {
        const rcpsim_texture_t *badge =
            stage_texture(stage, &art_badge, formats[i].format, formats[i].size);
        plain_modes(stage, badge->palette ? G_TT_RGBA16 : G_TT_NONE);
        if (badge->palette) {
            gDPLoadTLUT_pal256(stage->gp++, badge->palette);
        } else if (badge->format == G_IM_FMT_YUV) {
            gDPSetTextureConvert(stage->gp++, G_TC_CONV);
            gDPSetRenderMode(stage->gp++, G_RM_SPRITE, G_RM_SPRITE2); /* it has no alpha */
            gDPSetConvert(stage->gp++, G_CV_K0, G_CV_K1, G_CV_K2, G_CV_K3, 0, 0);
        }
        load_badge(stage, badge);
        int x = 40 + i % 5 * 60, y = 44 + i / 5 * 96;
        draw_badge(stage, x, y);
        plain_modes(stage, G_TT_NONE);
        stage_caption(stage, x, y + 70, 1, formats[i].name);
    }
    stage_caption(stage, STAGE_WIDTH / 2, 14, 2, "TEXEL FORMATS");
}

/* Each effect draws a panel 64 pixels square, whose top middle is (x, y). The badge is loaded. */
typedef void effect_t(stage_t *stage, int x, int y);

static void flip(stage_t *stage, int x, int y)
{
    gSPTextureRectangleFlip(stage->gp++, 4 * (x - 32), 4 * (y + 8), 4 * (x + 32),
                            4 * (y + 8 + 2 * BADGE_WIDTH), G_TX_RENDERTILE, 0, 0, DOUBLED, DOUBLED);
}

static void mirror(stage_t *stage, int x, int y)
{
    const rcpsim_texture_t *badge = stage->badge;
    gDPTileSync(stage->gp++);
    gDPLoadTextureTile(stage->gp++, badge->texels, badge->format, badge->size, badge->stride,
                       badge->height, 0, 0, 15, 15, 0, G_TX_MIRROR, G_TX_MIRROR, 4, 4, G_TX_NOLOD,
                       G_TX_NOLOD);
    gSPScisTextureRectangle(stage->gp++, 4 * (x - 32), 4 * y, 4 * (x + 32), 4 * (y + 64),
                            G_TX_RENDERTILE, 0, 0, 1024, 1024);
}

/* The badge's shape, filled with a piece of the lake. */
static void two_textures(stage_t *stage, int x, int y)
{
    const rcpsim_texture_t *lake = stage_lake(stage);
    u32 after_badge = stage->badge->bytes / sizeof(u64);
    gDPTileSync(stage->gp++);
    gDPLoadMultiTile(stage->gp++, lake->texels, after_badge, 1, lake->format, lake->size,
                     lake->stride, lake->height, 176, 96, 199, 127, CLAMPED);
    gDPSetTileSize(stage->gp++, 1, 0, 0, 4 * (BADGE_WIDTH - 1), 4 * (BADGE_HEIGHT - 1));
    gDPSetCycleType(stage->gp++, G_CYC_2CYCLE);
    gDPSetRenderMode(stage->gp++, G_RM_PASS, G_RM_XLU_SURF2);
    gDPSetEnvColor(stage->gp++, 0, 0, 0, 200);
    gDPSetCombineLERP(stage->gp++, TEXEL1, TEXEL0, ENV_ALPHA, TEXEL0, 0, 0, 0, TEXEL0, 0, 0, 0,
                      COMBINED, 0, 0, 0, COMBINED);
    draw_badge(stage, x, y);
}

static void fog(stage_t *stage, int x, int y)
{
    gDPSetCycleType(stage->gp++, G_CYC_2CYCLE);
    gDPSetCombineMode(stage->gp++, G_CC_DECALRGBA, G_CC_PASS2);
    gDPSetRenderMode(stage->gp++, G_RM_FOG_PRIM_A, G_RM_XLU_SURF2);
    gDPSetFogColor(stage->gp++, 210, 200, 255, 150);
    draw_badge(stage, x, y);
}

/* Keeps the yellow stripes, which have much red. */
static void key(stage_t *stage, int x, int y)
{
    gDPSetCombineKey(stage->gp++, G_CK_KEY);
    gDPSetKeyR(stage->gp++, 220, 4, 24);
    gDPSetKeyGB(stage->gp++, 0, 0, 255, 0, 0, 255);
    gDPSetCombineMode(stage->gp++, G_CC_CHROMA_KEY2, G_CC_CHROMA_KEY2);
    draw_badge(stage, x, y);
}

/* A bar, drawn last, passes behind the balloon and in front of its twin. */
static void depth(stage_t *stage, int x, int y)
{
    gDPSetRenderMode(stage->gp++, G_RM_SPRITE | Z_CMP | Z_UPD, G_RM_SPRITE2);
    gDPSetDepthSource(stage->gp++, G_ZS_PRIM);
    gDPSetAlphaCompare(stage->gp++, G_AC_THRESHOLD);
    gDPSetBlendColor(stage->gp++, 0, 0, 0, 128);
    gDPSetPrimDepth(stage->gp++, 1000, 0);
    draw_badge(stage, x - 10, y);
    gDPSetPrimDepth(stage->gp++, 3000, 0);
    draw_badge(stage, x + 10, y);
    gDPPipeSync(stage->gp++);
    gDPSetCombineMode(stage->gp++, G_CC_PRIMITIVE, G_CC_PRIMITIVE);
    gDPSetPrimColor(stage->gp++, 0, 0, 255, 110, 180, 255);
    gDPSetPrimDepth(stage->gp++, 2000, 0);
    gDPScisFillRectangle(stage->gp++, x - 36, y + 20, x + 36, y + 28);
}

static void dither(stage_t *stage, int x, int y)
{
    gDPSetColorDither(stage->gp++, G_CD_BAYER);
    gDPSetAlphaDither(stage->gp++, G_AD_PATTERN);
    gDPSetPrimColor(stage->gp++, 0, 0, 255, 255, 255, 110);
    draw_badge(stage, x, y);
}

static void interlace(stage_t *stage, int x, int y)
{
    gDPSetScissorFrac(stage->gp++, G_SC_ODD_INTERLACE, 0, 0, 4 * (x + 12) + 2, 4 * STAGE_HEIGHT);
    draw_badge(stage, x, y);
    gDPSetScissor(stage->gp++, G_SC_NON_INTERLACE, 0, 0, STAGE_WIDTH, STAGE_HEIGHT);
}

static void clear_depth(stage_t *stage)
{
    u32 image = rcpsim_scene_alloc(stage->scene, sizeof(u16) * STAGE_WIDTH * STAGE_HEIGHT);
    gDPPipeSync(stage->gp++);
    gDPSetDepthImage(stage->gp++, image);
    gDPSetColorImage(stage->gp++, G_IM_FMT_RGBA, G_IM_SIZ_16b, STAGE_WIDTH, image);
    gDPSetFillColor(stage->gp++, 0x10001 * GPACK_ZDZ(G_MAXFBZ, 0));
    gDPFillRectangle(stage->gp++, 0, 0, STAGE_WIDTH - 1, STAGE_HEIGHT - 1);
    gDPPipeSync(stage->gp++);
    gDPSetColorImage(stage->gp++, G_IM_FMT_RGBA, G_IM_SIZ_16b, STAGE_WIDTH, stage->screen);
}

void sample_effects(stage_t *stage)
{
    static const struct {
        const char *name;
        effect_t *draw;
    } effects[] = {{"FLIP", flip},     {"MIRROR", mirror},    {"2 TEXTURES", two_textures},
                   {"FOG", fog},       {"KEY", key},          {"DEPTH", depth},
                   {"DITHER", dither}, {"SCISSOR", interlace}};
    stage->badge = stage_texture(stage, &art_badge, G_IM_FMT_RGBA, G_IM_SIZ_16b);
    stage_clear(stage);
    clear_depth(stage);
    gDPSetTexturePersp(stage->gp++, G_TP_NONE);
    gDPSetTextureDetail(stage->gp++, G_TD_CLAMP);
    gDPSetTextureLOD(stage->gp++, G_TL_TILE);
    for (int i = 0; i < 8; i++) {
        int x = 46 + i % 4 * 76, y = 44 + i / 4 * 96;
        plain_modes(stage, G_TT_NONE);
        load_badge(stage, stage->badge);
        effects[i].draw(stage, x, y);
        plain_modes(stage, G_TT_NONE);
        stage_caption(stage, x, y + 70, 1, effects[i].name);
    }
    stage_caption(stage, STAGE_WIDTH / 2, 14, 2, "RDP EFFECTS");
}
