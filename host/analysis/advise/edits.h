/* What the edits of change.h make of single commands. */
#pragma once

#include "host/analysis/advise/change.h"
#include "rdp/state.h"

/* The setting `opcode` that a primitive needs once it is edited. */
uint64_t edited_setting(const rcpsim_rdp_state_t *state, rdp_opcode_t opcode, uint16_t edits);

bool can_be_copied(const uint64_t *words, const rcpsim_rdp_state_t *state);
void rectangle_for_copy_mode(uint64_t words[2]);

/* Whether a load is a LOAD_TILE of rows that follow one another, in RDRAM and in TMEM. */
bool can_be_block(uint64_t load, const rcpsim_rdp_state_t *state);
/* Gives its texture image, its tile and the LOAD_BLOCK. */
void load_as_block(uint64_t load, const rcpsim_rdp_state_t *state, uint64_t words[3]);
