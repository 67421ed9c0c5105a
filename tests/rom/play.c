#include "tests/rom/rom.h"

Test(play, what_is_pressed_is_recorded_and_a_key_captures)
{
    test_run_t run = test_shell("'%s/tests/rom/drive.sh' '%s'", TEST_SOURCE_ROOT, ROM("pictures"));
    cr_assert_eq(run.status, 0, "%s%s", run.out, run.err);
    ASSERT_CONTAINS(test_read(test_path("buttons"), NULL), " A x=80 y=0\n");
    const char *played = test_read(test_path("played"), NULL);
    const char *recorded = strstr(run.out, "Recorded ");
    cr_assert(recorded);
    const char *again =
        rom_log_of(test_format("%s --buttons buttons --frames %ld", ROM("pictures"),
                               strtol(recorded + strlen("Recorded "), NULL, 10) + 1));
    cr_expect(strncmp(played, again, strlen(played)) == 0, "%s\nagainst\n%s", played, again);
    cr_expect_eq(test_json_integer(rom_command("run frame-1.rcpcap --json").json, "rdp.pixels"),
                 320L * 240);
}

Test(play, the_viewer_opens_at_a_frame)
{
    rom_command("view " ROM("pictures") " --frames 5:5 --screenshot window.png --png view.png");
    rom_command("run " ROM("pictures") " --frames 5 --png run.png");
    cr_expect_eq(test_shell("cmp view.png run.png").status, 0);
}
