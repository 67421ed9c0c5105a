/* Where a difference comes from. Both builds run again, noting which instruction made each value,
 * and the values that differ are followed back until the instructions do too. */
#pragma once

#include <rcpsim/compare.h>

/* What to trace, besides what the comparison says. */
typedef struct {
    uint32_t byte; /* in the RDP command */
    uint32_t task; /* at whose end a byte of RDRAM differs */
    const char *register_name;

} trace_detail_t;

/* Fills in each build's command, writer and cause. */
rcpsim_result_t trace_difference(const rcpsim_job_t *const jobs[2], const trace_detail_t *detail,
                                 rcpsim_comparison_t *comparison, rcpsim_error_t *error);
