/* Finds register aliases by reading the source in the assembler's order.
 *
 * Conditions are not worked out, since the build's flags are not known. A name that is defined
 * under one may be any of several registers, and the instructions that use it then tell which. They
 * also rule out a name whose source has changed since the build. */
#include "host/formats/aliases.h"
#include "host/formats/sources.h"

#include <rcpsim/util/bytes.h>

#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <strings.h>
#include <sys/param.h>

enum { MOST_ALIASES = 8192, MOST_FILES = 256, MOST_NESTING = 16, MOST_OPERANDS = 4, VECTORS = 32 };

#define NO_FILE SIZE_MAX
#define LAST_ORDER (UINT32_MAX - 1)

typedef struct alias_file {
    char *name;
    text_t text;
    uint32_t *orders; /* of each line, once it is walked; 0 inside a macro */
    bool included, walked;
} alias_file_t;

typedef struct {
    aliases_t *aliases;
    const rcpsim_ucode_t *ucode;
    const aliases_t *first_pass; /* for armips, where a name may be used above its definition */
    uint32_t order;
    int conditions, macros; /* how many are open */
} alias_reader_t;

static bool is_name_letter(char letter)
{
    return isalnum((uint8_t)letter) || (letter && strchr("_$@", letter));
}

bool aliases_next_name(const char **text, char name[LIMIT_NAME_BYTES + 1])
{
    for (const char *at = *text; *at;) {
        const char *start = at;
        at += *at == '.' || *at == '%' || *at == '\\'; /* a suffix, an operator or a parameter */
        while (is_name_letter(*at)) {
            at++;
        }
        if (is_name_letter(*start) && !isdigit((uint8_t)*start)) {
            snprintf(name, LIMIT_NAME_BYTES + 1, "%.*s", (int)(at - start), start);
            *text = at;
            return true;
        }
        at += at == start;
    }
    return false;
}

bool aliases_same_name(const aliases_t *aliases, const char *one, const char *other)
{
    return (aliases->armips ? strcasecmp : strcmp)(one, other) == 0;
}

alias_t *aliases_at(const aliases_t *aliases, const char *name, uint32_t order)
{
    for (size_t i = aliases->count; i-- > 0;) {
        alias_t *alias = &aliases->items[i];
        if (alias->from <= order && order < alias->until &&
            aliases_same_name(aliases, alias->name, name)) {
            return alias;
        }
    }
    return NULL;
}

bool aliases_with_suffix(uint32_t index, int32_t lane, const char *suffix,
                         rcpsim_named_register_t *found)
{
    char text[LIMIT_NAME_BYTES];
    char own[16] = "";
    if (lane != ALIAS_WHOLE) {
        snprintf(own, sizeof own, ".e%d", lane);
    }
    snprintf(text, sizeof text, "%s%s%s", rcpsim_rsp_register_name(index), own, suffix);
    return rcpsim_rsp_register_find(text, found);
}

/* Empty unless it is a scalar or vector register. */
static alias_t meaning_of(const rcpsim_named_register_t *named)
{
    bool vector = named->bank == RCPSIM_BANK_ROW && named->index < VECTORS;
    return (alias_t){.registers = vector ? 1ULL << (VECTORS + named->index)
                                  : named->bank == RCPSIM_BANK_SCALAR ? 1ULL << named->index
                                                                      : 0,
                     .lane = named->lane_count == 1 ? (int32_t)named->first_lane : ALIAS_WHOLE};
}

static alias_t resolve(const alias_reader_t *reader, const char *target)
{
    char base[LIMIT_NAME_BYTES + 1];
    size_t length = strcspn(target, ".[");
    snprintf(base, sizeof base, "%.*s", (int)length, target);
    rcpsim_named_register_t named;
    alias_t other = {0};
    const alias_t *earlier = aliases_at(reader->aliases, base, reader->order);
    if (!earlier && reader->first_pass) {
        earlier = aliases_at(reader->first_pass, base, LAST_ORDER);
    }
    if (earlier) {
        other = *earlier;
    } else if (rcpsim_rsp_register_find(base, &named)) {
        other = meaning_of(&named);
        other.registers |= named.ambiguous ? 1ULL << (VECTORS + (base[2] - '0')) : 0;
    }
    alias_t meaning = {.lane = ALIAS_WHOLE};
    for (uint32_t index = 0; index < 2 * VECTORS; index++) {
        if (other.registers >> index & 1 &&
            aliases_with_suffix(index, other.lane, target + length, &named)) {
            meaning.registers |= 1ULL << index;
            meaning.lane = meaning_of(&named).lane;
        }
    }
    return meaning;
}

/* A `target` that is no register ends the name. */
static void define(alias_reader_t *reader, const char *name, const char *target)
{
    aliases_t *aliases = reader->aliases;
    alias_t alias = resolve(reader, target);
    alias_t *earlier = aliases_at(aliases, name, reader->order);
    if (earlier) {
        earlier->until = reader->order;
        if (reader->conditions > 0 && alias.registers) {
            alias.registers =
                alias.lane == earlier->lane ? alias.registers | earlier->registers : 0;
        }
    }
    /* libdragon names the coprocessors' registers by the same $N. */
    bool is_taken = rcpsim_rsp_register_find(name, &(rcpsim_named_register_t){0}) ||
                    (strncmp(name, "COP", 3) == 0 && isdigit((uint8_t)name[3]));
    if (alias.registers && !is_taken && aliases->count < MOST_ALIASES &&
        array_grow(&aliases->items, aliases->count, sizeof alias) && (alias.name = strdup(name))) {
        alias.from = reader->order;
        alias.until = UINT32_MAX;
        aliases->items[aliases->count++] = alias;
    }
}

static bool is_word(const char *word, const char *expected)
{
    return strcasecmp(word, expected) == 0;
}

static void read_statement(alias_reader_t *reader, const char *line)
{
    char word[4][LIMIT_NAME_BYTES + 1] = {""};
    int count = sscanf(line, " %255[^, \t]%*[, \t]%255[^, \t]%*[, \t]%255s %255s", word[0], word[1],
                       word[2], word[3]);
    const char *target = count == 3 ? word[2] : "";
    bool directive = word[0][0] == '.' || word[0][0] == '#';
    if (directive && strncasecmp(word[0] + 1, "if", 2) == 0) {
        reader->conditions++;
    } else if (directive && is_word(word[0] + 1, "endif")) {
        reader->conditions -= reader->conditions > 0;
    } else if (is_word(word[0], ".macro")) {
        reader->macros++;
    } else if (is_word(word[0], ".endm") || is_word(word[0], ".endmacro")) {
        reader->macros -= reader->macros > 0;
    } else if (is_word(word[0], "#define") || is_word(word[0], "#undef") ||
               (!reader->macros && is_word(word[0], "lane"))) {
        define(reader, word[1], target);
    } else if (reader->macros > 0) {
        return;
    } else if (is_word(word[1], "equ")) {
        define(reader, word[0], target);
    } else if (is_word(word[0], "scalar") || is_word(word[0], "vector")) {
        uint32_t number;
        bool known = text_number(target, &number) && number < VECTORS;
        uint32_t bank = is_word(word[0], "vector") ? VECTORS : 0;
        define(reader, word[1], known ? rcpsim_rsp_register_name(bank + number) : "");
    }
}

/* Leaves each line its first statement, with its labels. */
static void strip_comments(text_t *text, bool armips)
{
    bool in_block = false;
    for (uint32_t i = 0; i < text->count; i++) {
        char *line = text->lines[i] = text_trim(text->lines[i]);
        for (char *at = line; *at; at++) {
            if (strncmp(at, in_block ? "*/" : "/*", 2) == 0) {
                in_block = !in_block;
                *at++ = ' ';
                *at = ' ';
            } else if (in_block) {
                *at = ' ';
            } else if (*at == ';' || strncmp(at, "//", 2) == 0 || strncmp(at, "::", 2) == 0 ||
                       (*at == '#' && !armips && (at > line || !isalpha((uint8_t)at[1])))) {
                *at = 0;
                break;
            }
        }
    }
}

static size_t add_file(const alias_reader_t *reader, const char *name, char *folder, bool needed)
{
    aliases_t *aliases = reader->aliases;
    alias_file_t file = {.name = strdup(name)};
    if (file.name) {
        file.text = sources_read(reader->ucode, &(ucode_source_t){file.name, folder});
        file.orders = calloc(file.text.count + 1, sizeof *file.orders);
    }
    if (!file.orders || (!needed && (!file.text.count || aliases->file_count >= MOST_FILES)) ||
        !array_grow(&aliases->files, aliases->file_count, sizeof file)) {
        text_free(&file.text);
        free(file.orders);
        free(file.name);
        return NO_FILE;
    }
    strip_comments(&file.text, aliases->armips);
    aliases->files[aliases->file_count] = file;
    return aliases->file_count++;
}

/* The file that a line includes. With `search`, one that is new is looked for beside the others. */
static size_t included_file(const alias_reader_t *reader, const char *line, bool search)
{
    const aliases_t *aliases = reader->aliases;
    char name[LIMIT_NAME_BYTES + 1];
    if ((*line != '.' && *line != '#') ||
        strncasecmp(line + 1, "include", strlen("include")) != 0 ||
        sscanf(line, "%*[^\"<]%*c%255[^\">]", name) != 1) {
        return NO_FILE;
    }
    for (size_t i = 0; i < aliases->file_count; i++) {
        if (strcmp(text_file_name(aliases->files[i].name), text_file_name(name)) == 0) {
            return i;
        }
    }
    size_t found = NO_FILE;
    for (uint32_t i = 0; search && found == NO_FILE && i < reader->ucode->source_count; i++) {
        const ucode_source_t *beside = &reader->ucode->sources[i];
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%.*s%s", (int)(text_file_name(beside->name) - beside->name),
                 beside->name, name);
        found = add_file(reader, path, beside->folder, false);
    }
    return found;
}

static void find_included_files(const alias_reader_t *reader)
{
    aliases_t *aliases = reader->aliases;
    uint32_t searches = 0;
    for (size_t i = 0; i < aliases->file_count; i++) {
        for (uint32_t line = 0; line < aliases->files[i].text.count; line++) {
            const char *text = aliases->files[i].text.lines[line];
            searches += strcasestr(text, "include") != NULL;
            size_t other = included_file(reader, text, searches < MOST_FILES);
            if (other != NO_FILE && other != i) {
                aliases->files[other].included = true;
            }
        }
    }
}

/* Goes through a file that no other includes. With GNU as, it may be a unit of its own. */
static void walk(alias_reader_t *reader, alias_file_t *root)
{
    struct {
        alias_file_t *file;
        uint32_t line;
    } open[MOST_NESTING] = {{root, 0}};
    aliases_t *aliases = reader->aliases;
    size_t first = aliases->count;
    root->walked = true;
    reader->conditions = reader->macros = 0;
    for (int depth = 0; depth >= 0;) {
        alias_file_t *file = open[depth].file;
        uint32_t line = open[depth].line++;
        if (line == file->text.count) {
            depth--;
            continue;
        }
        reader->order++;
        file->orders[line] = reader->macros ? 0 : reader->order;
        read_statement(reader, file->text.lines[line]);
        size_t other = included_file(reader, file->text.lines[line], false);
        if (other != NO_FILE && !aliases->files[other].walked && depth + 1 < MOST_NESTING) {
            open[++depth].file = &aliases->files[other];
            open[depth].file->walked = true;
            open[depth].line = 0;
        }
    }
    for (size_t i = first; !aliases->armips && i < aliases->count; i++) {
        aliases->items[i].until = MIN(aliases->items[i].until, reader->order + 1);
    }
}

static void walk_all(alias_reader_t reader)
{
    const aliases_t *aliases = reader.aliases;
    for (size_t i = 0; i < aliases->file_count; i++) {
        aliases->files[i].walked = false;
    }
    for (size_t i = 0; i < aliases->file_count; i++) {
        if (!aliases->files[i].included) {
            walk(&reader, &aliases->files[i]);
        }
    }
}

static void free_items(const aliases_t *aliases)
{
    for (size_t i = 0; i < aliases->count; i++) {
        free(aliases->items[i].name);
    }
    free(aliases->items);
}

static alias_use_t use_of(const aliases_t *aliases, ucode_line_t at)
{
    const alias_file_t *file = &aliases->files[at.file];
    if (at.line - 1 >= file->text.count) {
        return (alias_use_t){0};
    }
    const char *text = file->text.lines[at.line - 1], *colon = strrchr(text, ':');
    return (alias_use_t){file->orders[at.line - 1], colon ? colon + 1 : text};
}

/* The registers in the text of an instruction, in order. */
typedef struct {
    uint64_t registers[MOST_OPERANDS];
    alias_t *aliases[MOST_OPERANDS]; /* NULL where it has the usual name */
    uint32_t count;
} operand_list_t;

static operand_list_t operands_of(const aliases_t *aliases, const char *text, uint32_t order)
{
    operand_list_t list = {0};
    char name[LIMIT_NAME_BYTES + 1];
    while (list.count < MOST_OPERANDS && aliases_next_name(&text, name)) {
        rcpsim_named_register_t found;
        if (rcpsim_rsp_register_find(name, &found)) {
            list.registers[list.count++] = meaning_of(&found).registers;
        } else if ((list.aliases[list.count] = aliases_at(aliases, name, order))) {
            list.count++;
        }
    }
    return list;
}

/* A plain instruction's operands are among the registers of the words that its line made, and in
 * the same places unless the line is in shorthand. */
static void narrow(const alias_reader_t *reader, uint32_t first, uint32_t end)
{
    const alias_use_t *use = &reader->aliases->uses[first];
    char mnemonic[LIMIT_NAME_BYTES + 1], own[LIMIT_NAME_BYTES + 1];
    const char *rest = use->text;
    if (!use->order || !aliases_next_name(&rest, mnemonic)) {
        return;
    }
    operand_list_t written = operands_of(reader->aliases, rest, use->order), made = {0};
    uint64_t any = 0;
    bool plain = false;
    for (uint32_t word = first; word < end; word++) {
        char text[RCPSIM_RSP_TEXT_SIZE];
        rcpsim_rsp_disassemble(load_be32(reader->ucode->text + (size_t)4 * word), 0, text);
        const char *operands = text;
        plain |= aliases_next_name(&operands, own) && is_word(own, mnemonic);
        made = operands_of(reader->aliases, operands, 0);
        for (uint32_t i = 0; i < made.count; i++) {
            any |= made.registers[i];
        }
    }
    bool in_place = end == first + 1 && made.count == written.count;
    for (uint32_t i = 0; plain && i < written.count; i++) {
        if (written.aliases[i]) {
            written.aliases[i]->registers &= in_place ? made.registers[i] : any;
        }
    }
}

aliases_t *aliases_read(const rcpsim_ucode_t *ucode)
{
    alias_reader_t reader = {.aliases = calloc(1, sizeof(aliases_t)), .ucode = ucode};
    aliases_t *aliases = reader.aliases;
    if (!aliases || !ucode->lines) {
        return aliases;
    }
    aliases->armips = !ucode->elf.handle;
    for (uint32_t i = 0; i < ucode->source_count; i++) {
        if (add_file(&reader, ucode->sources[i].name, ucode->sources[i].folder, true) == NO_FILE) {
            return aliases;
        }
    }
    find_included_files(&reader);
    walk_all(reader);
    if (aliases->armips) {
        aliases_t first_pass = *aliases;
        aliases->items = NULL;
        aliases->count = 0;
        walk_all((alias_reader_t){aliases, ucode, .first_pass = &first_pass});
        free_items(&first_pass);
    }
    uint32_t words = ucode->text_size / 4;
    aliases->uses = aliases->file_count ? calloc(words + 1, sizeof *aliases->uses) : NULL;
    for (uint32_t word = 0; aliases->uses && word < words; word++) {
        aliases->uses[word] = use_of(aliases, ucode->lines[word]);
    }
    for (uint32_t first = 0, end = 1; aliases->uses && first < words; first = end++) {
        while (end < words && aliases->uses[end].order == aliases->uses[first].order) {
            end++;
        }
        narrow(&reader, first, end);
    }
    return aliases;
}

void aliases_free(aliases_t *aliases)
{
    if (!aliases) {
        return;
    }
    free_items(aliases);
    for (size_t i = 0; i < aliases->file_count; i++) {
        text_free(&aliases->files[i].text);
        free(aliases->files[i].orders);
        free(aliases->files[i].name);
    }
    free(aliases->uses);
    free(aliases->files);
    free(aliases);
}
