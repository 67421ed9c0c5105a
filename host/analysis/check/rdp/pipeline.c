/* Checks on the combiner and the blender. They work back from the picture, so that an input which
 * is multiplied by zero, or feeds a colour or alpha that nothing reads, is no mistake. */
#include "host/analysis/check/rdp/shadow.h"

#include <rcpsim/util/array.h>

#define USES_TEXELS (USES_TEXEL0 | USES_TEXEL1)
#define USES_FIRST_CYCLE (USES_COMBINED | USES_COMBINED_ALPHA)

static bool weighs_memory(rcpsim_rdp_blend_t formula)
{
    return (formula.p == RCPSIM_BLEND_MEMORY && formula.a != RCPSIM_BLEND_A_ZERO) ||
           (formula.m == RCPSIM_BLEND_MEMORY && formula.b != RCPSIM_BLEND_B_ZERO);
}

static bool weights_sum_to_one(rcpsim_rdp_blend_t formula)
{
    return formula.b == RCPSIM_BLEND_B_INVERSE ||
           (formula.a == RCPSIM_BLEND_A_ZERO && formula.b == RCPSIM_BLEND_B_ONE);
}

/* With blending off, a formula passes its first colour through. */
static uint32_t formula_uses(rcpsim_rdp_blend_t formula, bool blends)
{
    static const uint32_t colors[] = {0, 0, USES_BLEND_COLOR, USES_FOG_COLOR};
    static const uint32_t weights[] = {USES_PIXEL_ALPHA, USES_FOG_COLOR, USES_SHADE, 0};
    if (!blends || (formula.p == formula.m && weights_sum_to_one(formula))) {
        return colors[formula.p];
    }
    return (formula.a == RCPSIM_BLEND_A_ZERO ? 0 : colors[formula.p]) | weights[formula.a] |
           (formula.b == RCPSIM_BLEND_B_ZERO ? 0 : colors[formula.m]);
}

static bool shows_pixel(rcpsim_rdp_blend_t formula, bool takes_both)
{
    return formula.p == RCPSIM_BLEND_PIXEL || (takes_both && formula.m == RCPSIM_BLEND_PIXEL);
}

/* Whether the combiner's colour can reach the picture. */
static bool color_matters(const rcpsim_rdp_modes_t *modes, bool two_cycle)
{
    bool takes_both = modes->force_blend || modes->antialias || modes->color_on_coverage;
    return modes->key || (shows_pixel(modes->blend[two_cycle], takes_both) &&
                          (!two_cycle || shows_pixel(modes->blend[0], true)));
}

static uint32_t check_blender(check_context_t *context, const checked_primitive_t *primitive)
{
    const rdp_shadow_t *shadow = context->state;
    const rcpsim_site_t *modes = &shadow->settings[RDP_OP_SET_OTHER_MODES];
    bool two_cycle = primitive->cycle == RCPSIM_2CYCLE;
    bool blends = shadow->rdp->modes.force_blend || shadow->rdp->modes.antialias;
    rcpsim_rdp_blend_t last = shadow->rdp->modes.blend[two_cycle];
    uint32_t uses = formula_uses(last, blends);

    shadow_flag(context, !blends && last.p != last.m && last.b == RCPSIM_BLEND_B_INVERSE,
                CHECK_BLENDER_DUBIOUS, modes,
                "The blender's formula has no effect: force blend and antialiasing are both off");
    /* Without image read every pixel's coverage overflows, so antialiasing alone never blends. */
    shadow_flag(
        context,
        shadow->rdp->modes.force_blend && weighs_memory(last) && !shadow->rdp->modes.image_read,
        CHECK_BLENDER_DUBIOUS, modes, "The blender uses memory colour, but image read is off");
    if (two_cycle) {
        rcpsim_rdp_blend_t first = shadow->rdp->modes.blend[0];
        shadow_flag(context, uses & USES_SHADE, CHECK_BLENDER_DUBIOUS, modes,
                    "Shade alpha in the blender's second cycle is that of the next pixel");
        if (!shadow_flag(
                context, weighs_memory(first), CHECK_BLENDER_MISUSE, modes,
                "Memory colour in the blender's first cycle is that of the pixel before")) {
            shadow_flag(
                context, !weights_sum_to_one(first), CHECK_BLENDER_DUBIOUS, modes,
                "The blender's first cycle does not divide, so its weights should sum to 1");
        }
        uses |= formula_uses(first, true);
    }
    shadow_flag(context, uses & USES_SHADE && !primitive->shaded, CHECK_BLENDER_MISUSE, modes,
                "The blender uses shade alpha, but the primitive has no shade");

    if (shadow->rdp->modes.alpha_compare) {
        uses |= USES_PIXEL_ALPHA | (shadow->rdp->modes.dither_alpha_compare ? 0 : USES_BLEND_COLOR);
    }
    if (shadow->rdp->modes.alpha_from_coverage) {
        uses &= ~(uint32_t)USES_PIXEL_ALPHA;
    }
    return uses | (shadow->rdp->modes.coverage_times_alpha ? USES_PIXEL_ALPHA : 0);
}

/* The inputs of (a - b) * c + d that can change its result. */
static uint32_t equation_uses(rcpsim_rdp_equation_t equation, bool of_alpha)
{
    static const uint32_t inputs[RCPSIM_CC_ALPHA_OF] = {
        [RCPSIM_CC_TEXEL0] = USES_TEXEL0,
        [RCPSIM_CC_TEXEL1] = USES_TEXEL1,
        [RCPSIM_CC_PRIMITIVE] = USES_PRIMITIVE,
        [RCPSIM_CC_SHADE] = USES_SHADE,
        [RCPSIM_CC_ENVIRONMENT] = USES_ENVIRONMENT,
        [RCPSIM_CC_KEY_CENTER] = USES_KEY,
        [RCPSIM_CC_KEY_SCALE] = USES_KEY,
        [RCPSIM_CC_K4] = USES_CONVERT,
        [RCPSIM_CC_K5] = USES_CONVERT,
        [RCPSIM_CC_LOD_FRACTION] = USES_LOD_FRACTION,
        [RCPSIM_CC_PRIMITIVE_LOD] = USES_PRIMITIVE,
    };
    const uint8_t sources[] = {equation.d, equation.a, equation.b, equation.c};
    uint32_t uses = 0;
    for (size_t i = 0; i < (rdp_product_is_zero(equation) ? 1 : COUNT_OF(sources)); i++) {
        uint32_t source = sources[i] % RCPSIM_CC_ALPHA_OF;
        uint32_t combined = of_alpha || sources[i] != source ? USES_COMBINED_ALPHA : USES_COMBINED;
        uses |= source == RCPSIM_CC_COMBINED ? combined : inputs[source];
    }
    return uses;
}

static uint32_t check_two_cycles(check_context_t *context, uint32_t second)
{
    const rdp_shadow_t *shadow = context->state;
    const rcpsim_site_t *combine = &shadow->settings[RDP_OP_SET_COMBINE];
    bool compares = shadow->rdp->modes.alpha_compare;
    uint32_t first =
        (second & USES_COMBINED ? equation_uses(shadow->rdp->combiner.rgb[0], false) : 0) |
        (second & USES_COMBINED_ALPHA || compares
             ? equation_uses(shadow->rdp->combiner.alpha[0], true)
             : 0);
    shadow_flag(context, first & USES_FIRST_CYCLE, CHECK_COMBINER_MISUSE, combine,
                "COMBINED in the first of two cycles is the result of the pixel before");
    shadow_flag(context, second & USES_TEXEL1, CHECK_COMBINER_MISUSE, combine,
                "TEXEL1 in the second cycle is texel 0 of the next pixel");
    shadow_flag(context, compares, CHECK_COMBINER_DUBIOUS,
                &shadow->settings[RDP_OP_SET_OTHER_MODES],
                "Alpha compare in 2-cycle mode tests the first cycle's alpha of the next pixel");
    /* By the second cycle the texels have moved along by one. */
    return first | (second & ~(uint32_t)USES_TEXELS) | (second & USES_TEXEL0 ? USES_TEXEL1 : 0) |
           (second & USES_TEXEL1 ? USES_TEXEL0 : 0);
}

static uint32_t check_combiner(check_context_t *context, const checked_primitive_t *primitive,
                               bool alpha_matters)
{
    const rdp_shadow_t *shadow = context->state;
    const rcpsim_site_t *combine = &shadow->settings[RDP_OP_SET_COMBINE];
    if (shadow_flag(context, !shadow->rdp->commands[RDP_OP_SET_COMBINE], CHECK_UNSET_STATE, NULL,
                    "Drawing before any combiner is set")) {
        return 0;
    }
    /* 1-cycle mode runs the second cycle's settings. */
    bool shows_color = color_matters(&shadow->rdp->modes, primitive->cycle == RCPSIM_2CYCLE);
    uint32_t uses = (shows_color ? equation_uses(shadow->rdp->combiner.rgb[1], false) : 0) |
                    (alpha_matters ? equation_uses(shadow->rdp->combiner.alpha[1], true) : 0);
    if (primitive->cycle == RCPSIM_2CYCLE) {
        uses = check_two_cycles(context, uses);
    } else {
        shadow_flag(context, uses & USES_FIRST_CYCLE, CHECK_COMBINER_MISUSE, combine,
                    "COMBINED in 1-cycle mode is the result of the pixel before");
        if (shadow_flag(context, uses & USES_TEXEL1, CHECK_COMBINER_MISUSE, combine,
                        "TEXEL1 in 1-cycle mode is texel 0 of the next pixel")) {
            uses ^= USES_TEXEL1;
            uses |= USES_TEXEL0;
        }
    }
    shadow_flag(context, uses & USES_TEXELS && !primitive->textured, CHECK_COMBINER_MISUSE, combine,
                "The combiner uses a texel, but the primitive has no texture coordinates");
    shadow_flag(context, uses & USES_SHADE && !primitive->shaded, CHECK_COMBINER_MISUSE, combine,
                "The combiner uses shade, but the primitive has none");
    shadow_flag(context, uses & USES_LOD_FRACTION && !primitive->triangle, CHECK_COMBINER_DUBIOUS,
                combine, "The combiner uses the LOD fraction on a rectangle");
    shadow_flag(context, primitive->textured && !(uses & USES_TEXELS), CHECK_COMBINER_DUBIOUS,
                combine, "The primitive is textured, but the combiner uses no texel");
    return uses;
}

static void check_colors_are_set(check_context_t *context, uint32_t uses)
{
    static const struct {
        uint32_t use;
        rdp_opcode_t setter, reader;
        const char *name;
    } colors[] = {
        {USES_PRIMITIVE, RDP_OP_SET_PRIM_COLOR, RDP_OP_SET_COMBINE, "primitive"},
        {USES_ENVIRONMENT, RDP_OP_SET_ENV_COLOR, RDP_OP_SET_COMBINE, "environment"},
        {USES_BLEND_COLOR, RDP_OP_SET_BLEND_COLOR, RDP_OP_SET_OTHER_MODES, "blend"},
        {USES_FOG_COLOR, RDP_OP_SET_FOG_COLOR, RDP_OP_SET_OTHER_MODES, "fog"},
    };
    const rdp_shadow_t *shadow = context->state;
    for (size_t i = 0; i < COUNT_OF(colors); i++) {
        shadow_flag(context, uses & colors[i].use && !shadow->rdp->commands[colors[i].setter],
                    CHECK_UNSET_COLOR, &shadow->settings[colors[i].reader],
                    "The %s colour is used, but was never set", colors[i].name);
    }
}

uint32_t check_pixel_pipeline(check_context_t *context, const checked_primitive_t *primitive)
{
    const rdp_shadow_t *shadow = context->state;
    uint32_t uses = check_blender(context, primitive);
    uses |= check_combiner(context, primitive, uses & USES_PIXEL_ALPHA);
    shadow_flag(context, primitive->shaded && !(uses & USES_SHADE), CHECK_PRIMITIVE_DUBIOUS,
                &shadow->settings[RDP_OP_SET_COMBINE], "The triangle has shade that nothing uses");
    check_colors_are_set(context, uses);
    return uses | (shadow->rdp->modes.key ? USES_KEY : 0);
}
