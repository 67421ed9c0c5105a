/* The pipeline's stages. Each works on the whole batch, from planes to planes. */
#pragma once

#include "rdp/render/pipeline/lanes.h"
#include "rdp/render/renderer.h"

#define TEXT_OF(name) #name
#define NAME_ON(path, name) "render_" TEXT_OF(path) "_" #name
/* Every SIMD level has its own copy of a stage, under its own symbol. */
#define ON_PATH(name) __asm__(NAME_ON(PATH, name))

/* Fills in the primitive, the spans and the work's counts. */
void walk_edges(render_t *render, const uint64_t *words) ON_PATH(walk_edges);

/* Gives the runs' lanes their coverage, dither and raw attributes. */
void interpolate(render_t *render) ON_PATH(interpolate);
/* Moves shade and depth to each pixel's first covered sample, and clamps them. */
void correct_attributes(render_t *render) ON_PATH(correct_attributes);
void make_noise(render_t *render) ON_PATH(make_noise);
/* Divides S and T by W, and chooses the tiles. Returns a bit for each tile that the first cycle
 * chose, and from bit 8 on, the second. */
uint32_t project_coordinates(render_t *render, bool with_lod) ON_PATH(project_coordinates);
void sample_textures(render_t *render, uint32_t tiles) ON_PATH(sample_textures);
void combine(render_t *render, uint32_t cycle) ON_PATH(combine);
/* From the combiner's result to the pixel's colour, alpha and coverage. */
void finish_pixels(render_t *render) ON_PATH(finish_pixels);
void read_images(render_t *render) ON_PATH(read_images);
/* Decides which pixels are written, and which of those are blended. False if none is written. */
bool test_pixels(render_t *render) ON_PATH(test_pixels);
void blend(render_t *render) ON_PATH(blend);
void stage_depth(render_t *render) ON_PATH(stage_depth);
void write_images(render_t *render) ON_PATH(write_images);

void copy_spans(render_t *render) ON_PATH(copy_spans);
uint32_t texel_at(const render_t *render, uint32_t tile, uint32_t s, uint32_t t) ON_PATH(texel_at);

ALWAYS_INLINE lanes_t get(batch_t *batch, uint32_t plane, size_t lane)
{
    return load(plane_of(batch, plane) + lane);
}

ALWAYS_INLINE void put(batch_t *batch, uint32_t plane, size_t lane, lanes_t value)
{
    store(plane_of(batch, plane) + lane, value);
}

ALWAYS_INLINE lanes_t take(input_t input, size_t lane)
{
    return load(input.at + (lane & input.lane_mask));
}

ALWAYS_INLINE lanes_t take_dither(alpha_dither_t dither, size_t lane)
{
    return take(dither.input, lane) ^ dither.inversion;
}

/* The lane that is `ahead` places after a run's last pixel, in the order of drawing. */
ALWAYS_INLINE uint32_t lane_after(const render_t *render, const run_t *run, uint32_t ahead)
{
    return render->primitive.gradients.direction > 0 ? run->lane + run->pixels - 1 + ahead
                                                     : run->lane - ahead;
}

ALWAYS_INLINE bool next_span_adjoins(const render_t *render, uint32_t row)
{
    return row + 1 < render->work.span_count &&
           render->spans[row + 1].y == render->spans[row].y + 1;
}

ALWAYS_INLINE lanes_t dithered(lanes_t alpha, lanes_t dither)
{
    return lesser(alpha + dither, splat(0xff));
}

/* Coverage in 256ths of a pixel, times alpha if the mode says so. Alpha 255 counts as one. */
ALWAYS_INLINE lanes_t scaled_coverage(bool times_alpha, lanes_t alpha, lanes_t coverage)
{
    return times_alpha ? ((alpha - (alpha == 0xff)) * coverage + 4) >> 3 : coverage << 5;
}

/* 32 bits of noise for each key, such as a position mixed with the primitive's seed. */
ALWAYS_INLINE words_t scramble(words_t key)
{
    unsigned_words_t bits = (unsigned_words_t)key * 0x9e3779b1u;
    bits = (bits ^ bits >> 15) * 0x85ebca77u;
    bits = (bits ^ bits >> 13) * 0xc2b2ae3du;
    return (words_t)(bits ^ bits >> 16);
}

/* Replaces the halfwords of RDRAM that `mask` marks, and their ninth bits. */
ALWAYS_INLINE void merge(uint8_t *bytes, uint8_t *hidden, lanes_t mask, lanes_t new_bytes,
                         bytes_t new_hidden)
{
    bytes_t ninth_bits;
    memcpy(&ninth_bits, hidden, sizeof ninth_bits);
    ninth_bits ^= (ninth_bits ^ new_hidden) & to_bytes(mask);
    store(bytes, pick(mask, new_bytes, load(bytes)));
    memcpy(hidden, &ninth_bits, sizeof ninth_bits);
}

/* Tells the observer of the pixels that have a bit in `written`, from the span's `first` on. */
ALWAYS_INLINE void note_written(render_t *render, uint32_t row, uint32_t written, uint32_t first)
{
    uint64_t *words = &render->written[row][first / 64];
    uint64_t carried = (uint64_t)written >> 1 >> (63 - first % 64);
    words[0] |= (uint64_t)written << first % 64;
    if (carried) {
        words[1] |= carried;
    }
}
