/* The instructions that write one lane: reciprocals, reciprocal square roots and VMOV. */
#include "rsp/vector/unit.h"

/* `index` is the nine bits after the leading one. */
static uint16_t reciprocal_entry(uint32_t index)
{
    return index ? ((1ull << 34) / (512 + index) + 1) >> 8 : 0xFFFF;
}

/* `index` is eight such bits, under one that says whether the leading one is in an odd place. */
static uint16_t root_entry(uint32_t index)
{
    uint64_t square = (256 + index % 256) << (index / 256), root = 0;
    for (uint64_t bit = 1 << 17; bit; bit >>= 1) {
        root |= square * (root | bit) * (root | bit) < 1ull << 44 ? bit : 0;
    }
    return root / 2;
}

static uint32_t estimate(int32_t input, bool root, rsp_divide_tables_t *tables)
{
    if (input == 0 || input == INT16_MIN) {
        return input ? 0xFFFF0000 : 0x7FFFFFFF;
    }
    uint32_t sign = input >> 31;
    uint32_t magnitude = (input ^ sign) - (input > INT16_MIN ? sign : 0);
    uint32_t place = 31 - __builtin_clz(magnitude),
             fraction = magnitude << (31 - place) >> 22 & 511;
    uint32_t index = root ? (place & 1) << 8 | fraction >> 1 : fraction;
    uint16_t *entry = root ? &tables->roots[index] : &tables->reciprocals[index];
    if (!*entry) {
        *entry = root ? root_entry(index) : reciprocal_entry(index);
    }
    return ((1u << 30 | *entry << 14) >> (root ? place / 2 : place)) ^ sign;
}

uint16_t rsp_vector_divide(rsp_vector_unit_t *vu, uint32_t opcode, uint16_t lane,
                           rsp_divide_tables_t *tables)
{
    if (opcode == OP_VRCPH || opcode == OP_VRSQH) {
        vu->divide_input = lane;
        vu->divide_input_valid = true;
        return vu->divide_output;
    }
    bool wide = (opcode == OP_VRCPL || opcode == OP_VRSQL) && vu->divide_input_valid;
    int32_t input = wide ? (int32_t)((uint32_t)vu->divide_input << 16 | lane) : (int16_t)lane;
    uint32_t result = estimate(input, opcode >= OP_VRSQ, tables);
    vu->divide_input_valid = false;
    vu->divide_output = result >> 16;
    return result;
}

void rsp_vector_single_lane(rsp_vector_unit_t *vu, const rsp_op_t *op, rsp_divide_tables_t *tables)
{
    uint16_t source = vu->rows[op->rt][op->element & 7];
    uint16_t *destination = &vu->rows[op->sa][op->rd & 7];
    for (uint32_t i = 0; i < RSP_LANES; i++) {
        vu->rows[RCPSIM_ROW_ACC_LOW][i] = vu->rows[op->rt][rsp_selected_lane(op->element, i)];
    }
    if (op->opcode == OP_VMOV) {
        *destination = vu->rows[RCPSIM_ROW_ACC_LOW][op->rd & 7];
    } else {
        *destination = rsp_vector_divide(vu, op->opcode, source, tables);
    }
}
