/* What a command costs besides its spans, and how its costs add up to whole clocks. */
#pragma once

#include "rdp/constants.h"
#include "rdp/rdp.h"
#include "rdp/render/render.h"

/* Time in RDP_TICKS_PER_CLOCK, so that fitted constants need no floating point. */
typedef uint64_t ticks_t;

/* A plain value: copy it for a snapshot. Its times are stretched by the time percentage. */
typedef struct {
    ticks_t ticks[RDP_K_COUNT]; /* the constants that are times */
    ticks_t clock;              /* one of the pipeline's */
    uint32_t piece_bytes, burst_bytes;
    bool ideal;
    ticks_t remainder[RCPSIM_RDP_CAUSE_COUNT]; /* of a clock, carried to the next command */
} cost_model_t;

/* The running total of one command. */
typedef struct {
    ticks_t by_cause[RCPSIM_RDP_CAUSE_COUNT];
    ticks_t assumed, tmem;
    ticks_t last_request; /* the command cannot end in an earlier clock */
} cost_tally_t;

/* In clocks. */
typedef struct {
    uint64_t by_cause[RCPSIM_RDP_CAUSE_COUNT];
    uint64_t total;
    uint64_t assumed; /* the part of the total that no measurement or document supports */
    uint64_t tmem;    /* spent storing to TMEM */
} cost_t;

static inline void cost_charge(cost_tally_t *tally, rcpsim_rdp_cause_t cause, ticks_t ticks,
                               bool assumed)
{
    tally->by_cause[cause] += ticks;
    tally->assumed += assumed ? ticks : 0;
}

/* The time of `count` of a constant. `uses` keeps count, for the range of the result. */
static inline ticks_t cost_use(const cost_model_t *model, uint64_t *uses,
                               rdp_constant_index_t index, uint64_t count)
{
    uses[index] += count;
    return count * model->ticks[index];
}

/* Clocks under any timing: a clock moves at most 64 bits, and passes at most one row. */
static inline uint64_t cost_least(const rcpsim_rdp_state_t *state, const render_work_t *work)
{
    bool by_pixel = work->action == RENDER_DID_DRAW && state->modes.cycle_type < RCPSIM_COPY;
    return 1 + work->rows_above + work->rows_walked + (by_pixel ? work->pixels : work->pixels / 16);
}

void cost_init(cost_model_t *model, const rdp_timing_t *timing);
/* Starts a tally. `state` and `work` are the renderer's, after the command. */
void cost_begin(const cost_model_t *model, rdp_opcode_t opcode, const rcpsim_rdp_state_t *state,
                const render_work_t *work, cost_tally_t *tally, uint64_t *uses);
/* Ends a tally, and adds its clocks to `spent`, by cause. */
void cost_in_clocks(cost_model_t *model, const cost_tally_t *tally, cost_t *cost, uint64_t *spent);
