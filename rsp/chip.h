/* The chip's state, and what its parts share. Only rsp/ includes this. */
#pragma once

#include "rsp/cache.h"
#include "rsp/dma.h"
#include "rsp/poll.h"
#include "rsp/rsp.h"
#include "rsp/vector/unit.h"

#include <string.h>
#include <sys/param.h>

#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define NEVER_INLINE static __attribute__((noinline))

#define RSP_PC_MASK 0xFFCu
/* The most bytes that translated code reads or writes at one address. */
#define RSP_ACCESS_SIZE_MAX 16u
#define RSP_BLOCK_LOG_SIZE 16384u
/* The most by which a run passes its limit, to finish a pair that stalls. */
#define RSP_OVERRUN_CYCLES 5u

/* Which events the next instruction has already sent, so that a paused run sends none twice. */
typedef enum { RSP_UNANNOUNCED, RSP_WATCH_SENT, RSP_INSTRUCTION_SENT } rsp_announced_t;

struct rsp {
    uint32_t scalar[32];
    rsp_node_t *node;      /* the next instruction */
    uint64_t clock;        /* the last cycle spent by blocks that have ended */
    uint64_t instructions; /* likewise */
    uint64_t deadline;     /* a chain of blocks starts none that would reach this cycle */
    uint32_t into_block;   /* during a COP0 access, the cycles from `clock` to it */
    uint32_t target;       /* of the latest branch taken */
    bool taken;            /* by the block that is running */
    rsp_vector_unit_t vu;

    uint32_t status; /* but for its DMA bits */
    bool semaphore;
    bool waits_for_host; /* within rsp_wait */
    bool may_lag;        /* within rsp_wait_outwardly */
    bool paused, translates;
    uint32_t hot_runs;    /* after which a block is translated */
    int64_t warm_up_left; /* instructions to interpret before any is */
    bool rdp_busy, lockstep;
    rsp_announced_t announced;
    uint32_t halt_pc, halt_word;
    uint64_t port_cycle; /* the latest that the port has been given */
    uint64_t uncounted_cycles, uncounted_instructions;
    rsp_port_t port;
    rsp_handler_t *handlers[OP_COUNT];
    rsp_dma_t dma;
    rsp_poll_t poll;
    rsp_divide_tables_t divide_tables;

    /* Translated code keeps a copy of the first bytes after the last, for accesses that wrap. */
    _Alignas(16) uint8_t dmem[RSP_MEMORY_SIZE + RSP_ACCESS_SIZE_MAX];
    /* There is always such a copy here, for blocks that wrap. */
    uint8_t imem[RSP_MEMORY_SIZE + RSP_BLOCK_REACH];
    /* For each DMEM address: 255 where an access may meet DMA or the RDP, else the bytes by which
     * the largest access would pass the end. */
    uint8_t guards[RSP_MEMORY_SIZE];
    uint8_t loaded[2 * RSP_MEMORY_SIZE / 8];
    uint32_t origins[RSP_MEMORY_SIZE / 4];

    /* A copy of the chip has nothing from here on. */
    rcpsim_event_mask_t observed_kinds;
    rsp_observer_t *observer;
    void *observer_user;
    rcpsim_filter_t *filter;
    const rsp_block_t *filtered_block; /* the one that is running */
    struct rsp_jit *jit;
    rsp_rest_t rest;
    uint64_t code_version; /* changes whenever a single instruction is unbound */
    uint32_t watch_count;
    uint16_t watches[RSP_MEMORY_SIZE / 4];
    uint32_t logged_blocks;
    uint32_t block_log[RSP_BLOCK_LOG_SIZE];
    rsp_cache_t cache;
};

static inline uint8_t *rsp_memory_at(rsp_t *rsp, uint32_t offset)
{
    return (offset & RSP_IMEM ? rsp->imem : rsp->dmem) + offset % RSP_MEMORY_SIZE;
}

/* Call after a write to IMEM from `offset` on. */
static inline void rsp_mirror_imem(rsp_t *rsp, uint32_t offset)
{
    if (offset % RSP_MEMORY_SIZE < RSP_BLOCK_REACH) {
        memcpy(rsp->imem + RSP_MEMORY_SIZE, rsp->imem, RSP_BLOCK_REACH);
    }
}

static inline uint32_t rsp_imem_word(const rsp_t *rsp, uint32_t pc)
{
    const uint8_t *bytes = rsp->imem + (pc & RSP_PC_MASK);
    return (uint32_t)bytes[0] << 24 | bytes[1] << 16 | bytes[2] << 8 | bytes[3];
}

static inline uint64_t rsp_now(const rsp_t *rsp)
{
    return rsp->clock + rsp->into_block;
}

static inline void rsp_catch_up(rsp_t *rsp, uint64_t cycle)
{
    if (cycle >= rsp->dma.next_cycle) {
        rsp_dma_advance(rsp, cycle);
    }
}

/* DMA can be a few cycles ahead, when it has replaced an instruction that was waiting to issue. */
static inline uint64_t rsp_port_cycle(rsp_t *rsp, uint64_t cycle)
{
    rsp->port_cycle = MAX(cycle, rsp->port_cycle);
    return rsp->port_cycle;
}

static inline void rsp_sync_rdp(rsp_t *rsp, uint64_t cycle)
{
    rsp->port.sync(rsp->port.context, rsp_port_cycle(rsp, cycle));
}

/* Makes a chain of blocks return to the run loop at the end of the present block. */
static inline void rsp_end_slice(rsp_t *rsp)
{
    rsp->deadline = 0;
}

static inline bool rsp_observes(const rsp_t *rsp, rcpsim_event_kind_t kind)
{
    return rsp->observed_kinds & RCPSIM_EVENT_BIT(kind);
}

static inline bool rsp_is_watched(const rsp_t *rsp, const rsp_node_t *node)
{
    return rsp->watch_count && rsp->watches[node->pc / 4];
}

/* Whether an observer must see every instruction. */
static inline bool rsp_is_stepping(const rsp_t *rsp)
{
    return rsp_observes(rsp, RCPSIM_EVENT_INSTRUCTION) && !rsp->filter;
}

/* Sends the blocks that have run. */
void rsp_flush_blocks(rsp_t *rsp);

static inline void rsp_notify(rsp_t *rsp, const rcpsim_event_t *event)
{
    if (rsp_observes(rsp, event->kind)) {
        if (rsp->logged_blocks) {
            rsp_flush_blocks(rsp);
        }
        rsp->observer(rsp->observer_user, event);
    }
}

/* Sends an event whose `member` is the rest. Clearing a whole event would take longer than most
 * observers do. */
#define RSP_SEND(rsp, event_kind, event_cycle, member, ...)   \
    do {                                                      \
        rcpsim_event_t sent;                                  \
        sent.kind = (event_kind);                             \
        sent.cycle = (event_cycle);                           \
        sent.member = (__typeof__(sent.member)){__VA_ARGS__}; \
        rsp_notify(rsp, &sent);                               \
    } while (0)

/* Unlike other events it may overtake the blocks that have run, which keeps it cheap. */
static inline void rsp_announce_watch(rsp_t *rsp, const rsp_node_t *node)
{
    rsp->announced = RSP_WATCH_SENT;
    if (rsp_observes(rsp, RCPSIM_EVENT_WATCH)) {
        rcpsim_event_t event;
        event.kind = RCPSIM_EVENT_WATCH;
        event.cycle = rsp->clock;
        event.watch.pc = node->pc;
        event.watch.in_taken_slot = node->phase->pipeline.slot == RSP_TAKEN_SLOT;
        rsp->observer(rsp->observer_user, &event);
    }
}

/* Any COP0 register, without side effects. DMA must have caught up with `cycle`. */
uint32_t rsp_cop0_value(rsp_t *rsp, uint32_t reg, uint64_t cycle);
/* MFC0, MTC0 and BREAK, within the block that started after rsp->clock. */
void rsp_cop0_read(rsp_t *rsp, const rsp_op_t *op);
void rsp_cop0_write(rsp_t *rsp, const rsp_op_t *op);
void rsp_break(rsp_t *rsp, const rsp_op_t *op);
/* Empties the pipeline of a chip that has just halted, and tells the observer. */
void rsp_finish_halting(rsp_t *rsp);
