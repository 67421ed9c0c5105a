/* Advice on pixels that are drawn in vain. */
#include "host/analysis/advise/advisor.h"

#include <stdlib.h>
#include <sys/param.h>

/* A background often misses the last row or column. */
#define SLIVER_PART 100

static bool is_clear(const advised_frame_t *frame, uint32_t primitive)
{
    return frame->commands[primitive].opcode == RDP_OP_FILL_RECTANGLE &&
           (frame_state(frame, primitive)->modes.cycle_type == RCPSIM_FILL ||
            frame->commands[primitive].first_span == 0);
}

void find_covered(advisor_t *advisor, uint32_t which)
{
    const advised_frame_t *frame = advisor->frame;
    bool clears = which == 0;
    uint16_t *edits = per_command(advisor, sizeof *edits);
    proposal_t proposal = {.kind = clears ? ADVICE_COVERED_CLEAR : ADVICE_COVERED_PRIMITIVE,
                           .change.edits = edits};
    for (uint32_t i = 0; edits && i < frame->command_count; i++) {
        const frame_command_t *command = &frame->commands[i];
        if (command->pixels && command->shown <= (clears ? command->pixels / SLIVER_PART : 0) &&
            is_clear(frame, i) == clears) {
            edits[i] = EDIT_DROP;
        }
    }
    if (edits && proposal_saves_unseen(advisor, &proposal, NULL)) {
        uint32_t count = 0;
        uint32_t shown = 0;
        for (uint32_t i = 0; i < frame->command_count; i++) {
            count += edits[i] != 0;
            shown += edits[i] ? frame->commands[i].shown : 0;
        }
        proposal_blame_edited(advisor, &proposal);
        if (shown) {
            proposal_offer(advisor, &proposal,
                           "A clear is covered by later drawing but for %u pixels, which had its "
                           "colour already. Cover those too, or clear each image only once.",
                           shown);
        } else {
            proposal_offer(advisor, &proposal, "%u %s%s wholly covered by other drawing.", count,
                           clears ? "clear" : "primitive", count == 1 ? " is" : "s are");
        }
    }
    proposal_free(&proposal);
}

static bool is_another_object(const advised_frame_t *frame, uint32_t before, uint32_t after)
{
    return after != before + 1 ||
           frame->commands[before].source.list != frame->commands[after].source.list;
}

static bool is_another_primitive(const advised_frame_t *frame, uint32_t before, uint32_t after)
{
    (void)frame;
    return before != after;
}

/* Halfway down its major edge. */
static uint32_t depth_of(const advised_frame_t *frame, uint32_t primitive)
{
    const rcpsim_rdp_state_t *state = frame_state(frame, primitive);
    rdp_opcode_t opcode = frame->commands[primitive].opcode;
    if (state->modes.z_from_primitive || !rdp_is_triangle(opcode) ||
        !(opcode & RDP_TRIANGLE_DEPTH)) {
        return state->modes.z_from_primitive ? (uint32_t)state->primitive_z << 16 : 0;
    }
    const uint64_t *words = frame_words(frame, primitive);
    const uint64_t *depth = words + rdp_triangle_part(opcode, RDP_TRIANGLE_DEPTH);
    int64_t rows = (rdp_get(words, RDP_TRI_YL) - rdp_get(words, RDP_TRI_YH)) / 8;
    int64_t z = rdp_get(depth, RDP_TRI_Z) + rows * rdp_get(depth, RDP_TRI_DZDE);
    return MIN(MAX(z, 0), INT32_MAX);
}

static uint32_t mean_depth(const advised_frame_t *frame, const drawing_unit_t *unit)
{
    double sum = 0;
    double pixels = 0;
    for (uint32_t i = unit->first; i <= unit->last; i++) {
        if (rdp_draws(frame->commands[i].opcode)) {
            sum += (frame->commands[i].pixels + 1.0) * depth_of(frame, i);
            pixels += frame->commands[i].pixels + 1.0;
        }
    }
    return (uint32_t)(sum / pixels);
}

/* Returns whether there was more than one unit to sort. */
static bool try_nearest_first(advisor_t *advisor, primitive_pair_test_t *splits)
{
    uint32_t count = 0;
    drawing_unit_t *units = find_units(advisor, is_opaque_with_depth, splits, &count);
    for (uint32_t i = 0; i < count; i++) {
        units[i].rank = mean_depth(advisor->frame, &units[i]);
    }
    proposal_t proposal = {.kind = ADVICE_DRAW_ORDER};
    if (propose_order(advisor, &proposal, units, count) && proposal_saves(advisor, &proposal) &&
        are_few_pixels(advisor, proposal.advice.saves.pixels_changed)) {
        proposal_offer(
            advisor, &proposal,
            "%u opaque objects are not drawn nearest first, so pixels are written and then "
            "hidden that the depth test could have refused.",
            count);
    }
    proposal_free(&proposal);
    free(units);
    return count > 1;
}

void find_draw_order(advisor_t *advisor, uint32_t which)
{
    (void)which;
    if (!try_nearest_first(advisor, is_another_object)) {
        try_nearest_first(advisor, is_another_primitive);
    }
}
