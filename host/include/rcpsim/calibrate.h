/* Fits the time models to what the calibration ROM printed on a console. docs/calibration.md says
 * how to get those figures. */
#pragma once

#include <rcpsim/job.h>

#define RCPSIM_PROBES_MAX 120

typedef struct {
    char name[40];
    uint32_t measured;      /* in cycles; 0 if the log has no figure for it */
    uint32_t before, after; /* simulated, with the job's constants and with the fitted ones */
} rcpsim_probe_t;

typedef struct {
    rcpsim_timing_t timing;
    rcpsim_probe_t probes[RCPSIM_PROBES_MAX]; /* number n is at n - 1 */
    uint32_t probe_count;
    /* The figures could not be met without changing measured or documented constants too. */
    bool changed_known;
    uint64_t reserved[8];
} rcpsim_calibration_t;

/* `rom` is a job of the calibration ROM from power-on. It is run some hundreds of times, on every
 * core. Fails if the log has figures for fewer than half of the probes. */
RCPSIM_API rcpsim_result_t rcpsim_calibrate(const rcpsim_job_t *rom, const char *log_path,
                                            rcpsim_calibration_t *calibration,
                                            rcpsim_error_t *error);
