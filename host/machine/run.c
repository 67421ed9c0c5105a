/* Starting the chips, and running them from each of the clock's events to the next.
 *
 * A running RSP leads, and brings its DMA and the RDP along whenever it could notice them. When it
 * has halted they lead in turn. With a ROM, the CPU leads them all. */
#include "host/machine/state.h"

#include <sys/param.h>

/* How far a fast timing may let work get ahead of the clock before the limit counts it. */
#define FREE_WORK RCPSIM_CLOCK_HZ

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

void rcpsim_console_wake_cpu(rcpsim_console_t *console, uint64_t cycle)
{
    clock_schedule(&console->state.clock, CLOCK_WAKE_CPU, cycle);
}

/* An observer is told how far the RSP has run ahead. */
uint64_t rcpsim_console_cycle(const rcpsim_console_t *console)
{
    uint64_t ahead = rsp_cycle(console->rsp);
    return MAX(console->state.clock.now, ahead);
}

uint64_t rcpsim_console_spent(const rcpsim_console_t *console)
{
    uint64_t now = rcpsim_console_cycle(console), drawn = rdp_work(console->rdp);
    uint64_t moved = rsp_dma_work(console->rsp), work = MAX(drawn, moved);
    return work > now + FREE_WORK ? work - FREE_WORK : now;
}

static void move_clock(rcpsim_console_t *console, uint64_t cycle)
{
    machine_clock_t *clock = &console->state.clock;
    clock->now = MAX(clock->now, cycle);
    rsp_sleep_until(console->rsp, clock->now);
}

/* Moves the clock to `cycle`, and is true, unless `until` comes first. */
static bool reach(rcpsim_console_t *console, uint64_t cycle, uint64_t until)
{
    move_clock(console, MIN(cycle, until));
    return cycle <= console->state.clock.now;
}

static rcpsim_status_t drain_dma(rcpsim_console_t *console, uint64_t until)
{
    for (uint64_t next = 0; (next = rsp_next_burst(console->rsp)) != RSP_NEVER;) {
        if (!reach(console, next, until)) {
            return RCPSIM_CYCLE_LIMIT;
        }
    }
    return RCPSIM_DONE;
}

static rcpsim_status_t drain_rdp(rcpsim_console_t *console, uint64_t until)
{
    if (console->pause_wanted) {
        return RCPSIM_CYCLE_LIMIT;
    }
    uint64_t reached = rdp_drain(console->rdp, until);
    if (console->pause_wanted || rdp_next_change(console->rdp) != RDP_NEVER) {
        move_clock(console, reached);
        return RCPSIM_CYCLE_LIMIT;
    }
    return reach(console, rdp_idle_since(console->rdp), until) ? RCPSIM_DONE : RCPSIM_CYCLE_LIMIT;
}

static bool is_at_rest(rcpsim_status_t status)
{
    return status == RCPSIM_DONE || status == RCPSIM_DEADLOCK;
}

typedef enum { UNTIL_RSP_RESTS, UNTIL_BOTH_REST, THROUGH_RESTS } extent_t;

static rcpsim_status_t run_chips(rcpsim_console_t *console, uint64_t until, extent_t extent)
{
    rsp_stop_t stop = (extent == THROUGH_RESTS ? rsp_wait : rsp_run)(console->rsp, until);
    move_clock(console, rsp_cycle(console->rsp));
    rcpsim_status_t status = stop == RSP_HALTED     ? drain_dma(console, until)
                             : stop == RSP_DEADLOCK ? RCPSIM_DEADLOCK
                                                    : RCPSIM_CYCLE_LIMIT;
    if (status == RCPSIM_DONE && extent != UNTIL_RSP_RESTS) {
        status = drain_rdp(console, until);
    }
    if (status == RCPSIM_DONE && extent == THROUGH_RESTS) {
        move_clock(console, until);
        status = RCPSIM_CYCLE_LIMIT;
    }
    if (!console->pause_wanted) {
        rdp_advance(console->rdp, console->state.clock.now);
    }
    console_link_chips(console);

    rdp_activity_t activity = rdp_activity(console->rdp);
    if (console->pause_wanted) {
        return RCPSIM_PAUSED;
    }
    if (status == RCPSIM_DONE && console_stopped_on_assertion(console)) {
        return RCPSIM_ASSERT;
    }
    /* A hang does not stop the RSP, so it ends no run sooner than the RSP does. */
    if (is_at_rest(status) && activity == RDP_HUNG) {
        return RCPSIM_RDP_HANG;
    }
    if (status == RCPSIM_DONE && extent == UNTIL_BOTH_REST && activity == RDP_FROZEN) {
        return RCPSIM_DEADLOCK;
    }
    return status;
}

static bool call_cpu(rcpsim_console_t *console)
{
    console_state_t *state = &console->state;
    return state->cpu && state->cpu(console, state->cpu_script, &state->cpu_position);
}

/* False if none is due. */
static bool fire_event(rcpsim_console_t *console)
{
    machine_clock_t *clock = &console->state.clock;
    clock_event_t event = clock->next;
    if (clock_next_due(clock) > clock->now) {
        return false;
    }
    uint64_t due = clock_next_due(clock);
    clock_schedule(clock, event, CLOCK_NEVER);
    switch (event) {
    case CLOCK_WAKE_CPU: call_cpu(console); break;
    default: io_fire(console, event, due); break;
    }
    return true;
}

/* The RDP stops at `until` though the RSP may pass it, since the CPU's turn on the bus is next. */
static bool bring_chips(rcpsim_console_t *console, uint64_t until, bool rsp_may_lag)
{
    rsp_stop_t stop = (rsp_may_lag ? rsp_wait_outwardly : rsp_wait)(console->rsp, until);
    move_clock(console, rsp_cycle(console->rsp));
    bool goes_on = stop != RSP_PAUSED;
    if (stop == RSP_HALTED && drain_dma(console, until) == RCPSIM_DONE && console->observer_count) {
        /* So that a pause finds the clock where the RDP is. */
        drain_rdp(console, until);
    }
    goes_on = goes_on && !console->pause_wanted && rdp_advance(console->rdp, until) &&
              !console->pause_wanted;
    if (goes_on) {
        move_clock(console, until);
    }
    console_link_chips(console);
    return goes_on;
}

bool console_catch_up(rcpsim_console_t *console, uint64_t cycle, bool rsp_may_lag)
{
    const machine_clock_t *clock = &console->state.clock;
    for (;;) {
        uint64_t due = clock_next_due(clock), until = MIN(cycle, due);
        if (!console->cpu.chips_busy) {
            move_clock(console, until);
            rdp_catch_up(console->rdp, until);
        } else if (!bring_chips(console, until, rsp_may_lag && due > cycle)) {
            break;
        }
        if (due > cycle) {
            return true;
        }
        fire_event(console);
        if (console->pause_wanted || io_finished(console)) {
            break;
        }
    }
    console->run_ends = true;
    return false;
}

/* Far from wrapping, and from the value that stands for never. */
static uint64_t later_by(uint64_t cycle, uint64_t cycles)
{
    const uint64_t end_of_time = UINT64_MAX / 2;
    return cycles < end_of_time - cycle ? cycle + cycles : end_of_time;
}

static rcpsim_status_t run(rcpsim_console_t *console, uint64_t max_cycles, extent_t extent)
{
    console_state_t *state = &console->state;
    const machine_clock_t *clock = &state->clock;
    uint64_t until = later_by(clock->now, max_cycles);
    console->work_limit = later_by(rcpsim_console_spent(console), max_cycles) + FREE_WORK;
    rsp_limit_dma_work(console->rsp, console->work_limit);
    rdp_limit_work(console->rdp, console->work_limit);
    console->pause_wanted = false;
    if (console->cpu.on) {
        rsp_notice_host(console->rsp);
        state->status = RCPSIM_CYCLE_LIMIT;
        return state->status = cpu_run(console, until);
    }
    for (;;) {
        rcpsim_status_t status = run_chips(console, MIN(until, clock_next_due(clock)), extent);
        state->status = status;
        if (is_at_rest(status) && extent == UNTIL_BOTH_REST) {
            if (call_cpu(console)) {
                continue;
            }
            if (clock_next_due(clock) != CLOCK_NEVER) {
                status = run_chips(console, MIN(until, clock_next_due(clock)), THROUGH_RESTS);
            }
        }
        if (status != RCPSIM_CYCLE_LIMIT || !fire_event(console)) {
            state->status = status;
            return status;
        }
    }
}

rcpsim_status_t rcpsim_console_run(rcpsim_console_t *console, uint64_t max_cycles)
{
    return run(console, max_cycles, UNTIL_BOTH_REST);
}

rcpsim_status_t rcpsim_console_run_rsp(rcpsim_console_t *console, uint64_t max_cycles)
{
    return run(console, max_cycles, UNTIL_RSP_RESTS);
}

void rcpsim_console_pause(rcpsim_console_t *console)
{
    console->pause_wanted = console->run_ends = true;
    rsp_pause(console->rsp);
    rdp_pause(console->rdp);
}
