/* The vector unit: 32 registers of eight 16-bit lanes, a 48-bit accumulator, flags and a divider.
 */
#pragma once

#include "rsp/table.h"

#define RSP_LANES 8

/* All of its state but the divider's is rows of eight lanes. A flag's lane is 0 or 0xFFFF. */
enum {
    ROW_ACC_HIGH = 32,
    ROW_ACC_MID,
    ROW_ACC_LOW,
    ROW_CARRY,     /* VCO, low byte */
    ROW_NOT_EQUAL, /* VCO, high byte */
    ROW_COMPARE,   /* VCC, low byte */
    ROW_CLIP,      /* VCC, high byte */
    ROW_EXTENSION, /* VCE */
    ROW_COUNT,
};

typedef struct {
    _Alignas(16) uint16_t rows[ROW_COUNT][RSP_LANES];
    uint16_t divide_input, divide_input_valid; /* the high half, from VRCPH or VRSQH */
    uint16_t divide_output;                    /* likewise, for them */
    uint16_t unused[5];                        /* instead of padding, to compare as bytes */
} rsp_vector_unit_t;

/* The divider's ROMs, each entry worked out when it is first needed. */
typedef struct {
    uint16_t reciprocals[512], roots[512];
} rsp_divide_tables_t;

/* The lane of vt that `lane` gets under an element specifier. */
static inline uint32_t rsp_selected_lane(uint32_t element, uint32_t lane)
{
    uint32_t shared = element >= 8 ? 7 : element >= 4 ? 3 : element >= 2 ? 1 : 0;
    return (lane & ~shared) | (element & shared);
}

/* The row of the low byte of the flag register that CFC2 and CTC2 call `index`. */
static inline uint32_t rsp_flag_row(uint32_t index)
{
    return index & 2 ? ROW_EXTENSION : ROW_CARRY + 2 * (index & 1);
}

/* Any instruction from VMULF to VNXOR. This is the reference for the other forms. */
void rsp_vector_compute(rsp_vector_unit_t *vu, const rsp_op_t *op);

/* VMOV and the divider's instructions. */
void rsp_vector_single_lane(rsp_vector_unit_t *vu, const rsp_op_t *op, rsp_divide_tables_t *tables);
/* The divider's part of those: takes the source lane and gives vd's. */
uint16_t rsp_vector_divide(rsp_vector_unit_t *vu, uint32_t opcode, uint16_t lane,
                           rsp_divide_tables_t *tables);

/* `dmem` is 4 KiB, and each byte's address wraps. */
void rsp_vector_load(rsp_vector_unit_t *vu, const rsp_op_t *op, const uint8_t *dmem,
                     uint32_t address);
void rsp_vector_store(const rsp_vector_unit_t *vu, const rsp_op_t *op, uint8_t *dmem,
                      uint32_t address);

/* MFC2, MTC2, CFC2 and CTC2. */
uint16_t rsp_vector_get_element(const rsp_vector_unit_t *vu, const rsp_op_t *op);
void rsp_vector_set_element(rsp_vector_unit_t *vu, const rsp_op_t *op, uint16_t value);
uint16_t rsp_vector_get_flags(const rsp_vector_unit_t *vu, uint32_t index);
void rsp_vector_set_flags(rsp_vector_unit_t *vu, uint32_t index, uint16_t value);
