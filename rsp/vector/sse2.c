/* The kernels as SSE2, which every x86-64 CPU has. */
#include "rsp/vector/unit.h"

#include <emmintrin.h>

typedef rsp_vector_unit_t unit_t;
typedef __m128i lanes_t;

#define BINARY(u, name, a, b) ((void)(u), SSE2_##name(a, b))
#define SHIFT(u, name, a, count) ((void)(u), SSE2_##name(a, count))
#define SSE2_PADDW _mm_add_epi16
#define SSE2_PSUBW _mm_sub_epi16
#define SSE2_PADDSW _mm_adds_epi16
#define SSE2_PSUBSW _mm_subs_epi16
#define SSE2_PADDUSW _mm_adds_epu16
#define SSE2_PSUBUSW _mm_subs_epu16
#define SSE2_PMULLW _mm_mullo_epi16
#define SSE2_PMULHW _mm_mulhi_epi16
#define SSE2_PMULHUW _mm_mulhi_epu16
#define SSE2_PMINSW _mm_min_epi16
#define SSE2_PMAXSW _mm_max_epi16
#define SSE2_PCMPEQW _mm_cmpeq_epi16
#define SSE2_PCMPGTW _mm_cmpgt_epi16
#define SSE2_PAND _mm_and_si128
#define SSE2_PANDN _mm_andnot_si128
#define SSE2_POR _mm_or_si128
#define SSE2_PXOR _mm_xor_si128
#define SSE2_PSRAW _mm_srai_epi16
#define SSE2_PSRLW _mm_srli_epi16

static inline lanes_t get(const unit_t *u, uint32_t row)
{
    return _mm_load_si128((const lanes_t *)u->rows[row]);
}

static inline void set(unit_t *u, uint32_t row, lanes_t value)
{
    _mm_store_si128((lanes_t *)u->rows[row], value);
}

static inline lanes_t splat(const unit_t *u, uint16_t value)
{
    (void)u;
    return _mm_set1_epi16((int16_t)value);
}

static inline lanes_t blend(const unit_t *u, lanes_t mask, lanes_t if_set, lanes_t if_clear)
{
    (void)u;
    return _mm_or_si128(_mm_and_si128(mask, if_set), _mm_andnot_si128(mask, if_clear));
}

static inline lanes_t saturate(const unit_t *u, lanes_t high, lanes_t low)
{
    (void)u;
    return _mm_packs_epi32(_mm_unpacklo_epi16(low, high), _mm_unpackhi_epi16(low, high));
}

#define EACH_HALF(a, order) _mm_shufflehi_epi16(_mm_shufflelo_epi16(a, order), order)

static inline lanes_t select_element(const unit_t *u, lanes_t a, uint32_t element)
{
    if (element < 2) {
        return a;
    }
    if (element >= 8) {
        uint16_t lanes[RSP_LANES];
        _mm_storeu_si128((lanes_t *)lanes, a);
        return splat(u, lanes[element - 8]);
    }
    switch (element) {
    case 2: return EACH_HALF(a, 0xA0);
    case 3: return EACH_HALF(a, 0xF5);
    case 4: return EACH_HALF(a, 0x00);
    case 5: return EACH_HALF(a, 0x55);
    case 6: return EACH_HALF(a, 0xAA);
    default: return EACH_HALF(a, 0xFF);
    }
}

#include "rsp/vector/kernels.h"

void rsp_vector_compute_sse2(rsp_vector_unit_t *vu, const rsp_op_t *op)
{
    if (!compute(vu, op)) {
        rsp_vector_compute_portable(vu, op);
    }
}
