/* The commands of a 3D microcode that even a 2D game's set-up list holds. S2DEX has none of them.
 */
#pragma once

#include <rcpsim/gbi/commands.h>

enum { RCPSIM_GEOMETRY_COMMANDS(RCPSIM_NAME_OPCODE) };

enum {
    G_ZBUFFER = 0x1,
    G_SHADE = 0x4,
    G_SHADING_SMOOTH = RCPSIM_BY_GENERATION(0x200, 0x200000),
    G_CULL_FRONT = RCPSIM_BY_GENERATION(0x1000, 0x200),
    G_CULL_BACK = 2 * G_CULL_FRONT,
    G_CULL_BOTH = G_CULL_FRONT | G_CULL_BACK,
    G_FOG = 0x10000,
    G_LIGHTING = 0x20000,
    G_TEXTURE_GEN = 0x40000,
    G_TEXTURE_GEN_LINEAR = 0x80000,
    G_LOD = 0x100000,
    G_CLIPPING = 0x800000,
};

enum { G_MAXZ = 0x3FF };

/* X and Y are in quarter pixels. A scene needs it mapped, in elements of 2 bytes. */
typedef struct {
    s16 vscale[4], vtrans[4];
} Vp_t;

typedef union RCPSIM_DMA_ALIGNED {
    Vp_t vp;
} Vp;

#ifdef F3DEX_GBI_2
enum { RCPSIM_SECOND_GEOMETRY_COMMANDS(RCPSIM_NAME_OPCODE) };
#define gsSPGeometryMode(clear, set) \
    gsWords(RCPSIM_OPCODE(G_GEOMETRYMODE) | RCPSIM_BITS(~(u32)(clear), 0, 24), set)
#define gSPGeometryMode(pkt, ...) RCPSIM_EMIT(pkt, gsSPGeometryMode(__VA_ARGS__))
#define gsSPSetGeometryMode(bits) gsSPGeometryMode(0, bits)
#define gsSPClearGeometryMode(bits) gsSPGeometryMode(bits, 0)
#else
enum { RCPSIM_FIRST_GEOMETRY_COMMANDS(RCPSIM_NAME_OPCODE) };
#define gsSPSetGeometryMode(bits) gsWords(RCPSIM_OPCODE(G_SETGEOMETRYMODE), bits)
#define gsSPClearGeometryMode(bits) gsWords(RCPSIM_OPCODE(G_CLEARGEOMETRYMODE), bits)
#endif

#define gsSPTexture(s_scale, t_scale, level, tile, on)                                       \
    gsWords(RCPSIM_OPCODE(G_TEXTURE) | RCPSIM_BITS(level, 11, 3) | RCPSIM_BITS(tile, 8, 3) | \
                RCPSIM_BITS(on, RCPSIM_BY_GENERATION(0, 1), 1),                              \
            RCPSIM_PAIR16(s_scale, t_scale))
/* The low bits say where in DMEM the 16 bytes go. */
#define gsSPViewport(viewport)                                                              \
    RCPSIM_POINTING(RCPSIM_OPCODE(G_MOVEMEM) | RCPSIM_BY_GENERATION(0x800010, 0x080008), 0, \
                    RCPSIM_TO_DATA, viewport)

#define gSPSetGeometryMode(pkt, ...) RCPSIM_EMIT(pkt, gsSPSetGeometryMode(__VA_ARGS__))
#define gSPClearGeometryMode(pkt, ...) RCPSIM_EMIT(pkt, gsSPClearGeometryMode(__VA_ARGS__))
#define gSPTexture(pkt, ...) RCPSIM_EMIT(pkt, gsSPTexture(__VA_ARGS__))
#define gSPViewport(pkt, ...) RCPSIM_EMIT(pkt, gsSPViewport(__VA_ARGS__))
