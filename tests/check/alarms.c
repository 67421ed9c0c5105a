/* What must not be reported, or only once. */
#include "tests/check/programs.h"

static size_t finding_count(test_run_t run)
{
    cr_assert_not_null(run.json, "%s", run.err);
    return json_array_size(test_json(run.json, "findings"));
}

#define DELAY(turns) "li t0, " #turns "; 1: bnez t0, 1b; addiu t0, t0, -1\n"
#define TWO_LOADS(address) "lw t1, " #address "(zero); lw t1, 8 + " #address "(zero)\n"

static const char races[] = "dma_in 0x100, 0x2000, 16\n" DELAY(100) /* lines 2 and 3 */
    "first: " TWO_LOADS(0x100) "dma_in 0x200, 0x2000, 16\n"
                               "second: " TWO_LOADS(0x200);

Test(alarms, each_raced_transfer_is_one_finding_with_its_slack)
{
    assemble("program", races, true, false);
    test_run_t run = check_program("program", "");
    cr_assert_eq(finding_count(run), 2);
    json_int_t slack = test_json_integer(run.json, "findings.0.slack_cycles");
    expect_finding(run, "dma-race", "error", test_format("with %d cycles to spare", (int)slack));
    cr_assert_eq(test_json_integer(run.json, "findings.1.slack_cycles"), 0);

    assemble("later", "dma_in 0x100, 0x2000, 16\n" DELAY(110) TWO_LOADS(0x100), true, false);
    json_t *later = find_finding(check_program("later", ""), "dma-race");
    cr_assert_eq(test_json_integer(later, "slack_cycles") - slack,
                 test_json_integer(later, "cycle") -
                     test_json_integer(run.json, "findings.0.cycle"));
}

Test(alarms, accepting_one_place_leaves_the_others)
{
    static const char *const places[] = {"first", "first+0", "program.s:4", "0x28", "40"};
    assemble("program", races, true, false);
    for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
        test_run_t run = check_program("program", test_format("--accept dma-race@%s", places[i]));
        cr_assert_eq(finding_count(run), 1, "%s", places[i]);
        cr_assert_str_eq(test_json_string(run.json, "findings.0.accept"), "dma-race@second+0x0");
        cr_assert_eq(test_json_integer(run.json, "accepted"), 1);
    }
    const char *misses =
        "--accept dma-range@first --accept dma-race@gram.s:4 --accept dma-race@run";
    cr_assert_eq(finding_count(check_program("program", misses)), 2);
    cr_assert_eq(check_program("program", "--accept dma-race").status, 2);
    cr_assert_eq(check_program("program", "--accept dma@first").status, 2);
}

Test(alarms, a_saved_report_accepts_its_findings_and_no_new_one)
{
    assemble("program", races, true, false);
    test_write_text("saved.json", check_program("program", "").out);
    expect_no_findings(check_program("program", "--accept-saved saved.json"));
    test_write_text("old.json", "{\"findings\": [{\"check\": \"dma-race\", \"pc\": 40}]}");
    cr_assert_eq(finding_count(check_program("program", "--accept-saved old.json")), 1);

    assemble("moved", test_format("bnez s0, 2f; nop; 2:\n%s", races), true, false);
    test_run_t run = check_program("moved", "--accept-saved saved.json");
    cr_assert_eq(finding_count(run), 1);
    expect_finding(run, "uninit-register", "error", "s0");
    test_write_text("other.json", "{}");
    ASSERT_CONTAINS(check_program("program", "--accept-saved other.json").err, "other.json");
}

Test(alarms, xbreak_and_xbreakpoint_are_instructions)
{
    assemble("program", ".word 0x42000021, 0x42800062\n", true, false);
    expect_no_findings(check_program("program", ""));
}

#define STOCK ".data; .asciz \"RSP Gfx ucode S2DEX  1.07\"; .balign 8; .text\n"

static test_run_t check_task(const char *source)
{
    assemble("task", source, true, true);
    return test_shell("rcpsim check --json --ucode task.elf --dl 0x1000 --off no-final-full-sync");
}

Test(alarms, known_microcode_may_choose_a_value_by_junk_until_it_matters)
{
#define CHOOSE "li t0, 0; bnez s0, 1f; nop; ori t0, t0, 8; 1: sw t0, 0x800(zero)\n"
    expect_no_findings(check_task(STOCK CHOOSE));
    expect_finding(check_task(STOCK CHOOSE "lw t1, 0(t0)\n"), "uninit-register", "error",
                   "address depends on s0");
    expect_finding(check_task(STOCK "bnez s0, 1f; nop; sw zero, 0x800(zero); 1:\n"),
                   "uninit-register", "error", "A branch");
    expect_finding(check_task(CHOOSE), "uninit-register", "error", "A branch");
}

Test(alarms, the_carry_that_stock_microcode_starts_with_is_one_hint)
{
#define USE_CARRY                                                                               \
    "vxor $v00, $v00, $v00; vadd $v01, $v00, $v00; mfc2 t0, $v01.e0; mfc2 t1, $v01.e1; lw t0, " \
    "0(t0); lw t1, 0(t1)\n"
    test_run_t run = check_task(STOCK USE_CARRY);
    expect_finding(run, "uninit-register", "hint", "VCO");
    cr_assert_eq(finding_count(run), 1);
    expect_finding(check_task(USE_CARRY), "uninit-register", "error", "VCO");
}

Test(alarms, registers_that_boot_code_inherits_are_one_hint)
{
    const uint32_t image[0x30] = {
        1,
        0,
        0x1040,
        24,
        0x2000,
        8,
        0x1080,
        0x40,
        [12] = 0x3000, /* the OSTask */
        [0x10] = 0x8D680000,
        0x8C880000,
        13, /* lw t0, (t3); lw t0, (a0) */
    };
    test_write_words("task.bin", image, sizeof image / 4);
    test_write_text("data.bin", "RSP Gfx ucode F3DZEX.NoN  fifo 2.06H");
    test_run_t run = test_shell(
        "rcpsim check --json --load 0x1000=task.bin --load 0x1080=data.bin --task 0x1000");
    expect_finding(run, "uninit-register", "hint", "boot code uses t3");
    cr_assert_eq(test_json_integer(find_finding(run, "uninit-register"), "count"), 2);
}

Test(alarms, a_yield_brings_junk_only_when_asked)
{
    assemble("task",
             "lw t0, TASK_FLAGS(zero); bnez t0, resumed; nop; li s0, 77\n"
             "1: mfc0 t0, SP_STATUS; andi t0, t0, SP_SIGNAL0; beqz t0, 1b; nop\n"
             "li t0, SP_SET_SIGNAL1; mtc0 t0, SP_STATUS; break\n"
             "resumed: move s1, s0\n",
             true, true);
    const char *run = "rcpsim run --json --ucode task.elf --dl 0x1000 --yield-at 5000 --print s1";
    cr_assert_eq(test_json_integer(test_shell("%s", run).json, "values.s1"), 77);
    cr_assert_neq(test_json_integer(test_shell("%s --junk 1", run).json, "values.s1"), 77);
}

Test(alarms, every_flag_takes_the_same_register_names)
{
    assemble("program", "nop\nend: ", true, false);
    test_run_t run = check_program(
        "program", "--set s8=5 --set 'acc_l[2]=-3' --set '$v01=4' --print acc_l.e2 "
                   "--assert 'end: s8 == 5 && acc_l.e2 == -3 && $accl[1] == 0 && $v1.e0 == 4'");
    expect_no_findings(run);
    cr_assert_str_empty(run.err);
    run = check_program("program", "--set '$v1=3' --print '$v0' --assert 'end: $v1 == 3'");
    expect_no_findings(run);
    ASSERT_CONTAINS(run.err, "--set: $v1 is taken as the scalar register v1; the vector is $v01");
    ASSERT_CONTAINS(run.err, "--print: $v0");
    ASSERT_CONTAINS(run.err, "--assert: $v1");
    ASSERT_CONTAINS(check_program("program", "--assert 'end: acc_l'").err, "acc_l.e0");
}
