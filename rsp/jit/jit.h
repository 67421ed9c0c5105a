/* Translation of hot blocks into x86-64 code, for CPUs with AVX2. Where there is none, or the
 * system refuses executable memory, blocks simply stay with the interpreter. */
#pragma once

#include "rsp/poll.h"

typedef struct rsp_jit rsp_jit_t;

/* Sets the `code` and `body` of a block if it can, and of some that follow it. */
void rsp_jit_translate(rsp_t *rsp, rsp_block_t *block);
/* Runs the block at the chip's node, then others, until one is not translated or would reach
 * rsp->deadline, or a loop that waits has its verdict. */
rsp_poll_verdict_t rsp_jit_run(rsp_t *rsp, const rsp_block_t *block, uint64_t until);
/* These two accept NULL. The first drops all translations, and returns the code for unbound nodes.
 */
const void *rsp_jit_reset(rsp_jit_t *jit);
void rsp_jit_destroy(rsp_jit_t *jit);
