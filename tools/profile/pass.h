/* Records one pass through a loop, a routine or a command, by running the job again. */
#pragma once

#include "profile/run.h"

enum { PASS_STEPS_MAX = 4096 };

/* An instruction, or all the turns of a waiting loop. */
typedef struct {
    rcpsim_issue_t issue;
    uint32_t origin;
    uint64_t cycles;
    uint32_t polled; /* if it is a loop, bit n for each rcpsim_register_t read */
} pass_step_t;

typedef struct {
    uint64_t number; /* from 1 */
    uint64_t cycles;
    const char *ending; /* such as "comes round again" */
    pass_step_t steps[PASS_STEPS_MAX];
    uint32_t count;
} pass_t;

typedef struct {
    const rcpsim_profile_command_t *command; /* or if NULL: */
    uint32_t instruction;
    uint64_t passes;
} pass_start_t;

/* For a `number` of 0, takes a pass of the commonest length among some from the middle of the run.
 */
rcpsim_result_t pass_record(const profile_run_t *run, const pass_start_t *start, uint64_t number,
                            pass_t *pass, rcpsim_error_t *error);
