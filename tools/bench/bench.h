/* Timing the simulator itself. */
#pragma once

#include "cli/input.h"

typedef enum { BENCH_RUN, BENCH_PROFILE, BENCH_CHECK, BENCH_FIFO, BENCH_JOB_COUNT } bench_job_t;

/* Host CPU seconds: the best of as many rounds as fit the time allowed. 0 where not measured. */
typedef struct {
    char name[64];
    rcpsim_report_t report;
    double by_path[RCPSIM_SIMD_COUNT]; /* a plain run on each */
    double by_job[BENCH_JOB_COUNT];    /* on the path that the input chose */
} bench_result_t;

/* The input's jobs, or the built-in workloads if it names none. */
size_t bench_workload_count(const cli_input_t *input);
rcpsim_result_t bench_open_workload(const cli_input_t *input, size_t index, rcpsim_job_t **job,
                                    bench_result_t *result, rcpsim_error_t *error);

rcpsim_result_t bench_measure(const rcpsim_job_t *job, double seconds_each, bench_result_t *result,
                              rcpsim_error_t *error);
