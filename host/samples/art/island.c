/* Map tiles, and an island made of them. */
#include "host/samples/art/art.h"

#include <stdbool.h>
#include <stdlib.h>

int art_island(int column, int row)
{
    static const char map[15][21] = {
        "00000000000000000000", "00000111111100000000", "00011122222111100110",
        "00112233333222111211", "01122355553332211221", "01223556655343221111",
        "01233566665333322100", "01234556653374332110", "01233355533433732210",
        "01123335333333343210", "00122343322237333210", "00112233221223332210",
        "01111222211122222110", "01211111110111111100", "01110000000000000000"};
    return map[row][column] - '0';
}

static art_color_t speckled(art_color_t dark, art_color_t light, int x, int y)
{
    return art_mix(dark, light, art_hash(x, y) > 210 ? 256 : art_hash(x, y) / 4);
}

static art_color_t water(art_color_t color, int x, int y)
{
    int along = (x + y / 8 * 8) % 16;
    bool crest = along < 7 && y % 8 == 3 + (along == 0 || along == 6 ? 0 : 1);
    return art_mix(color, (art_color_t){220, 245, 255, 255}, crest ? 70 : 0);
}

static art_color_t house(art_color_t ground, int x, int y)
{
    int from_middle = abs(2 * x - 15);
    if (y >= 1 && y < 8 && from_middle < 2 * y + 2) {
        return y % 2 ? (art_color_t){204, 70, 56, 255} : (art_color_t){170, 52, 48, 255};
    }
    if (y < 8 || y > 14 || from_middle > 11) {
        return ground;
    }
    bool opening = (y > 9 && (x == 4 || x == 5 || x == 6)) || (y / 2 == 5 && (x == 10 || x == 11));
    return opening ? (art_color_t){84, 56, 48, 255} : (art_color_t){250, 236, 204, 255};
}

static art_color_t tile_pixel(int tile, int x, int y)
{
    art_color_t grass =
        speckled((art_color_t){92, 176, 76, 255}, (art_color_t){128, 204, 92, 255}, x, y);
    int dx = 2 * x - 15, dy = 2 * y - 13;
    switch (tile) {
    case ART_DEEP_WATER: return water((art_color_t){28, 84, 164, 255}, x, y);
    case ART_SHALLOWS: return water((art_color_t){52, 148, 204, 255}, x, y);
    case ART_SAND:
        return speckled((art_color_t){240, 216, 150, 255}, (art_color_t){216, 186, 124, 255}, x, y);
    case ART_FLOWERS:
        if (art_hash(x / 2 + 9, y / 2) > 226) {
            return x / 2 % 2 ? (art_color_t){255, 240, 120, 255}
                             : (art_color_t){255, 170, 200, 255};
        }
        return grass;
    case ART_TREE:
        if (dx * dx + dy * dy < 170) {
            return art_mix((art_color_t){20, 84, 56, 255}, (art_color_t){84, 180, 84, 255},
                           110 - 7 * (dx + dy) + art_hash(x, y) / 4);
        }
        return y > 11 && abs(dx) < 3 ? (art_color_t){104, 68, 44, 255} : grass;
    case ART_ROCK:
        if (y < 15 && abs(dx) <= y + 1) {
            art_color_t stone = y < 5 + x % 2 ? (art_color_t){255, 255, 255, 255}
                                              : (art_color_t){168, 156, 150, 255};
            return art_mix(stone, (art_color_t){70, 66, 96, 255}, dx > y % 3 ? 120 : 0);
        }
        return grass;
    case ART_HOUSE: return house(grass, x, y);
    default: return grass;
    }
}

static void paint_tiles(art_color_t *pixels)
{
    for (int i = 0; i < ART_TILE_COUNT * ART_TILE_SIDE * ART_TILE_SIDE; i++) {
        int row = i / ART_TILE_SIDE;
        pixels[i] = tile_pixel(row / ART_TILE_SIDE, i % ART_TILE_SIDE, row % ART_TILE_SIDE);
    }
}

const art_picture_t art_tiles = {ART_TILE_SIDE, ART_TILE_COUNT *ART_TILE_SIDE, paint_tiles};
