/* Running `rcpsim profile`, and finding things in what it gives. */
#pragma once

#include "tests/support/support.h"

#include <criterion/criterion.h>
#include <string.h>

/* On stalls.s and on waits.s. */
test_run_t profile_stalls(const char *flags);
test_run_t profile_waits(const char *flags);

/* The row of `profile.TABLE` with this name. Fails the test if there is none. */
json_t *row_named(json_t *report, const char *table, const char *name);
/* Asserts that every breakdown sums to rsp.cycles, and agrees with the console's own figures. */
void expect_exact_sums(json_t *report);
