/* Sprites and their palettes. */
#include "shooter/art.h"

#include <math.h>
#include <string.h>

/* The palette: clear, outline, then ramps from dark to light for hull, trim and glow, then white.
 */
static const char inks[] = ".#12345abcdwxyz*";
enum { CLEAR, OUTLINE, HULL, TRIM = HULL + 5, GLOW = TRIM + 4, WHITE = GLOW + 4 };

/* Left halves. */
/* clang-format off */
static const char *const ship[] = {
    ".............",
    "............#",
    "...........#5",
    "...........#5",
    "..........#45",
    "..........#4z",
    ".........#34y",
    ".........#4xy",
    "....#....#4xy",
    "...#d#...#4wx",
    "...#c#..#344w",
    "...#c#..#3455",
    "...#4#.#33455",
    "...#4##3c3445",
    "..#44#34c3445",
    "..#44344c2345",
    ".#434455c2334",
    ".#344554b2234",
    ".#c4433#b#223",
    ".#cb3##.##123",
    ".#b##...#12##",
    ".##.....#xy#.",
    ".........##..",
    ".............",
};
static const char *const dart[] = {
    "...........",
    "..#........",
    ".#d#.......",
    ".#c#....###",
    ".#c4#..#233",
    ".#b44##2345",
    ".#b45432345",
    "..#45543445",
    "..#3455#4wx",
    "...#345#4xz",
    "...#c34#4xy",
    "....#c3#34x",
    "....#bc#345",
    ".....#b#345",
    "......###45",
    "........#45",
    "........#3d",
    ".........#d",
    "..........#",
    "...........",
};
static const char *const cruiser[] = {
    "................",
    "......###...###.",
    ".....#xyx#.#xyx#",
    ".....#232#.#2321",
    "...###343###3432",
    "..#3445554334554",
    ".#345ccc55434555",
    ".#45cddc4543#444",
    ".#45cc44453#4555",
    ".#454433443#455w",
    ".#4543##332#45wx",
    ".#454#ab#22#45xy",
    ".#454#bc#23#45xz",
    ".#343#bc#34#45xy",
    ".#343#ab#34#44wx",
    ".#232###234#344w",
    ".#ccb#.#2343#344",
    ".#343#.#23443###",
    ".#343#..#2344555",
    "..#3#...#2bccddd",
    "..#y#....#234445",
    "...#.....#123444",
    "..........##2334",
    "...........#3##3",
    "...........#y#.#",
    "............#...",
    "................",
};
static const char *const bolt[] = {
    "........",
    "...y....",
    "..y*y...",
    "..z*z...",
    "..z*z...",
    "..y*y...",
    "..xzx...",
    "..xzx...",
    "..wyw...",
    "...y....",
    "...x....",
    "...x....",
    "...w....",
    "........",
};
/* clang-format on */

static int ramp(int first, int length, float level)
{
    return first + (int)fminf(fmaxf(level * (float)length, 0), (float)length - 1);
}

/* The round ones are worked out from the distance and angle to their middle. */

static int spinner(float radius, float angle)
{
    float blade = fmodf(angle + 7 + radius / 9, (float)M_PI / 2) / ((float)M_PI / 2);
    if (radius < 6) {
        return radius < 4.5f ? ramp(GLOW, 5, 1.1f - radius / 4.5f) : OUTLINE;
    }
    if (radius > 13.5f || (radius > 8.5f && blade > 0.74f)) {
        return CLEAR;
    }
    if (radius > 12.5f || (radius > 7.5f && (blade > 0.62f || blade < 0.07f))) {
        return OUTLINE;
    }
    return radius > 10.5f ? ramp(TRIM, 4, 1.2f - blade) : ramp(HULL, 5, 1.1f - blade);
}

static int medal(float radius, float angle)
{
    if (radius > 6) {
        return radius > 7 ? CLEAR : OUTLINE;
    }
    float star = 3 + 1.3f * cosf(5 * (angle + (float)M_PI / 2));
    return radius > 4.9f   ? ramp(HULL, 5, 0.75f - 0.3f * sinf(angle + 0.8f))
           : radius < star ? WHITE
                           : HULL + 2;
}

static int shot(float radius, float angle)
{
    (void)angle;
    return radius > 4 ? CLEAR : radius < 1.6f ? WHITE : ramp(GLOW, 4, 1.45f - radius / 3.2f);
}

static int blast(float radius, float angle)
{
    float edge = 11.5f + 2 * sinf(7 * angle) + 1.2f * sinf(11 * angle + 1);
    return radius > edge ? CLEAR : ramp(GLOW, 5, 1.3f * (1 - radius / edge));
}

#define DRAWN(rows, half_width)                                        \
    {                                                                  \
        2 * (half_width), sizeof(rows) / sizeof((rows)[0]), rows, NULL \
    }
static const struct {
    int width, height;
    const char *const *rows;
    int (*round)(float radius, float angle);
} sprites[SPRITE_COUNT] = {
    [SPRITE_SPINNER] = {30, 30, NULL, spinner},
    [SPRITE_DART] = DRAWN(dart, 11),
    [SPRITE_CRUISER] = DRAWN(cruiser, 16),
    [SPRITE_SHIP] = DRAWN(ship, 13),
    [SPRITE_BOLT] = DRAWN(bolt, 8),
    [SPRITE_MEDAL] = {16, 16, NULL, medal},
    [SPRITE_SHOT] = {8, 8, NULL, shot},
    [SPRITE_BLAST] = {32, 32, NULL, blast},
};

void sprite_size(sprite_t sprite, uint32_t *width, uint32_t *height)
{
    *width = sprites[sprite].width;
    *height = sprites[sprite].height;
}

uint32_t paint_sprite(int which, int x, int y)
{
    int width = sprites[which].width, index;
    if (sprites[which].rows) {
        bool right = x >= width / 2;
        index = (int)(strchr(inks, sprites[which].rows[y][right ? width - 1 - x : x]) - inks);
        index -= right && index > HULL && index < TRIM; /* light falls from the left */
    } else {
        float dx = (float)x - (float)(width - 1) / 2, dy = (float)y - (float)(width - 1) / 2;
        index = sprites[which].round(hypotf(dx, dy), atan2f(dy, dx));
    }
    return 0x11111100u * index | 0xFF;
}

void paint_palettes(u16 palettes[PALETTE_COUNT * 16])
{
    /* The dark and light ends of hull, trim and glow. */
    static const uint32_t ends[PALETTE_COUNT][3][2] = {
        [PALETTE_SPINNER] = {{0x184038, 0xA8F0C0}, {0x207030, 0xD8FF60}, {0x10A040, 0xD0FF90}},
        [PALETTE_DART] = {{0x501020, 0xFF9080}, {0xA05010, 0xFFE070}, {0xE03010, 0xFFE060}},
        [PALETTE_CRUISER] = {{0x281850, 0xC8B0F8}, {0x801858, 0xFF80C0}, {0xD01890, 0xFFB8F0}},
        [PALETTE_SHIP] = {{0x283858, 0xF8FCFF}, {0x902818, 0xFF9040}, {0x1060E0, 0xA8F8FF}},
        [PALETTE_GOLD] = {{0x703800, 0xFFF080}, {0x703800, 0xFFF080}, {0xD83810, 0xFFF090}},
        [PALETTE_FLASH] = {{0xD0D0FF, 0xFFFFFF}, {0xFFFFFF, 0xFFFFFF}, {0xFFFFFF, 0xFFFFFF}},
    };
    static const int starts[] = {HULL, TRIM, GLOW, WHITE};
    for (int p = 0; p < PALETTE_COUNT; p++, palettes += 16) {
        palettes[CLEAR] = GPACK_RGBA5551(16, 8, 32, 0);
        palettes[OUTLINE] = GPACK_RGBA5551(8, 8, 24, 1);
        palettes[WHITE] = GPACK_RGBA5551(255, 255, 255, 1);
        for (int i = HULL; i < WHITE; i++) {
            int part = (i >= TRIM) + (i >= GLOW), step = i - starts[part];
            int steps = starts[part + 1] - starts[part] - 1, rgb[3];
            for (int c = 0; c < 3; c++) {
                int dark = ends[p][part][0] >> (16 - 8 * c) & 255,
                    light = ends[p][part][1] >> (16 - 8 * c) & 255;
                rgb[c] = dark + (light - dark) * step / steps;
            }
            palettes[i] = GPACK_RGBA5551(rgb[0], rgb[1], rgb[2], 1);
        }
    }
}
