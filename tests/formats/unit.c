/* Unit tests of routines: --after, --expect and `rcpsim test`. */
#include "tests/formats/frame.h"

#include <rcpsim/util/array.h>

static test_run_t run_cases(const char *cases, const char *flags)
{
    test_write_text("cases", cases);
    return test_shell("rcpsim test %s --cases cases %s", FIXTURE("painter.elf"), flags);
}

Test(unit, expect_names_what_differs_and_fails_the_run)
{
    const char *call =
        test_format("rcpsim run %s --call scale --set v01=10", FIXTURE("painter.elf"));
    cr_expect_eq(test_shell("%s --expect v02=10,20,30,40,50,60,70,80", call).status, 0);
    test_run_t run = test_shell("%s --expect v02=10,20,30,40,50,60,70,-1 --expect t0=0", call);
    cr_expect_eq(run.status, 1);
    ASSERT_CONTAINS(run.out,
                    "1 of 2 expectations met\n  v02[7] is 0x0050 (80), expected 0xffff (-1)\n");
    run = test_shell("%s --expect v02.e1=21 --json", call);
    cr_expect_eq(run.status, 1);
    cr_expect_eq(test_json_integer(run.json, "expectations.0.actual.0"), 20);
    cr_expect_eq(test_shell("%s --expect v02=1,2", call).status, 2);
}

Test(unit, a_call_after_start_up_has_its_constants_and_overlay)
{
    test_run_t run =
        test_shell("rcpsim run --sample sprites --after obj_sprite --call obj_render_mode "
                   "--set w0=77 --expect ones=1 --expect w0=77 --expect address_mask=0xFFFFFF");
    cr_expect_eq(run.status, 0, "%s%s", run.out, run.err);
    ASSERT_CONTAINS(run.out, "call of obj_render_mode: done");
    assert_refused("--sample sprites --after obj_sprite", "only to --call");
    assert_refused("--sample sprites --after load_ucode --call obj_render_mode",
                   "without getting there");
}

Test(unit, cases_share_the_top_of_the_file_and_nothing_else)
{
    static const char CASES[] =
        "\xEF\xBB\xBF# sums\r\ncall add_pair\r\nset a0 = 2\r\n\r\n"
        "case both\nset a1=3\nexpect v0=5\n"
        "CASE fresh # a1 is zero again\nexpect v0=2\ncycles 100\n"
        "case wrong\ncall scale\nset v01=1\nexpect v02 = 1, 2, 3, 4, 5, 6, 7, 9\n"
        "case slow\ncycles 1\n";
    test_run_t run = run_cases(CASES, "");
    cr_expect_eq(run.status, 1);
    ASSERT_CONTAINS(run.out, "FAILED  wrong, at cases:11\n        v02[7] is 0x0008 (8), expected");
    ASSERT_CONTAINS(run.out, "and may take 1\n\n2 passed, 2 failed\n");
    run = run_cases(CASES, "--json");
    cr_expect_eq(test_json_integer(run.json, "failed"), 2);
    cr_expect(json_is_true(test_json(run.json, "cases.1.passed")));
    cr_expect_eq(run_cases("case one\nexpect v0=4\n", "--call add_pair --set a1=4").status, 0);
}

Test(unit, a_case_that_does_not_return_fails)
{
    test_run_t run = run_cases("case stuck\ncall scale\nexpect t0=0\n", "--max-cycles 1 --json");
    cr_expect_eq(run.status, 1);
    cr_expect_str_eq(test_json_string(run.json, "cases.0.status"), "cycle-limit");
}

Test(unit, mistakes_in_the_file_are_named_by_line)
{
    static const char *const CASES[][2] = {
        {"", "no line starts with"},
        {"case a\nexpct t0=1\n", "cases:2: \"expct\" is not"},
        {"case a\ncycles many\n", "cases:2: \"many\" is not"},
        {"case\n", "cases:1: something must follow"},
        {"\ncase a\ncall scale\n", "cases:2: case a: the case has no expect"},
        {"case a\ncall scale\nexpect nothing=1\n", "cases:1: case a: \"nothing\" is not"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        test_run_t run = run_cases(CASES[i][0], "");
        cr_expect_eq(run.status, 2);
        ASSERT_CONTAINS(run.err, CASES[i][1]);
    }
}
