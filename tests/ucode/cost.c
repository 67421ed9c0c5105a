/* RSP cycles for each command under ideal timing, against S2DEX 1.07's. With --verbose this
 * prints the table in docs/microcode.md. */
#include "tests/ucode/stage.h"

#include <rcpsim/util/array.h>

static void open_ideal(void)
{
    stage_open();
    rig_close();
    rcpsim_settings_t settings = rcpsim_settings_default();
    settings.timing = rcpsim_timing_default(RCPSIM_TIMING_IDEAL);
    ASSERT_OK(rcpsim_console_open(&settings, &console, &error));
    ASSERT_OK(rcpsim_scene_open(console, &scene, &error));
    RCPSIM_SCENE_MAP(scene, noise);
}

TestSuite(cost, .init = open_ideal, .fini = rig_close);

static uint64_t cycles_of(const Gfx *commands, size_t count, size_t times)
{
    Gfx *gp = rig_begin(list);
    for (size_t i = 0; i < times * count; i++) {
        *gp++ = commands[i % count];
    }
    return stage_run(gp).rsp.cycles;
}

static void measure(const char *name, unsigned original, const Gfx *commands, size_t count)
{
    size_t times = original > 1000 ? 8 : 640;
    uint64_t more = cycles_of(commands, count, 2 * times) - cycles_of(commands, count, times);
    unsigned each = (unsigned)((more + times / 2) / times);
    cr_log_info("| %s | %u | %u |", name, each, original);
    cr_expect_leq(each, original, "%s takes %u cycles, and the original %u", name, each, original);
}

#define MEASURE(name, original, ...)                           \
    do {                                                       \
        const Gfx commands[] = {__VA_ARGS__};                  \
        measure(name, original, commands, COUNT_OF(commands)); \
    } while (0)

Test(cost, of_plain_commands)
{
    static const Gfx empty[] = {gsSPEndDisplayList()};
    MEASURE("No-op", 14, gsSPNoOp());
    MEASURE("Segment", 22, gsSPSegment(1, 0));
    MEASURE("SetStatus", 22, gsSPSetStatus(4, 0));
    MEASURE("ObjRenderMode", 31, gsSPObjRenderMode(0));
    MEASURE("Call and return", 187, gsSPDisplayList(empty));
    MEASURE("SelectDL, not taken", 42, gsSPSelectDL(empty, 0, 0, 0));
    MEASURE("SelectDL and return", 215, gsSPSelectDL(empty, 0, 1, 0));
    MEASURE("Plain RDP command", 24, gsDPSetFillColor(0));
    MEASURE("Both mode words", 28, gsDPSetOtherMode(0, 0));
    MEASURE("SetOtherMode", 31, gsDPSetTextureFilter(G_TF_POINT));
    MEASURE("Scissor", 36, gsDPSetScissor(G_SC_NON_INTERLACE, 0, 0, 8, 8));
    MEASURE("Image address", 36, gsDPSetDepthImage(0x8000));
    MEASURE("TextureRectangle", 66, gsSPTextureRectangle(0, 0, 4, 4, 0, 0, 0, UNIT, UNIT));
}

Test(cost, of_objects)
{
    static const uObjMtx matrix = {{65536, 0, 0, 65536, 0, 0, UNIT, UNIT}};
    uObjTxSprite object = stage_object(8, 8, 8, 8), cached = object;
    uObjTxSprite away = stage_object(-100, 8, 8, 8);
    cached.txtr.tile.mask = 1;
    MEASURE("ObjMatrix", 53, gsSPObjMatrix(&matrix));
    MEASURE("ObjLoadTxtr", 131, gsSPObjLoadTxtr(&object.txtr));
    MEASURE("ObjLoadTxtr, skipped", 72, gsSPObjLoadTxtr(&cached.txtr));
    MEASURE("ObjRectangle", 225, gsSPObjRectangle(&object.sprite));
    MEASURE("ObjRectangle, off screen", 125, gsSPObjRectangle(&away.sprite));
    MEASURE("ObjRectangleR", 254, gsSPObjRectangleR(&object.sprite));
    MEASURE("ObjSprite", 547, gsSPObjSprite(&object.sprite));
    MEASURE("ObjSprite, off screen", 139, gsSPObjSprite(&away.sprite));
    MEASURE("ObjLoadTxRect", 300, gsSPObjLoadTxRect(&object));
    MEASURE("ObjLoadTxRect, load skipped", 241, gsSPObjLoadTxRect(&cached));
    MEASURE("ObjLoadTxRectR", 329, gsSPObjLoadTxRectR(&object));
    MEASURE("ObjLoadTxSprite", 621, gsSPObjLoadTxSprite(&object));
}

Test(cost, of_backgrounds)
{
    uObjBg scaled = stage_background(WIDTH + 8, HEIGHT + 8);
    scaled.s.frameW = 4 * WIDTH;
    scaled.s.frameH = 4 * HEIGHT;
    uObjBg copied = scaled;
    guS2DInitBg(&copied);
    MEASURE("BgRectCopy, 320 × 240 RGBA16", 1805, gsSPBgRectCopy(&copied));
    MEASURE("BgRect1Cyc, the same", 3609, gsSPBgRect1Cyc(&scaled));
    MEASURE("BgRect1Cyc, filtered", 4275, gsSPObjRenderMode(G_OBJRM_BILERP),
            gsSPBgRect1Cyc(&scaled));

    scaled.s.frameW = 4 * 64;
    scaled.s.frameH = 4 * 48;
    copied = scaled;
    guS2DInitBg(&copied);
    MEASURE("BgRectCopy, 64 × 48", 292, gsSPBgRectCopy(&copied));
    MEASURE("BgRect1Cyc, 64 × 48", 613, gsSPBgRect1Cyc(&scaled));

    for (int height = 48; height > 0; height -= 32) {
        copied = scaled = stage_background(64, height);
        copied.b.imageLoad = G_BGLT_LOADBLOCK;
        guS2DInitBg(&copied);
        MEASURE(test_format("BgRectCopy, all of 64 × %d by LoadBlock", height),
                212 + 40 * (height / 32 + 1), gsSPBgRectCopy(&copied));
    }
    MEASURE("BgRect1Cyc, all of 64 × 16", 455 + 79, gsSPBgRect1Cyc(&scaled));
}

Test(cost, of_an_empty_task)
{
    static const Gfx empty[] = {gsSPEndDisplayList()};
    rcpsim_report_t report;
    ASSERT_OK(rcpsim_scene_run(scene, empty, &report, &error));
    cr_log_info("| An empty task, with the boot code | %u | 1117 |", (unsigned)report.rsp.cycles);
    cr_expect_leq(report.rsp.cycles, 1117);
}
