/* Independent tasks, spread over the cores. */
#pragma once

#include <rcpsim/error.h>

#include <stddef.h>

typedef rcpsim_result_t numbered_task_t(void *user, size_t index, rcpsim_error_t *error);

/* Does tasks 0 to `count` - 1, any of them at once. It fails as a loop over them would: with the
 * error of the first that fails, after which others may or may not have been done. */
rcpsim_result_t tasks_run(size_t count, numbered_task_t *task, void *user, rcpsim_error_t *error);
