#include "host/analysis/dlist/pending.h"

#include <rcpsim/util/array.h>

#include <sys/param.h>

enum { RUNS_MAX = 65536, SEARCH_MAX = 4096 };

static bool make_room(pending_runs_t *pending)
{
    if (2 * pending->first <= pending->room && pending->room < RUNS_MAX &&
        array_grow(&pending->runs, pending->room, sizeof *pending->runs)) {
        pending->room++;
    } else if (pending->room > 0) {
        uint32_t gone = MAX(pending->first, (pending->room + 1) / 2);
        pending->first = 0;
        pending->end -= gone;
        memmove(pending->runs, pending->runs + gone, pending->end * sizeof *pending->runs);
    }
    return pending->end < pending->room;
}

void pending_free(pending_runs_t *pending)
{
    free(pending->runs);
}

void pending_add(pending_runs_t *pending, uint32_t address, uint32_t size,
                 const rcpsim_list_command_t *command, bool inferred)
{
    if (pending->end == pending->room && !make_room(pending)) {
        return;
    }
    pending_run_t *run = &pending->runs[pending->end++];
    run->address = address;
    run->size = size;
    run->inferred = inferred;
    run->has_command = command != NULL;
    if (command) {
        run->command = *command;
    }
}

const pending_run_t *pending_take(pending_runs_t *pending, uint32_t address, uint32_t size)
{
    uint32_t end = MIN(pending->end, pending->first + SEARCH_MAX);
    for (uint32_t index = pending->first; index < end; index++) {
        const pending_run_t *run = &pending->runs[index];
        if (address - run->address < run->size) {
            pending->first = index + (address + size >= run->address + run->size);
            return run;
        }
    }
    return NULL;
}
