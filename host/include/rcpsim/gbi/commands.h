/* List flow, and the RDP's own commands. */
#pragma once

#include <rcpsim/gbi/opcodes.h>
#include <rcpsim/gbi/types.h>

/* clang-format off */
enum {
    RCPSIM_RDP_COMMANDS(RCPSIM_NAME_OPCODE)
    RCPSIM_FLOW_COMMANDS(RCPSIM_NAME_OPCODE)
    RCPSIM_SWAP_COMMANDS(RCPSIM_NAME_OPCODE)
};
/* clang-format on */

enum { G_DL_PUSH, G_DL_NOPUSH };
enum { G_MW_SEGMENT = 6, G_MW_GENSTAT = 8 };
enum { G_SC_NON_INTERLACE = 0, G_SC_EVEN_INTERLACE = 2, G_SC_ODD_INTERLACE = 3 };

enum { G_TX_RENDERTILE = 0, G_TX_LOADTILE = 7 };
enum { G_TX_WRAP = 0, G_TX_NOMIRROR = 0, G_TX_MIRROR = 1, G_TX_CLAMP = 2 };
enum { G_TX_NOMASK = 0, G_TX_NOLOD = 0 };
enum { G_TEXTURE_IMAGE_FRAC = 2, G_TX_DXT_FRAC = 11 };

/* gDPSetConvert's usual factors, from YUV to RGB. */
enum { G_CV_K0 = 175, G_CV_K1 = -43, G_CV_K2 = -89, G_CV_K3 = 222, G_CV_K4 = 114, G_CV_K5 = 42 };

#define RCPSIM_PAIR12(high, low) (RCPSIM_BITS(high, 12, 12) | RCPSIM_BITS(low, 0, 12))
#define RCPSIM_PAIR16(high, low) (RCPSIM_BITS(high, 16, 16) | RCPSIM_BITS(low, 0, 16))
#define RCPSIM_BYTES(a, b, c, d) \
    (RCPSIM_BITS(a, 24, 8) | RCPSIM_BITS(b, 16, 8) | RCPSIM_BITS(c, 8, 8) | RCPSIM_BITS(d, 0, 8))
#define RCPSIM_NOT_BELOW_0(value) ((value) < 0 ? 0 : (value))

/* Flow. Calls nest 18 deep. */
#define gsSPNoOp() gsWords(RCPSIM_OPCODE(G_SPNOOP), 0)
#define gsSPDisplayList(list) \
    RCPSIM_POINTING(RCPSIM_BYTES(G_DL, G_DL_PUSH, 0, 0), 0, RCPSIM_TO_LIST, list)
#define gsSPBranchList(list) \
    RCPSIM_POINTING(RCPSIM_BYTES(G_DL, G_DL_NOPUSH, 0, 0), 0, RCPSIM_TO_LIST, list)
#define gsSPEndDisplayList() gsWords(RCPSIM_OPCODE(G_ENDDL), 0)

#define RCPSIM_MOVE_WORD(index, offset)                                                \
    (RCPSIM_OPCODE(G_MOVEWORD) | RCPSIM_BITS(offset, RCPSIM_BY_GENERATION(8, 0), 16) | \
     RCPSIM_BITS(index, RCPSIM_BY_GENERATION(0, 16), 8))
#define gsSPSegment(segment, base) \
    RCPSIM_POINTING(RCPSIM_MOVE_WORD(G_MW_SEGMENT, 4 * (segment)), 0, RCPSIM_TO_DATA, base)

/* Goes on as another microcode, from the next command. The addresses are not segmented. */
#define gsSPLoadUcodeEx(text, data, data_size)                                              \
    RCPSIM_POINTING(RCPSIM_OPCODE(G_RDPHALF_1), 0, RCPSIM_TO_DATA, data),                   \
        RCPSIM_POINTING(RCPSIM_OPCODE(G_LOAD_UCODE) | RCPSIM_BITS((data_size)-1, 0, 16), 0, \
                        RCPSIM_TO_DATA, text)
#define gsSPLoadUcode(text, data) gsSPLoadUcodeEx(text, data, 0x800)
#define gsSPLoadUcodeL(name) gsSPLoadUcode(name##TextStart, name##DataStart)

#define gsDPNoOp() gsDPNoOpTag(0)
#define gsDPNoOpTag(tag) gsWords(RCPSIM_OPCODE(G_NOOP), tag)
#define gsDPLoadSync() gsWords(RCPSIM_OPCODE(G_RDPLOADSYNC), 0)
#define gsDPPipeSync() gsWords(RCPSIM_OPCODE(G_RDPPIPESYNC), 0)
#define gsDPTileSync() gsWords(RCPSIM_OPCODE(G_RDPTILESYNC), 0)
#define gsDPFullSync() gsWords(RCPSIM_OPCODE(G_RDPFULLSYNC), 0)

/* Images. Widths are in pixels. */
#define RCPSIM_FORMAT(opcode, fmt, siz) \
    (RCPSIM_OPCODE(opcode) | RCPSIM_BITS(fmt, 21, 3) | RCPSIM_BITS(siz, 19, 2))
#define RCPSIM_SET_IMAGE(opcode, fmt, siz, width, image)                                \
    RCPSIM_POINTING(RCPSIM_FORMAT(opcode, fmt, siz) | RCPSIM_BITS((width)-1, 0, 12), 0, \
                    RCPSIM_TO_DATA, image)
#define gsDPSetColorImage(fmt, siz, width, image) \
    RCPSIM_SET_IMAGE(G_SETCIMG, fmt, siz, width, image)
#define gsDPSetTextureImage(fmt, siz, width, image) \
    RCPSIM_SET_IMAGE(G_SETTIMG, fmt, siz, width, image)
#define gsDPSetDepthImage(image) RCPSIM_SET_IMAGE(G_SETZIMG, 0, 0, 1, image)

/* The scissor, in quarter pixels and in pixels. */
#define gsDPSetScissorFrac(mode, ulx, uly, lrx, lry)               \
    gsWords(RCPSIM_OPCODE(G_SETSCISSOR) | RCPSIM_PAIR12(ulx, uly), \
            RCPSIM_BITS(mode, 24, 2) | RCPSIM_PAIR12(lrx, lry))
#define gsDPSetScissor(mode, ulx, uly, lrx, lry) \
    gsDPSetScissorFrac(mode, 4 * (ulx), 4 * (uly), 4 * (lrx), 4 * (lry))

/* Colours and other constants. */
#define gsDPSetFillColor(color) gsWords(RCPSIM_OPCODE(G_SETFILLCOLOR), color)
#define gsDPSetEnvColor(r, g, b, a) gsWords(RCPSIM_OPCODE(G_SETENVCOLOR), RCPSIM_BYTES(r, g, b, a))
#define gsDPSetBlendColor(r, g, b, a) \
    gsWords(RCPSIM_OPCODE(G_SETBLENDCOLOR), RCPSIM_BYTES(r, g, b, a))
#define gsDPSetFogColor(r, g, b, a) gsWords(RCPSIM_OPCODE(G_SETFOGCOLOR), RCPSIM_BYTES(r, g, b, a))
#define gsDPSetPrimColor(min_level, lod_fraction, r, g, b, a) \
    gsWords(RCPSIM_BYTES(G_SETPRIMCOLOR, 0, min_level, lod_fraction), RCPSIM_BYTES(r, g, b, a))
#define gsDPSetPrimDepth(z, dz) gsWords(RCPSIM_OPCODE(G_SETPRIMDEPTH), RCPSIM_PAIR16(z, dz))
/* Six 9-bit factors, of which k2 spans the two words. */
#define gsDPSetConvert(k0, k1, k2, k3, k4, k5)                                             \
    gsWords(RCPSIM_OPCODE(G_SETCONVERT) | RCPSIM_BITS(k0, 13, 9) | RCPSIM_BITS(k1, 4, 9) | \
                RCPSIM_BITS(k2, 0, 9) >> 5,                                                \
            RCPSIM_BITS(k2, 27, 5) | RCPSIM_BITS(k3, 18, 9) | RCPSIM_BITS(k4, 9, 9) |      \
                RCPSIM_BITS(k5, 0, 9))
#define gsDPSetKeyR(center, scale, width) \
    gsWords(RCPSIM_OPCODE(G_SETKEYR),     \
            RCPSIM_BITS(width, 16, 12) | RCPSIM_BYTES(0, 0, center, scale))
#define gsDPSetKeyGB(g_center, g_scale, g_width, b_center, b_scale, b_width) \
    gsWords(RCPSIM_OPCODE(G_SETKEYGB) | RCPSIM_PAIR12(g_width, b_width),     \
            RCPSIM_BYTES(g_center, g_scale, b_center, b_scale))

/* Tiles and loads. `line` and `tmem` are in 64-bit words; corners are in quarter texels, but whole
 * ones for LoadBlock. Here alone, T's settings come before S's. */
#define RCPSIM_TILE_AXIS(edge, mask, shift) \
    (RCPSIM_BITS(edge, 8, 2) | RCPSIM_BITS(mask, 4, 4) | RCPSIM_BITS(shift, 0, 4))
#define gsDPSetTile(fmt, siz, line, tmem, tile, palette, cmt, maskt, shiftt, cms, masks, shifts) \
    gsWords(RCPSIM_FORMAT(G_SETTILE, fmt, siz) | RCPSIM_BITS(line, 9, 9) |                       \
                RCPSIM_BITS(tmem, 0, 9),                                                         \
            RCPSIM_BITS(tile, 24, 3) | RCPSIM_BITS(palette, 20, 4) |                             \
                RCPSIM_TILE_AXIS(cmt, maskt, shiftt) << 10 | RCPSIM_TILE_AXIS(cms, masks, shifts))
#define RCPSIM_TILE_BOX(opcode, tile, a, b, c, d)        \
    gsWords(RCPSIM_OPCODE(opcode) | RCPSIM_PAIR12(a, b), \
            RCPSIM_BITS(tile, 24, 3) | RCPSIM_PAIR12(c, d))
#define gsDPSetTileSize(tile, uls, ult, lrs, lrt) \
    RCPSIM_TILE_BOX(G_SETTILESIZE, tile, uls, ult, lrs, lrt)
#define gsDPLoadTile(tile, uls, ult, lrs, lrt) RCPSIM_TILE_BOX(G_LOADTILE, tile, uls, ult, lrs, lrt)
#define gsDPLoadBlock(tile, uls, ult, lrs, dxt) \
    RCPSIM_TILE_BOX(G_LOADBLOCK, tile, uls, ult, lrs, dxt)
#define gsDPLoadTLUTCmd(tile, last) RCPSIM_TILE_BOX(G_LOADTLUT, tile, 0, 0, 4 * (last), 0)

/* In pixels. Fill and copy mode include the right and bottom edges; the others do not. The Scis
 * forms accept negative coordinates. */
#define gsDPFillRectangle(ulx, uly, lrx, lry) \
    RCPSIM_TILE_BOX(G_FILLRECT, 0, 4 * (s32)(lrx), 4 * (s32)(lry), 4 * (s32)(ulx), 4 * (s32)(uly))
#define gsDPScisFillRectangle(ulx, uly, lrx, lry)                                                \
    gsDPFillRectangle(RCPSIM_NOT_BELOW_0(ulx), RCPSIM_NOT_BELOW_0(uly), RCPSIM_NOT_BELOW_0(lrx), \
                      RCPSIM_NOT_BELOW_0(lry))

/* Three commands. Corners are u10.2, `s` and `t` are s10.5, and the steps are s5.10. */
#define RCPSIM_TEXTURE_RECTANGLE(opcode, ulx, uly, lrx, lry, tile, s, t, dsdx, dtdy) \
    RCPSIM_TILE_BOX(opcode, tile, lrx, lry, ulx, uly),                               \
        gsWords(RCPSIM_OPCODE(G_RDPHALF_1), RCPSIM_PAIR16(s, t)),                    \
        gsWords(RCPSIM_OPCODE(G_RDPHALF_2), RCPSIM_PAIR16(dsdx, dtdy))
#define gsSPTextureRectangle(ulx, uly, lrx, lry, tile, s, t, dsdx, dtdy) \
    RCPSIM_TEXTURE_RECTANGLE(G_TEXRECT, ulx, uly, lrx, lry, tile, s, t, dsdx, dtdy)
#define gsSPTextureRectangleFlip(ulx, uly, lrx, lry, tile, s, t, dsdx, dtdy) \
    RCPSIM_TEXTURE_RECTANGLE(G_TEXRECTFLIP, ulx, uly, lrx, lry, tile, s, t, dsdx, dtdy)
/* The texture coordinate at 0, for an edge that lies before it. */
#define RCPSIM_AT_SCREEN_EDGE(edge, start, step) \
    ((start) - ((edge) < 0 ? ((s32)(edge) * (s16)(step)) >> 7 : 0))
#define gsSPScisTextureRectangle(ulx, uly, lrx, lry, tile, s, t, dsdx, dtdy)                       \
    gsSPTextureRectangle(RCPSIM_NOT_BELOW_0(ulx), RCPSIM_NOT_BELOW_0(uly),                         \
                         RCPSIM_NOT_BELOW_0(lrx), RCPSIM_NOT_BELOW_0(lry), tile,                   \
                         RCPSIM_AT_SCREEN_EDGE(ulx, s, dsdx), RCPSIM_AT_SCREEN_EDGE(uly, t, dtdy), \
                         dsdx, dtdy)

/* The same commands, written at run time. */
#define gSPNoOp(pkt) RCPSIM_EMIT(pkt, gsSPNoOp())
#define gSPDisplayList(pkt, ...) RCPSIM_EMIT(pkt, gsSPDisplayList(__VA_ARGS__))
#define gSPBranchList(pkt, ...) RCPSIM_EMIT(pkt, gsSPBranchList(__VA_ARGS__))
#define gSPEndDisplayList(pkt) RCPSIM_EMIT(pkt, gsSPEndDisplayList())
#define gSPSegment(pkt, ...) RCPSIM_EMIT(pkt, gsSPSegment(__VA_ARGS__))
#define gSPLoadUcodeEx(pkt, ...) RCPSIM_EMIT(pkt, gsSPLoadUcodeEx(__VA_ARGS__))
#define gSPLoadUcode(pkt, ...) RCPSIM_EMIT(pkt, gsSPLoadUcode(__VA_ARGS__))
#define gSPLoadUcodeL(pkt, ...) RCPSIM_EMIT(pkt, gsSPLoadUcodeL(__VA_ARGS__))
#define gDPNoOp(pkt) RCPSIM_EMIT(pkt, gsDPNoOp())
#define gDPNoOpTag(pkt, ...) RCPSIM_EMIT(pkt, gsDPNoOpTag(__VA_ARGS__))
#define gDPLoadSync(pkt) RCPSIM_EMIT(pkt, gsDPLoadSync())
#define gDPPipeSync(pkt) RCPSIM_EMIT(pkt, gsDPPipeSync())
#define gDPTileSync(pkt) RCPSIM_EMIT(pkt, gsDPTileSync())
#define gDPFullSync(pkt) RCPSIM_EMIT(pkt, gsDPFullSync())
#define gDPSetColorImage(pkt, ...) RCPSIM_EMIT(pkt, gsDPSetColorImage(__VA_ARGS__))
#define gDPSetTextureImage(pkt, ...) RCPSIM_EMIT(pkt, gsDPSetTextureImage(__VA_ARGS__))
#define gDPSetDepthImage(pkt, ...) RCPSIM_EMIT(pkt, gsDPSetDepthImage(__VA_ARGS__))
#define gDPSetScissorFrac(pkt, ...) RCPSIM_EMIT(pkt, gsDPSetScissorFrac(__VA_ARGS__))
#define gDPSetScissor(pkt, ...) RCPSIM_EMIT(pkt, gsDPSetScissor(__VA_ARGS__))
#define gDPSetFillColor(pkt, ...) RCPSIM_EMIT(pkt, gsDPSetFillColor(__VA_ARGS__))
#define gDPSetEnvColor(pkt, ...) RCPSIM_EMIT(pkt, gsDPSetEnvColor(__VA_ARGS__))
#define gDPSetBlendColor(pkt, ...) RCPSIM_EMIT(pkt, gsDPSetBlendColor(__VA_ARGS__))
#define gDPSetFogColor(pkt, ...) RCPSIM_EMIT(pkt, gsDPSetFogColor(__VA_ARGS__))
#define gDPSetPrimColor(pkt, ...) RCPSIM_EMIT(pkt, gsDPSetPrimColor(__VA_ARGS__))
#define gDPSetPrimDepth(pkt, ...) RCPSIM_EMIT(pkt, gsDPSetPrimDepth(__VA_ARGS__))
#define gDPSetConvert(pkt, ...) RCPSIM_EMIT(pkt, gsDPSetConvert(__VA_ARGS__))
#define gDPSetKeyR(pkt, ...) RCPSIM_EMIT(pkt, gsDPSetKeyR(__VA_ARGS__))
#define gDPSetKeyGB(pkt, ...) RCPSIM_EMIT(pkt, gsDPSetKeyGB(__VA_ARGS__))
#define gDPSetTile(pkt, ...) RCPSIM_EMIT(pkt, gsDPSetTile(__VA_ARGS__))
#define gDPSetTileSize(pkt, ...) RCPSIM_EMIT(pkt, gsDPSetTileSize(__VA_ARGS__))
#define gDPLoadTile(pkt, ...) RCPSIM_EMIT(pkt, gsDPLoadTile(__VA_ARGS__))
#define gDPLoadBlock(pkt, ...) RCPSIM_EMIT(pkt, gsDPLoadBlock(__VA_ARGS__))
#define gDPLoadTLUTCmd(pkt, ...) RCPSIM_EMIT(pkt, gsDPLoadTLUTCmd(__VA_ARGS__))
#define gDPFillRectangle(pkt, ...) RCPSIM_EMIT(pkt, gsDPFillRectangle(__VA_ARGS__))
#define gDPScisFillRectangle(pkt, ...) RCPSIM_EMIT(pkt, gsDPScisFillRectangle(__VA_ARGS__))
#define gSPTextureRectangle(pkt, ...) RCPSIM_EMIT(pkt, gsSPTextureRectangle(__VA_ARGS__))
#define gSPTextureRectangleFlip(pkt, ...) RCPSIM_EMIT(pkt, gsSPTextureRectangleFlip(__VA_ARGS__))
#define gSPScisTextureRectangle(pkt, ...) RCPSIM_EMIT(pkt, gsSPScisTextureRectangle(__VA_ARGS__))
