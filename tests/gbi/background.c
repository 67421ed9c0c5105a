#include "tests/gbi/rig.h"

#include <rcpsim/gs2demu.h>
#include <rcpsim/util/array.h>

TestSuite(background, .init = rig_open, .fini = rig_close);

Test(background, derived_fields)
{
    uObjBg bg = {.b = {.imageW = 4 * 328,
                       .frameW = 4 * 320,
                       .imageSiz = G_IM_SIZ_16b,
                       .imageLoad = G_BGLT_LOADBLOCK}};
    guS2DInitBg(&bg);
    cr_expect_arr_eq(&bg.b.tmemW, ((u16[]){82, 24, 1967, 25, 164, 3936}), 12);
    bg.b.imageLoad = G_BGLT_LOADTILE;
    bg.b.imageFmt = G_IM_FMT_CI;
    bg.b.imageSiz = G_IM_SIZ_8b;
    guS2DInitBg(&bg);
    cr_expect_arr_eq(&bg.b.tmemW, ((u16[]){43, 20, 1640, 19, 82, 0}), 12);
}

static u16 noise[0x20000];

static void draw(const uObjBg *bg, const rcpsim_background_view_t *view, bool emulated)
{
    static Gfx list[8192];
    Gfx *gp = rig_begin(list);
    gDPLoadTLUT_pal256(gp++, noise);
    gDPSetTextureLUT(gp++, bg->s.imageFmt == G_IM_FMT_CI ? G_TT_RGBA16 : G_TT_NONE);
    gDPSetScissor(gp++, G_SC_NON_INTERLACE, view->ulx, view->uly, view->lrx, view->lry);
    gDPSetTextureFilter(gp++, view->bilerp ? G_TF_BILERP : G_TF_POINT);
    if (emulated) {
        const Gfx *before = gp;
        guS2DEmuSetScissor(view->ulx, view->uly, view->lrx, view->lry, view->bilerp);
        guS2DEmuBgRect1Cyc(&gp, bg);
        cr_assert_eq((size_t)(gp - before), rcpsim_background_emulate(NULL, bg, view));
    } else {
        gSPObjRenderMode(gp++, view->bilerp ? G_OBJRM_BILERP : 0);
        gSPBgRect1Cyc(gp++, bg);
    }
    rig_draw(list, gp);
}

static uObjBg random_background(uint64_t *seed)
{
    static const u8 formats[][2] = {{G_IM_FMT_RGBA, G_IM_SIZ_16b}, {G_IM_FMT_CI, G_IM_SIZ_8b},
                                    {G_IM_FMT_CI, G_IM_SIZ_4b},    {G_IM_FMT_IA, G_IM_SIZ_8b},
                                    {G_IM_FMT_I, G_IM_SIZ_4b},     {G_IM_FMT_RGBA, G_IM_SIZ_32b}};
    const u8 *format = formats[test_random(seed) % 6];
    uint32_t width = 16 * (3 + test_random(seed) % 18), height = 24 + test_random(seed) % 150;
    uObjBg bg = {.s = {.imageW = 4 * width,
                       .imageH = 4 * height,
                       .imagePtr = (const u64 *)noise,
                       .imageLoad = G_BGLT_LOADTILE,
                       .imageFmt = format[0],
                       .imageSiz = format[1]}};
    bg.s.imageX = test_random(seed) % (32 * width);
    bg.s.imageY = 32 * (test_random(seed) % height);
    bg.s.imageYorig = bg.s.imageY - 32 * (s32)(test_random(seed) % 40);
    bg.s.frameX = (s16)(4 * (test_random(seed) % 200) - 120);
    bg.s.frameY = (s16)(4 * (test_random(seed) % 160) - 80);
    bg.s.frameW = 4 * (width - 16 - test_random(seed) % 16);
    bg.s.frameH = 4 * (height - test_random(seed) % 16);
    bg.s.scaleW = 300 + test_random(seed) % 1800;
    bg.s.scaleH = 300 + test_random(seed) % 1800;
    bg.s.imagePal = format[1] == G_IM_SIZ_4b ? test_random(seed) % 16 : 0;
    bg.s.imageFlip = test_random(seed) % 2;
    return bg;
}

Test(background, emulation_draws_what_the_microcode_does)
{
    enum { TRIALS = 200 };
    static u16 expected[WIDTH * HEIGHT], black[WIDTH * HEIGHT];
    uint64_t seed = 4;
    for (size_t i = 0; i < COUNT_OF(noise); i++) {
        noise[i] = (u16)test_random(&seed);
    }
    RCPSIM_SCENE_MAP(scene, noise);
    int visible = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        uObjBg bg = random_background(&seed);
        rcpsim_background_view_t view = {trial % 3 * 11, trial % 5 * 7, WIDTH - trial % 7 * 20,
                                         HEIGHT - trial % 4 * 30, trial % 2};
        draw(&bg, &view, false);
        memcpy(expected, screen, sizeof screen);
        visible += memcmp(screen, black, sizeof screen) != 0;
        draw(&bg, &view, true);
        cr_expect(memcmp(expected, screen, sizeof screen) == 0, "trial %d, texel size %d", trial,
                  bg.s.imageSiz);
    }
    cr_expect_gt(visible, TRIALS * 3 / 4);
}

Test(background, an_impossible_one_emulates_as_nothing)
{
    const rcpsim_background_view_t view = {0, 0, WIDTH, HEIGHT, true};
    uObjBg bg = {.s = {.imageW = 256, .imageH = 256, .frameW = 128, .frameH = 128, .scaleW = 1024}};
    cr_expect_eq(rcpsim_background_emulate(NULL, &bg, &view), 0);
    bg.s.scaleH = 1024;
    cr_expect_gt(rcpsim_background_emulate(NULL, &bg, &view), 0);
    bg.s.frameX = 4 * WIDTH;
    cr_expect_eq(rcpsim_background_emulate(NULL, &bg, &view), 0);
}
