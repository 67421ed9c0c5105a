/* The CPU's run loop. Whatever can interrupt the program is a deadline, and instructions start only
 * before it, so no result depends on where a run is cut or who observes it. */
#include "host/machine/cpu/core.h"
#include "host/machine/devices/io.h"

#include <string.h>

/* While the RSP or the RDP is at work, their interrupts are noticed this often, in RCP cycles. */
enum { LOOK_PERIOD = 512 };

void cpu_power_on(rcpsim_console_t *console, const uint64_t gpr[32], uint32_t pc)
{
    cpu_t *cpu = &console->cpu;
    memset(cpu, 0, sizeof *cpu);
    memcpy(cpu->registers + 1, gpr + 1, 31 * sizeof *gpr);
    cpu->on = true;
    cpu->at.pc = cpu_extend(pc);
    cpu->at.cycle = cpu_from_clock(console->state.clock.now);
    cpu_reset_cop0(cpu);
    cpu_forget_keys(cpu);
    cpu_reset_report(cpu);
    for (uint32_t i = 0; i < CPU_CACHE_LINES; i++) {
        cpu_decode(&cpu->code[i * CPU_LINE_OPS], cpu->data, CPU_LINE_OPS);
    }
}

static bool are_chips_busy(const rcpsim_console_t *console)
{
    return !rsp_halted(console->rsp) || rsp_next_burst(console->rsp) != RSP_NEVER ||
           rdp_next_change(console->rdp) != RDP_NEVER;
}

static uint64_t next_look(const rcpsim_console_t *console)
{
    const cpu_t *cpu = &console->cpu;
    uint64_t due = clock_next_due(&console->state.clock);
    uint64_t period_end = (cpu_to_clock(cpu->at.cycle) / LOOK_PERIOD + 1) * LOOK_PERIOD;
    return cpu_from_clock(cpu->chips_busy ? MIN(due, period_end) : due);
}

void cpu_look(rcpsim_console_t *console)
{
    cpu_t *cpu = &console->cpu;
    uint64_t *cause = &cpu->cop0[COP0_CAUSE];
    *cause = (*cause & ~(uint64_t)CAUSE_MI) | (io_interrupt(console) ? CAUSE_MI : 0);
    cpu_check_nap(console, cpu->next_event <= cpu_to_clock(cpu->at.cycle));
    cpu->has_looked = true;
    bool was_running = cpu->rsp_running;
    cpu->rsp_running = !rsp_halted(console->rsp);
    cpu->chips_busy = are_chips_busy(console);
    cpu->next_event = clock_next_due(&console->state.clock);
    cpu->next_look = next_look(console);
    if (was_running && !cpu->rsp_running && console_stopped_on_assertion(console)) {
        cpu->verdict = RCPSIM_ASSERT;
    } else if (rdp_activity(console->rdp) == RDP_HUNG) {
        cpu->verdict = RCPSIM_RDP_HANG;
    } else if (io_finished(console)) {
        cpu->verdict = RCPSIM_DONE;
    } else {
        return;
    }
    console->run_ends = true;
}

static uint32_t enabled_interrupts(const cpu_t *cpu)
{
    uint64_t status = cpu->cop0[COP0_STATUS];
    return (status & (STATUS_IE | STATUS_EXL | STATUS_ERL)) == STATUS_IE ? status & CAUSE_PENDING
                                                                         : 0;
}

static void nap_until(rcpsim_console_t *console, uint64_t deadline)
{
    cpu_t *cpu = &console->cpu;
    machine_clock_t *clock = &console->state.clock;
    bool is_over = cpu->wait.nap_end == CLOCK_NEVER && !cpu->wait.turn_uses_cop0 &&
                   !enabled_interrupts(cpu) && !cpu->chips_busy;
    /* Nothing can wake it, and the job has chosen no time. */
    if (is_over && clock->due[CLOCK_TIME_UP] == CLOCK_NEVER) {
        clock_schedule(clock, CLOCK_TIME_UP, cpu_to_clock(cpu->at.cycle));
        cpu->next_look = 0;
    } else {
        cpu_nap_until(console, deadline);
    }
}

static void work_until(rcpsim_console_t *console, uint64_t deadline)
{
    cpu_t *cpu = &console->cpu;
    if (cpu_is_observed(console, RCPSIM_EVENT_CPU_SAMPLE)) {
        cpu_sample_work(console);
        deadline = MIN(deadline, cpu->next_sample);
    }
    cpu_work_until(console, MIN(deadline, cpu->wait.next_try));
}

static void go_on(rcpsim_console_t *console, uint64_t end)
{
    cpu_t *cpu = &console->cpu;
    if (cpu->at.cycle >= cpu->next_look) {
        bool polls_dmem = cpu->wait.polled_address - RCPSIM_DMEM < RCPSIM_SP_MEMORY_SIZE;
        if (console_catch_up(console, cpu_to_clock(cpu->at.cycle), !polls_dmem)) {
            cpu_look(console);
        }
        return;
    }
    if (cpu->at.cycle >= cpu->timer_cycle) {
        cpu->cop0[COP0_CAUSE] |= CAUSE_TIMER;
        cpu->timer_cycle += 2ull << 32;
    }
    if (cpu_pending(cpu) & enabled_interrupts(cpu)) {
        cpu_raise(console, RCPSIM_CPU_INTERRUPT, 0);
        return;
    }
    uint64_t deadline = MIN(end, MIN(cpu->next_look, cpu->timer_cycle));
    if (cpu->wait.phase == CPU_NAPPING) {
        nap_until(console, deadline);
    } else if (cpu->wait.phase == CPU_TRYING) {
        cpu_try_until(console, deadline);
    } else if (cpu->at.cycle >= cpu->wait.next_try) {
        cpu_begin_try(cpu);
    } else {
        work_until(console, deadline);
    }
}

rcpsim_status_t cpu_run(rcpsim_console_t *console, uint64_t until)
{
    cpu_t *cpu = &console->cpu;
    /* The host may have written to a device, started a chip or set an alarm. */
    cpu->plain_rdram = io_plain_rdram(console);
    if (!cpu->chips_busy && are_chips_busy(console)) {
        cpu->chips_busy = true;
        cpu->next_look = 0;
    }
    cpu->next_look = MIN(cpu->next_look, cpu_from_clock(clock_next_due(&console->state.clock)));
    cpu->verdict = RCPSIM_CYCLE_LIMIT;
    console->run_ends = io_finished(console);
    for (uint64_t end = cpu_from_clock(until); cpu->at.cycle < end && !console->run_ends;) {
        go_on(console, end);
    }
    if (!console->run_ends) {
        console_catch_up(console, until, false);
    }
    return cpu->verdict == RCPSIM_CYCLE_LIMIT && io_finished(console)    ? RCPSIM_DONE
           : console->pause_wanted && cpu->verdict == RCPSIM_CYCLE_LIMIT ? RCPSIM_PAUSED
                                                                         : cpu->verdict;
}
