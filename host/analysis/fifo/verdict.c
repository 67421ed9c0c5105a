#include "host/analysis/fifo/verdict.h"

#include <sys/param.h>

const rcpsim_fifo_sweep_t *rcpsim_fifo_sweep_at(const rcpsim_fifo_result_t *result, size_t timing)
{
    return fifo_sweep_at((rcpsim_fifo_result_t *)result, timing);
}

static rcpsim_fifo_trial_t merge_tasks(const fifo_row_t *row, size_t task_count, size_t timing)
{
    rcpsim_fifo_trial_t all = {.size = row->size, .status = RCPSIM_DONE};
    for (size_t task = 0; task < task_count; task++) {
        const rcpsim_fifo_trial_t *run = &row->runs[task][timing];
        if (rcpsim_fifo_trial_works(&all) && !rcpsim_fifo_trial_works(run)) {
            all.status = run->status;
            all.corruption = run->corruption;
            all.task = task;
        }
        all.cycles += run->cycles;
        all.wait_cycles += run->wait_cycles;
        all.starved_cycles += run->starved_cycles;
        all.wraps += run->wraps;
        all.high_water = MAX(run->high_water, all.high_water);
    }
    all.fast = rcpsim_fifo_trial_works(&all);
    return all;
}

/* The best time is sought among the sizes that could be recommended. */
static void mark_slow_sizes(const fifo_row_t *rows, size_t row_count, size_t task, size_t timing,
                            uint32_t floor, rcpsim_fifo_trial_t *trials)
{
    uint64_t best = UINT64_MAX;
    for (size_t i = 0; i < row_count; i++) {
        uint64_t cycles = rows[i].runs[task][timing].cycles;
        if (rows[i].size >= floor && rcpsim_fifo_trial_works(&trials[i]) && cycles < best) {
            best = cycles;
        }
    }
    for (size_t i = 0; i < row_count; i++) {
        uint64_t cycles = rows[i].runs[task][timing].cycles;
        trials[i].fast &= cycles <= best || cycles - best <= best / 100;
    }
}

static bool advisable(const rcpsim_fifo_result_t *result, size_t timing, size_t index)
{
    const rcpsim_fifo_sweep_t *sweep = rcpsim_fifo_sweep_at(result, timing);
    const rcpsim_fifo_trial_t *trial = &sweep->trials[index];
    return trial->fast && sweep->least_size != 0 && trial->size >= sweep->least_size &&
           trial->size >= result->documented_minimum;
}

static void judge_timing(const fifo_row_t *rows, size_t task_count, size_t timing,
                         rcpsim_fifo_result_t *result)
{
    rcpsim_fifo_sweep_t *sweep = fifo_sweep_at(result, timing);
    size_t count = result->size_count;
    for (size_t i = 0; i < count; i++) {
        sweep->trials[i] = merge_tasks(&rows[i], task_count, timing);
    }

    sweep->least_size = sweep->no_wait_size = sweep->recommended_size = 0;
    bool waits = false;
    for (size_t i = count; i-- > 0 && rcpsim_fifo_trial_works(&sweep->trials[i]);) {
        sweep->least_size = rows[i].size;
        waits |= sweep->trials[i].wait_cycles > sweep->trials[i].cycles / 100;
        sweep->no_wait_size = waits ? sweep->no_wait_size : rows[i].size;
    }

    uint32_t floor = sweep->least_size > result->documented_minimum ? sweep->least_size
                                                                    : result->documented_minimum;
    for (size_t task = 0; task < task_count; task++) {
        mark_slow_sizes(rows, count, task, timing, floor, sweep->trials);
    }
    for (size_t i = count; i-- > 0;) {
        if (advisable(result, timing, i)) {
            sweep->recommended_size = rows[i].size;
        }
    }
}

void fifo_draw_verdict(const fifo_row_t *rows, size_t row_count, size_t task_count,
                       rcpsim_fifo_result_t *result)
{
    result->size_count = row_count;
    for (size_t timing = 0; timing < RCPSIM_FIFO_TIMINGS; timing++) {
        judge_timing(rows, task_count, timing, result);
    }
    result->robust_size = 0;
    for (size_t i = row_count; i-- > 0;) {
        bool everywhere = true;
        for (size_t timing = 0; timing < RCPSIM_FIFO_TIMINGS; timing++) {
            everywhere &= advisable(result, timing, i);
        }
        result->robust_size = everywhere ? rows[i].size : result->robust_size;
    }
}
