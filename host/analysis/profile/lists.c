#include "host/analysis/profile/lists.h"

#include <rcpsim/util/array.h>

#include <stdlib.h>

enum { LISTS_MAX = 4096 };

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
    free(lists->row_of_address.slots);
}

uint32_t lists_row_of(lists_t *lists, const rcpsim_list_command_t *command)
{
    uint32_t row = NO_LIST_ROW;
    if (command && !map_get(&lists->row_of_address, command->list, &row) &&
        lists->count < LISTS_MAX && add_row(lists, command->list)) {
        row = lists->count - 1;
        lists->out_of_memory |= !map_put(&lists->row_of_address, command->list, row);
    }
    return row;
}

void lists_leave(lists_t *lists, uint32_t row, const rcpsim_cost_t *total)
{
    cost_add_between(&lists->rows[row].cost, &lists->before, total);
    lists->before = *total;
}
