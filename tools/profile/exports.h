/* The profile, for other programs to show. Errors are left in the stream. */
#pragma once

#include "profile/activity.h"
#include "profile/picture.h"

void profile_write_callgrind(FILE *stream, const profile_run_t *run);

/* Chrome trace JSON, written as the run goes. */
void profile_begin_trace(FILE *stream, const char *title);
void profile_trace_slice(FILE *stream, const rcpsim_slice_t *slice);
void profile_end_trace(FILE *stream);

/* What only the page needs, gathered as the run goes. */
typedef struct {
    profile_activity_t *activity;
    profile_picture_t *picture;
} profile_page_t;

/* Runs the job again for the findings. `report` is what --json prints. */
rcpsim_result_t profile_write_html(FILE *stream, const profile_run_t *run, const json_t *report,
                                   const profile_page_t *gathered, rcpsim_error_t *error);
