/* The real program. */
#include "tests/support/support.h"
#include "tests/view/scene.h"

#include <criterion/criterion.h>
#include <string.h>

Test(window, obeys_keys_and_clicks)
{
    write_scene(8);
    test_run_t run = test_shell("'" TEST_SOURCE_ROOT "/tests/view/drive.sh' " SCENE_FLAGS);
    cr_assert_eq(run.status, 0, "%s%s", run.out, run.err);
    ASSERT_CONTAINS(run.out, "overdraw, RDP command 5 of 7, pixel 32,32");
}

Test(window, says_so_when_there_is_no_display)
{
    write_scene(8);
    test_run_t run = test_shell("SDL_VIDEODRIVER=offscreen rcpsim view " SCENE_FLAGS);
    cr_assert_eq(run.status, 2);
    ASSERT_CONTAINS(run.err, "no display");
}

Test(window, writes_a_screenshot_without_one)
{
    write_scene(8);
    cr_assert_eq(test_shell("rcpsim view " SCENE_FLAGS " --pixel 3,4 --screenshot s.png").status,
                 0);
    cr_assert(memcmp(test_read(test_path("s.png"), NULL) + 1, "PNG", 3) == 0);
    test_run_t run = test_shell("rcpsim view " SCENE_FLAGS " --pixel 64,0 --screenshot s.png");
    cr_assert_eq(run.status, 2);
    ASSERT_CONTAINS(run.err, "outside the 64 x 64 image");
}
