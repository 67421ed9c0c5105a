/* A report's times over the plausible ranges of the constants, from the one run.
 *
 * Time is sums and maxima of the constants, so moving one moves it by no more than that much for
 * each time that it was paid. What users cost each other on the bus rests on an assumed order of
 * turns, and is taken to be anything from half to one and a half times what it was. */
#include "host/machine/state.h"

#include <rcpsim/util/array.h>

#include <math.h>

/* In cycles. */
typedef struct {
    double less, more;
} doubt_t;

/* For the constants from `first` on, which were paid as often as `uses` says. */
static doubt_t doubt_of(const rcpsim_timing_t *timing, size_t first, const uint64_t *uses,
                        size_t count, double scale)
{
    doubt_t doubt = {0};
    rcpsim_timing_constant_t constant;
    for (size_t i = 0; i < count; i++) {
        if (uses[i] && rcpsim_timing_constant(first + i, &constant) &&
            timing->constants[first + i] == constant.value) {
            doubt.less += (double)uses[i] * (constant.value - constant.fast) * scale;
            doubt.more += (double)uses[i] * (constant.slow - constant.value) * scale;
        }
    }
    return doubt;
}

/* No more than `at_stake` cycles can be saved. */
static doubt_t on_the_bus(const rcpsim_console_t *console, rcpsim_bus_user_t user, doubt_t doubt,
                          uint64_t at_stake)
{
    double half = (double)bus_hindrance(&console->bus, user) / 2;
    return (doubt_t){fmin(doubt.less + half, (double)at_stake), doubt.more + half};
}

static rcpsim_range_t range_of(uint64_t cycles, doubt_t doubt, uint64_t floor)
{
    uint64_t less = (uint64_t)ceil(doubt.less), spare = cycles - MIN(floor, cycles);
    return (rcpsim_range_t){cycles - MIN(less, spare), cycles + (uint64_t)ceil(doubt.more)};
}

void console_report_ranges(const rcpsim_console_t *console, rcpsim_report_t *report)
{
    const rcpsim_timing_t *timing = &console->state.settings.timing;
    if (timing->model == RCPSIM_TIMING_IDEAL) {
        report->cycles_range = (rcpsim_range_t){report->cycles, report->cycles};
        return;
    }
    rsp_counters_t rsp;
    rsp_get_counters(console->rsp, &rsp);
    const uint64_t *uses = rdp_counters(console->rdp)->uses;
    const uint64_t dma_uses[RSP_DMA_CONSTANT_COUNT] = {[RSP_DMA_SETUP] = rsp.dma_transfers,
                                                       [RSP_DMA_READ_BURST] = rsp.dma_bursts[0],
                                                       [RSP_DMA_WRITE_BURST] = rsp.dma_bursts[1]};
    double rdp_scale = timing->rdp_time_percent / 100.0;
    doubt_t rdp =
        on_the_bus(console, RCPSIM_BUS_RDP,
                   doubt_of(timing, CONSOLE_RDP_CONSTANTS, uses, RDP_K_FETCH_AHEAD, rdp_scale),
                   report->rdp.cycles - report->rdp.by_cause[RCPSIM_RDP_PIXELS]);
    const doubt_t others[] = {
        on_the_bus(console, RCPSIM_BUS_COMMANDS,
                   doubt_of(timing, CONSOLE_RDP_CONSTANTS + RDP_K_FETCH_AHEAD,
                            uses + RDP_K_FETCH_AHEAD, RDP_K_COUNT - RDP_K_FETCH_AHEAD, rdp_scale),
                   report->cycles - MIN(report->rdp.cycles, report->cycles)),
        on_the_bus(console, RCPSIM_BUS_RSP,
                   doubt_of(timing, CONSOLE_DMA_CONSTANTS, dma_uses, RSP_DMA_CONSTANT_COUNT,
                            timing->dma_time_percent / 100.0),
                   report->cycles),
        on_the_bus(
            console, RCPSIM_BUS_CPU,
            doubt_of(timing, CONSOLE_BUS_CONSTANTS, console->bus.state.uses, BUS_K_COUNT, 2.0 / 3),
            report->cpu.memory_cycles),
    };
    doubt_t total = rdp;
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        total.less += others[i].less;
        total.more += others[i].more;
    }
    report->rdp.cycles_range = range_of(report->rdp.cycles, rdp, 0);
    uint64_t rsp_work = rsp.cycles - MIN(rsp.dma_wait_cycles + rsp.dpc_wait_cycles, rsp.cycles);
    report->cycles_range =
        range_of(report->cycles, total, MAX(report->rdp.cycles_range.least, rsp_work));
}
