/* Counts the blocks that run. Only when asked are the counts shared out among instructions, which
 * is what makes profiling cheap. */
#pragma once

#include "host/analysis/profile/commands.h"
#include "host/analysis/profile/counter.h"

/* More than the blocks in a turn of a waiting loop. */
enum { RECENT_BLOCKS = 128 };

typedef struct {
    rcpsim_issue_t *issues;
    uint32_t count;
    uint16_t first_pc, last_pc;
    counter_t *counters; /* latest first */
} block_t;

/* Start it zeroed, but for `sites` and `commands`. */
typedef struct {
    rcpsim_cost_t total;
    sites_t *sites;
    commands_t *commands;
    calls_t calls;

    /* By id: */
    block_t *defined;
    counter_t **bound;   /* for the code now in IMEM, or NULL */
    uint32_t *bound_ids; /* not by id: those of `bound` that are set */
    uint32_t id_count, bound_count;

    counter_t *all;
    uint32_t counter_count;

    counter_t *recent[RECENT_BLOCKS]; /* a ring */
    uint32_t recent_count;
    uint32_t repeated_count; /* the latest this many ran `repeats` times over */
    uint64_t repeats;
    bool has_waited; /* in the latest block */
} blocks_t;

void blocks_free(blocks_t *blocks);

/* For BLOCK_DEFINED and BLOCKS events. */
void blocks_define(blocks_t *blocks, const rcpsim_event_t *event);
void blocks_count(blocks_t *blocks, const rcpsim_event_t *event);
/* The latest `turn_length` instructions, with their repeats, turn out to have been waiting. */
void blocks_waited(blocks_t *blocks, rcpsim_cause_t cause, uint32_t turn_length);
/* IMEM may be about to hold other code. */
void blocks_unbind(blocks_t *blocks);
/* Moves the counts to the sites. */
void blocks_share_out(blocks_t *blocks);
