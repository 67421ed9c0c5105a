#include "host/analysis/optimize/region.h"

#include <string.h>

#define EVERY_LANE 0x0101010101010101u

enum { RETURN_REGISTER = 31, NO_FIELD = RSP_FIELDS_MAX, FIXED = REGION_WORDS_MAX * RSP_FIELDS_MAX };

/* A value as an unknown plus a constant. The unknown is 0 for none, else the register that brought
 * it in, or 32 + the item that made it. */
typedef struct {
    uint32_t unknown, constant;
} region_value_t;

typedef struct {
    region_value_t address;
    uint32_t bytes;
    bool stores;
} region_access_t;

typedef struct {
    region_t *region;
    uint64_t writers[LIVE_REGISTERS];
    region_value_t values[32];
    region_access_t accesses[REGION_WORDS_MAX];
    /* Sets of register fields, numbered by item and field, that must agree; the last cannot change.
     */
    uint16_t parents[FIXED + 1];
    uint8_t operand_fields[REGION_WORDS_MAX][REGION_OPERANDS_MAX];
    uint32_t exit_count;
} region_builder_t;

static void add(region_set_t *set, uint32_t item)
{
    set->bits[item / 64] |= 1ull << item % 64;
}

static uint64_t spread(uint8_t lanes)
{
    uint64_t bytes = 0;
    for (uint32_t lane = 0; lane < RSP_LANES; lane++) {
        bytes |= (uint64_t)(lanes >> lane & 1 ? UINT8_MAX : 0) << 8 * lane;
    }
    return bytes;
}

uint32_t region_extent(const code_t *code, uint32_t first)
{
    const code_word_t *about = code->about + first;
    uint32_t count = 0;
    while (!(about[count].marks & (count ? CODE_FROZEN | CODE_CUT : CODE_FROZEN)) &&
           count < REGION_WORDS_MAX) {
        count++;
    }
    while (count > 0 && ((about[count].marks & (CODE_GLUED | CODE_SAME_LINE)) ||
                         code_is_branch(code, first + count - 1))) {
        count--;
    }
    bool starts_whole = !(about->marks & (CODE_GLUED | CODE_SAME_LINE)) &&
                        !(first > 0 && code_is_branch(code, first - 1));
    return starts_whole ? count : 0;
}

static uint32_t find_set(region_builder_t *builder, uint32_t node)
{
    while (builder->parents[node] != node) {
        node = builder->parents[node] = builder->parents[builder->parents[node]];
    }
    return node;
}

static void join(region_builder_t *builder, uint32_t a, uint32_t b)
{
    a = find_set(builder, a);
    b = find_set(builder, b);
    builder->parents[a < b ? a : b] = a < b ? b : a;
}

static uint32_t node_of(uint32_t item, uint32_t field)
{
    return field == NO_FIELD ? FIXED : item * RSP_FIELDS_MAX + field;
}

/* Joins `node` with the fields that last wrote these lanes of a register. */
static void join_writers(region_builder_t *builder, uint32_t node, uint32_t home, uint64_t lanes,
                         region_set_t *items)
{
    for (uint32_t lane = 0; lane < RSP_LANES; lane++) {
        uint32_t writer = builder->writers[home] >> 8 * lane & UINT8_MAX;
        if (!(lanes >> 8 * lane & 1)) {
            continue;
        }
        if (writer-- == 0) {
            join(builder, node, FIXED);
            continue;
        }
        const region_item_t *item = &builder->region->items[writer];
        add(items, writer);
        for (uint32_t i = item->read_count; i < item->operand_count; i++) {
            if (item->operands[i].web == home) {
                join(builder, node, node_of(writer, builder->operand_fields[writer][i]));
            }
        }
    }
}

static uint32_t field_register(const region_item_t *item, uint32_t field)
{
    return (item->word >> item->fields[field].shift & 31) +
           (item->fields[field].vector ? LIVE_ROWS : 0);
}

/* `places` are those of the word with 1 + its number in each field. For now a web is a register. */
static void add_operands(region_builder_t *builder, uint32_t index,
                         const rcpsim_rsp_places_t *places)
{
    region_item_t *item = &builder->region->items[index];
    live_set_t set = live_set_of(places);
    for (uint32_t role = 0; role < LIVE_REGISTERS; role++) {
        uint32_t field = NO_FIELD;
        for (uint32_t i = 0; i < item->field_count; i++) {
            field = role == 1 + i + (item->fields[i].vector ? LIVE_ROWS : 0) ? i : field;
        }
        uint32_t home = field == NO_FIELD ? role : field_register(item, field);
        if (set.lanes[role] && home != 0) {
            builder->operand_fields[index][item->operand_count] = field;
            item->operands[item->operand_count++] =
                (region_operand_t){.web = home, .lanes = spread(set.lanes[role])};
        }
    }
}

static void follow_operands(region_builder_t *builder, uint32_t index)
{
    region_item_t *item = &builder->region->items[index];
    for (uint32_t i = 0; i < item->operand_count; i++) {
        region_operand_t *operand = &item->operands[i];
        uint64_t *writers = &builder->writers[operand->web];
        if (i < item->read_count) {
            operand->writers = *writers & operand->lanes;
            join_writers(builder, node_of(index, builder->operand_fields[index][i]), operand->web,
                         operand->lanes, &item->reads_from);
        } else {
            *writers = (*writers & ~operand->lanes) | ((index + 1) * EVERY_LANE & operand->lanes);
        }
    }
}

static region_value_t result_of(const region_builder_t *builder, const rsp_op_t *op, uint32_t index)
{
    region_value_t source = builder->values[op->rs];
    bool copies = op->opcode == OP_ADD || op->opcode == OP_ADDU || op->opcode == OP_OR;
    if (op->opcode == OP_ADDI || op->opcode == OP_ADDIU) {
        return (region_value_t){source.unknown, source.constant + op->immediate};
    }
    if (op->opcode == OP_ORI && op->rs == 0) {
        return (region_value_t){0, (uint16_t)op->immediate};
    }
    return copies && op->rt == 0 ? source : (region_value_t){32 + index, 0};
}

static void order_access(region_builder_t *builder, const paths_t *paths, uint32_t index)
{
    region_t *region = builder->region;
    const region_access_t *own = &builder->accesses[index];
    for (uint32_t i = 0; i < index && own->bytes; i++) {
        const region_access_t *other = &builder->accesses[i];
        uint32_t ahead = (own->address.constant - other->address.constant) % RCPSIM_SP_MEMORY_SIZE;
        uint32_t behind = RCPSIM_SP_MEMORY_SIZE - ahead;
        if (!other->bytes || !(own->stores || other->stores)) {
            continue;
        }
        if (own->address.unknown != other->address.unknown) {
            bool apart = paths_seen_apart(paths, region->first + i, region->first + index);
            add(apart ? &region->items[index].assumed : &region->items[index].follows, i);
        } else if ((ahead < 32 && (other->bytes >> ahead & own->bytes)) ||
                   (behind < 32 && (own->bytes >> behind & other->bytes))) {
            add(&region->items[index].follows, i);
        }
    }
}

static void add_item(region_builder_t *builder, const code_t *code, const paths_t *paths,
                     uint32_t index)
{
    region_t *region = builder->region;
    region_item_t *item = &region->items[index];
    const code_word_t *about = &code->about[region->first + index];
    rsp_op_t op = code_op(code, region->first + index);
    *item = (region_item_t){.word = op.word,
                            .glued = about->marks & CODE_GLUED,
                            .vector_unit = rsp_op_on_vector_unit(&op)};
    item->field_count = rsp_op_fields(&op, item->fields);
    uint32_t roles = op.word;
    for (uint32_t i = 0; i < item->field_count; i++) {
        roles = (roles & ~(31u << item->fields[i].shift)) | (1 + i) << item->fields[i].shift;
        if (field_register(item, i) == 0 || (about->fixed_fields >> i & 1)) {
            join(builder, node_of(index, i), FIXED);
        }
    }
    region_value_t address = builder->values[op.rs];
    address.constant += op.immediate;
    rcpsim_rsp_effects_t effects;
    rcpsim_rsp_effects(roles, address.unknown ? RCPSIM_ANY_ALIGNMENT : 1u << address.constant % 16,
                       &effects);
    add_operands(builder, index, &effects.reads);
    item->read_count = item->operand_count;
    add_operands(builder, index, &effects.writes);
    follow_operands(builder, index);

    builder->accesses[index] =
        (region_access_t){address, effects.reads.dmem | effects.writes.dmem, effects.writes.dmem};
    order_access(builder, paths, index);
    if (effects.writes.dmem) {
        add(&region->stores, index);
    }
    uint32_t written = rsp_op_usage(&op).scalar_writes;
    if (written) {
        builder->values[__builtin_ctz(written)] = result_of(builder, &op, index);
    }
}

static region_exit_t *add_exit(region_builder_t *builder, live_set_t live)
{
    region_t *region = builder->region;
    region_exit_t *exit = &region->exits[builder->exit_count++];
    region_set_t unused = {0};
    exit->stores = region->stores;
    for (uint32_t i = 0; i < LIVE_REGISTERS; i++) {
        exit->lanes[i] = spread(live.lanes[i]);
        exit->writers[i] = builder->writers[i] & exit->lanes[i];
        join_writers(builder, FIXED, i, exit->lanes[i], &unused);
        /* Debuggers find their way back by $ra. */
        if (i > 0 && i != RETURN_REGISTER && i < 2 * LIVE_ROWS &&
            (builder->writers[i] || live.lanes[i] != UINT8_MAX)) {
            region->spare[i / LIVE_ROWS] |= 1u << i % LIVE_ROWS;
        }
    }
    return exit;
}

static void add_branch(region_builder_t *builder, const code_t *code, const live_set_t *live,
                       uint32_t index)
{
    region_t *region = builder->region;
    region_item_t *item = &region->items[index];
    rsp_op_t op = code_op(code, region->first + index);
    uint32_t traits = rsp_op_definition(&op)->traits;
    item->always = rsp_op_always_branches(&op);
    item->links = traits & (WRITES_RA | WRITES_RD);
    for (uint32_t i = 0; i < index; i++) {
        if (region->items[i].exit) {
            add(&item->follows, i);
        }
    }
    item->exit = add_exit(
        builder, traits & IS_INDIRECT
                     ? live_everything()
                     : live_on_reaching(code, live, region->first + index + 1, op.immediate));
}

static void number_webs(region_builder_t *builder, bool renames)
{
    region_t *region = builder->region;
    uint16_t webs[FIXED + 1] = {0};
    memset(region->web_sizes, 0, sizeof region->web_sizes);
    for (region->web_count = 0; region->web_count < LIVE_REGISTERS; region->web_count++) {
        region->homes[region->web_count] = region->web_count;
    }
    for (uint32_t index = 0; index < region->count; index++) {
        region_item_t *item = &region->items[index];
        for (uint32_t i = 0; i < item->field_count; i++) {
            uint32_t set = find_set(builder, node_of(index, i));
            if (renames && set != FIXED && !webs[set] && item->fields[i].written) {
                region->homes[region->web_count] = field_register(item, i);
                webs[set] = region->web_count++;
            }
            item->field_webs[i] = webs[set] ? webs[set] : field_register(item, i);
            region->web_sizes[item->field_webs[i]]++;
        }
        for (uint32_t i = 0; i < item->operand_count; i++) {
            uint32_t field = builder->operand_fields[index][i];
            item->operands[i].web =
                field == NO_FIELD ? item->operands[i].web : item->field_webs[field];
        }
    }
}

void region_build(region_t *region, const code_t *code, const live_set_t *live,
                  const paths_t *paths, uint32_t first, bool renames)
{
    region_builder_t builder = {.region = region};
    for (uint32_t i = 0; i <= FIXED; i++) {
        builder.parents[i] = i;
        builder.values[i % 32].unknown = i % 32;
    }
    region->first = first;
    region->count = region_extent(code, first);
    region->stores = (region_set_t){0};
    region->spare[0] = region->spare[1] = 0;
    region->end = NULL;
    bool left = false;
    for (uint32_t index = 0; index < region->count; index++) {
        add_item(&builder, code, paths, index);
        if (index > 0 && code_is_branch(code, first + index - 1)) {
            add_branch(&builder, code, live, index - 1);
            left = region->items[index - 1].always;
        }
    }
    uint32_t last = first + region->count - 1;
    if (!left) {
        region->end =
            add_exit(&builder, live_on_reaching(code, live, last, code->about[last].pc + 4u));
    }
    number_webs(&builder, renames);
}

region_plan_t region_old_plan(const region_t *region)
{
    region_plan_t plan = {0};
    for (uint32_t i = 0; i < region->count; i++) {
        plan.order[i] = i;
    }
    memcpy(plan.registers, region->homes, region->web_count);
    return plan;
}

static bool exit_holds(const region_t *region, const region_exit_t *exit, const uint64_t *writers,
                       const region_set_t *done)
{
    uint64_t wrong = 0;
    for (uint32_t i = 0; i < LIVE_REGISTERS; i++) {
        wrong |= (writers[i] & exit->lanes[i]) ^ exit->writers[i];
    }
    for (uint32_t i = 0; i < REGION_WORDS_MAX / 64; i++) {
        wrong |= (done->bits[i] & region->stores.bits[i]) ^ exit->stores.bits[i];
    }
    return !wrong;
}

/* Each branch has a plain slot and each call its old place, and statements stay whole. One of
 * several words may not newly start in a slot, which assemblers warn of. */
static bool is_well_formed(const region_t *region, const uint8_t *order)
{
    for (uint32_t place = 0; place < region->count; place++) {
        uint32_t index = order[place];
        const region_item_t *item = &region->items[index];
        if (item->glued && (place == 0 || order[place - 1] != index - 1)) {
            return false;
        }
        if (!item->exit) {
            continue;
        }
        if (place + 1 == region->count || (item->links && place != index)) {
            return false;
        }
        uint32_t slot = order[place + 1];
        if (region->items[slot].exit ||
            (slot != index + 1 && slot + 1 < region->count && region->items[slot + 1].glued)) {
            return false;
        }
    }
    return true;
}

bool region_allows(const region_t *region, const region_plan_t *plan)
{
    if (!is_well_formed(region, plan->order)) {
        return false;
    }
    uint64_t writers[LIVE_REGISTERS] = {0};
    region_set_t done = {0};
    const region_item_t *before = NULL;
    for (uint32_t place = 0; place < region->count; place++) {
        uint32_t index = plan->order[place];
        const region_item_t *item = &region->items[index];
        const region_operand_t *operand = item->operands;
        uint64_t wrong = 0;
        for (uint32_t i = 0; i < REGION_WORDS_MAX / 64; i++) {
            wrong |= item->follows.bits[i] & ~done.bits[i];
        }
        for (; operand < item->operands + item->read_count; operand++) {
            wrong |= (writers[plan->registers[operand->web]] & operand->lanes) ^ operand->writers;
        }
        for (; operand < item->operands + item->operand_count; operand++) {
            uint64_t *lanes = &writers[plan->registers[operand->web]];
            *lanes ^= (*lanes ^ (index + 1) * EVERY_LANE) & operand->lanes;
        }
        add(&done, index);
        if (wrong ||
            (before && before->exit && !exit_holds(region, before->exit, writers, &done))) {
            return false;
        }
        if (before && before->always) {
            /* What comes after never runs, and only a nop is put there. */
            while (++place < region->count && region->items[plan->order[place]].word == 0) {
            }
            return place == region->count;
        }
        before = item;
    }
    return exit_holds(region, region->end, writers, &done);
}

uint32_t region_word(const region_t *region, const region_plan_t *plan, uint32_t item)
{
    const region_item_t *own = &region->items[item];
    uint32_t word = own->word;
    for (uint32_t i = 0; i < own->field_count; i++) {
        uint32_t shift = own->fields[i].shift;
        word = (word & ~(31u << shift)) | (uint32_t)(plan->registers[own->field_webs[i]] % 32)
                                              << shift;
    }
    return word;
}
