/* What each command does to the RDP's settings, and which commands hang it. */
#pragma once

#include "rdp/command.h"

#include <rcpsim/rdp_state.h>

#include <stddef.h>

/* A LOAD_BLOCK of more loads nothing. */
#define RDP_BLOCK_TEXELS_MOST 2048u
#define RDP_STATE_COMMANDS_MOST (RDP_OP_COUNT - RDP_OP_SET_KEY_GB + 2 * RCPSIM_TILE_COUNT)

/* As if nothing had been set. */
void rdp_state_init(rcpsim_rdp_state_t *state);
/* Follows the command that starts with `word`. False if it is one that sets nothing. */
bool rdp_state_apply(rcpsim_rdp_state_t *state, uint64_t word);
/* The bits of a setting, but for its opcode, that differ from what is set. */
uint64_t rdp_state_changes(const rcpsim_rdp_state_t *state, uint64_t word);
/* The commands from which rdp_state_apply would make the same state. Returns how many. */
size_t rdp_state_commands(const rcpsim_rdp_state_t *state, uint64_t words[RDP_STATE_COMMANDS_MOST]);

rcpsim_rdp_modes_t rdp_modes_of(uint64_t word);
rcpsim_rdp_combiner_t rdp_combiner_of(uint64_t word);

typedef struct {
    const char *reason; /* reads on from "it hangs on" */
    bool certain;       /* all sources agree, and so the simulated RDP stops */
    rdp_opcode_t cause; /* the setting to blame, or RDP_OP_NOP */
} rdp_hang_rule_t;

extern const rdp_hang_rule_t rdp_hang_rules[];
/* Bit n is set if a primitive or load that starts with `word` would now break rule n. */
uint32_t rdp_hangs(const rcpsim_rdp_state_t *state, uint64_t word);
/* The reason of the first certain one among them, or NULL. */
const char *rdp_certain_hang(const rcpsim_rdp_state_t *state, uint64_t word);

/* From pixels to bytes. A 4-bit image is drawn to as if it had 8. */
static inline uint32_t rdp_pixel_shift(const rcpsim_rdp_image_t *image)
{
    return image->size > RCPSIM_8BIT ? image->size - 1u : 0;
}

static inline bool rdp_uses_depth(const rcpsim_rdp_modes_t *modes)
{
    return modes->cycle_type < RCPSIM_COPY && (modes->z_compare || modes->z_update);
}

/* A bit for each tile that a primitive with this one may sample. */
static inline uint8_t rdp_tiles_sampled(const rcpsim_rdp_modes_t *modes, uint32_t tile)
{
    uint32_t tiles = modes->lod ? 0xff : (modes->cycle_type == RCPSIM_2CYCLE ? 3u : 1u) << tile;
    return (uint8_t)(tiles | tiles >> RCPSIM_TILE_COUNT);
}

/* 32-bit and YUV textures put half of each texel in each half of TMEM. */
static inline bool rdp_tile_is_split(const rcpsim_rdp_tile_t *tile)
{
    return tile->format == RCPSIM_YUV ||
           (tile->format == RCPSIM_RGBA && tile->size == RCPSIM_32BIT);
}

/* Whether (a - b) * c is 0 for every pixel. */
static inline bool rdp_product_is_zero(rcpsim_rdp_equation_t equation)
{
    return equation.c == RCPSIM_CC_ZERO || equation.a == equation.b;
}
