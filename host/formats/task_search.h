/* OSTask structures as bytes, and finding them in memory. */
#pragma once

#include "host/formats/memory.h"

#include <rcpsim/task.h>

rcpsim_task_t task_decode(const uint8_t bytes[RCPSIM_TASK_SIZE]);
void task_encode(const rcpsim_task_t *task, uint8_t bytes[RCPSIM_TASK_SIZE]);

/* Whether these bytes could be a graphics or audio task. */
bool task_is_plausible(const uint8_t bytes[RCPSIM_TASK_SIZE]);

/* Finds the address of the one task that is meant: a graphics task in DMEM, else the only graphics
 * task in RDRAM, else the only audio task. Fails with a list when several fit. `path` is the file
 * to blame. */
rcpsim_result_t task_search(const memory_t *memory, const char *path, uint32_t *address,
                            rcpsim_error_t *error);
