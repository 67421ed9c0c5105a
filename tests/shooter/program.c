#include "tests/support/support.h"

#include <criterion/criterion.h>
#include <string.h>

#define SHOOTER "'" TEST_BUILD_ROOT "/tools/shooter/rcpsim-shooter'"

Test(program, a_headless_run_repeats_and_has_no_error_finding)
{
    test_run_t plain = test_shell(SHOOTER " --headless 200 --json");
    test_run_t checked = test_shell(SHOOTER " --headless 200 --json --check");
    cr_assert(plain.status == 0 && checked.status == 0, "%s%s", plain.err, checked.err);
    cr_expect_eq(test_json_integer(checked.json, "error_findings"), 0);
    cr_expect_eq(test_json_integer(plain.json, "checksum"),
                 test_json_integer(checked.json, "checksum"));
    cr_expect(json_equal(test_json(plain.json, "cycles"), test_json(checked.json, "cycles")));
    cr_expect_eq(test_json_integer(plain.json, "games"), 1);
    cr_expect_eq(test_json_integer(plain.json, "slowed_frames"), 0);
    cr_expect_gt(test_json_integer(plain.json, "yields"), 0);
    cr_expect_eq(test_json_integer(plain.json, "worst.cycles"),
                 test_json_integer(plain.json, "cycles.frame.most"));
}

Test(program, a_capture_replays_as_the_frame)
{
    test_run_t run =
        test_shell(SHOOTER " --headless 30 --debug --png game.png --capture frame.rcpcap && "
                           "rcpsim run frame.rcpcap --png replay.png && cmp game.png replay.png");
    cr_expect_eq(run.status, 0, "%s%s", run.out, run.err);
    ASSERT_CONTAINS(run.out, "Worst: frame");
}

Test(program, mistakes_are_explained)
{
    test_run_t small = test_shell(SHOOTER " --headless 1 --fifo-size 0x400");
    cr_expect_eq(small.status, 2);
    ASSERT_CONTAINS(small.err, "--fifo-size");
    test_run_t dark = test_shell("env -u DISPLAY -u WAYLAND_DISPLAY SDL_VIDEODRIVER=x11 " SHOOTER);
    cr_expect_eq(dark.status, 2);
    ASSERT_CONTAINS(dark.err, "--headless");
}
