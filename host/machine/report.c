/* What a console's runs have come to. */
#include "host/machine/state.h"

#include <rcpsim/task.h>

#include <sys/param.h>

#define LIBDRAGON_ASSERT_WORD 0x00BA000Du

bool console_stopped_on_assertion(const rcpsim_console_t *console)
{
    const uint32_t stop = RCPSIM_SP_HALTED | RCPSIM_SP_BROKE | RCPSIM_SP_SIGNAL(7);
    rsp_counters_t counters;
    rsp_get_counters(console->rsp, &counters);
    if (counters.halt_word == LIBDRAGON_ASSERT_WORD) {
        return true;
    }
    /* Outside a task signal 7 may mean anything, unless our assert macro left its mark. */
    return (rsp_peek(console->rsp, RCPSIM_SP_STATUS) & stop) == stop &&
           (console->state.signal_7_asserts ||
            rcpsim_console_read32(console, RCPSIM_ASSERT_CODE) >> 16 == RCPSIM_ASSERT_MARK);
}

void console_measure_fifo(rcpsim_console_t *console, const rcpsim_event_t *event)
{
    console_state_t *state = &console->state;
    uint32_t start = event->transfer.start, end = event->transfer.end;
    bool goes_back = event->transfer.begins && start < rdp_peek(console->rdp, RCPSIM_DPC_END);
    state->fifo.wraps += goes_back && state->fifo.written_by_this_task;
    state->fifo.written_by_this_task |= end > start;
    state->fifo.bytes += end > start ? end - start : 0;
    state->fifo.high_water = MAX(state->fifo.high_water, event->transfer.pending);
}

void rcpsim_console_report(const rcpsim_console_t *console, rcpsim_report_t *report)
{
    const console_state_t *state = &console->state;
    const rdp_counters_t *rdp = rdp_counters(console->rdp);
    rdp_hang_t hang = rdp_hang(console->rdp);
    rsp_counters_t rsp;
    rsp_get_counters(console->rsp, &rsp);
    *report = (rcpsim_report_t){
        .status =
            state->status == RCPSIM_CYCLE_LIMIT && hang.reason ? RCPSIM_RDP_HANG : state->status,
        .cycles = rcpsim_console_cycle(console) - state->report_start_cycle,
        .rsp = {.cycles = rsp.cycles,
                .instructions = rsp.instructions,
                .dma_wait_cycles = rsp.dma_wait_cycles,
                .fifo_wait_cycles = rsp.dpc_wait_cycles,
                .dma_transfers = rsp.dma_transfers,
                .dma_bytes = rsp.dma_bytes,
                .pc = rsp.pc,
                .polled_registers = rsp.polled_registers},
        .rdp = {.starved_cycles = rdp->starved_cycles,
                .assumed_cycles = rdp->assumed_cycles,
                .commands = rdp->commands,
                .pixels = rdp->pixels,
                .full_syncs = rdp->full_syncs,
                .hang_reason = hang.reason,
                .hang_address = hang.address,
                .hang_command = hang.word},
        .fifo = {.start = state->fifo.start,
                 .size = state->fifo.size,
                 .high_water = state->fifo.high_water,
                 .bytes = state->fifo.bytes,
                 .wraps = state->fifo.wraps},
    };
    cpu_report(&console->cpu, report);
    for (size_t cause = 0; cause < RCPSIM_RDP_CAUSE_COUNT; cause++) {
        report->rdp.by_cause[cause] = rdp->by_cause[cause];
        report->rdp.cycles += rdp->by_cause[cause];
    }
    console_report_ranges(console, report);
}

void rcpsim_console_bus_report(const rcpsim_console_t *console, rcpsim_bus_report_t *report)
{
    bus_report(&console->bus, rcpsim_console_cycle(console), report);
}

void rcpsim_console_reset_report(rcpsim_console_t *console)
{
    console_state_t *state = &console->state;
    state->report_start_cycle = rcpsim_console_cycle(console);
    state->fifo.high_water = 0;
    state->fifo.bytes = 0;
    state->fifo.wraps = 0;
    cpu_reset_report(&console->cpu);
    rsp_reset_counters(console->rsp);
    rdp_reset_counters(console->rdp);
    bus_reset_counters(&console->bus, state->report_start_cycle);
}
