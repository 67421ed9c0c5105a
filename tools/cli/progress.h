/* A line on standard error, if that is a terminal, for work that has lasted over a second. */
#pragma once

#include <rcpsim/check.h>
#include <rcpsim/disturb.h>

/* Print nothing between these two. `work` is a word or two, such as "Sweeping"; they do not nest.
 */
void cli_progress_begin(const char *work);
void cli_progress_end(void);
/* Adds "DONE of TOTAL UNIT" to the line. Any thread may call it. */
void cli_progress(uint64_t done, uint64_t total, const char *unit);

/* Runs a started job to its end or its cycle limit, showing progress. */
rcpsim_status_t cli_run(const rcpsim_job_t *job, rcpsim_console_t *console);
/* Likewise for a disturbed run, between the caller's own begin and end. If `checker` is not NULL
 * and gives up, the limit comes early. */
rcpsim_status_t cli_run_disturbed(const rcpsim_job_t *job, rcpsim_console_t *console,
                                  rcpsim_disturbed_t *run, const rcpsim_checker_t *checker);
