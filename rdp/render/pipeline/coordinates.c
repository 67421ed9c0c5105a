/* Texture coordinates: the perspective divide, and the level of detail that picks the tiles. */
#include "rdp/render/pipeline/stages.h"

/* A level of detail that no level is small enough for. */
#define TOO_FAR 0x4000

/* s10.5 texels, not yet clamped. */
typedef struct {
    lanes_t s, t;
} point_t;

/* The divider's ROM has 1 / (1 + i / 64) with 14 fraction bits, rounded but for one entry. Beside
 * each value we keep its drop to the next. */
#define RECIPROCAL(i) ((0x200000 / (64 + (i)) + 1) / 2 - ((i) == 6))
#define DROP(i) (RECIPROCAL(i) - RECIPROCAL((i) + 1))
#define ENTRY(i) RECIPROCAL(i) & 0xff, RECIPROCAL(i) >> 8, DROP(i), 0
#define ENTRIES_4(i) ENTRY(i), ENTRY((i) + 1), ENTRY((i) + 2), ENTRY((i) + 3)
#define ENTRIES_16(i) ENTRIES_4(i), ENTRIES_4((i) + 4), ENTRIES_4((i) + 8), ENTRIES_4((i) + 12)
static const uint8_t reciprocals[] = {ENTRIES_16(0), ENTRIES_16(16), ENTRIES_16(32),
                                      ENTRIES_16(48)};

ALWAYS_INLINE point_t project(batch_t *batch, uint32_t plane, uint32_t lane, bool perspective)
{
    point_t point = {get(batch, plane, lane) >> 16, get(batch, plane + 1, lane) >> 16};
    if (!perspective) {
        return point;
    }
    lanes_t w = get(batch, plane + 2, lane) >> 16;
    lanes_t as_float = (lanes_t) __builtin_convertvector(greater(w, splat(1)), float_lanes_t);
    lanes_t exponent = (as_float >> 23) - 127;
    lanes_t entry = gather(reciprocals, field(as_float, 17, 6) << 2);
    lanes_t reciprocal = (entry & 0xffff) + (-product(entry >> 16, field(as_float, 9, 8)) >> 8);
    lanes_t behind = w <= 0;
    lanes_t far_out = splat(0x20000);
    return (point_t){pick(behind, far_out, product(point.s, reciprocal) * 2 >> exponent),
                     pick(behind, far_out, product(point.t, reciprocal) * 2 >> exponent)};
}

ALWAYS_INLINE lanes_t overflowed(point_t point)
{
    return (((point.s + 0x10000) | (point.t + 0x10000)) & ~0x1ffff) != 0;
}

/* The greater of the two differences, which are one short when negative. */
ALWAYS_INLINE lanes_t distance(point_t from, point_t to)
{
    lanes_t s = to.s - from.s;
    lanes_t t = to.t - from.t;
    return greater(s ^ s >> 31, t ^ t >> 31);
}

/* Texels to a pixel, in s10.5, from two points that may have overflowed. */
ALWAYS_INLINE lanes_t lod_between(point_t from, point_t to)
{
    return pick(overflowed(from) | overflowed(to), splat(TOO_FAR),
                lesser(distance(from, to), splat(TOO_FAR)));
}

/* Replaces the probes' S with what is measured across and down. One cycle has time for one. */
ALWAYS_INLINE void measure_lod(render_t *render, uint32_t lane, point_t here)
{
    const rcpsim_rdp_modes_t *modes = &render->registers.state.modes;
    batch_t *batch = &render->batch;
    point_t first = project(batch, PLANE_PROBE0, lane, modes->perspective);
    point_t second = project(batch, PLANE_PROBE1, lane, modes->perspective);
    bool two_cycle = modes->cycle_type == RCPSIM_2CYCLE;
    put(batch, PLANE_PROBE0, lane,
        two_cycle ? lod_between(here, first) : lod_between(first, second));
    put(batch, PLANE_PROBE1, lane, two_cycle ? lod_between(here, second) : splat(0));
}

/* The pixel after a span takes its level from the next span's first step down alone. */
static void turn_corners(render_t *render)
{
    batch_t *batch = &render->batch;
    int32_t *across = plane_of(batch, PLANE_PROBE0);
    int32_t *down = plane_of(batch, PLANE_PROBE1);
    for (const run_t *run = batch->runs; run < batch->runs + batch->run_count; run++) {
        if (run->extra == 2) {
            uint32_t lane = lane_after(render, run, 1);
            across[lane] = down[lane] = down[lane_after(render, run, 2)];
        }
    }
}

ALWAYS_INLINE void choose_level(render_t *render, uint32_t lane, lanes_t lod)
{
    const rcpsim_rdp_state_t *state = &render->registers.state;
    const rcpsim_rdp_modes_t *modes = &state->modes;
    batch_t *batch = &render->batch;
    lanes_t most_level = splat((int32_t)render->primitive.gradients.most_level);
    lanes_t magnified = lod < 32;
    lanes_t level = floor_log2(field(lod, 5, 8) | 1);
    lanes_t distant = (lod >= 0x2000) | (level >= most_level);

    lanes_t fraction = lod << 3 >> level & 0xff;
    if (modes->sharpen || modes->detail) {
        lanes_t close = greater(lod, splat(state->min_lod)) * 8 - (modes->sharpen ? 0x100 : 0);
        fraction = pick(magnified, close, fraction | (0xff & (lod == TOO_FAR)));
    } else {
        fraction = (fraction & ~magnified) | (0xff & distant);
    }
    put(batch, PLANE_LOD_FRACTION, lane, fraction);

    /* A mask counts as -1. A detail texture is the first tile, and the levels follow it. */
    lanes_t tile = (int32_t)render->primitive.gradients.tile + pick(distant, most_level, level);
    lanes_t same = distant | (magnified & mask_of(!modes->sharpen));
    if (modes->detail) {
        tile -= ~magnified;
        same = distant & ~magnified;
    }
    put(batch, PLANE_TILE0, lane, tile & 7);
    put(batch, PLANE_TILE1, lane, (tile - ~same) & 7);
}

uint32_t project_coordinates(render_t *render, bool with_lod)
{
    const rcpsim_rdp_modes_t *modes = &render->registers.state.modes;
    batch_t *batch = &render->batch;
    for (uint32_t i = 0, lanes = batch->lanes; i < lanes; i += LANES) {
        point_t here = project(batch, PLANE_STW, i, modes->perspective);
        put(batch, PLANE_STW, i, clamp(here.s, INT16_MIN, INT16_MAX));
        put(batch, PLANE_STW + 1, i, clamp(here.t, INT16_MIN, INT16_MAX));
        if (with_lod) {
            measure_lod(render, i, here);
        }
    }
    if (!with_lod) {
        return 0;
    }
    if (modes->cycle_type == RCPSIM_2CYCLE && render->plan.sees_next_span) {
        turn_corners(render);
    }
    for (uint32_t i = 0, lanes = batch->lanes; i < lanes; i += LANES) {
        choose_level(render, i, greater(get(batch, PLANE_PROBE0, i), get(batch, PLANE_PROBE1, i)));
    }
    uint32_t levels = ((2u << (render->primitive.gradients.most_level + modes->detail + 1)) - 1)
                      << render->primitive.gradients.tile;
    return (levels | levels >> 8 | levels >> 16) & 0xff;
}
