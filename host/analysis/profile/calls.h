/* Follows calls and returns. Microcode keeps no stack, so a return is a computed jump to just
 * after a call that is still open. */
#pragma once

#include "host/analysis/profile/sites.h"

#include <string.h>

enum { CALL_DEPTH_MAX = 16 };

typedef struct {
    uint32_t call; /* an index into `items` */
    uint32_t return_pc;
    rcpsim_cost_t before;
} call_frame_t;

/* Start it zeroed. The `total` that each function takes is the running total of the profile. */
typedef struct {
    rcpsim_profile_call_t *items; /* between sites */
    uint32_t count;
    call_frame_t frames[CALL_DEPTH_MAX];
    uint32_t depth;
} calls_t;

void calls_free(calls_t *calls);
/* Finds or adds the item for a call between two sites. False if there is no room. */
bool calls_find(calls_t *calls, sites_t *sites, uint32_t from, uint32_t to, uint16_t *index);

static inline bool calls_is(const calls_t *calls, uint32_t index, uint32_t from, uint32_t to)
{
    return index < calls->count && calls->items[index].from == from && calls->items[index].to == to;
}

/* Ends the open calls, all but the outermost `depth`. */
static inline void calls_unwind(calls_t *calls, uint32_t depth, const rcpsim_cost_t *total)
{
    while (calls->depth > depth) {
        const call_frame_t *frame = &calls->frames[--calls->depth];
        cost_add_between(&calls->items[frame->call].cost, &frame->before, total);
    }
}

/* A computed jump has arrived at `pc`. True if it was a return. */
static inline bool calls_return(calls_t *calls, uint32_t pc, const rcpsim_cost_t *total)
{
    for (uint32_t depth = calls->depth; depth-- > 0;) {
        if (calls->frames[depth].return_pc == pc) {
            calls_unwind(calls, depth, total);
            return true;
        }
    }
    return false;
}

/* `*hint` belongs to the caller, and remembers where this call was last found. */
static inline void calls_enter(calls_t *calls, sites_t *sites, uint32_t from, uint32_t to,
                               uint32_t return_pc, uint16_t *hint, const rcpsim_cost_t *total)
{
    /* An earlier call from the same place never returned. */
    calls_return(calls, return_pc, total);
    if (!calls_is(calls, *hint, from, to) && !calls_find(calls, sites, from, to, hint)) {
        return;
    }
    if (calls->depth == CALL_DEPTH_MAX) {
        calls_unwind(calls, 0, total);
    }
    calls->items[*hint].count++;
    call_frame_t *frame = &calls->frames[calls->depth++];
    frame->call = *hint;
    frame->return_pc = return_pc;
    memcpy(&frame->before, total, offsetof(rcpsim_cost_t, by_cause[RCPSIM_CAUSE_COUNT]));
}
