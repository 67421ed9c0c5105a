/* Follows calls and returns. Microcode keeps no stack, so a return is a computed jump to just
 * after a call that is still open. */
#pragma once

#include "host/analysis/profile/sites.h"

enum { CALL_DEPTH_MAX = 16 };

typedef struct {
    uint32_t call; /* an index into `items` */
    uint32_t return_pc;
    rcpsim_cost_t before;
} call_frame_t;

/* Start it zeroed. The `total` that each function takes is the running total of the profile. */
typedef struct {
    rcpsim_profile_call_t *items; /* between sites */
    uint32_t count;
    call_frame_t frames[CALL_DEPTH_MAX];
    uint32_t depth;
} calls_t;

void calls_free(calls_t *calls);
/* `*hint` belongs to the caller, and remembers where this call was last found. */
void calls_enter(calls_t *calls, sites_t *sites, uint32_t from, uint32_t to, uint32_t *hint,
                 const rcpsim_cost_t *total);
/* A computed jump has arrived at `pc`. True if it was a return. */
bool calls_return(calls_t *calls, uint32_t pc, const rcpsim_cost_t *total);
/* Ends the open calls, all but the outermost `depth`. */
void calls_unwind(calls_t *calls, uint32_t depth, const rcpsim_cost_t *total);
