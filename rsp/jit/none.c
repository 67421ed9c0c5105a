/* Takes the translator's place in builds that have none. */
#include "rsp/jit/jit.h"

void rsp_jit_translate(rsp_t *rsp, rsp_block_t *block)
{
    (void)rsp;
    (void)block;
}

rsp_poll_verdict_t rsp_jit_run(rsp_t *rsp, const rsp_block_t *block, uint64_t until)
{
    (void)rsp;
    (void)block;
    (void)until;
    return RSP_POLL_GOES_ON;
}

const void *rsp_jit_reset(rsp_jit_t *jit)
{
    (void)jit;
    return NULL;
}

void rsp_jit_destroy(rsp_jit_t *jit)
{
    (void)jit;
}
