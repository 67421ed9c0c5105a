/* Where every field of every RDP command lies. Nothing else knows a bit's number. */
#pragma once

#include <stdint.h>

/* Bits are numbered on through a command's words: 64 is the lowest of the second. */
#define RDP_BITS(low, width) ((low) << 8 | (width))
#define RDP_SIGNED_BITS(low, width) (RDP_BITS(low, width) | 0x80)

/* clang-format off */
typedef enum {
    RDP_OPCODE = RDP_BITS(56, 6),
    /* Of texture rectangles, loads, SET_TILE and SET_TILE_SIZE. */
    RDP_TILE = RDP_BITS(24, 3),

    /* Y is s11.2, and X and its slope s15.16, for the high (major), middle and low edges. */
    RDP_TRI_LEFT_MAJOR = RDP_BITS(55, 1),
    RDP_TRI_MOST_LEVEL = RDP_BITS(51, 3),
    RDP_TRI_TILE = RDP_BITS(48, 3),
    RDP_TRI_YL = RDP_SIGNED_BITS(32, 14),
    RDP_TRI_YM = RDP_SIGNED_BITS(16, 14),
    RDP_TRI_YH = RDP_SIGNED_BITS(0, 14),
    RDP_TRI_XL = RDP_SIGNED_BITS(96, 32),   RDP_TRI_DXL = RDP_SIGNED_BITS(64, 32),
    RDP_TRI_XH = RDP_SIGNED_BITS(160, 32),  RDP_TRI_DXH = RDP_SIGNED_BITS(128, 32),
    RDP_TRI_XM = RDP_SIGNED_BITS(224, 32),  RDP_TRI_DXM = RDP_SIGNED_BITS(192, 32),
    /* From the start of its depth part. */
    RDP_TRI_Z = RDP_SIGNED_BITS(32, 32),    RDP_TRI_DZDX = RDP_SIGNED_BITS(0, 32),
    RDP_TRI_DZDE = RDP_SIGNED_BITS(96, 32), RDP_TRI_DZDY = RDP_SIGNED_BITS(64, 32),

    /* Corners are 10.2, S and T s10.5, and their slopes s5.10. */
    RDP_RECT_RIGHT = RDP_BITS(44, 12),       RDP_RECT_BOTTOM = RDP_BITS(32, 12),
    RDP_RECT_LEFT = RDP_BITS(12, 12),        RDP_RECT_TOP = RDP_BITS(0, 12),
    RDP_RECT_S = RDP_SIGNED_BITS(112, 16),   RDP_RECT_T = RDP_SIGNED_BITS(96, 16),
    RDP_RECT_DSDX = RDP_SIGNED_BITS(80, 16), RDP_RECT_DTDY = RDP_SIGNED_BITS(64, 16),

    RDP_SCISSOR_LEFT = RDP_BITS(44, 12),      RDP_SCISSOR_TOP = RDP_BITS(32, 12),
    RDP_SCISSOR_INTERLACED = RDP_BITS(25, 1), RDP_SCISSOR_KEEP_ODD = RDP_BITS(24, 1),
    RDP_SCISSOR_RIGHT = RDP_BITS(12, 12),     RDP_SCISSOR_BOTTOM = RDP_BITS(0, 12),

    /* Of images, and the first two of SET_TILE. */
    RDP_FORMAT = RDP_BITS(53, 3),
    RDP_SIZE = RDP_BITS(51, 2),
    RDP_IMAGE_LAST_COLUMN = RDP_BITS(32, 10),
    RDP_IMAGE_ADDRESS = RDP_BITS(0, 24),

    RDP_TILE_LINE = RDP_BITS(41, 9),
    RDP_TILE_TMEM = RDP_BITS(32, 9),
    RDP_TILE_PALETTE = RDP_BITS(20, 4),
    RDP_TILE_CLAMP_T = RDP_BITS(19, 1),  RDP_TILE_CLAMP_S = RDP_BITS(9, 1),
    RDP_TILE_MIRROR_T = RDP_BITS(18, 1), RDP_TILE_MIRROR_S = RDP_BITS(8, 1),
    RDP_TILE_MASK_T = RDP_BITS(14, 4),   RDP_TILE_MASK_S = RDP_BITS(4, 4),
    RDP_TILE_SHIFT_T = RDP_BITS(10, 4),  RDP_TILE_SHIFT_S = RDP_BITS(0, 4),

    /* Of SET_TILE_SIZE and the loads: 10.2, but whole texels in LOAD_BLOCK. */
    RDP_S_LOW = RDP_BITS(44, 12),  RDP_T_LOW = RDP_BITS(32, 12),
    RDP_S_HIGH = RDP_BITS(12, 12), RDP_T_HIGH = RDP_BITS(0, 12),
    RDP_BLOCK_DXT = RDP_T_HIGH,

    RDP_COLOR = RDP_BITS(0, 32),
    RDP_PRIM_MIN_LOD = RDP_BITS(40, 5), RDP_PRIM_LOD_FRACTION = RDP_BITS(32, 8),
    RDP_PRIM_Z = RDP_BITS(16, 16),      RDP_PRIM_DZ = RDP_BITS(0, 16),

    RDP_KEY_WIDTH_R = RDP_BITS(16, 12), RDP_KEY_CENTER_R = RDP_BITS(8, 8),  RDP_KEY_SCALE_R = RDP_BITS(0, 8),
    RDP_KEY_WIDTH_G = RDP_BITS(44, 12), RDP_KEY_CENTER_G = RDP_BITS(24, 8), RDP_KEY_SCALE_G = RDP_BITS(16, 8),
    RDP_KEY_WIDTH_B = RDP_BITS(32, 12), RDP_KEY_CENTER_B = RDP_BITS(8, 8),  RDP_KEY_SCALE_B = RDP_BITS(0, 8),

    RDP_CONVERT_K0 = RDP_SIGNED_BITS(45, 9), RDP_CONVERT_K1 = RDP_SIGNED_BITS(36, 9),
    RDP_CONVERT_K2 = RDP_SIGNED_BITS(27, 9), RDP_CONVERT_K3 = RDP_SIGNED_BITS(18, 9),
    RDP_CONVERT_K4 = RDP_SIGNED_BITS(9, 9),  RDP_CONVERT_K5 = RDP_SIGNED_BITS(0, 9),

    /* SET_COMBINE: (a - b) * c + d in each cycle. */
    RDP_RGB_A0 = RDP_BITS(52, 4),   RDP_RGB_A1 = RDP_BITS(37, 4),
    RDP_RGB_B0 = RDP_BITS(28, 4),   RDP_RGB_B1 = RDP_BITS(24, 4),
    RDP_RGB_C0 = RDP_BITS(47, 5),   RDP_RGB_C1 = RDP_BITS(32, 5),
    RDP_RGB_D0 = RDP_BITS(15, 3),   RDP_RGB_D1 = RDP_BITS(6, 3),
    RDP_ALPHA_A0 = RDP_BITS(44, 3), RDP_ALPHA_A1 = RDP_BITS(21, 3),
    RDP_ALPHA_B0 = RDP_BITS(12, 3), RDP_ALPHA_B1 = RDP_BITS(3, 3),
    RDP_ALPHA_C0 = RDP_BITS(41, 3), RDP_ALPHA_C1 = RDP_BITS(18, 3),
    RDP_ALPHA_D0 = RDP_BITS(9, 3),  RDP_ALPHA_D1 = RDP_BITS(0, 3),

    /* SET_OTHER_MODES. */
    RDP_ATOMIC = RDP_BITS(55, 1),
    RDP_CYCLE_TYPE = RDP_BITS(52, 2),
    RDP_PERSPECTIVE = RDP_BITS(51, 1),
    RDP_DETAIL = RDP_BITS(50, 1),
    RDP_SHARPEN = RDP_BITS(49, 1),
    RDP_LOD = RDP_BITS(48, 1),
    RDP_TLUT_MODE = RDP_BITS(46, 2),   RDP_TLUT = RDP_BITS(47, 1),     RDP_TLUT_IA = RDP_BITS(46, 1),
    RDP_SAMPLE_MODE = RDP_BITS(44, 2), RDP_BILINEAR = RDP_BITS(45, 1), RDP_MID_TEXEL = RDP_BITS(44, 1),
    RDP_FILTER0 = RDP_BITS(43, 1),     RDP_FILTER1 = RDP_BITS(42, 1),
    RDP_CONVERT_ONE = RDP_BITS(41, 1),
    RDP_KEY = RDP_BITS(40, 1),
    RDP_RGB_DITHER = RDP_BITS(38, 2),
    RDP_ALPHA_DITHER = RDP_BITS(36, 2),
    RDP_BLENDER = RDP_BITS(16, 16), /* the next eight together */
    RDP_BLEND_P0 = RDP_BITS(30, 2), RDP_BLEND_P1 = RDP_BITS(28, 2),
    RDP_BLEND_A0 = RDP_BITS(26, 2), RDP_BLEND_A1 = RDP_BITS(24, 2),
    RDP_BLEND_M0 = RDP_BITS(22, 2), RDP_BLEND_M1 = RDP_BITS(20, 2),
    RDP_BLEND_B0 = RDP_BITS(18, 2), RDP_BLEND_B1 = RDP_BITS(16, 2),
    RDP_FORCE_BLEND = RDP_BITS(14, 1),
    RDP_ALPHA_FROM_COVERAGE = RDP_BITS(13, 1),
    RDP_COVERAGE_TIMES_ALPHA = RDP_BITS(12, 1),
    RDP_Z_MODE = RDP_BITS(10, 2),
    RDP_COVERAGE_MODE = RDP_BITS(8, 2),
    RDP_COLOR_ON_COVERAGE = RDP_BITS(7, 1),
    RDP_IMAGE_READ = RDP_BITS(6, 1),
    RDP_Z_UPDATE = RDP_BITS(5, 1),
    RDP_Z_COMPARE = RDP_BITS(4, 1),
    RDP_ANTIALIAS = RDP_BITS(3, 1),
    RDP_Z_FROM_PRIMITIVE = RDP_BITS(2, 1),
    RDP_DITHER_ALPHA_COMPARE = RDP_BITS(1, 1),
    RDP_ALPHA_COMPARE = RDP_BITS(0, 1),
} rdp_field_t;
/* clang-format on */

#define RDP_FIELD_WORD(field) ((field) >> 14)
#define RDP_FIELD_SHIFT(field) ((field) >> 8 & 63)
#define RDP_FIELD_WIDTH(field) ((field)&63)
/* Its bits within its word. */
#define RDP_MASK(field) (((1ull << RDP_FIELD_WIDTH(field)) - 1) << RDP_FIELD_SHIFT(field))

/* `words` is a command, as far as the field's word. */
static inline int64_t rdp_get(const uint64_t *words, rdp_field_t field)
{
    unsigned spare = 64 - RDP_FIELD_WIDTH(field);
    uint64_t top = words[RDP_FIELD_WORD(field)] << (spare - RDP_FIELD_SHIFT(field));
    return field & RDP_SIGNED_BITS(0, 0) ? (int64_t)top >> spare : (int64_t)(top >> spare);
}

/* Keeps as many low bits of `value` as the field has. */
static inline void rdp_set(uint64_t *words, rdp_field_t field, int64_t value)
{
    uint64_t *word = &words[RDP_FIELD_WORD(field)];
    *word ^= (*word ^ (uint64_t)value << RDP_FIELD_SHIFT(field)) & RDP_MASK(field);
}

/* The shade and texture parts of a triangle hold these for each of four attributes: red, green,
 * blue and alpha, or S, T and W. */
typedef enum { RDP_START, RDP_PER_X, RDP_PER_EDGE, RDP_PER_Y, RDP_TERMS } rdp_term_t;

/* In s15.16. The fraction lies two words after the whole part. */
static inline int32_t rdp_attribute(const uint64_t *part, rdp_term_t term, unsigned index)
{
    const uint64_t *whole = part + term % 2 + term / 2 * 4;
    rdp_field_t half = RDP_BITS(48 - 16 * index, 16);
    return (int32_t)(rdp_get(whole, half) << 16 | rdp_get(whole + 2, half));
}
