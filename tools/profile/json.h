#pragma once

#include "profile/run.h"

/* These take a flag for each function, or NULL for all, and leave out the others' rows. */

/* The object `profile`, without the listing. */
json_t *profile_json(const profile_run_t *run, const bool *functions);
/* The array `instructions`. */
json_t *profile_listing_json(const profile_run_t *run, const bool *functions);
/* A row of `profile.primitives`. */
json_t *profile_primitive_json(const profile_run_t *run, const rcpsim_profile_primitive_t *own);
