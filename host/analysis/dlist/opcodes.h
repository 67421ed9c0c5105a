/* What a command does, whichever number its family gives it. */
#pragma once

#include <rcpsim/ucode.h>

#define LIST_OPERATIONS(X)                                       \
    X(SP_NOOP, "SPNoOp")                                         \
    X(NOOP, "NoOp")                                              \
    X(CALL, "DisplayList")                                       \
    X(BRANCH, "BranchList")                                      \
    X(END, "EndDisplayList")                                     \
    X(SELECT_LIST, "SelectDL")                                   \
    X(CULL_LIST, "CullDisplayList")                              \
    X(BRANCH_Z, "BranchLessZ")                                   \
    X(LOAD_UCODE, "LoadUcode")                                   \
    X(MOVE_WORD, "MoveWord")                                     \
    X(SEGMENT, "Segment")                                        \
    X(RELATIVE_SEGMENT, "RelSegment")                            \
    X(SET_STATUS, "SetStatus")                                   \
    X(OTHER_MODE_LOW, "SetOtherModeL")                           \
    X(OTHER_MODE_HIGH, "SetOtherModeH")                          \
    X(HALF_0, "RDPHalf0")                                        \
    X(HALF_1, "RDPHalf1")                                        \
    X(HALF_2, "RDPHalf2")                                        \
    X(HALF_CONTINUE, "RDPHalfCont")                              \
    X(BG_1CYC, "BgRect1Cyc")                                     \
    X(BG_COPY, "BgRectCopy")                                     \
    X(OBJ_RECTANGLE, "ObjRectangle")                             \
    X(OBJ_RECTANGLE_R, "ObjRectangleR")                          \
    X(OBJ_SPRITE, "ObjSprite")                                   \
    X(OBJ_MATRIX, "ObjMatrix")                                   \
    X(OBJ_SUB_MATRIX, "ObjSubMatrix")                            \
    X(OBJ_LOAD, "ObjLoadTxtr")                                   \
    X(OBJ_LOAD_SPRITE, "ObjLoadTxSprite")                        \
    X(OBJ_LOAD_RECTANGLE, "ObjLoadTxRect")                       \
    X(OBJ_LOAD_RECTANGLE_R, "ObjLoadTxRectR")                    \
    X(OBJ_RENDER_MODE, "ObjRenderMode")                          \
    X(MATRIX, "Matrix")                                          \
    X(POP_MATRIX, "PopMatrix")                                   \
    X(MOVE_MEMORY, "MoveMem")                                    \
    X(VERTEX, "Vertex")                                          \
    X(MODIFY_VERTEX, "ModifyVertex")                             \
    X(TRIANGLE, "Tri1")                                          \
    X(TWO_TRIANGLES, "Tri2")                                     \
    X(QUAD, "Quad")                                              \
    X(TRIANGLE_SNAKE, "TriSnake")                                \
    X(LINE, "Line3D")                                            \
    X(TEXTURE, "Texture")                                        \
    X(GEOMETRY_MODE, "GeometryMode")                             \
    X(SET_GEOMETRY_MODE, "SetGeometryMode")                      \
    X(CLEAR_GEOMETRY_MODE, "ClearGeometryMode")                  \
    X(DMA_IO, "DmaIo")                                           \
    X(SPECIAL, "Special")                                        \
    X(FLUSH, "Flush")                                            \
    X(MEMSET, "Memset")                                          \
    X(LIGHT_TO_RDP, "LightToRDP")                                \
    X(QUEUE_WAIT, "RSPQCmd_WaitNewInput")                        \
    X(QUEUE_NOOP, "RSPQCmd_Noop")                                \
    X(QUEUE_JUMP, "RSPQCmd_Jump")                                \
    X(QUEUE_CALL, "RSPQCmd_Call")                                \
    X(QUEUE_RETURN, "RSPQCmd_Ret")                               \
    X(QUEUE_DMA, "RSPQCmd_Dma")                                  \
    X(QUEUE_WRITE_STATUS, "RSPQCmd_WriteStatus")                 \
    X(QUEUE_SWAP_BUFFERS, "RSPQCmd_SwapBuffers")                 \
    X(QUEUE_TEST_STATUS, "RSPQCmd_TestWriteStatus")              \
    X(QUEUE_RDP_WAIT, "RSPQCmd_RdpWaitIdle")                     \
    X(QUEUE_RDP_BUFFER, "RSPQCmd_RdpSetBuffer")                  \
    X(QUEUE_RDP_APPEND, "RSPQCmd_RdpAppendBuffer")               \
    X(AUDIO_NOOP, "aNoOp")                                       \
    X(AUDIO_DECODE, "aADPCMdec")                                 \
    X(AUDIO_CLEAR, "aClearBuffer")                               \
    X(AUDIO_ENVELOPE, "aEnvMixer")                               \
    X(AUDIO_LOAD, "aLoadBuffer")                                 \
    X(AUDIO_RESAMPLE, "aResample")                               \
    X(AUDIO_SAVE, "aSaveBuffer")                                 \
    X(AUDIO_SEGMENT, "aSegment")                                 \
    X(AUDIO_SET_BUFFER, "aSetBuffer")                            \
    X(AUDIO_SET_VOLUME, "aSetVolume")                            \
    X(AUDIO_MOVE, "aDMEMMove")                                   \
    X(AUDIO_LOAD_BOOK, "aLoadADPCM")                             \
    X(AUDIO_MIX, "aMix")                                         \
    X(AUDIO_INTERLEAVE, "aInterleave")                           \
    X(AUDIO_POLE_FILTER, "aPoleFilter")                          \
    X(AUDIO_SET_LOOP, "aSetLoop")                                \
    X(TEXTURE_RECTANGLE, "TextureRectangle")                     \
    X(TEXTURE_RECTANGLE_FLIP, "TextureRectangleFlip")            \
    /* From here on, commands that reach the RDP as they are. */ \
    X(LOAD_SYNC, "LoadSync")                                     \
    X(PIPE_SYNC, "PipeSync")                                     \
    X(TILE_SYNC, "TileSync")                                     \
    X(FULL_SYNC, "FullSync")                                     \
    X(KEY_GB, "SetKeyGB")                                        \
    X(KEY_R, "SetKeyR")                                          \
    X(CONVERT, "SetConvert")                                     \
    X(SCISSOR, "SetScissor")                                     \
    X(PRIM_DEPTH, "SetPrimDepth")                                \
    X(OTHER_MODES, "SetOtherMode")                               \
    X(LOAD_TLUT, "LoadTLUT")                                     \
    X(TILE_SIZE, "SetTileSize")                                  \
    X(LOAD_BLOCK, "LoadBlock")                                   \
    X(LOAD_TILE, "LoadTile")                                     \
    X(TILE, "SetTile")                                           \
    X(FILL_RECTANGLE, "FillRectangle")                           \
    X(FILL_COLOR, "SetFillColor")                                \
    X(FOG_COLOR, "SetFogColor")                                  \
    X(BLEND_COLOR, "SetBlendColor")                              \
    X(PRIM_COLOR, "SetPrimColor")                                \
    X(ENV_COLOR, "SetEnvColor")                                  \
    X(COMBINE, "SetCombine")                                     \
    /* And these but for a segmented address. */                 \
    X(TEXTURE_IMAGE, "SetTextureImage")                          \
    X(DEPTH_IMAGE, "SetDepthImage")                              \
    X(COLOR_IMAGE, "SetColorImage")

typedef enum {
    LIST_UNKNOWN,
#define X(operation, name) LIST_##operation,
    LIST_OPERATIONS(X)
#undef X
        LIST_OPERATION_COUNT,
} list_operation_t;

list_operation_t list_operation(rcpsim_family_t family, uint32_t w0);
/* NULL for LIST_UNKNOWN. */
const char *list_operation_name(list_operation_t operation);

/* The second generation moved fields about, and keeps its state across LoadUcode. */
static inline bool list_is_second_generation(rcpsim_family_t family)
{
    return family == RCPSIM_FAMILY_S2DEX2 || family == RCPSIM_FAMILY_F3DEX2 ||
           family == RCPSIM_FAMILY_F3DEX3;
}

static inline uint32_t list_move_word_index(rcpsim_family_t family, uint32_t w0)
{
    return (list_is_second_generation(family) ? w0 >> 16 : w0) & 0xFF;
}

static inline uint32_t list_move_word_offset(rcpsim_family_t family, uint32_t w0)
{
    return (list_is_second_generation(family) ? w0 : w0 >> 8) & 0xFFFF;
}

static inline bool list_is_sprite_family(rcpsim_family_t family)
{
    return family == RCPSIM_FAMILY_S2DEX || family == RCPSIM_FAMILY_S2DEX2;
}

static inline uint32_t list_bits(uint32_t word, uint32_t lowest, uint32_t count)
{
    return word >> lowest & ((1u << count) - 1);
}
