#include "tests/rom/rom.h"

static json_t *run_pictures(const char *flags)
{
    return rom_command(test_format("run %s --frames 3:4 --json %s", ROM("pictures"), flags)).json;
}

Test(swap, another_build_of_a_tasks_microcode_draws_the_same)
{
    json_t *own = run_pictures("--png own.png");
    json_t *debug = run_pictures("--png debug.png --ucode s2dex-debug --capture frame");
    cr_expect_gt(test_json_integer(debug, "rsp.instructions"),
                 test_json_integer(own, "rsp.instructions") + 2000);
    rom_command("run frame --png replay.png");
    cr_expect_eq(test_shell("cmp own.png debug.png && cmp own.png replay.png").status, 0);
    rom_assert_refused(ROM("saves") " --ucode s2dex", "(none)");
}

Test(swap, the_fifo_can_be_another)
{
    cr_expect_eq(test_json_integer(run_pictures("--png own.png"), "fifo.size"), 0x1000);
    cr_expect_eq(test_json_integer(run_pictures("--fifo-size 0x8000 --png big.png"), "fifo.size"),
                 0x8000);
    cr_expect_eq(test_shell("cmp own.png big.png").status, 0);
    rom_assert_refused(ROM("saves") " --fifo-size 0x8000", "no graphics task");
}

Test(swap, a_microcode_in_libdragons_tables_is_found_by_name)
{
    static const uint32_t LEAVES_7[] = {0, 0, 0, 0x24080003, 0x25080004, 0xAC080000, 0xD};
    test_write_words("rsp_mark.code", LEAVES_7, 7);
    test_write_words("rsp_other.code", LEAVES_7, 7);
    test_write_words("rsp_mark.bin", LEAVES_7 + 1, 6);
    cr_expect_str_eq(rom_log_of(ROM("tabled")), "left 1\n");
    cr_expect_str_eq(rom_log_of(ROM("tabled") " --ucode rsp_mark.code"), "left 7\n");
    rom_assert_refused(ROM("tabled") " --ucode rsp_other.code", "rsp_mark");
    rom_assert_refused(ROM("tabled") " --ucode rsp_mark.bin", "another queue engine");
}
