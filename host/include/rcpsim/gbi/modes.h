/* The RDP's two mode words. The microcode keeps a copy, so one field can be set alone. */
#pragma once

#include <rcpsim/gbi/commands.h>

/* Where each field starts: in the high word, then in the low. */
enum {
    G_MDSFT_ALPHADITHER = 4,
    G_MDSFT_RGBDITHER = 6,
    G_MDSFT_COMBKEY = 8,
    G_MDSFT_TEXTCONV = 9,
    G_MDSFT_TEXTFILT = 12,
    G_MDSFT_TEXTLUT = 14,
    G_MDSFT_TEXTLOD = 16,
    G_MDSFT_TEXTDETAIL = 17,
    G_MDSFT_TEXTPERSP = 19,
    G_MDSFT_CYCLETYPE = 20,
    G_MDSFT_PIPELINE = 23,
};
enum {
    G_MDSFT_ALPHACOMPARE = 0,
    G_MDSFT_ZSRCSEL = 2,
    G_MDSFT_RENDERMODE = 3,
    G_MDSFT_BLENDER = 16
};

/* Each field's values, already in place. */
enum { G_AD_PATTERN = 0, G_AD_NOTPATTERN = 0x10, G_AD_NOISE = 0x20, G_AD_DISABLE = 0x30 };
enum { G_CD_MAGICSQ = 0, G_CD_BAYER = 0x40, G_CD_NOISE = 0x80, G_CD_DISABLE = 0xC0 };
enum { G_CK_NONE = 0, G_CK_KEY = 0x100 };
enum { G_TC_CONV = 0, G_TC_FILTCONV = 0xA00, G_TC_FILT = 0xC00 };
enum { G_TF_POINT = 0, G_TF_BILERP = 0x2000, G_TF_AVERAGE = 0x3000 };
enum { G_TT_NONE = 0, G_TT_RGBA16 = 0x8000, G_TT_IA16 = 0xC000 };
enum { G_TL_TILE = 0, G_TL_LOD = 0x10000 };
enum { G_TD_CLAMP = 0, G_TD_SHARPEN = 0x20000, G_TD_DETAIL = 0x40000 };
enum { G_TP_NONE = 0, G_TP_PERSP = 0x80000 };
enum { G_CYC_1CYCLE = 0, G_CYC_2CYCLE = 0x100000, G_CYC_COPY = 0x200000, G_CYC_FILL = 0x300000 };
enum { G_PM_NPRIMITIVE = 0, G_PM_1PRIMITIVE = 0x800000 };
enum { G_AC_NONE = 0, G_AC_THRESHOLD = 1, G_AC_DITHER = 3 };
enum { G_ZS_PIXEL = 0, G_ZS_PRIM = 4 };

/* Both words at once. */
#define gsDPSetOtherMode(high, low) \
    gsWords(RCPSIM_OPCODE(G_RDPSETOTHERMODE) | RCPSIM_BITS(high, 0, 24), low)
/* `length` bits from bit `shift` of the word that G_SETOTHERMODE_H or G_SETOTHERMODE_L names. */
#define gsSPSetOtherMode(word, shift, length, bits)                                     \
    gsWords(RCPSIM_BYTES(word, 0, RCPSIM_BY_GENERATION(shift, 32 - (shift) - (length)), \
                         RCPSIM_BY_GENERATION(length, (length)-1)),                     \
            bits)

#define gsDPSetAlphaDither(mode) gsSPSetOtherMode(G_SETOTHERMODE_H, G_MDSFT_ALPHADITHER, 2, mode)
#define gsDPSetColorDither(mode) gsSPSetOtherMode(G_SETOTHERMODE_H, G_MDSFT_RGBDITHER, 2, mode)
#define gsDPSetCombineKey(mode) gsSPSetOtherMode(G_SETOTHERMODE_H, G_MDSFT_COMBKEY, 1, mode)
#define gsDPSetTextureConvert(mode) gsSPSetOtherMode(G_SETOTHERMODE_H, G_MDSFT_TEXTCONV, 3, mode)
#define gsDPSetTextureFilter(mode) gsSPSetOtherMode(G_SETOTHERMODE_H, G_MDSFT_TEXTFILT, 2, mode)
#define gsDPSetTextureLUT(mode) gsSPSetOtherMode(G_SETOTHERMODE_H, G_MDSFT_TEXTLUT, 2, mode)
#define gsDPSetTextureLOD(mode) gsSPSetOtherMode(G_SETOTHERMODE_H, G_MDSFT_TEXTLOD, 1, mode)
#define gsDPSetTextureDetail(mode) gsSPSetOtherMode(G_SETOTHERMODE_H, G_MDSFT_TEXTDETAIL, 2, mode)
#define gsDPSetTexturePersp(mode) gsSPSetOtherMode(G_SETOTHERMODE_H, G_MDSFT_TEXTPERSP, 1, mode)
#define gsDPSetCycleType(mode) gsSPSetOtherMode(G_SETOTHERMODE_H, G_MDSFT_CYCLETYPE, 2, mode)
#define gsDPPipelineMode(mode) gsSPSetOtherMode(G_SETOTHERMODE_H, G_MDSFT_PIPELINE, 1, mode)
#define gsDPSetAlphaCompare(mode) gsSPSetOtherMode(G_SETOTHERMODE_L, G_MDSFT_ALPHACOMPARE, 2, mode)
#define gsDPSetDepthSource(mode) gsSPSetOtherMode(G_SETOTHERMODE_L, G_MDSFT_ZSRCSEL, 1, mode)
#define gsDPSetRenderMode(first, second) \
    gsSPSetOtherMode(G_SETOTHERMODE_L, G_MDSFT_RENDERMODE, 29, (first) | (second))
/* The RDP has no blend mask. */
#define gsDPSetBlendMask(mask) gsDPNoOp()

/* The same commands, written at run time. */
#define gDPSetOtherMode(pkt, ...) RCPSIM_EMIT(pkt, gsDPSetOtherMode(__VA_ARGS__))
#define gSPSetOtherMode(pkt, ...) RCPSIM_EMIT(pkt, gsSPSetOtherMode(__VA_ARGS__))
#define gDPSetAlphaDither(pkt, ...) RCPSIM_EMIT(pkt, gsDPSetAlphaDither(__VA_ARGS__))
#define gDPSetColorDither(pkt, ...) RCPSIM_EMIT(pkt, gsDPSetColorDither(__VA_ARGS__))
#define gDPSetCombineKey(pkt, ...) RCPSIM_EMIT(pkt, gsDPSetCombineKey(__VA_ARGS__))
#define gDPSetTextureConvert(pkt, ...) RCPSIM_EMIT(pkt, gsDPSetTextureConvert(__VA_ARGS__))
#define gDPSetTextureFilter(pkt, ...) RCPSIM_EMIT(pkt, gsDPSetTextureFilter(__VA_ARGS__))
#define gDPSetTextureLUT(pkt, ...) RCPSIM_EMIT(pkt, gsDPSetTextureLUT(__VA_ARGS__))
#define gDPSetTextureLOD(pkt, ...) RCPSIM_EMIT(pkt, gsDPSetTextureLOD(__VA_ARGS__))
#define gDPSetTextureDetail(pkt, ...) RCPSIM_EMIT(pkt, gsDPSetTextureDetail(__VA_ARGS__))
#define gDPSetTexturePersp(pkt, ...) RCPSIM_EMIT(pkt, gsDPSetTexturePersp(__VA_ARGS__))
#define gDPSetCycleType(pkt, ...) RCPSIM_EMIT(pkt, gsDPSetCycleType(__VA_ARGS__))
#define gDPPipelineMode(pkt, ...) RCPSIM_EMIT(pkt, gsDPPipelineMode(__VA_ARGS__))
#define gDPSetAlphaCompare(pkt, ...) RCPSIM_EMIT(pkt, gsDPSetAlphaCompare(__VA_ARGS__))
#define gDPSetDepthSource(pkt, ...) RCPSIM_EMIT(pkt, gsDPSetDepthSource(__VA_ARGS__))
#define gDPSetRenderMode(pkt, ...) RCPSIM_EMIT(pkt, gsDPSetRenderMode(__VA_ARGS__))
#define gDPSetBlendMask(pkt, ...) RCPSIM_EMIT(pkt, gsDPSetBlendMask(__VA_ARGS__))
