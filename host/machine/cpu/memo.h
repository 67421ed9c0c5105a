/* Lines of code that have been decoded, and perhaps translated, to be found again by their virtual
 * address and bytes. They change only the speed, and no clone shares them.
 *
 * While a line has a fetch key, the memo in that address's slot is the line's. */
#pragma once

#include "host/machine/cpu/cpu.h"

#include <stddef.h>

enum {
    CPU_MEMOS = 1 << 15,
    /* The way into a line whose first instruction is the delay slot of the line before. */
    CPU_SLOT_ENTRY = CPU_LINE_OPS,
};

typedef struct {
    _Alignas(64) cpu_op_t ops[CPU_LINE_OPS];
    uint8_t bytes[CPU_CODE_LINE];
    uint64_t pc;
    uint32_t heat;                           /* how often the interpreter was sent to it */
    const void *entries[CPU_SLOT_ENTRY + 1]; /* host code for each instruction */
} cpu_memo_t;

typedef struct cpu_jit cpu_jit_t;

struct cpu_memos {
    cpu_memo_t slots[CPU_MEMOS];
    cpu_jit_t *jit; /* NULL where nothing is translated */
};

static inline uint32_t cpu_memo_slot(uint64_t pc)
{
    return pc / CPU_CODE_LINE % CPU_MEMOS;
}

static inline void cpu_prefetch_memo(const cpu_memos_t *memos, uint64_t pc)
{
    for (size_t at = 0; memos && at < sizeof(cpu_memo_t); at += _Alignof(cpu_memo_t)) {
        __builtin_prefetch((const uint8_t *)&memos->slots[cpu_memo_slot(pc)] + at);
    }
}

/* Decodes the line at `pc`, a multiple of its size, into `ops`. */
void cpu_recall_line(rcpsim_console_t *console, uint64_t pc, const uint8_t *bytes, cpu_op_t *ops);
