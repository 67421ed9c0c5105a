/* The renderer's insides, shared by its parts. */
#pragma once

#include "rdp/render/plan.h"
#include "rdp/render/primitive.h"
#include "rdp/render/tail.h"

#include <string.h>

#define ADDRESS_MASK 0xffffffu
#define TMEM_HALF (RCPSIM_TMEM_SIZE / 2)

struct render {
    batch_t batch;
    plan_t plan;
    bool plan_holds, constants_hold;
    uint16_t palettes_known, palettes_even; /* a bit for each 16 entries */
    render_registers_t registers;
    rcpsim_image_t last_image;
    const render_path_t *path;
    uint8_t *rdram, *hidden;
    render_span_observer_t *observer;
    void *observer_user;
    render_work_t work;
    tail_t tail;
    primitive_t primitive;
    render_span_t spans[MOST_ROWS];
    /* For the observer, and only kept while there is one: a bit for each pixel of each span. */
    uint64_t written[MOST_ROWS][MOST_ROW_PIXELS / 64];
};

void render_fill(render_t *render);
void render_fill_leftwards(render_t *render);
void render_fill_bytes(render_t *render, uint32_t address, uint32_t bytes, uint32_t color);
void render_load(render_t *render, uint64_t word);
/* Whether the four banks hold the same entries, of those that a tile can index. */
bool render_palette_is_even(render_t *render, const rcpsim_rdp_tile_t *tile);

/* Whether `bytes` from `address` on all lie in RDRAM. Elsewhere reads give 0 and writes are lost.
 */
static inline bool in_rdram(uint32_t address, uint32_t bytes)
{
    return address < RCPSIM_RDRAM_SIZE && bytes <= RCPSIM_RDRAM_SIZE - address;
}

static inline uint8_t read_byte(const render_t *render, uint32_t address)
{
    address &= ADDRESS_MASK;
    return address < RCPSIM_RDRAM_SIZE ? render->rdram[address] : 0;
}

/* Where a pixel has no ninth bits of its own, they follow the last bit of each 16-bit word. */
static inline void write_byte(render_t *render, uint32_t address, uint8_t value)
{
    address &= ADDRESS_MASK;
    if (address < RCPSIM_RDRAM_SIZE) {
        render->rdram[address] = value;
        if (address & 1) {
            render->hidden[address >> 1] = value & 1 ? 3 : 0;
        }
    }
}

/* Odd rows of TMEM have the two halves of each 64-bit word exchanged. */
static inline void move_tmem_words(uint8_t *restrict to, const uint8_t *restrict from, size_t count,
                                   bool odd_row)
{
    size_t at = 0;
#pragma GCC unroll 4
    for (; at + sizeof(four_t) <= 8 * count; at += sizeof(four_t)) {
        four_t halves;
        memcpy(&halves, from + at, sizeof halves);
        halves = odd_row ? (four_t){halves[1], halves[0], halves[3], halves[2]} : halves;
        memcpy(to + at, &halves, sizeof halves);
    }
    if (count % 2) {
        memcpy(to + at + (odd_row ? 4 : 0), from + at, 4);
        memcpy(to + at + (odd_row ? 0 : 4), from + at + 4, 4);
    }
}

/* Notes that `count` pixels were written, from the span's pixel `first` on. */
static inline void mark_written(render_t *render, uint32_t row, uint32_t first, uint32_t count)
{
    uint32_t low = first / RENDER_MASK_PIXELS;
    uint32_t high = (first + count - 1) / RENDER_MASK_PIXELS;
    render->spans[row].color_mask |= (UINT64_MAX >> (63 - high)) & (UINT64_MAX << low);
    for (uint32_t i = first, end = first + count; render->observer && i < end; i = (i | 63) + 1) {
        uint64_t from_here = end - i < 64 ? (1ull << (end - i)) - 1 : UINT64_MAX;
        render->written[row][i / 64] |= from_here << i % 64;
    }
}
