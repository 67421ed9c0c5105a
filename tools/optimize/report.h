/* What the optimiser did, as text and as JSON. */
#pragma once

#include "compare/pair.h"

#include <rcpsim/optimize.h>

typedef struct {
    const rcpsim_ucode_t *ucode;
    rcpsim_optimization_t *result;
    const char *newer_source; /* one that was saved after the build was made, or NULL */
    compare_pairs_t pairs;    /* the old build against the new */
    const char *build_path, *patch_path, *listing_path; /* NULL for those not asked for */
} optimize_outcome_t;

void optimize_print(const optimize_outcome_t *outcome);
/* The object `optimize`. */
json_t *optimize_json(const optimize_outcome_t *outcome);
/* The new code of the changes that the patch lacks. */
void optimize_print_listing(FILE *out, const optimize_outcome_t *outcome);
