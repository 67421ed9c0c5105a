/* Which bytes go where in a load, a store or a move, as data. */
#pragma once

#include "rsp/isa/table.h"

#define RSP_NO_ROW 0xFF

/* DMEM bytes from `start` on, wrapping. */
typedef struct {
    uint32_t start, size;
} rsp_span_t;

/* A byte of DMEM, and eight bits of a vector register. */
typedef struct {
    uint32_t address; /* still to be wrapped */
    uint8_t row;      /* RSP_NO_ROW if a store writes zero */
    uint8_t bit;      /* the first, counted from the top of lane 0; they wrap after 127 */
} rsp_byte_route_t;

typedef struct {
    uint32_t count;
    rsp_byte_route_t bytes[16];
    /* A load replaces only these bytes of a register. A packed one clears the rest of each lane. */
    uint16_t replaced;
    bool packed;
} rsp_routes_t;

/* For a vector load or store at `address`. */
void rsp_op_routes(const rsp_op_t *op, uint32_t address, rsp_routes_t *routes);

/* The bytes that any load or store at `address` touches; for forms that pick some of 16, all 16. */
static inline rsp_span_t rsp_op_span(const rsp_op_t *op, uint32_t address)
{
    uint32_t size = rsp_op_size(op), within = address % 16;
    if (op->opcode < OP_LWC2) {
        return (rsp_span_t){address, size};
    }
    /* Loads stop at the register's last byte, where stores wrap to its first. */
    uint32_t room = op->opcode < OP_SWC2 ? 16 - op->element : 16, form = OP_LWC2 + op->rd;
    if (form <= OP_LQV) {
        size -= form == OP_LQV ? within : 0;
        return (rsp_span_t){address, size < room ? size : room};
    }
    if (form == OP_LRV) {
        return (rsp_span_t){address - within, within + room > 16 ? within + room - 16 : 0};
    }
    if (form <= OP_LUV && room == 16) {
        return (rsp_span_t){address, size};
    }
    return (rsp_span_t){address & ~7u, op->opcode == OP_LWV ? 0 : 16};
}

/* Byte `index` of the ring of 16 that starts at `address` and lies on an 8-byte boundary. */
static inline uint32_t rsp_ring_address(uint32_t address, uint32_t index)
{
    return (address & ~7u) + (address % 8 + index) % 16;
}

/* The register whose byte `index` LTV and STV move. */
static inline uint32_t rsp_transposed_row(const rsp_op_t *op, uint32_t index)
{
    return (op->rt & 24) + (index / 2 + op->element / 2) % 8;
}

/* The byte of the ring that LFV takes for a lane, with element 0. */
static inline uint32_t rsp_fourth_place(uint32_t lane)
{
    return (4 * lane + (lane & 4) * 2) % 16;
}

/* The lane from which SFV takes byte `index` of four, or RSP_LANES if it stores zero. */
static inline uint32_t rsp_fourth_lane(uint32_t element, uint32_t index)
{
    enum { ZEROS = RSP_LANES };
    static const uint8_t first_lanes[16] = {0, 6,     ZEROS, ZEROS, 1, 7,     ZEROS, ZEROS,
                                            4, ZEROS, ZEROS, 3,     5, ZEROS, ZEROS, 0};
    uint32_t first = first_lanes[element];
    return first == ZEROS ? ZEROS : (first & 4) | (first + index) % 4;
}
