/* Captures: one small file with a task and just the memory that it reads. Opening one as a job
 * replays it with the same pixels and cycles. docs/capture-format.md specifies the file. */
#pragma once

#include <rcpsim/job.h>

/* Captures `task` as it would run from the memory of `console`, so call it before starting the
 * task. The task runs on a copy to learn what it reads, and `console` does not change. The replay
 * starts with both chips reset, as a new console has them. The file is written whole or not at
 * all. */
RCPSIM_API rcpsim_result_t rcpsim_capture_task(const rcpsim_console_t *console,
                                               const rcpsim_task_t *task, const char *path,
                                               rcpsim_error_t *error);

/* The same for a job. Fails unless it is of the kind RCPSIM_JOB_TASK. */
RCPSIM_API rcpsim_result_t rcpsim_capture_job(const rcpsim_job_t *job, const char *path,
                                              rcpsim_error_t *error);
