/* The two forms of a sweep's report. */
#pragma once

#include <rcpsim/fifo.h>

#include <jansson.h>

typedef struct {
    const rcpsim_job_t *const *jobs;
    size_t job_count;
    rcpsim_fifo_result_t result;
} fifo_report_t;

typedef enum {
    OWN_FIFO_NONE,
    OWN_FIFO_FAILS,
    OWN_FIFO_FAILS_AT_OTHER_SPEED,
    OWN_FIFO_UNDER_LEAST,
    OWN_FIFO_UNDER_DOCUMENTED,
    OWN_FIFO_SAFE,
} own_fifo_t;

own_fifo_t fifo_judge_own(const fifo_report_t *report, size_t task);
/* The recommended size's trial at another timing; NULL if no size is recommended. */
const rcpsim_fifo_trial_t *fifo_recommended_at(const fifo_report_t *report, size_t timing);
/* Whether at every timing it works, as does every larger size, and is within 1% of the best. */
bool fifo_advice_holds(const fifo_report_t *report);

json_t *fifo_json(const fifo_report_t *report);
/* Unless `every_size`, neighbouring sizes that fail in the same way share a line. */
void fifo_print_sweep(const fifo_report_t *report, bool every_size);
void fifo_print_verdict(const fifo_report_t *report);
