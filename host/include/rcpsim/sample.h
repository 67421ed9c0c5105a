/* Built-in scenes, so that everything can be tried with no files. */
#pragma once

#include <rcpsim/task.h>

typedef struct {
    const char *name;    /* such as "sprites" */
    const char *summary; /* one line */
    bool broken;         /* on purpose, to show the debug tools */
} rcpsim_sample_t;

/* Sample number `index`, which is static, or NULL past the last. */
RCPSIM_API const rcpsim_sample_t *rcpsim_sample_at(size_t index);

/* Writes a sample's display lists and images to RDRAM between 0x100000 and 0x700000, and fills in
 * `task` with its list, FIFO, yield buffer and debug log. The six microcode fields are left zero
 * for the caller. Each sample draws one 320 x 240 frame. An unknown name fails with a message that
 * lists the known ones. */
RCPSIM_API rcpsim_result_t rcpsim_sample_build(const char *name, rcpsim_console_t *console,
                                               rcpsim_task_t *task, rcpsim_error_t *error);
