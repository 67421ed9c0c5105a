/* Microcode in ELF files, and the names that come with it. */
#include "tests/formats/frame.h"

#include <rcpsim/util/array.h>

#include <unistd.h>

enum { TEXT = 0x5000 };

static rcpsim_ucode_t *ucode;
static rcpsim_symbols_t *symbols;

static void open_ucode(const char *name)
{
    ASSERT_OK(rcpsim_ucode_open(name, &ucode, &error));
    ASSERT_OK(rcpsim_symbols_open(&symbols, &error));
    ASSERT_OK(rcpsim_symbols_add(symbols, ucode, TEXT, &error));
}

static void close_ucode(void)
{
    rcpsim_symbols_close(symbols);
    rcpsim_ucode_close(ucode);
}

TestSuite(symbols, .fini = close_ucode);

Test(symbols, overlays_at_one_address_are_told_apart_by_origin)
{
    open_ucode(FIXTURE("painter.elf"));
    cr_assert_eq(rcpsim_symbols_overlay_count(symbols), 3);
    const rcpsim_overlay_t *first = rcpsim_symbols_overlay(symbols, 1);
    const rcpsim_overlay_t *second = rcpsim_symbols_overlay(symbols, 2);
    cr_assert_eq(first->pc, second->pc);
    cr_assert_str_eq(second->name, "painter:overlay2");

    rcpsim_place_t place;
    cr_assert(rcpsim_symbols_locate(symbols, first->pc + 4, first->origin + 4, &place));
    cr_assert_str_eq(place.function, "send_list");
    cr_assert(rcpsim_symbols_locate(symbols, first->pc + 4, second->origin + 4, &place));
    cr_assert_str_eq(place.function, "leave_marker");
    cr_assert_eq(place.function_offset, 4);
    cr_assert_eq(place.address, 0x04021004 + first->pc);
    cr_assert_not(rcpsim_symbols_locate(symbols, first->pc, second->origin + 4, &place));
    cr_assert_eq(place.overlay, RCPSIM_NO_OVERLAY);
    cr_assert_null(place.function);
}

Test(symbols, a_label_inside_a_routine_keeps_the_routine_and_has_its_source)
{
    cr_assert_eq(chdir(TEST_SOURCE_ROOT), 0);
    open_ucode(FIXTURE("painter.elf"));
    rcpsim_place_t place;
    cr_assert(rcpsim_symbols_find_code(symbols, "WAIT_FOR_OVERLAY+4", &place));
    cr_assert_str_eq(place.function, "run_overlay");
    cr_assert_str_eq(place.label, "wait_for_overlay");
    cr_assert_eq(place.label_offset, 4);
    cr_assert_str_eq(place.file, "tests/formats/fixtures/painter.s");
    cr_assert_str_eq(rcpsim_symbols_source(symbols, place.file, place.line),
                     "        bnez    t0, wait_for_overlay");
    cr_assert_null(rcpsim_symbols_source(symbols, place.file, 100000));

    rcpsim_symbol_t symbol;
    cr_assert(rcpsim_symbols_find(symbols, "marker", &symbol));
    cr_assert(rcpsim_symbols_at_dmem(symbols, symbol.value + 5, &symbol));
    cr_assert_str_eq(symbol.name, "marker");
}

Test(symbols, bundled_microcode_carries_its_source)
{
    open_ucode("s2dex");
    cr_assert(rcpsim_ucode_info(ucode)->bundled);
    cr_assert_eq(rcpsim_ucode_info(ucode)->least_fifo, 0x800);
    const rcpsim_overlay_t *main_text = rcpsim_symbols_overlay(symbols, 0);
    for (uint32_t offset = 0; offset + 8 < main_text->size; offset += 4) {
        rcpsim_place_t place;
        cr_assert(rcpsim_symbols_locate_in(symbols, 0, offset, &place));
        cr_assert_not_null(rcpsim_symbols_source(symbols, place.file, place.line), "%s",
                           place.file);
    }
}

Test(symbols, no_symbols_is_harmless)
{
    rcpsim_place_t place;
    rcpsim_symbol_t symbol;
    cr_assert_not(rcpsim_symbols_locate(NULL, 0x84, 0x1000, &place));
    cr_assert_eq(place.address, RCPSIM_IMEM + 0x84);
    cr_assert_not(rcpsim_symbols_find_code(NULL, "x", &place));
    cr_assert_not(rcpsim_symbols_find(NULL, "x", &symbol));
    cr_assert_not(rcpsim_symbols_at_rdram(NULL, 0, &symbol));
    cr_assert_null(rcpsim_symbols_source(NULL, "x", 1));
}

Test(symbols, version_texts_give_the_family)
{
    static const struct {
        const char *version;
        rcpsim_family_t family;
        uint32_t least_fifo;
    } CASES[] = {
        {"RSP Gfx ucode S2DEX 1.07", RCPSIM_FAMILY_S2DEX, 0x800},
        {"RSP Gfx ucode S2DEX       fifo 2.08", RCPSIM_FAMILY_S2DEX2, 0x800},
        {"RSP Gfx ucode F3DLX.Rej     1.23", RCPSIM_FAMILY_F3DEX, 0x300},
        {"RSP Gfx ucode F3DZEX.NoN  fifo 2.06H", RCPSIM_FAMILY_F3DEX2, 0x410},
        {"RSP SW Version: 2.0D, 04-01-96", RCPSIM_FAMILY_FAST3D, 0x180},
        {"F3DEX3_BrZ_B by someone", RCPSIM_FAMILY_F3DEX3, 0},
    };
    rcpsim_console_t *console;
    rcpsim_ucode_info_t info;
    ASSERT_OK(rcpsim_console_open(NULL, &console, &error));
    cr_assert_not(rcpsim_ucode_identify(console, 0x1000, 0x800, &info));
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        const char *version = CASES[i].version;
        ASSERT_OK(rcpsim_console_write(console, 0x1138, version, strlen(version) + 1, &error));
        cr_assert(rcpsim_ucode_identify(console, 0x80001000, 0x800, &info));
        cr_assert_str_eq(info.version, version);
        cr_assert_eq(info.family, CASES[i].family, "%s", version);
        cr_assert_eq(info.least_fifo, CASES[i].least_fifo, "%s", version);
    }
    rcpsim_console_close(console);
}

Test(symbols, an_object_in_the_sdks_layout_runs)
{
    frame_write_dump("ram");
    frame_write_raw_ucode("p");
    test_write_text("p.s", ".text\ngspPainterTextStart: .incbin \"p.code\"\ngspPainterTextEnd:\n"
                           ".data\ngspPainterDataStart: .incbin \"p.data\"\ngspPainterDataEnd:\n");
    cr_assert_eq(test_shell("mips-linux-gnu-as -EB p.s -o p.o").status, 0);
    json_t *report = assert_draws_frame("ram --ucode p.o --print 0x4000038");
    cr_assert_eq(test_json_integer(report, "values.0x4000038"), 0x600D);
    open_ucode(test_path("p.o"));
    cr_assert_eq(rcpsim_ucode_info(ucode)->family, RCPSIM_FAMILY_F3DEX);
    cr_assert_eq(rcpsim_ucode_text_pc(ucode), 0x80);
}

Test(symbols, every_truncation_of_an_elf_file_is_refused)
{
    size_t size;
    const char *whole = test_read(FIXTURE("painter.elf"), &size);
    for (size_t length = 0; length < size; length += 1 + length / 8) {
        rcpsim_error_t error;
        const char *path = test_write("cut.elf", whole, length);
        cr_assert_eq(rcpsim_ucode_open(path, &ucode, &error), RCPSIM_ERROR_FORMAT, "%zu", length);
        ASSERT_CONTAINS(error.message, "cut.elf");
    }
}

Test(symbols, the_wrong_kind_of_elf_file_is_named)
{
    test_write_text("a.s", "lw $2, here\n.data\nhere: .word 0\n");
    cr_assert_eq(
        test_shell("mips-linux-gnu-as -EL a.s -o little.o && mips-linux-gnu-as -EB a.s -o big.o")
            .status,
        0);
    assert_refused("--pc 0 --ucode little.o", "little.o: the ELF file is little-endian");
    assert_refused("--pc 0 --ucode big.o", "big.o: the object has relocations");
    assert_refused("--pc 0 --ucode a.s", "a.s: this is text");
    assert_refused("--sample sprites --ucode " FIXTURE("program.elf"), "a program for the CPU");
    assert_refused("--sample sprites --ucode " FIXTURE("queue.elf"), "runs from --queue");
    assert_refused("--sample sprites --ucode s3dex", "s2dex or s2dex-debug");
    assert_refused(FIXTURE("painter.elf"), "needs work to do");
}
