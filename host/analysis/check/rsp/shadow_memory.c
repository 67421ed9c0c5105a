/* Unset bits through loads and stores. */
#include "host/analysis/check/rsp/state.h"

static unset_word_t load_byte(rsp_checks_t *checks, uint32_t address)
{
    shadow_t *shadow = &checks->shadow;
    address &= SP_OFFSET_MASK;
    unset_word_t byte = {shadow->dmem.bits[address], shadow->dmem.origin[address]};
    if (byte.bits && byte.origin == ORIGIN_DMEM + address) {
        shadow->readers[address] =
            (unset_reader_t){checks->cycle, checks->pc,
                             rcpsim_console_code_origin(checks->context->console, checks->pc)};
    }
    return byte;
}

static void store_byte(shadow_t *shadow, uint32_t address, uint32_t bits, uint16_t origin)
{
    shadow->dmem.bits[address & SP_OFFSET_MASK] = (uint8_t)bits;
    shadow->dmem.origin[address & SP_OFFSET_MASK] = origin;
}

void shadow_load(rsp_checks_t *checks, const op_t *op, uint32_t address)
{
    unset_word_t value = {0};
    for (uint32_t i = 0; i < op->size; i++) {
        unset_word_t byte = load_byte(checks, address + i);
        value.origin = value.bits ? value.origin : byte.origin;
        value.bits = value.bits << 8 | byte.bits;
    }
    if (op_opcode(op) == OPCODE_LB || op_opcode(op) == OPCODE_LH) {
        uint32_t sign = op_opcode(op) == OPCODE_LB ? 0x80 : 0x8000;
        value.bits = (value.bits ^ sign) - sign;
    }
    shadow_set_scalar(&checks->shadow, op->second, value);
}

void shadow_store(rsp_checks_t *checks, const op_t *op, uint32_t address)
{
    unset_word_t value = shadow_scalar(&checks->shadow, op->second);
    for (uint32_t i = 0; i < op->size; i++) {
        store_byte(&checks->shadow, address + i, value.bits >> 8 * (op->size - 1 - i),
                   value.origin);
    }
}

/* Byte `index` of the ring of 16 that the packed and strided forms pick from. */
static uint32_t ring(uint32_t address, uint32_t index)
{
    return (address & ~7u) + ((address % 8 + index) & 15);
}

static uint32_t transposed_register(const op_t *op, uint32_t byte)
{
    return (op->second & 24) + ((byte / 2 + op->element / 2) & 7);
}

static void load_transposed(rsp_checks_t *checks, const op_t *op, uint32_t address)
{
    for (uint32_t j = 0; j < 16; j++) {
        uint32_t unit = transposed_register(op, j);
        unset_lanes_t lanes = shadow_vector(&checks->shadow, unit);
        unset_word_t byte = load_byte(checks, ring(address & ~7u, (address & 8) + op->element + j));
        lanes_set_byte(&lanes, j, byte.bits, byte.origin);
        shadow_set_vector(&checks->shadow, unit, lanes);
    }
}

static unset_lanes_t load_packed(rsp_checks_t *checks, const op_t *op, uint32_t address)
{
    static const uint8_t fourths[8] = {0, 4, 8, 12, 8, 12, 0, 4};
    unset_lanes_t lanes = {0};
    for (uint32_t i = 0; i < 8; i++) {
        uint32_t index = op->form == FORM_FOURTH ? fourths[i] : op->form == FORM_HALF ? 2 * i : i;
        unset_word_t byte = load_byte(checks, ring(address, index - op->element));
        lanes.bits[i] = byte.bits << (op->form == FORM_PACKED ? 8 : 7);
        lanes.origin[i] = byte.origin;
    }
    return lanes;
}

void shadow_vector_load(rsp_checks_t *checks, const op_t *op, uint32_t address)
{
    if (op->form == FORM_TRANSPOSED) {
        load_transposed(checks, op, address);
        return;
    }
    unset_lanes_t lanes = shadow_vector(&checks->shadow, op->second);
    if (op->form <= FORM_REST) {
        span_t span = op_vector_span(op, address);
        uint32_t first = op->form == FORM_REST ? 16 - span.size : op->element;
        for (uint32_t i = 0; i < span.size; i++) {
            unset_word_t byte = load_byte(checks, span.start + i);
            lanes_set_byte(&lanes, first + i, byte.bits, byte.origin);
        }
    } else if (op->form == FORM_FOURTH) {
        unset_lanes_t loaded = load_packed(checks, op, address);
        for (uint32_t j = op->element; j < op->element + 8u && j < 16; j++) {
            lanes_set_byte(&lanes, j, lanes_byte(&loaded, j), loaded.origin[j / 2]);
        }
    } else {
        lanes = load_packed(checks, op, address);
    }
    shadow_set_vector(&checks->shadow, op->second, lanes);
}

static void store_lane_byte(shadow_t *shadow, uint32_t address, const unset_lanes_t *lanes,
                            uint32_t byte)
{
    store_byte(shadow, address, lanes_byte(lanes, byte), lanes->origin[byte >> 1 & 7]);
}

static void store_fourths(shadow_t *shadow, const op_t *op, uint32_t address,
                          const unset_lanes_t *lanes)
{
    enum { ZEROS = 8 };
    static const uint8_t first_lanes[16] = {0, 6,     ZEROS, ZEROS, 1, 7,     ZEROS, ZEROS,
                                            4, ZEROS, ZEROS, 3,     5, ZEROS, ZEROS, 0};
    uint32_t first = first_lanes[op->element];
    for (uint32_t i = 0; i < 4; i++) {
        uint32_t lane = (first & 4) | ((first + i) & 3);
        store_byte(shadow, ring(address, 4 * i), first == ZEROS ? 0 : lanes->bits[lane] >> 7,
                   lanes->origin[lane]);
    }
}

void shadow_vector_store(rsp_checks_t *checks, const op_t *op, uint32_t address)
{
    shadow_t *shadow = &checks->shadow;
    unset_lanes_t lanes = shadow_vector(shadow, op->second);
    uint32_t element = op->element;
    switch (op->form) {
    case FORM_PACKED:
    case FORM_UNSIGNED:
        for (uint32_t i = 0; i < 8; i++) {
            bool high = (op->form == FORM_PACKED) == !((element + i) & 8);
            uint32_t lane = (element + i) & 7;
            store_byte(shadow, address + i, lanes.bits[lane] >> (high ? 8 : 7), lanes.origin[lane]);
        }
        break;
    case FORM_HALF:
        for (uint32_t i = 0; i < 16; i += 2) {
            uint32_t byte = element + i;
            uint32_t bits = lanes_byte(&lanes, byte) << 8 | lanes_byte(&lanes, byte + 1);
            store_byte(shadow, ring(address, i), bits >> 7, lanes.origin[byte >> 1 & 7]);
        }
        break;
    case FORM_FOURTH: store_fourths(shadow, op, address, &lanes); break;
    case FORM_WRAPPED:
        for (uint32_t j = 0; j < 16; j++) {
            store_lane_byte(shadow, ring(address, j), &lanes, element + j);
        }
        break;
    case FORM_TRANSPOSED:
        for (uint32_t j = 0; j < 16; j++) {
            lanes = shadow_vector(shadow, transposed_register(op, j));
            store_lane_byte(shadow, ring(address, j), &lanes, j);
        }
        break;
    default: {
        span_t span = op_vector_span(op, address);
        uint32_t first = element + (op->form == FORM_REST ? 16 - span.size : 0);
        for (uint32_t i = 0; i < span.size; i++) {
            store_lane_byte(shadow, span.start + i, &lanes, first + i);
        }
    }
    }
}
