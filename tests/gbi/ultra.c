#include "tests/gbi/rig.h"

#include <PR/gs2dex.h>
#include <ultra64.h>

TestSuite(ultra, .init = rig_open, .fini = rig_close);

/* As programs write their own loads, from the sizes' names. */
#define EXPECT_LOAD_BY_HAND(siz, dxt)                                                            \
    do {                                                                                         \
        const Gfx ours[] = {                                                                     \
            gsDPLoadTextureBlock(0, G_IM_FMT_IA, siz, 48, 5, 0, 0, 0, 0, 0, 0, 0)};              \
        const Gfx load =                                                                         \
            gsDPLoadBlock(G_TX_LOADTILE, 0, 0, ((48 * 5 + siz##_INCR) >> siz##_SHIFT) - 1, dxt); \
        cr_expect_eq(ours[0].words.w0 >> 19 & 3, siz##_LOAD_BLOCK);                              \
        cr_expect_eq(ours[3].words.w1, load.words.w1);                                           \
        cr_expect_eq(ours[5].words.w0 >> 9 & 0x1FF, siz##_BYTES ? 6 * siz##_LINE_BYTES : 3);     \
    } while (0)

Test(ultra, the_names_of_sizes_agree_with_our_loads)
{
    EXPECT_LOAD_BY_HAND(G_IM_SIZ_4b, CALC_DXT_4b(48));
    EXPECT_LOAD_BY_HAND(G_IM_SIZ_8b, CALC_DXT(48, G_IM_SIZ_8b_BYTES));
    EXPECT_LOAD_BY_HAND(G_IM_SIZ_16b, CALC_DXT(48, G_IM_SIZ_16b_BYTES));
    EXPECT_LOAD_BY_HAND(G_IM_SIZ_32b, CALC_DXT(48, G_IM_SIZ_32b_BYTES));
}

Test(ultra, encoding)
{
    EXPECT_WORDS(gsDPTextureRectangle(4, 8, 12, 16, 3, -32, 64, 1024, -512), 0xE400C01003004008,
                 0xFFE000400400FE00);
    EXPECT_WORDS(gsDPSetRenderMode(RM_XLU_SPRITE(1), RM_XLU_SPRITE(2)), 0xB900031D00504240);
    EXPECT_WORDS(gsDPSetCombineMode(G_CC_ADDRGB, G_CC_ADDRGB), 0xFC60FEC1FFFE793C);
    EXPECT_WORDS(gsMoveWd(G_MW_SEGMENT, 4, FTOFIX32(-1.5)), 0xBC000406FFFE8000);
    EXPECT_WORDS(gsSPSetGeometryMode(G_CULL_BOTH | G_SHADING_SMOOTH), 0xB700000000003200);
    EXPECT_WORDS(gsSPTexture(0xFFFF, 0x8000, 0, 1, G_ON), 0xBB000101FFFF8000);
    EXPECT_WORDS(gsSPViewport(8), 0x0380001000000008);
}

Test(ultra, every_part_of_the_shared_picture_is_drawn)
{
    rig_picture();
    ASSERT_OK(rcpsim_scene_read_back(scene, screen, &error));
    const int places[][2] = {{9, 9}, {109, 9}, {20, 60}, {130, 115}, {240, 60}, {20, 160}};
    for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
        cr_expect_eq(screen[places[i][1] * WIDTH + places[i][0]] & 0x3F, 200 / 8 * 2 + 1, "%zu", i);
    }
}

#ifdef TEST_ROMS
Test(ultra, a_console_draws_the_same_in_both_generations)
{
    const char *expected = rig_picture();
    for (int generation = 1; generation <= 2; generation++) {
        test_run_t run = test_shell("rcpsim run " TEST_BUILD_ROOT
                                    "/tests/gbi/picture%d.z64 --png rom.png && cmp rom.png %s",
                                    generation, expected);
        cr_expect_eq(run.status, 0, "%d: %s%s", generation, run.out, run.err);
    }
}
#endif
