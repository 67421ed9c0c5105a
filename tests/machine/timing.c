#include "tests/support/support.h"

#include <rcpsim/job.h>
#include <rcpsim/util/array.h>

#include <criterion/criterion.h>
#include <string.h>

/* Every constant of 7604b5b, at its default. */
static const char FIRST_RELEASE[] =
    "{\"dma.setup\":6, \"dma.per_8_bytes\":1, \"dma.read_burst\":7, \"dma.write_burst\":3, "
    "\"dma.read_page_miss\":6, \"dma.write_page_miss\":8, \"dma.full_lead\":10, "
    "\"rdp.setting\":1, \"rdp.sync_load\":25, \"rdp.sync_tile\":33, \"rdp.sync_pipe\":50, "
    "\"rdp.sync_full\":80, \"rdp.rectangle\":14, \"rdp.triangle\":13, "
    "\"rdp.triangle_word\":1, \"rdp.atomic\":41, \"rdp.empty_row\":1, \"rdp.span_1cycle\":4, "
    "\"rdp.span_2cycle\":6, \"rdp.span_fill_copy\":4, \"rdp.span_flush\":8, "
    "\"rdp.piece_bytes\":64, \"rdp.burst_bytes\":128, \"rdp.bus_word\":1, \"rdp.read\":4, "
    "\"rdp.write\":3.8125, \"rdp.read_latency\":20.5, \"rdp.write_latency\":10, "
    "\"rdp.turnaround\":4, \"rdp.depth_stall\":9, \"rdp.access_stall\":2.5, "
    "\"rdp.row_miss\":6.25, \"rdp.row_write_back\":10.5, \"rdp.load\":14, \"rdp.load_row\":4, "
    "\"rdp.load_burst\":7, \"rdp.tlut_entry\":1, \"rdp.fetch_ahead\":30, "
    "\"rdp.fetch_refill\":15, \"rdp.fetch_rdram\":16, \"rdp.fetch_dmem\":2, "
    "\"rdp.video_bank\":-1, \"rdp.video_period\":132, \"rdp.video_burst\":19} ";

static rcpsim_result_t load(const char *text, rcpsim_timing_t *timing, rcpsim_error_t *error)
{
    *timing = rcpsim_timing_default(RCPSIM_TIMING_CONSOLE);
    return rcpsim_timing_load(timing, test_write_text("timing.json", text), error);
}

Test(timing, a_file_saved_on_windows_works)
{
    rcpsim_timing_t timing;
    ASSERT_OK(load("\xEF\xBB\xBF{\r\n\r\n \"DMA.Setup\": 11\r\n}\r\n", &timing, &error));
    cr_assert_eq(timing.constants[0], 11);
}

Test(timing, a_bad_file_is_named_and_changes_nothing)
{
    const char *const cases[][2] = {
        {"", "not JSON"},
        {"[1]", "not an object"},
        {"{\"dma.setup\": 11, \"dma.nothing\": 1}", "no timing constant 'dma.nothing'"},
        {"{\"dma.setup\": \"11\"}", "not given a number"},
        {"{\"dma.setup\": -1}", "must be from"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        rcpsim_timing_t timing;
        rcpsim_error_t error;
        cr_assert_eq(load(cases[i][0], &timing, &error), RCPSIM_ERROR_FORMAT);
        ASSERT_CONTAINS(error.message, "timing.json");
        ASSERT_CONTAINS(error.message, cases[i][1]);
        cr_assert_eq(timing.constants[0], rcpsim_timing_default(timing.model).constants[0]);
    }
}

Test(timing, a_console_refuses_settings_that_were_not_filled_in)
{
    rcpsim_console_t *console = NULL;
    cr_assert_eq(rcpsim_console_open(&(rcpsim_settings_t){0}, &console, NULL),
                 RCPSIM_ERROR_ARGUMENT);
    cr_assert_null(console);
}

static double constant_of(const rcpsim_timing_t *timing, const char *name)
{
    rcpsim_timing_constant_t constant;
    size_t i = 0;
    while (rcpsim_timing_constant(i, &constant) && strcmp(constant.name, name) != 0) {
        i++;
    }
    cr_assert_str_eq(constant.name, name);
    return timing->constants[i];
}

Test(timing, the_first_release_s_file_keeps_its_loads_and_leaves_the_fit_alone)
{
    rcpsim_timing_t timing, want = rcpsim_timing_default(RCPSIM_TIMING_CONSOLE);
    ASSERT_OK(load(FIRST_RELEASE, &timing, &error));
    ASSERT_OK(rcpsim_timing_set(&want, "rdp.load_burst", 7, &error));
    ASSERT_OK(rcpsim_timing_set(&want, "rdp.fetch_rdram", 16, &error));
    cr_assert_arr_eq(timing.constants, want.constants, sizeof want.constants);
}

Test(timing, a_retired_constant_moves_its_heir_in_proportion)
{
    rcpsim_timing_t timing;
    ASSERT_OK(load("{\"dma.read_page_miss\": 12, \"rdp.row_miss\": 6.25, \"RDP.Read\": 2, "
                   "\"rdp.video_period\": 264}",
                   &timing, &error));
    cr_assert_eq(constant_of(&timing, "bus.row_change"), 11);
    cr_assert_float_eq(constant_of(&timing, "rdp.read_hold"), 1.8, 1e-9);
    cr_assert_eq(constant_of(&timing, "bus.video_bytes"), 256);
    cr_assert_eq(load("{\"rdp.read\": -1}", &timing, NULL), RCPSIM_ERROR_FORMAT);
}

Test(timing, what_is_fitted_or_assumed_has_a_range_and_nothing_else_has)
{
    rcpsim_timing_constant_t k;
    for (size_t i = 0; rcpsim_timing_constant(i, &k); i++) {
        cr_expect_eq(k.fast != k.slow, k.evidence == RCPSIM_FITTED || k.evidence == RCPSIM_ASSUMED,
                     "%s", k.name);
        cr_expect_leq((k.value - k.fast) * (k.value - k.slow), 0, "%s", k.name);
    }
}

static rcpsim_report_t run_sample(const char *name, const rcpsim_timing_t *timing)
{
    rcpsim_job_t *job = NULL;
    rcpsim_console_t *console = NULL;
    rcpsim_variation_t variation = {.settings = &(rcpsim_settings_t){.timing = *timing}};
    ASSERT_OK(rcpsim_job_open(&(rcpsim_input_t){.sample = name}, &job, &error));
    ASSERT_OK(rcpsim_job_prepare(job, &variation, &console, &error));
    ASSERT_OK(rcpsim_job_start(job, &variation, console, &error));
    cr_assert_eq(rcpsim_console_run(console, RCPSIM_CLOCK_HZ), RCPSIM_DONE);
    rcpsim_report_t report;
    rcpsim_console_report(console, &report);
    rcpsim_console_close(console);
    rcpsim_job_close(job);
    return report;
}

/* The range must hold both ends, and be no more than so many times as wide as they are apart. */
static void expect_close_round(rcpsim_range_t range, uint64_t fast, uint64_t slow, uint64_t times,
                               const char *name)
{
    cr_expect(range.least <= fast && slow <= range.most &&
                  range.most - range.least <= times * (slow - fast),
              "%s: %ju to %ju for %ju to %ju", name, (uintmax_t)range.least, (uintmax_t)range.most,
              (uintmax_t)fast, (uintmax_t)slow);
}

Test(timing, a_report_s_ranges_hold_the_runs_at_both_ends)
{
    const char *const samples[] = {"sprites", "crowd", "flow"};
    for (size_t i = 0; i < 2 * COUNT_OF(samples); i++) {
        const char *name = samples[i / 2];
        rcpsim_timing_t usual =
            rcpsim_timing_default(i % 2 ? RCPSIM_TIMING_VIDEO : RCPSIM_TIMING_CONSOLE);
        rcpsim_timing_t ends[] = {rcpsim_timing_at_end(&usual, false),
                                  rcpsim_timing_at_end(&usual, true)};
        rcpsim_report_t report = run_sample(name, &usual);
        rcpsim_report_t fast = run_sample(name, &ends[0]), slow = run_sample(name, &ends[1]);
        expect_close_round(report.rdp.cycles_range, fast.rdp.cycles, slow.rdp.cycles, 3, name);
        /* The total adds the doubts of both chips, though they may work side by side. */
        expect_close_round(report.cycles_range, fast.cycles, slow.cycles, 4, name);
    }
}

Test(timing, a_constant_that_was_given_is_not_doubted)
{
    rcpsim_timing_t timing = rcpsim_timing_default(RCPSIM_TIMING_CONSOLE);
    rcpsim_report_t usual = run_sample("sprites", &timing);
    ASSERT_OK(rcpsim_timing_set(&timing, "rdp.load_burst", 37.001, &error));
    cr_assert_gt(run_sample("sprites", &timing).rdp.cycles_range.least,
                 usual.rdp.cycles_range.least + usual.rdp.by_cause[RCPSIM_RDP_LOADS] / 3);
    rcpsim_timing_t fast = rcpsim_timing_at_end(&timing, false);
    cr_assert_eq(constant_of(&fast, "rdp.load_burst"), 37.001);
    cr_assert_eq(constant_of(&fast, "rdp.fetch_rdram"), 16);
}
