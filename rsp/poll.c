#include "rsp/poll.h"

#include "rsp/chip.h"
#include "rsp/turn.h"

#include <sys/param.h>

enum {
    SHORT_TURN_LENGTH = 12,
    BACK_OFF_SHIFT_MAX = 7,
    COUNTING_RETRY_CYCLES = 4096,
    DMA_ADDRESS_REGISTERS = 0x000F,
    DMA_FLAG_REGISTERS = 1 << RCPSIM_SP_DMA_FULL | 1 << RCPSIM_SP_DMA_BUSY,
    DPC_REGISTERS = 0x0F00,
    DPC_COUNTERS = 0xF000,
};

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
        RSP_SEND(rsp, RCPSIM_EVENT_POLL, rsp->clock, poll, site->first_pc, site->last_pc,
                 site->registers, cycles, site->waiting_length, site->waits_for);
    }
}

bool rsp_poll_arrive(rsp_t *rsp, uint32_t pc)
{
    rsp_poll_site_t *site = site_at(&rsp->poll, pc);
    uint64_t length = rsp->instructions - site->instructions;
    if (site->epoch == rsp->poll.epoch && length <= RSP_TURN_LENGTH_MAX) {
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

static bool only_counts(const rsp_turn_t *turn)
{
    return turn->length <= SHORT_TURN_LENGTH && turn->branches_on_poll && !turn->uses_memory &&
           !turn->uses_vectors;
}

/* SP_STATUS shows both DMA and the signals: the loop is tried again as if DMA had ended. */
static bool status_of_dma_holds_it(rsp_t *rsp, const rsp_turn_t *turn)
{
    uint32_t *status = &rsp->poll.last_values[RCPSIM_SP_STATUS];
    uint32_t flags = *status & (RCPSIM_SP_STATUS_DMA_BUSY | RCPSIM_SP_STATUS_DMA_FULL);
    if (!(turn->registers & 1 << RCPSIM_SP_STATUS) || !flags) {
        return false;
    }
    *status ^= flags;
    const rsp_turn_t *idle = rsp_turn_find(rsp, turn->length);
    *status ^= flags;
    return !idle->returns || idle->end != turn->end;
}

static rcpsim_wait_t what_is_awaited(rsp_t *rsp, const rsp_turn_t *turn)
{
    if (turn->registers & DPC_REGISTERS) {
        return RCPSIM_WAITS_FOR_RDP;
    }
    bool dma = (turn->registers & DMA_FLAG_REGISTERS) || status_of_dma_holds_it(rsp, turn);
    return dma ? RCPSIM_WAITS_FOR_DMA : RCPSIM_WAITS_FOR_OTHER;
}

/* The next turn, or NULL if the one that has just ended was not spent waiting. */
static const rsp_turn_t *judge_turn(rsp_t *rsp, rsp_poll_site_t *site)
{
    uint32_t length = rsp->instructions - site->instructions;
    const rsp_turn_t *turn = rsp_turn_find(rsp, length);
    if (!turn->returns || (turn->changes_scalars && !only_counts(turn))) {
        site->failed_length = length;
        site->turns_to_ignore = (1u << site->failures) / 4;
        site->failures += site->failures < BACK_OFF_SHIFT_MAX;
        site->waiting_length = 0;
        begin_turn(rsp, site);
        return NULL;
    }
    site->waiting_length = length;
    site->failures = site->turns_to_ignore = 0;
    site->first_pc = turn->first_pc;
    site->last_pc = turn->last_pc;
    site->registers = turn->registers;
    site->waits_for = what_is_awaited(rsp, turn);
    count_waiting(rsp, site);
    return turn;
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
static uint64_t horizon_of(rsp_t *rsp, const rsp_turn_t *turn)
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

static bool is_seen(const rsp_t *rsp, const rsp_turn_t *turn)
{
    return turn->watched || rsp->paused || rsp_is_stepping(rsp);
}

/* Skips the turns that end before `cycle`. False if there is none. */
static bool skip_turns(rsp_t *rsp, const rsp_turn_t *turn, uint64_t cycle)
{
    if (cycle <= rsp->clock + turn->cycles) {
        return false;
    }
    uint64_t turns = (cycle - 1 - rsp->clock) / turn->cycles;
    rsp_flush_blocks(rsp);
    for (uint32_t left = turn->stepped_scalars; left; left &= left - 1) {
        rsp->scalar[__builtin_ctz(left)] += (uint32_t)turns * turn->steps[__builtin_ctz(left)];
    }
    rsp->clock += turns * turn->cycles;
    rsp->instructions += turns * turn->length;
    if (rsp->filter) {
        rsp->filter->branch_cycle += turns * turn->cycles;
    }
    if (rsp_observes(rsp, RCPSIM_EVENT_BLOCKS)) {
        RSP_SEND(rsp, RCPSIM_EVENT_BLOCKS, rsp->clock, blocks, turn->ids, turn->length, turns);
    }
    return true;
}

/* --- Resting --- */

static bool may_rest(const rsp_t *rsp, const rsp_turn_t *turn)
{
    return rsp->may_lag && !rsp->lockstep && !turn->writes_cop0 && turn->cycles <= 64 &&
           rsp->node->phase->pipeline.pairing != RCPSIM_PAIRED;
}

bool rsp_poll_rest(rsp_t *rsp, uint64_t until)
{
    const rsp_turn_t *turn = rsp->rest.turn;
    if (until + RSP_OVERRUN_CYCLES >= rsp->rest.horizon) {
        return false;
    }
    if (until <= rsp->clock) {
        return true;
    }
    if (skip_turns(rsp, turn, until)) {
        count_waiting(rsp, rsp->rest.site);
    }
    /* A run would go on to the next cycle in which something issues, and take others with it. */
    uint32_t into_turn = until - rsp->clock - 1;
    uint32_t overrun = __builtin_ctzll(turn->issues >> into_turn);
    rsp_catch_up(rsp, until + overrun);
    if (overrun && (turn->dpc_reads >> (into_turn + overrun) & 1)) {
        rsp_sync_rdp(rsp, until + overrun);
    }
    rsp_port_cycle(rsp, until);
    return true;
}

rsp_poll_verdict_t rsp_poll_examine(rsp_t *rsp, uint64_t until)
{
    rsp_poll_t *poll = &rsp->poll;
    rsp_poll_site_t *site = site_at(poll, rsp->node->pc);
    bool judged = site->instructions == rsp->instructions;
    rsp_catch_up(rsp, rsp->clock);
    const rsp_turn_t *turn = judged ? NULL : judge_turn(rsp, site);
    if (!judged && !turn) {
        return RSP_POLL_GOES_ON;
    }
    poll->skipping_sites |= (uint64_t)1 << (site - poll->sites);
    site->next_skip_cycle = site->registers & DPC_COUNTERS ? RSP_NEVER : 0;
    if (site->next_skip_cycle || !read_as_before(rsp, site->registers)) {
        return RSP_POLL_GOES_ON;
    }
    turn = judged ? rsp_turn_find(rsp, site->waiting_length) : turn;
    if (turn->returns && !turn->is_steady) {
        site->retry_cycle = rsp->clock + COUNTING_RETRY_CYCLES;
    }
    if (!turn->returns || !turn->is_steady || turn->end != rsp->node ||
        turn->registers != site->registers) {
        return RSP_POLL_GOES_ON;
    }
    uint64_t horizon = horizon_of(rsp, turn);
    if (horizon == RSP_NEVER && !rsp->waits_for_host) {
        poll->deadlock_registers = turn->registers;
        return RSP_POLL_DEADLOCKS;
    }
    site->next_skip_cycle = horizon;
    if (is_seen(rsp, turn)) {
        return RSP_POLL_GOES_ON;
    }
    if (may_rest(rsp, turn) && until + RSP_OVERRUN_CYCLES < horizon) {
        rsp->rest = (rsp_rest_t){turn, site, horizon};
        rsp_poll_rest(rsp, until);
        return RSP_POLL_RESTS;
    }
    if (skip_turns(rsp, turn, earlier(horizon, until))) {
        count_waiting(rsp, site);
    }
    return RSP_POLL_GOES_ON;
}

void rsp_poll_skip_idling(rsp_t *rsp, uint64_t until)
{
    rsp_turn_t turn;
    rsp_catch_up(rsp, rsp->clock);
    rsp_turn_try(rsp, 0, &turn);
    if (turn.returns && !turn.changes_scalars && !turn.registers && !is_seen(rsp, &turn)) {
        skip_turns(rsp, &turn, earlier(rsp->dma.next_cycle, until));
    }
}

void rsp_notice_host(rsp_t *rsp)
{
    rsp_poll_t *poll = &rsp->poll;
    rsp->rest.turn = NULL;
    poll->deadlock_registers = 0;
    for (; poll->skipping_sites; poll->skipping_sites &= poll->skipping_sites - 1) {
        poll->sites[__builtin_ctzll(poll->skipping_sites)].next_skip_cycle = 0;
    }
}
