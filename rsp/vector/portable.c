/* Vector arithmetic one lane at a time, in plain C. */
#include "rsp/vector/unit.h"

#include <string.h>

#define ALWAYS_INLINE static inline __attribute__((always_inline))

/* One lane of the unit, with its two operands. */
typedef struct {
    rsp_vector_unit_t *vu;
    uint32_t index;
    int32_t s, t;
} lane_t;

ALWAYS_INLINE bool flag(const lane_t *lane, uint32_t row)
{
    return lane->vu->rows[row][lane->index];
}

ALWAYS_INLINE void set_flag(const lane_t *lane, uint32_t row, bool value)
{
    lane->vu->rows[row][lane->index] = value ? 0xFFFF : 0;
}

ALWAYS_INLINE void set_vco(const lane_t *lane, bool carry, bool not_equal)
{
    set_flag(lane, RCPSIM_ROW_CARRY, carry);
    set_flag(lane, RCPSIM_ROW_NOT_EQUAL, not_equal);
}

ALWAYS_INLINE int64_t accumulator(const lane_t *lane)
{
    const rsp_vector_unit_t *vu = lane->vu;
    return (int16_t)vu->rows[RCPSIM_ROW_ACC_HIGH][lane->index] * ((int64_t)1 << 32) +
           ((int64_t)vu->rows[RCPSIM_ROW_ACC_MID][lane->index] << 16) +
           vu->rows[RCPSIM_ROW_ACC_LOW][lane->index];
}

ALWAYS_INLINE uint16_t set_low(const lane_t *lane, int64_t value)
{
    lane->vu->rows[RCPSIM_ROW_ACC_LOW][lane->index] = value;
    return value;
}

/* Returns the value wrapped to 48 bits. */
ALWAYS_INLINE int64_t set_accumulator(const lane_t *lane, int64_t value)
{
    lane->vu->rows[RCPSIM_ROW_ACC_HIGH][lane->index] = value >> 32;
    lane->vu->rows[RCPSIM_ROW_ACC_MID][lane->index] = value >> 16;
    set_low(lane, value);
    return (int64_t)((uint64_t)value << 16) >> 16;
}

ALWAYS_INLINE int64_t accumulate(const lane_t *lane, int64_t addend)
{
    return set_accumulator(lane, accumulator(lane) + addend);
}

ALWAYS_INLINE uint16_t clamp(int64_t value)
{
    return value < INT16_MIN ? INT16_MIN : value > INT16_MAX ? INT16_MAX : value;
}

ALWAYS_INLINE uint16_t signed_middle(int64_t sum)
{
    return clamp(sum >> 16);
}

ALWAYS_INLINE uint16_t unsigned_middle(int64_t sum)
{
    return sum < 0 ? 0 : sum > INT32_MAX ? 0xFFFF : sum >> 16;
}

ALWAYS_INLINE uint16_t clamped_low(int64_t sum)
{
    return sum < INT32_MIN ? 0 : sum > INT32_MAX ? 0xFFFF : sum;
}

ALWAYS_INLINE uint16_t quantized(int64_t sum)
{
    return clamp(sum >> 17) & 0xFFF0;
}

ALWAYS_INLINE uint16_t make_odd(const lane_t *lane)
{
    const int64_t bit = 1 << 21;
    int64_t sum = accumulator(lane);
    bool moves = !(sum & bit) && sum >> 22 != 0;
    return quantized(accumulate(lane, !moves ? 0 : sum < 0 ? bit : -bit));
}

ALWAYS_INLINE uint16_t round_if(const lane_t *lane, bool applies, const rsp_op_t *op)
{
    return signed_middle(
        accumulate(lane, applies ? (int64_t)lane->t * (op->rd & 1 ? 0x10000 : 1) : 0));
}

ALWAYS_INLINE uint16_t add_clamped(const lane_t *lane, int32_t sum)
{
    set_vco(lane, false, false);
    set_low(lane, sum);
    return clamp(sum);
}

ALWAYS_INLINE uint16_t merge(const lane_t *lane, bool takes_s)
{
    set_vco(lane, false, false);
    return set_low(lane, takes_s ? lane->s : lane->t);
}

ALWAYS_INLINE uint16_t compare(const lane_t *lane, bool holds)
{
    set_flag(lane, RCPSIM_ROW_COMPARE, holds);
    set_flag(lane, RCPSIM_ROW_CLIP, false);
    return merge(lane, holds);
}

/* VCH, or VCR for a bound in ones' complement. */
ALWAYS_INLINE uint16_t clip_high(const lane_t *lane, bool ones_complement)
{
    int32_t s = lane->s, t = lane->t, lower_bound = ones_complement ? ~t : -t;
    bool signs_differ = (s ^ t) < 0;
    bool low = signs_differ ? s <= lower_bound : t < 0;
    bool high = signs_differ ? t < 0 : s >= t;
    bool just_below = signs_differ && s + t == -1;
    bool not_equal = signs_differ ? s + t != 0 && !just_below : s != t;
    set_flag(lane, RCPSIM_ROW_COMPARE, low);
    set_flag(lane, RCPSIM_ROW_CLIP, high);
    set_flag(lane, RCPSIM_ROW_EXTENSION, just_below && !ones_complement);
    set_vco(lane, signs_differ && !ones_complement, not_equal && !ones_complement);
    return set_low(lane, signs_differ ? (low ? lower_bound : s) : (high ? t : s));
}

ALWAYS_INLINE uint16_t clip_low(const lane_t *lane)
{
    int32_t s = (uint16_t)lane->s, t = (uint16_t)lane->t;
    bool signs_differ = flag(lane, RCPSIM_ROW_CARRY);
    if (!flag(lane, RCPSIM_ROW_NOT_EQUAL)) {
        if (signs_differ) {
            set_flag(lane, RCPSIM_ROW_COMPARE,
                     flag(lane, RCPSIM_ROW_EXTENSION) ? s + t <= 0x10000 : s + t == 0);
        } else {
            set_flag(lane, RCPSIM_ROW_CLIP, s >= t);
        }
    }
    set_vco(lane, false, false);
    set_flag(lane, RCPSIM_ROW_EXTENSION, false);
    bool clipped = flag(lane, signs_differ ? RCPSIM_ROW_COMPARE : RCPSIM_ROW_CLIP);
    return set_low(lane, !clipped ? s : signs_differ ? -t : t);
}

/* Returns vd's lane. */
ALWAYS_INLINE uint16_t compute_lane(const lane_t *lane, const rsp_op_t *op)
{
    int64_t s = lane->s, t = lane->t, unsigned_s = (uint16_t)s, unsigned_t = (uint16_t)t;
    bool carry = flag(lane, RCPSIM_ROW_CARRY), not_equal = flag(lane, RCPSIM_ROW_NOT_EQUAL);
    switch (op->opcode) {
    case OP_VMULF: return signed_middle(set_accumulator(lane, 2 * s * t + 0x8000));
    case OP_VMULU: return unsigned_middle(set_accumulator(lane, 2 * s * t + 0x8000));
    case OP_VMUDL: return clamped_low(set_accumulator(lane, unsigned_s * unsigned_t >> 16));
    case OP_VMUDM: return signed_middle(set_accumulator(lane, s * unsigned_t));
    case OP_VMUDN: return clamped_low(set_accumulator(lane, unsigned_s * t));
    case OP_VMUDH: return signed_middle(set_accumulator(lane, s * t * 0x10000));
    case OP_VMACF: return signed_middle(accumulate(lane, 2 * s * t));
    case OP_VMACU: return unsigned_middle(accumulate(lane, 2 * s * t));
    case OP_VMADL: return clamped_low(accumulate(lane, unsigned_s * unsigned_t >> 16));
    case OP_VMADM: return signed_middle(accumulate(lane, s * unsigned_t));
    case OP_VMADN: return clamped_low(accumulate(lane, unsigned_s * t));
    case OP_VMADH: return signed_middle(accumulate(lane, s * t * 0x10000));
    case OP_VMULQ:
        return quantized(set_accumulator(lane, (s * t + (s * t < 0 ? 31 : 0)) * 0x10000));
    case OP_VMACQ: return make_odd(lane);
    case OP_VRNDP: return round_if(lane, accumulator(lane) >= 0, op);
    case OP_VRNDN: return round_if(lane, accumulator(lane) < 0, op);

    case OP_VADD: return add_clamped(lane, s + t + carry);
    case OP_VSUB: return add_clamped(lane, s - t - carry);
    case OP_VADDC:
        set_vco(lane, unsigned_s + unsigned_t > 0xFFFF, false);
        return set_low(lane, s + t);
    case OP_VSUBC: set_vco(lane, unsigned_s < unsigned_t, s != t); return set_low(lane, s - t);
    case OP_VABS:
        t *= (s > 0) - (s < 0);
        set_low(lane, t);
        return clamp(t);
    case OP_VSAR:
        return op->element >= 8 && op->element <= 10
                   ? lane->vu->rows[RCPSIM_ROW_ACC_HIGH + op->element - 8][lane->index]
                   : 0;

    case OP_VLT: return compare(lane, s < t || (s == t && carry && not_equal));
    case OP_VGE: return compare(lane, s > t || (s == t && !(carry && not_equal)));
    case OP_VEQ: return compare(lane, s == t && !not_equal);
    case OP_VNE: return compare(lane, s != t || not_equal);
    case OP_VMRG: return merge(lane, flag(lane, RCPSIM_ROW_COMPARE));
    case OP_VCH: return clip_high(lane, false);
    case OP_VCR: return clip_high(lane, true);
    case OP_VCL: return clip_low(lane);

    case OP_VAND: return set_low(lane, s & t);
    case OP_VNAND: return set_low(lane, ~(s & t));
    case OP_VOR: return set_low(lane, s | t);
    case OP_VNOR: return set_low(lane, ~(s | t));
    case OP_VXOR: return set_low(lane, s ^ t);
    case OP_VNXOR: return set_low(lane, ~(s ^ t));
    default: set_low(lane, s + t); return 0;
    }
}

void rsp_vector_compute(rsp_vector_unit_t *vu, const rsp_op_t *op)
{
    uint16_t result[RSP_LANES];
    rsp_op_t fixed = *op; /* which the stores to the unit cannot alias */
    for (uint32_t i = 0; i < RSP_LANES; i++) {
        lane_t lane = {vu, i, (int16_t)vu->rows[fixed.rd][i],
                       (int16_t)vu->rows[fixed.rt][rsp_selected_lane(fixed.element, i)]};
        result[i] = compute_lane(&lane, &fixed);
    }
    memcpy(vu->rows[fixed.sa], result, sizeof result);
}
