/* The costs of display-list commands and of RDP commands. */
#pragma once

#include "host/profile/cost.h"

enum { RDP_OPCODES = 64, COMMAND_NAME_CACHE = 256 };

/* Start it zeroed. The `total` that each function takes is the running total of the profile. */
typedef struct {
    rcpsim_profile_command_t *rows;
    uint32_t count;
    struct {
        const char *name;
        uint32_t row;
    } cache[COMMAND_NAME_CACHE];

    uint32_t current; /* the row that the RSP is working on */
    uint32_t current_address;
    rcpsim_cost_t before;

    rcpsim_profile_rdp_command_t rdp[RDP_OPCODES];
    uint32_t rdp_count; /* once finished */
    bool out_of_memory;
} commands_t;

/* False when out of memory. */
bool commands_open(commands_t *commands);
void commands_close(commands_t *commands);

/* The RSP takes up `command`, or for NULL starts a task. */
void commands_begin(commands_t *commands, const rcpsim_list_command_t *command,
                    const rcpsim_cost_t *total);
/* For an RDP_COMMAND_END event. `producer` may be NULL. */
void commands_count_rdp(commands_t *commands, const rcpsim_list_command_t *producer,
                        const rcpsim_event_t *event);
/* Ends the last command, and drops the rows that have nothing in them. */
void commands_finish(commands_t *commands, const rcpsim_cost_t *total);
