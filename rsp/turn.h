/* Dry runs of one turn of a loop, with every COP0 register giving what it last gave. */
#pragma once

#include "rsp/cache.h"

#define RSP_TURN_LENGTH_MAX 64
#define RSP_TURNS_KEPT 4

typedef struct {
    bool returns; /* to where it began, with no effect but on scalars; if not, the rest is void */
    bool branches_on_poll;
    bool uses_memory, uses_vectors, writes_cop0, watched;
    bool changes_scalars;
    bool is_steady; /* every turn like it adds `steps` to the scalars, and does nothing else */
    uint32_t length, cycles;
    uint32_t first_pc, last_pc;
    uint32_t registers;
    uint32_t polled_scalars;    /* those that hold something worked out from a COP0 register */
    uint32_t entangled_scalars; /* those used otherwise than by adding to them in place */
    uint32_t stepped_scalars;
    /* Bit n is for cycle n + 1: whether an instruction issues then, and one that reads the DPC. */
    uint64_t issues, dpc_reads;
    const rsp_node_t *end;
    uint32_t steps[32];
    uint32_t ids[RSP_TURN_LENGTH_MAX];
} rsp_turn_t;

/* A turn, and all that it depends on. */
typedef struct {
    uint64_t code_version; /* 0 if it is not to be used again */
    uint32_t length, target;
    uint32_t scalars[32], cop0[16];
    rsp_turn_t turn;
} rsp_kept_turn_t;

typedef struct rsp_turns {
    uint32_t latest, newest; /* to be asked for, and to be tried */
    rsp_kept_turn_t kept[RSP_TURNS_KEPT];
} rsp_turns_t;

/* Follows the program from the chip's node until it is back at its PC, which must take `length`
 * instructions, or for a length of 0 until it is back at its node. */
void rsp_turn_try(rsp_t *rsp, uint32_t length, rsp_turn_t *turn);
/* The same, but seldom needs the dry run. The answer outlasts one more call. */
const rsp_turn_t *rsp_turn_find(rsp_t *rsp, uint32_t length);
