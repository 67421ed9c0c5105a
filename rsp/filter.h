/* Running blocks for an observer that wants to see only some instructions.
 *
 * A block with no wanted tag runs at full speed, but for a look at each access and jump. From the
 * first instruction that is picked, the rest of it runs one by one. */
#pragma once

#include "rsp/cache.h"

#define RSP_CODE_MARK_WORDS 16

/* An access touches the granules of its address, once aligned, and of that plus `last`. */
typedef struct {
    uint32_t alignment, last;
} rsp_reach_t;

static inline rsp_reach_t rsp_filter_reach(const rsp_op_t *op)
{
    if (op->opcode < OP_LWC2) {
        return (rsp_reach_t){1, op->opcode % 4};
    }
    uint32_t form = OP_LWC2 + op->rd;
    if (form <= OP_LDV) {
        return (rsp_reach_t){1, (1u << op->rd) - 1};
    }
    /* The others keep to their 16-byte line, or to the 16 bytes from their granule on. */
    return (rsp_reach_t){form <= OP_LRV ? 16 : 1, 8};
}

/* Prepares a new block: `tags` is room for one entry for each instruction. */
void rsp_filter_prepare(const rcpsim_filter_t *filter, rsp_block_t *block, rsp_tags_t *tags);
/* Executes the block's instructions. */
void rsp_filter_execute(rsp_t *rsp, const rsp_block_t *block);
void rsp_filter_announce(rsp_t *rsp, const rsp_block_t *block, const rsp_op_t *op);
/* Whether an instruction of a prepared block has an address or target to be looked at. */
bool rsp_filter_screens(const rsp_op_t *op);
