/* The backdrop: mountains over a lake at dusk. */
#include "host/samples/art/art.h"

#include <stdbool.h>
#include <stdlib.h>
#include <sys/param.h>

enum { WIDTH = 328, HEIGHT = 240, SHORE = 168, SUN_X = 204, SUN_Y = 122, SUN_RADIUS = 17 };

const art_windmill_t art_windmills[2] = {{52, 172, 48}, {286, 194, 32}};

static const art_color_t land = {26, 18, 48, 255}, sunlight = {255, 232, 176, 255};

static art_color_t sky(int x, int y)
{
    static const art_color_t stops[] = {{22, 26, 80, 255},    {66, 52, 132, 255},
                                        {160, 78, 146, 255},  {246, 128, 112, 255},
                                        {255, 196, 120, 255}, {255, 220, 150, 255}};
    enum { BAND = SHORE / 5 + 1 };
    art_color_t color = art_mix(stops[y / BAND], stops[y / BAND + 1], y % BAND * 256 / BAND);
    int distance = art_root(64 * ((x - SUN_X) * (x - SUN_X) + (y - SUN_Y) * (y - SUN_Y)));
    color = art_mix(color, sunlight, 30000 / (distance + 40) - 36);
    color = art_mix(color, (art_color_t){255, 250, 224, 255}, (8 * SUN_RADIUS - distance) * 32);
    bool star = art_hash(x, y) == 0;
    return star ? art_mix(color, sunlight, (70 - y) * art_hash(y, x) / 70) : color;
}

static void paint_range(art_color_t *pixels, int seed, int foot, int height, art_color_t color)
{
    for (int x = 0; x < WIDTH; x++) {
        int rough = 6 * art_noise(x + seed, 0, 46) + 2 * art_noise(x + seed, 0, 15) +
                    art_noise(x + seed, 0, 6) / 2;
        int valley = MIN(abs(x - SUN_X) + 60, 180);
        int top = foot - rough * height / 2176 * valley / 180;
        for (int y = top; y < SHORE; y++) {
            pixels[y * WIDTH + x] =
                art_mix(color, (art_color_t){236, 140, 140, 255}, (y - top) * 2);
        }
    }
}

static void paint_water(art_color_t *pixels)
{
    for (int y = SHORE; y < HEIGHT; y++) {
        int depth = y - SHORE, source = SHORE - 1 - depth * 7 / 4;
        for (int x = 0; x < WIDTH; x++) {
            int wave = art_noise(x, y * 14, 14) - 128;
            int from = MAX(0, MIN(x + wave * (depth + 16) / 500, WIDTH - 1));
            art_color_t color = pixels[source * WIDTH + from];
            color.g = MIN(color.g, 206); /* or the sun would turn grey */
            color.b = MIN(color.b, 150);
            color = art_mix(color, (art_color_t){70, 36, 124, 255}, 44 + depth - wave / 6);
            /* The sun's path, which widens towards the viewer and breaks up on the waves. */
            int glitter = 130 - abs(x - SUN_X + wave / 16) * 600 / (depth + 46) +
                          2 * (art_noise(x + 99, y * 9, 9) - 128);
            pixels[y * WIDTH + x] =
                art_mix(color, (art_color_t){255, 214, 140, 255}, MIN(depth * 24, 2 * glitter));
        }
    }
}

/* A shape that widens evenly from its top down to the foot of the picture. */
static void paint_spire(art_color_t *pixels, int middle, int top, int top_width, int slope,
                        int ragged)
{
    for (int y = top; y < HEIGHT; y++) {
        int half = top_width + (y - top + (y - top) % 4 * ragged) / slope;
        for (int x = MAX(middle - half, 0); x <= MIN(middle + half, WIDTH - 1); x++) {
            pixels[y * WIDTH + x] = land;
        }
    }
}

static int bank(int x)
{
    return MIN(208 + (x - 30) * (x - 30) / 500, 220 + (x - 310) * (x - 310) / 400);
}

static void paint_banks(art_color_t *pixels)
{
    for (int x = 0; x < WIDTH; x++) {
        for (int y = bank(x) + art_hash(x, 1) / 128; y < HEIGHT; y++) {
            pixels[y * WIDTH + x] = land;
        }
        if (x % 9 == 4 && (x < 26 || (x > 80 && x < 125) || x > 305)) {
            paint_spire(pixels, x, bank(x) - 12 - art_hash(x, 2) / 20, 0, 4, 2);
        }
    }
    for (int i = 0; i < 2; i++) {
        const art_windmill_t *mill = &art_windmills[i];
        paint_spire(pixels, mill->x, mill->y - 2, mill->size / 12, 6, 0);
        for (int dot = 0; dot < 6; dot++) {
            pixels[(mill->y + mill->size * 9 / 16 + dot / 2) * WIDTH + mill->x + dot % 2] =
                sunlight;
        }
    }
}

static void paint_lake(art_color_t *pixels)
{
    for (int i = 0; i < WIDTH * SHORE; i++) {
        pixels[i] = sky(i % WIDTH, i / WIDTH);
    }
    paint_range(pixels, 700, 152, 74, (art_color_t){150, 84, 140, 255});
    paint_range(pixels, 1500, 162, 52, (art_color_t){98, 58, 122, 255});
    paint_range(pixels, 2600, 168, 26, (art_color_t){54, 38, 92, 255});
    paint_water(pixels);
    paint_banks(pixels);
    /* Ordered dither hides the steps of 5-bit colour. */
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        static const int nudges[2][2] = {{-3, 1}, {3, -1}};
        int nudge = nudges[i / WIDTH % 2][i % 2];
        art_color_t *p = &pixels[i];
        *p = (art_color_t){MIN(p->r + nudge, 255), MIN(p->g + nudge, 255), MIN(p->b + nudge, 255),
                           255};
    }
}

const art_picture_t art_lake = {WIDTH, HEIGHT, paint_lake};
