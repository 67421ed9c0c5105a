/* The RDP's drawing side: it takes whole commands and changes TMEM and RDRAM. It counts no
 * time but the clocks just after a primitive, and says what each command did, so that the caller
 * can work time out. */
#pragma once

#include "rdp/state.h"

#include <rcpsim/types.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Pixels to a bit of a span's write masks. */
#define RENDER_MASK_PIXELS 16

typedef struct render render_t;

/* The pipeline's registers that still hold the last pixel's values when the next one reads them.
 * A colour takes four. */
enum {
    LATCH_COMBINED = 0,
    LATCH_MEMORY = 4,
    LATCH_FETCHED = 8, /* the register before LATCH_MEMORY, used only in 2-cycle mode */
    LATCH_DZ = 12,
    LATCH_COUNT,
};

/* All that a command inherits from those before it. */
typedef struct {
    rcpsim_rdp_state_t state;
    /* Big-endian bytes. The spare ones let a 32-bit read start at the last. */
    uint8_t tmem[RCPSIM_TMEM_SIZE + 4];
    int32_t latches[LATCH_COUNT];
    uint32_t noise; /* changes with each primitive */
} render_registers_t;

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
    uint32_t spoiled;     /* pixels of the primitive before that a setting came in time to change */
    bool right_to_left;   /* the direction in which spans are drawn */
    bool textured;        /* the command carries texture coordinates */
} render_work_t;

/* Called for each span once the command has finished. `written` has a byte for each pixel from the
 * left (bit 0 colour, bit 1 depth), and is NULL for a load. */
typedef void render_span_observer_t(void *user, const render_span_t *span, const uint8_t *written);

/* A pixel of a primitive: its span, and how many are drawn before it there. */
typedef struct {
    uint32_t row, pixel;
} render_place_t;

/* The pipeline, as compiled for one SIMD level. */
typedef struct {
    void (*walk)(render_t *render, const uint64_t *words);
    /* `tail` is NULL, or the pixel before which the tail keeps the latches and the images. */
    void (*draw)(render_t *render, render_place_t from, render_place_t end,
                 const render_place_t *tail);
    void (*copy)(render_t *render);
    uint32_t (*texel)(const render_t *render, uint32_t tile, uint32_t s, uint32_t t);
} render_path_t;

/* `rdram` is RCPSIM_RDRAM_SIZE big-endian bytes. `hidden` has a byte for each 16-bit word of it,
 * with that word's two ninth bits. The caller owns both. NULL when out of memory, or without a
 * path. */
render_t *render_create(uint8_t *rdram, uint8_t *hidden, const render_path_t *path,
                        uint32_t noise_seed);
/* The same state over other memory, without the observer. NULL when out of memory. */
render_t *render_clone(const render_t *render, uint8_t *rdram, uint8_t *hidden);
/* As rdp_visit. */
void render_visit(render_t *render, void (*visit)(void *user, void *bytes, size_t size),
                  void *user);
void render_destroy(render_t *render);

/* Runs one whole command, given as host-order words. */
const render_work_t *render_execute(render_t *render, const uint64_t *words);
/* Says whether settings can reach the last pixels of the next primitive, which at first they
 * cannot. Knowing that a sync follows saves a little work. */
void render_expose_tail(render_t *render, bool exposed);
/* The pipeline runs on for so many clocks with no command. */
void render_idle(render_t *render, uint64_t clocks);

/* What render_execute last gave. */
const render_work_t *render_work(const render_t *render);

/* The pointer stays good, and current, until render_destroy. */
const rcpsim_rdp_state_t *render_state(const render_t *render);
const render_registers_t *render_registers(const render_t *render);
/* Latches are cut to their widths, so any values are safe. */
void render_restore(render_t *render, const render_registers_t *registers);
/* NULL detaches. */
void render_observe_spans(render_t *render, render_span_observer_t *observer, void *user);

/* The texel at whole coordinates from the corner of a tile, as 0xRRGGBBAA. */
uint32_t render_texel(const render_t *render, uint32_t tile, uint32_t s, uint32_t t);
/* The last colour image drawn to, depth clears apart, and the scissor's bottom edge in pixels at
 * that time. False if nothing has been drawn. */
bool render_last_image(const render_t *render, rcpsim_image_t *image);
