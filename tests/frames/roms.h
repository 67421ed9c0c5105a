/* Running a command on this suite's ROMs. */
#pragma once

#include "tests/profile/profiles.h"

/* The files that the suite builds lie in the folder `built`. */
static inline test_run_t run_rcpsim(const char *arguments)
{
    return test_shell("ln -sfn '%s/tests/frames' built; rcpsim %s", TEST_BUILD_ROOT, arguments);
}

static inline json_t *report_of(const char *arguments)
{
    test_run_t run = run_rcpsim(test_format("%s --json", arguments));
    cr_assert(run.json, "%s", run.err);
    return run.json;
}
