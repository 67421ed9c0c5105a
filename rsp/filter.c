#include "rsp/filter.h"

#include "rsp/execute.h"

enum { GRANULE_SIZE = 8, GRANULES = RSP_MEMORY_SIZE / GRANULE_SIZE, CODE_MARK_WORDS = 16 };

ALWAYS_INLINE bool is_wanted(const rcpsim_filter_t *filter, const rsp_tags_t *tags)
{
    return (filter->wanted[0] & tags->bits[0]) | (filter->wanted[1] & tags->bits[1]);
}

/* The marks of the 64 words from `pc` on. */
ALWAYS_INLINE uint64_t marks_from(const uint64_t marks[CODE_MARK_WORDS], uint32_t pc)
{
    uint32_t index = pc / 4 / 64, shift = pc / 4 % 64;
    return marks[index] >> shift | marks[(index + 1) % CODE_MARK_WORDS] << 1 << (63 - shift);
}

ALWAYS_INLINE bool is_marked(const rsp_t *rsp, uint32_t address)
{
    return rsp->filter->marked_data[address / GRANULE_SIZE % GRANULES];
}

ALWAYS_INLINE bool touches_marked_data(const rsp_t *rsp, const rsp_op_t *op)
{
    uint32_t address = rsp->scalar[op->rs] + op->immediate;
    if (op->opcode < OP_LWC2) {
        return is_marked(rsp, address) || is_marked(rsp, address + op->opcode % 4);
    }
    uint32_t form = OP_LWC2 + op->rd;
    if (form <= OP_LDV) {
        return is_marked(rsp, address) || is_marked(rsp, address + (1 << op->rd) - 1);
    }
    /* The others keep to their 16-byte line, or to the 16 bytes from their granule on. */
    address &= form <= OP_LRV ? ~15u : ~0u;
    return is_marked(rsp, address) || is_marked(rsp, address + GRANULE_SIZE);
}

ALWAYS_INLINE bool has_marked_target(const rsp_t *rsp, const rsp_op_t *op)
{
    uint32_t target = op->opcode < OP_SPECIAL ? (uint32_t)op->immediate : rsp->scalar[op->rs];
    return marks_from(rsp->filter->marked_targets, target & RSP_PC_MASK) & 1;
}

static void announce(rsp_t *rsp, const rsp_op_t *op, const rcpsim_issue_t *issue)
{
    rcpsim_event_t event;
    event.kind = RCPSIM_EVENT_INSTRUCTION;
    event.cycle = rsp->clock + op->cycle;
    memcpy(&event.instruction, issue, sizeof *issue); /* padding too, to make one store of it */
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
        if (is_wanted(filter, &block->tags[i]) || (marks_from(filter->marked_code, op->pc) & 1) ||
            (op->handler == screen_access && touches_marked_data(rsp, op)) ||
            (op->handler == screen_jump && has_marked_target(rsp, op)) ||
            (op == block->branch && block->branches_in_slot)) {
            announce(rsp, op, &block->issues[i]);
        }
        if (op == block->branch) {
            note_branch(rsp, op);
        }
        rsp_execute(rsp, op);
    }
}

void rsp_filter_execute(rsp_t *rsp, const rsp_block_t *block)
{
    rsp->filtered_block = block;
    if (is_wanted(rsp->filter, &block->all_tags) || block->branches_in_slot ||
        marks_from(rsp->filter->marked_code, block->ops->pc) << (64 - block->count)) {
        run_one_by_one(rsp, block->ops);
    } else {
        block->ops->handler(rsp, block->ops);
    }
    if (block->branch) {
        note_branch(rsp, block->branch);
    }
}

void rsp_filter_prepare(const rcpsim_filter_t *filter, rsp_block_t *block, rsp_tags_t *tags)
{
    _Static_assert(RSP_BLOCK_OPS_MAX <= 64, "marks_from covers a block");
    block->tags = tags;
    for (rsp_op_t *op = block->ops; op < block->ops + block->count; op++, tags++) {
        uint32_t traits = rsp_op_definition(op)->traits;
        filter->tag(op->word, tags->bits);
        block->all_tags.bits[0] |= tags->bits[0];
        block->all_tags.bits[1] |= tags->bits[1];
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
