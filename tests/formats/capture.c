/* Captures. */
#include "tests/formats/frame.h"

#include <rcpsim/capture.h>

#define STORED(version) TEST_SOURCE_ROOT "/tests/formats/fixtures/version-" #version ".rcpcap"

Test(capture, every_stored_version_still_replays)
{
    json_t *report = assert_draws_frame(STORED(1) " --timing ideal --print t9,v07,0x4000100");
    cr_assert_eq(test_json_integer(report, "rdp.commands"), 6);
    cr_assert_eq(test_json_integer(report, "values.t9"), 0x12345678);
    cr_assert_eq(test_json_integer(report, "values.v07.7"), 8);
    cr_assert_eq(test_json_integer(report, "values.0x4000100"), 0xCAFE);

    /* Two tasks that inherit the RDP's state, and whose list the CPU rewrites between them. */
    cr_assert_eq(test_json_integer(assert_draws_frame(STORED(2)), "rdp.commands"), 4);
}

Test(capture, every_report_says_when_the_rdp_state_is_missing)
{
    cr_assert_eq(test_shell("rcpsim run --sample tiles-fast --capture new && "
                            "rcpsim run %s --capture again",
                            STORED(1))
                     .status,
                 0);
    static const char *const COMMANDS[] = {"run", "profile", "check"};
    for (size_t i = 0; i < 3; i++) {
        ASSERT_CONTAINS(test_shell("rcpsim %s %s", COMMANDS[i], STORED(1)).out, "state is missing");
        ASSERT_CONTAINS(
            test_json_string(test_shell("rcpsim %s again --json", COMMANDS[i]).json, "caveat"),
            "state is missing");
        cr_assert_null(strstr(test_shell("rcpsim %s new", COMMANDS[i]).out, "missing"));
    }
}

Test(capture, a_task_inherits_the_modes_and_tmem_of_the_one_before)
{
    static const uint32_t LOAD[] = {0xFD100000, FRAME_SCREEN, 0xF5100000,
                                    0,          0xF3000000,   0x0000F000};
    rcpsim_task_t task;
    rcpsim_console_t *console = frame_console(&task);
    for (uint32_t i = 0; i < 6; i++) {
        rcpsim_console_write32(console, 0x4000 + 4 * i, LOAD[i]);
    }
    rcpsim_console_start_rdp(console, 0x4000, 0x4000 + sizeof LOAD);
    rcpsim_console_run(console, RCPSIM_FRAME_CYCLES);
    /* The RDP has yet to run these when the capture is made. */
    rcpsim_console_start_rdp(console, FRAME_LIST, FRAME_LIST + 32);
    task.data_ptr += 32;
    task.data_size -= 32;
    const char *path = test_path("second");
    ASSERT_OK(rcpsim_capture_task(console, &task, path, &error));
    rcpsim_console_close(console);
    cr_assert_eq(test_json_integer(assert_draws_frame("second"), "rdp.commands"), 2);

    rcpsim_job_t *job;
    uint8_t tmem[RCPSIM_TMEM_SIZE];
    ASSERT_OK(rcpsim_job_open(&(rcpsim_input_t){.files = {&path, 1}}, &job, &error));
    ASSERT_OK(rcpsim_job_prepare(job, NULL, &console, &error));
    rcpsim_console_read_tmem(console, tmem);
    cr_assert_eq(tmem[30] << 8 | tmem[31], FRAME_BACKGROUND);
    rcpsim_console_close(console);
    rcpsim_job_close(job);
}

Test(capture, commands_left_in_memory_are_sent_as_the_os_would)
{
    rcpsim_task_t task;
    rcpsim_console_t *console = frame_console(&task);
    rcpsim_ucode_t *writer;
    ASSERT_OK(rcpsim_ucode_open(FIXTURE("writer.elf"), &writer, &error));
    ASSERT_OK(rcpsim_ucode_install(writer, NULL, console, FRAME_UCODE, &task, NULL, &error));
    rcpsim_ucode_close(writer);
    task.output_buff = 0x80006000;
    task.output_buff_size = 0x80005000;
    rcpsim_console_write32(console, 0x5004, task.data_size);
    ASSERT_OK(rcpsim_task_write(console, FRAME_TASK, &task, &error));
    test_write("ram", rcpsim_console_rdram(console), RCPSIM_RDRAM_SIZE);
    rcpsim_console_close(console);
    cr_assert_eq(
        test_json_integer(assert_draws_frame("ram --task 0x2000 --byte-order big --capture c"),
                          "rdp.commands"),
        6);
    assert_draws_frame("c");
    /* A size that this task did not write sends nothing. */
    test_run_t idle =
        test_shell("rcpsim run ram --task 0x2000 --byte-order big --set 0x2034=0 --json");
    cr_assert_eq(test_json_integer(idle.json, "rdp.commands"), 0);
}

Test(capture, it_holds_just_what_is_read)
{
    rcpsim_task_t task;
    rcpsim_console_t *console = frame_console(&task);
    uint64_t seed = 1;
    for (uint32_t at = 0x100000; at < 0x200000; at += 4) {
        rcpsim_console_write32(console, at, test_random(&seed));
    }
    rcpsim_console_hidden_bits(console)[(FRAME_SCREEN + FRAME_SCREEN_BYTES) / 2 - 1] = 2;
    ASSERT_OK(rcpsim_capture_task(console, &task, test_path("frame"), &error));
    size_t size;
    test_read(test_path("frame"), &size);
    cr_assert_lt(size, 1000);

    ASSERT_OK(rcpsim_task_start(console, &task, &error));
    rcpsim_console_run(console, RCPSIM_DEFAULT_CYCLE_LIMIT);
    rcpsim_report_t report;
    rcpsim_console_report(console, &report);
    rcpsim_console_close(console);
    cr_assert_eq(test_json_integer(assert_draws_frame("frame"), "cycles"), report.cycles);

    const char *files[] = {test_path("frame")};
    rcpsim_job_t *job;
    ASSERT_OK(rcpsim_job_open(&(rcpsim_input_t){.files = {files, 1}}, &job, &error));
    ASSERT_OK(rcpsim_job_prepare(job, NULL, &console, &error));
    cr_assert_eq(rcpsim_console_hidden_bits(console)[(FRAME_SCREEN + FRAME_SCREEN_BYTES) / 2 - 1],
                 2);
    rcpsim_console_close(console);
    rcpsim_job_close(job);
}

Test(capture, a_sample_replays_with_the_same_pixels_cycles_and_names)
{
    test_run_t first = test_shell("rcpsim run --sample sprites --capture c --png a.png --json");
    test_run_t again = test_shell("rcpsim run c --png b.png --json");
    cr_assert_eq(first.status, 0, "%s", first.err);
    cr_assert(json_equal(first.json, again.json), "%s\n%s", first.out, again.out);
    test_run_t rebuilt =
        test_shell("rcpsim run c --ucode s2dex-debug --fifo-size 0x800 --png c.png");
    cr_assert_eq(rebuilt.status, 0, "%s%s", rebuilt.out, rebuilt.err);
    cr_assert_eq(test_shell("cmp a.png b.png && cmp a.png c.png").status, 0);

    const char *files[] = {test_path("c")};
    rcpsim_job_t *job;
    rcpsim_place_t place;
    ASSERT_OK(rcpsim_job_open(&(rcpsim_input_t){.files = {files, 1}}, &job, &error));
    cr_assert(rcpsim_job_ucode_info(job)->bundled);
    cr_assert(rcpsim_symbols_find_code(rcpsim_job_symbols(job), "_start", &place));
    rcpsim_job_close(job);
}

Test(capture, any_truncation_or_changed_byte_is_refused)
{
    size_t size;
    char *bytes = (char *)test_read(STORED(1), &size);
    const char *files[] = {test_path("c")};
    for (size_t at = 0; at < size; at += 1 + at / 16) {
        rcpsim_job_t *job;
        test_write("c", bytes, at);
        cr_assert_neq(rcpsim_job_open(&(rcpsim_input_t){.files = {files, 1}}, &job, NULL),
                      RCPSIM_OK);
        bytes[at] ^= 0x55;
        test_write("c", bytes, size);
        cr_assert_neq(rcpsim_job_open(&(rcpsim_input_t){.files = {files, 1}}, &job, NULL),
                      RCPSIM_OK);
        bytes[at] ^= 0x55;
    }
    bytes[11] = 99;
    test_write("c", bytes, size);
    assert_refused("c", "c: the capture is of version 99");
}
