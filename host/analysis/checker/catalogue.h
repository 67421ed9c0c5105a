/* Every group of checks, in the order of the catalogue. */
#pragma once

#include "host/analysis/check/group.h"

/* NULL past the last. */
const check_group_t *check_group_at(size_t index);
