/* Looks for the quickest plan of a region, by annealing. The same input gives the same plan. */
#pragma once

#include "host/analysis/optimize/region.h"
#include "host/analysis/optimize/timer.h"

typedef struct {
    const region_t *region;
    code_timer_t *timer;
    const paths_step_t *steps; /* those that the region can affect, the most taken first */
    size_t step_count;
    uint64_t runs;  /* of the region */
    uint64_t tries; /* at most, at the usual effort */
    uint32_t effort_percent;
} search_task_t;

/* The best plan found, with as few differences from the old code as keep its gain. The timer is
 * left holding it. */
region_plan_t search_region(const search_task_t *task);
/* Has the timer hold a plan. */
void search_show(const search_task_t *task, const region_plan_t *plan);
