/* Starting the chips, running them, and saying how it went. */
#include "host/formats/bundled/bundled.h"
#include "host/machine/state.h"

#define LIBDRAGON_ASSERT_WORD 0x00BA000Du

void rcpsim_console_start_rsp(rcpsim_console_t *console, uint32_t pc)
{
    console->state.signal_7_asserts = false;
    rsp_start(console->rsp, pc & 0xFFC);
}

void rcpsim_console_start_rdp(rcpsim_console_t *console, uint32_t start, uint32_t end)
{
    rcpsim_console_poke(console, RCPSIM_DPC_STATUS, RCPSIM_DPC_CLEAR_XBUS);
    rcpsim_console_poke(console, RCPSIM_DPC_START, start);
    rcpsim_console_poke(console, RCPSIM_DPC_END, end);
}

void rcpsim_console_set_cpu(rcpsim_console_t *console, rcpsim_cpu_t *cpu, const void *script)
{
    console->state.cpu = cpu;
    console->state.cpu_script = script;
    console->state.cpu_position = 0;
}

uint64_t rcpsim_console_cycle(const rcpsim_console_t *console)
{
    return rsp_cycle(console->rsp);
}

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
            rcpsim_console_read32(console, BUNDLED_ASSERT_CODE) >> 16 == BUNDLED_ASSERT_MARK);
}

/* With the RSP halted, moves the clock to `cycle`, or to `until` if that comes first. */
static rcpsim_status_t wait_until(rcpsim_console_t *console, uint64_t cycle, uint64_t until)
{
    bool in_time = cycle <= until || cycle <= rsp_cycle(console->rsp);
    rsp_sleep_until(console->rsp, in_time ? cycle : until);
    return in_time ? RCPSIM_DONE : RCPSIM_CYCLE_LIMIT;
}

/* Change by change, since the RDP's clock must not pass the cycle at which it falls idle. */
static rcpsim_status_t drain_rdp(rcpsim_console_t *console, uint64_t until)
{
    uint64_t reached = 0;
    uint64_t next = 0;
    while ((next = rdp_next_change(console->rdp)) <= until && !console->pause_wanted) {
        rdp_advance(console->rdp, next);
        reached = next;
    }
    console_link_chips(console);
    if (console->pause_wanted) {
        rsp_set_rdp_busy(console->rsp, false);
        rsp_sleep_until(console->rsp, reached);
        console_link_chips(console);
        return RCPSIM_PAUSED;
    }
    return wait_until(console, next == RDP_NEVER ? rdp_idle_since(console->rdp) : next, until);
}

static rcpsim_status_t run_chips(rcpsim_console_t *console, uint64_t until, bool wait_for_rdp)
{
    static const rcpsim_status_t statuses[] = {[RSP_HALTED] = RCPSIM_DONE,
                                               [RSP_LIMIT] = RCPSIM_CYCLE_LIMIT,
                                               [RSP_PAUSED] = RCPSIM_PAUSED,
                                               [RSP_DEADLOCK] = RCPSIM_DEADLOCK};
    rcpsim_status_t status = statuses[rsp_run(console->rsp, until)];
    if (status == RCPSIM_DONE) {
        status = wait_until(console, rsp_dma_idle_cycle(console->rsp), until);
    }
    if (status == RCPSIM_DONE && wait_for_rdp) {
        status = drain_rdp(console, until);
    }
    if (!console->pause_wanted) {
        rdp_advance(console->rdp, rsp_cycle(console->rsp));
        console_link_chips(console);
    }

    rdp_activity_t activity = rdp_activity(console->rdp);
    if (console->pause_wanted) {
        return RCPSIM_PAUSED;
    }
    if (status == RCPSIM_DONE && console_stopped_on_assertion(console)) {
        return RCPSIM_ASSERT;
    }
    if (activity == RDP_HUNG) {
        return RCPSIM_RDP_HANG;
    }
    if (status == RCPSIM_DONE && wait_for_rdp && activity == RDP_FROZEN) {
        return RCPSIM_DEADLOCK;
    }
    return status;
}

static rcpsim_status_t run(rcpsim_console_t *console, uint64_t max_cycles, bool wait_for_rdp)
{
    /* Far from wrapping, and from the value that stands for never. */
    const uint64_t end_of_time = UINT64_MAX / 2;
    uint64_t now = rsp_cycle(console->rsp);
    uint64_t until = max_cycles < end_of_time - now ? now + max_cycles : end_of_time;
    console_state_t *state = &console->state;
    console->pause_wanted = false;
    do {
        state->status = run_chips(console, until, wait_for_rdp);
    } while ((state->status == RCPSIM_DONE || state->status == RCPSIM_DEADLOCK) && wait_for_rdp &&
             state->cpu && state->cpu(console, state->cpu_script, &state->cpu_position));
    return state->status;
}

rcpsim_status_t rcpsim_console_run(rcpsim_console_t *console, uint64_t max_cycles)
{
    return run(console, max_cycles, true);
}

rcpsim_status_t rcpsim_console_run_rsp(rcpsim_console_t *console, uint64_t max_cycles)
{
    return run(console, max_cycles, false);
}

void rcpsim_console_pause(rcpsim_console_t *console)
{
    console->pause_wanted = true;
    rsp_pause(console->rsp);
    rdp_pause(console->rdp);
}

void rcpsim_console_report(const rcpsim_console_t *console, rcpsim_report_t *report)
{
    const console_state_t *state = &console->state;
    const rdp_counters_t *rdp = rdp_counters(console->rdp);
    rdp_hang_t hang = rdp_hang(console->rdp);
    rsp_counters_t rsp;
    rsp_get_counters(console->rsp, &rsp);
    *report = (rcpsim_report_t){
        .status = state->status,
        .cycles = rsp_cycle(console->rsp) - state->report_start_cycle,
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
    for (size_t cause = 0; cause < RCPSIM_RDP_CAUSE_COUNT; cause++) {
        report->rdp.by_cause[cause] = rdp->by_cause[cause];
        report->rdp.cycles += rdp->by_cause[cause];
    }
}

void rcpsim_console_reset_report(rcpsim_console_t *console)
{
    console_state_t *state = &console->state;
    state->report_start_cycle = rsp_cycle(console->rsp);
    state->fifo.high_water = 0;
    state->fifo.bytes = 0;
    state->fifo.wraps = 0;
    rsp_reset_counters(console->rsp);
    rdp_reset_counters(console->rdp);
}
