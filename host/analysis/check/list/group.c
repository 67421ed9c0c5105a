/* Checks on display lists, as the microcode takes up each command. */
#include "host/analysis/check/groups.h"
#include "host/analysis/check/list/state.h"
#include "rdp/command.h"

#include <rcpsim/util/array.h>

#define ERROR RCPSIM_SEVERITY_ERROR
#define WARNING RCPSIM_SEVERITY_WARNING

static const rcpsim_check_t catalogue[] = {
    [CHECK_SEGMENT] =
        {"unset-segment", ERROR, "An address is in a segment that the list has not set",
         "Put gSPSegment before its first use, in every task. In F3DEX and S2DEX 1.x, "
         "do so again after a LoadUcode."},
    [CHECK_RECTANGLE] = {"incomplete-texture-rectangle", ERROR,
                         "A texture rectangle is not followed by RDPHalf1 and RDPHalf2",
                         "Use gSPTextureRectangle, which writes all three commands, and not the "
                         "RDP's own 16-byte form."},
    [CHECK_UNKNOWN] = {"unknown-command", ERROR, "An opcode that the microcode does not have",
                       "Look for commands of another microcode, a missing EndDisplayList, or a "
                       "call to something that is not a list."},
    [CHECK_DEPTH] = {"list-too-deep", ERROR, "Display lists nest deeper than the microcode's stack",
                     "Use gSPBranchList for a list's last call, and look for a list that calls "
                     "itself."},
    [CHECK_ENDLESS] = {"list-never-ends", ERROR,
                       "A display list loops, or runs on into memory that is no list",
                       "End every list with gSPEndDisplayList, or with a branch to one that does."},
    [CHECK_FULL_SYNC] = {"no-final-full-sync", WARNING,
                         "No full sync follows a display list's last drawing",
                         "Put gDPFullSync before the last gSPEndDisplayList: only that interrupts "
                         "the CPU when the picture is complete."},
    [CHECK_ADDRESS] = {"list-address", ERROR,
                       "A list, matrix or other data that is null, misaligned or outside RDRAM",
                       "Check the pointer and its segment, and align the data to 8 bytes."},
    [CHECK_VERTEX_RANGE] = {"vertex-range", ERROR, "A vertex slot that the microcode does not have",
                            "Split the mesh into batches that fit the vertex buffer."},
    [CHECK_VERTEX_UNLOADED] = {"vertex-unloaded", ERROR, "A vertex slot that was never loaded",
                               "Check the indices against gSPVertex's count and first slot."},
    [CHECK_MATRIX_UNSET] = {"unset-matrix", ERROR, "A matrix used before one is loaded",
                            "Begin each task with gSPMatrix and G_MTX_LOAD, for the projection and "
                            "for the modelview: neither starts as the identity."},
    [CHECK_MATRIX_STACK] = {"matrix-stack", ERROR,
                            "A matrix pushed on a full stack, or popped from an empty one",
                            "Match each G_MTX_PUSH of a modelview matrix with a gSPPopMatrix. Each "
                            "takes 64 bytes of the task's dram_stack."},
    [CHECK_VIEWPORT] = {"unset-viewport", ERROR, "Vertices loaded before a viewport is set",
                        "Put gSPViewport before the first gSPVertex, in every task."},
    [CHECK_LIGHT_RANGE] = {"light-range", ERROR,
                           "A number of lights that the microcode cannot take",
                           "Use fewer lights. The ambient one comes after the others."},
    [CHECK_LIGHT_UNSET] = {"unset-light", WARNING, "Vertices lit by a light that was never loaded",
                           "Use gSPSetLights before the vertices, or clear G_LIGHTING."},
    [CHECK_LOST_STATE] = {"lost-state", WARNING, "Drawing that relies on state that LoadUcode lost",
                          "Set it again after each gSPLoadUcode."},
    [CHECK_SWAP] = {"bad-ucode-swap", ERROR, "A LoadUcode that the list cannot go on from",
                    "Swap 1.x microcode only with 1.x, in the outermost list, and 2.x with 2.x."},
};

typedef struct {
    checked_list_t list;
    bool in_audio;
    bool unsynced;
    rcpsim_site_t last_drawing;
} list_checks_t;

static void take_command(check_context_t *context, const rcpsim_list_command_t *command)
{
    list_checks_t *checks = context->state;
    checked_list_t *list = &checks->list;
    rcpsim_family_t family = command->family;
    if (family == RCPSIM_FAMILY_RSPQ || checks->in_audio || list->astray) {
        return;
    }
    list->command = command;
    list->operation = list_operation(family, command->words[0]);
    list->previous = list->here;
    list->here = check_list_site(command);
    list->commands++;
    flow_check_end(context, list);
    if (family == RCPSIM_FAMILY_UNKNOWN || list->astray) {
        return;
    }
    if (!list->limits.calls) {
        list->limits = list_limits(family, "");
    }
    flow_check(context, list);
    /* What is unset can be told only if nothing was missed. */
    list->from_start &= check_calls_are_known(context);
    if (list->from_start) {
        addresses_check(context, list);
        swap_check(context, list);
    }
    if (list->from_start && !list_is_sprite_family(family)) {
        geometry_check(context, list);
    }
}

static void start_task(check_context_t *context)
{
    list_checks_t *checks = context->state;
    const rcpsim_task_t *task = context->task;
    checks->in_audio = task->type == RCPSIM_TASK_AUDIO;
    if (!checks->in_audio && !(task->flags & RCPSIM_TASK_YIELDED)) {
        checks->list = (checked_list_t){.from_start = true};
        swap_identify(context, &checks->list, task->ucode_data, task->ucode_data_size);
    }
}

static void run_rdp_command(check_context_t *context, const rcpsim_event_t *event)
{
    list_checks_t *checks = context->state;
    rdp_opcode_t opcode = rdp_opcode(event->command.words[0]);
    if (opcode == RDP_OP_SYNC_FULL) {
        checks->unsynced = false;
    } else if (rdp_draws(opcode)) {
        checks->unsynced = true;
        checks->last_drawing = check_rdp_site(context, event);
    }
}

static void observe(check_context_t *context, const rcpsim_event_t *event)
{
    if (event->kind == RCPSIM_EVENT_LIST_COMMAND) {
        take_command(context, event->list_command);
    } else if (event->kind == RCPSIM_EVENT_RDP_COMMAND_START) {
        run_rdp_command(context, event);
    } else {
        start_task(context);
    }
}

static void finish(check_context_t *context, rcpsim_status_t status)
{
    list_checks_t *checks = context->state;
    flow_finish(context, &checks->list, status);
    if (status == RCPSIM_DONE && checks->list.commands && checks->unsynced &&
        check_is_lasting(context, checks->last_drawing.cycle)) {
        check_occurrence_t occurrence = {.check = CHECK_FULL_SYNC,
                                         .site = &checks->list.here,
                                         .earlier_event = "last drawing",
                                         .earlier = &checks->last_drawing};
        check_report(context, &occurrence,
                     "The list ends with no full sync after its last drawing");
    }
}

const check_group_t check_list_group = {
    .stage = CHECK_STAGE_LIST,
    .checks = catalogue,
    .check_count = COUNT_OF(catalogue),
    .state_size = sizeof(list_checks_t),
    .events = RCPSIM_EVENT_BIT(RCPSIM_EVENT_LIST_COMMAND) |
              RCPSIM_EVENT_BIT(RCPSIM_EVENT_RDP_COMMAND_START) |
              RCPSIM_EVENT_BIT(RCPSIM_EVENT_TASK_START),
    .observe = observe,
    .finish = finish,
};
