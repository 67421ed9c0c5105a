/* The command line as users meet it: text, JSON and exit statuses. */
#include "tests/support/support.h"

#include <rcpsim/util/array.h>

#include <criterion/criterion.h>
#include <string.h>

Test(run, the_demo_reports_both_chips_and_the_fifo)
{
    test_run_t run = test_shell("rcpsim run --sample sprites --png frame.png");
    cr_assert_eq(run.status, 0, "%s", run.err);
    const char *const parts[] = {
        "RSP",          "RDP", "of a 60 Hz frame", "waiting on the FIFO", "high-water mark",
        "fitted models"};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        ASSERT_CONTAINS(run.out, parts[i]);
    }
    cr_assert_arr_eq(test_read(test_path("frame.png"), NULL) + 16, "\0\0\x01\x40\0\0\0\xF0", 8);
}

Test(run, the_rdp_trace_accounts_for_every_command_and_cycle)
{
    test_run_t run = test_shell("rcpsim run --sample sprites --json --rdp-trace trace.txt");
    test_run_t sums = test_shell("awk 'NR > 1 { n++; sum += $2 } END { print n, sum }' trace.txt");
    cr_assert_str_eq(sums.out, test_format("%ld %ld\n", test_json_integer(run.json, "rdp.commands"),
                                           test_json_integer(run.json, "rdp.cycles")));
}

Test(run, a_runaway_program_stops_with_its_pc)
{
    test_write_words("loop.bin", (uint32_t[]){0, 0, 0x25080001, 0x08000002, 0}, 5);
    test_run_t run = test_shell("rcpsim run --pc 0 --load 0x04001000=loop.bin --max-cycles 5000 "
                                "--json --save 0x04001008:4=saved.bin");
    cr_assert_eq(run.status, 1);
    cr_assert_str_eq(test_json_string(run.json, "status"), "cycle-limit");
    int64_t pc = test_json_integer(run.json, "stop.pc");
    cr_assert(pc >= 8 && pc <= 16);
    cr_assert_arr_eq(test_read(test_path("saved.bin"), NULL), "\x25\x08\x00\x01", 4);
}

Test(run, unusable_arguments_give_status_2_and_the_cause)
{
    const char *const cases[][2] = {
        {"", "Usage"},
        {"walk", "'walk' is not a command"},
        {"run --no-such-flag", "no-such-flag"},
        {"run --pc 0 --load 0=missing.bin", "missing.bin"},
        {"run --sample sprites --fifo-size 0x7F0", "0x800"},
        {"run --sample sprites --rdp-trace no/folder/trace", "no/folder/trace"},
        {"run --sample sprites >/dev/full", "standard output"},
        {"disasm", "name a file"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_run_t run = test_shell("rcpsim %s", cases[i][0]);
        cr_assert_eq(run.status, 2, "%s", cases[i][0]);
        ASSERT_CONTAINS(run.err, cases[i][1]);
    }
}

Test(disasm, microcode_is_listed_with_labels_and_lines)
{
    test_run_t run = test_shell("rcpsim disasm boot");
    ASSERT_CONTAINS(run.out, "_start:\n  000  ");
    ASSERT_CONTAINS(run.out, "ucode/boot.s:");

    test_write_words("raw.bin", (uint32_t[]){0, 0x0000000D}, 2);
    run = test_shell("rcpsim disasm raw.bin --at 0x1100 --json");
    cr_assert_eq(test_json_integer(run.json, "instructions.1.pc"), 0x104);
    cr_assert_str_eq(test_json_string(run.json, "instructions.1.text"), "break");
}

Test(disasm, rdp_commands_of_several_words_are_one_line)
{
    const uint32_t words[] = {0xE4000000, 0, 0, 0, 0xE9000000, 0};
    test_write_words("list.bin", words, 6);
    test_run_t run = test_shell("rcpsim disasm --rdp list.bin --at 0x100 --json");
    cr_assert_eq(json_array_size(test_json(run.json, "commands")), 2);
    cr_assert_eq(test_json_integer(run.json, "commands.1.address"), 0x110);

    test_write_words("cut.bin", words, 2);
    run = test_shell("rcpsim disasm --rdp cut.bin");
    cr_assert_eq(run.status, 2);
    ASSERT_CONTAINS(run.err, "cut.bin: ends inside");
}

Test(timing, a_listed_constant_can_be_changed)
{
    ASSERT_CONTAINS(test_shell("rcpsim timing").out, "rdp.sync_pipe");
    test_write_words("sync.bin", (uint32_t[]){0xE7000000, 0}, 2);
    test_write_text("slow.json", "{\"rdp.sync_pipe\": 77}");
    test_run_t run =
        test_shell("rcpsim run --rdp 0:8 --load 0=sync.bin --timing-file slow.json --json");
    cr_assert_eq(test_json_integer(run.json, "rdp.by_cause.syncs"), 77);
}

/* It counts for ever, and `script` gives it a terminal. */
Test(commands, long_work_shows_progress_on_a_terminal)
{
    test_write_words("x", (uint32_t[]){0x25080001, 0x08000000}, 2);
    test_run_t run = test_shell("script -qfc 'echo $$; exec rcpsim run --load 0x4001000=x --pc 0 "
                                "--max-cycles 900000000000' "
                                "/dev/null </dev/null | { read pid; head -c 20; kill ${pid%%?}; }");
    ASSERT_CONTAINS(run.out, "Running for 1 s: ");
}
