/* Reading TMEM. YUV texels have U for red and V for green, both still offset by 128, and Y for the
 * other two. */
#pragma once

#include "rdp/render/pipeline/stages.h"

#include <sys/param.h>

#define LOW_HALF_MASK (TMEM_HALF - 1)
#define WHOLE_MASK (RCPSIM_TMEM_SIZE - 1)

typedef struct {
    lanes_t of[CHANNELS];
} color_t;

/* What a texel's bits mean. Pairs of format and size with no meaning of their own are intensities,
 * or, from 16 bits, two bytes that each fill two channels. */
typedef enum {
    TEXELS_RGBA16,
    TEXELS_IA16,
    TEXELS_RGBA32,
    TEXELS_IA8,
    TEXELS_IA4,
    TEXELS_I8,
    TEXELS_I4,
    TEXELS_CI4,
    TEXELS_BYTE_PAIRS,
} texel_kind_t;

/* How a tile lies in TMEM. */
typedef struct {
    const uint8_t *tmem;
    int16_t start, line, mask; /* in bytes */
    int16_t palette;           /* the high bits of a 4-bit index */
    int16_t odd_nibbles;       /* 1 if odd columns are the second half of a byte */
    uint8_t nibble_shift;      /* from columns to nibbles */
    bool narrow, indexed;
    texel_kind_t
        kind; /* with palette lookup on, every format is an index, and this is of entries */
} texture_t;

/* Where a row starts in TMEM, and what odd rows do to byte addresses. */
typedef struct {
    lanes_t start, swap;
} tmem_row_t;

ALWAYS_INLINE texel_kind_t kind_of(const rcpsim_rdp_tile_t *tile)
{
    static const uint8_t kinds[][4] = {
        [RCPSIM_RGBA] = {TEXELS_I4, TEXELS_I8, TEXELS_RGBA16, TEXELS_RGBA32},
        [RCPSIM_YUV] = {TEXELS_I4, TEXELS_I8, TEXELS_BYTE_PAIRS, TEXELS_BYTE_PAIRS},
        [RCPSIM_CI] = {TEXELS_CI4, TEXELS_I8, TEXELS_BYTE_PAIRS, TEXELS_BYTE_PAIRS},
        [RCPSIM_IA] = {TEXELS_IA4, TEXELS_IA8, TEXELS_IA16, TEXELS_BYTE_PAIRS},
        [RCPSIM_I] = {TEXELS_I4, TEXELS_I8, TEXELS_BYTE_PAIRS, TEXELS_BYTE_PAIRS},
    };
    return kinds[MIN(tile->format, RCPSIM_I)][tile->size];
}

ALWAYS_INLINE texture_t texture_of(const render_t *render, const rcpsim_rdp_tile_t *tile)
{
    const rcpsim_rdp_modes_t *modes = &render->registers.state.modes;
    bool yuv = tile->format == RCPSIM_YUV;
    return (texture_t){
        .tmem = render->registers.tmem,
        .start = (int16_t)(8 * tile->tmem),
        .line = (int16_t)(8 * tile->line),
        .mask = modes->tlut || rdp_tile_is_split(tile) ? LOW_HALF_MASK : WHOLE_MASK,
        .palette = (int16_t)(tile->palette << 4),
        .odd_nibbles = !yuv,
        .nibble_shift = yuv ? 1 : MIN(tile->size, RCPSIM_16BIT),
        .narrow = tile->size == RCPSIM_4BIT,
        .indexed = modes->tlut,
        .kind = !modes->tlut     ? kind_of(tile)
                : modes->tlut_ia ? TEXELS_IA16
                                 : TEXELS_RGBA16,
    };
}

ALWAYS_INLINE tmem_row_t tmem_row(const texture_t *texture, lanes_t t)
{
    return (tmem_row_t){texture->start + t * texture->line, t << 2 & 4};
}

ALWAYS_INLINE lanes_t texel_address(const texture_t *texture, tmem_row_t row, lanes_t s)
{
    return ((row.start + (s << texture->nibble_shift >> 1)) ^ row.swap) & texture->mask;
}

/* `bits` are the two bytes at the address of a texel in column `s`. */
ALWAYS_INLINE lanes_t nibble_in(const texture_t *texture, lanes_t bits, lanes_t s)
{
    return pick((s & texture->odd_nibbles) == 0, bits >> 12, bits >> 8) & 15;
}

ALWAYS_INLINE lanes_t index_in(const texture_t *texture, lanes_t bits, lanes_t s)
{
    return texture->narrow ? nibble_in(texture, bits, s) | texture->palette : field(bits, 8, 8);
}

/* Each of the four texels that are read at once has its own bank of the palette. */
ALWAYS_INLINE lanes_t entry_address(lanes_t index, lanes_t bank)
{
    return 8 * index + (2 * bank + TMEM_HALF);
}

ALWAYS_INLINE color_t grey(lanes_t intensity, lanes_t alpha)
{
    return (color_t){{intensity, intensity, intensity, alpha}};
}

ALWAYS_INLINE color_t everywhere(lanes_t byte)
{
    return grey(byte, byte);
}

ALWAYS_INLINE lanes_t from_nibble(lanes_t nibble)
{
    return nibble | nibble << 4;
}

/* Five bits become eight by repeating, which is to multiply by 33 / 4. */
ALWAYS_INLINE color_t from_rgba16(lanes_t bits)
{
    return (color_t){{high_product(bits & ~0x7ff, splat(33 << 3)),
                      high_product(bits & 0x7c0, splat(33 << 8)),
                      high_product(bits << 5 & 0x7c0, splat(33 << 8)), -(bits & 1) & 0xff}};
}

ALWAYS_INLINE color_t from_ia4(lanes_t nibble)
{
    lanes_t level = nibble >> 1;
    return grey(level << 5 | level << 2 | level >> 1, -(nibble & 1) & 0xff);
}

/* Of 16- and 32-bit YUV texels this gives only U and V, from the address of an even column. */
ALWAYS_INLINE color_t fetch_texel(const texture_t *texture, texel_kind_t kind,
                                  const lanes_t *address, lanes_t s, int32_t bank)
{
    lanes_t bits = gather(texture->tmem, address);
    if (kind <= TEXELS_IA16 && texture->indexed) {
        lanes_t entries = entry_address(index_in(texture, bits, s), splat(bank));
        bits = gather(texture->tmem, &entries);
    }
    lanes_t first = field(bits, 8, 8);
    lanes_t second = field(bits, 0, 8);
    switch (kind) {
    case TEXELS_RGBA16: return from_rgba16(bits);
    case TEXELS_IA16: return grey(first, second);
    case TEXELS_RGBA32:
        bits = gather(texture->tmem + TMEM_HALF, address);
        return (color_t){{first, second, field(bits, 8, 8), field(bits, 0, 8)}};
    case TEXELS_IA8: return grey(from_nibble(first >> 4), from_nibble(first & 15));
    case TEXELS_IA4: return from_ia4(nibble_in(texture, bits, s));
    case TEXELS_I8: return everywhere(first);
    case TEXELS_I4: return everywhere(from_nibble(nibble_in(texture, bits, s)));
    case TEXELS_CI4: return everywhere(index_in(texture, bits, s));
    default: return (color_t){{first, second, first, second}};
    }
}

/* Replaces blue and alpha with the brightness of a 16- or 32-bit YUV texel. */
ALWAYS_INLINE void fetch_luma(const texture_t *texture, uint32_t size, const lanes_t *address,
                              lanes_t s, color_t *color)
{
    lanes_t bits = gather(texture->tmem + TMEM_HALF, address);
    lanes_t luma = field(bits, 8, 8);
    color->of[BLUE] = luma;
    color->of[ALPHA] =
        size == RCPSIM_32BIT ? pick((s & 1) == 0, (luma & 15) | (bits & 0xf0), luma) : luma;
}

/* From s10.5 in the image to s10.5 in the image's level that the tile holds. */
typedef struct {
    uint32_t left, right;
} shift_t;

ALWAYS_INLINE shift_t shift_of(const rcpsim_rdp_axis_t *axis)
{
    return axis->shift <= 10 ? (shift_t){0, axis->shift} : (shift_t){16u - axis->shift, 0};
}

ALWAYS_INLINE lanes_t shifted(shift_t shift, lanes_t coordinate)
{
    return coordinate << shift.left >> shift.right;
}

ALWAYS_INLINE uint32_t wrap_bits(const rcpsim_rdp_axis_t *axis)
{
    return MIN(axis->mask, 10);
}

/* What an axis does to whole texels. */
typedef struct {
    int16_t mirror_bit, mask;
} wrap_t;

ALWAYS_INLINE wrap_t wrap_of(const rcpsim_rdp_axis_t *axis)
{
    int32_t size = axis->mask ? 1 << wrap_bits(axis) : 0;
    return (wrap_t){(int16_t)(axis->mirror ? size : 0), (int16_t)(size - 1)};
}

ALWAYS_INLINE lanes_t wrapped(wrap_t wrap, lanes_t texel)
{
    return (texel ^ ((texel & wrap.mirror_bit) > 0)) & wrap.mask;
}
