/* The capture file, as docs/capture-format.md specifies it. */
#pragma once

#include "host/formats/memory.h"

#include <rcpsim/task.h>

typedef struct {
    rcpsim_task_t task;
    rcpsim_rsp_registers_t registers;
} capture_state_t;

bool capture_recognise(const file_t *file);
rcpsim_result_t capture_decode(const file_t *file, memory_t *memory, capture_state_t *state,
                               rcpsim_error_t *error);
/* Stores the loaded parts of `memory`. The caller frees `*bytes`. */
rcpsim_result_t capture_encode(const memory_t *memory, const capture_state_t *state,
                               uint8_t **bytes, size_t *size, rcpsim_error_t *error);
