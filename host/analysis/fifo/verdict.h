/* From the runs of a sweep to its advice. */
#pragma once

#include <rcpsim/fifo.h>

/* One size's runs: for each task, one at each timing. */
typedef struct {
    uint32_t size;
    rcpsim_fifo_trial_t (*runs)[RCPSIM_FIFO_TIMINGS];
} fifo_row_t;

static inline rcpsim_fifo_sweep_t *fifo_sweep_at(rcpsim_fifo_result_t *result, size_t timing)
{
    return timing < RCPSIM_FIFO_SPEEDS ? &result->sweeps[timing]
                                       : &result->range_ends[timing - RCPSIM_FIFO_SPEEDS];
}

/* Fills in the sweeps and sizes of `result`, whose documented minimum is set, and whose sweeps have
 * room for the rows. The rows rise in size. */
void fifo_draw_verdict(const fifo_row_t *rows, size_t row_count, size_t task_count,
                       rcpsim_fifo_result_t *result);
