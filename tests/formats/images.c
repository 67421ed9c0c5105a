/* Dumps, save states and programs. */
#include "tests/formats/frame.h"

#include <rcpsim/util/bytes.h>

#include <stdlib.h>

enum { SP_BYTES = 2 * RCPSIM_SP_MEMORY_SIZE };

static rcpsim_console_t *console;
static rcpsim_task_t task;

static void make_frame(void)
{
    console = frame_console(&task);
}

static void close_frame(void)
{
    rcpsim_console_close(console);
}

TestSuite(images, .init = make_frame, .fini = close_frame);

/* RDRAM and the RSP's memories as little-endian words, `offset` bytes into a file. */
static void write_swapped(const char *name, const char header[8], size_t offset, size_t after)
{
    size_t size = offset + RCPSIM_RDRAM_SIZE + after;
    uint8_t *bytes = calloc(size, 1);
    cr_assert_not_null(bytes);
    memcpy(bytes, header, offset ? 8 : 0);
    const uint8_t *rdram = rcpsim_console_rdram(console);
    for (size_t at = 0; at < RCPSIM_RDRAM_SIZE; at += 4) {
        store_be32(bytes + offset + at, __builtin_bswap32(load_be32(rdram + at)));
    }
    for (uint32_t at = 0; at < SP_BYTES && at < after; at += 4) {
        store_be32(bytes + offset + RCPSIM_RDRAM_SIZE + at,
                   __builtin_bswap32(rcpsim_console_read32(console, RCPSIM_DMEM + at)));
    }
    test_write(name, bytes, size);
    free(bytes);
}

static void write_dump(const char *name, size_t size)
{
    test_write(name, rcpsim_console_rdram(console), size);
}

Test(images, dumps_in_both_orders_find_their_task)
{
    write_dump("big ü.bin", RCPSIM_RDRAM_SIZE);
    write_swapped("swapped", "\0\0\0\0\0\0\0", 0, 0);
    int64_t cycles = test_json_integer(assert_draws_frame("'big ü.bin'"), "cycles");
    cr_assert_eq(test_json_integer(assert_draws_frame("swapped"), "cycles"), cycles);
    assert_refused("swapped --byte-order big", "swapped: no OSTask found");

    write_dump("small", RCPSIM_RDRAM_SIZE / 2);
    cr_assert_eq(test_json_integer(test_shell("rcpsim run small --json").json, "cycles"), cycles);
}

Test(images, an_unclear_byte_order_is_not_guessed)
{
    memset(rcpsim_console_rdram(console), 0x11, RCPSIM_RDRAM_SIZE);
    write_dump("ram", RCPSIM_RDRAM_SIZE);
    assert_refused("ram", "--byte-order swapped");
    assert_refused("ram --byte-order little", "expected big or swapped");
}

Test(images, several_tasks_are_listed_but_the_oss_copy_is_not_one)
{
    task.data_ptr = FRAME_LIST;
    ASSERT_OK(rcpsim_task_write(console, 0x4000, &task, &error));
    write_dump("ram", RCPSIM_RDRAM_SIZE);
    assert_draws_frame("ram");

    task.data_ptr = 0x6000;
    ASSERT_OK(rcpsim_task_write(console, 0x5000, &task, &error));
    write_dump("ram", RCPSIM_RDRAM_SIZE);
    assert_refused("ram", "--task 0x2000 (f3dex microcode, list at 0x3000), --task 0x5000");
    assert_draws_frame("ram --task 0x80002000");
}

Test(images, save_states_use_the_task_in_dmem)
{
    ASSERT_OK(rcpsim_task_write(console, RCPSIM_TASK_IN_DMEM, &task, &error));
    task.data_ptr = 0x6000;
    ASSERT_OK(rcpsim_task_write(console, FRAME_TASK, &task, &error));
    write_swapped("game.st0", "M64+SAVE", 0x1BC, 0x3000);
    write_swapped("old.pj", "\xC8\xA6\xD8\x23\0\0\x80", 0x75C, SP_BYTES);
    write_swapped("new.pj", "\xAC\x3F\xEF\x25\0\0\x80", 0xA14, SP_BYTES);
    test_write_text("old.dat", "beside the state");
    cr_assert_eq(
        test_shell("gzip -1 game.st0 && python3 -m zipfile -c old.zip old.dat old.pj").status, 0);
    assert_draws_frame("game.st0.gz");
    assert_draws_frame("old.zip");
    assert_draws_frame("new.pj");

    cr_assert_eq(test_shell("truncate -s 5000 game.st0.gz old.zip new.pj").status, 0);
    assert_refused("game.st0.gz", "game.st0.gz: the gzip file is truncated");
    assert_refused("old.zip", "old.zip: the zip file is truncated");
    assert_refused("new.pj", "new.pj: the Project64 save state is truncated");
}

Test(images, a_rebuilt_microcode_and_a_new_fifo_keep_clear_of_the_frame)
{
    /* Nothing shows that a blank screen is in use, until the task runs. */
    memset(rcpsim_console_rdram(console) + FRAME_SCREEN, 0, FRAME_SCREEN_BYTES);
    write_dump("ram", RCPSIM_RDRAM_SIZE);
    const char *files[] = {test_path("ram")};
    for (int replace = 0; replace < 2; replace++) {
        rcpsim_input_t input = {.files = {files, 1},
                                .ucode.code = replace ? FIXTURE("painter.elf") : NULL,
                                .fifo_size = 0x2000};
        rcpsim_job_t *job;
        rcpsim_task_t varied;
        ASSERT_OK(rcpsim_job_open(&input, &job, &error));
        cr_assert(rcpsim_job_task(job, NULL, &varied));
        cr_assert_eq(varied.output_buff_size - varied.output_buff, 0x2000);
        cr_assert_geq(varied.output_buff, FRAME_SCREEN + FRAME_SCREEN_BYTES);
        cr_assert(replace ? varied.ucode >= FRAME_SCREEN + FRAME_SCREEN_BYTES
                          : varied.ucode == task.ucode);
        cr_assert_eq(varied.ucode_boot, task.ucode_boot);
        cr_assert_eq(rcpsim_job_ucode_info(job)->family, RCPSIM_FAMILY_F3DEX);
        rcpsim_job_close(job);
    }
}

Test(images, a_programs_list_runs_by_symbol)
{
    test_run_t run =
        test_shell("rcpsim run %s --dl frame --json --print screen+254:2h", FIXTURE("program.elf"));
    cr_assert_eq(run.status, 0, "%s", run.err);
    cr_assert_eq(test_json_integer(run.json, "values.screen+254:2h.0"), FRAME_PAINT);
    cr_assert_eq(test_json_integer(run.json, "values.screen+254:2h.1"), 0);
    run = test_shell("rcpsim run %s --rdp paint:paint_end --json", FIXTURE("program.elf"));
    cr_assert_eq(test_json_integer(run.json, "rdp.commands"), 6);
    assert_refused(FIXTURE("program.elf") " --dl nowhere", "\"nowhere\" is not an address");

    const char *files[] = {FIXTURE("program.elf")};
    rcpsim_job_t *job;
    rcpsim_symbol_t symbol;
    ASSERT_OK(rcpsim_job_open(&(rcpsim_input_t){.files = {files, 1}, .dl = "frame"}, &job, &error));
    cr_assert(rcpsim_symbols_at_rdram(rcpsim_job_symbols(job), 0x80100018, &symbol));
    cr_assert_str_eq(symbol.name, "paint");
    cr_assert_not(rcpsim_symbols_at_rdram(rcpsim_job_symbols(job), 0x200000, &symbol));
    cr_assert_str_eq(rcpsim_job_file(job, 0), files[0]);
    rcpsim_job_close(job);
}

Test(images, microcode_linked_into_a_program_is_used)
{
    frame_write_raw_ucode("p");
    test_write_text("p.s", ".data\nlist: .word 0xE9000000, 0\n"
                           "gspPainterTextStart: .incbin \"p.code\"\n.balign 8\n"
                           "gspPainterDataStart: .incbin \"p.data\"\ngspPainterDataEnd:\n");
    test_run_t run = test_shell(
        "mips-linux-gnu-as -EB p.s -o p.o && mips-linux-gnu-ld -Tdata=0x80100000 -e 0 p.o -o p && "
        "rcpsim run p --dl list --max-cycles 2000 --json --print 0x4000038");
    cr_assert_eq(test_json_integer(run.json, "values.0x4000038"), 0x600D);
}

Test(images, files_of_other_kinds_are_named)
{
    test_write_text("empty", "");
    test_write_text("game.z64", "\x80\x37\x12\x40 and so on");
    test_write_text("ares.bs1", "BST1 and so on");
    write_dump("cut", 5000000);
    assert_refused("empty", "empty: the file is empty");
    assert_refused("game.z64", "game.z64: the ROM is cut short");
    assert_refused("ares.bs1", "export memory from ares");
    assert_refused("cut", "at 5000000 bytes not an RDRAM dump of 4 or 8 MiB");
    assert_refused("missing", "missing");
    test_write_text("turned", "FLE\x7F and so on");
    assert_refused("turned", "turned: wrong byte order");
    cr_assert_eq(test_shell("head -c 70000000 /dev/zero | gzip -1 >bomb").status, 0);
    assert_refused("bomb", "bomb: unpacks to more than 64 MiB");
}
