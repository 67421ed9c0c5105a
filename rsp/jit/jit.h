/* Translation of hot blocks into x86-64 code. */
#pragma once

#include "rsp/cache.h"

typedef struct rsp_jit rsp_jit_t;

static inline void rsp_jit_translate(rsp_t *rsp, rsp_block_t *block)
{
    (void)rsp, (void)block;
}

static inline void rsp_jit_run(rsp_t *rsp, const rsp_block_t *block)
{
    (void)rsp, (void)block;
}

static inline const void *rsp_jit_reset(rsp_jit_t *jit)
{
    return jit;
}

static inline void rsp_jit_destroy(rsp_jit_t *jit)
{
    (void)jit;
}
