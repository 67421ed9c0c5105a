/* Which bits of the machine were never set, and where each came from. Unset bits are followed
 * through loads, stores, arithmetic and DMA, and are reported only where they decide something. */
#pragma once

#include "host/analysis/check/rsp/op.h"

#include <rcpsim/console.h>

/* Where an unset value began: 0 to 31 a scalar register, ORIGIN_ROW + a row of the vector unit,
 * ORIGIN_DMEM + an offset. */
enum { ORIGIN_ROW = 32, ORIGIN_DMEM = 0x1000 };

typedef uint16_t u16x8_t __attribute__((vector_size(16)));

typedef struct {
    uint32_t bits; /* the unset ones */
    uint16_t origin;
} unset_word_t;

typedef struct {
    u16x8_t bits, origin;
} unset_lanes_t;

#define SHADOW_PAGE_SIZE 0x1000u
/* Unset bytes that DMA spreads over more of RDRAM than this count as set, to bound memory. */
#define SHADOW_PAGES_MAX 512u
/* More words than the RDP fetches ahead. */
#define SHADOW_FETCHED_MAX 256u

typedef struct {
    union {
        uint8_t bits[SHADOW_PAGE_SIZE];
        uint64_t granules[SHADOW_PAGE_SIZE / 8];
    };
    uint16_t origin[SHADOW_PAGE_SIZE];
} unset_page_t;

typedef struct {
    uint64_t bits;
    uint16_t origin[8];
    uint32_t address;
} unset_command_word_t;

typedef struct {
    uint64_t cycle; /* 0 if none */
    uint32_t pc, code_origin;
} unset_reader_t;

/* A branch on an unset value that only passes over some arithmetic. */
typedef struct {
    uint32_t writes; /* the registers that the arithmetic writes; 0 if there is no such branch */
    uint32_t pc, target;
    uint16_t origin;
} unset_skip_t;

typedef struct {
    /* Which of `scalars` and `vectors` hold unset bits. The others' entries are stale. */
    uint32_t scalar_mask;
    uint64_t vector_mask;
    unset_word_t scalars[32];
    unset_lanes_t vectors[RCPSIM_ROW_COUNT];
    unset_skip_t skip;

    unset_page_t dmem;
    unset_reader_t readers[RCPSIM_SP_MEMORY_SIZE]; /* the latest load of each byte never set */

    uint16_t page_of[RCPSIM_RDRAM_SIZE / SHADOW_PAGE_SIZE]; /* 1 + index in `pages`, or 0 */
    uint32_t page_count;

    /* Command words that the RDP has fetched and not yet run. */
    unset_command_word_t fetched[SHADOW_FETCHED_MAX];
    uint64_t fetched_count, run_count;
    uint64_t unset_until; /* the count after the last word with unset bits */
    bool perspective;

    unset_page_t pages[SHADOW_PAGES_MAX];
} rsp_shadow_t;

static inline unset_word_t shadow_scalar(const rsp_shadow_t *shadow, uint32_t index)
{
    return shadow->scalar_mask >> index & 1 ? shadow->scalars[index] : (unset_word_t){0};
}

static inline void shadow_set_scalar(rsp_shadow_t *shadow, uint32_t index, unset_word_t value)
{
    shadow->scalars[index] = value;
    shadow->scalar_mask &= ~(1u << index);
    shadow->scalar_mask |= (uint32_t)(value.bits && index) << index;
}

static inline bool lanes_any(u16x8_t lanes)
{
    typedef uint64_t u64x2_t __attribute__((vector_size(16)));
    return (((u64x2_t)lanes)[0] | ((u64x2_t)lanes)[1]) != 0;
}

static inline unset_lanes_t shadow_vector(const rsp_shadow_t *shadow, uint32_t row)
{
    unset_lanes_t value = shadow->vectors[row];
    value.bits &= (uint16_t)(0 - (shadow->vector_mask >> row & 1));
    return value;
}

static inline void shadow_set_vector(rsp_shadow_t *shadow, uint32_t row, unset_lanes_t value)
{
    shadow->vectors[row] = value;
    shadow->vector_mask &= ~ROW_BIT(row);
    shadow->vector_mask |= (uint64_t)lanes_any(value.bits) << row;
}

/* Bytes of a vector register, in memory order. */
static inline uint32_t lanes_byte(const unset_lanes_t *lanes, uint32_t byte)
{
    return lanes->bits[byte >> 1 & 7] >> (byte & 1 ? 0 : 8) & 0xFF;
}

static inline void lanes_set_byte(unset_lanes_t *lanes, uint32_t byte, uint32_t bits,
                                  uint16_t origin)
{
    uint32_t lane = byte >> 1, shift = byte & 1 ? 0 : 8;
    lanes->bits[lane] = (lanes->bits[lane] & ~(0xFFu << shift)) | bits << shift;
    if (bits) {
        lanes->origin[lane] = origin;
    }
}

/* A quick test on at most 16 bytes, which may say true for bytes beside an unset one. */
static inline bool shadow_may_be_unset(const rsp_shadow_t *shadow, rsp_span_t span)
{
    const uint64_t *granules = shadow->dmem.granules;
    return (granules[span.start >> 3 & 511] | granules[(span.start + span.size / 2) >> 3 & 511] |
            granules[(span.start + span.size - 1) >> 3 & 511]) != 0;
}
