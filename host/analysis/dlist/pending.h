/* RDP commands that have left DMEM and that the RDP has yet to start, with their producers. */
#pragma once

#include <rcpsim/dlist.h>

typedef struct {
    uint32_t address, size; /* in RDRAM, or from RCPSIM_DMEM on */
    bool inferred;
    bool has_command;
    rcpsim_list_command_t command;
} pending_run_t;

/* Start it zeroed. */
typedef struct {
    pending_run_t *runs; /* those before `first` are forgotten */
    uint32_t first, end, room;
} pending_runs_t;

void pending_free(pending_runs_t *pending);
/* `command` may be NULL. When there is no room, the older half is forgotten. */
void pending_add(pending_runs_t *pending, uint32_t address, uint32_t size,
                 const rcpsim_list_command_t *command, bool inferred);
/* The oldest run that holds `address`, until the next call; or NULL. Forgets everything up to the
 * end of these `size` bytes. */
const pending_run_t *pending_take(pending_runs_t *pending, uint32_t address, uint32_t size);
