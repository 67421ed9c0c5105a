/* The catalogue, folding, and the flags of `rcpsim check`. */
#include "tests/check/programs.h"

#include <rcpsim/check.h>
#include <rcpsim/util/array.h>

static const char reserved_in_a_loop[] = "li t0, 9; 1: .word 0x18; bnez t0, 1b; addiu t0, t0, -1\n";

Test(catalogue, is_what_the_docs_list)
{
    const char *docs =
        test_shell("cd '%s/docs' && cat checks.md checks-rdp.md", TEST_SOURCE_ROOT).out;
    size_t count = 0, rows = 0;
    for (const rcpsim_check_t *check; (check = rcpsim_check_at(count)); count++) {
        const char *row =
            test_format("\n| `%s` | %s |", check->name, rcpsim_severity_name(check->severity));
        cr_expect(strstr(docs, row), "the docs lack%s", row);
    }
    for (rcpsim_severity_t severity = RCPSIM_SEVERITY_HINT; severity <= RCPSIM_SEVERITY_ERROR;
         severity++) {
        const char *cell = test_format("` | %s |", rcpsim_severity_name(severity));
        for (const char *next = docs; (next = strstr(next, cell)); next++) {
            rows++;
        }
    }
    cr_assert_eq(rows, count);
    const char *page = test_read(TEST_SOURCE_ROOT "/docs/checks.md", NULL);
    for (size_t i = 0; i < count; i++) {
        cr_expect(strstr(page, test_format("`%s`", rcpsim_check_at(i)->name)), "%s",
                  rcpsim_check_at(i)->name);
    }
    test_run_t list = test_shell("rcpsim check --list --json");
    cr_assert_eq(json_array_size(test_json(list.json, "checks")), count);
}

Test(catalogue, every_check_is_named_by_a_test)
{
    const char *tests =
        test_shell("cd '%s/tests' && cat check/*.c check-rdp/*.c", TEST_SOURCE_ROOT).out;
    const rcpsim_check_t *check;
    for (size_t i = 0; (check = rcpsim_check_at(i)); i++) {
        cr_expect(strstr(tests, test_format("\"%s\"", check->name)), "%s", check->name);
    }
}

Test(flags, switch_off_demote_and_promote_in_order)
{
    assemble("program", reserved_in_a_loop, true, false);
    const char *name = "reserved-instruction";
    expect_no_findings(check_program("program", "--off dma-race,reserved-instruction"));
    expect_no_findings(check_program("program", "--error reserved-instruction --off all"));
    expect_finding(check_program("program", "--warning Reserved-Instruction"), name, "warning", "");
    expect_finding(check_program("program", "--off all --hint all"), name, "hint", "");
    test_run_t run = check_program("program", "--off dma-rice");
    cr_assert_eq(run.status, 2);
    ASSERT_CONTAINS(run.err, "'dma-rice' is not a check");
}

Test(findings, repeats_fold)
{
    assemble("program", reserved_in_a_loop, true, false);
    test_run_t run = check_program("program", "");
    cr_assert_eq(json_array_size(test_json(run.json, "findings")), 1);
    cr_assert_eq(test_json_integer(run.json, "findings.0.count"), 10);
    cr_assert_eq(test_json_integer(run.json, "findings.0.cycle"), 2);
    cr_assert_eq(test_json_integer(run.json, "findings.0.last_cycle"), 38);

    const char *text = test_shell("rcpsim check --ucode program.elf --pc _start").out;
    ASSERT_CONTAINS(text, "error: reserved-instruction: The word 0x00000018 is not");
    ASSERT_CONTAINS(text, "PC 0x004 in _start+0x4");
    ASSERT_CONTAINS(text, "10 times, the last at cycle 38");
    ASSERT_CONTAINS(text, "1 error, 0 warnings, 0 hints.");
}

Test(findings, are_bounded_and_all_counted)
{
    assemble("program", ".rept 100; .word 0x18; .endr\n", true, false);
    json_t *findings = test_json(check_program("program", "").json, "findings");
    cr_assert_eq(json_array_size(findings), RCPSIM_FINDINGS_PER_CHECK);
    cr_assert_eq(
        test_json_integer(json_array_get(findings, RCPSIM_FINDINGS_PER_CHECK - 1), "count"),
        100 - RCPSIM_FINDINGS_PER_CHECK + 1);
}

Test(findings, many_warnings_do_not_hide_an_error)
{
    assemble("program",
             ".rept 40; dma_in 0x100, 0x2004, 8; wait SP_DMA_BUSY; .endr; dma_in 0xFF8, 0, 16\n",
             true, false);
    test_run_t run = check_program("program", "");
    cr_assert_eq(run.status, 1);
    ASSERT_CONTAINS(run.out, "wraps");
}

Test(findings, none_for_commands_that_the_host_puts_in_dmem)
{
    const uint32_t dump[] = {0x52445044, 0x554D5032, 0x00008000, 0x00004000, /* little-endian */
                             0x02000000, 0x29000000, 0x02000000, 0x00000029, 0, 0x06000000};
    test_write_words("frame.rdp", dump, COUNT_OF(dump));
    test_run_t run = test_shell("rcpsim check --json frame.rdp");
    expect_no_findings(run);
    cr_assert_eq(test_json_integer(run.json, "rdp.commands"), 1);
}

Test(checking, a_long_run_takes_the_same_cycles)
{
    assemble("program", "lui t0, 0x10; 1: bnez t0, 1b; addiu t0, t0, -1\n", true, false);
    const char *const limits[] = {"", "--max-cycles 2500000"};
    for (size_t i = 0; i < 2; i++) {
        test_run_t run = test_shell("rcpsim run --json program.elf %s", limits[i]);
        cr_assert_gt(test_json_integer(run.json, "cycles"), 2 * RCPSIM_FRAME_CYCLES);
        cr_assert_eq(test_json_integer(check_program("program", limits[i]).json, "cycles"),
                     test_json_integer(run.json, "cycles"));
    }
}

Test(checking, changes_no_byte_and_no_cycle)
{
    test_run_t run = test_shell("rcpsim run --json --sample sprites --png run.png");
    test_run_t check = test_shell("rcpsim check --json --sample sprites --png check.png");
    json_object_del(check.json, "findings");
    json_object_del(check.json, "stress_runs");
    json_object_del(check.json, "accepted");
    cr_assert(json_equal(run.json, check.json), "%s%s", run.out, check.out);
    cr_assert_eq(test_shell("cmp run.png check.png").status, 0);
}
