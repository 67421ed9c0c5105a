/* The tests that a pixel must pass to be written (depth, coverage and alpha), and depth's storage.
 *
 * A stored depth is a float: three bits count the leading ones of the 18-bit value, and eleven hold
 * what follows them. The word's last two bits and its two ninth bits are the logarithm of dz. */
#include "rdp/render/pipeline/stages.h"

enum { Z_OPAQUE, Z_INTERPENETRATING, Z_TRANSPARENT, Z_DECAL };

/* 15 bits, and 3 below them. */
typedef struct {
    lanes_t whole, eighths;
} depth_t;

typedef struct {
    lanes_t passed, blends, overflows, coverage;
} verdict_t;

ALWAYS_INLINE depth_t depth_at(batch_t *batch, size_t lane)
{
    return (depth_t){get(batch, PLANE_Z, lane), get(batch, PLANE_Z + 1, lane)};
}

ALWAYS_INLINE depth_t expand(lanes_t stored)
{
    lanes_t first_zero = power_of_two(15 - field(stored, 13, 3));
    lanes_t scale = greater(field(first_zero, 1, 15), splat(0x100));
    lanes_t mantissa = field(stored, 2, 11);
    return (depth_t){high_product(mantissa << 5, scale) + (-first_zero & INT16_MAX),
                     mantissa * (scale >> 8) & 7};
}

ALWAYS_INLINE lanes_t compress(depth_t z)
{
    lanes_t exponent = 7 - floor_log2((z.whole ^ INT16_MAX) >> 7 | 1);
    lanes_t scale = power_of_two(lesser(exponent, splat(6)));
    return exponent << 13 | ((z.whole * scale + (z.eighths * scale >> 3)) >> 1 & 0x1ffc);
}

/* Rounded down to a whole number. */
ALWAYS_INLINE lanes_t difference(depth_t a, depth_t b)
{
    return a.whole - b.whole + (a.eighths < b.eighths);
}

/* In eighths: how much of a pixel is in front of the surface that it cuts. */
static lanes_t share_in_front(depth_t z, depth_t old_z, lanes_t code)
{
    wide_t share;
    for (uint32_t half = 0; half < 2; half++) {
        words_t near = half_of(z.whole, half) << 3 | half_of(z.eighths, half);
        words_t far = half_of(old_z.whole, half) << 3 | half_of(old_z.eighths, half);
        share.halves[half] = (far >> half_of(code, half)) - (near >> half_of(code, half));
    }
    return low_bits(share) & 15;
}

ALWAYS_INLINE void test_depth(batch_t *batch, uint32_t mode, int32_t least_code, size_t lane,
                              verdict_t *verdict)
{
    lanes_t stored = big_endian(load(batch->depth + 2 * lane));
    lanes_t old_code = (stored & 3) << 2 | (widen(batch->depth_hidden + lane) & 3);
    put(batch, PLANE_MEMORY_DZ, lane, old_code);

    /* Where stored depths are coarse, so is what counts as the same surface. */
    lanes_t exponent = field(stored, 13, 3);
    lanes_t code = pick(exponent < 3, greater(old_code + 1, 4 - exponent), old_code);
    code = clamp(code, least_code, 15);

    depth_t old_z = expand(stored);
    depth_t z = depth_at(batch, lane);
    lanes_t margin = -power_of_two(code);
    lanes_t nearer = difference(z, old_z) < margin;
    lanes_t farther = difference(old_z, z) < margin;
    lanes_t in_front = difference(z, old_z) < 0;
    lanes_t cleared = (stored | 3) == -1;
    verdict->blends &= ~nearer;

    if (mode == Z_TRANSPARENT) {
        verdict->passed = cleared | in_front;
    } else if (mode == Z_DECAL) {
        verdict->passed = ~(nearer | farther | cleared);
    } else {
        verdict->passed = cleared | pick(verdict->overflows, in_front, ~farther);
    }
    if (mode == Z_INTERPENETRATING) {
        lanes_t share = share_in_front(z, old_z, code);
        verdict->coverage = pick(in_front & ~nearer & verdict->overflows,
                                 share * verdict->coverage >> 3 & 15, verdict->coverage);
    }
}

ALWAYS_INLINE lanes_t test_alpha(render_t *render, size_t lane)
{
    const rcpsim_rdp_state_t *state = &render->registers.state;
    const plan_t *plan = &render->plan;
    batch_t *batch = &render->batch;
    lanes_t alpha = get(batch, PLANE_PIXEL + ALPHA, lane);
    if (plan->two_cycle) {
        alpha = clamp(take(plan->compared_alpha, lane), 0, 0xff);
        alpha = state->modes.alpha_from_coverage
                    ? scaled_coverage(state->modes.coverage_times_alpha, alpha,
                                      take(plan->compared_coverage, lane))
                    : alpha + take_dither(plan->alpha_dither, lane);
    }
    return alpha >= (state->modes.dither_alpha_compare ? get(batch, PLANE_THRESHOLD, lane)
                                                       : splat(state->blend_color & 0xff));
}

bool test_pixels(render_t *render)
{
    const rcpsim_rdp_modes_t modes = render->registers.state.modes;
    const input_t memory_alpha = render->plan.memory[ALPHA];
    const input_t coverage = render->plan.coverage;
    batch_t *batch = &render->batch;
    const int32_t least_code = 31 - __builtin_clz((uint32_t)batch->dz | 1);
    uint32_t any_passed = 0;
    for (size_t i = 0, lanes = batch->lanes; i < lanes; i += LANES) {
        verdict_t verdict = {.passed = splat(-1), .coverage = take(coverage, i)};
        verdict.overflows = sign_extend((verdict.coverage + (take(memory_alpha, i) >> 5)) >> 3, 1);
        verdict.blends = ~verdict.overflows & mask_of(modes.antialias);
        if (modes.z_compare) {
            test_depth(batch, modes.z_mode, least_code, i, &verdict);
        }
        verdict.passed &= modes.antialias ? verdict.coverage > 0 : get(batch, PLANE_CORNER, i) == 0;
        if (modes.alpha_compare) {
            verdict.passed &= test_alpha(render, i);
        }
        verdict.passed &= first_lanes(lanes - i);
        put(batch, PLANE_PASSED, i, verdict.passed);
        put(batch, PLANE_BLENDS, i, verdict.blends | mask_of(modes.force_blend));
        put(batch, PLANE_OVERFLOWS, i, verdict.overflows);
        put(batch, PLANE_KEPT_COVERAGE, i, verdict.coverage);
        uint32_t bits = htole32(mask_bits(verdict.passed));
        memcpy(batch->passed + i / 8, &bits, LANES / 8);
        any_passed |= bits;
    }
    return any_passed;
}

void stage_depth(render_t *render)
{
    batch_t *batch = &render->batch;
    const lanes_t code = splat(batch->dz_code);
    const bytes_t ninth_bits = to_bytes(code & 3);
    for (size_t i = 0, lanes = batch->lanes; i < lanes; i += LANES) {
        store(batch->depth + 2 * i, big_endian(compress(depth_at(batch, i)) | code >> 2));
        memcpy(batch->depth_hidden + i, &ninth_bits, sizeof ninth_bits);
    }
}
