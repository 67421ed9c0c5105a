/* What a display list is made of, on the host and on a console. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__MIPSEB__) && __SIZEOF_POINTER__ == 4
#define RCPSIM_ON_CONSOLE
#endif

#ifdef F3DEX_GBI_2
#define RCPSIM_BY_GENERATION(first, second) second
#else
#define RCPSIM_BY_GENERATION(first, second) first
#endif

/* Makes an enumerator of a row of <rcpsim/gbi/opcodes.h>. */
#define RCPSIM_NAME_OPCODE(name, operation, first, second, ...) \
    name = RCPSIM_BY_GENERATION(first, second),

typedef uint8_t u8;
typedef uint16_t u16;
typedef uint32_t u32;
typedef uint64_t u64;
typedef int8_t s8;
typedef int16_t s16;
typedef int32_t s32;
typedef int64_t s64;
typedef float f32;
typedef double f64;

/* What a command's pointer leads to, which tells a scene how to copy it. */
typedef enum {
    RCPSIM_TO_NOTHING,
    RCPSIM_TO_DATA, /* an image, a palette, microcode or a segment's base */
    RCPSIM_TO_LIST,
    RCPSIM_TO_LIST_LOW_HALF, /* SelectDL carries its address in two commands */
    RCPSIM_TO_LIST_HIGH_HALF,
    RCPSIM_TO_SPRITE,
    RCPSIM_TO_MATRIX,
    RCPSIM_TO_SUB_MATRIX,
    RCPSIM_TO_LOAD,
    RCPSIM_TO_LOAD_AND_SPRITE,
    RCPSIM_TO_COPY_BACKGROUND,
    RCPSIM_TO_SCALED_BACKGROUND,
} rcpsim_target_t;

/* The low `width` bits of `value`, moved up to bit `shift`. */
#define RCPSIM_BITS(value, shift, width) (((u32)(s32)(value) & ((1u << (width)) - 1)) << (shift))
#define RCPSIM_OPCODE(opcode) RCPSIM_BITS(opcode, 24, 8)

/* gsWords is any command, from its two words. RCPSIM_POINTING adds an address to the second, and
 * RCPSIM_POINTING_HALF its low (0) or high (1) half to the first. */
/* clang-format off */
#ifdef RCPSIM_ON_CONSOLE

#define RCPSIM_DMA_ALIGNED __attribute__((aligned(8)))

typedef struct RCPSIM_DMA_ALIGNED {
    struct {
        u32 w0, w1;
    } words;
} Gfx;

#define gsWords(w0, w1) {{(u32)(w0), (u32)(w1)}}
#define RCPSIM_POINTING(w0, w1, target, address) gsWords(w0, (u32)(w1) + (u32)(address))
#define RCPSIM_POINTING_HALF(w0, w1, half, list) \
    gsWords((w0) | RCPSIM_BITS((u32)(list) >> 16 * (half), 0, 16), w1)

#define OS_K0_TO_PHYSICAL(pointer) ((u32)(pointer) - 0x80000000u)
#define osVirtualToPhysical(pointer) ((u32)(pointer) & 0x1FFFFFFFu)

#else

#define RCPSIM_DMA_ALIGNED

/* Larger than a console's 8 bytes, since a pointer does not fit in a word. */
typedef struct {
    struct {
        u32 w0, w1; /* without the address, to which w1 is then an offset */
    } words;
    uintptr_t address;
    u8 target;       /* an rcpsim_target_t */
    bool is_pointer; /* `address` was given as a pointer, not as an integer */
} Gfx;

#define RCPSIM_IS_POINTER(x) (__builtin_classify_type(x) == __builtin_classify_type((void *)0))

#define gsWords(w0, w1) {{(u32)(w0), (u32)(w1)}, 0, RCPSIM_TO_NOTHING, false}
#define RCPSIM_POINTING(w0, w1, target, address) \
    {{(u32)(w0), (u32)(w1)}, (uintptr_t)(address), target, RCPSIM_IS_POINTER(address)}
#define RCPSIM_POINTING_HALF(w0, w1, half, list) \
    RCPSIM_POINTING(w0, w1, RCPSIM_TO_LIST_LOW_HALF + (half), list)

/* A scene translates pointers itself, so these leave them alone. */
#define OS_K0_TO_PHYSICAL(pointer) (pointer)
#define osVirtualToPhysical(pointer) (pointer)

#endif
/* clang-format on */

/* Turns a gs form into its g form. `pkt` is evaluated once for each command written, so pass
 * `gp++`. */
#define RCPSIM_EMIT(pkt, ...)                                                         \
    do {                                                                              \
        const Gfx rcpsim_commands[] = {__VA_ARGS__};                                  \
        for (size_t rcpsim_n = 0; rcpsim_n < sizeof rcpsim_commands / sizeof(Gfx);) { \
            *(pkt) = rcpsim_commands[rcpsim_n++];                                     \
        }                                                                             \
    } while (0)
#define gWords(pkt, ...) RCPSIM_EMIT(pkt, gsWords(__VA_ARGS__))

enum { G_IM_FMT_RGBA, G_IM_FMT_YUV, G_IM_FMT_CI, G_IM_FMT_IA, G_IM_FMT_I };
enum { G_IM_SIZ_4b, G_IM_SIZ_8b, G_IM_SIZ_16b, G_IM_SIZ_32b };

/* From 8-bit channels, and an alpha of 0 or 1. A 16-bit fill colour holds this twice. */
#define GPACK_RGBA5551(r, g, b, a)                                                              \
    (RCPSIM_BITS((r) >> 3, 11, 5) | RCPSIM_BITS((g) >> 3, 6, 5) | RCPSIM_BITS((b) >> 3, 1, 5) | \
     RCPSIM_BITS(a, 0, 1))
#define GPACK_ZDZ(z, dz) ((u32)(z) << 2 | (u32)(dz))
#define G_MAXFBZ 0x3FFF
