/* The pipeline's start: each pixel's coverage, dither and attributes, from its place in its span.
 */
#include "rdp/render/pipeline/stages.h"

#include <sys/param.h>

/* A span takes at least this many clocks, so what follows a shorter one is not yet the next. */
#define LEAST_SPAN_CLOCKS 9
/* Shade's planes keep two bits of its fraction. */
#define SHADE_SHIFT 2

/* The lanes that one run fills. */
typedef struct {
    uint32_t lane, count;
    int32_t x;     /* of the first lane */
    int32_t steps; /* from the major edge to the first lane; negative if that lies to its left */
} stretch_t;

ALWAYS_INLINE stretch_t stretch_of(const render_t *render, const run_t *run, bool rightwards)
{
    const render_span_t *span = &render->spans[run->row];
    int32_t skipped = render->primitive.rows[run->row].skipped;
    uint32_t before = rightwards ? 0 : run->extra;
    int32_t major_x = rightwards ? span->x - skipped : span->x + span->pixels - 1 + skipped;
    int32_t x = (int32_t)(run->x - before);
    return (stretch_t){run->lane - before, run->pixels + run->extra, x, x - major_x};
}

/* Eight samples in a chequer: quarters 0 and 2 of the even sub-rows, 1 and 3 of the odd ones. */
ALWAYS_INLINE void lay_coverage(batch_t *batch, const row_t *row, size_t lane, int32_t x,
                                int32_t end_x)
{
    lanes_t coverage = splat(SAMPLES);
    lanes_t corner = splat(0);
    if (x < row->solid_first || MIN(x + LANES, end_x) > row->solid_end) {
        coverage = splat(0);
        corner = load(constant_of(batch, CONSTANT_CORNERS + SAMPLES));
        const lanes_t quarters[] = {splat(4 * x) + 4 * lane_numbers(),
                                    splat(4 * x) + (4 * lane_numbers() + 2)};
        UNROLLED
        for (int32_t sample = SAMPLES - 1; sample >= 0; sample--) {
            lanes_t covered =
                quarters[sample % 2] - row->left[sample / 2] < splat(row->width[sample / 2]);
            coverage -= covered;
            corner = pick(covered, load(constant_of(batch, CONSTANT_CORNERS + sample)), corner);
        }
    }
    put(batch, PLANE_COVERAGE, lane, coverage);
    put(batch, PLANE_CORNER, lane, corner);
}

#define THRICE(...) __VA_ARGS__, __VA_ARGS__, __VA_ARGS__
#define NINE_TIMES(...)             \
    {                               \
        THRICE(THRICE(__VA_ARGS__)) \
    }

/* Rows repeat, so that a vector can be read from any of their first four columns. */
static const int16_t dither_patterns[2][4][4 + WIDEST_VECTOR] = {
    [DITHER_MAGIC_SQUARE] = {NINE_TIMES(0, 6, 1, 7), NINE_TIMES(4, 2, 5, 3), NINE_TIMES(3, 5, 2, 4),
                             NINE_TIMES(7, 1, 6, 0)},
    [DITHER_BAYER] = {NINE_TIMES(0, 4, 1, 5), NINE_TIMES(4, 0, 5, 1), NINE_TIMES(3, 7, 2, 6),
                      NINE_TIMES(7, 3, 6, 2)},
};

/* Gives one lane the S, T and W that lie `steps` along a row, in the order of drawing. */
static void borrow_coordinates(render_t *render, uint32_t plane, uint32_t lane, const row_t *row,
                               int32_t steps, bool below)
{
    const gradients_t *gradients = &render->primitive.gradients;
    four_t point = row->start.fours[1] + steps * gradients->direction * gradients->per_x.fours[1] +
                   (gradients->per_y.fours[1] & (below ? ~0x7fff : 0));
    for (uint32_t i = 0; i < 3; i++) {
        plane_of(&render->batch, plane + i)[lane] = (int16_t)(point[i] >> 16);
    }
}

/* What looks ahead of a span's last pixels sees the start of the next span. */
static void turn_corner_1cycle(render_t *render, const run_t *run)
{
    const render_span_t *span = &render->spans[run->row];
    const row_t *row = &render->primitive.rows[run->row];
    int32_t direction = render->primitive.gradients.direction;
    stretch_t stretch = stretch_of(render, run, direction > 0);
    int32_t clocks = MAX(row->skipped + span->pixels, LEAST_SPAN_CLOCKS);
    for (int32_t clocks_left = 1; clocks_left >= -1; clocks_left--) {
        int32_t steps = clocks - 1 - clocks_left;
        uint32_t place = (uint32_t)(direction * steps - stretch.steps);
        uint32_t lane = stretch.lane + place;
        if (place >= stretch.count) {
            continue;
        }
        if (clocks_left == 1) {
            borrow_coordinates(render, PLANE_PROBE1, lane, row, steps - 1, false);
        } else {
            borrow_coordinates(render, PLANE_PROBE0, lane, row + 1, -clocks_left, false);
            borrow_coordinates(render, PLANE_PROBE1, lane, row + 1, 1 - clocks_left, false);
        }
        if (clocks_left == -1) {
            borrow_coordinates(render, PLANE_STW, lane, row + 1, 0, false);
        }
    }
}

static void turn_corner_2cycle(render_t *render, const run_t *run)
{
    const row_t *next_row = &render->primitive.rows[run->row + 1];
    uint32_t lane = lane_after(render, run, 2);
    borrow_coordinates(render, PLANE_STW, lane, next_row, 0, false);
    borrow_coordinates(render, PLANE_PROBE0, lane, next_row, 1, false);
    borrow_coordinates(render, PLANE_PROBE1, lane, next_row, 0, true);
}

static void turn_corners(render_t *render)
{
    const batch_t *batch = &render->batch;
    for (const run_t *run = batch->runs; run < batch->runs + batch->run_count; run++) {
        if (run->extra == 2) {
            turn_corner_2cycle(render, run);
        } else if (!render->plan.two_cycle && next_span_adjoins(render, run->row)) {
            turn_corner_1cycle(render, run);
        }
    }
}

/* How the attributes change along a span. */
typedef struct {
    attributes_t per_x;
    four_t to_probes[2];
    wide_t ramps[ATTRIBUTE_COUNT];
    lanes_t low_z_ramp;
} slopes_t;

ALWAYS_INLINE void find_slopes(slopes_t *slopes, const gradients_t *gradients, bool two_cycle)
{
    slopes->per_x = gradients->per_x;
    slopes->per_x.fours[0] <<= SHADE_SHIFT;
    four_t ahead = gradients->direction * gradients->per_x.fours[1];
    slopes->to_probes[0] = ahead;
    slopes->to_probes[1] = two_cycle ? gradients->per_y.fours[1] & ~0x7fff : 2 * ahead;
    for (uint32_t i = 0; i < ATTRIBUTE_COUNT; i++) {
        slopes->ramps[i] = ramp_of(slopes->per_x.of[i]);
    }
    slopes->low_z_ramp = lane_numbers() * splat(gradients->per_x.of[ATTRIBUTE_Z]);
}

ALWAYS_INLINE void lay_ramps(batch_t *batch, uint32_t plane, size_t lane, const int32_t *first,
                             const wide_t *ramps, uint32_t count)
{
    UNROLLED
    for (uint32_t i = 0; i < count; i++) {
        put(batch, plane + i, lane, climb(first[i], ramps[i]));
    }
}

ALWAYS_INLINE void lay_attributes(batch_t *batch, const needs_t *needs, const slopes_t *slopes,
                                  size_t lane)
{
    const int32_t *first = batch->firsts[0].of;
    const int32_t *probes = batch->firsts[1].of;
    const wide_t *ramps = slopes->ramps;
    if (needs->shade) {
        lay_ramps(batch, PLANE_SHADE, lane, first, ramps, 3);
    }
    if (needs->shade_alpha) {
        lay_ramps(batch, PLANE_SHADE + ALPHA, lane, first + ALPHA, ramps + ALPHA, 1);
    }
    if (needs->coordinates) {
        lay_ramps(batch, PLANE_STW, lane, first + ATTRIBUTE_S, ramps + ATTRIBUTE_S, 3);
    }
    if (needs->lod) {
        lay_ramps(batch, PLANE_PROBE0, lane, probes, ramps + ATTRIBUTE_S, 3);
        lay_ramps(batch, PLANE_PROBE1, lane, probes + 4, ramps + ATTRIBUTE_S, 3);
    }
    if (needs->depth) {
        lay_ramps(batch, PLANE_Z, lane, first + ATTRIBUTE_Z, ramps + ATTRIBUTE_Z, 1);
        put(batch, PLANE_Z + 1, lane, splat(first[ATTRIBUTE_Z]) + slopes->low_z_ramp);
    }
}

void interpolate(render_t *render)
{
    const rcpsim_rdp_state_t *state = &render->registers.state;
    const plan_t *plan = &render->plan;
    const needs_t needs = plan->needs;
    const bool rightwards = render->primitive.gradients.direction > 0;
    const uint32_t interlaced = state->scissor.interlaced;
    const uint32_t pattern = state->modes.rgb_dither & 1;
    batch_t *batch = &render->batch;
    slopes_t slopes;
    find_slopes(&slopes, &render->primitive.gradients, plan->two_cycle);

    for (const run_t *run = batch->runs, *end = run + batch->run_count; run < end; run++) {
        const row_t *row = &render->primitive.rows[run->row];
        const stretch_t stretch = stretch_of(render, run, rightwards);
        uint32_t y = render->spans[run->row].y >> interlaced;
        lanes_t dither = load(&dither_patterns[pattern][y & 3][stretch.x & 3]);
        four_t shade = (row->start.fours[0] << SHADE_SHIFT) + stretch.steps * slopes.per_x.fours[0];
        four_t others = row->start.fours[1] + stretch.steps * slopes.per_x.fours[1];
        int32_t x = stretch.x;
        int32_t end_x = x + (int32_t)stretch.count;
        size_t lane = stretch.lane;
        do {
            batch->firsts[0].fours[0] = shade;
            batch->firsts[0].fours[1] = others;
            if (needs.lod) {
                batch->firsts[1].fours[0] = others + slopes.to_probes[0];
                batch->firsts[1].fours[1] = others + slopes.to_probes[1];
            }
            lay_coverage(batch, row, lane, x, end_x);
            lay_attributes(batch, &needs, &slopes, lane);
            if (needs.pattern) {
                put(batch, PLANE_DITHER, lane, dither);
            }
            shade += LANES * slopes.per_x.fours[0];
            others += LANES * slopes.per_x.fours[1];
            lane += LANES;
            x += LANES;
        } while (x < end_x);
    }
    if (plan->two_cycle ? plan->sees_next_span : needs.lod || plan->next_texel) {
        turn_corners(render);
    }
}

static int32_t slope_of(int32_t slope, uint32_t dropped_bits, uint32_t kept_bits)
{
    return slope >> dropped_bits << (32 - kept_bits) >> (32 - kept_bits);
}

ALWAYS_INLINE void correct_shade(render_t *render, uint32_t first_channel, uint32_t end_channel)
{
    const gradients_t *gradients = &render->primitive.gradients;
    batch_t *batch = &render->batch;
    lanes_t per_x[CHANNELS];
    lanes_t per_y[CHANNELS];
    for (uint32_t channel = first_channel; channel < end_channel; channel++) {
        per_x[channel] = splat(gradients->per_x.of[channel] >> 14);
        per_y[channel] = splat(gradients->per_y.of[channel] >> 14);
    }
    for (size_t i = 0, lanes = batch->lanes; i < lanes; i += LANES) {
        lanes_t corner = get(batch, PLANE_CORNER, i);
        UNROLLED
        for (uint32_t channel = first_channel; channel < end_channel; channel++) {
            lanes_t shade = (get(batch, PLANE_SHADE + channel, i) << 2) +
                            per_x[channel] * (corner & 3) + per_y[channel] * (corner >> 8);
            put(batch, PLANE_SHADE + channel, i, clamp(NINE_BITS(shade >> 4), 0, 0xff));
        }
    }
}

/* To 18 bits: 15 in the first plane and 3 in the second. The sum has 24, and is made a byte apart.
 * As with colours, the lowest quarter of the range is taken for negative. */
static void correct_depth(render_t *render)
{
    const rcpsim_rdp_state_t *state = &render->registers.state;
    batch_t *batch = &render->batch;
    if (state->modes.z_from_primitive) {
        for (size_t i = 0, lanes = batch->lanes; i < lanes; i += LANES) {
            put(batch, PLANE_Z, i, splat(state->primitive_z));
            put(batch, PLANE_Z + 1, i, splat(0));
        }
        return;
    }
    int32_t per_x = slope_of(render->primitive.gradients.per_x.of[ATTRIBUTE_Z], 10, 22);
    int32_t per_y = slope_of(render->primitive.gradients.per_y.of[ATTRIBUTE_Z], 10, 22);
    for (size_t i = 0, lanes = batch->lanes; i < lanes; i += LANES) {
        lanes_t across = get(batch, PLANE_CORNER, i) & 3;
        lanes_t down = get(batch, PLANE_CORNER, i) >> 8;
        lanes_t low = (field(get(batch, PLANE_Z + 1, i), 10, 6) << 2) +
                      splat(per_x & 0xff) * across + splat(per_y & 0xff) * down;
        lanes_t high = get(batch, PLANE_Z, i) + splat(per_x >> 8) * across +
                       splat(per_y >> 8) * down + (low >> 8);
        lanes_t in_range = high >= 0;
        lanes_t too_far = high < -0x4000;
        put(batch, PLANE_Z, i, ((high & in_range) | too_far) & INT16_MAX);
        put(batch, PLANE_Z + 1, i, ((low >> 5 & in_range) | too_far) & 7);
    }
}

void correct_attributes(render_t *render)
{
    const needs_t *needs = &render->plan.needs;
    if (needs->shade) {
        correct_shade(render, RED, ALPHA);
    }
    if (needs->shade_alpha) {
        correct_shade(render, ALPHA, CHANNELS);
    }
    if (needs->depth) {
        correct_depth(render);
    }
}

/* A pixel's noise comes from its span's address, plus one for each pixel along it. Bits 0 to 8
 * dither the colours, 9 to 11 are the combiner's noise, and 16 to 23 a threshold. */
void make_noise(render_t *render)
{
    batch_t *batch = &render->batch;
    for (const run_t *run = batch->runs; run < batch->runs + batch->run_count; run++) {
        const render_span_t *span = &render->spans[run->row];
        stretch_t stretch = stretch_of(render, run, render->primitive.gradients.direction > 0);
        for (uint32_t i = 0; i < stretch.count; i += LANES) {
            int32_t position = (int32_t)(span->address + i) + stretch.x - span->x;
            wide_t random = ramp_of(1);
            for (uint32_t half = 0; half < 2; half++) {
                random.halves[half] =
                    scramble((position + random.halves[half]) ^ (int32_t)render->registers.noise);
            }
            lanes_t noise = field(low_bits(random), 9, 3);
            put(batch, PLANE_RANDOM, stretch.lane + i, low_bits(random));
            put(batch, PLANE_THRESHOLD, stretch.lane + i, high_bits(random) & 0xff);
            put(batch, PLANE_NOISE, stretch.lane + i, NINE_BITS(noise << 6 | 0x20));
            put(batch, PLANE_ALPHA_NOISE, stretch.lane + i, noise);
        }
    }
}
