/* The interpreter's handlers for vector instructions in the host's 128-bit vectors. They
 * write whole registers, since reading one that was written in part stalls the host. */
#include "rsp/execute.h"
#include "rsp/vector/host.h"

#include <string.h>

#define unit_t rsp_vector_unit_t
#define lanes_t host_lanes_t

#define BINARY(u, name, a, b) ((void)(u), HOST_##name(a, b))
#define SHIFT(u, name, a, count) ((void)(u), HOST_##name(a, count))

static inline lanes_t get(const unit_t *u, uint32_t row)
{
    return *(const lanes_t *)u->rows[row];
}

static inline void set(unit_t *u, uint32_t row, lanes_t value)
{
    *(lanes_t *)u->rows[row] = value;
}

static inline lanes_t splat(const unit_t *u, uint16_t value)
{
    (void)u;
    return (lanes_t){0} + value;
}

static inline lanes_t blend(const unit_t *u, lanes_t mask, lanes_t if_set, lanes_t if_clear)
{
    (void)u;
    return (mask & if_set) | (~mask & if_clear);
}

static inline lanes_t saturate(const unit_t *u, lanes_t high, lanes_t low)
{
    (void)u;
    return host_saturate(high, low);
}

#define EACH_HALF(v, a, b, c, d) \
    __builtin_shufflevector(v, v, a, b, c, d, 4 + (a), 4 + (b), 4 + (c), 4 + (d))

static inline lanes_t select_element(const unit_t *u, lanes_t a, uint32_t element)
{
    if (element < 2) {
        return a;
    }
    if (element >= 8) {
        return splat(u, a[element - 8]);
    }
    switch (element) {
    case 2: return EACH_HALF(a, 0, 0, 2, 2);
    case 3: return EACH_HALF(a, 1, 1, 3, 3);
    case 4: return EACH_HALF(a, 0, 0, 0, 0);
    case 5: return EACH_HALF(a, 1, 1, 1, 1);
    case 6: return EACH_HALF(a, 2, 2, 2, 2);
    default: return EACH_HALF(a, 3, 3, 3, 3);
    }
}

#include "rsp/vector/kernels.h"

/* All ones in bytes `first` to `end` - 1 of a register, numbered in console order. */
static inline lanes_t byte_range(uint32_t first, uint32_t end)
{
    typedef int8_t byte_lanes_t __attribute__((vector_size(16)));
    const byte_lanes_t numbers = {1, 0, 3, 2, 5, 4, 7, 6, 9, 8, 11, 10, 13, 12, 15, 14};
    return (lanes_t)((numbers >= (int8_t)first) & (numbers < (int8_t)end));
}

static inline void set_bytes(unit_t *u, uint32_t row, uint32_t first, uint32_t count, lanes_t value)
{
    set(u, row, blend(u, byte_range(first, first + count), value, get(u, row)));
}

static inline lanes_t swap_bytes(lanes_t a)
{
    return a << 8 | a >> 8;
}

KERNEL void load(unit_t *u, const rsp_op_t *op, const uint8_t *bytes, uint32_t size)
{
    uint64_t part = 0;
    memcpy(&part, bytes, size < sizeof part ? size : sizeof part);
    if (op->opcode == OP_LPV || op->opcode == OP_LUV) {
        lanes_t lanes = host_widen_to_top(part);
        set(u, op->rt, op->opcode == OP_LUV ? lanes >> 1 : lanes);
    } else if (size == 16) {
        lanes_t lanes;
        memcpy(&lanes, bytes, sizeof lanes);
        set(u, op->rt, swap_bytes(lanes));
    } else {
        typedef uint32_t word_lanes_t __attribute__((vector_size(16)));
        typedef uint64_t doubleword_lanes_t __attribute__((vector_size(16)));
        lanes_t repeated = size <= 2   ? splat(u, size == 1 ? part * 0x101 : part)
                           : size == 4 ? (lanes_t)((word_lanes_t){0} + (uint32_t)part)
                                       : (lanes_t)((doubleword_lanes_t){0} + part);
        set_bytes(u, op->rt, op->element, size, swap_bytes(repeated));
    }
}

KERNEL void store(unit_t *u, const rsp_op_t *op, uint8_t *bytes, uint32_t size)
{
    lanes_t value = get(u, op->rt);
    if (op->opcode == OP_SPV || op->opcode == OP_SUV) {
        value = host_pack_tops(op->opcode == OP_SUV ? value << 1 : value);
    } else {
        value = swap_bytes(value);
    }
    memcpy(bytes, (const uint8_t *)&value + op->element, size);
}

/* Each of the next three is false if it leaves the instruction to the portable form. */

KERNEL bool load_or_store(rsp_t *rsp, const rsp_op_t *op)
{
    uint32_t form = (op->opcode - OP_LWC2) % (OP_SWC2 - OP_LWC2);
    bool is_packed = form > OP_LQV - OP_LWC2;
    uint32_t size = is_packed ? 8 : 1 << form;
    uint32_t address = (rsp->scalar[op->rs] + op->immediate) % RSP_MEMORY_SIZE;
    if (op->element % (is_packed ? 16 : size) || (size == 16 && address % 16) ||
        address > RSP_MEMORY_SIZE - size || rsp_may_meet_others(rsp, op)) {
        return false;
    }
    if (op->opcode < OP_SWC2) {
        load(&rsp->vu, op, rsp->dmem + address, size);
    } else {
        store(&rsp->vu, op, rsp->dmem + address, size);
    }
    return true;
}

KERNEL bool move_to_element(rsp_t *rsp, const rsp_op_t *op)
{
    if (op->element % 2) {
        return false;
    }
    set_bytes(&rsp->vu, op->rd, op->element, 2, splat(&rsp->vu, rsp->scalar[op->rt]));
    return true;
}

KERNEL bool single_lane(rsp_t *rsp, const rsp_op_t *op)
{
    unit_t *u = &rsp->vu;
    lanes_t result = set_low(u, select_element(u, get(u, op->rt), op->element));
    if (op->opcode != OP_VMOV) {
        uint16_t source = u->rows[op->rt][op->element & 7];
        result = splat(u, rsp_vector_divide(u, op->opcode, source, &rsp->divide_tables));
    }
    set_bytes(u, op->sa, 2 * (op->rd & 7), 2, result);
    return true;
}

KERNEL void handle(rsp_t *rsp, const rsp_op_t *op, rsp_opcode_t opcode)
{
    rsp_op_t known = *op;
    known.opcode = opcode;
    bool done = opcode == OP_MTC2    ? move_to_element(rsp, &known)
                : opcode < OP_VECTOR ? load_or_store(rsp, &known)
                : opcode < OP_VRCP   ? compute(&rsp->vu, &known)
                                     : single_lane(rsp, &known);
    if (done) {
        rsp_handle_next(rsp, op);
    } else {
        rsp_handle_any(rsp, op);
    }
}

// clang-format off
#define EACH_COMMON_OPCODE(X) \
    X(MTC2) X(LBV) X(LSV) X(LLV) X(LDV) X(LQV) X(LPV) X(LUV) X(SBV) X(SSV) X(SLV) X(SDV) X(SQV) \
    X(SPV) X(SUV) X(VMULF) X(VMULU) X(VMUDL) X(VMUDM) X(VMUDN) X(VMUDH) X(VMACF) X(VMACU) X(VMADL) \
    X(VMADM) X(VMADN) X(VMADH) X(VADD) X(VSUB) X(VABS) X(VADDC) X(VSUBC) X(VSAR) X(VLT) X(VEQ) \
    X(VNE) X(VGE) X(VCL) X(VCH) X(VCR) X(VMRG) X(VAND) X(VNAND) X(VOR) X(VNOR) X(VXOR) X(VNXOR) \
    X(VRCP) X(VRCPL) X(VRCPH) X(VMOV) X(VRSQ) X(VRSQL) X(VRSQH)
// clang-format on

EACH_COMMON_OPCODE(RSP_DEFINE_HANDLER)

rsp_handler_t *const rsp_simd_handlers[OP_COUNT] = {EACH_COMMON_OPCODE(RSP_LIST_HANDLER)};
