/* The flags of `rcpsim profile`. */
#pragma once

#include "cli/input.h"
#include "profile/budget.h"

typedef enum { EXPORT_CALLGRIND, EXPORT_TRACE, EXPORT_HTML, EXPORT_COUNT } profile_export_t;

typedef struct {
    cli_input_t input;
    rcpsim_tracker_options_t tracker;
    bool json, hashes;
    size_t top;      /* 0 if not given */
    uint32_t tables; /* bit n for each profile_table_t */
    bool paths;      /* a table that takes a second run */
    bool annotate;
    const char *annotated_function, *timeline;
    uint64_t pass;
    const char *baseline;
    profile_budget_t *budgets;
    size_t budget_count;
    const char *exports[EXPORT_COUNT];
} profile_options_t;

/* Ends the program on a mistake. `options` starts zeroed. */
void profile_parse_options(int argc, char **argv, profile_options_t *options);
void profile_free_options(profile_options_t *options);
