/* The FPU's computations with their exceptions. Singles are carried as doubles, which is exact.
 *
 * The chip leaves to software what it finds hard: subnormal numbers, one kind of NaN and very large
 * integers. Those are "unimplemented". */
#include "host/machine/cpu/fpu.h"

#include <fenv.h>

enum { TO_NEAREST, TO_ZERO, UPWARD, DOWNWARD };

typedef struct {
    uint64_t bits;
    uint32_t causes;
} fpu_result_t;

typedef struct {
    double value;
    uint32_t causes; /* that using it in arithmetic brings */
    bool is_nan;
} fpu_operand_t;

static const fpu_result_t unimplemented = {0, FPU_UNIMPLEMENTED};

static fpu_operand_t unpack(uint64_t bits, bool single)
{
    double wide = 0;
    memcpy(&wide, &bits, sizeof wide);
    double value = single ? fpu_single(bits) : wide;
    if (isnan(value)) {
        bool signals = bits >> (single ? FLT_MANT_DIG - 2 : DBL_MANT_DIG - 2) & 1;
        return (fpu_operand_t){value, signals ? FPU_INVALID : FPU_UNIMPLEMENTED, true};
    }
    bool subnormal = value != 0 && fabs(value) < (single ? FLT_MIN : DBL_MIN);
    return (fpu_operand_t){value, subnormal ? FPU_UNIMPLEMENTED : 0, false};
}

static fpu_result_t pack(double value, uint32_t causes, bool single, uint32_t fcsr)
{
    if (causes & FPU_UNIMPLEMENTED) {
        return unimplemented;
    }
    if (causes & FPU_INVALID) {
        return (fpu_result_t){single ? 0x7FBFFFFF : 0x7FF7FFFFFFFFFFFF, FPU_INVALID};
    }
    double least = single ? FLT_MIN : DBL_MIN;
    if (causes & FPU_UNDERFLOW || (fabs(value) < least && (value != 0 || causes & FPU_INEXACT))) {
        causes = FPU_UNDERFLOW | FPU_INEXACT;
        if (!(fcsr & FCSR_FLUSHES) || fpu_enabled(fcsr) & causes) {
            return unimplemented;
        }
        bool away = (fcsr & FCSR_ROUNDING) == (signbit(value) ? DOWNWARD : UPWARD);
        value = copysign(away ? least : 0, value);
    }
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return (fpu_result_t){single ? fpu_single_bits((float)value) : bits, causes};
}

static double apply(uint32_t function, double a, double b)
{
    switch (function) {
    case FPU_ADD: return a + b;
    case FPU_SUB: return a - b;
    case FPU_MUL: return a * b;
    case FPU_DIV: return a / b;
    case FPU_SQRT: return sqrt(a);
    default: return a;
    }
}

/* Rounding twice, to a double and then to a single, gives what rounding once would. Volatile keeps
 * the arithmetic between the calls. FPU_MOV converts `integer` instead. */
static fpu_result_t round_on_host(uint32_t function, double a, double b, int64_t integer,
                                  bool single, uint32_t fcsr)
{
    static const int modes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD};
    volatile double first = a, second = b, result = 0;
    volatile int64_t whole = integer;
    fenv_t saved;
    feholdexcept(&saved);
    fesetround(modes[fcsr & FCSR_ROUNDING]);
    result = function != FPU_MOV ? apply(function, first, second)
             : single            ? (float)whole
                                 : (double)whole;
    result = single ? (float)result : result;
    int raised = fetestexcept(FE_ALL_EXCEPT);
    /* What rounds to the least normal number may be below it at full precision. Hosts differ. */
    double least = single ? FLT_MIN : DBL_MIN;
    volatile double scaled = INFINITY;
    if (fabs(result) == least && raised & FE_INEXACT) {
        scaled = apply(function, first * 4, second);
        scaled = single ? (float)scaled : scaled;
    }
    fesetenv(&saved);
    uint32_t causes =
        (fabs(scaled) < least * 4 ? FPU_UNDERFLOW : 0) | (raised & FE_INEXACT ? FPU_INEXACT : 0) |
        (raised & FE_OVERFLOW ? FPU_OVERFLOW : 0) |
        (raised & FE_DIVBYZERO ? FPU_DIVIDED_BY_ZERO : 0) | (raised & FE_INVALID ? FPU_INVALID : 0);
    return pack(result, causes, single, fcsr);
}

/* So far from both ends of the range that the error of a product or quotient is a number too. */
static bool is_moderate(double value, bool single)
{
    return fabs(value) > (single ? FLT_MIN : 0x1p-900) &&
           fabs(value) < (single ? FLT_MAX : 0x1p900);
}

static bool was_rounded(uint32_t function, double a, double b, double result)
{
    switch (function) {
    case FPU_ADD: return result - a != b || result - b != a;
    case FPU_SUB: return a - result != b || result + b != a;
    case FPU_MUL: return fma(a, b, -result) != 0;
    case FPU_DIV: return fma(result, b, -a) != 0;
    case FPU_SQRT: return fma(result, result, -a) != 0;
    default: return result != a;
    }
}

static fpu_result_t calculate(uint32_t function, fpu_operand_t a, fpu_operand_t b, bool single,
                              uint32_t fcsr)
{
    if (a.causes | b.causes) {
        return pack(0, a.causes | b.causes, single, fcsr);
    }
    double result = apply(function, a.value, b.value);
    result = single ? (float)result : result;
    bool is_easy =
        result == 0 ? a.value == 0 && isfinite(b.value)
                    : is_moderate(result, single) && (a.value == 0 || is_moderate(a.value, false));
    if (!is_easy || (fcsr & FCSR_ROUNDING) != TO_NEAREST) {
        return round_on_host(function, a.value, b.value, 0, single, fcsr);
    }
    return pack(result, was_rounded(function, a.value, b.value, result), single, fcsr);
}

static fpu_result_t from_integer(int64_t value, bool single, uint32_t fcsr)
{
    const int64_t limit = 1ll << 55, exact = 1ll << (single ? FLT_MANT_DIG : DBL_MANT_DIG);
    if (value >= limit || value < -limit) {
        return unimplemented;
    }
    return value <= exact && value >= -exact ? pack((double)value, 0, single, fcsr)
                                             : round_on_host(FPU_MOV, 0, 0, value, single, fcsr);
}

static inline fpu_result_t to_integer(fpu_operand_t a, bool word, uint32_t rounding)
{
    if (a.causes || !(fabs(a.value) < 0x1p53)) {
        return unimplemented;
    }
    int64_t whole = (int64_t)(rounding == TO_ZERO      ? a.value
                              : rounding == TO_NEAREST ? rint(a.value)
                              : rounding == UPWARD     ? ceil(a.value)
                                                       : floor(a.value));
    if (word && whole != (int32_t)whole) {
        return unimplemented;
    }
    return (fpu_result_t){word ? (uint32_t)whole : (uint64_t)whole, (double)whole != a.value};
}

/* The function's low bits pick unordered, equal and less, and whether any NaN is invalid. */
static inline fpu_result_t compare(uint32_t function, fpu_operand_t a, fpu_operand_t b)
{
    if (a.is_nan || b.is_nan) {
        return (fpu_result_t){function & 1,
                              function & 8 ? FPU_INVALID : (a.causes | b.causes) & FPU_INVALID};
    }
    return (fpu_result_t){
        (function & 2 && a.value == b.value) || (function & 4 && a.value < b.value), 0};
}

static __attribute__((noinline)) fpu_result_t
result_of(uint32_t format, uint32_t function, uint64_t first, uint64_t second, uint32_t fcsr)
{
    if ((format == FPU_WORD || format == FPU_LONG) &&
        (function == FPU_TO_SINGLE || function == FPU_TO_DOUBLE)) {
        return from_integer(format == FPU_WORD ? (int32_t)first : (int64_t)first,
                            function == FPU_TO_SINGLE, fcsr);
    }
    if (format != FPU_SINGLE && format != FPU_DOUBLE) {
        return unimplemented;
    }
    bool single = format == FPU_SINGLE;
    fpu_operand_t a = unpack(first, single), none = {0};
    switch (function) {
    case FPU_ADD ... FPU_DIV: return calculate(function, a, unpack(second, single), single, fcsr);
    case FPU_SQRT: return calculate(function, a, none, single, fcsr);
    case FPU_ABS: return pack(fabs(a.value), a.causes, single, fcsr);
    case FPU_NEG: return pack(-a.value, a.causes, single, fcsr);
    case FPU_ROUND_LONG ... FPU_FLOOR_WORD:
        return to_integer(a, function >= FPU_ROUND_WORD, function & FCSR_ROUNDING);
    case FPU_TO_WORD:
    case FPU_TO_LONG: return to_integer(a, function == FPU_TO_WORD, fcsr & FCSR_ROUNDING);
    case FPU_TO_SINGLE: return single ? unimplemented : calculate(function, a, none, true, fcsr);
    case FPU_TO_DOUBLE: return single ? pack(a.value, a.causes, false, fcsr) : unimplemented;
    case FPU_COMPARE ... FPU_COMPARE + 15: return compare(function, a, unpack(second, single));
    default: return unimplemented;
    }
}

/* The commonest cases of result_of, in far fewer steps. */
static fpu_result_t quick_result_of(uint32_t format, uint32_t function, uint64_t first,
                                    uint64_t second, uint32_t fcsr)
{
    fpu_operand_t a = {.value = fpu_single(first)}, b = {.value = fpu_single(second)};
    if (format == FPU_SINGLE && fpu_is_plain(first)) {
        if (function >= FPU_COMPARE && fpu_is_plain(second)) {
            return compare(function, a, b);
        }
        if (function == FPU_ROUND_WORD + TO_ZERO) {
            return to_integer(a, true, TO_ZERO);
        }
    }
    return result_of(format, function, first, second, fcsr);
}

bool fpu_compute(cpu_t *cpu, const cpu_op_t *op)
{
    uint32_t format = op->s, function = cpu_op_function(op);
    uint64_t first = cpu->floats[cpu_op_d(op) & cpu->float_mask];
    if (function == FPU_MOV && (format == FPU_SINGLE || format == FPU_DOUBLE)) {
        cpu->floats[cpu_op_shift(op)] = first;
        return true;
    }
    fpu_result_t result = quick_result_of(format, function, first, cpu->floats[op->t], cpu->fcsr);
    cpu->fcsr = (cpu->fcsr & ~FCSR_CAUSES) | result.causes << FCSR_CAUSE_SHIFT;
    if (fpu_traps(cpu->fcsr)) {
        return false;
    }
    cpu->fcsr |= result.causes << FCSR_FLAG_SHIFT;
    if (function >= FPU_COMPARE) {
        cpu->fcsr = (cpu->fcsr & ~FCSR_CONDITION) | (result.bits ? FCSR_CONDITION : 0);
    } else {
        cpu->floats[cpu_op_shift(op)] = result.bits;
    }
    return true;
}
