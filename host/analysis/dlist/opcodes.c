#include "host/analysis/dlist/opcodes.h"

#include <rcpsim/dlist.h>

enum { MOVE_WORD_SEGMENT = 6, MOVE_WORD_STATUS = 8, SUB_MATRIX_INDEX = 2 };

#define RDP_OPCODES                                                                            \
    [0xE4] = LIST_TEXTURE_RECTANGLE, [0xE5] = LIST_TEXTURE_RECTANGLE_FLIP,                     \
    [0xE6] = LIST_LOAD_SYNC, [0xE7] = LIST_PIPE_SYNC, [0xE8] = LIST_TILE_SYNC,                 \
    [0xE9] = LIST_FULL_SYNC, [0xEA] = LIST_KEY_GB, [0xEB] = LIST_KEY_R, [0xEC] = LIST_CONVERT, \
    [0xED] = LIST_SCISSOR, [0xEE] = LIST_PRIM_DEPTH, [0xEF] = LIST_OTHER_MODES,                \
    [0xF0] = LIST_LOAD_TLUT, [0xF2] = LIST_TILE_SIZE, [0xF3] = LIST_LOAD_BLOCK,                \
    [0xF4] = LIST_LOAD_TILE, [0xF5] = LIST_TILE, [0xF6] = LIST_FILL_RECTANGLE,                 \
    [0xF7] = LIST_FILL_COLOR, [0xF8] = LIST_FOG_COLOR, [0xF9] = LIST_BLEND_COLOR,              \
    [0xFA] = LIST_PRIM_COLOR, [0xFB] = LIST_ENV_COLOR, [0xFC] = LIST_COMBINE,                  \
    [0xFD] = LIST_TEXTURE_IMAGE, [0xFE] = LIST_DEPTH_IMAGE, [0xFF] = LIST_COLOR_IMAGE

#define FIRST_GENERATION                                                                   \
    [0x00] = LIST_SP_NOOP, [0x06] = LIST_CALL, [0xB3] = LIST_HALF_2, [0xB4] = LIST_HALF_1, \
    [0xB8] = LIST_END, [0xB9] = LIST_OTHER_MODE_LOW, [0xBA] = LIST_OTHER_MODE_HIGH,        \
    [0xBC] = LIST_MOVE_WORD, [0xC0] = LIST_NOOP, RDP_OPCODES

#define FIRST_GENERATION_3D                                                                    \
    [0x01] = LIST_MATRIX, [0x03] = LIST_MOVE_MEMORY, [0x04] = LIST_VERTEX, [0xB5] = LIST_LINE, \
    [0xB6] = LIST_CLEAR_GEOMETRY_MODE, [0xB7] = LIST_SET_GEOMETRY_MODE, [0xBB] = LIST_TEXTURE, \
    [0xBD] = LIST_POP_MATRIX, [0xBE] = LIST_CULL_LIST, [0xBF] = LIST_TRIANGLE, FIRST_GENERATION

#define SECOND_GENERATION                                                                         \
    [0x00] = LIST_NOOP, [0xDB] = LIST_MOVE_WORD, [0xDD] = LIST_LOAD_UCODE, [0xDE] = LIST_CALL,    \
    [0xDF] = LIST_END, [0xE0] = LIST_SP_NOOP, [0xE1] = LIST_HALF_1, [0xE2] = LIST_OTHER_MODE_LOW, \
    [0xE3] = LIST_OTHER_MODE_HIGH, [0xF1] = LIST_HALF_2, RDP_OPCODES

#define SECOND_GENERATION_3D                                                                   \
    [0x01] = LIST_VERTEX, [0x02] = LIST_MODIFY_VERTEX, [0x03] = LIST_CULL_LIST,                \
    [0x04] = LIST_BRANCH_Z, [0x05] = LIST_TRIANGLE, [0x06] = LIST_TWO_TRIANGLES,               \
    [0x07] = LIST_QUAD, [0xD6] = LIST_DMA_IO, [0xD7] = LIST_TEXTURE, [0xD8] = LIST_POP_MATRIX, \
    [0xD9] = LIST_GEOMETRY_MODE, [0xDA] = LIST_MATRIX, [0xDC] = LIST_MOVE_MEMORY,              \
    SECOND_GENERATION

static const uint8_t OPERATIONS[RCPSIM_FAMILY_COUNT][256] = {
    [RCPSIM_FAMILY_S2DEX] = {[0x01] = LIST_BG_1CYC,
                             [0x02] = LIST_BG_COPY,
                             [0x03] = LIST_OBJ_RECTANGLE,
                             [0x04] = LIST_OBJ_SPRITE,
                             [0x05] = LIST_OBJ_MATRIX,
                             [0xAF] = LIST_LOAD_UCODE,
                             [0xB0] = LIST_SELECT_LIST,
                             [0xB1] = LIST_OBJ_RENDER_MODE,
                             [0xB2] = LIST_OBJ_RECTANGLE_R,
                             [0xC1] = LIST_OBJ_LOAD,
                             [0xC2] = LIST_OBJ_LOAD_SPRITE,
                             [0xC3] = LIST_OBJ_LOAD_RECTANGLE,
                             [0xC4] = LIST_OBJ_LOAD_RECTANGLE_R,
                             FIRST_GENERATION},
    [RCPSIM_FAMILY_S2DEX2] = {[0x01] = LIST_OBJ_RECTANGLE,
                              [0x02] = LIST_OBJ_SPRITE,
                              [0x04] = LIST_SELECT_LIST,
                              [0x05] = LIST_OBJ_LOAD,
                              [0x06] = LIST_OBJ_LOAD_SPRITE,
                              [0x07] = LIST_OBJ_LOAD_RECTANGLE,
                              [0x08] = LIST_OBJ_LOAD_RECTANGLE_R,
                              [0x09] = LIST_BG_1CYC,
                              [0x0A] = LIST_BG_COPY,
                              [0x0B] = LIST_OBJ_RENDER_MODE,
                              [0xDA] = LIST_OBJ_RECTANGLE_R,
                              [0xDC] = LIST_OBJ_MATRIX,
                              SECOND_GENERATION},
    [RCPSIM_FAMILY_FAST3D] = {[0xB2] = LIST_HALF_CONTINUE, FIRST_GENERATION_3D},
    [RCPSIM_FAMILY_F3DEX] = {[0xAF] = LIST_LOAD_UCODE,
                             [0xB0] = LIST_BRANCH_Z,
                             [0xB1] = LIST_TWO_TRIANGLES,
                             [0xB2] = LIST_MODIFY_VERTEX,
                             FIRST_GENERATION_3D},
    [RCPSIM_FAMILY_F3DEX2] = {[0x08] = LIST_LINE, SECOND_GENERATION_3D},
    [RCPSIM_FAMILY_F3DEX3] = {[0x08] = LIST_TRIANGLE_SNAKE,
                              [0x0A] = LIST_LIGHT_TO_RDP,
                              [0x0B] = LIST_RELATIVE_SEGMENT,
                              [0xD4] = LIST_FLUSH,
                              [0xD5] = LIST_MEMSET,
                              SECOND_GENERATION_3D},
    [RCPSIM_FAMILY_RSPQ] = {LIST_QUEUE_WAIT, LIST_QUEUE_NOOP, LIST_QUEUE_JUMP, LIST_QUEUE_CALL,
                            LIST_QUEUE_RETURN, LIST_QUEUE_DMA, LIST_QUEUE_WRITE_STATUS,
                            LIST_QUEUE_SWAP_BUFFERS, LIST_QUEUE_TEST_STATUS, LIST_QUEUE_RDP_WAIT,
                            LIST_QUEUE_RDP_BUFFER, LIST_QUEUE_RDP_APPEND},
    [RCPSIM_FAMILY_AUDIO] = {LIST_AUDIO_NOOP, LIST_AUDIO_DECODE, LIST_AUDIO_CLEAR,
                             LIST_AUDIO_ENVELOPE, LIST_AUDIO_LOAD, LIST_AUDIO_RESAMPLE,
                             LIST_AUDIO_SAVE, LIST_AUDIO_SEGMENT, LIST_AUDIO_SET_BUFFER,
                             LIST_AUDIO_SET_VOLUME, LIST_AUDIO_MOVE, LIST_AUDIO_LOAD_BOOK,
                             LIST_AUDIO_MIX, LIST_AUDIO_INTERLEAVE, LIST_AUDIO_POLE_FILTER,
                             LIST_AUDIO_SET_LOOP},
};

static const char *const NAMES[LIST_OPERATION_COUNT] = {
#define X(operation, name) [LIST_##operation] = (name),
    LIST_OPERATIONS(X)
#undef X
};

list_operation_t list_operation(rcpsim_family_t family, uint32_t w0)
{
    if ((uint32_t)family >= RCPSIM_FAMILY_COUNT) {
        return LIST_UNKNOWN;
    }
    list_operation_t operation = OPERATIONS[family][w0 >> 24];
    switch (operation) {
    case LIST_CALL: return (w0 >> 16 & 1) ? LIST_BRANCH : operation;
    case LIST_OBJ_MATRIX:
        return (w0 & 0xFFFF) == SUB_MATRIX_INDEX ? LIST_OBJ_SUB_MATRIX : operation;
    case LIST_MOVE_WORD: {
        uint32_t index = list_move_word_index(family, w0);
        bool sprites = family == RCPSIM_FAMILY_S2DEX || family == RCPSIM_FAMILY_S2DEX2;
        if (index == MOVE_WORD_SEGMENT) {
            return LIST_SEGMENT;
        }
        return sprites && index == MOVE_WORD_STATUS ? LIST_SET_STATUS : operation;
    }
    default: return operation;
    }
}

const char *list_operation_name(list_operation_t operation)
{
    return NAMES[operation];
}

const char *rcpsim_list_command_name(rcpsim_family_t family, uint32_t w0)
{
    return NAMES[list_operation(family, w0)];
}

uint32_t rcpsim_list_resolve(const rcpsim_list_command_t *command, uint32_t segmented)
{
    return (command->segments[segmented >> 24 & 0xF] + segmented) & 0xFFFFFF;
}
