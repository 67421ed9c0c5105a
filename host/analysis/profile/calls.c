#include "host/analysis/profile/calls.h"

#include <rcpsim/util/array.h>

#include <stdlib.h>

enum { CALLS_MAX = 4096 };

void calls_free(calls_t *calls)
{
    free(calls->items);
}

void calls_unwind(calls_t *calls, uint32_t depth, const rcpsim_cost_t *total)
{
    while (calls->depth > depth) {
        const call_frame_t *frame = &calls->frames[--calls->depth];
        cost_add_between(&calls->items[frame->call].cost, &frame->before, total);
    }
}

bool calls_return(calls_t *calls, uint32_t pc, const rcpsim_cost_t *total)
{
    for (uint32_t depth = calls->depth; depth-- > 0;) {
        if (calls->frames[depth].return_pc == pc) {
            calls_unwind(calls, depth, total);
            return true;
        }
    }
    return false;
}

static bool is_call(const calls_t *calls, uint32_t index, uint32_t from, uint32_t to)
{
    return index < calls->count && calls->items[index].from == from && calls->items[index].to == to;
}

static bool find_call(calls_t *calls, sites_t *sites, uint32_t from, uint32_t to, uint32_t *index)
{
    for (*index = 0; *index < calls->count; ++*index) {
        if (is_call(calls, *index, from, to)) {
            return true;
        }
    }
    if (calls->count == CALLS_MAX) {
        return false;
    }
    if (!array_grow(&calls->items, calls->count, sizeof *calls->items)) {
        sites->out_of_memory = true;
        return false;
    }
    calls->items[calls->count++] = (rcpsim_profile_call_t){.from = from, .to = to};
    return true;
}

void calls_enter(calls_t *calls, sites_t *sites, uint32_t from, uint32_t to, uint32_t *hint,
                 const rcpsim_cost_t *total)
{
    uint32_t return_pc = (sites->items[from].pc + 8) % RCPSIM_SP_MEMORY_SIZE;
    /* An earlier call from the same place never returned. */
    calls_return(calls, return_pc, total);
    if (!is_call(calls, *hint, from, to) && !find_call(calls, sites, from, to, hint)) {
        return;
    }
    if (calls->depth == CALL_DEPTH_MAX) {
        calls_unwind(calls, 0, total);
    }
    calls->items[*hint].count++;
    call_frame_t *frame = &calls->frames[calls->depth++];
    frame->call = *hint;
    frame->return_pc = return_pc;
    frame->before = *total;
}
