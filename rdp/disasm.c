/* RDP commands as text. A table says how to show each command's fields; triangles and the combiner,
 * which read better in other shapes, have functions of their own. */
#include "rdp/disasm.h"

#include "rdp/state.h"

#include <stdarg.h>
#include <stdio.h>

typedef enum {
    FIELD_NUMBER,
    FIELD_PLUS_ONE,
    FIELD_HEX,
    FIELD_WORD_ADDRESS, /* counted in 64-bit words, shown in bytes */
    FIELD_FLAG,         /* shown only when set */
    FIELD_CHOICE,
} field_style_t;

typedef struct {
    const char *name;
    rdp_field_t bits;
    uint8_t fraction_bits;
    field_style_t style;
    const char *const *choices;
} shown_field_t;

typedef struct {
    char *text;
    size_t length;
} command_text_t;

/* clang-format off */
#define NUMBER(name, field) {name, RDP_##field, 0, FIELD_NUMBER, NULL}
#define FIXED(name, field, fraction) {name, RDP_##field, fraction, FIELD_NUMBER, NULL}
#define PLUS_ONE(name, field) {name, RDP_##field, 0, FIELD_PLUS_ONE, NULL}
#define HEX(name, field) {name, RDP_##field, 0, FIELD_HEX, NULL}
#define WORD_ADDRESS(name, field) {name, RDP_##field, 0, FIELD_WORD_ADDRESS, NULL}
#define FLAG(name, field) {name, RDP_##field, 0, FIELD_FLAG, NULL}
#define CHOICE(name, field, choices) {name, RDP_##field, 0, FIELD_CHOICE, choices}
#define END {0}

static const char *const formats[] = {"rgba", "yuv", "ci", "ia", "i", "5", "6", "7"};
static const char *const sizes[] = {"4", "8", "16", "32"};
static const char *const cycle_types[] = {"1cycle", "2cycle", "copy", "fill"};
static const char *const palettes[] = {"off", "off", "rgba16", "ia16"};
static const char *const samplers[] = {"point", "point", "bilinear", "average"};
static const char *const rgb_dithers[] = {"square", "bayer", "noise", "off"};
static const char *const alpha_dithers[] = {"same", "inverse", "noise", "off"};
static const char *const depth_modes[] = {"opaque", "interpenetrating", "transparent", "decal"};
static const char *const coverage_modes[] = {"clamp", "wrap", "full", "save"};

static const shown_field_t no_fields[] = {END};
static const shown_field_t texture_rectangle[] = {
    NUMBER("tile", TILE), FIXED("x0", RECT_LEFT, 2), FIXED("y0", RECT_TOP, 2),
    FIXED("x1", RECT_RIGHT, 2), FIXED("y1", RECT_BOTTOM, 2), FIXED("s", RECT_S, 5),
    FIXED("t", RECT_T, 5), FIXED("dsdx", RECT_DSDX, 10), FIXED("dtdy", RECT_DTDY, 10), END};
static const shown_field_t fill_rectangle[] = {
    FIXED("x0", RECT_LEFT, 2), FIXED("y0", RECT_TOP, 2), FIXED("x1", RECT_RIGHT, 2),
    FIXED("y1", RECT_BOTTOM, 2), END};
static const shown_field_t key_gb[] = {
    FIXED("width_g", KEY_WIDTH_G, 8), NUMBER("center_g", KEY_CENTER_G),
    NUMBER("scale_g", KEY_SCALE_G), FIXED("width_b", KEY_WIDTH_B, 8),
    NUMBER("center_b", KEY_CENTER_B), NUMBER("scale_b", KEY_SCALE_B), END};
static const shown_field_t key_r[] = {
    FIXED("width_r", KEY_WIDTH_R, 8), NUMBER("center_r", KEY_CENTER_R),
    NUMBER("scale_r", KEY_SCALE_R), END};
static const shown_field_t convert[] = {
    NUMBER("k0", CONVERT_K0), NUMBER("k1", CONVERT_K1), NUMBER("k2", CONVERT_K2),
    NUMBER("k3", CONVERT_K3), NUMBER("k4", CONVERT_K4), NUMBER("k5", CONVERT_K5), END};
static const shown_field_t scissor[] = {
    FIXED("x0", SCISSOR_LEFT, 2), FIXED("y0", SCISSOR_TOP, 2), FIXED("x1", SCISSOR_RIGHT, 2),
    FIXED("y1", SCISSOR_BOTTOM, 2), FLAG("interlaced", SCISSOR_INTERLACED),
    FLAG("odd", SCISSOR_KEEP_ODD), END};
static const shown_field_t prim_depth[] = {HEX("z", PRIM_Z), HEX("dz", PRIM_DZ), END};
static const shown_field_t other_modes[] = {
    CHOICE("cycle", CYCLE_TYPE, cycle_types), CHOICE("tlut", TLUT_MODE, palettes),
    CHOICE("sample", SAMPLE_MODE, samplers), CHOICE("rgb_dither", RGB_DITHER, rgb_dithers),
    CHOICE("alpha_dither", ALPHA_DITHER, alpha_dithers), CHOICE("z_mode", Z_MODE, depth_modes),
    CHOICE("coverage", COVERAGE_MODE, coverage_modes), FLAG("atomic", ATOMIC),
    FLAG("perspective", PERSPECTIVE), FLAG("detail", DETAIL), FLAG("sharpen", SHARPEN),
    FLAG("lod", LOD), FLAG("filter0", FILTER0), FLAG("filter1", FILTER1),
    FLAG("convert_one", CONVERT_ONE), FLAG("key", KEY), FLAG("force_blend", FORCE_BLEND),
    FLAG("alpha_from_coverage", ALPHA_FROM_COVERAGE),
    FLAG("coverage_times_alpha", COVERAGE_TIMES_ALPHA),
    FLAG("color_on_coverage", COLOR_ON_COVERAGE), FLAG("image_read", IMAGE_READ),
    FLAG("z_update", Z_UPDATE), FLAG("z_compare", Z_COMPARE), FLAG("antialias", ANTIALIAS),
    FLAG("z_from_prim", Z_FROM_PRIMITIVE), FLAG("dither_alpha", DITHER_ALPHA_COMPARE),
    FLAG("alpha_compare", ALPHA_COMPARE), END};
static const shown_field_t tile_range[] = {
    NUMBER("tile", TILE), FIXED("s0", S_LOW, 2), FIXED("t0", T_LOW, 2), FIXED("s1", S_HIGH, 2),
    FIXED("t1", T_HIGH, 2), END};
static const shown_field_t load_block[] = {
    NUMBER("tile", TILE), NUMBER("s0", S_LOW), NUMBER("t0", T_LOW), NUMBER("s1", S_HIGH),
    HEX("dxt", BLOCK_DXT), END};
static const shown_field_t tile[] = {
    NUMBER("tile", TILE), CHOICE("format", FORMAT, formats), CHOICE("size", SIZE, sizes),
    NUMBER("line", TILE_LINE), WORD_ADDRESS("tmem", TILE_TMEM), NUMBER("palette", TILE_PALETTE),
    NUMBER("mask_s", TILE_MASK_S), NUMBER("shift_s", TILE_SHIFT_S), NUMBER("mask_t", TILE_MASK_T),
    NUMBER("shift_t", TILE_SHIFT_T), FLAG("clamp_s", TILE_CLAMP_S), FLAG("mirror_s", TILE_MIRROR_S),
    FLAG("clamp_t", TILE_CLAMP_T), FLAG("mirror_t", TILE_MIRROR_T), END};
static const shown_field_t color[] = {HEX("color", COLOR), END};
static const shown_field_t prim_color[] = {
    HEX("color", COLOR), NUMBER("min_lod", PRIM_MIN_LOD), NUMBER("lod_fraction", PRIM_LOD_FRACTION),
    END};
static const shown_field_t image[] = {
    CHOICE("format", FORMAT, formats), CHOICE("size", SIZE, sizes),
    PLUS_ONE("width", IMAGE_LAST_COLUMN), HEX("address", IMAGE_ADDRESS), END};
static const shown_field_t depth_image[] = {HEX("address", IMAGE_ADDRESS), END};
static const shown_field_t triangle[] = {
    FLAG("left_major", TRI_LEFT_MAJOR), NUMBER("tile", TRI_TILE), PLUS_ONE("levels", TRI_MOST_LEVEL),
    FIXED("yh", TRI_YH, 2), FIXED("ym", TRI_YM, 2), FIXED("yl", TRI_YL, 2),
    FIXED("xh", TRI_XH, 16), FIXED("dxh", TRI_DXH, 16), FIXED("xm", TRI_XM, 16),
    FIXED("dxm", TRI_DXM, 16), FIXED("xl", TRI_XL, 16), FIXED("dxl", TRI_DXL, 16), END};
static const shown_field_t triangle_depth[] = {
    FIXED("z", TRI_Z, 16), FIXED("z_dx", TRI_DZDX, 16), FIXED("z_de", TRI_DZDE, 16),
    FIXED("z_dy", TRI_DZDY, 16), END};
/* clang-format on */

static const struct {
    const char *name;
    const shown_field_t *fields;
} commands[RDP_OP_COUNT] = {
    [RDP_OP_NOP] = {"NOP", no_fields},
    [RDP_OP_TRIANGLE] = {"TRIANGLE", triangle},
    {"TRIANGLE_Z", triangle},
    {"TRIANGLE_TEX", triangle},
    {"TRIANGLE_TEX_Z", triangle},
    {"TRIANGLE_SHADE", triangle},
    {"TRIANGLE_SHADE_Z", triangle},
    {"TRIANGLE_SHADE_TEX", triangle},
    {"TRIANGLE_SHADE_TEX_Z", triangle},
    [RDP_OP_TEXTURE_RECTANGLE] = {"TEXTURE_RECTANGLE", texture_rectangle},
    [RDP_OP_TEXTURE_RECTANGLE_FLIP] = {"TEXTURE_RECTANGLE_FLIP", texture_rectangle},
    [RDP_OP_SYNC_LOAD] = {"SYNC_LOAD", no_fields},
    [RDP_OP_SYNC_PIPE] = {"SYNC_PIPE", no_fields},
    [RDP_OP_SYNC_TILE] = {"SYNC_TILE", no_fields},
    [RDP_OP_SYNC_FULL] = {"SYNC_FULL", no_fields},
    [RDP_OP_SET_KEY_GB] = {"SET_KEY_GB", key_gb},
    [RDP_OP_SET_KEY_R] = {"SET_KEY_R", key_r},
    [RDP_OP_SET_CONVERT] = {"SET_CONVERT", convert},
    [RDP_OP_SET_SCISSOR] = {"SET_SCISSOR", scissor},
    [RDP_OP_SET_PRIM_DEPTH] = {"SET_PRIM_DEPTH", prim_depth},
    [RDP_OP_SET_OTHER_MODES] = {"SET_OTHER_MODES", other_modes},
    [RDP_OP_LOAD_TLUT] = {"LOAD_TLUT", tile_range},
    [RDP_OP_SET_TILE_SIZE] = {"SET_TILE_SIZE", tile_range},
    [RDP_OP_LOAD_BLOCK] = {"LOAD_BLOCK", load_block},
    [RDP_OP_LOAD_TILE] = {"LOAD_TILE", tile_range},
    [RDP_OP_SET_TILE] = {"SET_TILE", tile},
    [RDP_OP_FILL_RECTANGLE] = {"FILL_RECTANGLE", fill_rectangle},
    [RDP_OP_SET_FILL_COLOR] = {"SET_FILL_COLOR", color},
    [RDP_OP_SET_FOG_COLOR] = {"SET_FOG_COLOR", color},
    [RDP_OP_SET_BLEND_COLOR] = {"SET_BLEND_COLOR", color},
    [RDP_OP_SET_PRIM_COLOR] = {"SET_PRIM_COLOR", prim_color},
    [RDP_OP_SET_ENV_COLOR] = {"SET_ENV_COLOR", color},
    [RDP_OP_SET_COMBINE] = {"SET_COMBINE", no_fields},
    [RDP_OP_SET_TEXTURE_IMAGE] = {"SET_TEXTURE_IMAGE", image},
    [RDP_OP_SET_DEPTH_IMAGE] = {"SET_DEPTH_IMAGE", depth_image},
    [RDP_OP_SET_COLOR_IMAGE] = {"SET_COLOR_IMAGE", image},
};

__attribute__((format(printf, 2, 3))) static void put(command_text_t *line, const char *format, ...)
{
    size_t room = RDP_TEXT_SIZE - line->length;
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)vsnprintf(line->text + line->length, room, format, arguments);
    va_end(arguments);
    line->length += length < room ? length : room - 1;
}

/* To five decimal places at most. Unlike %g, it does not follow the caller's locale. */
static void put_fixed(command_text_t *line, int64_t value, unsigned fraction_bits)
{
    uint64_t scaled = (uint64_t)(value < 0 ? -value : value) * 100000;
    scaled = (scaled + (1u << fraction_bits >> 1)) >> fraction_bits;
    put(line, "%s%u", value < 0 ? "-" : "", (unsigned)(scaled / 100000));
    unsigned fraction = (unsigned)(scaled % 100000);
    if (fraction) {
        int digits = 5;
        for (; fraction % 10 == 0; fraction /= 10) {
            digits--;
        }
        put(line, ".%0*u", digits, fraction);
    }
}

static void put_fields(command_text_t *line, const shown_field_t *field, const uint64_t *words)
{
    for (; field->name; field++) {
        int64_t value = rdp_get(words, field->bits);
        if (field->style != FIELD_FLAG || value) {
            put(line, " %s%s", field->name, field->style == FIELD_FLAG ? "" : "=");
        }
        switch (field->style) {
        case FIELD_NUMBER: put_fixed(line, value, field->fraction_bits); break;
        case FIELD_PLUS_ONE: put_fixed(line, value + 1, 0); break;
        case FIELD_HEX:
            put(line, "0x%0*x", (int)RDP_FIELD_WIDTH(field->bits) / 4, (unsigned)value);
            break;
        case FIELD_WORD_ADDRESS: put(line, "0x%03x", (unsigned)value * 8); break;
        case FIELD_CHOICE: put(line, "%s", field->choices[value]); break;
        case FIELD_FLAG: break;
        }
    }
}

static void put_blender(command_text_t *line, uint64_t word)
{
    static const char *const colors[] = {"in", "memory", "blend", "fog"};
    static const char *const first_weights[] = {"in_a", "fog_a", "shade_a", "0"};
    static const char *const second_weights[] = {"(1-a)", "memory_a", "1", "0"};
    for (unsigned cycle = 0; cycle < 2; cycle++) {
        rcpsim_rdp_blend_t blend = rdp_modes_of(word).blend[cycle];
        put(line, " blend%u=%s*%s+%s*%s", cycle, colors[blend.p], first_weights[blend.a],
            colors[blend.m], second_weights[blend.b]);
    }
}

static void put_equation(command_text_t *line, const char *name, unsigned cycle,
                         rcpsim_rdp_equation_t equation)
{
    static const char *const inputs[] = {
        "combined",  "texel0", "texel1", "prim",         "shade",
        "env",       "1",      "0",      "noise",        "key_center",
        "key_scale", "k4",     "k5",     "lod_fraction", "prim_lod_fraction"};
    put(line, " %s%u=(%s-%s)*%s%s+%s", name, cycle, inputs[equation.a], inputs[equation.b],
        inputs[equation.c % RCPSIM_CC_ALPHA_OF], equation.c & RCPSIM_CC_ALPHA_OF ? "_a" : "",
        inputs[equation.d]);
}

static void put_combiner(command_text_t *line, uint64_t word)
{
    rcpsim_rdp_combiner_t combiner = rdp_combiner_of(word);
    for (unsigned cycle = 0; cycle < 2; cycle++) {
        put_equation(line, "rgb", cycle, combiner.rgb[cycle]);
        put_equation(line, "alpha", cycle, combiner.alpha[cycle]);
    }
}

/* `names` has a letter for each attribute. */
static void put_attributes(command_text_t *line, const char *names, const uint64_t *part)
{
    static const char *const suffixes[RDP_TERMS] = {"", "_dx", "_de", "_dy"};
    for (rdp_term_t term = 0; term < RDP_TERMS; term++) {
        put(line, " %s%s", names, suffixes[term]);
        for (unsigned i = 0; names[i]; i++) {
            put(line, "%c", i ? ',' : '=');
            put_fixed(line, rdp_attribute(part, term, i), 16);
        }
    }
}

static void put_triangle_parts(command_text_t *line, rdp_opcode_t opcode, const uint64_t *words)
{
    if (opcode & RDP_TRIANGLE_SHADE) {
        put_attributes(line, "rgba", words + rdp_triangle_part(opcode, RDP_TRIANGLE_SHADE));
    }
    if (opcode & RDP_TRIANGLE_TEXTURE) {
        put_attributes(line, "stw", words + rdp_triangle_part(opcode, RDP_TRIANGLE_TEXTURE));
    }
    if (opcode & RDP_TRIANGLE_DEPTH) {
        put_fields(line, triangle_depth, words + rdp_triangle_part(opcode, RDP_TRIANGLE_DEPTH));
    }
}

uint32_t rdp_command_words(uint64_t first_word)
{
    return rdp_opcode_length(rdp_opcode(first_word));
}

const char *rdp_command_name(uint64_t first_word)
{
    const char *name = commands[rdp_opcode(first_word)].name;
    return name ? name : "UNKNOWN";
}

void rdp_disassemble(const uint64_t *words, char text[RDP_TEXT_SIZE])
{
    command_text_t line = {text, 0};
    rdp_opcode_t opcode = rdp_opcode(words[0]);
    put(&line, "%s", rdp_command_name(words[0]));
    if (!commands[opcode].name) {
        put(&line, " opcode=0x%02x", opcode);
        return;
    }
    put_fields(&line, commands[opcode].fields, words);
    if (rdp_is_triangle(opcode)) {
        put_triangle_parts(&line, opcode, words);
    } else if (opcode == RDP_OP_SET_OTHER_MODES) {
        put_blender(&line, words[0]);
    } else if (opcode == RDP_OP_SET_COMBINE) {
        put_combiner(&line, words[0]);
    }
}
