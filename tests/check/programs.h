/* Pairs of small programs, one faulty and one sound, assembled as the tests run. */
#pragma once

#include "tests/support/support.h"

#include <criterion/criterion.h>
#include <stdbool.h>
#include <string.h>

/* Assembles NAME.s into NAME.elf, starting at IMEM 0 or, for a task, 0x080. The source follows the
 * label _start, and a break follows it. In it a line that starts with "!" belongs to the faulty
 * program alone, and one that starts with "+" to its twin. It may use the macros
 * `dma_in MEMORY, RDRAM, SIZE`, `dma_out` likewise, and `wait REGISTER`, which clobber t9. */
void assemble(const char *name, const char *source, bool faulty, bool task);

/* `rcpsim check --json` on NAME.elf, from its start. */
test_run_t check_program(const char *name, const char *flags);

/* The first finding of a check, or NULL. */
json_t *find_finding(test_run_t run, const char *check);
/* Asserts that the run has such a finding, with `words` in its message, and the exit status that
 * goes with it. Returns the finding. */
json_t *expect_finding(test_run_t run, const char *check, const char *severity, const char *words);
void expect_no_findings(test_run_t run);

/* The faulty program must give the error, and its twin nothing at all. Returns the finding. */
json_t *expect_pair(const char *check, const char *words, const char *source);

#define PAIR(suite, name, check, words, source) \
    Test(suite, name)                           \
    {                                           \
        expect_pair(check, words, source);      \
    }
