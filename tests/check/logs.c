/* The instruction log, and emux. */
#include "tests/check/programs.h"

#include <rcpsim/util/array.h>

static const char *run_log(const char *source, const char *flags)
{
    assemble("program", source, true, false);
    test_run_t run = test_shell("rcpsim run --json --ucode program.elf --pc _start %s", flags);
    cr_assert(run.status == 0 && run.json, "%s%s", run.out, run.err);
    return run.err;
}

Test(trace, gives_cycles_pairs_stalls_and_changes)
{
    const char *source = "li t0, 0x12; vnor $v01, $v00, $v00\n"
                         "sw t0, 0(zero); again: lw t1, 0(zero); addu t2, t1, t1\n";
    cr_assert_str_eq(run_log(source, "--trace=log.txt"), "");
    const char *log = test_read(test_path("log.txt"), NULL);
    ASSERT_CONTAINS(log, "_start:\n         1      000  ");
    ASSERT_CONTAINS(log, "t0=00000012\n         1 ^    004  vnor");
    ASSERT_CONTAINS(log, "v01=ffff ffff ffff ffff ffff ffff ffff ffff  accl=ffff");
    ASSERT_CONTAINS(log, "again:\n         3      00c  lw");
    ASSERT_CONTAINS(log, "         6 **   010  addu");
    ASSERT_CONTAINS(log, "t2=00000024\n         7      014  break\n");
    cr_assert_str_eq(run_log(source, "--trace"), log);
}

Test(trace, a_full_disk_is_an_error)
{
    assemble("program", "", true, false);
    test_run_t run = test_shell("rcpsim run --ucode program.elf --pc _start --trace=/dev/full");
    cr_assert_eq(run.status, 2);
    ASSERT_CONTAINS(run.err, "/dev/full");
}

#define TEXT ".data; .word 0; text: .asciz \"hi\\033 there\\n\"; .text\n"
#define OLD ".macro emux r, code; .word 0x36 | \\r << 21 | \\r << 16 | \\code << 6; .endm\n"
#define NEW                                                                                     \
    ".macro emux f, d, t, code; .word 0x42000000 | \\d << 20 | \\t << 15 | \\code << 6 | \\f; " \
    ".endm\n"

Test(emux, logs_in_libdragons_encoding)
{
    const char *log = run_log(TEXT OLD "li at, %lo(text); emux 1, 0x31\n"
                                       "li t0, 0x55; li at, 0x100; emux 1, 0x40\n"
                                       "mtc2 t0, $v02.e1; li at, 4; emux 1, 0x42\n"
                                       "li at, 0x40; emux 1, 0x41\n",
                              "");
    ASSERT_CONTAINS(log, "hi? there\nt0=00000055\n");
    ASSERT_CONTAINS(log, "v02=0000 0055 0000 0000 0000 0000 0000 0000\nSP_DMA_BUSY=00000000\n");
}

Test(emux, logs_in_the_encoding_of_ares)
{
    const char *log = run_log(TEXT NEW "li t0, %lo(text); emux 0x25, 8, 0, 0\n"
                                       "li t1, 2; emux 0x25, 8, 9, 1; emux 0x27, 8, 9, 0\n"
                                       "li t1, -3; li t2, 0x200; emux 0x26, 10, 0, 7\n",
                              "");
    cr_assert_str_eq(log, "hi? there\nhi0004: 68 69\nt1=-3\n");
}

Test(emux, traces_between_start_and_stop)
{
    const char *const sources[] = {
        OLD "li t0, 1; emux 0, 0x20; li t1, 2; emux 0, 0x22; li t2, 3\n",
        OLD "li t0, 1; emux 8, 0x21; li t1, 2; li t2, 3\n",
        NEW "li t0, 1; emux 0x23, 0, 0, 0; li t1, 2; emux 0x24, 0, 0, 0; li t2, 3\n",
        NEW "li t0, 1; emux 0x23, 0, 0, 1; li t1, 2; li t2, 3\n",
    };
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        const char *log = run_log(sources[i], "");
        ASSERT_CONTAINS(log, "t1=00000002");
        cr_assert(!strstr(log, "t0=") && !strstr(log, "t2="), "%s", log);
        expect_no_findings(check_program("program", ""));
    }
}
