#include "rsp/poll.h"

#include "rsp/chip.h"
#include "rsp/execute.h"

#include <string.h>
#include <sys/param.h>

enum {
    TURN_LENGTH_MAX = 64,
    SHORT_TURN_LENGTH = 12,
    BACK_OFF_SHIFT_MAX = 7,
    COUNTING_RETRY_CYCLES = 4096,
    DMA_ADDRESS_REGISTERS = 0x000F,
    DMA_FLAG_REGISTERS = 1 << RCPSIM_SP_DMA_FULL | 1 << RCPSIM_SP_DMA_BUSY,
    DPC_REGISTERS = 0x0F00,
    DPC_COUNTERS = 0xF000,
    /* No store reaches further than this from its address. */
    STORE_REACH = 16,
};

/* What the dry run of one turn found. */
typedef struct {
    uint32_t length, cycles;
    uint32_t first_pc, last_pc;
    uint32_t registers;
    uint32_t polled_scalars; /* those that hold something worked out from a COP0 register */
    bool branches_on_poll;
    bool uses_memory, uses_vectors, watched;
    uint32_t entangled_scalars; /* those used otherwise than by adding to them in place */
    bool changes_scalars;
    bool is_steady; /* every turn like it adds `steps` to the scalars, and does nothing else */
    const rsp_node_t *end;
    uint32_t steps[32];
    uint32_t ids[TURN_LENGTH_MAX];
} turn_t;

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

static bool try_op(rsp_t *rsp, const rsp_block_t *single, turn_t *turn)
{
    const rsp_op_t *op = single->ops;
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

/* Follows the program until it is back at its PC, which must take `length` instructions, or for a
 * length of 0 until it is back at its node. */
static bool follow_turn(rsp_t *rsp, uint32_t length, turn_t *turn)
{
    rsp_node_t *node = rsp->node;
    do {
        rsp_block_t *block = rsp_cache_block(rsp, node, RSP_SINGLE);
        uint32_t pending_target = rsp->target;
        rsp->taken = false;
        if (turn->length == TURN_LENGTH_MAX || !try_op(rsp, block, turn)) {
            return false;
        }
        turn->ids[turn->length++] = block->id;
        turn->cycles += block->cycles;
        turn->first_pc = MIN(node->pc, turn->first_pc);
        turn->last_pc = MAX(node->pc, turn->last_pc);
        turn->watched |= rsp->watches[node->pc / 4] != 0;
        turn->uses_memory |= !node->bound[RSP_SINGLE]; /* DMA is about to change the code */
        node = rsp_next_node(rsp, block, pending_target);
    } while (length ? turn->length < length : node != rsp->node);
    turn->end = node;
    return node->pc == rsp->node->pc;
}

static bool try_turn(rsp_t *rsp, uint32_t length, turn_t *turn)
{
    uint32_t scalars[32], target = rsp->target;
    memcpy(scalars, rsp->scalar, sizeof scalars);
    memset(turn, 0, offsetof(turn_t, steps));
    turn->first_pc = RSP_PC_MASK;
    bool returns = follow_turn(rsp, length, turn);
    bool retargets = rsp->node->phase->pipeline.slot == RSP_TAKEN_SLOT && rsp->target != target;
    uint32_t any_step = 0, entangled_step = 0;
    for (uint32_t i = 0; i < 32; i++) {
        turn->steps[i] = rsp->scalar[i] - scalars[i];
        any_step |= turn->steps[i];
    }
    for (uint32_t left = turn->entangled_scalars; left; left &= left - 1) {
        entangled_step |= turn->steps[__builtin_ctz(left)];
    }
    turn->changes_scalars = any_step || retargets;
    turn->is_steady = !entangled_step && !retargets;
    memcpy(rsp->scalar, scalars, sizeof scalars);
    rsp->target = target;
    return returns;
}

/* --- Counting --- */

static rsp_poll_site_t *site_at(rsp_poll_t *poll, uint32_t pc)
{
    rsp_poll_site_t *site = &poll->sites[poll->site_of_word[pc / 4]];
    if (site->pc != pc || !site->epoch) {
        poll->newest_site = (poll->newest_site + 1) % RSP_POLL_SITES;
        poll->site_of_word[pc / 4] = poll->newest_site;
        site = &poll->sites[poll->newest_site];
        *site = (rsp_poll_site_t){.pc = pc};
    }
    return site;
}

static void begin_turn(rsp_t *rsp, rsp_poll_site_t *site)
{
    site->cycle = rsp->clock;
    site->instructions = rsp->instructions;
    site->epoch = rsp->poll.epoch;
}

/* Counts the time since the site's turn began. A new epoch keeps any other MFC0 of the same loop
 * from counting it again. */
static void count_waiting(rsp_t *rsp, rsp_poll_site_t *site)
{
    rsp_poll_t *poll = &rsp->poll;
    uint64_t cycles = rsp->clock - site->cycle;
    poll->dpc_wait_cycles += site->waits_for == RCPSIM_WAITS_FOR_RDP ? cycles : 0;
    poll->dma_wait_cycles += site->waits_for == RCPSIM_WAITS_FOR_DMA ? cycles : 0;
    poll->epoch++;
    begin_turn(rsp, site);
    if (rsp_observes(rsp, RCPSIM_EVENT_POLL)) {
        rsp_notify(rsp, &(rcpsim_event_t){
                            .kind = RCPSIM_EVENT_POLL,
                            .cycle = rsp->clock,
                            .poll = {site->first_pc, site->last_pc, site->registers, cycles,
                                     site->waiting_length, site->waits_for},
                        });
    }
}

bool rsp_poll_arrive(rsp_t *rsp, uint32_t pc)
{
    rsp_poll_site_t *site = site_at(&rsp->poll, pc);
    uint64_t length = rsp->instructions - site->instructions;
    if (site->epoch == rsp->poll.epoch && length <= TURN_LENGTH_MAX) {
        if (length && length == site->waiting_length) {
            count_waiting(rsp, site);
            length = 0;
        }
        if (!length) {
            return site->waiting_length && rsp->clock >= site->next_skip_cycle &&
                   rsp->clock >= site->retry_cycle;
        }
        /* A main loop that reads a register on each pass must not pay for a dry run each time. */
        if (!site->turns_to_ignore ||
            (length <= SHORT_TURN_LENGTH && length != site->failed_length)) {
            return true;
        }
        site->turns_to_ignore--;
    }
    site->waiting_length = 0;
    begin_turn(rsp, site);
    return false;
}

static bool only_counts(const turn_t *turn)
{
    return turn->length <= SHORT_TURN_LENGTH && turn->branches_on_poll && !turn->uses_memory &&
           !turn->uses_vectors;
}

/* SP_STATUS shows both DMA and the signals: the loop is tried again as if DMA had ended. */
static bool status_of_dma_holds_it(rsp_t *rsp, const turn_t *turn)
{
    uint32_t *status = &rsp->poll.last_values[RCPSIM_SP_STATUS];
    uint32_t flags = *status & (RCPSIM_SP_STATUS_DMA_BUSY | RCPSIM_SP_STATUS_DMA_FULL);
    if (!(turn->registers & 1 << RCPSIM_SP_STATUS) || !flags) {
        return false;
    }
    turn_t idle;
    *status ^= flags;
    bool goes_on = try_turn(rsp, turn->length, &idle) && idle.end == turn->end;
    *status ^= flags;
    return !goes_on;
}

static rcpsim_wait_t what_is_awaited(rsp_t *rsp, const turn_t *turn)
{
    if (turn->registers & DPC_REGISTERS) {
        return RCPSIM_WAITS_FOR_RDP;
    }
    bool dma = (turn->registers & DMA_FLAG_REGISTERS) || status_of_dma_holds_it(rsp, turn);
    return dma ? RCPSIM_WAITS_FOR_DMA : RCPSIM_WAITS_FOR_OTHER;
}

/* Decides whether the turn that has just ended was spent waiting. */
static bool judge_turn(rsp_t *rsp, rsp_poll_site_t *site, turn_t *turn)
{
    uint32_t length = rsp->instructions - site->instructions;
    if (!try_turn(rsp, length, turn) || (turn->changes_scalars && !only_counts(turn))) {
        site->failed_length = length;
        site->turns_to_ignore = (1u << site->failures) / 4;
        site->failures += site->failures < BACK_OFF_SHIFT_MAX;
        site->waiting_length = 0;
        begin_turn(rsp, site);
        return false;
    }
    site->waiting_length = length;
    site->failures = site->turns_to_ignore = 0;
    site->first_pc = turn->first_pc;
    site->last_pc = turn->last_pc;
    site->registers = turn->registers;
    site->waits_for = what_is_awaited(rsp, turn);
    count_waiting(rsp, site);
    return true;
}

/* --- Skipping --- */

static uint64_t earlier(uint64_t a, uint64_t b)
{
    return MIN(a, b);
}

static bool read_as_before(rsp_t *rsp, uint32_t registers)
{
    for (; registers; registers &= registers - 1) {
        uint32_t reg = __builtin_ctz(registers), value = rsp_cop0_value(rsp, reg, rsp->clock);
        if (value != rsp->poll.last_values[reg] || (reg == RCPSIM_SP_SEMAPHORE && !value)) {
            return false;
        }
    }
    return true;
}

/* The first cycle in which a turn might go another way. */
static uint64_t horizon_of(rsp_t *rsp, const turn_t *turn)
{
    uint64_t horizon = rsp_dma_next_flag_change(&rsp->dma, rsp->clock);
    if (turn->uses_memory || (turn->registers & (DMA_ADDRESS_REGISTERS | DPC_REGISTERS))) {
        horizon = earlier(horizon, rsp->dma.next_cycle);
    }
    if (turn->registers & DPC_REGISTERS) {
        uint64_t now = rsp_port_cycle(rsp, rsp->clock);
        horizon = earlier(horizon, rsp->port.dpc_next_change(rsp->port.context, now));
    }
    return horizon;
}

/* Skips the turns that end before `cycle`, unless someone wants to see each. */
static bool skip_turns(rsp_t *rsp, const turn_t *turn, uint64_t cycle)
{
    if (cycle <= rsp->clock + turn->cycles || turn->watched || rsp->paused ||
        rsp_is_stepping(rsp)) {
        return false;
    }
    uint64_t turns = (cycle - 1 - rsp->clock) / turn->cycles;
    rsp_flush_blocks(rsp);
    for (uint32_t i = 0; i < 32; i++) {
        rsp->scalar[i] += (uint32_t)turns * turn->steps[i];
    }
    rsp->clock += turns * turn->cycles;
    rsp->instructions += turns * turn->length;
    if (rsp->filter) {
        rsp->filter->branch_cycle += turns * turn->cycles;
    }
    rsp_notify(rsp, &(rcpsim_event_t){.kind = RCPSIM_EVENT_BLOCKS,
                                      .cycle = rsp->clock,
                                      .blocks = {turn->ids, turn->length, turns}});
    return true;
}

bool rsp_poll_examine(rsp_t *rsp, uint64_t until)
{
    rsp_poll_site_t *site = site_at(&rsp->poll, rsp->node->pc);
    bool judged = site->instructions == rsp->instructions;
    turn_t turn;
    rsp_catch_up(rsp, rsp->clock);
    if (!judged && !judge_turn(rsp, site, &turn)) {
        return true;
    }
    rsp->poll.has_skip_cycles = true;
    site->next_skip_cycle = site->registers & DPC_COUNTERS ? RSP_NEVER : 0;
    if (site->next_skip_cycle || !read_as_before(rsp, site->registers)) {
        return true;
    }
    if (judged && !try_turn(rsp, site->waiting_length, &turn)) {
        return true;
    }
    if (!turn.is_steady) {
        site->retry_cycle = rsp->clock + COUNTING_RETRY_CYCLES;
        return true;
    }
    if (turn.end != rsp->node || turn.registers != site->registers) {
        return true;
    }
    uint64_t horizon = horizon_of(rsp, &turn);
    if (horizon == RSP_NEVER && !rsp->waits_for_host) {
        rsp->poll.deadlock_registers = turn.registers;
        return false;
    }
    site->next_skip_cycle = horizon;
    if (skip_turns(rsp, &turn, earlier(horizon, until))) {
        count_waiting(rsp, site);
    }
    return true;
}

void rsp_poll_skip_idling(rsp_t *rsp, uint64_t until)
{
    turn_t turn;
    rsp_catch_up(rsp, rsp->clock);
    if (try_turn(rsp, 0, &turn) && !turn.changes_scalars && !turn.registers) {
        skip_turns(rsp, &turn, earlier(rsp->dma.next_cycle, until));
    }
}

void rsp_poll_resume(rsp_t *rsp)
{
    rsp->poll.deadlock_registers = 0;
    for (uint32_t i = 0; rsp->poll.has_skip_cycles && i < RSP_POLL_SITES; i++) {
        rsp->poll.sites[i].next_skip_cycle = 0;
    }
    rsp->poll.has_skip_cycles = false;
}
