/* The samples' pictures, painted with integers so that every host gets the same bytes. */
#pragma once

#include <stdint.h>

typedef struct {
    uint8_t r, g, b, a;
} art_color_t;

typedef struct {
    uint32_t width, height;
    void (*paint)(art_color_t *pixels);
} art_picture_t;

enum { ART_PALETTES = 6, ART_PALETTE_COLORS = 16, ART_GLYPH_SIDE = 8, ART_TILE_SIDE = 16 };
enum {
    ART_DEEP_WATER,
    ART_SHALLOWS,
    ART_SAND,
    ART_GRASS,
    ART_FLOWERS,
    ART_TREE,
    ART_ROCK,
    ART_HOUSE,
    ART_TILE_COUNT,
};

typedef struct {
    int x, y, size;
} art_windmill_t;

extern const art_picture_t art_lake;    /* at dusk, 328 x 240 */
extern const art_picture_t art_balloon; /* 48 x 64; 17 x the palette index, as grey */
extern const art_picture_t art_badge;   /* a balloon in full colour, 24 x 32 */
extern const art_picture_t art_cloud;   /* 64 x 32 */
extern const art_picture_t art_sails;   /* 48 x 48 */
extern const art_picture_t art_font;    /* a column of glyphs */
extern const art_picture_t art_tiles;   /* a column of map tiles */

/* The hubs of the towers in art_lake. */
extern const art_windmill_t art_windmills[2];

art_color_t art_balloon_color(int palette, int index);
/* The place of a character in art_font, or -1 for a space. */
int art_glyph(char character);
/* The tile at a square of an island's map, 20 x 15. */
int art_island(int column, int row);

/* From `from` to `to` as `amount` goes from 0 to 256; it is clamped. */
art_color_t art_mix(art_color_t from, art_color_t to, int amount);
/* Both from 0 to 255. The noise is smooth over `period`. */
int art_hash(int x, int y);
int art_noise(int x, int y, int period);
/* In s15.16. */
int32_t art_sine(int degrees);
int art_root(int value);
