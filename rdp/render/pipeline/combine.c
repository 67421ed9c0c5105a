/* The colour combiner, chroma key, and the mixing of alpha with coverage. */
#include "rdp/render/pipeline/stages.h"

/* Takes an input's first vector, and moves it on to the next. */
ALWAYS_INLINE lanes_t take_next(input_t *input)
{
    lanes_t lanes = load(input->at);
    input->at += LANES & input->lane_mask;
    return lanes;
}

void combine(render_t *render, uint32_t cycle)
{
    batch_t *batch = &render->batch;
    for (uint32_t channel = 0; channel < CHANNELS; channel++) {
        equation_t equation = render->plan.equations[cycle][channel];
        if (!equation.computed) {
            continue;
        }
        uint32_t plane = (cycle ? PLANE_COMBINED1 : PLANE_COMBINED0) + channel;
        for (size_t i = 0, lanes = batch->lanes; i < lanes; i += LANES) {
            /* The factor has nine bits with a sign, and eight of them are its fraction. */
            lanes_t product = rounded_product(take_next(&equation.a) - take_next(&equation.b),
                                              take_next(&equation.c) << 7);
            put(batch, plane, i, NINE_BITS(product + take_next(&equation.d)));
        }
    }
}

/* How far the colour is inside the key's width, in the channel where that is least. The result's
 * eight fraction bits count here. */
static lanes_t key_alpha(const render_t *render, size_t lane)
{
    lanes_t alpha = splat(0xff);
    for (uint32_t channel = RED; channel <= BLUE; channel++) {
        const equation_t *equation = &render->plan.equations[1][channel];
        lanes_t difference = take(equation->a, lane) - take(equation->b, lane);
        lanes_t factor = sign_extend(take(equation->c, lane), 9);
        wide_t inside;
        for (uint32_t half = 0; half < 2; half++) {
            words_t sum = half_of(difference, half) * half_of(factor, half) +
                          half_of(take(equation->d, lane), half) * 0x100 + 0x80;
            words_t offset = sum << 15 >> 15;
            words_t turned = (0x10 & ((offset & 15) == 8)) - 2 * offset;
            inside.halves[half] =
                offset + (turned & (offset > 0)) + 16 * render->registers.state.key_width[channel];
        }
        alpha = lesser(alpha, saturated(inside));
    }
    return greater(alpha, splat(0));
}

static void clamp_colors(render_t *render)
{
    const input_t *unclamped = render->plan.unclamped;
    const input_t colors[] = {unclamped[RED], unclamped[GREEN], unclamped[BLUE]};
    batch_t *batch = &render->batch;
    for (size_t i = 0, lanes = batch->lanes; i < lanes; i += LANES) {
        for (uint32_t channel = RED; channel <= BLUE; channel++) {
            put(batch, PLANE_PIXEL + channel, i, clamp(take(colors[channel], i), 0, 0xff));
        }
    }
}

static void finish_alpha(render_t *render)
{
    const rcpsim_rdp_modes_t modes = render->registers.state.modes;
    const input_t combined_alpha = render->plan.equations[1][ALPHA].result;
    const alpha_dither_t alpha_dither = render->plan.alpha_dither;
    batch_t *batch = &render->batch;
    for (size_t i = 0, lanes = batch->lanes; i < lanes; i += LANES) {
        lanes_t alpha = clamp(take(combined_alpha, i), 0, 0xff);
        lanes_t scaled =
            scaled_coverage(modes.coverage_times_alpha, alpha, get(batch, PLANE_COVERAGE, i));
        put(batch, PLANE_KEPT_COVERAGE, i, scaled >> 5);
        if (modes.alpha_from_coverage) {
            alpha = lesser(scaled, splat(0xff));
        } else if (modes.key) {
            alpha = key_alpha(render, i);
        } else {
            alpha = dithered(alpha, take_dither(alpha_dither, i));
        }
        put(batch, PLANE_PIXEL + ALPHA, i, alpha);
    }
}

void finish_pixels(render_t *render)
{
    if (render->plan.needs.clamp) {
        clamp_colors(render);
    }
    if (render->plan.needs.alpha) {
        finish_alpha(render);
    }
}
