/* Drawing a frame's primitives in another order. */
#include "host/analysis/advise/advisor.h"
#include "host/analysis/advise/rewrite.h"

#include <stdlib.h>
#include <sys/param.h>

bool is_opaque_with_depth(const advised_frame_t *frame, uint32_t primitive)
{
    const rcpsim_rdp_modes_t *modes = &frame_state(frame, primitive)->modes;
    return rdp_uses_depth(modes) && modes->z_compare && modes->z_update && modes->z_mode < 2 &&
           !(modes->force_blend && modes->image_read);
}

drawing_unit_t *find_units(advisor_t *advisor, primitive_test_t *movable,
                           primitive_pair_test_t *splits, uint32_t *count)
{
    const advised_frame_t *frame = advisor->frame;
    drawing_unit_t *units = per_command(advisor, sizeof *units);
    uint32_t before = NO_COMMAND;
    uint32_t stretch = 0;
    *count = 0;
    for (uint32_t i = 0; units && i < frame->command_count; i++) {
        bool draws = rdp_draws(frame->commands[i].opcode);
        if (keeps_order(frame, i) || (draws && !movable(frame, i))) {
            before = NO_COMMAND;
            stretch++;
        } else if (draws) {
            if (before == NO_COMMAND || splits(frame, before, i)) {
                units[(*count)++] = (drawing_unit_t){.first = i, .stretch = stretch};
            }
            units[*count - 1].last = before = i;
        }
    }
    return units;
}

static int by_rank(const void *first, const void *second)
{
    const drawing_unit_t *a = first;
    const drawing_unit_t *b = second;
    if (a->stretch != b->stretch) {
        return a->stretch < b->stretch ? -1 : 1;
    }
    return a->rank != b->rank ? (a->rank < b->rank ? -1 : 1) : a->first < b->first ? -1 : 1;
}

uint32_t propose_order(advisor_t *advisor, proposal_t *proposal, drawing_unit_t *units,
                       uint32_t count)
{
    const advised_frame_t *frame = advisor->frame;
    uint32_t *order = proposal->change.order = per_command(advisor, sizeof *order);
    for (uint32_t i = 0; order && i < frame->command_count; i++) {
        order[i] = i;
    }
    if (!order || !count) {
        return 0;
    }
    qsort(units, count, sizeof *units, by_rank);
    uint32_t moved = 0;
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        uint32_t place = NO_COMMAND;
        for (; end < count && units[end].stretch == units[first].stretch; end++) {
            place = MIN(place, units[end].first);
        }
        for (const drawing_unit_t *unit = units + first; unit < units + end; unit++) {
            for (uint32_t i = unit->first; i <= unit->last; i++) {
                if (!rdp_draws(frame->commands[i].opcode)) {
                    continue;
                }
                while (!rdp_draws(frame->commands[place].opcode)) {
                    place++;
                }
                if (place < i) {
                    proposal_blame(advisor, proposal, &frame->commands[i].source,
                                   frame->commands[i].cycles);
                }
                moved += place != i;
                order[place++] = i;
            }
        }
    }
    return moved;
}
