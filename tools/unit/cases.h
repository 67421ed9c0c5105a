/* A file of test cases. docs/debugging.md gives its form. */
#pragma once

#include "cli/input.h"

typedef struct {
    const char *name;
    uint32_t line;
    const char *call, *after; /* NULL for the command line's */
    uint64_t most_cycles;     /* 0 for any */
    cli_strings_t set, expect;
} unit_case_t;

typedef struct {
    char *text; /* that the cases point into */
    unit_case_t shared;
    unit_case_t *items; /* each begins as a copy of `shared` */
    size_t count;
} unit_cases_t;

/* Start them zeroed, and free them even after a failure. */
rcpsim_result_t cases_read(unit_cases_t *cases, const char *path, rcpsim_error_t *error);
void cases_free(unit_cases_t *cases);
