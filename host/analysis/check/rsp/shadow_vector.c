/* Unset bits in the vector unit. Moves and logic keep them bit by bit. Arithmetic makes a whole
 * lane unset, and leaves the other lanes alone. */
#include "host/analysis/check/rsp/state.h"

#include <string.h>

/* One instruction's operands, with the element specifier applied to vt. */
typedef struct {
    const rsp_checks_t *checks;
    rsp_shadow_t *shadow;
    const checked_op_t *op;
    unset_lanes_t s, t;
    u16x8_t same; /* lanes in which both operands are one and the same */
} unset_operands_t;

typedef struct {
    u16x8_t s, t;
} operand_values_t;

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

static operand_values_t values_of(const unset_operands_t *in)
{
    const rcpsim_console_t *console = in->checks->context->console;
    operand_values_t values;
    memcpy(&values.s, rcpsim_console_vector(console, in->op->isa.rd), sizeof values.s);
    memcpy(&values.t, rcpsim_console_vector(console, in->op->isa.rt), sizeof values.t);
    values.t = spread(values.t, in->op->isa.element);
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
static unset_lanes_t product(const unset_operands_t *in)
{
    unset_lanes_t result = mixed(in->s, in->t);
    if (lanes_any(nonzero(in->s.bits) ^ nonzero(in->t.bits))) {
        operand_values_t values = values_of(in);
        result.bits &= nonzero(values.s | in->s.bits) & nonzero(values.t | in->t.bits);
    }
    return result;
}

static unset_lanes_t multiply(const unset_operands_t *in, uint32_t opcode)
{
    rsp_shadow_t *shadow = in->shadow;
    unset_lanes_t term = {0}, low = {0}, high = {0};
    bool accumulates = in->op->vector_reads & ROW_BIT(RCPSIM_ROW_ACC_HIGH);
    if (opcode == OP_VRNDP || opcode == OP_VRNDN) {
        term = mixed(in->t, shadow_vector(shadow, RCPSIM_ROW_ACC_HIGH));
    } else if (opcode != OP_VMACQ) {
        term = product(in);
    }
    if (accumulates) {
        low = shadow_vector(shadow, RCPSIM_ROW_ACC_LOW);
        high = shadow_vector(shadow, RCPSIM_ROW_ACC_HIGH);
    }
    if (opcode != OP_VMUDH && opcode != OP_VMADH && opcode != OP_VMACQ) {
        low = mixed(term, low);
        high = opcode == OP_VMUDL ? high : mixed(low, high);
    } else {
        high = mixed(term, high);
    }
    shadow_set_vector(shadow, RCPSIM_ROW_ACC_LOW, low);
    shadow_set_vector(shadow, RCPSIM_ROW_ACC_MID, high);
    shadow_set_vector(shadow, RCPSIM_ROW_ACC_HIGH, high);
    return opcode == OP_VMUDL ? low : high;
}

static unset_lanes_t compare(const unset_operands_t *in, uint32_t opcode)
{
    rsp_shadow_t *shadow = in->shadow;
    unset_lanes_t flags = shadow_vector(shadow, RCPSIM_ROW_NOT_EQUAL);
    if (opcode == OP_VLT || opcode == OP_VGE) {
        flags = either(flags, shadow_vector(shadow, RCPSIM_ROW_CARRY));
    }
    if (lanes_any(flags.bits)) {
        /* The flags only break ties, and then both operands give the same result. */
        operand_values_t values = values_of(in);
        flags = only(flags, (u16x8_t)(values.s == values.t));
    }
    unset_lanes_t operands = mixed(in->s, in->t);
    shadow->vector_mask &= ~in->op->vector_writes;
    shadow_set_vector(shadow, RCPSIM_ROW_COMPARE, mixed(only(operands, ~in->same), flags));
    return opcode == OP_VEQ ? in->t : opcode == OP_VNE ? in->s : operands;
}

static unset_lanes_t clip(const unset_operands_t *in, uint32_t opcode)
{
    rsp_shadow_t *shadow = in->shadow;
    unset_lanes_t result = mixed(in->s, in->t);
    if (opcode == OP_VCL) {
        result = mixed(result, shadow_vector(shadow, RCPSIM_ROW_CARRY));
        result = mixed(result, shadow_vector(shadow, RCPSIM_ROW_NOT_EQUAL));
    }
    unset_lanes_t low = result, high = result;
    if (opcode == OP_VCL) {
        /* It keeps at least one of the two flags in each lane. */
        rcpsim_rsp_registers_t registers;
        rcpsim_console_get_rsp(in->checks->context->console, &registers);
        u16x8_t carry = flag_lanes(registers.vco), decided = flag_lanes(registers.vco >> 8);
        low = mixed(low, only(shadow_vector(shadow, RCPSIM_ROW_EXTENSION), carry & ~decided));
        low = mixed(low, only(shadow_vector(shadow, RCPSIM_ROW_COMPARE), decided | ~carry));
        high = mixed(high, only(shadow_vector(shadow, RCPSIM_ROW_CLIP), decided | carry));
        result = either(only(low, carry), only(high, ~carry));
    }
    shadow->vector_mask &= ~in->op->vector_writes;
    shadow_set_vector(shadow, RCPSIM_ROW_COMPARE, low);
    shadow_set_vector(shadow, RCPSIM_ROW_CLIP, high);
    if (opcode == OP_VCH) {
        shadow_set_vector(shadow, RCPSIM_ROW_CARRY, result);
        shadow_set_vector(shadow, RCPSIM_ROW_NOT_EQUAL, result);
        shadow_set_vector(shadow, RCPSIM_ROW_EXTENSION, result);
    }
    return result;
}

static unset_lanes_t merge(const unset_operands_t *in)
{
    unset_lanes_t choice = only(shadow_vector(in->shadow, RCPSIM_ROW_COMPARE), ~in->same);
    u16x8_t takes_s = {0};
    if (lanes_any(in->s.bits | in->t.bits)) {
        rcpsim_rsp_registers_t registers;
        rcpsim_console_get_rsp(in->checks->context->console, &registers);
        takes_s = flag_lanes(registers.vcc);
    }
    in->shadow->vector_mask &= ~in->op->vector_writes;
    return either(choice, either(only(in->s, takes_s), only(in->t, ~takes_s)));
}

static unset_lanes_t logic(const unset_operands_t *in, uint32_t opcode)
{
    unset_lanes_t result = either(in->s, in->t);
    if (opcode == OP_VXOR) {
        return only(result, ~in->same);
    }
    operand_values_t values = values_of(in);
    if (opcode == OP_VOR) {
        values.s = ~values.s;
        values.t = ~values.t;
    }
    return only(result, (values.s | in->s.bits) & (values.t | in->t.bits));
}

static unset_lanes_t add(const unset_operands_t *in, uint32_t opcode)
{
    rsp_shadow_t *shadow = in->shadow;
    unset_lanes_t result = mixed(in->s, in->t);
    if (opcode == OP_VSUB || opcode == OP_VSUBC) {
        result = only(result, ~in->same);
    }
    if (opcode <= OP_VSUB) {
        result = mixed(result, shadow_vector(shadow, RCPSIM_ROW_CARRY));
    }
    shadow->vector_mask &= ~in->op->vector_writes;
    if (opcode >= OP_VADDC) {
        shadow_set_vector(shadow, RCPSIM_ROW_CARRY, result);
    }
    if (opcode == OP_VSUBC) {
        shadow_set_vector(shadow, RCPSIM_ROW_NOT_EQUAL, result);
    }
    return result;
}

/* The divides and VMOV. The divider's latches are kept in every lane. */
static unset_lanes_t single_lane(const unset_operands_t *in, uint32_t opcode)
{
    enum { PLAIN, LOW, HIGH };
    rsp_shadow_t *shadow = in->shadow;
    uint32_t lane = in->op->isa.rd & 7;
    unset_lanes_t result = in->t;
    if (opcode != OP_VMOV) {
        unset_lanes_t input = shadow_vector(shadow, in->op->isa.rt);
        input.bits = nonzero(spread(input.bits, in->op->isa.element | 8));
        input.origin = spread(input.origin, in->op->isa.element | 8);
        if ((opcode & 3) == HIGH) {
            result = shadow_vector(shadow, RCPSIM_ROW_DIVIDE_OUT);
            shadow_set_vector(shadow, RCPSIM_ROW_DIVIDE_IN, input);
        } else {
            unset_lanes_t latch = shadow_vector(shadow, RCPSIM_ROW_DIVIDE_IN);
            result = (opcode & 3) == LOW ? mixed(input, latch) : input;
            shadow_set_vector(shadow, RCPSIM_ROW_DIVIDE_OUT, result);
            shadow->vector_mask &= ~ROW_BIT(RCPSIM_ROW_DIVIDE_IN);
        }
    }
    shadow_set_vector(shadow, RCPSIM_ROW_ACC_LOW, in->t);
    u16x8_t written = (u16x8_t)(lane_numbers == (uint16_t)lane);
    return either(only(result, written), only(shadow_vector(shadow, in->op->isa.sa), ~written));
}

/* The instructions whose result goes to the accumulator's low slice too. */
static unset_lanes_t lane_by_lane(const unset_operands_t *in, uint32_t opcode)
{
    if (opcode == OP_VABS) {
        return product(in);
    }
    if (opcode <= OP_VSUBC) {
        return add(in, opcode);
    }
    if (opcode <= OP_VGE) {
        return compare(in, opcode);
    }
    if (opcode <= OP_VCR) {
        return clip(in, opcode);
    }
    return opcode == OP_VMRG ? merge(in) : logic(in, opcode & ~1u);
}

void shadow_vector_compute(rsp_checks_t *checks, const checked_op_t *op)
{
    rsp_shadow_t *shadow = &checks->shadow;
    uint32_t opcode = op->isa.opcode, vs = op->isa.rd, vt = op->isa.rt;
    unset_operands_t in = {checks, shadow, op, shadow_vector(shadow, vs), shadow_vector(shadow, vt),
                           {0}};
    if (shadow->vector_mask & ROW_BIT(vt)) {
        in.t = (unset_lanes_t){spread(in.t.bits, op->isa.element),
                               spread(in.t.origin, op->isa.element)};
    }
    if (vs == vt) {
        in.same = (u16x8_t)(spread(lane_numbers, op->isa.element) == lane_numbers);
    }
    unset_lanes_t result;
    if (opcode < OP_VADD) {
        result = multiply(&in, opcode);
    } else if (opcode == OP_VSAR) {
        result = shadow_vector(shadow, __builtin_ctzll(op->vector_reads));
    } else if (opcode >= OP_VRCP) {
        result = single_lane(&in, opcode);
    } else {
        result = lane_by_lane(&in, opcode);
        shadow_set_vector(shadow, RCPSIM_ROW_ACC_LOW, result);
    }
    shadow_set_vector(shadow, op->isa.sa, result);
}

/* CFC2 and CTC2 move one row in each byte of a flag register. */
static void move_flags(rsp_shadow_t *shadow, const checked_op_t *op, bool to_vector)
{
    unset_word_t scalar = to_vector ? shadow_scalar(shadow, op->isa.rt) : (unset_word_t){0};
    uint32_t shift = 0;
    for (uint64_t rows = op->vector_reads | op->vector_writes; rows; rows &= rows - 1, shift += 8) {
        uint32_t row = __builtin_ctzll(rows);
        unset_lanes_t flags = shadow_vector(shadow, row);
        for (uint32_t lane = 0; lane < 8; lane++) {
            if (to_vector) {
                flags.bits[lane] = scalar.bits >> (shift + lane) & 1 ? UINT16_MAX : 0;
                flags.origin[lane] = scalar.origin;
            } else if (flags.bits[lane]) {
                scalar.bits |= 1u << (shift + lane);
                scalar.origin = flags.origin[lane];
            }
        }
        shadow_set_vector(shadow, row, flags);
    }
    if (!to_vector) {
        scalar.bits = (uint32_t)(int16_t)scalar.bits;
        shadow_set_scalar(shadow, op->isa.rt, scalar);
    }
}

void shadow_vector_move(rsp_checks_t *checks, const checked_op_t *op)
{
    rsp_shadow_t *shadow = &checks->shadow;
    bool to_vector = op->isa.opcode >= OP_MTC2;
    if (op->isa.opcode == OP_CFC2 || op->isa.opcode == OP_CTC2) {
        move_flags(shadow, op, to_vector);
        return;
    }
    unset_lanes_t lanes = shadow_vector(shadow, op->isa.rd);
    uint32_t byte = op->isa.element;
    if (to_vector) {
        unset_word_t value = shadow_scalar(shadow, op->isa.rt);
        lanes_set_byte(&lanes, byte, value.bits >> 8 & 0xFF, value.origin);
        if (byte < 15) {
            lanes_set_byte(&lanes, byte + 1, value.bits & 0xFF, value.origin);
        }
        shadow_set_vector(shadow, op->isa.rd, lanes);
    } else {
        uint32_t high = lanes_byte(&lanes, byte);
        unset_word_t value = {(uint32_t)(int16_t)(high << 8 | lanes_byte(&lanes, byte + 1)),
                              lanes.origin[(high ? byte : byte + 1) >> 1 & 7]};
        shadow_set_scalar(shadow, op->isa.rt, value);
    }
}
