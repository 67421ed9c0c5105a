/* What the decode says of an instruction, held against what the chip does with it. */
#include "rsp/execute.h"
#include "rsp/isa/access.h"
#include "tests/rsp/rig.h"
#include "tests/support/support.h"

#include <string.h>

/* Each place as a number: the scalar registers, each lane of each row, and DMEM near the address.
 */
enum {
    FIRST_LANE = 32,
    FIRST_BYTE = FIRST_LANE + 8 * RCPSIM_ROW_COUNT,
    NEAR_BYTES = 64,
    BRANCH_OUTCOME = FIRST_BYTE + NEAR_BYTES,
    PLACE_COUNT,
};

typedef struct {
    uint32_t at[PLACE_COUNT];
} place_values_t;

#define DIVIDE_IN (FIRST_LANE + 8 * RCPSIM_ROW_DIVIDE_IN)
#define DIVIDE_OUT (FIRST_LANE + 8 * RCPSIM_ROW_DIVIDE_OUT)

static bool holds(const rcpsim_rsp_places_t *places, uint32_t place)
{
    if (place < FIRST_LANE) {
        return places->scalars >> place & 1;
    }
    if (place < FIRST_BYTE) {
        return places->lanes[(place - FIRST_LANE) / 8] >> place % 8 & 1;
    }
    return (uint64_t)places->dmem << (NEAR_BYTES / 2 - RCPSIM_DMEM_BIAS) >> (place - FIRST_BYTE) &
           1;
}

static uint32_t random_value(uint32_t place, uint64_t *seed)
{
    static const uint16_t edges[] = {0, 1, 0x8000, 0xFFFF};
    uint32_t value = test_random(seed), row = (place - FIRST_LANE) / 8;
    if (place < FIRST_LANE) {
        return place ? value : 0;
    }
    if (place >= FIRST_BYTE) {
        return value & 0xFF;
    }
    if (row >= RCPSIM_ROW_DIVIDE_IN) { /* bit 16 says that the input is loaded */
        return place == DIVIDE_OUT                     ? value & 0xFFFF
               : place == DIVIDE_IN && value >> 16 & 1 ? value & 0x1FFFF
                                                       : 0;
    }
    if (row >= RCPSIM_ROW_CARRY) {
        return value & 1 ? 0xFFFF : 0;
    }
    return value >> 31 ? edges[value % 4] : value & 0xFFFF;
}

static place_values_t execute(rsp_t *rsp, const rsp_op_t *op, uint32_t address,
                              const place_values_t *in)
{
    uint32_t first = address - NEAR_BYTES / 2;
    memcpy(rsp->scalar, in->at, 32 * sizeof *rsp->scalar);
    for (uint32_t i = 0; i < 8 * ROW_COUNT; i++) {
        rsp->vu.rows[i / 8][i % 8] = in->at[FIRST_LANE + i];
    }
    rsp->vu.divide_input = in->at[DIVIDE_IN];
    rsp->vu.divide_input_valid = in->at[DIVIDE_IN] >> 16;
    rsp->vu.divide_output = in->at[DIVIDE_OUT];
    for (uint32_t i = 0; i < NEAR_BYTES; i++) {
        rsp->dmem[(first + i) % RSP_MEMORY_SIZE] = in->at[FIRST_BYTE + i];
    }
    rsp->taken = false;

    rsp_execute(rsp, op);

    place_values_t out = {0};
    memcpy(out.at, rsp->scalar, 32 * sizeof *rsp->scalar);
    for (uint32_t i = 0; i < 8 * ROW_COUNT; i++) {
        out.at[FIRST_LANE + i] = rsp->vu.rows[i / 8][i % 8];
    }
    out.at[DIVIDE_IN] = rsp->vu.divide_input_valid ? 0x10000 | rsp->vu.divide_input : 0;
    out.at[DIVIDE_OUT] = rsp->vu.divide_output;
    for (uint32_t i = 0; i < NEAR_BYTES; i++) {
        out.at[FIRST_BYTE + i] = rsp->dmem[(first + i) % RSP_MEMORY_SIZE];
    }
    out.at[BRANCH_OUTCOME] = rsp->taken ? 1 + rsp->target : 0;
    return out;
}

/* A word with any fields, and this opcode if there is such an instruction. */
static rsp_op_t random_op(uint32_t opcode, uint64_t *seed)
{
    rsp_op_t op = rsp_op_decode(test_random(seed), 0);
    op.opcode = opcode;
    if (!rsp_op_definition(&op)->mnemonic) {
        op.opcode = opcode >= OP_VECTOR ? OP_VRESERVED : OP_RESERVED;
    }
    return rsp_op_decode(rsp_op_encode(&op), 0);
}

Test(isa, nothing_else_is_read_or_written)
{
    rig_t *rig = rig_open(PORTABLE, NULL);
    uint64_t seed = 1;
    for (uint32_t trial = 0; trial < 64 * OP_COUNT; trial++) {
        rsp_op_t op = random_op(trial % OP_COUNT, &seed);
        place_values_t one = {0}, other = {0};
        for (uint32_t place = 0; place < BRANCH_OUTCOME; place++) {
            one.at[place] = random_value(place, &seed);
        }
        uint32_t address = one.at[op.rs] + op.immediate;
        uint16_t doubt = trial / OP_COUNT % 2 ? test_random(&seed) : 0;
        rcpsim_rsp_effects_t effects;
        rcpsim_rsp_effects(op.word, 1 << address % 16 | doubt, &effects);
        if (effects.outside) {
            continue;
        }
        for (uint32_t place = 0; place < BRANCH_OUTCOME; place++) {
            other.at[place] =
                holds(&effects.reads, place) ? one.at[place] : random_value(place, &seed);
        }
        place_values_t after = execute(rig->rsp, &op, address, &one);
        place_values_t other_after = execute(rig->rsp, &op, address, &other);
        for (uint32_t place = 0; place < PLACE_COUNT; place++) {
            bool written = place == BRANCH_OUTCOME || holds(&effects.writes, place);
            if (after.at[place] != (written ? other_after : one).at[place]) {
                cr_assert_fail("%08x at %x: place %u %s", op.word, address, place,
                               written ? "depends on something unread" : "changes");
            }
        }
    }
    rig_close(rig);
}

/* The test above would pass a decode that named everything. */
Test(isa, names_no_more_than_it_must)
{
    rcpsim_rsp_effects_t got;
    const uint64_t upper = 3ull << RCPSIM_ROW_ACC_HIGH;
    rcpsim_rsp_effects(VECTOR(VMADH, 1, 2, 3, 5), RCPSIM_ANY_ALIGNMENT, &got);
    cr_expect(got.reads.rows == (upper | 0xC) && got.writes.rows == (upper | 2));
    cr_expect_eq(got.reads.lanes[3], 0x22);
    rcpsim_rsp_effects(VECTOR(VRCPH, 1, 6, 3, 10), RCPSIM_ANY_ALIGNMENT, &got);
    cr_expect(got.reads.rows == (1ull << RCPSIM_ROW_DIVIDE_OUT | 8) && got.reads.lanes[3] == 4);
    cr_expect(got.writes.lanes[1] == 0x40 && !got.writes.lanes[RCPSIM_ROW_DIVIDE_OUT]);
    rcpsim_rsp_effects(VLOAD(QUAD, 4, 0, 0, 2), 1 << 12, &got);
    cr_expect(got.reads.dmem == 0xFu << RCPSIM_DMEM_BIAS && got.reads.scalars == 4);
    cr_expect(got.writes.lanes[4] == 3 && !got.reads.rows);
    rcpsim_rsp_effects(VLOAD(QUAD, 4, 0, 0, 2), 1 | 1 << 8, &got);
    cr_expect(got.writes.lanes[4] == 0xFF && got.reads.lanes[4] == 0xF0);
    rcpsim_rsp_effects(VSTORE(LONG, 4, 14, 0, 2), RCPSIM_ANY_ALIGNMENT, &got);
    cr_expect(got.reads.lanes[4] == 0x81 && got.writes.dmem == 0xFu << RCPSIM_DMEM_BIAS);
    cr_expect(!got.reads.dmem && !got.writes.rows && !got.outside);
}

static uint32_t bit_of(const place_values_t *values, uint32_t row, uint32_t bit)
{
    return values->at[FIRST_LANE + 8 * row + bit / 16 % 8] >> (15 - bit % 16) & 1;
}

Test(isa, each_byte_goes_by_its_route)
{
    rig_t *rig = rig_open(PORTABLE, NULL);
    uint64_t seed = 2;
    for (uint32_t trial = 0; trial < 24 * 200; trial++) {
        bool load = trial % 2;
        rsp_op_t op = random_op((load ? OP_LBV : OP_SBV) + trial / 2 % 12, &seed);
        place_values_t before = {0};
        for (uint32_t place = 0; place < BRANCH_OUTCOME; place++) {
            before.at[place] = random_value(place, &seed);
        }
        uint32_t address = before.at[op.rs] + op.immediate;
        place_values_t after = execute(rig->rsp, &op, address, &before);
        rsp_routes_t routes;
        rsp_op_routes(&op, address, &routes);
        rsp_span_t span = rsp_op_span(&op, address);
        for (uint32_t i = 0; i < 8 * routes.count; i++) {
            const rsp_byte_route_t *route = &routes.bytes[i / 8];
            uint32_t byte = after.at[FIRST_BYTE + NEAR_BYTES / 2 + route->address - address];
            uint32_t bit = route->bit + i % 8;
            bool moved = !load || routes.replaced >> bit / 8 & 1;
            uint32_t value = route->row == RSP_NO_ROW ? 0 : bit_of(&after, route->row, bit);
            if ((moved && value != (byte >> (7 - i % 8) & 1)) ||
                route->address - span.start >= span.size) {
                cr_assert_fail("%08x at %x: route %u", op.word, address, i / 8);
            }
        }
    }
    rig_close(rig);
}

Test(isa, encoding_undoes_decoding_at_any_address)
{
    uint64_t seed = 3;
    for (uint32_t trial = 0; trial < 20000; trial++) {
        uint32_t word = test_random(&seed), from = test_random(&seed), to = test_random(&seed);
        word &= trial % 4 ? UINT32_MAX : 0x07FFFFFF;
        char text[RCPSIM_RSP_TEXT_SIZE], moved_text[RCPSIM_RSP_TEXT_SIZE];
        rcpsim_rsp_fields_t fields;
        rcpsim_rsp_fields(word, from, &fields);
        rcpsim_rsp_disassemble(word, from, text);
        uint32_t moved = word;
        bool has_fields = *text != '.' && strcmp(fields.mnemonic, "emux") != 0;
        bool encoded = rcpsim_rsp_encode(&fields, to, &moved);
        rcpsim_rsp_disassemble(moved, to, moved_text);
        if (encoded != has_fields || strcmp(text, moved_text) != 0) {
            cr_assert_fail("%08x, %s, becomes %s", word, text, moved_text);
        }
    }
}

Test(isa, the_encoder_refuses_what_does_not_fit)
{
    static const rcpsim_rsp_fields_t wrong[] = {
        {.mnemonic = "mult"},
        {.mnemonic = "addu", .rd = 32},
        {.mnemonic = "vadd", .element = 16},
        {.mnemonic = "ori", .immediate = 0x10000},
        {.mnemonic = "beq", .immediate = 6},
        {.mnemonic = "lqv", .immediate = 8},
        {.mnemonic = "ssv", .immediate = 128},
    };
    uint32_t word;
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        cr_expect(!rcpsim_rsp_encode(&wrong[i], 0, &word), "%s", wrong[i].mnemonic);
    }
    cr_expect(rcpsim_rsp_encode(&(rcpsim_rsp_fields_t){.mnemonic = "bne", .rs = 1}, 4, &word));
    cr_expect_eq(word, 0x1420FFFE);
}

Test(isa, registers_go_by_all_their_names)
{
    static const struct {
        const char *name;
        rcpsim_register_bank_t bank;
        uint32_t index, first_lane, lane_count;
    } names[] = {
        {"s8", RCPSIM_BANK_SCALAR, 30, 0, 0},    {"$FP", RCPSIM_BANK_SCALAR, 30, 0, 0},
        {"$8", RCPSIM_BANK_SCALAR, 8, 0, 0},     {"$r31", RCPSIM_BANK_SCALAR, 31, 0, 0},
        {"ra", RCPSIM_BANK_SCALAR, 31, 0, 0},    {"v1", RCPSIM_BANK_SCALAR, 3, 0, 0},
        {"$v1", RCPSIM_BANK_SCALAR, 3, 0, 0},    {"$v01", RCPSIM_BANK_ROW, 1, 0, 8},
        {"v2", RCPSIM_BANK_ROW, 2, 0, 8},        {"$v1.e3", RCPSIM_BANK_ROW, 1, 3, 1},
        {"acc_l[7]", RCPSIM_BANK_ROW, 34, 7, 1}, {"ACCH", RCPSIM_BANK_ROW, 32, 0, 8},
        {"vce", RCPSIM_BANK_FLAGS, 2, 0, 0},     {"dpc_end", RCPSIM_BANK_COP0, 9, 0, 0},
    };
    static const char *const others[] = {"",       "$",     "8",   "r32",  "v32",  "v2.e8",
                                         "v2[1]x", "t0.e1", "acc", "acc_", "accel"};
    rcpsim_named_register_t got;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        cr_expect(rcpsim_rsp_register_find(names[i].name, &got) && got.bank == names[i].bank &&
                      got.index == names[i].index && got.first_lane == names[i].first_lane &&
                      got.lane_count == names[i].lane_count &&
                      got.ambiguous == !strcmp(names[i].name, "$v1"),
                  "%s", names[i].name);
    }
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        cr_expect(!rcpsim_rsp_register_find(others[i], &got), "%s", others[i]);
    }
}
