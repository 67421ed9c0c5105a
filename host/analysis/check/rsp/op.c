#include "host/analysis/check/rsp/op.h"

#include <rcpsim/check.h>
#include <rcpsim/disasm.h>
#include <rcpsim/emux.h>

#define ACCUMULATOR (UNIT_BIT(UNIT_ACCUMULATOR_LOW) | UNIT_BIT(UNIT_ACCUMULATOR_HIGH))
#define VCO (UNIT_BIT(UNIT_CARRY) | UNIT_BIT(UNIT_NOT_EQUAL))
#define VCC (UNIT_BIT(UNIT_COMPARE_LOW) | UNIT_BIT(UNIT_COMPARE_HIGH))
#define VCE UNIT_BIT(UNIT_EXTENSION)
#define DIVIDER (UNIT_BIT(UNIT_DIVIDE_IN) | UNIT_BIT(UNIT_DIVIDE_OUT))

static void decode_special(op_t *op)
{
    static const uint8_t operations[64] = {
        [0x00] = ALU_SHIFT_LEFT, [0x02] = ALU_SHIFT_RIGHT, [0x03] = ALU_SHIFT_SIGNED,
        [0x04] = ALU_SHIFT_LEFT, [0x06] = ALU_SHIFT_RIGHT, [0x07] = ALU_SHIFT_SIGNED,
        [0x20] = ALU_ADD,        [0x21] = ALU_ADD,         [0x22] = ALU_SUBTRACT,
        [0x23] = ALU_SUBTRACT,   [0x24] = ALU_AND,         [0x25] = ALU_OR,
        [0x26] = ALU_XOR,        [0x27] = ALU_OR,          [0x2A] = ALU_COMPARE,
        [0x2B] = ALU_COMPARE,
    };
    uint32_t function = op->word & 63;
    op->alu = operations[function];
    if (function < 8) {
        op->first = op_field(op, 16);
        op->second = op_field(op, 21);
        op->has_constant = function < 4;
        op->constant = (int32_t)op_field(op, 6);
    }
}

static void decode_immediate(op_t *op)
{
    static const uint8_t operations[] = {ALU_ADD, ALU_ADD, ALU_COMPARE, ALU_COMPARE,
                                         ALU_AND, ALU_OR,  ALU_XOR};
    op->alu = operations[op_opcode(op) - OPCODE_ADDI];
    op->has_constant = true;
    if (op_opcode(op) >= OPCODE_ANDI) {
        op->constant &= 0xFFFF;
    }
}

static void decode_vector(op_t *op)
{
    uint32_t function = op->word & 63;
    uint64_t destination = UNIT_BIT(op_field(op, 6));
    uint64_t reads = UNIT_BIT(op_field(op, 11)) | UNIT_BIT(op_field(op, 16));
    uint64_t writes = destination | UNIT_BIT(UNIT_ACCUMULATOR_LOW);
    if (function == 0x37 || function == 0x3F) {
        return;
    }
    if (function < 0x10) {
        reads |= function >= 8 || function == 2 ? ACCUMULATOR : 0;
        writes |= ACCUMULATOR;
    } else if (function == 0x10 || function == 0x11) {
        reads |= UNIT_BIT(UNIT_CARRY);
        writes |= VCO;
    } else if (function == 0x14 || function == 0x15) {
        writes |= VCO;
    } else if (function == 0x1D) {
        reads = ACCUMULATOR;
        writes = destination;
    } else if (function >= 0x20 && function <= 0x23) {
        reads |= VCO;
        writes |= VCO | VCC;
    } else if (function >= 0x24 && function <= 0x26) {
        reads |= function == 0x24 ? VCO | VCC | VCE : 0;
        writes |= VCO | VCC | VCE;
    } else if (function == 0x27) {
        reads |= UNIT_BIT(UNIT_COMPARE_LOW);
        writes |= VCO;
    } else if (function >= 0x30 && function <= 0x36) {
        reads = UNIT_BIT(op_field(op, 16)) | destination | (function == 0x33 ? 0 : DIVIDER);
    }
    op->kind = OP_VECTOR;
    op->element = op->word >> 21 & 15;
    op->vector_reads = reads;
    op->vector_writes = writes;
}

static void decode_move(op_t *op)
{
    static const uint64_t flags[] = {VCO, VCC, VCE, VCE};
    bool control = op->word >> 22 & 1;
    op->kind = OP_VECTOR_MOVE;
    op->element = op->word >> 7 & 15;
    op->vector_reads = control ? flags[op_field(op, 11) & 3] : UNIT_BIT(op_field(op, 11));
}

static void decode_vector_access(op_t *op)
{
    static const uint8_t sizes[] = {1, 2, 4, 8, 16, 16, 8, 8, 16, 16, 16, 16};
    bool load = op_opcode(op) == OPCODE_LWC2;
    op->form = op_field(op, 11);
    if (op->form > FORM_TRANSPOSED || (load && op->form == FORM_WRAPPED)) {
        op->scalar_reads = 0;
        return;
    }
    op->kind = load ? OP_VECTOR_LOAD : OP_VECTOR_STORE;
    op->element = op->word >> 7 & 15;
    op->size = sizes[op->form];
    op->constant = ((int32_t)(op->word & 0x3F) - (int32_t)(op->word & 0x40)) * op->size;
    op->vector_reads =
        op->form == FORM_TRANSPOSED ? (uint64_t)0xFF << (op->second & 24) : UNIT_BIT(op->second);
}

static bool is_in_emux_space(uint32_t word)
{
    return word >> 25 == (OPCODE_COP0 << 1 | 1) || (word & 0xFC00003F) == 0x36;
}

void op_decode(uint32_t word, op_t *op)
{
    rcpsim_instruction_t instruction;
    rcpsim_rsp_decode(word, &instruction);
    *op = (op_t){
        .word = word,
        .first = word >> 21 & 31,
        .second = word >> 16 & 31,
        .constant = (int16_t)word,
        .scalar_reads = instruction.scalar_reads & ~1u,
        .scalar_writes = instruction.scalar_writes & ~1u,
    };
    uint32_t opcode = op_opcode(op);
    if (rcpsim_emux_decode(word, NULL)) {
        op->scalar_reads = op->scalar_writes = 0;
    } else if (instruction.reserved || is_in_emux_space(word)) {
        op->kind = OP_RESERVED;
    } else if (instruction.branch) {
        bool jump = instruction.indirect || opcode == OPCODE_J || opcode == OPCODE_JAL;
        op->kind = jump ? OP_JUMP : OP_BRANCH;
    } else if (opcode == OPCODE_LWC2 || opcode == OPCODE_SWC2) {
        decode_vector_access(op);
    } else if (opcode == OPCODE_COP2) {
        (word >> 25 & 1 ? decode_vector : decode_move)(op);
    } else if (opcode == OPCODE_COP0) {
        op->alu = word >> 23 & 1 ? ALU_TO_COP0 : ALU_NONE;
    } else if (instruction.loads || instruction.stores) {
        op->kind = instruction.loads ? OP_LOAD : OP_STORE;
        op->size = (opcode & 3) == 3 ? 4 : (opcode & 3) + 1;
    } else if (opcode == OPCODE_SPECIAL) {
        decode_special(op);
    } else if (opcode >= OPCODE_ADDI && opcode <= OPCODE_XORI) {
        decode_immediate(op);
    }
}

bool rcpsim_rsp_access(const rcpsim_console_t *console, uint32_t word, rcpsim_access_t *access)
{
    op_t op = {0};
    if (word >> 26 >= OPCODE_LB) {
        op_decode(word, &op);
    }
    uint32_t address =
        (rcpsim_console_scalar(console, op.first) + op.constant) % RCPSIM_SP_MEMORY_SIZE;
    bool vector = op.kind == OP_VECTOR_LOAD || op.kind == OP_VECTOR_STORE;
    span_t span = vector ? op_vector_span(&op, address) : (span_t){address, op.size};
    *access =
        (rcpsim_access_t){span.start, span.size, op.kind == OP_STORE || op.kind == OP_VECTOR_STORE};
    return span.size > 0;
}
