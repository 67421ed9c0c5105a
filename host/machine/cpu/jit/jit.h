/* Translation of the CPU's hot lines into x86-64 code, for hosts with AVX2. That code does what the
 * interpreter would, to the cycle, and stops where the interpreter would decline. */
#pragma once

#include "host/machine/cpu/memo.h"

/* NULL on other hosts, and where the system refuses executable memory. */
cpu_jit_t *cpu_jit_create(void);
/* Accepts NULL. */
void cpu_jit_destroy(cpu_jit_t *jit);

/* Points each of the memo's entries to the interpreter. */
void cpu_jit_clear(const cpu_jit_t *jit, cpu_memo_t *memo);

/* After either of the last two, no translated code may be run. */
typedef enum { CPU_JIT_GOES_ON, CPU_JIT_FULL, CPU_JIT_REFUSED } cpu_jit_result_t;

/* Sets those of the memo's entries that it can. */
cpu_jit_result_t cpu_jit_translate(cpu_jit_t *jit, const cpu_t *cpu, cpu_memo_t *memo);

/* Runs from a keyed instruction that is in no delay slot, and starts none from `deadline` on. True
 * if it stops at one that the interpreter can take, and false at one that needs care. */
bool cpu_jit_run(cpu_memos_t *memos, cpu_t *cpu, uint64_t deadline);
