#include "disasm/notes.h"

#include "profile/run.h"

#include <rcpsim/isa.h>

#include <string.h>

typedef struct {
    profile_text_t lines[2];
    size_t count;
} notes_reasons_t;

static const char *plural(uint32_t count)
{
    return count == 1 ? "" : "s";
}

/* A pair waits as one, but the wait is told with the member that needed it. */
static const rcpsim_issue_t *own_wait(const schedule_t *schedule, uint32_t index)
{
    const rcpsim_issue_t *issue = &schedule->issues[index];
    bool second = issue->pairing == RCPSIM_PAIRED;
    issue -= second;
    return schedule_stalls(issue) && issue->wait_is_partners == second ? issue : NULL;
}

static profile_text_t wait_text(const schedule_t *schedule, const rcpsim_issue_t *issue)
{
    uint32_t other = ((issue->wait_pc - schedule->pc) % RCPSIM_SP_MEMORY_SIZE) / 4;
    rcpsim_place_t place = schedule_place(schedule, other);
    rcpsim_cause_t cause = issue->vector_wait ? RCPSIM_CAUSE_VECTOR_WAIT
                           : issue->load_wait ? RCPSIM_CAUSE_LOAD_WAIT
                                              : RCPSIM_CAUSE_STORE_AFTER_LOAD;
    uint32_t cycles = schedule_stalls(issue);
    return profile_format("%s (%u cycle%s)",
                          profile_wait_text(schedule->symbols, cause, issue->wait_register, &place,
                                            schedule->code[other].word)
                              .text,
                          cycles, plural(cycles));
}

static notes_reasons_t reasons_of(const schedule_t *schedule, uint32_t index)
{
    notes_reasons_t reasons = {0};
    const rcpsim_issue_t *wait = own_wait(schedule, index), *issue = &schedule->issues[index];
    if (wait) {
        reasons.lines[reasons.count++] = wait_text(schedule, wait);
    }
    if (index > 0 && issue->pairing >= RCPSIM_UNPAIRED_ODD_TARGET) {
        rcpsim_place_t above = schedule_place(schedule, index - 1);
        reasons.lines[reasons.count++] = profile_pairing_text(schedule->symbols, issue->pairing,
                                                              &above, issue[-1].word, issue->word);
    }
    return reasons;
}

static profile_text_t span_text(const schedule_span_t *span, const char *unit)
{
    return profile_format("%u cycle%s%s: %u instruction%s, %u pair%s, %u stall%s", span->cycles,
                          plural(span->cycles), unit, span->instructions,
                          plural(span->instructions), span->pairs, plural(span->pairs),
                          span->stalls, plural(span->stalls));
}

static profile_text_t loop_text(const schedule_t *schedule, const schedule_span_t *loop)
{
    rcpsim_place_t end = schedule_place(schedule, loop->last);
    return profile_format("loop to %s, %s; lower bound %u", profile_place_text(&end).text,
                          span_text(loop, loop->calls ? " a turn and its calls" : " a turn").text,
                          loop->bound);
}

void notes_print_spans(const schedule_t *schedule, uint32_t index)
{
    if (schedule->loops[index].instructions) {
        printf("  # %s\n", cli_safe(loop_text(schedule, &schedule->loops[index]).text).text);
    }
    if (schedule->blocks[index].instructions) {
        printf("  # block, %s\n", span_text(&schedule->blocks[index], "").text);
    }
}

cli_number_t notes_marks(const schedule_t *schedule, uint32_t index)
{
    const rcpsim_issue_t *issue = &schedule->issues[index], *wait = own_wait(schedule, index);
    cli_number_t marks;
    snprintf(marks.text, sizeof marks.text, "%s%.*s%s", issue->branch_bubble ? ">" : "",
             wait ? (int)schedule_stalls(wait) : 0, "*****",
             issue->pairing == RCPSIM_PAIRED ? "^" : "");
    return marks;
}

void notes_print_reasons(const schedule_t *schedule, uint32_t index)
{
    notes_reasons_t reasons = reasons_of(schedule, index);
    for (size_t i = 0; i < reasons.count; i++) {
        printf("%26s# %s\n", "", cli_safe(reasons.lines[i].text).text);
    }
}

static void print_note(const rcpsim_place_t *place, const char *subject, const char *text)
{
    if (place->file) {
        printf("%s:%u", cli_safe(place->file).text, place->line);
    } else {
        printf("%s:0x%03x", cli_safe(place->overlay_name).text, place->pc);
    }
    printf(": note: %s%s%s\n", subject, *subject ? " " : "", cli_safe(text).text);
}

void notes_print_for_editor(const schedule_t *schedule, uint32_t index)
{
    rcpsim_place_t place = schedule_place(schedule, index);
    if (schedule->loops[index].instructions) {
        print_note(&place, "", loop_text(schedule, &schedule->loops[index]).text);
    }
    if (schedule->blocks[index].instructions) {
        print_note(&place, "block,", span_text(&schedule->blocks[index], "").text);
    }
    rcpsim_instruction_t decoded;
    rcpsim_rsp_decode(schedule->code[index].word, &decoded);
    notes_reasons_t reasons = reasons_of(schedule, index);
    for (size_t i = 0; i < reasons.count; i++) {
        print_note(&place, decoded.mnemonic, reasons.lines[i].text);
    }
}

static json_t *span_json(const schedule_t *schedule, const schedule_span_t *span)
{
    return json_pack("{si si si si si}", "last_pc", (int)schedule_place(schedule, span->last).pc,
                     "cycles", (int)span->cycles, "instructions", (int)span->instructions, "pairs",
                     (int)span->pairs, "stalls", (int)span->stalls);
}

void notes_add_json(const schedule_t *schedule, uint32_t index, json_t *row)
{
    const rcpsim_issue_t *issue = &schedule->issues[index], *wait = own_wait(schedule, index);
    notes_reasons_t reasons = reasons_of(schedule, index);
    json_t *notes = json_array();
    for (size_t i = 0; i < reasons.count; i++) {
        json_array_append_new(notes, cli_json_text(reasons.lines[i].text));
    }
    json_object_set_new(row, "timing",
                        json_pack("{sb sb si so}", "paired", issue->pairing == RCPSIM_PAIRED,
                                  "bubble", issue->branch_bubble, "stalls",
                                  wait ? (int)schedule_stalls(wait) : 0, "notes", notes));
    if (schedule->blocks[index].instructions) {
        json_object_set_new(row, "block", span_json(schedule, &schedule->blocks[index]));
    }
    const schedule_span_t *loop = &schedule->loops[index];
    if (loop->instructions) {
        json_t *object = span_json(schedule, loop);
        cli_json_set_integer(object, "lower_bound", loop->bound);
        json_object_set_new(object, "calls", json_boolean(loop->calls));
        json_object_set_new(row, "loop", object);
    }
}
