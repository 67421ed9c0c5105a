/* What each unit did over time, in a fixed number of steps that widen as the run grows. */
#pragma once

#include <rcpsim/profile.h>

#include <jansson.h>

typedef struct profile_activity profile_activity_t;

/* The caller frees it. */
profile_activity_t *profile_activity_create(void);
void profile_activity_add(profile_activity_t *activity, const rcpsim_slice_t *slice);
/* `step` in cycles, and an array with a value for each step up to `cycles` in each other member. */
json_t *profile_activity_json(const profile_activity_t *activity, uint64_t cycles);
