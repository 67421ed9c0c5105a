/* Assertions in microcode, and those given with --assert. */
#include "tests/check/programs.h"

#include "host/analysis/check/condition.h"

#include <rcpsim/check.h>
#include <rcpsim/util/array.h>

static json_t *expect_task_assertion(const char *words, const char *source)
{
    const char *command = "rcpsim check --json --dl 0x1000 --set 0x1230=0xBF000000 --ucode %s.elf";
    assemble("twin", source, false, true);
    expect_no_findings(test_shell(command, "twin"));
    assemble("faulty", source, true, true);
    return expect_finding(test_shell(command, "faulty"), "assert", "error", words);
}

Test(assertion, of_our_macro)
{
    json_t *finding = expect_task_assertion("Assertion 77 failed", ".set DEBUG, 1\n"
                                                                   "!li t0, 0\n"
                                                                   "+li t0, 1\n"
                                                                   "assert 77, t0, gtz\n"
                                                                   "break; assertion_handler\n");
    ASSERT_CONTAINS(test_json_string(finding, "source"), "faulty.s:5");
}

Test(assertion, of_the_original_debug_build)
{
    json_t *finding = expect_task_assertion(
        "Assertion failed",
        "li t0, 0x1230; sw t0, 0xFA0(zero); lui t0, 0xBF00; sw t0, 0xFA4(zero)\n"
        "li t0, 0x88; sw t0, 0xFA8(zero); li t0, SP_SET_SIGNAL2\n"
        "!lui t1, SP_SET_SIGNAL7 >> 16; or t0, t0, t1\n"
        "mtc0 t0, SP_STATUS\n");
    cr_assert_eq(test_json_integer(finding, "pc"), 0x88);
    cr_assert_eq(test_json_integer(finding, "command_address"), 0x1230);
}

Test(assertion, of_libdragon_is_told_from_others_with_its_code)
{
    json_t *finding = expect_pair("assert", "0xFF02 (ASSERT_INVALID_COMMAND)",
                                  "li t0, 1\n"
                                  "!li t1, 0\n"
                                  "+li t1, 1\n"
                                  "beq t0, zero, failed; lui at, 0xFF02\n"
                                  "beq t1, zero, failed; lui at, 0xFF02\n"
                                  "break\n"
                                  "failed: b failed; break 0xBA\n");
    ASSERT_CONTAINS(test_json_string(finding, "source"), "faulty.s:6");
    test_run_t run = test_shell("rcpsim run --ucode faulty.elf --pc _start");
    ASSERT_CONTAINS(run.out, "ASSERT_INVALID_COMMAND");
    ASSERT_CONTAINS(run.out, "faulty.s:6");
}

static const char counting[] = "li t0, 0\n"
                               "loop: addiu t0, t0, 1; sh t0, %lo(count)(zero)\n"
                               "slti t1, t0, 20; bnez t1, loop; nop; break\n"
                               "unused: nop\n"
                               ".data; .word 0; count: .half 0; .text\n";

Test(condition, a_false_one_shows_its_values_and_is_folded)
{
    assemble("program", counting, true, false);
    json_t *finding =
        expect_finding(check_program("program", "--assert 'loop: t0 < 16 && u16[count] == t0'"),
                       "assert-condition", "error", "t0 = 16 (0x10), u16[count] = 16 (0x10)");
    cr_assert_eq(test_json_integer(finding, "count"), 4);
    cr_assert_eq(test_json_integer(finding, "pc"), 4);
    expect_no_findings(check_program("program", "--assert 'loop: t0 < 20 && u16[count] == t0' "
                                                "--assert '0x1008: t0 > 0' --assert 'loop+4:t0'"));
}

Test(condition, one_that_never_runs)
{
    assemble("program", counting, true, false);
    expect_finding(check_program("program", "--assert 'unused: 0'"), "assert-unreached", "warning",
                   "unused");
}

Test(condition, bad_ones_are_refused_with_the_cause)
{
    static const char *const cases[][2] = {
        {"t0 < 3", "LABEL: CONDITION"},  {"nowhere: 1", "'nowhere' is not a label"},
        {"2: 1", "'2' is not a label"},  {"loop:", "ends where a value should be"},
        {"loop: t0 = 1", "at '= 1'"},    {"loop: (t0", "closing bracket"},
        {"loop: u8[t0)", "at ')'"},      {"loop: t00", "'t00' is not"},
        {"loop: v01.e8", "'v01.e8' is"}, {"loop: 0x100000000", "32-bit number"},
    };
    assemble("program", counting, true, false);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_run_t run = check_program("program", test_format("--assert '%s'", cases[i][0]));
        cr_assert_eq(run.status, 2, "%s", cases[i][0]);
        ASSERT_CONTAINS(run.err, cases[i][1]);
    }
}

Test(condition, the_language)
{
    static const char *const truths[] = {
        "1 + 2 * 3 == 7",
        "(1 + 2) * 3 == 9",
        "10 - 3 - 2 == 5",
        "t0 & 7 == 0",
        "$t0 == -8 && $8 == 0xFFFFFFF8 && R8 < 0",
        "t0 >> 28 == 15 && 1 << 4 == 16 && 1 << 32 == 0",
        "t0 / 2 == -4 && 7 % 4 == 3 && 1 / 0 == 0 && 0x80000000 / -1 == 0x80000000",
        "!0 && !!5 && ~0 == -1 && (5 ^ 1 | 8) == 12",
        "0 || 2 >= 2 && 2 <= 2 && 3 > 2 && 010 != 8",
        "v03.e2 == -2 && $v3[2] == 0xFFFE && v03.e2 < 0 && v03.e1 == 0",
        "vcc == 0x1234 && SP_STATUS & 1",
        "u8[0xFFF] == 0x80 && s8[-1] == -128 && s16[0xFFF] == -0x7FFF && [0] == 0x01000000",
        "u8[u8[0] - 2] == 0x80",
    };
    rcpsim_console_t *console;
    ASSERT_OK(rcpsim_console_open(NULL, &console, &error));
    rcpsim_rsp_registers_t registers = {.scalar[8] = -8, .vector[3][2] = 0xFFFE, .vcc = 0x1234};
    rcpsim_console_set_rsp(console, &registers);
    rcpsim_console_write32(console, RCPSIM_DMEM + 0xFFC, 0x80);
    rcpsim_console_write32(console, RCPSIM_DMEM, 0x01000000);
    for (size_t i = 0; i < COUNT_OF(truths); i++) {
        condition_t condition;
        ASSERT_OK(condition_parse(truths[i], NULL, NULL, &condition, &error));
        cr_assert(condition_holds(&condition, console, NULL, 0), "%s", truths[i]);
        ASSERT_OK(condition_parse(test_format("!(%s)", truths[i]), NULL, NULL, &condition, &error));
        cr_assert_not(condition_holds(&condition, console, NULL, 0), "%s", truths[i]);
    }
    rcpsim_console_close(console);
}

Test(condition, random_text_is_parsed_or_refused)
{
    static const char *const pieces[] = {"(", ")",  "[", "]", "u8[", "t0", "v01.e2", "1", "-",
                                         "!", "&&", "<", "/", " ",   "$",  "\xC3",   "+", "1+"};
    rcpsim_console_t *console;
    ASSERT_OK(rcpsim_console_open(NULL, &console, &error));
    uint64_t seed = 1;
    uint32_t accepted = 0;
    for (uint32_t i = 0; i < 20000; i++) {
        char text[2048] = "", readings[64] = "";
        uint32_t kinds = COUNT_OF(pieces), repeated = test_random(&seed) % kinds;
        size_t length = 0;
        for (uint32_t count = i % 50 ? 1 + i % 6 : i % 250; count--;) {
            const char *piece = pieces[count > 6 ? repeated : test_random(&seed) % kinds];
            length += (size_t)snprintf(text + length, sizeof text - length, "%s", piece);
        }
        condition_t condition;
        if (condition_parse(text, NULL, NULL, &condition, NULL) == RCPSIM_OK) {
            condition_holds(&condition, console, readings, sizeof readings);
            accepted++;
        }
    }
    cr_assert_gt(accepted, 500);
    rcpsim_console_close(console);
}
