/* One pass through a loop, a routine or a command, cycle by cycle. */
#pragma once

#include "profile/run.h"

#define PROFILE_WORST_PASS UINT64_MAX

/* Makes the object `timeline`, for pass `number` (as for pass_record) through `label`, which may
 * also be the name of a function or a command, FILE:LINE or an IMEM offset. */
rcpsim_result_t profile_timeline(const profile_run_t *run, const char *label, uint64_t number,
                                 json_t **timeline, rcpsim_error_t *error);
void profile_print_timeline(const json_t *timeline);
