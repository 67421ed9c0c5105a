#include "host/analysis/checker/catalogue.h"

#include "host/analysis/check/groups.h"
#include "host/analysis/check/rdp/groups.h"
#include "host/analysis/check/rsp/group.h"

#include <rcpsim/util/array.h>

static const check_group_t *const groups[] = {
    &check_outcome_group, &check_assertion_group, &check_cpu_group,
    &check_rsp_group,     &check_task_group,      &check_write_group,
    &check_list_group,    &check_stress_group,    NULL};

const check_group_t *check_group_at(size_t index)
{
    const check_group_t *const *lists[] = {groups, check_rdp_groups};
    for (size_t list = 0; list < COUNT_OF(lists); list++) {
        for (const check_group_t *const *group = lists[list]; *group; group++) {
            if (index-- == 0) {
                return *group;
            }
        }
    }
    return NULL;
}

const rcpsim_check_t *rcpsim_check_at(size_t index)
{
    const check_group_t *group;
    for (size_t i = 0; (group = check_group_at(i)); i++) {
        if (index < group->check_count) {
            return &group->checks[index];
        }
        index -= group->check_count;
    }
    return NULL;
}

const char *rcpsim_severity_name(rcpsim_severity_t severity)
{
    static const char *const names[] = {"off", "hint", "warning", "error"};
    return severity <= RCPSIM_SEVERITY_ERROR ? names[severity] : "unknown";
}
