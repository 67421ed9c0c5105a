/* The debug build's assertions, and the macro behind them. */
#include "tests/ucode/stage.h"

#include <rcpsim/debug.h>
#include <rcpsim/util/array.h>

static void open_debug(void)
{
    stage_open();
    ASSERT_OK(rcpsim_scene_set_ucode(scene, "s2dex-debug", &error));
}

TestSuite(assertions, .init = open_debug, .fini = rig_close);

/* The name of the assertion that stops a task, or "none". */
static const char *outcome(const rcpsim_task_t *task)
{
    ASSERT_OK(rcpsim_task_start(console, task, &error));
    rcpsim_status_t status = rcpsim_console_run(console, RCPSIM_CLOCK_HZ);
    rcpsim_assertion_t assertion;
    if (!rcpsim_assertion_read(console, task, rcpsim_scene_symbols(scene), &assertion)) {
        cr_assert_eq(status, RCPSIM_DONE);
        return "none";
    }
    cr_expect_eq(rcpsim_console_peek(console, RCPSIM_SP_STATUS), 0x4243);
    ASSERT_CONTAINS(assertion.source, "assert");
    rcpsim_console_poke(console, RCPSIM_SP_STATUS, RCPSIM_SP_CLEAR_SIGNAL(7));
    return assertion.name;
}

static const char *outcome_of(uint32_t cycle_type, Gfx command)
{
    Gfx *gp = rig_begin(list);
    gDPSetOtherMode(gp++, cycle_type, 0);
    *gp++ = command;
    rcpsim_task_t task = stage_task(gp);
    return outcome(&task);
}

static void expect(const char *wanted, const char *got, int line)
{
    cr_expect(got && strcmp(got, wanted) == 0, "line %d: %s, not %s", line, got, wanted);
}

#define EXPECT_IN(cycle_type, name, ...) \
    expect(name, outcome_of(cycle_type, (Gfx)__VA_ARGS__), __LINE__)
#define EXPECT(name, ...) EXPECT_IN(G_CYC_1CYCLE, name, __VA_ARGS__)

/* Makes one change to a sound structure. */
#define EXPECT_OBJECT(name, change)                  \
    do {                                             \
        uObjTxSprite o = stage_object(0, 0, 16, 16); \
        (change);                                    \
        EXPECT(name, gsSPObjLoadTxRect(&o));         \
    } while (0)
#define EXPECT_BACKGROUND(name, copying, change)              \
    do {                                                      \
        uObjBg bg = stage_background(64, 32);                 \
        if (copying) {                                        \
            guS2DInitBg(&bg);                                 \
        }                                                     \
        (change);                                             \
        if (copying) {                                        \
            EXPECT_IN(G_CYC_COPY, name, gsSPBgRectCopy(&bg)); \
        } else {                                              \
            EXPECT(name, gsSPBgRect1Cyc(&bg));                \
        }                                                     \
    } while (0)

Test(assertions, on_commands)
{
    static const uint32_t unknown[] = {0x07, 0xAE, 0xB5, 0xB7, 0xBB, 0xBD, 0xBF, 0xC5, 0xE3, 0xF1};
    for (size_t i = 0; i < COUNT_OF(unknown); i++) {
        EXPECT("bad-opcode", gsWords(unknown[i] << 24, 0));
    }
    EXPECT("bad-moveword-index", gsWords(0xBC000004, 0));
    EXPECT("bad-segment", gsSPSegment(16, 0));
    EXPECT("none", gsSPSegment(15, 0));
    EXPECT("bad-status-id", gsSPSetStatus(2, 0));
    EXPECT("bad-status-id", gsSPSetStatus(16, 0));
    EXPECT("none", gsSPSetStatus(12, 0));
    EXPECT("bad-shrink-flags", gsSPObjRenderMode(G_OBJRM_SHRINKSIZE_1 | G_OBJRM_SHRINKSIZE_2));
    EXPECT("bad-alignment", gsWords(0x06000000, 0x2004));
    EXPECT("bad-alignment", gsWords(0x03000000, 0x2004));
    EXPECT("bad-alignment", gsWords(0xAF0007FF, 0x2004));
    EXPECT("bad-matrix-kind", gsWords(0x05170001, 0x2000));
}

Test(assertions, on_calls)
{
    static Gfx levels[19][2];
    for (int i = 0; i < 19; i++) {
        levels[i][0] = i < 18 ? (Gfx)gsSPDisplayList(levels[i + 1]) : (Gfx)gsSPNoOp();
        levels[i][1] = (Gfx)gsSPEndDisplayList();
    }
    EXPECT("none", gsSPDisplayList(levels[1]));
    EXPECT("bad-call-depth", gsSPDisplayList(levels[0]));

    Gfx select[] = {gsSPSelectDL(levels[18], 4, 1, 1), gsSPEndDisplayList()};
    EXPECT("none", gsSPDisplayList(select));
    Gfx *gp = select;
    gSPSelectDL(gp++, levels[18], 5, 1, 1);
    EXPECT("bad-status-id", gsSPDisplayList(select));
}

Test(assertions, on_loads)
{
    EXPECT_OBJECT("bad-load-type", o.txtr.tile.type = 0x1034);
    EXPECT_OBJECT("bad-status-id", o.txtr.tile.sid = 1);
    EXPECT_OBJECT("bad-image-alignment", o.txtr.tile.image = (const u64 *)0x2004);
    EXPECT_OBJECT("none", o.txtr.tile.tmem = 448);
    EXPECT_OBJECT("bad-tmem-range", o.txtr.tile.tmem = 449);
    EXPECT_OBJECT("none", (o.txtr.block.type = G_OBJLT_TXTRBLOCK, o.txtr.block.tsize = 511));
    EXPECT_OBJECT("bad-tmem-range",
                  (o.txtr.block.type = G_OBJLT_TXTRBLOCK, o.txtr.block.tsize = 512));
    EXPECT_OBJECT("bad-tmem-range", (o.txtr.tlut.type = G_OBJLT_TLUT, o.txtr.tlut.phead = 255));
    EXPECT_OBJECT("bad-tmem-range", (o.txtr.tlut.type = G_OBJLT_TLUT, o.txtr.tlut.phead = 497));
}

Test(assertions, on_objects)
{
    EXPECT_OBJECT("bad-format", o.sprite.s.imageFmt = 5);
    EXPECT_OBJECT("bad-size", o.sprite.s.imageSiz = 4);
    EXPECT_OBJECT("bad-palette", o.sprite.s.imagePal = 16);
    EXPECT_OBJECT("bad-scale", o.sprite.s.scaleW = 0);
    EXPECT_OBJECT("bad-scale", o.sprite.s.scaleH = 0x8000);
    EXPECT_OBJECT("bad-tmem-range", o.sprite.s.imageAdrs = 512);

    uObjTxSprite object = stage_object(0, 0, 16, 16);
    EXPECT_IN(G_CYC_FILL, "bad-cycle-type", gsSPObjLoadTxRect(&object));
    EXPECT_IN(G_CYC_COPY, "none", gsSPObjLoadTxRectR(&object));
    EXPECT_IN(G_CYC_COPY, "bad-cycle-type", gsSPObjLoadTxSprite(&object));
    EXPECT_IN(G_CYC_2CYCLE, "none", gsSPObjLoadTxSprite(&object));

    uObjSubMtx flat = {{0, 0, UNIT, 0}};
    const Gfx relative[] = {gsSPObjSubMatrix(&flat), gsSPObjLoadTxRectR(&object),
                            gsSPEndDisplayList()};
    EXPECT("bad-scale", gsSPDisplayList(relative));
}

Test(assertions, on_either_background)
{
    for (int copying = 0; copying < 2; copying++) {
        EXPECT_BACKGROUND("none", copying, bg.b.imagePal = 15);
        EXPECT_BACKGROUND("bad-palette", copying, bg.b.imagePal = 16);
        EXPECT_BACKGROUND("bad-format", copying, bg.b.imageFmt = 7);
        EXPECT_BACKGROUND("bad-size", copying, bg.b.imageSiz = 5);
        EXPECT_BACKGROUND("bad-image-width", copying, bg.b.imageW += 4);
        EXPECT_BACKGROUND("bad-image-width", copying, bg.b.imageH = 0);
        EXPECT_BACKGROUND("bad-image-alignment", copying, bg.b.imagePtr = (const u64 *)0x2002);
    }
}

Test(assertions, on_copied_backgrounds)
{
    EXPECT_BACKGROUND("bad-background-load", true, bg.b.imageLoad = 0);
    EXPECT_BACKGROUND("bad-background-init", true, bg.b.tmemH = 0);
    EXPECT_BACKGROUND("bad-tmem-range", true, bg.b.tmemH += 4);
    EXPECT_BACKGROUND("bad-frame-size", true, bg.b.frameW += 4);
    EXPECT_BACKGROUND("bad-frame-size", true, bg.b.frameH += 4);
    EXPECT_BACKGROUND("bad-copy-size", true, bg.b.imageSiz = G_IM_SIZ_32b);
    static const int widths[][2] = {{64, 1}, {68, 0}, {320, 0}, {328, 1}, {912, 1}};
    for (int i = 0; i < 5; i++) {
        EXPECT_BACKGROUND(
            widths[i][1] ? "none" : "bad-block-width", true,
            (bg.b.imageW = 4 * widths[i][0], bg.b.imageLoad = G_BGLT_LOADBLOCK, guS2DInitBg(&bg)));
    }
    uObjBg bg = stage_background(64, 32);
    guS2DInitBg(&bg);
    EXPECT("bad-cycle-type", gsSPBgRectCopy(&bg));
}

Test(assertions, on_scaled_backgrounds)
{
    EXPECT_BACKGROUND("bad-scale", false, bg.s.scaleW = 0);
    EXPECT_BACKGROUND("bad-scale", false, bg.s.scaleH = 0);
    EXPECT_BACKGROUND("bad-image-address", false, bg.s.imagePtr = (const u64 *)0xFF8);
    EXPECT_BACKGROUND("bad-tmem-range", false,
                      (bg = stage_background(600, 8), bg.s.imageFmt = G_IM_FMT_CI,
                       bg.s.imageW = bg.s.frameW = 4 * 1020));
    uObjBg bg = stage_background(64, 32);
    EXPECT_IN(G_CYC_COPY, "bad-cycle-type", gsSPBgRect1Cyc(&bg));
}

Test(assertions, on_the_task)
{
    enum { COMMANDS = 6 };
    const rcpsim_task_t sound = stage_task(rig_begin(list));
    rcpsim_task_t task = sound;
    task.output_buff_size = task.output_buff + 0x7F0;
    expect("bad-fifo-size", outcome(&task), __LINE__);
    task = sound;
    task.data_ptr += 4;
    expect("bad-alignment", outcome(&task), __LINE__);

    task = sound;
    task.dram_stack_size = 8 * COMMANDS;
    expect("none", outcome(&task), __LINE__);
    cr_expect_eq(rcpsim_log_length(console, &task), COMMANDS);
    task.dram_stack_size--;
    expect("bad-log-room", outcome(&task), __LINE__);
    cr_expect_eq(rcpsim_log_length(console, &task), COMMANDS - 1);

    task.data_size = 0;
    expect("none", outcome(&task), __LINE__);
    cr_expect_eq(rig_word(0), 0);
}

Test(assertions, the_macro_passes_any_code_and_its_line)
{
    static const struct {
        int32_t selector;
        uint32_t code, line;
    } checks[] = {{-1, 1, 9}, {1, 63, 10}, {2, 64, 12}, {3, 0xBEEF, 13}};
    ASSERT_OK(rcpsim_scene_set_ucode(scene, FIXTURES "/asserting.elf", &error));
    for (size_t i = 0; i < 4; i++) {
        rcpsim_task_t task = stage_task(list);
        task.data_size = (uint32_t)checks[i].selector;
        ASSERT_OK(rcpsim_task_start(console, &task, &error));
        cr_assert_eq(rcpsim_console_run(console, RCPSIM_CLOCK_HZ), RCPSIM_ASSERT);
        rcpsim_assertion_t assertion;
        cr_assert(rcpsim_assertion_read(console, NULL, rcpsim_scene_symbols(scene), &assertion));
        cr_expect_eq(assertion.code, checks[i].code);
        cr_expect_eq(assertion.place.line, checks[i].line);
    }
}
