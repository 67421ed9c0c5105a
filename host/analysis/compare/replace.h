/* Other code in the place of a microcode that is already in a console's memory. */
#pragma once

#include <rcpsim/compare.h>

/* As rcpsim_job_prepare, for the first or the second job of a comparison. */
rcpsim_result_t replace_prepare(const rcpsim_job_t *job, int side,
                                const rcpsim_compare_options_t *options, rcpsim_console_t **console,
                                rcpsim_error_t *error);
