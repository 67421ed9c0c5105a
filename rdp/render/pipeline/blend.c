/* The blender, and the dither after it. */
#include "rdp/render/pipeline/stages.h"

#define EACH_BYTE(value) ((value)*0x010101)

/* Of p and of m, in 32nds. */
typedef struct {
    lanes_t p, m;
} weights_t;

ALWAYS_INLINE weights_t weigh(batch_t *batch, const blender_t *blender, uint32_t lane)
{
    lanes_t a = take(blender->a, lane);
    if (blender->a_is_shade) {
        a = dithered(a, get(batch, PLANE_ALPHA_DITHER, lane));
    }
    lanes_t b = blender->b_inverts_a ? a ^ 0xff : take(blender->b, lane);
    weights_t weights = {a >> 3, b >> 3};
    if (blender->b_is_coverage) {
        /* The steeper surface shows less of itself in the pixel. */
        lanes_t steeper = batch->dz_code - take(blender->memory_dz, lane);
        weights.p = weights.p >> clamp(steeper, 0, 4) & 0x1c;
        weights.m = weights.m >> clamp(-steeper, 0, 4) | 3;
    }
    weights.m += 1;
    return weights;
}

ALWAYS_INLINE lanes_t weighted_sum(const blender_t *blender, weights_t weights, uint32_t channel,
                                   uint32_t lane)
{
    return product(take(blender->p[channel], lane), weights.p) +
           product(take(blender->m[channel], lane), weights.m);
}

/* The hardware's non-restoring divider, whose remainder has only three bits, so that it is wrong
 * for large divisors. It takes 11-bit dividends; here the three channels have a byte each. */
ALWAYS_INLINE lanes_t divide(const lanes_t sums[3], weights_t weights)
{
    lanes_t divisor = (weights.p >> 2) + ((weights.m - 1) >> 2) + 1;
    divisor |= divisor << 8 | divisor << 16;
    lanes_t negated = EACH_BYTE(16) - divisor;
    lanes_t high = field(sums[0], 10, 3) | field(sums[1], 10, 3) << 8 | field(sums[2], 10, 3) << 16;
    lanes_t low = field(sums[0], 2, 8) | field(sums[1], 2, 8) << 8 | field(sums[2], 2, 8) << 16;
    lanes_t remainder = high + negated;
    lanes_t subtracts = splat(0);
    lanes_t quotient = splat(0);
#pragma GCC unroll 8
    for (int32_t bit = 7; bit >= 0; bit--) {
        remainder = 2 * (remainder & EACH_BYTE(7)) + (low >> bit & EACH_BYTE(1)) +
                    pick(subtracts, negated, divisor);
        lanes_t carry = remainder >> 4 & EACH_BYTE(1);
        quotient |= carry << bit;
        subtracts = (carry << 8) - carry;
    }
    return quotient;
}

static void blend_first_cycle(render_t *render)
{
    batch_t *batch = &render->batch;
    const blender_t blender = render->plan.blenders[0];
    for (uint32_t i = 0, lanes = batch->lanes; i < lanes; i += LANES) {
        weights_t weights = weigh(batch, &blender, i);
        for (uint32_t channel = RED; channel <= BLUE; channel++) {
            put(batch, PLANE_BLENDED + channel, i,
                field(weighted_sum(&blender, weights, channel, i), 5, 8));
        }
    }
}

ALWAYS_INLINE void mix(batch_t *batch, const blender_t *blender, bool forced, uint32_t lane,
                       lanes_t mixed[3])
{
    weights_t weights = weigh(batch, blender, lane);
    lanes_t sums[3];
    for (uint32_t channel = RED; channel <= BLUE; channel++) {
        sums[channel] = weighted_sum(blender, weights, channel, lane);
    }
    lanes_t quotients = forced ? splat(0) : divide(sums, weights);
    for (uint32_t channel = RED; channel <= BLUE; channel++) {
        mixed[channel] = forced ? field(sums[channel], 5, 8) : field(quotients, 8 * channel, 8);
    }
}

/* Rounds up to the next multiple of 8 if the part below that is over the threshold. */
ALWAYS_INLINE lanes_t dither(lanes_t value, lanes_t threshold)
{
    return pick((value & 7) > threshold, lesser((value | 7) + 1, splat(0xff)), value);
}

void blend(render_t *render)
{
    const rcpsim_rdp_modes_t modes = render->registers.state.modes;
    const blender_t blender = render->plan.blenders[1];
    batch_t *batch = &render->batch;
    if (render->plan.two_cycle) {
        blend_first_cycle(render);
    }
    for (uint32_t i = 0, lanes = batch->lanes; i < lanes; i += LANES) {
        lanes_t color[3] = {take(blender.p[RED], i), take(blender.p[GREEN], i),
                            take(blender.p[BLUE], i)};
        lanes_t blends = get(batch, PLANE_BLENDS, i) & get(batch, PLANE_PASSED, i);
        if (blender.skips_opaque) {
            blends &= get(batch, PLANE_PIXEL + ALPHA, i) != 0xff;
        }
        if (mask_bits(blends)) {
            lanes_t mixed[3];
            mix(batch, &blender, modes.force_blend, i, mixed);
            for (uint32_t channel = RED; channel <= BLUE; channel++) {
                color[channel] = pick(blends, mixed[channel], color[channel]);
            }
        }
        for (uint32_t channel = RED; channel <= BLUE; channel++) {
            if (modes.color_on_coverage) {
                color[channel] = pick(get(batch, PLANE_OVERFLOWS, i), color[channel],
                                      take(blender.m[channel], i));
            }
            if (modes.rgb_dither != DITHER_OFF) {
                color[channel] =
                    dither(color[channel], modes.rgb_dither == DITHER_NOISE
                                               ? field(get(batch, PLANE_RANDOM, i), 3 * channel, 3)
                                               : get(batch, PLANE_DITHER, i));
            }
            put(batch, PLANE_BLENDED + channel, i, color[channel]);
        }
    }
}
