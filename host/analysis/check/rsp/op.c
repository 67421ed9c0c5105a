#include "host/analysis/check/rsp/op.h"

#include <rcpsim/check.h>
#include <rcpsim/emux.h>

static op_kind_t kind_of(const rsp_op_t *op, uint32_t traits)
{
    if ((traits & IS_RESERVED) || (op->opcode == OP_EMUX && !rcpsim_emux_decode(op->word, NULL))) {
        return KIND_RESERVED;
    }
    if (traits & IS_BRANCH) {
        return (traits & IS_INDIRECT) || !(traits & READS_RS) ? KIND_JUMP : KIND_BRANCH;
    }
    if (traits & (IS_LOAD | IS_STORE)) {
        return traits & IS_LOAD ? KIND_LOAD : KIND_STORE;
    }
    return rsp_op_on_vector_unit(op) ? KIND_VECTOR
           : op->opcode >= OP_COP2   ? KIND_VECTOR_MOVE
                                     : KIND_SCALAR;
}

void op_decode(uint32_t word, checked_op_t *op)
{
    static const uint8_t operations[OP_COUNT] = {
        [OP_SLL] = ALU_SHIFT_LEFT,   [OP_SLLV] = ALU_SHIFT_LEFT,  [OP_SRL] = ALU_SHIFT_RIGHT,
        [OP_SRLV] = ALU_SHIFT_RIGHT, [OP_SRA] = ALU_SHIFT_SIGNED, [OP_SRAV] = ALU_SHIFT_SIGNED,
        [OP_ADD] = ALU_ADD,          [OP_ADDU] = ALU_ADD,         [OP_ADDI] = ALU_ADD,
        [OP_ADDIU] = ALU_ADD,        [OP_SUB] = ALU_SUBTRACT,     [OP_SUBU] = ALU_SUBTRACT,
        [OP_AND] = ALU_AND,          [OP_ANDI] = ALU_AND,         [OP_OR] = ALU_OR,
        [OP_ORI] = ALU_OR,           [OP_NOR] = ALU_OR,           [OP_XOR] = ALU_XOR,
        [OP_XORI] = ALU_XOR,         [OP_SLT] = ALU_COMPARE,      [OP_SLTU] = ALU_COMPARE,
        [OP_SLTI] = ALU_COMPARE,     [OP_SLTIU] = ALU_COMPARE,
    };
    rsp_op_t isa = rsp_op_decode(word, 0);
    uint32_t traits = rsp_op_definition(&isa)->traits, alu = operations[isa.opcode];
    bool shifts = alu >= ALU_SHIFT_LEFT, logic = alu >= ALU_AND && alu <= ALU_XOR;
    rcpsim_rsp_effects_t effects;
    rcpsim_rsp_effects(word, RCPSIM_ANY_ALIGNMENT, &effects);
    *op = (checked_op_t){
        .isa = isa,
        .kind = kind_of(&isa, traits),
        .alu = alu,
        .first = shifts ? isa.rt : isa.rs,
        .second = shifts ? isa.rs : isa.rt,
        .has_constant = !(traits & (shifts ? READS_RS : READS_RT)),
        .constant = shifts ? isa.sa : (uint32_t)isa.immediate & (logic ? 0xFFFF : UINT32_MAX),
        .scalar_reads = effects.reads.scalars,
        .scalar_writes = effects.writes.scalars,
        .vector_reads = effects.reads.rows,
        .vector_writes = effects.writes.rows,
    };
    for (uint64_t rows = op->vector_writes; rows; rows &= rows - 1) {
        uint32_t row = __builtin_ctzll(rows);
        op->vector_reads |= effects.writes.lanes[row] != 0xFF ? ROW_BIT(row) : 0;
    }
}

bool rcpsim_rsp_access(const rcpsim_console_t *console, uint32_t word, rcpsim_access_t *access)
{
    rsp_op_t op = rsp_op_decode(word, 0);
    uint32_t traits = rsp_op_definition(&op)->traits;
    uint32_t address =
        (rcpsim_console_scalar(console, op.rs) + op.immediate) % RCPSIM_SP_MEMORY_SIZE;
    rsp_span_t span = traits & (IS_LOAD | IS_STORE) ? rsp_op_span(&op, address) : (rsp_span_t){0};
    *access =
        (rcpsim_access_t){.offset = span.start, .size = span.size, .store = traits & IS_STORE};
    return span.size > 0;
}
