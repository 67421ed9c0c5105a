/* `run` and `profile` over a ROM's frames. */
#include "tests/frames/roms.h"

#include <rcpsim/frames.h>
#include <rcpsim/job.h>
#include <rcpsim/util/array.h>

#include <sys/param.h>

#define PACES "built/paces.z64 --frames 21"
enum { MILLISECOND = 62500 };

static int64_t in_frame(json_t *report, size_t number, const char *key)
{
    int64_t first = test_json_integer(report, "frames.0.number");
    return test_json_integer(report, test_format("frames.%zu.%s", number - first, key));
}

Test(frames, each_names_the_chip_that_set_its_pace)
{
    const char *const paces[] = {"video", "cpu", "rsp", "rdp", "none"};
    json_t *report = report_of("run " PACES);
    for (size_t i = 0; i < COUNT_OF(paces); i++) {
        for (size_t row = 4 * i + 2; row < 4 * i + 5; row++) {
            cr_assert_str_eq(test_json_string(report, test_format("frames.%zu.pace", row)),
                             paces[i], "row %zu", row);
        }
    }
    cr_assert(json_is_false(test_json(report, "frames.0.whole")));
    cr_assert_eq(test_json_integer(report, "frame_summary.count"), 20);
    cr_assert_float_eq(in_frame(report, 7, "cpu.cycles"), 20 * MILLISECOND, MILLISECOND);
    cr_assert_gt(in_frame(report, 15, "rsp.fifo_wait_cycles"), 0);
    /* Its first commands may wait in DMEM, but after a full sync the RDP is never starved. */
    cr_assert_lt(in_frame(report, 19, "rdp.starved_cycles"), 2 * MILLISECOND);
}

Test(frames, they_sum_to_the_run_and_are_the_same_when_profiled)
{
    json_t *report = report_of("profile " PACES);
    expect_exact_sums(report);
    const char *const keys[] = {"cpu.cycles", "rsp.cycles", "rdp.cycles", "rdp.pixels"};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        int64_t sum = 0;
        for (size_t number = 1; number <= 21; number++) {
            sum += in_frame(report, number, keys[i]);
        }
        cr_assert_eq(sum, test_json_integer(report, keys[i]), "%s", keys[i]);
    }
    cr_assert(
        json_equal(test_json(report, "frames"), test_json(report_of("run " PACES), "frames")));
    json_t *later = report_of("profile built/paces.z64 --frames 11:12");
    cr_assert(json_equal(test_json(later, "frames.0.rsp"), test_json(report, "frames.10.rsp")));
    cr_assert(json_equal(test_json(later, "frames.0.rdp"), test_json(report, "frames.10.rdp")));
    expect_exact_sums(later);
}

Test(frames, the_text_has_a_row_for_each_and_names_the_worst)
{
    json_t *report = report_of("run " PACES);
    int64_t worst = test_json_integer(report, "frame_summary.worst");
    cr_assert_float_eq(in_frame(report, worst, "cycles"),
                       test_json_integer(report, "frame_summary.cycles.most"), MILLISECOND);
    cr_assert_str_neq(test_json_string(report, test_format("frames.%ld.pace", worst - 1)), "none");
    const char *out = run_rcpsim("run " PACES).out;
    ASSERT_CONTAINS(out, test_format("Frame %ld is the worst", worst));
    ASSERT_CONTAINS(out, "\n     21 ");
    ASSERT_CONTAINS(out, "\n median ");
}

Test(frames, those_before_the_rdp_first_draws_are_start_up)
{
    json_t *report = report_of("run built/queue0.z64 --frames 4");
    cr_assert(json_is_false(test_json(report, "frames.1.whole")));
    cr_assert_eq(test_json_integer(report, "frame_summary.count"), 2);
}

Test(frames, one_that_is_cut_off_counts_once_it_is_the_longest)
{
    int64_t start = in_frame(report_of("run built/paces.z64 --frames 6"), 6, "start");
    for (int64_t milliseconds = 10; milliseconds <= 30; milliseconds += 20) {
        json_t *report = report_of(test_format("run built/paces.z64 --max-cycles %ld",
                                               start + milliseconds * MILLISECOND));
        cr_assert_eq(test_json_integer(report, "frame_summary.worst") == 6, milliseconds == 30);
    }
}

Test(frames, a_run_that_is_cut_off_has_a_row_for_what_it_did)
{
    json_t *report = report_of("run built/paces.z64 --max-cycles 5000");
    cr_assert_eq(json_array_size(test_json(report, "frames")), 1);
    ASSERT_CONTAINS(run_rcpsim("profile built/paces.z64 --max-cycles 5000").out,
                    "No frame is whole");
}

Test(frames, tasks_are_told_apart_with_their_yields)
{
    json_t *report = report_of("profile built/paces.z64 --frames 3:6");
    json_t *graphics = row_named(report, "tasks", "graphics: s2dex");
    json_t *audio = row_named(report, "tasks", "audio: s2dex");
    cr_assert_eq(test_json_integer(graphics, "count"), 4);
    cr_assert_eq(test_json_integer(graphics, "yields"), 4);
    cr_assert_eq(test_json_integer(audio, "count"), 4);
    cr_assert_eq(test_json_integer(graphics, "cycles") + test_json_integer(audio, "cycles"),
                 test_json_integer(report, "rsp.cycles"));
    cr_assert_eq(test_json_integer(graphics, "rdp_cycles"),
                 test_json_integer(report, "rdp.cycles"));
    cr_assert_gt(test_json_integer(row_named(report, "functions", "next_command"), "cycles"), 0);
}

Test(frames, the_program_names_the_cpus_functions_and_the_lists)
{
    const char *arguments = "profile built/paces.z64 built/paces.elf --frames 7:8";
    json_t *report = report_of(arguments);
    cr_assert_float_eq(test_json_integer(row_named(report, "cpu_functions", "think"), "cycles"),
                       40 * MILLISECOND, MILLISECOND);
    row_named(report, "lists", "list");
    cr_assert_null(test_json(report, "caveat"));
    ASSERT_CONTAINS(run_rcpsim("profile built/paces.z64 built/queue0.elf --frames 2").out,
                    "from another build");
    const char *out = run_rcpsim(arguments).out;
    cr_assert_lt(strstr(out, "  think\n"), strstr(out, "  command"));
}

Test(frames, a_budget_is_for_the_worst_frame)
{
    const char *const names[] = {"total",        "cpu",          "rsp", "rdp", "rdp:FillRectangle",
                                 "next_command", "FillRectangle"};
    const char *flags = "";
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        flags = test_format("%s --budget %s=100%%", flags, names[i]);
    }
    json_t *report = report_of(test_format("profile built/paces.z64 --frames 16%s", flags));
    int64_t most[COUNT_OF(names)] = {0};
    for (int number = 7; number <= 15; number += 4) {
        json_t *alone =
            report_of(test_format("profile built/paces.z64 --frames %d:%d", number, number));
        json_t *fills = row_named(alone, "commands", "FillRectangle");
        const int64_t cycles[] = {
            in_frame(alone, number, "cycles"),
            in_frame(alone, number, "cpu.cycles"),
            in_frame(alone, number, "rsp.cycles"),
            in_frame(alone, number, "rdp.cycles"),
            test_json_integer(fills, "rdp_cycles"),
            test_json_integer(row_named(alone, "functions", "next_command"), "cycles"),
            test_json_integer(fills, "cycles")};
        for (size_t i = 0; i < COUNT_OF(names); i++) {
            most[i] = MAX(most[i], cycles[i]);
        }
    }
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        cr_assert_float_eq(test_json_integer(report, test_format("budgets.%zu.cycles", i)), most[i],
                           most[i] / 50.0, "%s", names[i]);
    }
    cr_assert_eq(run_rcpsim("profile built/paces.z64 --frames 5 --budget cpu=50%").status, 0);
    cr_assert_eq(run_rcpsim("profile built/paces.z64 --frames 7 --budget cpu=50%").status, 1);
    cr_assert_eq(run_rcpsim("profile built/paces.z64 --frames 5 --budget 100%").status, 0);
    cr_assert_eq(run_rcpsim("profile built/paces.z64 --frames 7 --budget 100%").status, 1);
}

Test(libdragon, its_own_tables_name_overlays_commands_and_functions)
{
    for (int layout = 0; layout < 3; layout++) {
        json_t *report = report_of(test_format("profile built/queue%d.z64 --frames 3:4", layout));
        expect_exact_sums(report);
        cr_assert_eq(test_json_integer(row_named(report, "commands", "rsp_paint:0x01"), "count"),
                     2);
        cr_assert_eq(test_json_integer(row_named(report, "tasks", "rsp_paint"), "rdp_cycles"),
                     test_json_integer(report, "rdp.cycles"));
        row_named(report, "overlays", "rspq");
        cr_assert_gt(test_json_integer(row_named(report, "cpu_functions", "game"), "cycles"), 0);
    }
}

Test(libdragon, a_folder_of_builds_gives_labels_and_lines)
{
    json_t *report = report_of("profile built/queue1.z64 --frames 3:4 --symbols built");
    cr_assert_eq(test_json_integer(row_named(report, "commands", "Cmd_Spin"), "count"), 2);
    ASSERT_CONTAINS(test_json_string(row_named(report, "functions", "next"), "file"), "overlay.s");
    test_run_t run = run_rcpsim("profile built/paces.z64 --frames 2 --symbols built");
    cr_assert_eq(run.status, 2);
    ASSERT_CONTAINS(run.err, "built: it has no .elf or .code file of microcode");
}

Test(libdragon, a_capture_names_its_commands_as_well_as_it_can)
{
    cr_assert_eq(run_rcpsim("run built/queue1.z64 --frames 4:4 --capture frame.rcpcap").status, 0);
    row_named(report_of("profile frame.rcpcap"), "commands", "overlay 0x2:0x01");
    row_named(report_of("profile frame.rcpcap --symbols built"), "commands", "Cmd_Spin");
}

Test(libdragon, a_damaged_symbol_table_does_no_harm)
{
    uint64_t seed = 3;
    for (int round = 0; round < 24; round++) {
        size_t size;
        char *rom = (char *)test_read(
            test_format("%s/tests/frames/queue%d.z64", TEST_BUILD_ROOT, 1 + round % 2), &size);
        char *table = memmem(rom, size, "SYMT", 4);
        for (int i = 0; i < 3; i++) {
            table[8 + test_random(&seed) % 72] = (char)test_random(&seed);
        }
        test_write("damaged.z64", rom, size);
        cr_assert_eq(run_rcpsim("profile damaged.z64 --frames 1").status, 0);
    }
}

Test(frames, a_log_with_a_limit_gives_the_same_rows)
{
    enum { LIMIT = 2, FRAMES = 9 };
    const char *path = test_format("%s/tests/frames/paces.z64", TEST_BUILD_ROOT);
    rcpsim_job_t *job;
    rcpsim_console_t *console;
    rcpsim_frame_log_t *plain, *limited;
    ASSERT_OK(rcpsim_job_open(&(rcpsim_input_t){.files = {&path, 1}, .frames = "9"}, &job, &error));
    ASSERT_OK(rcpsim_job_prepare(job, NULL, &console, &error));
    ASSERT_OK(rcpsim_frame_log_open(console, &plain, &error));
    ASSERT_OK(rcpsim_frame_log_open(console, &limited, &error));
    rcpsim_frame_log_limit(limited, LIMIT);
    ASSERT_OK(rcpsim_job_start(job, NULL, console, &error));
    rcpsim_console_run(console, rcpsim_job_cycle_limit(job));
    ASSERT_OK(rcpsim_frame_log_finish(plain, &error));
    ASSERT_OK(rcpsim_frame_log_finish(limited, &error));

    size_t count, held;
    const rcpsim_frame_t *rows = rcpsim_frame_log_rows(plain, &count);
    const rcpsim_frame_t *latest = rcpsim_frame_log_rows(limited, &held);
    cr_assert_eq(count, FRAMES);
    cr_assert_eq(rcpsim_frame_log_count(limited), FRAMES);
    cr_assert_leq(held, LIMIT);
    cr_assert_eq(latest[held - 1].number, FRAMES);
    rcpsim_frame_t row;
    for (size_t i = 0; i < count; i++) {
        cr_assert(rcpsim_frame_log_read(limited, i, &row));
        cr_assert(row.number == rows[i].number && row.whole == rows[i].whole &&
                  row.start == rows[i].start && row.rdp.pixels == rows[i].rdp.pixels);
    }
    cr_assert_not(rcpsim_frame_log_read(limited, count, &row));
    rcpsim_frame_log_close(plain);
    rcpsim_frame_log_close(limited);
    rcpsim_console_close(console);
    rcpsim_job_close(job);
}
