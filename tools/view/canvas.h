/* Drawing into memory, so that everything but the window itself works without a display. */
#pragma once

#include "view/font.h"

#include <rcpsim/error.h>

#include <stdbool.h>

/* Colours are 0xRRGGBB. */
enum {
    COLOR_BACKGROUND = 0x12151c,
    COLOR_PANEL = 0x1b202b,
    COLOR_RULE = 0x2c3444,
    COLOR_SELECTED = 0x2b4a78,
    COLOR_TEXT = 0xdde3ee,
    COLOR_DIM = 0x8d99ae,
    COLOR_BLUE = 0x62aef5,
    COLOR_GREEN = 0x6fcf8e,
    COLOR_YELLOW = 0xffd75e,
    COLOR_ORANGE = 0xf0a055,
    COLOR_RED = 0xf56c6c,
    COLOR_PURPLE = 0xb792f0,
    COLOR_TEAL = 0x4fc9c4,
};

typedef struct {
    int x, y, width, height;
} box_t;

typedef struct {
    uint32_t *pixels;
    int width, height;
    box_t clip;
    font_t font;
} canvas_t;

static inline bool box_holds(box_t box, int x, int y)
{
    return x >= box.x && x < box.x + box.width && y >= box.y && y < box.y + box.height;
}

/* `share` of 255 parts `over`. */
uint32_t color_mix(uint32_t under, uint32_t over, uint32_t share);

/* Start it zeroed. False when out of memory, and then it keeps its size. */
bool canvas_resize(canvas_t *canvas, int width, int height);
void canvas_free(canvas_t *canvas);
/* Nothing is drawn outside `box` until the next call. */
void canvas_clip(canvas_t *canvas, box_t box);

void canvas_fill(canvas_t *canvas, box_t box, uint32_t color);
void canvas_tint(canvas_t *canvas, box_t box, uint32_t color, uint32_t share);
void canvas_outline(canvas_t *canvas, box_t box, uint32_t color);
/* One line. Returns the x after it. */
int canvas_print(canvas_t *canvas, int x, int y, uint32_t color, const char *format, ...)
    __attribute__((format(printf, 5, 6)));
/* Breaks text at spaces and newlines to fit `width`. Returns the y below it. */
int canvas_paragraph(canvas_t *canvas, int x, int y, int width, uint32_t color, const char *text);

rcpsim_result_t pixels_write_png(const char *path, const uint32_t *pixels, uint32_t width,
                                 uint32_t height, rcpsim_error_t *error);
