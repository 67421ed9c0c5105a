#include "host/analysis/optimize/search.h"

#include <rcpsim/util/array.h>

#include <sys/param.h>

enum {
    COMMON_STEPS_MAX = 10, /* the rest are weighed only at the end of a round */
    TRIES_A_WORD = 600,    /* in a round */
    BARREN_ROUNDS_MAX = 10,
    RENAMES_A_CYCLE = 24, /* so many weigh as much as a cycle a run, to keep needless ones out */
};

typedef struct {
    const search_task_t *task;
    const region_t *region;
    size_t common_steps;
    uint64_t random;
    region_plan_t plan, trial;
    rcpsim_timed_word_t words[REGION_WORDS_MAX]; /* by item, as last shown */
    uint8_t shown_registers[REGION_WEBS_MAX];
} search_t;

static uint32_t below(search_t *search, uint32_t limit)
{
    search->random = search->random * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)((search->random >> 32) * limit >> 32);
}

/* From 1 up, mostly small. */
static uint32_t some(search_t *search)
{
    return 1 + below(search, 2u << below(search, 5));
}

static void show(search_t *search, const region_plan_t *plan)
{
    const region_t *region = search->region;
    if (memcmp(search->shown_registers, plan->registers, region->web_count) != 0) {
        memcpy(search->shown_registers, plan->registers, region->web_count);
        for (uint32_t item = 0; item < region->count; item++) {
            uint32_t word = region_word(region, plan, item);
            if (word != search->words[item].word) {
                rcpsim_pipeline_prepare(word, &search->words[item]);
            }
        }
    }
    for (uint32_t place = 0; place < region->count; place++) {
        uint32_t item = plan->order[place];
        timer_set(search->task->timer, region->first + place, region->first + item,
                  &search->words[item]);
    }
}

static void start(search_t *search, const search_task_t *task)
{
    *search = (search_t){.task = task, .region = task->region, .random = task->region->first};
    for (uint32_t item = 0; item < task->region->count; item++) {
        rcpsim_pipeline_prepare(task->region->items[item].word, &search->words[item]);
    }
    memcpy(search->shown_registers, task->region->homes, task->region->web_count);
}

void search_show(const search_task_t *task, const region_plan_t *plan)
{
    search_t search;
    start(&search, task);
    show(&search, plan);
}

static uint64_t cost_of(search_t *search, const region_plan_t *plan, size_t steps)
{
    show(search, plan);
    return timer_cycles(search->task->timer, search->task->steps, steps);
}

static uint32_t renamed_fields(const region_t *region, const region_plan_t *plan)
{
    uint32_t count = 0;
    for (uint32_t web = LIVE_REGISTERS; web < region->web_count; web++) {
        count += plan->registers[web] != region->homes[web] ? region->web_sizes[web] : 0;
    }
    return count;
}

static double energy_of(search_t *search, const region_plan_t *plan)
{
    return (double)cost_of(search, plan, search->common_steps) / (double)search->task->runs +
           renamed_fields(search->region, plan) / (double)RENAMES_A_CYCLE;
}

static bool must_follow(const region_t *region, uint32_t later, uint32_t earlier)
{
    return region_has(&region->items[later].follows, earlier) ||
           region_has(&region->items[later].reads_from, earlier);
}

/* Moves `length` items up or down. Whatever they must stay ahead of, or behind, is pushed along. */
static void slide(search_t *search, uint32_t place, uint32_t length)
{
    const region_t *region = search->region;
    uint8_t *order = search->trial.order, moving[REGION_WORDS_MAX];
    int32_t way = below(search, 2) ? 1 : -1, at = (int32_t)place, gap = at;
    uint32_t count = 0, pushes = below(search, 3) ? 0 : some(search);
    for (uint32_t left = some(search); left > 0 && (uint32_t)at < region->count; at += way) {
        uint32_t item = order[at];
        bool bound = count < length;
        for (uint32_t i = 0; i < count && !bound; i++) {
            bound = way > 0 ? must_follow(region, item, moving[i])
                            : must_follow(region, moving[i], item);
        }
        if (bound && count >= length + pushes) {
            break;
        }
        if (bound) {
            moving[count++] = item;
        } else {
            order[gap] = item;
            gap += way;
            left--;
        }
    }
    for (uint32_t i = 0; i < count; i++, gap += way) {
        order[gap] = moving[i];
    }
}

/* Moves an item among those of its own unit, so that the other unit's keep their places: either
 * all that it passes give way by one, or it changes places with the last. */
static void shuffle_unit(search_t *search, uint32_t place, bool exchange)
{
    const region_t *region = search->region;
    uint8_t *order = search->trial.order, item = order[place];
    int32_t way = below(search, 2) ? 1 : -1;
    uint32_t left = some(search);
    for (uint32_t at = place + way; at < region->count && left > 0; at += way) {
        if (region->items[order[at]].vector_unit != region->items[item].vector_unit) {
            continue;
        }
        if (--left == 0 || !exchange) {
            order[place] = order[at];
            order[at] = item;
            place = at;
        }
    }
}

static void rename_web(search_t *search, uint32_t place)
{
    const region_t *region = search->region;
    const region_item_t *item = &region->items[search->trial.order[place]];
    uint32_t web = item->field_count ? item->field_webs[below(search, item->field_count)] : 0;
    uint32_t bank = region->homes[web] / LIVE_ROWS, spare = region->spare[bank];
    if (web < LIVE_REGISTERS || !spare) {
        return;
    }
    for (uint32_t skip = below(search, __builtin_popcount(spare)); skip > 0; skip--) {
        spare &= spare - 1;
    }
    uint8_t *registers = search->trial.registers, from = registers[web];
    uint8_t to = below(search, 4) ? bank * LIVE_ROWS + __builtin_ctz(spare) : region->homes[web];
    /* Webs are in the old code's order, and the next few may have to make way. */
    uint32_t more = below(search, 2) ? 0 : some(search),
             end = MIN(region->web_count, web + 1 + more);
    for (; web < end; web++) {
        registers[web] = registers[web] == from ? to : registers[web] == to ? from : registers[web];
    }
}

static void make_move(search_t *search, uint32_t place)
{
    switch (below(search, 8)) {
    case 0: shuffle_unit(search, place, true); break;
    case 1: shuffle_unit(search, place, false); break;
    case 2: slide(search, place, 1 + some(search) % 4); break;
    case 3:
    case 4: rename_web(search, place); break;
    default: slide(search, place, 1); break;
    }
}

/* Takes back a renaming, or puts a few neighbours back in their old order. */
static void undo_something(search_t *search, uint32_t place)
{
    const region_t *region = search->region;
    if (below(search, 4) == 0) {
        for (uint32_t web = LIVE_REGISTERS; web < region->web_count; web++) {
            search->trial.registers[web] =
                below(search, 4) ? search->trial.registers[web] : region->homes[web];
        }
        return;
    }
    uint8_t *order = search->trial.order;
    uint32_t length = 1 + some(search), end = MIN(region->count, place + length);
    for (uint32_t i = place + 1; i < end; i++) {
        for (uint32_t at = i; at > place && order[at - 1] > order[at]; at--) {
            uint8_t item = order[at];
            order[at] = order[at - 1];
            order[at - 1] = item;
        }
    }
}

/* Makes `trial` a neighbour of `plan`. False if it is the same, or not allowed. */
static bool propose(search_t *search, bool undoing)
{
    const region_t *region = search->region;
    uint32_t place = below(search, region->count);
    search->trial = search->plan;
    (undoing ? undo_something : make_move)(search, place);
    while (below(search, 4) == 0) {
        make_move(search, (place + region->count * 4 - 3 + below(search, 7)) % region->count);
    }
    return memcmp(&search->trial, &search->plan, sizeof search->plan) != 0 &&
           region_allows(region, &search->trial);
}

/* Takes a loss of a cycle a run with odds of 1 in 2 to the power `coldness`, which rises. */
static region_plan_t anneal(search_t *search, uint64_t tries, double coldness)
{
    enum { FINAL_COLDNESS = 12 };
    double cost = energy_of(search, &search->plan), least = cost;
    region_plan_t best = search->plan;
    double cooling = (FINAL_COLDNESS - coldness) / (double)tries;
    for (; tries > 0; tries--) {
        coldness += cooling;
        if (!propose(search, false)) {
            continue;
        }
        double trial = energy_of(search, &search->trial);
        double luck = __builtin_clz(below(search, UINT32_MAX) | 1) + below(search, 256) / 256.0;
        if (trial <= cost + luck / coldness) {
            search->plan = search->trial;
            cost = trial;
        }
        if (cost < least) {
            least = cost;
            best = search->plan;
        }
    }
    return best;
}

/* How much of the old code a reader would find changed. */
static uint32_t distance(const region_t *region, const region_plan_t *plan)
{
    enum { BREAK_DISTANCE = 3, RENAME_DISTANCE = 5 };
    uint32_t sum = RENAME_DISTANCE * renamed_fields(region, plan);
    for (uint32_t place = 0; place < region->count; place++) {
        uint32_t item = plan->order[place];
        sum += MAX(item, place) - MIN(item, place);
        sum += place > 0 && plan->order[place - 1] + 1u != item ? BREAK_DISTANCE : 0;
    }

    return sum;
}

static void tidy(search_t *search, uint64_t cost, uint64_t tries)
{
    uint32_t apart = distance(search->region, &search->plan);
    for (; tries > 0; tries--) {
        if (!propose(search, below(search, 2)) ||
            distance(search->region, &search->trial) > apart) {
            continue;
        }
        uint64_t trial = cost_of(search, &search->trial, search->task->step_count);
        if (trial <= cost) {
            search->plan = search->trial;
            apart = distance(search->region, &search->plan);
            cost = trial;
        }
    }
}

region_plan_t search_region(const search_task_t *task)
{
    /* Code that was tuned by hand wants a light touch, and other code a good stir. */
    static const double COLDNESS[] = {8, 3, 5, 2};
    search_t search;
    start(&search, task);
    search.common_steps = MIN(task->step_count, COMMON_STEPS_MAX);
    region_plan_t best = region_old_plan(task->region);
    uint64_t old_cost = cost_of(&search, &best, task->step_count), least = old_cost;
    /* Less effort shortens the rounds, and more adds to them. */
    uint64_t tries = MIN(task->tries, (uint64_t)TRIES_A_WORD * task->region->count);
    uint64_t rounds = task->tries / MAX(tries, 1) * MAX(task->effort_percent, 100) / 100;
    uint64_t patience = BARREN_ROUNDS_MAX * MAX(task->effort_percent, 100) / 100;
    tries = 1 + tries * MIN(task->effort_percent, 100) / 100;
    for (uint32_t round = 0, barren = 0; round < rounds && barren < patience; round++) {
        search.plan = best;
        region_plan_t found = anneal(&search, tries, COLDNESS[round % COUNT_OF(COLDNESS)]);
        uint64_t cost = cost_of(&search, &found, task->step_count);
        barren = cost < least ? 0 : barren + 1;
        if (cost < least) {
            least = cost;
            best = found;
        }
    }
    search.plan = best;
    tidy(&search, least, least < old_cost ? tries : 0);
    show(&search, &search.plan);
    return search.plan;
}
