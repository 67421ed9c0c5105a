/* The source lines of one change, anew. */
#pragma once

#include "host/analysis/optimize/source.h"

#include <rcpsim/optimize.h>

#include <stdio.h>

/* Prints what takes the place of the lines from the change's first word to its last. */
void rewrite_change(FILE *out, const source_t *source, const rcpsim_optimization_t *result,
                    const rcpsim_change_t *change);
