/* Sums of cycles. A count may dip below zero for a while, as two's complement: a cycle is first
 * given its cause in the pipeline, and moved once it proves to be part of a pair or of a wait. */
#pragma once

#include <rcpsim/profile.h>

enum {
    PIPELINE_CAUSES = RCPSIM_CAUSE_DMA_WAIT,
    WAIT_CAUSES = RCPSIM_CAUSE_COUNT - PIPELINE_CAUSES,
};

static inline void cost_add(rcpsim_cost_t *sum, const rcpsim_cost_t *cost)
{
    sum->cycles += cost->cycles;
    sum->instructions += cost->instructions;
    for (size_t cause = 0; cause < RCPSIM_CAUSE_COUNT; cause++) {
        sum->by_cause[cause] += cost->by_cause[cause];
    }
}

/* Adds what was spent between two readings of a running total. */
static inline void cost_add_between(rcpsim_cost_t *restrict sum, const rcpsim_cost_t *before,
                                    const rcpsim_cost_t *after)
{
    sum->cycles += after->cycles - before->cycles;
    sum->instructions += after->instructions - before->instructions;
    for (size_t cause = 0; cause < RCPSIM_CAUSE_COUNT; cause++) {
        sum->by_cause[cause] += after->by_cause[cause] - before->by_cause[cause];
    }
}

static inline void cost_charge(rcpsim_cost_t *cost, rcpsim_cause_t cause, uint64_t cycles)
{
    cost->cycles += cycles;
    cost->by_cause[cause] += cycles;
}

/* For an RDP_COMMAND_END event. */
static inline void cost_add_rdp(rcpsim_rdp_cost_t *cost, const rcpsim_event_t *event)
{
    cost->commands++;
    cost->cycles += event->command.cycles;
    cost->pixels += event->command.pixels;
    for (size_t cause = 0; cause < RCPSIM_RDP_CAUSE_COUNT; cause++) {
        cost->by_cause[cause] += event->command.by_cause[cause];
    }
}

/* These many cycles turn out to have issued a pair. */
static inline void cost_pair(rcpsim_cost_t *cost, int64_t cycles)
{
    cost->by_cause[RCPSIM_CAUSE_ALONE] -= (uint64_t)cycles;
    cost->by_cause[RCPSIM_CAUSE_PAIRED] += (uint64_t)cycles;
}

/* Brings any cause that is still below zero up to it, at the expense of work before waiting. That
 * takes a pair or a waiting turn that straddles the edge of what was measured. */
void cost_settle(rcpsim_cost_t *cost);

/* For sorting. */
static inline int order_of(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}
