#include "host/analysis/profile/counter.h"

#include <rcpsim/disasm.h>

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

static uint32_t cycles_of(const rcpsim_issue_t *issue)
{
    return (issue->pairing != RCPSIM_PAIRED) + issue->branch_bubble + issue->load_wait +
           issue->vector_wait + issue->store_wait;
}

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
static void share_stalls(sites_t *sites, const counter_step_t *step, uint64_t runs)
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

static void share_step(sites_t *sites, const counter_t *counter, const counter_step_t *step)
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
        cost_pair(first, (int64_t)working - (step == counter->steps ? counter->split_pairs : 0));
        return;
    }
    cost_charge(&site->cost, RCPSIM_CAUSE_ALONE, working);
    cost_charge(&site->cost, RCPSIM_CAUSE_BRANCH_BUBBLE, working * issue->branch_bubble);
    share_stalls(sites, step, working);
}

void counter_share_out(counter_t *counter, sites_t *sites)
{
    for (int32_t i = 0; i < counter->tally.instructions; i++) {
        share_step(sites, counter, &counter->steps[i]);
    }
    sites->items[counter->steps[0].site].arrivals += counter->arrivals;
    counter->runs = counter->arrivals = 0;
    counter->split_pairs = 0;
    memset(counter->waiting_runs, 0, sizeof counter->waiting_runs);
}

static void add_step(counter_t *counter, sites_t *sites, const rcpsim_issue_t *issue,
                     uint32_t index)
{
    rcpsim_instruction_t decoded;
    rcpsim_rsp_decode(issue->word, &decoded);
    uint32_t site = sites_find(sites, issue->pc, issue->word);
    counter_step_t *step = &counter->steps[index];
    *step = (counter_step_t){
        .issue = *issue, .site = site, .scalar_member = site, .vector_waiter = site};
    if (issue->pairing == RCPSIM_PAIRED) {
        step->pair_first = index > 0 ? step[-1].site : sites_find_at(sites, issue->pc - 4u);
        counter->tally.by_cause[RCPSIM_CAUSE_ALONE]--;
        counter->tally.by_cause[RCPSIM_CAUSE_PAIRED]++;
    } else {
        counter->tally.by_cause[RCPSIM_CAUSE_ALONE]++;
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
    counter->tally.by_cause[RCPSIM_CAUSE_VECTOR_WAIT] += issue->vector_wait;
    counter->tally.by_cause[RCPSIM_CAUSE_LOAD_WAIT] += issue->load_wait;
    counter->tally.by_cause[RCPSIM_CAUSE_STORE_AFTER_LOAD] += issue->store_wait;
    counter->tally.by_cause[RCPSIM_CAUSE_BRANCH_BUBBLE] += issue->branch_bubble;
    counter->tally.cycles += cycles_of(issue);
    counter->tally.instructions++;
    if (decoded.links || decoded.indirect) {
        counter->ending = ENDS_SPLIT | (decoded.links ? ENDS_IN_CALL : ENDS_IN_COMPUTED_JUMP);
        counter->jump_site = site;
        counter->return_pc = (sites->items[site].pc + 8) % RCPSIM_SP_MEMORY_SIZE;
    } else if (index == 0 && issue->pairing == RCPSIM_UNPAIRED_DELAY_SLOT) {
        counter->ending = ENDS_SPLIT;
    } else {
        counter->ending &= ~ENDS_SPLIT;
    }
}

counter_t *counter_create(sites_t *sites, const rcpsim_issue_t *issues, uint32_t count)
{
    size_t size = roundup(sizeof(counter_t) + count * sizeof(counter_step_t), COUNTER_ALIGNMENT);
    counter_t *counter = aligned_alloc(COUNTER_ALIGNMENT, size);
    if (!counter) {
        sites->out_of_memory = true;
        return NULL;
    }
    memset(counter, 0, size);
    for (uint32_t i = 0; i < count; i++) {
        add_step(counter, sites, &issues[i], i);
    }
    counter->after_taken_branch = issues[0].branch_bubble;
    counter->first_pc = issues[0].pc;
    counter->first_site = counter->steps[0].site;
    return counter;
}
