/* The fields of a command's own two words, as text. */
#include "host/analysis/dlist/line.h"
#include "host/analysis/dlist/operands.h"

#include <rcpsim/disasm.h>
#include <rcpsim/util/array.h>

static void add_slots(char *text, rcpsim_family_t family, uint32_t w0, uint32_t w1)
{
    uint32_t slots[LIST_USES_MAX];
    uint32_t count = list_vertex_uses(NULL, 0, family, (uint32_t[]){w0, w1}, slots);
    for (uint32_t i = 0; i + 3 <= count; i += 3) {
        line_add(text, " (%u, %u, %u)", slots[i], slots[i + 1], slots[i + 2]);
    }
}

static void add_vertices(char *text, rcpsim_family_t family, uint32_t w0, uint32_t w1)
{
    list_run_t load = list_vertex_load(family, w0);
    line_add(text, " address=0x%08x count=%u first=%d", w1, load.count, load.first);
}

static void add_matrix(char *text, rcpsim_family_t family, uint32_t w0, uint32_t w1)
{
    list_matrix_t matrix = list_matrix(family, w0);
    line_add(text, " address=0x%08x %s", w1, matrix.projection ? "projection" : "modelview");
    if (matrix.loads || matrix.multiplies) {
        line_add(text, " %s%s", matrix.loads ? "load" : "multiply", matrix.push ? " push" : "");
    } else {
        line_add(text, " flags=0x%x", list_bits(w0, 0, 8));
    }
}

static void add_other_mode(char *text, rcpsim_family_t family, uint32_t w0, uint32_t w1)
{
    list_run_t field = list_other_mode_field(family, w0);
    line_add(text, " shift=%d length=%u bits=0x%08x", field.first, field.count, w1);
}

static void add_render_mode(char *text, uint32_t mode)
{
    static const char *const flags[] = {"NOTXCLAMP",    "XLU",          "ANTIALIAS", "BILERP",
                                        "SHRINKSIZE_1", "SHRINKSIZE_2", "WIDEN"};
    line_add(text, " mode=0x%02x", mode);
    for (uint32_t bit = 0; bit < COUNT_OF(flags); bit++) {
        if (list_bits(mode, bit, 1)) {
            line_add(text, " %s", flags[bit]);
        }
    }
}

static void add_image(char *text, uint32_t w0, uint32_t w1)
{
    line_add(text, " address=0x%08x format=%s width=%u", w1,
             list_format_name(list_bits(w0, 21, 3), list_bits(w0, 19, 2)).text,
             list_bits(w0, 0, 12) + 1);
}

static void add_rdp_fields(char *text, uint32_t w0, uint32_t w1)
{
    uint64_t words[RCPSIM_RDP_COMMAND_WORDS_MAX] = {(uint64_t)w0 << 32 | w1};
    char line[RCPSIM_RDP_TEXT_SIZE];
    rcpsim_rdp_disassemble(words, line);
    const char *fields = line + strlen(rcpsim_rdp_command_name(words[0]));
    fields += strspn(fields, " ");
    if (*fields) {
        line_add(text, " %s", fields);
    }
}

list_format_name_t list_format_name(uint32_t format, uint32_t size)
{
    static const char *const formats[] = {"RGBA", "YUV", "CI", "IA", "I"};
    list_format_name_t name;
    if (format < COUNT_OF(formats) && size < 4) {
        snprintf(name.text, sizeof name.text, "%s%u", formats[format], 4u << size);
    } else {
        snprintf(name.text, sizeof name.text, "(%u,%u)", format, size);
    }
    return name;
}

void list_add_fields(char *text, rcpsim_family_t family, uint32_t w0, uint32_t w1)
{
    bool second = list_is_second_generation(family);
    list_operation_t operation = list_operation(family, w0);
    switch (operation) {
    case LIST_SP_NOOP:
    case LIST_END:
    case LIST_FLUSH:
    case LIST_POP_MATRIX: break;
    case LIST_NOOP: line_add(text, " tag=0x%08x", w1); break;
    case LIST_CALL:
    case LIST_BRANCH:
    case LIST_BG_1CYC ... LIST_OBJ_LOAD_RECTANGLE_R:
    case LIST_DEPTH_IMAGE: line_add(text, " address=0x%08x", w1); break;
    case LIST_SELECT_LIST:
        line_add(text, " %s address_high=0x%04x mask=0x%08x",
                 list_bits(w0, 16, 8) ? "branch" : "call", list_bits(w0, 0, 16), w1);
        break;
    case LIST_CULL_LIST: {
        uint32_t scale = family == RCPSIM_FAMILY_FAST3D ? 40 : 2;
        line_add(text, " first=%u %s=%u", list_bits(w0, 0, 16) / scale,
                 family == RCPSIM_FAMILY_FAST3D ? "end" : "last", list_bits(w1, 0, 16) / scale);
        break;
    }
    case LIST_BRANCH_Z: line_add(text, " vertex=%u z=0x%08x", list_bits(w0, 1, 11), w1); break;
    case LIST_LOAD_UCODE:
        line_add(text, " text=0x%08x data_size=0x%x", w1, list_bits(w0, 0, 16) + 1);
        break;
    case LIST_MOVE_WORD:
        line_add(text, " index=%u offset=0x%x value=0x%08x", list_move_word_index(family, w0),
                 list_move_word_offset(family, w0), w1);
        break;
    case LIST_SEGMENT:
    case LIST_RELATIVE_SEGMENT:
        line_add(text, " segment=%u base=0x%08x", list_move_word_offset(family, w0) / 4, w1);
        break;
    case LIST_SET_STATUS:
        line_add(text, " sid=%u value=0x%08x", list_move_word_offset(family, w0), w1);
        break;
    case LIST_OTHER_MODE_LOW:
    case LIST_OTHER_MODE_HIGH: add_other_mode(text, family, w0, w1); break;
    case LIST_HALF_1:
    case LIST_HALF_2:
    case LIST_HALF_CONTINUE: line_add(text, " value=0x%08x", w1); break;
    case LIST_OBJ_RENDER_MODE: add_render_mode(text, w1); break;
    case LIST_MATRIX: add_matrix(text, family, w0, w1); break;
    case LIST_MOVE_MEMORY:
        line_add(text, " address=0x%08x index=0x%02x", w1, list_bits(w0, second ? 0 : 16, 8));
        break;
    case LIST_VERTEX: add_vertices(text, family, w0, w1); break;
    case LIST_MODIFY_VERTEX:
        line_add(text, " vertex=%u offset=0x%x value=0x%08x", list_bits(w0, 1, 15),
                 list_bits(w0, 16, 8), w1);
        break;
    case LIST_TRIANGLE:
    case LIST_TWO_TRIANGLES:
    case LIST_QUAD: add_slots(text, family, w0, w1); break;
    case LIST_TEXTURE:
        line_add(text, " %s tile=%u levels=%u scale=(%g, %g)", list_bits(w0, 0, 8) ? "on" : "off",
                 list_bits(w0, 8, 3), list_bits(w0, 11, 3), list_bits(w1, 16, 16) / 65536.0,
                 list_bits(w1, 0, 16) / 65536.0);
        break;
    case LIST_GEOMETRY_MODE:
        line_add(text, " clear=0x%06x set=0x%08x", list_bits(~w0, 0, 24), w1);
        break;
    case LIST_SET_GEOMETRY_MODE:
    case LIST_CLEAR_GEOMETRY_MODE: line_add(text, " bits=0x%08x", w1); break;
    case LIST_MEMSET: line_add(text, " address=0x%08x size=0x%x", w1, list_bits(w0, 0, 24)); break;
    case LIST_TEXTURE_RECTANGLE:
    case LIST_TEXTURE_RECTANGLE_FLIP:
        line_add(text, " tile=%u (%g, %g)-(%g, %g)", list_bits(w1, 24, 3),
                 list_bits(w1, 12, 12) / 4.0, list_bits(w1, 0, 12) / 4.0,
                 list_bits(w0, 12, 12) / 4.0, list_bits(w0, 0, 12) / 4.0);
        break;
    case LIST_TEXTURE_IMAGE:
    case LIST_COLOR_IMAGE: add_image(text, w0, w1); break;
    case LIST_LOAD_SYNC ... LIST_COMBINE: add_rdp_fields(text, w0, w1); break;
    default: line_add(text, " %08x %08x", w0, w1); break;
    }
}

void rcpsim_list_disassemble(rcpsim_family_t family, uint32_t w0, uint32_t w1,
                             char text[RCPSIM_LIST_TEXT_SIZE])
{
    const char *name = rcpsim_list_command_name(family, w0);
    snprintf(text, RCPSIM_LIST_TEXT_SIZE, "%s", name ? name : "unknown");
    list_add_fields(text, family, w0, w1);
}
