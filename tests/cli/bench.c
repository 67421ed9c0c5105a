/* What `rcpsim bench` reports, not how fast anything is. */
#include "tests/support/support.h"

#include <criterion/criterion.h>
#include <math.h>

Test(bench, rates_follow_from_the_cycles_that_run_gives)
{
    test_run_t run = test_shell("rcpsim run --sample flow --json");
    test_run_t bench = test_shell("rcpsim bench --sample flow --time 0 --json");
    cr_assert_eq(bench.status, 0, "%s", bench.err);
    json_t *workload = test_json(bench.json, "bench.workloads.0");
    int64_t cycles = test_json_integer(run.json, "cycles");
    cr_assert_eq(test_json_integer(workload, "cycles"), cycles);
    double seconds = json_real_value(test_json(workload, "paths.portable.seconds"));
    double multiple = json_real_value(test_json(workload, "paths.portable.real_time"));
    cr_assert_lt(fabs(multiple * seconds * 62.5e6 - (double)cycles), 1);
    cr_assert_not_null(test_json(workload, "seconds.fifo"));
}

Test(bench, a_workload_that_does_not_finish_fails)
{
    test_run_t bench = test_shell("rcpsim bench --sample flow --max-cycles 100 --time 0");
    cr_assert_eq(bench.status, 1);
    ASSERT_CONTAINS(bench.out, "(cycle-limit)");
}
