/* The listing: each instruction with its cost, its source and the reasons for its lost cycles. */
#include "profile/text.h"

#include <string.h>

enum { STALL_MARKS_MAX = 4, NOTE_INDENT = 38, DISASSEMBLY_WIDTH = 30 };

static uint64_t working_runs(const rcpsim_profile_instruction_t *instruction)
{
    uint64_t runs = 0;
    for (size_t pairing = 0; pairing < RCPSIM_PAIRING_COUNT; pairing++) {
        runs += instruction->pairing[pairing];
    }
    return runs;
}

cli_number_t profile_marks(const rcpsim_profile_instruction_t *instruction)
{
    const rcpsim_cost_t *cost = &instruction->cost;
    uint64_t runs = working_runs(instruction);
    uint64_t bubbles = cost->by_cause[RCPSIM_CAUSE_BRANCH_BUBBLE];
    uint64_t stalls = rcpsim_cost_stalls(cost) - bubbles;
    uint64_t paired = instruction->pairing[RCPSIM_PAIRED];
    cli_number_t marks = {""};
    char *next = marks.text;
    if (bubbles > 0) {
        *next++ = '>';
    }
    for (uint64_t mark = 0; mark < STALL_MARKS_MAX && mark * runs < stalls; mark++) {
        *next++ = '*';
    }
    if (paired > 0) {
        *next = paired == runs ? '^' : '~';
    }
    return marks;
}

static void add_note(json_t *notes, const char *text, uint64_t cycles)
{
    json_array_append_new(
        notes, cli_json_text(profile_format("%s (%s cycle%s)", text, cli_count(cycles).text,
                                            cycles == 1 ? "" : "s")
                                 .text));
}

/* The cycles of a waiting loop, if it starts at this instruction. */
static uint64_t loop_cycles(const rcpsim_profile_t *profile, uint32_t first, rcpsim_cause_t cause)
{
    const rcpsim_profile_instruction_t *all = profile->instructions;
    for (uint32_t before = first; before-- > 0 && first - before <= 2;) {
        if (all[before].cost.by_cause[cause] > 0) {
            return 0;
        }
        if (all[before].pairing[RCPSIM_PAIRED] == 0) {
            break;
        }
    }
    uint64_t cycles = 0;
    for (uint32_t index = first; index < profile->instruction_count; index++) {
        bool free_in_pair = index > first && all[index].pairing[RCPSIM_PAIRED] > 0;
        if (all[index].cost.by_cause[cause] == 0 && !free_in_pair) {
            break;
        }
        cycles += all[index].cost.by_cause[cause];
    }
    return cycles;
}

json_t *profile_notes(const profile_run_t *run, uint32_t instruction)
{
    const rcpsim_profile_t *profile = run->profile;
    const rcpsim_profile_instruction_t *own = &profile->instructions[instruction];
    json_t *notes = json_array();
    for (uint32_t i = 0; i < own->stall_count; i++) {
        add_note(notes, profile_stall_text(run, &own->stalls[i]).text, own->stalls[i].cycles);
    }
    for (rcpsim_pairing_t pairing = 0; pairing < RCPSIM_PAIRING_COUNT; pairing++) {
        uint64_t missed = profile_missed_pairs(profile, instruction, pairing);
        if (missed > 0) {
            profile_text_t why = profile_pairing_text(run->symbols, pairing, &own[-1].place,
                                                      own[-1].word, own->word);
            json_array_append_new(notes, cli_json_text(why.text));
        }
    }
    for (rcpsim_cause_t cause = RCPSIM_CAUSE_DMA_WAIT; cause < RCPSIM_CAUSE_COUNT; cause++) {
        uint64_t cycles = loop_cycles(profile, instruction, cause);
        if (cycles > 0) {
            add_note(notes, profile_format("loop: %s", profile_cause_words(cause)).text, cycles);
        }
    }
    return notes;
}

static bool same_line(const rcpsim_place_t *a, const rcpsim_place_t *b)
{
    return a->file && b->file && a->line == b->line && strcmp(a->file, b->file) == 0;
}

static void print_source(const profile_run_t *run, const rcpsim_place_t *place, const char *home)
{
    if (home && strcmp(place->file, home) == 0) {
        printf(" %4u", place->line);
    } else {
        printf(" %s", cli_safe(profile_place_text(place).text).text);
    }
    profile_text_t source = profile_source_text(run->symbols, place);
    printf("%s%s", source.text[0] ? "  " : "", cli_safe(source.text).text);
}

static void print_instruction(const profile_run_t *run, const rcpsim_profile_function_t *function,
                              uint32_t index)
{
    const rcpsim_profile_instruction_t *own = &run->profile->instructions[index];
    const rcpsim_place_t *place = &own->place;
    if (place->label && place->label_offset == 0 && strcmp(place->label, function->name) != 0) {
        printf("%*s%s:\n", NOTE_INDENT - 4, "", cli_safe(place->label).text);
    }
    if (own->cost.instructions == 0) {
        printf("%11s %6s %10s", "", "", "-");
    } else {
        printf("%11s %6.1f %10s", cli_count(own->cost.cycles).text,
               cli_percent(own->cost.cycles, run->profile->total.cycles),
               cli_count(own->cost.instructions).text);
    }
    bool shows_source =
        place->file && (index == function->first_instruction || !same_line(place, &own[-1].place));
    printf("  %03x %5s %-*s", place->pc, profile_marks(own).text,
           shows_source ? DISASSEMBLY_WIDTH : 0, profile_disassembly(own->word, place->pc).text);
    if (shows_source) {
        print_source(run, place,
                     run->profile->instructions[function->first_instruction].place.file);
    }
    putchar('\n');
    json_t *notes = profile_notes(run, index);
    for (size_t i = 0; i < json_array_size(notes); i++) {
        printf("%*s    - %s\n", NOTE_INDENT, "",
               cli_safe(json_string_value(json_array_get(notes, i))).text);
    }
    json_decref(notes);
}

static void print_function(const profile_run_t *run, const rcpsim_profile_function_t *function)
{
    const rcpsim_profile_t *profile = run->profile;
    const rcpsim_cost_t *cost = &function->cost;
    const char *file = profile->instructions[function->first_instruction].place.file;
    printf("\n%s in %s", cli_safe(function->name).text,
           cli_safe(profile->overlays[function->overlay].name).text);
    if (file) {
        printf(", %s", cli_safe(file).text);
    }
    printf(": %s cycles (%.1f%%), %s stalled, %s waiting\n", cli_count(cost->cycles).text,
           cli_percent(cost->cycles, profile->total.cycles),
           cli_count(rcpsim_cost_stalls(cost)).text, cli_count(rcpsim_cost_waits(cost)).text);
    puts("     cycles      %       runs   pc");
    for (uint32_t i = 0; i < function->instruction_count; i++) {
        print_instruction(run, function, function->first_instruction + i);
    }
}

void profile_print_listing(const profile_run_t *run, const bool *functions)
{
    const rcpsim_profile_t *profile = run->profile;
    puts("\n^ paired with the line above   ~ in some runs   * stall cycle   > branch bubble");
    for (uint32_t index = 0; index < profile->function_count; index++) {
        if (functions ? functions[index] : profile->functions[index].cost.instructions > 0) {
            print_function(run, &profile->functions[index]);
        }
    }
    if (!functions) {
        profile_print_table(run, PROFILE_UNRUN, SIZE_MAX);
    }
}
