/* How long a command takes, from what the renderer says that it did. */
#pragma once

#include "rdp/constants.h"
#include "rdp/rdp.h"
#include "rdp/render/render.h"

/* Time in 1/256 of a clock, so that fitted constants need no floating point. */
typedef uint64_t ticks_t;

/* A plain value: copy it for a snapshot. */
typedef struct {
    ticks_t ticks[RDP_K_COUNT]; /* the constants that are times */
    uint32_t piece_bytes, burst_bytes, time_percent;
    bool ideal, video;

    uint64_t
        remainder[RCPSIM_RDP_CAUSE_COUNT]; /* fractions of a clock, carried to the next command */
} cost_model_t;

/* In clocks. */
typedef struct {
    uint64_t by_cause[RCPSIM_RDP_CAUSE_COUNT];
    uint64_t total;
    uint64_t assumed; /* the part of the total that no measurement or document supports */
    uint64_t tmem;    /* spent storing to TMEM */
    uint64_t least;   /* under any timing: no console could be faster */
} cost_t;

void cost_init(cost_model_t *model, const rdp_timing_t *timing);
/* `state` and `work` are the renderer's, after the command that starts with `word`. */
void cost_of_command(cost_model_t *model, const rdp_bus_t *port, uint64_t word,
                     const rcpsim_rdp_state_t *state, const render_work_t *work, cost_t *cost);
/* Clocks from asking for `words` words of commands until they are all there. */
uint64_t cost_of_fetch(const cost_model_t *model, uint32_t words, bool from_dmem);
