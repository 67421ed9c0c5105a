/* The plain input flags. */
#include "tests/formats/frame.h"

#include <rcpsim/util/array.h>

static void write_program(void)
{
    /* lw t0, 0(zero); sw t0, 4(zero); break */
    test_write_words("code", (const uint32_t[]){0x8C080000, 0xAC080004, 0xD}, 3);
}

TestSuite(flags, .init = write_program);

Test(flags, loads_apply_in_order_and_saves_follow_the_run)
{
    test_write_text("a=1", "abcd");
    test_write_text("b", "XY");
    test_run_t run = test_shell("rcpsim run --pc 0x10 --load 0xA4001010=code --load 0x4000000=a=1 "
                                "--load 67108865=b --save 0X4000004:4=out");
    cr_assert_eq(run.status, 0, "%s", run.err);
    cr_assert_str_eq(test_read(test_path("out"), NULL), "aXYd");
}

Test(flags, unusable_values_are_named)
{
    static const char *const CASES[][2] = {
        {"", "nothing to run"},
        {"--pc 0 --task 0", "--pc and --task both say"},
        {"--task 8 --task 16", "takes one --task"},
        {"--pc 2", "multiple of 4"},
        {"--pc 0x1000", "out of range"},
        {"--pc 0 --load code", "expected ADDR=FILE"},
        {"--pc 0 --load 0x7ffffc=code", "code: 12 bytes at 0x7ffffc are out of range"},
        {"--pc 0 --load 0x4001ffc=code", "out of range"},
        {"--pc 0 --load 0x100000000=code", "is not an address"},
        {"--pc 0 --load -8=code", "is not an address"},
        {"--pc 0 --load 0=missing", "missing"},
        {"--pc 0 --save 0x7ffffc:8=out", "out of range"},
        {"--pc 0 --save 0=out", "expected ADDR:LEN=FILE"},
        {"--pc 0 --capture out", "only to a task"},
        {"--pc 0 --fifo-size 4096", "only to a task"},
        {"--pc 0 --timing fast", "expected console, video or ideal"},
        {"--pc 0 --load 0x4001000=code --png out", "nothing was drawn"},
        {"--pc 0 --load 0x4001000=code --save 0:8=/dev/full", "/dev/full"},
        {"--rdp 16:8", "START must not pass END"},
        {"--rdp 0:0x800008", "out of range"},
        {"--rdp 4:8", "aligned"},
        {"--task 0x7ffff8", "out of range"},
        {"--task 0x1000", "only zeros"},
        {"--task 0 --load 0=code", "give --ucode"},
        {"--task 0 --load 0=code --ucode s2dex", "at least 0x800"},
        {"--sample sprites --fifo-size 0x7f0", "at least 0x800"},
        {"--sample sprites --fifo-size 0x808", "multiple of 16"},
        {"--sample sprites --fifo-size 0x400000", "does not fit"},
        {"--sample nothing", "sprites"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        assert_refused(CASES[i][0], CASES[i][1]);
    }
    cr_assert_neq(test_shell("test -e out").status, 0);
}

Test(flags, a_variation_may_go_under_the_minimum_only_when_it_says_so)
{
    rcpsim_job_t *job;
    rcpsim_task_t task;
    ASSERT_OK(rcpsim_job_open(&(rcpsim_input_t){.sample = "sprites"}, &job, &error));
    rcpsim_variation_t variation = {.fifo_size = 0x100};
    cr_assert_not(rcpsim_job_task(job, &variation, &task));
    variation.allow_small_fifo = true;
    cr_assert(rcpsim_job_task(job, &variation, &task));
    cr_assert_eq(task.output_buff_size - task.output_buff, 0x100);

    uint32_t end = task.output_buff + rcpsim_job_largest_fifo(job);
    uint32_t address;
    uint32_t size;
    size_t ranges = 0;
    for (; rcpsim_job_loaded_range(job, ranges, &address, &size); ranges++) {
        cr_assert(address + size <= task.output_buff || address >= end);
    }
    cr_assert_gt(ranges, 0);
    rcpsim_job_close(job);
}
