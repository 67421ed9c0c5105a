#include "tests/support/support.h"

#include <rcpsim/util/bytes.h>

#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define TOUR TEST_BUILD_ROOT "/tests/runtime/tour.z64"
#define SIGN "cp '" TOUR "' own.z64 && '" TEST_SOURCE_ROOT "/tools/rom/cartridge.py' sign "

static const char *take_tour(const char *flags)
{
    test_write_text("buttons", "0 A start\n");
    test_run_t run =
        test_shell("rcpsim run '" TOUR "' --seconds 0.2 --buttons buttons --log log %s", flags);
    cr_assert_eq(run.status, 0, "%s%s", run.out, run.err);
    return test_read(test_path("log"), NULL);
}

Test(runtime, every_part_works)
{
    const char *log = take_tour("");
    ASSERT_CONTAINS(log, "exception 8\n"
                         "-9876543210 -123 55555256d00cd47c|  -42|ab  |00BE|z%\n"
                         "yielded 1, drew 003f\n"
                         "timer on time 1\n"
                         "a field takes 16 ms\n"
                         "audio full 0, then 1\n"
                         "buttons 9000\n");
}

Test(runtime, video_follows_the_console)
{
    const char *log = take_tour("--tv pal");
    cr_assert(strstr(log, "a field takes 19 ms") || strstr(log, "a field takes 20 ms"), "%s", log);
}

Test(runtime, its_mathematics_agree_with_the_hosts)
{
    char *at = strchr(strstr(take_tour(""), "buttons"), '\n');
    for (int i = 0; i < 100; i++) {
        float x = (float)(i - 50) * 0.37f, y = (float)(i % 7 - 3);
        const double expected[] = {sinf(x * 100), cosf(x), atan2f(y, x),
                                   powf(fabsf(x) + 0.1f, y / 6), floorf(x)};
        for (size_t k = 0; k < sizeof expected / sizeof *expected; k++) {
            double got = strtod(at, &at) / 1e6;
            cr_expect_float_eq(got, expected[k], 3e-6, "row %d, column %zu", i, k);
        }
    }
}

Test(runtime, signing_puts_an_elf_file_after_libdragons_boot_code)
{
    enum { BOOT_SIZE = 0x1800, PROGRAM = BOOT_SIZE + 0x100 };
    uint8_t donor[BOOT_SIZE + 0x100] = {0x80, 0x37, 0x12, 0x40, [0x40] = 1, 2, 3, 4};
    strcpy((char *)donor + 0x500, "Libdragon IPL3");
    strcpy((char *)donor + BOOT_SIZE, "\177ELF");
    test_write("donor.z64", donor, sizeof donor);
    test_run_t run = test_shell("dd conv=swab <donor.z64 >donor.v64 && " SIGN "donor.v64 own.z64");
    cr_assert_eq(run.status, 0, "%s", run.err);

    const uint8_t *rom = (const uint8_t *)test_read(test_path("own.z64"), NULL);
    cr_expect_arr_eq(rom + 0x40, donor + 0x40, BOOT_SIZE + 4 - 0x40);
    cr_expect_eq(load_be32(rom + BOOT_SIZE + 24), 0x80000408, "the entry point");
    cr_expect_arr_eq(rom + PROGRAM, test_read(TOUR, NULL) + 0x1000, 0x100000);
}

Test(runtime, signing_refuses_unknown_boot_code)
{
    test_run_t run = test_shell(SIGN "'" TOUR "' own.z64");
    cr_expect_neq(run.status, 0);
    ASSERT_CONTAINS(run.err, "tour.z64: not a ROM with");
    cr_expect_eq(test_shell("cmp own.z64 '" TOUR "'").status, 0);
}
