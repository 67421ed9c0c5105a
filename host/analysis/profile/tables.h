/* Turns what was counted into the arrays of a profile. */
#pragma once

#include "host/analysis/profile/calls.h"

/* Owns what a profile points to. Start it zeroed. */
typedef struct {
    rcpsim_profile_instruction_t *instructions;
    rcpsim_profile_overlay_t *overlays;
    rcpsim_profile_function_t *functions;
    rcpsim_profile_line_t *lines;
    uint32_t instruction_count, overlay_count, function_count, line_count;
    uint64_t *arrivals; /* at each instruction */
    char **names;       /* those that were made up */
    uint32_t name_count;
} tables_t;

/* These are false, or NULL, when out of memory. */

/* Fills in the instructions, their arrivals and the overlays. Stalls and calls then refer to
 * instructions, no longer to sites. */
bool tables_list(tables_t *tables, sites_t *sites, calls_t *calls, const rcpsim_symbols_t *symbols);
/* Then fills in the functions and the lines. */
bool tables_sum(tables_t *tables);
const char *tables_name(tables_t *tables, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

void tables_free(tables_t *tables);
