#include "host/analysis/profile/cost.h"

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
    for (size_t round = 0; round < RCPSIM_CAUSE_COUNT; round++) {
        uint64_t *least = cost->by_cause;
        uint64_t *most = cost->by_cause;
        for (uint64_t *cycles = least; cycles < cost->by_cause + RCPSIM_CAUSE_COUNT; cycles++) {
            least = (int64_t)*cycles < (int64_t)*least ? cycles : least;
            most = (int64_t)*cycles > (int64_t)*most ? cycles : most;
        }
        if ((int64_t)*least >= 0) {
            return;
        }
        *most += *least;
        *least = 0;
    }
}
