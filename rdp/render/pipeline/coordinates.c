/* Texture coordinates: the perspective divide, and the level of detail that picks the tiles. */
#include "rdp/render/pipeline/stages.h"

/* A level of detail that no level is small enough for. */
#define TOO_FAR 0x4000
#define FLOAT_64 0x42800000

/* s10.5 texels, not yet clamped. */
typedef struct {
    words_t s, t;
} point_t;

/* The divider's ROM has 1 / (1 + i / 64) with 14 fraction bits, rounded but for one entry. Dividing
 * is faster than looking it up, and no quotient is near enough to a half for floats to err. */
ALWAYS_INLINE words_t rom_entry(floats_t i_plus_64)
{
    return __builtin_convertvector(0x1p20f / i_plus_64 + 0.5f, words_t) + (i_plus_64 == 70);
}

/* The point is meaningless where W is not positive. */
ALWAYS_INLINE point_t project(batch_t *batch, uint32_t plane, size_t lane, uint32_t half,
                              bool perspective)
{
    point_t point = {half_of(get(batch, plane, lane), half),
                     half_of(get(batch, plane + 1, lane), half)};
    if (!perspective) {
        return point;
    }
    words_t w = float_bits(unsigned_half_of(greater(get(batch, plane + 2, lane), splat(1)), half));
    words_t exponent = (w >> 23) - 127;
    floats_t index = (floats_t)((w & 63 << 17) | FLOAT_64);
    words_t entry = rom_entry(index);
    words_t reciprocal = entry + (word_product(rom_entry(index + 1) - entry, w >> 9 & 0xff) >> 8);
    return (point_t){word_product(point.s, reciprocal) * 2 >> exponent,
                     word_product(point.t, reciprocal) * 2 >> exponent};
}

ALWAYS_INLINE lanes_t is_behind(batch_t *batch, uint32_t plane, size_t lane, bool perspective)
{
    return perspective ? get(batch, plane + 2, lane) < 1 : splat(0);
}

/* Has bits above its lowest 17 if the point has overflowed. */
ALWAYS_INLINE words_t excess(point_t point)
{
    return (point.s + 0x10000) | (point.t + 0x10000);
}

/* Texels to a pixel, in s10.5: the greater of the two differences, which are one short when
 * negative. */
ALWAYS_INLINE words_t lod_between(point_t from, point_t to)
{
    words_t s = to.s - from.s;
    words_t t = to.t - from.t;
    words_t overflow = (words_t)((unsigned_words_t)(excess(from) | excess(to)) >> 17) * TOO_FAR;
    return lesser_words(greater_words(s ^ s >> 31, t ^ t >> 31) | overflow, (words_t){0} + TOO_FAR);
}

/* Replaces the probes' S with what is measured across and down. One cycle has time for one. */
ALWAYS_INLINE void measure_lod(batch_t *batch, size_t lane, const point_t here[2], bool perspective,
                               bool two_cycle)
{
    wide_t across;
    wide_t down;
    UNROLLED
    for (uint32_t half = 0; half < 2; half++) {
        point_t first = project(batch, PLANE_PROBE0, lane, half, perspective);
        point_t second = project(batch, PLANE_PROBE1, lane, half, perspective);
        down.halves[half] = lod_between(two_cycle ? here[half] : first, second);
        across.halves[half] = two_cycle ? lod_between(here[half], first) : (words_t){0};
    }
    lanes_t first_behind = is_behind(batch, PLANE_PROBE0, lane, perspective);
    lanes_t from_behind = two_cycle ? is_behind(batch, PLANE_STW, lane, perspective) : first_behind;
    lanes_t second_behind = is_behind(batch, PLANE_PROBE1, lane, perspective);
    put(batch, PLANE_PROBE0, lane, pick(first_behind, splat(TOO_FAR), low_bits(across)));
    put(batch, PLANE_PROBE1, lane,
        pick(from_behind | second_behind, splat(TOO_FAR), low_bits(down)));
}

/* The pixel after a span takes its level from the next span's first step down alone. */
static void turn_corners(render_t *render)
{
    batch_t *batch = &render->batch;
    int16_t *across = plane_of(batch, PLANE_PROBE0);
    int16_t *down = plane_of(batch, PLANE_PROBE1);
    for (const run_t *run = batch->runs; run < batch->runs + batch->run_count; run++) {
        if (run->extra == 2) {
            uint32_t lane = lane_after(render, run, 1);
            across[lane] = down[lane] = down[lane_after(render, run, 2)];
        }
    }
}

static uint32_t choose_levels(render_t *render)
{
    const rcpsim_rdp_state_t *state = &render->registers.state;
    const bool sharpen = state->modes.sharpen;
    const bool detail = state->modes.detail;
    const lanes_t most_level = splat((int32_t)render->primitive.gradients.most_level);
    const lanes_t first_tile = splat((int32_t)render->primitive.gradients.tile);
    batch_t *batch = &render->batch;
    lanes_t chosen = splat(0);
    for (size_t i = 0, lanes = batch->lanes; i < lanes; i += LANES) {
        lanes_t lod = greater(get(batch, PLANE_PROBE0, i), get(batch, PLANE_PROBE1, i));
        lanes_t magnified = lod < 32;
        lanes_t level = floor_log2(field(lod, 5, 8) | 1);
        lanes_t distant = (lod >= 0x2000) | (level >= most_level);

        lanes_t fraction = field(lod * power_of_two(7 - level), 4, 8);
        if (sharpen || detail) {
            lanes_t close = greater(lod, splat(state->min_lod)) * 8 - splat(sharpen ? 0x100 : 0);
            fraction = pick(magnified, close, fraction | (0xff & (lod == TOO_FAR)));
        } else {
            fraction = (fraction & ~magnified) | (0xff & distant);
        }
        put(batch, PLANE_LOD_FRACTION, i, fraction);

        /* A mask counts as -1. A detail texture is the first tile, and the levels follow it. */
        lanes_t tile = first_tile + pick(distant, most_level, level);
        lanes_t same = distant | (magnified & mask_of(!sharpen));
        if (detail) {
            tile -= ~magnified;
            same = distant & ~magnified;
        }
        lanes_t second_tile = (tile - ~same) & 7;
        put(batch, PLANE_TILE0, i, tile & 7);
        put(batch, PLANE_TILE1, i, second_tile);
        chosen |= (power_of_two(tile & 7) | power_of_two(second_tile + 8)) & first_lanes(lanes - i);
    }
    uint64_t fours[LANES / 4];
    uint64_t tiles = 0;
    memcpy(fours, &chosen, sizeof fours);
    for (uint32_t i = 0; i < LANES / 4; i++) {
        tiles |= fours[i];
    }
    tiles |= tiles >> 32;
    return (uint16_t)(tiles | tiles >> 16);
}

uint32_t project_coordinates(render_t *render, bool with_lod)
{
    const bool perspective = render->registers.state.modes.perspective;
    const bool two_cycle = render->registers.state.modes.cycle_type == RCPSIM_2CYCLE;
    batch_t *batch = &render->batch;
    for (size_t i = 0, lanes = batch->lanes; (perspective || with_lod) && i < lanes; i += LANES) {
        const point_t here[2] = {project(batch, PLANE_STW, i, 0, perspective),
                                 project(batch, PLANE_STW, i, 1, perspective)};
        lanes_t behind = is_behind(batch, PLANE_STW, i, perspective);
        put(batch, PLANE_STW, i,
            pick(behind, splat(INT16_MAX), saturated((wide_t){{here[0].s, here[1].s}})));
        put(batch, PLANE_STW + 1, i,
            pick(behind, splat(INT16_MAX), saturated((wide_t){{here[0].t, here[1].t}})));
        if (with_lod) {
            measure_lod(batch, i, here, perspective, two_cycle);
        }
    }
    if (!with_lod) {
        return 0;
    }
    if (two_cycle && render->plan.sees_next_span) {
        turn_corners(render);
    }
    return choose_levels(render);
}
