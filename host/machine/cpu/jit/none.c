/* For hosts with no translator. Only the first two are ever called. */
#include "host/machine/cpu/jit/jit.h"

cpu_jit_t *cpu_jit_create(void)
{
    return NULL;
}

void cpu_jit_destroy(cpu_jit_t *jit)
{
    (void)jit;
}

void cpu_jit_clear(const cpu_jit_t *jit, cpu_memo_t *memo)
{
    (void)jit, (void)memo;
}

cpu_jit_result_t cpu_jit_translate(cpu_jit_t *jit, const cpu_t *cpu, cpu_memo_t *memo)
{
    (void)jit, (void)cpu, (void)memo;
    return CPU_JIT_REFUSED;
}

bool cpu_jit_run(cpu_memos_t *memos, cpu_t *cpu, uint64_t deadline)
{
    (void)memos, (void)cpu, (void)deadline;
    return true;
}
