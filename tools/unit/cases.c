#include "unit/cases.h"

#include "cli/cli.h"

#include <rcpsim/file.h>
#include <rcpsim/util/array.h>
#include <rcpsim/util/try.h>

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MOST_BYTES = 16 << 20, MOST_SHARED = 1024 };

#define BLANKS " \t\r"
#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

static rcpsim_result_t append(cli_strings_t *list, const char *text, rcpsim_error_t *error)
{
    if (!array_grow(&list->items, list->count, sizeof *list->items) || !list->items) {
        return NO_MEMORY(error);
    }
    list->items[list->count++] = text;
    return RCPSIM_OK;
}

static const char *without_blanks(char *text)
{
    char *end = text;
    for (const char *at = text; *at; at++) {
        if (!isspace((uint8_t)*at)) {
            *end++ = *at;
        }
    }
    *end = 0;
    return text;
}

static rcpsim_result_t begin_case(unit_cases_t *cases, const char *name, uint32_t line,
                                  rcpsim_error_t *error)
{
    const unit_case_t *shared = &cases->shared;
    if (shared->set.count + shared->expect.count > MOST_SHARED) {
        return OVER_LIMIT(error, "more than %d lines come before the first case", MOST_SHARED);
    }
    if (!array_grow(&cases->items, cases->count, sizeof *cases->items)) {
        return NO_MEMORY(error);
    }
    unit_case_t *made = &cases->items[cases->count++];
    *made = (unit_case_t){.name = name,
                          .line = line,
                          .call = shared->call,
                          .after = shared->after,
                          .most_cycles = shared->most_cycles};
    for (size_t i = 0; i < shared->set.count; i++) {
        TRY(append(&made->set, shared->set.items[i], error));
    }
    for (size_t i = 0; i < shared->expect.count; i++) {
        TRY(append(&made->expect, shared->expect.items[i], error));
    }
    return RCPSIM_OK;
}

static rcpsim_result_t read_line(unit_cases_t *cases, char *line, uint32_t number,
                                 rcpsim_error_t *error)
{
    size_t length = strcspn(line, "#");
    while (length > 0 && isspace((uint8_t)line[length - 1])) {
        length--;
    }
    line[length] = 0;
    line += strspn(line, BLANKS);
    const char *word = strsep(&line, BLANKS);
    if (!*word) {
        return RCPSIM_OK;
    }
    if (!line) {
        return BAD_FORMAT(error, "something must follow \"%s\"", word);
    }
    line += strspn(line, BLANKS);
    unit_case_t *current = cases->count ? &cases->items[cases->count - 1] : &cases->shared;
    if (!strcasecmp(word, "case")) {
        return begin_case(cases, line, number, error);
    }
    if (!strcasecmp(word, "set") || !strcasecmp(word, "expect")) {
        return append(strcasecmp(word, "set") ? &current->expect : &current->set,
                      without_blanks(line), error);
    }
    if (!strcasecmp(word, "call")) {
        current->call = line;
    } else if (!strcasecmp(word, "after")) {
        current->after = line;
    } else if (strcasecmp(word, "cycles") != 0) {
        return BAD_FORMAT(error, "\"%s\" is not case, call, after, set, expect or cycles", word);
    } else if (!cli_parse_number(line, &current->most_cycles) || !current->most_cycles) {
        return BAD_FORMAT(error, "\"%s\" is not a number of cycles", line);
    }
    return RCPSIM_OK;
}

rcpsim_result_t cases_read(unit_cases_t *cases, const char *path, rcpsim_error_t *error)
{
    uint8_t *bytes;
    size_t size;
    TRY(rcpsim_file_read(path, MOST_BYTES, &bytes, &size, error));
    cases->text = strndup((const char *)bytes, size);
    free(bytes);
    if (!cases->text) {
        return NO_MEMORY(error);
    }
    if (strlen(cases->text) != size) {
        return BAD_FORMAT(error, "%s: not a text file in UTF-8", path);
    }
    char *rest = cases->text;
    rest += strncmp(rest, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) ? 0 : strlen(BYTE_ORDER_MARK);
    for (uint32_t number = 1; rest; number++) {
        rcpsim_error_t cause;
        if (read_line(cases, strsep(&rest, "\n"), number, &cause) != RCPSIM_OK) {
            return BAD_FORMAT(error, "%s:%u: %s", path, number, cause.message);
        }
    }
    return cases->count ? RCPSIM_OK : BAD_FORMAT(error, "%s: no line starts with \"case\"", path);
}

static void free_case(const unit_case_t *unit)
{
    free(unit->set.items);
    free(unit->expect.items);
}

void cases_free(unit_cases_t *cases)
{
    for (size_t i = 0; i < cases->count; i++) {
        free_case(&cases->items[i]);
    }
    free_case(&cases->shared);
    free(cases->items);
    free(cases->text);
}
