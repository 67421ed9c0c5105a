/* The vector unit: 32 registers of eight 16-bit lanes, a 48-bit accumulator, flags and a divider.
 */
#pragma once

#include "rsp/isa/table.h"

/* All of its state but the divider's is rows of eight lanes. A flag's lane is 0 or 0xFFFF. */
enum { ROW_COUNT = RCPSIM_ROW_DIVIDE_IN };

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
