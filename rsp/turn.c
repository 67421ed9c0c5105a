#include "rsp/turn.h"

#include "rsp/execute.h"

/* No store reaches further than this from its address. */
enum { STORE_REACH = 16 };

/* --- Dry runs: each function is false if the turn has a lasting effect, which it undoes --- */

/* In the present cycle, so that DMA does not run ahead. */
static void execute_now(rsp_t *rsp, const rsp_op_t *op)
{
    rsp_op_t now = *op;
    now.cycle = 0;
    rsp_execute(rsp, &now);
}

static bool try_store(rsp_t *rsp, const rsp_op_t *op)
{
    uint8_t before[2 * STORE_REACH];
    uint32_t first = rsp->scalar[op->rs] + op->immediate - STORE_REACH;
    for (uint32_t i = 0; i < sizeof before; i++) {
        before[i] = rsp->dmem[(first + i) % RSP_MEMORY_SIZE];
    }
    execute_now(rsp, op);
    bool same = true;
    for (uint32_t i = 0; i < sizeof before; i++) {
        uint8_t *byte = &rsp->dmem[(first + i) % RSP_MEMORY_SIZE];
        same &= *byte == before[i];
        *byte = before[i];
    }
    return same;
}

static bool try_vector_op(rsp_t *rsp, const rsp_op_t *op)
{
    rsp_vector_unit_t before = rsp->vu;
    execute_now(rsp, op);
    bool same = memcmp(&before, &rsp->vu, sizeof before) == 0;
    rsp->vu = before;
    return same;
}

/* The register that `op` adds to in place, as a mask, or 0. */
static uint32_t counter_of(const rsp_op_t *op)
{
    switch (op->opcode) {
    case OP_ADDI:
    case OP_ADDIU: return op->rt == op->rs ? 1u << op->rt : 0;
    case OP_ADD:
    case OP_ADDU: return (op->rd == op->rs) != (op->rd == op->rt) ? 1u << op->rd : 0;
    default: return 0;
    }
}

static bool try_op(rsp_t *rsp, const rsp_block_t *single, rsp_turn_t *turn)
{
    const rsp_op_t *op = single->ops;
    turn->writes_cop0 |= op->opcode == OP_MTC0;
    if (op->opcode == OP_BREAK ||
        (op->opcode == OP_MTC0 &&
         !rsp_dma_is_latched(&rsp->dma, op->rd & 15, rsp->scalar[op->rt]))) {
        return false;
    }
    rsp_usage_t usage = single->first_usage;
    bool polled = op->opcode == OP_MFC0 || (usage.scalar_reads & turn->polled_scalars);
    turn->polled_scalars &= ~usage.scalar_writes;
    turn->polled_scalars |= polled ? usage.scalar_writes : 0;
    turn->entangled_scalars |= (usage.scalar_reads | usage.scalar_writes) & ~counter_of(op);
    turn->branches_on_poll |= polled && (usage.traits & IS_BRANCH);
    turn->uses_memory |= (usage.traits & (IS_LOAD | IS_STORE)) != 0;
    if (usage.traits & IS_STORE) {
        return try_store(rsp, op);
    }
    if (usage.vector_writes || usage.flag_writes) {
        turn->uses_vectors = true;
        return try_vector_op(rsp, op);
    }
    if (op->opcode == OP_MFC0) {
        turn->registers |= 1u << (op->rd & 15);
        rsp->scalar[op->rt] = op->rt ? rsp->poll.last_values[op->rd & 15] : 0;
    } else if (op->opcode != OP_MTC0) {
        execute_now(rsp, op);
    }
    return true;
}

static void note_issue(rsp_turn_t *turn, const rsp_block_t *single)
{
    const rsp_op_t *op = single->ops;
    turn->ids[turn->length++] = single->id;
    turn->cycles += single->cycles;
    uint64_t bit = (uint64_t)1 << (turn->cycles - 1) % 64;
    turn->issues |= bit;
    turn->dpc_reads |= op->opcode == OP_MFC0 && (op->rd & 15) >= RCPSIM_DPC_START ? bit : 0;
    turn->first_pc = MIN(op->pc, turn->first_pc);
    turn->last_pc = MAX(op->pc, turn->last_pc);
}

static bool follow_turn(rsp_t *rsp, uint32_t length, rsp_turn_t *turn)
{
    rsp_node_t *node = rsp->node;
    do {
        rsp_block_t *block = rsp_cache_block(rsp, node, RSP_SINGLE);
        uint32_t pending_target = rsp->target;
        rsp->taken = false;
        turn->uses_memory |= !node->bound[RSP_SINGLE]; /* DMA is about to change the code */
        if (turn->length == RSP_TURN_LENGTH_MAX || !try_op(rsp, block, turn)) {
            return false;
        }
        note_issue(turn, block);
        turn->watched |= rsp_is_watched(rsp, node);
        node = rsp_next_node(rsp, block, pending_target);
    } while (length ? turn->length < length : node != rsp->node);
    turn->end = node;
    return node->pc == rsp->node->pc;
}

void rsp_turn_try(rsp_t *rsp, uint32_t length, rsp_turn_t *turn)
{
    uint32_t scalars[32], target = rsp->target;
    memcpy(scalars, rsp->scalar, sizeof scalars);
    memset(turn, 0, offsetof(rsp_turn_t, steps));
    turn->first_pc = RSP_PC_MASK;
    turn->returns = follow_turn(rsp, length, turn);
    bool retargets = rsp->node->phase->pipeline.slot == RSP_TAKEN_SLOT && rsp->target != target;
    for (uint32_t i = 0; i < 32; i++) {
        turn->steps[i] = rsp->scalar[i] - scalars[i];
        turn->stepped_scalars |= (uint32_t)(turn->steps[i] != 0) << i;
    }
    turn->changes_scalars = turn->stepped_scalars || retargets;
    turn->is_steady = !(turn->stepped_scalars & turn->entangled_scalars) && !retargets;
    memcpy(rsp->scalar, scalars, sizeof scalars);
    rsp->target = target;
}

/* --- Remembering them --- */

static uint32_t pending_target(const rsp_t *rsp)
{
    return rsp->node->phase->pipeline.slot == RSP_TAKEN_SLOT ? rsp->target : 0;
}

static bool agree_in(uint32_t entries, const uint32_t *a, const uint32_t *b)
{
    uint32_t difference = 0;
    for (; entries; entries &= entries - 1) {
        difference |= a[__builtin_ctz(entries)] ^ b[__builtin_ctz(entries)];
    }
    return !difference;
}

static bool would_recur(const rsp_t *rsp, const rsp_kept_turn_t *kept, uint32_t length)
{
    return kept->code_version == rsp->code_version && kept->length == length &&
           kept->target == pending_target(rsp) &&
           agree_in(kept->turn.registers, kept->cop0, rsp->poll.last_values) &&
           agree_in(kept->turn.entangled_scalars, kept->scalars, rsp->scalar);
}

const rsp_turn_t *rsp_turn_find(rsp_t *rsp, uint32_t length)
{
    rsp_turns_t *turns = rsp->node->turns;
    if (!turns) {
        turns = rsp->node->turns = rsp_cache_allocate(&rsp->cache, sizeof *turns);
        memset(turns, 0, sizeof *turns);
    }
    for (uint32_t i = 0; i < RSP_TURNS_KEPT; i++) {
        uint32_t index = (turns->latest - i) % RSP_TURNS_KEPT;
        if (would_recur(rsp, &turns->kept[index], length)) {
            turns->latest = index;
            return &turns->kept[index].turn;
        }
    }
    do {
        turns->newest = (turns->newest + 1) % RSP_TURNS_KEPT;
    } while (turns->newest == turns->latest);
    turns->latest = turns->newest;
    rsp_kept_turn_t *kept = &turns->kept[turns->latest];
    rsp_turn_t *turn = &kept->turn;
    rsp_turn_try(rsp, length, turn);
    bool uses_more = turn->uses_memory || turn->uses_vectors || turn->writes_cop0 || turn->watched;
    kept->code_version = uses_more ? 0 : rsp->code_version;
    kept->length = length;
    kept->target = pending_target(rsp);
    memcpy(kept->scalars, rsp->scalar, sizeof kept->scalars);
    memcpy(kept->cop0, rsp->poll.last_values, sizeof kept->cop0);
    return turn;
}
