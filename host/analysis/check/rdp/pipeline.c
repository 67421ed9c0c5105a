/* Checks on the combiner and the blender. They work back from the picture, so that an input which
 * is multiplied by zero, or feeds an alpha that nothing reads, is no mistake. */
#include "host/analysis/check/rdp/shadow.h"

#include <rcpsim/util/array.h>

#define USES_TEXELS (USES_TEXEL0 | USES_TEXEL1)
#define USES_FIRST_CYCLE (USES_COMBINED | USES_COMBINED_ALPHA)
#define SHARED_INPUTS USES_TEXEL0, USES_TEXEL1, USES_PRIMITIVE, USES_SHADE, USES_ENVIRONMENT
/* Selectors up to this one mean the same in A as in B. */
#define LAST_SHARED_INPUT 5u
#define ALPHA_ZERO 7u
#define FIRST_RGB_C_ZERO 16u

enum { COLOR_IN, COLOR_MEMORY, COLOR_BLEND, COLOR_FOG };
enum { WEIGHT_IN, WEIGHT_FOG, WEIGHT_SHADE, WEIGHT_ZERO };
enum { SECOND_INVERSE, SECOND_MEMORY, SECOND_ONE, SECOND_ZERO };

/* p * a + m * b */
typedef struct {
    uint32_t p, a, m, b;
} formula_t;

static formula_t blender_formula(const setting_t *modes, unsigned cycle)
{
    unsigned low = 18 - 2 * cycle;
    return (formula_t){field_of(modes, low + 12, 2), field_of(modes, low + 8, 2),
                       field_of(modes, low + 4, 2), field_of(modes, low, 2)};
}

static bool weighs_memory(formula_t formula)
{
    return (formula.p == COLOR_MEMORY && formula.a != WEIGHT_ZERO) ||
           (formula.m == COLOR_MEMORY && formula.b != SECOND_ZERO);
}

static bool weights_sum_to_one(formula_t formula)
{
    return formula.b == SECOND_INVERSE || (formula.a == WEIGHT_ZERO && formula.b == SECOND_ONE);
}

/* With blending off, a formula passes its first colour through. */
static uint32_t formula_uses(formula_t formula, bool blends)
{
    static const uint32_t colors[] = {0, 0, USES_BLEND_COLOR, USES_FOG_COLOR};
    static const uint32_t weights[] = {USES_PIXEL_ALPHA, USES_FOG_COLOR, USES_SHADE, 0};
    if (!blends || (formula.p == formula.m && weights_sum_to_one(formula))) {
        return colors[formula.p];
    }
    return (formula.a == WEIGHT_ZERO ? 0 : colors[formula.p]) | weights[formula.a] |
           (formula.b == SECOND_ZERO ? 0 : colors[formula.m]);
}

static uint32_t check_blender(check_context_t *context, const primitive_t *primitive)
{
    const shadow_t *shadow = context->state;
    const setting_t *modes = &shadow->settings[RDP_OP_SET_OTHER_MODES];
    bool two_cycle = primitive->cycle == RENDER_2CYCLE;
    bool blends = has_mode(shadow, MODE_FORCE_BLEND | MODE_ANTIALIAS);
    formula_t last = blender_formula(modes, two_cycle);
    uint32_t uses = formula_uses(last, blends);

    shadow_flag(context, !blends && last.p != last.m && last.b == SECOND_INVERSE,
                CHECK_BLENDER_DUBIOUS, modes,
                "The blender's formula has no effect: force blend and antialiasing are both off");
    /* Without image read every pixel's coverage overflows, so antialiasing alone never blends. */
    shadow_flag(context,
                has_mode(shadow, MODE_FORCE_BLEND) && weighs_memory(last) &&
                    !has_mode(shadow, MODE_IMAGE_READ),
                CHECK_BLENDER_DUBIOUS, modes,
                "The blender uses memory colour, but image read is off");
    if (two_cycle) {
        formula_t first = blender_formula(modes, 0);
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

    if (has_mode(shadow, MODE_ALPHA_COMPARE)) {
        uses |= USES_PIXEL_ALPHA | (has_mode(shadow, MODE_DITHER_ALPHA) ? 0 : USES_BLEND_COLOR);
    }
    if (has_mode(shadow, MODE_ALPHA_FROM_COVERAGE)) {
        uses &= ~(uint32_t)USES_PIXEL_ALPHA;
    }
    return uses | (has_mode(shadow, MODE_COVERAGE_TIMES_ALPHA) ? USES_PIXEL_ALPHA : 0);
}

/* The inputs of (a - b) * c + d that can change its result. */
static uint32_t rgb_uses(const setting_t *combine, unsigned cycle)
{
    static const uint32_t plain[16] = {USES_COMBINED, SHARED_INPUTS};
    static const uint32_t subtracted[16] = {USES_COMBINED, SHARED_INPUTS, USES_KEY, USES_CONVERT};
    static const uint32_t multipliers[FIRST_RGB_C_ZERO] = {
        USES_COMBINED, SHARED_INPUTS,     USES_KEY,       USES_COMBINED_ALPHA,
        SHARED_INPUTS, USES_LOD_FRACTION, USES_PRIMITIVE, USES_CONVERT};
    uint32_t a = field_of(combine, cycle ? 37 : 52, 4);
    uint32_t b = field_of(combine, cycle ? 24 : 28, 4);
    uint32_t c = field_of(combine, cycle ? 32 : 47, 5);
    uint32_t added = plain[field_of(combine, cycle ? 6 : 15, 3)];
    bool cancels = c >= FIRST_RGB_C_ZERO || (a == b && a <= LAST_SHARED_INPUT) || (a > 7 && b > 7);
    return cancels ? added : added | plain[a] | subtracted[b] | multipliers[c];
}

static uint32_t alpha_uses(const setting_t *combine, unsigned cycle)
{
    static const uint32_t plain[8] = {USES_COMBINED_ALPHA, SHARED_INPUTS};
    static const uint32_t multipliers[8] = {USES_LOD_FRACTION, SHARED_INPUTS, USES_PRIMITIVE};
    uint32_t a = field_of(combine, cycle ? 21 : 44, 3);
    uint32_t b = field_of(combine, cycle ? 3 : 12, 3);
    uint32_t c = field_of(combine, cycle ? 18 : 41, 3);
    uint32_t added = plain[field_of(combine, cycle ? 0 : 9, 3)];
    return c == ALPHA_ZERO || a == b ? added : added | plain[a] | plain[b] | multipliers[c];
}

static uint32_t check_two_cycles(check_context_t *context, uint32_t second)
{
    const shadow_t *shadow = context->state;
    const setting_t *combine = &shadow->settings[RDP_OP_SET_COMBINE];
    bool compares = has_mode(shadow, MODE_ALPHA_COMPARE);
    uint32_t first = (second & USES_COMBINED ? rgb_uses(combine, 0) : 0) |
                     (second & USES_COMBINED_ALPHA || compares ? alpha_uses(combine, 0) : 0);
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

static uint32_t check_combiner(check_context_t *context, const primitive_t *primitive,
                               bool alpha_matters)
{
    const shadow_t *shadow = context->state;
    const setting_t *combine = &shadow->settings[RDP_OP_SET_COMBINE];
    if (shadow_flag(context, !is_set(combine), CHECK_UNSET_STATE, NULL,
                    "Drawing before any combiner is set")) {
        return 0;
    }
    /* 1-cycle mode runs the second cycle's settings. */
    uint32_t uses = rgb_uses(combine, 1) | (alpha_matters ? alpha_uses(combine, 1) : 0);
    if (primitive->cycle == RENDER_2CYCLE) {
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
    const shadow_t *shadow = context->state;
    for (size_t i = 0; i < COUNT_OF(colors); i++) {
        shadow_flag(context, uses & colors[i].use && !is_set(&shadow->settings[colors[i].setter]),
                    CHECK_UNSET_COLOR, &shadow->settings[colors[i].reader],
                    "The %s colour is used, but was never set", colors[i].name);
    }
}

uint32_t check_pixel_pipeline(check_context_t *context, const primitive_t *primitive)
{
    const shadow_t *shadow = context->state;
    uint32_t uses = check_blender(context, primitive);
    uses |= check_combiner(context, primitive, uses & USES_PIXEL_ALPHA);
    shadow_flag(context, primitive->shaded && !(uses & USES_SHADE), CHECK_PRIMITIVE_DUBIOUS,
                &shadow->settings[RDP_OP_SET_COMBINE], "The triangle has shade that nothing uses");
    check_colors_are_set(context, uses);
    return uses | (has_mode(shadow, MODE_KEY) ? USES_KEY : 0);
}
