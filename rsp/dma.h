/* The DMA engine. It runs behind the processor, and catches up before anything could notice. */
#pragma once

#include "rsp/rsp.h"

/* One runs and one waits. A third fits once DMA_FULL has cleared ahead of the second's turn. */
#define RSP_DMA_QUEUE_SIZE 3
#define RSP_DMA_RDRAM_MASK 0xFFFFF8u
#define RSP_DMA_MEMORY_MASK 0x1FF8u

/* In ticks. The pair is for reading from RDRAM and for writing to it. */
typedef struct {
    uint64_t setup, per_8_bytes, burst[2];
} rsp_dma_costs_t;

/* How far a transfer has come. */
typedef struct {
    uint32_t memory_address, rdram_address;
    uint32_t row_left, rows_left; /* bytes of this row, and rows after it */
    uint64_t start_cycle;
    uint64_t elapsed;    /* by the end of the next burst, in ticks */
    uint32_t burst_size; /* of the next; 0 at the end */
} rsp_dma_cursor_t;

typedef struct {
    uint64_t next_cycle;  /* when the next burst lands, or RSP_NEVER */
    uint64_t end_bound;   /* the running transfer ends no sooner */
    uint64_t end_elapsed; /* its ticks in all, with the delays so far */
    uint32_t queued;
    uint32_t code_transfers;                /* how many of those go to IMEM */
    uint32_t memory_latch, rdram_latch;     /* as last written */
    uint32_t final_length;                  /* what the length registers read when idle */
    rcpsim_dma_t queue[RSP_DMA_QUEUE_SIZE]; /* the running one first */
    rsp_dma_cursor_t cursor;
    rsp_dma_costs_t costs;
    uint64_t full_lead;
    uint64_t transfers, bytes, bursts[2];
    uint64_t work, work_limit;
} rsp_dma_t;

void rsp_dma_init(rsp_dma_t *dma, const rsp_dma_timing_t *timing);
/* Lands every burst that ends by `cycle`. */
void rsp_dma_advance(rsp_t *rsp, uint64_t cycle);

/* These need the engine to have caught up with `cycle`. Registers are 0 to 3. */
uint32_t rsp_dma_read(const rsp_dma_t *dma, uint32_t reg);
void rsp_dma_write(rsp_t *rsp, uint32_t reg, uint32_t value, uint32_t pc, uint64_t cycle);
/* Whether `reg`, which can be any, is an address register that has been given `value` already. */
bool rsp_dma_is_latched(const rsp_dma_t *dma, uint32_t reg, uint32_t value);
/* The first later cycle in which DMA_BUSY or DMA_FULL may change, or RSP_NEVER. */
uint64_t rsp_dma_next_flag_change(const rsp_dma_t *dma, uint64_t cycle);

static inline bool rsp_dma_is_full(const rsp_dma_t *dma, uint64_t cycle)
{
    return dma->queued == RSP_DMA_QUEUE_SIZE ||
           (dma->queued == 2 && cycle + dma->full_lead < dma->end_bound);
}

/* All that a write to an address register does, unless DMA_FULL is set. */
static inline void rsp_dma_latch(rsp_dma_t *dma, uint32_t reg, uint32_t value)
{
    if (reg == RCPSIM_SP_MEM_ADDR) {
        dma->memory_latch = value & RSP_DMA_MEMORY_MASK;
    } else if (reg == RCPSIM_SP_DRAM_ADDR) {
        dma->rdram_latch = value & RSP_DMA_RDRAM_MASK;
    }
}

/* Whether a transfer that has not ended writes to any of these bytes of IMEM. */
bool rsp_dma_will_change_code(const rsp_dma_t *dma, uint32_t offset, uint32_t size);
/* Rebuilds the chip's map of DMEM addresses that translated code must not touch unannounced. */
void rsp_dma_reset_guards(rsp_t *rsp);
