/* Comparing and optimising on a ROM's frames, and on a capture of one. */
#include "tests/optimize/workshop.h"

#define FRAMES TEST_BUILD_ROOT "/tools/shooter/shooter.z64 --frames 8:9"

Test(rom, another_build_is_measured_in_the_rom_and_in_its_capture)
{
    cr_assert_eq(test_shell("rcpsim run " FRAMES " --capture frames.rcpcap").status, 0);
    const char *const inputs[] = {FRAMES, "frames.rcpcap"};
    for (int i = 0; i < 2; i++) {
        test_run_t run =
            test_shell("rcpsim compare %s --ucode s2dex2 --with s2dex2-debug --json", inputs[i]);
        cr_assert_gt(test_json_integer(run.json, "compare.after"),
                     test_json_integer(run.json, "compare.before"));
        run = test_shell("rcpsim optimize %s --ucode %s/ucode/samples/mixer.elf --effort 10 --json",
                         inputs[i], TEST_BUILD_ROOT);
        cr_assert_eq(run.status, 0, "%s%s", run.out, run.err);
        cr_assert_leq(test_json_integer(run.json, "optimize.after"),
                      test_json_integer(run.json, "optimize.before"));
    }
    cr_assert_eq(test_shell("rcpsim compare frames.rcpcap --with s2dex2-debug").status, 0);
    ASSERT_CONTAINS(test_shell("rcpsim compare frames.rcpcap --with s2dex").err,
                    "has not the family");
}
