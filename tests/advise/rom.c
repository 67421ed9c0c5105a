#include "tests/support/support.h"

#include <criterion/criterion.h>
#include <stdlib.h>

/* Some of these times fall in the middle of a command, or of a picture. */
Test(advise, one_whole_picture_of_a_rom_is_examined_wherever_the_chosen_time_begins)
{
    int64_t whole = 0;
    for (int start = 0; start < 6; start++) {
        test_run_t run =
            test_shell("rcpsim advise " SHOOTER_ROM " --seconds 0.%d:0.54 --json", 500 + 3 * start);
        cr_assert_eq(run.status, 0, "%s", run.err);
        int64_t cycles = test_json_integer(run.json, "advised.rdp_cycles");
        whole = whole ? whole : cycles;
        cr_assert(cycles > 10000 && llabs(cycles - whole) < whole / 10, "%ld and %ld", cycles,
                  whole);
        cr_assert_lt(test_json_integer(run.json, "advised.together.saves_rdp_cycles"),
                     cycles * 9 / 10);
    }
}
