#include "host/analysis/prove/symbolic.h"

#include <rcpsim/util/array.h>

enum { KIND_INITIAL, KIND_OPERATION, KIND_OUTPUT, KIND_STORES, KIND_PAIR };
/* The registers that stand in for whichever an instruction names in each field. */
enum { ROLE_RS = 1, ROLE_RT, ROLE_RD, ROLE_SA, SCALAR_PLACES = 1000 };

/* An instruction with roles for registers, which says what it does but not to which. */
typedef struct {
    uint32_t word;
    uint8_t scalars[32], rows[RCPSIM_ROW_COUNT]; /* the real register of each role */
} symbolic_shape_t;

void symbolic_start(symbolic_world_t *world, symbolic_state_t *state)
{
    state->store_count = 0;
    state->scalars[0] = (symbolic_scalar_t){0};
    for (uint32_t i = 1; i < 32; i++) {
        state->scalars[i] =
            (symbolic_scalar_t){TERM(&world->terms, KIND_INITIAL, SCALAR_PLACES + i), 0};
    }
    for (uint32_t i = 0; i < RCPSIM_ROW_COUNT * RSP_LANES; i++) {
        state->lanes[i / RSP_LANES][i % RSP_LANES] = TERM(&world->terms, KIND_INITIAL, i);
    }
}

static void give_role(symbolic_shape_t *shape, uint8_t *registers, uint32_t shift, uint32_t role)
{
    registers[role] = shape->word >> shift & 31;
    shape->word = (shape->word & ~(31u << shift)) | role << shift;
}

static symbolic_shape_t shape_of(const rsp_op_t *op, uint32_t traits)
{
    symbolic_shape_t shape = {.word = op->word};
    for (uint32_t i = 0; i < RCPSIM_ROW_COUNT; i++) {
        shape.rows[i] = i;
        shape.scalars[i % 32] = i % 32;
    }
    if (traits & READS_RS) {
        give_role(&shape, shape.scalars, 21, ROLE_RS);
    }
    if (traits & (READS_RT | WRITES_RT)) {
        give_role(&shape, shape.scalars, 16, ROLE_RT);
    }
    if (traits & WRITES_RD) {
        give_role(&shape, shape.scalars, 11, ROLE_RD);
    }
    if ((traits & (READS_VT | WRITES_VT)) && !(traits & VT_IS_GROUP)) {
        give_role(&shape, shape.rows, 16, ROLE_RT);
    }
    if (traits & (READS_VS | WRITES_VS)) {
        give_role(&shape, shape.rows, 11, ROLE_RD);
    }
    if (traits & WRITES_VD) {
        give_role(&shape, shape.rows, 6, ROLE_SA);
    }
    return shape;
}

static symbolic_scalar_t address_of(const symbolic_state_t *state, const rsp_op_t *op)
{
    symbolic_scalar_t base = state->scalars[op->rs];
    return (symbolic_scalar_t){base.base, (base.offset + op->immediate) % RCPSIM_SP_MEMORY_SIZE};
}

static uint16_t alignments_of(symbolic_scalar_t address)
{
    return address.base ? RCPSIM_ANY_ALIGNMENT : 1u << address.offset % 16;
}

symbolic_access_t symbolic_access(const symbolic_state_t *state, const rsp_op_t *op)
{
    rcpsim_rsp_effects_t effects;
    symbolic_scalar_t address = address_of(state, op);
    rcpsim_rsp_effects(op->word, alignments_of(address), &effects);
    return (symbolic_access_t){address, effects.reads.dmem | effects.writes.dmem};
}

static term_t pair_term(symbolic_world_t *world, symbolic_access_t a, symbolic_access_t b)
{
    return TERM(&world->terms, KIND_PAIR, a.address.base, a.address.offset, a.bytes, b.address.base,
                b.address.offset, b.bytes);
}

void symbolic_assume_apart(symbolic_world_t *world, symbolic_access_t a, symbolic_access_t b)
{
    if (!map_put(&world->apart, pair_term(world, a, b), 0) ||
        !map_put(&world->apart, pair_term(world, b, a), 0)) {
        world->terms.failed = true;
    }
}

static bool may_overlap(symbolic_world_t *world, symbolic_access_t a, symbolic_access_t b)
{
    uint32_t unused;
    if (a.address.base != b.address.base) {
        return a.bytes && b.bytes &&
               !(world->apart.count && map_get(&world->apart, pair_term(world, a, b), &unused));
    }
    for (uint32_t i = 0; i < 32; i++) {
        uint32_t in_b = (a.address.offset + i - b.address.offset) % RCPSIM_SP_MEMORY_SIZE;
        if ((a.bytes >> i & 1) && in_b < 32 && (b.bytes >> in_b & 1)) {
            return true;
        }
    }
    return false;
}

static int compare_terms(const void *left, const void *right)
{
    const term_t *a = left, *b = right;
    return (*a > *b) - (*a < *b);
}

/* The set of the stores that `access` may overlap, or with NULL of all. */
static term_t stores_under(symbolic_world_t *world, const symbolic_state_t *state,
                           const symbolic_access_t *access)
{
    uint32_t list[1 + PROVE_WORDS_MAX] = {KIND_STORES};
    size_t length = 1;
    for (uint32_t i = 0; i < state->store_count; i++) {
        if (!access || may_overlap(world, *access, state->stores[i].access)) {
            list[length++] = state->stores[i].term;
        }
    }
    qsort(list + 1, length - 1, sizeof *list, compare_terms);
    return terms_make(&world->terms, list, length);
}

term_t symbolic_memory(symbolic_world_t *world, const symbolic_state_t *state)
{
    return stores_under(world, state, NULL);
}

/* Whether the instruction only makes a constant, copies a register or adds a constant to one. */
static bool adds_a_constant(const symbolic_state_t *state, const rsp_op_t *op,
                            symbolic_scalar_t *sum)
{
    *sum = state->scalars[op->rs];
    switch (op->opcode) {
    case OP_ADDI:
    case OP_ADDIU: sum->offset += op->immediate; return true;
    case OP_ORI: sum->offset |= (uint16_t)op->immediate; return sum->base == 0;
    case OP_ADD:
    case OP_ADDU:
    case OP_OR: *sum = state->scalars[op->rs | op->rt]; return op->rs == 0 || op->rt == 0;
    default: return false;
    }
}

static term_t operation_term(symbolic_world_t *world, const symbolic_state_t *state,
                             const symbolic_shape_t *shape, const rcpsim_rsp_places_t *reads,
                             term_t context)
{
    uint32_t list[3 + 2 * 32 + RCPSIM_ROW_COUNT * RSP_LANES] = {KIND_OPERATION, shape->word,
                                                                context};
    size_t length = 3;
    for (uint32_t role = 0; role < 32; role++) {
        if (reads->scalars >> role & 1) {
            list[length++] = state->scalars[shape->scalars[role]].base;
            list[length++] = state->scalars[shape->scalars[role]].offset;
        }
    }
    for (uint32_t i = 0; i < RCPSIM_ROW_COUNT * RSP_LANES; i++) {
        if (reads->lanes[i / RSP_LANES] >> i % RSP_LANES & 1) {
            list[length++] = state->lanes[shape->rows[i / RSP_LANES]][i % RSP_LANES];
        }
    }
    return terms_make(&world->terms, list, length);
}

term_t symbolic_execute(symbolic_world_t *world, symbolic_state_t *state, const rsp_op_t *op)
{
    uint32_t traits = rsp_op_definition(op)->traits;
    symbolic_shape_t shape = shape_of(op, traits);
    symbolic_access_t access = symbolic_access(state, op);
    rcpsim_rsp_effects_t effects;
    rcpsim_rsp_effects(shape.word, alignments_of(access.address), &effects);

    term_t context = access.bytes ? stores_under(world, state, &access) : 0;
    if (traits & IS_BRANCH) {
        /* Its offset changes as it moves. Its target must not, nor a call's own address. */
        bool direct = !(traits & IS_INDIRECT), links = traits & (WRITES_RA | WRITES_RD);
        shape.word &= direct ? ~0xFFFFu : ~0u;
        context = (direct ? op->immediate : 0) | (links ? op->pc + 4u : 0) << 16;
    }
    term_t result = operation_term(world, state, &shape, &effects.reads, context);
    if (effects.writes.dmem) {
        state->stores[state->store_count].access = access;
        state->stores[state->store_count++].term = result;
    }
    symbolic_scalar_t sum;
    if (!adds_a_constant(state, op, &sum)) {
        sum = (symbolic_scalar_t){result, 0};
    }
    for (uint32_t role = 0; role < 32; role++) {
        if ((effects.writes.scalars >> role & 1) && shape.scalars[role]) {
            state->scalars[shape.scalars[role]] = sum;
        }
    }
    for (uint32_t i = 0; i < RCPSIM_ROW_COUNT * RSP_LANES; i++) {
        if (effects.writes.lanes[i / RSP_LANES] >> i % RSP_LANES & 1) {
            state->lanes[shape.rows[i / RSP_LANES]][i % RSP_LANES] =
                TERM(&world->terms, KIND_OUTPUT, result, i);
        }
    }
    return result;
}
