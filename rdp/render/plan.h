/* How the 1- and 2-cycle pipeline is wired for the current modes. Pixels go through it in batches,
 * and each quantity has a plane: an array with a lane for every pixel of the batch. */
#pragma once

#include "rdp/render/primitive.h"
#include "rdp/render/render.h"

#define BATCH_LANES 256
#define WIDEST_VECTOR 32
/* A vector may start at the batch's last lane. */
#define PLANE_LANES (BATCH_LANES + WIDEST_VECTOR)
#define STAGED_BYTES(for_each_lane) ((for_each_lane)*BATCH_LANES + 4 * WIDEST_VECTOR)
#define SAMPLES 8
#define NO_CORNER 4 /* of a pixel with no covered sample: it moves nothing, and is not 0 */

/* Colours have nine bits on their way through the combiner, and run from -128 to 383. */
#define NINE_BITS(value) ((((value) + 0x80) & 0x1ff) - 0x80)

enum { RED, GREEN, BLUE, ALPHA, CHANNELS };
/* For alpha, the first two mean the colours' pattern and its inverse. */
enum { DITHER_MAGIC_SQUARE, DITHER_BAYER, DITHER_NOISE, DITHER_OFF };

/* Colours take four planes, and texture coordinates three. */
typedef enum {
    PLANE_COVERAGE, /* 0 to 8 samples */
    PLANE_CORNER,   /* the first covered sample: y << 8 | x, in quarters of a pixel */
    PLANE_DITHER,
    PLANE_NOISE,
    PLANE_ALPHA_NOISE,
    PLANE_RANDOM,
    PLANE_THRESHOLD,
    PLANE_Z, /* its high bits, and in the next plane the rest */
    PLANE_SHADE = PLANE_Z + 2,
    PLANE_STW = PLANE_SHADE + CHANNELS,
    PLANE_PROBE0 = PLANE_STW + 3, /* the two places that the level of detail is measured at */
    PLANE_PROBE1 = PLANE_PROBE0 + 3,
    PLANE_TILE0 = PLANE_PROBE1 + 3,
    PLANE_TILE1,
    PLANE_LOD_FRACTION,
    PLANE_SAMPLED, /* from a tile that only some lanes chose */
    PLANE_TEXEL0 = PLANE_SAMPLED + CHANNELS,
    PLANE_TEXEL1 = PLANE_TEXEL0 + CHANNELS,
    PLANE_COMBINED0 = PLANE_TEXEL1 + CHANNELS,
    PLANE_COMBINED1 = PLANE_COMBINED0 + CHANNELS,
    PLANE_PIXEL = PLANE_COMBINED1 + CHANNELS,
    PLANE_MEMORY = PLANE_PIXEL + CHANNELS,
    PLANE_MEMORY_DZ = PLANE_MEMORY + CHANNELS,
    PLANE_BLENDED,
    PLANE_KEPT_COVERAGE = PLANE_BLENDED + 3, /* after alpha and depth have scaled it */
    PLANE_PASSED,                            /* this and the next two are masks */
    PLANE_BLENDS,
    PLANE_OVERFLOWS,
    PLANE_COUNT,
} plane_t;

/* Quantities that are the same for a whole batch take one vector each. */
typedef enum {
    CONSTANT_ZERO,
    CONSTANT_ONE,
    CONSTANT_OPAQUE,
    CONSTANT_FULL_COVERAGE,
    CONSTANT_WIDEST_DZ,
    CONSTANT_PRIMITIVE_LOD,
    CONSTANT_K4,
    CONSTANT_K5,
    CONSTANT_PRIMITIVE,
    CONSTANT_ENVIRONMENT = CONSTANT_PRIMITIVE + CHANNELS,
    CONSTANT_FOG = CONSTANT_ENVIRONMENT + CHANNELS,
    CONSTANT_BLEND = CONSTANT_FOG + CHANNELS,
    CONSTANT_KEY_CENTER = CONSTANT_BLEND + CHANNELS,
    CONSTANT_KEY_SCALE = CONSTANT_KEY_CENTER + 3,
    CONSTANT_CORNERS = CONSTANT_KEY_SCALE + 3, /* of each sample, and then NO_CORNER */
    CONSTANT_LATCHES = CONSTANT_CORNERS + SAMPLES + 1,
    CONSTANT_COUNT = CONSTANT_LATCHES + LATCH_COUNT,
} constant_t;

/* Lane i of an input is at[i & lane_mask], so a constant has a mask of 0. */
typedef struct {
    const int16_t *at;
    uint32_t lane_mask;
} input_t;

/* (a - b) * c + d. If the product is always 0, the result is d itself and nothing is computed. */
typedef struct {
    input_t a, b, c, d, result;
    bool computed;
} equation_t;

/* p * a + m * b, where b may be one minus a. */
typedef struct {
    input_t p[3], m[3], a, b, memory_dz;
    bool a_is_shade, b_inverts_a, b_is_coverage, skips_opaque;
} blender_t;

typedef struct {
    input_t input;
    int16_t inversion;
} alpha_dither_t;

/* The stages, and parts of them, whose results some input takes. */
typedef struct {
    bool shade, shade_alpha, depth, coordinates, lod, texel0, texel1, pattern, noise;
    bool clamp, alpha; /* of the pixel, after the combiner */
} needs_t;

typedef struct {
    /* In 1-cycle mode only the second of each pair runs. */
    equation_t equations[2][CHANNELS];
    blender_t blenders[2];
    input_t memory[CHANNELS], memory_dz; /* as the last cycle sees them */
    input_t compared_alpha, compared_coverage;
    input_t coverage;     /* as the tests see it */
    input_t unclamped[3]; /* the pixel's colour */
    alpha_dither_t alpha_dither;

    needs_t needs;
    bool two_cycle, next_texel;
    bool blends;         /* some pixel may be blended in the last cycle */
    bool looks_ahead;    /* some input belongs to the next pixel, which then has the next lane */
    bool sees_next_span; /* with two cycles: the texture unit's turn to it shows */
    bool uses_latches;   /* some input is left from an earlier pixel */
    bool serial;         /* and every pixel changes it, so batches hold one pixel */
    int32_t direction;   /* that the next pixel's lane was wired for */
} plan_t;

/* One span's share of a batch. Lanes run from left to right, whichever way it is drawn. */
typedef struct {
    uint32_t row, x, pixels, lane;
    uint32_t place; /* pixels from the start of an image */
    uint8_t extra; /* lanes after it, in the order of drawing: the next pixel, then the next span */
    bool ends_span;
} run_t;

typedef struct {
    /* Constants come first, so that the lane before any plane exists. */
    _Alignas(64) int16_t values[CONSTANT_COUNT * WIDEST_VECTOR + PLANE_COUNT * PLANE_LANES];
    /* The runs' bytes of the two images and their ninth bits, side by side. */
    uint8_t color[STAGED_BYTES(4)], color_hidden[STAGED_BYTES(2)];
    uint8_t depth[STAGED_BYTES(2)], depth_hidden[STAGED_BYTES(1)];
    /* The attributes and probes at a vector's first lane. Memory is the quickest way to all lanes.
     */
    attributes_t firsts[2];
    uint8_t passed[BATCH_LANES / 8 + 8]; /* PLANE_PASSED, with a bit for each lane */
    run_t runs[BATCH_LANES];
    uint32_t run_count, lanes;
    uint32_t runs_before_tail; /* 0 unless a primitive's tail starts after some of them */
    int32_t dz, dz_code;       /* the primitive's depth slope, and its logarithm */
} batch_t;

static inline int16_t *constant_of(batch_t *batch, uint32_t constant)
{
    return batch->values + constant * WIDEST_VECTOR;
}

static inline int16_t *plane_of(batch_t *batch, uint32_t plane)
{
    return constant_of(batch, CONSTANT_COUNT) + plane * PLANE_LANES;
}

void plan_pipeline(plan_t *plan, batch_t *batch, const rcpsim_rdp_state_t *state,
                   int32_t direction);
