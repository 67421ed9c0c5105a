/* RSP instructions as data and as text, from the table that the simulator itself runs on. */
#pragma once

#include <rcpsim/error.h>

#include <stdbool.h>
#include <stdint.h>

#define RCPSIM_RSP_TEXT_SIZE 64

/* An instruction in outline. Registers are bit masks, and say where data flows, which is not always
 * what causes waits. rcpsim_rsp_effects tells the whole. */
typedef struct {
    const char *mnemonic;
    uint32_t scalar_reads, scalar_writes;
    uint32_t vector_reads, vector_writes;
    uint8_t flag_reads, flag_writes; /* bit 0 VCO, 1 VCC, 2 VCE */
    bool vector_unit;
    bool branch;        /* or jump: it has a delay slot */
    bool links;         /* a call */
    bool indirect;      /* its target is in a register */
    bool loads, stores; /* DMEM */
    bool reserved;
} rcpsim_instruction_t;

RCPSIM_API void rcpsim_rsp_decode(uint32_t word, rcpsim_instruction_t *instruction);
/* Whether it is a jump, or a branch whose condition always holds. */
RCPSIM_API bool rcpsim_rsp_always_branches(uint32_t word);
/* `pc` is the instruction's offset in IMEM, for branch targets. */
RCPSIM_API void rcpsim_rsp_disassemble(uint32_t word, uint32_t pc, char text[RCPSIM_RSP_TEXT_SIZE]);

/* --- Taking words apart and making them --- */

/* Fields that the instruction's format lacks are ignored. */
typedef struct {
    const char *mnemonic;   /* in lower case; a nop is "sll" */
    uint8_t rs, rt, rd, sa; /* vt, vs and vd are in rt, rd and sa, where their encoding has them */
    uint8_t element;
    int32_t immediate; /* for a branch or jump its target; for a load or store a count of bytes */
} rcpsim_rsp_fields_t;

RCPSIM_API void rcpsim_rsp_fields(uint32_t word, uint32_t pc, rcpsim_rsp_fields_t *fields);
/* The word for offset `pc` of IMEM. False if there is no such mnemonic, or a field does not fit. */
RCPSIM_API bool rcpsim_rsp_encode(const rcpsim_rsp_fields_t *fields, uint32_t pc, uint32_t *word);

/* --- All that an instruction reads and writes --- */

/* The vector unit's state is rows of eight lanes: its 32 registers, and then these. */
enum {
    RCPSIM_ROW_ACC_HIGH = 32,
    RCPSIM_ROW_ACC_MID,
    RCPSIM_ROW_ACC_LOW,
    RCPSIM_ROW_CARRY,      /* VCO, low byte */
    RCPSIM_ROW_NOT_EQUAL,  /* VCO, high byte */
    RCPSIM_ROW_COMPARE,    /* VCC, low byte */
    RCPSIM_ROW_CLIP,       /* VCC, high byte */
    RCPSIM_ROW_EXTENSION,  /* VCE */
    RCPSIM_ROW_DIVIDE_IN,  /* with whether it is loaded; always named with all lanes */
    RCPSIM_ROW_DIVIDE_OUT, /* likewise with all lanes */
    RCPSIM_ROW_COUNT,
};

/* A set of places in the RSP, as bit masks. */
typedef struct {
    uint32_t scalars; /* never register 0 */
    uint32_t dmem;    /* bit n is the byte at the instruction's address + n - RCPSIM_DMEM_BIAS */
    uint64_t rows;    /* those with any bit in `lanes` */
    uint8_t lanes[RCPSIM_ROW_COUNT];
} rcpsim_rsp_places_t;

#define RCPSIM_DMEM_BIAS 16
#define RCPSIM_ANY_ALIGNMENT 0xFFFF

/* Nothing outside `writes` changes, and what is there afterwards depends on `reads` alone. So a
 * place that may keep some of its old value is in both. */
typedef struct {
    rcpsim_rsp_places_t reads, writes;
    bool outside; /* it also concerns DMA, the RDP or the status: a COP0 move, or a break */
    uint64_t reserved[4];
} rcpsim_rsp_effects_t;

/* The address of a load or store is rs + immediate. Bit n of `alignments` says that it may leave n
 * when divided by 16, on which a vector access's lanes and bytes depend. */
RCPSIM_API void rcpsim_rsp_effects(uint32_t word, uint16_t alignments,
                                   rcpsim_rsp_effects_t *effects);

/* --- Names of registers --- */

typedef enum {
    RCPSIM_BANK_SCALAR,
    RCPSIM_BANK_ROW,   /* a vector register, or a slice of the accumulator */
    RCPSIM_BANK_FLAGS, /* 0 VCO, 1 VCC, 2 VCE */
    RCPSIM_BANK_COP0,
} rcpsim_register_bank_t;

typedef struct {
    rcpsim_register_bank_t bank;
    uint32_t index;
    uint32_t first_lane, lane_count; /* of a row: one, or all eight */
    bool ambiguous;                  /* $v0 or $v1, taken as scalar, though $v2 is a vector */
    uint32_t reserved[3];
} rcpsim_named_register_t;

/* The usual name of register 0 to 31 (scalar) or 32 to 63 (vector). */
RCPSIM_API const char *rcpsim_rsp_register_name(uint32_t index);
/* Reads a name as docs/inputs.md lists them. False if it is no register's. */
RCPSIM_API bool rcpsim_rsp_register_find(const char *name, rcpsim_named_register_t *found);
