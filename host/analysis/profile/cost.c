#include "host/analysis/profile/cost.h"

#include <sys/param.h>

const char *rcpsim_cause_name(rcpsim_cause_t cause)
{
    static const char *const names[RCPSIM_CAUSE_COUNT] = {
        "issued_alone",  "paired",   "vector_wait", "load_wait",    "store_after_load",
        "branch_bubble", "dma_wait", "fifo_wait",   "overlay_load", "other_wait"};
    return (uint32_t)cause < RCPSIM_CAUSE_COUNT ? names[cause] : "unknown";
}

static uint64_t sum_of(const rcpsim_cost_t *cost, size_t first, size_t end)
{
    uint64_t sum = 0;
    for (size_t cause = first; cause < end; cause++) {
        sum += cost->by_cause[cause];
    }
    return sum;
}

uint64_t rcpsim_cost_stalls(const rcpsim_cost_t *cost)
{
    return sum_of(cost, RCPSIM_CAUSE_VECTOR_WAIT, PIPELINE_CAUSES);
}

uint64_t rcpsim_cost_waits(const rcpsim_cost_t *cost)
{
    return sum_of(cost, PIPELINE_CAUSES, RCPSIM_CAUSE_COUNT);
}

void cost_settle(rcpsim_cost_t *cost)
{
    uint64_t debt = 0;
    for (size_t cause = 0; cause < RCPSIM_CAUSE_COUNT; cause++) {
        if ((int64_t)cost->by_cause[cause] < 0) {
            debt -= cost->by_cause[cause];
            cost->by_cause[cause] = 0;
        }
    }
    for (size_t cause = 0; cause < RCPSIM_CAUSE_COUNT; cause++) {
        uint64_t paid = MIN(debt, cost->by_cause[cause]);
        cost->by_cause[cause] -= paid;
        debt -= paid;
    }
}
