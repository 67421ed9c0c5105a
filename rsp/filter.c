#include "rsp/filter.h"

#include "rsp/execute.h"

enum { GRANULE_SIZE = 8, GRANULES = RSP_MEMORY_SIZE / GRANULE_SIZE };

ALWAYS_INLINE bool is_wanted(const rcpsim_filter_t *filter, const rsp_tags_t *tags)
{
    return (filter->wanted[0] & tags->bits[0]) | (filter->wanted[1] & tags->bits[1]);
}

ALWAYS_INLINE bool has_mark(const uint64_t marks[RSP_CODE_MARK_WORDS], uint32_t pc)
{
    return marks[pc / 4 / 64] >> pc / 4 % 64 & 1;
}

ALWAYS_INLINE bool has_marked_code(const rcpsim_filter_t *filter, const rsp_block_t *block)
{
    uint32_t index = block->ops->pc / 4 / 64;
    return (filter->marked_code[index] & block->code_marks[0]) |
           (filter->marked_code[(index + 1) % RSP_CODE_MARK_WORDS] & block->code_marks[1]);
}

ALWAYS_INLINE bool is_marked(const rsp_t *rsp, uint32_t address)
{
    return rsp->filter->marked_data[address / GRANULE_SIZE % GRANULES];
}

ALWAYS_INLINE bool touches_marked_data(const rsp_t *rsp, const rsp_op_t *op)
{
    rsp_reach_t reach = rsp_filter_reach(op);
    uint32_t address = (rsp->scalar[op->rs] + op->immediate) & -reach.alignment;
    return is_marked(rsp, address) || is_marked(rsp, address + reach.last);
}

ALWAYS_INLINE bool has_marked_target(const rsp_t *rsp, const rsp_op_t *op)
{
    uint32_t target = op->opcode < OP_SPECIAL ? (uint32_t)op->immediate : rsp->scalar[op->rs];
    return has_mark(rsp->filter->marked_targets, target & RSP_PC_MASK);
}

void rsp_filter_announce(rsp_t *rsp, const rsp_block_t *block, const rsp_op_t *op)
{
    const rcpsim_issue_t *issue = &block->issues[op - block->ops];
    rcpsim_event_t event;
    event.kind = RCPSIM_EVENT_INSTRUCTION;
    event.cycle = rsp->clock + op->cycle;
    memcpy(&event.instruction, issue, sizeof *issue); /* padding too, to make one store of it */
    rsp->node = block->node;
    rsp->into_block = op->cycle;
    rsp_catch_up(rsp, event.cycle);
    if (rsp->lockstep || (rsp->rdp_busy && op->opcode == OP_MTC0)) {
        rsp_sync_rdp(rsp, event.cycle);
    }
    rsp_notify(rsp, &event);
    rsp->into_block = 0;
}

static void run_one_by_one(rsp_t *rsp, const rsp_op_t *op);

static void screen_access(rsp_t *rsp, const rsp_op_t *op)
{
    (touches_marked_data(rsp, op) ? run_one_by_one : rsp->handlers[op->opcode])(rsp, op);
}

static void screen_jump(rsp_t *rsp, const rsp_op_t *op)
{
    (has_marked_target(rsp, op) ? run_one_by_one : rsp->handlers[op->opcode])(rsp, op);
}

static void note_branch(rsp_t *rsp, const rsp_op_t *branch)
{
    rsp->filter->branch_cycle = rsp->clock + branch->cycle;
    rsp->filter->branch_pc = branch->pc;
}

/* To the end of the block. */
static void run_one_by_one(rsp_t *rsp, const rsp_op_t *op)
{
    const rcpsim_filter_t *filter = rsp->filter;
    const rsp_block_t *block = rsp->filtered_block;
    for (uint32_t i = op - block->ops; i < block->count; i++, op++) {
        if (block->branch && op > block->branch) {
            note_branch(rsp, block->branch);
        }
        if (is_wanted(filter, &block->tags[i]) || has_mark(filter->marked_code, op->pc) ||
            (op->handler == screen_access && touches_marked_data(rsp, op)) ||
            (op->handler == screen_jump && has_marked_target(rsp, op)) ||
            (op == block->branch && block->branches_in_slot)) {
            rsp_filter_announce(rsp, block, op);
        }
        rsp_execute(rsp, op);
    }
}

void rsp_filter_execute(rsp_t *rsp, const rsp_block_t *block)
{
    rsp->filtered_block = block;
    if (is_wanted(rsp->filter, &block->all_tags) || block->branches_in_slot ||
        has_marked_code(rsp->filter, block)) {
        run_one_by_one(rsp, block->ops);
    } else {
        block->ops->handler(rsp, block->ops);
    }
    if (block->branch) {
        note_branch(rsp, block->branch);
    }
}

bool rsp_filter_screens(const rsp_op_t *op)
{
    return op->handler == screen_access || op->handler == screen_jump;
}

void rsp_filter_prepare(const rcpsim_filter_t *filter, rsp_block_t *block, rsp_tags_t *tags)
{
    _Static_assert(RSP_BLOCK_OPS_MAX <= 64, "a block spans two entries of marks at most");
    block->tags = tags;
    for (rsp_op_t *op = block->ops; op < block->ops + block->count; op++, tags++) {
        uint32_t traits = rsp_op_definition(op)->traits;
        filter->tag(op->word, tags->bits);
        block->all_tags.bits[0] |= tags->bits[0];
        block->all_tags.bits[1] |= tags->bits[1];
        block->code_marks[op->pc / 4 / 64 != block->ops->pc / 4 / 64] |= (uint64_t)1
                                                                         << op->pc / 4 % 64;
        if (traits & (IS_LOAD | IS_STORE)) {
            op->handler = screen_access;
        } else if ((traits & IS_INDIRECT) || op->opcode == OP_J || op->opcode == OP_JAL) {
            op->handler = screen_jump;
        }
        if (traits & IS_BRANCH) {
            block->branch = op;
            block->branches_in_slot =
                block->issues[op - block->ops].pairing == RCPSIM_UNPAIRED_DELAY_SLOT;
        }
    }
}
