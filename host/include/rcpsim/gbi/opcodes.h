/* The display-list commands of every graphics microcode. The macros, the bundled microcode's
 * dispatch, the list tracker and the checks are all made from these rows:
 *
 *     X(name, operation, first, second, bytes)
 *
 * `first` is the opcode in Fast3D, F3DEX and S2DEX, and `second` in F3DEX2, F3DEX3 and S2DEX2; it
 * is -1 in a group that one generation lacks. `bytes` is the size of the structure that the second
 * word points to, where that is fixed, else 0. This file holds nothing but macros, so that assembly
 * can use it. */
#pragma once

/* clang-format off */

/* Every family has these two groups. */
#define RCPSIM_RDP_COMMANDS(X)                                       \
    X(G_NOOP,            NOOP,                   0xC0, 0x00,  0)     \
    X(G_TEXRECT,         TEXTURE_RECTANGLE,      0xE4, 0xE4,  0)     \
    X(G_TEXRECTFLIP,     TEXTURE_RECTANGLE_FLIP, 0xE5, 0xE5,  0)     \
    X(G_RDPLOADSYNC,     LOAD_SYNC,              0xE6, 0xE6,  0)     \
    X(G_RDPPIPESYNC,     PIPE_SYNC,              0xE7, 0xE7,  0)     \
    X(G_RDPTILESYNC,     TILE_SYNC,              0xE8, 0xE8,  0)     \
    X(G_RDPFULLSYNC,     FULL_SYNC,              0xE9, 0xE9,  0)     \
    X(G_SETKEYGB,        KEY_GB,                 0xEA, 0xEA,  0)     \
    X(G_SETKEYR,         KEY_R,                  0xEB, 0xEB,  0)     \
    X(G_SETCONVERT,      CONVERT,                0xEC, 0xEC,  0)     \
    X(G_SETSCISSOR,      SCISSOR,                0xED, 0xED,  0)     \
    X(G_SETPRIMDEPTH,    PRIM_DEPTH,             0xEE, 0xEE,  0)     \
    X(G_RDPSETOTHERMODE, OTHER_MODES,            0xEF, 0xEF,  0)     \
    X(G_LOADTLUT,        LOAD_TLUT,              0xF0, 0xF0,  0)     \
    X(G_SETTILESIZE,     TILE_SIZE,              0xF2, 0xF2,  0)     \
    X(G_LOADBLOCK,       LOAD_BLOCK,             0xF3, 0xF3,  0)     \
    X(G_LOADTILE,        LOAD_TILE,              0xF4, 0xF4,  0)     \
    X(G_SETTILE,         TILE,                   0xF5, 0xF5,  0)     \
    X(G_FILLRECT,        FILL_RECTANGLE,         0xF6, 0xF6,  0)     \
    X(G_SETFILLCOLOR,    FILL_COLOR,             0xF7, 0xF7,  0)     \
    X(G_SETFOGCOLOR,     FOG_COLOR,              0xF8, 0xF8,  0)     \
    X(G_SETBLENDCOLOR,   BLEND_COLOR,            0xF9, 0xF9,  0)     \
    X(G_SETPRIMCOLOR,    PRIM_COLOR,             0xFA, 0xFA,  0)     \
    X(G_SETENVCOLOR,     ENV_COLOR,              0xFB, 0xFB,  0)     \
    X(G_SETCOMBINE,      COMBINE,                0xFC, 0xFC,  0)     \
    X(G_SETTIMG,         TEXTURE_IMAGE,          0xFD, 0xFD,  0)     \
    X(G_SETZIMG,         DEPTH_IMAGE,            0xFE, 0xFE,  0)     \
    X(G_SETCIMG,         COLOR_IMAGE,            0xFF, 0xFF,  0)

#define RCPSIM_FLOW_COMMANDS(X)                                      \
    X(G_SPNOOP,          SP_NOOP,                0x00, 0xE0,  0)     \
    X(G_DL,              CALL,                   0x06, 0xDE,  0)     \
    X(G_ENDDL,           END,                    0xB8, 0xDF,  0)     \
    X(G_RDPHALF_1,       HALF_1,                 0xB4, 0xE1,  0)     \
    X(G_RDPHALF_2,       HALF_2,                 0xB3, 0xF1,  0)     \
    X(G_SETOTHERMODE_L,  OTHER_MODE_LOW,         0xB9, 0xE2,  0)     \
    X(G_SETOTHERMODE_H,  OTHER_MODE_HIGH,        0xBA, 0xE3,  0)     \
    X(G_MOVEWORD,        MOVE_WORD,              0xBC, 0xDB,  0)

/* Every family but Fast3D. */
#define RCPSIM_SWAP_COMMANDS(X)                                      \
    X(G_LOAD_UCODE,      LOAD_UCODE,             0xAF, 0xDD,  0)

/* S2DEX and S2DEX2. */
#define RCPSIM_SPRITE_COMMANDS(X)                                    \
    X(G_BG_1CYC,         BG_1CYC,                0x01, 0x09, 40)     \
    X(G_BG_COPY,         BG_COPY,                0x02, 0x0A, 40)     \
    X(G_OBJ_RECTANGLE,   OBJ_RECTANGLE,          0x03, 0x01, 24)     \
    X(G_OBJ_SPRITE,      OBJ_SPRITE,             0x04, 0x02, 24)     \
    X(G_OBJ_MOVEMEM,     OBJ_MATRIX,             0x05, 0xDC, 24)     \
    X(G_SELECT_DL,       SELECT_LIST,            0xB0, 0x04,  0)     \
    X(G_OBJ_RENDERMODE,  OBJ_RENDER_MODE,        0xB1, 0x0B,  0)     \
    X(G_OBJ_RECTANGLE_R, OBJ_RECTANGLE_R,        0xB2, 0xDA, 24)     \
    X(G_OBJ_LOADTXTR,    OBJ_LOAD,               0xC1, 0x05, 24)     \
    X(G_OBJ_LDTX_SPRITE, OBJ_LOAD_SPRITE,        0xC2, 0x06, 48)     \
    X(G_OBJ_LDTX_RECT,   OBJ_LOAD_RECTANGLE,     0xC3, 0x07, 48)     \
    X(G_OBJ_LDTX_RECT_R, OBJ_LOAD_RECTANGLE_R,   0xC4, 0x08, 48)

/* Every 3D family. */
#define RCPSIM_GEOMETRY_COMMANDS(X)                                  \
    X(G_MTX,             MATRIX,                 0x01, 0xDA, 64)     \
    X(G_MOVEMEM,         MOVE_MEMORY,            0x03, 0xDC,  0)     \
    X(G_VTX,             VERTEX,                 0x04, 0x01,  0)     \
    X(G_TEXTURE,         TEXTURE,                0xBB, 0xD7,  0)     \
    X(G_POPMTX,          POP_MATRIX,             0xBD, 0xD8,  0)     \
    X(G_CULLDL,          CULL_LIST,              0xBE, 0x03,  0)     \
    X(G_TRI1,            TRIANGLE,               0xBF, 0x05,  0)

/* Every 3D family but F3DEX3. */
#define RCPSIM_LINE_COMMANDS(X)                                      \
    X(G_LINE3D,          LINE,                   0xB5, 0x08,  0)

/* Every 3D family but Fast3D. */
#define RCPSIM_EXTENDED_COMMANDS(X)                                  \
    X(G_BRANCH_Z,        BRANCH_Z,               0xB0, 0x04,  0)     \
    X(G_TRI2,            TWO_TRIANGLES,          0xB1, 0x06,  0)     \
    X(G_MODIFYVTX,       MODIFY_VERTEX,          0xB2, 0x02,  0)

/* Fast3D and F3DEX. */
#define RCPSIM_FIRST_GEOMETRY_COMMANDS(X)                            \
    X(G_CLEARGEOMETRYMODE, CLEAR_GEOMETRY_MODE,  0xB6,   -1,  0)     \
    X(G_SETGEOMETRYMODE, SET_GEOMETRY_MODE,      0xB7,   -1,  0)

/* F3DEX2 and F3DEX3. */
#define RCPSIM_SECOND_GEOMETRY_COMMANDS(X)                           \
    X(G_QUAD,            QUAD,                     -1, 0x07,  0)     \
    X(G_DMA_IO,          DMA_IO,                   -1, 0xD6,  0)     \
    X(G_GEOMETRYMODE,    GEOMETRY_MODE,            -1, 0xD9,  0)

#define RCPSIM_FAST3D_COMMANDS(X)                                    \
    X(G_RDPHALF_CONT,    HALF_CONTINUE,          0xB2,   -1,  0)

#define RCPSIM_F3DEX2_COMMANDS(X)                                    \
    X(G_SPECIAL_3,       SPECIAL,                  -1, 0xD3,  0)     \
    X(G_SPECIAL_2,       SPECIAL,                  -1, 0xD4,  0)     \
    X(G_SPECIAL_1,       SPECIAL,                  -1, 0xD5,  0)

#define RCPSIM_F3DEX3_COMMANDS(X)                                    \
    X(G_TRISNAKE,        TRIANGLE_SNAKE,           -1, 0x08,  0)     \
    X(G_LIGHTTORDP,      LIGHT_TO_RDP,             -1, 0x0A,  0)     \
    X(G_RELSEGMENT,      RELATIVE_SEGMENT,         -1, 0x0B,  0)     \
    X(G_FLUSH,           FLUSH,                    -1, 0xD4,  0)     \
    X(G_MEMSET,          MEMSET,                   -1, 0xD5,  0)

/* clang-format on */

#define RCPSIM_S2DEX_COMMANDS(X) \
    RCPSIM_RDP_COMMANDS(X) RCPSIM_FLOW_COMMANDS(X) RCPSIM_SWAP_COMMANDS(X) RCPSIM_SPRITE_COMMANDS(X)
