/* The checks on a ROM's CPU, each on a faulty program and its sound twin in roms/mistakes.c. */
#include "tests/check/programs.h"

#include <rcpsim/job.h>
#include <rcpsim/util/array.h>

#define ROM TEST_BUILD_ROOT "/tests/check/mistakes"

static test_run_t check_case(const char *name, bool faulty, const char *flags)
{
    size_t size;
    char *rom = (char *)test_read(ROM ".z64", &size);
    char *choice = memmem(rom, size, "choice:", strlen("choice:"));
    cr_assert_not_null(choice);
    sprintf(choice, "choice:%c%s", faulty ? '!' : '+', name);
    test_write("case.z64", rom, size);
    return test_shell("rcpsim check case.z64 " ROM ".elf --seconds 0.5 --log log.txt %s", flags);
}

/* clang-format off */
static const struct {
    const char *name, *check, *severity, *words, *function;
} cases[] = {
    {"dirty_list", "cache-dirty", "error", "(list+0x0) is read by the RSP as a command", NULL},
    {"dirty_matrix", "cache-dirty", "error", "(data+0x11) is read by the RSP,", "dirty_matrix"},
    {"dirty_texture", "cache-dirty", "error", "(texture+0xB) is read by the RDP", "dirty_texture"},
    {"late_texture", "cache-dirty", "warning", "by luck", "late_texture"},
    {"dirty_sound", "cache-dirty", "error", "the AI's DMA", "dirty_sound"},
    {"rewritten_list", "cpu-rewrite", "error", "as a command", "rewritten_list"},
    {"rewritten_matrix", "cpu-rewrite", "error", "(data+0x11)", "rewritten_matrix"},
    {"rewritten_texture", "cpu-rewrite", "error", "as a texture", "rewritten_texture"},
    {"stale_cartridge", "cache-stale", "error", "the PI's DMA", "stale_cartridge"},
    {"stale_pixels", "cache-stale", "error", "the RDP", "stale_pixels"},
    {"stale_bits", "cache-stale", "error", "the PI's DMA", "stale_bits"},
    {"shared_line", "cache-overwrite", "warning", "the PI's DMA", "shared_line"},
    {"null_pointer", "cpu-exception", "error", "0x00000008, through a null pointer", "store_at"},
    {"unmapped", "cpu-exception", "error", "0x00400000", "store_at"},
    {"division", "cpu-exception", "error", "division by zero", "division"},
    {"logged_assertion", "cpu-assert", "error", "x < 3; file \"game.c\", line 12", NULL},
    {"trapped_assertion", "cpu-assert", "error", "lives > 0", "trapped_assertion"},
};
/* clang-format on */

Test(roms, each_mistake_is_the_only_finding_and_its_twin_is_clean)
{
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_run_t run = check_case(cases[i].name, true, "--json");
        cr_assert_eq(json_array_size(test_json(run.json, "findings")), 1, "%s: %s%s", cases[i].name,
                     run.out, run.err);
        json_t *finding = expect_finding(run, cases[i].check, cases[i].severity, cases[i].words);
        if (cases[i].function) {
            ASSERT_CONTAINS(test_json_string(finding, "function"), cases[i].function);
        }
        expect_no_findings(check_case(cases[i].name, false, "--json"));
        ASSERT_CONTAINS(test_read(test_path("log.txt"), NULL), "finished");
    }
}

Test(roms, a_crash_ends_the_run_unless_it_is_accepted)
{
    test_run_t run = check_case("trapped_assertion", true, "--json");
    cr_assert_str_eq(test_json_string(run.json, "status"), "assert");
    cr_assert_null(strstr(test_read(test_path("log.txt"), NULL), "finished"));
    expect_no_findings(
        check_case("trapped_assertion", true, "--json --accept cpu-assert@trapped_assertion"));
    ASSERT_CONTAINS(test_read(test_path("log.txt"), NULL), "finished");
}

Test(roms, checks_that_begin_in_mid_task_take_all_state_as_set)
{
    test_run_t whole = check_case("rewritten_texture", false, "--json");
    double end = (double)test_json_integer(whole.json, "cycles") / RCPSIM_CLOCK_HZ;
    for (int i = 1; i <= 8; i++) {
        /* The task and its drawing take the last millisecond or so. */
        expect_no_findings(
            test_shell("rcpsim check case.z64 --json --seconds %.6f:1", end - i * 0.00015));
    }
}

Test(roms, a_task_that_never_ends)
{
    const char *flags = "--json --seconds 0.6 --off fifo-frozen,list-never-ends";
    expect_finding(check_case("frozen_task", true, flags), "deadlock", "error", "never ends");
    expect_no_findings(check_case("frozen_task", false, flags));
}

Test(roms, the_registers_of_a_captured_frame_count_as_set)
{
    check_case("rewritten_texture", false, "--capture frame.rcpcap");
    rcpsim_job_t *job;
    const char *path = test_path("frame.rcpcap");
    ASSERT_OK(rcpsim_job_open(&(rcpsim_input_t){.files = {&path, 1}}, &job, &error));
    cr_assert_eq(rcpsim_job_set_registers(job), UINT64_MAX);
    rcpsim_job_close(job);
    expect_no_findings(test_shell("rcpsim check --json frame.rcpcap --stress 2"));
}

Test(roms, stress_is_refused)
{
    test_run_t run = check_case("division", false, "--stress 1");
    cr_assert_eq(run.status, 2);
    ASSERT_CONTAINS(run.err, "--capture");
}

Test(roms, the_text_gives_the_place_and_the_call)
{
    const char *text = check_case("null_pointer", true, "").out;
    ASSERT_CONTAINS(text, "in frame 1, at cycle");
    ASSERT_CONTAINS(text, " in store_at");
    ASSERT_CONTAINS(text, "cut short");
}
