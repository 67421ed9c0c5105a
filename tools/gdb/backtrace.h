/* The calls that are under way, at each position of a run.
 *
 * The RSP has no stack, so one is made up for GDB, at addresses that are no memory's. $hi, which
 * the RSP lacks, points at a record of two words: the address to return to, and the caller's
 * record. */
#pragma once

#include "gdb/addresses.h"

#include <rcpsim/isa.h>
#include <rcpsim/replay.h>

/* What the outermost frame returns to. */
#define BACKTRACE_OUTERMOST 0x05000010u
#define BACKTRACE_DEPTH 10

typedef struct {
    uint32_t record;     /* its address, by which GDB tells one call from another */
    uint32_t returns_to; /* an offset in IMEM */
    uint32_t shown;      /* the address that GDB is told instead */
    bool saved;          /* the link has been stored in DMEM */
} backtrace_frame_t;

typedef struct {
    uint64_t position; /* from which it holds */
    uint32_t count;
    backtrace_frame_t frames[BACKTRACE_DEPTH]; /* the outermost first */
} backtrace_stack_t;

typedef struct {
    backtrace_stack_t *history; /* a ring of the latest changes */
    uint64_t first, end;
    /* The last two instructions, the later first, and the position and place of that. */
    rcpsim_instruction_t behind[2];
    uint32_t words[2];
    uint64_t position;
    uint32_t pc;
    bool link_is_set; /* $ra has been given a constant, and no jump has followed */
} backtrace_t;

/* Start it zeroed. */
rcpsim_result_t backtrace_open(backtrace_t *backtrace, rcpsim_error_t *error);
void backtrace_close(backtrace_t *backtrace);

/* Call before each instruction, `word`, the first time through. */
void backtrace_follow(backtrace_t *backtrace, const addresses_t *addresses,
                      const rcpsim_moment_t *now, uint32_t word);
/* Forgets what came after `position`. */
void backtrace_cut(backtrace_t *backtrace, uint64_t position);

/* The value of $hi. */
uint32_t backtrace_top(const backtrace_t *backtrace, uint64_t position);
/* False unless the address is in a record. */
bool backtrace_read(const backtrace_t *backtrace, uint64_t position, uint32_t address,
                    uint8_t *byte);
