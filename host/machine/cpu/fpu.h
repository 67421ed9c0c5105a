/* The floating-point unit. */
#pragma once

#include "host/machine/cpu/cpu.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { FPU_SINGLE = 16, FPU_DOUBLE, FPU_WORD = 20, FPU_LONG };

enum {
    FPU_ADD,
    FPU_SUB,
    FPU_MUL,
    FPU_DIV,
    FPU_SQRT,
    FPU_ABS,
    FPU_MOV,
    FPU_NEG,
    FPU_ROUND_LONG, /* then the other three ways to round, and the same four to a word */
    FPU_ROUND_WORD = 12,
    FPU_FLOOR_WORD = 15,
    FPU_TO_SINGLE = 32,
    FPU_TO_DOUBLE,
    FPU_TO_WORD = 36,
    FPU_TO_LONG,
    FPU_COMPARE = 48,
};

/* Exceptions, which FCSR has three times: as flags, enables and causes. */
enum {
    FPU_INEXACT = 1 << 0,
    FPU_UNDERFLOW = 1 << 1,
    FPU_OVERFLOW = 1 << 2,
    FPU_DIVIDED_BY_ZERO = 1 << 3,
    FPU_INVALID = 1 << 4,
    FPU_UNIMPLEMENTED = 1 << 5, /* only a cause, and always enabled */
};

enum {
    FCSR_ROUNDING = 3,
    FCSR_FLAG_SHIFT = 2,
    FCSR_ENABLE_SHIFT = 7,
    FCSR_CAUSE_SHIFT = 12,
    FCSR_CAUSES = 63 << FCSR_CAUSE_SHIFT,
    FCSR_CONDITION = 1 << 23,
    FCSR_FLUSHES = 1 << 24,
    FCSR_WRITABLE = 0x0183FFFF,
    FPU_REVISION = 0xA00,
};

static inline uint32_t fpu_enabled(uint32_t fcsr)
{
    return (fcsr >> FCSR_ENABLE_SHIFT & 31) | FPU_UNIMPLEMENTED;
}

static inline bool fpu_traps(uint32_t fcsr)
{
    return fcsr >> FCSR_CAUSE_SHIFT & fpu_enabled(fcsr);
}

/* While registers pair up, an odd word is the upper half of the even register. */
static inline uint32_t fpu_word(const cpu_t *cpu, uint32_t index)
{
    return (uint32_t)(cpu->floats[index & cpu->float_mask] >> 32 * (index & ~cpu->float_mask));
}

static inline void fpu_set_word(cpu_t *cpu, uint32_t index, uint32_t value)
{
    uint32_t shift = 32 * (index & ~cpu->float_mask);
    uint64_t *whole = &cpu->floats[index & cpu->float_mask];
    *whole = (*whole & ~((uint64_t)UINT32_MAX << shift)) | (uint64_t)value << shift;
}

static inline float fpu_single(uint64_t bits)
{
    uint32_t word = (uint32_t)bits;
    float value = 0;
    memcpy(&value, &word, sizeof value);
    return value;
}

static inline uint32_t fpu_single_bits(float value)
{
    uint32_t word = 0;
    memcpy(&word, &value, sizeof word);
    return word;
}

/* Any computation, by the book. False if it traps: then only FCSR's causes have changed. */
bool fpu_compute(cpu_t *cpu, const cpu_op_t *op);

/* Whether a single is zero, or normal and clear of the lowest exponent. */
static inline bool fpu_is_plain(uint32_t bits)
{
    return (bits << 1) - 0x02000000 < 0xFD000000 || bits << 1 == 0;
}

/* The same for the four commonest functions. Plain singles, rounded to nearest, are spared the
 * host's flags, which are slow to read: each has an exact way to tell whether it rounded. */
static inline __attribute__((always_inline)) bool fpu_compute_single(cpu_t *cpu, const cpu_op_t *op,
                                                                     uint32_t function)
{
    uint32_t first = (uint32_t)cpu->floats[cpu_op_d(op) & cpu->float_mask];
    uint32_t second = (uint32_t)cpu->floats[op->t];
    float a = fpu_single(first), b = function == FPU_SUB ? -fpu_single(second) : fpu_single(second);
    float result = function == FPU_MUL ? a * b : function == FPU_DIV ? a / b : a + b;
    bool inexact = function == FPU_MUL   ? (double)a * b != result
                   : function == FPU_DIV ? (double)result * b != a
                                         : (result - a != b) | (result - b != a);
    uint32_t bits = fpu_single_bits(result);
    if (cpu->fcsr & (FCSR_ROUNDING | FPU_INEXACT << FCSR_ENABLE_SHIFT) || !fpu_is_plain(first) ||
        !fpu_is_plain(second) || !fpu_is_plain(bits) || (bits << 1 == 0 && inexact)) {
        return fpu_compute(cpu, op);
    }
    cpu->fcsr =
        (cpu->fcsr & ~FCSR_CAUSES) | inexact << FCSR_CAUSE_SHIFT | inexact << FCSR_FLAG_SHIFT;
    cpu->floats[cpu_op_shift(op)] = bits;
    return true;
}
