#include "host/analysis/optimize/source.h"

#include "host/analysis/optimize/syntax.h"

#include <rcpsim/file.h>
#include <rcpsim/util/array.h>
#include <rcpsim/util/map.h>
#include <rcpsim/util/try.h>

enum { SOURCE_BYTES_MAX = 16 << 20, LONGEST_SMALL_MACRO = 2 };

const char *source_line(const source_t *source, uint32_t word)
{
    return source->files[source->words[word].file].lines[source->words[word].line - 1];
}

static bool add_line(source_file_t *file, const char *text, size_t length)
{
    if (!array_grow(&file->lines, file->count, sizeof *file->lines)) {
        return false;
    }
    file->lines[file->count] = strndup(text, length);
    return file->lines[file->count++] != NULL;
}

/* A patch needs the bytes as they are, line ends and all. A file that is not there has no lines. */
static bool read_lines(source_file_t *file, const rcpsim_symbols_t *symbols)
{
    bool fits = true;
    uint8_t *bytes = NULL;
    size_t size = 0;
    file->path = rcpsim_symbols_source_path(symbols, file->name);
    for (const char *line; !file->path && fits &&
                           (line = rcpsim_symbols_source(symbols, file->name, file->count + 1));) {
        fits = add_line(file, line, strlen(line));
    }
    if (file->path &&
        rcpsim_file_read(file->path, SOURCE_BYTES_MAX, &bytes, &size, NULL) == RCPSIM_OK) {
        for (size_t at = 0, length; fits && at < size; at += length + 1) {
            length = strcspn((char *)bytes + at, "\n");
            fits = add_line(file, (char *)bytes + at, length);
            file->ends_unfinished = at + length == size;
        }
        free(bytes);
    }
    return fits;
}

static bool find_file(source_t *source, const char *name, uint32_t *index)
{
    for (*index = 0; *index < source->file_count; ++*index) {
        if (strcmp(source->files[*index].name, name) == 0) {
            return true;
        }
    }
    if (!array_grow(&source->files, source->file_count, sizeof *source->files)) {
        return false;
    }
    source->files[source->file_count++] = (source_file_t){.name = name};
    return read_lines(&source->files[*index], source->code->symbols);
}

static bool same_line(const source_word_t *a, const source_word_t *b)
{
    return a->line && a->line == b->line && a->file == b->file;
}

/* Gives each word its line, unless the line was assembled more than once. */
static bool find_lines(source_t *source)
{
    const code_t *code = source->code;
    map_t uses = {0};
    bool fits = true;
    for (uint32_t word = 0; fits && word < code->program.word_count; word++) {
        source_word_t *own = &source->words[word];
        rcpsim_place_t place = {0};
        if (code->about[word].section != CODE_NO_WORD) {
            place = code_place(code, word);
        }
        if (!place.file || !(fits = find_file(source, place.file, &own->file))) {
            continue;
        }
        const source_file_t *file = &source->files[own->file];
        own->line = place.line + file->ends_unfinished <= file->count ? place.line : 0;
        uint32_t count = 0;
        map_get(&uses, (uint64_t)own->file << 32 | own->line, &count);
        fits = map_put(&uses, (uint64_t)own->file << 32 | own->line,
                       count + (word == 0 || !same_line(own, own - 1)));
    }
    for (source_word_t *own = source->words; own < source->words + code->program.word_count;
         own++) {
        uint32_t count = 0;
        map_get(&uses, (uint64_t)own->file << 32 | own->line, &count);
        own->line = count == 1 ? own->line : 0;
    }
    free(uses.slots);
    return fits;
}

/* Shares out a line's statements among the `count` words that it made. False if it cannot move. */
static bool read_line(source_t *source, code_t *code, uint32_t first, uint32_t count)
{
    const char *line = source_line(source, first);
    syntax_line_t split = syntax_split(line, source->armips);
    bool one_each = split.count == count;
    /* Padding for alignment counts with the line before. */
    if (split.count == 0 || split.awkward ||
        (!one_each && !code->program.words[first + count - 1])) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        source_word_t *own = &source->words[first + i];
        rsp_op_t op = code_op(code, first + i);
        own->labels_end = split.labels_end;
        own->statement = one_each ? split.statements[i]
                                  : (source_span_t){split.statements[0].start,
                                                    split.statements[split.count - 1].end};
        syntax_kind_t kind = syntax_kind(line, own->statement, &op);
        if (kind == SYNTAX_DIRECTIVE || (kind == SYNTAX_MISMATCHED && one_each) ||
            (kind == SYNTAX_MACRO && one_each && count > 1)) {
            return false;
        }
        code->about[first + i].marks |= i == 0 ? 0 : one_each ? CODE_SAME_LINE : CODE_GLUED;
    }
    return true;
}

/* GNU as gives no line to what a macro emits as data, so that counts with the line before. Hands
 * such words, from the last of a line's `*count` on, to the statements that plainly made them.
 * False if the line may still hold another's. */
static bool hand_on_words(source_t *source, uint32_t first, uint32_t *count)
{
    source_word_t *words = source->words + first;
    const source_word_t *next = words + *count;
    const source_file_t *file = &source->files[words->file];
    uint32_t end = next->line > words->line && next->file == words->file ? next->line : 0;
    for (uint32_t line = end - 1; end && line > words->line && *count > 1; line--) {
        const char *text = file->lines[line - 1];
        syntax_line_t split = syntax_split(text, source->armips);
        rsp_op_t op = code_op(source->code, first + *count - 1);
        if (split.count == 1 && op.opcode >= OP_COP0 &&
            syntax_kind(text, split.statements[0], &op) == SYNTAX_PLAIN) {
            words[--*count].line = line;
        } else if (!syntax_is_idle(text + split.labels_end, source->armips)) {
            return false;
        }
    }
    return end || *count == 1;
}

static void read_statements(source_t *source, code_t *code)
{
    for (uint32_t first = 0, count; first < code->program.word_count; first += count) {
        source_word_t *words = source->words + first;
        for (count = 1; same_line(words, words + count); count++) {
        }
        if (!words->line || !(source->armips || hand_on_words(source, first, &count)) ||
            !read_line(source, code, first, count)) {
            memset(words, 0, count * sizeof *words);
        }
    }
}

/* Whether only comments lie between a word's statement and that of the word before. */
static bool follows_plainly(const source_t *source, uint32_t word)
{
    const source_word_t *own = &source->words[word], *before = own - 1;
    if (same_line(own, before)) {
        return true;
    }
    if (!before->line || own->file != before->file || own->line < before->line || own->labels_end) {
        return false;
    }
    for (uint32_t line = before->line + 1; line < own->line; line++) {
        if (!syntax_is_idle(source->files[own->file].lines[line - 1], source->armips)) {
            return false;
        }
    }
    return true;
}

static bool is_mostly_macros(const source_t *source, uint32_t first, uint32_t end)
{
    uint32_t hidden = 0, statement_words = 0;
    for (uint32_t word = first; word < end; word++) {
        statement_words = source->code->about[word].marks & CODE_GLUED ? statement_words + 1 : 1;
        hidden += !source->words[word].line || statement_words > LONGEST_SMALL_MACRO;
    }
    return 2 * hidden >= end - first;
}

static void mark_stretch(const source_t *source, code_t *code, uint32_t first, uint32_t end)
{
    bool listed = is_mostly_macros(source, first, end);
    for (uint32_t word = first; word < end; word++) {
        uint8_t *marks = &code->about[word].marks;
        if (listed) {
            *marks =
                (word > first ? *marks & ~(CODE_GLUED | CODE_SAME_LINE) : *marks) | CODE_UNSOURCED;
        } else if (!source->words[word].line) {
            *marks |= CODE_FROZEN;
        } else if (word > first && !follows_plainly(source, word)) {
            *marks |= CODE_CUT;
        }
    }
}

static bool is_plain(const source_t *source, uint32_t word)
{
    const code_word_t *about = &source->code->about[word];
    rsp_op_t op = code_op(source->code, word);
    return source->words[word].line && !((about[0].marks | about[1].marks) & CODE_GLUED) &&
           syntax_kind(source_line(source, word), source->words[word].statement, &op) ==
               SYNTAX_PLAIN;
}

static source_span_t operands_of(const source_t *source, uint32_t word)
{
    source_span_t rest = source->words[word].statement;
    syntax_next_name(source_line(source, word), &rest);
    return rest;
}

static uint32_t register_in(const rsp_op_t *op, rsp_field_t field)
{
    return (op->word >> field.shift & 31) + (field.vector ? 32 : 0);
}

/* Whether a statement from `first` up to `end` shows, by writing to it, that `name` is register
 * `number`. No directive lies among them that could give a name another meaning. */
static bool names_register(const source_t *source, uint32_t first, uint32_t end, const char *name,
                           size_t length, uint32_t number)
{
    for (uint32_t word = first; word < end; word++) {
        rsp_op_t op = code_op(source->code, word);
        rsp_field_t fields[RSP_FIELDS_MAX];
        if (rsp_op_fields(&op, fields) && fields->written && register_in(&op, *fields) == number &&
            op.opcode != OP_JALR && is_plain(source, word)) {
            const char *line = source_line(source, word);
            source_span_t rest = operands_of(source, word), own = syntax_next_name(line, &rest);
            if (own.end - own.start == length && memcmp(line + own.start, name, length) == 0) {
                return true;
            }
        }
    }
    return false;
}

/* A name may stand for a lane of a register, which would be lost with it. */
static bool hides_element(const rsp_op_t *op, rsp_field_t field, char after_name)
{
    enum { VT_SHIFT = 16 };
    bool single_lane = rsp_op_definition(op)->traits & IS_SINGLE_LANE;
    bool has_element =
        !rsp_op_on_vector_unit(op) || field.shift == VT_SHIFT ? op->element : single_lane;
    return field.vector && has_element && after_name != '.' && after_name != '[';
}

/* Finds where a statement names the register of one of its fields. */
static bool find_name(source_t *source, uint32_t first, uint32_t end, uint32_t word, uint32_t field)
{
    source_word_t *own = &source->words[word];
    const char *line = source_line(source, word);
    rsp_op_t op = code_op(source->code, word);
    rsp_field_t fields[RSP_FIELDS_MAX];
    uint32_t count = rsp_op_fields(&op, fields), number = register_in(&op, fields[field]);
    uint32_t uses = 0, rank = 0, found = 0, commas = 0;
    for (uint32_t i = 0; i < count; i++) {
        uses += register_in(&op, fields[i]) == number;
        rank += i < field && register_in(&op, fields[i]) == number;
    }
    source_span_t names[RSP_FIELDS_MAX + 1] = {{0}}, rest = operands_of(source, word);
    for (uint32_t at = rest.start; at < rest.end; at++) {
        commas += line[at] == ',';
    }
    for (source_span_t name; found <= uses && (name = syntax_next_name(line, &rest)).end;) {
        if (names_register(source, first, end, line + name.start, name.end - name.start, number)) {
            names[found++] = name;
        }
    }
    bool computes =
        op.opcode < OP_COP0 && !(rsp_op_definition(&op)->traits & (IS_LOAD | IS_BRANCH));
    bool shorthand = computes && fields->written && found > 0 && found + 1 == uses && commas < 2 &&
                     register_in(&op, fields[0]) == number &&
                     register_in(&op, fields[1]) == number &&
                     strncmp(line + own->statement.start, "move", 4) != 0;
    if (found != uses && !shorthand) {
        return false;
    }
    own->shorthand |= shorthand;
    own->registers[field] = names[rank - (shorthand && rank > 0)];
    return !hides_element(&op, fields[field], line[own->registers[field].end]);
}

static void find_names(source_t *source, code_t *code, uint32_t first, uint32_t end)
{
    for (uint32_t word = first; word < end; word++) {
        rsp_op_t op = code_op(code, word);
        rsp_field_t fields[RSP_FIELDS_MAX];
        bool plain = is_plain(source, word);
        for (uint32_t i = rsp_op_fields(&op, fields); i-- > 0;) {
            if (!plain || !find_name(source, first, end, word, i)) {
                code->about[word].fixed_fields |= 1 << i;
            }
        }
    }
}

rcpsim_result_t source_open(source_t *source, code_t *code, rcpsim_error_t *error)
{
    size_t unused;
    uint32_t count = code->program.word_count;
    *source = (source_t){.code = code,
                         .armips = !rcpsim_ucode_elf(code->ucode, &unused),
                         .words = calloc(count + 1, sizeof *source->words)};
    if (!source->words || !find_lines(source)) {
        return NO_MEMORY(error);
    }
    read_statements(source, code);
    for (uint32_t first = 0, end; first < count; first = end) {
        for (end = first + 1; end < count && !code->program.entries[end]; end++) {
        }
        mark_stretch(source, code, first, end);
    }
    for (uint32_t first = 0, end; first < count; first = end) {
        for (end = first + 1; end < count && !code->program.entries[end] &&
                              !(code->about[end].marks & CODE_CUT) && source->words[end].line;
             end++) {
        }
        if (!(code->about[first].marks & CODE_UNSOURCED)) {
            find_names(source, code, first, end);
        }
    }
    return RCPSIM_OK;
}

void source_close(source_t *source)
{
    for (source_file_t *file = source->files; source->file_count > 0;
         source->file_count--, file++) {
        for (uint32_t i = 0; i < file->count; i++) {
            free(file->lines[i]);
        }
        free(file->lines);
    }
    free(source->files);
    free(source->words);
}
