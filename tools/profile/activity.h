/* What each unit did over time, in a fixed number of steps that widen as the run grows,
 * and slice by slice for a short run or the worst frame of a long one. */
#pragma once

#include <rcpsim/profile.h>

#include <jansson.h>

typedef struct profile_activity profile_activity_t;

/* Its times count from cycle `start`. */
profile_activity_t *profile_activity_create(uint64_t start);
void profile_activity_free(profile_activity_t *activity);
/* The frame of greatest `weight` is the one that is kept slice by slice. */
void profile_activity_end_frame(profile_activity_t *activity, uint64_t cycle, uint64_t weight);
void profile_activity_add(profile_activity_t *activity, const rcpsim_slice_t *slice);
/* `start`, `detail`, `step` in cycles, and an array with a value for each step up to `cycles` in
 * each other member. */
json_t *profile_activity_json(const profile_activity_t *activity, uint64_t cycles);
