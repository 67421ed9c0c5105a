#include "tests/optimize/workshop.h"

void workshop_build(const char *name)
{
    test_run_t run = test_shell(
        "mips-linux-gnu-as -march=mips1 -mabi=32 -EB --fatal-warnings --no-pad-sections --gdwarf-5 "
        "-I%s/ucode/include -o built.o %s.s && mips-linux-gnu-ld -EB --nmagic "
        "--defsym=text_start=0 "
        "-T %s/ucode/include/task.ld -o %s.elf built.o",
        TEST_SOURCE_ROOT, name, TEST_SOURCE_ROOT, name);
    cr_assert_eq(run.status, 0, "%s\n%s", run.err,
                 test_read(test_path(test_format("%s.s", name)), NULL));
}

void workshop_write_and_build(const char *name, const char *text)
{
    test_write_text(test_format("%s.s", name), test_format(".include \"rsp.inc\"\n%s", text));
    workshop_build(name);
}

static const char *code_of(const char *build)
{
    test_run_t run =
        test_shell("rcpsim disasm %s | grep '^  ' | cut -c1-52 | sed 's/ *$//'", build);
    cr_assert_str_not_empty(run.out, "%s", run.err);
    return run.out;
}

void workshop_expect_same_code(const char *first, const char *second)
{
    cr_assert_str_eq(code_of(first), code_of(second));
}
