/* Breakpoints and watchpoints, over a replay that goes instruction by instruction. */
#pragma once

#include "gdb/backtrace.h"

#include <rcpsim/replay.h>

#include <stdio.h>

#define TIMELINE_TRAPS_MAX 256

/* Numbered as in GDB's Z packets. */
typedef enum { TRAP_BREAK, TRAP_HARDWARE_BREAK, TRAP_WRITE, TRAP_READ, TRAP_ACCESS } trap_kind_t;

typedef struct {
    trap_kind_t kind;
    uint32_t address, size;
} trap_t;

typedef enum {
    STOP_STEPPED,
    STOP_TRAPPED,
    STOP_ASKED, /* by an emux breakpoint */
    STOP_INTERRUPTED,
    STOP_BEGINNING,
    STOP_END, /* the console's report says how the run ended */
    STOP_NO_MEMORY,
} stop_reason_t;

typedef struct {
    stop_reason_t reason;
    trap_t trap;
} stop_t;

typedef struct {
    /* Set by the caller: */
    const rcpsim_job_t *job;
    const addresses_t *addresses;
    bool (*interrupted)(void *user); /* asked now and then on a long way */
    void *user;
    FILE *log; /* for emux, which logs only the first time through */
    trap_t traps[TIMELINE_TRAPS_MAX];
    uint32_t trap_count;

    rcpsim_replay_t *replay;
    const rcpsim_moment_t *now; /* before an instruction, or at the end */
    backtrace_t backtrace;
    uint64_t furthest; /* the latest position logged */
    /* For each offset in DMEM or IMEM, a bit for each kind of trap that emux has put there. */
    uint8_t asked[RCPSIM_SP_MEMORY_SIZE];
} timeline_t;

/* Starts the job, and stops before its first instruction. Close it even if this fails. */
rcpsim_result_t timeline_start(timeline_t *timeline, const rcpsim_disturbance_t *disturbance,
                               rcpsim_error_t *error);
void timeline_close(timeline_t *timeline);

/* Moves by one instruction, or until a trap. A watchpoint stops it before the access, in the
 * direction of travel: GDB makes the last step itself. */
stop_t timeline_forward(timeline_t *timeline, bool one_step);
stop_t timeline_backward(timeline_t *timeline, bool one_step);

/* Call after changing the console. The past could not be replayed, so history begins anew. */
void timeline_edited(timeline_t *timeline);
