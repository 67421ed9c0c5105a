/* One routine alone. */
#include "tests/formats/frame.h"

#include <rcpsim/util/array.h>

static json_t *call(const char *arguments)
{
    test_run_t run =
        test_shell("rcpsim run %s --json --call %s", FIXTURE("painter.elf"), arguments);
    cr_assert_eq(run.status, 0, "%s%s", run.out, run.err);
    return run.json;
}

Test(call, scalars_go_in_and_come_out)
{
    json_t *report = call("add_pair --set a0=-2 --set '$5=marker+7' --print v0,r4");
    cr_assert_eq(test_json_integer(report, "values.v0"), 0x38 + 5);
    cr_assert_eq(test_json_integer(report, "values.r4"), 0xFFFFFFFE);
    cr_assert_eq(test_json_integer(report, "rsp.instructions"), 3);
}

Test(call, vectors_and_dmem_are_set_by_lane_and_symbol)
{
    json_t *report = call("scale --set v01=10 --set v01.e7=-1 --set factors:h=100,200 "
                          "--print v02,acc_m,factors:3h");
    static const int EXPECTED[] = {1000, 2000, 30, 40, 50, 60, 70, 0xFFF8};
    for (int lane = 0; lane < 8; lane++) {
        cr_assert_eq(test_json_integer(report, test_format("values.v02.%d", lane)), EXPECTED[lane]);
    }
    cr_assert_eq(test_json_integer(report, "values.acc_m.1"), 2000);
    cr_assert_eq(test_json_integer(report, "values.factors:3h.2"), 3);
}

Test(call, a_routine_in_an_overlay_is_loaded_and_named)
{
    cr_assert_eq(test_json_integer(call("leave_marker --print marker"), "values.marker"), 0x600D);
    rcpsim_job_t *job;
    rcpsim_place_t place;
    rcpsim_input_t input = {.ucode.code = FIXTURE("painter.elf"), .call = "leave_marker"};
    ASSERT_OK(rcpsim_job_open(&input, &job, &error));
    cr_assert(rcpsim_symbols_locate(rcpsim_job_symbols(job), 0xE8, RCPSIM_NO_ORIGIN, &place));
    cr_assert_str_eq(place.function, "leave_marker");
    rcpsim_job_close(job);
}

Test(call, values_are_printed_as_text)
{
    test_run_t run = test_shell("rcpsim run %s --call add_pair --set a0=3 --print v0,marker:2b",
                                FIXTURE("painter.elf"));
    ASSERT_CONTAINS(run.out, "v0 = 0x00000003\nmarker:2b = 0x00 0x00\n");
}

Test(call, mistakes_are_named)
{
    static const char *const CASES[][2] = {
        {"nowhere", "--call nowhere: neither"},
        {"marker", "--call marker: neither"},
        {"scale --set v01=1,2", "it holds 8, and 2 values"},
        {"scale --set v01=65536", "does not fit in 16 bits"},
        {"scale --set v32=1", "not a register"},
        {"scale --set zero=1", "always zero"},
        {"scale --set t0=x", "\"x\" is not a number"},
        {"scale --set 0x4001ffc=1,2", "out of range"},
        {"scale --print marker:q", "after the colon"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        assert_refused(test_format("%s --call %s", FIXTURE("painter.elf"), CASES[i][0]),
                       CASES[i][1]);
    }
}

Test(call, a_routine_keeps_every_word_when_imem_is_full)
{
    enum { WORDS = 1024, ADD_ONE = 0x25080001, RETURN = 0x03E00008 };
    uint32_t code[WORDS];
    for (size_t i = 0; i < WORDS; i++) {
        code[i] = ADD_ONE;
    }
    /* It runs from the last words round to the first, and leaves only a few out. */
    code[0x100] = RETURN;
    test_write_words("code", code, WORDS);
    test_run_t run = test_shell("rcpsim run --load 0x4001000=code --call 0x410 --json --print t0 "
                                "--save 0x4001000:4096=after && cmp code after");
    cr_assert_eq(run.status, 0, "%s%s", run.out, run.err);
    cr_assert_eq(test_json_integer(run.json, "values.t0"), WORDS - 3);
}
