/* S2DEX's own commands and structures. Fields are in the compiler's order, and a scene converts
 * them. "s10.2" is a signed number with 10 whole bits and 2 of fraction. A scale is texels for each
 * pixel, so 2.0 halves the picture. */
#pragma once

#include <rcpsim/error.h>
#include <rcpsim/gbi.h>

enum { RCPSIM_SPRITE_COMMANDS(RCPSIM_NAME_OPCODE) G_RDPHALF_0 = G_TEXRECT };

/* Backgrounds: a frame on screen that shows part of a large image, which wraps both ways. */

enum { G_BGLT_LOADBLOCK = 0x0033, G_BGLT_LOADTILE = 0xFFF4 };
enum { G_BG_FLAG_FLIPS = 0x01 };

/* The TMEM that a strip may fill: a palette takes the upper half. */
#define RCPSIM_TMEM_WORDS(fmt) ((fmt) == G_IM_FMT_CI ? 256 : 512)

#define RCPSIM_BACKGROUND_FIELDS                               \
    u16 imageX; /* u10.5: the texel at the frame's top left */ \
    u16 imageW; /* u10.2: a whole number of 64-bit words */    \
    s16 frameX; /* s10.2 */                                    \
    u16 frameW; /* u10.2 */                                    \
    u16 imageY, imageH;                                        \
    s16 frameY;                                                \
    u16 frameH;                                                \
    const u64 *imagePtr;                                       \
    u16 imageLoad; /* G_BGLT_* */                              \
    u8 imageFmt, imageSiz;                                     \
    u16 imagePal;                                              \
    u16 imageFlip

/* For gSPBgRectCopy. guS2DInitBg fills in the last six fields. */
typedef struct {
    RCPSIM_BACKGROUND_FIELDS;
    u16 tmemW, tmemH, tmemLoadSH, tmemLoadTH, tmemSizeW, tmemSize;
} uObjBg_t;

/* For gSPBgRect1Cyc. */
typedef struct {
    RCPSIM_BACKGROUND_FIELDS;
    u16 scaleW, scaleH; /* u5.10 */
    s32 imageYorig;     /* s20.5: the row that strips count from; hold it still while scrolling */
    u8 padding[4];
} uObjScaleBg_t;

typedef union RCPSIM_DMA_ALIGNED {
    uObjBg_t b;
    uObjScaleBg_t s;
} uObjBg;

/* Prepares `bg->b` for gSPBgRectCopy. Call it again after changing imageLoad, imageFmt, imageSiz,
 * imageW or frameW. It overwrites the scales in `bg->s`. */
RCPSIM_API void rcpsim_background_init(uObjBg *bg);
#define guS2DInitBg rcpsim_background_init

/* What the microcode would know from earlier commands. */
typedef struct {
    u32 ulx, uly, lrx, lry; /* the scissor, in pixels */
    bool bilerp;            /* as G_OBJRM_BILERP */
} rcpsim_background_view_t;

/* Writes plain RDP commands that draw what gSPBgRect1Cyc would, and returns how many. With a NULL
 * list it only counts: about 9 for each strip of the image that fits in TMEM. They use tiles 0 and
 * 7. <rcpsim/gs2demu.h> has this under its familiar name. */
#ifdef F3DEX_GBI_2
#define rcpsim_background_emulate rcpsim_background_emulate2
#endif
RCPSIM_API size_t rcpsim_background_emulate(Gfx *list, const uObjBg *bg,
                                            const rcpsim_background_view_t *view);

/* Sprites, drawn from a texture that is already in TMEM. */

enum { G_OBJ_FLAG_FLIPS = 0x01, G_OBJ_FLAG_FLIPT = 0x10 };
enum {
    G_OBJRM_NOTXCLAMP = 0x01,
    G_OBJRM_XLU = 0x02,       /* ignored */
    G_OBJRM_ANTIALIAS = 0x04, /* ignored */
    G_OBJRM_BILERP = 0x08,
    G_OBJRM_SHRINKSIZE_1 = 0x10,
    G_OBJRM_SHRINKSIZE_2 = 0x20,
    G_OBJRM_WIDEN = 0x40,
};

typedef struct {
    s16 objX;     /* s10.2 */
    u16 scaleW;   /* u5.10 */
    u16 imageW;   /* u10.5 */
    u16 paddingX; /* 0 */
    s16 objY;
    u16 scaleH, imageH, paddingY;
    u16 imageStride, imageAdrs; /* in 64-bit words of TMEM */
    u8 imageFmt, imageSiz, imagePal;
    u8 imageFlags; /* G_OBJ_FLAG_* */
} uObjSprite_t;

typedef union RCPSIM_DMA_ALIGNED {
    uObjSprite_t s;
} uObjSprite;

/* gSPObjSprite draws (x, y) at (Ax + By + X, Cx + Dy + Y), and gSPObjRectangleR at
 * (X + x / BaseScaleX, Y + y / BaseScaleY). */
typedef struct {
    s32 A, B, C, D;             /* s15.16 */
    s16 X, Y;                   /* s10.2 */
    u16 BaseScaleX, BaseScaleY; /* u5.10 */
} uObjMtx_t;

typedef union RCPSIM_DMA_ALIGNED {
    uObjMtx_t m;
} uObjMtx;

typedef struct {
    s16 X, Y;
    u16 BaseScaleX, BaseScaleY;
} uObjSubMtx_t;

typedef union RCPSIM_DMA_ALIGNED {
    uObjSubMtx_t m;
} uObjSubMtx;

/* Loads. One is skipped if (status word `sid` & mask) == flag. Otherwise those bits of the status
 * word become flag's, and it loads. `sid` is 0, 4, 8 or 12, and `tmem` is in 64-bit words. */

enum { G_OBJLT_TXTRBLOCK = 0x1033, G_OBJLT_TXTRTILE = 0xFC1034, G_OBJLT_TLUT = 0x30 };

#define GS_PIX2TMEM(texels, siz) ((texels) >> (4 - (siz)))
#define GS_CALC_DXT(words) RCPSIM_DXT(words)
#define GS_PIX2DXT(texels, siz) GS_CALC_DXT(GS_PIX2TMEM(texels, siz))
#define GS_TB_TSIZE(texels, siz) (GS_PIX2TMEM(texels, siz) - 1)
#define GS_TB_TLINE(width, siz) GS_PIX2DXT(width, siz)
#define GS_TT_TWIDTH(width, siz) (4 * GS_PIX2TMEM(width, siz) - 1)
#define GS_TT_THEIGHT(height, siz) (4 * (height)-1)
#define GS_PAL_HEAD(first) (256 + (first))
#define GS_PAL_NUM(count) ((count)-1)

typedef struct {
    u32 type; /* G_OBJLT_TXTRBLOCK */
    const u64 *image;
    u16 tmem, tsize, tline, sid;
    u32 flag, mask;
} uObjTxtrBlock_t;

typedef struct {
    u32 type; /* G_OBJLT_TXTRTILE */
    const u64 *image;
    u16 tmem, twidth, theight, sid;
    u32 flag, mask;
} uObjTxtrTile_t;

typedef struct {
    u32 type; /* G_OBJLT_TLUT */
    const u64 *image;
    u16 phead, pnum, zero, sid;
    u32 flag, mask;
} uObjTxtrTLUT_t;

typedef union RCPSIM_DMA_ALIGNED {
    uObjTxtrBlock_t block;
    uObjTxtrTile_t tile;
    uObjTxtrTLUT_t tlut;
} uObjTxtr;

typedef struct {
    uObjTxtr txtr;
    uObjSprite sprite;
} uObjTxSprite;

#define RCPSIM_OBJ(opcode, low_bits, target, pointer) \
    RCPSIM_POINTING(RCPSIM_OPCODE(opcode) | (low_bits), 0, RCPSIM_TO_##target, pointer)

#define gsSPBgRectCopy(bg) RCPSIM_OBJ(G_BG_COPY, 0, COPY_BACKGROUND, bg)
#define gsSPBgRect1Cyc(bg) RCPSIM_OBJ(G_BG_1CYC, 0, SCALED_BACKGROUND, bg)
#define gsSPObjRectangle(sprite) RCPSIM_OBJ(G_OBJ_RECTANGLE, 0, SPRITE, sprite)
#define gsSPObjRectangleR(sprite) RCPSIM_OBJ(G_OBJ_RECTANGLE_R, 0, SPRITE, sprite)
#define gsSPObjSprite(sprite) RCPSIM_OBJ(G_OBJ_SPRITE, 0, SPRITE, sprite)
#define gsSPObjMatrix(matrix) RCPSIM_OBJ(G_OBJ_MOVEMEM, 0x170000, MATRIX, matrix)
#define gsSPObjSubMatrix(matrix) RCPSIM_OBJ(G_OBJ_MOVEMEM, 0x070002, SUB_MATRIX, matrix)
#define gsSPObjRenderMode(mode) gsWords(RCPSIM_OPCODE(G_OBJ_RENDERMODE), mode)
#define gsSPObjLoadTxtr(load) RCPSIM_OBJ(G_OBJ_LOADTXTR, 23, LOAD, load)
#define gsSPObjLoadTxRect(both) RCPSIM_OBJ(G_OBJ_LDTX_RECT, 47, LOAD_AND_SPRITE, both)
#define gsSPObjLoadTxRectR(both) RCPSIM_OBJ(G_OBJ_LDTX_RECT_R, 47, LOAD_AND_SPRITE, both)
#define gsSPObjLoadTxSprite(both) RCPSIM_OBJ(G_OBJ_LDTX_SPRITE, 47, LOAD_AND_SPRITE, both)
#define gsSPSetStatus(sid, value) gsWords(RCPSIM_MOVE_WORD(G_MW_GENSTAT, sid), value)

/* Two commands that call, or branch to, `list` under the same test as a load. No linker
 * can split a pointer, so on a console the gs forms take only an integer. */
#define RCPSIM_SELECT(how, list, sid, flag, mask)                              \
    RCPSIM_POINTING_HALF(RCPSIM_BYTES(G_RDPHALF_0, sid, 0, 0), flag, 0, list), \
        RCPSIM_POINTING_HALF(RCPSIM_BYTES(G_SELECT_DL, how, 0, 0), mask, 1, list)
#define gsSPSelectDL(list, sid, flag, mask) RCPSIM_SELECT(G_DL_PUSH, list, sid, flag, mask)
#define gsSPSelectBranchDL(list, sid, flag, mask) RCPSIM_SELECT(G_DL_NOPUSH, list, sid, flag, mask)

/* The same commands, written at run time. */
#define gSPBgRectCopy(pkt, ...) RCPSIM_EMIT(pkt, gsSPBgRectCopy(__VA_ARGS__))
#define gSPBgRect1Cyc(pkt, ...) RCPSIM_EMIT(pkt, gsSPBgRect1Cyc(__VA_ARGS__))
#define gSPObjRectangle(pkt, ...) RCPSIM_EMIT(pkt, gsSPObjRectangle(__VA_ARGS__))
#define gSPObjRectangleR(pkt, ...) RCPSIM_EMIT(pkt, gsSPObjRectangleR(__VA_ARGS__))
#define gSPObjSprite(pkt, ...) RCPSIM_EMIT(pkt, gsSPObjSprite(__VA_ARGS__))
#define gSPObjMatrix(pkt, ...) RCPSIM_EMIT(pkt, gsSPObjMatrix(__VA_ARGS__))
#define gSPObjSubMatrix(pkt, ...) RCPSIM_EMIT(pkt, gsSPObjSubMatrix(__VA_ARGS__))
#define gSPObjRenderMode(pkt, ...) RCPSIM_EMIT(pkt, gsSPObjRenderMode(__VA_ARGS__))
#define gSPObjLoadTxtr(pkt, ...) RCPSIM_EMIT(pkt, gsSPObjLoadTxtr(__VA_ARGS__))
#define gSPObjLoadTxRect(pkt, ...) RCPSIM_EMIT(pkt, gsSPObjLoadTxRect(__VA_ARGS__))
#define gSPObjLoadTxRectR(pkt, ...) RCPSIM_EMIT(pkt, gsSPObjLoadTxRectR(__VA_ARGS__))
#define gSPObjLoadTxSprite(pkt, ...) RCPSIM_EMIT(pkt, gsSPObjLoadTxSprite(__VA_ARGS__))
#define gSPSetStatus(pkt, ...) RCPSIM_EMIT(pkt, gsSPSetStatus(__VA_ARGS__))
#define gSPSelectDL(pkt, ...) RCPSIM_EMIT(pkt, gsSPSelectDL(__VA_ARGS__))
#define gSPSelectBranchDL(pkt, ...) RCPSIM_EMIT(pkt, gsSPSelectBranchDL(__VA_ARGS__))
