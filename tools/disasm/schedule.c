#include "disasm/schedule.h"

#include <rcpsim/isa.h>
#include <rcpsim/util/bytes.h>

#include <string.h>

enum { PC_MASK = 0xFFC, TURNS_TO_SETTLE = 3 };

typedef struct {
    bool branch, always, links, indirect;
    uint32_t target; /* an index; past the count if it is elsewhere or not known */
    uint32_t rs;
} schedule_branch_t;

typedef struct {
    uint32_t count;
    uint16_t indices[SCHEDULE_WORDS];
    bool taken[SCHEDULE_WORDS], calls;
} schedule_turn_t;

static uint32_t index_at(const schedule_t *schedule, uint32_t pc)
{
    return ((pc - schedule->pc) & PC_MASK) / 4;
}

static schedule_branch_t branch_at(const schedule_t *schedule, uint32_t index)
{
    uint32_t word = schedule->code[index].word;
    rcpsim_instruction_t decoded;
    rcpsim_rsp_fields_t fields;
    rcpsim_rsp_decode(word, &decoded);
    rcpsim_rsp_fields(word, schedule->pc + 4 * index, &fields);
    bool direct = decoded.branch && !decoded.indirect;
    return (schedule_branch_t){decoded.branch,
                               rcpsim_rsp_always_branches(word),
                               decoded.links,
                               decoded.indirect,
                               direct ? index_at(schedule, fields.immediate) : UINT32_MAX,
                               fields.rs};
}

rcpsim_place_t schedule_place(const schedule_t *schedule, uint32_t index)
{
    rcpsim_place_t place;
    rcpsim_symbols_locate_in(schedule->symbols, schedule->overlay, 4 * index, &place);
    place.pc = (schedule->pc + 4 * index) & PC_MASK;
    return place;
}

static void issue(schedule_t *schedule, rcpsim_pipeline_t *pipeline, uint32_t index, bool taken)
{
    rcpsim_pipeline_run(pipeline, schedule->code + index, 1, schedule->pc + 4 * index, taken,
                        schedule->issues + index);
}

static void add_to_span(schedule_span_t *span, const schedule_t *schedule, uint32_t index)
{
    const rcpsim_issue_t *issued = &schedule->issues[index];
    bool paired = issued->pairing == RCPSIM_PAIRED;
    span->last = index;
    span->instructions++;
    span->pairs += paired;
    span->stalls += schedule_stalls(issued);
    span->cycles += !paired + issued->branch_bubble + schedule_stalls(issued);
}

static void fall_through(schedule_t *schedule)
{
    rcpsim_pipeline_t pipeline;
    rcpsim_pipeline_reset(&pipeline);
    for (uint32_t index = 0; index < schedule->count; index++) {
        issue(schedule, &pipeline, index, false);
        if (index > 0 && branch_at(schedule, index - 1).always) {
            /* What follows is reached by a branch, from who knows where. */
            rcpsim_pipeline_reset(&pipeline);
            rcpsim_pipeline_run(&pipeline, schedule->code, 0, 0, true, NULL);
        }
    }
}

/* The way from `head` to the slot of the branch at `closer`. False if there is none. */
static bool find_turn(const schedule_t *schedule, uint32_t head, uint32_t closer,
                      schedule_turn_t *turn)
{
    turn->count = turn->calls = 0;
    for (uint32_t index = head; index <= closer;) {
        schedule_branch_t branch = branch_at(schedule, index);
        turn->taken[turn->count] = false;
        turn->indices[turn->count++] = index++;
        if (!branch.always && index <= closer) {
            continue;
        }
        turn->taken[turn->count] = true;
        turn->indices[turn->count++] = index++;
        if (index == closer + 2) {
            return true;
        }
        turn->calls |= branch.links;
        if (!branch.links && branch.target < index) {
            return false;
        }
        index = branch.links ? index : branch.target;
    }
    return false;
}

static void time_loop(schedule_t *schedule, uint32_t head, uint32_t closer)
{
    schedule_turn_t turn;
    if (!find_turn(schedule, head, closer, &turn)) {
        return;
    }
    rcpsim_pipeline_t pipeline;
    rcpsim_pipeline_reset(&pipeline);
    for (uint32_t i = 0; i < TURNS_TO_SETTLE * turn.count; i++) {
        issue(schedule, &pipeline, turn.indices[i % turn.count], turn.taken[i % turn.count]);
    }
    schedule_span_t loop = {.calls = turn.calls};
    rcpsim_path_load_t load = {0};
    for (uint32_t i = 0; i < turn.count; i++) {
        add_to_span(&loop, schedule, turn.indices[i]);
        rcpsim_path_add(&load, schedule->code + turn.indices[i], 1, turn.taken[i]);
    }
    loop.bound = rcpsim_path_bound(&load);
    schedule->loops[head] = loop;
}

/* A jump through a register closes a loop if the code loads that register with a place above. */
static uint32_t loop_head(const schedule_t *schedule, uint32_t index)
{
    enum { RETURN_REGISTER = 31 };
    schedule_branch_t branch = branch_at(schedule, index);
    if (branch.links || !branch.indirect || branch.rs == RETURN_REGISTER) {
        return branch.links ? UINT32_MAX : branch.target;
    }
    for (uint32_t i = 0; i < schedule->count; i++) {
        rcpsim_rsp_fields_t fields;
        schedule_turn_t turn;
        rcpsim_rsp_fields(schedule->code[i].word, 0, &fields);
        bool loads = !strncmp(fields.mnemonic, "addi", 4) || !strcmp(fields.mnemonic, "ori");
        uint32_t head = index_at(schedule, fields.immediate);
        if (loads && fields.rs == 0 && fields.rt == branch.rs && fields.immediate % 4 == 0 &&
            (fields.immediate & RCPSIM_SP_MEMORY_SIZE) && find_turn(schedule, head, index, &turn)) {
            return head;
        }
    }
    return UINT32_MAX;
}

static void time_loops(schedule_t *schedule)
{
    uint32_t heads[SCHEDULE_WORDS] = {0};
    for (uint32_t index = 0; index < schedule->count; index++) {
        heads[index] = loop_head(schedule, index);
    }
    /* The shortest come last, and so have the last word. */
    for (uint32_t length = schedule->count; length-- > 0;) {
        for (uint32_t index = length; index + 1 < schedule->count; index++) {
            if (heads[index] == index - length) {
                time_loop(schedule, heads[index], index);
            }
        }
    }
}

static void sum_blocks(schedule_t *schedule)
{
    bool starts[SCHEDULE_WORDS + 2] = {0};
    for (uint32_t index = 0; index < schedule->count; index++) {
        schedule_branch_t branch = branch_at(schedule, index);
        rcpsim_place_t place = schedule_place(schedule, index);
        starts[index] |= (place.label && !place.label_offset) || schedule->loops[index].cycles;
        starts[index + 2] |= branch.branch;
        if (branch.target < schedule->count) {
            starts[branch.target] = true;
        }
    }
    for (uint32_t index = 0, first = 0; index < schedule->count; index++) {
        first = starts[index] ? index : first;
        add_to_span(&schedule->blocks[first], schedule, index);
    }
}

void schedule_make(schedule_t *schedule, const rcpsim_symbols_t *symbols, uint32_t overlay,
                   uint32_t pc)
{
    const rcpsim_overlay_t *home = rcpsim_symbols_overlay(symbols, overlay);
    memset(schedule, 0, sizeof *schedule);
    schedule->symbols = symbols;
    schedule->overlay = overlay;
    schedule->pc = pc & PC_MASK;
    schedule->count = home->size / 4;
    for (uint32_t index = 0; index <= schedule->count; index++) {
        rcpsim_pipeline_prepare(index < schedule->count ? load_be32(home->code + 4 * index) : 0,
                                &schedule->code[index]);
    }
    fall_through(schedule);
    time_loops(schedule);
    sum_blocks(schedule);
}
