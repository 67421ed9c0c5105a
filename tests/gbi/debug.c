#include "tests/gbi/rig.h"

#include <rcpsim/debug.h>

TestSuite(debug, .init = rig_open, .fini = rig_close);

static rcpsim_task_t task;
static char text[1 << 17];

#define PRINTED(function, ...)                           \
    ({                                                   \
        FILE *stream = fmemopen(text, sizeof text, "w"); \
        function(stream, __VA_ARGS__);                   \
        fclose(stream);                                  \
        text;                                            \
    })

static rcpsim_status_t run(const char *ucode, const Gfx *list, bool logged)
{
    ASSERT_OK(rcpsim_scene_set_ucode(scene, ucode, &error));
    ASSERT_OK(rcpsim_scene_task(scene, list, &task, &error));
    task.data_size = logged ? task.data_size : 0;
    ASSERT_OK(rcpsim_task_start(console, &task, &error));
    return rcpsim_console_run(console, RCPSIM_FRAME_CYCLES);
}

/* A sprite with a scale of zero, in segment 3, two calls deep. */
static const u16 flat_sprite[12] = {4 * 77, 0, 256, 0, 0, 1024, 256, 0, 2, 0, G_IM_SIZ_16b};
static const Gfx inner[] = {gsSPNoOp(), gsSPObjRectangle(0x03000000), gsSPEndDisplayList()};
static const Gfx returns[] = {gsSPEndDisplayList()};
static const Gfx middle[] = {gsSPDisplayList(returns), gsSPDisplayList(inner),
                             gsSPEndDisplayList()};
static const Gfx outer[] = {gsSPSegment(3, flat_sprite), gsSPDisplayList(middle),
                            gsSPEndDisplayList()};

Test(debug, a_stop_as_data)
{
    RCPSIM_SCENE_MAP(scene, flat_sprite);
    for (int logged = 0; logged < 2; logged++) {
        cr_assert_eq(run("s2dex-debug", outer, logged), RCPSIM_ASSERT);
        rcpsim_assertion_t stop;
        cr_assert(rcpsim_assertion_read(console, &task, rcpsim_scene_symbols(scene), &stop));
        ASSERT_CONTAINS(stop.sentence, "scale");
        ASSERT_CONTAINS(stop.source, "SCALE");
        ASSERT_CONTAINS(stop.command_text, "77");
        cr_expect_str_eq(stop.command.name, "ObjRectangle");
        cr_assert_eq(stop.command.depth, 2);
        cr_expect_eq(stop.command.callers[0], task.data_ptr + 8);
        cr_expect_eq(stop.command.address, rig_word(stop.command.callers[1] + 4) + 8);
        cr_expect_eq(stop.log_length, logged ? 7 : 0);
        cr_expect(!logged || stop.recent[6].address == stop.command.address);
    }
}

Test(debug, a_stop_as_text)
{
    RCPSIM_SCENE_MAP(scene, flat_sprite);
    run("s2dex-debug", outer, true);
    PRINTED(rcpsim_assertion_print, console, &task, rcpsim_scene_symbols(scene));
    ASSERT_CONTAINS(text, "failed: A scale");
    ASSERT_CONTAINS(text, "ucode/s2dex/");
    ASSERT_CONTAINS(text, "(03000000 03000000):\n  ObjRectangle");
    ASSERT_CONTAINS(text, "Called from");
    ASSERT_CONTAINS(text, "Last 7 of 7");
}

Test(debug, any_microcode_may_stop_by_the_same_convention)
{
    const uint8_t stop[] = {0x3C, 0x01, 0x01, 0x00, 0x40, 0x81, 0x20, 0x00, 0, 0, 0, 0x0D};
    const uint8_t story[] = {0, 0, 0x20, 0, 0xB8, 0, 0, 0, 0, 0, 0x11, 0x40};
    ASSERT_OK(rcpsim_console_write(console, RCPSIM_IMEM, stop, sizeof stop, &error));
    ASSERT_OK(rcpsim_console_write(console, RCPSIM_DMEM + 0xFA0, story, sizeof story, &error));
    ASSERT_OK(rcpsim_console_write(console, 0x2000, story + 4, 4, &error));
    rcpsim_console_poke(console, RCPSIM_SP_STATUS, RCPSIM_SP_CLEAR_HALT);
    rcpsim_console_run(console, 100);
    PRINTED(rcpsim_assertion_print, console, NULL, NULL);
    ASSERT_CONTAINS(text, "IMEM 0x140");
    ASSERT_CONTAINS(text, "0x002000 (B8000000 00000000):\n  EndDisplayList");
}

static const Gfx sound[] = {gsDPSetEnvColor(1, 2, 3, 4), gsDPFullSync(), gsSPEndDisplayList()};

Test(debug, a_finished_task_has_a_log_and_no_assertion)
{
    rcpsim_assertion_t stop;
    rcpsim_log_entry_t entry;
    cr_assert_eq(run("s2dex-debug", sound, true), RCPSIM_DONE);
    cr_expect_not(rcpsim_assertion_read(console, &task, NULL, &stop));
    cr_expect(rcpsim_log_entry(console, &task, 0, &entry) && entry.w1 == 0x01020304);
    cr_expect_not(rcpsim_log_entry(console, &task, 3, &entry));
    ASSERT_CONTAINS(PRINTED(rcpsim_log_print, console, &task, 2), "E9000000");
    cr_expect_null(strstr(text, "01020304"));
    run("s2dex", sound, true);
    cr_expect_eq(rcpsim_log_length(console, &task), 0);
}

Test(debug, dumps)
{
    run("s2dex", sound, false);
    ASSERT_CONTAINS(PRINTED(rcpsim_dump_fifo, console, &task), "FB00000001020304");
    ASSERT_CONTAINS(PRINTED(rcpsim_dump_dmem, console), "  0xFC0  00000001 ");
    ASSERT_CONTAINS(strstr(PRINTED(rcpsim_dump_imem, console, rcpsim_scene_symbols(scene)), "\n> "),
                    "break");
}
