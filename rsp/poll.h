/* Loops that wait.
 *
 * A turn is the path from an MFC0 back to itself, with no MTC0 on the way but to a DMA address.
 * When one ends, the next is tried out, with every register giving what it last gave, and then
 * undone. If that changes nothing, the loop is waiting: its turns are counted as such, and as many
 * are skipped as fit before a register that it reads can change. A short loop that only counts its
 * turns waits too. It is skipped likewise, unless it looks at its count.
 *
 * Only the program decides what counts as waiting, and for what. Skipping changes no figure. */
#pragma once

#include "rsp/turn.h"

#define RSP_POLL_SITES 64

/* One MFC0. */
typedef struct {
    uint64_t cycle, instructions; /* just before it last issued */
    uint64_t epoch;
    uint64_t next_skip_cycle; /* until the host steps in */
    uint64_t retry_cycle;     /* for a loop that looks at its count, and may stop doing so */
    uint16_t pc;
    uint16_t waiting_length; /* instructions in a turn while its loop waits, else 0 */
    uint16_t first_pc, last_pc, registers;
    uint16_t failed_length, failures, turns_to_ignore;
    rcpsim_wait_t waits_for;
} rsp_poll_site_t;

typedef struct {
    uint64_t epoch; /* no turn spans two */
    uint32_t last_values[16];
    uint32_t deadlock_registers;
    uint64_t dma_wait_cycles, dpc_wait_cycles;
    uint32_t newest_site;
    uint64_t skipping_sites; /* a bit for each that may have a `next_skip_cycle` */
    uint8_t site_of_word[RSP_MEMORY_SIZE / 4];
    rsp_poll_site_t sites[RSP_POLL_SITES];
} rsp_poll_t;

/* Between runs that may lag, a loop that waits stays at the start of a turn. */
typedef struct {
    const rsp_turn_t *turn; /* NULL if the chip is not at rest */
    rsp_poll_site_t *site;
    uint64_t horizon; /* the first cycle in which a turn might go another way */
} rsp_rest_t;

typedef enum { RSP_POLL_GOES_ON, RSP_POLL_RESTS, RSP_POLL_DEADLOCKS } rsp_poll_verdict_t;

/* Call before the MFC0 at `pc` issues. If true, call rsp_poll_examine before going on. */
bool rsp_poll_arrive(rsp_t *rsp, uint32_t pc);
/* Judges the loop through the chip's node, and skips turns that end before `until`. */
rsp_poll_verdict_t rsp_poll_examine(rsp_t *rsp, uint64_t until);
/* Likewise skips the turns of a loop that reads no register and changes nothing. */
void rsp_poll_skip_idling(rsp_t *rsp, uint64_t until);
/* For a chip at rest. If it stays so until then, does all of a run that shows outside, and is true.
 */
bool rsp_poll_rest(rsp_t *rsp, uint64_t until);
