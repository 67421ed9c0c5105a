/* The pipeline's start: each pixel's coverage, dither and attributes, from its place in its span.
 */
#include "rdp/render/pipeline/stages.h"

#include <sys/param.h>

/* A span takes at least this many clocks, so what follows a shorter one is not yet the next. */
#define LEAST_SPAN_CLOCKS 9

/* The lanes that one run fills. */
typedef struct {
    uint32_t lane, count;
    int32_t x;     /* of the first lane */
    int32_t steps; /* from the major edge to the first lane; negative if that lies to its left */
} stretch_t;

ALWAYS_INLINE void lay_ramp(batch_t *batch, uint32_t plane, stretch_t stretch, int32_t first,
                            int32_t step)
{
    lanes_t value = first + lane_numbers() * step;
    for (uint32_t i = 0; i < stretch.count; i += LANES, value += LANES * step) {
        put(batch, plane, stretch.lane + i, value);
    }
}

ALWAYS_INLINE void lay_attribute(render_t *render, const row_t *row, stretch_t stretch,
                                 uint32_t plane, uint32_t attribute, int32_t offset)
{
    int32_t step = render->primitive.gradients.per_x.of[attribute];
    lay_ramp(&render->batch, plane, stretch,
             row->start.of[attribute] + stretch.steps * step + offset, step);
}

/* Eight samples in a chequer: quarters 0 and 2 of the even sub-rows, 1 and 3 of the odd ones. */
ALWAYS_INLINE void lay_coverage(batch_t *batch, const row_t *row, stretch_t stretch)
{
    for (uint32_t i = 0; i < stretch.count; i += LANES) {
        int32_t x = stretch.x + (int32_t)i;
        int32_t end = x + (int32_t)(stretch.count - i < LANES ? stretch.count - i : LANES);
        lanes_t coverage = splat(8);
        lanes_t corner = splat(0);
        if (x < row->solid_first || end > row->solid_end) {
            coverage = splat(0);
            lanes_t quarters = 4 * (x + lane_numbers());
#pragma GCC unroll 8
            for (int32_t sample = 7; sample >= 0; sample--) {
                int32_t sub_row = sample >> 1;
                int32_t quarter = 2 * (sample & 1) + (sub_row & 1);
                unsigned_lanes_t from_left =
                    (unsigned_lanes_t)(quarters + (quarter - row->left[sub_row]));
                lanes_t covered = from_left < (uint32_t)row->width[sub_row];
                coverage -= covered;
                corner = pick(covered, splat(sub_row << 16 | quarter), corner);
            }
        }
        put(batch, PLANE_COVERAGE, stretch.lane + i, coverage);
        put(batch, PLANE_CORNER, stretch.lane + i, corner);
    }
}

#define FIVE_TIMES(...)                                                 \
    {                                                                   \
        __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__ \
    }

ALWAYS_INLINE void lay_dither(render_t *render, uint32_t y, stretch_t stretch)
{
    /* Rows repeat, so that a vector can be read from any of their first four columns. */
    static const int32_t patterns[2][4][4 + WIDEST_VECTOR] = {
        [DITHER_MAGIC_SQUARE] = {FIVE_TIMES(0, 6, 1, 7), FIVE_TIMES(4, 2, 5, 3),
                                 FIVE_TIMES(3, 5, 2, 4), FIVE_TIMES(7, 1, 6, 0)},
        [DITHER_BAYER] = {FIVE_TIMES(0, 4, 1, 5), FIVE_TIMES(4, 0, 5, 1), FIVE_TIMES(3, 7, 2, 6),
                          FIVE_TIMES(7, 3, 6, 2)},
    };
    const rcpsim_rdp_state_t *state = &render->registers.state;
    uint32_t row = y >> state->scissor.interlaced & 3;
    lanes_t pattern = load(&patterns[state->modes.rgb_dither & 1][row][stretch.x & 3]);
    lanes_t for_alpha = state->modes.alpha_dither == DITHER_OFF ? splat(0)
                        : state->modes.alpha_dither             ? pattern ^ 7
                                                                : pattern;
    for (uint32_t i = 0; i < stretch.count; i += LANES) {
        put(&render->batch, PLANE_DITHER, stretch.lane + i, pattern);
        put(&render->batch, PLANE_ALPHA_DITHER, stretch.lane + i, for_alpha);
    }
}

/* Gives one lane the S, T and W that lie `steps` along another row, in the order of drawing. */
static void borrow_coordinates(render_t *render, uint32_t plane, uint32_t lane, const row_t *row,
                               int32_t steps)
{
    const primitive_t *primitive = &render->primitive;
    for (uint32_t i = 0; i < 3; i++) {
        plane_of(&render->batch, plane + i)[lane] =
            row->start.of[ATTRIBUTE_S + i] +
            steps * primitive->gradients.direction * primitive->gradients.per_x.of[ATTRIBUTE_S + i];
    }
}

/* What looks ahead of a span's last pixels sees the start of the next span. */
static void turn_corner_1cycle(render_t *render, const run_t *run, stretch_t stretch)
{
    const render_span_t *span = &render->spans[run->row];
    const row_t *row = &render->primitive.rows[run->row];
    int32_t direction = render->primitive.gradients.direction;
    int32_t length = row->skipped + span->pixels;
    int32_t clocks = MAX(length, LEAST_SPAN_CLOCKS);
    int32_t major_x = stretch.x - stretch.steps;
    for (int32_t clocks_left = 1; clocks_left >= -1; clocks_left--) {
        int32_t steps = clocks - 1 - clocks_left;
        uint32_t place = (uint32_t)(major_x + direction * steps - stretch.x);
        uint32_t lane = stretch.lane + place;
        if (place >= stretch.count) {
            continue;
        }
        if (clocks_left == 1) {
            borrow_coordinates(render, PLANE_PROBE1, lane, row, steps - 1);
        } else {
            borrow_coordinates(render, PLANE_PROBE0, lane, row + 1, -clocks_left);
            borrow_coordinates(render, PLANE_PROBE1, lane, row + 1, 1 - clocks_left);
        }
        if (clocks_left == -1) {
            borrow_coordinates(render, PLANE_STW, lane, row + 1, 0);
        }
    }
}

static void turn_corner_2cycle(render_t *render, const run_t *run)
{
    const primitive_t *primitive = &render->primitive;
    const row_t *row = &primitive->rows[run->row];
    uint32_t lane = lane_after(render, run, 2);
    borrow_coordinates(render, PLANE_STW, lane, row + 1, 0);
    borrow_coordinates(render, PLANE_PROBE0, lane, row + 1, 1);
    borrow_coordinates(render, PLANE_PROBE1, lane, row + 1, 0);
    for (uint32_t i = 0; i < 3; i++) {
        plane_of(&render->batch, PLANE_PROBE1 + i)[lane] +=
            primitive->gradients.per_y.of[ATTRIBUTE_S + i] & ~0x7fff;
    }
}

ALWAYS_INLINE void lay_coordinates(render_t *render, const row_t *row, stretch_t stretch)
{
    const primitive_t *primitive = &render->primitive;
    uint32_t count = render->registers.state.modes.perspective ? 3 : 2;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t attribute = ATTRIBUTE_S + i;
        lay_attribute(render, row, stretch, PLANE_STW + i, attribute, 0);
        if (render->plan.lod) {
            int32_t ahead =
                primitive->gradients.direction * primitive->gradients.per_x.of[attribute];
            int32_t below = primitive->gradients.per_y.of[attribute] & ~0x7fff;
            lay_attribute(render, row, stretch, PLANE_PROBE0 + i, attribute, ahead);
            lay_attribute(render, row, stretch, PLANE_PROBE1 + i, attribute,
                          render->plan.two_cycle ? below : 2 * ahead);
        }
    }
}

void interpolate_run(render_t *render, const run_t *run)
{
    const plan_t *plan = &render->plan;
    const render_span_t *span = &render->spans[run->row];
    const row_t *row = &render->primitive.rows[run->row];
    bool rightwards = render->primitive.gradients.direction > 0;
    uint32_t before = rightwards ? 0 : run->extra;
    int32_t major_x =
        rightwards ? span->x - row->skipped : span->x + span->pixels - 1 + row->skipped;
    stretch_t stretch = {run->lane - before, run->pixels + run->extra, (int32_t)(run->x - before),
                         0};
    stretch.steps = stretch.x - major_x;

    lay_coverage(&render->batch, row, stretch);
    lay_dither(render, span->y, stretch);
    if (plan->noise || render->registers.state.color_image.size < RCPSIM_16BIT) {
        lay_ramp(&render->batch, PLANE_POSITION, stretch,
                 (int32_t)span->address + stretch.x - span->x, 1);
    }
    for (uint32_t channel = 0; channel < CHANNELS; channel++) {
        if (plan->shade[channel]) {
            lay_attribute(render, row, stretch, PLANE_SHADE + channel, ATTRIBUTE_RED + channel, 0);
        }
    }
    if (plan->depth) {
        lay_attribute(render, row, stretch, PLANE_Z, ATTRIBUTE_Z, 0);
    }
    if (plan->texel0 || plan->texel1 || plan->lod) {
        lay_coordinates(render, row, stretch);
    }

    if (run->extra == 2) {
        turn_corner_2cycle(render, run);
    } else if (!plan->two_cycle && (plan->lod || plan->next_texel) &&
               next_span_adjoins(render, run->row)) {
        turn_corner_1cycle(render, run, stretch);
    }
}

static int32_t slope_of(int32_t slope, uint32_t dropped_bits, uint32_t kept_bits)
{
    return slope >> dropped_bits << (32 - kept_bits) >> (32 - kept_bits);
}

static void correct_shade(render_t *render, uint32_t channel)
{
    batch_t *batch = &render->batch;
    lanes_t per_x = splat(slope_of(render->primitive.gradients.per_x.of[channel], 14, 13));
    lanes_t per_y = splat(slope_of(render->primitive.gradients.per_y.of[channel], 14, 13));
    for (uint32_t i = 0, lanes = batch->lanes; i < lanes; i += LANES) {
        lanes_t corner = get(batch, PLANE_CORNER, i);
        lanes_t shade = (get(batch, PLANE_SHADE + channel, i) >> 14 << 2) +
                        product(per_x, corner & 3) + product(per_y, corner >> 16);
        put(batch, PLANE_SHADE + channel, i, clamp(NINE_BITS(shade >> 4), 0, 0xff));
    }
}

/* To 18 bits. As with colours, the lowest quarter of the range is taken for negative. */
static void correct_depth(render_t *render)
{
    const rcpsim_rdp_state_t *state = &render->registers.state;
    batch_t *batch = &render->batch;
    int32_t per_x = slope_of(render->primitive.gradients.per_x.of[ATTRIBUTE_Z], 10, 22);
    int32_t per_y = slope_of(render->primitive.gradients.per_y.of[ATTRIBUTE_Z], 10, 22);
    for (uint32_t i = 0, lanes = batch->lanes; i < lanes; i += LANES) {
        lanes_t z = splat(state->primitive_z << 3);
        if (!state->modes.z_from_primitive) {
            lanes_t corner = get(batch, PLANE_CORNER, i);
            z = (get(batch, PLANE_Z, i) >> 10 << 2) + per_x * (corner & 3) + per_y * (corner >> 16);
            z = clamp((((z >> 5) + 0x20000) & 0x7ffff) - 0x20000, 0, 0x3ffff);
        }
        put(batch, PLANE_Z, i, z);
    }
}

void correct_attributes(render_t *render)
{
    for (uint32_t channel = 0; channel < CHANNELS; channel++) {
        if (render->plan.shade[channel]) {
            correct_shade(render, channel);
        }
    }
    if (render->plan.depth) {
        correct_depth(render);
    }
}

/* Bits 0 to 8 dither the colours, 9 to 11 are the combiner's noise, and 16 to 23 a threshold. */
void make_noise(render_t *render)
{
    batch_t *batch = &render->batch;
    for (uint32_t i = 0, lanes = batch->lanes; i < lanes; i += LANES) {
        lanes_t random = scramble(get(batch, PLANE_POSITION, i) ^ (int32_t)render->registers.noise);
        put(batch, PLANE_RANDOM, i, random);
        put(batch, PLANE_NOISE, i, NINE_BITS(field(random, 9, 3) << 6 | 0x20));
        if (render->registers.state.modes.alpha_dither == DITHER_NOISE) {
            put(batch, PLANE_ALPHA_DITHER, i, field(random, 9, 3));
        }
    }
}
