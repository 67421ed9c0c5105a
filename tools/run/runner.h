/* Runs a job with the flags that `run`, `check` and `debug` share: disturbances, the instruction
 * log and the microcode's own emux log. */
#pragma once

#include <rcpsim/check.h>
#include <rcpsim/disturb.h>

#include <argp.h>

/* Start it zeroed. */
typedef struct {
    rcpsim_disturbance_t disturbance;
    bool trace, emux;
    const char *trace_path;
} runner_options_t;

/* Child parsers. The first takes an rcpsim_disturbance_t. The second, which includes the first,
 * takes a runner_options_t. */
extern const struct argp runner_disturbance_argp;
extern const struct argp runner_argp;

/* Starts the job on a prepared console, and runs it to its end or its cycle limit. Logs with no
 * file of their own go to standard output, or with `json` to standard error. If `checker` is not
 * NULL and gives up, the limit comes early. */
rcpsim_result_t runner_run(const runner_options_t *options, bool json, const rcpsim_job_t *job,
                           rcpsim_console_t *console, const rcpsim_checker_t *checker,
                           rcpsim_error_t *error);
