/* The checks that follow the RSP's instructions and transfers. */
#pragma once

#include "host/analysis/check/group.h"

extern const check_group_t check_rsp_group;
