#include "host/analysis/optimize/syntax.h"

#include <rcpsim/util/array.h>

#include <ctype.h>
#include <strings.h>

#define BLANKS " \t\r"

static bool is_name_letter(char letter)
{
    return isalnum((uint8_t)letter) || (letter && strchr("_$@", letter));
}

static bool is_one_of(const char *text, size_t length, const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (strlen(names[i]) == length && strncasecmp(text, names[i], length) == 0) {
            return true;
        }
    }
    return false;
}

static uint32_t comment_start(const char *line, bool armips)
{
    uint32_t at = 0;
    while (line[at] && line[at] != (armips ? ';' : '#') &&
           !(line[at] == '/' && (line[at + 1] == '/' || line[at + 1] == '*'))) {
        at++;
    }
    return at;
}

static uint32_t labels_end(const char *line)
{
    uint32_t end = 0;
    for (;;) {
        uint32_t start = end + (uint32_t)strspn(line + end, BLANKS), at = start;
        while (is_name_letter(line[at]) || line[at] == '.') {
            at++;
        }
        if (at == start || line[at] != ':' || line[at + 1] == ':') {
            return end;
        }
        end = at + 1;
    }
}

static bool runs_on(const char *line, uint32_t comment)
{
    const char *rest = line + comment, *last = strrchr(line, '\\');
    const char *close = strncmp(rest, "/*", 2) ? rest + strlen(rest) : strstr(rest + 2, "*/");
    close += close && *close ? 2 : 0;
    return !close || close[strspn(close, BLANKS)] || (last && !last[1 + strspn(last + 1, BLANKS)]);
}

static bool names_own_address(const char *line, source_span_t span)
{
    for (uint32_t at = span.start + 1; at < span.end; at++) {
        if ((line[at] == '.' && !is_name_letter(line[at - 1]) && !is_name_letter(line[at + 1])) ||
            strncasecmp(line + at, "org(", 4) == 0) {
            return true;
        }
    }
    return false;
}

syntax_line_t syntax_split(const char *line, bool armips)
{
    const char *separator = armips ? "::" : ";";
    syntax_line_t split = {.labels_end = labels_end(line),
                           .comment_start = comment_start(line, armips)};
    split.awkward = runs_on(line, split.comment_start);
    for (uint32_t at = split.labels_end; at < split.comment_start;) {
        const char *next = strstr(line + at, separator);
        uint32_t stop = next && next < line + split.comment_start ? (uint32_t)(next - line)
                                                                  : split.comment_start;
        source_span_t span = {at + (uint32_t)strspn(line + at, BLANKS), stop};
        while (span.end > span.start && isspace((uint8_t)line[span.end - 1])) {
            span.end--;
        }
        if (span.end > span.start) {
            split.awkward |= split.count == SYNTAX_STATEMENTS_MAX ||
                             names_own_address(line, span) || labels_end(line + span.start);
            split.count -= split.count == SYNTAX_STATEMENTS_MAX;
            split.statements[split.count++] = span;
        }
        at = stop + (uint32_t)strlen(separator);
    }
    return split;
}

bool syntax_is_idle(const char *line, bool armips)
{
    static const char *const PREPROCESSOR[] = {"define", "undef", "include", "if",   "ifdef",
                                               "ifndef", "elif",  "else",    "endif"};
    syntax_line_t split = syntax_split(line, armips);
    const char *word = line + split.comment_start;
    if (*word == '#') {
        word += 1 + strspn(word + 1, BLANKS);
        split.awkward |= is_one_of(word, strspn(word, "abcdefghijklmnopqrstuvwxyz"), PREPROCESSOR,
                                   COUNT_OF(PREPROCESSOR));
    }
    return !split.count && !split.labels_end && !split.awkward;
}

static bool is_mnemonic(const char *text, size_t length)
{
    for (rsp_op_t op = {0}; op.opcode < OP_COUNT; op.opcode++) {
        const char *mnemonic = rsp_op_definition(&op)->mnemonic;
        if (mnemonic && is_one_of(text, length, &mnemonic, 1)) {
            return true;
        }
    }
    return false;
}

syntax_kind_t syntax_kind(const char *line, source_span_t statement, const rsp_op_t *op)
{
    static const char *const ALIASES[] = {"move", "li",  "la", "not",  "neg",
                                          "negu", "nop", "b",  "beqz", "bnez"};
    const char *text = line + statement.start, *mnemonic = rsp_op_definition(op)->mnemonic;
    size_t length = strcspn(text, BLANKS ";:#/");
    if (*text == '.') {
        return SYNTAX_DIRECTIVE;
    }
    if (is_one_of(text, length, ALIASES, COUNT_OF(ALIASES))) {
        bool nop = strncasecmp(text, "nop", 3) == 0;
        return op->opcode >= OP_COP0 || (nop && op->word) ? SYNTAX_MISMATCHED : SYNTAX_PLAIN;
    }
    if (!is_mnemonic(text, length)) {
        return SYNTAX_MACRO;
    }
    /* Assemblers pick the form that suits the operands: addi for add or sub, jr for j. */
    bool related = op->opcode < OP_COP0 &&
                   (strncasecmp(text, mnemonic, length < 3 ? length : 3) == 0 ||
                    (strncasecmp(text, "sub", 3) == 0 && strncmp(mnemonic, "addi", 4) == 0));
    return related || is_one_of(text, length, &mnemonic, 1) ? SYNTAX_PLAIN : SYNTAX_MISMATCHED;
}

source_span_t syntax_next_name(const char *line, source_span_t *rest)
{
    while (rest->start < rest->end) {
        source_span_t name = {rest->start, rest->start};
        while (name.end < rest->end && is_name_letter(line[name.end])) {
            name.end++;
        }
        rest->start = name.end + (name.end == name.start);
        bool qualified = name.start > 0 && strchr(".%", line[name.start - 1]);
        if (name.end > name.start && !qualified && !isdigit((uint8_t)line[name.start])) {
            return name;
        }
    }
    return (source_span_t){0};
}
