/* Runs a job as it might go on a console that has other work too: with junk wherever the input sets
 * nothing, and with requests to yield. Correct microcode gives the same output regardless. */
#pragma once

#include <rcpsim/job.h>

#define RCPSIM_YIELDS_MAX 8

/* All zero means undisturbed. */
typedef struct {
    uint32_t junk;       /* a seed for unset DMEM, IMEM and registers; 0 leaves them zero */
    uint32_t junk_rdram; /* likewise for RDRAM */
    /* Rising cycles at which a task is asked to yield. If it does, it is resumed: at once after an
     * even cycle, and after an odd one when the RDP has run dry. With `junk`, all of DMEM, IMEM and
     * the registers is filled meanwhile. */
    uint32_t yield_count;
    uint64_t yields[RCPSIM_YIELDS_MAX];
    uint64_t reserved[4];
} rcpsim_disturbance_t;

/* How far a disturbed run has got: a plain value, to copy when its console is cloned. */
typedef struct {
    rcpsim_disturbance_t disturbance;
    rcpsim_task_t task;
    uint32_t next_yield;
    bool yielding;
    uint64_t reserved[4];
} rcpsim_disturbed_t;

/* In place of rcpsim_job_start. Fails as that does, or on yields for a job that is no task. */
RCPSIM_API rcpsim_result_t rcpsim_disturbed_start(const rcpsim_job_t *job,
                                                  const rcpsim_disturbance_t *disturbance,
                                                  rcpsim_console_t *console,
                                                  rcpsim_disturbed_t *run, rcpsim_error_t *error);
/* In place of rcpsim_console_run. */
RCPSIM_API rcpsim_status_t rcpsim_disturbed_run(rcpsim_disturbed_t *run, rcpsim_console_t *console,
                                                uint64_t max_cycles);
