/* The part of the report that every simulating command gives. */
#pragma once

#include <rcpsim/console.h>
#include <rcpsim/job.h>

#include <jansson.h>

/* A new object with `version`, `status`, `cycles`, `timing`, `rsp`, `rdp`, `fifo`, `bus` and,
 * unless the run is done, `stop`. Commands add their own keys. */
json_t *cli_report_json(const rcpsim_job_t *job, const rcpsim_console_t *console);

/* The cycles of each chip, their share of a frame, the FIFO and the bus. */
void cli_print_report(const rcpsim_job_t *job, const rcpsim_console_t *console);
/* Says what the input lacks, if anything. */
void cli_print_input_caveat(FILE *stream, const rcpsim_job_t *job);
/* Says which of the figures come from a model, and how far it rests on assumptions. */
void cli_print_timing_caveat(const rcpsim_console_t *console);

/* Why the run did not finish, as lines of text that the caller frees. NULL if it did. */
char *cli_describe_stop(const rcpsim_job_t *job, const rcpsim_console_t *console);
/* Prints that, and returns the exit status that goes with the run. */
int cli_print_stop(const rcpsim_job_t *job, const rcpsim_console_t *console);
/* The same as the JSON object `stop`, for a run that did not finish. */
json_t *cli_stop_json(const rcpsim_job_t *job, const rcpsim_console_t *console);
/* CLI_EXIT_OK if the run finished, else CLI_EXIT_FAILED. */
int cli_run_exit_status(const rcpsim_console_t *console);
