#pragma once

#include "host/analysis/check/group.h"

extern const check_group_t check_fifo_group;
extern const check_group_t check_guard_group;
extern const check_group_t check_command_group;
extern const check_group_t check_clobber_group;
/* All of those, ending in NULL. */
extern const check_group_t *const check_rdp_groups[];

/* The running task's FIFO; empty if it has none. */
static inline check_range_t check_task_fifo(const check_context_t *context)
{
    const rcpsim_task_t *task = context->task;
    if (!task || task->type != RCPSIM_TASK_GRAPHICS || !task->output_buff) {
        return (check_range_t){0};
    }
    return (check_range_t){task->output_buff & 0xffffff, task->output_buff_size & 0xffffff};
}
