#include "rsp/execute.h"

#define ALWAYS_INLINE static inline __attribute__((always_inline))

ALWAYS_INLINE uint32_t load(const rsp_t *rsp, uint32_t address, uint32_t size)
{
    uint32_t value = 0;
    for (uint32_t i = 0; i < size; i++) {
        value = value << 8 | rsp->dmem[(address + i) % RSP_MEMORY_SIZE];
    }
    return value;
}

ALWAYS_INLINE void store(rsp_t *rsp, uint32_t address, uint32_t size, uint32_t value)
{
    for (uint32_t i = 0; i < size; i++) {
        rsp->dmem[(address + i) % RSP_MEMORY_SIZE] = value >> 8 * (size - 1 - i);
    }
}

ALWAYS_INLINE void branch(rsp_t *rsp, bool taken, uint32_t target)
{
    if (taken) {
        rsp->taken = true;
        rsp->target = target & RSP_PC_MASK;
    }
}

ALWAYS_INLINE void execute(rsp_t *rsp, const rsp_op_t *op)
{
    uint32_t *r = rsp->scalar, s = r[op->rs], t = r[op->rt];
    uint32_t immediate = (int32_t)op->immediate, link = (op->pc + 8) & RSP_PC_MASK;
    switch (op->opcode) {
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

    case OP_LB: r[op->rt] = (load(rsp, s + immediate, 1) ^ 0x80) - 0x80; break;
    case OP_LBU: r[op->rt] = load(rsp, s + immediate, 1); break;
    case OP_LH: r[op->rt] = (int16_t)load(rsp, s + immediate, 2); break;
    case OP_LHU: r[op->rt] = load(rsp, s + immediate, 2); break;
    case OP_LW:
    case OP_LWU: r[op->rt] = load(rsp, s + immediate, 4); break;
    case OP_SB: store(rsp, s + immediate, 1, t); break;
    case OP_SH: store(rsp, s + immediate, 2, t); break;
    case OP_SW: store(rsp, s + immediate, 4, t); break;

    case OP_BREAK: rsp_break(rsp, op); break;
    case OP_MFC0: rsp_cop0_read(rsp, op); break;
    case OP_MTC0: rsp_cop0_write(rsp, op); break;
    case OP_MFC2: r[op->rt] = (int16_t)rsp_vector_get_element(&rsp->vu, op); break;
    case OP_MTC2: rsp_vector_set_element(&rsp->vu, op, t); break;
    case OP_CFC2: r[op->rt] = (int16_t)rsp_vector_get_flags(&rsp->vu, op->rd); break;
    case OP_CTC2: rsp_vector_set_flags(&rsp->vu, op->rd, t); break;

    case OP_LBV ... OP_LTV: rsp_vector_load(&rsp->vu, op, rsp->dmem, s + immediate); break;
    case OP_SBV ... OP_STV: rsp_vector_store(&rsp->vu, op, rsp->dmem, s + immediate); break;
    case OP_VMULF ... OP_VNXOR: rsp->vector_compute(&rsp->vu, op); break;
    case OP_VRCP ... OP_VRSQH: rsp_vector_single_lane(&rsp->vu, op, &rsp->divide_tables); break;
    default: break;
    }
    r[0] = 0;
}

void rsp_execute_untimed(rsp_t *rsp, const rsp_op_t *op)
{
    execute(rsp, op);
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

ALWAYS_INLINE bool may_meet_others(const rsp_t *rsp, const rsp_op_t *op)
{
    return rsp->lockstep || rsp->clock + op->cycle >= rsp->dma.next_cycle;
}

void rsp_execute(rsp_t *rsp, const rsp_op_t *op)
{
    if (may_meet_others(rsp, op)) {
        rsp_prepare_access(rsp, op);
    }
    rsp_execute_untimed(rsp, op);
}

void rsp_execute_block(rsp_t *rsp, rsp_block_t *block)
{
    uint32_t pending_target = rsp->target;
    rsp->taken = false;
    for (const rsp_op_t *op = block->ops, *end = op + block->count; op < end; op++) {
        if (may_meet_others(rsp, op)) {
            rsp_prepare_access(rsp, op);
        }
        execute(rsp, op);
    }
    rsp->clock += block->cycles;
    rsp->instructions += block->count;
    rsp->node = rsp_next_node(rsp, block, pending_target);
    if (rsp_observes(rsp, RSP_EVENT_BLOCKS)) {
        rsp->block_log[rsp->logged_blocks++] = block->id;
    }
}
