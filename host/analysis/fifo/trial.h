/* One run of one task with one FIFO size, judged against the run with the largest. */
#pragma once

#include <rcpsim/fifo.h>

typedef struct {
    /* The hash of the command stream after each of its first commands, which lets a corrupted run
     * be told from one that merely stopped short, and be ended at once. */
    uint32_t *prefixes;
    uint64_t commands, stream_hash, picture_hash;
    uint64_t cycles, bytes;
    uint32_t documented_minimum;
    bool finished, used_fifo, used_xbus;
} fifo_reference_t;

/* The RDP's time at each of the sweep's timings, and a job's settings for one. */
extern const uint32_t FIFO_TIME_PERCENTS[RCPSIM_FIFO_TIMINGS];
rcpsim_settings_t fifo_settings_at(const rcpsim_job_t *job, size_t timing);
/* The documented minimum of the microcode whose data this transfer loads, or else 0. */
uint32_t fifo_minimum_loaded(const rcpsim_console_t *console, const rcpsim_dma_t *dma);

/* Fails if the task does not use its FIFO. The caller frees `reference->prefixes`, even then. */
rcpsim_result_t fifo_record_reference(const rcpsim_job_t *job, uint32_t size,
                                      fifo_reference_t *reference, rcpsim_error_t *error);

/* Runs the task on the XBUS build of its microcode. All is 0 in `xbus` if there is no such build,
 * or if the task then does not draw as `reference` did, or still uses its FIFO. */
rcpsim_result_t fifo_measure_xbus(const rcpsim_job_t *job, const fifo_reference_t *reference,
                                  rcpsim_fifo_xbus_t *xbus, rcpsim_error_t *error);

/* Size 0 keeps the task's own FIFO. */
rcpsim_result_t fifo_run_trial(const rcpsim_job_t *job, const fifo_reference_t *reference,
                               uint32_t size, size_t timing, rcpsim_fifo_trial_t *trial,
                               rcpsim_error_t *error);
