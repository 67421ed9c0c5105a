#include "host/analysis/optimize/rewrite.h"

#include <rcpsim/util/bytes.h>

#include <string.h>

enum { ASSEMBLER_TEMPORARY = 1 };

typedef struct {
    FILE *out;
    const source_t *source;
    const rcpsim_optimization_t *result;
    uint32_t first, end;
    bool holds_temporary; /* GNU as has been told that $1 is ours */
} rewrite_state_t;

static uint32_t new_word(const rewrite_state_t *rewriter, uint32_t place)
{
    return load_be32(rewriter->result->text + 4 * place);
}

static uint8_t marks_of(const rewrite_state_t *rewriter, uint32_t word)
{
    return rewriter->source->code->about[word].marks;
}

/* Bit n for each field n of the word now at `place` that names another register than it did. */
static uint32_t renamed_fields(const rewrite_state_t *rewriter, uint32_t place,
                               rsp_field_t fields[RSP_FIELDS_MAX])
{
    rsp_op_t old = code_op(rewriter->source->code, rewriter->result->origins[place]);
    uint32_t renamed = 0;
    for (uint32_t i = rsp_op_fields(&old, fields); i-- > 0;) {
        renamed |= (((old.word ^ new_word(rewriter, place)) >> fields[i].shift & 31) != 0) << i;
    }
    return renamed;
}

static void print_span(FILE *out, const char *line, uint32_t start, uint32_t end)
{
    fprintf(out, "%.*s", (int)(end - start), line + start);
}

static const char *line_end(const char *line)
{
    return strchr(line, '\r') ? "\r\n" : "\n";
}

static void print_statement(const rewrite_state_t *rewriter, uint32_t place)
{
    uint32_t word = rewriter->result->origins[place];
    const source_word_t *own = &rewriter->source->words[word];
    const char *line = source_line(rewriter->source, word);
    rsp_field_t fields[RSP_FIELDS_MAX];
    uint32_t renamed = renamed_fields(rewriter, place, fields), at = own->statement.start;
    bool spelt_out = own->shorthand && (renamed & 3);
    for (uint32_t i = 0; i < RSP_FIELDS_MAX; i++) {
        source_span_t name = own->registers[i];
        if (!(renamed >> i & 1) && !(spelt_out && i < 2)) {
            continue;
        }
        if (spelt_out && i == 1) {
            fputs(", ", rewriter->out);
        } else {
            print_span(rewriter->out, line, at, name.start);
        }
        if (renamed >> i & 1) {
            fprintf(rewriter->out, fields[i].vector ? "$v%02u" : "$%u",
                    new_word(rewriter, place) >> fields[i].shift & 31);
        } else {
            print_span(rewriter->out, line, name.start, name.end);
        }
        at = name.end;
    }
    print_span(rewriter->out, line, at, own->statement.end);
}

/* Authors often set delay slots apart by their indent, which therefore stays with the place. */
static void print_indent(const rewrite_state_t *rewriter, uint32_t place)
{
    const code_t *code = rewriter->source->code;
    uint32_t model = rewriter->result->origins[place];
    if (place > rewriter->first && code_is_branch(code, rewriter->result->origins[place - 1])) {
        model = rewriter->result->origins[place - 1] + 1;
    } else if (model > rewriter->first && code_is_branch(code, model - 1)) {
        model--;
    }
    const char *line = source_line(rewriter->source, model);
    uint32_t labels_end = rewriter->source->words[model].labels_end;
    fprintf(rewriter->out, "%*s", (int)labels_end, "");
    print_span(rewriter->out, line, labels_end, labels_end + strspn(line + labels_end, " \t"));
}

static void hold_temporary(rewrite_state_t *rewriter, bool held, uint32_t word)
{
    const char *end = line_end(source_line(rewriter->source, word));
    if (held && !rewriter->holds_temporary) {
        fprintf(rewriter->out, "\t.set push%s\t.set noat%s", end, end);
    } else if (!held && rewriter->holds_temporary) {
        fprintf(rewriter->out, "\t.set pop%s", end);
    }
    rewriter->holds_temporary = held;
}

/* GNU as warns of any use of $1 while its own macros may need that. */
static void mind_temporary(rewrite_state_t *rewriter, uint32_t place, uint32_t count)
{
    uint32_t word = rewriter->result->origins[place];
    bool held = rewriter->holds_temporary && !(marks_of(rewriter, word + 1) & CODE_GLUED);
    rsp_field_t fields[RSP_FIELDS_MAX];
    uint32_t renamed = count == 1 ? renamed_fields(rewriter, place, fields) : 0;
    for (uint32_t i = 0; i < RSP_FIELDS_MAX && !rewriter->source->armips; i++) {
        held |= (renamed >> i & 1) && !fields[i].vector &&
                (new_word(rewriter, place) >> fields[i].shift & 31) == ASSEMBLER_TEMPORARY;
    }
    hold_temporary(rewriter, held, word);
}

/* The words of the line that starts at `place`, if it can stay whole; else those of a statement. */
static uint32_t words_together(const rewrite_state_t *rewriter, uint32_t place)
{
    const uint32_t *origins = rewriter->result->origins;
    uint32_t word = origins[place], count = 1;
    rsp_field_t fields[RSP_FIELDS_MAX];
    bool whole =
        !(marks_of(rewriter, word) & CODE_SAME_LINE) && !renamed_fields(rewriter, place, fields);
    for (; marks_of(rewriter, word + count) & (CODE_GLUED | CODE_SAME_LINE); count++) {
        whole = whole && place + count < rewriter->end && origins[place + count] == word + count &&
                !renamed_fields(rewriter, place + count, fields);
    }
    return whole ? count : 1;
}

/* The lines above a statement go with it if they hold a comment, and stay where they are if blank.
 */
static void print_lines_above(const rewrite_state_t *rewriter, uint32_t word, bool if_commented)
{
    const source_word_t *own = &rewriter->source->words[word];
    char *const *lines = rewriter->source->files[own->file].lines;
    uint32_t top = word > rewriter->first ? own[-1].line : own->line;
    bool commented = false;
    for (uint32_t i = top; i + 1 < own->line; i++) {
        commented |= lines[i][strspn(lines[i], " \t\r")] != '\0';
    }
    for (uint32_t i = top; i + 1 < own->line && commented == if_commented; i++) {
        fprintf(rewriter->out, "%s\n", lines[i]);
    }
}

void rewrite_change(FILE *out, const source_t *source, const rcpsim_optimization_t *result,
                    const rcpsim_change_t *change)
{
    rewrite_state_t rewriter = {
        out, source, result, change->first_word, change->first_word + change->word_count, false};
    const char *top = source_line(source, rewriter.first);
    uint32_t labels_end = source->words[rewriter.first].labels_end;
    rsp_field_t fields[RSP_FIELDS_MAX];
    bool top_stays = result->origins[rewriter.first] == rewriter.first &&
                     !renamed_fields(&rewriter, rewriter.first, fields);
    if (labels_end) {
        print_span(out, top, 0,
                   top_stays ? source->words[rewriter.first].statement.start : labels_end);
        fputs(top_stays ? "" : line_end(top), out);
    }
    for (uint32_t place = rewriter.first, count; place < rewriter.end; place += count) {
        uint32_t word = result->origins[place];
        count = words_together(&rewriter, place);
        const char *line = source_line(source, word);
        print_lines_above(&rewriter, place, false);
        print_lines_above(&rewriter, word, true);
        mind_temporary(&rewriter, place, count);
        if (!(labels_end && top_stays && word == rewriter.first)) {
            print_indent(&rewriter, place);
        }
        print_statement(&rewriter, place);
        if (marks_of(&rewriter, word + count) & CODE_SAME_LINE) {
            fputs(line_end(line), out);
        } else {
            fprintf(out, "%s\n", line + source->words[word].statement.end);
        }
    }
    hold_temporary(&rewriter, false, rewriter.first);
}
