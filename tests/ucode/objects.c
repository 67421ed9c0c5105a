/* Rectangles, sprites and their loads. */
#include "tests/ucode/stage.h"

#include <rcpsim/util/array.h>

TestSuite(objects, .init = stage_open, .fini = rig_close);

static u16 upright(int x, int y, const void *context)
{
    const uObjSprite_t *sprite = context;
    int width = sprite->imageW / TEXEL, height = sprite->imageH / TEXEL;
    x -= sprite->objX / 4;
    y -= sprite->objY / 4;
    if (x < 0 || y < 0 || x >= width || y >= height) {
        return 0;
    }
    x = sprite->imageFlags & G_OBJ_FLAG_FLIPS ? width - 1 - x : x;
    y = sprite->imageFlags & G_OBJ_FLAG_FLIPT ? height - 1 - y : y;
    return noise[y * width + x];
}

Test(objects, rectangles_flip_and_clip_in_copy_mode_as_in_1_cycle)
{
    static const int places[][2] = {{30, 20}, {-7, -5}, {WIDTH - 9, HEIGHT - 3}, {-20, 0}};
    for (int trial = 0; trial < 64; trial++) {
        uObjTxSprite object = stage_object(places[trial % 4][0], places[trial % 4][1], 20, 12);
        object.sprite.s.imageFlags =
            (trial & 4 ? G_OBJ_FLAG_FLIPS : 0) | (trial & 8 ? G_OBJ_FLAG_FLIPT : 0);
        Gfx *gp = trial & 16 ? stage_begin_copy() : rig_begin(list);
        gSPObjRenderMode(gp++, trial & 32 ? G_OBJRM_NOTXCLAMP : 0);
        gSPObjLoadTxRect(gp++, &object);
        rig_draw(list, gp);
        stage_expect(upright, &object.sprite.s);
    }
}

Test(objects, a_compound_command_is_a_load_and_a_drawing)
{
    static const uObjMtx matrix = {{40000, -52000, 52000, 40000, 300, 200, 700, 1300}};
    uObjTxSprite object = stage_object(9, 5, 16, 24);
    uObjBg background = stage_background(64, 64);
    for (int trial = 0; trial < 6; trial++) {
        Gfx *gp = rig_begin(list);
        gSPObjMatrix(gp++, &matrix);
        gSPBgRect1Cyc(gp++, &background);
        const Gfx apart[] = {gsSPObjRectangle(&object.sprite), gsSPObjRectangleR(&object.sprite),
                             gsSPObjSprite(&object.sprite)};
        const Gfx together[] = {gsSPObjLoadTxRect(&object), gsSPObjLoadTxRectR(&object),
                                gsSPObjLoadTxSprite(&object)};
        if (trial % 2 == 0) {
            gSPObjLoadTxtr(gp++, &object.txtr);
        }
        *gp++ = (trial % 2 ? together : apart)[trial / 2];
        rig_draw(list, gp);
        cr_expect_eq(stage_same(), trial % 2, "trial %d", trial);
        stage_keep();
    }
}

/* Draws pieces that add a quarter of white to black, and counts the pixels drawn once and twice. */
static void count_layers(bool turned, const uObjMtx *matrix, int *once, int *twice)
{
    enum { SIDE = 4 };
    static uObjTxSprite pieces[SIDE * SIDE];
    Gfx *gp = rig_begin(list);
    gDPSetRenderMode(gp++, G_RM_XLU_SPRITE, G_RM_XLU_SPRITE2);
    gDPSetCombineMode(gp++, G_CC_PRIMITIVE, G_CC_PRIMITIVE);
    gDPSetPrimColor(gp++, 0, 0, 255, 255, 255, 64);
    gSPObjMatrix(gp++, matrix);
    for (int i = 0; i < SIDE * SIDE; i++) {
        pieces[i] = stage_object(i % SIDE * 12, i / SIDE * 12, 12, 12);
        if (turned) {
            gSPObjLoadTxSprite(gp++, &pieces[i]);
        } else {
            gSPObjLoadTxRectR(gp++, &pieces[i]);
        }
    }
    rig_draw(list, gp);
    *once = *twice = 0;
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        int red = screen[i] >> 11;
        *once += red > 0 && red < 10;
        *twice += red >= 10;
    }
}

/* Pixels left black between drawn ones of the same row or column. */
static int count_gaps(void)
{
    int gaps = 0;
    for (int i = WIDTH; i < WIDTH * (HEIGHT - 1); i++) {
        gaps += screen[i] <= 1 && ((screen[i - 1] > 1 && screen[i + 1] > 1) ||
                                   (screen[i - WIDTH] > 1 && screen[i + WIDTH] > 1));
    }
    return gaps;
}

Test(objects, neighbouring_pieces_neither_overlap_nor_leave_gaps)
{
    static const uObjMtx matrices[] = {{{65536, 0, 0, 65536, 401, 302, 1024, 1024}},
                                       {{56756, 32768, -32768, 56756, 400, 400, 700, 1300}},
                                       {{-30000, 90000, -90000, -30000, 603, 401, 1777, 555}}};
    for (int trial = 0; trial < 6; trial++) {
        int once, twice;
        count_layers(trial % 2, &matrices[trial / 2], &once, &twice);
        cr_expect_gt(once, 2000, "trial %d: %d", trial, once);
        cr_expect_eq(twice, 0, "trial %d overlaps", trial);
        cr_expect_eq(count_gaps(), 0, "trial %d has gaps", trial);
    }
}

Test(objects, a_long_thin_sprite_keeps_its_texture_in_place)
{
    enum { LENGTH = 256, LEFT = 20, TOP = 100 };
    static const uObjMtx matrix = {{65536, 0, 0, 65536, 4 * LEFT, 4 * TOP, UNIT, UNIT}};
    uObjTxSprite object = stage_object(0, 0, LENGTH, 2);
    Gfx *gp = rig_begin(list);
    gSPObjMatrix(gp++, &matrix);
    gSPObjLoadTxSprite(gp++, &object);
    rig_draw(list, gp);
    for (int x = 0; x < LENGTH; x++) {
        cr_assert_eq(screen[TOP * WIDTH + LEFT + x], noise[x], "column %d", x);
    }
}

Test(objects, the_first_matrix_is_the_identity)
{
    ASSERT_OK(rcpsim_scene_set_ucode(scene, "s2dex-debug", &error));
    uObjTxSprite object = stage_object(40, 30, 16, 8);
    Gfx *gp = rig_begin(list);
    gSPObjLoadTxSprite(gp++, &object);
    rig_draw(list, gp);
    stage_expect(upright, &object.sprite.s);
}

Test(objects, without_the_clamp_the_rim_shows_its_neighbours)
{
    /* The middle of a wider texture, at twice its size and widened past its right edge. */
    uObjTxSprite object = stage_object(0, 0, 16, 8);
    object.sprite.s.imageAdrs = 1;
    object.sprite.s.imageW = TEXEL * 8;
    object.sprite.s.scaleW = UNIT / 4;
    for (int clamping = 0; clamping < 2; clamping++) {
        Gfx *gp = rig_begin(list);
        gSPObjRenderMode(gp++, G_OBJRM_WIDEN | (clamping ? 0 : G_OBJRM_NOTXCLAMP));
        gSPObjLoadTxRect(gp++, &object);
        rig_draw(list, gp);
        cr_expect_eq(screen[0], noise[4]);
        cr_expect_eq(screen[31], noise[11]);
        cr_expect_eq(screen[32], noise[clamping ? 11 : 12]);
    }
}

Test(objects, without_the_clamp_a_filtered_part_matches_the_whole)
{
    enum { SIDE = 16, LEFT = 4, TOP = 2, PART = 8 };
    uObjTxSprite whole = stage_object(0, 0, SIDE, SIDE), part = whole;
    whole.sprite.s.objX = whole.sprite.s.objY = 1;
    part.sprite.s.objX = 4 * LEFT + 1;
    part.sprite.s.objY = 4 * TOP + 1;
    part.sprite.s.imageW = part.sprite.s.imageH = TEXEL * PART;
    part.sprite.s.imageAdrs = (TOP * SIDE + LEFT) / 4;
    for (int trial = 0; trial < 3; trial++) {
        Gfx *gp = rig_begin(list);
        gDPSetTextureFilter(gp++, G_TF_BILERP);
        gSPObjRenderMode(gp++, G_OBJRM_BILERP);
        gSPObjLoadTxRect(gp++, &whole);
        if (trial > 0) {
            gSPObjRenderMode(gp++, G_OBJRM_BILERP | (trial == 1 ? G_OBJRM_NOTXCLAMP : 0));
            gSPObjRectangle(gp++, &part.sprite);
        }
        rig_draw(list, gp);
        cr_expect_eq(stage_same(), trial == 1, "trial %d", trial);
        stage_keep();
    }
}

static u16 from_32_bits(int x, int y, const void *context)
{
    const uObjSprite_t *sprite = context;
    int width = sprite->imageW / TEXEL;
    if (x >= width || y >= sprite->imageH / TEXEL) {
        return 0;
    }
    const u16 *texel = &noise[(ptrdiff_t)2 * (y * width + x)];
    return GPACK_RGBA5551(texel[0] >> 8, texel[0] & 0xFF, texel[1] >> 8, 1);
}

Test(objects, loads_of_32_bit_texels)
{
    for (int trial = 0; trial < 8; trial++) {
        uObjTxSprite object = stage_object(0, 0, 32, 12);
        object.sprite.s.imageW /= 2;
        object.sprite.s.imageSiz = G_IM_SIZ_32b;
        object.sprite.s.imageAdrs = object.txtr.tile.tmem = trial & 2 ? 70 : 0;
        if (trial & 1) {
            object.txtr.block.type = G_OBJLT_TXTRBLOCK;
            object.txtr.block.tsize = GS_TB_TSIZE(16 * 12, G_IM_SIZ_32b);
            object.txtr.block.tline = GS_TB_TLINE(16, G_IM_SIZ_32b);
        }
        Gfx *gp = rig_begin(list);
        gSPObjRenderMode(gp++, trial & 4 ? G_OBJRM_NOTXCLAMP : 0);
        gSPObjLoadTxRect(gp++, &object);
        gSPObjSprite(gp++, &object.sprite);
        rig_draw(list, gp);
        stage_expect(from_32_bits, &object.sprite.s);
    }
}

Test(objects, one_out_of_sight_sends_nothing)
{
    static const int places[][2] = {{-40, 9}, {9, -40}, {WIDTH + 20, 9}, {9, HEIGHT + 20}};
    uint64_t commands = stage_run(rig_begin(list)).rdp.commands;
    for (int i = 0; i < 4; i++) {
        uObjTxSprite object = stage_object(places[i][0], places[i][1], 16, 16);
        Gfx *gp = rig_begin(list);
        gSPObjRectangle(gp++, &object.sprite);
        gSPObjRectangleR(gp++, &object.sprite);
        gSPObjSprite(gp++, &object.sprite);
        cr_expect_eq(stage_run(gp).rdp.commands, commands);
    }
}

Test(objects, a_tile_is_sent_only_until_both_hold_it)
{
    enum { TILE_COMMANDS = 2 };
    uObjTxSprite object = stage_object(9, 9, 16, 16), flipped = object;
    flipped.sprite.s.imageFlags = G_OBJ_FLAG_FLIPS;
    uint64_t before = stage_run(rig_begin(list)).rdp.commands;
    for (int count = 1; count <= 5; count++) {
        Gfx *gp = rig_begin(list);
        for (int i = 0; i < count; i++) {
            gSPObjRectangle(gp++, i % 3 ? &object.sprite : &flipped.sprite);
        }
        uint64_t commands = stage_run(gp).rdp.commands;
        cr_expect_eq(commands - before, count <= 2 ? 1 + TILE_COMMANDS : 1, "object %d", count);
        before = commands;
    }
}

/* Three objects alike leave nothing to send for a fourth, but for what comes between. */
Test(objects, a_tile_is_sent_again_after_whatever_changes_it)
{
    uObjTxSprite object = stage_object(20, 20, 16, 12), other = object, away = object;
    other.sprite.s.imageFlags = G_OBJ_FLAG_FLIPS;
    away.sprite.s.objX = -400;
    away.sprite.s.imageStride = 1;
    uObjBg bg = stage_background(64, 1);
    bg.b.frameX = bg.b.frameY = 4 * 20;
    bg.b.frameW = 4 * 8;
    guS2DInitBg(&bg);
    const Gfx between[] = {gsDPSetTile(G_IM_FMT_RGBA, G_IM_SIZ_16b, 1, 9, 2, 0, 0, 0, 0, 0, 0, 0),
                           gsDPSetTileSize(2, 8, 8, 40, 40), gsSPBgRectCopy(&bg),
                           gsSPObjRectangle(&other.sprite), gsSPObjRectangle(&away.sprite)};
    for (size_t trial = 0; trial < 2 * COUNT_OF(between); trial++) {
        object.sprite.s.imageFlags = trial % 2 ? G_OBJ_FLAG_FLIPS | G_OBJ_FLAG_FLIPT : 0;
        Gfx *gp = stage_begin_copy();
        for (int i = 0; i < 3; i++) {
            gSPObjLoadTxRect(gp++, &object);
        }
        gDPPipeSync(gp++);
        *gp++ = between[trial / 2];
        for (int last = 0; last < 2; last++) {
            gSPObjLoadTxRect(gp++, &object);
            memset(screen, 0, sizeof screen);
            rig_draw(list, gp);
            stage_expect(upright, &object.sprite.s);
        }
    }
}

Test(objects, a_copied_flip_after_others_like_it_gets_its_mirror)
{
    uObjTxSprite object = stage_object(20, -3, 16, 12), flipped = object;
    flipped.sprite.s.imageFlags = G_OBJ_FLAG_FLIPS | G_OBJ_FLAG_FLIPT;
    Gfx *gp = stage_begin_copy();
    for (int i = 0; i < 4; i++) {
        gSPObjLoadTxRect(gp++, i < 3 ? &object : &flipped);
    }
    rig_draw(list, gp);
    stage_expect(upright, &flipped.sprite.s);
}

Test(objects, a_run_of_mode_changes_sends_one_command)
{
    uint64_t before = stage_run(rig_begin(list)).rdp.commands;
    Gfx *gp = rig_begin(list);
    gDPSetCycleType(gp++, G_CYC_COPY);
    gDPSetRenderMode(gp++, G_RM_NOOP, G_RM_NOOP2);
    gDPSetTextureFilter(gp++, G_TF_POINT);
    cr_expect_eq(stage_run(gp).rdp.commands, before + 1);
}
