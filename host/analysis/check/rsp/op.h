/* The decode of an RSP instruction, as the checks keep it for each word of IMEM. */
#pragma once

#include "rsp/isa/access.h"

#define ROW_BIT(row) ((uint64_t)1 << (row))

typedef enum {
    KIND_SCALAR, /* arithmetic, COP0 moves, and whatever has no effect. All zero is a nop. */
    KIND_BRANCH,
    KIND_JUMP,
    KIND_LOAD,
    KIND_STORE,
    KIND_VECTOR,
    KIND_VECTOR_MOVE,
    KIND_RESERVED,
} op_kind_t;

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
} op_alu_t;

typedef struct {
    rsp_op_t isa;
    uint8_t kind;          /* an op_kind_t */
    uint8_t alu;           /* an op_alu_t */
    uint8_t first, second; /* the operands of arithmetic */
    bool has_constant;     /* in place of `second` */
    uint32_t constant;
    uint32_t scalar_reads, scalar_writes;
    uint64_t vector_reads, vector_writes; /* rows. One that is written in part is read too. */
} checked_op_t;

void op_decode(uint32_t word, checked_op_t *op);
