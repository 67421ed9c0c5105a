/* Limits on cycles, for continuous integration. */
#pragma once

#include "profile/run.h"

typedef struct {
    char name[512];
    uint64_t cycles;
    bool is_share; /* of a frame */
} profile_budget_t;

/* Reads "[NAME=]CYCLES", where CYCLES may be a percentage of a frame. */
bool profile_parse_budget(const char *text, profile_budget_t *budget);
/* Appends a row to the array `budgets`. Fails on a name that means nothing in this run. */
rcpsim_result_t profile_judge_budget(const profile_run_t *run, const profile_budget_t *budget,
                                     json_t *budgets, rcpsim_error_t *error);
bool profile_budgets_hold(const json_t *budgets);
void profile_print_budgets(const json_t *budgets);
