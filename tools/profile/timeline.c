#include "profile/timeline.h"

#include "profile/pass.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* No result takes longer than this many instructions to arrive. */
enum { LOOK_BACK = 8 };
enum { LEAST_TURNS_TO_FOLD = 3 };

typedef struct {
    const profile_run_t *run;
    const pass_t *pass;
    json_t *rows;
    uint64_t cycle; /* the last one listed */
    uint64_t alone, paired, stalled, waiting;
} builder_t;

static rcpsim_result_t find_start(const profile_run_t *run, const char *label, uint64_t *number,
                                  pass_start_t *start, rcpsim_error_t *error)
{
    const rcpsim_profile_command_t *command = profile_find_command(run->profile, label);
    uint32_t instruction = profile_find_instruction(run, label);
    if (command && command->is_command) {
        *start = (pass_start_t){command, 0, command->count};
        *number = *number == PROFILE_WORST_PASS ? command->worst_number : *number;
    } else if (instruction != RCPSIM_NO_INDEX) {
        *start = (pass_start_t){NULL, instruction,
                                run->profile->instructions[instruction].cost.instructions};
    } else {
        return rcpsim_fail(
            error, RCPSIM_ERROR_ARGUMENT,
            "--timeline: \"%s\" is no label, function, line, IMEM offset or command that ran",
            label);
    }
    if (start->passes == 0) {
        return rcpsim_fail(error, RCPSIM_ERROR_ARGUMENT, "--timeline: \"%s\" never ran", label);
    }
    if (*number == PROFILE_WORST_PASS) {
        return rcpsim_fail(error, RCPSIM_ERROR_ARGUMENT, "--pass worst: \"%s\" is no command",
                           label);
    }
    if (*number > start->passes) {
        return rcpsim_fail(error, RCPSIM_ERROR_ARGUMENT, "--pass: the last through \"%s\" is %s",
                           label, cli_count(start->passes).text);
    }
    return RCPSIM_OK;
}

static rcpsim_place_t place_of(const builder_t *builder, uint32_t pc, uint32_t origin)
{
    rcpsim_place_t place;
    rcpsim_symbols_locate(builder->run->symbols, pc, origin, &place);
    return place;
}

static json_t *add_row(builder_t *builder, const char *kind, uint64_t cycles, const char *text)
{
    json_t *row =
        json_pack("{ss sI sI so}", "kind", kind, "cycle", (json_int_t)builder->cycle + (cycles > 0),
                  "cycles", (json_int_t)cycles, "text", cli_json_text(text));
    json_array_append_new(builder->rows, row);
    builder->cycle += cycles;
    return row;
}

/* The instruction that step `index` waited for, which may be from before the pass. */
static const rcpsim_profile_instruction_t *waited_for(const builder_t *builder, uint32_t index)
{
    const pass_step_t *step = &builder->pass->steps[index];
    uint32_t pc = step->issue.wait_pc;
    uint32_t origin =
        step->origin == RCPSIM_NO_ORIGIN ? step->origin : step->origin - step->issue.pc + pc;
    for (uint32_t back = MIN(index, LOOK_BACK); back > 0; back--) {
        const pass_step_t *earlier = step - back;
        origin = earlier->issue.pc == pc ? earlier->origin : origin;
    }
    const rcpsim_profile_t *profile = builder->run->profile;
    const rcpsim_profile_instruction_t *found = NULL;
    for (uint32_t i = 0; i < profile->instruction_count; i++) {
        const rcpsim_profile_instruction_t *other = &profile->instructions[i];
        if (other->place.pc == pc && other->cost.instructions > 0 &&
            (!found || other->place.origin == origin)) {
            found = other;
        }
    }
    return found;
}

static void add_stall(builder_t *builder, uint32_t index, rcpsim_cause_t cause, uint32_t cycles,
                      bool hidden)
{
    const pass_step_t *step = &builder->pass->steps[index];
    if (cycles == 0) {
        return;
    }
    rcpsim_instruction_t waiter;
    rcpsim_rsp_decode(step->issue.word, &waiter);
    bool partner =
        cause == RCPSIM_CAUSE_VECTOR_WAIT ? step->issue.wait_is_partners : waiter.vector_unit;
    if (partner && index + 1 < builder->pass->count) {
        rcpsim_rsp_decode(step[1].issue.word, &waiter);
    }
    const rcpsim_profile_instruction_t *other = hidden ? NULL : waited_for(builder, index);
    profile_text_t why = profile_wait_text(builder->run->symbols, cause, step->issue.wait_register,
                                           other ? &other->place : NULL, other ? other->word : 0);
    add_row(builder, rcpsim_cause_name(cause), cycles,
            profile_format("%s %s", waiter.mnemonic, why.text).text);
    builder->stalled += cycles;
}

static void add_instruction(builder_t *builder, uint32_t index)
{
    const pass_step_t *step = &builder->pass->steps[index];
    const rcpsim_issue_t *issue = &step->issue;
    if (issue->branch_bubble) {
        add_row(builder, rcpsim_cause_name(RCPSIM_CAUSE_BRANCH_BUBBLE), 1,
                "bubble after a taken branch");
        builder->stalled++;
    }
    add_stall(builder, index, RCPSIM_CAUSE_LOAD_WAIT, issue->load_wait, issue->vector_wait);
    add_stall(builder, index, RCPSIM_CAUSE_VECTOR_WAIT, issue->vector_wait, false);
    add_stall(builder, index, RCPSIM_CAUSE_STORE_AFTER_LOAD, issue->store_wait,
              issue->load_wait || issue->vector_wait);

    bool second = issue->pairing == RCPSIM_PAIRED;
    bool first = index + 1 < builder->pass->count && step[1].issue.pairing == RCPSIM_PAIRED;
    builder->paired += first;
    builder->alone += !first && !second;
    rcpsim_place_t place = place_of(builder, issue->pc, step->origin);
    json_t *row =
        add_row(builder, "instruction", !second, profile_disassembly(issue->word, issue->pc).text);
    cli_json_set_integer(row, "pc", issue->pc);
    if (place.label && place.label_offset == 0) {
        json_object_set_new(row, "label", cli_json_text(place.label));
    }
    if (place.file) {
        json_object_set_new(
            row, "source",
            cli_json_text(profile_format("%s  %s", profile_place_text(&place).text,
                                         profile_source_text(builder->run->symbols, &place).text)
                              .text));
    }
    if (index > 0 && !first && !issue->branch_bubble && !step[-1].polled &&
        step[-1].issue.pairing != RCPSIM_PAIRED) {
        rcpsim_place_t above = place_of(builder, step[-1].issue.pc, step[-1].origin);
        profile_text_t why = profile_pairing_text(builder->run->symbols, issue->pairing, &above,
                                                  step[-1].issue.word, issue->word);
        if (why.text[0]) {
            json_object_set_new(row, "note", cli_json_text(why.text));
        }
    }
}

static void add_loop(builder_t *builder, const pass_step_t *step)
{
    rcpsim_place_t place = place_of(builder, step->issue.pc, step->origin);
    profile_text_t text = profile_format(
        "%s cycles in the loop at %s, which polls %s", cli_count(step->cycles).text,
        profile_place_text(&place).text, rcpsim_register_name(__builtin_ctz(step->polled)));
    add_row(builder, "waiting", step->cycles, text.text);
    builder->waiting += step->cycles;
}

static void add_steps(builder_t *builder, uint32_t first, uint32_t end)
{
    for (uint32_t index = first; index < end; index++) {
        if (builder->pass->steps[index].polled) {
            add_loop(builder, &builder->pass->steps[index]);
        } else {
            add_instruction(builder, index);
        }
    }
}

static bool same_step(const pass_step_t *a, const pass_step_t *b)
{
    return a->issue.pc == b->issue.pc && a->origin == b->origin && a->cycles == b->cycles &&
           a->issue.pairing == b->issue.pairing && a->polled == b->polled;
}

/* How many turns, each of `*length` steps, an inner loop makes in the same way from `first` on. */
static uint32_t count_turns(const pass_t *pass, uint32_t first, uint32_t *length)
{
    const pass_step_t *steps = pass->steps;
    if (!steps[first].issue.branch_bubble) {
        return 0;
    }
    uint32_t end = first + 1;
    while (end < pass->count && steps[end].issue.pc != steps[first].issue.pc) {
        end++;
    }
    *length = end - first;
    while (end < pass->count && same_step(&steps[end], &steps[end - *length])) {
        end++;
    }
    return (end - first) / *length;
}

/* Lists the first turn, and only counts the rest. */
static void add_turns(builder_t *builder, uint32_t first, uint32_t length, uint32_t turns)
{
    uint64_t start = builder->cycle;
    add_steps(builder, first, first + length);
    uint64_t each = builder->cycle - start;
    json_t *rows = builder->rows;
    builder->rows = json_array();
    add_steps(builder, first + length, first + turns * length);
    json_decref(builder->rows);
    builder->rows = rows;
    builder->cycle = start + each;
    add_row(builder, "repeat", each * (turns - 1),
            profile_format("%u more turns like that from %03x, of %s cycles each", turns - 1,
                           builder->pass->steps[first].issue.pc, cli_count(each).text)
                .text);
}

static json_t *build(const profile_run_t *run, const char *label, uint64_t passes,
                     const pass_t *pass)
{
    builder_t builder = {.run = run, .pass = pass, .rows = json_array()};
    for (uint32_t index = 0, length = 0; index < pass->count;) {
        uint32_t turns = count_turns(pass, index, &length);
        if (turns >= LEAST_TURNS_TO_FOLD) {
            add_turns(&builder, index, length, turns);
            index += turns * length;
        } else {
            add_steps(&builder, index, index + 1);
            index++;
        }
    }
    return json_pack("{so sI sI ss sI sI sI sI sI so}", "label", cli_json_text(label), "pass",
                     (json_int_t)pass->number, "passes", (json_int_t)passes, "ending",
                     pass->ending ? pass->ending : "was not reached again", "cycles",
                     (json_int_t)pass->cycles, "issued_alone", (json_int_t)builder.alone, "paired",
                     (json_int_t)builder.paired, "stalled", (json_int_t)builder.stalled, "waiting",
                     (json_int_t)builder.waiting, "rows", builder.rows);
}

rcpsim_result_t profile_timeline(const profile_run_t *run, const char *label, uint64_t number,
                                 json_t **timeline, rcpsim_error_t *error)
{
    pass_start_t start = {0};
    rcpsim_result_t result = find_start(run, label, &number, &start, error);
    if (result != RCPSIM_OK) {
        return result;
    }
    pass_t *pass = profile_allocate(1, sizeof *pass);
    result = pass_record(run, &start, number, pass, error);
    if (result == RCPSIM_OK) {
        *timeline = build(run, label, start.passes, pass);
    }
    free(pass);
    return result;
}

static void print_instruction(const json_t *row)
{
    bool second = profile_integer(row, "cycles") == 0;
    const char *label = profile_string(row, "label");
    const char *source = profile_string(row, "source");
    const char *note = profile_string(row, "note");
    if (label) {
        printf("%14s%s:\n", "", cli_safe(label).text);
    }
    printf("%7s  %03x %c  %-*s%s\n", second ? "" : cli_count(profile_integer(row, "cycle")).text,
           (uint32_t)profile_integer(row, "pc"), second ? '^' : ' ', source ? 31 : 0,
           profile_string(row, "text"), cli_safe(source).text);
    if (note) {
        printf("%18s- %s\n", "", note);
    }
}

void profile_print_timeline(const json_t *timeline)
{
    printf("\nPass %s of %s through %s\n\n  cycle   pc\n",
           cli_count(profile_integer(timeline, "pass")).text,
           cli_count(profile_integer(timeline, "passes")).text,
           cli_safe(profile_string(timeline, "label")).text);
    const json_t *rows = json_object_get(timeline, "rows");
    for (size_t index = 0; index < json_array_size(rows); index++) {
        const json_t *row = json_array_get(rows, index);
        const char *kind = profile_string(row, "kind");
        if (strcmp(kind, "instruction") == 0) {
            print_instruction(row);
            continue;
        }
        bool folded = strcmp(kind, "waiting") == 0 || strcmp(kind, "repeat") == 0;
        for (uint64_t i = 0; i < (folded ? 1 : profile_integer(row, "cycles")); i++) {
            printf("%7s      %c%s%s\n", cli_count(profile_integer(row, "cycle") + i).text,
                   folded ? '.' : '*', i ? "" : "  ",
                   i ? "" : cli_safe(profile_string(row, "text")).text);
        }
    }
    printf("\n%s cycles: %s issued alone, %s paired, %s stalled, %s waiting. Then it %s.\n",
           cli_count(profile_integer(timeline, "cycles")).text,
           cli_count(profile_integer(timeline, "issued_alone")).text,
           cli_count(profile_integer(timeline, "paired")).text,
           cli_count(profile_integer(timeline, "stalled")).text,
           cli_count(profile_integer(timeline, "waiting")).text,
           profile_string(timeline, "ending"));
}
