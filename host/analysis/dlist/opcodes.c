#include "host/analysis/dlist/opcodes.h"

#include <rcpsim/dlist.h>
#include <rcpsim/gbi/opcodes.h>

enum { MOVE_WORD_SEGMENT = 6, MOVE_WORD_STATUS = 8, SUB_MATRIX_INDEX = 2 };

#define FIRST(name, operation, first, second, bytes) [first] = LIST_##operation,
#define SECOND(name, operation, first, second, bytes) [second] = LIST_##operation,

#define ANY_3D(X) RCPSIM_RDP_COMMANDS(X) RCPSIM_FLOW_COMMANDS(X) RCPSIM_GEOMETRY_COMMANDS(X)
#define EXTENDED_3D(X) ANY_3D(X) RCPSIM_SWAP_COMMANDS(X) RCPSIM_EXTENDED_COMMANDS(X)
#define FAST3D(X) \
    ANY_3D(X) RCPSIM_LINE_COMMANDS(X) RCPSIM_FIRST_GEOMETRY_COMMANDS(X) RCPSIM_FAST3D_COMMANDS(X)
#define F3DEX(X) EXTENDED_3D(X) RCPSIM_LINE_COMMANDS(X) RCPSIM_FIRST_GEOMETRY_COMMANDS(X)
#define F3DEX2(X)  \
    EXTENDED_3D(X) \
    RCPSIM_F3DEX2_COMMANDS(X) RCPSIM_LINE_COMMANDS(X) RCPSIM_SECOND_GEOMETRY_COMMANDS(X)
#define F3DEX3(X) EXTENDED_3D(X) RCPSIM_SECOND_GEOMETRY_COMMANDS(X) RCPSIM_F3DEX3_COMMANDS(X)

static const uint8_t OPERATIONS[RCPSIM_FAMILY_COUNT][256] = {
    [RCPSIM_FAMILY_S2DEX] = {RCPSIM_S2DEX_COMMANDS(FIRST)},
    [RCPSIM_FAMILY_S2DEX2] = {RCPSIM_S2DEX_COMMANDS(SECOND)},
    [RCPSIM_FAMILY_FAST3D] = {FAST3D(FIRST)},
    [RCPSIM_FAMILY_F3DEX] = {F3DEX(FIRST)},
    [RCPSIM_FAMILY_F3DEX2] = {F3DEX2(SECOND)},
    [RCPSIM_FAMILY_F3DEX3] = {F3DEX3(SECOND)},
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
        if (index == MOVE_WORD_SEGMENT) {
            return LIST_SEGMENT;
        }
        return list_is_sprite_family(family) && index == MOVE_WORD_STATUS ? LIST_SET_STATUS
                                                                          : operation;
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
