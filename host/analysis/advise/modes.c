/* Advice on modes that cost time and do nothing for the picture. Each pair of modes and combiner
 * is tried alone, since a user changes them where they are set. */
#include "host/analysis/advise/advisor.h"
#include "host/analysis/advise/edits.h"

#include <rcpsim/util/map.h>

typedef struct {
    advice_kind_t kind;
    uint16_t edit;
    uint64_t bits; /* of the modes: whoever last changed one is to blame */
    const char *what;
} mode_change_t;

static const mode_change_t mode_changes[MODE_CHANGES] = {
    {ADVICE_SECOND_CYCLE, EDIT_ONE_CYCLE, RDP_MASK(RDP_CYCLE_TYPE),
     "in 2-cycle mode look the same in 1-cycle mode"},
    {ADVICE_IMAGE_READ, EDIT_NO_READ, RDP_MASK(RDP_IMAGE_READ),
     "read the colour image, and look the same without"},
    {ADVICE_DEPTH, EDIT_NO_DEPTH, RDP_MASK(RDP_Z_COMPARE) | RDP_MASK(RDP_Z_UPDATE),
     "use depth, which hides nothing here"},
    {ADVICE_DEPTH_UPDATE, EDIT_NO_DEPTH_UPDATE, RDP_MASK(RDP_Z_UPDATE),
     "write depth that hides nothing later"},
    {ADVICE_ANTIALIAS, EDIT_NO_ANTIALIAS, RDP_MASK(RDP_ANTIALIAS),
     "are antialiased, and look the same without"},
    {ADVICE_COPY_MODE, EDIT_COPY, 0,
     "are plain copies of texels, which copy mode draws four at a time"},
};

static bool applies(const advised_frame_t *frame, uint32_t primitive, uint16_t edit)
{
    const rcpsim_rdp_state_t *state = frame_state(frame, primitive);
    const rcpsim_rdp_modes_t *modes = &state->modes;
    switch (edit) {
    case EDIT_ONE_CYCLE: return modes->cycle_type == RCPSIM_2CYCLE;
    case EDIT_NO_READ: return modes->image_read && !modes->antialias;
    case EDIT_NO_ANTIALIAS: return modes->antialias;
    case EDIT_NO_DEPTH: return rdp_uses_depth(modes);
    case EDIT_NO_DEPTH_UPDATE: return modes->z_compare && modes->z_update;
    default: return can_be_copied(frame_words(frame, primitive), state);
    }
}

static bool is_in_pipeline(const advised_frame_t *frame, uint32_t command)
{
    return rdp_draws(frame->commands[command].opcode) &&
           frame_state(frame, command)->modes.cycle_type < RCPSIM_COPY;
}

static uint64_t class_of(const advised_frame_t *frame, uint32_t primitive)
{
    const uint64_t *settings = frame_state(frame, primitive)->commands;
    return settings[RDP_OP_SET_OTHER_MODES] * 0x9E3779B97F4A7C15u ^ settings[RDP_OP_SET_COMBINE];
}

/* The pair that is number `rank` in cost. */
static bool find_class(advisor_t *advisor, uint32_t rank, uint64_t *class)
{
    const advised_frame_t *frame = advisor->frame;
    map_t costs = {0};
    for (uint32_t i = 0; i < frame->command_count; i++) {
        uint32_t cycles = 0;
        if (is_in_pipeline(frame, i)) {
            map_get(&costs, class_of(frame, i), &cycles);
            advisor->out_of_memory |=
                !map_put(&costs, class_of(frame, i), cycles + frame->commands[i].cycles);
        }
    }
    bool found = rank < costs.count;
    for (uint32_t passed = 0; found && passed <= rank; passed++) {
        map_slot_t *costliest = costs.slots;
        for (map_slot_t *slot = costs.slots; slot < costs.slots + costs.capacity; slot++) {
            costliest = slot->value > costliest->value ? slot : costliest;
        }
        found = costliest->value;
        *class = costliest->key;
        costliest->value = 0;
    }
    free(costs.slots);
    return found;
}

/* Gives each command the latest SET_OTHER_MODES that changed any of `bits`. A primitive that has
 * none stands for itself and those after it. */
static void find_setters(const advised_frame_t *frame, uint64_t bits, uint32_t *setters)
{
    uint64_t modes = frame->initial.commands[RDP_OP_SET_OTHER_MODES];
    uint32_t setter = NO_COMMAND;
    for (uint32_t i = 0; i < frame->command_count; i++) {
        uint64_t word = *frame_words(frame, i);
        if (frame->commands[i].opcode == RDP_OP_SET_OTHER_MODES) {
            setter = (word ^ modes) & bits ? i : setter;
            modes = word;
        } else if (setter == NO_COMMAND && rdp_draws(frame->commands[i].opcode)) {
            setter = i;
        }
        setters[i] = setter == NO_COMMAND ? i : setter;
    }
}

static bool draws_background(const advised_frame_t *frame, uint32_t primitive)
{
    return frame->commands[primitive].source.operation == LIST_BG_1CYC;
}

static bool try_mode(advisor_t *advisor, const mode_change_t *change, uint64_t class,
                     uint16_t more_edits, uint32_t *setters)
{
    const advised_frame_t *frame = advisor->frame;
    uint16_t *edits = per_command(advisor, sizeof *edits);
    proposal_t proposal = {.kind = change->kind, .change.edits = edits};
    for (uint32_t i = 0; edits && i < frame->command_count; i++) {
        if (is_in_pipeline(frame, i) && class_of(frame, i) == class &&
            applies(frame, i, change->edit)) {
            edits[i] = change->edit | more_edits;
        }
    }
    find_setters(frame, UINT64_MAX, setters);
    bool saves = edits && proposal_saves_unseen(advisor, &proposal, setters);
    if (saves) {
        find_setters(frame, change->bits, setters);
        uint32_t count = 0;
        bool is_background = true;
        for (uint32_t i = 0; i < frame->command_count; i++) {
            if (edits[i]) {
                proposal_blame(advisor, &proposal,
                               &frame->commands[change->bits ? setters[i] : i].source,
                               frame->commands[i].cycles);
                count++;
                is_background &= draws_background(frame, i);
            }
        }
        proposal_offer(advisor, &proposal, "%u primitives%s %s.", count,
                       is_background ? " of a background" : "", change->what);
    }
    proposal_free(&proposal);
    return saves;
}

void find_cheaper_mode(advisor_t *advisor, uint32_t which)
{
    const mode_change_t *change = &mode_changes[which % MODE_CHANGES];
    uint32_t *setters = per_command(advisor, sizeof *setters);
    uint64_t class = 0;
    if (setters && find_class(advisor, which / MODE_CHANGES, &class) &&
        !try_mode(advisor, change, class, 0, setters) && change->edit == EDIT_COPY) {
        try_mode(advisor, change, class, EDIT_ALPHA_COMPARE, setters);
    }
    free(setters);
}
