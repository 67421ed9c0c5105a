/* Wires the combiner's and blender's inputs to planes, and finds which stages that needs. */
#include "rdp/render/plan.h"

typedef struct {
    plan_t *plan;
    batch_t *batch;
    const rcpsim_rdp_state_t *state;
} wiring_t;

static input_t constant(const wiring_t *wiring, uint32_t index)
{
    wiring->plan->uses_latches |= index >= CONSTANT_LATCHES;
    return (input_t){constant_of(wiring->batch, index), 0};
}

static input_t plane(const wiring_t *wiring, uint32_t index)
{
    return (input_t){plane_of(wiring->batch, index), UINT32_MAX};
}

static input_t of_next_pixel(const wiring_t *wiring, input_t input)
{
    if (input.lane_mask) {
        wiring->plan->looks_ahead = true;
        input.at += wiring->plan->direction;
    }
    return input;
}

static input_t of_previous_pixel(const wiring_t *wiring, uint32_t latch)
{
    wiring->plan->serial = true;
    return constant(wiring, CONSTANT_LATCHES + latch);
}

/* Texels move along as the cycles pass: what was second becomes first, and the next pixel's first
 * takes its place. In 1-cycle mode there is no second. */
static input_t texel(const wiring_t *wiring, uint32_t cycle, uint32_t source, uint32_t channel)
{
    plan_t *plan = wiring->plan;
    uint32_t place = (source == RCPSIM_CC_TEXEL1) + (plan->two_cycle ? cycle : 0);
    if (plan->two_cycle && place == 1) {
        plan->needs.texel1 = true;
        plan->needs.texel0 |= wiring->state->modes.convert_one;
        return plane(wiring, PLANE_TEXEL1 + channel);
    }
    plan->needs.texel0 = true;
    plan->next_texel |= place != 0;
    input_t input = plane(wiring, PLANE_TEXEL0 + channel);
    return place ? of_next_pixel(wiring, input) : input;
}

static input_t combiner_input(const wiring_t *wiring, uint32_t cycle, uint32_t source,
                              uint32_t channel)
{
    plan_t *plan = wiring->plan;
    channel = source & RCPSIM_CC_ALPHA_OF ? ALPHA : channel;
    source %= RCPSIM_CC_ALPHA_OF;
    switch (source) {
    case RCPSIM_CC_COMBINED:
        return plan->two_cycle && cycle == 1 ? plan->equations[0][channel].result
                                             : of_previous_pixel(wiring, LATCH_COMBINED + channel);
    case RCPSIM_CC_TEXEL0:
    case RCPSIM_CC_TEXEL1: return texel(wiring, cycle, source, channel);
    case RCPSIM_CC_SHADE:
        plan->needs.shade |= channel != ALPHA;
        plan->needs.shade_alpha |= channel == ALPHA;
        return plane(wiring, PLANE_SHADE + channel);
    case RCPSIM_CC_NOISE: plan->needs.noise = true; return plane(wiring, PLANE_NOISE);
    case RCPSIM_CC_LOD_FRACTION: plan->needs.lod = true; return plane(wiring, PLANE_LOD_FRACTION);
    case RCPSIM_CC_PRIMITIVE: return constant(wiring, CONSTANT_PRIMITIVE + channel);
    case RCPSIM_CC_ENVIRONMENT: return constant(wiring, CONSTANT_ENVIRONMENT + channel);
    case RCPSIM_CC_KEY_CENTER: return constant(wiring, CONSTANT_KEY_CENTER + channel);
    case RCPSIM_CC_KEY_SCALE: return constant(wiring, CONSTANT_KEY_SCALE + channel);
    case RCPSIM_CC_PRIMITIVE_LOD: return constant(wiring, CONSTANT_PRIMITIVE_LOD);
    case RCPSIM_CC_K4: return constant(wiring, CONSTANT_K4);
    case RCPSIM_CC_K5: return constant(wiring, CONSTANT_K5);
    case RCPSIM_CC_ONE: return constant(wiring, CONSTANT_ONE);
    default: return constant(wiring, CONSTANT_ZERO);
    }
}

static void wire_equation(const wiring_t *wiring, uint32_t cycle, uint32_t channel)
{
    const rcpsim_rdp_combiner_t *combiner = &wiring->state->combiner;
    rcpsim_rdp_equation_t sources =
        channel == ALPHA ? combiner->alpha[cycle] : combiner->rgb[cycle];
    bool keyed = wiring->state->modes.key && cycle == 1 && channel != ALPHA;
    equation_t *equation = &wiring->plan->equations[cycle][channel];
    equation->computed = keyed || !rdp_product_is_zero(sources);
    equation->d = equation->result = combiner_input(wiring, cycle, sources.d, channel);
    if (equation->computed) {
        equation->a = combiner_input(wiring, cycle, sources.a, channel);
        equation->b = combiner_input(wiring, cycle, sources.b, channel);
        equation->c = combiner_input(wiring, cycle, sources.c, channel);
        equation->result = plane(wiring, (cycle ? PLANE_COMBINED1 : PLANE_COMBINED0) + channel);
    }
}

/* The first of two cycles runs before the pixel's own memory has arrived. */
static input_t memory(const wiring_t *wiring, uint32_t cycle, uint32_t channel)
{
    bool reads = wiring->state->modes.image_read;
    if (cycle == 0) {
        return of_previous_pixel(wiring, LATCH_MEMORY + channel);
    }
    wiring->plan->uses_latches |= !reads && channel != ALPHA;
    return wiring->plan->memory[channel];
}

static input_t blender_color(const wiring_t *wiring, uint32_t cycle, uint32_t code,
                             uint32_t channel)
{
    switch (code) {
    case RCPSIM_BLEND_PIXEL:
        return wiring->plan->two_cycle && cycle ? plane(wiring, PLANE_BLENDED + channel)
               : wiring->plan->needs.clamp      ? plane(wiring, PLANE_PIXEL + channel)
                                                : wiring->plan->unclamped[channel];
    case RCPSIM_BLEND_MEMORY: return memory(wiring, cycle, channel);
    case RCPSIM_BLEND_COLOR: return constant(wiring, CONSTANT_BLEND + channel);
    default: return constant(wiring, CONSTANT_FOG + channel);
    }
}

static input_t first_weight(const wiring_t *wiring, uint32_t cycle, uint32_t code)
{
    plan_t *plan = wiring->plan;
    if (code == RCPSIM_BLEND_A_SHADE) {
        plan->needs.shade_alpha = true;
        input_t shade = plane(wiring, PLANE_SHADE + ALPHA);
        plan->blenders[cycle].a_is_shade = true;
        return plan->two_cycle && cycle ? of_next_pixel(wiring, shade) : shade;
    }
    if (code == RCPSIM_BLEND_A_PIXEL) {
        plan->needs.alpha |= cycle == 0 || plan->blends;
        return plane(wiring, PLANE_PIXEL + ALPHA);
    }
    return constant(wiring, code == RCPSIM_BLEND_A_FOG ? CONSTANT_FOG + ALPHA : CONSTANT_ZERO);
}

static void wire_blender(const wiring_t *wiring, uint32_t cycle)
{
    plan_t *plan = wiring->plan;
    const rcpsim_rdp_modes_t *modes = &wiring->state->modes;
    blender_t *blender = &plan->blenders[cycle];
    uint32_t setting = plan->two_cycle ? cycle : 0;
    for (uint32_t channel = RED; channel <= BLUE; channel++) {
        blender->p[channel] = blender_color(wiring, cycle, modes->blend[setting].p, channel);
        blender->m[channel] = blender_color(wiring, cycle, modes->blend[setting].m, channel);
    }
    blender->a = first_weight(wiring, cycle, modes->blend[setting].a);
    uint32_t second = modes->blend[setting].b;
    blender->b_inverts_a = second == RCPSIM_BLEND_B_INVERSE;
    blender->b_is_coverage = second == RCPSIM_BLEND_B_MEMORY;
    blender->skips_opaque = blender->b_inverts_a && modes->blend[setting].a == RCPSIM_BLEND_A_PIXEL;
    blender->b = constant(wiring, second == RCPSIM_BLEND_B_ONE ? CONSTANT_OPAQUE : CONSTANT_ZERO);
    if (blender->b_is_coverage) {
        blender->b = memory(wiring, cycle, ALPHA);
        blender->memory_dz =
            cycle == 0 && modes->z_compare ? of_previous_pixel(wiring, LATCH_DZ) : plan->memory_dz;
    }
}

static void wire_memory(const wiring_t *wiring)
{
    plan_t *plan = wiring->plan;
    const rcpsim_rdp_modes_t *modes = &wiring->state->modes;
    uint32_t stale = CONSTANT_LATCHES + (plan->two_cycle ? LATCH_FETCHED : LATCH_MEMORY);
    for (uint32_t channel = 0; channel < CHANNELS; channel++) {
        plan->memory[channel] = modes->image_read
                                    ? plane(wiring, PLANE_MEMORY + channel)
                                    : (input_t){constant_of(wiring->batch, stale + channel), 0};
    }
    if (!modes->image_read) {
        plan->memory[ALPHA] = constant(wiring, CONSTANT_FULL_COVERAGE);
    }
    plan->memory_dz =
        modes->z_compare ? plane(wiring, PLANE_MEMORY_DZ) : constant(wiring, CONSTANT_WIDEST_DZ);
}

/* Shade alone is sure to be in range. */
static void wire_pixel(const wiring_t *wiring)
{
    plan_t *plan = wiring->plan;
    const rcpsim_rdp_modes_t *modes = &wiring->state->modes;
    plan->needs.alpha = modes->alpha_compare || modes->coverage_times_alpha;
    plan->coverage =
        plane(wiring, modes->coverage_times_alpha ? PLANE_KEPT_COVERAGE : PLANE_COVERAGE);
    for (uint32_t channel = RED; channel <= BLUE; channel++) {
        const equation_t *equation = &plan->equations[1][channel];
        plan->unclamped[channel] = modes->key ? equation->a : equation->result;
        plan->needs.clamp |= plan->unclamped[channel].at != plane(wiring, PLANE_SHADE + channel).at;
    }
}

static void wire_dither(const wiring_t *wiring)
{
    plan_t *plan = wiring->plan;
    const rcpsim_rdp_modes_t *modes = &wiring->state->modes;
    plan->alpha_dither =
        (alpha_dither_t){modes->alpha_dither == DITHER_OFF     ? constant(wiring, CONSTANT_ZERO)
                         : modes->alpha_dither == DITHER_NOISE ? plane(wiring, PLANE_ALPHA_NOISE)
                                                               : plane(wiring, PLANE_DITHER),
                         modes->alpha_dither == DITHER_BAYER ? 7 : 0};
    plan->needs.pattern = modes->rgb_dither < DITHER_NOISE || modes->alpha_dither < DITHER_NOISE;
    plan->needs.noise |= modes->rgb_dither == DITHER_NOISE || modes->alpha_dither == DITHER_NOISE ||
                         (modes->alpha_compare && modes->dither_alpha_compare);
}

static bool compares_texture(const rcpsim_rdp_state_t *state)
{
    const uint32_t of_texture =
        1 << RCPSIM_CC_TEXEL0 | 1 << RCPSIM_CC_TEXEL1 | 1 << RCPSIM_CC_LOD_FRACTION;
    rcpsim_rdp_equation_t alpha = state->combiner.alpha[0];
    bool textured = (1u << alpha.a | 1u << alpha.b | 1u << alpha.c | 1u << alpha.d) & of_texture;
    return textured && state->modes.alpha_compare;
}

void plan_pipeline(plan_t *plan, batch_t *batch, const rcpsim_rdp_state_t *state, int32_t direction)
{
    const rcpsim_rdp_modes_t *modes = &state->modes;
    *plan = (plan_t){.two_cycle = modes->cycle_type == RCPSIM_2CYCLE,
                     .needs.depth = rdp_uses_depth(modes),
                     .blends = modes->force_blend || modes->antialias,
                     .direction = direction};
    const wiring_t wiring = {plan, batch, state};
    wire_memory(&wiring);
    for (uint32_t cycle = !plan->two_cycle; cycle < 2; cycle++) {
        for (uint32_t channel = 0; channel < CHANNELS; channel++) {
            wire_equation(&wiring, cycle, channel);
        }
    }
    wire_pixel(&wiring);
    for (uint32_t cycle = !plan->two_cycle; cycle < 2; cycle++) {
        wire_blender(&wiring, cycle);
    }
    wire_dither(&wiring);
    /* With two cycles, the alpha that is compared is the next pixel's first. */
    if (plan->two_cycle && modes->alpha_compare) {
        plan->compared_alpha = of_next_pixel(&wiring, plan->equations[0][ALPHA].result);
        plan->compared_coverage = of_next_pixel(&wiring, plane(&wiring, PLANE_COVERAGE));
    }
    plan->sees_next_span = plan->two_cycle && (plan->next_texel || compares_texture(state));
    plan->needs.texel0 |= plan->sees_next_span;
    plan->needs.lod |= modes->lod && (plan->needs.texel0 || plan->needs.texel1);
    plan->needs.coordinates = plan->needs.texel0 || plan->needs.texel1 || plan->needs.lod;
}
