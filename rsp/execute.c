#include "rsp/execute.h"

/* With `wraps` false the compiler sees neighbouring bytes, and moves them together. */
ALWAYS_INLINE uint32_t load(const rsp_t *rsp, uint32_t address, uint32_t size, bool wraps)
{
    const uint8_t *bytes = rsp->dmem + address;
    uint32_t value = 0;
    for (uint32_t i = 0; i < size; i++) {
        value = value << 8 | (wraps ? rsp->dmem[(address + i) % RSP_MEMORY_SIZE] : bytes[i]);
    }
    return value;
}

ALWAYS_INLINE void store(rsp_t *rsp, uint32_t address, uint32_t size, bool wraps, uint32_t value)
{
    uint8_t *bytes = rsp->dmem + address;
    for (uint32_t i = 0; i < size; i++) {
        *(wraps ? &rsp->dmem[(address + i) % RSP_MEMORY_SIZE] : &bytes[i]) =
            value >> 8 * (size - 1 - i);
    }
}

ALWAYS_INLINE uint32_t address_of(const rsp_t *rsp, const rsp_op_t *op)
{
    return (rsp->scalar[op->rs] + op->immediate) % RSP_MEMORY_SIZE;
}

ALWAYS_INLINE void branch(rsp_t *rsp, bool taken, uint32_t target)
{
    if (taken) {
        rsp->taken = true;
        rsp->target = target & RSP_PC_MASK;
    }
}

ALWAYS_INLINE void execute(rsp_t *rsp, const rsp_op_t *op, rsp_opcode_t opcode, bool wraps)
{
    uint32_t *r = rsp->scalar, s = r[op->rs], t = r[op->rt];
    uint32_t immediate = (int32_t)op->immediate, link = (op->pc + 8) & RSP_PC_MASK;
    uint32_t address = address_of(rsp, op);
    switch (opcode) {
    case OP_SLL: r[op->rd] = t << op->sa; break;
    case OP_SRL: r[op->rd] = t >> op->sa; break;
    case OP_SRA: r[op->rd] = (int32_t)t >> op->sa; break;
    case OP_SLLV: r[op->rd] = t << (s & 31); break;
    case OP_SRLV: r[op->rd] = t >> (s & 31); break;
    case OP_SRAV: r[op->rd] = (int32_t)t >> (s & 31); break;
    case OP_ADD:
    case OP_ADDU: r[op->rd] = s + t; break;
    case OP_SUB:
    case OP_SUBU: r[op->rd] = s - t; break;
    case OP_AND: r[op->rd] = s & t; break;
    case OP_OR: r[op->rd] = s | t; break;
    case OP_XOR: r[op->rd] = s ^ t; break;
    case OP_NOR: r[op->rd] = ~(s | t); break;
    case OP_SLT: r[op->rd] = (int32_t)s < (int32_t)t; break;
    case OP_SLTU: r[op->rd] = s < t; break;

    case OP_ADDI:
    case OP_ADDIU: r[op->rt] = s + immediate; break;
    case OP_SLTI: r[op->rt] = (int32_t)s < op->immediate; break;
    case OP_SLTIU: r[op->rt] = s < immediate; break;
    case OP_ANDI: r[op->rt] = s & (immediate & 0xFFFF); break;
    case OP_ORI: r[op->rt] = s | (immediate & 0xFFFF); break;
    case OP_XORI: r[op->rt] = s ^ (immediate & 0xFFFF); break;
    case OP_LUI: r[op->rt] = immediate << 16; break;

    case OP_JAL: r[31] = link; __attribute__((fallthrough));
    case OP_J: branch(rsp, true, immediate); break;
    case OP_JALR: r[op->rd] = link; __attribute__((fallthrough));
    case OP_JR: branch(rsp, true, s); break;
    case OP_BEQ: branch(rsp, s == t, immediate); break;
    case OP_BNE: branch(rsp, s != t, immediate); break;
    case OP_BLEZ: branch(rsp, (int32_t)s <= 0, immediate); break;
    case OP_BGTZ: branch(rsp, (int32_t)s > 0, immediate); break;
    case OP_BLTZAL: r[31] = link; __attribute__((fallthrough));
    case OP_BLTZ: branch(rsp, (int32_t)s < 0, immediate); break;
    case OP_BGEZAL: r[31] = link; __attribute__((fallthrough));
    case OP_BGEZ: branch(rsp, (int32_t)s >= 0, immediate); break;

    case OP_LB: r[op->rt] = (load(rsp, address, 1, wraps) ^ 0x80) - 0x80; break;
    case OP_LBU: r[op->rt] = load(rsp, address, 1, wraps); break;
    case OP_LH: r[op->rt] = (int16_t)load(rsp, address, 2, wraps); break;
    case OP_LHU: r[op->rt] = load(rsp, address, 2, wraps); break;
    case OP_LW:
    case OP_LWU: r[op->rt] = load(rsp, address, 4, wraps); break;
    case OP_SB: store(rsp, address, 1, wraps, t); break;
    case OP_SH: store(rsp, address, 2, wraps, t); break;
    case OP_SW: store(rsp, address, 4, wraps, t); break;

    case OP_BREAK: rsp_break(rsp, op); break;
    case OP_MFC0: rsp_cop0_read(rsp, op); break;
    case OP_MTC0: rsp_cop0_write(rsp, op); break;
    case OP_MFC2: r[op->rt] = (int16_t)rsp_vector_get_element(&rsp->vu, op); break;
    case OP_MTC2: rsp_vector_set_element(&rsp->vu, op, t); break;
    case OP_CFC2: r[op->rt] = (int16_t)rsp_vector_get_flags(&rsp->vu, op->rd); break;
    case OP_CTC2: rsp_vector_set_flags(&rsp->vu, op->rd, t); break;

    case OP_LBV ... OP_LTV: rsp_vector_load(&rsp->vu, op, rsp->dmem, address); break;
    case OP_SBV ... OP_STV: rsp_vector_store(&rsp->vu, op, rsp->dmem, address); break;
    case OP_VMULF ... OP_VNXOR: rsp_vector_compute(&rsp->vu, op); break;
    case OP_VRCP ... OP_VRSQH: rsp_vector_single_lane(&rsp->vu, op, &rsp->divide_tables); break;
    default: break;
    }
    r[0] = 0;
}

void rsp_prepare_access(rsp_t *rsp, const rsp_op_t *op)
{
    uint32_t traits = rsp_op_definition(op)->traits;
    if (traits & (IS_LOAD | IS_STORE)) {
        rsp_catch_up(rsp, rsp->clock + op->cycle);
    }
    if (rsp->lockstep && (traits & IS_STORE)) {
        rsp_sync_rdp(rsp, rsp->clock + op->cycle);
    }
}

void rsp_handle_any(rsp_t *rsp, const rsp_op_t *op)
{
    if (rsp_may_meet_others(rsp, op)) {
        rsp_prepare_access(rsp, op);
    }
    execute(rsp, op, op->opcode, true);
    rsp_handle_next(rsp, op);
}

/* A copy of `execute` for one opcode. It leaves the rare kinds of access to the general one. */
ALWAYS_INLINE void handle(rsp_t *rsp, const rsp_op_t *op, rsp_opcode_t opcode)
{
    if (opcode >= OP_LB && opcode <= OP_SW &&
        (rsp_may_meet_others(rsp, op) || address_of(rsp, op) > RSP_MEMORY_SIZE - 4)) {
        rsp_handle_any(rsp, op);
        return;
    }
    execute(rsp, op, opcode, false);
    rsp_handle_next(rsp, op);
}

// clang-format off
#define EACH_COMMON_OPCODE(X) \
    X(SLL) X(SRL) X(SRA) X(SLLV) X(SRLV) X(SRAV) X(ADD) X(ADDU) X(SUB) X(SUBU) X(AND) X(OR) X(XOR) \
    X(NOR) X(SLT) X(SLTU) X(ADDI) X(ADDIU) X(SLTI) X(SLTIU) X(ANDI) X(ORI) X(XORI) X(LUI) X(J) \
    X(JAL) X(JR) X(JALR) X(BEQ) X(BNE) X(BLEZ) X(BGTZ) X(BLTZ) X(BGEZ) X(LB) X(LBU) X(LH) X(LHU) \
    X(LW) X(SB) X(SH) X(SW) X(MFC0) X(MTC0) X(MFC2) X(VNOP)
// clang-format on

EACH_COMMON_OPCODE(RSP_DEFINE_HANDLER)

void rsp_handle_stop(rsp_t *rsp, const rsp_op_t *op)
{
    (void)rsp;
    (void)op;
}

void rsp_choose_handlers(rsp_t *rsp, rsp_handler_t *const faster[OP_COUNT])
{
    static rsp_handler_t *const handlers[OP_COUNT] = {EACH_COMMON_OPCODE(RSP_LIST_HANDLER)};
    for (uint32_t opcode = 0; opcode < OP_COUNT; opcode++) {
        rsp_handler_t *handler = faster && faster[opcode] ? faster[opcode] : handlers[opcode];
        rsp->handlers[opcode] = handler ? handler : rsp_handle_any;
    }
}

void rsp_thread_ops(const rsp_t *rsp, rsp_op_t *ops, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        ops[i].handler = rsp->handlers[ops[i].opcode];
    }
    ops[count].handler = rsp_handle_stop;
}
