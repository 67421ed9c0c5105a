/* Eight 16-bit lanes on a little-endian host with SSE2 or NEON, and what C's operators cannot say
 * about them. Operations have the names of x86's, which the translator shares. */
#pragma once

#include <stdint.h>

typedef uint16_t host_lanes_t __attribute__((vector_size(16), may_alias));
typedef int16_t signed_host_lanes_t __attribute__((vector_size(16)));

#define HOST_PADDW(a, b) ((a) + (b))
#define HOST_PSUBW(a, b) ((a) - (b))
#define HOST_PMULLW(a, b) ((a) * (b))
#define HOST_PCMPEQW(a, b) ((host_lanes_t)((a) == (b)))
#define HOST_PCMPGTW(a, b) ((host_lanes_t)((signed_host_lanes_t)(a) > (signed_host_lanes_t)(b)))
#define HOST_PAND(a, b) ((a) & (b))
#define HOST_PANDN(a, b) (~(a) & (b))
#define HOST_POR(a, b) ((a) | (b))
#define HOST_PXOR(a, b) ((a) ^ (b))
#define HOST_PSRAW(a, count) ((host_lanes_t)((signed_host_lanes_t)(a) >> (count)))
#define HOST_PSRLW(a, count) ((a) >> (count))

#ifdef __aarch64__

#include <arm_neon.h>

#define SIGNED(operation, a, b) ((host_lanes_t)operation((int16x8_t)(a), (int16x8_t)(b)))
#define UNSIGNED(operation, a, b) ((host_lanes_t)operation((uint16x8_t)(a), (uint16x8_t)(b)))

static inline int16x8_t high_signed_product(int16x8_t a, int16x8_t b)
{
    return vuzp2q_s16((int16x8_t)vmull_s16(vget_low_s16(a), vget_low_s16(b)),
                      (int16x8_t)vmull_high_s16(a, b));
}

static inline uint16x8_t high_unsigned_product(uint16x8_t a, uint16x8_t b)
{
    return vuzp2q_u16((uint16x8_t)vmull_u16(vget_low_u16(a), vget_low_u16(b)),
                      (uint16x8_t)vmull_high_u16(a, b));
}

#define HOST_PADDSW(a, b) SIGNED(vqaddq_s16, a, b)
#define HOST_PSUBSW(a, b) SIGNED(vqsubq_s16, a, b)
#define HOST_PADDUSW(a, b) UNSIGNED(vqaddq_u16, a, b)
#define HOST_PSUBUSW(a, b) UNSIGNED(vqsubq_u16, a, b)
#define HOST_PMULHW(a, b) SIGNED(high_signed_product, a, b)
#define HOST_PMULHUW(a, b) UNSIGNED(high_unsigned_product, a, b)
#define HOST_PMINSW(a, b) SIGNED(vminq_s16, a, b)
#define HOST_PMAXSW(a, b) SIGNED(vmaxq_s16, a, b)

/* 32-bit lanes, clamped to 16. */
static inline host_lanes_t host_saturate(host_lanes_t high, host_lanes_t low)
{
    return (host_lanes_t)vqmovn_high_s32(vqmovn_s32((int32x4_t)UNSIGNED(vzip1q_u16, low, high)),
                                         (int32x4_t)UNSIGNED(vzip2q_u16, low, high));
}

/* Each of eight bytes as the upper half of a lane. */
static inline host_lanes_t host_widen_to_top(uint64_t bytes)
{
    return (host_lanes_t)vshll_n_u8(vcreate_u8(bytes), 8);
}

/* The reverse, in the first eight bytes. */
static inline host_lanes_t host_pack_tops(host_lanes_t lanes)
{
    return (host_lanes_t)vuzp2q_u8((uint8x16_t)lanes, (uint8x16_t)lanes);
}

#else

#include <emmintrin.h>

#define SSE2(operation, a, b) ((host_lanes_t)_mm_##operation((__m128i)(a), (__m128i)(b)))

#define HOST_PADDSW(a, b) SSE2(adds_epi16, a, b)
#define HOST_PSUBSW(a, b) SSE2(subs_epi16, a, b)
#define HOST_PADDUSW(a, b) SSE2(adds_epu16, a, b)
#define HOST_PSUBUSW(a, b) SSE2(subs_epu16, a, b)
#define HOST_PMULHW(a, b) SSE2(mulhi_epi16, a, b)
#define HOST_PMULHUW(a, b) SSE2(mulhi_epu16, a, b)
#define HOST_PMINSW(a, b) SSE2(min_epi16, a, b)
#define HOST_PMAXSW(a, b) SSE2(max_epi16, a, b)

static inline host_lanes_t host_saturate(host_lanes_t high, host_lanes_t low)
{
    return SSE2(packs_epi32, SSE2(unpacklo_epi16, low, high), SSE2(unpackhi_epi16, low, high));
}

static inline host_lanes_t host_widen_to_top(uint64_t bytes)
{
    return SSE2(unpacklo_epi8, _mm_setzero_si128(), _mm_cvtsi64_si128((int64_t)bytes));
}

static inline host_lanes_t host_pack_tops(host_lanes_t lanes)
{
    return SSE2(packus_epi16, lanes >> 8, lanes >> 8);
}

#endif
