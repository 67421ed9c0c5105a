/* The statements that the words came from, as far as they can be told without assembling. */
#pragma once

#include "host/analysis/optimize/code.h"

typedef struct {
    const char *name; /* as places give it */
    const char *path; /* NULL if it is built in */
    char **lines;     /* from 0, each with its carriage return if it has one */
    uint32_t count;
    bool ends_unfinished; /* its last line has no line feed */
} source_file_t;

typedef struct {
    uint32_t start, end; /* in a line */
} source_span_t;

/* All zero for a word that is CODE_UNSOURCED. */
typedef struct {
    uint32_t file, line; /* the second from 1 */
    source_span_t statement;
    uint32_t labels_end;
    source_span_t registers[RSP_FIELDS_MAX]; /* the names of those that can be renamed */
    bool shorthand; /* "add a, b" for "add a, a, b": the first two fields share a name */
} source_word_t;

typedef struct {
    const code_t *code;
    bool armips; /* else GNU as */
    source_file_t *files;
    uint32_t file_count;
    source_word_t *words;
} source_t;

/* Reads the source, and marks the code so that whatever is done to a stretch that has source, a
 * patch can do too. A stretch that is mostly from macros is left free, and CODE_UNSOURCED. Close it
 * even after a failure. */
rcpsim_result_t source_open(source_t *source, code_t *code, rcpsim_error_t *error);
void source_close(source_t *source);
const char *source_line(const source_t *source, uint32_t word);
