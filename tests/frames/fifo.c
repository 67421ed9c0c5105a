/* `fifo` over a ROM's frames. */
#include "tests/frames/roms.h"

static int64_t of_size(json_t *report, size_t index, const char *key)
{
    return test_json_integer(report, test_format("fifo.sweep.%zu.%s", index, key));
}

Test(rom_fifo, every_task_gets_the_size_and_a_small_one_deadlocks)
{
    json_t *report =
        report_of("fifo built/paces.z64 --frames 3:5 --sizes 0x40,0x800,0x1000,0x4000");
    cr_assert_str_eq(test_json_string(report, "fifo.sweep.0.status"), "deadlock");
    cr_assert_eq(test_json_integer(report, "fifo.least_size"), 0x800);
    cr_assert_eq(test_json_integer(report, "fifo.pictures"), 2);
    cr_assert_gt(test_json_integer(report, "fifo.documented_minimum"), 0);
    cr_assert_leq(of_size(report, 1, "high_water"), 0x800);
    cr_assert_gt(of_size(report, 1, "wait_cycles"), 0);
    cr_assert_gt(of_size(report, 3, "high_water"), 0x800);
    cr_assert_eq(of_size(report, 3, "wait_cycles"), 0);
    cr_assert_eq(of_size(report, 2, "cycles"), test_json_integer(report, "fifo.tasks.0.cycles"));
    cr_assert(json_is_true(test_json(report, "fifo.own_size_safe")));
}

Test(rom_fifo, libdragons_buffers_are_tried_at_other_sizes)
{
    const char *arguments = "fifo built/queue1.z64 --frames 3:5";
    json_t *report = report_of(arguments);
    cr_assert(json_is_true(test_json(report, "fifo.libdragon")));
    cr_assert_eq(test_json_integer(report, "fifo.tasks.0.size"), 0x800);
    cr_assert_gt(of_size(report, 0, "wait_cycles"), of_size(report, 1, "wait_cycles"));
    cr_assert_leq(of_size(report, 0, "high_water"), 2 * 0x800);
    cr_assert_gt(of_size(report, 3, "high_water"), 2 * 0x800);
    ASSERT_CONTAINS(run_rcpsim(arguments).out, "the RSP waits for the RDP for");
    test_run_t run = run_rcpsim(test_format("%s --sizes 0x8000", arguments));
    cr_assert_eq(run.status, 2);
    ASSERT_CONTAINS(run.err, "only a new build");
}

Test(rom_fifo, a_writer_that_does_not_wait_is_caught)
{
    size_t size;
    char *rom =
        (char *)test_read(test_format("%s/tests/frames/queue1.z64", TEST_BUILD_ROOT), &size);
    char *tests_end_valid = memmem(rom, size, "\x31\x08\x02\x00", 4);
    tests_end_valid[2] = 0;
    test_write("careless.z64", rom, size);
    json_t *report = report_of("fifo careless.z64 --frames 3:5 --sizes 0x800,0x4000");
    ASSERT_CONTAINS(test_json_string(report, "fifo.sweep.0.corruption"), "overwritten");
    cr_assert_eq(test_json_integer(report, "fifo.least_size"), 0x4000);
    cr_assert(json_is_false(test_json(report, "fifo.own_size_safe")));
}

Test(rom_fifo, it_says_when_the_frames_are_too_few)
{
    test_run_t run = run_rcpsim("fifo built/paces.z64 --frames 3:3");
    cr_assert_eq(run.status, 2);
    ASSERT_CONTAINS(run.err, "choose more");
    ASSERT_CONTAINS(run_rcpsim("fifo built/paces.z64 --frames 1").err, "nothing goes to the RDP");
    ASSERT_CONTAINS(run_rcpsim("fifo built/paces.z64 built/queue0.z64 --frames 4").err,
                    "by itself");
}
