/* The costs of tasks and of libdragon's overlays: the owners of commands. */
#pragma once

#include "host/analysis/profile/cost.h"

enum { OWNERS_MAX = 64 };

/* Start it zeroed. The first row is for what has no owner, and for all past the limit. The `total`
 * that each function takes is the RSP's running total of cycles. */
typedef struct {
    rcpsim_profile_task_t rows[OWNERS_MAX];
    uint32_t named_count;
    uint32_t current;
    uint64_t entered; /* the total when it took over */
} owners_t;

/* The RSP starts on `name`, which may be NULL. A task that resumes is not counted again. */
void owners_enter(owners_t *owners, const char *name, bool resumes, uint64_t total);
/* For POLL and RDP_COMMAND_END events. */
void owners_waited(owners_t *owners, const rcpsim_event_t *event);
void owners_count_rdp(owners_t *owners, const char *name, const rcpsim_event_t *event);
void owners_finish(owners_t *owners, rcpsim_profile_t *profile);
