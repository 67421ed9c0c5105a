/* The run loop. It goes by whole blocks, translated once they are hot, and by single instructions
 * where it must stop or be seen in between. Either way gives the same bytes and cycles. */
#include "rsp/chip.h"
#include "rsp/execute.h"
#include "rsp/jit/jit.h"

enum {
    /* A cycle can end two blocks, so a slice can fill half of the log. */
    SLICE_CYCLES = RSP_BLOCK_LOG_SIZE / 4,
    IDLE_CHECK_CYCLES = 1 << 17,
};

void rsp_pause(rsp_t *rsp)
{
    rsp->paused = true;
    rsp_end_slice(rsp);
}

void rsp_sleep_until(rsp_t *rsp, uint64_t cycle)
{
    if (rsp_halted(rsp) && cycle > rsp->clock) {
        rsp->uncounted_cycles += cycle - rsp->clock;
        rsp->clock = cycle;
        rsp_catch_up(rsp, cycle);
    }
}

static void run_single(rsp_t *rsp, rsp_block_t *block, uint64_t until)
{
    /* Code that lands while an instruction waits to issue replaces it. */
    while (rsp->clock + block->cycles >= rsp->dma.next_cycle && rsp->dma.queued) {
        rsp_dma_advance(rsp, rsp->clock + block->cycles);
        block = rsp_cache_block(rsp, rsp->node, RSP_SINGLE);
    }
    if (rsp_is_stepping(rsp) && rsp->announced != RSP_INSTRUCTION_SENT) {
        rcpsim_event_t event;
        event.kind = RCPSIM_EVENT_INSTRUCTION;
        event.cycle = rsp->clock + block->cycles;
        event.instruction = block->issues[0];
        if (rsp->rdp_busy) {
            /* A host that runs alongside may act at `until`. */
            rsp_sync_rdp(rsp, rsp->waits_for_host ? MIN(event.cycle, until) : event.cycle);
        }
        if (rsp->paused) {
            return;
        }
        rsp_notify(rsp, &event);
        if (rsp->paused) {
            rsp->announced = RSP_INSTRUCTION_SENT;
            return;
        }
    }
    rsp->announced = RSP_UNANNOUNCED;
    rsp_execute_block(rsp, block);
}

static bool is_due_for_translation(const rsp_t *rsp, const rsp_block_t *block)
{
    return rsp->warm_up_left <= 0 && rsp->translates && block->runs >= rsp->hot_runs &&
           !block->untranslatable;
}

/* Goes from block to block for as long as the run loop has nothing to do in between. */
static void interpret(rsp_t *rsp, rsp_block_t *block)
{
    uint64_t before = rsp->instructions;
    do {
        block->runs++;
        rsp_execute_block(rsp, block);
        block = rsp->node->bound[RSP_WHOLE];
    } while (block && rsp->clock + block->cycles < rsp->deadline && !rsp->cache.full &&
             !rsp_is_watched(rsp, rsp->node) && !is_due_for_translation(rsp, block) &&
             !(block->polls && rsp_poll_arrive(rsp, rsp->node->pc)));
    rsp->warm_up_left -= rsp->instructions - before;
}

static rsp_poll_verdict_t run_whole(rsp_t *rsp, rsp_block_t *block, uint64_t until)
{
    rsp_node_t *node = rsp->node;
    uint64_t slice = rsp_observes(rsp, RCPSIM_EVENT_BLOCKS) ? SLICE_CYCLES : IDLE_CHECK_CYCLES;
    rsp->deadline = until - rsp->clock < slice ? until : rsp->clock + slice;
    if (rsp->paused) {
        rsp_end_slice(rsp);
    }
    rsp->announced = RSP_UNANNOUNCED;
    if (!block->code && is_due_for_translation(rsp, block)) {
        rsp_jit_translate(rsp, block);
        block->untranslatable = !block->code;
    }
    if (!block->code) {
        interpret(rsp, block);
        return RSP_POLL_GOES_ON;
    }
    if (!rsp_is_watched(rsp, node) && node->bound[RSP_WHOLE] == block) {
        node->code = block->code;
    }
    return rsp_jit_run(rsp, block, until);
}

/* Runs at least one instruction, unless an observer pauses first. Or it leaves a loop that waits.
 */
static rsp_poll_verdict_t step(rsp_t *rsp, uint64_t until)
{
    rsp_node_t *node = rsp->node;
    if (rsp->dma.code_transfers) {
        rsp_catch_up(rsp, rsp->clock);
    }
    if (rsp_is_watched(rsp, node) && rsp->announced == RSP_UNANNOUNCED && !rsp->paused) {
        rsp_announce_watch(rsp, node);
    }
    if (rsp->paused) {
        return RSP_POLL_GOES_ON;
    }
    rsp_block_t *whole = rsp_is_stepping(rsp) ? NULL : rsp_cache_block(rsp, node, RSP_WHOLE);
    rsp_block_t *first = whole ? whole : rsp_cache_block(rsp, node, RSP_SINGLE);
    if (first->polls && rsp->announced != RSP_INSTRUCTION_SENT && rsp_poll_arrive(rsp, node->pc)) {
        rsp_poll_verdict_t verdict = rsp_poll_examine(rsp, until);
        if (verdict != RSP_POLL_GOES_ON) {
            return verdict;
        }
    }
    if (whole && rsp->clock + whole->cycles < until) {
        return run_whole(rsp, whole, until);
    }
    run_single(rsp, whole ? rsp_cache_block(rsp, node, RSP_SINGLE) : first, until);
    return RSP_POLL_GOES_ON;
}

/* Whether running on until `until` would show only in the chip and its memories. */
static bool can_lag(const rsp_t *rsp, uint64_t until)
{
    const rsp_block_t *block = rsp->node->bound[RSP_WHOLE];
    return rsp->may_lag && block && rsp->clock < until &&
           rsp->clock + block->quiet_cycles >= until &&
           rsp->dma.next_cycle > until + RSP_OVERRUN_CYCLES && !rsp->lockstep;
}

static rsp_stop_t run_until_stopped(rsp_t *rsp, uint64_t until)
{
    uint64_t idle_check = rsp->clock;
    while (!(rsp->status & RCPSIM_SP_HALTED)) {
        if (rsp->paused) {
            return RSP_PAUSED;
        }
        if (rsp->clock >= until && rsp->node->phase->pipeline.pairing != RCPSIM_PAIRED) {
            return RSP_LIMIT;
        }
        if (can_lag(rsp, until)) {
            return RSP_LIMIT;
        }
        if (rsp->cache.full) {
            rsp_cache_reset(rsp, rsp->node->pc, rsp->node->phase->pipeline);
        }
        if (rsp->logged_blocks >= RSP_BLOCK_LOG_SIZE / 2) {
            rsp_flush_blocks(rsp);
        }
        if (rsp->clock - idle_check >= IDLE_CHECK_CYCLES) {
            rsp_poll_skip_idling(rsp, until);
            idle_check = rsp->clock;
        }
        rsp_poll_verdict_t verdict = step(rsp, until);
        if (verdict != RSP_POLL_GOES_ON) {
            return verdict == RSP_POLL_RESTS ? RSP_LIMIT : RSP_DEADLOCK;
        }
    }
    return RSP_HALTED;
}

rsp_stop_t rsp_run(rsp_t *rsp, uint64_t until)
{
    if (rsp_halted(rsp)) {
        return RSP_HALTED;
    }
    rsp->paused = false;
    rsp_notice_host(rsp);
    rsp_stop_t stop = run_until_stopped(rsp, until);
    rsp_catch_up(rsp, rsp->clock);
    if (rsp->logged_blocks) {
        rsp_flush_blocks(rsp);
    }
    if (stop == RSP_HALTED) {
        rsp_finish_halting(rsp);
    }
    return stop == RSP_LIMIT && rsp->paused ? RSP_PAUSED : stop;
}

rsp_stop_t rsp_wait(rsp_t *rsp, uint64_t until)
{
    rsp->waits_for_host = true;
    rsp_stop_t stop = rsp_run(rsp, until);
    rsp->waits_for_host = false;
    return stop;
}

rsp_stop_t rsp_wait_outwardly(rsp_t *rsp, uint64_t until)
{
    rsp->paused = false;
    if (rsp->rest.turn && rsp_poll_rest(rsp, until)) {
        return rsp->paused ? RSP_PAUSED : RSP_LIMIT;
    }
    rsp->may_lag = true;
    rsp_stop_t stop = rsp_wait(rsp, until);
    rsp->may_lag = false;
    return stop;
}
