/* One pass through a loop or a routine, cycle by cycle. */
#pragma once

#include "profile/run.h"

/* Makes the object `timeline`, for pass `number` (as for pass_record) through `label`, which may
 * also be a function's name or an IMEM offset. */
rcpsim_result_t profile_timeline(const profile_run_t *run, const char *label, uint64_t number,
                                 json_t **timeline, rcpsim_error_t *error);
void profile_print_timeline(const json_t *timeline);
