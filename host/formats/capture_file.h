/* The capture file, as docs/capture-format.md specifies it. */
#pragma once

#include "host/formats/memory.h"

#include <rcpsim/rdp.h>
#include <rcpsim/task.h>

/* The numbers are stored. */
typedef enum {
    STEP_MEMORY = 1,
    STEP_REGISTER,
    STEP_PC,
    STEP_SEMAPHORE,
    STEP_TASK,
    STEP_RESUME,
} step_kind_t;

/* The bits of SP_STATUS that a step can wait for: halted, and the signals. */
#define STEP_STATUS_BITS (RCPSIM_SP_HALTED | (RCPSIM_SP_SIGNAL(8) - RCPSIM_SP_SIGNAL(0)))

/* One thing that the CPU did to the chips, and what it came after. */
typedef struct {
    uint64_t cycle;
    uint32_t full_syncs;
    uint32_t status; /* bits that the RSP had raised since the step before */
    step_kind_t kind;
    uint32_t target, value;
    uint32_t offset;      /* of its bytes in the script's */
    uint32_t status_then; /* all of SP_STATUS; known only while recording */
} cpu_step_t;

typedef struct {
    cpu_step_t *steps;
    size_t count;
    uint8_t *bytes;
    size_t size;
} cpu_script_t;

/* As rcpsim_console_save_rdp gives it. The size is 0 if it is not known. */
typedef struct {
    size_t size;
    uint8_t bytes[RCPSIM_RDP_SAVED_MAX];
} saved_rdp_t;

/* Where work starts from, besides memory, and the work: the script if it has steps, else the task.
 */
typedef struct {
    rcpsim_task_t task;
    rcpsim_rsp_registers_t registers;
    saved_rdp_t rdp;
    cpu_script_t script;
    rcpsim_image_t picture; /* that the program went on to show; all zero if not known */
} capture_state_t;

/* How many of the script's bytes are a step's. */
uint32_t step_size(const cpu_step_t *step);
static inline bool step_has_task(const cpu_step_t *step)
{
    return step->kind == STEP_TASK || step->kind == STEP_RESUME;
}

/* Adds a step, and gives the room for its bytes. */
rcpsim_result_t script_add(cpu_script_t *script, cpu_step_t step, uint8_t **bytes,
                           rcpsim_error_t *error);
void script_free(cpu_script_t *script);

bool capture_recognise(const file_t *file);
/* The caller frees the script, even after a failure. */
rcpsim_result_t capture_decode(const file_t *file, memory_t *memory, capture_state_t *state,
                               rcpsim_error_t *error);
/* Stores the loaded parts of `memory`. The caller frees `*bytes`. */
rcpsim_result_t capture_encode(const memory_t *memory, const capture_state_t *state,
                               uint8_t **bytes, size_t *size, rcpsim_error_t *error);
