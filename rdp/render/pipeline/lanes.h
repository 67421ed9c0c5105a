/* Vectors with a 16-bit lane for each pixel, and the few operations on them that C's operators
 * cannot say. This is the only part of the pipeline that knows which CPU it is compiled for. */
#pragma once

#include <endian.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#if defined PATH_AVX512
#define LANES 32
#define PATH avx512
#define X86(operation) _mm512_##operation
#define NATIVE(vector) ((__m512i)(vector))
#elif defined PATH_AVX2
#define LANES 16
#define PATH avx2
#define X86(operation) _mm256_##operation
#define NATIVE(vector) ((__m256i)(vector))
#elif defined PATH_BASELINE
#define LANES 8
#define PATH baseline
#define X86(operation) _mm_##operation
#define NATIVE(vector) ((__m128i)(vector))
#elif defined PATH_NEON
#define LANES 8
#define PATH baseline
#include <arm_neon.h>
#else
#define LANES 8
#define PATH portable
#endif

#ifdef X86
#include <immintrin.h>
#endif

#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 16")

typedef int16_t lanes_t __attribute__((vector_size(2 * LANES)));
typedef uint16_t unsigned_lanes_t __attribute__((vector_size(2 * LANES)));
typedef int8_t bytes_t __attribute__((vector_size(LANES)));

/* What needs 32 bits is done on half of the lanes at a time: every other one. */
typedef int32_t words_t __attribute__((vector_size(2 * LANES)));
typedef uint32_t unsigned_words_t __attribute__((vector_size(2 * LANES)));
typedef float floats_t __attribute__((vector_size(2 * LANES)));
typedef struct {
    words_t halves[2];
} wide_t;

/* The low 16 bits of `value`. */
ALWAYS_INLINE lanes_t splat(int32_t value)
{
    return (lanes_t){0} + (int16_t)value;
}

ALWAYS_INLINE lanes_t load(const void *from)
{
    lanes_t lanes;
    memcpy(&lanes, from, sizeof lanes);
    return lanes;
}

ALWAYS_INLINE void store(void *to, lanes_t lanes)
{
    memcpy(to, &lanes, sizeof lanes);
}

ALWAYS_INLINE lanes_t lane_numbers(void)
{
    static const int16_t numbers[] = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10,
                                      11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21,
                                      22, 23, 24, 25, 26, 27, 28, 29, 30, 31};
    return load(numbers);
}

/* --- Masks, which are what comparisons give: all ones or all zeros in each lane --- */

ALWAYS_INLINE lanes_t mask_of(bool condition)
{
    return splat(-(int32_t)condition);
}

/* All of them, if `count` is more than there are. */
ALWAYS_INLINE lanes_t first_lanes(size_t count)
{
    static const int64_t window[16] = {-1, -1, -1, -1, -1, -1, -1, -1};
    return load((const uint8_t *)window + sizeof window / 2 - 2 * (count < LANES ? count : LANES));
}

ALWAYS_INLINE lanes_t pick(lanes_t mask, lanes_t yes, lanes_t no)
{
#ifdef PATH_AVX2
    /* GCC would compare the mask's bytes with zero first. */
    lanes_t picked;
    __asm__("vpblendvb %3, %2, %1, %0" : "=x"(picked) : "x"(no), "xm"(yes), "x"(mask));
    return picked;
#else
    return (mask & yes) | (~mask & no);
#endif
}

/* Of lanes from -128 to 127. */
ALWAYS_INLINE bytes_t to_bytes(lanes_t lanes)
{
#ifdef PATH_AVX2
    return (bytes_t)_mm_packs_epi16(_mm256_castsi256_si128(NATIVE(lanes)),
                                    _mm256_extracti128_si256(NATIVE(lanes), 1));
#else
    return __builtin_convertvector(lanes, bytes_t);
#endif
}

ALWAYS_INLINE uint32_t mask_bits(lanes_t mask)
{
#if defined PATH_AVX512
    return _mm512_movepi16_mask(NATIVE(mask));
#elif defined PATH_AVX2
    return (uint32_t)_mm_movemask_epi8((__m128i)to_bytes(mask));
#elif defined PATH_BASELINE
    return (uint32_t)_mm_movemask_epi8(_mm_packs_epi16(NATIVE(mask), _mm_setzero_si128()));
#else
    bytes_t bytes = to_bytes(mask) & (bytes_t){1, 2, 4, 8, 16, 32, 64, INT8_MIN};
    return (uint32_t)((uint64_t)bytes * 0x0101010101010101u >> 56);
#endif
}

/* --- Arithmetic --- */

ALWAYS_INLINE lanes_t lesser(lanes_t a, lanes_t b)
{
#if defined X86
    return (lanes_t)X86(min_epi16)(NATIVE(a), NATIVE(b));
#elif defined PATH_NEON
    return (lanes_t)vminq_s16((int16x8_t)a, (int16x8_t)b);
#else
    return pick(a < b, a, b);
#endif
}

ALWAYS_INLINE lanes_t greater(lanes_t a, lanes_t b)
{
#if defined X86
    return (lanes_t)X86(max_epi16)(NATIVE(a), NATIVE(b));
#elif defined PATH_NEON
    return (lanes_t)vmaxq_s16((int16x8_t)a, (int16x8_t)b);
#else
    return pick(a > b, a, b);
#endif
}

ALWAYS_INLINE lanes_t clamp(lanes_t value, int32_t least, int32_t most)
{
    return lesser(greater(value, splat(least)), splat(most));
}

ALWAYS_INLINE lanes_t sign_extend(lanes_t value, uint32_t bits)
{
    return value << (16 - bits) >> (16 - bits);
}

ALWAYS_INLINE lanes_t field(lanes_t value, uint32_t low_bit, uint32_t width)
{
    lanes_t shifted = (lanes_t)((unsigned_lanes_t)value >> low_bit);
    return low_bit + width < 16 ? shifted & splat((1 << width) - 1) : shifted;
}

/* --- 32 bits --- */

ALWAYS_INLINE words_t half_of(lanes_t lanes, uint32_t half)
{
    return (half ? (words_t)lanes : (words_t)lanes << 16) >> 16;
}

ALWAYS_INLINE words_t unsigned_half_of(lanes_t lanes, uint32_t half)
{
    return half ? (words_t)((unsigned_words_t)lanes >> 16) : (words_t)lanes & 0xffff;
}

/* The low 16 bits of each word of `first`, and the high 16 of `second`. */
ALWAYS_INLINE lanes_t interleave(words_t first, words_t second)
{
#ifdef PATH_AVX2
    return (lanes_t)_mm256_blend_epi16(NATIVE(first), NATIVE(second), 0xaa);
#else
    return (lanes_t)((first & 0xffff) | (second & ~0xffff));
#endif
}

ALWAYS_INLINE lanes_t high_bits(wide_t wide)
{
    return interleave(unsigned_half_of((lanes_t)wide.halves[0], 1), wide.halves[1]);
}

ALWAYS_INLINE lanes_t low_bits(wide_t wide)
{
    return interleave(wide.halves[0], wide.halves[1] << 16);
}

/* Each lane's number times `step`. */
ALWAYS_INLINE wide_t ramp_of(int32_t step)
{
    return (wide_t){{half_of(lane_numbers(), 0) * step, half_of(lane_numbers(), 1) * step}};
}

/* The high 16 bits of `first` plus a ramp. */
ALWAYS_INLINE lanes_t climb(int32_t first, wide_t ramp)
{
    return high_bits((wide_t){{first + ramp.halves[0], first + ramp.halves[1]}});
}

ALWAYS_INLINE words_t lesser_words(words_t a, words_t b)
{
#if defined PATH_AVX2 || defined PATH_AVX512
    return (words_t)X86(min_epi32)(NATIVE(a), NATIVE(b));
#else
    return (words_t)pick((lanes_t)(a < b), (lanes_t)a, (lanes_t)b);
#endif
}

ALWAYS_INLINE words_t greater_words(words_t a, words_t b)
{
#if defined PATH_AVX2 || defined PATH_AVX512
    return (words_t)X86(max_epi32)(NATIVE(a), NATIVE(b));
#else
    return (words_t)pick((lanes_t)(a > b), (lanes_t)a, (lanes_t)b);
#endif
}

ALWAYS_INLINE lanes_t saturated(wide_t wide)
{
    for (uint32_t half = 0; half < 2; half++) {
        wide.halves[half] = lesser_words(greater_words(wide.halves[half], (words_t){0} + INT16_MIN),
                                         (words_t){0} + INT16_MAX);
    }
    return low_bits(wide);
}

/* Of a number that fits 16 signed bits, and one from 0 to INT16_MAX. */
ALWAYS_INLINE words_t word_product(words_t a, words_t b)
{
#ifdef X86
    return (words_t)X86(madd_epi16)(NATIVE(a), NATIVE(b));
#else
    return a * b;
#endif
}

/* a * b / 2^16, without signs. */
ALWAYS_INLINE lanes_t high_product(lanes_t a, lanes_t b)
{
#ifdef X86
    return (lanes_t)X86(mulhi_epu16)(NATIVE(a), NATIVE(b));
#else
    return high_bits((wide_t){{unsigned_half_of(a, 0) * unsigned_half_of(b, 0),
                               unsigned_half_of(a, 1) * unsigned_half_of(b, 1)}});
#endif
}

/* a * b / 2^15, rounded, where `a` fits 15 signed bits. */
ALWAYS_INLINE lanes_t rounded_product(lanes_t a, lanes_t b)
{
#if defined PATH_BASELINE
    return (lanes_t)_mm_mulhi_epi16(NATIVE(a + a), NATIVE(b)) + field((a + a) * b, 15, 1);
#elif defined X86
    return (lanes_t)X86(mulhrs_epi16)(NATIVE(a), NATIVE(b));
#elif defined PATH_NEON
    return (lanes_t)vqrdmulhq_s16((int16x8_t)a, (int16x8_t)b);
#else
    return high_bits((wide_t){
        {half_of(a + a, 0) * half_of(b, 0) + 0x8000, half_of(a + a, 1) * half_of(b, 1) + 0x8000}});
#endif
}

ALWAYS_INLINE words_t float_bits(words_t value)
{
    return (words_t) __builtin_convertvector(value, floats_t);
}

/* Of numbers from 1 up. */
ALWAYS_INLINE lanes_t floor_log2(lanes_t value)
{
    wide_t floats = {
        {float_bits(unsigned_half_of(value, 0)), float_bits(unsigned_half_of(value, 1))}};
    return (high_bits(floats) >> 7) - 127;
}

/* Of numbers from 0 to 15. Multiplying by it stands in for a shift that differs between lanes. */
ALWAYS_INLINE lanes_t power_of_two(lanes_t exponent)
{
#if defined PATH_AVX512 || defined PATH_NEON
    return splat(1) << exponent;
#elif defined PATH_AVX2
    const int64_t powers = (int64_t)0x8040201008040201u;
    return (lanes_t)_mm256_shuffle_epi8(_mm256_set_epi64x(0, powers, 0, powers),
                                        NATIVE((exponent | exponent << 8) ^ 0x800));
#else
    wide_t powers;
    for (uint32_t half = 0; half < 2; half++) {
        words_t bits = unsigned_half_of((exponent & 15) + 127, half) << 23;
        powers.halves[half] = __builtin_convertvector((floats_t)bits, words_t);
    }
    return low_bits(powers);
#endif
}

/* --- Memory --- */

/* Between 16-bit numbers and their bytes as a console orders them. */
ALWAYS_INLINE lanes_t big_endian(lanes_t lanes)
{
#if __BYTE_ORDER == __BIG_ENDIAN
    return lanes;
#elif defined PATH_AVX2
    const int64_t low = 0x0607040502030001;
    const int64_t high = 0x0e0f0c0d0a0b0809;
    return (lanes_t)_mm256_shuffle_epi8(NATIVE(lanes), _mm256_set_epi64x(high, low, high, low));
#else
    return lanes << 8 | field(lanes, 8, 8);
#endif
}

/* Lanes from consecutive bytes. */
ALWAYS_INLINE lanes_t widen(const uint8_t *from)
{
#if defined PATH_AVX512
    return (lanes_t)_mm512_cvtepu8_epi16(_mm256_loadu_si256((const void *)from));
#elif defined PATH_AVX2
    return (lanes_t)_mm256_cvtepu8_epi16(_mm_loadu_si128((const void *)from));
#elif defined PATH_BASELINE
    return (lanes_t)_mm_unpacklo_epi8(_mm_loadl_epi64((const void *)from), _mm_setzero_si128());
#else
    uint8_t bytes __attribute__((vector_size(LANES)));
    memcpy(&bytes, from, sizeof bytes);
    return __builtin_convertvector(bytes, lanes_t);
#endif
}

ALWAYS_INLINE int16_t halfword_from(const uint8_t *from)
{
    int16_t halfword;
    memcpy(&halfword, from, sizeof halfword);
    return halfword;
}

#ifdef X86
ALWAYS_INLINE __m128i gather_eight(const uint8_t *base, const uint16_t *offsets)
{
    int32_t first;
    memcpy(&first, base + offsets[0], sizeof first);
    __m128i eight = _mm_cvtsi32_si128(first);
    eight = _mm_insert_epi16(eight, halfword_from(base + offsets[1]), 1);
    eight = _mm_insert_epi16(eight, halfword_from(base + offsets[2]), 2);
    eight = _mm_insert_epi16(eight, halfword_from(base + offsets[3]), 3);
    eight = _mm_insert_epi16(eight, halfword_from(base + offsets[4]), 4);
    eight = _mm_insert_epi16(eight, halfword_from(base + offsets[5]), 5);
    eight = _mm_insert_epi16(eight, halfword_from(base + offsets[6]), 6);
    return _mm_insert_epi16(eight, halfword_from(base + offsets[7]), 7);
}
#endif

/* Each lane's two bytes, from its own byte offset. Two more bytes may be read. */
ALWAYS_INLINE lanes_t gather_bytes(const uint8_t *base, const lanes_t *offsets)
{
#if defined PATH_AVX512
    wide_t words;
    for (uint32_t half = 0; half < 2; half++) {
        words.halves[half] =
            (words_t)_mm512_i32gather_epi32(NATIVE(unsigned_half_of(*offsets, half)), base, 1);
    }
    return low_bits(words);
#else
    /* Single loads beat AVX2's gathers, as long as the compiler takes their offsets from memory. */
    const uint16_t *offset = (const uint16_t *)offsets;
    __asm__("" : "+r"(offset));
#if defined PATH_AVX2
    return (lanes_t)_mm256_set_m128i(gather_eight(base, offset + 8), gather_eight(base, offset));
#elif defined PATH_BASELINE
    return (lanes_t)gather_eight(base, offset);
#else
    lanes_t lanes = {0};
    for (uint32_t i = 0; i < LANES; i++) {
        lanes[i] = halfword_from(base + offset[i]);
    }
    return lanes;
#endif
#endif
}

/* The same, as a console's numbers. */
ALWAYS_INLINE lanes_t gather(const uint8_t *base, const lanes_t *offsets)
{
    return big_endian(gather_bytes(base, offsets));
}
