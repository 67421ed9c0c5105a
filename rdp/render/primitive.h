/* A triangle or rectangle, cut into rows by the edge walker. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define MOST_ROWS 1024
#define MOST_ROW_PIXELS 1024

typedef enum {
    ATTRIBUTE_RED,
    ATTRIBUTE_GREEN,
    ATTRIBUTE_BLUE,
    ATTRIBUTE_ALPHA,
    ATTRIBUTE_S,
    ATTRIBUTE_T,
    ATTRIBUTE_W,
    ATTRIBUTE_Z,
    ATTRIBUTE_COUNT,
} attribute_t;

typedef int32_t four_t __attribute__((vector_size(16)));

/* s15.16 numbers. */
typedef union {
    int32_t of[ATTRIBUTE_COUNT];
    four_t fours[2];
} attributes_t;

/* What the pixels of one span need, beyond its render_span_t. */
typedef struct {
    attributes_t start; /* at the major edge, wherever the scissor is */
    /* Of what each sub-row covers, in quarters of a pixel from its first sample. Both are offset by
     * 2^15, so that one signed comparison checks both ends. */
    int16_t left[4], width[4];
    int16_t skipped;     /* pixels from the major edge to the first one drawn */
    int16_t solid_first; /* the pixels from here */
    int16_t solid_end;   /* and before here are fully covered */
    int16_t trimmed;     /* 1 if the span has pixels before its last, and none of that is covered */
} row_t;

/* What all rows share. */
typedef struct {
    attributes_t per_x, per_y;
    uint32_t tile, most_level;
    int32_t direction; /* +1 or -1: which way spans are drawn */
} gradients_t;

typedef struct {
    gradients_t gradients;
    row_t rows[MOST_ROWS];
} primitive_t;
