/* The COP0 registers, as the processor and the host use them; starting and halting. */
#include "rsp/chip.h"

/* In a write to SP_STATUS each of these is a bit that clears, with one above it that sets. */
enum { WRITE_HALT = 0, WRITE_INTERRUPT = 3, WRITE_SINGLE_STEP = 5, WRITE_LAST_SIGNAL = 23 };
enum { PAIR_CLEARS = 1, PAIR_SETS = 2 };

ALWAYS_INLINE uint32_t own_register(const rsp_t *rsp, uint32_t reg, uint64_t cycle)
{
    const rsp_dma_t *dma = &rsp->dma;
    switch (reg) {
    case RCPSIM_SP_STATUS:
        return rsp->status | (dma->queued ? RCPSIM_SP_STATUS_DMA_BUSY : 0) |
               (rsp_dma_is_full(dma, cycle) ? RCPSIM_SP_STATUS_DMA_FULL : 0);
    case RCPSIM_SP_DMA_FULL: return rsp_dma_is_full(dma, cycle);
    case RCPSIM_SP_DMA_BUSY: return dma->queued > 0;
    case RCPSIM_SP_SEMAPHORE: return rsp->semaphore;
    default: return rsp_dma_read(dma, reg);
    }
}

uint32_t rsp_cop0_value(rsp_t *rsp, uint32_t reg, uint64_t cycle)
{
    return reg < RCPSIM_DPC_START
               ? own_register(rsp, reg, cycle)
               : rsp->port.dpc_read(rsp->port.context, reg, rsp_port_cycle(rsp, cycle));
}

/* Writing both bits of a pair changes nothing. */
static uint32_t apply_pair(uint32_t bits, uint32_t mask, uint32_t pair)
{
    switch (pair & 3) {
    case PAIR_CLEARS: return bits & ~mask;
    case PAIR_SETS: return bits | mask;
    default: return bits;
    }
}

static void write_status(rsp_t *rsp, uint32_t value)
{
    rsp->status = apply_pair(rsp->status, RCPSIM_SP_HALTED, value >> WRITE_HALT);
    if (value & RCPSIM_SP_CLEAR_BROKE) {
        rsp->status &= ~RCPSIM_SP_BROKE;
    }
    uint32_t interrupt = value >> WRITE_INTERRUPT & 3;
    if (interrupt == PAIR_CLEARS || interrupt == PAIR_SETS) {
        rsp->port.set_interrupt(rsp->port.context, interrupt == PAIR_SETS, rsp_now(rsp));
    }
    uint32_t mask = RCPSIM_SP_SINGLE_STEP;
    for (uint32_t bit = WRITE_SINGLE_STEP; bit <= WRITE_LAST_SIGNAL; bit += 2, mask <<= 1) {
        rsp->status = apply_pair(rsp->status, mask, value >> bit);
    }
}

static void notify_access(rsp_t *rsp, rcpsim_event_kind_t kind, uint32_t reg, uint32_t value,
                          uint32_t pc, bool by_host)
{
    if (rsp_observes(rsp, kind)) {
        RSP_SEND(rsp, kind, rsp_now(rsp), access, reg, value, pc, by_host);
    }
}

static void write_register(rsp_t *rsp, uint32_t reg, uint32_t value, uint32_t pc, bool by_host)
{
    uint64_t cycle = rsp_now(rsp);
    rsp_catch_up(rsp, cycle);
    notify_access(rsp, RCPSIM_EVENT_REGISTER_WRITE, reg, value, pc, by_host);
    rsp->poll.epoch += by_host || reg > RCPSIM_SP_DRAM_ADDR;
    if (reg <= RCPSIM_SP_WR_LEN) {
        rsp_dma_write(rsp, reg, value, pc, cycle);
    } else if (reg == RCPSIM_SP_STATUS) {
        write_status(rsp, value);
    } else if (reg == RCPSIM_SP_SEMAPHORE) {
        rsp->semaphore = false;
    } else if (reg >= RCPSIM_DPC_START) {
        rsp->port.dpc_write(rsp->port.context, reg, value, rsp_port_cycle(rsp, cycle));
    }
}

static void note_halt(rsp_t *rsp, const rsp_op_t *op)
{
    rsp->halt_pc = op->pc;
    rsp->halt_word = op->word;
    rsp_end_slice(rsp);
}

static void deliver(rsp_t *rsp, const rsp_op_t *op, uint32_t reg, uint32_t value)
{
    rsp->semaphore |= reg == RCPSIM_SP_SEMAPHORE;
    rsp->poll.last_values[reg] = value;
    rsp->scalar[op->rt] = op->rt ? value : 0;
}

NEVER_INLINE void read_with_others(rsp_t *rsp, const rsp_op_t *op)
{
    uint32_t reg = op->rd & 15;
    uint64_t cycle = rsp->clock + op->cycle;
    rsp->into_block = op->cycle;
    rsp_catch_up(rsp, cycle);
    uint32_t value = rsp_cop0_value(rsp, reg, cycle);
    deliver(rsp, op, reg, value);
    notify_access(rsp, RCPSIM_EVENT_REGISTER_READ, reg, value, op->pc, false);
    rsp->into_block = 0;
}

void rsp_cop0_read(rsp_t *rsp, const rsp_op_t *op)
{
    uint32_t reg = op->rd & 15;
    uint64_t cycle = rsp->clock + op->cycle;
    if (reg >= RCPSIM_DPC_START || cycle >= rsp->dma.next_cycle ||
        rsp_observes(rsp, RCPSIM_EVENT_REGISTER_READ)) {
        read_with_others(rsp, op);
    } else {
        deliver(rsp, op, reg, own_register(rsp, reg, cycle));
    }
}

NEVER_INLINE void write_with_others(rsp_t *rsp, const rsp_op_t *op)
{
    rsp->into_block = op->cycle;
    write_register(rsp, op->rd & 15, rsp->scalar[op->rt], op->pc, false);
    rsp->into_block = 0;
    if (rsp->status & RCPSIM_SP_HALTED) {
        note_halt(rsp, op);
    }
}

void rsp_cop0_write(rsp_t *rsp, const rsp_op_t *op)
{
    uint32_t reg = op->rd & 15;
    if (reg > RCPSIM_SP_DRAM_ADDR || rsp->dma.queued ||
        rsp_observes(rsp, RCPSIM_EVENT_REGISTER_WRITE)) {
        write_with_others(rsp, op);
    } else {
        rsp_dma_latch(&rsp->dma, reg, rsp->scalar[op->rt]);
    }
}

void rsp_break(rsp_t *rsp, const rsp_op_t *op)
{
    rsp->status |= RCPSIM_SP_HALTED | RCPSIM_SP_BROKE;
    if (rsp->status & RCPSIM_SP_INTERRUPT_ON_BREAK) {
        rsp->port.set_interrupt(rsp->port.context, true, rsp->clock + op->cycle);
    }
    note_halt(rsp, op);
}

void rsp_finish_halting(rsp_t *rsp)
{
    uint32_t pc = rsp->halt_word ? rsp->halt_pc : rsp->node->pc;
    rsp_cache_move_to(rsp, rsp->node->pc, rsp_pipeline_empty(rsp->node->phase->pipeline.slot));
    rsp->poll.epoch++;
    rsp_notify(rsp,
               &(rcpsim_event_t){.kind = RCPSIM_EVENT_RSP_HALT, .cycle = rsp->clock, .pc = pc});
}

static void finish_waking(rsp_t *rsp)
{
    rsp->halt_word = 0;
    rsp_notify(rsp, &(rcpsim_event_t){
                        .kind = RCPSIM_EVENT_RSP_START, .cycle = rsp->clock, .pc = rsp->node->pc});
}

void rsp_start(rsp_t *rsp, uint32_t pc)
{
    rsp_cache_move_to(rsp, pc & RSP_PC_MASK, rsp_pipeline_empty(RSP_NO_SLOT));
    rsp->status &= ~(RCPSIM_SP_HALTED | RCPSIM_SP_BROKE);
    rsp->announced = RSP_UNANNOUNCED;
    rsp->poll.epoch++;
    finish_waking(rsp);
}

uint32_t rsp_peek(const rsp_t *rsp, uint32_t reg)
{
    return own_register(rsp, reg & 7, rsp_now(rsp));
}

void rsp_poke(rsp_t *rsp, uint32_t reg, uint32_t value)
{
    bool was_halted = rsp_halted(rsp);
    write_register(rsp, reg & 7, value, rsp->node->pc, true);
    if (was_halted && !rsp_halted(rsp)) {
        finish_waking(rsp);
    } else if (!was_halted && rsp_halted(rsp)) {
        rsp_finish_halting(rsp);
    }
}

bool rsp_take_semaphore(rsp_t *rsp)
{
    bool was_free = !rsp->semaphore;
    rsp->semaphore = true;
    rsp->poll.epoch += was_free;
    return was_free;
}
