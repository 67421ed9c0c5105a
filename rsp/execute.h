/* The interpreter: what instructions do. When they do it is already in their block. */
#pragma once

#include "rsp/chip.h"
#include "rsp/filter.h"

/* For a file that makes a handler for each of many opcodes from its own inline `handle`. */
#define RSP_DEFINE_HANDLER(name)                              \
    static void handle_##name(rsp_t *rsp, const rsp_op_t *op) \
    {                                                         \
        handle(rsp, op, OP_##name);                           \
    }
#define RSP_LIST_HANDLER(name) [OP_##name] = handle_##name,

/* Faster handlers for the common vector instructions, by opcode. */
extern rsp_handler_t *const rsp_simd_handlers[OP_COUNT];

/* Fills rsp->handlers, preferring those in `faster`, which may be NULL. */
void rsp_choose_handlers(rsp_t *rsp, rsp_handler_t *const faster[OP_COUNT]);
/* Gives handlers to `count` instructions, and one that stops to the entry after them. */
void rsp_thread_ops(const rsp_t *rsp, rsp_op_t *ops, uint32_t count);
/* The portable handler for any instruction. */
rsp_handler_t rsp_handle_any;
/* Does nothing, and so ends a chain. */
rsp_handler_t rsp_handle_stop;
/* Brings DMA and the RDP up to a load or store. */
void rsp_prepare_access(rsp_t *rsp, const rsp_op_t *op);

/* Whether a load or store needs that. */
ALWAYS_INLINE bool rsp_may_meet_others(const rsp_t *rsp, const rsp_op_t *op)
{
    return rsp->lockstep || rsp->clock + op->cycle >= rsp->dma.next_cycle;
}

/* Ends a handler. If the compiler makes no jump of this call, a block's length bounds the stack. */
ALWAYS_INLINE void rsp_handle_next(rsp_t *rsp, const rsp_op_t *op)
{
    op[1].handler(rsp, op + 1);
}

/* One instruction of the block that started after rsp->clock. */
static inline void rsp_execute(rsp_t *rsp, const rsp_op_t *op)
{
    rsp_op_t alone[2];
    alone[0] = *op;
    alone[1].handler = rsp_handle_stop;
    rsp->handlers[op->opcode](rsp, alone);
}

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

/* Runs a block, and moves the chip's clock and node past it. */
ALWAYS_INLINE void rsp_execute_block(rsp_t *rsp, rsp_block_t *block)
{
    uint32_t pending_target = rsp->target;
    rsp->taken = false;
    if (rsp->filter) {
        rsp_filter_execute(rsp, block);
    } else {
        block->ops->handler(rsp, block->ops);
    }
    rsp->clock += block->cycles;
    rsp->instructions += block->count;
    rsp->node = rsp_next_node(rsp, block, pending_target);
    if (rsp_observes(rsp, RCPSIM_EVENT_BLOCKS)) {
        rsp->block_log[rsp->logged_blocks++] = block->id;
    }
}
