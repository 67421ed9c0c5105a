/* Checks on how a list's commands follow one another, and that they end. */
#include "host/analysis/check/list/state.h"

#include <string.h>

/* A list that has run this many blank commands in a row has left its memory. */
#define BLANK_COMMANDS_MAX 0x4000u
/* A conditional branch can bring a list back to the same place, but not this often. */
#define RETURNS_MAX 64u
/* Memory with this many unknown opcodes is no list for this microcode. */
#define UNKNOWN_COMMANDS_MAX 3u

/* What the task keeps at `address`, if that cannot be a display list. */
static const char *foreign_memory(const rcpsim_task_t *task, uint32_t address)
{
    if (address >= RCPSIM_RDRAM_SIZE) {
        return address < RCPSIM_DMEM ? "past the end of RDRAM" : NULL;
    }
    if (task && (address == task->ucode || address == (task->ucode_boot & 0x1FFFFFFF))) {
        return "into the microcode";
    }
    if (task && task->output_buff && address == task->output_buff &&
        task->output_buff_size > address) {
        return "into the FIFO";
    }
    return NULL;
}

static void check_bounds(check_context_t *context, checked_list_t *list)
{
    list_flow_t *flow = &list->flow;
    flow->blanks = list->here.command ? 0 : flow->blanks + 1;
    if (flow->blanks == 1) {
        flow->before_blanks = list->previous;
    }
    const char *where = flow->blanks == BLANK_COMMANDS_MAX
                            ? "through empty memory"
                            : foreign_memory(context->task, list->command->address);
    if (where) {
        const rcpsim_site_t *last = flow->blanks ? &flow->before_blanks : &list->previous;
        check_occurrence_t occurrence = {.check = CHECK_ENDLESS,
                                         .site = &list->here,
                                         .earlier_event = "last real command",
                                         .earlier = last->has_command ? last : NULL,
                                         .final = true};
        check_report(context, &occurrence, "The display list runs on %s", where);
        list->astray = true;
    }
}

static void report_loop(check_context_t *context, checked_list_t *list)
{
    const list_flow_t *flow = &list->flow;
    const rcpsim_site_t *site = flow->latest_jump.has_command ? &flow->latest_jump : &list->here;
    check_report(
        context, &(check_occurrence_t){.check = CHECK_ENDLESS, .site = site, .final = true},
        "The display list loops: it keeps coming back to 0x%06X", flow->mark.command_address);
    list->astray = true;
}

static void search_for_loop(check_context_t *context, checked_list_t *list)
{
    const rcpsim_list_command_t *command = list->command;
    list_flow_t *flow = &list->flow;
    const rcpsim_site_t *mark = &flow->mark;
    if (mark->has_command && command->address == mark->command_address &&
        command->depth == mark->caller_count &&
        !memcmp(command->callers, mark->callers, command->depth * sizeof *mark->callers)) {
        flow->returns_to_mark++;
    } else if ((list->commands & (list->commands - 1)) == 0 && !flow->returns_to_mark) {
        flow->mark = list->here;
    }
    /* Where calls are not understood, a list called many times looks the same. */
    if (flow->returns_to_mark >= RETURNS_MAX && check_calls_are_known(context)) {
        report_loop(context, list);
    }
}

void flow_check_end(check_context_t *context, checked_list_t *list)
{
    check_bounds(context, list);
    if (list->operation == LIST_BRANCH || list->operation == LIST_SELECT_LIST ||
        list->operation == LIST_BRANCH_Z) {
        list->flow.latest_jump = list->here;
    }
    search_for_loop(context, list);
}

void flow_finish(check_context_t *context, checked_list_t *list, rcpsim_status_t status)
{
    if (status == RCPSIM_CYCLE_LIMIT && list->flow.returns_to_mark >= RETURNS_MAX &&
        !list->astray) {
        report_loop(context, list);
    }
}

/* Returns whether this command stands where a half of a texture rectangle should. */
static bool follow_rectangle(check_context_t *context, checked_list_t *list)
{
    list_flow_t *flow = &list->flow;
    list_operation_t operation = list->operation, awaited = flow->awaited;
    rcpsim_family_t family = list->command->family;
    bool first = awaited == LIST_HALF_1, broken = false;
    flow->awaited = LIST_UNKNOWN;
    if (first && operation == LIST_HALF_1) {
        flow->awaited = LIST_HALF_2;
    } else if (first && operation == LIST_HALF_2 && family == RCPSIM_FAMILY_FAST3D) {
        flow->awaited = LIST_HALF_CONTINUE; /* in early versions */
    } else if (awaited && operation != awaited && !(first && operation == LIST_SELECT_LIST)) {
        /* These send each part as it comes, so the RDP takes the next command for the rest. */
        bool piecemeal = family == RCPSIM_FAMILY_FAST3D || family == RCPSIM_FAMILY_F3DEX;
        check_occurrence_t occurrence = {.check = CHECK_RECTANGLE,
                                         .key = flow->rectangle.command_address,
                                         .site = &flow->rectangle,
                                         .spoils = piecemeal || !operation ? CHECK_SPOILS_TASK
                                                                           : CHECK_SPOILS_COMMAND};
        check_report(context, &occurrence,
                     "A texture rectangle is not drawn: where its %s should be, the list has %s",
                     list_operation_name(awaited),
                     operation ? list->command->name : "an unknown command");
        broken = true;
    }
    if (operation == LIST_TEXTURE_RECTANGLE || operation == LIST_TEXTURE_RECTANGLE_FLIP) {
        flow->awaited = LIST_HALF_1;
        flow->rectangle = list->here;
    }
    return broken;
}

void flow_check(check_context_t *context, checked_list_t *list)
{
    const rcpsim_list_command_t *command = list->command;
    bool displaced = follow_rectangle(context, list);
    if (list->operation == LIST_UNKNOWN && !displaced) {
        bool no_list = ++list->flow.unknown >= UNKNOWN_COMMANDS_MAX;
        check_occurrence_t occurrence = list_occurrence(
            list, CHECK_UNKNOWN, no_list ? CHECK_SPOILS_STAGE : CHECK_SPOILS_OUTCOME);
        occurrence.key = 0; /* the first is the one to look at */
        check_report(context, &occurrence, "This %s microcode has no command with opcode 0x%02X",
                     rcpsim_family_name(command->family), command->words[0] >> 24);
    } else if (list->operation == LIST_CALL && command->depth == list->limits.calls) {
        check_occurrence_t occurrence = list_occurrence(list, CHECK_DEPTH, CHECK_SPOILS_STAGE);
        check_report(context, &occurrence,
                     "A display list is called from within %u others, which fill the microcode's "
                     "stack",
                     command->depth);
    }
}
