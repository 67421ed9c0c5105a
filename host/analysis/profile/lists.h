/* The costs of display lists. */
#pragma once

#include "host/analysis/profile/cost.h"

#include <rcpsim/util/map.h>

/* The row for start-up, and for the lists past the limit on their number. */
enum { NO_LIST_ROW = 0 };

/* Start it zeroed. */
typedef struct {
    rcpsim_profile_list_t *rows;
    uint32_t count;
    map_t row_of_address;
    rcpsim_cost_t before; /* the running total where the present list took over */
    bool out_of_memory;
} lists_t;

/* False when out of memory. */
bool lists_open(lists_t *lists);
void lists_close(lists_t *lists);

/* `command` may be NULL. */
uint32_t lists_row_of(lists_t *lists, const rcpsim_list_command_t *command);
/* The RSP leaves the list of `row`. */
void lists_leave(lists_t *lists, uint32_t row, const rcpsim_cost_t *total);
