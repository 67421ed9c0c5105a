/* From the runs of a sweep to its advice. */
#pragma once

#include <rcpsim/fifo.h>

/* One size's runs: for each task, one at each speed. */
typedef struct {
    uint32_t size;
    rcpsim_fifo_trial_t (*runs)[RCPSIM_FIFO_SPEEDS];
} fifo_row_t;

/* Fills in the sweeps and sizes of `result`, whose documented minimum is set, and whose sweeps have
 * room for the rows. The rows rise in size. */
void fifo_draw_verdict(const fifo_row_t *rows, size_t row_count, size_t task_count,
                       rcpsim_fifo_result_t *result);
