/* The RDP's opcodes, and the shapes of its commands. */
#pragma once

#include "rdp/fields.h"

#include <rcpsim/rdp_state.h>

#include <stdbool.h>

typedef enum {
    RDP_OP_NOP = 0x00,
    RDP_OP_TRIANGLE = 0x08, /* and the next seven: add the RDP_TRIANGLE_ bits */
    RDP_OP_TEXTURE_RECTANGLE = 0x24,
    RDP_OP_TEXTURE_RECTANGLE_FLIP,
    RDP_OP_SYNC_LOAD,
    RDP_OP_SYNC_PIPE,
    RDP_OP_SYNC_TILE,
    RDP_OP_SYNC_FULL,
    RDP_OP_SET_KEY_GB,
    RDP_OP_SET_KEY_R,
    RDP_OP_SET_CONVERT,
    RDP_OP_SET_SCISSOR,
    RDP_OP_SET_PRIM_DEPTH,
    RDP_OP_SET_OTHER_MODES,
    RDP_OP_LOAD_TLUT,
    RDP_OP_SET_TILE_SIZE = 0x32,
    RDP_OP_LOAD_BLOCK,
    RDP_OP_LOAD_TILE,
    RDP_OP_SET_TILE,
    RDP_OP_FILL_RECTANGLE,
    RDP_OP_SET_FILL_COLOR,
    RDP_OP_SET_FOG_COLOR,
    RDP_OP_SET_BLEND_COLOR,
    RDP_OP_SET_PRIM_COLOR,
    RDP_OP_SET_ENV_COLOR,
    RDP_OP_SET_COMBINE,
    RDP_OP_SET_TEXTURE_IMAGE,
    RDP_OP_SET_DEPTH_IMAGE,
    RDP_OP_SET_COLOR_IMAGE,
    RDP_OP_COUNT,
} rdp_opcode_t;

enum { RDP_TRIANGLE_DEPTH = 1, RDP_TRIANGLE_TEXTURE = 2, RDP_TRIANGLE_SHADE = 4 };

static inline rdp_opcode_t rdp_opcode(uint64_t word)
{
    return (rdp_opcode_t)rdp_get(&word, RDP_OPCODE);
}

static inline bool rdp_is_triangle(rdp_opcode_t opcode)
{
    return (opcode & ~7u) == RDP_OP_TRIANGLE;
}

static inline bool rdp_is_texture_rectangle(rdp_opcode_t opcode)
{
    return (opcode & ~1u) == RDP_OP_TEXTURE_RECTANGLE;
}

static inline bool rdp_draws(rdp_opcode_t opcode)
{
    return rdp_is_triangle(opcode) || rdp_is_texture_rectangle(opcode) ||
           opcode == RDP_OP_FILL_RECTANGLE;
}

static inline bool rdp_loads(rdp_opcode_t opcode)
{
    return opcode == RDP_OP_LOAD_TILE || opcode == RDP_OP_LOAD_BLOCK || opcode == RDP_OP_LOAD_TLUT;
}

/* The RDP treats the others as no-ops. */
static inline bool rdp_is_defined(rdp_opcode_t opcode)
{
    return opcode == RDP_OP_NOP || rdp_is_triangle(opcode) ||
           (opcode >= RDP_OP_TEXTURE_RECTANGLE && opcode != RDP_OP_LOAD_TLUT + 1);
}

static inline bool rdp_is_textured(rdp_opcode_t opcode)
{
    return rdp_is_triangle(opcode) ? opcode & RDP_TRIANGLE_TEXTURE
                                   : rdp_is_texture_rectangle(opcode);
}

/* The word of a triangle at which an RDP_TRIANGLE_ part starts; with 0, the triangle's end. */
static inline uint32_t rdp_triangle_part(rdp_opcode_t opcode, uint32_t part)
{
    uint32_t before = opcode & ~(part ? 2 * part - 1 : 0);
    return 4 + (before & RDP_TRIANGLE_SHADE ? 8 : 0) + (before & RDP_TRIANGLE_TEXTURE ? 8 : 0) +
           (before & RDP_TRIANGLE_DEPTH ? 2 : 0);
}

/* In 64-bit words. */
static inline uint32_t rdp_opcode_length(rdp_opcode_t opcode)
{
    if (rdp_is_triangle(opcode)) {
        return rdp_triangle_part(opcode, 0);
    }
    return rdp_is_texture_rectangle(opcode) ? 2 : 1;
}

/* The tile that a command sets, loads through or draws with, or -1. */
static inline int32_t rdp_command_tile(uint64_t word)
{
    rdp_opcode_t opcode = rdp_opcode(word);
    bool named = rdp_is_textured(opcode) || rdp_loads(opcode) || opcode == RDP_OP_SET_TILE ||
                 opcode == RDP_OP_SET_TILE_SIZE;
    return named ? rdp_get(&word, rdp_is_triangle(opcode) ? RDP_TRI_TILE : RDP_TILE) : -1;
}

/* The texels in each row of a load. The count wraps if it ends before it starts. */
static inline uint32_t rdp_load_row_texels(uint64_t word)
{
    uint32_t shift = rdp_opcode(word) == RDP_OP_LOAD_BLOCK ? 0 : 2;
    return ((rdp_get(&word, RDP_S_HIGH) >> shift) - (rdp_get(&word, RDP_S_LOW) >> shift) + 1) &
           0xfff;
}
