/* The blender, and the dither after it. */
#include "rdp/render/pipeline/stages.h"

#define EACH_BYTE(value) ((value)*0x0101)

/* Of p and of m, in 32nds. */
typedef struct {
    lanes_t p, m;
} weights_t;

/* By 0 to 4 bits. */
ALWAYS_INLINE lanes_t shifted_down(lanes_t weight, lanes_t bits)
{
    return weight * power_of_two(4 - clamp(bits, 0, 4)) >> 4;
}

ALWAYS_INLINE weights_t weigh(const render_t *render, const blender_t *blender, size_t lane)
{
    lanes_t a = take(blender->a, lane);
    if (blender->a_is_shade) {
        a = dithered(a, take_dither(render->plan.alpha_dither, lane));
    }
    lanes_t b = blender->b_inverts_a ? a ^ 0xff : take(blender->b, lane);
    weights_t weights = {a >> 3, b >> 3};
    if (blender->b_is_coverage) {
        /* The steeper surface shows less of itself in the pixel. */
        lanes_t steeper = splat(render->batch.dz_code) - take(blender->memory_dz, lane);
        weights.p = shifted_down(weights.p, steeper) & 0x1c;
        weights.m = shifted_down(weights.m, -steeper) | 3;
    }
    weights.m += 1;
    return weights;
}

ALWAYS_INLINE lanes_t weighted_sum(const blender_t *blender, weights_t weights, uint32_t channel,
                                   size_t lane)
{
    return take(blender->p[channel], lane) * weights.p +
           take(blender->m[channel], lane) * weights.m;
}

/* The hardware's non-restoring divider, whose remainder has only three bits, so that it is wrong
 * for large divisors. It takes 11-bit dividends; here two channels have a byte each. */
ALWAYS_INLINE lanes_t divide(lanes_t first_sum, lanes_t second_sum, weights_t weights)
{
    lanes_t divisor = (weights.p >> 2) + ((weights.m - 1) >> 2) + 1;
    divisor |= divisor << 8;
    lanes_t negated = EACH_BYTE(16) - divisor;
    lanes_t high = field(first_sum, 10, 3) | field(second_sum, 10, 3) << 8;
    lanes_t low = field(first_sum, 2, 8) | second_sum >> 2 << 8;
    lanes_t remainder = high + negated;
    lanes_t subtracts = splat(0);
    lanes_t quotient = splat(0);
    UNROLLED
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
    const blender_t *blender = &render->plan.blenders[0];
    for (size_t i = 0, lanes = batch->lanes; i < lanes; i += LANES) {
        weights_t weights = weigh(render, blender, i);
        UNROLLED
        for (uint32_t channel = RED; channel <= BLUE; channel++) {
            put(batch, PLANE_BLENDED + channel, i,
                field(weighted_sum(blender, weights, channel, i), 5, 8));
        }
    }
}

ALWAYS_INLINE void mix(const render_t *render, const blender_t *blender, bool forced, size_t lane,
                       lanes_t mixed[3])
{
    weights_t weights = weigh(render, blender, lane);
    lanes_t sums[3];
    for (uint32_t channel = RED; channel <= BLUE; channel++) {
        sums[channel] = weighted_sum(blender, weights, channel, lane);
        mixed[channel] = field(sums[channel], 5, 8);
    }
    if (!forced) {
        lanes_t red_green = divide(sums[RED], sums[GREEN], weights);
        mixed[RED] = field(red_green, 0, 8);
        mixed[GREEN] = field(red_green, 8, 8);
        mixed[BLUE] = field(divide(sums[BLUE], splat(0), weights), 0, 8);
    }
}

/* Rounds up to the next multiple of 8 if the part below that is over the threshold. */
ALWAYS_INLINE lanes_t dither(lanes_t value, lanes_t threshold)
{
    return lesser(greater(value, (value + (threshold ^ 7)) & ~7), splat(0xff));
}

ALWAYS_INLINE lanes_t blended_lanes(batch_t *batch, const blender_t *blender, size_t lane)
{
    lanes_t blends = get(batch, PLANE_BLENDS, lane) & get(batch, PLANE_PASSED, lane);
    return blender->skips_opaque ? blends & (get(batch, PLANE_PIXEL + ALPHA, lane) < 0xff) : blends;
}

void blend(render_t *render)
{
    const rcpsim_rdp_modes_t modes = render->registers.state.modes;
    const blender_t *blender = &render->plan.blenders[1];
    const bool may_blend = render->plan.blends;
    batch_t *batch = &render->batch;
    if (render->plan.two_cycle) {
        blend_first_cycle(render);
    }
    for (size_t i = 0, lanes = batch->lanes; i < lanes; i += LANES) {
        lanes_t color[3] = {take(blender->p[RED], i), take(blender->p[GREEN], i),
                            take(blender->p[BLUE], i)};
        lanes_t blends = may_blend ? blended_lanes(batch, blender, i) : splat(0);
        if (may_blend && mask_bits(blends)) {
            lanes_t mixed[3];
            mix(render, blender, modes.force_blend, i, mixed);
            for (uint32_t channel = RED; channel <= BLUE; channel++) {
                color[channel] = pick(blends, mixed[channel], color[channel]);
            }
        }
        for (uint32_t channel = RED; modes.color_on_coverage && channel <= BLUE; channel++) {
            color[channel] =
                pick(get(batch, PLANE_OVERFLOWS, i), color[channel], take(blender->m[channel], i));
        }
        if (modes.rgb_dither == DITHER_NOISE) {
            for (uint32_t channel = RED; channel <= BLUE; channel++) {
                color[channel] =
                    dither(color[channel], field(get(batch, PLANE_RANDOM, i), 3 * channel, 3));
            }
        } else if (modes.rgb_dither != DITHER_OFF) {
            for (uint32_t channel = RED; channel <= BLUE; channel++) {
                color[channel] = dither(color[channel], get(batch, PLANE_DITHER, i));
            }
        }
        for (uint32_t channel = RED; channel <= BLUE; channel++) {
            put(batch, PLANE_BLENDED + channel, i, color[channel]);
        }
    }
}
