/* The translator's life, and the ways between C and translated code. */
#include "host/machine/cpu/jit/translator.h"

#include <stdlib.h>
#include <string.h>

enum { CODE_CAPACITY = 16 << 20 };

typedef struct {
    int32_t budget;
    uint32_t flags;
} cpu_jit_exit_t;

typedef cpu_jit_exit_t cpu_jit_enter_t(cpu_t *cpu, cpu_memo_t *slots, const void *entry,
                                       int32_t budget, cpu_performer_t *const performers[]);

static bool begin_code(cpu_jit_t *jit)
{
    return x86_arena_begin(&jit->arena, &jit->writer, jit->draft, sizeof jit->draft);
}

static void write_entry_and_exits(cpu_jit_t *jit)
{
    /* An odd number, to align the stack for calls. */
    static const x86_gpr_t saved[] = {HOST_BUDGET, HOST_CPU, HOST_TARGET, HOST_MEMOS,
                                      HOST_PERFORMERS};
    const uint32_t count = sizeof saved / sizeof *saved;
    x86_writer_t *writer = &jit->writer;
    jit->enter = x86_here(writer);
    for (uint32_t i = 0; i < count; i++) {
        EMIT(writer, PUSH, r64(saved[i]));
    }
    EMIT(writer, LEA, r64(HOST_CPU), mem(8, RDI, CPU_BIAS));
    EMIT(writer, MOV, r64(HOST_MEMOS), r64(RSI));
    EMIT(writer, MOV, r32(HOST_BUDGET), r32(RCX));
    EMIT(writer, MOV, r64(HOST_PERFORMERS), r64(R8));
    EMIT(writer, MOV, r64(RAX), CPU_FIELD(at.pc));
    EMIT(writer, JMP, r64(RDX));

    for (int32_t flags = 0; flags < EXIT_COUNT; flags++) {
        jit->exits[flags] = x86_here(writer);
        EMIT(writer, MOV, CPU_FIELD(at.pc), r64(RAX));
        if (flags & EXIT_IN_SLOT) {
            EMIT(writer, MOV, CPU_FIELD(at.target), r64(HOST_TARGET));
        }
        EMIT(writer, MOV, r32(RAX), imm(flags));
        EMIT(writer, SHL, r64(RAX), imm(8 * offsetof(cpu_jit_exit_t, flags)));
        EMIT(writer, OR, r64(RAX), r64(HOST_BUDGET));
        for (uint32_t i = count; i-- > 0;) {
            EMIT(writer, POP, r64(saved[i]));
        }
        EMIT(writer, RET, {0});
    }
}

cpu_jit_t *cpu_jit_create(void)
{
    cpu_jit_t *jit = calloc(1, sizeof *jit);
    if (!jit || !x86_arena_open(&jit->arena, CODE_CAPACITY)) {
        free(jit);
        return NULL;
    }
    begin_code(jit);
    write_entry_and_exits(jit);
    if (jit->writer.failed || !x86_arena_install(&jit->arena, &jit->writer)) {
        cpu_jit_destroy(jit);
        return NULL;
    }
    return jit;
}

void cpu_jit_destroy(cpu_jit_t *jit)
{
    if (jit) {
        x86_arena_close(&jit->arena);
        free(jit);
    }
}

void cpu_jit_clear(const cpu_jit_t *jit, cpu_memo_t *memo)
{
    for (uint32_t i = 0; i < CPU_LINE_OPS; i++) {
        memo->entries[i] = jit->exits[EXIT_TO_INTERPRETER];
    }
    memo->entries[CPU_SLOT_ENTRY] = jit->exits[EXIT_TO_INTERPRETER | EXIT_IN_SLOT];
}

cpu_jit_result_t cpu_jit_translate(cpu_jit_t *jit, const cpu_t *cpu, cpu_memo_t *memo)
{
    if (!begin_code(jit)) {
        return CPU_JIT_FULL;
    }
    jit->float_mask = cpu_float_mask(cpu->cop0[COP0_STATUS]);
    const void *entries[CPU_SLOT_ENTRY + 1];
    memcpy(entries, memo->entries, sizeof entries);
    cpu_jit_write_line(jit, memo, entries);
    if (!jit->writer.failed) {
        if (!x86_arena_install(&jit->arena, &jit->writer)) {
            return CPU_JIT_REFUSED;
        }
        memcpy(memo->entries, entries, sizeof entries);
    }
    return CPU_JIT_GOES_ON;
}

bool cpu_jit_run(cpu_memos_t *memos, cpu_t *cpu, uint64_t deadline)
{
    cpu_position_t *at = &cpu->at;
    const void *entry = memos->slots[cpu_memo_slot(at->pc)].entries[at->pc / 4 % CPU_LINE_OPS];
    int32_t cycles = (int32_t)MIN(deadline - at->cycle, BUDGET_CYCLES_MAX);
    int32_t budget = cycles * BUDGET_CYCLE + (BUDGET_CYCLE - 1);
    cpu_jit_exit_t end =
        ((cpu_jit_enter_t *)memos->jit->enter)(cpu, memos->slots, entry, budget, cpu_performers);
    uint32_t spent = (uint32_t)budget - (uint32_t)end.budget;
    at->cycle += spent / BUDGET_CYCLE;
    at->instructions += spent % BUDGET_CYCLE;
    at->in_slot = end.flags & EXIT_IN_SLOT;
    return end.flags & EXIT_TO_INTERPRETER;
}
