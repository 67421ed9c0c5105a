/* The changes as a patch to the author's source. */
#pragma once

#include "host/analysis/optimize/source.h"

#include <rcpsim/optimize.h>

/* Fills in the result's `patch` and `patch_folder`. */
rcpsim_result_t patch_write(const source_t *source, rcpsim_optimization_t *result,
                            rcpsim_error_t *error);
