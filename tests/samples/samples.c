#include "tests/support/support.h"

#include <rcpsim/check.h>
#include <rcpsim/debug.h>
#include <rcpsim/gbi.h>
#include <rcpsim/sample.h>

#include <criterion/criterion.h>
#include <string.h>

typedef struct {
    rcpsim_report_t report;
    uint8_t rgba[320 * 240 * 4];
    size_t errors;
    bool opcodes[256]; /* those in the log */
} outcome_t;

static void run(const char *sample, const char *ucode_name, outcome_t *outcome)
{
    rcpsim_console_t *console;
    rcpsim_checker_t *checker;
    rcpsim_ucode_t *ucode;
    rcpsim_task_t task;
    ASSERT_OK(rcpsim_console_open(NULL, &console, &error));
    ASSERT_OK(rcpsim_sample_build(sample, console, &task, &error));
    ASSERT_OK(rcpsim_ucode_open(ucode_name, &ucode, &error));
    ASSERT_OK(rcpsim_ucode_install(ucode, NULL, console, RCPSIM_UCODE_BASE, &task, NULL, &error));
    ASSERT_OK(rcpsim_checker_open(console, NULL, NULL, &checker, &error));
    ASSERT_OK(rcpsim_task_start(console, &task, &error));
    rcpsim_checker_finish(checker, rcpsim_console_run(console, 2 * RCPSIM_FRAME_CYCLES));
    outcome->errors = rcpsim_checker_count(checker, RCPSIM_SEVERITY_ERROR);
    rcpsim_console_report(console, &outcome->report);

    rcpsim_image_t image;
    cr_assert(rcpsim_console_color_image(console, &image) && image.width == 320 &&
                  image.height == 240,
              "%s", sample);
    rcpsim_console_read_image(console, &image, outcome->rgba);
    rcpsim_log_entry_t entry;
    for (size_t i = 0; rcpsim_log_entry(console, &task, i, &entry); i++) {
        outcome->opcodes[entry.w0 >> 24] = true;
    }
    rcpsim_checker_close(checker);
    rcpsim_ucode_close(ucode);
    rcpsim_console_close(console);
}

static outcome_t first, second;

Test(samples, sound_ones_pass_every_check_and_between_them_use_every_command)
{
    for (size_t i = 0; rcpsim_sample_at(i); i++) {
        const char *name = rcpsim_sample_at(i)->name;
        if (!rcpsim_sample_at(i)->broken) {
            run(name, "s2dex", &first);
            run(name, "s2dex-debug", &second);
            cr_expect(first.report.status == RCPSIM_DONE && second.report.status == RCPSIM_DONE,
                      "%s", name);
            cr_expect_eq(first.errors + second.errors, 0, "%s", name);
            cr_expect(memcmp(first.rgba, second.rgba, sizeof first.rgba) == 0, "%s", name);
        }
    }
    for (uint32_t opcode = 0; opcode < 256; opcode++) {
        const char *name = rcpsim_list_command_name(RCPSIM_FAMILY_S2DEX, opcode << 24);
        cr_expect(!name || second.opcodes[opcode], "no sample has %s (0x%02X)", name, opcode);
    }
}

Test(samples, the_fast_tile_map_is_the_slow_ones_picture_for_less)
{
    run("tiles-slow", "s2dex", &first);
    run("tiles-fast", "s2dex", &second);
    cr_expect(memcmp(first.rgba, second.rgba, sizeof first.rgba) == 0);
    cr_expect_lt(second.report.cycles, first.report.cycles * 3 / 4);
}

Test(samples, broken_ones_stop_the_debug_microcode)
{
    test_run_t opcode = test_shell("rcpsim run --sample broken-opcode --ucode s2dex-debug 2>&1");
    cr_expect_eq(opcode.status, 1);
    ASSERT_CONTAINS(opcode.out, "BF000000");
    test_run_t sprite = test_shell("rcpsim run --sample broken-sprite --ucode s2dex-debug 2>&1");
    cr_expect_eq(sprite.status, 1);
    ASSERT_CONTAINS(sprite.out, "scale");
    ASSERT_CONTAINS(sprite.out, "Called from");
}

Test(samples, an_unknown_name_lists_the_known)
{
    test_run_t unknown = test_shell("rcpsim run --sample teapot");
    cr_expect_eq(unknown.status, 2);
    ASSERT_CONTAINS(unknown.err, "sprites, backgrounds");
    ASSERT_CONTAINS(unknown.err, "broken-sprite");
}

Test(samples, the_example_draws)
{
    test_run_t example = test_shell("'%s/tools/example/rcpsim-example' out.png", TEST_BUILD_ROOT);
    cr_expect_eq(example.status, 0, "%s", example.err);
    ASSERT_CONTAINS(example.out, "done: RSP");
    ASSERT_CONTAINS(test_read(test_path("out.png"), NULL), "PNG");
}
