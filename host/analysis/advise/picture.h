/* All the colour images that a frame draws to, as it leaves them. */
#pragma once

#include <rcpsim/console.h>

#define PICTURE_IMAGES_MOST 64

typedef struct {
    uint32_t address;    /* as the RDP was given it */
    uint32_t first, end; /* the bytes that were drawn to */
    uint32_t pixel_shift;
    bool is_depth;
    uint8_t *bytes; /* then their ninth bits */
} picture_image_t;

typedef struct {
    picture_image_t images[PICTURE_IMAGES_MOST];
    uint32_t count;
} picture_t;

/* Notes that the RDP drew, or used depth, there. Images past the most are not compared, and then
 * this returns false. */
bool picture_include(picture_t *picture, picture_image_t part);
/* Keeps what the console now holds. False when memory runs out. */
bool picture_take(picture_t *picture, rcpsim_console_t *console);
/* Counts the pixels that differ on `console` in colour, or else in coverage. `marks` may be NULL,
 * or has a byte for each of RDRAM, which is set where a pixel of another colour begins. */
void picture_compare(const picture_t *picture, rcpsim_console_t *console, uint32_t *changed,
                     uint32_t *coverage_changed, uint8_t *marks);
void picture_free(picture_t *picture);
