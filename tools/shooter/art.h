/* The game's pictures, made as it starts or, for the ROM, as it is built. */
#pragma once

#include <rcpsim/texture.h>

/* The first three are in the order of enemy_kind_t. */
typedef enum {
    SPRITE_SPINNER,
    SPRITE_DART,
    SPRITE_CRUISER,
    SPRITE_SHIP,
    SPRITE_BOLT,
    SPRITE_MEDAL,
    SPRITE_SHOT,
    SPRITE_BLAST,
    SPRITE_COUNT,
} sprite_t;

/* Likewise. Any palette suits any sprite. */
typedef enum {
    PALETTE_SPINNER,
    PALETTE_DART,
    PALETTE_CRUISER,
    PALETTE_SHIP,
    PALETTE_GOLD,
    PALETTE_FLASH,
    PALETTE_COUNT,
} palette_t;

enum { GLYPH_SIDE = 5, GLYPH_WORDS = 6, SPRITE_MOST_WORDS = 64 };

typedef struct {
    rcpsim_texture_t sprites[SPRITE_COUNT]; /* CI4 */
    _Alignas(u64) u16 palettes[PALETTE_COUNT * 16];
    rcpsim_texture_t font;        /* IA8: a column of glyphs */
    rcpsim_texture_t stars, haze; /* both wrap from bottom to top */
} art_t;

/* The caller frees it, even after a failure. */
rcpsim_result_t art_make(art_t *art, rcpsim_error_t *error);
void art_map(const art_t *art, rcpsim_scene_t *scene);
void art_free(art_t *art);

/* The ROM's copy, which bake.c writes. */
extern const art_t baked_art;

/* The place of a character in the font, or -1. */
int art_glyph_place(char character);

/* A painter gives the pixel at (x, y) as 0xRRGGBBAA. */
typedef uint32_t painter_t(int which, int x, int y);

enum { STARS_WIDTH = 228, STARS_HEIGHT = 720, HAZE_SIDE = 256, GLYPH_COUNT = 40 };
painter_t paint_stars, paint_haze, paint_font;
/* Its grey level is 17 times the palette index. */
painter_t paint_sprite;
void sprite_size(sprite_t sprite, uint32_t *width, uint32_t *height);
void paint_palettes(u16 palettes[PALETTE_COUNT * 16]);
