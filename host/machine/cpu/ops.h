/* The VR4300's instructions, decoded. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Where each group of encodings starts among the kinds. The main opcodes come first. */
enum { CPU_SPECIAL = 64, CPU_REGIMM = 128, CPU_COP1 = 160, CPU_OTHERS = 176 };

/* clang-format off */
typedef enum {
    CPU_RESERVED,
    CPU_J = 2, CPU_JAL, CPU_BEQ, CPU_BNE, CPU_BLEZ, CPU_BGTZ,
    CPU_ADDI, CPU_ADDIU, CPU_SLTI, CPU_SLTIU, CPU_ANDI, CPU_ORI, CPU_XORI, CPU_LUI,
    CPU_COP0, CPU_FPU_OTHER, CPU_COP2,
    CPU_BEQL = 20, CPU_BNEL, CPU_BLEZL, CPU_BGTZL, CPU_DADDI, CPU_DADDIU, CPU_LDL, CPU_LDR,
    CPU_LB = 32, CPU_LH, CPU_LWL, CPU_LW, CPU_LBU, CPU_LHU, CPU_LWR, CPU_LWU,
    CPU_SB, CPU_SH, CPU_SWL, CPU_SW, CPU_SDL, CPU_SDR, CPU_SWR, CPU_CACHE,
    CPU_LL, CPU_LWC1, CPU_LWC2, CPU_LLD = 52, CPU_LDC1, CPU_LDC2, CPU_LD,
    CPU_SC, CPU_SWC1, CPU_SWC2, CPU_SCD = 60, CPU_SDC1, CPU_SDC2, CPU_SD,

    CPU_SLL = CPU_SPECIAL, CPU_SRL = CPU_SPECIAL + 2, CPU_SRA, CPU_SLLV,
    CPU_SRLV = CPU_SPECIAL + 6, CPU_SRAV, CPU_JR, CPU_JALR,
    CPU_SYSCALL = CPU_SPECIAL + 12, CPU_BREAK,
    CPU_SYNC = CPU_SPECIAL + 15, CPU_MFHI, CPU_MTHI, CPU_MFLO, CPU_MTLO, CPU_DSLLV,
    CPU_DSRLV = CPU_SPECIAL + 22, CPU_DSRAV,
    CPU_MULT, CPU_MULTU, CPU_DIV, CPU_DIVU, CPU_DMULT, CPU_DMULTU, CPU_DDIV, CPU_DDIVU,
    CPU_ADD, CPU_ADDU, CPU_SUB, CPU_SUBU, CPU_AND, CPU_OR, CPU_XOR, CPU_NOR,
    CPU_SLT = CPU_SPECIAL + 42, CPU_SLTU, CPU_DADD, CPU_DADDU, CPU_DSUB, CPU_DSUBU,
    CPU_TGE, CPU_TGEU, CPU_TLT, CPU_TLTU, CPU_TEQ, CPU_TNE = CPU_SPECIAL + 54,
    CPU_DSLL = CPU_SPECIAL + 56, CPU_DSRL = CPU_SPECIAL + 58, CPU_DSRA, CPU_DSLL32,
    CPU_DSRL32 = CPU_SPECIAL + 62, CPU_DSRA32,

    CPU_BLTZ = CPU_REGIMM, CPU_BGEZ, CPU_BLTZL, CPU_BGEZL,
    CPU_TGEI = CPU_REGIMM + 8, CPU_TGEIU, CPU_TLTI, CPU_TLTIU, CPU_TEQI, CPU_TNEI = CPU_REGIMM + 14,
    CPU_BLTZAL = CPU_REGIMM + 16, CPU_BGEZAL, CPU_BLTZALL, CPU_BGEZALL,

    CPU_MFC1 = CPU_COP1, CPU_DMFC1, CPU_CFC1, CPU_MTC1 = CPU_COP1 + 4, CPU_DMTC1, CPU_CTC1,
    CPU_BC1 = CPU_COP1 + 8,

    CPU_MFC0 = CPU_OTHERS, CPU_MTC0, CPU_EMUX, CPU_NOP,
    CPU_ADD_S, CPU_SUB_S, CPU_MUL_S, CPU_DIV_S,
    CPU_KIND_COUNT,
} cpu_kind_t;
/* clang-format on */

enum {
    CPU_READS_S = 1 << 0,
    CPU_READS_T = 1 << 1,
    CPU_WRITES_D = 1 << 2,
    CPU_WRITES_T = 1 << 3,
    CPU_LINKS = 1 << 4,
    CPU_READS_HI_LO = 1 << 5,
    CPU_WRITES_HI_LO = 1 << 6,
    CPU_BRANCHES = 1 << 7,
    CPU_LOADS = 1 << 8,
    CPU_STORES = 1 << 9,
    CPU_UNALIGNED = 1 << 10,
    CPU_WIDE = 1 << 11, /* reserved outside the kernel in 32-bit mode */
    CPU_USES_FPU = 1 << 12,
    CPU_USES_COP2 = 1 << 13,
};

typedef struct {
    uint16_t flags;
    uint8_t cycles;
    uint8_t size; /* of the aligned unit that it loads or stores */
} cpu_traits_t;

extern const cpu_traits_t cpu_traits[CPU_KIND_COUNT];

/* The register that takes what is written to register 0, or to none. */
#define CPU_SINK 32

typedef struct {
    uint8_t kind;
    uint8_t s, t;
    uint8_t result; /* the integer register that it writes */
    uint8_t cycles; /* when it hits the caches; with the wait of the next for its result */
    uint8_t opcode;
    int16_t immediate;
} cpu_op_t;

static inline uint32_t cpu_op_word(const cpu_op_t *op)
{
    return (uint32_t)op->opcode << 26 | op->s << 21 | op->t << 16 | (uint16_t)op->immediate;
}

static inline uint32_t cpu_op_d(const cpu_op_t *op)
{
    return op->immediate >> 11 & 31;
}

static inline uint32_t cpu_op_shift(const cpu_op_t *op)
{
    return op->immediate >> 6 & 31;
}

static inline uint32_t cpu_op_function(const cpu_op_t *op)
{
    return op->immediate & 63;
}

/* Decodes `count` instructions that follow each other. */
void cpu_decode(cpu_op_t *ops, const uint8_t *bytes, uint32_t count);
