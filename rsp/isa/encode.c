/* From fields back to a word. */
#include "rsp/isa/table.h"

#include <string.h>

uint32_t rsp_op_encode(const rsp_op_t *op)
{
    uint32_t opcode = op->opcode, rs = (uint32_t)op->rs << 21, rt = (uint32_t)op->rt << 16;
    uint32_t rd = (uint32_t)op->rd << 11, sa = (uint32_t)op->sa << 6, element = op->element;
    uint32_t immediate = (uint16_t)op->immediate;
    if (opcode >= OP_VECTOR) {
        return 18u << 26 | (16 + element) << 21 | rt | rd | sa | (opcode - OP_VECTOR);
    }
    if (opcode >= OP_LWC2) {
        uint32_t offset = op->immediate / (int32_t)rsp_op_size(op) & 127;
        return (opcode < OP_SWC2 ? 50u : 58u) << 26 | rs | rt | opcode % 32 << 11 | element << 7 |
               offset;
    }
    if (opcode >= OP_COP0) {
        return (opcode < OP_COP2 ? 16u : 18u) << 26 | opcode % 16 << 21 | rt | rd | element << 7;
    }
    if (opcode == OP_J || opcode == OP_JAL) {
        return opcode << 26 | immediate / 4;
    }
    if (opcode >= OP_SPECIAL && opcode < OP_REGIMM) {
        return rs | rt | rd | sa | (opcode - OP_SPECIAL);
    }
    if (rsp_op_definition(op)->traits & IS_BRANCH) {
        immediate = (uint16_t)((op->immediate - op->pc) / 4 - 1);
    }
    return opcode >= OP_REGIMM ? 1u << 26 | rs | (opcode - OP_REGIMM) << 16 | immediate
                               : opcode << 26 | rs | rt | immediate;
}

void rcpsim_rsp_fields(uint32_t word, uint32_t pc, rcpsim_rsp_fields_t *fields)
{
    rsp_op_t op = rsp_op_decode(word, pc & 0xFFC);
    *fields = (rcpsim_rsp_fields_t){
        rsp_op_definition(&op)->mnemonic, op.rs, op.rt, op.rd, op.sa, op.element, op.immediate};
}

static bool immediate_fits(const rsp_op_t *op, int32_t value)
{
    uint32_t traits = rsp_op_definition(op)->traits;
    if ((traits & (IS_BRANCH | IS_INDIRECT)) == IS_BRANCH) {
        return (value & ~0xFFC) == 0;
    }
    if (op->opcode >= OP_LWC2 && op->opcode < OP_VECTOR) {
        int32_t size = (int32_t)rsp_op_size(op);
        return value % size == 0 && value / size >= -64 && value / size < 64;
    }
    return op->opcode >= OP_SPECIAL || (value >= INT16_MIN && value <= UINT16_MAX);
}

bool rcpsim_rsp_encode(const rcpsim_rsp_fields_t *fields, uint32_t pc, uint32_t *word)
{
    rsp_op_t op = {.pc = pc & 0xFFC,
                   .immediate = (int16_t)fields->immediate,
                   .rs = fields->rs,
                   .rt = fields->rt,
                   .rd = fields->rd,
                   .sa = fields->sa,
                   .element = fields->element};
    if ((op.rs | op.rt | op.rd | op.sa) >= 32 || op.element >= 16) {
        return false;
    }
    for (; op.opcode < OP_COUNT; op.opcode++) {
        const rsp_definition_t *definition = rsp_op_definition(&op);
        /* Those that are shown as a whole word have no fields. */
        if (definition->mnemonic && *definition->operands != 'w' &&
            !strcmp(definition->mnemonic, fields->mnemonic)) {
            *word = rsp_op_encode(&op);
            return immediate_fits(&op, fields->immediate);
        }
    }
    return false;
}
