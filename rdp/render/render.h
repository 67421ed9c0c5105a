/* The RDP's drawing side: it takes whole commands and changes TMEM and RDRAM. It knows nothing of
 * time, but says what each command did, so that the caller can work time out. */
#pragma once

#include <rcpsim/types.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define RENDER_RDRAM_SIZE 0x800000u
#define RENDER_TMEM_SIZE 0x1000u
#define RENDER_MAX_COMMAND_WORDS 22
/* Pixels to a bit of a span's write masks. */
#define RENDER_MASK_PIXELS 16

typedef struct render render_t;

typedef enum { RENDER_1CYCLE, RENDER_2CYCLE, RENDER_COPY, RENDER_FILL } render_cycle_t;
typedef enum { RENDER_RGBA, RENDER_YUV, RENDER_CI, RENDER_IA, RENDER_I } render_format_t;
typedef enum { RENDER_4BIT, RENDER_8BIT, RENDER_16BIT, RENDER_32BIT } render_size_t;

typedef struct {
    uint32_t address;
    uint16_t width;
    uint8_t format, size;
} render_image_t;

/* Edges are in quarters of a pixel. */
typedef struct {
    uint16_t left, top, right, bottom;
    bool interlaced, keep_odd;
} render_scissor_t;

/* One direction of a tile. Its edges are in quarters of a texel. */
typedef struct {
    uint16_t low, high;
    uint8_t mask, shift;
    bool clamp, mirror;
} render_axis_t;

typedef struct {
    uint8_t format, size, palette;
    uint16_t line, tmem; /* in 64-bit words */
    render_axis_t s, t;
} render_tile_t;

/* SET_OTHER_MODES, field by field. */
typedef struct {
    uint8_t cycle_type; /* a render_cycle_t */
    bool atomic, perspective, detail, sharpen, lod, tlut, tlut_ia, bilinear, mid_texel;
    bool filter[2]; /* for each cycle: filter the texel, rather than convert it from YUV */
    bool convert_one, key;
    uint8_t rgb_dither, alpha_dither;
    struct {
        uint8_t p, a, m, b; /* (p * a + m * b) */
    } blend[2];
    bool force_blend, alpha_from_coverage, coverage_times_alpha;
    uint8_t z_mode, coverage_mode;
    bool color_on_coverage, image_read, z_update, z_compare, antialias, z_from_primitive;
    bool dither_alpha_compare, alpha_compare;
} render_modes_t;

/* What the commands so far have set. Colours are 0xRRGGBBAA. */
typedef struct {
    render_modes_t modes;
    uint64_t other_modes, combine; /* the commands as sent */
    render_image_t color_image, texture_image;
    uint32_t depth_address;
    render_scissor_t scissor;
    render_tile_t tiles[8];
    uint32_t fill_color, fog_color, blend_color, primitive_color, environment_color;
    uint8_t min_lod, primitive_lod_fraction;
    uint16_t primitive_z, primitive_dz;
    int16_t convert[6];
    uint16_t key_width[3];
    uint8_t key_center[3], key_scale[3];
} render_state_t;

/* One row of a primitive, after the scissor, or of a load. */
typedef struct {
    /* Primitives only. Bit n: some pixel from x + n * RENDER_MASK_PIXELS on, and before the next
     * bit's, was written. Fill mode sets every bit of the row. */
    uint64_t color_mask, depth_mask;
    uint32_t address, bytes; /* of the colour image, or of a load's source */
    uint16_t y, x;           /* x is the leftmost pixel; for a load, T and S */
    uint16_t pixels;         /* visited, written or not; at least 1. For a load, texels */
} render_span_t;

typedef enum { RENDER_DID_SET, RENDER_DID_DRAW, RENDER_DID_LOAD } render_action_t;

/* What one command did. It is the same on every SIMD path, and holds until the next command. */
typedef struct {
    const char *hang;       /* a static sentence if it hangs a console; then it did nothing */
    render_action_t action; /* RENDER_DID_SET also stands for syncs and commands with no effect */
    const render_span_t *spans;
    uint32_t span_count;
    uint32_t pixels;      /* the sum over the spans */
    uint32_t rows_above;  /* rows that the edge walker passed above the scissor */
    uint32_t rows_walked; /* rows within the scissor's height, with or without a span */
    bool right_to_left;   /* the direction in which spans are drawn */
    bool textured;        /* the command carries texture coordinates */
} render_work_t;

/* Called for each span once the command has finished. `written` has a byte for each pixel from the
 * left (bit 0 colour, bit 1 depth), and is NULL for a load. */
typedef void render_span_observer_t(void *user, const render_span_t *span, const uint8_t *written);

/* Whether this build and this CPU have the path. */
bool render_simd_available(rcpsim_simd_t simd);

/* `rdram` is RENDER_RDRAM_SIZE big-endian bytes. `hidden` has a byte for each 16-bit word of it,
 * with that word's two ninth bits. The caller owns both. NULL when out of memory. */
render_t *render_create(uint8_t *rdram, uint8_t *hidden, rcpsim_simd_t simd, uint32_t noise_seed);
/* The same state over other memory, without the observer. NULL when out of memory. */
render_t *render_clone(const render_t *render, uint8_t *rdram, uint8_t *hidden);
void render_destroy(render_t *render);

/* Runs one whole command, given as host-order words. */
const render_work_t *render_execute(render_t *render, const uint64_t *words);

/* The pointer stays good, and current, until render_destroy. */
const render_state_t *render_state(const render_t *render);
/* NULL detaches. */
void render_observe_spans(render_t *render, render_span_observer_t *observer, void *user);

void render_read_tmem(const render_t *render, uint8_t tmem[RENDER_TMEM_SIZE]);
/* The texel at whole coordinates from the corner of a tile, as 0xRRGGBBAA. */
uint32_t render_texel(const render_t *render, uint32_t tile, uint32_t s, uint32_t t);
/* The last colour image drawn to, depth clears apart, and the scissor's bottom edge in pixels at
 * that time. False if nothing has been drawn. */
bool render_last_image(const render_t *render, render_image_t *image, uint32_t *height);
