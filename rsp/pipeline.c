#include "rsp/pipeline.h"

/* Cycles from the issue of an instruction to the first in which its result can be read. */
enum { SCALAR_LOAD_LATENCY = 3, VECTOR_LATENCY = 4 };
/* A store cannot issue exactly this long after a load. */
enum { LOAD_STORE_CLASH = 2 };

rsp_pipeline_t rsp_pipeline_empty(rsp_slot_t slot)
{
    return (rsp_pipeline_t){
        .pairing = slot == RSP_NO_SLOT ? RCPSIM_UNPAIRED_AFTER_SLOT : RCPSIM_UNPAIRED_DELAY_SLOT,
        .slot = slot,
    };
}

/* The hardware takes a vector instruction to both read and write each flag register that it uses.
 * VABS counts as using VCO, and index 3 of a flag move as using nothing. */
rsp_hazards_t rsp_pipeline_hazards(const rsp_op_t *op)
{
    rsp_usage_t usage = rsp_op_usage(op);
    if (rsp_op_on_vector_unit(op)) {
        usage.flag_writes |= usage.flag_reads | (op->opcode == OP_VABS ? FLAG_VCO : 0);
    } else if ((op->rd & 3) == 3) {
        usage.flag_reads = usage.flag_writes = 0;
    }
    return (rsp_hazards_t){
        .word = op->word,
        .traits = usage.traits,
        .scalar_reads = usage.scalar_reads,
        .scalar_writes = usage.scalar_writes,
        .vector_reads = usage.vector_reads,
        .vector_writes = usage.vector_writes,
        .opcode = op->opcode,
        .flag_reads = usage.flag_reads,
        .flag_writes = usage.flag_writes,
        .vector_unit = rsp_op_on_vector_unit(op),
        .false_read = op->opcode == OP_VNOP ? op->sa : op->rd,
    };
}

static bool has_false_conflict(const rsp_hazards_t *first, const rsp_hazards_t *second)
{
    bool reads =
        (second->traits & IS_SINGLE_LANE) ||
        (second->opcode == OP_VNOP && (first->opcode == OP_MTC2 || first->opcode == OP_LTV));
    return reads && (first->vector_writes >> second->false_read & 1);
}

static bool may_lead_a_pair(const rsp_pipeline_t *pipeline, uint32_t opcode, uint32_t traits)
{
    return pipeline->pairing != RCPSIM_PAIRED && pipeline->slot == RSP_NO_SLOT &&
           opcode != OP_BREAK && !(traits & IS_BRANCH);
}

bool rsp_pipeline_looks_ahead(const rsp_pipeline_t *pipeline, const rsp_op_t *op)
{
    return may_lead_a_pair(pipeline, op->opcode, rsp_op_definition(op)->traits);
}

static rcpsim_pairing_t pairing_of_next(const rsp_pipeline_t *pipeline, const rsp_hazards_t *first,
                                        uint32_t pc)
{
    const rsp_hazards_t *second = first + 1;
    if (first->traits & IS_BRANCH) {
        return RCPSIM_UNPAIRED_DELAY_SLOT;
    }
    if (!may_lead_a_pair(pipeline, first->opcode, first->traits)) {
        return pipeline->pairing == RCPSIM_PAIRED ? RCPSIM_UNPAIRED_PAIR_FULL
                                                  : RCPSIM_UNPAIRED_AFTER_SLOT;
    }
    if (first->vector_unit == second->vector_unit) {
        return RCPSIM_UNPAIRED_SAME_UNIT;
    }
    if (pipeline->bubble && (pc & 4)) {
        return RCPSIM_UNPAIRED_ODD_TARGET;
    }
    if (first->vector_writes & (second->vector_reads | second->vector_writes)) {
        return RCPSIM_UNPAIRED_VECTOR_REGISTER;
    }
    if (first->flag_writes & (second->flag_reads | second->flag_writes)) {
        return RCPSIM_UNPAIRED_FLAG_REGISTER;
    }
    return has_false_conflict(first, second) ? RCPSIM_UNPAIRED_FALSE_CONFLICT : RCPSIM_PAIRED;
}

static void blame(rcpsim_issue_t *issue, uint32_t wait_register, uint32_t pc, uint32_t member)
{
    issue->wait_register = wait_register;
    issue->wait_pc = pc;
    issue->wait_is_partners = member == 1;
}

/* Fills in the waits of a group of one or two instructions. */
static void wait_for_operands(const rsp_pipeline_t *pipeline, const rsp_hazards_t *members,
                              uint32_t count, rcpsim_issue_t *issue)
{
    const rsp_stage_t *stages = pipeline->stages;
    uint32_t delay = 1 + pipeline->bubble; /* from the latest cycle to that of issue */
    for (uint32_t age = 0; age + delay < SCALAR_LOAD_LATENCY; age++) {
        for (uint32_t member = 0; member < count; member++) {
            uint32_t pending = stages[age].slow_scalars & members[member].scalar_reads;
            if (pending) {
                issue->load_wait = SCALAR_LOAD_LATENCY - age - delay;
                delay += issue->load_wait;
                blame(issue, __builtin_ctz(pending), stages[age].pc[0], member);
            }
        }
    }
    for (uint32_t age = 0; age + delay < VECTOR_LATENCY; age++) {
        for (uint32_t i = 0; i < 2 * count && !issue->vector_wait; i++) {
            uint32_t member = i / 2, unit = i % 2;
            uint32_t pending = stages[age].vector_writes[unit] & members[member].vector_reads;
            if (pending) {
                issue->vector_wait = VECTOR_LATENCY - age - delay;
                delay += issue->vector_wait;
                blame(issue, 32 + __builtin_ctz(pending), stages[age].pc[unit], member);
            }
        }
    }
    for (uint32_t member = 0; member < count; member++) {
        while ((members[member].traits & (IS_STORE | IS_MOVE)) && delay <= LOAD_STORE_CLASH &&
               stages[LOAD_STORE_CLASH - delay].loaded) {
            if (!issue->load_wait && !issue->vector_wait) {
                blame(issue, 0, stages[LOAD_STORE_CLASH - delay].pc[0], member);
            }
            issue->store_wait++;
            delay++;
        }
    }
}

static void advance_one_cycle(rsp_pipeline_t *pipeline)
{
    rsp_stage_t *stages = pipeline->stages, *oldest = &stages[RSP_PIPELINE_DEPTH - 1];
    for (uint32_t age = RSP_PIPELINE_DEPTH - 1; age > 0; age--) {
        stages[age] = stages[age - 1];
    }
    stages[0] = (rsp_stage_t){0};
    oldest->slow_scalars = oldest->loaded = 0;
    if (!oldest->vector_writes[0]) {
        oldest->pc[0] = 0;
    }
}

static void enter_stage(rsp_stage_t *stage, const rsp_hazards_t *op, uint32_t pc)
{
    bool loads = op->traits & (IS_LOAD | IS_MOVE);
    if (loads) {
        stage->loaded = true;
        stage->slow_scalars = op->scalar_writes;
    }
    if (loads || op->vector_writes) {
        stage->vector_writes[op->vector_unit] = op->vector_writes;
        stage->pc[op->vector_unit] = pc;
    }
}

rcpsim_issue_t rsp_pipeline_step(rsp_pipeline_t *pipeline, const rsp_hazards_t ops[2], uint32_t pc)
{
    rcpsim_issue_t issue = {.word = ops->word, .pc = pc, .pairing = pipeline->pairing};
    rcpsim_pairing_t next_pairing = pairing_of_next(pipeline, ops, pc);
    if (issue.pairing != RCPSIM_PAIRED) {
        issue.branch_bubble = pipeline->bubble;
        wait_for_operands(pipeline, ops, 1 + (next_pairing == RCPSIM_PAIRED), &issue);
        for (uint32_t cycles = rsp_issue_cycles(&issue); cycles > 0; cycles--) {
            advance_one_cycle(pipeline);
        }
    }
    enter_stage(&pipeline->stages[0], ops, pc);
    pipeline->pairing = next_pairing;
    pipeline->bubble = pipeline->slot == RSP_TAKEN_SLOT;
    pipeline->slot = ops->traits & IS_BRANCH ? RSP_UNTAKEN_SLOT : RSP_NO_SLOT;
    return issue;
}

rcpsim_issue_t rsp_pipeline_issue(rsp_pipeline_t *pipeline, const rsp_op_t *op,
                                  const rsp_op_t *next)
{
    const rsp_hazards_t ops[2] = {rsp_pipeline_hazards(op), rsp_pipeline_hazards(next)};
    return rsp_pipeline_step(pipeline, ops, op->pc);
}

void rsp_pipeline_take_branch(rsp_pipeline_t *pipeline)
{
    if (pipeline->slot == RSP_UNTAKEN_SLOT) {
        pipeline->slot = RSP_TAKEN_SLOT;
    } else {
        pipeline->bubble = 1;
    }
}
