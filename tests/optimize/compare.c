/* `rcpsim compare`, and the hash of a run's output. */
#include "tests/optimize/workshop.h"

#include <rcpsim/isa.h>
#include <rcpsim/profile.h>
#include <rcpsim/util/array.h>
#include <rcpsim/util/bytes.h>

#define S2DEX TEST_BUILD_ROOT "/ucode/s2dex.elf"

/* Writes broken.elf, with these bits of one word turned over and all else as it was. */
static void plant(const rcpsim_overlay_t *overlay, uint32_t offset, uint32_t bits)
{
    size_t size;
    uint8_t *file = (uint8_t *)test_read(S2DEX, &size);
    uint8_t *word = (uint8_t *)memmem(file, size, overlay->code, overlay->size) + offset;
    store_be32(word, load_be32(word) ^ bits);
    test_write("broken.elf", file, size);
}

Test(compare, a_fault_in_one_instruction_of_s2dex_is_caught_and_its_line_named)
{
    rcpsim_ucode_t *ucode;
    rcpsim_symbols_t *symbols;
    ASSERT_OK(rcpsim_ucode_open(S2DEX, &ucode, &error));
    ASSERT_OK(rcpsim_symbols_open(&symbols, &error));
    ASSERT_OK(rcpsim_symbols_add(symbols, ucode, RCPSIM_UCODE_BASE, &error));
    const rcpsim_overlay_t *overlay = rcpsim_symbols_overlay(symbols, 0);
    uint32_t caught = 0;
    for (uint32_t offset = 0; offset < overlay->size && caught < 6; offset += 4 * 11) {
        rcpsim_place_t place;
        rcpsim_symbols_locate_in(symbols, 0, offset, &place);
        plant(overlay, offset, 1 << 16);
        test_run_t run = test_shell("rcpsim compare --sample sprites --ucode %s --with broken.elf "
                                    "--max-cycles 1500000 --json",
                                    S2DEX);
        cr_assert_eq(run.status, !json_is_true(test_json(run.json, "compare.same")), "%s", run.err);
        if (run.status) {
            cr_assert_str_eq(
                test_json_string(run.json, "compare.first_difference.after.cause.source"),
                test_format("%s:%u", place.file, place.line));
            caught++;
        }
    }
    cr_assert_eq(caught, 6);
    rcpsim_symbols_close(symbols);
    rcpsim_ucode_close(ucode);
}

Test(compare, builds_that_differ_only_in_their_work_are_the_same)
{
    test_run_t run = test_shell("rcpsim compare --sample sprites --sample flow --ucode s2dex "
                                "--with s2dex-debug --json");
    cr_assert_eq(run.status, 0, "%s%s", run.out, run.err);
    cr_assert(json_is_null(test_json(run.json, "compare.first_difference")));
    cr_assert_gt(test_json_integer(run.json, "compare.commands.0.after"),
                 test_json_integer(run.json, "compare.commands.0.before"));
    const char *hash = test_json_string(run.json, "compare.inputs.0.after.output_hash");
    cr_assert_str_neq(hash, test_json_string(run.json, "compare.inputs.1.after.output_hash"));
    ASSERT_CONTAINS(test_shell("rcpsim run --sample sprites --hash --fifo-size 0x800").out, hash);
    run = test_shell("rcpsim profile --sample sprites --hash --timing ideal --json");
    cr_assert_str_eq(test_json_string(run.json, "output_hash"), hash);
}

static const char ROUTINES[] = "_start: lw t0, 0(zero)\n"
                               "        sll t1, t0, 2\n"
                               "        addiu t0, t0, 1\n"
                               "        addu t2, t0, t1\n"
                               "        sw t2, 8(zero)\n"
                               "        li t3, 8\n"
                               "        mtc0 t3, SP_MEM_ADDR\n"
                               "        mtc0 t3, SP_DRAM_ADDR\n"
                               "        mtc0 zero, SP_WR_LEN\n"
                               "        break\n"
                               "double: addu v0, a0, a0\n"
                               "        jr ra\n"
                               "        li t0, 1\n";

static void build_pair(const char *edit)
{
    workshop_write_and_build("a", ROUTINES);
    test_shell("sed '%s' a.s >b.s", edit);
    workshop_build("b");
}

Test(compare, a_wrong_byte_is_traced_past_changes_that_are_harmless)
{
    build_pair("s/t0, 2/t0, 3/; s/li t3, 8/ori t3, zero, 8/");
    test_run_t run = test_shell("rcpsim compare a.elf --with b.elf --set 0x04000000=5");
    cr_assert_eq(run.status, 1, "%s", run.err);
    ASSERT_CONTAINS(run.out, "first in RDRAM byte 0xb\n  A: 0x1a\n");
    ASSERT_CONTAINS(run.out, "written by    b.s:6 in _start: sw t2, 8(zero)\n");
    ASSERT_CONTAINS(run.out, "likely cause  b.s:3 in _start: sll t1, t0, 3\n");
}

Test(compare, a_call_returns_its_registers_unless_print_narrows_them)
{
    build_pair("s/li t0, 1/li t0, 2/");
    test_run_t run =
        test_shell("rcpsim compare a.elf --with b.elf --call double --set a0=4 --json");
    cr_assert_eq(run.status, 1);
    cr_assert_str_eq(test_json_string(run.json, "compare.first_difference.subject"), "t0");
    cr_assert_str_eq(test_json_string(run.json, "compare.first_difference.after.cause.source"),
                     "b.s:14");
    cr_assert_eq(test_shell("rcpsim compare a.elf --with b.elf --call double --print v0").status,
                 0);
}

Test(compare, a_run_that_does_not_finish_fails)
{
    build_pair("s/break/1: j 1b; nop/");
    test_run_t run = test_shell("rcpsim compare a.elf --with b.elf --max-cycles 1000 --json");
    cr_assert_str_eq(test_json_string(run.json, "compare.first_difference.kind"), "status");
    run = test_shell("rcpsim compare b.elf --with b.elf --max-cycles 1000");
    cr_assert_eq(run.status, 1);
    ASSERT_CONTAINS(run.out, "A does not finish");
    cr_assert_eq(test_shell("rcpsim compare a.elf").status, 2);
}

/* Each rectangle's colour is changed with no sync, and how soon depends on the microcode's pace. */
Test(compare, a_missing_sync_is_blamed_on_neither_a_build_nor_a_fifo)
{
    uint32_t list[812] = {0xFF10013F, 0x200000, 0xED000000, 0x5003C0,
                          0xEF0000F0, 0,        0xFCFFFFFF, 0xFFFEFB7D};
    uint32_t *next = list + 8;
    for (uint32_t i = 0; i < 200; i++) {
        uint32_t corner = i % 20 * 16 << 14 | i / 20 * 8 << 2;
        *next++ = 0xFB000000;
        *next++ = 0x10203000 * i | 0xFF;
        *next++ = 0xF6000000 + corner + (12 << 14 | 3 << 2);
        *next++ = corner;
    }
    next[0] = 0xE9000000;
    next[2] = 0xB8000000;
    test_write_words("list.bin", list, COUNT_OF(list));
    const char *input = "--ucode s2dex --dl 0x100000 --load 0x100000=list.bin --json";

    test_run_t run = test_shell("rcpsim compare %s --with s2dex-debug", input);
    cr_assert_eq(run.status, 0, "%s%s", run.out, run.err);
    run = test_shell("rcpsim compare %s --with s2dex-debug --ignore-commands", input);
    cr_assert_eq(run.status, 1, "%s%s", run.out, run.err);
    run = test_shell("rcpsim fifo %s --sizes 0x100,0x200,0x4000", input);
    cr_assert_eq(test_json_integer(run.json, "fifo.least_size"), 0x100);
}
