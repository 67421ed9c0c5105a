/* A small fixed-width font for printable ASCII. */
#pragma once

#include <stdint.h>

#define FONT_WIDTH 7
#define FONT_HEIGHT 16
#define FONT_GLYPHS 95

typedef struct {
    uint8_t ink[FONT_GLYPHS][FONT_HEIGHT][FONT_WIDTH]; /* from the space on; 255 is solid */
} font_t;

void font_make(font_t *font);
