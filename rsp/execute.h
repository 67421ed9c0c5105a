/* The interpreter: what instructions do. When they do it is already in their block. */
#pragma once

#include "rsp/chip.h"

/* Runs a block, and moves the chip's clock and node past it. */
void rsp_execute_block(rsp_t *rsp, rsp_block_t *block);
/* One instruction of the block that started after rsp->clock. */
void rsp_execute(rsp_t *rsp, const rsp_op_t *op);
/* The same, without bringing DMA and the RDP up to a load or store. */
void rsp_execute_untimed(rsp_t *rsp, const rsp_op_t *op);
/* Does only that. */
void rsp_prepare_access(rsp_t *rsp, const rsp_op_t *op);

/* Where the program goes after `block`. `pending_target` is rsp->target from before it ran. */
static inline rsp_node_t *rsp_next_node(rsp_t *rsp, rsp_block_t *block, uint32_t pending_target)
{
    uint32_t pc = block->end_pc;
    if (block->ending == RSP_JUMPS) {
        pc = pending_target;
    } else if (block->ending == RSP_JUMPS_IF_TAKEN && rsp->taken) {
        pc = rsp->target;
    }
    return rsp_cache_successor(&rsp->cache, block, rsp->taken, pc);
}
