/* The instructions that do not branch. The common ones are written out, and the rest call the
 * interpreter's own functions. */
#include "host/machine/cpu/jit/translator.h"

typedef enum { BY_T = 1, BY_CONSTANT, BY_MASK, BY_SHIFT, BY_SHIFT_32, BY_S } cpu_operand_t;

/* result = first `mnemonic` second, in so many bytes. Shifts start from T, and the rest from S. */
typedef struct {
    uint16_t mnemonic;
    uint8_t size;
    uint8_t second; /* a cpu_operand_t */
    bool traps;     /* on overflow */
} cpu_formula_t;

#define FORMULA(kind, name, size, second, traps) \
    [CPU_##kind] = {ZYDIS_MNEMONIC_##name, size, second, traps}

static const cpu_formula_t formulas[CPU_KIND_COUNT] = {
    FORMULA(ADDIU, ADD, 4, BY_CONSTANT, false),
    FORMULA(ADDI, ADD, 4, BY_CONSTANT, true),
    FORMULA(DADDIU, ADD, 8, BY_CONSTANT, false),
    FORMULA(DADDI, ADD, 8, BY_CONSTANT, true),
    FORMULA(ADDU, ADD, 4, BY_T, false),
    FORMULA(ADD, ADD, 4, BY_T, true),
    FORMULA(DADDU, ADD, 8, BY_T, false),
    FORMULA(DADD, ADD, 8, BY_T, true),
    FORMULA(SUBU, SUB, 4, BY_T, false),
    FORMULA(SUB, SUB, 4, BY_T, true),
    FORMULA(DSUBU, SUB, 8, BY_T, false),
    FORMULA(DSUB, SUB, 8, BY_T, true),
    FORMULA(AND, AND, 8, BY_T, false),
    FORMULA(ANDI, AND, 8, BY_MASK, false),
    FORMULA(OR, OR, 8, BY_T, false),
    FORMULA(ORI, OR, 8, BY_MASK, false),
    FORMULA(XOR, XOR, 8, BY_T, false),
    FORMULA(XORI, XOR, 8, BY_MASK, false),
    FORMULA(NOR, OR, 8, BY_T, false),
    FORMULA(SRA, SHR, 8, BY_SHIFT, false),
    FORMULA(SLL, SHL, 4, BY_SHIFT, false),
    FORMULA(SLLV, SHL, 4, BY_S, false),
    FORMULA(SRL, SHR, 4, BY_SHIFT, false),
    FORMULA(SRLV, SHR, 4, BY_S, false),
    FORMULA(DSLL, SHL, 8, BY_SHIFT, false),
    FORMULA(DSLL32, SHL, 8, BY_SHIFT_32, false),
    FORMULA(DSRL, SHR, 8, BY_SHIFT, false),
    FORMULA(DSRL32, SHR, 8, BY_SHIFT_32, false),
    FORMULA(DSRA, SAR, 8, BY_SHIFT, false),
    FORMULA(DSRA32, SAR, 8, BY_SHIFT_32, false),
};

/* Gives RAX, or with a size of 4 its low word with the sign extended. */
static void write_result(x86_writer_t *writer, const cpu_op_t *op, uint32_t size)
{
    if (size == 4) {
        EMIT(writer, CDQE, {0});
    }
    EMIT(writer, MOV, cpu_jit_register(op->result, 8), r64(RAX));
}

static void write_move(x86_writer_t *writer, const cpu_op_t *op, x86_operand_t source)
{
    EMIT(writer, MOV, x86_sized(source.size, RAX), source);
    write_result(writer, op, source.size);
}

static x86_operand_t write_second(x86_writer_t *writer, const cpu_op_t *op, cpu_formula_t formula)
{
    switch ((cpu_operand_t)formula.second) {
    case BY_T: return op->t ? cpu_jit_register(op->t, formula.size) : imm(0);
    case BY_CONSTANT: return imm(op->immediate);
    case BY_MASK: return imm((uint16_t)op->immediate);
    case BY_SHIFT: return imm(cpu_op_shift(op));
    case BY_SHIFT_32: return imm(cpu_op_shift(op) + 32);
    case BY_S: break;
    }
    EMIT(writer, MOV, r32(RCX), cpu_jit_register(op->s, 4));
    return x86_sized(1, RCX);
}

static uint32_t write_formula(x86_writer_t *writer, const cpu_op_t *op, cpu_formula_t formula)
{
    x86_operand_t value = x86_sized(formula.size, RAX), second = write_second(writer, op, formula);
    EMIT(writer, MOV, value,
         cpu_jit_register(formula.second >= BY_SHIFT ? op->t : op->s, formula.size));
    bool is_idle = second.kind == X86_IMMEDIATE && !second.value &&
                   formula.mnemonic != ZYDIS_MNEMONIC_AND && !formula.traps;
    if (!is_idle) {
        EMIT_AS(writer, formula.mnemonic, value, second);
    }
    uint32_t declines = formula.traps ? x86_jump_ahead(writer, ZYDIS_MNEMONIC_JO) : 0;
    if (op->kind == CPU_NOR) {
        EMIT(writer, NOT, value);
    }
    write_result(writer, op, op->kind == CPU_SRA ? 4 : formula.size);
    return declines;
}

static void write_comparison(x86_writer_t *writer, const cpu_op_t *op, ZydisMnemonic set,
                             x86_operand_t second)
{
    EMIT(writer, MOV, r64(RCX), cpu_jit_register(op->s, 8));
    EMIT(writer, XOR, r32(RAX), r32(RAX));
    EMIT(writer, CMP, r64(RCX), second);
    EMIT_AS(writer, set, x86_sized(1, RAX));
    write_result(writer, op, 8);
}

/* As fpu_word for a size of 4. */
static x86_operand_t float_register(const cpu_jit_t *jit, uint32_t index, uint32_t size)
{
    uint32_t half = size == 4 ? index & ~jit->float_mask : 0;
    return cpu_jit_at(offsetof(cpu_t, floats) + 8 * (index & jit->float_mask) + 4 * half, size);
}

static void write_loading(cpu_jit_t *jit, const cpu_op_t *op, x86_operand_t unit)
{
    x86_writer_t *writer = &jit->writer;
    x86_operand_t value = x86_sized(unit.size, RAX);
    if (unit.size > 1) {
        EMIT(writer, MOVBE, value, unit);
        unit = value;
    }
    if (cpu_traits[op->kind].flags & CPU_USES_FPU) {
        EMIT(writer, MOV, float_register(jit, op->t, unit.size), value);
        return;
    }
    if (op->kind == CPU_LB || op->kind == CPU_LH) {
        EMIT(writer, MOVSX, r64(RAX), unit);
    } else if (unit.size < 4) {
        EMIT(writer, MOVZX, r32(RAX), unit);
    }
    write_result(writer, op, op->kind == CPU_LW ? 4 : 8);
}

static void write_storing(cpu_jit_t *jit, const cpu_op_t *op, x86_operand_t unit)
{
    uint32_t size = MAX(unit.size, 4);
    EMIT(&jit->writer, MOV, x86_sized(size, RAX),
         cpu_traits[op->kind].flags & CPU_USES_FPU ? float_register(jit, op->t, size)
                                                   : cpu_jit_register(op->t, size));
    EMIT_AS(&jit->writer, unit.size > 1 ? ZYDIS_MNEMONIC_MOVBE : ZYDIS_MNEMONIC_MOV, unit,
            x86_sized(unit.size, RAX));
}

/* One comparison with the key covers the translation, the tag and the alignment. */
static uint32_t write_access(cpu_jit_t *jit, const cpu_op_t *op)
{
    x86_writer_t *writer = &jit->writer;
    cpu_traits_t traits = cpu_traits[op->kind];
    bool stores = traits.flags & CPU_STORES;
    EMIT(writer, MOV, r64(RAX), cpu_jit_register(op->s, 8));
    if (op->immediate) {
        EMIT(writer, ADD, r64(RAX), imm(op->immediate));
    }
    EMIT(writer, MOV, r32(RDX), r32(RAX));
    EMIT(writer, AND, r32(RDX), imm(CPU_CACHE_LINES * CPU_DATA_LINE - 1));
    EMIT(writer, MOV, r32(RCX), r32(RDX));
    EMIT(writer, SHR, r32(RCX), imm(__builtin_ctz(CPU_DATA_LINE)));
    EMIT(writer, AND, r64(RAX), imm(~(CPU_DATA_LINE - traits.size)));
    EMIT(writer, CMP, r64(RAX),
         indexed(stores ? CPU_FIELD(keys.store[0]) : CPU_FIELD(keys.load[0]), RCX, 8));
    uint32_t declines = x86_jump_ahead(writer, ZYDIS_MNEMONIC_JNZ);
    x86_operand_t unit = indexed(cpu_jit_at(offsetof(cpu_t, data), traits.size), RDX, 1);
    (stores ? write_storing : write_loading)(jit, op, unit);
    return declines;
}

static uint32_t write_call(x86_writer_t *writer, const cpu_op_t *op, uint64_t pc)
{
    if (!cpu_performers[op->kind]) {
        return x86_jump_ahead(writer, ZYDIS_MNEMONIC_JMP);
    }
    size_t cached_op = offsetof(cpu_t, code) + cpu_op_index(pc) * sizeof *op;
    EMIT(writer, LEA, r64(RDI), cpu_jit_at(0, 8));
    EMIT(writer, LEA, r64(RSI), cpu_jit_at(cached_op, 8));
    EMIT(writer, CALL, mem(8, HOST_PERFORMERS, op->kind * sizeof(void *)));
    EMIT(writer, TEST, x86_sized(1, RAX), x86_sized(1, RAX));
    return x86_jump_ahead(writer, ZYDIS_MNEMONIC_JZ);
}

uint32_t cpu_jit_write_op(cpu_jit_t *jit, const cpu_op_t *op, uint64_t pc)
{
    x86_writer_t *writer = &jit->writer;
    x86_operand_t t = cpu_jit_register(op->t, 8), constant = imm(op->immediate);
    switch ((cpu_kind_t)op->kind) {
    case CPU_NOP: break;
    case CPU_LUI:
        EMIT(writer, MOV, cpu_jit_register(op->result, 8), imm(op->immediate * 0x10000));
        break;
    case CPU_SLT: write_comparison(writer, op, ZYDIS_MNEMONIC_SETL, t); break;
    case CPU_SLTU: write_comparison(writer, op, ZYDIS_MNEMONIC_SETB, t); break;
    case CPU_SLTI: write_comparison(writer, op, ZYDIS_MNEMONIC_SETL, constant); break;
    case CPU_SLTIU: write_comparison(writer, op, ZYDIS_MNEMONIC_SETB, constant); break;
    case CPU_MFHI: write_move(writer, op, cpu_jit_register(CPU_HI, 8)); break;
    case CPU_MFLO: write_move(writer, op, cpu_jit_register(CPU_LO, 8)); break;
    case CPU_MFC1: write_move(writer, op, float_register(jit, cpu_op_d(op), 4)); break;
    case CPU_MTC1:
        EMIT(writer, MOV, r32(RAX), cpu_jit_register(op->t, 4));
        EMIT(writer, MOV, float_register(jit, cpu_op_d(op), 4), r32(RAX));
        break;
    case CPU_LB ... CPU_LH:
    case CPU_LW ... CPU_LHU:
    case CPU_LWU ... CPU_SH:
    case CPU_SW:
    case CPU_LD:
    case CPU_SD:
    case CPU_LWC1:
    case CPU_LDC1:
    case CPU_SWC1:
    case CPU_SDC1: return write_access(jit, op);
    default:
        return formulas[op->kind].size ? write_formula(writer, op, formulas[op->kind])
                                       : write_call(writer, op, pc);
    }
    return 0;
}
