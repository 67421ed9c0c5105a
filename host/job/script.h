/* Replaying what the CPU did to the chips. */
#pragma once

#include "host/formats/capture_file.h"

/* What a scheduler knows of the graphics task. */
typedef struct {
    bool suspended;
    bool saved; /* its state is in its yield buffer */
} yield_state_t;

/* Looks at how the last task ended, as the CPU does before it starts another. */
void yield_notice(yield_state_t *yield, const rcpsim_console_t *console);
void yield_note_start(yield_state_t *yield, const rcpsim_task_t *task);

/* For the steps that need neither bytes nor a scheduler. False if the semaphore was taken. */
bool step_apply(const cpu_step_t *step, rcpsim_console_t *console);

/* The steps are taken as the console runs. `script` must outlive it. */
void script_start(const cpu_script_t *script, rcpsim_console_t *console);
