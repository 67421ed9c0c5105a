/* The structures that S2DEX commands point to, as text. */
#include "host/analysis/dlist/line.h"
#include "host/analysis/dlist/opcodes.h"

#include <rcpsim/util/bytes.h>

enum { LOAD_SIZE = 24, SUB_MATRIX_OFFSET = 16, LARGEST_STRUCTURE = 48 };

static double signed_field(const uint8_t *bytes, uint32_t fraction_bits)
{
    return (int16_t)load_be16(bytes) / (double)(1u << fraction_bits);
}

static double unsigned_field(const uint8_t *bytes, uint32_t fraction_bits)
{
    return load_be16(bytes) / (double)(1u << fraction_bits);
}

static void add_flips(char *text, uint32_t flags)
{
    line_add(text, "%s%s", flags & 0x01 ? " flip_s" : "", flags & 0x10 ? " flip_t" : "");
}

static void add_sprite(char *text, const uint8_t *sprite)
{
    line_add(
        text,
        "\nsprite at=(%g, %g) image=%gx%g scale=(%g, %g) format=%s stride=%u tmem=%u palette=%u",
        signed_field(sprite, 2), signed_field(sprite + 8, 2), unsigned_field(sprite + 4, 5),
        unsigned_field(sprite + 12, 5), unsigned_field(sprite + 2, 10),
        unsigned_field(sprite + 10, 10), list_format_name(sprite[20], sprite[21]).text,
        load_be16(sprite + 16), load_be16(sprite + 18), sprite[22]);
    add_flips(text, sprite[23]);
}

static void add_load(char *text, const uint8_t *load)
{
    uint32_t first = load_be16(load + 10);
    uint32_t second = load_be16(load + 12);
    switch (load_be32(load)) {
    case 0x00001033: line_add(text, "\nload block words=%u dxt=%u", first + 1, second); break;
    case 0x00FC1034:
        line_add(text, "\nload tile words=%u rows=%u", (first + 1) / 4, (second + 1) / 4);
        break;
    case 0x00000030: line_add(text, "\nload palette entries=%u", first + 1); break;
    default: line_add(text, "\nload of unknown type 0x%08x", load_be32(load)); break;
    }
    line_add(text, " image=0x%08x tmem=%u sid=%u flag=0x%08x mask=0x%08x", load_be32(load + 4),
             load_be16(load + 8), load_be16(load + 14), load_be32(load + 16), load_be32(load + 20));
}

static void add_translation(char *text, const uint8_t *sub_matrix)
{
    line_add(text, " at=(%g, %g) base_scale=(%g, %g)", signed_field(sub_matrix, 2),
             signed_field(sub_matrix + 2, 2), unsigned_field(sub_matrix + 4, 10),
             unsigned_field(sub_matrix + 6, 10));
}

static void add_matrix(char *text, const uint8_t *matrix)
{
    line_add(text, "\nmatrix");
    for (size_t element = 0; element < 4; element++) {
        line_add(text, " %c=%g", "ABCD"[element],
                 (int32_t)load_be32(matrix + 4 * element) / 65536.0);
    }
    add_translation(text, matrix + SUB_MATRIX_OFFSET);
}

static void add_background(char *text, const uint8_t *background, bool scaled)
{
    line_add(
        text,
        "\nbackground frame=(%g, %g) %gx%g image=0x%08x from=(%g, %g) %gx%g format=%s palette=%u",
        signed_field(background + 4, 2), signed_field(background + 12, 2),
        unsigned_field(background + 6, 2), unsigned_field(background + 14, 2),
        load_be32(background + 16), unsigned_field(background, 5),
        unsigned_field(background + 8, 5), unsigned_field(background + 2, 2),
        unsigned_field(background + 10, 2), list_format_name(background[22], background[23]).text,
        load_be16(background + 24));
    add_flips(text, background[27] & 1);
    if (scaled) {
        line_add(text, " scale=(%g, %g) origin_y=%g", unsigned_field(background + 28, 10),
                 unsigned_field(background + 30, 10), (int32_t)load_be32(background + 32) / 32.0);
    } else {
        uint8_t load = background[21];
        line_add(text, " load=%s strip_words=%u strip_rows=%g",
                 load == 0x33   ? "block"
                 : load == 0xF4 ? "tile"
                                : "unknown",
                 load_be16(background + 28), unsigned_field(background + 30, 2));
    }
}

static void add_structures(char *text, list_operation_t operation, const uint8_t *bytes)
{
    switch (operation) {
    case LIST_BG_1CYC:
    case LIST_BG_COPY: add_background(text, bytes, operation == LIST_BG_1CYC); break;
    case LIST_OBJ_MATRIX: add_matrix(text, bytes); break;
    case LIST_OBJ_SUB_MATRIX:
        line_add(text, "\nsub-matrix");
        add_translation(text, bytes);
        break;
    case LIST_OBJ_LOAD: add_load(text, bytes); break;
    case LIST_OBJ_LOAD_SPRITE ... LIST_OBJ_LOAD_RECTANGLE_R:
        add_load(text, bytes);
        add_sprite(text, bytes + LOAD_SIZE);
        break;
    default: add_sprite(text, bytes); break;
    }
}

void rcpsim_list_describe(const rcpsim_console_t *console, const rcpsim_list_command_t *command,
                          char text[RCPSIM_LIST_TEXT_SIZE])
{
    uint32_t w0 = command->words[0];
    uint32_t w1 = command->words[1];
    snprintf(text, RCPSIM_LIST_TEXT_SIZE, "%s", command->name);
    if (command->family == RCPSIM_FAMILY_RSPQ) {
        line_add(text, " %08x", w0);
        return;
    }
    if (strcmp(command->name, list_operation_name(LIST_HALF_0)) == 0) {
        line_add(text, " sid=%u address_low=0x%04x flag=0x%08x", w0 >> 16 & 0xFF, w0 & 0xFFFF, w1);
        return;
    }
    list_add_fields(text, command->family, w0, w1);

    list_operation_t operation = list_operation(command->family, w0);
    if (operation < LIST_BG_1CYC || operation > LIST_OBJ_LOAD_RECTANGLE_R) {
        return;
    }
    /* DMA drops the low address bits. */
    uint32_t address = rcpsim_list_resolve(command, w1) & ~7u;
    if (address >= RCPSIM_RDRAM_SIZE) {
        line_add(text, "\n0x%06x is outside RDRAM", address);
        return;
    }
    uint8_t bytes[LARGEST_STRUCTURE];
    for (uint32_t offset = 0; offset < sizeof bytes; offset += 4) {
        store_be32(bytes + offset, rcpsim_console_read32(console, address + offset));
    }
    add_structures(text, operation, bytes);
}
