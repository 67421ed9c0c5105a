/* What the parts of the CPU's translator share.
 *
 * A cache line is translated whole, with a way in at each instruction, and the guest's registers
 * stay in memory. Whoever goes to a line has checked its key and put the address in RAX. The way in
 * pays for the rest of the line from a budget, and any earlier way out refunds what did not run. */
#pragma once

#include "host/machine/cpu/core.h"
#include "host/machine/cpu/jit/jit.h"
#include "rsp/jit/arena.h"

/* Host registers. RAX, RCX, RDX and RSI are scratch. */
#define HOST_BUDGET RBX
#define HOST_CPU RBP
#define HOST_TARGET R13 /* in a delay slot, what comes after it */
#define HOST_MEMOS R14
#define HOST_PERFORMERS R15

enum {
    /* HOST_CPU points this far in, which puts 32 registers within a byte's displacement. */
    CPU_BIAS = 128,
    /* The budget holds cycles in its upper half, and counts instructions down in its lower. */
    BUDGET_CYCLE = 1 << 16,
    BUDGET_CYCLES_MAX = INT16_MAX,
    LINE_CODE_MAX = 8 << 10,
};

/* How translated code ends, as flags. With neither, the next instruction needs care. */
enum { EXIT_IN_SLOT = 1, EXIT_TO_INTERPRETER = 2, EXIT_COUNT = 4 };

struct cpu_jit {
    x86_arena_t arena;
    const uint8_t *enter, *exits[EXIT_COUNT];
    x86_writer_t writer;
    uint32_t float_mask; /* that the line under way is translated for */
    uint8_t draft[LINE_CODE_MAX];
};

static inline x86_operand_t cpu_jit_at(size_t offset, uint32_t size)
{
    return mem(size, HOST_CPU, (int32_t)offset - CPU_BIAS);
}

#define CPU_FIELD(field) cpu_jit_at(offsetof(cpu_t, field), sizeof((cpu_t *)0)->field)

/* The low `size` bytes of an integer register. */
static inline x86_operand_t cpu_jit_register(uint32_t index, uint32_t size)
{
    return cpu_jit_at(offsetof(cpu_t, registers) + sizeof(uint64_t) * index, size);
}

/* line.c: writes the memo's line, and sets the entries that it has code for. */
void cpu_jit_write_line(cpu_jit_t *jit, const cpu_memo_t *memo, const void *entries[]);

/* ops.c: writes any instruction but a branch. Returns the jump that it takes to decline, for
 * x86_land, or 0 if it never does. */
uint32_t cpu_jit_write_op(cpu_jit_t *jit, const cpu_op_t *op, uint64_t pc);
