/* The tail of a primitive: its last pixels, which are still in the pipeline when the next commands
 * run. They are drawn at once like the rest, and drawn again if a setting then reaches them. */
#pragma once

#include "rdp/render/primitive.h"
#include "rdp/render/render.h"

#define TAIL_ROWS 6
#define TAIL_CLOCKS 32 /* no setting reaches further back, in 1- or 2-cycle mode */

/* The tail's part of one row of the two images. */
typedef struct {
    uint8_t color[4 * TAIL_CLOCKS], color_hidden[2 * TAIL_CLOCKS + 1];
    uint8_t depth[2 * TAIL_CLOCKS], depth_hidden[TAIL_CLOCKS + 1];
} tail_memory_t;

typedef struct {
    uint64_t word;
    int32_t depth; /* at which it meets the primitive's very last clock */
} tail_change_t;

/* A plain value. */
typedef struct {
    bool wanted;        /* for the next primitive */
    uint32_t row_count; /* 0 when there is no tail */
    uint32_t clocks;    /* since the primitive */
    render_span_t spans[TAIL_ROWS];

    int32_t fill_leads[TAIL_ROWS]; /* the last clock at which a new colour reaches each row */

    /* For 1- and 2-cycle mode. */
    uint32_t lead;        /* how far the command unit is ahead of the combiner */
    uint32_t first_pixel; /* of the first row, in the order of drawing */
    gradients_t gradients;
    row_t rows[TAIL_ROWS];
    int32_t latches[LATCH_COUNT];
    tail_memory_t covered[TAIL_ROWS];
    bool has_state; /* it is copied only once it is about to change */
    rcpsim_rdp_state_t state;
    tail_change_t changes[TAIL_CLOCKS];
    uint32_t change_count;
} tail_t;

/* Draws a 1- or 2-cycle primitive whose edges have been walked, keeping its tail. */
void render_draw_with_tail(render_t *render);
/* For the pipeline to call before it writes any of the tail. */
void render_keep_covered(render_t *render);
/* Keeps the tail of a fill that has been drawn. */
void render_keep_fill_tail(render_t *render);
/* Lets a command that has yet to take effect reach the tail. Returns the pixels that it changed. */
uint32_t render_reach_tail(render_t *render, uint64_t word);
