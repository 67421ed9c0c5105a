/* Checks on display lists, as the microcode takes up each command. */
#include "host/analysis/check/groups.h"
#include "host/analysis/dlist/opcodes.h"

#include <rcpsim/util/array.h>

#include <string.h>

enum { CHECK_SEGMENT, CHECK_RECTANGLE, CHECK_UNKNOWN, CHECK_DEPTH, CHECK_ENDLESS, CHECK_FULL_SYNC };

static const rcpsim_check_t catalogue[] = {
    [CHECK_SEGMENT] = {"unset-segment", RCPSIM_SEVERITY_ERROR,
                       "An S2DEX address is in a segment that the list has not set",
                       "Put gSPSegment before its first use, and again after a LoadUcode, which "
                       "forgets all segments."},
    [CHECK_RECTANGLE] = {"incomplete-texture-rectangle", RCPSIM_SEVERITY_ERROR,
                         "A texture rectangle is not followed by RDPHalf1 and RDPHalf2",
                         "Use gSPTextureRectangle, which writes all three commands, and not the "
                         "RDP's own 16-byte form."},
    [CHECK_UNKNOWN] = {"unknown-command", RCPSIM_SEVERITY_ERROR,
                       "An opcode that S2DEX does not have",
                       "Look for commands of another microcode, a missing EndDisplayList, or a "
                       "call to something that is not a list."},
    [CHECK_DEPTH] = {"list-too-deep", RCPSIM_SEVERITY_ERROR,
                     "Display lists nest deeper than S2DEX's stack of 18",
                     "Use gSPBranchList for a list's last call, and look for a list that calls "
                     "itself."},
    [CHECK_ENDLESS] = {"list-never-ends", RCPSIM_SEVERITY_ERROR,
                       "A display list loops, or runs on into memory that is no list",
                       "End every list with gSPEndDisplayList, or with a branch to one that does."},
    [CHECK_FULL_SYNC] = {"no-final-full-sync", RCPSIM_SEVERITY_WARNING,
                         "No full sync follows a display list's last drawing",
                         "Put gDPFullSync before the last gSPEndDisplayList: only that interrupts "
                         "the CPU when the picture is complete."},
};

/* A list that has run this many blank commands in a row has left its memory. */
#define BLANK_COMMANDS_MAX 0x4000u
/* A conditional branch can bring a list back to the same place, but not this often. */
#define RETURNS_MAX 64u

typedef struct {
    uint64_t commands;
    rcpsim_site_t latest, latest_jump;
    uint32_t blanks;
    rcpsim_site_t before_blanks;
    bool astray;

    /* Brent's search for a loop: the list's place at the latest power of two. */
    rcpsim_site_t mark;
    uint64_t returns_to_mark;

    list_operation_t awaited; /* by `rectangle`; LIST_UNKNOWN if nothing is */
    rcpsim_site_t rectangle;

    bool unsynced;
    rcpsim_site_t last_drawing;
} list_checks_t;

static void check_segment(check_context_t *context, const rcpsim_list_command_t *command,
                          uint32_t address, const char *what)
{
    /* Segment 0 is zero by custom, which makes physical and KSEG0 addresses work. */
    uint32_t segment = address >> 24 & 15;
    if (segment && !(command->segments_set >> segment & 1)) {
        rcpsim_site_t site = check_list_site(command);
        check_report(context,
                     &(check_occurrence_t){.check = CHECK_SEGMENT, .key = segment, .site = &site},
                     "The %s 0x%08X of %s is in segment %u, which has not been set", what, address,
                     command->name, segment);
    }
}

static void check_segments(check_context_t *context, const rcpsim_list_command_t *command,
                           list_operation_t operation)
{
    enum { IMAGE_IN_LOAD = 4, IMAGE_IN_BACKGROUND = 16 };
    uint32_t pointer = command->words[1];
    bool background = operation == LIST_BG_1CYC || operation == LIST_BG_COPY;
    bool load = operation >= LIST_OBJ_LOAD && operation <= LIST_OBJ_LOAD_RECTANGLE_R;
    if (operation == LIST_CALL || operation == LIST_BRANCH || operation >= LIST_TEXTURE_IMAGE ||
        (operation >= LIST_BG_1CYC && operation <= LIST_OBJ_LOAD_RECTANGLE_R)) {
        check_segment(context, command, pointer, "address");
    }
    if (background || load) {
        uint32_t structure = rcpsim_list_resolve(command, pointer) & ~7u;
        uint32_t image = structure + (load ? IMAGE_IN_LOAD : IMAGE_IN_BACKGROUND);
        check_segment(context, command, rcpsim_console_read32(context->console, image), "image");
    }
}

static void follow_rectangle(check_context_t *context, const rcpsim_list_command_t *command,
                             list_operation_t operation)
{
    list_checks_t *checks = context->state;
    list_operation_t awaited = checks->awaited;
    checks->awaited = LIST_UNKNOWN;
    if (awaited == LIST_HALF_1 && operation == LIST_SELECT_LIST) {
        /* SelectDL borrows the rectangle's opcode for its first half. */
        check_segment(context, command,
                      command->words[0] << 16 | (checks->rectangle.command >> 32 & 0xFFFF),
                      "address");
    } else if (awaited == LIST_HALF_1 && operation == awaited) {
        checks->awaited = LIST_HALF_2;
    } else if (awaited != LIST_UNKNOWN && operation != awaited) {
        check_report(context,
                     &(check_occurrence_t){.check = CHECK_RECTANGLE,
                                           .key = checks->rectangle.command_address,
                                           .site = &checks->rectangle},
                     "A texture rectangle is not drawn: where its %s should be, the list has %s",
                     list_operation_name(awaited),
                     operation ? command->name : "an unknown command");
    }
    if (operation == LIST_TEXTURE_RECTANGLE || operation == LIST_TEXTURE_RECTANGLE_FLIP) {
        checks->awaited = LIST_HALF_1;
        checks->rectangle = checks->latest;
    }
}

static void check_sprite_command(check_context_t *context, const rcpsim_list_command_t *command,
                                 list_operation_t operation)
{
    list_checks_t *checks = context->state;
    check_segments(context, command, operation);
    follow_rectangle(context, command, operation);
    if (operation == LIST_UNKNOWN) {
        uint32_t opcode = command->words[0] >> 24;
        check_report(
            context,
            &(check_occurrence_t){.check = CHECK_UNKNOWN, .key = opcode, .site = &checks->latest},
            "S2DEX has no command with opcode 0x%02X", opcode);
    } else if (operation == LIST_CALL && command->depth == RCPSIM_LIST_DEPTH_MAX) {
        check_report(context, &(check_occurrence_t){.check = CHECK_DEPTH, .site = &checks->latest},
                     "A display list is called from within %d others", RCPSIM_LIST_DEPTH_MAX);
    }
}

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

static void check_bounds(check_context_t *context, const rcpsim_list_command_t *command)
{
    list_checks_t *checks = context->state;
    bool blank = !command->words[0] && !command->words[1];
    checks->blanks = blank ? checks->blanks + 1 : 0;
    if (checks->blanks == 1) {
        checks->before_blanks = checks->latest;
    }
    const char *where = checks->blanks == BLANK_COMMANDS_MAX
                            ? "through empty memory"
                            : foreign_memory(context->task, command->address);
    if (where) {
        rcpsim_site_t site = check_list_site(command);
        const rcpsim_site_t *last = checks->blanks ? &checks->before_blanks : &checks->latest;
        check_occurrence_t occurrence = {.check = CHECK_ENDLESS,
                                         .site = &site,
                                         .earlier_event = "last real command",
                                         .earlier = last->has_command ? last : NULL};
        check_report(context, &occurrence, "The display list runs on %s", where);
        checks->astray = true;
        check_give_up(context, CHECK_ENDLESS);
    }
}

static void report_loop(check_context_t *context)
{
    list_checks_t *checks = context->state;
    const rcpsim_site_t *site =
        checks->latest_jump.has_command ? &checks->latest_jump : &checks->latest;
    check_report(context, &(check_occurrence_t){.check = CHECK_ENDLESS, .site = site},
                 "The display list loops: it keeps coming back to 0x%06X",
                 checks->mark.command_address);
    checks->astray = true;
    check_give_up(context, CHECK_ENDLESS);
}

static void search_for_loop(check_context_t *context, const rcpsim_list_command_t *command)
{
    list_checks_t *checks = context->state;
    const rcpsim_site_t *mark = &checks->mark;
    checks->commands++;
    if (mark->has_command && command->address == mark->command_address &&
        command->depth == mark->caller_count &&
        !memcmp(command->callers, mark->callers, command->depth * sizeof *mark->callers)) {
        checks->returns_to_mark++;
    } else if ((checks->commands & (checks->commands - 1)) == 0 && !checks->returns_to_mark) {
        checks->mark = checks->latest;
    }
    /* Where calls are not understood, a list called many times looks the same. */
    if (checks->returns_to_mark >= RETURNS_MAX && check_calls_are_known(context)) {
        report_loop(context);
    }
}

static void take_command(check_context_t *context, const rcpsim_list_command_t *command)
{
    list_checks_t *checks = context->state;
    /* What a stray list finds in memory would only bury the one finding that matters. */
    if (command->family == RCPSIM_FAMILY_RSPQ || checks->astray) {
        return;
    }
    list_operation_t operation = list_operation(command->family, command->words[0]);
    check_bounds(context, command);
    checks->latest = check_list_site(command);
    if (operation == LIST_BRANCH || operation == LIST_SELECT_LIST || operation == LIST_BRANCH_Z) {
        checks->latest_jump = checks->latest;
    }
    search_for_loop(context, command);
    bool sprites =
        command->family == RCPSIM_FAMILY_S2DEX || command->family == RCPSIM_FAMILY_S2DEX2;
    if (sprites && !checks->astray) {
        check_sprite_command(context, command, operation);
    }
}

static void run_rdp_command(check_context_t *context, const rcpsim_event_t *event)
{
    enum { FULL_SYNC = 0x29, RECTANGLE = 0x24, RECTANGLE_FLIP = 0x25, FILL_RECTANGLE = 0x36 };
    list_checks_t *checks = context->state;
    uint32_t opcode = event->command.words[0] >> 56 & 63;
    if (opcode == FULL_SYNC) {
        checks->unsynced = false;
    } else if ((opcode & ~7u) == 8 || opcode == RECTANGLE || opcode == RECTANGLE_FLIP ||
               opcode == FILL_RECTANGLE) {
        checks->unsynced = true;
        checks->last_drawing = check_rdp_site(context, event);
    }
}

static void observe(check_context_t *context, const rcpsim_event_t *event)
{
    list_checks_t *checks = context->state;
    if (event->kind == RCPSIM_EVENT_LIST_COMMAND) {
        take_command(context, event->list_command);
    } else if (event->kind == RCPSIM_EVENT_RDP_COMMAND_START) {
        run_rdp_command(context, event);
    } else if (!(context->task->flags & RCPSIM_TASK_YIELDED)) {
        *checks =
            (list_checks_t){.unsynced = checks->unsynced, .last_drawing = checks->last_drawing};
    }
}

static void finish(check_context_t *context, rcpsim_status_t status)
{
    list_checks_t *checks = context->state;
    if (status == RCPSIM_CYCLE_LIMIT && checks->returns_to_mark >= RETURNS_MAX && !checks->astray) {
        report_loop(context);
    }
    if (status == RCPSIM_DONE && checks->commands && checks->unsynced) {
        check_occurrence_t occurrence = {.check = CHECK_FULL_SYNC,
                                         .site = &checks->latest,
                                         .earlier_event = "last drawing",
                                         .earlier = &checks->last_drawing};
        check_report(context, &occurrence,
                     "The list ends with no full sync after its last drawing");
    }
}

const check_group_t check_list_group = {
    .checks = catalogue,
    .check_count = COUNT_OF(catalogue),
    .state_size = sizeof(list_checks_t),
    .events = RCPSIM_EVENT_BIT(RCPSIM_EVENT_LIST_COMMAND) |
              RCPSIM_EVENT_BIT(RCPSIM_EVENT_RDP_COMMAND_START) |
              RCPSIM_EVENT_BIT(RCPSIM_EVENT_TASK_START),
    .observe = observe,
    .finish = finish,
};
