/* Each command's distinct paths through the microcode. */
#pragma once

#include "profile/run.h"

/* Runs the job again, and makes the array `profile.paths`. */
rcpsim_result_t profile_paths(const profile_run_t *run, json_t **rows, rcpsim_error_t *error);
/* With the `most` commonest paths of each command. */
void profile_print_paths(const json_t *rows, size_t most);
