/* One frame's display list, with the structures that it points at. */
#pragma once

#include "player/gauge.h"
#include "shooter/art.h"
#include "shooter/game.h"

enum { SCREEN_WIDTH = 320, SCREEN_HEIGHT = 240, LEAST_FIFO = 0x800 };

/* What the panel beside the field shows. */
typedef struct {
    uint64_t rsp, rdp; /* cycles, in the frame before */
    union {
        uint64_t fifo_wait;
        uint64_t cpu; /* on a console, which cannot see those waits */
    };
    uint64_t history[GAUGE_HISTORY]; /* whole frames, the latest last */
    uint32_t fields;                 /* sixtieths of a second that the frame before took */
    uint32_t fifo_size;
    bool debug_ucode;
    const char *notice; /* or NULL */
} meter_t;

enum {
    MOST_GLYPHS = 512,
    MOST_OBJECTS = 6 * MOST_OTHERS,
    MOST_SPRITES = MOST_SHOTS + MOST_GLYPHS,
    MOST_COMMANDS = MOST_SPRITES + 3 * MOST_OBJECTS + 512,
};

typedef struct {
    const art_t *art;
    Gfx *gp; /* these four advance through the arrays below */
    uObjSprite *next_sprite;
    uObjTxSprite *next_object;
    uObjMtx *next_matrix;
    Gfx list[MOST_COMMANDS];
    uObjSprite sprites[MOST_SPRITES];
    uObjTxSprite objects[MOST_OBJECTS];
    uObjMtx matrices[MOST_OBJECTS];
    uObjTxtr palette_load, shot_load, font_load;
    uObjBg stars, haze;
} game_canvas_t;

/* Writes the whole of `canvas->list`. */
void draw_frame(game_canvas_t *canvas, uint32_t screen, const game_t *game, const meter_t *meter);
/* Its last part: all text, and the panel. */
void draw_overlay(game_canvas_t *canvas, const game_t *game, const meter_t *meter);
