/* `rcpsim fifo` on writer.s, whose limits follow from its batch size. */
#include "host/analysis/fifo/trial.h"
#include "tests/support/support.h"

#include <rcpsim/util/array.h>

#include <criterion/criterion.h>
#include <malloc.h>
#include <string.h>

enum { BATCH = 0x128, OUTPUT = 12 * BATCH };

static test_run_t run_writer(const char *command, const char *writer, uint32_t own_size)
{
    const uint32_t task[16] = {[0] = 1, [10] = 0x10000, [11] = 0x10000 + own_size};
    test_write_words("task.bin", task, 16);
    return test_shell(
        "rcpsim %s --task 0x1000 --load 0x1000=task.bin --ucode '%s/tests/fifo/%s.elf'", command,
        TEST_BUILD_ROOT, writer);
}

static const char *status_at(json_t *report, int64_t size)
{
    size_t index = 0;
    json_t *trial = NULL;
    json_array_foreach (test_json(report, "fifo.sweep"), index, trial) {
        if (test_json_integer(trial, "size") == size) {
            return test_json_string(trial, "status");
        }
    }
    return "not tried";
}

Test(sweep, a_careful_writer_deadlocks_under_two_batches)
{
    test_run_t run = run_writer("fifo --json", "careful", 0x1000);
    cr_assert_eq(run.status, 0, "%s", run.err);
    cr_assert_eq(test_json_integer(run.json, "fifo.least_size"), 2 * BATCH);
    cr_assert_str_eq(status_at(run.json, 2 * BATCH - 16), "deadlock");
    cr_assert_str_eq(status_at(run.json, 2 * BATCH), "done");
    cr_assert_geq(test_json_integer(run.json, "fifo.recommended_size"), 2 * BATCH);
    cr_assert(json_is_true(test_json(run.json, "fifo.own_size_safe")));
}

Test(sweep, a_careless_writer_corrupts_until_it_never_wraps)
{
    test_run_t run = run_writer("fifo --json", "careless", 0x800);
    cr_assert_eq(run.status, 1, "%s", run.err);
    cr_assert_eq(test_json_integer(run.json, "fifo.least_size"), OUTPUT);
    cr_assert_str_eq(status_at(run.json, 0x800), "corrupted");
    cr_assert_str_eq(test_json_string(run.json, "fifo.tasks.0.status"), "corrupted");
    cr_assert(json_is_false(test_json(run.json, "fifo.own_size_safe")));
}

Test(sweep, a_batch_that_overruns_the_buffer_is_corruption)
{
    test_run_t run = run_writer("fifo --sizes 0x80,0x1000", "careless", 0x1000);
    ASSERT_CONTAINS(run.out, "past the FIFO's end");
}

Test(sweep, a_deadlock_is_explained_at_once)
{
    test_run_t run = run_writer("run --json", "careful", 0x200);
    cr_assert_eq(run.status, 1);
    cr_assert_str_eq(test_json_string(run.json, "status"), "deadlock");
    cr_assert_lt(test_json_integer(run.json, "cycles"), 100000);
    cr_assert_str_eq(test_json_string(run.json, "stop.polls.0"), "DPC_CURRENT");
    cr_assert_eq(test_json_integer(run.json, "stop.registers.DPC_CURRENT"), 0x10000 + BATCH);
    ASSERT_CONTAINS(test_json_string(run.json, "stop.source"), "writer.s:");

    run = run_writer("fifo", "careful", 0x200);
    ASSERT_CONTAINS(run.out, "the RSP polls DPC_CURRENT");
    ASSERT_CONTAINS(run.out, "0x200 is NOT safe");
}

Test(sweep, run_counts_bytes_wraps_and_waits)
{
    test_run_t tight = run_writer("run --json", "careful", 0x380);
    cr_assert_eq(test_json_integer(tight.json, "fifo.bytes"), OUTPUT);
    cr_assert_eq(test_json_integer(tight.json, "fifo.wraps"), 3);
    cr_assert_leq(test_json_integer(tight.json, "fifo.high_water"), 0x380);
    cr_assert_gt(test_json_integer(tight.json, "rsp.fifo_wait_cycles"),
                 test_json_integer(tight.json, "rsp.cycles") / 2);

    test_run_t roomy = run_writer("run --json", "careful", 0x2000);
    cr_assert_eq(test_json_integer(roomy.json, "fifo.wraps"), 0);
    cr_assert_eq(test_json_integer(roomy.json, "rsp.fifo_wait_cycles"), 0);
    cr_assert_gt(test_json_integer(roomy.json, "fifo.high_water"), OUTPUT - 2 * BATCH);
}

Test(sweep, threads_change_nothing)
{
    test_run_t one =
        run_writer("fifo --json --sizes 0x200:0x400:0x80 --threads 1", "careful", 0x400);
    test_run_t five =
        run_writer("fifo --json --sizes 0x200:0x400:0x80 --threads 5", "careful", 0x400);
    cr_assert_eq(json_array_size(test_json(one.json, "fifo.sweep")), 5);
    cr_assert_str_eq(one.out, five.out);
}

Test(sweep, several_tasks_get_one_answer_above_the_documented_minimum)
{
    test_run_t run = test_shell("rcpsim fifo --json --sample sprites --sample sprites "
                                "--sizes 0x700,0x800");
    cr_assert_eq(run.status, 0, "%s", run.err);
    cr_assert_eq(json_array_size(test_json(run.json, "fifo.tasks")), 2);
    cr_assert_eq(test_json_integer(run.json, "fifo.documented_minimum"), 0x800);
    cr_assert_eq(test_json_integer(run.json, "fifo.recommended_size"), 0x800);
}

Test(sweep, unusable_requests_are_refused)
{
    const char *const cases[][2] = {
        {"--sample sprites --sizes 0x808", "multiples of 16"},
        {"--sample sprites --sizes 0x900:0x800", "out of range"},
        {"--sample sprites --sizes 0x800,,", "not a decimal"},
        {"--sample sprites --sizes 16:0x100000", "more than 4096"},
        {"--pc 0", "only a task has a FIFO"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_run_t run = test_shell("rcpsim fifo %s", cases[i][0]);
        cr_assert_eq(run.status, 2, "%s", cases[i][0]);
        ASSERT_CONTAINS(run.err, cases[i][1]);
    }
}

Test(sweep, the_time_over_xbus_is_measured_for_s2dex2_and_else_estimated)
{
    const uint32_t task[16] = {[0] = 1, [10] = 0x10000, [11] = 0x11000, [12] = 0x2000};
    const uint32_t list[] = {0xFF10003F, 0x200000, 0xED000000, 0x100100, 0xEF300000, 0,
                             0xF60FC0FC, 0,        0xE9000000, 0,        0xDF000000, 0};
    test_write_words("task.bin", task, COUNT_OF(task));
    test_write_words("list.bin", list, COUNT_OF(list));
    const char *input = "--json --task 0x1000 --load 0x1000=task.bin --load 0x2000=list.bin";
    json_t *real = test_shell("rcpsim run %s --ucode s2dex2-xbus", input).json;
    json_t *sweep = test_shell("rcpsim fifo %s --ucode s2dex2 --sizes 0x800", input).json;
    /* The code lies elsewhere in RDRAM, which shifts its transfers a little. */
    cr_expect_lt(llabs(test_json_integer(sweep, "fifo.xbus.rsp_cycles") -
                       test_json_integer(real, "rsp.cycles")),
                 50);

    sweep = test_shell("rcpsim fifo --json --sample crowd --sizes 0x800,0x4000").json;
    json_t *small = test_shell("rcpsim run --json --sample crowd --fifo-size 0x800").json;
    cr_expect_eq(test_json_integer(sweep, "fifo.xbus.cycles"), test_json_integer(small, "cycles"));
    ASSERT_CONTAINS(test_shell("rcpsim fifo --sample crowd --sizes 0x800").out, "estimated");
}

Test(sweep, xbus_microcode_is_told_what_a_fifo_would_change)
{
    const uint32_t task[16] = {[0] = 1, [12] = 0x2000};
    const uint32_t list[] = {0xFF10003F, 0x200000, 0xED000000, 0x100100, 0xEF300000, 0,
                             0xF60FC0FC, 0,        0xE9000000, 0,        0xB8000000, 0};
    test_write_words("task.bin", task, COUNT_OF(task));
    test_write_words("list.bin", list, COUNT_OF(list));
    const char *input = test_format("--task 0x1000 --load 0x1000=task.bin --load 0x2000=list.bin "
                                    "--ucode '%s/tests/dlist/xbus.elf'",
                                    TEST_BUILD_ROOT);
    json_t *report = test_shell("rcpsim run --json %s", input).json;
    long long waiting = test_json_integer(report, "rsp.fifo_wait_cycles");
    test_run_t run = test_shell("rcpsim fifo %s", input);
    cr_assert_eq(run.status, 2);
    ASSERT_CONTAINS(run.err, "has no FIFO");
    ASSERT_CONTAINS(run.err, test_format("up to %lld cycles of waiting", waiting));
    cr_assert_gt(waiting, 0);
}

Test(sweep, the_minimum_of_f3dex2_is_known)
{
    static const char version[] = "RSP Gfx ucode F3DEX       fifo 2.08";
    rcpsim_console_t *console = NULL;
    rcpsim_ucode_info_t info;
    ASSERT_OK(rcpsim_console_open(NULL, &console, &error));
    ASSERT_OK(rcpsim_console_write(console, 0, version, sizeof version, &error));
    cr_assert(rcpsim_ucode_identify(console, 0, sizeof version, &info));
    cr_assert_eq(info.least_fifo, 0x410);
    rcpsim_console_close(console);
}

Test(sweep, a_reference_keeps_no_more_than_its_commands_need)
{
    rcpsim_job_t *job = NULL;
    fifo_reference_t reference;
    ASSERT_OK(rcpsim_job_open(&(rcpsim_input_t){.sample = "tiles-fast"}, &job, &error));
    ASSERT_OK(fifo_record_reference(job, 0x1000, &reference, &error));
    cr_assert_gt(reference.commands, 300);
    cr_assert_lt(malloc_usable_size(reference.prefixes), 3 * sizeof(uint32_t) * reference.commands);
    free(reference.prefixes);
    rcpsim_job_close(job);
}

Test(sweep, a_safe_but_slow_own_size_is_told_what_it_costs)
{
    test_run_t run =
        test_shell("rcpsim fifo --sample crowd --fifo-size 0x800 --sizes 0x800,0x4000");
    cr_assert_eq(run.status, 0, "%s", run.err);
    ASSERT_CONTAINS(run.out, "Recommended:  0x4000");
    ASSERT_CONTAINS(run.out, "% more than the recommended size");
}
