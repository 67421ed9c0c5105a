#include "tests/rom/rom.h"

#include <rcpsim/util/bytes.h>

#include <stdlib.h>

static uint8_t *copy_of_rom(size_t *size, size_t room)
{
    const char *rom = test_read(ROM("saves"), size);
    uint8_t *copy = calloc(room > *size ? room : *size, 1);
    cr_assert(copy);
    return memcpy(copy, rom, *size);
}

Test(rom_files, each_byte_order_runs_packed_or_not)
{
    size_t size;
    uint8_t *swapped = copy_of_rom(&size, 0);
    const char *rom = test_read(ROM("saves"), NULL);
    for (size_t order = 1; order <= 3; order += 2) {
        for (size_t i = 0; i < size; i++) {
            swapped[i] = (uint8_t)rom[i ^ order];
        }
        test_write("game", swapped, size);
        ASSERT_CONTAINS(rom_log_of("game"), "8 MiB");
        test_write("cut", swapped, size - 1);
        rom_assert_refused("cut", "cut: the ROM is cut short");
    }
    free(swapped);
    cr_assert_eq(test_shell("python3 -m zipfile -c game.zip game && gzip game").status, 0);
    ASSERT_CONTAINS(rom_log_of("game.zip"), "8 MiB");
    ASSERT_CONTAINS(rom_log_of("game.gz"), "8 MiB");
}

Test(rom_files, the_largest_keeps_its_log_and_a_larger_is_refused)
{
    cr_assert_eq(test_shell("cp '%s' big && truncate -s 64M big", ROM("saves")).status, 0);
    ASSERT_CONTAINS(rom_log_of("big"), "8 MiB");
    cr_assert_eq(test_shell("truncate -s +4 big").status, 0);
    rom_assert_refused("big", "big: a ROM holds at most 64 MiB");
}

Test(rom_files, one_that_is_cut_short_is_told)
{
    enum { TABLE = 0x80000, SYSTEM = TABLE + 0x1000, END = SYSTEM + 0x3000 };
    size_t size;
    uint8_t *rom = copy_of_rom(&size, END);
    test_write("header", rom, 0x800);
    rom_assert_refused("header", "header: the ROM is cut short");
    test_write("stub", rom, 0x1100);
    ASSERT_CONTAINS(test_shell("rcpsim run stub --seconds 0.01").out, "may be cut short");

    store_be32(rom + TABLE, 'T' << 24 | 'O' << 16 | 'C' << 8 | '0');
    store_be32(rom + TABLE + 8, 64);
    store_be32(rom + TABLE + 12, 1);
    store_be32(rom + TABLE + 16, SYSTEM);
    store_be32(rom + SYSTEM + 4, UINT32_MAX);
    memcpy(rom + SYSTEM + 8, "DragonFS 2.0", sizeof "DragonFS 2.0");
    store_be32(rom + SYSTEM + 252, 0x2000);
    test_write("whole", rom, END);
    ASSERT_CONTAINS(rom_log_of("whole"), "8 MiB");
    test_write("cut", rom, SYSTEM - 0x100);
    rom_assert_refused("cut", "cut short");
    test_write("cut", rom, SYSTEM + 0x1000);
    rom_assert_refused("cut", "cut short");
    free(rom);
}

Test(rom_files, one_with_no_boot_code_is_refused)
{
    size_t size;
    uint8_t *rom = copy_of_rom(&size, 0);
    memset(rom + 0x40, 0, 0xFC0);
    test_write("bare", rom, size);
    rom_assert_refused("bare", "bare: the ROM has no boot code");
    free(rom);
}

Test(rom_files, the_header_chooses_the_console_unless_a_flag_does)
{
    size_t size;
    uint8_t *rom = copy_of_rom(&size, 0);
    store_be32(rom + 0x3C, 'E' << 24 | 'D' << 16 | 'P' << 8 | 0x30);
    test_write("game", rom, size);
    free(rom);
    test_write_text("eeprom", "1 x=1");
    const char *log = rom_log_of("game --buttons eeprom");
    ASSERT_CONTAINS(log, "no EEPROM");
    ASSERT_CONTAINS(log, "8 MiB, upper half 1, TV 0");
    cr_assert_str_eq(rom_log_of("game --buttons eeprom --tv NTSC --memory 4 --save-type eeprom16k"),
                     "count 0, 4 MiB, upper half 0, TV 1\n");
    rom_assert_refused("game --tv secam", "expected ntsc or pal");
    rom_assert_refused("game --seconds 2:1", "--seconds 2:1");
    rom_assert_refused("game --pc 0", "give only one");
    rom_assert_refused("--sample sprites --seconds 1", "only to a ROM");
}

Test(rom_files, each_save_chip_is_found_and_kept)
{
    static const size_t SIZES[] = {0x200, 0x8000, 0x20000};
    for (int kind = 0; kind < 3; kind++) {
        test_write_text("kind", test_format("1 x=%d", kind + 1));
        const char *arguments =
            test_format("%s --buttons kind --save-file save%d", ROM("saves"), kind);
        ASSERT_CONTAINS(rom_log_of(arguments), "count 0,");
        ASSERT_CONTAINS(rom_log_of(arguments), "count 1,");
        size_t size;
        cr_expect_eq(test_read(test_path(test_format("save%d", kind)), &size)[0x180], 1);
        cr_expect_eq(size, SIZES[kind]);
    }
    test_write_text("notes", "not a saved game");
    rom_assert_refused(ROM("saves") " --save-file notes", "notes: its 16 bytes");
    rom_assert_refused(ROM("saves") " --save-file save0 --save-type flashram", "this cartridge's");
}

Test(rom_files, buttons_hold_from_their_frame_or_time)
{
    test_write_text("buttons",
                    "\xEF\xBB\xBF# begin\r\n2 a, Start X=-80 y=7\r\n\r\n3 p2 c-up\r\n4\r\n0.1s Z");
    const char *log = rom_log_of(ROM("pictures") " --frames 12 --buttons buttons");
    ASSERT_CONTAINS(log, "1: 0000 0 0, 0000\n2: 9000 -80 7, 0000\n3: 9000 -80 7, 0008\n"
                         "4: 0000 0 0, 0008\n");
    ASSERT_CONTAINS(log, "12: 2000");
    test_write_text("bad", "1 A\n2 jump\n");
    rom_assert_refused(ROM("pictures") " --buttons bad", "bad:2: jump: expected A, B");
    test_write_text("bad", "5 A\n4\n");
    rom_assert_refused(ROM("pictures") " --buttons bad", "bad:2: a line begins");
}
