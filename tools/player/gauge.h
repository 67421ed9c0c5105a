/* The budget meter: a bar for each of three figures, over a graph of the latest frames. It draws
 * through a pen, so that it serves in a window and on a console alike. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { GAUGE_BARS = 3, GAUGE_HISTORY = 42, GAUGE_WIDTH = 2 * GAUGE_HISTORY, GAUGE_HEIGHT = 116 };

/* All in cycles. */
typedef struct {
    uint64_t field;  /* from one retrace to the next */
    uint32_t fields; /* in the budget */
    const char *names[GAUGE_BARS];
    uint64_t bars[GAUGE_BARS];
    const uint64_t *history; /* GAUGE_HISTORY of them */
    uint32_t fields_taken;   /* by the latest frame */
} gauge_t;

/* Places are from the gauge's top left corner, and colours are 0xRRGGBB. Text is 7 high. */
typedef void gauge_box_t(void *user, int x, int y, int width, int height, uint32_t color);
typedef void gauge_text_t(void *user, int x, int y, bool ends_there, uint32_t color,
                          const char *text);

/* The latest is last. */
void gauge_remember(uint64_t history[GAUGE_HISTORY], uint64_t cycles);
void gauge_draw_boxes(const gauge_t *gauge, gauge_box_t *box, void *user);
void gauge_draw_labels(const gauge_t *gauge, gauge_text_t *text, void *user);
