#include "rdp/cost.h"

#include "rdp/command.h"

#include <sys/param.h>

static void set_up_primitive(const cost_model_t *model, rdp_opcode_t opcode,
                             const rcpsim_rdp_state_t *state, const render_work_t *work,
                             cost_tally_t *tally, uint64_t *uses)
{
    const ticks_t *k = model->ticks;
    if (rdp_is_triangle(opcode)) {
        ticks_t words = cost_use(model, uses, RDP_K_TRIANGLE_WORD, rdp_opcode_length(opcode));
        cost_charge(tally, RCPSIM_RDP_SETUP, cost_use(model, uses, RDP_K_TRIANGLE, 1) + words,
                    true);
    } else {
        cost_charge(tally, RCPSIM_RDP_SETUP, k[RDP_K_RECTANGLE], false);
    }
    uint64_t empty_rows =
        work->rows_above + MAX(work->rows_walked, work->span_count) - work->span_count;
    cost_charge(tally, RCPSIM_RDP_SETUP, empty_rows * k[RDP_K_EMPTY_ROW], false);
    cost_charge(tally, RCPSIM_RDP_SYNCS, state->modes.atomic ? k[RDP_K_ATOMIC] : 0, false);
}

static void time_other(const cost_model_t *model, rdp_opcode_t opcode, cost_tally_t *tally,
                       uint64_t *uses)
{
    const ticks_t *k = model->ticks;
    switch (opcode) {
    case RDP_OP_SYNC_LOAD: cost_charge(tally, RCPSIM_RDP_SYNCS, k[RDP_K_SYNC_LOAD], false); break;
    case RDP_OP_SYNC_TILE: cost_charge(tally, RCPSIM_RDP_SYNCS, k[RDP_K_SYNC_TILE], false); break;
    case RDP_OP_SYNC_PIPE: cost_charge(tally, RCPSIM_RDP_SYNCS, k[RDP_K_SYNC_PIPE], false); break;
    case RDP_OP_SYNC_FULL:
        cost_charge(tally, RCPSIM_RDP_SYNCS, cost_use(model, uses, RDP_K_SYNC_FULL, 1), true);
        break;
    default: cost_charge(tally, RCPSIM_RDP_SETUP, k[RDP_K_SETTING], false); break;
    }
}

void cost_begin(const cost_model_t *model, rdp_opcode_t opcode, const rcpsim_rdp_state_t *state,
                const render_work_t *work, cost_tally_t *tally, uint64_t *uses)
{
    *tally = (cost_tally_t){0};
    switch (work->action) {
    case RENDER_DID_DRAW: set_up_primitive(model, opcode, state, work, tally, uses); break;
    case RENDER_DID_LOAD:
        cost_charge(tally, RCPSIM_RDP_LOADS, cost_use(model, uses, RDP_K_LOAD, 1), true);
        break;
    case RENDER_DID_SET: time_other(model, opcode, tally, uses); break;
    }
}

void cost_in_clocks(cost_model_t *model, const cost_tally_t *tally, cost_t *cost, uint64_t *spent)
{
    uint64_t total = 0;
    for (size_t cause = 0; cause < RCPSIM_RDP_CAUSE_COUNT; cause++) {
        cost->by_cause[cause] = 0;
        if (tally->by_cause[cause]) {
            ticks_t owed = tally->by_cause[cause] + model->remainder[cause];
            model->remainder[cause] = owed % RDP_TICKS_PER_CLOCK;
            cost->by_cause[cause] = owed / RDP_TICKS_PER_CLOCK;
            total += owed / RDP_TICKS_PER_CLOCK;
            spent[cause] += owed / RDP_TICKS_PER_CLOCK;
        }
    }
    cost->total = MAX(total, tally->last_request / RDP_TICKS_PER_CLOCK);
    cost->by_cause[RCPSIM_RDP_MEMORY] += cost->total - total;
    spent[RCPSIM_RDP_MEMORY] += cost->total - total;
    uint64_t assumed = (tally->assumed + RDP_TICKS_PER_CLOCK / 2) / RDP_TICKS_PER_CLOCK;
    cost->assumed = MIN(assumed, cost->total);
    cost->tmem = tally->tmem / RDP_TICKS_PER_CLOCK;
}

void cost_init(cost_model_t *model, const rdp_timing_t *timing)
{
    *model = (cost_model_t){
        .clock = rdp_ticks(timing, 1),
        .piece_bytes = (uint32_t)timing->constants[RDP_K_PIECE_BYTES],
        .burst_bytes = (uint32_t)timing->constants[RDP_K_BURST_BYTES],
        .ideal = timing->model == RCPSIM_TIMING_IDEAL,
    };
    for (rdp_constant_index_t i = 0; i < RDP_K_COUNT; i++) {
        model->ticks[i] = rdp_ticks(timing, timing->constants[i]);
    }
}
