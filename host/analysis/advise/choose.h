/* Which picture of a long run to advise on. */
#pragma once

#include <rcpsim/job.h>

/* A stretch of RDP commands that ends in a full sync, counted from the job's start. */
typedef struct {
    uint64_t first, end;
    uint64_t first_cycle, last_cycle, rdp_cycles;
    uint32_t image, frame;
} rdp_stretch_t;

/* For a ROM, or an RDP dump of several pictures: finds the one that costs the RDP most. Otherwise,
 * or if the job does not finish or finishes no picture, `chosen` is all zero. */
rcpsim_result_t choose_picture(const rcpsim_job_t *job, rdp_stretch_t *chosen,
                               rcpsim_status_t *status, rcpsim_error_t *error);
