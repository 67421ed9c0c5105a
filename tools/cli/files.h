/* The files that a command line names, and the guard that keeps an output off all the others.
 *
 * A flag says what it names by its argument's name in the option table: one that ends in OUTPUT is
 * written, and one that ends in FILE is read, as is every positional argument. An "=" in that name,
 * as in ADDR=FILE, means that the path follows one. */
#pragma once

#include <rcpsim/error.h>

#include <argp.h>
#include <stdbool.h>

/* Every command parses its arguments through this, once. It ends the program if an output cannot be
 * written, or is an input or another output. If one is "-" or otherwise standard output, `parser`
 * sees a path to that, and what the command prints goes to standard error. */
void cli_parse(const struct argp *parser, int argc, char **argv, void *input);
/* Whether the command line names any output. */
bool cli_has_outputs(void);
/* Whether an output has taken standard output. */
bool cli_stdout_is_taken(void);

/* Fails if an output is the file at `path`: for inputs that no argument names. */
rcpsim_result_t cli_protect_input(const char *path, rcpsim_error_t *error);
