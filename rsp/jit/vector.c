/* The vector unit as steps: the shared kernels, moves, the divider, loads and stores. */
#include "rsp/jit/translator.h"

#include <string.h>

#define unit_t rsp_jit_t
#define lanes_t jit_value_t

/* In a VPSHUFB mask this gives zero; in a VPBLENDVB mask it picks the old byte. */
enum { NO_BYTE = 0x80 };

/* --- The kernels' primitives --- */

#define get jit_get_row
#define set jit_set_row
#define BINARY(u, name, a, b) combine(u, ZYDIS_MNEMONIC_V##name, a, b, 0, (x86_operand_t){0})
#define SHIFT(u, name, a, count) combine(u, ZYDIS_MNEMONIC_V##name, a, 0, 0, imm(count))

static lanes_t combine(unit_t *u, ZydisMnemonic mnemonic, lanes_t a, lanes_t b, lanes_t c,
                       x86_operand_t immediate)
{
    return jit_add_step(u, (jit_step_t){.kind = JIT_COMPUTE,
                                        .mnemonic = mnemonic,
                                        .inputs = {a, b, c},
                                        .immediate = immediate});
}

static lanes_t constant(unit_t *u, const void *bytes)
{
    return jit_add_step(u, (jit_step_t){.kind = JIT_CONSTANT, .operand = jit_data(u, bytes)});
}

/* The kernels use only these four. */
static lanes_t splat(unit_t *u, uint16_t value)
{
    switch (value) {
    case 0: return constant(u, u->constants.zeros);
    case 1: return constant(u, u->constants.one);
    case 0x8000: return constant(u, u->constants.sign_bit);
    default: return constant(u, u->constants.ones);
    }
}

static lanes_t blend(unit_t *u, lanes_t mask, lanes_t if_set, lanes_t if_clear)
{
    return combine(u, ZYDIS_MNEMONIC_VPBLENDVB, if_clear, if_set, mask, (x86_operand_t){0});
}

static lanes_t saturate(unit_t *u, lanes_t high, lanes_t low)
{
    return BINARY(u, PACKSSDW, BINARY(u, PUNPCKLWD, low, high), BINARY(u, PUNPCKHWD, low, high));
}

static lanes_t select_element(unit_t *u, lanes_t a, uint32_t element)
{
    return element < 2 ? a : BINARY(u, PSHUFB, a, constant(u, u->constants.elements[element]));
}

#include "rsp/vector/kernels.h"

void jit_init_constants(jit_constants_t *constants)
{
    for (uint32_t lane = 0; lane < RSP_LANES; lane++) {
        constants->zeros[lane] = 0;
        constants->ones[lane] = 0xFFFF;
        constants->one[lane] = 1;
        constants->sign_bit[lane] = 0x8000;
        constants->flag_bits[0][lane] = 1 << lane;
        constants->flag_bits[1][lane] = 0x100 << lane;
        for (uint32_t element = 0; element < 16; element++) {
            constants->elements[element][lane] = 0x0100 + 0x0202 * rsp_selected_lane(element, lane);
        }
    }
}

/* --- Moves and single lanes. Scalars pass through EAX. --- */

static lanes_t load(unit_t *u, ZydisMnemonic mnemonic, x86_operand_t source)
{
    return jit_add_step(u, (jit_step_t){.kind = JIT_LOAD, .mnemonic = mnemonic, .operand = source});
}

static void extract_lane(unit_t *u, x86_operand_t destination, lanes_t value, uint32_t lane)
{
    jit_add_step(u, (jit_step_t){.kind = JIT_STORE,
                                 .mnemonic = ZYDIS_MNEMONIC_VPEXTRW,
                                 .inputs = {value},
                                 .operand = destination,
                                 .immediate = imm(lane)});
}

static lanes_t splat_eax(unit_t *u)
{
    return BINARY(u, PBROADCASTW, load(u, ZYDIS_MNEMONIC_VMOVD, r32(RAX)), 0);
}

static void set_lane(unit_t *u, uint32_t row, uint32_t lane, lanes_t value)
{
    set(u, row, combine(u, ZYDIS_MNEMONIC_VPBLENDW, get(u, row), value, 0, imm(1 << lane)));
}

static void write_rt_to_eax(rsp_jit_t *jit, const rsp_op_t *op)
{
    EMIT(&jit->writer, MOV, r32(RAX), jit_read_scalar(jit, op->rt));
}

static void write_ax_to_rt(rsp_jit_t *jit, const rsp_op_t *op)
{
    jit_set_scalar(jit, op->rt, ZYDIS_MNEMONIC_MOVSX, x86_sized(2, RAX));
}

static bool record_element_move(unit_t *u, const rsp_op_t *op)
{
    if (op->element % 2) {
        return false;
    }
    if (op->opcode == OP_MFC2) {
        extract_lane(u, r32(RAX), get(u, op->rd), op->element / 2);
        jit_add_action(u, write_ax_to_rt, op);
    } else {
        jit_add_action(u, write_rt_to_eax, op);
        set_lane(u, op->rd, op->element / 2, splat_eax(u));
    }
    return true;
}

static void record_flag_move(unit_t *u, const rsp_op_t *op)
{
    uint32_t row = rsp_flag_row(op->rd), bytes = row == RCPSIM_ROW_EXTENSION ? 1 : 2;
    if (op->opcode == OP_CFC2) {
        lanes_t packed = BINARY(u, PACKSSWB, get(u, row), bytes == 2 ? get(u, row + 1) : ZERO);
        jit_add_step(u, (jit_step_t){.kind = JIT_STORE,
                                     .mnemonic = ZYDIS_MNEMONIC_VPMOVMSKB,
                                     .inputs = {packed},
                                     .operand = r32(RAX)});
        jit_add_action(u, write_ax_to_rt, op);
        return;
    }
    jit_add_action(u, write_rt_to_eax, op);
    lanes_t value = splat_eax(u);
    for (uint32_t byte = 0; byte < bytes; byte++) {
        lanes_t bits = constant(u, u->constants.flag_bits[byte]);
        set(u, row + byte, EQUAL(AND(value, bits), bits));
    }
}

static void write_divide(rsp_jit_t *jit, const rsp_op_t *op)
{
    x86_writer_t *writer = &jit->writer;
    EMIT(writer, LEA, r64(RDI), jit_address_of(jit, &jit->rsp->vu));
    EMIT(writer, MOV, r32(RSI), imm(op->opcode));
    EMIT(writer, LEA, r64(RCX), jit_address_of(jit, &jit->rsp->divide_tables));
    jit_write_call(jit, JIT_CALL_DIVIDE);
}

static void write_input_valid(rsp_jit_t *jit, const rsp_op_t *op)
{
    (void)op;
    EMIT(&jit->writer, MOV, CHIP_FIELD(vu.divide_input_valid), imm(1));
}

static void record_single_lane(unit_t *u, const rsp_op_t *op)
{
    lanes_t t = get(u, op->rt), result = set_low(u, select_element(u, t, op->element));
    if (op->opcode == OP_VRCPH || op->opcode == OP_VRSQH) {
        extract_lane(u, CHIP_FIELD(vu.divide_input), t, op->element & 7);
        jit_add_action(u, write_input_valid, op);
        result = load(u, ZYDIS_MNEMONIC_VPBROADCASTW, CHIP_FIELD(vu.divide_output));
    } else if (op->opcode != OP_VMOV) {
        extract_lane(u, r32(RDX), t, op->element & 7);
        jit_add_call(u, write_divide, op);
        result = splat_eax(u);
    }
    set_lane(u, op->sa, op->rd & 7, result);
}

/* --- Loads and stores, as shuffles of a window on DMEM --- */

typedef struct {
    uint8_t size, alignment; /* of the window; size 0 if the instruction is not translated */
    bool varies;             /* with the low bits of the address */
} byte_window_t;

static byte_window_t window_of(const rsp_op_t *op)
{
    switch (op->opcode) {
    case OP_LBV ... OP_LDV:
    case OP_SBV ... OP_SDV: return (byte_window_t){1 << op->rd, 1, false};
    case OP_LQV:
    case OP_LRV:
    case OP_SQV:
    case OP_SRV: return (byte_window_t){16, 16, true};
    case OP_LPV:
    case OP_LUV: return (byte_window_t){16, 8, true};
    case OP_SPV:
    case OP_SUV: return (byte_window_t){op->element ? 0 : 8, 1, false};
    default: return (byte_window_t){0};
    }
}

/* Finds where each byte goes by having the interpreter move numbered ones. */
static void trace_bytes(const rsp_op_t *op, uint32_t address, uint8_t mask[16])
{
    rsp_vector_unit_t vu;
    uint8_t dmem[RSP_MEMORY_SIZE], *row = (uint8_t *)vu.rows[op->rt];
    uint8_t *window = dmem + (address & -window_of(op).alignment);
    bool loads = op->opcode < OP_SWC2;
    uint8_t *source = loads ? window : row, *destination = loads ? row : window;
    for (uint32_t i = 0; i < 16; i++) {
        source[i] = i + 1;
        destination[i] = 0;
    }
    /* The unsigned forms move the same bytes as the packed ones, and shift them. */
    rsp_op_t plain = *op;
    plain.opcode -= op->opcode == OP_LUV || op->opcode == OP_SUV;
    if (loads) {
        rsp_vector_load(&vu, &plain, dmem, address);
    } else {
        rsp_vector_store(&vu, &plain, dmem, address);
    }
    for (uint32_t i = 0; i < 16; i++) {
        mask[i] = destination[i] ? destination[i] - 1 : NO_BYTE;
    }
}

static const jit_shuffles_t *shuffles_of(unit_t *u, const rsp_op_t *op)
{
    jit_shuffles_t *shuffles = &u->shuffles[op->opcode - OP_LWC2][op->element];
    bool *known = &u->has_shuffles[op->opcode - OP_LWC2][op->element];
    for (uint32_t address = 0; !*known && address < (window_of(op).varies ? 16 : 1); address++) {
        trace_bytes(op, address, shuffles->rows[address]);
    }
    *known = true;
    return shuffles;
}

static x86_operand_t window_operand(const rsp_op_t *op)
{
    return jit_dmem_operand(op, window_of(op).size, window_of(op).alignment);
}

/* Also leaves in ECX the offset of the address's mask. */
static void write_window_address(rsp_jit_t *jit, const rsp_op_t *op)
{
    x86_writer_t *writer = &jit->writer;
    if (op->rs && window_of(op).varies) {
        EMIT(writer, LEA, r32(RCX), mem(8, jit_read_scalar(jit, op->rs).base, op->immediate & 15));
        EMIT(writer, AND, r32(RCX), imm(15));
        EMIT(writer, ADD, r32(RCX), r32(RCX));
    }
    jit_write_address(jit, op, window_of(op).alignment);
}

static void write_window_guard(rsp_jit_t *jit, const rsp_op_t *op)
{
    jit_write_guard(jit, op, window_operand(op));
}

static lanes_t load_window(unit_t *u, const rsp_op_t *op)
{
    static const ZydisMnemonic by_size[] = {
        [1] = ZYDIS_MNEMONIC_VPBROADCASTB, [2] = ZYDIS_MNEMONIC_VPBROADCASTW,
        [4] = ZYDIS_MNEMONIC_VMOVD,        [8] = ZYDIS_MNEMONIC_VMOVQ,
        [16] = ZYDIS_MNEMONIC_VMOVDQU,
    };
    jit_add_action(u, write_window_guard, op);
    return load(u, by_size[window_of(op).size], window_operand(op));
}

static void store_window(unit_t *u, const rsp_op_t *op, lanes_t value)
{
    static const ZydisMnemonic by_size[] = {
        [1] = ZYDIS_MNEMONIC_VPEXTRB, [2] = ZYDIS_MNEMONIC_VPEXTRW,  [4] = ZYDIS_MNEMONIC_VMOVD,
        [8] = ZYDIS_MNEMONIC_VMOVQ,   [16] = ZYDIS_MNEMONIC_VMOVDQU,
    };
    uint32_t size = window_of(op).size;
    jit_add_step(u, (jit_step_t){.kind = JIT_STORE,
                                 .mnemonic = by_size[size],
                                 .inputs = {value},
                                 .operand = window_operand(op),
                                 .immediate = size < 4 ? imm(0) : (x86_operand_t){0},
                                 .op = op});
}

static bool record_access(unit_t *u, const rsp_op_t *op)
{
    byte_window_t window = window_of(op);
    if (!window.size) {
        return false;
    }
    bool is_dynamic = window.varies && op->rs;
    const uint8_t *row =
        shuffles_of(u, op)->rows[window.varies && !op->rs ? op->immediate & 15 : 0];
    bool leaves_bytes = is_dynamic || memchr(row, NO_BYTE, 16);
    jit_add_action(u, write_window_address, op);
    lanes_t mask = is_dynamic ? load(u, ZYDIS_MNEMONIC_VMOVDQA, indexed(jit_data(u, row), RCX, 8))
                              : constant(u, row);
    if (op->opcode >= OP_SWC2) {
        lanes_t source = op->opcode == OP_SUV ? SHIFT(u, PSLLW, get(u, op->rt), 1) : get(u, op->rt);
        lanes_t moved = BINARY(u, PSHUFB, source, mask);
        bool merges = window.varies && leaves_bytes;
        store_window(u, op, merges ? blend(u, mask, load_window(u, op), moved) : moved);
        return true;
    }
    lanes_t moved = BINARY(u, PSHUFB, load_window(u, op), mask);
    if (op->opcode == OP_LUV) {
        moved = SHIFT(u, PSRLW, moved, 1);
    } else if (op->opcode != OP_LPV && leaves_bytes) {
        moved = blend(u, mask, get(u, op->rt), moved);
    }
    set(u, op->rt, moved);
    return true;
}

bool jit_record_vector(rsp_jit_t *jit, const rsp_op_t *op)
{
    switch (op->opcode) {
    case OP_MFC2:
    case OP_MTC2: return record_element_move(jit, op);
    case OP_CFC2:
    case OP_CTC2: record_flag_move(jit, op); return true;
    case OP_LBV ... OP_STV: return record_access(jit, op);
    case OP_VMULF ... OP_VNXOR: return compute(jit, op);
    case OP_VRCP ... OP_VRSQH: record_single_lane(jit, op); return true;
    default: return true;
    }
}
