#include "host/analysis/profile/lists.h"

#include <rcpsim/util/array.h>

#include <stdlib.h>

enum { LISTS_MAX = LIST_SLOTS / 2 };

static bool add_row(lists_t *lists, uint32_t address)
{
    if (!array_grow(&lists->rows, lists->count, sizeof *lists->rows)) {
        lists->out_of_memory = true;
        return false;
    }
    lists->rows[lists->count++] = (rcpsim_profile_list_t){.address = address};
    return true;
}

bool lists_open(lists_t *lists)
{
    return add_row(lists, RCPSIM_NO_INDEX);
}

void lists_close(lists_t *lists)
{
    free(lists->rows);
}

uint32_t lists_row_of(lists_t *lists, const rcpsim_list_command_t *command)
{
    if (!command) {
        return NO_LIST_ROW;
    }
    uint32_t slot = (command->list * 0x9E3779B1u >> 16) % LIST_SLOTS;
    while (lists->slots[slot] != NO_LIST_ROW &&
           lists->rows[lists->slots[slot]].address != command->list) {
        slot = (slot + 1) % LIST_SLOTS;
    }
    if (lists->slots[slot] == NO_LIST_ROW && lists->count < LISTS_MAX &&
        add_row(lists, command->list)) {
        lists->slots[slot] = (uint16_t)(lists->count - 1);
    }
    return lists->slots[slot];
}

void lists_leave(lists_t *lists, uint32_t row, const rcpsim_cost_t *total)
{
    cost_add_between(&lists->rows[row].cost, &lists->before, total);
    lists->before = *total;
}
