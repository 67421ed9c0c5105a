#include "host/analysis/profile/blocks.h"

#include <rcpsim/util/array.h>

#include <stdlib.h>
#include <string.h>

/* Past either of these the counts are shared out, and counting starts afresh. */
enum { COUNTERS_MAX = 16384, COUNTERS_OF_A_BLOCK_MAX = 64 };

/* A tally holds the cost of this many blocks. */
enum { TALLIED_BLOCKS_MAX = 65536 };

/* --- Counters --- */

void blocks_share_out(blocks_t *blocks)
{
    for (counter_t *counter = blocks->all; counter; counter = counter->next) {
        counter_share_out(counter, blocks->sites);
    }
}

void blocks_unbind(blocks_t *blocks)
{
    while (blocks->bound_count > 0) {
        blocks->bound[blocks->bound_ids[--blocks->bound_count]] = NULL;
    }
}

/* Recent counters stay, since their runs may yet turn out to have been waiting. */
static void start_afresh(blocks_t *blocks)
{
    blocks_share_out(blocks);
    blocks_unbind(blocks);
    for (uint32_t id = 0; id < blocks->id_count; id++) {
        blocks->defined[id].counters = NULL;
    }
    for (uint32_t i = 0; i < RECENT_BLOCKS && blocks->recent[i]; i++) {
        blocks->recent[i]->is_recent = true;
    }
    for (counter_t **link = &blocks->all; *link;) {
        counter_t *counter = *link;
        if (counter->is_recent) {
            counter->is_recent = false;
            link = &counter->next;
        } else {
            *link = counter->next;
            blocks->counter_count--;
            free(counter);
        }
    }
}

/* Finds the counter for a block in the code that IMEM now holds. NULL when out of memory. */
static __attribute__((noinline)) counter_t *bind(blocks_t *blocks, uint32_t id)
{
    if (id >= blocks->id_count || blocks->defined[id].count == 0) {
        return NULL;
    }
    block_t *block = &blocks->defined[id];
    const rcpsim_console_t *console = blocks->sites->console;
    uint32_t first = rcpsim_console_code_origin(console, block->first_pc);
    uint32_t last = rcpsim_console_code_origin(console, block->last_pc);
    counter_t *counter = block->counters;
    uint32_t others = 0;
    for (; counter && (counter->first_origin != first || counter->last_origin != last); others++) {
        counter = counter->next_of_block;
    }
    if (!counter) {
        if (others == COUNTERS_OF_A_BLOCK_MAX || blocks->counter_count >= COUNTERS_MAX) {
            start_afresh(blocks);
        }
        counter = counter_create(blocks->sites, block->issues, block->count);
        if (!counter) {
            return NULL;
        }
        counter->next = blocks->all;
        blocks->all = counter;
        blocks->counter_count++;
        counter->first_origin = first;
        counter->last_origin = last;
        counter->next_of_block = block->counters;
        block->counters = counter;
    }
    blocks->bound_ids[blocks->bound_count++] = id;
    blocks->bound[id] = counter;
    return counter;
}

void blocks_define(blocks_t *blocks, const rcpsim_event_t *event)
{
    for (; blocks->id_count <= event->block.id; blocks->id_count++) {
        if (!array_grow(&blocks->defined, blocks->id_count, sizeof(block_t)) ||
            !array_grow(&blocks->bound, blocks->id_count, sizeof(counter_t *)) ||
            !array_grow(&blocks->bound_ids, blocks->id_count, sizeof(uint32_t))) {
            blocks->sites->out_of_memory = true;
            return;
        }
        blocks->defined[blocks->id_count] = (block_t){0};
        blocks->bound[blocks->id_count] = NULL;
    }
    block_t *block = &blocks->defined[event->block.id];
    if (block->counters) {
        start_afresh(blocks);
    }
    size_t size = event->block.count * sizeof *block->issues;
    free(block->issues);
    *block = (block_t){.issues = malloc(size)};
    if (!block->issues) {
        blocks->sites->out_of_memory = true;
        return;
    }
    memcpy(block->issues, event->block.instructions, size);
    block->count = event->block.count;
    block->first_pc = block->issues[0].pc;
    block->last_pc = block->issues[block->count - 1].pc;
}

void blocks_free(blocks_t *blocks)
{
    while (blocks->all) {
        counter_t *counter = blocks->all;
        blocks->all = counter->next;
        free(counter);
    }
    for (uint32_t id = 0; id < blocks->id_count; id++) {
        free(blocks->defined[id].issues);
    }
    free(blocks->defined);
    free(blocks->bound);
    free(blocks->bound_ids);
    calls_free(&blocks->calls);
}

/* --- Counting --- */

static counter_t *recent(const blocks_t *blocks, uint32_t age)
{
    return blocks->recent[(blocks->recent_count - 1 - age) % RECENT_BLOCKS];
}

static inline void add_half(uint64_t *sums, tally_half_t half)
{
    for (size_t i = 0; i < 4; i++) {
        sums[i] += half[i];
    }
}

static inline void add_tally(rcpsim_cost_t *cost, tally_half_t low, tally_half_t high)
{
    cost->cycles += low[0];
    cost->instructions += low[1];
    cost->by_cause[0] += low[2];
    cost->by_cause[1] += low[3];
    add_half(cost->by_cause + 2, high);
}

/* A taken branch has led to `arrival`, which is yet to be counted. */
static void follow_jump(blocks_t *blocks, counter_t *arrival)
{
    counter_t *jumper = recent(blocks, 0);
    if (jumper && jumper->ending == ENDS_SPLIT) {
        jumper = recent(blocks, 1);
    }
    if (!jumper || !(jumper->ending & (ENDS_IN_CALL | ENDS_IN_COMPUTED_JUMP))) {
        return;
    }
    if (jumper->ending & ENDS_IN_CALL) {
        calls_enter(&blocks->calls, blocks->sites, jumper->jump_site, arrival->first_site,
                    jumper->return_pc, &jumper->call_hint, &blocks->total);
    } else if (calls_return(&blocks->calls, arrival->first_pc, &blocks->total)) {
        return;
    }
    arrival->arrivals++;
}

static inline counter_t *counter_of(blocks_t *blocks, uint32_t id)
{
    counter_t *counter = id < blocks->id_count ? blocks->bound[id] : NULL;
    return __builtin_expect(counter != NULL, true) ? counter : bind(blocks, id);
}

/* Whether the total stands at the start of a command, which has no calls to end. */
static bool starts_plain_command(const blocks_t *blocks)
{
    const commands_t *commands = blocks->commands;
    return commands->list_has_begun && blocks->calls.depth == commands->calls_around_list &&
           blocks->total.instructions == commands->before.instructions;
}

/* The hot loop. It takes blocks and whole commands for as long as they need only adding up, and
 * returns where it stopped. `*next` is the next boundary. */
static const uint32_t *count_plain(blocks_t *blocks, const uint32_t *id, const uint32_t *end,
                                   const boundary_t **next)
{
    commands_t *commands = blocks->commands;
    const boundary_t *boundary = *next;
    bool passes = starts_plain_command(blocks);
    uint32_t stops = ENDS_SPLIT | ENDS_IN_CALL | (blocks->calls.depth ? ENDS_IN_COMPUTED_JUMP : 0);
    uint32_t recent_count = blocks->recent_count;
    uint64_t cycles = blocks->total.cycles;
    /* In halves, so that they stay in registers. */
    tally_half_t low = {0}, high = {0};
    tally_half_t passed_low = {0}, passed_high = {0};
    for (uint32_t ending = 0; id < end && !(ending & stops); id++) {
        if (cycles >= boundary->cycles) {
            if (!passes || boundary->list != commands->current.list) {
                break;
            }
            add_tally(&commands_step(commands, boundary++, low[0])->cost, low, high);
            passed_low += low;
            passed_high += high;
            low = high = (tally_half_t){0};
        }
        counter_t *counter = counter_of(blocks, *id);
        if (!counter) {
            break;
        }
        counter->arrivals += ending / ENDS_IN_COMPUTED_JUMP;
        counter->runs++;
        low += counter->tally.low;
        high += counter->tally.high;
        cycles += counter->tally.cycles;
        blocks->recent[recent_count++ % RECENT_BLOCKS] = counter;
        ending = counter->ending;
    }
    if (boundary != *next) {
        add_tally(&commands->before, passed_low, passed_high);
    }
    add_tally(&blocks->total, passed_low + low, passed_high + high);
    blocks->recent_count = recent_count;
    *next = boundary;
    return id;
}

static void add_repeats(blocks_t *blocks, counter_t *counter, uint64_t runs)
{
    counter->runs += runs;
    blocks->total.cycles += runs * counter->tally.cycles;
    blocks->total.instructions += runs * counter->tally.instructions;
    for (size_t cause = 0; cause < PIPELINE_CAUSES; cause++) {
        blocks->total.by_cause[cause] += runs * counter->tally.by_cause[cause];
    }
}

/* A turn of a waiting loop may begin with the second of a pair, whose cycle is work or waiting as
 * the first's is. `count` is 1 where only the first waited, and -1 where only the second did. */
static void split_pair(blocks_t *blocks, counter_t *second, int64_t count)
{
    if (second && second->steps[0].issue.pairing == RCPSIM_PAIRED) {
        second->split_pairs += count;
        cost_pair(&blocks->total, -count);
    }
}

void blocks_count(blocks_t *blocks, const rcpsim_event_t *event)
{
    commands_t *commands = blocks->commands;
    const boundary_t *boundary = commands->boundaries;
    const uint32_t *id = event->blocks.ids;
    const uint32_t *end = id + event->blocks.count;
    if (blocks->has_waited && id < end) {
        blocks->has_waited = false;
        split_pair(blocks, counter_of(blocks, *id), 1);
    }
    for (counter_t *counter = NULL; id < end && (counter = counter_of(blocks, *id));) {
        if (counter->after_taken_branch) {
            follow_jump(blocks, counter);
        }
        while (blocks->total.cycles >= boundary->cycles) {
            commands_pass(commands, boundary++, &blocks->calls, &blocks->total);
        }
        id = count_plain(blocks, id, end - id > TALLIED_BLOCKS_MAX ? id + TALLIED_BLOCKS_MAX : end,
                         &boundary);
    }
    if (commands->boundary_count > 0) {
        commands_pass_rest(commands, boundary, &blocks->calls, &blocks->total);
    }
    blocks->repeats = event->blocks.repeats;
    blocks->repeated_count = blocks->repeats > 1 && id == end ? event->blocks.count : 0;
    for (uint32_t age = 0; age < blocks->repeated_count; age++) {
        add_repeats(blocks, recent(blocks, age), blocks->repeats - 1);
    }
}

void blocks_waited(blocks_t *blocks, rcpsim_cause_t cause, uint32_t turn_length)
{
    int32_t left = (int32_t)turn_length;
    for (uint32_t age = 0; age < RECENT_BLOCKS; age++) {
        counter_t *counter = recent(blocks, age);
        if (!counter || (left -= counter->tally.instructions) < 0) {
            return;
        }
        uint64_t runs = age < blocks->repeated_count ? blocks->repeats : 1;
        counter->waiting_runs[cause - PIPELINE_CAUSES] += runs;
        blocks->total.by_cause[cause] += runs * counter->tally.cycles;
        for (size_t other = 0; other < PIPELINE_CAUSES; other++) {
            blocks->total.by_cause[other] -= runs * counter->tally.by_cause[other];
        }
        if (left == 0) {
            blocks->has_waited = true;
            split_pair(blocks, counter, -1);
            return;
        }
    }
}
