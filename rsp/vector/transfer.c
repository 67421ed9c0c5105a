/* Data into and out of the vector unit: loads, stores and moves. These address a register by its
 * bytes, numbered in console order. */
#include "rsp/isa/access.h"
#include "rsp/rsp.h"
#include "rsp/vector/unit.h"

/* Turns a byte's number into its place in a row of host integers. */
#define BYTE_ORDER_FLIP (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__)

static uint8_t get_byte(const uint16_t *row, uint32_t index)
{
    return ((const uint8_t *)row)[(index & 15) ^ BYTE_ORDER_FLIP];
}

static void set_byte(uint16_t *row, uint32_t index, uint8_t value)
{
    ((uint8_t *)row)[index ^ BYTE_ORDER_FLIP] = value;
}

static uint16_t get_halfword(const uint16_t *row, uint32_t index)
{
    return get_byte(row, index) << 8 | get_byte(row, index + 1);
}

static uint32_t ring(uint32_t address, uint32_t index)
{
    return rsp_ring_address(address, index) % RSP_MEMORY_SIZE;
}

static bool is_whole_lanes(uint32_t first, uint32_t address, uint32_t count)
{
    return (first | count) % 2 == 0 && first + count <= 16 && address + count <= RSP_MEMORY_SIZE;
}

/* Loads stop at the register's last byte. */
static inline void load_bytes(uint16_t *restrict row, uint32_t first, const uint8_t *restrict dmem,
                              uint32_t address, uint32_t count)
{
    if (is_whole_lanes(first, address, count)) {
        const uint8_t *bytes = dmem + address;
        for (size_t i = 0; i < count / 2; i++) {
            row[first / 2 + i] = bytes[2 * i] << 8 | bytes[2 * i + 1];
        }
        return;
    }
    for (uint32_t i = 0; i < count && first + i < 16; i++) {
        set_byte(row, first + i, dmem[(address + i) % RSP_MEMORY_SIZE]);
    }
}

/* Stores wrap to its first. */
static inline void store_bytes(const uint16_t *restrict row, uint32_t first, uint8_t *restrict dmem,
                               uint32_t address, uint32_t count)
{
    if (is_whole_lanes(first, address, count)) {
        uint8_t *bytes = dmem + address;
        for (size_t i = 0; i < count / 2; i++) {
            bytes[2 * i] = row[first / 2 + i] >> 8;
            bytes[2 * i + 1] = row[first / 2 + i];
        }
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        dmem[(address + i) % RSP_MEMORY_SIZE] = get_byte(row, first + i);
    }
}

static void load_packed(uint16_t *row, uint32_t e, const uint8_t *dmem, uint32_t address,
                        uint32_t stride, uint32_t shift)
{
    for (uint32_t i = 0; i < RSP_LANES; i++) {
        row[i] = dmem[ring(address, stride * i - e)] << shift;
    }
}

static void load_fourths(uint16_t *row, uint32_t e, const uint8_t *dmem, uint32_t address)
{
    uint16_t lanes[RSP_LANES];
    for (uint32_t i = 0; i < RSP_LANES; i++) {
        lanes[i] = dmem[ring(address, rsp_fourth_place(i) - e)] << 7;
    }
    for (uint32_t i = e; i < e + 8 && i < 16; i++) {
        set_byte(row, i, get_byte(lanes, i));
    }
}

void rsp_vector_load(rsp_vector_unit_t *vu, const rsp_op_t *op, const uint8_t *dmem,
                     uint32_t address)
{
    uint16_t *row = vu->rows[op->rt];
    uint32_t e = op->element, misalignment = address % 16;
    address %= RSP_MEMORY_SIZE;
    switch (op->opcode) {
    case OP_LBV: load_bytes(row, e, dmem, address, 1); break;
    case OP_LSV: load_bytes(row, e, dmem, address, 2); break;
    case OP_LLV: load_bytes(row, e, dmem, address, 4); break;
    case OP_LDV: load_bytes(row, e, dmem, address, 8); break;
    case OP_LQV:
        if (misalignment) {
            load_bytes(row, e, dmem, address, 16 - misalignment);
        } else {
            load_bytes(row, e, dmem, address, 16); /* a constant, for the compiler to unroll */
        }
        break;
    case OP_LRV: load_bytes(row, 16 - misalignment + e, dmem, address & ~15u, misalignment); break;
    case OP_LPV: load_packed(row, e, dmem, address, 1, 8); break;
    case OP_LUV: load_packed(row, e, dmem, address, 1, 7); break;
    case OP_LHV: load_packed(row, e, dmem, address, 2, 7); break;
    case OP_LFV: load_fourths(row, e, dmem, address); break;
    case OP_LTV:
        for (uint32_t i = 0; i < 16; i++) {
            uint8_t byte = dmem[ring(address & ~7u, (address & 8) + e + i)];
            set_byte(vu->rows[rsp_transposed_row(op, i)], i, byte);
        }
        break;
    default: break; /* LWV does nothing */
    }
}

static void store_packed(const uint16_t *row, uint32_t e, uint8_t *dmem, uint32_t address,
                         bool is_signed)
{
    for (uint32_t i = 0; i < RSP_LANES; i++) {
        uint32_t shift = is_signed == !((e + i) & 8) ? 8 : 7;
        dmem[(address + i) % RSP_MEMORY_SIZE] = row[(e + i) % 8] >> shift;
    }
}

static void store_fourths(const uint16_t *row, uint32_t e, uint8_t *dmem, uint32_t address)
{
    for (uint32_t i = 0; i < 4; i++) {
        uint32_t lane = rsp_fourth_lane(e, i);
        dmem[ring(address, 4 * i)] = lane < RSP_LANES ? row[lane] >> 7 : 0;
    }
}

void rsp_vector_store(const rsp_vector_unit_t *vu, const rsp_op_t *op, uint8_t *dmem,
                      uint32_t address)
{
    const uint16_t *row = vu->rows[op->rt];
    uint32_t e = op->element, misalignment = address % 16;
    address %= RSP_MEMORY_SIZE;
    switch (op->opcode) {
    case OP_SBV: store_bytes(row, e, dmem, address, 1); break;
    case OP_SSV: store_bytes(row, e, dmem, address, 2); break;
    case OP_SLV: store_bytes(row, e, dmem, address, 4); break;
    case OP_SDV: store_bytes(row, e, dmem, address, 8); break;
    case OP_SQV:
        if (misalignment) {
            store_bytes(row, e, dmem, address, 16 - misalignment);
        } else {
            store_bytes(row, e, dmem, address, 16);
        }
        break;
    case OP_SRV: store_bytes(row, 16 - misalignment + e, dmem, address & ~15u, misalignment); break;
    case OP_SPV: store_packed(row, e, dmem, address, true); break;
    case OP_SUV: store_packed(row, e, dmem, address, false); break;
    case OP_SFV: store_fourths(row, e, dmem, address); break;
    case OP_SHV:
        for (uint32_t i = 0; i < 16; i += 2) {
            dmem[ring(address, i)] = get_halfword(row, e + i) >> 7;
        }
        break;
    case OP_SWV:
        for (uint32_t i = 0; i < 16; i++) {
            dmem[ring(address, i)] = get_byte(row, e + i);
        }
        break;
    default: /* STV */
        for (uint32_t i = 0; i < 16; i++) {
            dmem[ring(address, i)] = get_byte(vu->rows[rsp_transposed_row(op, i)], i);
        }
        break;
    }
}

uint16_t rsp_vector_get_element(const rsp_vector_unit_t *vu, const rsp_op_t *op)
{
    return get_halfword(vu->rows[op->rd], op->element);
}

void rsp_vector_set_element(rsp_vector_unit_t *vu, const rsp_op_t *op, uint16_t value)
{
    set_byte(vu->rows[op->rd], op->element, value >> 8);
    if (op->element < 15) {
        set_byte(vu->rows[op->rd], op->element + 1, value);
    }
}

uint16_t rsp_vector_get_flags(const rsp_vector_unit_t *vu, uint32_t index)
{
    uint32_t row = rsp_flag_row(index), value = 0;
    for (uint32_t bit = 0; bit < (row == RCPSIM_ROW_EXTENSION ? 8 : 16); bit++) {
        value |= vu->rows[row + bit / 8][bit % 8] & 1u << bit;
    }
    return value;
}

void rsp_vector_set_flags(rsp_vector_unit_t *vu, uint32_t index, uint16_t value)
{
    uint32_t row = rsp_flag_row(index);
    for (uint32_t bit = 0; bit < (row == RCPSIM_ROW_EXTENSION ? 8 : 16); bit++) {
        vu->rows[row + bit / 8][bit % 8] = value >> bit & 1 ? 0xFFFF : 0;
    }
}
