#include "host/analysis/dlist/walk.h"

#include <string.h>

#define NOWHERE UINT32_MAX
#define ADDRESS_MASK 0xFFFFF8u
enum { COMMAND_SIZE = 8, FOLDED_COMMANDS_MAX = 128 };

static uint32_t return_address(const rcpsim_list_command_t *command)
{
    bool known = command->depth > 0 && command->depth <= RCPSIM_LIST_DEPTH_MAX;
    return known ? command->callers[command->depth - 1] + COMMAND_SIZE : NOWHERE;
}

/* Where the latest command goes if it leaves the straight line. */
static uint32_t jump_target(const walk_t *walk)
{
    const rcpsim_list_command_t *command = &walk->command;
    uint32_t segmented = 0;
    switch (walk->operation) {
    case LIST_CALL:
    case LIST_BRANCH: segmented = command->words[1]; break;
    case LIST_BRANCH_Z: segmented = walk->half_1; break;
    case LIST_SELECT_LIST: segmented = command->words[0] << 16 | (walk->half_0 & 0xFFFF); break;
    case LIST_END:
    case LIST_CULL_LIST: return return_address(command);
    default: return NOWHERE;
    }
    return rcpsim_list_resolve(command, segmented) & ADDRESS_MASK;
}

static bool always_jumps(list_operation_t operation)
{
    return operation == LIST_CALL || operation == LIST_BRANCH || operation == LIST_END;
}

bool walk_expects(const walk_t *walk, uint32_t address)
{
    uint32_t here = walk->command.address;
    if (walk->stage != WALK_RUNNING) {
        return walk->stage == WALK_AT_START && address == here;
    }
    if (walk->operation == LIST_TRIANGLE_SNAKE) {
        return address > here && address % COMMAND_SIZE == 0 && address - here < 0x10000;
    }
    return (address == here + COMMAND_SIZE && !always_jumps(walk->operation)) ||
           address == jump_target(walk);
}

bool walk_is_sure_of(const walk_t *walk, uint32_t address)
{
    bool passes_jump =
        walk->stage == WALK_RUNNING && jump_target(walk) != NOWHERE && address != jump_target(walk);
    return !passes_jump && walk_expects(walk, address);
}

bool walk_reaches(const walk_t *walk, const rcpsim_console_t *console, uint32_t address)
{
    uint32_t here = walk->command.address;
    if (walk->stage != WALK_RUNNING || always_jumps(walk->operation) || address <= here ||
        address % COMMAND_SIZE != 0 || address - here > FOLDED_COMMANDS_MAX * COMMAND_SIZE) {
        return false;
    }
    for (here += COMMAND_SIZE; here < address; here += COMMAND_SIZE) {
        if (always_jumps(
                list_operation(walk->command.family, rcpsim_console_read32(console, here)))) {
            return false;
        }
    }
    return true;
}

static void push(rcpsim_list_command_t *command)
{
    /* Past the deepest nesting that any family allows, the innermost call is kept. */
    if (command->depth == RCPSIM_LIST_DEPTH_MAX) {
        command->depth--;
    }
    command->callers[command->depth++] = command->address;
}

static void pop(rcpsim_list_command_t *command)
{
    if (command->depth > 0) {
        command->depth--;
    }
}

static void set_segment(rcpsim_list_command_t *command, uint32_t base)
{
    uint32_t segment = list_move_word_offset(command->family, command->words[0]) / 4;
    if (segment < RCPSIM_SEGMENT_COUNT) {
        command->segments[segment] = base;
        command->segments_set |= (uint16_t)(1u << segment);
    }
}

static void swap_microcode(walk_t *walk, const rcpsim_console_t *console)
{
    rcpsim_list_command_t *command = &walk->command;
    if (!list_is_second_generation(command->family)) {
        memset(command->segments, 0, sizeof command->segments);
        command->segments_set = 0;
        command->depth = 0;
    }
    rcpsim_ucode_info_t info;
    rcpsim_ucode_identify(console, walk->half_1 & ADDRESS_MASK, (command->words[0] & 0xFFF) + 1,
                          &info);
    if (info.family != RCPSIM_FAMILY_UNKNOWN || !walk->keeps_family) {
        command->family = info.family;
    }
}

static void apply(walk_t *walk, const rcpsim_console_t *console, uint32_t next)
{
    rcpsim_list_command_t *command = &walk->command;
    bool jumped = next != command->address + COMMAND_SIZE;
    switch (walk->operation) {
    case LIST_CALL:
    case LIST_QUEUE_CALL: push(command); break;
    case LIST_END:
    case LIST_QUEUE_RETURN: pop(command); break;
    case LIST_SELECT_LIST:
        if (jumped && (command->words[0] & 0xFF0000) == 0) {
            push(command);
        }
        break;
    case LIST_CULL_LIST:
        if (jumped) {
            pop(command);
        }
        break;
    case LIST_SEGMENT: set_segment(command, command->words[1]); break;
    case LIST_RELATIVE_SEGMENT:
        set_segment(command, rcpsim_list_resolve(command, command->words[1]));
        break;
    case LIST_HALF_0: walk->half_0 = command->words[0]; break;
    case LIST_TEXTURE_RECTANGLE:
    case LIST_TEXTURE_RECTANGLE_FLIP:
        walk->half_0 = command->words[0];
        walk->rectangle = *command;
        break;
    case LIST_HALF_1: walk->half_1 = command->words[1]; break;
    case LIST_LOAD_UCODE: swap_microcode(walk, console); break;
    default: break;
    }
}

void walk_step(walk_t *walk, const rcpsim_console_t *console, uint32_t address, uint32_t w0,
               uint32_t w1)
{
    rcpsim_list_command_t *command = &walk->command;
    uint32_t depth = command->depth;
    if (walk->stage == WALK_RUNNING) {
        apply(walk, console, address);
    }
    if (walk->stage != WALK_RUNNING || command->depth > depth) {
        walk->lists[command->depth] = address;
    }
    command->list = walk->lists[command->depth];
    walk->stage = WALK_RUNNING;
    command->address = address;
    command->words[0] = w0;
    command->words[1] = w1;
    walk->operation = list_operation(command->family, w0);
    /* SelectDL borrows the rectangle's opcode for its first half. */
    if (walk->operation == LIST_TEXTURE_RECTANGLE &&
        list_operation(command->family, rcpsim_console_read32(console, address + COMMAND_SIZE)) ==
            LIST_SELECT_LIST) {
        walk->operation = LIST_HALF_0;
    }
    command->name = list_operation_name(walk->operation);
}

const rcpsim_list_command_t *walk_producer(const walk_t *walk)
{
    bool is_half = walk->operation == LIST_HALF_1 || walk->operation == LIST_HALF_2 ||
                   walk->operation == LIST_HALF_CONTINUE;
    if (is_half && walk->rectangle.name && walk->command.index - walk->rectangle.index <= 2) {
        return &walk->rectangle;
    }
    return walk->stage == WALK_RUNNING ? &walk->command : NULL;
}
