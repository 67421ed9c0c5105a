/* What every command shares: its entry in the table, exit statuses, numbers and safe text. */
#pragma once

#include "cli/files.h"

#include <rcpsim/error.h>

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

#define CLI_JSON_VERSION 1
#define CLI_JSON_STYLE (JSON_INDENT(2) | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(8))

enum {
    CLI_EXIT_OK = 0,
    CLI_EXIT_FAILED = 1,   /* the simulated program failed, or a check or budget did */
    CLI_EXIT_UNUSABLE = 2, /* arguments or files */
};

typedef struct {
    const char *name;
    const char *summary; /* a line of `rcpsim --help` */
    /* argv[0] is "rcpsim NAME", ready for cli_parse. Returns the exit status. */
    int (*main)(int argc, char **argv);
} cli_command_t;

/* Every program calls this first, and returns through cli_finish, which fails the program if
 * standard output could not be written. */
void cli_start(void);
int cli_finish(int status);

/* Prints "rcpsim: " and the message as safe text on standard error. Returns CLI_EXIT_UNUSABLE. */
int cli_unusable(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* Warns on standard error if `text`, given to `flag`, names a register in an ambiguous way. */
void cli_warn_of_registers(const char *flag, const char *text);

/* Decimal or 0x hex, and nothing after it. */
bool cli_parse_number(const char *text, uint64_t *value);
/* The number given to `flag`. Anything else, or one out of range, is an argp error. */
uint64_t cli_number_argument(const struct argp_state *state, const char *flag, const char *text,
                             uint64_t least, uint64_t most);

/* Results by value, to use in place: printf("%s", cli_count(n).text). */
typedef struct {
    char text[32];
} cli_number_t;
typedef struct {
    char text[2048];
} cli_text_t;

/* With thousands separators. */
cli_number_t cli_count(uint64_t value);
/* Sixteen hex digits. */
cli_number_t cli_hash_text(uint64_t hash);
/* `part` as a percentage of `whole`; 0 when that is 0. */
double cli_percent(uint64_t part, uint64_t whole);

/* A user's text on one line of valid UTF-8: tabs become spaces, and control characters and broken
 * bytes "?". Long text is cut. */
cli_text_t cli_safe(const char *text);
/* Prints text of any length likewise, but keeping its line breaks. */
void cli_print_safe(FILE *stream, const char *text);

/* A JSON string of a user's text, with broken UTF-8 as "?"; null for NULL. */
json_t *cli_json_text(const char *text);
/* Reads a saved report, which the caller releases. */
rcpsim_result_t cli_json_load(const char *path, json_t **report, rcpsim_error_t *error);
void cli_json_set_integer(json_t *object, const char *key, uint64_t value);
/* Prints the object on standard output, and releases it. */
void cli_print_json(json_t *object);
