#pragma once

#include "cli/input.h"

/* Finds what is wrong with --save, --print and --capture before a long run rather than after it. */
rcpsim_result_t cli_input_check_outputs(const cli_input_t *input, const rcpsim_job_t *job,
                                        rcpsim_error_t *error);
