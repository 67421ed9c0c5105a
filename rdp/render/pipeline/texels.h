/* Reading TMEM. A texel comes packed in one lane, as alpha << 24 | green << 16 | blue << 8 | red,
 * so that each of the two pairs that a filter weighs alike takes alternate bytes. YUV texels have U
 * for red and V for green, both still offset by 128, and Y for the other two. */
#pragma once

#include "rdp/render/pipeline/stages.h"

#include <sys/param.h>

#define LOW_HALF_MASK (TMEM_HALF - 1)
#define WHOLE_MASK (RCPSIM_TMEM_SIZE - 1)
#define TEXEL_KIND(format, size) ((format) << 2 | (size))

/* Where a row starts in TMEM, and what odd rows do to byte addresses. */
typedef struct {
    lanes_t start, swap;
} tmem_row_t;

ALWAYS_INLINE tmem_row_t tmem_row(const rcpsim_rdp_tile_t *tile, lanes_t t)
{
    return (tmem_row_t){8 * tile->tmem + product(t, splat(8 * tile->line)), t << 2 & 4};
}

/* The bytes from `offset` into the row on, the first of them lowest. */
ALWAYS_INLINE lanes_t row_bytes(const uint8_t *tmem, tmem_row_t row, lanes_t offset, int32_t mask)
{
    return gather(tmem, ((row.start + offset) ^ row.swap) & mask);
}

ALWAYS_INLINE lanes_t row_nibble(const uint8_t *tmem, tmem_row_t row, lanes_t s, int32_t mask)
{
    lanes_t byte = row_bytes(tmem, row, s >> 1, mask);
    return pick((s & 1) != 0, byte, byte >> 4) & 15;
}

ALWAYS_INLINE lanes_t doubled(lanes_t byte)
{
    return byte | byte << 8;
}

ALWAYS_INLINE lanes_t everywhere(lanes_t byte)
{
    return doubled(byte | byte << 16);
}

ALWAYS_INLINE lanes_t grey(lanes_t intensity, lanes_t alpha)
{
    return doubled(intensity) | intensity << 16 | alpha << 24;
}

/* Two bytes as red and green, or, once shifted up by 8, as blue and alpha. */
ALWAYS_INLINE lanes_t spread(lanes_t bytes)
{
    return (bytes & 0xff) | (bytes << 8 & 0xff0000);
}

ALWAYS_INLINE lanes_t from_rgba16(lanes_t bytes)
{
    lanes_t high_bits =
        (bytes & 0xf8) | (bytes << 2 & 0xf800) | (bytes << 21 & 0xe00000) | (bytes << 5 & 0x180000);
    return high_bits | (high_bits >> 5 & 0x070707) | (bytes << 23 >> 31 << 24);
}

ALWAYS_INLINE lanes_t from_ia16(lanes_t bytes)
{
    return grey(bytes & 0xff, bytes >> 8);
}

ALWAYS_INLINE lanes_t from_ia4(lanes_t nibble)
{
    lanes_t level = nibble >> 1;
    return grey(level << 5 | level << 2 | level >> 1, -(nibble & 1));
}

ALWAYS_INLINE lanes_t from_nibble(lanes_t nibble)
{
    return nibble | nibble << 4;
}

/* The brightness of a 16- or 32-bit YUV texel, as blue and alpha. */
ALWAYS_INLINE lanes_t fetch_luma(const uint8_t *tmem, uint32_t size, tmem_row_t row, lanes_t s)
{
    lanes_t bytes = row_bytes(tmem + TMEM_HALF, row, s, LOW_HALF_MASK);
    lanes_t luma = bytes & 0xff;
    lanes_t alpha = luma;
    if (size == RCPSIM_32BIT) {
        alpha = pick((s & 1) != 0, luma, (luma & 15) | (bytes >> 8 & 0xf0));
    }
    return luma << 8 | alpha << 24;
}

/* Of 16- and 32-bit YUV texels this gives only U and V. */
ALWAYS_INLINE lanes_t fetch_texel(const uint8_t *tmem, const rcpsim_rdp_tile_t *tile,
                                  tmem_row_t row, lanes_t s)
{
    switch (TEXEL_KIND(tile->format, tile->size)) {
    case TEXEL_KIND(RCPSIM_RGBA, RCPSIM_16BIT):
        return from_rgba16(row_bytes(tmem, row, 2 * s, WHOLE_MASK));
    case TEXEL_KIND(RCPSIM_RGBA, RCPSIM_32BIT):
        return spread(row_bytes(tmem, row, 2 * s, LOW_HALF_MASK)) |
               spread(row_bytes(tmem + TMEM_HALF, row, 2 * s, LOW_HALF_MASK)) << 8;
    case TEXEL_KIND(RCPSIM_YUV, RCPSIM_4BIT):
        return everywhere(from_nibble(field(row_bytes(tmem, row, s, LOW_HALF_MASK), 4, 4)));
    case TEXEL_KIND(RCPSIM_YUV, RCPSIM_8BIT):
        return everywhere(row_bytes(tmem, row, s, LOW_HALF_MASK) & 0xff);
    case TEXEL_KIND(RCPSIM_YUV, RCPSIM_16BIT):
    case TEXEL_KIND(RCPSIM_YUV, RCPSIM_32BIT):
        return spread(row_bytes(tmem, row, s & ~1, LOW_HALF_MASK));
    case TEXEL_KIND(RCPSIM_CI, RCPSIM_4BIT):
        return everywhere(row_nibble(tmem, row, s, WHOLE_MASK) | tile->palette << 4);
    case TEXEL_KIND(RCPSIM_IA, RCPSIM_4BIT): return from_ia4(row_nibble(tmem, row, s, WHOLE_MASK));
    case TEXEL_KIND(RCPSIM_IA, RCPSIM_8BIT): {
        lanes_t byte = row_bytes(tmem, row, s, WHOLE_MASK);
        return from_nibble(grey(field(byte, 4, 4), byte & 15));
    }
    case TEXEL_KIND(RCPSIM_IA, RCPSIM_16BIT):
        return from_ia16(row_bytes(tmem, row, 2 * s, WHOLE_MASK));
    default: break;
    }
    /* Intensities, and the pairs of format and size that have no meaning of their own. */
    switch (tile->size) {
    case RCPSIM_4BIT: return everywhere(from_nibble(row_nibble(tmem, row, s, WHOLE_MASK)));
    case RCPSIM_8BIT: return everywhere(row_bytes(tmem, row, s, WHOLE_MASK) & 0xff);
    default: return doubled(spread(row_bytes(tmem, row, 2 * s, WHOLE_MASK)));
    }
}

/* With palette lookup on, every format is an index. */
ALWAYS_INLINE lanes_t fetch_index(const uint8_t *tmem, const rcpsim_rdp_tile_t *tile,
                                  tmem_row_t row, lanes_t s)
{
    bool yuv = tile->format == RCPSIM_YUV;
    if (tile->size == RCPSIM_4BIT) {
        return row_nibble(tmem, row, yuv ? 2 * s : s, LOW_HALF_MASK) | tile->palette << 4;
    }
    return row_bytes(tmem, row, yuv || tile->size == RCPSIM_8BIT ? s : 2 * s, LOW_HALF_MASK) & 0xff;
}

/* Each of the four texels that a pixel reads has its own bank of the palette. */
ALWAYS_INLINE lanes_t look_up(const uint8_t *tmem, bool grey_palette, lanes_t index, uint32_t bank)
{
    lanes_t bytes = gather(tmem + TMEM_HALF + 2 * bank, 8 * index);
    return grey_palette ? from_ia16(bytes) : from_rgba16(bytes);
}

/* From s10.5 in the image to s10.5 in the image's level that the tile holds. */
ALWAYS_INLINE lanes_t shifted(const rcpsim_rdp_axis_t *axis, lanes_t coordinate)
{
    return axis->shift <= 10 ? coordinate >> axis->shift
                             : sign_extend(coordinate << (16 - axis->shift), 16);
}

ALWAYS_INLINE uint32_t wrap_bits(const rcpsim_rdp_axis_t *axis)
{
    return MIN(axis->mask, 10);
}

/* Whole texels, mirrored and masked. */
ALWAYS_INLINE lanes_t wrapped(const rcpsim_rdp_axis_t *axis, lanes_t texel)
{
    if (!axis->mask) {
        return texel;
    }
    if (axis->mirror) {
        texel ^= texel << (31 - wrap_bits(axis)) >> 31;
    }
    return texel & ((1 << wrap_bits(axis)) - 1);
}
