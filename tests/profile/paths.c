/* Commands' paths, and budgets for a loop's turn and for the way between two labels. */
#include "tests/profile/profiles.h"

static int64_t budget_of(test_run_t run)
{
    cr_assert(run.json, "%s", run.err);
    return test_json_integer(run.json, "budgets.0.cycles");
}

/* The figures follow from the cycles that stalls.s gives each line. */
Test(ways, a_turn_has_its_calls_and_its_bubbles)
{
    cr_assert_eq(budget_of(profile_stalls("--json --budget turn:loop=10")), 10);
    cr_assert_eq(profile_stalls("--budget turn:loop=10").status, 0);
    cr_assert_eq(profile_stalls("--budget turn:loop=9").status, 1);
}

Test(ways, a_way_lasts_from_one_label_to_the_other)
{
    cr_assert_eq(budget_of(profile_stalls("--json --budget _start..vectors=99")), 12);
    cr_assert_eq(budget_of(profile_stalls("--json --budget stores..vectors=99")), 4);
}

Test(ways, waiting_is_left_out)
{
    const char *flags = "--sample crowd --json --budget flush_output..next_command=99";
    int64_t roomy = budget_of(test_shell("rcpsim profile %s", flags));
    test_run_t tight = test_shell("rcpsim profile %s --fifo-size 0x800", flags);
    cr_assert_gt(test_json_integer(tight.json, "rsp.fifo_wait_cycles"), 10000);
    cr_assert_lt(budget_of(tight), roomy + 60);
}

Test(ways, one_that_is_never_taken_is_an_error)
{
    const char *const cases[][2] = {{"turn:leaf", "never branches back to \"leaf\""},
                                    {"loop..stores", "never goes from \"loop\" to \"stores\""},
                                    {"loop..nowhere", "\"nowhere\" is no label"}};
    for (size_t i = 0; i < 3; i++) {
        test_run_t run = profile_stalls(test_format("--budget %s=99", cases[i][0]));
        cr_assert_eq(run.status, 2);
        ASSERT_CONTAINS(run.err, cases[i][1]);
    }
}

Test(paths, they_hold_each_execution_and_all_of_its_work)
{
    json_t *report =
        test_shell("rcpsim profile --sample crowd --fifo-size 0x800 --table paths --json").json;
    json_t *command = row_named(report, "commands", "ObjRectangle");
    int64_t count = 0;
    int64_t cycles = 0;
    size_t index = 0;
    json_t *path = NULL;
    json_array_foreach (test_json(report, "profile.paths"), index, path) {
        if (strcmp(test_json_string(path, "command"), "ObjRectangle") == 0) {
            size_t differences = json_array_size(test_json(path, "adds")) +
                                 json_array_size(test_json(path, "skips"));
            cr_assert_eq(differences > 0, count > 0);
            count += test_json_integer(path, "count");
            cycles += test_json_integer(path, "cycles");
        }
    }
    cr_assert_eq(count, test_json_integer(command, "count"));
    cr_assert_eq(cycles, test_json_integer(command, "cycles") -
                             test_json_integer(command, "by_cause.dma_wait") -
                             test_json_integer(command, "by_cause.overlay_load") -
                             test_json_integer(command, "by_cause.fifo_wait"));
    ASSERT_CONTAINS(test_shell("rcpsim profile --sample crowd --table paths").out,
                    "by path of ObjRectangle");
}
