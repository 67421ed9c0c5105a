/* Advice on the RSP's work for what never reaches the screen. */
#include "host/analysis/advise/advisor.h"

#include <rcpsim/util/array.h>
#include <rcpsim/util/map.h>

/* Of a list command, over all its executions. */
enum { IN_VAIN = 1, NEEDED };

static bool is_object(list_operation_t operation)
{
    return (operation >= LIST_BG_1CYC && operation <= LIST_OBJ_SPRITE) ||
           (operation >= LIST_OBJ_LOAD_SPRITE && operation <= LIST_OBJ_LOAD_RECTANGLE_R);
}

static bool is_geometry(list_operation_t operation)
{
    return operation >= LIST_VERTEX && operation <= LIST_LINE;
}

static list_operation_t operation_of(const list_step_t *step)
{
    return list_operation(step->family, step->w0);
}

static uint32_t no_op_of(rcpsim_family_t family)
{
    uint32_t opcode = 0;
    while (opcode < 0xFF && list_operation(family, opcode << 24) != LIST_SP_NOOP) {
        opcode++;
    }
    return opcode << 24;
}

/* If the step calls a list that tries to draw and reaches no pixel, returns the step after that. */
static uint32_t end_of_vain_call(const advised_frame_t *frame, uint32_t call)
{
    const list_step_t *steps = frame->steps;
    bool draws = false;
    uint32_t end = call + 1;
    for (; end < frame->step_count && steps[end].depth > steps[call].depth; end++) {
        list_operation_t operation = operation_of(&steps[end]);
        if (steps[end].pixels || operation == LIST_CULL_LIST) {
            return 0;
        }
        draws |= is_object(operation) || (is_geometry(operation) && operation >= LIST_TRIANGLE);
    }
    return draws ? end : 0;
}

/* A call may also set state that others need. Then only the drawing within it can go. */
static bool judge_steps(const advised_frame_t *frame, bool whole_calls, map_t *verdicts)
{
    uint32_t vain_end = 0;
    for (uint32_t i = 0; i < frame->step_count; i++) {
        const list_step_t *step = &frame->steps[i];
        list_operation_t operation = operation_of(step);
        bool vain = is_object(operation) ? !step->pixels : is_geometry(operation) && i < vain_end;
        uint32_t end = operation == LIST_CALL && i >= vain_end ? end_of_vain_call(frame, i) : 0;
        if (end && whole_calls) {
            vain = true;
            i = end - 1;
        } else if (end) {
            vain_end = end;
        }
        uint32_t verdict = IN_VAIN;
        map_get(verdicts, step->address, &verdict);
        if (!map_put(verdicts, step->address, vain ? verdict : NEEDED)) {
            return false;
        }
    }
    return true;
}

static bool try_skipping(advisor_t *advisor, bool whole_calls)
{
    const advised_frame_t *frame = advisor->frame;
    proposal_t proposal = {.kind = ADVICE_OFF_SCREEN};
    frame_change_t *change = &proposal.change;
    map_t verdicts = {0};
    advisor->out_of_memory |= !judge_steps(frame, whole_calls, &verdicts);
    for (const list_step_t *step = frame->steps; step < frame->steps + frame->step_count; step++) {
        uint32_t verdict = NEEDED;
        map_get(&verdicts, step->address, &verdict);
        if (verdict == IN_VAIN && step->address < RCPSIM_RDRAM_SIZE &&
            array_grow(&change->skipped, change->skipped_count, sizeof *change->skipped)) {
            change->skipped[change->skipped_count++] = step->address;
            change->no_op = no_op_of(step->family);
            const command_source_t source = {
                .address = step->address, .name = rcpsim_list_command_name(step->family, step->w0)};
            proposal_blame(advisor, &proposal, &source, 1);
        }
    }
    bool saves = change->skipped_count && proposal_saves_unseen(advisor, &proposal, NULL);
    if (saves) {
        proposal_offer(advisor, &proposal,
                       "The RSP works through %zu commands%s that put no pixel on the screen.",
                       change->skipped_count, whole_calls ? " or called lists" : "");
    }
    proposal_free(&proposal);
    free(verdicts.slots);
    return saves;
}

void find_off_screen(advisor_t *advisor, uint32_t which)
{
    (void)which;
    if (rcpsim_job_kind(advisor->frame->job) == RCPSIM_JOB_TASK && advisor->frame->step_count &&
        !advisor->frame->given->skipped_count && !try_skipping(advisor, true)) {
        try_skipping(advisor, false);
    }
}
