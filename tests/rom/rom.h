#pragma once

#include "tests/support/support.h"

#include <criterion/criterion.h>
#include <string.h>

#define ROM(name) TEST_BUILD_ROOT "/tests/rom/" name ".z64"

/* Runs `rcpsim ARGUMENTS`, which must succeed. */
static inline test_run_t rom_command(const char *arguments)
{
    test_run_t run = test_shell("rcpsim %s", arguments);
    cr_assert_eq(run.status, 0, "%s: %s%s", arguments, run.out, run.err);
    return run;
}

/* The debug text of `rcpsim run ARGUMENTS`. */
static inline const char *rom_log_of(const char *arguments)
{
    rom_command(test_format("run %s --log log", arguments));
    return test_read(test_path("log"), NULL);
}

static inline void rom_assert_refused(const char *arguments, const char *cause)
{
    test_run_t run = test_shell("rcpsim run %s", arguments);
    cr_assert_eq(run.status, 2, "%s: status %d: %s%s", arguments, run.status, run.out, run.err);
    ASSERT_CONTAINS(run.err, cause);
}
