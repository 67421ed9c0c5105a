/* The scalar unit in x86. Results go straight to the chip; copies stay in host registers for the
 * rest of the block, or until a call. */
#include "rsp/jit/translator.h"

#include <string.h>

static const x86_gpr_t copy_registers[JIT_SCALAR_COPIES] = {RSI, RDI, R8, R9, R10, R11, R13};

static x86_operand_t scalar_operand(uint32_t index)
{
    return mem(4, HOST_CHIP, offsetof(rsp_t, scalar) + 4 * index);
}

/* The copy of `index`, or failing that the one unused for longest. */
static uint32_t find_copy(const rsp_jit_t *jit, uint32_t index)
{
    uint32_t oldest = 0;
    for (uint32_t i = 0; i < JIT_SCALAR_COPIES; i++) {
        if (jit->copied_scalars[i] == index + 1) {
            return i;
        }
        oldest = jit->copy_uses[i] < jit->copy_uses[oldest] ? i : oldest;
    }
    return oldest;
}

/* The host register for `index`, which the caller must fill unless it held `index` already. */
static x86_operand_t claim_copy(rsp_jit_t *jit, uint32_t index)
{
    uint32_t copy = find_copy(jit, index);
    jit->copied_scalars[copy] = index + 1;
    jit->copy_uses[copy] = ++jit->use_count;
    return r32(copy_registers[copy]);
}

x86_operand_t jit_read_scalar(rsp_jit_t *jit, uint32_t index)
{
    bool held = jit->copied_scalars[find_copy(jit, index)] == index + 1;
    x86_operand_t copy = claim_copy(jit, index);
    if (!held) {
        EMIT(&jit->writer, MOV, copy, index ? scalar_operand(index) : imm(0));
    }
    return copy;
}

void jit_set_scalar(rsp_jit_t *jit, uint32_t index, ZydisMnemonic mnemonic, x86_operand_t source)
{
    if (index) {
        x86_operand_t copy = claim_copy(jit, index);
        EMIT_AS(&jit->writer, mnemonic, copy, source);
        EMIT(&jit->writer, MOV, scalar_operand(index), copy);
    }
}

void jit_forget_scalars(rsp_jit_t *jit)
{
    memset(jit->copied_scalars, 0, sizeof jit->copied_scalars);
}

void jit_write_call(rsp_jit_t *jit, jit_call_t call)
{
    EMIT(&jit->writer, CALL, mem(8, HOST_JIT, offsetof(rsp_jit_t, calls) + 8 * call));
    jit_forget_scalars(jit);
}

/* index = a `mnemonic` b */
static void write_operation(rsp_jit_t *jit, uint32_t index, ZydisMnemonic mnemonic, x86_operand_t a,
                            x86_operand_t b)
{
    x86_writer_t *writer = &jit->writer;
    x86_operand_t result = claim_copy(jit, index);
    bool overwrites_b = b.kind == X86_REGISTER && b.base == result.base;
    if (overwrites_b) {
        EMIT(writer, MOV, r32(RAX), b);
    }
    if (a.base != result.base) {
        EMIT(writer, MOV, result, a);
    }
    EMIT_AS(writer, mnemonic, result, overwrites_b ? r32(RAX) : b);
    EMIT(writer, MOV, scalar_operand(index), result);
}

static void write_set_if(rsp_jit_t *jit, uint32_t index, ZydisMnemonic set, x86_operand_t a,
                         x86_operand_t b)
{
    EMIT(&jit->writer, XOR, r32(RAX), r32(RAX));
    EMIT(&jit->writer, CMP, a, b);
    EMIT_AS(&jit->writer, set, x86_sized(1, RAX));
    jit_set_scalar(jit, index, ZYDIS_MNEMONIC_MOV, r32(RAX));
}

static ZydisMnemonic mnemonic_of(const rsp_op_t *op)
{
    switch (op->opcode) {
    case OP_SLL:
    case OP_SLLV: return ZYDIS_MNEMONIC_SHL;
    case OP_SRL:
    case OP_SRLV: return ZYDIS_MNEMONIC_SHR;
    case OP_SRA:
    case OP_SRAV: return ZYDIS_MNEMONIC_SAR;
    case OP_SUB:
    case OP_SUBU: return ZYDIS_MNEMONIC_SUB;
    case OP_AND:
    case OP_ANDI: return ZYDIS_MNEMONIC_AND;
    case OP_OR:
    case OP_ORI: return ZYDIS_MNEMONIC_OR;
    case OP_XOR:
    case OP_XORI: return ZYDIS_MNEMONIC_XOR;
    case OP_SLT:
    case OP_SLTI: return ZYDIS_MNEMONIC_SETL;
    case OP_SLTU:
    case OP_SLTIU: return ZYDIS_MNEMONIC_SETB;
    default: return ZYDIS_MNEMONIC_ADD;
    }
}

static void write_immediate_form(rsp_jit_t *jit, const rsp_op_t *op)
{
    if (op->opcode == OP_LUI) {
        jit_set_scalar(jit, op->rt, ZYDIS_MNEMONIC_MOV, imm((int32_t)(op->word << 16)));
        return;
    }
    if (!op->rs && (op->opcode == OP_ORI || op->opcode == OP_ADDI || op->opcode == OP_ADDIU)) {
        int32_t value = op->opcode == OP_ORI ? (uint16_t)op->immediate : op->immediate;
        jit_set_scalar(jit, op->rt, ZYDIS_MNEMONIC_MOV, imm(value));
        return;
    }
    x86_operand_t s = jit_read_scalar(jit, op->rs);
    if (op->opcode == OP_ADDI || op->opcode == OP_ADDIU) {
        jit_set_scalar(jit, op->rt, ZYDIS_MNEMONIC_LEA, mem(8, s.base, op->immediate));
    } else if (op->opcode == OP_SLTI || op->opcode == OP_SLTIU) {
        write_set_if(jit, op->rt, mnemonic_of(op), s, imm(op->immediate));
    } else {
        write_operation(jit, op->rt, mnemonic_of(op), s, imm(op->word & 0xFFFF));
    }
}

static void write_register_form(rsp_jit_t *jit, const rsp_op_t *op)
{
    x86_writer_t *writer = &jit->writer;
    x86_operand_t t = jit_read_scalar(jit, op->rt);
    if (op->opcode <= OP_SRA) {
        write_operation(jit, op->rd, mnemonic_of(op), t, imm(op->sa));
        return;
    }
    x86_operand_t s = jit_read_scalar(jit, op->rs);
    if (op->opcode <= OP_SRAV) {
        EMIT(writer, MOV, r32(RCX), s);
        write_operation(jit, op->rd, mnemonic_of(op), t, x86_sized(1, RCX));
    } else if (op->opcode == OP_ADD || op->opcode == OP_ADDU) {
        jit_set_scalar(jit, op->rd, ZYDIS_MNEMONIC_LEA, indexed(mem(8, s.base, 0), t.base, 1));
    } else if (op->opcode == OP_SLT || op->opcode == OP_SLTU) {
        write_set_if(jit, op->rd, mnemonic_of(op), s, t);
    } else if (op->opcode == OP_NOR) {
        EMIT(writer, MOV, r32(RCX), s);
        EMIT(writer, OR, r32(RCX), t);
        write_operation(jit, op->rd, ZYDIS_MNEMONIC_XOR, r32(RCX), imm(-1));
    } else {
        write_operation(jit, op->rd, mnemonic_of(op), s, t);
    }
}

jit_condition_t jit_write_comparison(rsp_jit_t *jit, const rsp_op_t *branch)
{
    x86_operand_t s = jit_read_scalar(jit, branch->rs);
    if ((rsp_op_definition(branch)->traits & READS_RT) && branch->rt) {
        EMIT(&jit->writer, CMP, s, jit_read_scalar(jit, branch->rt));
    } else {
        EMIT(&jit->writer, TEST, s, s);
    }
    switch (branch->opcode) {
    case OP_BEQ: return JIT_CONDITION(Z, NZ);
    case OP_BNE: return JIT_CONDITION(NZ, Z);
    case OP_BLEZ: return JIT_CONDITION(LE, NLE);
    case OP_BGTZ: return JIT_CONDITION(NLE, LE);
    case OP_BLTZ:
    case OP_BLTZAL: return JIT_CONDITION(L, NL);
    default: return JIT_CONDITION(NL, L);
    }
}

static void write_branch(rsp_jit_t *jit, const rsp_op_t *op, const rsp_usage_t *usage)
{
    x86_writer_t *writer = &jit->writer;
    if (usage->traits & IS_INDIRECT) {
        EMIT(writer, MOV, r32(HOST_BRANCH), jit_read_scalar(jit, op->rs));
        EMIT(writer, AND, r32(HOST_BRANCH), imm(RSP_PC_MASK));
    } else if ((usage->traits & READS_RS) && !jit->compares_last) {
        EMIT(writer, XOR, r32(HOST_BRANCH), r32(HOST_BRANCH));
        ZydisMnemonic set = jit_write_comparison(jit, op).set;
        EMIT_AS(writer, set, x86_sized(1, HOST_BRANCH));
    }
    if (usage->scalar_writes) {
        jit_set_scalar(jit, __builtin_ctz(usage->scalar_writes), ZYDIS_MNEMONIC_MOV,
                       imm((op->pc + 8) & RSP_PC_MASK));
    }
}

static x86_operand_t accessed_bytes(rsp_jit_t *jit, const rsp_op_t *op)
{
    jit_write_address(jit, op, 1);
    return jit_dmem_operand(op, (op->opcode & 3) + 1, 1);
}

static void write_load(rsp_jit_t *jit, const rsp_op_t *op)
{
    x86_operand_t bytes = accessed_bytes(jit, op);
    bool is_signed = op->opcode == OP_LB || op->opcode == OP_LH;
    ZydisMnemonic extend = is_signed ? ZYDIS_MNEMONIC_MOVSX : ZYDIS_MNEMONIC_MOVZX;
    jit_write_guard(jit, op, bytes);
    if (bytes.size == 2) {
        EMIT(&jit->writer, MOVZX, r32(RAX), bytes);
        EMIT(&jit->writer, ROL, x86_sized(2, RAX), imm(8));
        bytes = x86_sized(2, RAX);
    }
    jit_set_scalar(jit, op->rt, bytes.size == 4 ? ZYDIS_MNEMONIC_MOVBE : extend, bytes);
}

static void write_store(rsp_jit_t *jit, const rsp_op_t *op)
{
    x86_operand_t t = jit_read_scalar(jit, op->rt), bytes = accessed_bytes(jit, op);
    jit_write_store(jit, op, bytes.size == 1 ? ZYDIS_MNEMONIC_MOV : ZYDIS_MNEMONIC_MOVBE,
                    (x86_operand_t[X86_OPERANDS_MAX]){bytes, x86_sized(bytes.size, t.base)});
}

void jit_write_scalar(rsp_jit_t *jit, const rsp_op_t *op)
{
    rsp_usage_t usage = rsp_op_usage(op);
    if (usage.traits & IS_BRANCH) {
        write_branch(jit, op, &usage);
    } else if (usage.traits & IS_STORE) {
        write_store(jit, op);
    } else if (!usage.scalar_writes) {
        return;
    } else if (usage.traits & IS_LOAD) {
        write_load(jit, op);
    } else if (usage.traits & WRITES_RT) {
        write_immediate_form(jit, op);
    } else {
        write_register_form(jit, op);
    }
}
