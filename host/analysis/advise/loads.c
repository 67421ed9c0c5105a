/* Advice on texture loads. */
#include "host/analysis/advise/advisor.h"
#include "host/analysis/advise/edits.h"

#include <stdlib.h>
#include <sys/param.h>

/* Each is compared with all before it. */
#define UNITS_MOST 8192

static bool repeats(const advised_frame_t *frame, uint32_t load)
{
    return frame->commands[load].repeats;
}

static bool suits_block(const advised_frame_t *frame, uint32_t load)
{
    return can_be_block(*frame_words(frame, load), frame_state(frame, load));
}

static void try_edit(advisor_t *advisor, advice_kind_t kind, uint16_t edit,
                     primitive_test_t *applies, const char *what)
{
    const advised_frame_t *frame = advisor->frame;
    proposal_t proposal = {.kind = kind, .change.edits = per_command(advisor, sizeof(uint16_t))};
    uint32_t loads = 0;
    uint32_t edited = 0;
    for (uint32_t i = 0; proposal.change.edits && i < frame->command_count; i++) {
        if (rdp_loads(frame->commands[i].opcode)) {
            proposal.change.edits[i] = applies(frame, i) ? edit : 0;
            edited += proposal.change.edits[i] != 0;
            loads++;
        }
    }
    if (edited && proposal_saves_unseen(advisor, &proposal, NULL)) {
        proposal_blame_edited(advisor, &proposal);
        proposal_offer(advisor, &proposal, "%u of %u loads %s.", edited, loads, what);
    }
    proposal_free(&proposal);
}

void find_repeated_loads(advisor_t *advisor, uint32_t which)
{
    (void)which;
    try_edit(advisor, ADVICE_REPEATED_LOAD, EDIT_DROP, repeats, "bring what TMEM already holds");
}

void find_block_loads(advisor_t *advisor, uint32_t which)
{
    (void)which;
    try_edit(advisor, ADVICE_LOAD_BLOCK, EDIT_AS_BLOCK, suits_block,
             "are LoadTile of whole rows, which LoadBlock moves in one go");
}

static bool is_movable(const advised_frame_t *frame, uint32_t primitive)
{
    return frame->commands[primitive].batch != NO_COMMAND ||
           !rdp_is_textured(frame->commands[primitive].opcode);
}

static bool has_other_loads(const advised_frame_t *frame, uint32_t before, uint32_t after)
{
    return frame->commands[before].batch != frame->commands[after].batch;
}

typedef struct {
    uint16_t left, top, right, bottom;
    bool by_depth; /* all of it is opaque, with depth */
} unit_extent_t;

static unit_extent_t extent_of(const advised_frame_t *frame, const drawing_unit_t *unit)
{
    unit_extent_t extent = {UINT16_MAX, UINT16_MAX, 0, 0, true};
    for (uint32_t i = unit->first; i <= unit->last; i++) {
        const frame_command_t *command = &frame->commands[i];
        if (command->pixels) {
            extent = (unit_extent_t){MIN(extent.left, command->left), MIN(extent.top, command->top),
                                     MAX(extent.right, command->right),
                                     MAX(extent.bottom, command->bottom),
                                     extent.by_depth && is_opaque_with_depth(frame, i)};
        }
    }
    return extent;
}

static bool can_swap(unit_extent_t a, unit_extent_t b)
{
    return (a.by_depth && b.by_depth) || a.right <= b.left || b.right <= a.left ||
           a.bottom <= b.top || b.bottom <= a.top;
}

/* Each unit joins the earliest group of its texture that lies after all that it must follow.
 * Returns the groups. */
static uint32_t group_by_texture(const advised_frame_t *frame, drawing_unit_t *units,
                                 unit_extent_t *extents, uint32_t count)
{
    uint32_t groups = 0;
    for (uint32_t i = 0; i < count; i++) {
        extents[i] = extent_of(frame, &units[i]);
        uint32_t least = 0;
        for (uint32_t j = 0; j < i; j++) {
            if (units[j].stretch != units[i].stretch || !can_swap(extents[i], extents[j])) {
                least = MAX(least, units[j].rank + (units[j].stretch != units[i].stretch));
            }
        }
        units[i].rank = groups;
        for (uint32_t j = 0; j < i; j++) {
            if (units[j].rank >= least && frame->commands[units[j].first].texture ==
                                              frame->commands[units[i].first].texture) {
                units[i].rank = MIN(units[i].rank, units[j].rank);
            }
        }
        groups += units[i].rank == groups;
    }
    return groups;
}

/* Any order loses the loads that repeat the one before, which are other advice. */
static bool saves_by_order(advisor_t *advisor, const proposal_t *proposal)
{
    proposal_t as_it_is = {0};
    propose_order(advisor, &as_it_is, NULL, 0);
    const rcpsim_saving_t *saves = &proposal->advice.saves;
    rcpsim_saving_t anyway = {0};
    bool more = measure(advisor, &as_it_is.change, &anyway, NULL) &&
                is_worthwhile(advisor, MAX(saves->cycles - anyway.cycles,
                                           saves->rdp_cycles - anyway.rdp_cycles));
    proposal_free(&as_it_is);
    return more;
}

void find_load_order(advisor_t *advisor, uint32_t which)
{
    (void)which;
    const advised_frame_t *frame = advisor->frame;
    uint32_t count = 0;
    drawing_unit_t *units = find_units(advisor, is_movable, has_other_loads, &count);
    unit_extent_t *extents = per_command(advisor, sizeof *extents);
    proposal_t proposal = {.kind = ADVICE_LOAD_ORDER};
    uint32_t changes = 0;
    for (uint32_t i = 0; i < count; i++) {
        changes +=
            i == 0 || units[i].stretch != units[i - 1].stretch ||
            frame->commands[units[i].first].texture != frame->commands[units[i - 1].first].texture;
    }
    uint32_t groups =
        extents && count <= UNITS_MOST ? group_by_texture(frame, units, extents, count) : changes;
    if (groups < changes && propose_order(advisor, &proposal, units, count) &&
        proposal_saves(advisor, &proposal) &&
        are_few_pixels(advisor, proposal.advice.saves.pixels_changed) &&
        saves_by_order(advisor, &proposal)) {
        proposal_offer(advisor, &proposal,
                       "The texture changes %u times, and %u would do in an order that keeps what "
                       "overlaps as it is.",
                       changes, groups);
    }
    proposal_free(&proposal);
    free(extents);
    free(units);
}
