/* The buffers that an OSTask declares. */
#pragma once

#include "host/analysis/check/group.h"

typedef enum {
    BUFFER_OUTPUT, /* for a graphics task, the FIFO */
    BUFFER_YIELD,
    BUFFER_STACK,
    BUFFER_BOOT,
    BUFFER_TEXT,
    BUFFER_DATA,
    BUFFER_LIST,
    BUFFER_COUNT,
    BUFFER_LAST_WRITTEN = BUFFER_STACK,
} task_buffer_kind_t;

typedef struct {
    const char *field;
    uint32_t start, size; /* size 0 if the task has none */
} task_buffer_t;

void task_buffers(const rcpsim_task_t *task, task_buffer_t buffers[BUFFER_COUNT]);

static inline bool task_buffer_holds(const task_buffer_t *buffer, uint32_t address)
{
    return address - buffer->start < buffer->size;
}
