/* The CPU at work: translated code where there is any, else the interpreter, and between them the
 * instructions that need care. */
#include "host/machine/cpu/core.h"
#include "host/machine/cpu/jit/jit.h"

enum {
    /* The interpreter runs this long before it looks for translated code again. */
    SPELL_CYCLES = 48,
    /* A line that runs less often would not repay its translation. */
    HOT_SPELLS = 100,
};

/* False if the memos had to go. */
static bool warm_line(rcpsim_console_t *console)
{
    cpu_memos_t *memos = console->memos;
    cpu_memo_t *memo = &memos->slots[cpu_memo_slot(console->cpu.at.pc)];
    if (++memo->heat != (console->cpu_is_eager ? 1 : HOT_SPELLS)) {
        return true;
    }
    cpu_jit_result_t result = cpu_jit_translate(memos->jit, &console->cpu, memo);
    if (result != CPU_JIT_GOES_ON) {
        console->cpu_interprets = result == CPU_JIT_REFUSED;
        cpu_drop_memos(console);
    }
    return result == CPU_JIT_GOES_ON;
}

/* Runs from `op`, which is keyed, towards `deadline`. False if the next instruction needs care. */
static bool run_keyed(rcpsim_console_t *console, const cpu_op_t *op, uint64_t deadline)
{
    cpu_t *cpu = &console->cpu;
    if (!console->memos || !console->memos->jit) {
        return cpu_execute_until(cpu, op, deadline);
    }
    if (cpu->at.in_slot) {
        return cpu_execute(cpu, op);
    }
    bool is_simple = cpu_jit_run(console->memos, cpu, deadline);
    if (cpu->at.cycle >= deadline || !is_simple) {
        return cpu->at.cycle >= deadline;
    }
    return !warm_line(console) || cpu_execute_until(cpu, cpu_keyed_op(cpu, cpu->at.pc),
                                                    MIN(deadline, cpu->at.cycle + SPELL_CYCLES));
}

/* False if an interrupt or a deadline may have changed. Of loads and stores, only one that reaches
 * a device can do that, and it brings a look. */
static bool step_with_care(rcpsim_console_t *console)
{
    cpu_t *cpu = &console->cpu;
    const cpu_op_t *op = cpu_keyed_op(cpu, cpu->at.pc);
    cpu->has_looked = false;
    if (op && cpu_traits[op->kind].size &&
        !(cpu_traits[op->kind].flags & (CPU_USES_FPU | CPU_USES_COP2))) {
        uint32_t cycles = op->cycles;
        if (cpu_load_or_store(console, op) == CPU_RETIRES) {
            cpu_move_on(cpu, cycles);
        }
    } else if ((op = cpu_fetch(console))) {
        cpu_step(console, op);
        return false;
    }
    return !cpu->has_looked && !console->run_ends;
}

void cpu_work_until(rcpsim_console_t *console, uint64_t deadline)
{
    cpu_t *cpu = &console->cpu;
    for (; cpu->at.cycle < deadline; deadline = MIN(deadline, cpu->wait.next_try)) {
        const cpu_op_t *op = cpu_keyed_op(cpu, cpu->at.pc);
        if (!(op && run_keyed(console, op, deadline)) && !step_with_care(console)) {
            return;
        }
    }
}
