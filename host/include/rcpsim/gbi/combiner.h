/* The colour combiner, which computes (a - b) * c + d for colour and for alpha in each cycle. */
#pragma once

#include <rcpsim/gbi/commands.h>

/* Colour inputs. From 6 up, a code's meaning depends on its place. */
enum {
    G_CCMUX_COMBINED,
    G_CCMUX_TEXEL0,
    G_CCMUX_TEXEL1,
    G_CCMUX_PRIMITIVE,
    G_CCMUX_SHADE,
    G_CCMUX_ENVIRONMENT,
    G_CCMUX_SCALE, /* c only, as are the next nine */
    G_CCMUX_COMBINED_ALPHA,
    G_CCMUX_TEXEL0_ALPHA,
    G_CCMUX_TEXEL1_ALPHA,
    G_CCMUX_PRIMITIVE_ALPHA,
    G_CCMUX_SHADE_ALPHA,
    G_CCMUX_ENV_ALPHA,
    G_CCMUX_LOD_FRACTION,
    G_CCMUX_PRIM_LOD_FRAC,
    G_CCMUX_K5,
    G_CCMUX_1 = 6,      /* a and d */
    G_CCMUX_NOISE = 7,  /* a */
    G_CCMUX_CENTER = 6, /* b */
    G_CCMUX_K4 = 7,     /* b */
    G_CCMUX_0 = 31,
};

/* Alpha inputs. In c, the last two take the place of COMBINED and 1. */
enum {
    G_ACMUX_COMBINED,
    G_ACMUX_TEXEL0,
    G_ACMUX_TEXEL1,
    G_ACMUX_PRIMITIVE,
    G_ACMUX_SHADE,
    G_ACMUX_ENVIRONMENT,
    G_ACMUX_1,
    G_ACMUX_0,
    G_ACMUX_LOD_FRACTION = 0,
    G_ACMUX_PRIM_LOD_FRAC = 6,
};

#define RCPSIM_CC(input, shift, width) RCPSIM_BITS(G_CCMUX_##input, shift, width)
#define RCPSIM_AC(input, shift) RCPSIM_BITS(G_ACMUX_##input, shift, 3)

/* Sixteen inputs, named without their prefix: colour then alpha, for each cycle. */
#define gsDPSetCombineLERP(a0, b0, c0, d0, alpha_a0, alpha_b0, alpha_c0, alpha_d0, a1, b1, c1, d1, \
                           alpha_a1, alpha_b1, alpha_c1, alpha_d1)                                 \
    gsDPSetCombine(RCPSIM_CC(a0, 20, 4) | RCPSIM_CC(c0, 15, 5) | RCPSIM_AC(alpha_a0, 12) |         \
                       RCPSIM_AC(alpha_c0, 9) | RCPSIM_CC(a1, 5, 4) | RCPSIM_CC(c1, 0, 5),         \
                   RCPSIM_CC(b0, 28, 4) | RCPSIM_CC(b1, 24, 4) | RCPSIM_AC(alpha_a1, 21) |         \
                       RCPSIM_AC(alpha_c1, 18) | RCPSIM_CC(d0, 15, 3) | RCPSIM_AC(alpha_b0, 12) |  \
                       RCPSIM_AC(alpha_d0, 9) | RCPSIM_CC(d1, 6, 3) | RCPSIM_AC(alpha_b1, 3) |     \
                       RCPSIM_AC(alpha_d1, 0))
/* A G_CC mode for each cycle. In 1-cycle mode give the same one twice. */
#define gsDPSetCombineMode(...) gsDPSetCombineLERP(__VA_ARGS__)
#define gsDPSetCombine(high, low) \
    gsWords(RCPSIM_OPCODE(G_SETCOMBINE) | RCPSIM_BITS(high, 0, 24), low)

/* The same commands, written at run time. */
#define gDPSetCombineLERP(pkt, ...) RCPSIM_EMIT(pkt, gsDPSetCombineLERP(__VA_ARGS__))
#define gDPSetCombineMode(pkt, ...) RCPSIM_EMIT(pkt, gsDPSetCombineMode(__VA_ARGS__))
#define gDPSetCombine(pkt, ...) RCPSIM_EMIT(pkt, gsDPSetCombine(__VA_ARGS__))

#define RCPSIM_CC_JUST(x) 0, 0, 0, x
#define RCPSIM_CC_TIMES(x, y) x, 0, y, 0
#define RCPSIM_CC_MIX(from, to, amount) to, from, amount, from

/* Rectangles and sprites have no shade, so these are the modes that suit them. */
#define G_CC_PRIMITIVE RCPSIM_CC_JUST(PRIMITIVE), RCPSIM_CC_JUST(PRIMITIVE)
#define G_CC_DECALRGBA RCPSIM_CC_JUST(TEXEL0), RCPSIM_CC_JUST(TEXEL0)
#define G_CC_MODULATEI_PRIM RCPSIM_CC_TIMES(TEXEL0, PRIMITIVE), RCPSIM_CC_JUST(PRIMITIVE)
#define G_CC_MODULATEIA_PRIM RCPSIM_CC_TIMES(TEXEL0, PRIMITIVE), RCPSIM_CC_TIMES(TEXEL0, PRIMITIVE)
#define G_CC_MODULATEIDECALA_PRIM RCPSIM_CC_TIMES(TEXEL0, PRIMITIVE), RCPSIM_CC_JUST(TEXEL0)
#define G_CC_MODULATERGB_PRIM G_CC_MODULATEI_PRIM
#define G_CC_MODULATERGBA_PRIM G_CC_MODULATEIA_PRIM
#define G_CC_MODULATERGBDECALA_PRIM G_CC_MODULATEIDECALA_PRIM
#define G_CC_BLENDPEDECALA RCPSIM_CC_MIX(ENVIRONMENT, PRIMITIVE, TEXEL0), RCPSIM_CC_JUST(TEXEL0)

/* Modes that read shade. */
#define G_CC_SHADE RCPSIM_CC_JUST(SHADE), RCPSIM_CC_JUST(SHADE)
#define G_CC_SHADEDECALA RCPSIM_CC_JUST(SHADE), RCPSIM_CC_JUST(TEXEL0)
#define G_CC_DECALRGB RCPSIM_CC_JUST(TEXEL0), RCPSIM_CC_JUST(SHADE)
#define G_CC_MODULATEI RCPSIM_CC_TIMES(TEXEL0, SHADE), RCPSIM_CC_JUST(SHADE)
#define G_CC_MODULATEIA RCPSIM_CC_TIMES(TEXEL0, SHADE), RCPSIM_CC_TIMES(TEXEL0, SHADE)
#define G_CC_MODULATEIDECALA RCPSIM_CC_TIMES(TEXEL0, SHADE), RCPSIM_CC_JUST(TEXEL0)
#define G_CC_MODULATERGB G_CC_MODULATEI
#define G_CC_MODULATERGBA G_CC_MODULATEIA
#define G_CC_MODULATERGBDECALA G_CC_MODULATEIDECALA
#define G_CC_BLENDI RCPSIM_CC_MIX(SHADE, ENVIRONMENT, TEXEL0), RCPSIM_CC_JUST(SHADE)
#define G_CC_BLENDIA RCPSIM_CC_MIX(SHADE, ENVIRONMENT, TEXEL0), RCPSIM_CC_TIMES(TEXEL0, SHADE)
#define G_CC_BLENDIDECALA RCPSIM_CC_MIX(SHADE, ENVIRONMENT, TEXEL0), RCPSIM_CC_JUST(TEXEL0)
#define G_CC_BLENDRGBA RCPSIM_CC_MIX(SHADE, TEXEL0, TEXEL0_ALPHA), RCPSIM_CC_JUST(SHADE)
#define G_CC_BLENDRGBDECALA RCPSIM_CC_MIX(SHADE, TEXEL0, TEXEL0_ALPHA), RCPSIM_CC_JUST(TEXEL0)
#define G_CC_BLENDPE RCPSIM_CC_MIX(ENVIRONMENT, PRIMITIVE, TEXEL0), RCPSIM_CC_TIMES(TEXEL0, SHADE)
#define G_CC_1CYUV2RGB TEXEL0, K4, K5, TEXEL0, RCPSIM_CC_JUST(SHADE)

/* For the first of two cycles. */
#define G_CC_TRILERP \
    RCPSIM_CC_MIX(TEXEL0, TEXEL1, LOD_FRACTION), RCPSIM_CC_MIX(TEXEL0, TEXEL1, LOD_FRACTION)
#define G_CC_INTERFERENCE RCPSIM_CC_TIMES(TEXEL0, TEXEL1), RCPSIM_CC_TIMES(TEXEL0, TEXEL1)
#define G_CC_YUV2RGB TEXEL1, K4, K5, TEXEL1, RCPSIM_CC_JUST(0)

/* For the second. */
#define G_CC_PASS2 RCPSIM_CC_JUST(COMBINED), RCPSIM_CC_JUST(COMBINED)
#define G_CC_MODULATEI_PRIM2 RCPSIM_CC_TIMES(COMBINED, PRIMITIVE), RCPSIM_CC_JUST(PRIMITIVE)
#define G_CC_MODULATEIA_PRIM2 \
    RCPSIM_CC_TIMES(COMBINED, PRIMITIVE), RCPSIM_CC_TIMES(COMBINED, PRIMITIVE)
#define G_CC_MODULATERGB_PRIM2 G_CC_MODULATEI_PRIM2
#define G_CC_MODULATERGBA_PRIM2 G_CC_MODULATEIA_PRIM2
#define G_CC_MODULATEI2 RCPSIM_CC_TIMES(COMBINED, SHADE), RCPSIM_CC_JUST(SHADE)
#define G_CC_MODULATEIA2 RCPSIM_CC_TIMES(COMBINED, SHADE), RCPSIM_CC_TIMES(COMBINED, SHADE)
#define G_CC_MODULATERGB2 G_CC_MODULATEI2
#define G_CC_MODULATERGBA2 G_CC_MODULATEIA2
#define G_CC_DECALRGB2 RCPSIM_CC_JUST(COMBINED), RCPSIM_CC_JUST(SHADE)
#define G_CC_CHROMA_KEY2 TEXEL0, CENTER, SCALE, 0, RCPSIM_CC_JUST(0)
