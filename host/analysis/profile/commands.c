#include "host/analysis/profile/commands.h"

#include <rcpsim/disasm.h>
#include <rcpsim/util/array.h>

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { START_UP_ROW, NO_COMMAND_ROW };

static bool add_row(commands_t *commands, const char *name, bool is_command)
{
    if (!array_grow(&commands->rows, commands->count, sizeof *commands->rows) ||
        !array_grow(&commands->before_frame, commands->count, sizeof *commands->before_frame)) {
        commands->out_of_memory = true;
        return false;
    }
    memset(commands->before_frame[commands->count], 0, sizeof *commands->before_frame);
    commands->rows[commands->count++] =
        (rcpsim_profile_command_t){.name = name, .is_command = is_command};
    return true;
}

static bool make_room(commands_t *commands)
{
    if (!array_grow(&commands->boundaries, commands->boundary_room, sizeof(boundary_t))) {
        commands->out_of_memory = true;
        return false;
    }
    commands->boundaries[commands->boundary_room++].cycles = UINT64_MAX;
    return true;
}

bool commands_open(commands_t *commands)
{
    return make_room(commands) && lists_open(&commands->lists) &&
           add_row(commands, "(start-up)", false) && add_row(commands, "(no command)", false);
}

void commands_close(commands_t *commands)
{
    free(commands->rows);
    free(commands->before_frame);
    free(commands->row_of_name.slots);
    free(commands->boundaries);
    lists_close(&commands->lists);
}

static __attribute__((noinline)) uint32_t search(commands_t *commands, const char *name)
{
    for (uint32_t row = NO_COMMAND_ROW + 1; row < commands->count; row++) {
        if (strcmp(commands->rows[row].name, name) == 0) {
            return row;
        }
    }
    return add_row(commands, name, true) ? commands->count - 1 : NO_COMMAND_ROW;
}

static uint32_t row_of(commands_t *commands, const char *name)
{
    uint32_t row = NO_COMMAND_ROW;
    if (!map_get(&commands->row_of_name, (uintptr_t)name, &row)) {
        row = search(commands, name);
        commands->out_of_memory |= !map_put(&commands->row_of_name, (uintptr_t)name, row);
    }
    return row;
}

void commands_add_boundary(commands_t *commands, const rcpsim_list_command_t *command,
                           uint64_t cycles)
{
    uint32_t row = command ? row_of(commands, command->name) : START_UP_ROW;
    if (command && command->folded) {
        commands->rows[row].count++;
        return;
    }
    if (commands->boundary_count + 1 == commands->boundary_room && !make_room(commands)) {
        return;
    }
    uint32_t list = lists_row_of(&commands->lists, command);
    commands->lists.rows[list].count += command && command->address == command->list;
    boundary_t *boundary = &commands->boundaries[commands->boundary_count++];
    *boundary = (boundary_t){cycles, row, list, command ? command->address : 0};
    boundary[1].cycles = UINT64_MAX;
}

void commands_pass(commands_t *commands, const boundary_t *boundary, calls_t *calls,
                   const rcpsim_cost_t *total)
{
    bool starts_task = boundary->row == START_UP_ROW;
    if (starts_task || !commands->list_has_begun || calls->depth < commands->calls_around_list) {
        commands->calls_around_list = starts_task ? 0 : calls->depth;
        commands->list_has_begun = !starts_task;
    }
    calls_unwind(calls, commands->calls_around_list, total);

    if (boundary->list != commands->current.list) {
        lists_leave(&commands->lists, commands->current.list, total);
    }
    uint64_t cycles = total->cycles - commands->before.cycles;
    if (cycles > 0 || commands->current.row != START_UP_ROW) {
        cost_add_between(&commands_step(commands, boundary, cycles)->cost, &commands->before,
                         total);
        commands->before = *total;
    }
    commands->current = *boundary;
}

void commands_pass_rest(commands_t *commands, const boundary_t *first, calls_t *calls,
                        const rcpsim_cost_t *total)
{
    for (; first < commands->boundaries + commands->boundary_count; first++) {
        commands_pass(commands, first, calls, total);
    }
    commands->boundary_count = 0;
    commands->boundaries[0].cycles = UINT64_MAX;
}

void commands_count_rdp(commands_t *commands, const rcpsim_list_command_t *producer,
                        const rcpsim_event_t *event)
{
    uint32_t row = producer ? row_of(commands, producer->name) : NO_COMMAND_ROW;
    cost_add_rdp(&commands->rows[row].rdp, event);
    uint32_t list = lists_row_of(&commands->lists, producer);
    cost_add_rdp(&commands->lists.rows[list].rdp, event);

    uint64_t word = event->command.words[0];
    rcpsim_profile_rdp_command_t *kind = &commands->rdp[rdp_opcode(word)];
    if (!kind->name) {
        kind->name = rcpsim_rdp_command_name(word);
    }
    if (event->command.cycles > kind->worst_cycles) {
        kind->worst_cycles = event->command.cycles;
    }
    cost_add_rdp(&kind->cost, event);
}

void commands_end_frame(commands_t *commands, bool whole)
{
    for (uint32_t index = 0; index < commands->count; index++) {
        rcpsim_profile_command_t *row = &commands->rows[index];
        uint64_t *before = commands->before_frame[index];
        if (whole) {
            row->frame_cycles = MAX(row->frame_cycles, row->cost.cycles - before[0]);
            row->frame_rdp_cycles = MAX(row->frame_rdp_cycles, row->rdp.cycles - before[1]);
        }
        before[0] = row->cost.cycles;
        before[1] = row->rdp.cycles;
    }
}

void commands_finish(commands_t *commands, calls_t *calls, const rcpsim_cost_t *total)
{
    commands_pass_rest(commands, commands->boundaries, calls, total);
    commands_pass(commands, &(boundary_t){.row = START_UP_ROW}, calls, total);
    lists_leave(&commands->lists, NO_LIST_ROW, total);
    for (uint32_t list = 0; list < commands->lists.count; list++) {
        cost_settle(&commands->lists.rows[list].cost);
    }
    rcpsim_profile_command_t *rows = commands->rows;
    if (commands->count == NO_COMMAND_ROW + 1) {
        /* With no command to come before, none of it was start-up. */
        rows[START_UP_ROW].name = rows[NO_COMMAND_ROW].name;
        rows[START_UP_ROW].rdp = rows[NO_COMMAND_ROW].rdp;
        commands->count--;
    }
    uint32_t kept = 0;
    for (uint32_t row = 0; row < commands->count; row++) {
        if (rows[row].count > 0 || rows[row].rdp.commands > 0) {
            cost_settle(&rows[row].cost);
            rows[kept++] = rows[row];
        }
    }
    commands->count = kept;
    for (uint32_t opcode = 0; opcode < RDP_OP_COUNT; opcode++) {
        if (commands->rdp[opcode].name) {
            commands->rdp[commands->rdp_count++] = commands->rdp[opcode];
        }
    }
}
