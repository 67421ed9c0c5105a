/* <rcpsim/gbi.h>, with the other names that drawing code for a console uses. */
#pragma once

#include <rcpsim/ultra/PR/mbi.h>
#include <rcpsim/ultra/geometry.h>
#include <rcpsim/ultra/render_modes.h>

/* For macros that paste a size's name: a texel's bytes in RDRAM and in a line of TMEM, and how
 * LoadBlock carries n texels, as (n + INCR) >> SHIFT of the size LOAD_BLOCK. */
#define RCPSIM_DESCRIBE_SIZE(siz)                                                         \
    siz##_BYTES = (1 << (siz)) / 2, siz##_LINE_BYTES = siz##_BYTES > 2 ? 2 : siz##_BYTES, \
    siz##_TILE_BYTES = siz##_LINE_BYTES, siz##_LOAD_BLOCK = RCPSIM_BLOCK_SIZ(siz),        \
    siz##_SHIFT = siz##_LOAD_BLOCK - (siz), siz##_INCR = (1 << siz##_SHIFT) - 1
enum {
    RCPSIM_DESCRIBE_SIZE(G_IM_SIZ_4b),
    RCPSIM_DESCRIBE_SIZE(G_IM_SIZ_8b),
    RCPSIM_DESCRIBE_SIZE(G_IM_SIZ_16b),
    RCPSIM_DESCRIBE_SIZE(G_IM_SIZ_32b),
};

enum { G_TX_LDBLK_MAX_TXL = 2047, G_TEXTURE_SCALE_FRAC = 16 };
enum { G_CD_ENABLE = G_CD_NOISE };

/* A row's words, and LoadBlock's step, from its width and a texel's bytes. */
#define TXL2WORDS(width, bytes) RCPSIM_ROW_WORDS((width) * (bytes), G_IM_SIZ_8b)
#define TXL2WORDS_4b(width) RCPSIM_ROW_WORDS(width, G_IM_SIZ_4b)
#define CALC_DXT(width, bytes) RCPSIM_DXT(TXL2WORDS(width, bytes))
#define CALC_DXT_4b(width) RCPSIM_DXT(TXL2WORDS_4b(width))

/* Our loads tell YUV by its format. */
#define gsDPLoadTextureBlockYuv gsDPLoadTextureBlock
#define gDPLoadTextureBlockYuv gDPLoadTextureBlock
#define gsDPLoadTextureBlockYuvS gsDPLoadTextureBlockS
#define gDPLoadTextureBlockYuvS gDPLoadTextureBlockS

#define gsDPSetMaskImage gsDPSetDepthImage
#define gDPSetMaskImage gDPSetDepthImage

/* One of the colours, such as G_SETENVCOLOR, as 0xRRGGBBAA. */
#define gsDPSetColor(opcode, color) gsWords(RCPSIM_OPCODE(opcode), color)
#define gDPSetColor(pkt, ...) RCPSIM_EMIT(pkt, gsDPSetColor(__VA_ARGS__))

/* The RDP's own 16 bytes, for commands that go straight to it. In a list that a microcode reads,
 * use gSPTextureRectangle. */
#define RCPSIM_RDP_RECTANGLE(opcode, ulx, uly, lrx, lry, tile, s, t, dsdx, dtdy) \
    RCPSIM_TILE_BOX(opcode, tile, lrx, lry, ulx, uly),                           \
        gsWords(RCPSIM_PAIR16(s, t), RCPSIM_PAIR16(dsdx, dtdy))
#define gsDPTextureRectangle(...) RCPSIM_RDP_RECTANGLE(G_TEXRECT, __VA_ARGS__)
#define gsDPTextureRectangleFlip(...) RCPSIM_RDP_RECTANGLE(G_TEXRECTFLIP, __VA_ARGS__)
#define gDPTextureRectangle(pkt, ...) RCPSIM_EMIT(pkt, gsDPTextureRectangle(__VA_ARGS__))
#define gDPTextureRectangleFlip(pkt, ...) RCPSIM_EMIT(pkt, gsDPTextureRectangleFlip(__VA_ARGS__))

/* More combiner modes. */
#define RCPSIM_CC_SUM(x, y) 1, 0, x, y
#define G_CC_ADDRGB RCPSIM_CC_SUM(TEXEL0, SHADE), RCPSIM_CC_JUST(SHADE)
#define G_CC_ADDRGBDECALA RCPSIM_CC_SUM(TEXEL0, SHADE), RCPSIM_CC_JUST(TEXEL0)
#define G_CC_REFLECTRGB ENVIRONMENT, 0, TEXEL0, SHADE, RCPSIM_CC_JUST(SHADE)
#define G_CC_REFLECTRGBDECALA ENVIRONMENT, 0, TEXEL0, SHADE, RCPSIM_CC_JUST(TEXEL0)
#define G_CC_HILITERGB RCPSIM_CC_MIX(SHADE, PRIMITIVE, TEXEL0), RCPSIM_CC_JUST(SHADE)
#define G_CC_HILITERGBA \
    RCPSIM_CC_MIX(SHADE, PRIMITIVE, TEXEL0), RCPSIM_CC_MIX(SHADE, PRIMITIVE, TEXEL0)
#define G_CC_HILITERGBDECALA RCPSIM_CC_MIX(SHADE, PRIMITIVE, TEXEL0), RCPSIM_CC_JUST(TEXEL0)
#define G_CC_BLENDI2 RCPSIM_CC_MIX(SHADE, ENVIRONMENT, COMBINED), RCPSIM_CC_JUST(SHADE)
#define G_CC_BLENDIA2 RCPSIM_CC_MIX(SHADE, ENVIRONMENT, COMBINED), RCPSIM_CC_TIMES(COMBINED, SHADE)
