/* All that an instruction reads and writes, to the lane and the byte. */
#include "rsp/isa/access.h"

enum { ALL_LANES = 0xFF };

static void route(rsp_routes_t *routes, uint32_t address, uint32_t row, uint32_t bit)
{
    routes->bytes[routes->count++] = (rsp_byte_route_t){address, row, bit % 128};
}

/* The forms that move a byte for each lane. All but the signed ones leave out its top bit. */
static void route_packed(const rsp_op_t *op, uint32_t address, rsp_routes_t *routes)
{
    uint32_t e = op->element, row = op->rt;
    routes->packed = true;
    routes->replaced = op->opcode == OP_LFV ? 0xFF << e : 0xFFFF;
    for (uint32_t i = 0; i < RSP_LANES; i++) {
        switch (op->opcode) {
        case OP_LPV: route(routes, rsp_ring_address(address, i - e), row, 16 * i); break;
        case OP_LUV: route(routes, rsp_ring_address(address, i - e), row, 16 * i + 1); break;
        case OP_LHV: route(routes, rsp_ring_address(address, 2 * i - e), row, 16 * i + 1); break;
        case OP_LFV:
            if (routes->replaced >> 2 * i & 3) {
                route(routes, rsp_ring_address(address, rsp_fourth_place(i) - e), row, 16 * i + 1);
            }
            break;
        case OP_SHV:
            route(routes, rsp_ring_address(address, 2 * i), row, 8 * e + 16 * i + 1);
            break;
        case OP_SFV:
            if (i < 4) {
                uint32_t lane = rsp_fourth_lane(e, i);
                route(routes, rsp_ring_address(address, 4 * i), lane < RSP_LANES ? row : RSP_NO_ROW,
                      16 * lane + 1);
            }
            break;
        default: /* SPV and SUV, which swap places past lane 7 */
            route(routes, address + i, row,
                  16 * (e + i) + ((op->opcode == OP_SUV) == !((e + i) & 8)));
        }
    }
}

void rsp_op_routes(const rsp_op_t *op, uint32_t address, rsp_routes_t *routes)
{
    uint32_t form = OP_LWC2 + op->rd, e = op->element;
    routes->count = routes->packed = 0;
    routes->replaced = 0xFFFF;
    if (form >= OP_LPV && form <= OP_LFV) {
        route_packed(op, address, routes);
        return;
    }
    rsp_span_t span = rsp_op_span(op, address);
    uint32_t first = form == OP_LRV ? e + 16 - address % 16 : e;
    for (uint32_t i = 0; i < span.size; i++) {
        if (form == OP_LTV) {
            uint32_t turn = op->opcode == OP_LTV ? (address & 8) + e - address % 8 : 0;
            route(routes, rsp_ring_address(address, turn + i), rsp_transposed_row(op, i), 8 * i);
        } else {
            route(routes, form == OP_LWV ? rsp_ring_address(address, i) : span.start + i, op->rt,
                  8 * (first + i));
        }
    }
}

static void add_lanes(rcpsim_rsp_places_t *places, uint32_t row, uint32_t lanes)
{
    places->lanes[row] |= lanes;
    places->rows |= (uint64_t)(lanes != 0) << row;
}

static void add_rows(rcpsim_rsp_places_t *places, uint64_t rows)
{
    for (; rows; rows &= rows - 1) {
        add_lanes(places, __builtin_ctzll(rows), ALL_LANES);
    }
}

/* `possible` and `certain` are masks of the register's bytes. */
static void add_written_bytes(rcpsim_rsp_effects_t *effects, uint32_t row, uint32_t possible,
                              uint32_t certain)
{
    for (uint32_t lane = 0; lane < RSP_LANES; lane++) {
        if (possible >> 2 * lane & 3) {
            add_lanes(&effects->writes, row, 1u << lane);
            add_lanes(&effects->reads, row, (uint32_t)((certain >> 2 * lane & 3) != 3) << lane);
        }
    }
}

/* What a vector load or store does at one alignment. Returns the bytes of DMEM, and for a load
 * marks those of each register, by its place in its group of eight. */
static uint32_t follow_routes(const rsp_op_t *op, uint32_t alignment, rcpsim_rsp_effects_t *effects,
                              uint16_t loaded[8])
{
    rsp_routes_t routes;
    uint32_t dmem = 0;
    rsp_op_routes(op, RCPSIM_DMEM_BIAS + alignment, &routes);
    for (const rsp_byte_route_t *byte = routes.bytes; byte < routes.bytes + routes.count; byte++) {
        dmem |= 1u << (byte->address - alignment);
        if (op->opcode < OP_SWC2) {
            loaded[byte->row % 8] |= (routes.packed ? 3u : 1u) << byte->bit / 8 & routes.replaced;
        } else if (byte->row != RSP_NO_ROW) {
            add_lanes(&effects->reads, byte->row,
                      1u << byte->bit / 16 | 1u << (byte->bit + 7) / 16 % RSP_LANES);
        }
    }
    return dmem;
}

static void add_vector_access(const rsp_op_t *op, uint32_t alignments,
                              rcpsim_rsp_effects_t *effects)
{
    uint16_t possible[8] = {0}, doubtful[8] = {0};
    uint32_t dmem = 0, certain_dmem = UINT32_MAX;
    for (; alignments; alignments &= alignments - 1) {
        uint16_t loaded[8] = {0};
        uint32_t bytes = follow_routes(op, __builtin_ctz(alignments), effects, loaded);
        dmem |= bytes;
        certain_dmem &= bytes;
        for (uint32_t i = 0; i < 8; i++) {
            possible[i] |= loaded[i];
            doubtful[i] |= ~loaded[i];
        }
    }
    for (uint32_t i = 0; i < 8; i++) {
        add_written_bytes(effects, (op->rt & 24) + i, possible[i], ~doubtful[i]);
    }
    effects->writes.dmem = op->opcode < OP_SWC2 ? 0 : dmem;
    effects->reads.dmem = op->opcode < OP_SWC2 ? dmem : dmem & ~certain_dmem;
}

static void add_vector_operands(const rsp_op_t *op, uint32_t traits, rcpsim_rsp_effects_t *effects)
{
    bool single = traits & IS_SINGLE_LANE;
    add_lanes(&effects->reads, op->rd, traits & READS_VS ? ALL_LANES : 0);
    for (uint32_t lane = 0; lane < RSP_LANES && (traits & READS_VT); lane++) {
        add_lanes(&effects->reads, op->rt, 1u << rsp_selected_lane(op->element, lane));
    }
    if (traits & WRITES_VD) {
        add_lanes(&effects->writes, op->sa, single ? 1u << op->rd % RSP_LANES : ALL_LANES);
    }
}

void rcpsim_rsp_effects(uint32_t word, uint16_t alignments, rcpsim_rsp_effects_t *effects)
{
    rsp_op_t op = rsp_op_decode(word, 0);
    rsp_usage_t usage = rsp_op_usage(&op);
    *effects = (rcpsim_rsp_effects_t){
        .reads.scalars = usage.scalar_reads & ~1u,
        .writes.scalars = usage.scalar_writes,
        .outside = op.opcode == OP_BREAK || op.opcode == OP_MFC0 || op.opcode == OP_MTC0,
    };
    add_rows(&effects->reads, (uint64_t)usage.state_reads << RCPSIM_ROW_ACC_HIGH);
    add_rows(&effects->writes, (uint64_t)usage.state_writes << RCPSIM_ROW_ACC_HIGH);
    if (rsp_op_on_vector_unit(&op)) {
        add_vector_operands(&op, usage.traits, effects);
    } else if (op.opcode >= OP_LWC2) {
        add_vector_access(&op, alignments, effects);
    } else if (op.opcode == OP_MFC2) {
        add_lanes(&effects->reads, op.rd, 1u << op.element / 2 | 1u << (op.element + 1) / 2 % 8);
    } else if (op.opcode == OP_MTC2) {
        add_written_bytes(effects, op.rd, 3u << op.element, 3u << op.element);
    } else if (usage.traits & (IS_LOAD | IS_STORE)) {
        (usage.traits & IS_LOAD ? &effects->reads : &effects->writes)->dmem =
            ((1u << rsp_op_size(&op)) - 1) << RCPSIM_DMEM_BIAS;
    }
}
