/* What the prover asks of the program round a stretch. */
#pragma once

#include "host/analysis/prove/prove.h"
#include "rsp/isa/table.h"

/* A scalar register, or one lane of a row. */
typedef struct {
    bool scalar;
    uint32_t index, lane;
} flow_place_t;

/* NULL for a word in none. */
const prove_section_t *flow_section_of(const prove_program_t *program, uint32_t word);
/* Whether the stretch lies in one section, is entered only at its first word, and does not start
 * in a delay slot. */
bool flow_is_straight(const prove_program_t *program, uint32_t first, uint32_t count);
/* Whether every path that goes from the word `from` to `pc` overwrites `place` before it reads it,
 * and before any computed jump, COP0 move, break or unknown code. */
bool flow_is_dead(const prove_program_t *program, uint32_t from, uint32_t pc, flow_place_t place);
/* Whether what an instruction does goes beyond the RSP's registers and DMEM, or is not known. */
bool flow_is_opaque(const rsp_op_t *op);
