/* Writing x86-64 instructions. Zydis encodes them. */
#pragma once

#include <Zydis/Mnemonic.h>
#include <Zydis/Register.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define X86_OPERANDS_MAX 4
#define X86_REMEMBERED_ENCODINGS 2048

// clang-format off
typedef enum { RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, R8, R9, R10, R11, R12, R13, R14, R15 } x86_gpr_t;
// clang-format on

typedef enum { X86_NONE, X86_REGISTER, X86_MEMORY, X86_IMMEDIATE } x86_operand_kind_t;

typedef struct {
    uint8_t kind;  /* an x86_operand_kind_t */
    uint8_t size;  /* in bytes; a register of 16 is an XMM */
    uint8_t base;  /* or the register's number */
    uint8_t index; /* 0 for none, else its number + 1, plus 32 times the logarithm of its scale */
    int32_t value; /* displacement or immediate */
} x86_operand_t;

typedef struct {
    x86_operand_t operands[X86_OPERANDS_MAX];
    uint16_t mnemonic;
    uint8_t length;
    uint8_t bytes[13];
} x86_encoding_t;

/* Code is written to `bytes`, to run at `address`. */
typedef struct {
    uint8_t *bytes;
    const uint8_t *address;
    uint32_t size, capacity;
    bool failed; /* it ran out of room */
    /* Encoding is most of the cost of translating, and most instructions recur. */
    x86_encoding_t remembered[X86_REMEMBERED_ENCODINGS];
} x86_writer_t;

static inline x86_operand_t x86_sized(uint32_t size, uint32_t number)
{
    return (x86_operand_t){.kind = X86_REGISTER, .size = size, .base = number};
}

static inline x86_operand_t r32(x86_gpr_t number)
{
    return x86_sized(4, number);
}

static inline x86_operand_t r64(x86_gpr_t number)
{
    return x86_sized(8, number);
}

static inline x86_operand_t xmm(uint32_t number)
{
    return x86_sized(16, number);
}

static inline x86_operand_t imm(int32_t value)
{
    return (x86_operand_t){.kind = X86_IMMEDIATE, .value = value};
}

static inline x86_operand_t mem(uint32_t size, x86_gpr_t base, int32_t displacement)
{
    return (x86_operand_t){.kind = X86_MEMORY, .size = size, .base = base, .value = displacement};
}

static inline x86_operand_t indexed(x86_operand_t memory, x86_gpr_t index, uint32_t scale)
{
    memory.index = index + 1 + 32 * __builtin_ctz(scale);
    return memory;
}

/* EMIT(writer, ADD, r32(RAX), imm(1)); EMIT_AS takes a ZydisMnemonic that is not a constant. */
#define EMIT_AS(writer, mnemonic, ...) \
    x86_emit(writer, mnemonic, (const x86_operand_t[X86_OPERANDS_MAX]){__VA_ARGS__})
#define EMIT(writer, name, ...) EMIT_AS(writer, ZYDIS_MNEMONIC_##name, __VA_ARGS__)

void x86_emit(x86_writer_t *writer, ZydisMnemonic mnemonic,
              const x86_operand_t operands[X86_OPERANDS_MAX]);

static inline const uint8_t *x86_here(const x86_writer_t *writer)
{
    return writer->address + writer->size;
}

/* A jump, conditional jump or call to written code. */
void x86_jump(x86_writer_t *writer, ZydisMnemonic mnemonic, const void *target);
/* The same to code not yet written, where x86_land must be given the number that this returns. */
uint32_t x86_jump_ahead(x86_writer_t *writer, ZydisMnemonic mnemonic);
void x86_land(x86_writer_t *writer, uint32_t jump);
