/* Unset bits through loads and stores. */
#include "host/analysis/check/rsp/state.h"

static unset_word_t load_byte(rsp_checks_t *checks, uint32_t address)
{
    rsp_shadow_t *shadow = &checks->shadow;
    address &= SP_OFFSET_MASK;
    unset_word_t byte = {shadow->dmem.bits[address], shadow->dmem.origin[address]};
    if (byte.bits && byte.origin == ORIGIN_DMEM + address) {
        shadow->readers[address] =
            (unset_reader_t){checks->cycle, checks->pc,
                             rcpsim_console_code_origin(checks->context->console, checks->pc)};
    }
    return byte;
}

static void store_byte(rsp_shadow_t *shadow, uint32_t address, uint32_t bits, uint16_t origin)
{
    shadow->dmem.bits[address & SP_OFFSET_MASK] = (uint8_t)bits;
    shadow->dmem.origin[address & SP_OFFSET_MASK] = origin;
}

static void load_scalar(rsp_checks_t *checks, const rsp_op_t *op, uint32_t address)
{
    unset_word_t value = {0};
    for (uint32_t i = 0; i < rsp_op_size(op); i++) {
        unset_word_t byte = load_byte(checks, address + i);
        value.origin = value.bits ? value.origin : byte.origin;
        value.bits = value.bits << 8 | byte.bits;
    }
    uint32_t sign = op->opcode == OP_LB ? 0x80 : op->opcode == OP_LH ? 0x8000 : 0;
    value.bits = (value.bits ^ sign) - sign;
    shadow_set_scalar(&checks->shadow, op->rt, value);
}

static void load_into_lanes(unset_lanes_t *lanes, const rsp_routes_t *routes, uint32_t bit,
                            unset_word_t byte)
{
    uint32_t first = bit / 8, bits = byte.bits << (8 - bit % 8);
    for (uint32_t i = first; i <= first + routes->packed; i++, bits <<= 8) {
        if (routes->replaced >> i & 1) {
            lanes_set_byte(lanes, i, bits >> 8 & 0xFF, byte.origin);
        }
    }
}

void shadow_load(rsp_checks_t *checks, const rsp_op_t *op, uint32_t address)
{
    if (op->opcode < OP_LWC2) {
        load_scalar(checks, op, address);
        return;
    }
    rsp_routes_t routes;
    rsp_op_routes(op, address, &routes);
    const rsp_byte_route_t *route = routes.bytes, *end = routes.bytes + routes.count;
    while (route < end) {
        uint32_t row = route->row;
        unset_lanes_t lanes = shadow_vector(&checks->shadow, row);
        for (; route < end && route->row == row; route++) {
            load_into_lanes(&lanes, &routes, route->bit, load_byte(checks, route->address));
        }
        shadow_set_vector(&checks->shadow, row, lanes);
    }
}

void shadow_store(rsp_shadow_t *shadow, const rsp_op_t *op, uint32_t address)
{
    if (op->opcode < OP_LWC2) {
        unset_word_t value = shadow_scalar(shadow, op->rt);
        for (uint32_t i = 0, size = rsp_op_size(op); i < size; i++) {
            store_byte(shadow, address + i, value.bits >> 8 * (size - 1 - i), value.origin);
        }
        return;
    }
    rsp_routes_t routes;
    rsp_op_routes(op, address, &routes);
    for (const rsp_byte_route_t *route = routes.bytes; route < routes.bytes + routes.count;
         route++) {
        unset_lanes_t lanes =
            route->row == RSP_NO_ROW ? (unset_lanes_t){0} : shadow_vector(shadow, route->row);
        uint32_t first = route->bit / 8;
        uint32_t bits = lanes_byte(&lanes, first) << 8 | lanes_byte(&lanes, first + 1);
        store_byte(shadow, route->address, bits >> (8 - route->bit % 8), lanes.origin[first / 2]);
    }
}
