/* The colour combiner, chroma key, and the mixing of alpha with coverage. */
#include "rdp/render/pipeline/stages.h"

/* With eight fraction bits, and half a unit added for rounding. */
ALWAYS_INLINE lanes_t evaluate(const equation_t *equation, uint32_t lane)
{
    lanes_t difference = take(equation->a, lane) - take(equation->b, lane);
    return product(difference, sign_extend(take(equation->c, lane), 9)) +
           take(equation->d, lane) * 0x100 + 0x80;
}

void combine(render_t *render, uint32_t cycle)
{
    batch_t *batch = &render->batch;
    for (uint32_t channel = 0; channel < CHANNELS; channel++) {
        const equation_t equation = render->plan.equations[cycle][channel];
        uint32_t plane = (cycle ? PLANE_COMBINED1 : PLANE_COMBINED0) + channel;
        for (uint32_t i = 0, lanes = batch->lanes; equation.computed && i < lanes; i += LANES) {
            put(batch, plane, i, NINE_BITS(evaluate(&equation, i) >> 8));
        }
    }
}

/* How far the colour is inside the key's width, in the channel where that is least. */
static lanes_t key_alpha(const render_t *render, uint32_t lane)
{
    lanes_t alpha = splat(0xff);
    for (uint32_t channel = RED; channel <= BLUE; channel++) {
        lanes_t offset = sign_extend(evaluate(&render->plan.equations[1][channel], lane), 17);
        lanes_t inside = pick(offset > 0, (0x10 & ((offset & 15) == 8)) - offset, offset);
        alpha = lesser(alpha, inside + 16 * render->registers.state.key_width[channel]);
    }
    return greater(alpha, splat(0));
}

void finish_pixels(render_t *render)
{
    const rcpsim_rdp_modes_t modes = render->registers.state.modes;
    const equation_t *equations = render->plan.equations[1];
    batch_t *batch = &render->batch;
    uint32_t lanes = batch->lanes;
    for (uint32_t channel = RED; channel <= BLUE; channel++) {
        input_t color = modes.key ? equations[channel].a : equations[channel].result;
        for (uint32_t i = 0; i < lanes; i += LANES) {
            put(batch, PLANE_PIXEL + channel, i, clamp(take(color, i), 0, 0xff));
        }
    }
    input_t combined_alpha = equations[ALPHA].result;
    for (uint32_t i = 0; i < lanes; i += LANES) {
        lanes_t coverage = get(batch, PLANE_COVERAGE, i);
        lanes_t alpha = clamp(take(combined_alpha, i), 0, 0xff);
        lanes_t scaled = scaled_coverage(&modes, alpha, coverage);
        put(batch, PLANE_KEPT_COVERAGE, i, scaled >> 5);
        if (modes.alpha_from_coverage) {
            alpha = lesser(scaled, splat(0xff));
        } else if (modes.key) {
            alpha = key_alpha(render, i);
        } else {
            alpha = dithered(alpha, get(batch, PLANE_ALPHA_DITHER, i));
        }
        put(batch, PLANE_PIXEL + ALPHA, i, alpha);
    }
}
