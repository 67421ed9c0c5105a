/* The Reality Signal Processor: scalar and vector units, DMEM, IMEM, DMA and COP0 registers 0 to 7.
 *
 *     host --- rsp_run, rsp_poke, rsp_write_memory ---> +-----+ --- rsp_port_t ---> RDRAM, the DPC
 *          <------------- rsp_observer_t -------------- +-----+
 *
 * Time is absolute, in RCP cycles. The chip's clock is the last cycle spent, so the first
 * instruction after a start at cycle n issues in cycle n + 1. */
#pragma once

#include <rcpsim/timing.h>
#include <rcpsim/types.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define RSP_MEMORY_SIZE RCPSIM_SP_MEMORY_SIZE
#define RSP_IMEM 0x1000u /* DMEM and IMEM share one range of offsets, DMEM first */
#define RSP_NEVER UINT64_MAX
#define RSP_TICKS_PER_CYCLE 0x10000u

typedef struct rsp rsp_t;

/* --- Settings --- */

typedef enum {
    RSP_DMA_SETUP,
    RSP_DMA_PER_8_BYTES,
    RSP_DMA_READ_BURST,
    RSP_DMA_WRITE_BURST,
    RSP_DMA_FULL_LEAD,
    RSP_DMA_CONSTANT_COUNT,
} rsp_dma_constant_t;

typedef struct {
    double constants[RSP_DMA_CONSTANT_COUNT]; /* as rsp_dma_constant describes and bounds them */
    bool ideal;            /* 8 bytes a cycle and nothing else, whatever the constants */
    uint32_t time_percent; /* stretches every transfer: 100 as modelled */
} rsp_dma_timing_t;

/* The way to RDRAM. A burst lies within one row. Times are in ticks, and wrap. The answers are
 * delays, on top of the burst's own time. */
typedef struct {
    void *context;
    uint8_t *rdram; /* RCPSIM_RDRAM_SIZE bytes, big-endian */
    /* Called for each burst as the one before it lands, or as its transfer starts. */
    uint64_t (*request)(void *context, uint64_t at, uint32_t address, uint32_t size, bool write);
} rsp_bus_t;

/* The world outside. Every function is required. `reg` is a COP0 index, 8 to 15. The cycles that
 * the RDP is given never decrease. */
typedef struct {
    rsp_bus_t bus;
    void *context;
    uint32_t (*dpc_read)(void *context, uint32_t reg, uint64_t cycle);
    void (*dpc_write)(void *context, uint32_t reg, uint32_t value, uint64_t cycle);
    /* Brings the RDP up to `cycle`, before memory that it shares is touched. */
    void (*sync)(void *context, uint64_t cycle);
    /* The earliest cycle after `cycle` in which a read of START, END, CURRENT or STATUS may give
     * something else than at `cycle`, or RSP_NEVER. Too early an answer costs only speed. */
    uint64_t (*dpc_next_change)(void *context, uint64_t cycle);
    void (*set_interrupt)(void *context, bool raised, uint64_t cycle);
} rsp_port_t;

typedef struct {
    rcpsim_simd_t simd;
    bool eager; /* translates code when it first runs, hot or not: for tests */
    rsp_dma_timing_t dma;
    rsp_port_t port;
} rsp_settings_t;

bool rsp_simd_available(rcpsim_simd_t simd);
rsp_dma_timing_t rsp_dma_timing_default(void);
/* So many cycles in ticks, as `timing` stretches them. */
uint64_t rsp_dma_ticks(const rsp_dma_timing_t *timing, double cycles);
const rcpsim_timing_constant_t *rsp_dma_constant(rsp_dma_constant_t index);

/* --- Life --- */

/* A halted chip at cycle 0, all zeros. NULL when out of memory or the SIMD level is unavailable. */
rsp_t *rsp_create(const rsp_settings_t *settings);
/* A second chip in the same state, on another port, without observer or watches. */
rsp_t *rsp_copy(const rsp_t *rsp, const rsp_port_t *port);
/* Lets `visit` read or replace each part of what a copy takes over, but for pointers. */
typedef void rsp_visitor_t(void *user, void *bytes, size_t size);
void rsp_visit(rsp_t *rsp, rsp_visitor_t *visit, void *user);
void rsp_destroy(rsp_t *rsp);

/* --- Running --- */

typedef enum {
    RSP_HALTED,   /* its DMA may still be under way: see rsp_next_burst */
    RSP_LIMIT,    /* the clock has reached the cycle given, or passed it by a few */
    RSP_PAUSED,   /* by rsp_pause */
    RSP_DEADLOCK, /* it polls registers that only the host could change; it can be run again */
} rsp_stop_t;

/* Sets the PC, empties the pipeline, and clears halt and broke. */
void rsp_start(rsp_t *rsp, uint32_t pc);
/* Runs until the clock reaches `until`. On return DMA has caught up with the clock, and all events
 * so far have been sent. A halted chip returns at once. */
rsp_stop_t rsp_run(rsp_t *rsp, uint64_t until);
/* The same, but a loop that only the host could end is no deadlock: it turns until then. */
rsp_stop_t rsp_wait(rsp_t *rsp, uint64_t until);
/* The same, but it may return RSP_LIMIT sooner, when nothing outside the chip and its memories
 * could tell. That is much quicker when runs are short. It takes the host to have changed nothing
 * that the chip could read since the last such run, unless rsp_notice_host says otherwise. */
rsp_stop_t rsp_wait_outwardly(rsp_t *rsp, uint64_t until);
void rsp_notice_host(rsp_t *rsp);
/* Moves the clock of a halted chip, and its DMA, forward to `cycle`. Earlier cycles are ignored. */
void rsp_sleep_until(rsp_t *rsp, uint64_t cycle);
/* When DMA next moves data, or RSP_NEVER if it is idle. */
uint64_t rsp_next_burst(const rsp_t *rsp);
/* A lower bound on the cycles that its transfers so far take on a console, whatever the timing. */
uint64_t rsp_dma_work(const rsp_t *rsp);
/* From this much work on, each transfer pauses the run. */
void rsp_limit_dma_work(rsp_t *rsp, uint64_t limit);
uint64_t rsp_cycle(const rsp_t *rsp);
bool rsp_halted(const rsp_t *rsp);
/* For observers and port functions: ends rsp_run, at an INSTRUCTION or WATCH event before that
 * instruction, and otherwise soon. Outside rsp_run it does nothing. */
void rsp_pause(rsp_t *rsp);

/* While false, which it is at first, port.sync is not called before DMA bursts. */
void rsp_set_rdp_busy(rsp_t *rsp, bool busy);
/* While true, port.sync is also called before each store to DMEM. */
void rsp_set_lockstep(rsp_t *rsp, bool lockstep);

/* --- State --- */

typedef struct {
    uint64_t cycles; /* awake */
    uint64_t instructions;
    uint64_t dma_wait_cycles, dpc_wait_cycles;
    uint64_t dma_transfers, dma_bytes;
    uint64_t dma_bursts[2];    /* from RDRAM, and to it */
    uint32_t pc;               /* of the instruction that halted it, else of the next */
    uint32_t halt_word;        /* the instruction that halted it; 0 if none did, or it runs */
    uint32_t polled_registers; /* after RSP_DEADLOCK: bit n for COP0 register n */
} rsp_counters_t;

/* Console byte order. The range must lie within 0 to 0x2000. */
void rsp_read_memory(const rsp_t *rsp, uint32_t offset, void *bytes, size_t size);
void rsp_write_memory(rsp_t *rsp, uint32_t offset, const void *bytes, size_t size);
/* Copies from RDRAM to the start of IMEM as DMA would, but at once and with no events. Both numbers
 * are multiples of 8, and the range lies within both memories. */
void rsp_load_code(rsp_t *rsp, uint32_t rdram_address, uint32_t size);
/* DMEM in console byte order, to read, for as long as the chip lives. */
const uint8_t *rsp_dmem(const rsp_t *rsp);
/* Whether rsp_write_memory or DMA ever set the byte. */
bool rsp_was_loaded(const rsp_t *rsp, uint32_t offset);
/* The RDRAM address that the IMEM word at `pc` came from, or RCPSIM_NO_ORIGIN. */
uint32_t rsp_code_origin(const rsp_t *rsp, uint32_t pc);

/* COP0 registers 0 to 7, for the host. A peek has no side effect. A poke sends REGISTER_WRITE, and
 * RSP_START or RSP_HALT if it wakes or halts the chip. */
uint32_t rsp_peek(const rsp_t *rsp, uint32_t reg);
void rsp_poke(rsp_t *rsp, uint32_t reg, uint32_t value);
/* False if it was taken already. */
bool rsp_take_semaphore(rsp_t *rsp);

void rsp_get_registers(const rsp_t *rsp, rcpsim_rsp_registers_t *registers);
void rsp_set_registers(rsp_t *rsp, const rcpsim_rsp_registers_t *registers);
uint32_t rsp_scalar(const rsp_t *rsp, uint32_t index);
const uint16_t *rsp_vector(const rsp_t *rsp, uint32_t index);

void rsp_get_counters(const rsp_t *rsp, rsp_counters_t *counters);
void rsp_reset_counters(rsp_t *rsp);

/* --- Events: it sends REGISTER_WRITE for its own writes, and for rsp_poke --- */

typedef void rsp_observer_t(void *user, const rcpsim_event_t *event);

/* Sends INSTRUCTION events only for what `filter` picks; NULL for all. Call it between runs. */
void rsp_set_filter(rsp_t *rsp, rcpsim_filter_t *filter);
/* Replaces the one observer; `kinds` is a mask of RCPSIM_EVENT_BIT. Call it between runs. After
 * each call every block is defined afresh, so call it whenever a new listener joins. With
 * INSTRUCTION in the mask and no filter, port.sync is called before each instruction while the RDP
 * is busy. */
void rsp_observe(rsp_t *rsp, rcpsim_event_mask_t kinds, rsp_observer_t *observer, void *user);
/* Adds or removes one watch. Watches on the same word are counted. */
void rsp_watch(rsp_t *rsp, uint32_t pc, bool watched);
