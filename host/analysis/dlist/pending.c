#include "host/analysis/dlist/pending.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 256, CAPACITY_MAX = 65536, SEARCH_MAX = 4096 };

static pending_run_t *run_at(const pending_t *pending, uint32_t index)
{
    return &pending->runs[(pending->first + index) & (pending->capacity - 1)];
}

static void forget(pending_t *pending, uint32_t count)
{
    pending->first = (pending->first + count) & (pending->capacity - 1);
    pending->count -= count;
}

static bool grow(pending_t *pending)
{
    uint32_t capacity = pending->capacity ? 2 * pending->capacity : FIRST_CAPACITY;
    pending_run_t *runs =
        capacity <= CAPACITY_MAX ? realloc(pending->runs, capacity * sizeof *runs) : NULL;
    if (!runs) {
        return false;
    }
    memcpy(runs + pending->capacity, runs, pending->first * sizeof *runs);
    pending->runs = runs;
    pending->capacity = capacity;
    return true;
}

void pending_free(pending_t *pending)
{
    free(pending->runs);
}

void pending_add(pending_t *pending, uint32_t address, uint32_t size,
                 const rcpsim_list_command_t *command, bool inferred)
{
    if (pending->count == pending->capacity && !grow(pending)) {
        if (pending->count == 0) {
            return;
        }
        forget(pending, 1);
    }
    pending_run_t *run = run_at(pending, pending->count++);
    run->address = address;
    run->size = size;
    run->inferred = inferred;
    run->has_command = command != NULL;
    if (command) {
        run->command = *command;
    }
}

const pending_run_t *pending_take(pending_t *pending, uint32_t address, uint32_t size)
{
    for (uint32_t index = 0; index < pending->count && index < SEARCH_MAX; index++) {
        const pending_run_t *run = run_at(pending, index);
        if (address - run->address < run->size) {
            forget(pending, index + (address + size >= run->address + run->size));
            return run;
        }
    }
    return NULL;
}
