/* Samples of S2DEX's drawing commands. */
#include "host/samples/stage.h"

#include <rcpsim/util/array.h>

typedef struct {
    int x, y, percent;
} spot_t;

static void draw_clouds(stage_t *stage)
{
    static const spot_t spots[] = {{44, 66, 130}, {286, 52, 110}, {150, 96, 80}, {296, 100, 60}};
    const rcpsim_texture_t *cloud = stage_texture(stage, &art_cloud, G_IM_FMT_IA, G_IM_SIZ_8b);
    stage_sprite_mode(stage, G_TF_BILERP, G_TT_NONE);
    stage_load(stage, cloud);
    for (size_t i = 0; i < COUNT_OF(spots); i++) {
        uObjSprite *sprite = stage_sprite(stage, cloud, spots[i].x, spots[i].y, spots[i].percent);
        sprite->s.scaleH = sprite->s.scaleH * 3 / 2;
        sprite->s.imageFlags = i % 2 ? G_OBJ_FLAG_FLIPS : 0;
        gDPSetPrimColor(stage->gp++, 0, 0, 255, 130 + spots[i].y * 2 / 3, 190, 150);
        gSPObjRectangle(stage->gp++, sprite);
    }
}

static void draw_sails(stage_t *stage)
{
    const rcpsim_texture_t *sails = stage_texture(stage, &art_sails, G_IM_FMT_IA, G_IM_SIZ_8b);
    stage_load(stage, sails);
    gDPSetPrimColor(stage->gp++, 0, 0, 26, 18, 48, 255);
    for (size_t i = 0; i < COUNT_OF(art_windmills); i++) {
        const art_windmill_t *mill = &art_windmills[i];
        gSPObjMatrix(stage->gp++, stage_turn(stage, mill->x, mill->y, 25 + 35 * (int)i));
        gSPObjSprite(stage->gp++, stage_sprite(stage, sails, 0, 0, mill->size * 5 / 2));
    }
}

static void draw_balloons(stage_t *stage)
{
    /* From far to near. */
    static const spot_t spots[] = {{168, 128, 20}, {236, 92, 24}, {20, 108, 26}, {136, 126, 30},
                                   {296, 124, 34}, {186, 74, 42}, {154, 54, 30}, {222, 50, 36},
                                   {40, 48, 56},   {268, 82, 86}, {104, 74, 116}};
    stage_load_balloons(stage);
    for (size_t i = 0; i < COUNT_OF(spots); i++) {
        uObjSprite *sprite =
            stage_sprite(stage, stage->balloon, spots[i].x, spots[i].y, spots[i].percent);
        sprite->s.imagePal = (COUNT_OF(spots) - 1 - i) % ART_PALETTES;
        sprite->s.imageFlags = spots[i].x > 204 ? G_OBJ_FLAG_FLIPS : 0; /* lit by the sun */
        gDPSetPrimColor(stage->gp++, 0, 0, 255, 255, 255, spots[i].percent < 32 ? 200 : 255);
        gSPObjRectangle(stage->gp++, sprite);
    }
}

void sample_sprites(stage_t *stage)
{
    stage_draw_lake(stage);
    draw_clouds(stage);
    draw_sails(stage);
    draw_balloons(stage);
    stage_caption(stage, STAGE_WIDTH / 2, 12, 2, "RCPSIM");
}

enum { PANEL_WIDTH = 148, PANEL_HEIGHT = 96 };

static uObjBg *panel(stage_t *stage, int index, int image_x, int image_y)
{
    uObjBg bg = rcpsim_texture_background(stage_lake(stage), PANEL_WIDTH, PANEL_HEIGHT);
    bg.s.frameX = (s16)(4 * (8 + index % 2 * (PANEL_WIDTH + 8)));
    bg.s.frameY = (s16)(4 * (8 + index / 2 * (PANEL_HEIGHT + 20)));
    bg.s.imageX = image_x << 5;
    bg.s.imageY = image_y << 5;
    bg.s.imageYorig = bg.s.imageY;
    return STAGE_KEEP(stage, bg);
}

void sample_backgrounds(stage_t *stage)
{
    static const char *const captions[] = {"COPIED", "FLIPPED AND WRAPPED", "ENLARGED", "SHRUNK"};
    uObjBg *copied = panel(stage, 0, 140, 96), *wrapped = panel(stage, 1, 252, 136);
    uObjBg *enlarged = panel(stage, 2, 174, 100), *shrunk = panel(stage, 3, 4, 30);
    wrapped->b.imageFlip = G_BG_FLAG_FLIPS;
    guS2DInitBg(copied);
    guS2DInitBg(wrapped);
    enlarged->s.scaleW = enlarged->s.scaleH = 512;
    shrunk->s.scaleW = shrunk->s.scaleH = 2200;

    stage_clear(stage);
    stage_copy_mode(stage);
    gSPBgRectCopy(stage->gp++, copied);
    gSPBgRectCopy(stage->gp++, wrapped);
    stage_sprite_mode(stage, G_TF_BILERP, G_TT_NONE);
    gDPSetRenderMode(stage->gp++, G_RM_SPRITE, G_RM_SPRITE2);
    gSPBgRect1Cyc(stage->gp++, enlarged);
    gSPBgRect1Cyc(stage->gp++, shrunk);
    for (int i = 0; i < 4; i++) {
        stage_caption(stage, 82 + i % 2 * 156, 109 + i / 2 * 116, 1, captions[i]);
    }
}

/* Three balloons that move and shrink as one. */
static void draw_group(stage_t *stage, int x, int y, int percent, const uObjTxSprite *leader)
{
    u16 scale = 1024 * STAGE_FULL_SIZE / percent;
    const uObjSubMtx place = {{(s16)(4 * x), (s16)(4 * y), scale, scale}};
    gSPObjSubMatrix(stage->gp++, STAGE_KEEP(stage, place));
    gSPObjLoadTxRectR(stage->gp++, leader);
    for (int side = 0; side < 2; side++) {
        uObjSprite *follower = stage_sprite(stage, stage->balloon, side ? 34 : -34, 30, 60);
        follower->s.imagePal = 3 + side;
        gSPObjRectangleR(stage->gp++, follower);
    }
}

void sample_matrices(stage_t *stage)
{
    stage_clear(stage);
    stage_load_balloons(stage);
    /* The first of these loads the texture again, and the status word then spares the rest. */
    uObjTxSprite both = {.txtr = rcpsim_texture_load(stage->balloon, 0)};
    both.txtr.block.mask = ~0u;
    for (int i = 0; i < 12; i++) {
        both.sprite = *stage_sprite(stage, stage->balloon, 0, -76, 72);
        both.sprite.s.imagePal = i % ART_PALETTES;
        gSPObjMatrix(stage->gp++, stage_turn(stage, 160, 112, 30 * i));
        gSPObjLoadTxSprite(stage->gp++, STAGE_KEEP(stage, both));
    }
    both.sprite = *stage_sprite(stage, stage->balloon, 160, 114, 110);
    gSPObjLoadTxRect(stage->gp++, STAGE_KEEP(stage, both));

    both.sprite = *stage_sprite(stage, stage->balloon, 0, 0, STAGE_FULL_SIZE);
    both.sprite.s.imagePal = 2;
    const uObjTxSprite *leader = STAGE_KEEP(stage, both);
    for (int i = 0; i < 4; i++) {
        draw_group(stage, i % 2 ? 284 : 36, i / 2 ? 190 : 28, i / 2 ? 62 : 44, leader);
    }
    stage_caption(stage, STAGE_WIDTH / 2, 224, 1, "MATRIX AND SUBMATRIX");
}
