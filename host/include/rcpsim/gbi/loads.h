/* Whole texture loads, as plain RDP commands: seven for a texture and six for a palette.
 *
 * Each texture load ends with the same seven arguments, here `...`: palette, cms, cmt, masks,
 * maskt, shifts, shiftt. Texture forms load at TMEM word 0 for tile 0, and Multi forms say where.
 * The _4b forms leave out `siz`, though the others take 4-bit texels too. Sizes are in texels. */
#pragma once

#include <rcpsim/gbi/commands.h>

/* The 64-bit words that hold `texels`, rounded up. */
#define RCPSIM_WORDS(texels, siz) ((((texels) << (siz)) + 15) / 16)
/* A tile's line: 32-bit and YUV texels are split between the two halves of TMEM. */
#define RCPSIM_TMEM_LINE(texels, fmt, siz) \
    RCPSIM_WORDS(texels, (fmt) == G_IM_FMT_YUV ? G_IM_SIZ_8b : (siz) - (siz) / G_IM_SIZ_32b)
/* The words in a row as LoadBlock counts them: rounded down, but at least one. */
#define RCPSIM_ROW_WORDS(texels, siz) (((texels) << (siz)) / 16 + (((texels) << (siz)) < 16))
/* What LoadBlock adds for each word, to count rows. */
#define RCPSIM_DXT(words) (2047 / (words) + 1)

#define RCPSIM_LOAD_TILE_AT(fmt, siz, line, tmem) \
    gsDPSetTile(fmt, siz, line, tmem, G_TX_LOADTILE, 0, 0, 0, 0, 0, 0, 0)
#define RCPSIM_DRAW_TILE(tile, fmt, siz, tmem, uls, ult, lrs, lrt, palette, cms, cmt, masks,      \
                         maskt, shifts, shiftt)                                                   \
    gsDPPipeSync(),                                                                               \
        gsDPSetTile(fmt, siz, RCPSIM_TMEM_LINE((lrs) - (uls) + 1, fmt, siz), tmem, tile, palette, \
                    cmt, maskt, shiftt, cms, masks, shifts),                                      \
        gsDPSetTileSize(tile, 4 * (uls), 4 * (ult), 4 * (lrs), 4 * (lrt))

/* LoadBlock moves at most 2,048 texels, so small ones travel as 16-bit texels. */
#define RCPSIM_BLOCK_SIZ(siz) (G_IM_SIZ_16b + (siz) / G_IM_SIZ_32b)
#define RCPSIM_BLOCK_LAST(texels, siz) ((((texels) << (siz)) - 1) >> RCPSIM_BLOCK_SIZ(siz))
#define RCPSIM_LOAD_BLOCK(dxt, image, tmem, tile, fmt, siz, width, height, ...)              \
    gsDPSetTextureImage(fmt, RCPSIM_BLOCK_SIZ(siz), 1, image),                               \
        RCPSIM_LOAD_TILE_AT(fmt, RCPSIM_BLOCK_SIZ(siz), 0, tmem), gsDPLoadSync(),            \
        gsDPLoadBlock(G_TX_LOADTILE, 0, 0, RCPSIM_BLOCK_LAST((width) * (height), siz), dxt), \
        RCPSIM_DRAW_TILE(tile, fmt, siz, tmem, 0, 0, (width)-1, (height)-1, __VA_ARGS__)

#define gsDPLoadMultiBlock(image, tmem, tile, fmt, siz, width, height, ...)                  \
    RCPSIM_LOAD_BLOCK(RCPSIM_DXT(RCPSIM_ROW_WORDS(width, siz)), image, tmem, tile, fmt, siz, \
                      width, height, __VA_ARGS__)
#define gsDPLoadMultiBlock_4b(image, tmem, tile, fmt, width, height, ...) \
    gsDPLoadMultiBlock(image, tmem, tile, fmt, G_IM_SIZ_4b, width, height, __VA_ARGS__)
#define gsDPLoadTextureBlock(image, fmt, siz, width, height, ...) \
    gsDPLoadMultiBlock(image, 0, G_TX_RENDERTILE, fmt, siz, width, height, __VA_ARGS__)
#define gsDPLoadTextureBlock_4b(image, fmt, width, height, ...) \
    gsDPLoadTextureBlock(image, fmt, G_IM_SIZ_4b, width, height, __VA_ARGS__)

/* For images whose odd rows already have the halves of each word swapped, as TMEM holds them. */
#define gsDPLoadMultiBlockS(image, tmem, tile, fmt, siz, width, height, ...) \
    RCPSIM_LOAD_BLOCK(0, image, tmem, tile, fmt, siz, width, height, __VA_ARGS__)
#define gsDPLoadMultiBlock_4bS(image, tmem, tile, fmt, width, height, ...) \
    gsDPLoadMultiBlockS(image, tmem, tile, fmt, G_IM_SIZ_4b, width, height, __VA_ARGS__)
#define gsDPLoadTextureBlockS(image, fmt, siz, width, height, ...) \
    gsDPLoadMultiBlockS(image, 0, G_TX_RENDERTILE, fmt, siz, width, height, __VA_ARGS__)
#define gsDPLoadTextureBlock_4bS(image, fmt, width, height, ...) \
    gsDPLoadTextureBlockS(image, fmt, G_IM_SIZ_4b, width, height, __VA_ARGS__)

/* The texels from (uls, ult) to (lrs, lrt) of a larger image. A 4-bit load would hang the RDP, so
 * such texels travel in pairs. */
#define RCPSIM_PAIRED(siz) ((siz) == G_IM_SIZ_4b)
#define gsDPLoadMultiTile(image, tmem, tile, fmt, siz, width, height, uls, ult, lrs, lrt, ...)  \
    gsDPSetTextureImage(fmt, (siz) + RCPSIM_PAIRED(siz), (width) >> RCPSIM_PAIRED(siz), image), \
        RCPSIM_LOAD_TILE_AT(fmt, (siz) + RCPSIM_PAIRED(siz),                                    \
                            RCPSIM_TMEM_LINE((lrs) - (uls) + 1, fmt, siz), tmem),               \
        gsDPLoadSync(),                                                                         \
        gsDPLoadTile(G_TX_LOADTILE, 4 * (uls) >> RCPSIM_PAIRED(siz), 4 * (ult),                 \
                     4 * (lrs) >> RCPSIM_PAIRED(siz), 4 * (lrt)),                               \
        RCPSIM_DRAW_TILE(tile, fmt, siz, tmem, uls, ult, lrs, lrt, __VA_ARGS__)
#define gsDPLoadMultiTile_4b(image, tmem, tile, fmt, width, height, uls, ult, lrs, lrt, ...)  \
    gsDPLoadMultiTile(image, tmem, tile, fmt, G_IM_SIZ_4b, width, height, uls, ult, lrs, lrt, \
                      __VA_ARGS__)
#define gsDPLoadTextureTile(image, fmt, siz, width, height, uls, ult, lrs, lrt, ...)          \
    gsDPLoadMultiTile(image, 0, G_TX_RENDERTILE, fmt, siz, width, height, uls, ult, lrs, lrt, \
                      __VA_ARGS__)
#define gsDPLoadTextureTile_4b(image, fmt, width, height, uls, ult, lrs, lrt, ...) \
    gsDPLoadTextureTile(image, fmt, G_IM_SIZ_4b, width, height, uls, ult, lrs, lrt, __VA_ARGS__)

/* Palettes of 16-bit colours. Entry n lives at TMEM word 256 + n. */
#define gsDPLoadTLUT(count, tmem, colors)                                        \
    gsDPSetTextureImage(G_IM_FMT_RGBA, G_IM_SIZ_16b, 1, colors), gsDPTileSync(), \
        RCPSIM_LOAD_TILE_AT(0, 0, 0, tmem), gsDPLoadSync(),                      \
        gsDPLoadTLUTCmd(G_TX_LOADTILE, (count)-1), gsDPPipeSync()
#define gsDPLoadTLUT_pal16(palette, colors) gsDPLoadTLUT(16, 256 + 16 * ((palette)&15), colors)
#define gsDPLoadTLUT_pal256(colors) gsDPLoadTLUT(256, 256, colors)

/* The same commands, written at run time. */
#define gDPLoadMultiBlock(pkt, ...) RCPSIM_EMIT(pkt, gsDPLoadMultiBlock(__VA_ARGS__))
#define gDPLoadMultiBlock_4b(pkt, ...) RCPSIM_EMIT(pkt, gsDPLoadMultiBlock_4b(__VA_ARGS__))
#define gDPLoadTextureBlock(pkt, ...) RCPSIM_EMIT(pkt, gsDPLoadTextureBlock(__VA_ARGS__))
#define gDPLoadTextureBlock_4b(pkt, ...) RCPSIM_EMIT(pkt, gsDPLoadTextureBlock_4b(__VA_ARGS__))
#define gDPLoadMultiBlockS(pkt, ...) RCPSIM_EMIT(pkt, gsDPLoadMultiBlockS(__VA_ARGS__))
#define gDPLoadMultiBlock_4bS(pkt, ...) RCPSIM_EMIT(pkt, gsDPLoadMultiBlock_4bS(__VA_ARGS__))
#define gDPLoadTextureBlockS(pkt, ...) RCPSIM_EMIT(pkt, gsDPLoadTextureBlockS(__VA_ARGS__))
#define gDPLoadTextureBlock_4bS(pkt, ...) RCPSIM_EMIT(pkt, gsDPLoadTextureBlock_4bS(__VA_ARGS__))
#define gDPLoadMultiTile(pkt, ...) RCPSIM_EMIT(pkt, gsDPLoadMultiTile(__VA_ARGS__))
#define gDPLoadMultiTile_4b(pkt, ...) RCPSIM_EMIT(pkt, gsDPLoadMultiTile_4b(__VA_ARGS__))
#define gDPLoadTextureTile(pkt, ...) RCPSIM_EMIT(pkt, gsDPLoadTextureTile(__VA_ARGS__))
#define gDPLoadTextureTile_4b(pkt, ...) RCPSIM_EMIT(pkt, gsDPLoadTextureTile_4b(__VA_ARGS__))
#define gDPLoadTLUT(pkt, ...) RCPSIM_EMIT(pkt, gsDPLoadTLUT(__VA_ARGS__))
#define gDPLoadTLUT_pal16(pkt, ...) RCPSIM_EMIT(pkt, gsDPLoadTLUT_pal16(__VA_ARGS__))
#define gDPLoadTLUT_pal256(pkt, ...) RCPSIM_EMIT(pkt, gsDPLoadTLUT_pal256(__VA_ARGS__))
