#define F3DEX_GBI_2
#include "tests/gbi/picture.h"
#include "tests/gbi/rig.h"

TestSuite(second, .init = rig_open, .fini = rig_close);

Test(second, encoding)
{
    ASSERT_OK(rcpsim_scene_set_ucode(scene, NULL, &error));
    EXPECT_WORDS(gsSPNoOp(), 0xE000000000000000);
    EXPECT_WORDS(gsDPNoOpTag(7), 7);
    EXPECT_WORDS(gsSPDisplayList(0x06000010), 0xDE00000006000010);
    EXPECT_WORDS(gsSPSegment(15, 0x123458), 0xDB06003C00123458);
    EXPECT_WORDS(gsSPSetStatus(12, 0xDEADBEEF), 0xDB08000CDEADBEEF);
    EXPECT_WORDS(gsSPLoadUcode(0x1000, 0x3000), 0xE100000000003000, 0xDD0007FF00001000);
    EXPECT_WORDS(gsSPSelectDL(0x05123458, 4, 1, 3), 0xE404345800000001, 0x0400051200000003);
    EXPECT_WORDS(gsSPObjSubMatrix(8), 0xDC07000200000008);
    EXPECT_WORDS(gsSPObjLoadTxSprite(8), 0x0600002F00000008);
    EXPECT_WORDS(gsDPSetCycleType(G_CYC_COPY), 0xE3000A0100200000);
    EXPECT_WORDS(gsDPSetRenderMode(G_RM_SPRITE, G_RM_SPRITE2), 0xE200001C0F0A4000);
    EXPECT_WORDS(gsSPClearGeometryMode(G_CULL_BOTH | G_SHADING_SMOOTH), 0xD9DFF9FF00000000);
    EXPECT_WORDS(gsSPTexture(0xFFFF, 0x8000, 0, 1, G_ON), 0xD7000102FFFF8000);
    EXPECT_WORDS(gsSPViewport(8), 0xDC08000800000008);
}

Test(second, a_scene_takes_s2dex2_and_draws_the_same)
{
    const char *first = rig_picture();
    rcpsim_scene_close(scene);
    ASSERT_OK(rcpsim_scene_open(console, &scene, &error));
    memset(screen, 0, sizeof screen);
    RCPSIM_SCENE_MAP(scene, screen);
    RCPSIM_SCENE_MAP(scene, picture_texels);
    const char *const builds[] = {NULL, "s2dex-debug", "s2dex2-xbus"};
    for (size_t i = 0; i < sizeof builds / sizeof *builds; i++) {
        if (builds[i]) {
            ASSERT_OK(rcpsim_scene_set_ucode(scene, builds[i], &error));
        }
        rcpsim_report_t report;
        ASSERT_OK(rcpsim_scene_run(scene, picture_list(screen), &report, &error));
        cr_assert_eq(report.status, RCPSIM_DONE);
        cr_assert_eq(report.rdp.full_syncs, 1);
        ASSERT_OK(rcpsim_scene_save_png(scene, test_path("second.png"), &error));
        cr_assert_eq(test_shell("cmp %s second.png", first).status, 0, "build %zu", i);
    }
}

Test(second, a_list_for_the_other_generation_is_refused)
{
    const Gfx second[] = {gsSPEndDisplayList()}, first[] = {gsWords(0xB8000000, 0)};
    ASSERT_FAILS(rcpsim_scene_run(scene, second, NULL, &error), RCPSIM_ERROR_ARGUMENT,
                 "with F3DEX_GBI_2, but s2dex ");
    ASSERT_OK(rcpsim_scene_set_ucode(scene, "s2dex2", &error));
    ASSERT_FAILS(rcpsim_scene_run(scene, first, NULL, &error), RCPSIM_ERROR_ARGUMENT,
                 "without F3DEX_GBI_2, but s2dex2 ");
}
