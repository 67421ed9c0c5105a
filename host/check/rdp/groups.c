#include "host/check/group.h"

const check_group_t *const check_rdp_groups[] = {NULL};
