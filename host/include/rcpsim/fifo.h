/* Sizing the FIFO: runs tasks with FIFOs of many sizes, and draws a verdict from what happens. */
#pragma once

#include <rcpsim/job.h>

#define RCPSIM_FIFO_SIZES_MAX 4096
/* The sweep is run with the RDP as modelled, at half speed and at double speed. */
#define RCPSIM_FIFO_SPEEDS 3
/* Those, and then every constant at the slow end of its plausible range, and at the fast end. */
#define RCPSIM_FIFO_TIMINGS 5

/* One size. For several tasks, the counts are sums, the high-water mark is the greatest, and the
 * rest describes the first task that fails. */
typedef struct {
    uint32_t size;
    rcpsim_status_t status; /* how the run ended; means nothing if `corruption` is set */
    /* A static phrase if the RDP's commands or the picture differ from the largest size's, or the
     * commands ran past the FIFO's end. Otherwise NULL. */
    const char *corruption;
    size_t task; /* the index of the task that fails */
    uint64_t cycles, wait_cycles, starved_cycles, wraps;
    uint32_t high_water;
    bool fast; /* it works, and every task is within 1% of its best time */
    uint64_t reserved[2];
} rcpsim_fifo_trial_t;

typedef struct {
    uint32_t rdp_time_percent;   /* of the job's own setting: 100, 200 or 50 */
    rcpsim_fifo_trial_t *trials; /* by rising size; as many as the result's `size_count` */
    /* Each of these is 0 if there is no such size. */
    uint32_t least_size;       /* from which every size tried works */
    uint32_t recommended_size; /* the first fast one from there, and from the documented minimum */
    uint32_t no_wait_size;     /* from which the RSP loses under 1% of the time to the FIFO */
    uint32_t reserved[5];
} rcpsim_fifo_sweep_t;

/* The same tasks with no FIFO, the RDP reading DMEM. For the bundled S2DEX2 that is measured with
 * its XBUS build. For other microcode it is estimated, as the time with a FIFO about as small as
 * DMEM's buffer. */
typedef struct {
    uint64_t cycles;     /* 0 for a ROM, or if no such size works */
    uint64_t rsp_cycles; /* how long the RSP is held; 0 if `cycles` is an estimate */
} rcpsim_fifo_xbus_t;

typedef struct {
    size_t size_count;
    rcpsim_fifo_sweep_t sweeps[RCPSIM_FIFO_SPEEDS];
    uint32_t documented_minimum; /* the largest of any microcode that ran; 0 if none is known */
    uint32_t robust_size;        /* as recommended_size, but at every timing; or 0 */
    /* For each task, with its own FIFO where it has it, at each speed. Size 0 if it has none. */
    rcpsim_fifo_trial_t (*own)[RCPSIM_FIFO_SPEEDS];
    /* For a ROM: a trial's cycles are those of this many pictures, each from its first RDP command
     * to its full sync. */
    uint64_t pictures;
    bool is_queue; /* a size is that of each of libdragon's two buffers */
    rcpsim_fifo_xbus_t xbus;
    rcpsim_fifo_trial_t (*own_at)[RCPSIM_FIFO_TIMINGS]; /* the same, at each timing */
    rcpsim_fifo_sweep_t *range_ends;                    /* the sweeps at the last two */
    uint64_t reserved[2];
} rcpsim_fifo_result_t;

/* All zero gives the default sweep, on every core. */
typedef struct {
    /* Multiples of 16, in any order. The default runs from 0x40 to a size that holds the whole
     * output, and then closes in on the least size. */
    const uint32_t *sizes;
    size_t size_count;
    uint32_t threads;
    /* Called after each run, from any thread but one at a time. `total` can grow. */
    void (*progress)(void *user, size_t done, size_t total);
    void *user;
    uint64_t reserved[8];
} rcpsim_fifo_options_t;

/* Sweeps one ROM, or one or more tasks together. Fails unless each feeds the RDP through its
 * FIFO; for XBUS microcode the message says what a FIFO could save. The caller frees `result`, also
 * after a failure. `options` may be NULL. */
RCPSIM_API rcpsim_result_t rcpsim_fifo_sweep(const rcpsim_job_t *const *jobs, size_t job_count,
                                             const rcpsim_fifo_options_t *options,
                                             rcpsim_fifo_result_t *result, rcpsim_error_t *error);
RCPSIM_API void rcpsim_fifo_result_free(rcpsim_fifo_result_t *result);

/* `timing` is below RCPSIM_FIFO_TIMINGS. */
RCPSIM_API const rcpsim_fifo_sweep_t *rcpsim_fifo_sweep_at(const rcpsim_fifo_result_t *result,
                                                           size_t timing);
RCPSIM_API bool rcpsim_fifo_trial_works(const rcpsim_fifo_trial_t *trial);
/* "corrupted", or the name of its status. */
RCPSIM_API const char *rcpsim_fifo_trial_name(const rcpsim_fifo_trial_t *trial);
