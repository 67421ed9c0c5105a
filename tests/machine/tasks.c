#include "host/base/tasks.h"

#include <rcpsim/util/try.h>

#include <criterion/criterion.h>

enum { TASKS = 200 };

typedef struct {
    size_t first_failing;
    int runs[TASKS];
} tally_t;

static rcpsim_result_t count_run(void *user, size_t index, rcpsim_error_t *error)
{
    tally_t *tally = user;
    tally->runs[index]++;
    return index < tally->first_failing ? RCPSIM_OK : BAD_ARGUMENT(error, "task %zu", index);
}

Test(tasks, each_is_done_once)
{
    tally_t tally = {.first_failing = TASKS};
    cr_assert_eq(tasks_run(TASKS, count_run, &tally, NULL), RCPSIM_OK);
    for (size_t i = 0; i < TASKS; i++) {
        cr_assert_eq(tally.runs[i], 1);
    }
}

Test(tasks, the_error_is_that_of_the_first_to_fail_in_order)
{
    tally_t tally = {.first_failing = 150};
    rcpsim_error_t error;
    cr_assert_eq(tasks_run(TASKS, count_run, &tally, &error), RCPSIM_ERROR_ARGUMENT);
    cr_assert_str_eq(error.message, "task 150");
    cr_assert_eq(tally.runs[149], 1);
}
