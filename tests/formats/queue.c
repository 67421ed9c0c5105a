/* libdragon's command queue, in both layouts of its tables. */
#include "tests/formats/frame.h"

#include <rcpsim/util/array.h>

#define OVERLAYS FIXTURE("queue.elf") " --overlay 5=" FIXTURE("queue-second.elf")
#define OLD_OVERLAYS FIXTURE("old-queue.elf") " --overlay 5=" FIXTURE("old-queue-second.elf")

static int64_t stored(const char *overlays, const char *file, int word)
{
    test_run_t run =
        test_shell("rcpsim run %s --queue %s --set bias=9 --json --print 0x1000:2", overlays, file);
    cr_assert_eq(run.status, 0, "%s%s", run.out, run.err);
    return test_json_integer(run.json, test_format("values.0x1000:2.%d", word));
}

Test(queue, state_survives_overlay_switches_sleep_and_signals)
{
    test_write_text("commands", "\xEF\xBB\xBF# a comment\r\n"
                                "Cmd_Add 0, 100\r\n"
                                "\r\n"
                                "0x50000000   # Cmd_Signal\r\n"
                                "Cmd_Signal/0x51\r\n"
                                "RSPQCmd_Noop\r\n"
                                "SLEEP\r\n"
                                "cmd_add 0 -58\r\n"
                                "Cmd_Add\r\n"
                                "Cmd_Store 0x1000");
    cr_assert_eq(stored(OVERLAYS, "commands", 0), 42);
    cr_assert_eq(stored(OLD_OVERLAYS, "commands", 0), 42);
    cr_assert_eq(stored(OVERLAYS, "commands", 1), 9);
}

Test(queue, a_bin_file_holds_the_words_themselves)
{
    test_write_words("block.bin", (const uint32_t[]){0x10000000, 7, 0x11001000}, 3);
    cr_assert_eq(stored(OVERLAYS, "block.bin", 0), 7);
}

Test(queue, an_overlays_state_is_loaded_and_read_wherever_it_is)
{
    test_write_words("start", (const uint32_t[]){40}, 1);
    static const char *const COMMANDS[] = {"Cmd_Add 0 2", "Cmd_Add 0 2\n0x50000000"};
    for (size_t i = 0; i < 4; i++) {
        test_write_text("commands", COMMANDS[i % 2]);
        test_run_t run = test_shell("rcpsim run %s --queue commands --load total=start --json "
                                    "--print total --save total+3:1=end",
                                    i / 2 ? OLD_OVERLAYS : OVERLAYS);
        cr_assert_eq(test_json_integer(run.json, "values.total"), 42);
        cr_assert_eq(test_read(test_path("end"), NULL)[0], 42);
    }
}

Test(queue, commands_and_code_have_names)
{
    const char *overlays[] = {FIXTURE("queue.elf"), FIXTURE("queue-second.elf")};
    rcpsim_input_t input = {.queue = test_write_text("commands", "Cmd_Add"),
                            .overlay = {overlays, 2}};
    rcpsim_job_t *job;
    ASSERT_OK(rcpsim_job_open(&input, &job, &error));
    cr_assert_str_eq(rcpsim_job_queue_command(job, 0x01), "RSPQCmd_Noop");
    cr_assert_str_eq(rcpsim_job_queue_command(job, 0x11), "Cmd_Store");
    cr_assert_str_eq(rcpsim_job_queue_command(job, 0x21), "Cmd_Signal/0x21");
    cr_assert_null(rcpsim_job_queue_command(job, 0x12));
    rcpsim_place_t place;
    cr_assert(rcpsim_symbols_find_code(rcpsim_job_symbols(job), "Cmd_Signal", &place));
    cr_assert_str_eq(place.overlay_name, "queue-second");
    cr_assert_str_eq(place.function, "Cmd_Signal");
    cr_assert(rcpsim_symbols_find_code(rcpsim_job_symbols(job), "RSPQ_Loop", &place));
    cr_assert_str_eq(place.overlay_name, "rspq");
    rcpsim_job_close(job);
}

Test(queue, mistakes_name_the_line)
{
    static const char *const CASES[][2] = {
        {"\nCmd_Nothing", "commands:2: \"Cmd_Nothing\" is neither"},
        {"Cmd_Add 1 2 3", "commands:1: too many words"},
        {"Cmd_Add 0x1000000", "does not fit in the 24 bits"},
        {"Cmd_Add 0 x", "\"x\" is not a number"},
        {"Cmd_Signal", "as in Cmd_Signal/0x51"},
        {"0x10 5", "command 0 is sleep"},
        {"0x30000000", "commands:1: none of the overlays given has a command 0x30"},
        {"# nothing", "holds no commands"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        test_write_text("commands", CASES[i][0]);
        assert_refused(OVERLAYS " --queue commands", CASES[i][1]);
    }
    assert_refused("--queue commands", "at least one overlay");
    assert_refused("--queue commands " FIXTURE("painter.elf"), "no symbol RSPQ_RDRAM_PTR");
    assert_refused("--queue commands " FIXTURE("queue.elf") " " FIXTURE("old-queue.elf"),
                   "different versions");
    assert_refused(OVERLAYS " --queue commands --overlay 5=" FIXTURE("queue.elf"), "are not free");
    assert_refused(FIXTURE("queue.elf"), "give --queue");
}

Test(queue, a_profiling_build_starts_with_no_slot_and_an_unknown_header_is_refused)
{
    test_write_text("commands", "Cmd_Add 0 5\nCmd_Store 0x1000");
    test_run_t run =
        test_shell("rcpsim run %s --queue commands --json --print 0x1000,RSPQ_PROFILE_CUR_SLOT",
                   FIXTURE("profiling-queue.elf"));
    cr_assert_eq(test_json_integer(run.json, "values.0x1000"), 5);
    cr_assert_eq(test_json_integer(run.json, "values.RSPQ_PROFILE_CUR_SLOT"), 0xFFFFFFFF);
    assert_refused("--queue commands " FIXTURE("later-queue.elf"), "header has 28 bytes");
}

Test(queue, code_that_an_overlay_fetches_itself_has_names_wherever_it_goes)
{
    rcpsim_ucode_t *second;
    ASSERT_OK(rcpsim_ucode_open(FIXTURE("queue-second.elf"), &second, &error));
    size_t size;
    const uint8_t *text = rcpsim_ucode_text(second, &size);
    const char *load = test_format("0x200000=%s", test_write("text", text, size));
    rcpsim_ucode_close(second);
    const char *symbols = FIXTURE("queue-second.elf");
    rcpsim_input_t input = {.queue = test_write_text("commands", "Cmd_Add"),
                            .ucode.code = FIXTURE("queue.elf"),
                            .load = {&load, 1},
                            .symbols = {&symbols, 1}};
    rcpsim_job_t *job;
    ASSERT_OK(rcpsim_job_open(&input, &job, &error));
    rcpsim_place_t place;
    cr_assert(rcpsim_symbols_find_code(rcpsim_job_symbols(job), "Cmd_Signal", &place));
    cr_assert_eq(place.origin, 0x200000 + place.pc);
    cr_assert(rcpsim_symbols_locate(rcpsim_job_symbols(job), 0xE04, place.origin + 4, &place));
    cr_assert_str_eq(place.label, "Cmd_Signal");
    cr_assert_eq(place.label_offset, 4);
    cr_assert_eq(place.pc, 0xE04);
    rcpsim_job_close(job);
}
