/* Wires the combiner's and blender's inputs to planes, and finds which stages that needs. */
#include "rdp/render/plan.h"

#include "rdp/command.h"

/* The combiner's inputs. The first six have these numbers in every slot of the command. */
typedef enum {
    SOURCE_COMBINED,
    SOURCE_TEXEL0,
    SOURCE_TEXEL1,
    SOURCE_PRIMITIVE,
    SOURCE_SHADE,
    SOURCE_ENVIRONMENT,
    SOURCE_ONE,
    SOURCE_ZERO,
    SOURCE_NOISE,
    SOURCE_KEY_CENTER,
    SOURCE_KEY_SCALE,
    SOURCE_K4,
    SOURCE_K5,
    SOURCE_LOD_FRACTION,
    SOURCE_PRIMITIVE_LOD,
} source_t;

enum { SLOT_A, SLOT_B, SLOT_C, SLOT_D, SLOTS };
enum { BLEND_PIXEL, BLEND_MEMORY, BLEND_COLOR, BLEND_FOG };
enum { WEIGHT_PIXEL, WEIGHT_FOG, WEIGHT_SHADE };
enum { WEIGHT_INVERSE, WEIGHT_MEMORY, WEIGHT_ONE };

typedef struct {
    source_t source;
    uint32_t channel;
} selection_t;

typedef struct {
    plan_t *plan;
    batch_t *batch;
    const render_state_t *state;
} wiring_t;

static selection_t select_color(uint64_t word, uint32_t cycle, uint32_t slot, uint32_t channel)
{
    static const uint8_t low_bits[2][SLOTS] = {{52, 28, 47, 15}, {37, 24, 32, 6}};
    static const uint8_t widths[SLOTS] = {4, 4, 5, 3};
    static const source_t sixth[SLOTS] = {SOURCE_ONE, SOURCE_KEY_CENTER, SOURCE_KEY_SCALE,
                                          SOURCE_ONE};
    static const source_t seventh[SLOTS] = {SOURCE_NOISE, SOURCE_K4, SOURCE_ZERO, SOURCE_ZERO};
    static const source_t factors[] = {SOURCE_LOD_FRACTION, SOURCE_PRIMITIVE_LOD, SOURCE_K5};
    uint32_t code = rdp_field(word, low_bits[cycle][slot], widths[slot]);
    if (code <= 6) {
        return (selection_t){code < 6 ? (source_t)code : sixth[slot], channel};
    }
    if (slot != SLOT_C || code > 15) {
        return (selection_t){code == 7 ? seventh[slot] : SOURCE_ZERO, channel};
    }
    return (selection_t){code < 13 ? (source_t)(code - 7) : factors[code - 13], ALPHA};
}

static selection_t select_alpha(uint64_t word, uint32_t cycle, uint32_t slot)
{
    static const uint8_t low_bits[2][SLOTS] = {{44, 12, 41, 9}, {21, 3, 18, 0}};
    source_t source = (source_t)rdp_field(word, low_bits[cycle][slot], 3);
    if (slot == SLOT_C && source == SOURCE_COMBINED) {
        source = SOURCE_LOD_FRACTION;
    } else if (slot == SLOT_C && source == SOURCE_ONE) {
        source = SOURCE_PRIMITIVE_LOD;
    }
    return (selection_t){source, ALPHA};
}

static input_t constant(const wiring_t *wiring, uint32_t index)
{
    wiring->plan->uses_leftovers |= index >= CONSTANT_LEFT_COMBINED;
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

static input_t of_previous_pixel(const wiring_t *wiring, uint32_t leftover, bool changes)
{
    wiring->plan->serial |= changes;
    return constant(wiring, leftover);
}

/* Texels move along as the cycles pass: what was second becomes first, and the next pixel's first
 * takes its place. In 1-cycle mode there is no second. */
static input_t texel(const wiring_t *wiring, uint32_t cycle, selection_t selection)
{
    plan_t *plan = wiring->plan;
    uint32_t place = (selection.source == SOURCE_TEXEL1) + (plan->two_cycle ? cycle : 0);
    if (plan->two_cycle && place == 1) {
        plan->texel1 = true;
        plan->texel0 |= wiring->state->modes.convert_one;
        return plane(wiring, PLANE_TEXEL1 + selection.channel);
    }
    plan->texel0 = true;
    plan->next_texel |= place != 0;
    input_t input = plane(wiring, PLANE_TEXEL0 + selection.channel);
    return place ? of_next_pixel(wiring, input) : input;
}

static input_t combiner_input(const wiring_t *wiring, uint32_t cycle, selection_t selection)
{
    plan_t *plan = wiring->plan;
    uint32_t channel = selection.channel;
    switch (selection.source) {
    case SOURCE_COMBINED:
        return plan->two_cycle && cycle == 1
                   ? plan->equations[0][channel].result
                   : of_previous_pixel(wiring, CONSTANT_LEFT_COMBINED + channel, true);
    case SOURCE_TEXEL0:
    case SOURCE_TEXEL1: return texel(wiring, cycle, selection);
    case SOURCE_SHADE: plan->shade[channel] = true; return plane(wiring, PLANE_SHADE + channel);
    case SOURCE_NOISE: plan->noise = true; return plane(wiring, PLANE_NOISE);
    case SOURCE_LOD_FRACTION: plan->lod = true; return plane(wiring, PLANE_LOD_FRACTION);
    case SOURCE_PRIMITIVE: return constant(wiring, CONSTANT_PRIMITIVE + channel);
    case SOURCE_ENVIRONMENT: return constant(wiring, CONSTANT_ENVIRONMENT + channel);
    case SOURCE_KEY_CENTER: return constant(wiring, CONSTANT_KEY_CENTER + channel);
    case SOURCE_KEY_SCALE: return constant(wiring, CONSTANT_KEY_SCALE + channel);
    case SOURCE_PRIMITIVE_LOD: return constant(wiring, CONSTANT_PRIMITIVE_LOD);
    case SOURCE_K4: return constant(wiring, CONSTANT_K4);
    case SOURCE_K5: return constant(wiring, CONSTANT_K5);
    case SOURCE_ONE: return constant(wiring, CONSTANT_ONE);
    default: return constant(wiring, CONSTANT_ZERO);
    }
}

static void wire_equation(const wiring_t *wiring, uint32_t cycle, uint32_t channel)
{
    uint64_t word = wiring->state->combine;
    selection_t slots[SLOTS];
    for (uint32_t slot = 0; slot < SLOTS; slot++) {
        slots[slot] = channel == ALPHA ? select_alpha(word, cycle, slot)
                                       : select_color(word, cycle, slot, channel);
    }
    bool keyed = wiring->state->modes.key && cycle == 1 && channel != ALPHA;
    equation_t *equation = &wiring->plan->equations[cycle][channel];
    equation->computed = keyed || (slots[SLOT_C].source != SOURCE_ZERO &&
                                   slots[SLOT_A].source != slots[SLOT_B].source);
    equation->d = equation->result = combiner_input(wiring, cycle, slots[SLOT_D]);
    if (equation->computed) {
        equation->a = combiner_input(wiring, cycle, slots[SLOT_A]);
        equation->b = combiner_input(wiring, cycle, slots[SLOT_B]);
        equation->c = combiner_input(wiring, cycle, slots[SLOT_C]);
        equation->result = plane(wiring, (cycle ? PLANE_COMBINED1 : PLANE_COMBINED0) + channel);
    }
}

/* The first of two cycles runs before the pixel's own memory has arrived. */
static input_t memory(const wiring_t *wiring, uint32_t cycle, uint32_t channel)
{
    bool reads = wiring->state->modes.image_read;
    if (cycle == 0) {
        return of_previous_pixel(wiring, CONSTANT_LEFT_MEMORY + channel, true);
    }
    wiring->plan->uses_leftovers |= !reads && channel != ALPHA;
    return wiring->plan->memory[channel];
}

static input_t blender_color(const wiring_t *wiring, uint32_t cycle, uint32_t code,
                             uint32_t channel)
{
    switch (code) {
    case BLEND_PIXEL:
        return plane(wiring,
                     (wiring->plan->two_cycle && cycle ? PLANE_BLENDED : PLANE_PIXEL) + channel);
    case BLEND_MEMORY: return memory(wiring, cycle, channel);
    case BLEND_COLOR: return constant(wiring, CONSTANT_BLEND + channel);
    default: return constant(wiring, CONSTANT_FOG + channel);
    }
}

static input_t first_weight(const wiring_t *wiring, uint32_t cycle, uint32_t code)
{
    plan_t *plan = wiring->plan;
    if (code == WEIGHT_SHADE) {
        plan->shade[ALPHA] = true;
        input_t shade = plane(wiring, PLANE_SHADE + ALPHA);
        plan->blenders[cycle].a_is_shade = true;
        return plan->two_cycle && cycle ? of_next_pixel(wiring, shade) : shade;
    }
    if (code == WEIGHT_PIXEL) {
        return plane(wiring, PLANE_PIXEL + ALPHA);
    }
    return constant(wiring, code == WEIGHT_FOG ? CONSTANT_FOG + ALPHA : CONSTANT_ZERO);
}

static void wire_blender(const wiring_t *wiring, uint32_t cycle)
{
    plan_t *plan = wiring->plan;
    const render_modes_t *modes = &wiring->state->modes;
    blender_t *blender = &plan->blenders[cycle];
    uint32_t setting = plan->two_cycle ? cycle : 0;
    for (uint32_t channel = RED; channel <= BLUE; channel++) {
        blender->p[channel] = blender_color(wiring, cycle, modes->blend[setting].p, channel);
        blender->m[channel] = blender_color(wiring, cycle, modes->blend[setting].m, channel);
    }
    blender->a = first_weight(wiring, cycle, modes->blend[setting].a);
    uint32_t second = modes->blend[setting].b;
    blender->b_inverts_a = second == WEIGHT_INVERSE;
    blender->b_is_coverage = second == WEIGHT_MEMORY;
    blender->skips_opaque = blender->b_inverts_a && modes->blend[setting].a == WEIGHT_PIXEL;
    blender->b = constant(wiring, second == WEIGHT_ONE ? CONSTANT_OPAQUE : CONSTANT_ZERO);
    if (blender->b_is_coverage) {
        blender->b = memory(wiring, cycle, ALPHA);
        blender->memory_dz = cycle == 0 && modes->z_compare
                                 ? of_previous_pixel(wiring, CONSTANT_LEFT_DZ, true)
                                 : plan->memory_dz;
    }
}

static void wire_memory(const wiring_t *wiring)
{
    plan_t *plan = wiring->plan;
    const render_modes_t *modes = &wiring->state->modes;
    uint32_t stale = plan->two_cycle ? CONSTANT_LEFT_FETCHED : CONSTANT_LEFT_MEMORY;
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

static bool compares_texture(const render_state_t *state)
{
    bool textured = false;
    for (uint32_t slot = 0; slot < SLOTS; slot++) {
        source_t source = select_alpha(state->combine, 0, slot).source;
        textured |=
            source == SOURCE_TEXEL0 || source == SOURCE_TEXEL1 || source == SOURCE_LOD_FRACTION;
    }
    return textured && state->modes.alpha_compare;
}

void plan_pipeline(plan_t *plan, batch_t *batch, const render_state_t *state, int32_t direction)
{
    const render_modes_t *modes = &state->modes;
    *plan = (plan_t){.two_cycle = modes->cycle_type == RENDER_2CYCLE,
                     .depth = modes->z_compare || modes->z_update,
                     .direction = direction};
    const wiring_t wiring = {plan, batch, state};
    wire_memory(&wiring);
    for (uint32_t cycle = !plan->two_cycle; cycle < 2; cycle++) {
        for (uint32_t channel = 0; channel < CHANNELS; channel++) {
            wire_equation(&wiring, cycle, channel);
        }
        wire_blender(&wiring, cycle);
    }
    /* With two cycles, the alpha that is compared is the next pixel's first. */
    if (plan->two_cycle && modes->alpha_compare) {
        plan->compared_alpha = of_next_pixel(&wiring, plan->equations[0][ALPHA].result);
        plan->compared_coverage = of_next_pixel(&wiring, plane(&wiring, PLANE_COVERAGE));
    }
    plan->sees_next_span = plan->two_cycle && (plan->next_texel || compares_texture(state));
    plan->texel0 |= plan->sees_next_span;
    plan->lod |= modes->lod && (plan->texel0 || plan->texel1);
    plan->noise |= modes->rgb_dither == DITHER_NOISE || modes->alpha_dither == DITHER_NOISE ||
                   (modes->alpha_compare && modes->dither_alpha_compare);
}

static void set_constant(batch_t *batch, uint32_t index, int32_t value)
{
    int32_t *lanes = constant_of(batch, index);
    for (uint32_t i = 0; i < WIDEST_VECTOR; i++) {
        lanes[i] = value;
    }
}

static void set_color(batch_t *batch, uint32_t index, uint32_t color)
{
    for (uint32_t channel = 0; channel < CHANNELS; channel++) {
        set_constant(batch, index + channel, (int32_t)(color >> (24 - 8 * channel) & 0xff));
    }
}

void plan_constants(batch_t *batch, const render_state_t *state)
{
    set_constant(batch, CONSTANT_ONE, 0x100);
    set_constant(batch, CONSTANT_OPAQUE, 0xff);
    set_constant(batch, CONSTANT_FULL_COVERAGE, 0xe0);
    set_constant(batch, CONSTANT_WIDEST_DZ, 15);
    set_constant(batch, CONSTANT_PRIMITIVE_LOD, state->primitive_lod_fraction);
    set_constant(batch, CONSTANT_K4, NINE_BITS(state->convert[4]));
    set_constant(batch, CONSTANT_K5, state->convert[5]);
    set_color(batch, CONSTANT_PRIMITIVE, state->primitive_color);
    set_color(batch, CONSTANT_ENVIRONMENT, state->environment_color);
    set_color(batch, CONSTANT_FOG, state->fog_color);
    set_color(batch, CONSTANT_BLEND, state->blend_color);
    for (uint32_t channel = RED; channel <= BLUE; channel++) {
        set_constant(batch, CONSTANT_KEY_CENTER + channel, state->key_center[channel]);
        set_constant(batch, CONSTANT_KEY_SCALE + channel, state->key_scale[channel]);
    }
}

void plan_leftovers(batch_t *batch, const leftovers_t *leftovers)
{
    for (uint32_t channel = 0; channel < CHANNELS; channel++) {
        set_constant(batch, CONSTANT_LEFT_COMBINED + channel, leftovers->combined[channel]);
        set_constant(batch, CONSTANT_LEFT_MEMORY + channel, leftovers->memory[channel]);
        set_constant(batch, CONSTANT_LEFT_FETCHED + channel, leftovers->fetched[channel]);
    }
    set_constant(batch, CONSTANT_LEFT_DZ, leftovers->dz);
}
