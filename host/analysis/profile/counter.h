/* A block in one overlay, and how often it has run. */
#pragma once

#include "host/analysis/profile/sites.h"

/* The start of an rcpsim_cost_t in narrow numbers, which add in two host instructions. */
typedef int32_t tally_half_t __attribute__((vector_size(16)));
typedef union {
    struct {
        tally_half_t low, high;
    };
    struct {
        int32_t cycles, instructions;
        int32_t by_cause[PIPELINE_CAUSES];
    };
} block_tally_t;

/* What a block ends in. If it is split, a jump and its delay slot are in different blocks. */
enum { ENDS_IN_CALL = 1, ENDS_IN_COMPUTED_JUMP = 2, ENDS_SPLIT = 4 };

/* An instruction of a block, and the sites that it concerns. */
typedef struct {
    rcpsim_issue_t issue;
    uint32_t site;
    uint32_t pair_first;    /* if it is the second */
    uint32_t scalar_member; /* of its pair, which is the one to wait for a load */
    uint32_t vector_waiter;
    uint32_t waited_for;
} counter_step_t;

enum { COUNTER_ALIGNMENT = 64 };

/* All that counting a run touches is in the first cache line. */
typedef struct counter {
    block_tally_t tally; /* of one run */
    uint64_t runs;
    uint64_t arrivals; /* as a site's */
    uint8_t ending;
    bool after_taken_branch;
    uint16_t first_pc, return_pc, call_hint;
    uint32_t first_site, jump_site;

    bool is_recent;
    uint32_t first_origin, last_origin;
    struct counter *next_of_block, *next;
    uint64_t waiting_runs[WAIT_CAUSES]; /* among `runs` */
    int64_t split_pairs;                /* see split_pair in blocks.c */
    counter_step_t steps[];
} counter_t;

/* For these instructions in the code that IMEM now holds. The caller frees it. NULL when out of
 * memory. */
counter_t *counter_create(sites_t *sites, const rcpsim_issue_t *issues, uint32_t count);
/* Moves its counts to the sites. */
void counter_share_out(counter_t *counter, sites_t *sites);
