/* The pipeline's stages. Each works on the whole batch, from planes to planes. */
#pragma once

#include "rdp/render/pipeline/lanes.h"
#include "rdp/render/renderer.h"

#define TEXT_OF(name) #name
#define NAME_ON(path, name) "render_" TEXT_OF(path) "_" #name
/* Every SIMD level has its own copy of a stage, under its own symbol. */
#define ON_PATH(name) __asm__(NAME_ON(PATH, name))

/* Gives a run's lanes their coverage, dither and raw attributes. */
void interpolate_run(render_t *render, const run_t *run) ON_PATH(interpolate_run);
/* Moves shade and depth to each pixel's first covered sample, and clamps them. */
void correct_attributes(render_t *render) ON_PATH(correct_attributes);
void make_noise(render_t *render) ON_PATH(make_noise);
/* Divides S and T by W, and chooses the tiles. Returns a bit for each tile that may be used. */
uint32_t project_coordinates(render_t *render, bool with_lod) ON_PATH(project_coordinates);
void sample_textures(render_t *render, uint32_t cycle, uint32_t tiles) ON_PATH(sample_textures);
void combine(render_t *render, uint32_t cycle) ON_PATH(combine);
/* From the combiner's result to the pixel's colour, alpha and coverage. */
void finish_pixels(render_t *render) ON_PATH(finish_pixels);
void read_images(render_t *render) ON_PATH(read_images);
/* Decides which pixels are written, and which of those are blended. */
void test_pixels(render_t *render) ON_PATH(test_pixels);
void blend(render_t *render) ON_PATH(blend);
void stage_depth(render_t *render) ON_PATH(stage_depth);
void write_images(render_t *render) ON_PATH(write_images);

void copy_spans(render_t *render) ON_PATH(copy_spans);
uint32_t texel_at(const render_t *render, uint32_t tile, uint32_t s, uint32_t t) ON_PATH(texel_at);

ALWAYS_INLINE lanes_t get(batch_t *batch, uint32_t plane, uint32_t lane)
{
    return load(plane_of(batch, plane) + lane);
}

ALWAYS_INLINE void put(batch_t *batch, uint32_t plane, uint32_t lane, lanes_t value)
{
    store(plane_of(batch, plane) + lane, value);
}

ALWAYS_INLINE lanes_t take(input_t input, uint32_t lane)
{
    return load(input.at + (lane & input.lane_mask));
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

ALWAYS_INLINE lanes_t mask_of(bool condition)
{
    return splat(-(int32_t)condition);
}

ALWAYS_INLINE lanes_t dithered(lanes_t alpha, lanes_t dither)
{
    return lesser(alpha + dither, splat(0xff));
}

/* Coverage in 256ths of a pixel, times alpha if the mode says so. Alpha 255 counts as one. */
ALWAYS_INLINE lanes_t scaled_coverage(const rcpsim_rdp_modes_t *modes, lanes_t alpha,
                                      lanes_t coverage)
{
    return modes->coverage_times_alpha ? (product(alpha - (alpha == 0xff), coverage) + 4) >> 3
                                       : coverage << 5;
}

/* 32 bits of noise for each key, such as a position mixed with the primitive's seed. */
ALWAYS_INLINE lanes_t scramble(lanes_t key)
{
    unsigned_lanes_t bits = (unsigned_lanes_t)key * 0x9e3779b1u;
    bits = (bits ^ bits >> 15) * 0x85ebca77u;
    bits = (bits ^ bits >> 13) * 0xc2b2ae3du;
    return (lanes_t)(bits ^ bits >> 16);
}

/* Replaces the numbers of 1, 2 or 4 bytes that `mask` marks. */
ALWAYS_INLINE void merge(uint8_t *at, lanes_t mask, lanes_t value, uint32_t bytes)
{
    narrow(at, pick(mask, value, widen(at, bytes)), bytes);
}

/* A bit for each of the first `count` lanes. */
ALWAYS_INLINE lane_bits_t lane_bits(uint32_t count)
{
    return count < BATCH_LANES ? ((lane_bits_t)1 << count) - 1 : ~(lane_bits_t)0;
}
