/* RSP instructions, decoded once for each IMEM word into what the checks need. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* The vector unit's state beyond its 32 registers, numbered after them. */
enum {
    UNIT_ACCUMULATOR_LOW = 32,
    UNIT_ACCUMULATOR_HIGH, /* the middle and high slices together */
    UNIT_CARRY,
    UNIT_NOT_EQUAL,
    UNIT_COMPARE_LOW,
    UNIT_COMPARE_HIGH,
    UNIT_EXTENSION,
    UNIT_DIVIDE_IN,
    UNIT_DIVIDE_OUT,
    UNIT_COUNT,
};

#define UNIT_BIT(unit) ((uint64_t)1 << (unit))

typedef enum {
    OP_SCALAR, /* arithmetic, COP0 moves, and whatever has no effect. All zero is a nop. */
    OP_BRANCH,
    OP_JUMP,
    OP_LOAD,
    OP_STORE,
    OP_VECTOR,
    OP_VECTOR_MOVE,
    OP_VECTOR_LOAD,
    OP_VECTOR_STORE,
    OP_RESERVED,
} op_kind_t;

/* Vector loads and stores, by the field in bits 15-11. */
enum {
    FORM_BYTE,
    FORM_SHORT,
    FORM_LONG,
    FORM_DOUBLE,
    FORM_QUAD,
    FORM_REST,
    FORM_PACKED,
    FORM_UNSIGNED,
    FORM_HALF,
    FORM_FOURTH,
    FORM_WRAPPED,
    FORM_TRANSPOSED,
};

enum {
    OPCODE_SPECIAL = 0x00,
    OPCODE_REGIMM = 0x01,
    OPCODE_J = 0x02,
    OPCODE_JAL = 0x03,
    OPCODE_BEQ = 0x04,
    OPCODE_BNE = 0x05,
    OPCODE_ADDI = 0x08,
    OPCODE_ADDIU = 0x09,
    OPCODE_SLTI = 0x0A,
    OPCODE_SLTIU = 0x0B,
    OPCODE_ANDI = 0x0C,
    OPCODE_ORI = 0x0D,
    OPCODE_XORI = 0x0E,
    OPCODE_COP0 = 0x10,
    OPCODE_COP2 = 0x12,
    OPCODE_LB = 0x20,
    OPCODE_LH = 0x21,
    OPCODE_LWC2 = 0x32,
    OPCODE_SWC2 = 0x3A,
};

/* What scalar arithmetic does, whether its second operand is a register or a constant. */
typedef enum {
    ALU_NONE,
    ALU_ADD,
    ALU_SUBTRACT,
    ALU_AND,
    ALU_OR,
    ALU_XOR,
    ALU_COMPARE,
    ALU_SHIFT_LEFT,
    ALU_SHIFT_RIGHT,
    ALU_SHIFT_SIGNED,
    ALU_TO_COP0,
} op_alu_t;

typedef struct {
    uint32_t word;
    uint8_t kind; /* an op_kind_t */
    uint8_t alu;  /* an op_alu_t */
    /* Arithmetic: the operands. Loads and stores: the base, and the register loaded or stored. */
    uint8_t first, second;
    uint32_t scalar_reads, scalar_writes;
    /* Bits of UNIT_BIT. What is only partly written counts as read too. */
    uint64_t vector_reads, vector_writes;
    int32_t constant; /* the operand in place of `second`, or an address's offset */
    bool has_constant;
    uint8_t size; /* of a load or store, at most */
    uint8_t form, element;
} op_t;

/* DMEM bytes from `start` on, wrapping. */
typedef struct {
    uint32_t start, size;
} span_t;

void op_decode(uint32_t word, op_t *op);

static inline uint32_t op_opcode(const op_t *op)
{
    return op->word >> 26;
}

static inline uint32_t op_field(const op_t *op, uint32_t shift)
{
    return op->word >> shift & 31;
}

/* The bytes that a vector load or store at `address` touches. For the forms that pick bytes from a
 * ring of 16, the ring. */
static inline span_t op_vector_span(const op_t *op, uint32_t address)
{
    uint32_t room = op->kind == OP_VECTOR_LOAD ? 16 - op->element : 16;
    uint32_t within = address & 15;
    if (op->form <= FORM_QUAD) {
        uint32_t size = op->form == FORM_QUAD ? 16 - within : op->size;
        return (span_t){address, size < room ? size : room};
    }
    if (op->form == FORM_REST) {
        return (span_t){address - within, within + room > 16 ? within + room - 16 : 0};
    }
    if (op->form <= FORM_UNSIGNED && room == 16) {
        return (span_t){address, 8};
    }
    return (span_t){address & ~7u, 16};
}
