/* The chip's state, shared by the files that make it up. */
#pragma once

#include "rdp/cost.h"
#include "rdp/rdp.h"
#include "rdp/render/render.h"
#include "rdp/traffic.h"

/* A power of two, and the most that rdp.fetch_ahead allows. */
#define RDP_BUFFER_SLOTS 64u

/* The range of memory that commands come from, and the one that waits to follow it. */
typedef struct {
    uint32_t start, end; /* the registers, as last written */
    bool start_valid, end_valid;
    uint32_t current, limit;
} rdp_transfer_t;

typedef struct {
    uint64_t word;
    uint32_t address;
    bool from_dmem;
} rdp_slot_t;

/* Words that have been fetched and not yet run. */
typedef struct {
    rdp_slot_t slots[RDP_BUFFER_SLOTS];
    uint32_t head, count;
    uint32_t capacity, refill_room;
    uint32_t arriving; /* words asked for */
    uint64_t arrival;  /* when they will be here; RDP_NEVER if there are none */
} rdp_buffer_t;

struct rdp {
    rdp_port_t port;
    render_t *render;
    cost_model_t cost;
    traffic_t traffic;
    cost_tally_t tally;
    uint64_t now;
    uint64_t quiet_until; /* before which only time passes, unless a register is written */

    rdp_transfer_t transfer;
    rdp_buffer_t buffer;
    bool xbus, frozen, flush, pipe_busy;
    uint32_t clock_count, buffer_count, pipe_count, tmem_count;

    /* The latest command. */
    uint64_t words[RCPSIM_RDP_COMMAND_WORDS_MAX];
    rdp_slot_t first_slot;
    uint64_t index, offset;
    bool executing, loading, syncing;
    bool on_the_bus;      /* it has turns still to ask for */
    uint64_t command_end; /* while it has, the soonest that it can be */
    uint64_t next_index, next_offset;
    uint64_t last_arrival;
    rdp_hang_t hang;
    rdp_counters_t counters;
    uint64_t work, work_limit;

    rcpsim_rdp_rewriting_t rewriting;
    uint64_t words_left_out;
    rdp_observer_t *observer;
    void *observer_user;
    rcpsim_event_mask_t observed_kinds;
    bool pausing;
};

static inline bool rdp_is_observed(const rdp_t *rdp, rcpsim_event_kind_t kind)
{
    return rdp->observed_kinds & RCPSIM_EVENT_BIT(kind);
}

/* Makes the waiting START and END the transfer under way. */
static inline void rdp_take_next_transfer(rdp_transfer_t *transfer)
{
    transfer->current = transfer->start;
    transfer->limit = transfer->end;
    transfer->start_valid = false;
    transfer->end_valid = false;
}

static inline uint32_t rdp_bytes_to_fetch(const rdp_transfer_t *transfer)
{
    return transfer->limit > transfer->current ? transfer->limit - transfer->current : 0;
}
