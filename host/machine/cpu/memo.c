#include "host/machine/cpu/memo.h"

#include "host/base/os.h"
#include "host/machine/cpu/core.h"
#include "host/machine/cpu/jit/jit.h"

#include <string.h>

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
    /* Keys from a clone or a snapshot have no memos behind them. */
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
