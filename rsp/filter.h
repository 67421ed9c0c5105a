/* Running blocks for an observer that wants to see only some instructions.
 *
 * A block with no wanted tag runs at full speed, but for a look at each access and jump. From the
 * first instruction that is picked, the rest of it runs one by one. */
#pragma once

#include "rsp/cache.h"

/* Prepares a new block: `tags` is room for one entry for each instruction. */
void rsp_filter_prepare(const rcpsim_filter_t *filter, rsp_block_t *block, rsp_tags_t *tags);
/* Executes the block's instructions. */
void rsp_filter_execute(rsp_t *rsp, const rsp_block_t *block);
