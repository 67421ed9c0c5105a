/* Vectors of 32-bit lanes, and the few operations on them that C's operators cannot say. This is
 * the only part of the pipeline that knows which CPU it is compiled for. */
#pragma once

#include <endian.h>
#include <stdint.h>
#include <string.h>

#if defined PATH_AVX512
#define LANES 16
#define PATH avx512
#define X86(operation) _mm512_##operation
#define NATIVE(vector) ((__m512i)(vector))
#elif defined PATH_AVX2
#define LANES 8
#define PATH avx2
#define X86(operation) _mm256_##operation
#define NATIVE(vector) ((__m256i)(vector))
#elif defined PATH_BASELINE
#define LANES 4
#define PATH baseline
#define X86(operation) _mm_##operation
#define NATIVE(vector) ((__m128i)(vector))
#elif defined PATH_NEON
#define LANES 4
#define PATH baseline
#include <arm_neon.h>
#else
#define LANES 4
#define PATH portable
#endif

#ifdef X86
#include <immintrin.h>
#endif

#define ALWAYS_INLINE static inline __attribute__((always_inline))

typedef int32_t lanes_t __attribute__((vector_size(4 * LANES)));
typedef uint32_t unsigned_lanes_t __attribute__((vector_size(4 * LANES)));
typedef uint16_t halves_t __attribute__((vector_size(4 * LANES)));
typedef float float_lanes_t __attribute__((vector_size(4 * LANES)));

ALWAYS_INLINE lanes_t splat(int32_t value)
{
    return (lanes_t){0} + value;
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
    static const int32_t numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return load(numbers);
}

/* Masks are what comparisons give: all ones or all zeros in each lane. */
ALWAYS_INLINE lanes_t pick(lanes_t mask, lanes_t yes, lanes_t no)
{
    return (mask & yes) | (~mask & no);
}

ALWAYS_INLINE uint32_t mask_bits(lanes_t mask)
{
#if defined PATH_AVX512
    return _mm512_movepi32_mask(NATIVE(mask));
#elif defined X86
    return (uint32_t)X86(movemask_ps)((float_lanes_t)mask);
#elif defined PATH_NEON
    return (uint32_t)vaddvq_s32((int32x4_t)(mask & (lanes_t){1, 2, 4, 8}));
#else
    lanes_t bits = mask & (lanes_t){1, 2, 4, 8};
    return (uint32_t)(bits[0] | bits[1] | bits[2] | bits[3]);
#endif
}

ALWAYS_INLINE lanes_t lesser(lanes_t a, lanes_t b)
{
#if LANES > 4
    return (lanes_t)X86(min_epi32)(NATIVE(a), NATIVE(b));
#elif defined PATH_NEON
    return (lanes_t)vminq_s32((int32x4_t)a, (int32x4_t)b);
#else
    return pick(a < b, a, b);
#endif
}

ALWAYS_INLINE lanes_t greater(lanes_t a, lanes_t b)
{
#if LANES > 4
    return (lanes_t)X86(max_epi32)(NATIVE(a), NATIVE(b));
#elif defined PATH_NEON
    return (lanes_t)vmaxq_s32((int32x4_t)a, (int32x4_t)b);
#else
    return pick(a > b, a, b);
#endif
}

ALWAYS_INLINE lanes_t clamp(lanes_t value, int32_t least, int32_t most)
{
    return lesser(greater(value, splat(least)), splat(most));
}

/* Of numbers that fit 16 signed bits. */
ALWAYS_INLINE lanes_t product(lanes_t a, lanes_t b)
{
#ifdef X86
    return (lanes_t)X86(madd_epi16)(NATIVE(a), NATIVE(b & 0xffff));
#else
    return a * b;
#endif
}

/* Multiplies both 16-bit halves of each lane by the same small factor. */
ALWAYS_INLINE lanes_t scale_halves(lanes_t pairs, lanes_t factor)
{
    return (lanes_t)((halves_t)pairs * (halves_t)(factor | factor << 16));
}

ALWAYS_INLINE lanes_t sign_extend(lanes_t value, uint32_t bits)
{
    return value << (32 - bits) >> (32 - bits);
}

ALWAYS_INLINE lanes_t field(lanes_t value, uint32_t low_bit, uint32_t width)
{
    return value >> low_bit & ((1 << width) - 1);
}

/* Of numbers from 1 to 2^24, which a float holds exactly. */
ALWAYS_INLINE lanes_t floor_log2(lanes_t value)
{
    return ((lanes_t) __builtin_convertvector(value, float_lanes_t) >> 23) - 127;
}

/* Each lane's 32 little-endian bits, from its own byte offset. */
ALWAYS_INLINE lanes_t gather(const uint8_t *base, lanes_t offsets)
{
#if defined PATH_AVX512
    return (lanes_t)_mm512_i32gather_epi32(NATIVE(offsets), base, 1);
#elif defined PATH_AVX2
    return (lanes_t)_mm256_i32gather_epi32((const int *)base, NATIVE(offsets), 1);
#else
    uint32_t words[LANES];
    for (uint32_t i = 0; i < LANES; i++) {
        memcpy(&words[i], base + offsets[i], 4);
    }
    return (lanes_t)(unsigned_lanes_t){le32toh(words[0]), le32toh(words[1]), le32toh(words[2]),
                                       le32toh(words[3])};
#endif
}

/* Lanes from consecutive little-endian numbers of 1, 2 or 4 bytes. */
ALWAYS_INLINE lanes_t widen(const uint8_t *from, uint32_t bytes)
{
#if defined PATH_AVX512
    return bytes == 1   ? (lanes_t)_mm512_cvtepu8_epi32(_mm_loadu_si128((const void *)from))
           : bytes == 2 ? (lanes_t)_mm512_cvtepu16_epi32(_mm256_loadu_si256((const void *)from))
                        : load(from);
#elif defined PATH_AVX2
    return bytes == 1   ? (lanes_t)_mm256_cvtepu8_epi32(_mm_loadl_epi64((const void *)from))
           : bytes == 2 ? (lanes_t)_mm256_cvtepu16_epi32(_mm_loadu_si128((const void *)from))
                        : load(from);
#elif defined PATH_BASELINE
    __m128i lanes = _mm_setzero_si128();
    memcpy(&lanes, from, LANES * bytes);
    lanes = bytes == 1 ? _mm_unpacklo_epi8(lanes, _mm_setzero_si128()) : lanes;
    return (lanes_t)(bytes <= 2 ? _mm_unpacklo_epi16(lanes, _mm_setzero_si128()) : lanes);
#elif defined PATH_NEON
    uint8x16_t lanes = {0};
    memcpy(&lanes, from, LANES * bytes);
    uint16x8_t halves = bytes == 1 ? vmovl_u8(vget_low_u8(lanes)) : (uint16x8_t)lanes;
    return bytes <= 2 ? (lanes_t)vmovl_u16(vget_low_u16(halves)) : (lanes_t)lanes;
#else
    uint32_t words[LANES] = {0};
    for (uint32_t i = 0; i < LANES; i++) {
        memcpy(&words[i], from + i * bytes, bytes);
        words[i] = le32toh(words[i]);
    }
    return load(words);
#endif
}

/* The reverse of widen. Each lane must fit. */
ALWAYS_INLINE void narrow(uint8_t *to, lanes_t lanes, uint32_t bytes)
{
    if (bytes == 4) {
#if defined X86 || defined PATH_NEON
        store(to, lanes);
        return;
#endif
    }
#if defined PATH_AVX512
    if (bytes == 1) {
        _mm_storeu_si128((void *)to, _mm512_cvtepi32_epi8(NATIVE(lanes)));
    } else {
        _mm256_storeu_si256((void *)to, _mm512_cvtepi32_epi16(NATIVE(lanes)));
    }
#elif defined X86
#ifdef PATH_AVX2
    __m128i packed = _mm_packus_epi32(_mm256_castsi256_si128(NATIVE(lanes)),
                                      _mm256_extracti128_si256(NATIVE(lanes), 1));
#else
    __m128i packed = _mm_packs_epi32(NATIVE(sign_extend(lanes, 16)), _mm_setzero_si128());
#endif
    packed = bytes == 1 ? _mm_packus_epi16(packed, packed) : packed;
    memcpy(to, &packed, LANES * bytes);
#elif defined PATH_NEON
    uint16x4_t halves = vmovn_u32((uint32x4_t)lanes);
    uint8x8_t packed = bytes == 1 ? vmovn_u16(vcombine_u16(halves, halves)) : (uint8x8_t)halves;
    memcpy(to, &packed, LANES * bytes);
#else
    for (uint32_t i = 0; i < LANES; i++) {
        uint32_t word = htole32((uint32_t)lanes[i]);
        memcpy(to + i * bytes, &word, bytes);
    }
#endif
}

/* Between a console's 16-bit number and the same two bytes read as little-endian. */
ALWAYS_INLINE lanes_t swap_bytes(lanes_t value)
{
    return (value << 8 & 0xff00) | field(value, 8, 8);
}

/* memcpy, without its call where masked stores can end a short copy. */
ALWAYS_INLINE void copy_exactly(uint8_t *to, const uint8_t *from, uint32_t count)
{
#ifdef PATH_AVX512
    for (; count > sizeof(lanes_t); count -= sizeof(lanes_t)) {
        store(to, load(from));
        to += sizeof(lanes_t);
        from += sizeof(lanes_t);
    }
    __mmask64 bytes = _bzhi_u64(UINT64_MAX, count);
    _mm512_mask_storeu_epi8(to, bytes, _mm512_maskz_loadu_epi8(bytes, from));
#else
    memcpy(to, from, count);
#endif
}
