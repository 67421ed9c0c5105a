/* Advice on syncs and settings that do nothing. */
#include "host/analysis/advise/advisor.h"
#include "host/analysis/advise/rewrite.h"
#include "rdp/reach.h"

static bool is_delay(rdp_opcode_t opcode)
{
    return rdp_least_clocks(opcode) > 1 && opcode != RDP_OP_SYNC_FULL;
}

/* Whether anything after the sync would come too soon without it. */
static bool protects(const advised_frame_t *frame, uint32_t sync, pipeline_watch_t watch)
{
    for (uint32_t i = sync + 1; i < frame->command_count && watch.clocks < RDP_SYNC_PIPE_CLOCKS &&
                                !rdp_draws(frame->commands[i].opcode);
         i++) {
        if (watch_sync_needed(&watch, *frame_words(frame, i)) != RDP_OP_NOP) {
            return true;
        }
        watch_follow(&watch, *frame_words(frame, i));
    }
    return false;
}

static void offer_dropped(advisor_t *advisor, proposal_t *proposal, const char *what)
{
    uint32_t count = 0;
    if (proposal->change.edits && proposal_saves_unseen(advisor, proposal, NULL)) {
        edited_cycles(advisor, &proposal->change, &count);
        proposal_blame_edited(advisor, proposal);
        proposal_offer(advisor, proposal, "%u %s.", count, what);
    }
    proposal_free(proposal);
}

void find_needless_syncs(advisor_t *advisor, uint32_t which)
{
    (void)which;
    const advised_frame_t *frame = advisor->frame;
    uint16_t *edits = per_command(advisor, sizeof *edits);
    pipeline_watch_t watch;
    watch_begin(&watch, &frame->initial);
    bool after_load = false;
    for (uint32_t i = 0; edits && i < frame->command_count; i++) {
        const frame_command_t *command = &frame->commands[i];
        /* Manuals ask for a sync after a load, and the macros that load have their own before. */
        if (is_delay(command->opcode) && !after_load && command->serves == NO_COMMAND &&
            (command->source.is_itself || frame->for_libdragon) && !protects(frame, i, watch)) {
            edits[i] = EDIT_DROP;
            continue;
        }
        watch_follow(&watch, *frame_words(frame, i));
        after_load = rdp_loads(command->opcode) ||
                     (after_load && !is_delay(command->opcode) && !rdp_draws(command->opcode));
    }
    offer_dropped(advisor, &(proposal_t){.kind = ADVICE_NEEDLESS_SYNC, .change.edits = edits},
                  "syncs protect nothing");
}

void find_needless_settings(advisor_t *advisor, uint32_t which)
{
    (void)which;
    const advised_frame_t *frame = advisor->frame;
    uint16_t *edits = per_command(advisor, sizeof *edits);
    rcpsim_rdp_state_t state = frame->initial;
    uint64_t set_here = 0; /* what a frame inherits may be otherwise next time */
    for (uint32_t i = 0; edits && i < frame->command_count; i++) {
        const frame_command_t *command = &frame->commands[i];
        uint64_t word = *frame_words(frame, i);
        bool same = set_here >> command->opcode & 1 && !rdp_state_changes(&state, word);
        bool written = command->source.is_itself || command->opcode == RDP_OP_SET_OTHER_MODES;
        if (rdp_state_apply(&state, word) && same && written && command->serves == NO_COMMAND) {
            edits[i] = EDIT_DROP;
        }
        set_here |= 1ull << command->opcode;
    }
    offer_dropped(advisor, &(proposal_t){.kind = ADVICE_NEEDLESS_SETTING, .change.edits = edits},
                  "settings repeat the value that is already set");
}
