#include "host/profile/blocks.h"

#include <rcpsim/disasm.h>

#include <stdlib.h>
#include <string.h>

/* Past either of these the counts are shared out, and counting starts afresh. */
enum { COUNTERS_MAX = 16384, COUNTERS_OF_A_BLOCK_MAX = 64 };

enum { MFC0_PREFIX = 0x200 };

typedef enum { NO_JUMP, CALL, COMPUTED_JUMP } jump_t;

/* An instruction of a block, and the sites that it concerns. */
typedef struct {
    rcpsim_issue_t issue;
    uint32_t site;
    uint32_t pair_first;    /* if it is the second */
    uint32_t scalar_member; /* of its pair, which is the one to wait for a load */
    uint32_t vector_waiter;
    uint32_t waited_for;
} step_t;

struct counter {
    rcpsim_cost_t cost; /* of one run */
    uint64_t runs;
    jump_t jump;
    bool jump_is_last; /* its delay slot is in the next block */
    bool after_taken_branch;
    uint16_t pc;
    uint32_t jump_site, call_hint;
    uint32_t first_origin, last_origin;
    counter_t *next_of_block, *next;
    uint64_t waiting_runs[WAIT_CAUSES]; /* among `runs` */
    bool is_recent;
    step_t steps[];
};

static uint32_t cycles_of(const rcpsim_issue_t *issue)
{
    return (issue->pairing != RCPSIM_PAIRED) + issue->branch_bubble + issue->load_wait +
           issue->vector_wait + issue->store_wait;
}

/* --- Sharing out --- */

static void share_stall(sites_t *sites, uint32_t site, rcpsim_stall_t stall, uint64_t runs)
{
    if (stall.cycles > 0 && runs != 0) {
        stall.count = runs;
        stall.cycles *= runs;
        cost_charge(&sites->items[site].cost, stall.cause, stall.cycles);
        sites_add_stall(sites, site, &stall);
    }
}

/* The pipeline names what it waited for once: for the last register, or else for the store. */
static void share_stalls(sites_t *sites, const step_t *step, uint64_t runs)
{
    const rcpsim_issue_t *issue = &step->issue;
    rcpsim_stall_t vector = {RCPSIM_CAUSE_VECTOR_WAIT, issue->wait_register, step->waited_for, 0,
                             issue->vector_wait};
    rcpsim_stall_t load = {RCPSIM_CAUSE_LOAD_WAIT, issue->wait_register, step->waited_for, 0,
                           issue->load_wait};
    rcpsim_stall_t store = {RCPSIM_CAUSE_STORE_AFTER_LOAD, RCPSIM_NO_INDEX, step->waited_for, 0,
                            issue->store_wait};
    if (issue->vector_wait) {
        load.wait_register = load.instruction = RCPSIM_NO_INDEX;
    }
    if (issue->vector_wait || issue->load_wait) {
        store.instruction = RCPSIM_NO_INDEX;
    }
    share_stall(sites, step->vector_waiter, vector, runs);
    share_stall(sites, step->scalar_member, load, runs);
    share_stall(sites, step->scalar_member, store, runs);
}

static void share_step(sites_t *sites, const counter_t *counter, const step_t *step)
{
    const rcpsim_issue_t *issue = &step->issue;
    site_t *site = &sites->items[step->site];
    uint64_t working = counter->runs;
    site->cost.instructions += counter->runs;
    for (size_t wait = 0; wait < WAIT_CAUSES; wait++) {
        working -= counter->waiting_runs[wait];
        cost_charge(&site->cost, PIPELINE_CAUSES + wait,
                    counter->waiting_runs[wait] * cycles_of(issue));
    }
    site->pairing[issue->pairing] += working;
    if (issue->pairing == RCPSIM_PAIRED) {
        rcpsim_cost_t *first = &sites->items[step->pair_first].cost;
        first->by_cause[RCPSIM_CAUSE_ALONE] -= working;
        first->by_cause[RCPSIM_CAUSE_PAIRED] += working;
        return;
    }
    cost_charge(&site->cost, RCPSIM_CAUSE_ALONE, working);
    cost_charge(&site->cost, RCPSIM_CAUSE_BRANCH_BUBBLE, working * issue->branch_bubble);
    share_stalls(sites, step, working);
}

void blocks_share_out(blocks_t *blocks)
{
    for (counter_t *counter = blocks->all; counter; counter = counter->next) {
        for (uint32_t i = 0; i < counter->cost.instructions; i++) {
            share_step(blocks->sites, counter, &counter->steps[i]);
        }
        counter->runs = 0;
        memset(counter->waiting_runs, 0, sizeof counter->waiting_runs);
    }
}

/* --- Counters --- */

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

static void add_step(counter_t *counter, sites_t *sites, const block_t *block, uint32_t index)
{
    const rcpsim_issue_t *issue = &block->issues[index];
    rcpsim_instruction_t decoded;
    rcpsim_rsp_decode(issue->word, &decoded);
    uint32_t site = sites_find(sites, issue->pc, issue->word);
    step_t *step = &counter->steps[index];
    *step = (step_t){.issue = *issue, .site = site, .scalar_member = site, .vector_waiter = site};
    uint64_t *causes = counter->cost.by_cause;
    if (issue->pairing == RCPSIM_PAIRED) {
        step->pair_first = index > 0 ? step[-1].site : sites_find_at(sites, issue->pc - 4u);
        causes[RCPSIM_CAUSE_ALONE]--;
        causes[RCPSIM_CAUSE_PAIRED]++;
    } else {
        causes[RCPSIM_CAUSE_ALONE]++;
    }
    if (decoded.vector_unit && (issue->load_wait || issue->store_wait)) {
        step->scalar_member = sites_find_at(sites, issue->pc + 4u);
    }
    if (issue->vector_wait && issue->wait_is_partners) {
        step->vector_waiter = sites_find_at(sites, issue->pc + 4u);
    }
    if (issue->vector_wait || issue->load_wait || issue->store_wait) {
        step->waited_for = sites_find_at(sites, issue->wait_pc);
    }
    causes[RCPSIM_CAUSE_VECTOR_WAIT] += issue->vector_wait;
    causes[RCPSIM_CAUSE_LOAD_WAIT] += issue->load_wait;
    causes[RCPSIM_CAUSE_STORE_AFTER_LOAD] += issue->store_wait;
    causes[RCPSIM_CAUSE_BRANCH_BUBBLE] += issue->branch_bubble;
    counter->cost.cycles += cycles_of(issue);
    counter->cost.instructions++;
    if (decoded.links || decoded.indirect) {
        counter->jump = decoded.links ? CALL : COMPUTED_JUMP;
        counter->jump_site = site;
        counter->jump_is_last = index + 1 == block->count;
    }
}

static counter_t *make_counter(blocks_t *blocks, const block_t *block)
{
    counter_t *counter = calloc(1, sizeof *counter + block->count * sizeof(step_t));
    if (!counter) {
        blocks->sites->out_of_memory = true;
        return NULL;
    }
    for (uint32_t i = 0; i < block->count; i++) {
        add_step(counter, blocks->sites, block, i);
    }
    counter->pc = block->issues[0].pc;
    counter->after_taken_branch = block->issues[0].branch_bubble;
    counter->next = blocks->all;
    blocks->all = counter;
    blocks->counter_count++;
    return counter;
}

/* Finds the counter for a block in the code that IMEM now holds. NULL when out of memory. */
static __attribute__((noinline)) counter_t *bind(blocks_t *blocks, uint32_t id)
{
    block_t *block = &blocks->defined[id];
    if (block->count == 0) {
        return NULL;
    }
    const rcpsim_console_t *console = blocks->sites->console;
    uint32_t first = rcpsim_console_code_origin(console, block->issues[0].pc);
    uint32_t last = rcpsim_console_code_origin(console, block->issues[block->count - 1].pc);
    counter_t *counter = block->counters;
    uint32_t others = 0;
    for (; counter && (counter->first_origin != first || counter->last_origin != last); others++) {
        counter = counter->next_of_block;
    }
    if (!counter) {
        if (others == COUNTERS_OF_A_BLOCK_MAX || blocks->counter_count >= COUNTERS_MAX) {
            start_afresh(blocks);
        }
        counter = make_counter(blocks, block);
        if (!counter) {
            return NULL;
        }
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

static void follow_jump(blocks_t *blocks, counter_t *arrival)
{
    counter_t *jumper = blocks->jumper;
    if (blocks->slot_is_next) {
        blocks->slot_is_next = false;
        /* Only the slot of a branch that was not taken has more after it. */
        blocks->jumper = arrival->cost.instructions == 1 ? jumper : NULL;
        return;
    }
    blocks->jumper = NULL;
    if (!arrival->after_taken_branch) {
        return;
    }
    uint32_t site = arrival->steps[0].site;
    if (jumper->jump == CALL) {
        calls_enter(&blocks->calls, blocks->sites, jumper->jump_site, site, &arrival->call_hint,
                    &blocks->total);
    } else if (blocks->calls.depth && calls_return(&blocks->calls, arrival->pc, &blocks->total)) {
        return;
    }
    blocks->sites->items[site].arrivals++;
}

static inline void add_runs(blocks_t *blocks, counter_t *restrict counter, uint64_t runs)
{
    counter->runs += runs;
    blocks->total.cycles += runs * counter->cost.cycles;
    blocks->total.instructions += runs * counter->cost.instructions;
    for (size_t cause = 0; cause < PIPELINE_CAUSES; cause++) {
        blocks->total.by_cause[cause] += runs * counter->cost.by_cause[cause];
    }
}

static counter_t *recent(const blocks_t *blocks, uint32_t age)
{
    return blocks->recent[(blocks->recent_count - 1 - age) % RECENT_BLOCKS];
}

void blocks_count(blocks_t *blocks, const rcpsim_event_t *event)
{
    const uint32_t *ids = event->blocks.ids;
    uint32_t count = event->blocks.count;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t id = ids[i];
        counter_t *counter = id < blocks->id_count ? blocks->bound[id] : NULL;
        if (!counter && (id >= blocks->id_count || !(counter = bind(blocks, id)))) {
            return;
        }
        if (blocks->jumper) {
            follow_jump(blocks, counter);
        }
        add_runs(blocks, counter, 1);
        blocks->recent[blocks->recent_count++ % RECENT_BLOCKS] = counter;
        if (counter->jump != NO_JUMP) {
            blocks->jumper = counter;
            blocks->slot_is_next = counter->jump_is_last;
        }
    }
    blocks->repeats = event->blocks.repeats;
    blocks->repeated_count = blocks->repeats > 1 ? count : 0;
    for (uint32_t age = 0; age < blocks->repeated_count; age++) {
        add_runs(blocks, recent(blocks, age), blocks->repeats - 1);
    }
}

void blocks_waited(blocks_t *blocks, rcpsim_cause_t cause, uint64_t cycles)
{
    /* A turn starts at an MFC0, which takes no cycle if it is the second of a pair. */
    bool at_read = true;
    for (uint32_t age = 0; age < RECENT_BLOCKS && (cycles > 0 || !at_read); age++) {
        counter_t *counter = recent(blocks, age);
        uint64_t runs = age < blocks->repeated_count ? blocks->repeats : 1;
        if (!counter || runs * counter->cost.cycles > cycles) {
            return;
        }
        cycles -= runs * counter->cost.cycles;
        at_read = counter->steps[0].issue.word >> 21 == MFC0_PREFIX;
        counter->waiting_runs[cause - PIPELINE_CAUSES] += runs;
        blocks->total.by_cause[cause] += runs * counter->cost.cycles;
        for (size_t other = 0; other < PIPELINE_CAUSES; other++) {
            blocks->total.by_cause[other] -= runs * counter->cost.by_cause[other];
        }
    }
}
