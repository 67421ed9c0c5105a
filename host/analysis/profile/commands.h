/* The costs of display-list commands and of RDP commands. */
#pragma once

#include "host/analysis/profile/calls.h"
#include "host/analysis/profile/lists.h"
#include "rdp/command.h"

/* Where a command begins. That is known before the blocks that lead up to it have been counted. */
typedef struct {
    uint64_t cycles; /* of the running total */
    uint16_t row, list;
    uint32_t address;
} boundary_t;

/* Start it zeroed. The `total` that each function takes is the running total of the profile. */
typedef struct {
    rcpsim_profile_command_t *rows;
    uint32_t count;
    uint64_t (*before_frame)[2]; /* each row's cycles and RDP cycles as this frame began */
    map_t row_of_name;           /* by its address */

    boundary_t current;     /* the one that counting has passed last */
    rcpsim_cost_t before;   /* the running total there */
    boundary_t *boundaries; /* ahead of it, and then one that is never reached */
    uint32_t boundary_count, boundary_room;
    bool list_has_begun;
    uint32_t calls_around_list;

    lists_t lists;
    rcpsim_profile_rdp_command_t rdp[RDP_OP_COUNT];
    uint32_t rdp_count; /* once finished */
    bool out_of_memory;
} commands_t;

/* False when out of memory. */
bool commands_open(commands_t *commands);
void commands_close(commands_t *commands);

/* The RSP takes up `command`, or for NULL starts a task, when the total is at `cycles`. */
void commands_add_boundary(commands_t *commands, const rcpsim_list_command_t *command,
                           uint64_t cycles);
/* The total has reached a boundary. Ends the calls that the last command left open. */
void commands_pass(commands_t *commands, const boundary_t *boundary, calls_t *calls,
                   const rcpsim_cost_t *total);
/* Passes those from `first` on, and forgets them all. */
void commands_pass_rest(commands_t *commands, const boundary_t *first, calls_t *calls,
                        const rcpsim_cost_t *total);

/* Passes a boundary, and gives the row that it ends. The caller adds the cost, and keeps `before`.
 */
static inline rcpsim_profile_command_t *commands_step(commands_t *commands,
                                                      const boundary_t *boundary, uint64_t cycles)
{
    rcpsim_profile_command_t *row = &commands->rows[commands->current.row];
    if (++row->count == 1 || cycles > row->worst_cycles) {
        row->worst_cycles = cycles;
        row->worst_number = row->count;
        row->worst_address = commands->current.address;
    }
    commands->current = *boundary;
    return row;
}

/* For an RDP_COMMAND_END event. `producer` may be NULL. */
void commands_count_rdp(commands_t *commands, const rcpsim_list_command_t *producer,
                        const rcpsim_event_t *event);
void commands_end_frame(commands_t *commands, bool whole);
/* Ends the last command and its calls, and drops the rows that have nothing in them. */
void commands_finish(commands_t *commands, calls_t *calls, const rcpsim_cost_t *total);
