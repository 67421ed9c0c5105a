/* However a frame is run, it gives the same bytes and cycles. */
#include "tests/support/support.h"

#include <rcpsim/events.h>
#include <rcpsim/job.h>

#include <criterion/criterion.h>
#include <string.h>

static rcpsim_job_t *job;
static rcpsim_console_t *plain;

static rcpsim_console_t *start(rcpsim_simd_t simd)
{
    rcpsim_settings_t settings = rcpsim_settings_default();
    settings.simd = simd;
    settings.timing.model = RCPSIM_TIMING_VIDEO;
    rcpsim_variation_t variation = {.settings = &settings, .fifo_size = 0x800};
    rcpsim_console_t *console = NULL;
    ASSERT_OK(rcpsim_job_prepare(job, &variation, &console, &error));
    ASSERT_OK(rcpsim_job_start(job, &variation, console, &error));
    return console;
}

static void run_plainly(void)
{
    ASSERT_OK(rcpsim_job_open(&(rcpsim_input_t){.sample = "sprites"}, &job, &error));
    plain = start(RCPSIM_SIMD_BEST);
    cr_assert_eq(rcpsim_console_run(plain, UINT64_MAX), RCPSIM_DONE);
}

static void close_all(void)
{
    rcpsim_console_close(plain);
    rcpsim_job_close(job);
}

TestSuite(whole_frame, .init = run_plainly, .fini = close_all);

static void finish_and_compare(rcpsim_console_t *console)
{
    cr_assert_eq(rcpsim_console_run(console, UINT64_MAX), RCPSIM_DONE);
    rcpsim_report_t got;
    rcpsim_report_t want;
    rcpsim_console_report(console, &got);
    rcpsim_console_report(plain, &want);
    cr_assert_gt(want.rsp.fifo_wait_cycles, 0);
    cr_assert_eq(got.cycles, want.cycles);
    cr_assert_arr_eq(&got.rsp, &want.rsp, sizeof got.rsp);
    cr_assert_eq(got.rdp.cycles, want.rdp.cycles);
    cr_assert_eq(got.rdp.starved_cycles, want.rdp.starved_cycles);
    cr_assert_arr_eq(&got.cycles_range, &want.cycles_range, sizeof got.cycles_range);
    rcpsim_bus_report_t buses[2];
    rcpsim_console_bus_report(console, &buses[0]);
    rcpsim_console_bus_report(plain, &buses[1]);
    cr_assert_arr_eq(&buses[0], &buses[1], sizeof *buses);
    cr_assert_eq(got.fifo.high_water, want.fifo.high_water);
    cr_assert_eq(
        memcmp(rcpsim_console_rdram(console), rcpsim_console_rdram(plain), RCPSIM_RDRAM_SIZE), 0);
    rcpsim_console_close(console);
}

Test(whole_frame, on_every_simd_path)
{
    for (rcpsim_simd_t simd = RCPSIM_SIMD_PORTABLE; simd < RCPSIM_SIMD_COUNT; simd++) {
        if (rcpsim_simd_available(simd)) {
            finish_and_compare(start(simd));
        }
    }
}

Test(whole_frame, in_pieces_and_through_clones)
{
    uint64_t seed = 1;
    rcpsim_console_t *console = start(RCPSIM_SIMD_BEST);
    while (rcpsim_console_run(console, test_random(&seed) % 700) == RCPSIM_CYCLE_LIMIT) {
        if (test_random(&seed) % 128 == 0) {
            rcpsim_console_t *clone = NULL;
            ASSERT_OK(rcpsim_console_clone(console, &clone, &error));
            rcpsim_console_close(console);
            console = clone;
        }
    }
    finish_and_compare(console);
}

typedef struct {
    uint64_t counts[RCPSIM_EVENT_KIND_COUNT];
    uint64_t seed;
} tally_t;

static void count_and_sometimes_pause(void *user, rcpsim_console_t *console,
                                      const rcpsim_event_t *event)
{
    tally_t *tally = user;
    tally->counts[event->kind]++;
    if (test_random(&tally->seed) % 16 == 0) {
        rcpsim_console_pause(console);
    }
}

Test(whole_frame, observed_and_paused)
{
    const rcpsim_event_mask_t masks[] = {UINT32_MAX, ~RCPSIM_EVENT_BIT(RCPSIM_EVENT_INSTRUCTION)};
    rcpsim_report_t want;
    rcpsim_console_report(plain, &want);
    for (size_t i = 0; i < 2; i++) {
        tally_t tally = {0};
        rcpsim_console_t *console = start(RCPSIM_SIMD_BEST);
        ASSERT_OK(
            rcpsim_console_observe(console, masks[i], count_and_sometimes_pause, &tally, &error));
        while (rcpsim_console_run(console, UINT64_MAX) == RCPSIM_PAUSED) {
        }
        cr_assert_eq(tally.counts[RCPSIM_EVENT_RDP_COMMAND_END], want.rdp.commands);
        cr_assert_eq(tally.counts[RCPSIM_EVENT_DMA_END], want.rsp.dma_transfers);
        finish_and_compare(console);
    }
}
