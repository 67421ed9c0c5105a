/* Vector arithmetic on all eight lanes at once, written once for two users: the interpreter,
 * for which each primitive is SSE2 or NEON, and the translator, for which it is recorded.
 *
 * Before including this, define `unit_t` and `lanes_t` as types, and these, where `u` is the unit:
 *
 *     get(u, row), set(u, row, a), splat(u, n), select_element(u, a, element)
 *     blend(u, mask, if_set, if_clear), saturate(u, high, low): 32-bit lanes clamped to 16
 *     BINARY(u, NAME, a, b) and SHIFT(u, NAME, a, n), for the x86 instructions named below. */
#pragma once

#include "rsp/vector/unit.h"

#define KERNEL static inline __attribute__((always_inline))

#define ADD(a, b) BINARY(u, PADDW, a, b)
#define SUB(a, b) BINARY(u, PSUBW, a, b)
#define ADD_CLAMPED(a, b) BINARY(u, PADDSW, a, b)
#define SUB_CLAMPED(a, b) BINARY(u, PSUBSW, a, b)
#define ADD_CLAMPED_UNSIGNED(a, b) BINARY(u, PADDUSW, a, b)
#define SUB_CLAMPED_UNSIGNED(a, b) BINARY(u, PSUBUSW, a, b)
#define MUL_LOW(a, b) BINARY(u, PMULLW, a, b)
#define MUL_HIGH(a, b) BINARY(u, PMULHW, a, b)
#define MUL_HIGH_UNSIGNED(a, b) BINARY(u, PMULHUW, a, b)
#define LEAST(a, b) BINARY(u, PMINSW, a, b)
#define GREATEST(a, b) BINARY(u, PMAXSW, a, b)
#define EQUAL(a, b) BINARY(u, PCMPEQW, a, b)
#define GREATER(a, b) BINARY(u, PCMPGTW, a, b)
#define AND(a, b) BINARY(u, PAND, a, b)
#define OR(a, b) BINARY(u, POR, a, b)
#define XOR(a, b) BINARY(u, PXOR, a, b)
#define WITHOUT(a, b) BINARY(u, PANDN, b, a)
#define SIGN(a) SHIFT(u, PSRAW, a, 15)
#define TOP_BIT(a) SHIFT(u, PSRLW, a, 15)
#define ZERO splat(u, 0)
#define ONES splat(u, 0xFFFF)
#define NOT(a) XOR(a, ONES)

/* 48 bits a lane. */
typedef struct {
    lanes_t high, mid, low;
} wide_vector_t;

/* --- Multiplying --- */

KERNEL wide_vector_t accumulator(unit_t *u)
{
    return (wide_vector_t){get(u, RCPSIM_ROW_ACC_HIGH), get(u, RCPSIM_ROW_ACC_MID),
                           get(u, RCPSIM_ROW_ACC_LOW)};
}

KERNEL wide_vector_t set_accumulator(unit_t *u, wide_vector_t sum)
{
    set(u, RCPSIM_ROW_ACC_HIGH, sum.high);
    set(u, RCPSIM_ROW_ACC_MID, sum.mid);
    set(u, RCPSIM_ROW_ACC_LOW, sum.low);
    return sum;
}

KERNEL lanes_t set_low(unit_t *u, lanes_t value)
{
    set(u, RCPSIM_ROW_ACC_LOW, value);
    return value;
}

/* All ones where `sum`, which is a + b, has carried. */
KERNEL lanes_t carry_of(unit_t *u, lanes_t a, lanes_t b, lanes_t sum)
{
    return NOT(EQUAL(ADD_CLAMPED_UNSIGNED(a, b), sum));
}

KERNEL wide_vector_t add_upper(unit_t *u, wide_vector_t sum, lanes_t high, lanes_t mid)
{
    lanes_t new_mid = ADD(sum.mid, mid);
    return (wide_vector_t){SUB(ADD(sum.high, high), carry_of(u, sum.mid, mid, new_mid)), new_mid,
                           sum.low};
}

KERNEL wide_vector_t add_low(unit_t *u, wide_vector_t sum, lanes_t low)
{
    lanes_t new_low = ADD(sum.low, low), carry = carry_of(u, sum.low, low, new_low);
    return (wide_vector_t){SUB(sum.high, AND(carry, EQUAL(sum.mid, ONES))), SUB(sum.mid, carry),
                           new_low};
}

/* Adds a signed 32-bit value, whose upper half must be under 0x7FFF to take the carry. */
KERNEL wide_vector_t add_product(unit_t *u, wide_vector_t sum, lanes_t mid, lanes_t low)
{
    lanes_t new_low = ADD(sum.low, low);
    lanes_t carried = SUB(mid, carry_of(u, sum.low, low, new_low));
    sum.low = new_low;
    return add_upper(u, sum, SIGN(carried), carried);
}

/* The upper half of a signed lane times an unsigned one: at most 0x7FFE. */
KERNEL lanes_t mixed_high(unit_t *u, lanes_t signed_lanes, lanes_t unsigned_lanes)
{
    return SUB(MUL_HIGH_UNSIGNED(signed_lanes, unsigned_lanes),
               AND(SIGN(signed_lanes), unsigned_lanes));
}

KERNEL wide_vector_t mixed_product(unit_t *u, lanes_t signed_lanes, lanes_t unsigned_lanes)
{
    lanes_t mid = mixed_high(u, signed_lanes, unsigned_lanes);
    return (wide_vector_t){SIGN(mid), mid, MUL_LOW(signed_lanes, unsigned_lanes)};
}

KERNEL wide_vector_t add_mixed_product(unit_t *u, lanes_t signed_lanes, lanes_t unsigned_lanes)
{
    return add_product(u, accumulator(u), mixed_high(u, signed_lanes, unsigned_lanes),
                       MUL_LOW(signed_lanes, unsigned_lanes));
}

/* 2st + 0x8000. Only -1 times -1 has a middle slice with the top bit set and is not negative. */
KERNEL wide_vector_t rounded_fraction(unit_t *u, lanes_t s, lanes_t t)
{
    lanes_t low = MUL_LOW(s, t), high = MUL_HIGH(s, t), doubled = ADD(low, low);
    lanes_t mid = ADD(ADD(high, high), ADD(TOP_BIT(low), TOP_BIT(doubled)));
    return (wide_vector_t){SIGN(AND(mid, high)), mid, XOR(doubled, splat(u, 0x8000))};
}

KERNEL wide_vector_t add_fraction(unit_t *u, lanes_t s, lanes_t t)
{
    lanes_t low = MUL_LOW(s, t), high = MUL_HIGH(s, t);
    wide_vector_t sum = add_low(u, accumulator(u), ADD(low, low));
    return add_upper(u, sum, SIGN(high), OR(ADD(high, high), TOP_BIT(low)));
}

KERNEL lanes_t signed_middle(unit_t *u, wide_vector_t sum)
{
    return saturate(u, sum.high, sum.mid);
}

KERNEL lanes_t unsigned_middle(unit_t *u, wide_vector_t sum)
{
    return WITHOUT(OR(OR(sum.mid, SIGN(sum.mid)), GREATER(sum.high, ZERO)), SIGN(sum.high));
}

KERNEL lanes_t clamped_low(unit_t *u, wide_vector_t sum)
{
    return blend(u, EQUAL(sum.high, SIGN(sum.mid)), sum.low, GREATER(sum.high, ONES));
}

/* --- Adding --- */

KERNEL void set_vco(unit_t *u, lanes_t carry, lanes_t not_equal)
{
    set(u, RCPSIM_ROW_CARRY, carry);
    set(u, RCPSIM_ROW_NOT_EQUAL, not_equal);
}

/* The carry goes to the lesser operand, where it can saturate only if the sum does too. */
KERNEL lanes_t add_with_carry(unit_t *u, lanes_t s, lanes_t t)
{
    lanes_t carry = get(u, RCPSIM_ROW_CARRY);
    set_low(u, SUB(ADD(s, t), carry));
    set_vco(u, ZERO, ZERO);
    return ADD_CLAMPED(SUB_CLAMPED(LEAST(s, t), carry), GREATEST(s, t));
}

/* Where t and the borrow saturate together, the lost one is taken off afterwards. */
KERNEL lanes_t subtract_with_borrow(unit_t *u, lanes_t s, lanes_t t)
{
    lanes_t borrow = get(u, RCPSIM_ROW_CARRY), wrapped = SUB(t, borrow),
            clamped = SUB_CLAMPED(t, borrow);
    set_low(u, SUB(s, wrapped));
    set_vco(u, ZERO, ZERO);
    return ADD_CLAMPED(SUB_CLAMPED(s, clamped), GREATER(clamped, wrapped));
}

KERNEL lanes_t at_least_unsigned(unit_t *u, lanes_t a, lanes_t b)
{
    return EQUAL(SUB_CLAMPED_UNSIGNED(b, a), ZERO);
}

KERNEL lanes_t times_sign(unit_t *u, lanes_t s, lanes_t t)
{
    lanes_t negative = SIGN(s), flipped = XOR(WITHOUT(t, EQUAL(s, ZERO)), negative);
    set_low(u, SUB(flipped, negative));
    return SUB_CLAMPED(flipped, negative);
}

/* --- Selecting --- */

KERNEL lanes_t merge(unit_t *u, lanes_t takes_s, lanes_t s, lanes_t t)
{
    set_vco(u, ZERO, ZERO);
    return set_low(u, blend(u, takes_s, s, t));
}

KERNEL lanes_t compare(unit_t *u, lanes_t holds, lanes_t s, lanes_t t)
{
    set(u, RCPSIM_ROW_COMPARE, holds);
    set(u, RCPSIM_ROW_CLIP, ZERO);
    return merge(u, holds, s, t);
}

KERNEL lanes_t is_less(unit_t *u, lanes_t s, lanes_t t)
{
    return OR(GREATER(t, s),
              AND(EQUAL(s, t), AND(get(u, RCPSIM_ROW_CARRY), get(u, RCPSIM_ROW_NOT_EQUAL))));
}

KERNEL lanes_t is_equal(unit_t *u, lanes_t s, lanes_t t)
{
    return WITHOUT(EQUAL(s, t), get(u, RCPSIM_ROW_NOT_EQUAL));
}

/* VCH, or VCR for a bound in ones' complement. */
KERNEL lanes_t clip_high(unit_t *u, lanes_t s, lanes_t t, bool ones_complement)
{
    lanes_t differ = SIGN(XOR(s, t)), t_negative = SIGN(t);
    lanes_t bound = ones_complement ? XOR(t, differ) : SUB(XOR(t, differ), differ);
    lanes_t excess = SUB(s, bound);
    lanes_t low = blend(u, differ, GREATER(splat(u, 1), excess), t_negative);
    lanes_t high = blend(u, differ, t_negative, GREATER(excess, ONES));
    set(u, RCPSIM_ROW_COMPARE, low);
    set(u, RCPSIM_ROW_CLIP, high);
    if (ones_complement) {
        set(u, RCPSIM_ROW_EXTENSION, ZERO);
        set_vco(u, ZERO, ZERO);
    } else {
        lanes_t just_below = AND(differ, EQUAL(excess, ONES));
        set(u, RCPSIM_ROW_EXTENSION, just_below);
        set_vco(u, differ, NOT(OR(just_below, EQUAL(excess, ZERO))));
    }
    return set_low(u, blend(u, blend(u, differ, low, high), bound, s));
}

KERNEL lanes_t clip_low(unit_t *u, lanes_t s, lanes_t t)
{
    lanes_t differ = get(u, RCPSIM_ROW_CARRY), settled = get(u, RCPSIM_ROW_NOT_EQUAL),
            sum = ADD(s, t);
    lanes_t fits = EQUAL(ADD_CLAMPED_UNSIGNED(s, t), sum), is_zero = EQUAL(sum, ZERO);
    lanes_t at_most = OR(AND(is_zero, fits), AND(OR(is_zero, fits), get(u, RCPSIM_ROW_EXTENSION)));
    lanes_t low = blend(u, WITHOUT(differ, settled), at_most, get(u, RCPSIM_ROW_COMPARE));
    lanes_t high =
        blend(u, OR(differ, settled), get(u, RCPSIM_ROW_CLIP), at_least_unsigned(u, s, t));
    set(u, RCPSIM_ROW_COMPARE, low);
    set(u, RCPSIM_ROW_CLIP, high);
    set(u, RCPSIM_ROW_EXTENSION, ZERO);
    set_vco(u, ZERO, ZERO);
    return set_low(u, blend(u, blend(u, differ, low, high), SUB(XOR(t, differ), differ), s));
}

/* Returns vd. */
KERNEL lanes_t compute_lanes(unit_t *u, const rsp_op_t *op, lanes_t s, lanes_t t)
{
    switch (op->opcode) {
    case OP_VMULF: return signed_middle(u, set_accumulator(u, rounded_fraction(u, s, t)));
    case OP_VMULU: return unsigned_middle(u, set_accumulator(u, rounded_fraction(u, s, t)));
    case OP_VMUDL:
        return set_accumulator(u, (wide_vector_t){ZERO, ZERO, MUL_HIGH_UNSIGNED(s, t)}).low;
    case OP_VMUDM: return set_accumulator(u, mixed_product(u, s, t)).mid;
    case OP_VMUDN: return set_accumulator(u, mixed_product(u, t, s)).low;
    case OP_VMUDH:
        return signed_middle(
            u, set_accumulator(u, (wide_vector_t){MUL_HIGH(s, t), MUL_LOW(s, t), ZERO}));
    case OP_VMACF: return signed_middle(u, set_accumulator(u, add_fraction(u, s, t)));
    case OP_VMACU: return unsigned_middle(u, set_accumulator(u, add_fraction(u, s, t)));
    case OP_VMADL:
        return clamped_low(u,
                           set_accumulator(u, add_low(u, accumulator(u), MUL_HIGH_UNSIGNED(s, t))));
    case OP_VMADM: return signed_middle(u, set_accumulator(u, add_mixed_product(u, s, t)));
    case OP_VMADN: return clamped_low(u, set_accumulator(u, add_mixed_product(u, t, s)));
    case OP_VMADH:
        return signed_middle(
            u, set_accumulator(u, add_upper(u, accumulator(u), MUL_HIGH(s, t), MUL_LOW(s, t))));

    case OP_VADD: return add_with_carry(u, s, t);
    case OP_VSUB: return subtract_with_borrow(u, s, t);
    case OP_VADDC: {
        lanes_t sum = ADD(s, t);
        set_vco(u, carry_of(u, s, t, sum), ZERO);
        return set_low(u, sum);
    }
    case OP_VSUBC:
        set_vco(u, NOT(at_least_unsigned(u, s, t)), NOT(EQUAL(s, t)));
        return set_low(u, SUB(s, t));
    case OP_VABS: return times_sign(u, s, t);
    case OP_VSAR:
        return op->element >= 8 && op->element <= 10 ? get(u, RCPSIM_ROW_ACC_HIGH + op->element - 8)
                                                     : ZERO;

    case OP_VLT: return compare(u, is_less(u, s, t), s, t);
    case OP_VGE: return compare(u, NOT(is_less(u, s, t)), s, t);
    case OP_VEQ: return compare(u, is_equal(u, s, t), s, t);
    case OP_VNE: return compare(u, NOT(is_equal(u, s, t)), s, t);
    case OP_VMRG: return merge(u, get(u, RCPSIM_ROW_COMPARE), s, t);
    case OP_VCH: return clip_high(u, s, t, false);
    case OP_VCR: return clip_high(u, s, t, true);
    case OP_VCL: return clip_low(u, s, t);

    case OP_VAND: return set_low(u, AND(s, t));
    case OP_VNAND: return set_low(u, NOT(AND(s, t)));
    case OP_VOR: return set_low(u, OR(s, t));
    case OP_VNOR: return set_low(u, NOT(OR(s, t)));
    case OP_VXOR: return set_low(u, XOR(s, t));
    case OP_VNXOR: return set_low(u, NOT(XOR(s, t)));
    default: set_low(u, ADD(s, t)); return ZERO;
    }
}

/* Any instruction from VMULF to VNXOR. False for the four made for MPEG decoding, which are left to
 * the portable form. */
KERNEL bool compute(unit_t *u, const rsp_op_t *op)
{
    if (op->opcode == OP_VMULQ || op->opcode == OP_VMACQ || op->opcode == OP_VRNDP ||
        op->opcode == OP_VRNDN) {
        return false;
    }
    lanes_t s = get(u, op->rd), t = select_element(u, get(u, op->rt), op->element);
    set(u, op->sa, compute_lanes(u, op, s, t));
    return true;
}
