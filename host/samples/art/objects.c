/* The things that fly and turn. */
#include "host/samples/art/art.h"

#include <stdbool.h>
#include <stdlib.h>
#include <sys/param.h>

/* A balloon's palette: two ramps from dark to light, then its rigging. */
enum { CLEAR, FIRST_RAMP, SHADES = 6, ROPE = FIRST_RAMP + 2 * SHADES, BASKET, FLAME };

art_color_t art_balloon_color(int palette, int index)
{
    static const art_color_t stripes[ART_PALETTES][2] = {
        {{244, 56, 64, 255}, {255, 240, 216, 255}},  {{32, 196, 190, 255}, {255, 220, 96, 255}},
        {{255, 150, 40, 255}, {120, 60, 190, 255}},  {{72, 130, 255, 255}, {236, 244, 255, 255}},
        {{120, 210, 80, 255}, {250, 250, 190, 255}}, {{255, 110, 180, 255}, {255, 214, 120, 255}}};
    switch (index) {
    case CLEAR: return (art_color_t){64, 40, 88, 0};
    case ROPE: return (art_color_t){48, 32, 56, 255};
    case BASKET: return (art_color_t){150, 92, 52, 255};
    case FLAME: return (art_color_t){255, 236, 130, 255};
    default:
        return art_mix((art_color_t){44, 28, 84, 255},
                       stripes[palette][(index - FIRST_RAMP) / SHADES],
                       86 + (index - FIRST_RAMP) % SHADES * 34);
    }
}

/* In half pixels of the large balloon, with x measured from its axis. */
static int balloon_index(int x, int y)
{
    int half_width =
        y < 66 ? art_root(44 * 44 - (y - 47) * (y - 47)) : 40 - (y - 66) * (y - 30) / 80;
    if (y < 100 && abs(x) < half_width) {
        int across = x * 256 / half_width;
        int gore = (across + across * across / 256 * across / 512 + 550) / 100;
        int light = 330 - art_root((x - 16) * (x - 16) + (y - 36) * (y - 36)) * 9 / 2;
        return FIRST_RAMP + gore % 2 * SHADES + MAX(0, MIN(light / 48, SHADES - 1));
    }
    if (y >= 100 && y < 112) {
        return abs(x) < 4 && y < 108 ? FLAME : abs(x) >= 6 && abs(x) < 9 ? ROPE : CLEAR;
    }
    return y >= 112 && y < 125 && abs(x) < 10 ? (y < 115 ? ROPE : BASKET) : CLEAR;
}

static void paint_balloon(art_color_t *pixels)
{
    for (int i = 0; i < 48 * 64; i++) {
        uint8_t grey = 17 * balloon_index(i % 48 * 2 - 47, i / 48 * 2);
        pixels[i] = (art_color_t){grey, grey, grey, 255};
    }
}

static void paint_badge(art_color_t *pixels)
{
    for (int i = 0; i < 24 * 32; i++) {
        pixels[i] = art_balloon_color(1, balloon_index(i % 24 * 4 - 46, i / 24 * 4));
    }
}

static void paint_cloud(art_color_t *pixels)
{
    static const struct {
        int x, y, radius;
    } puffs[] = {{12, 21, 9}, {22, 16, 12}, {34, 14, 13}, {45, 18, 11}, {54, 22, 8}};
    for (int i = 0; i < 64 * 32; i++) {
        int x = i % 64, y = i / 64, inside = 0;
        for (int n = 0; n < 5; n++) {
            int dx = x - puffs[n].x, dy = y - puffs[n].y;
            inside = MAX(inside, 16 * puffs[n].radius - art_root(256 * (dx * dx + dy * dy)));
        }
        int alpha = MAX(0, MIN(MIN(inside * 5, (27 - y) * 50), 255));
        uint8_t grey = MIN(170 + y * 4, 255);
        pixels[i] = (art_color_t){grey, grey, grey, alpha};
    }
}

static bool on_sail(int along, int across)
{
    bool spar = along >= 0 && along < 45 && abs(across) <= 1;
    bool panel = along > 10 && along < 45 && across > 0 && across < 13;
    return spar || (panel && (across > 10 || along % 8 == 3));
}

static void paint_sails(art_color_t *pixels)
{
    for (int i = 0; i < 48 * 48; i++) {
        int x = i % 48 * 2 - 47, y = i / 48 * 2 - 47;
        bool solid = on_sail(x, y) || on_sail(y, -x) || on_sail(-x, -y) || on_sail(-y, x) ||
                     x * x + y * y < 40;
        pixels[i] = (art_color_t){255, 255, 255, solid ? 255 : 0};
    }
}

const art_picture_t art_balloon = {48, 64, paint_balloon};
const art_picture_t art_badge = {24, 32, paint_badge};
const art_picture_t art_cloud = {64, 32, paint_cloud};
const art_picture_t art_sails = {48, 48, paint_sails};
