/* Unset bits in the vector unit. Moves and logic keep them bit by bit. Arithmetic makes a whole
 * lane unset, and leaves the other lanes alone. */
#include "host/analysis/check/rsp/state.h"

#include <string.h>

enum {
    VRNDP = 0x02,
    VMUDL = 0x04,
    VMUDH = 0x07,
    VRNDN = 0x0A,
    VMACQ = 0x0B,
    VADD = 0x10,
    VSUB = 0x11,
    VABS = 0x13,
    VADDC = 0x14,
    VSUBC = 0x15,
    VSAR = 0x1D,
    VLT = 0x20,
    VEQ = 0x21,
    VNE = 0x22,
    VGE = 0x23,
    VCL = 0x24,
    VCH = 0x25,
    VCR = 0x26,
    VMRG = 0x27,
    VAND = 0x28,
    VOR = 0x2A,
    VXOR = 0x2C,
    VRCP = 0x30,
    VMOV = 0x33,
    VRSQH = 0x36,
};

/* One instruction's operands, with the element specifier applied to vt. */
typedef struct {
    const rsp_checks_t *checks;
    shadow_t *shadow;
    const op_t *op;
    unset_lanes_t s, t;
    u16x8_t same; /* lanes in which both operands are one and the same */
} operands_t;

typedef struct {
    u16x8_t s, t;
} values_t;

static const u16x8_t lane_numbers = {0, 1, 2, 3, 4, 5, 6, 7};

static u16x8_t spread(u16x8_t v, uint32_t element)
{
    switch (element) {
    case 0:
    case 1: return v;
    case 2: return __builtin_shufflevector(v, v, 0, 0, 2, 2, 4, 4, 6, 6);
    case 3: return __builtin_shufflevector(v, v, 1, 1, 3, 3, 5, 5, 7, 7);
    case 4: return __builtin_shufflevector(v, v, 0, 0, 0, 0, 4, 4, 4, 4);
    case 5: return __builtin_shufflevector(v, v, 1, 1, 1, 1, 5, 5, 5, 5);
    case 6: return __builtin_shufflevector(v, v, 2, 2, 2, 2, 6, 6, 6, 6);
    case 7: return __builtin_shufflevector(v, v, 3, 3, 3, 3, 7, 7, 7, 7);
    default: return (u16x8_t){0} + v[element & 7];
    }
}

static values_t values_of(const operands_t *in)
{
    const rcpsim_console_t *console = in->checks->context->console;
    values_t values;
    memcpy(&values.s, rcpsim_console_vector(console, op_field(in->op, 11)), sizeof values.s);
    memcpy(&values.t, rcpsim_console_vector(console, op_field(in->op, 16)), sizeof values.t);
    values.t = spread(values.t, in->op->element);
    return values;
}

static u16x8_t nonzero(u16x8_t lanes)
{
    return (u16x8_t)(lanes != 0);
}

static u16x8_t flag_lanes(uint16_t flags)
{
    return nonzero((u16x8_t){1, 2, 4, 8, 16, 32, 64, 128} & flags);
}

static unset_lanes_t only(unset_lanes_t value, u16x8_t mask)
{
    value.bits &= mask;
    return value;
}

static unset_lanes_t either(unset_lanes_t a, unset_lanes_t b)
{
    u16x8_t from_a = nonzero(a.bits);
    return (unset_lanes_t){a.bits | b.bits, (a.origin & from_a) | (b.origin & ~from_a)};
}

/* Arithmetic on `a` and `b`. */
static unset_lanes_t mixed(unset_lanes_t a, unset_lanes_t b)
{
    unset_lanes_t result = either(a, b);
    result.bits = nonzero(result.bits);
    return result;
}

/* The same, where a zero that is set makes the other operand not matter. */
static unset_lanes_t product(const operands_t *in)
{
    unset_lanes_t result = mixed(in->s, in->t);
    if (lanes_any(nonzero(in->s.bits) ^ nonzero(in->t.bits))) {
        values_t values = values_of(in);
        result.bits &= nonzero(values.s | in->s.bits) & nonzero(values.t | in->t.bits);
    }
    return result;
}

static unset_lanes_t multiply(const operands_t *in, uint32_t function)
{
    shadow_t *shadow = in->shadow;
    unset_lanes_t term = {0}, low = {0}, high = {0};
    uint32_t kind = function & 7;
    if (function == VRNDP || function == VRNDN) {
        term = mixed(in->t, shadow_vector(shadow, UNIT_ACCUMULATOR_HIGH));
    } else if (function != VMACQ) {
        term = product(in);
    }
    if (function >= 8 || function == VRNDP) {
        low = shadow_vector(shadow, UNIT_ACCUMULATOR_LOW);
        high = shadow_vector(shadow, UNIT_ACCUMULATOR_HIGH);
    }
    if (kind != VMUDH) {
        low = mixed(term, low);
        high = function == VMUDL ? high : mixed(low, high);
    } else {
        high = mixed(term, high);
    }
    shadow_set_vector(shadow, UNIT_ACCUMULATOR_LOW, low);
    shadow_set_vector(shadow, UNIT_ACCUMULATOR_HIGH, high);
    return function == VMUDL ? low : high;
}

static unset_lanes_t compare(const operands_t *in, uint32_t function)
{
    shadow_t *shadow = in->shadow;
    unset_lanes_t flags = shadow_vector(shadow, UNIT_NOT_EQUAL);
    if (function == VLT || function == VGE) {
        flags = either(flags, shadow_vector(shadow, UNIT_CARRY));
    }
    if (lanes_any(flags.bits)) {
        /* The flags only break ties, and then both operands give the same result. */
        values_t values = values_of(in);
        flags = only(flags, (u16x8_t)(values.s == values.t));
    }
    unset_lanes_t operands = mixed(in->s, in->t);
    shadow->vector_mask &= ~in->op->vector_writes;
    shadow_set_vector(shadow, UNIT_COMPARE_LOW, mixed(only(operands, ~in->same), flags));
    return function == VEQ ? in->t : function == VNE ? in->s : operands;
}

static unset_lanes_t clip(const operands_t *in, uint32_t function)
{
    shadow_t *shadow = in->shadow;
    unset_lanes_t result = mixed(in->s, in->t);
    if (function == VCL) {
        result = mixed(result, shadow_vector(shadow, UNIT_CARRY));
        result = mixed(result, shadow_vector(shadow, UNIT_NOT_EQUAL));
    }
    unset_lanes_t low = result, high = result;
    if (function == VCL) {
        /* It keeps at least one of the two flags in each lane. */
        rcpsim_rsp_registers_t registers;
        rcpsim_console_get_rsp(in->checks->context->console, &registers);
        u16x8_t carry = flag_lanes(registers.vco), decided = flag_lanes(registers.vco >> 8);
        low = mixed(low, only(shadow_vector(shadow, UNIT_EXTENSION), carry & ~decided));
        low = mixed(low, only(shadow_vector(shadow, UNIT_COMPARE_LOW), decided | ~carry));
        high = mixed(high, only(shadow_vector(shadow, UNIT_COMPARE_HIGH), decided | carry));
        result = either(only(low, carry), only(high, ~carry));
    }
    shadow->vector_mask &= ~in->op->vector_writes;
    shadow_set_vector(shadow, UNIT_COMPARE_LOW, low);
    shadow_set_vector(shadow, UNIT_COMPARE_HIGH, high);
    if (function == VCH) {
        shadow_set_vector(shadow, UNIT_CARRY, result);
        shadow_set_vector(shadow, UNIT_NOT_EQUAL, result);
        shadow_set_vector(shadow, UNIT_EXTENSION, result);
    }
    return result;
}

static unset_lanes_t merge(const operands_t *in)
{
    unset_lanes_t choice = only(shadow_vector(in->shadow, UNIT_COMPARE_LOW), ~in->same);
    u16x8_t takes_s = {0};
    if (lanes_any(in->s.bits | in->t.bits)) {
        rcpsim_rsp_registers_t registers;
        rcpsim_console_get_rsp(in->checks->context->console, &registers);
        takes_s = flag_lanes(registers.vcc);
    }
    in->shadow->vector_mask &= ~in->op->vector_writes;
    return either(choice, either(only(in->s, takes_s), only(in->t, ~takes_s)));
}

static unset_lanes_t logic(const operands_t *in, uint32_t function)
{
    unset_lanes_t result = either(in->s, in->t);
    if (function == VXOR) {
        return only(result, ~in->same);
    }
    values_t values = values_of(in);
    if (function == VOR) {
        values.s = ~values.s;
        values.t = ~values.t;
    }
    return only(result, (values.s | in->s.bits) & (values.t | in->t.bits));
}

static unset_lanes_t add(const operands_t *in, uint32_t function)
{
    shadow_t *shadow = in->shadow;
    unset_lanes_t result = mixed(in->s, in->t);
    if (function == VSUB || function == VSUBC) {
        result = only(result, ~in->same);
    }
    if (function <= VSUB) {
        result = mixed(result, shadow_vector(shadow, UNIT_CARRY));
    }
    shadow->vector_mask &= ~in->op->vector_writes;
    if (function >= VADDC) {
        shadow_set_vector(shadow, UNIT_CARRY, result);
    }
    if (function == VSUBC) {
        shadow_set_vector(shadow, UNIT_NOT_EQUAL, result);
    }
    return result;
}

/* The divides and VMOV. The divider's latches are kept in every lane. */
static unset_lanes_t single_lane(const operands_t *in, uint32_t function)
{
    enum { PLAIN, LOW, HIGH };
    shadow_t *shadow = in->shadow;
    uint32_t lane = op_field(in->op, 11) & 7;
    unset_lanes_t result = in->t;
    if (function != VMOV) {
        unset_lanes_t input = shadow_vector(shadow, op_field(in->op, 16));
        input.bits = nonzero(spread(input.bits, in->op->element | 8));
        input.origin = spread(input.origin, in->op->element | 8);
        if ((function & 3) == HIGH) {
            result = shadow_vector(shadow, UNIT_DIVIDE_OUT);
            shadow_set_vector(shadow, UNIT_DIVIDE_IN, input);
        } else {
            unset_lanes_t latch = shadow_vector(shadow, UNIT_DIVIDE_IN);
            result = (function & 3) == LOW ? mixed(input, latch) : input;
            shadow_set_vector(shadow, UNIT_DIVIDE_OUT, result);
            shadow->vector_mask &= ~UNIT_BIT(UNIT_DIVIDE_IN);
        }
    }
    shadow_set_vector(shadow, UNIT_ACCUMULATOR_LOW, in->t);
    u16x8_t written = (u16x8_t)(lane_numbers == (uint16_t)lane);
    return either(only(result, written),
                  only(shadow_vector(shadow, op_field(in->op, 6)), ~written));
}

static unset_lanes_t read_accumulator(const operands_t *in)
{
    enum { HIGH = 8, LOW = 10 };
    uint32_t slice = in->op->element;
    if (slice < HIGH || slice > LOW) {
        return (unset_lanes_t){0};
    }
    return shadow_vector(in->shadow, slice == LOW ? UNIT_ACCUMULATOR_LOW : UNIT_ACCUMULATOR_HIGH);
}

/* The instructions whose result goes to the accumulator's low slice too. */
static unset_lanes_t lane_by_lane(const operands_t *in, uint32_t function)
{
    if (function == VABS) {
        return product(in);
    }
    if (function <= VSUBC) {
        return add(in, function);
    }
    if (function <= VGE) {
        return compare(in, function);
    }
    if (function <= VCR) {
        return clip(in, function);
    }
    return function == VMRG ? merge(in) : logic(in, function & ~1u);
}

void shadow_vector_compute(rsp_checks_t *checks, const op_t *op)
{
    shadow_t *shadow = &checks->shadow;
    uint32_t function = op->word & 63, vs = op_field(op, 11), vt = op_field(op, 16);
    operands_t in = {checks, shadow, op, shadow_vector(shadow, vs), shadow_vector(shadow, vt), {0}};
    if (shadow->vector_mask & UNIT_BIT(vt)) {
        in.t = (unset_lanes_t){spread(in.t.bits, op->element), spread(in.t.origin, op->element)};
    }
    if (vs == vt) {
        in.same = (u16x8_t)(spread(lane_numbers, op->element) == lane_numbers);
    }
    unset_lanes_t result;
    if (function < VADD) {
        result = multiply(&in, function);
    } else if (function == VSAR) {
        result = read_accumulator(&in);
    } else if (function >= VRCP) {
        result = single_lane(&in, function);
    } else {
        result = lane_by_lane(&in, function);
        shadow_set_vector(shadow, UNIT_ACCUMULATOR_LOW, result);
    }
    shadow_set_vector(shadow, op_field(op, 6), result);
}

/* CFC2 and CTC2 move one unit in each byte of a flag register. */
static void move_flags(shadow_t *shadow, const op_t *op, bool to_vector)
{
    unset_word_t scalar = to_vector ? shadow_scalar(shadow, op->second) : (unset_word_t){0};
    uint32_t shift = 0;
    for (uint64_t units = op->vector_reads; units; units &= units - 1, shift += 8) {
        uint32_t unit = __builtin_ctzll(units);
        unset_lanes_t flags = shadow_vector(shadow, unit);
        for (uint32_t lane = 0; lane < 8; lane++) {
            if (to_vector) {
                flags.bits[lane] = scalar.bits >> (shift + lane) & 1 ? UINT16_MAX : 0;
                flags.origin[lane] = scalar.origin;
            } else if (flags.bits[lane]) {
                scalar.bits |= 1u << (shift + lane);
                scalar.origin = flags.origin[lane];
            }
        }
        shadow_set_vector(shadow, unit, flags);
    }
    if (!to_vector) {
        scalar.bits = (uint32_t)(int16_t)scalar.bits;
        shadow_set_scalar(shadow, op->second, scalar);
    }
}

void shadow_vector_move(rsp_checks_t *checks, const op_t *op)
{
    shadow_t *shadow = &checks->shadow;
    bool to_vector = op->word >> 23 & 1;
    if (op->word >> 22 & 1) {
        move_flags(shadow, op, to_vector);
        return;
    }
    unset_lanes_t lanes = shadow_vector(shadow, op_field(op, 11));
    uint32_t byte = op->element;
    if (to_vector) {
        unset_word_t value = shadow_scalar(shadow, op->second);
        lanes_set_byte(&lanes, byte, value.bits >> 8 & 0xFF, value.origin);
        if (byte < 15) {
            lanes_set_byte(&lanes, byte + 1, value.bits & 0xFF, value.origin);
        }
        shadow_set_vector(shadow, op_field(op, 11), lanes);
    } else {
        uint32_t high = lanes_byte(&lanes, byte);
        unset_word_t value = {(uint32_t)(int16_t)(high << 8 | lanes_byte(&lanes, byte + 1)),
                              lanes.origin[(high ? byte : byte + 1) >> 1 & 7]};
        shadow_set_scalar(shadow, op->second, value);
    }
}
