/* Both backgrounds against the ring of texels that they should show. tests/gbi compares scaled ones
 * with their emulation. */
#include "tests/ucode/stage.h"

#include <rcpsim/check.h>

TestSuite(backgrounds, .init = stage_open, .fini = rig_close);

static u16 ring_texel(const uObjBg_t *bg, size_t index)
{
    if (bg->imageSiz == G_IM_SIZ_32b) {
        const u16 *texel = &noise[2 * index];
        return GPACK_RGBA5551(texel[0] >> 8, texel[0] & 0xFF, texel[1] >> 8, 1);
    }
    if (bg->imageSiz == G_IM_SIZ_16b) {
        return noise[index];
    }
    size_t bits = 4u << bg->imageSiz, first_bit = index * bits;
    return noise[noise[first_bit / 16] >> (16 - bits - first_bit % 16) & ((1u << bits) - 1)];
}

static u16 ring(int x, int y, const void *context)
{
    const uObjBg_t *bg = context;
    x -= bg->frameX / 4;
    y -= bg->frameY / 4;
    if (x < 0 || y < 0 || x >= bg->frameW / 4 || y >= bg->frameH / 4) {
        return 0;
    }
    int width = bg->imageW / 4, column = bg->imageFlip ? bg->frameW / 4 - 1 - x : x;
    int index = (bg->imageY / TEXEL + y) * width + bg->imageX / TEXEL + column;
    return ring_texel(bg, index % (width * (bg->imageH / 4)));
}

static uObjBg random_background(uint64_t *seed, int size)
{
    static const int block_words[] = {2, 3, 9, 16, 25, 41, 57};
    int words = block_words[test_random(seed) % 7], per_word = 16 >> size;
    int width = words * per_word, height = 2 + (int)(test_random(seed) % 200);
    uObjBg bg = stage_background(width, height);
    bg.b.imageSiz = size;
    bg.b.imageFmt = size < G_IM_SIZ_16b ? G_IM_FMT_CI : G_IM_FMT_RGBA;
    bg.b.imageLoad = test_random(seed) % 2 ? G_BGLT_LOADBLOCK : G_BGLT_LOADTILE;
    bg.b.imageFlip = test_random(seed) % 2;
    bg.b.imageX = TEXEL * (test_random(seed) % width);
    bg.b.imageY = TEXEL * (test_random(seed) % height);
    bg.b.frameW = 4 * (1 + test_random(seed) % (width - per_word));
    bg.b.frameH = 4 * (height - 1);
    bg.b.frameX = (s16)(4 * (test_random(seed) % WIDTH) - bg.b.frameW / 8 * 4);
    bg.b.frameY = (s16)(4 * (test_random(seed) % HEIGHT) - bg.b.frameH / 8 * 4);
    return bg;
}

static void draw(const uObjBg *bg, bool copying)
{
    Gfx *gp = copying ? stage_begin_copy() : rig_begin(list);
    gDPLoadTLUT_pal256(gp++, noise);
    gDPSetTextureLUT(gp++, bg->b.imageFmt == G_IM_FMT_CI ? G_TT_RGBA16 : G_TT_NONE);
    *gp++ = copying ? (Gfx)gsSPBgRectCopy(bg) : (Gfx)gsSPBgRect1Cyc(bg);
    rig_draw(list, gp);
}

/* Narrow frames, flips clipped on either side, and the last word of 4- and 8-bit rows among them.
 */
Test(backgrounds, copied_ones_show_the_ring)
{
    uint64_t seed = 5;
    for (int trial = 0; trial < 300; trial++) {
        uObjBg bg = random_background(&seed, trial % 3);
        guS2DInitBg(&bg);
        draw(&bg, true);
        stage_expect(ring, &bg.b);
    }
}

Test(backgrounds, scaled_ones_at_full_size_show_the_ring)
{
    uint64_t seed = 6;
    for (int trial = 0; trial < 300; trial++) {
        uObjBg bg = random_background(&seed, trial % 4);
        bg.s.imageYorig = bg.s.imageY - TEXEL * (trial % 50);
        draw(&bg, false);
        stage_expect(ring, &bg.b);
    }
}

Test(backgrounds, one_outside_the_scissor_sends_nothing)
{
    static const int places[][2] = {{-64, 0}, {0, -64}, {WIDTH, 0}, {0, HEIGHT}, {900, -900}};
    uint64_t commands = stage_run(rig_begin(list)).rdp.commands;
    for (int i = 0; i < 5; i++) {
        uObjBg scaled = stage_background(64, 64);
        scaled.s.frameX = (s16)(4 * places[i][0]);
        scaled.s.frameY = (s16)(4 * places[i][1]);
        uObjBg copied = scaled;
        guS2DInitBg(&copied);
        Gfx *gp = rig_begin(list);
        gSPBgRect1Cyc(gp++, &scaled);
        gSPBgRectCopy(gp++, &copied);
        cr_expect_eq(stage_run(gp).rdp.commands, commands);
    }
}

Test(backgrounds, rows_that_are_not_shown_are_not_loaded)
{
    uint64_t load_cycles[2];
    for (int i = 0; i < 2; i++) {
        uObjBg bg = stage_background(64, 200);
        bg.s.frameH = 4 * (i ? 28 : 2);
        Gfx *gp = rig_begin(list);
        gSPBgRect1Cyc(gp++, &bg);
        load_cycles[i] = stage_run(gp).rdp.by_cause[RCPSIM_RDP_LOADS];
    }
    cr_expect_lt(5 * load_cycles[0], load_cycles[1]);
}

Test(backgrounds, a_narrow_frame_is_not_loaded_as_whole_rows)
{
    uint64_t load_cycles[2];
    for (int i = 0; i < 2; i++) {
        uObjBg bg = stage_background(256, 64);
        bg.b.frameW = 4 * (i ? 240 : 32);
        bg.b.imageLoad = G_BGLT_LOADBLOCK;
        guS2DInitBg(&bg);
        Gfx *gp = stage_begin_copy();
        gSPBgRectCopy(gp++, &bg);
        load_cycles[i] = stage_run(gp).rdp.by_cause[RCPSIM_RDP_LOADS];
    }
    cr_expect_lt(2 * load_cycles[0], load_cycles[1]);
}

Test(backgrounds, no_structure_hangs_the_microcode)
{
    uint64_t seed = 7;
    for (int trial = 0; trial < 400; trial++) {
        uObjBg bg = stage_background(64, 32);
        guS2DInitBg(&bg);
        u16 *fields[] = {&bg.b.imageX,     &bg.b.imageW,    &bg.b.frameW, &bg.b.imageY,
                         &bg.b.imageH,     &bg.b.frameH,    &bg.b.tmemW,  &bg.b.tmemH,
                         &bg.b.tmemLoadSH, &bg.b.tmemLoadTH};
        for (int i = 0; i < 3; i++) {
            *fields[test_random(&seed) % 10] = (u16)test_random(&seed) >> test_random(&seed) % 17;
        }
        bg.b.imageSiz = trial % 5 ? G_IM_SIZ_16b : trial % 8;
        Gfx *gp = rig_begin(list);
        gDPSetScissor(gp++, G_SC_NON_INTERLACE, 0, 0, 16, 16);
        *gp++ = trial % 2 ? (Gfx)gsSPBgRectCopy(&bg) : (Gfx)gsSPBgRect1Cyc(&bg);
        rcpsim_status_t status = stage_run(gp).status;
        cr_assert_eq(status, RCPSIM_DONE, "trial %d: %s", trial, rcpsim_status_name(status));
    }
}

Test(backgrounds, among_objects_they_need_no_sync_from_the_list)
{
    uObjTxSprite object = stage_object(5, 5, 16, 16);
    uObjBg bg = stage_background(200, 60);
    bg.s.imageX = TEXEL * 90;
    bg.s.imageY = TEXEL * 31;
    Gfx *gp = rig_begin(list);
    for (int i = 0; i < 2; i++) {
        gSPObjLoadTxtr(gp++, &object.txtr);
        gSPBgRect1Cyc(gp++, &bg);
        gSPBgRect1Cyc(gp++, &bg);
        gSPObjLoadTxRectR(gp++, &object);
        gSPBgRect1Cyc(gp++, &bg);
        gSPObjLoadTxSprite(gp++, &object);
    }
    rcpsim_task_t task = stage_task(stage_crowd(gp));
    rcpsim_checker_t *checker;
    ASSERT_OK(rcpsim_checker_open(console, NULL, NULL, &checker, &error));
    ASSERT_OK(rcpsim_task_start(console, &task, &error));
    cr_assert_eq(rcpsim_console_run(console, RCPSIM_CLOCK_HZ), RCPSIM_DONE);
    const rcpsim_finding_t *finding;
    for (size_t i = 0; (finding = rcpsim_checker_finding(checker, i)); i++) {
        cr_expect_lt(finding->severity, RCPSIM_SEVERITY_WARNING, "%s", finding->message);
    }
    rcpsim_checker_close(checker);
}
