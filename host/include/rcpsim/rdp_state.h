/* What the RDP's commands have set. Types only: <rcpsim/rdp.h> has the functions. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define RCPSIM_TILE_COUNT 8
#define RCPSIM_RDP_OPCODE_COUNT 64
#define RCPSIM_RDP_COMMAND_WORDS_MAX 22

typedef enum { RCPSIM_1CYCLE, RCPSIM_2CYCLE, RCPSIM_COPY, RCPSIM_FILL } rcpsim_cycle_type_t;
/* The formats and sizes of texels and pixels. */
enum { RCPSIM_RGBA, RCPSIM_YUV, RCPSIM_CI, RCPSIM_IA, RCPSIM_I };
enum { RCPSIM_4BIT, RCPSIM_8BIT, RCPSIM_16BIT, RCPSIM_32BIT };

typedef struct {
    uint32_t address;
    uint16_t width;
    uint8_t format, size;
} rcpsim_rdp_image_t;

/* Edges are in quarters of a pixel. */
typedef struct {
    uint16_t left, top, right, bottom;
    bool interlaced, keep_odd;
} rcpsim_rdp_scissor_t;

/* One direction of a tile. Its edges are in quarters of a texel. */
typedef struct {
    uint16_t low, high;
    uint8_t mask, shift;
    bool clamp, mirror;
} rcpsim_rdp_axis_t;

typedef struct {
    uint8_t format, size, palette;
    uint16_t line, tmem; /* in 64-bit words */
    rcpsim_rdp_axis_t s, t;
    bool sized_by_block; /* its edges are what a LOAD_BLOCK left there, and so no size */
} rcpsim_rdp_tile_t;

/* One cycle of the blender: p * a + m * b. */
typedef struct {
    uint8_t p, a, m, b;
} rcpsim_rdp_blend_t;
/* Its p and m, its a, and its b. */
enum { RCPSIM_BLEND_PIXEL, RCPSIM_BLEND_MEMORY, RCPSIM_BLEND_COLOR, RCPSIM_BLEND_FOG };
enum { RCPSIM_BLEND_A_PIXEL, RCPSIM_BLEND_A_FOG, RCPSIM_BLEND_A_SHADE, RCPSIM_BLEND_A_ZERO };
enum { RCPSIM_BLEND_B_INVERSE, RCPSIM_BLEND_B_MEMORY, RCPSIM_BLEND_B_ONE, RCPSIM_BLEND_B_ZERO };

/* SET_OTHER_MODES, field by field. */
typedef struct {
    uint8_t cycle_type; /* a rcpsim_cycle_type_t */
    bool atomic, perspective, detail, sharpen, lod, tlut, tlut_ia, bilinear, mid_texel;
    bool filter[2]; /* for each cycle: filter the texel, rather than convert it from YUV */
    bool convert_one, key;
    uint8_t rgb_dither, alpha_dither;
    rcpsim_rdp_blend_t blend[2];
    bool force_blend, alpha_from_coverage, coverage_times_alpha;
    uint8_t z_mode, coverage_mode;
    bool color_on_coverage, image_read, z_update, z_compare, antialias, z_from_primitive;
    bool dither_alpha_compare, alpha_compare;
} rcpsim_rdp_modes_t;

/* The combiner's inputs, under one numbering for all its slots. */
typedef enum {
    RCPSIM_CC_COMBINED,
    RCPSIM_CC_TEXEL0,
    RCPSIM_CC_TEXEL1,
    RCPSIM_CC_PRIMITIVE,
    RCPSIM_CC_SHADE,
    RCPSIM_CC_ENVIRONMENT,
    RCPSIM_CC_ONE,
    RCPSIM_CC_ZERO,
    RCPSIM_CC_NOISE,
    RCPSIM_CC_KEY_CENTER,
    RCPSIM_CC_KEY_SCALE,
    RCPSIM_CC_K4,
    RCPSIM_CC_K5,
    RCPSIM_CC_LOD_FRACTION,
    RCPSIM_CC_PRIMITIVE_LOD,
    RCPSIM_CC_ALPHA_OF = 16, /* added to one of the first six, where its alpha scales a colour */
} rcpsim_combiner_input_t;

/* (a - b) * c + d, each a rcpsim_combiner_input_t. */
typedef struct {
    uint8_t a, b, c, d;
} rcpsim_rdp_equation_t;

/* 1-cycle mode runs the second of each. */
typedef struct {
    rcpsim_rdp_equation_t rgb[2], alpha[2];
} rcpsim_rdp_combiner_t;

/* Colours are 0xRRGGBBAA. */
typedef struct {
    rcpsim_rdp_modes_t modes;
    rcpsim_rdp_combiner_t combiner;
    rcpsim_rdp_image_t color_image, texture_image;
    uint32_t depth_address;
    rcpsim_rdp_scissor_t scissor;
    rcpsim_rdp_tile_t tiles[RCPSIM_TILE_COUNT];
    uint32_t fill_color, fog_color, blend_color, primitive_color, environment_color;
    uint8_t min_lod, primitive_lod_fraction;
    uint16_t primitive_z, primitive_dz;
    int16_t convert[6];
    uint16_t key_width[3];
    uint8_t key_center[3], key_scale[3];

    /* The commands that set all that, as sent, with 0 for what was never set: by opcode, but for
     * those of each tile. A load sets its tile's size too. */
    uint64_t commands[RCPSIM_RDP_OPCODE_COUNT];
    uint64_t tile_commands[RCPSIM_TILE_COUNT], tile_size_commands[RCPSIM_TILE_COUNT];
} rcpsim_rdp_state_t;

typedef enum {
    RCPSIM_RDP_RUN,    /* the words, in place of the command */
    RCPSIM_RDP_INSERT, /* run the words, and then offer the same command again */
    RCPSIM_RDP_SKIP,   /* it takes no time, and sends no event */
} rcpsim_rdp_rewrite_t;

/* Is offered each command that the RDP is about to run, and may change the words. */
typedef rcpsim_rdp_rewrite_t rcpsim_rdp_rewriter_t(void *user,
                                                   uint64_t words[RCPSIM_RDP_COMMAND_WORDS_MAX]);

/* An experiment on the RDP's commands. */
typedef struct {
    rcpsim_rdp_rewriter_t *rewriter;
    void *user;
    /* For each of `word_count` words from the command `offset` on, as events give that: whether it
     * is left out. It is then not even fetched, and the rewriter is not offered it. */
    const bool *left_out;
    uint64_t offset, word_count;
    /* No setting reaches back into the primitive before it, so no pixel depends on the timing. */
    bool assumes_syncs;
    uint64_t reserved[3];
} rcpsim_rdp_rewriting_t;
