/* RDP commands as text. A table describes each command's fields; triangles and the combiner, which
 * read better in other shapes, have functions of their own. */
#include "rdp/disasm.h"

#include "rdp/command.h"

#include <stdarg.h>
#include <stdio.h>

typedef enum {
    FIELD_NUMBER,
    FIELD_SIGNED,
    FIELD_PLUS_ONE,
    FIELD_HEX,
    FIELD_WORD_ADDRESS, /* counted in 64-bit words, shown in bytes */
    FIELD_FLAG,         /* shown only when set */
    FIELD_CHOICE,
} field_kind_t;

typedef struct {
    const char *name;
    uint8_t low_bit; /* 64 and up is in the second word */
    uint8_t width;
    uint8_t fraction_bits;
    field_kind_t kind;
    const char *const *choices;
} field_t;

typedef struct {
    char *text;
    size_t length;
} line_t;

/* clang-format off */
#define NUMBER(name, low, width) {name, low, width, 0, FIELD_NUMBER, NULL}
#define FIXED(name, low, width, fraction) {name, low, width, fraction, FIELD_NUMBER, NULL}
#define SIGNED(name, low, width, fraction) {name, low, width, fraction, FIELD_SIGNED, NULL}
#define PLUS_ONE(name, low, width) {name, low, width, 0, FIELD_PLUS_ONE, NULL}
#define HEX(name, low, width) {name, low, width, 0, FIELD_HEX, NULL}
#define WORD_ADDRESS(name, low, width) {name, low, width, 0, FIELD_WORD_ADDRESS, NULL}
#define FLAG(name, bit) {name, bit, 1, 0, FIELD_FLAG, NULL}
#define CHOICE(name, low, width, choices) {name, low, width, 0, FIELD_CHOICE, choices}
#define END {NULL, 0, 0, 0, FIELD_NUMBER, NULL}

static const char *const formats[] = {"rgba", "yuv", "ci", "ia", "i", "5", "6", "7"};
static const char *const sizes[] = {"4", "8", "16", "32"};
static const char *const cycle_types[] = {"1cycle", "2cycle", "copy", "fill"};
static const char *const palettes[] = {"off", "off", "rgba16", "ia16"};
static const char *const samplers[] = {"point", "point", "bilinear", "average"};
static const char *const rgb_dithers[] = {"square", "bayer", "noise", "off"};
static const char *const alpha_dithers[] = {"same", "inverse", "noise", "off"};
static const char *const depth_modes[] = {"opaque", "interpenetrating", "transparent", "decal"};
static const char *const coverage_modes[] = {"clamp", "wrap", "full", "save"};

static const field_t no_fields[] = {END};
static const field_t texture_rectangle[] = {
    NUMBER("tile", 24, 3), FIXED("x0", 12, 12, 2), FIXED("y0", 0, 12, 2), FIXED("x1", 44, 12, 2),
    FIXED("y1", 32, 12, 2), SIGNED("s", 112, 16, 5), SIGNED("t", 96, 16, 5),
    SIGNED("dsdx", 80, 16, 10), SIGNED("dtdy", 64, 16, 10), END};
static const field_t fill_rectangle[] = {
    FIXED("x0", 12, 12, 2), FIXED("y0", 0, 12, 2), FIXED("x1", 44, 12, 2), FIXED("y1", 32, 12, 2),
    END};
static const field_t key_gb[] = {
    FIXED("width_g", 44, 12, 8), NUMBER("center_g", 24, 8), NUMBER("scale_g", 16, 8),
    FIXED("width_b", 32, 12, 8), NUMBER("center_b", 8, 8), NUMBER("scale_b", 0, 8), END};
static const field_t key_r[] = {
    FIXED("width_r", 16, 12, 8), NUMBER("center_r", 8, 8), NUMBER("scale_r", 0, 8), END};
static const field_t convert[] = {
    SIGNED("k0", 45, 9, 0), SIGNED("k1", 36, 9, 0), SIGNED("k2", 27, 9, 0), SIGNED("k3", 18, 9, 0),
    SIGNED("k4", 9, 9, 0), SIGNED("k5", 0, 9, 0), END};
static const field_t scissor[] = {
    FIXED("x0", 44, 12, 2), FIXED("y0", 32, 12, 2), FIXED("x1", 12, 12, 2), FIXED("y1", 0, 12, 2),
    FLAG("interlaced", 25), FLAG("odd", 24), END};
static const field_t prim_depth[] = {HEX("z", 16, 16), HEX("dz", 0, 16), END};
static const field_t other_modes[] = {
    CHOICE("cycle", 52, 2, cycle_types), CHOICE("tlut", 46, 2, palettes),
    CHOICE("sample", 44, 2, samplers), CHOICE("rgb_dither", 38, 2, rgb_dithers),
    CHOICE("alpha_dither", 36, 2, alpha_dithers), CHOICE("z_mode", 10, 2, depth_modes),
    CHOICE("coverage", 8, 2, coverage_modes), FLAG("atomic", 55), FLAG("perspective", 51),
    FLAG("detail", 50), FLAG("sharpen", 49), FLAG("lod", 48), FLAG("filter0", 43),
    FLAG("filter1", 42), FLAG("convert_one", 41), FLAG("key", 40), FLAG("force_blend", 14),
    FLAG("alpha_from_coverage", 13), FLAG("coverage_times_alpha", 12),
    FLAG("color_on_coverage", 7), FLAG("image_read", 6), FLAG("z_update", 5), FLAG("z_compare", 4),
    FLAG("antialias", 3), FLAG("z_from_prim", 2), FLAG("dither_alpha", 1),
    FLAG("alpha_compare", 0), END};
static const field_t tile_range[] = {
    NUMBER("tile", 24, 3), FIXED("s0", 44, 12, 2), FIXED("t0", 32, 12, 2), FIXED("s1", 12, 12, 2),
    FIXED("t1", 0, 12, 2), END};
static const field_t load_block[] = {
    NUMBER("tile", 24, 3), NUMBER("s0", 44, 12), NUMBER("t0", 32, 12), NUMBER("s1", 12, 12),
    HEX("dxt", 0, 12), END};
static const field_t tile[] = {
    NUMBER("tile", 24, 3), CHOICE("format", 53, 3, formats), CHOICE("size", 51, 2, sizes),
    NUMBER("line", 41, 9), WORD_ADDRESS("tmem", 32, 9), NUMBER("palette", 20, 4),
    NUMBER("mask_s", 4, 4), NUMBER("shift_s", 0, 4), NUMBER("mask_t", 14, 4),
    NUMBER("shift_t", 10, 4), FLAG("clamp_s", 9), FLAG("mirror_s", 8), FLAG("clamp_t", 19),
    FLAG("mirror_t", 18), END};
static const field_t color[] = {HEX("color", 0, 32), END};
static const field_t prim_color[] = {
    HEX("color", 0, 32), NUMBER("min_lod", 40, 5), NUMBER("lod_fraction", 32, 8), END};
static const field_t image[] = {
    CHOICE("format", 53, 3, formats), CHOICE("size", 51, 2, sizes), PLUS_ONE("width", 32, 10),
    HEX("address", 0, 24), END};
static const field_t depth_image[] = {HEX("address", 0, 24), END};
static const field_t triangle[] = {
    FLAG("left_major", 55), NUMBER("tile", 48, 3), PLUS_ONE("levels", 51, 3),
    SIGNED("yh", 0, 14, 2), SIGNED("ym", 16, 14, 2), SIGNED("yl", 32, 14, 2), END};
/* clang-format on */

static const struct {
    const char *name;
    const field_t *fields;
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

__attribute__((format(printf, 2, 3))) static void put(line_t *line, const char *format, ...)
{
    size_t room = RDP_TEXT_SIZE - line->length;
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)vsnprintf(line->text + line->length, room, format, arguments);
    va_end(arguments);
    line->length += length < room ? length : room - 1;
}

/* To five decimal places at most. Unlike %g, it does not follow the caller's locale. */
static void put_fixed(line_t *line, int64_t value, unsigned fraction_bits)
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

static void put_field(line_t *line, const field_t *field, const uint64_t *words)
{
    uint64_t word = words[field->low_bit / 64];
    unsigned low_bit = field->low_bit % 64;
    uint32_t value = rdp_field(word, low_bit, field->width);
    if (field->kind != FIELD_FLAG || value) {
        put(line, " %s%s", field->name, field->kind == FIELD_FLAG ? "" : "=");
    }
    switch (field->kind) {
    case FIELD_NUMBER: put_fixed(line, value, field->fraction_bits); break;
    case FIELD_SIGNED:
        put_fixed(line, rdp_signed_field(word, low_bit, field->width), field->fraction_bits);
        break;
    case FIELD_PLUS_ONE: put(line, "%u", value + 1); break;
    case FIELD_HEX: put(line, "0x%0*x", field->width / 4, value); break;
    case FIELD_WORD_ADDRESS: put(line, "0x%03x", value * 8); break;
    case FIELD_CHOICE: put(line, "%s", field->choices[value]); break;
    case FIELD_FLAG: break;
    }
}

static void put_blender(line_t *line, uint64_t word)
{
    static const char *const colors[] = {"in", "memory", "blend", "fog"};
    static const char *const first_weights[] = {"in_a", "fog_a", "shade_a", "0"};
    static const char *const second_weights[] = {"(1-a)", "memory_a", "1", "0"};
    for (unsigned cycle = 0; cycle < 2; cycle++) {
        uint64_t bits = word >> (18 - 2 * cycle);
        put(line, " blend%u=%s*%s+%s*%s", cycle, colors[bits >> 12 & 3],
            first_weights[bits >> 8 & 3], colors[bits >> 4 & 3], second_weights[bits & 3]);
    }
}

static void put_combiner(line_t *line, uint64_t word)
{
#define SHARED "texel0", "texel1", "prim", "shade", "env"
    static const char *const rgb_a[32] = {"combined", SHARED, "1", "noise"};
    static const char *const rgb_b[32] = {"combined", SHARED, "key_center", "k4"};
    static const char *const rgb_c[32] = {
        "combined", SHARED,    "key_scale", "combined_a",   "texel0_a",          "texel1_a",
        "prim_a",   "shade_a", "env_a",     "lod_fraction", "prim_lod_fraction", "k5"};
    static const char *const plain[32] = {"combined", SHARED, "1"};
    static const char *const alpha_c[32] = {"lod_fraction", SHARED, "prim_lod_fraction"};
#undef SHARED
    static const struct {
        const char *before;
        const char *const *inputs;
        uint8_t width, low_bit[2];
    } slots[] = {
        {"(", rgb_a, 4, {52, 37}},    {"-", rgb_b, 4, {28, 24}}, {")*", rgb_c, 5, {47, 32}},
        {"+", plain, 3, {15, 6}},     {"(", plain, 3, {44, 21}}, {"-", plain, 3, {12, 3}},
        {")*", alpha_c, 3, {41, 18}}, {"+", plain, 3, {9, 0}},
    };
    for (unsigned cycle = 0; cycle < 2; cycle++) {
        for (size_t i = 0; i < sizeof slots / sizeof *slots; i++) {
            if (i % 4 == 0) {
                put(line, " %s%u=", i ? "alpha" : "rgb", cycle);
            }
            const char *input =
                slots[i].inputs[rdp_field(word, slots[i].low_bit[cycle], slots[i].width)];
            put(line, "%s%s", slots[i].before, input ? input : "0");
        }
    }
}

/* A word that holds a 16.16 value and its slope. */
static void put_pair(line_t *line, const char *first, const char *second, uint64_t word)
{
    put(line, " %s=", first);
    put_fixed(line, rdp_signed_field(word, 32, 32), 16);
    put(line, " %s=", second);
    put_fixed(line, rdp_signed_field(word, 0, 32), 16);
}

/* Eight words: the whole and the fractional halves of the value and of three slopes. */
static void put_attributes(line_t *line, const char *name, unsigned count, const uint64_t *words)
{
    static const char *const suffixes[] = {"", "_dx", "_de", "_dy"};
    for (unsigned row = 0; row < 4; row++) {
        const uint64_t *whole = words + (row & 1) + (row & 2) * 2;
        put(line, " %s%s", name, suffixes[row]);
        for (unsigned i = 0; i < count; i++) {
            unsigned low_bit = 48 - 16 * i;
            put(line, "%c", i ? ',' : '=');
            put_fixed(line,
                      (int64_t)rdp_signed_field(whole[0], low_bit, 16) * 0x10000 +
                          rdp_field(whole[2], low_bit, 16),
                      16);
        }
    }
}

static void put_triangle(line_t *line, rdp_opcode_t opcode, const uint64_t *words)
{
    put_pair(line, "xh", "dxh", words[2]);
    put_pair(line, "xm", "dxm", words[3]);
    put_pair(line, "xl", "dxl", words[1]);
    words += 4;
    if (opcode & RDP_TRIANGLE_SHADE) {
        put_attributes(line, "rgba", 4, words);
        words += 8;
    }
    if (opcode & RDP_TRIANGLE_TEXTURE) {
        put_attributes(line, "stw", 3, words);
        words += 8;
    }
    if (opcode & RDP_TRIANGLE_DEPTH) {
        put_pair(line, "z", "z_dx", words[0]);
        put_pair(line, "z_de", "z_dy", words[1]);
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
    line_t line = {text, 0};
    rdp_opcode_t opcode = rdp_opcode(words[0]);
    put(&line, "%s", rdp_command_name(words[0]));
    if (!commands[opcode].name) {
        put(&line, " opcode=0x%02x", opcode);
        return;
    }
    for (const field_t *field = commands[opcode].fields; field->name; field++) {
        put_field(&line, field, words);
    }
    if (rdp_is_triangle(opcode)) {
        put_triangle(&line, opcode, words);
    } else if (opcode == RDP_OP_SET_OTHER_MODES) {
        put_blender(&line, words[0]);
    } else if (opcode == RDP_OP_SET_COMBINE) {
        put_combiner(&line, words[0]);
    }
}
