#include "host/analysis/dlist/operands.h"

#include <rcpsim/gbi/opcodes.h>

#include <string.h>

enum { VERTEX_BYTES = 16, COMMAND_BYTES = 8 };

list_limits_t list_limits(rcpsim_family_t family, const char *version)
{
    static const list_limits_t limits[RCPSIM_FAMILY_COUNT] = {
        [RCPSIM_FAMILY_S2DEX] = {18, 0, 0, 0, RCPSIM_YIELD_BUFFER_SIZE},
        [RCPSIM_FAMILY_S2DEX2] = {18, 0, 0, 0, RCPSIM_YIELD_BUFFER_SIZE},
        [RCPSIM_FAMILY_FAST3D] = {10, 16, 7, 10, 0},
        [RCPSIM_FAMILY_F3DEX] = {18, 32, 7, 0, RCPSIM_YIELD_BUFFER_SIZE},
        [RCPSIM_FAMILY_F3DEX2] = {18, 32, 7, 0, RCPSIM_YIELD_BUFFER_SIZE},
        [RCPSIM_FAMILY_F3DEX3] = {18, 56, 9, 0, RCPSIM_YIELD_BUFFER_SIZE},
    };
    list_limits_t found = limits[family];
    /* The variants that reject triangles and do not clip them use that room for vertices. */
    if (strstr(version, ".Rej")) {
        found.slots = strstr(version, "F3DLP") || strstr(version, "F3DFLX") ? LIST_SLOTS_MAX : 64;
    }
    return found;
}

list_run_t list_vertex_load(rcpsim_family_t family, uint32_t w0)
{
    switch (family) {
    case RCPSIM_FAMILY_FAST3D: return (list_run_t){list_bits(w0, 16, 4), list_bits(w0, 20, 4) + 1};
    case RCPSIM_FAMILY_F3DEX: return (list_run_t){list_bits(w0, 17, 7), list_bits(w0, 10, 6)};
    default: return (list_run_t){list_bits(w0, 1, 7) - list_bits(w0, 12, 8), list_bits(w0, 12, 8)};
    }
}

/* Commands hold a slot's number times 10 or 2, from their second byte on. */
static uint32_t corners(rcpsim_family_t family, uint32_t word, uint32_t count, uint32_t *slots)
{
    for (uint32_t i = 0; i < count; i++) {
        slots[i] = list_bits(word, 16 - 8 * i, 8) / (family == RCPSIM_FAMILY_FAST3D ? 10 : 2);
    }
    return count;
}

static uint32_t culled_slots(rcpsim_family_t family, const uint32_t words[2], uint32_t *slots)
{
    uint32_t first = list_bits(words[0], 1, 15), last = list_bits(words[1], 1, 15), count = 0;
    if (family == RCPSIM_FAMILY_FAST3D) {
        first = list_bits(words[0], 0, 16) / 40;
        last = (list_bits(words[1], 0, 16) / 40 - 1) % 16;
    }
    do {
        slots[count] = first + count;
    } while (++count < LIST_USES_MAX && first + count <= last);
    return count;
}

static uint32_t snake_slots(const rcpsim_console_t *console, uint32_t address, uint32_t *slots)
{
    enum { LAST = 0x80 };
    uint32_t count = 0;
    for (uint32_t byte = 0; console && !(byte & LAST) && count < LIST_USES_MAX;) {
        address++;
        byte = list_bits(rcpsim_console_read32(console, address & ~3u), 24 - address % 4 * 8, 8);
        slots[count++] = list_bits(byte, 1, 6);
    }
    return count;
}

uint32_t list_vertex_uses(const rcpsim_console_t *console, uint32_t address, rcpsim_family_t family,
                          const uint32_t words[2], uint32_t slots[LIST_USES_MAX])
{
    uint32_t packed = words[list_is_second_generation(family) ? 0 : 1];
    switch (list_operation(family, words[0])) {
    case LIST_TRIANGLE: return corners(family, packed, 3, slots);
    case LIST_LINE: return corners(family, packed, 2, slots);
    case LIST_TWO_TRIANGLES:
    case LIST_QUAD:
        return corners(family, words[0], 3, slots) + corners(family, words[1], 3, slots + 3);
    case LIST_TRIANGLE_SNAKE: return snake_slots(console, address, slots);
    case LIST_CULL_LIST: return culled_slots(family, words, slots);
    case LIST_BRANCH_Z: slots[0] = list_bits(words[0], 1, 11); return 1;
    case LIST_MODIFY_VERTEX: slots[0] = list_bits(words[0], 1, 15); return 1;
    default: return 0;
    }
}

list_matrix_t list_matrix(rcpsim_family_t family, uint32_t w0)
{
    bool second = list_is_second_generation(family);
    bool load = list_bits(w0, second ? 1 : 17, 1), known = family != RCPSIM_FAMILY_F3DEX3;
    return (list_matrix_t){.projection = list_bits(w0, second ? 2 : 16, 1),
                           .push = second ? !list_bits(w0, 0, 1) : list_bits(w0, 18, 1),
                           .multiplies = known && !load,
                           .loads = known && load};
}

uint32_t list_matrices_popped(rcpsim_family_t family, uint32_t w1)
{
    return list_is_second_generation(family) ? w1 / LIST_MATRIX_BYTES : 1;
}

static uint32_t move_memory_bytes(rcpsim_family_t family, uint32_t w0)
{
    return list_is_second_generation(family) ? 8 * (list_bits(w0, 19, 5) + 1)
                                             : list_bits(w0, 0, 16);
}

/* The bytes that each light takes in DMEM. */
static uint32_t light_bytes(rcpsim_family_t family)
{
    return family == RCPSIM_FAMILY_F3DEX3 ? 16 : family == RCPSIM_FAMILY_F3DEX2 ? 24 : 32;
}

static list_move_t move_word(rcpsim_family_t family, uint32_t w0, uint32_t w1)
{
    enum { MATRIX = 0, LIGHT_COUNT = 2, LIGHT_COLOR = 10 };
    uint32_t each = light_bytes(family);
    switch (list_move_word_index(family, w0)) {
    case MATRIX:
        return (list_move_t){.target = family == RCPSIM_FAMILY_F3DEX3 ? LIST_SETS_OTHER
                                                                      : LIST_SETS_PRODUCT};
    case LIGHT_COUNT: {
        /* The first generation counts the ambient light, and F3DEX3 has flags above the count. */
        uint32_t count = list_bits(w1, 0, family == RCPSIM_FAMILY_F3DEX3 ? 8 : 12) / each;
        return (list_move_t){LIST_SETS_LIGHT_COUNT,
                             {0, count - (count && !list_is_second_generation(family))}};
    }
    case LIGHT_COLOR:
        return (list_move_t){LIST_SETS_LIGHTS, {list_move_word_offset(family, w0) / each, 1}};
    default: return (list_move_t){0};
    }
}

static list_move_t first_move_memory(uint32_t index)
{
    enum { VIEWPORT = 0x80, FIRST_LIGHT = 0x86, LAST_LIGHT = 0x94, PRODUCT = 0x98 };
    if (index >= FIRST_LIGHT && index <= LAST_LIGHT) {
        return (list_move_t){LIST_SETS_LIGHTS, {(index - FIRST_LIGHT) / 2, 1}};
    }
    return (list_move_t){.target = index == VIEWPORT  ? LIST_SETS_VIEWPORT
                                   : index >= PRODUCT ? LIST_SETS_PRODUCT
                                                      : LIST_SETS_OTHER};
}

static list_move_t second_move_memory(rcpsim_family_t family, uint32_t w0)
{
    enum { VIEWPORT = 8, LIGHTS = 10, PRODUCT = 14 };
    uint32_t index = list_bits(w0, 0, 8);
    if (index != LIGHTS) {
        return (list_move_t){.target = index == VIEWPORT  ? LIST_SETS_VIEWPORT
                                       : index == PRODUCT ? LIST_SETS_PRODUCT
                                       : index < 4        ? LIST_SETS_MODELVIEW
                                       : index < VIEWPORT ? LIST_SETS_PROJECTION
                                                          : LIST_SETS_OTHER};
    }
    /* The look-at vectors, or F3DEX3's camera, come before the lights. */
    uint32_t each = light_bytes(family), before = family == RCPSIM_FAMILY_F3DEX3 ? 1 : 2;
    uint32_t offset = 8 * list_bits(w0, 8, 8);
    uint32_t first = offset / each > before ? offset / each : before;
    uint32_t end = (offset + move_memory_bytes(family, w0) + each - 1) / each;
    return end > first ? (list_move_t){LIST_SETS_LIGHTS, {first - before, end - first}}
                       : (list_move_t){0};
}

list_move_t list_move(rcpsim_family_t family, uint32_t w0, uint32_t w1)
{
    if (list_operation(family, w0) == LIST_MOVE_WORD) {
        return move_word(family, w0, w1);
    }
    return list_is_second_generation(family) ? second_move_memory(family, w0)
                                             : first_move_memory(list_bits(w0, 16, 8));
}

list_run_t list_other_mode_field(rcpsim_family_t family, uint32_t w0)
{
    list_run_t field = {list_bits(w0, 8, 8), list_bits(w0, 0, 8)};
    if (list_is_second_generation(family)) {
        field.count++;
        field.first = 32 - field.first - (int32_t)field.count;
    }
    return field;
}

uint64_t list_other_mode_bits(rcpsim_family_t family, uint32_t w0)
{
    list_run_t field = list_other_mode_field(family, w0);
    uint64_t bits = (uint32_t)(((1ull << field.count % 64) - 1) << (field.first & 31));
    return list_operation(family, w0) == LIST_OTHER_MODE_HIGH ? bits << 32 : bits;
}

static uint32_t structure_bytes(list_operation_t operation)
{
#define X(name, operation, first, second, bytes) [LIST_##operation] = (bytes),
    static const uint8_t sizes[LIST_OPERATION_COUNT] = {
        [LIST_OBJ_SUB_MATRIX] = 8, RCPSIM_SPRITE_COMMANDS(X) RCPSIM_GEOMETRY_COMMANDS(X)};
#undef X
    return sizes[operation];
}

static list_pointer_t own_pointer(const rcpsim_list_command_t *command, list_operation_t operation,
                                  uint64_t previous)
{
    uint32_t w0 = command->words[0], w1 = command->words[1];
    switch (operation) {
    case LIST_CALL:
    case LIST_BRANCH: return (list_pointer_t){"list", w1, COMMAND_BYTES};
    case LIST_BRANCH_Z: return (list_pointer_t){"list", (uint32_t)previous, COMMAND_BYTES};
    case LIST_SELECT_LIST:
        return (list_pointer_t){"list", w0 << 16 | (previous >> 32 & 0xFFFF), COMMAND_BYTES};
    case LIST_VERTEX:
        return (list_pointer_t){"vertex array", w1,
                                VERTEX_BYTES * list_vertex_load(command->family, w0).count};
    case LIST_MATRIX: return (list_pointer_t){"matrix", w1, structure_bytes(operation)};
    case LIST_MOVE_MEMORY:
        return (list_pointer_t){"data", w1, move_memory_bytes(command->family, w0)};
    case LIST_BG_1CYC ... LIST_OBJ_LOAD_RECTANGLE_R:
        return (list_pointer_t){"structure", w1, structure_bytes(operation)};
    case LIST_DMA_IO:
    case LIST_MEMSET:
    case LIST_RELATIVE_SEGMENT: return (list_pointer_t){"address", w1, 0};
    case LIST_TEXTURE_IMAGE ... LIST_COLOR_IMAGE: return (list_pointer_t){"image", w1, 0};
    default: return (list_pointer_t){0};
    }
}

uint32_t list_pointers(const rcpsim_console_t *console, const rcpsim_list_command_t *command,
                       uint64_t previous, list_pointer_t pointers[LIST_POINTERS_MAX])
{
    enum { IMAGE_IN_LOAD = 4, IMAGE_IN_BACKGROUND = 16 };
    list_operation_t operation = list_operation(command->family, command->words[0]);
    pointers[0] = own_pointer(command, operation, previous);
    bool load = operation >= LIST_OBJ_LOAD && operation <= LIST_OBJ_LOAD_RECTANGLE_R;
    if (!load && operation != LIST_BG_1CYC && operation != LIST_BG_COPY) {
        return pointers[0].what != NULL;
    }
    uint32_t structure = rcpsim_list_resolve(command, command->words[1]) & ~7u;
    uint32_t image = structure + (load ? IMAGE_IN_LOAD : IMAGE_IN_BACKGROUND);
    pointers[1] = (list_pointer_t){"image", rcpsim_console_read32(console, image), 0};
    return 2;
}
