/* The groups of checks that follow neither chip closely. */
#pragma once

#include "host/analysis/check/group.h"

extern const check_group_t check_outcome_group;
extern const check_group_t check_assertion_group;
extern const check_group_t check_cpu_group;
extern const check_group_t check_task_group;
extern const check_group_t check_write_group;
extern const check_group_t check_list_group;
extern const check_group_t check_stress_group;

/* rcpsim_checker_assert, for the context of check_assertion_group. */
rcpsim_result_t check_add_assertion(check_context_t *context, const char *text,
                                    rcpsim_error_t *error);
/* rcpsim_checker_stress, likewise. */
rcpsim_result_t check_stress(check_context_t *context, uint32_t runs, uint32_t seed,
                             rcpsim_error_t *error);
