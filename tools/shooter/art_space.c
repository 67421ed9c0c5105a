/* The two scrolling layers. */
#include "shooter/art.h"

#include <math.h>

typedef struct {
    float r, g, b;
} light_t;

/* Stable for each point, from 0 to under 1. */
static float chance(int x, int y)
{
    uint64_t bits = ((uint64_t)(uint32_t)x << 32 | (uint32_t)y) * 0xD6E8FEB86659FD93u;
    bits = (bits ^ bits >> 32) * 0xD6E8FEB86659FD93u;
    return (float)(bits >> 40) / (1 << 24);
}

static float ease(float t)
{
    t = fminf(fmaxf(t, 0), 1);
    return t * t * (3 - 2 * t);
}

/* Cloudy, about 0.5, and repeating every `height` rows, which `cell` divides. */
static float clouds(int x, int y, int height, int cell, int seed)
{
    float sum = 0, weight = 0.54f;
    for (int octave = 0; octave < 4; octave++, cell /= 2, weight /= 2) {
        int left = x / cell + seed, top = y / cell, below = (top + 1) % (height / cell);
        float u = ease((float)(x % cell) / (float)cell), v = ease((float)(y % cell) / (float)cell);
        sum += weight * ((chance(left, top) * (1 - u) + chance(left + 1, top) * u) * (1 - v) +
                         (chance(left, below) * (1 - u) + chance(left + 1, below) * u) * v);
    }
    return sum;
}

static void shine(light_t *light, light_t color, float amount)
{
    *light = (light_t){light->r + amount * color.r, light->g + amount * color.g,
                       light->b + amount * color.b};
}

/* One star in each square, most of them faint. */
static void add_star(light_t *light, int x, int y)
{
    enum { SQUARE = 12 };
    int column = x / SQUARE, row = y / SQUARE;
    float dx = fabsf((float)(x % SQUARE - 2) - floorf(chance(column, -row - 1) * (SQUARE - 4)));
    float dy = fabsf((float)(y % SQUARE - 2) - floorf(chance(-column - 1, row) * (SQUARE - 4)));
    float size = powf(chance(column + 99, row), 5), warmth = chance(column, row + 99);
    float amount = dx + dy == 0                  ? 0.12f + size
                   : dx * dy == 0 && dx + dy < 3 ? (size - 0.5f) / (dx + dy)
                                                 : 0;
    shine(light, (light_t){170 + 70 * warmth, 200, 250 - 70 * warmth}, fmaxf(amount, 0));
}

static void add_planet(light_t *light, int x, int y)
{
    float dx = (float)(x - 166) / 38, dy = (float)(y - 560) / 38, distance = hypotf(dx, dy);
    float along = 0.94f * dx - 0.34f * dy, across = 0.34f * dx + 0.94f * dy;
    if (distance < 1) {
        float lit = ease(0.25f - 0.55f * (dx + dy) + 0.35f * sqrtf(1 - distance * distance));
        float band = 0.5f + 0.5f * sinf(13 * across + 4 * clouds(x, y, STARS_HEIGHT, 24, 7));
        *light = (light_t){6, 6, 18};
        shine(light, (light_t){50 + 40 * band, 84 + 16 * band, 140}, lit);
    }
    float ring = hypotf(along, 4 * across);
    if (ring > 1.3f && ring < 1.95f && (distance >= 1 || across > 0)) {
        shine(light, (light_t){70, 66, 84}, 0.65f + 0.35f * sinf(22 * ring));
    }
}

uint32_t paint_stars(int which, int x, int y)
{
    (void)which;
    light_t light = {4, 5, 20};
    shine(&light, (light_t){74, 16, 86}, ease(2.4f * clouds(x, y, STARS_HEIGHT, 120, 0) - 0.85f));
    shine(&light, (light_t){0, 52, 78}, ease(2.4f * clouds(x, y, STARS_HEIGHT, 80, 40) - 0.95f));
    add_star(&light, x, y);
    add_planet(&light, x, y);
    shine(&light, (light_t){2, 2, 2}, (float)((x + y) % 2 * 2 + y % 2)); /* dither */
    return (uint32_t)fminf(light.r, 255) << 24 | (uint32_t)fminf(light.g, 255) << 16 |
           (uint32_t)fminf(light.b, 255) << 8 | 0xFF;
}

uint32_t paint_haze(int which, int x, int y)
{
    (void)which;
    return 0x01010100u * (uint32_t)(255 * ease(2.6f * clouds(x, y, HAZE_SIDE, 64, 80) - 1.15f)) |
           0xFF;
}
