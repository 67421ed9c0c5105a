#include "host/analysis/check/rdp/groups.h"

const check_group_t *const check_rdp_groups[] = {&check_fifo_group, &check_guard_group,
                                                 &check_command_group, &check_clobber_group, NULL};
