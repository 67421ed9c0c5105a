#include "tests/support/support.h"

#include <criterion/criterion.h>
#include <string.h>

Test(window, a_game_is_played_to_its_end_with_keys)
{
    test_run_t run = test_shell("'%s/tests/shooter/drive.sh' '%s/tools/shooter/rcpsim-shooter'",
                                TEST_SOURCE_ROOT, TEST_BUILD_ROOT);
    cr_assert_eq(run.status, 0, "%s%s", run.out, run.err);
    ASSERT_CONTAINS(run.out, "Saved frame-1.rcpcap");
    ASSERT_CONTAINS(run.err, "silence");
    cr_expect_eq(test_shell("rcpsim profile frame-1.rcpcap").status, 0);
}
