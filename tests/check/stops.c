/* What `rcpsim run` says of a run that does not finish. */
#include "tests/check/programs.h"

#include <rcpsim/util/array.h>

static const char *stop_text(const char *input)
{
    test_run_t run = test_shell("rcpsim run %s", input);
    cr_assert_eq(run.status, 1, "%s%s", run.out, run.err);
    return run.out;
}

Test(stop, an_assertion_with_its_command_calls_log_and_line)
{
    const char *text = stop_text("--sample broken-sprite --ucode s2dex-debug");
    const char *const parts[] = {"(bad-scale) failed: ", "ucode/s2dex/", "assert  BAD_SCALE",
                                 "Command at 0x",        "ObjRectangle", "scale=(0, 1)",
                                 "Called from",          "DisplayList",  "logged commands"};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        ASSERT_CONTAINS(text, parts[i]);
        text = strstr(text, parts[i]);
    }
}

Test(stop, an_assertion_of_libdragon_in_json)
{
    assemble("program", "b 1f; lui at, 0x1234\n1: b 1b; break 0xBA\n", true, false);
    json_t *report = test_shell("rcpsim run --json program.elf").json;
    cr_assert_eq(test_json_integer(report, "stop.code"), 0x1234);
    ASSERT_CONTAINS(test_json_string(report, "stop.source"), "program.s:2");
}

Test(stop, a_deadlock_with_the_register_and_the_line)
{
    assemble("program", "1: mfc0 t0, SP_STATUS; beqz t0, 1b; nop\n", true, false);
    const char *text = stop_text("program.elf");
    ASSERT_CONTAINS(text, "the RSP polls SP_STATUS");
    ASSERT_CONTAINS(text, "program.s:2");
}

Test(stop, a_hang_with_the_command)
{
    const uint32_t list[] = {0x3F10003F, 0x100000, 0x2D000000, 0x100100,
                             0x2F300000, 0x40,     0x3603C03C, 0};
    test_write_words("list.bin", list, 8);
    const char *text = stop_text("--rdp 0x2000:0x2020 --load 0x2000=list.bin");
    ASSERT_CONTAINS(text, "FILL_RECTANGLE");
    ASSERT_CONTAINS(text, "0x2018");
    ASSERT_CONTAINS(text, "image read");
    ASSERT_CONTAINS(text, "`rcpsim check`");
}

Test(stop, the_cycle_limit_with_the_line)
{
    assemble("program", "nop\n1: b 1b; addiu t0, t0, 1\n", true, false);
    const char *text = stop_text("program.elf --max-cycles 1000");
    ASSERT_CONTAINS(text, "--max-cycles");
    ASSERT_CONTAINS(text, "program.s:3");
}
