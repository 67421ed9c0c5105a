#include "host/machine/cpu/memo.h"

#include "host/base/os.h"
#include "host/machine/cpu/core.h"
#include "host/machine/cpu/jit/jit.h"

#include <string.h>

enum {
    /* The interpreter runs this long before it looks for translated code again. */
    SPELL_CYCLES = 48,
    /* By then the interpreter has taken about as long over a line as translating it does. */
    HOT_SPELLS = 100,
};

void cpu_drop_memos(rcpsim_console_t *console)
{
    if (console->memos) {
        cpu_jit_destroy(console->memos->jit);
        os_unmap(console->memos, sizeof *console->memos);
        console->memos = NULL;
    }
}

static cpu_memos_t *open_memos(rcpsim_console_t *console)
{
    console->memos = os_map(sizeof *console->memos);
    if (console->memos && !console->cpu_interprets &&
        console->state.settings.simd >= RCPSIM_SIMD_AVX2) {
        console->memos->jit = cpu_jit_create();
    }
    /* Any that there are came with no memos. */
    cpu_forget_keys(&console->cpu);
    return console->memos;
}

void cpu_recall_line(rcpsim_console_t *console, uint64_t pc, const uint8_t *bytes, cpu_op_t *ops)
{
    cpu_memos_t *memos = console->memos ? console->memos : open_memos(console);
    if (!memos) {
        cpu_decode(ops, bytes, CPU_LINE_OPS);
        return;
    }
    cpu_memo_t *memo = &memos->slots[cpu_memo_slot(pc)];
    if (memo->pc != pc || memcmp(memo->bytes, bytes, sizeof memo->bytes) != 0 ||
        !memo->ops[0].cycles) {
        *memo = (cpu_memo_t){.pc = pc};
        memcpy(memo->bytes, bytes, sizeof memo->bytes);
        cpu_decode(memo->ops, bytes, CPU_LINE_OPS);
        if (memos->jit) {
            cpu_jit_clear(memos->jit, memo);
        }
    }
    memcpy(ops, memo->ops, sizeof memo->ops);
}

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

bool cpu_work_until(rcpsim_console_t *console, uint64_t deadline)
{
    cpu_t *cpu = &console->cpu;
    const cpu_op_t *op = cpu_keyed_op(cpu, cpu->at.pc);
    if (!console->memos || !console->memos->jit) {
        return op && cpu_execute_until(cpu, op, deadline);
    }
    for (; op && cpu->at.cycle < deadline; op = cpu_keyed_op(cpu, cpu->at.pc)) {
        uint64_t spell = 1;
        if (!cpu->at.in_slot) {
            if (!cpu_jit_run(console->memos, cpu, deadline) || cpu->at.cycle >= deadline ||
                !warm_line(console)) {
                break;
            }
            op = cpu_keyed_op(cpu, cpu->at.pc);
            spell = SPELL_CYCLES;
        }
        if (!cpu_execute_until(cpu, op, MIN(deadline, cpu->at.cycle + spell))) {
            return false;
        }
    }
    return cpu->at.cycle >= deadline;
}
