/* What the painters share. */
#include "host/samples/art/art.h"

#include <math.h>
#include <sys/param.h>

static int between(int from, int to, int amount)
{
    return from + (to - from) * amount / 256;
}

art_color_t art_mix(art_color_t from, art_color_t to, int amount)
{
    amount = MAX(0, MIN(amount, 256));
    return (art_color_t){between(from.r, to.r, amount), between(from.g, to.g, amount),
                         between(from.b, to.b, amount), between(from.a, to.a, amount)};
}

int art_hash(int x, int y)
{
    uint32_t mixed = (uint32_t)x * 0x9E3779B1u ^ (uint32_t)y * 0x85EBCA6Bu;
    mixed = (mixed ^ mixed >> 15) * 0x2C1B3C6Du;
    return (int)((mixed ^ mixed >> 13) * 0x297A2D39u >> 24);
}

int art_noise(int x, int y, int period)
{
    int column = x / period, row = y / period, across = x % period * 256 / period;
    return between(between(art_hash(column, row), art_hash(column + 1, row), across),
                   between(art_hash(column, row + 1), art_hash(column + 1, row + 1), across),
                   y % period * 256 / period);
}

/* Bhaskara's approximation, good to 0.002. */
int32_t art_sine(int degrees)
{
    degrees = (degrees % 360 + 360) % 360;
    int64_t arch = degrees % 180 * (180 - degrees % 180);
    return (int32_t)((degrees < 180 ? 4 : -4) * arch * 65536 / (40500 - arch));
}

int art_root(int value)
{
    return value > 0 ? (int)sqrt(value) : 0;
}
