/* What the samples share: a list being written, and the props that most of them draw. */
#pragma once

#include "host/samples/art/art.h"

#include <rcpsim/texture.h>

enum { STAGE_WIDTH = 320, STAGE_HEIGHT = 240, STAGE_FULL_SIZE = 100 };

typedef struct {
    rcpsim_console_t *console;
    rcpsim_scene_t *scene;
    rcpsim_error_t failure; /* the first */
    Gfx *gp;
    uint32_t screen;
    const rcpsim_texture_t *lake, *balloon, *badge, *font; /* made when first asked for */
    u16 palettes[ART_PALETTES * ART_PALETTE_COLORS];

    /* Sized for the largest sample. */
    Gfx list[3072];
    u64 pool[8192];
    size_t pool_used;
    rcpsim_texture_t textures[16];
    size_t texture_count;
} stage_t;

/* A copy that lasts as long as the stage, since a list points at its structures. */
void *stage_keep(stage_t *stage, const void *value, size_t size);
#define STAGE_KEEP(stage, value) stage_keep(stage, &(value), sizeof(value))

/* A mapped texture, which the stage owns. It is empty after a failure. */
rcpsim_texture_t *stage_texture(stage_t *stage, const art_picture_t *picture, u8 format, u8 size);
const rcpsim_texture_t *stage_lake(stage_t *stage);
const rcpsim_texture_t *stage_balloon(stage_t *stage);

/* The rest append to the list. */

/* Sets the screen, the scissor and every mode. */
void stage_begin(stage_t *stage);
void stage_copy_mode(stage_t *stage);
/* Translucent 1-cycle drawing, tinted by the primitive colour, which is set to white. */
void stage_sprite_mode(stage_t *stage, u32 filter, u32 lookup);
void stage_clear(stage_t *stage);
void stage_load(stage_t *stage, const rcpsim_texture_t *texture);
void stage_draw_lake(stage_t *stage);
/* Gets ready to draw balloons: modes, texture and all palettes. */
void stage_load_balloons(stage_t *stage);
/* Centred on `x`, and `zoom` times the font's size. It changes modes and TMEM. */
void stage_caption(stage_t *stage, int x, int y, int zoom, const char *text);

/* A sprite centred on a pixel, at a percentage of its texture's size. */
uObjSprite *stage_sprite(stage_t *stage, const rcpsim_texture_t *texture, int x, int y,
                         int percent);
/* A matrix that turns clockwise about a pixel. */
uObjMtx *stage_turn(stage_t *stage, int x, int y, int degrees);

/* The samples. Each writes its list between stage_begin and the final sync. */
void sample_sprites(stage_t *stage);
void sample_backgrounds(stage_t *stage);
void sample_matrices(stage_t *stage);
void sample_formats(stage_t *stage);
void sample_effects(stage_t *stage);
void sample_flow(stage_t *stage);
void sample_swap(stage_t *stage);
void sample_tiles_slow(stage_t *stage);
void sample_tiles_fast(stage_t *stage);
void sample_crowd(stage_t *stage);
void sample_broken_opcode(stage_t *stage);
void sample_broken_sprite(stage_t *stage);
