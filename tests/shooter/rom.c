#include "tests/support/support.h"

#include <criterion/criterion.h>
#include <string.h>

#define ROM "'" TEST_BUILD_ROOT "/tools/shooter/shooter.z64'"

/* Starts a shielded game with larger volleys, and moves. */
static void write_buttons(void)
{
    test_write_text("buttons", "5 A R C-right\n6\n7 C-right\n8 A x=-80\n40 A up\n60 A L\n");
}

Test(rom, it_shows_a_frame_in_every_field)
{
    write_buttons();
    test_run_t run = test_shell("rcpsim run " ROM " --frames 2:150 --buttons buttons --json");
    cr_assert_eq(run.status, 0, "%s", run.err);
    cr_assert_str_eq(test_json_string(run.json, "status"), "done");
    cr_assert_lt(test_json_integer(run.json, "cycles"), 149.5 * 62.5e6 / 59.83);
    cr_assert_gt(test_json_integer(run.json, "rdp.pixels"), 149 * 320 * 240);
}

Test(rom, it_checks_clean)
{
    write_buttons();
    test_run_t run = test_shell("rcpsim check " ROM " --frames 90 --buttons buttons");
    cr_assert_eq(run.status, 0, "%s%s", run.out, run.err);
    ASSERT_CONTAINS(run.out, " 0 errors, 0 warnings");
}
