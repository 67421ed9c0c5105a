/* The instruction log, and the emux instructions by which microcode turns it on or logs values. */
#pragma once

#include <rcpsim/events.h>
#include <rcpsim/job.h>

#include <stdio.h>

/* Fill in the first four members, and zero the rest. */
typedef struct {
    const rcpsim_job_t *job;
    FILE *instructions, *log;
    bool always; /* else only between emux's start and stop */

    uint64_t lines_left; /* asked for by emux */
    bool has_heading;
    /* An instruction's line is finished when the next one shows what it changed. */
    bool line_open;
    int padding;
    rcpsim_rsp_registers_t before;
} trace_t;

/* Whether the code in IMEM, or the job's microcode, holds an emux instruction. Watching for them
 * slows a run, so it is done only then. */
bool trace_is_asked_for(const rcpsim_job_t *job, const rcpsim_console_t *console);

rcpsim_result_t trace_attach(trace_t *trace, rcpsim_console_t *console, rcpsim_error_t *error);
void trace_detach(trace_t *trace, rcpsim_console_t *console);
