#include "host/analysis/profile/calls.h"

#include <rcpsim/util/array.h>

#include <stdlib.h>

enum { CALLS_MAX = 4096 };

void calls_free(calls_t *calls)
{
    free(calls->items);
}

bool calls_find(calls_t *calls, sites_t *sites, uint32_t from, uint32_t to, uint16_t *index)
{
    for (*index = 0; *index < calls->count; ++*index) {
        if (calls_is(calls, *index, from, to)) {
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
