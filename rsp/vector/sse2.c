/* The interpreter's handlers for vector instructions in SSE2, which every x86-64 CPU has. They
 * write whole registers, since reading one that was written in part stalls the host. */
#include "rsp/execute.h"

#include <emmintrin.h>
#include <string.h>

#define unit_t rsp_vector_unit_t
#define lanes_t __m128i

#define BINARY(u, name, a, b) ((void)(u), SSE2_##name(a, b))
#define SHIFT(u, name, a, count) ((void)(u), SSE2_##name(a, count))
#define SSE2_PADDW _mm_add_epi16
#define SSE2_PSUBW _mm_sub_epi16
#define SSE2_PADDSW _mm_adds_epi16
#define SSE2_PSUBSW _mm_subs_epi16
#define SSE2_PADDUSW _mm_adds_epu16
#define SSE2_PSUBUSW _mm_subs_epu16
#define SSE2_PMULLW _mm_mullo_epi16
#define SSE2_PMULHW _mm_mulhi_epi16
#define SSE2_PMULHUW _mm_mulhi_epu16
#define SSE2_PMINSW _mm_min_epi16
#define SSE2_PMAXSW _mm_max_epi16
#define SSE2_PCMPEQW _mm_cmpeq_epi16
#define SSE2_PCMPGTW _mm_cmpgt_epi16
#define SSE2_PAND _mm_and_si128
#define SSE2_PANDN _mm_andnot_si128
#define SSE2_POR _mm_or_si128
#define SSE2_PXOR _mm_xor_si128
#define SSE2_PSRAW _mm_srai_epi16
#define SSE2_PSRLW _mm_srli_epi16

static inline lanes_t get(const unit_t *u, uint32_t row)
{
    return _mm_load_si128((const lanes_t *)u->rows[row]);
}

static inline void set(unit_t *u, uint32_t row, lanes_t value)
{
    _mm_store_si128((lanes_t *)u->rows[row], value);
}

static inline lanes_t splat(const unit_t *u, uint16_t value)
{
    (void)u;
    return _mm_set1_epi16((int16_t)value);
}

static inline lanes_t blend(const unit_t *u, lanes_t mask, lanes_t if_set, lanes_t if_clear)
{
    (void)u;
    return _mm_or_si128(_mm_and_si128(mask, if_set), _mm_andnot_si128(mask, if_clear));
}

static inline lanes_t saturate(const unit_t *u, lanes_t high, lanes_t low)
{
    (void)u;
    return _mm_packs_epi32(_mm_unpacklo_epi16(low, high), _mm_unpackhi_epi16(low, high));
}

#define EACH_HALF(a, order) _mm_shufflehi_epi16(_mm_shufflelo_epi16(a, order), order)

static inline lanes_t select_element(const unit_t *u, lanes_t a, uint32_t element)
{
    if (element < 2) {
        return a;
    }
    if (element >= 8) {
        uint16_t lanes[RSP_LANES];
        _mm_storeu_si128((lanes_t *)lanes, a);
        return splat(u, lanes[element - 8]);
    }
    switch (element) {
    case 2: return EACH_HALF(a, 0xA0);
    case 3: return EACH_HALF(a, 0xF5);
    case 4: return EACH_HALF(a, 0x00);
    case 5: return EACH_HALF(a, 0x55);
    case 6: return EACH_HALF(a, 0xAA);
    default: return EACH_HALF(a, 0xFF);
    }
}

#include "rsp/vector/kernels.h"

/* All ones in bytes `first` to `end` - 1 of a register, numbered in console order. */
static inline lanes_t byte_range(uint32_t first, uint32_t end)
{
    lanes_t numbers = _mm_setr_epi8(1, 0, 3, 2, 5, 4, 7, 6, 9, 8, 11, 10, 13, 12, 15, 14);
    return _mm_andnot_si128(_mm_cmpgt_epi8(_mm_set1_epi8((char)first), numbers),
                            _mm_cmpgt_epi8(_mm_set1_epi8((char)end), numbers));
}

static inline void set_bytes(unit_t *u, uint32_t row, uint32_t first, uint32_t count, lanes_t value)
{
    set(u, row, blend(u, byte_range(first, first + count), value, get(u, row)));
}

static inline lanes_t swap_bytes(lanes_t a)
{
    return _mm_or_si128(_mm_slli_epi16(a, 8), _mm_srli_epi16(a, 8));
}

KERNEL void load(unit_t *u, const rsp_op_t *op, const uint8_t *bytes, uint32_t size)
{
    uint64_t part = 0;
    memcpy(&part, bytes, size < sizeof part ? size : sizeof part);
    if (op->opcode == OP_LPV || op->opcode == OP_LUV) {
        lanes_t lanes = _mm_unpacklo_epi8(ZERO, _mm_cvtsi64_si128((int64_t)part));
        set(u, op->rt, op->opcode == OP_LUV ? _mm_srli_epi16(lanes, 1) : lanes);
    } else if (size == 16) {
        set(u, op->rt, swap_bytes(_mm_loadu_si128((const lanes_t *)bytes)));
    } else {
        lanes_t repeated = size == 1   ? _mm_set1_epi8((char)part)
                           : size == 2 ? _mm_set1_epi16((int16_t)part)
                           : size == 4 ? _mm_set1_epi32((int32_t)part)
                                       : _mm_set1_epi64x((int64_t)part);
        set_bytes(u, op->rt, op->element, size, swap_bytes(repeated));
    }
}

KERNEL void store(unit_t *u, const rsp_op_t *op, uint8_t *bytes, uint32_t size)
{
    lanes_t value = get(u, op->rt);
    if (op->opcode == OP_SPV || op->opcode == OP_SUV) {
        value = _mm_srli_epi16(op->opcode == OP_SUV ? ADD(value, value) : value, 8);
        value = _mm_packus_epi16(value, value);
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

rsp_handler_t *const rsp_sse2_handlers[OP_COUNT] = {EACH_COMMON_OPCODE(RSP_LIST_HANDLER)};
