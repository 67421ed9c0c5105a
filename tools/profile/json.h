#pragma once

#include "profile/run.h"

/* The object `profile`. With `instructions`, it holds the listing too. */
json_t *profile_json(const profile_run_t *run, bool instructions);
