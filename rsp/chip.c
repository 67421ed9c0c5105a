/* Making a chip, and the host's view of its state. */
#include "rsp/chip.h"

#include "rsp/execute.h"
#include "rsp/jit/jit.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* Setting up the translator costs about as much as interpreting this many instructions, and
 * translating a block as much as interpreting it this many times. So short runs pay for neither. */
enum { WARM_UP_INSTRUCTIONS = 150000, HOT_RUNS = 96 };

bool rsp_simd_available(rcpsim_simd_t simd)
{
    switch (simd) {
#ifdef RSP_SIMD
    case RCPSIM_SIMD_BASELINE: return true;
#endif
#ifdef RSP_X86_64
    case RCPSIM_SIMD_AVX2: return __builtin_cpu_supports("avx2"); /* every such CPU has MOVBE too */
    case RCPSIM_SIMD_AVX512: return __builtin_cpu_supports("avx512f");
#endif
    default: return simd == RCPSIM_SIMD_BEST || simd == RCPSIM_SIMD_PORTABLE;
    }
}

/* Leaves the large buffers untouched, so that they cost nothing until they are used. */
static rsp_t *allocate_chip(void)
{
    rsp_t *rsp = malloc(sizeof *rsp);
    if (rsp) {
        memset(rsp, 0, offsetof(rsp_t, block_log));
    }
    return rsp;
}

rsp_t *rsp_create(const rsp_settings_t *settings)
{
    rsp_t *rsp = rsp_simd_available(settings->simd) ? allocate_chip() : NULL;
    if (!rsp) {
        return NULL;
    }
    rsp_choose_handlers(rsp, NULL);
#ifdef RSP_SIMD
    if (settings->simd != RCPSIM_SIMD_PORTABLE) {
        rsp_choose_handlers(rsp, rsp_simd_handlers);
        rsp->translates =
            settings->simd != RCPSIM_SIMD_BASELINE && rsp_simd_available(RCPSIM_SIMD_AVX2);
    }
#endif
    rsp->hot_runs = settings->eager ? 0 : HOT_RUNS;
    rsp->warm_up_left = settings->eager ? 0 : WARM_UP_INSTRUCTIONS;
    rsp->port = settings->port;
    rsp->status = RCPSIM_SP_HALTED;
    rsp->poll.epoch = 1;
    memset(rsp->origins, 0xFF, sizeof rsp->origins);
    rsp_dma_init(&rsp->dma, &settings->dma);
    rsp_cache_reset(rsp, 0, rsp_pipeline_empty(RSP_NO_SLOT));
    return rsp;
}

rsp_t *rsp_copy(const rsp_t *rsp, const rsp_port_t *port)
{
    rsp_t *copy = allocate_chip();
    if (copy) {
        memcpy(copy, rsp, offsetof(rsp_t, observed_kinds));
        copy->port = *port;
        copy->warm_up_left = rsp->hot_runs ? WARM_UP_INSTRUCTIONS : 0;
        rsp_cache_reset(copy, rsp->node->pc, rsp->node->phase->pipeline);
    }
    return copy;
}

void rsp_visit(rsp_t *rsp, rsp_visitor_t *visit, void *user)
{
    uint8_t *chip = (uint8_t *)rsp;
    uint32_t pc = rsp->node->pc;
    rsp_pipeline_t pipeline = rsp->node->phase->pipeline;
    visit(user, &pc, sizeof pc);
    visit(user, &pipeline, sizeof pipeline);
    visit(user, rsp->scalar, sizeof rsp->scalar);
    visit(user, chip + offsetof(rsp_t, clock), offsetof(rsp_t, port) - offsetof(rsp_t, clock));
    visit(user, chip + offsetof(rsp_t, dma),
          offsetof(rsp_t, observed_kinds) - offsetof(rsp_t, dma));
    rsp_cache_reset(rsp, pc, pipeline);
}

void rsp_destroy(rsp_t *rsp)
{
    if (rsp) {
        rsp_jit_destroy(rsp->jit);
        free(rsp);
    }
}

uint64_t rsp_cycle(const rsp_t *rsp)
{
    return rsp_now(rsp);
}

bool rsp_halted(const rsp_t *rsp)
{
    return rsp->status & RCPSIM_SP_HALTED;
}

void rsp_set_rdp_busy(rsp_t *rsp, bool busy)
{
    rsp->rdp_busy = busy;
}

void rsp_set_lockstep(rsp_t *rsp, bool lockstep)
{
    if (lockstep != rsp->lockstep) {
        rsp->lockstep = lockstep;
        rsp_dma_reset_guards(rsp);
    }
}

void rsp_read_memory(const rsp_t *rsp, uint32_t offset, void *bytes, size_t size)
{
    for (uint8_t *byte = bytes; size > 0; size--, offset++) {
        *byte++ = (offset & RSP_IMEM ? rsp->imem : rsp->dmem)[offset % RSP_MEMORY_SIZE];
    }
}

void rsp_write_memory(rsp_t *rsp, uint32_t offset, const void *bytes, size_t size)
{
    uint32_t end = offset + size;
    const uint8_t *byte = bytes;
    for (uint32_t at = offset; at < end; at++) {
        *rsp_memory_at(rsp, at) = *byte++;
        rsp->loaded[at / 8] |= 1 << at % 8;
        if (at & RSP_IMEM) {
            rsp->origins[(at - RSP_IMEM) / 4] = RCPSIM_NO_ORIGIN;
        }
    }
    uint32_t code_start = MAX(offset, RSP_IMEM);
    if (end > code_start) {
        rsp_mirror_imem(rsp, code_start);
        rsp_cache_invalidate(rsp, code_start - RSP_IMEM, end - code_start);
    }
}

const uint8_t *rsp_dmem(const rsp_t *rsp)
{
    return rsp->dmem;
}

bool rsp_was_loaded(const rsp_t *rsp, uint32_t offset)
{
    return rsp->loaded[offset / 8 % sizeof rsp->loaded] >> offset % 8 & 1;
}

uint32_t rsp_code_origin(const rsp_t *rsp, uint32_t pc)
{
    return rsp->origins[(pc & RSP_PC_MASK) / 4];
}

void rsp_get_registers(const rsp_t *rsp, rcpsim_rsp_registers_t *registers)
{
    memcpy(registers->scalar, rsp->scalar, sizeof registers->scalar);
    memcpy(registers->vector, rsp->vu.rows, sizeof registers->vector);
    memcpy(registers->accumulator, rsp->vu.rows + RCPSIM_ROW_ACC_HIGH,
           sizeof registers->accumulator);
    registers->vco = rsp_vector_get_flags(&rsp->vu, 0);
    registers->vcc = rsp_vector_get_flags(&rsp->vu, 1);
    registers->vce = rsp_vector_get_flags(&rsp->vu, 2);
    registers->pc = rsp->node->pc;
    memset(registers->reserved, 0, sizeof registers->reserved);
}

void rsp_set_registers(rsp_t *rsp, const rcpsim_rsp_registers_t *registers)
{
    memcpy(rsp->scalar, registers->scalar, sizeof registers->scalar);
    rsp->scalar[0] = 0;
    memcpy(rsp->vu.rows, registers->vector, sizeof registers->vector);
    memcpy(rsp->vu.rows + RCPSIM_ROW_ACC_HIGH, registers->accumulator,
           sizeof registers->accumulator);
    rsp_vector_set_flags(&rsp->vu, 0, registers->vco);
    rsp_vector_set_flags(&rsp->vu, 1, registers->vcc);
    rsp_vector_set_flags(&rsp->vu, 2, registers->vce);
    if ((registers->pc & RSP_PC_MASK) != rsp->node->pc) {
        rsp_cache_move_to(rsp, registers->pc & RSP_PC_MASK, rsp_pipeline_empty(RSP_NO_SLOT));
        rsp->announced = RSP_UNANNOUNCED;
        rsp->poll.epoch++;
    }
}

uint32_t rsp_scalar(const rsp_t *rsp, uint32_t index)
{
    return rsp->scalar[index % 32];
}

const uint16_t *rsp_vector(const rsp_t *rsp, uint32_t index)
{
    return rsp->vu.rows[index % 32];
}

void rsp_get_counters(const rsp_t *rsp, rsp_counters_t *counters)
{
    *counters = (rsp_counters_t){
        .cycles = rsp->clock - rsp->uncounted_cycles,
        .instructions = rsp->instructions - rsp->uncounted_instructions,
        .dma_wait_cycles = rsp->poll.dma_wait_cycles,
        .dpc_wait_cycles = rsp->poll.dpc_wait_cycles,
        .dma_transfers = rsp->dma.transfers,
        .dma_bytes = rsp->dma.bytes,
        .dma_bursts = {rsp->dma.bursts[0], rsp->dma.bursts[1]},
        .pc = rsp->halt_word ? rsp->halt_pc : rsp->node->pc,
        .halt_word = rsp->halt_word,
        .polled_registers = rsp->poll.deadlock_registers,
    };
}

void rsp_reset_counters(rsp_t *rsp)
{
    rsp->uncounted_cycles = rsp->clock;
    rsp->uncounted_instructions = rsp->instructions;
    rsp->poll.dma_wait_cycles = rsp->poll.dpc_wait_cycles = 0;
    rsp->poll.epoch++;
    rsp->dma.transfers = rsp->dma.bytes = rsp->dma.bursts[0] = rsp->dma.bursts[1] = 0;
}

void rsp_observe(rsp_t *rsp, rcpsim_event_mask_t kinds, rsp_observer_t *observer, void *user)
{
    /* Blocks are defined as they are built, and translations log them only if asked to. */
    if (kinds & (RCPSIM_EVENT_BIT(RCPSIM_EVENT_BLOCK_DEFINED) |
                 RCPSIM_EVENT_BIT(RCPSIM_EVENT_BLOCKS)) ||
        rsp_observes(rsp, RCPSIM_EVENT_BLOCKS)) {
        rsp_cache_reset(rsp, rsp->node->pc, rsp->node->phase->pipeline);
    }
    rsp->observed_kinds = observer ? kinds : 0;
    rsp->observer = observer;
    rsp->observer_user = user;
}

void rsp_set_filter(rsp_t *rsp, rcpsim_filter_t *filter)
{
    if (filter != rsp->filter) {
        rsp->filter = filter;
        rsp_cache_reset(rsp, rsp->node->pc, rsp->node->phase->pipeline);
    }
}

void rsp_flush_blocks(rsp_t *rsp)
{
    if (rsp->logged_blocks) {
        rcpsim_event_t event; /* not cleared, as for RSP_SEND */
        event.kind = RCPSIM_EVENT_BLOCKS;
        event.cycle = rsp->clock;
        event.blocks = (__typeof__(event.blocks)){rsp->block_log, rsp->logged_blocks, 1};
        rsp->logged_blocks = 0;
        rsp->observer(rsp->observer_user, &event);
    }
}

void rsp_watch(rsp_t *rsp, uint32_t pc, bool watched)
{
    uint16_t *count = &rsp->watches[(pc & RSP_PC_MASK) / 4];
    if (watched && *count < UINT16_MAX) {
        rsp->watch_count++;
        if (++*count == 1) {
            rsp_cache_invalidate(rsp, pc & RSP_PC_MASK, 4);
            rsp_cache_forget_overlays(rsp);
        }
    } else if (!watched && *count > 0) {
        rsp->watch_count--;
        --*count;
    }
}
