/* The stub against packets that GDB would not send. */
#include "tests/check/programs.h"

#include <rcpsim/util/array.h>

#include <stdio.h>

static void put_packet(FILE *file, const char *body)
{
    uint8_t sum = 0;
    for (const char *next = body; *next; next++) {
        sum += (uint8_t)*next;
    }
    fprintf(file, "$%s#%02x", body, sum);
}

static FILE *begin(const char *source)
{
    assemble("program", source, true, false);
    FILE *file = fopen(test_path("packets"), "w");
    cr_assert_not_null(file);
    return file;
}

static const char *replies(FILE *file)
{
    fclose(file);
    test_run_t run = test_shell("rcpsim debug --pipe --ucode program.elf --pc _start <packets");
    cr_assert_eq(run.status, 0, "%s", run.err);
    return run.out;
}

Test(protocol, bad_packets_get_errors)
{
    static const char *const bad[] = {"m",
                                      "m900000,4",
                                      "mzz,4",
                                      "M0,2:12",
                                      "M0,ffffffffffffffff:",
                                      "M1fff,2:0000",
                                      "p999",
                                      "P0=00000001",
                                      "P8=1",
                                      "Z9,0,4",
                                      "Z0,900000,4",
                                      "qRcmd,6",
                                      "qXfer:features:read:target.xml:ffffff,10"};
    FILE *file = begin("");
    const char *expected = "-";
    fputs("$g#00", file);
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        put_packet(file, bad[i]);
        expected = test_format("%s+$E01#a6", expected);
    }
    put_packet(file, test_format("m%040000d,4", 0));
    put_packet(file, "vFile:open:7061636b657473,0,0"); /* "packets", which does exist */
    fputs("$cut short", file);
    cr_assert_str_eq(replies(file), test_format("%s+$#00+$F-1,2#02", expected));
}

Test(protocol, an_interrupt_stops_a_long_run)
{
    FILE *file = begin("1: b 1b; addiu t0, t0, 1\n");
    put_packet(file, "c");
    fputc(0x03, file);
    put_packet(file, "p8");
    ASSERT_CONTAINS(replies(file), "+$S02#b5+$00008000#");
}

Test(protocol, nothing_to_debug_without_the_rsp)
{
    test_run_t run = test_shell("rcpsim debug --pipe --rdp 0:8");
    cr_assert_eq(run.status, 2);
    ASSERT_CONTAINS(run.err, "nothing on the RSP");
}
