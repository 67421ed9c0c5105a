/* How far a setting reaches back into the primitive before it. The command unit runs ahead of the
 * pixels, and each stage reads its settings as they are when a pixel passes. A sync is only a way
 * to spend clocks: other commands do as well. */
#pragma once

#include "rdp/command.h"

enum { RDP_SYNC_LOAD_CLOCKS = 25, RDP_SYNC_TILE_CLOCKS = 33, RDP_SYNC_PIPE_CLOCKS = 50 };

/* The depth of the pipeline, in clocks, at which the `changed` bits of a setting are last read.
 * 0 if they are read at once, or travel with the primitive. */
uint32_t rdp_setting_depth(rdp_opcode_t opcode, uint64_t changed, bool two_cycle);
/* What is safe between a primitive and such a change. Where no depth is published, or libdragon
 * asks for a sync in spite of it, the shortest sync stands in. */
uint32_t rdp_clocks_needed(rdp_opcode_t opcode, uint64_t changed, bool two_cycle);
/* The bits of a setting that are read at `depth` or deeper. */
uint64_t rdp_bits_read_from(rdp_opcode_t opcode, int32_t depth, bool two_cycle);

/* The least that a command takes, if it neither draws nor loads. */
static inline uint32_t rdp_least_clocks(rdp_opcode_t opcode)
{
    switch (opcode) {
    case RDP_OP_SYNC_LOAD: return RDP_SYNC_LOAD_CLOCKS;
    case RDP_OP_SYNC_TILE: return RDP_SYNC_TILE_CLOCKS;
    case RDP_OP_SYNC_PIPE:
    case RDP_OP_SYNC_FULL: return RDP_SYNC_PIPE_CLOCKS;
    default: return 1;
    }
}

/* Whether a command sets anything that a primitive which samples `tiles` may still be reading. */
static inline bool rdp_can_reach(uint64_t word, uint8_t tiles)
{
    switch (rdp_opcode(word)) {
    case RDP_OP_SET_TILE: return tiles >> rdp_get(&word, RDP_TILE) & 1;
    case RDP_OP_SET_FILL_COLOR: return true;
    case RDP_OP_SET_TILE_SIZE:
    case RDP_OP_SET_TEXTURE_IMAGE:
    case RDP_OP_SET_PRIM_COLOR: return false; /* the usual ones, spared the table */
    default: return rdp_setting_depth(rdp_opcode(word), UINT64_MAX, false);
    }
}

/* Whether no setting after this command can reach a primitive before it. */
static inline bool rdp_shields(rdp_opcode_t opcode)
{
    return rdp_draws(opcode) || rdp_loads(opcode) ||
           rdp_least_clocks(opcode) == RDP_SYNC_PIPE_CLOCKS;
}
