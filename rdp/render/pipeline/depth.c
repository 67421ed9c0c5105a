/* The tests that a pixel must pass to be written (depth, coverage and alpha), and depth's storage.
 *
 * A stored depth is a float: three bits count the leading ones of the 18-bit value, and eleven hold
 * what follows them. The word's last two bits and its two ninth bits are the logarithm of dz. */
#include "rdp/render/pipeline/stages.h"

#define FARTHEST 0x3ffff

enum { Z_OPAQUE, Z_INTERPENETRATING, Z_TRANSPARENT, Z_DECAL };

typedef struct {
    lanes_t passed, blends, overflows, coverage;
} verdict_t;

ALWAYS_INLINE lanes_t mantissa_shift(lanes_t exponent)
{
    return greater(6 - exponent, splat(0));
}

ALWAYS_INLINE lanes_t expand(lanes_t stored)
{
    lanes_t exponent = stored >> 13;
    return (field(stored, 2, 11) << mantissa_shift(exponent)) + 0x40000 - (0x40000 >> exponent);
}

ALWAYS_INLINE lanes_t compress(lanes_t z)
{
    lanes_t exponent = 17 - floor_log2((z ^ FARTHEST) | 0x400);
    return exponent << 13 | (z >> mantissa_shift(exponent) & 0x7ff) << 2;
}

ALWAYS_INLINE void test_depth(render_t *render, uint32_t lane, verdict_t *verdict)
{
    batch_t *batch = &render->batch;
    lanes_t stored = swap_bytes(widen(batch->depth + 2 * lane, 2));
    lanes_t old_code = (stored & 3) << 2 | (widen(batch->depth_hidden + lane, 1) & 3);
    put(batch, PLANE_MEMORY_DZ, lane, old_code);

    /* Where stored depths are coarse, so is what counts as the same surface. */
    lanes_t exponent = stored >> 13;
    lanes_t code = pick(exponent < 3, greater(old_code + 1, 4 - exponent), old_code);
    lanes_t coplanar = code > 15;
    code = clamp(code, batch->dz ? 31 - __builtin_clz((uint32_t)batch->dz) : 0, 15);

    lanes_t old_z = expand(stored);
    lanes_t z = get(batch, PLANE_Z, lane);
    lanes_t margin = 8 << code;
    lanes_t not_nearer = coplanar | (z + margin >= old_z);
    lanes_t not_farther = coplanar | (z - margin <= old_z);
    lanes_t in_front = z < old_z;
    lanes_t cleared = old_z == FARTHEST;
    verdict->blends &= not_nearer;

    uint32_t mode = render->registers.state.modes.z_mode;
    if (mode == Z_TRANSPARENT) {
        verdict->passed = cleared | in_front;
    } else if (mode == Z_DECAL) {
        verdict->passed = not_nearer & not_farther & ~cleared;
    } else {
        verdict->passed = cleared | pick(verdict->overflows, in_front, not_farther);
    }
    if (mode == Z_INTERPENETRATING) {
        lanes_t share = ((old_z >> code) - (z >> code)) & 15;
        verdict->coverage = pick(in_front & not_nearer & verdict->overflows,
                                 product(share, verdict->coverage) >> 3 & 15, verdict->coverage);
    }
}

ALWAYS_INLINE lanes_t test_alpha(render_t *render, uint32_t lane)
{
    const rcpsim_rdp_state_t *state = &render->registers.state;
    const plan_t *plan = &render->plan;
    batch_t *batch = &render->batch;
    lanes_t alpha = get(batch, PLANE_PIXEL + ALPHA, lane);
    if (plan->two_cycle) {
        alpha = clamp(take(plan->compared_alpha, lane), 0, 0xff);
        alpha = state->modes.alpha_from_coverage
                    ? scaled_coverage(&state->modes, alpha, take(plan->compared_coverage, lane))
                    : alpha + get(batch, PLANE_ALPHA_DITHER, lane);
    }
    return alpha >= (state->modes.dither_alpha_compare
                         ? field(get(batch, PLANE_RANDOM, lane), 16, 8)
                         : splat(state->blend_color & 0xff));
}

void test_pixels(render_t *render)
{
    const rcpsim_rdp_modes_t modes = render->registers.state.modes;
    const input_t memory_alpha = render->plan.memory[ALPHA];
    batch_t *batch = &render->batch;
    uint64_t written[2] = {0};
    for (uint32_t i = 0, lanes = batch->lanes; i < lanes; i += LANES) {
        verdict_t verdict = {.passed = splat(-1), .coverage = get(batch, PLANE_KEPT_COVERAGE, i)};
        verdict.overflows = ((verdict.coverage + (take(memory_alpha, i) >> 5)) & 8) != 0;
        verdict.blends = ~verdict.overflows & mask_of(modes.antialias);
        if (modes.z_compare) {
            test_depth(render, i, &verdict);
        }
        if (modes.antialias) {
            verdict.passed &= verdict.coverage != 0;
        } else {
            verdict.passed &=
                (get(batch, PLANE_CORNER, i) == 0) & (get(batch, PLANE_COVERAGE, i) != 0);
        }
        if (modes.alpha_compare) {
            verdict.passed &= test_alpha(render, i);
        }
        put(batch, PLANE_PASSED, i, verdict.passed);
        put(batch, PLANE_BLENDS, i, verdict.blends | mask_of(modes.force_blend));
        put(batch, PLANE_OVERFLOWS, i, verdict.overflows);
        put(batch, PLANE_KEPT_COVERAGE, i, verdict.coverage);
        written[i / 64] |= (uint64_t)mask_bits(verdict.passed) << i % 64;
    }
    batch->written = ((lane_bits_t)written[1] << 64 | written[0]) & lane_bits(batch->lanes);
}

void stage_depth(render_t *render)
{
    batch_t *batch = &render->batch;
    for (uint32_t i = 0, lanes = batch->lanes; i < lanes; i += LANES) {
        lanes_t passed = get(batch, PLANE_PASSED, i);
        lanes_t stored = compress(get(batch, PLANE_Z, i)) | batch->dz_code >> 2;
        merge(batch->depth + 2 * i, passed, swap_bytes(stored), 2);
        merge(batch->depth_hidden + i, passed, splat(batch->dz_code & 3), 1);
    }
}
