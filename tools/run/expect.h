/* --expect: what registers and memory must hold after a run. */
#pragma once

#include <rcpsim/job.h>

#include <jansson.h>

/* Fails if one of the texts is not of the form that --set takes. */
rcpsim_result_t expect_check_texts(const rcpsim_job_t *job, rcpsim_strings_t texts,
                                   rcpsim_error_t *error);
/* A new array, with an object for each text: `what`, `met`, `expected`, `actual` and `message`. */
json_t *expect_results(const rcpsim_job_t *job, const rcpsim_console_t *console,
                       rcpsim_strings_t texts);
size_t expect_count_unmet(const json_t *results);
/* The message of each that is not met, with `indent` before it. */
void expect_print_unmet(const json_t *results, const char *indent);
