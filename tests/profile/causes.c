/* The right cause, on the right line, of the right overlay. */
#include "tests/profile/profiles.h"

#include <rcpsim/util/array.h>

static const char *causes_as_text(json_t *row)
{
    const char *text = "";
    json_t *causes = json_object_get(row, "by_cause");
    for (void *at = json_object_iter(causes); at; at = json_object_iter_next(causes, at)) {
        long long cycles = json_integer_value(json_object_iter_value(at));
        if (cycles) {
            text = test_format("%s %s %lld", text, json_object_iter_key(at), cycles);
        }
    }
    return text;
}

Test(causes, each_line_has_the_cycles_that_the_rules_give_it)
{
    test_run_t run = profile_stalls("--json --annotate");
    cr_assert_eq(run.status, 0, "%s", run.err);
    expect_exact_sums(run.json);
    size_t index = 0;
    json_t *row = NULL;
    json_array_foreach (test_json(run.json, "profile.lines"), index, row) {
        json_t *instruction = json_array_get(test_json(run.json, "profile.instructions"),
                                             (size_t)test_json_integer(row, "pc") / 4);
        const char *source = test_json_string(instruction, "source");
        ASSERT_CONTAINS(source, "#=");
        cr_expect_str_eq(causes_as_text(row), strstr(source, "#=") + 2, "%s\ngot%s", source,
                         causes_as_text(row));
    }
    cr_assert_eq(index, 30);
}

Test(causes, the_listing_names_the_register_and_the_instruction)
{
    const char *listing = profile_stalls("--annotate").out;
    ASSERT_CONTAINS(listing, "waits for t0 from the lw at stalls.s:8 (2 cycles)");
    ASSERT_CONTAINS(listing, "cannot issue two cycles after the lw at stalls.s:16 (1 cycle)");
    ASSERT_CONTAINS(listing, "waits for $v04 from the vadd at stalls.s:24 (3 cycles)");
    ASSERT_CONTAINS(listing, "not paired: the lqv before it writes $v06, which it uses");
    ASSERT_CONTAINS(listing, "***^ sqv");
    ASSERT_CONTAINS(listing, "all of unused");
}

Test(causes, the_timeline_goes_cycle_by_cycle)
{
    test_run_t run = profile_stalls("--timeline loop --json");
    cr_assert_eq(test_json_integer(run.json, "timeline.passes"), 5);
    cr_assert_eq(test_json_integer(run.json, "timeline.cycles"), 10);
    cr_assert_eq(test_json_integer(run.json, "timeline.stalled"), 3);
    cr_assert_str_eq(test_json_string(run.json, "timeline.ending"), "comes round again");

    run = profile_stalls("--timeline loop --pass 5 --json");
    cr_assert_eq(test_json_integer(run.json, "timeline.cycles"), 11);
    cr_assert_str_eq(test_json_string(run.json, "timeline.ending"), "halts");

    run = profile_stalls("--timeline leaf --json");
    cr_assert_eq(test_json_integer(run.json, "timeline.cycles"), 3);

    run = profile_stalls("--timeline 0 --json");
    cr_assert_eq(test_json_integer(run.json, "timeline.cycles"),
                 test_json_integer(run.json, "rsp.cycles"));

    ASSERT_CONTAINS(run.out, "more turns like that");
    int64_t cycles = 0;
    for (size_t i = 0; i < json_array_size(test_json(run.json, "timeline.rows")); i++) {
        cycles += test_json_integer(run.json, test_format("timeline.rows.%zu.cycles", i));
    }
    cr_assert_eq(cycles, test_json_integer(run.json, "rsp.cycles"));

    const char *text = profile_stalls("--timeline stalls.s:22").out;
    ASSERT_CONTAINS(text,
                    "2      *  vadd waits for $v01 from the vadd at stalls.s:23\n      3      *\n");
    ASSERT_CONTAINS(text, "sqv waits for $v04");
    ASSERT_CONTAINS(text, "addu waits for t0 from the lw");
}

Test(causes, the_timeline_of_a_command_is_as_long_as_the_profile_says)
{
    json_t *report =
        test_shell("rcpsim profile --sample sprites --timeline ObjRectangle --pass worst --json")
            .json;
    json_t *command = row_named(report, "commands", "ObjRectangle");
    cr_assert_eq(test_json_integer(report, "timeline.cycles"), test_json_integer(command, "worst"));
    cr_assert_eq(test_json_integer(report, "timeline.passes"), test_json_integer(command, "count"));
}

Test(causes, the_timeline_folds_a_waiting_loop)
{
    test_run_t run = profile_waits("--timeline fourth --json");
    cr_assert_gt(test_json_integer(run.json, "timeline.waiting"), 0);
    ASSERT_CONTAINS(run.out, "which polls SP_DMA_BUSY");
}

Test(causes, loops_are_known_by_what_they_poll)
{
    json_t *report = profile_waits("--json").json;
    expect_exact_sums(report);
    const char *const expected[][2] = {{"first", "dma_wait"},
                                       {"second", "dma_wait"},
                                       {"third", "fifo_wait"},
                                       {"fourth", "overlay_load"},
                                       {"fifth", "other_wait"}};
    for (size_t i = 0; i < 5; i++) {
        json_t *causes = test_json(row_named(report, "functions", expected[i][0]), "by_cause");
        for (size_t kind = 1; kind < 5; kind++) {
            cr_expect_eq(test_json_integer(causes, expected[kind][1]) > 0,
                         strcmp(expected[kind][1], expected[i][1]) == 0, "%s in %s",
                         expected[kind][1], expected[i][0]);
        }
    }
}

Test(causes, overlays_with_the_same_words_at_one_address_stay_apart)
{
    json_t *report = profile_waits("--json").json;
    json_t *few = row_named(report, "functions", "few");
    json_t *many = row_named(report, "functions", "many");
    cr_assert_eq(test_json_integer(few, "pc"), test_json_integer(many, "pc"));
    cr_assert_eq(test_json_integer(few, "instructions"), 3 * (3 * 10 + 2));
    cr_assert_eq(test_json_integer(many, "instructions"), 3 * (3 * 100 + 2));
    json_t *overlay = row_named(report, "overlays", test_json_string(many, "overlay"));
    cr_assert_eq(test_json_integer(overlay, "loads"), 3);
    cr_assert_eq(test_json_integer(overlay, "cycles"), test_json_integer(many, "cycles"));
}

Test(causes, so_they_do_with_no_symbols)
{
    profile_waits("--capture task.rcpcap");
    json_t *named = profile_waits("--json").json;
    test_run_t run = test_shell("rcpsim profile task.rcpcap --json");
    expect_exact_sums(run.json);
    json_t *many = row_named(named, "functions", "many");
    size_t matches = 0;
    size_t index = 0;
    json_t *row = NULL;
    json_array_foreach (test_json(run.json, "profile.lines"), index, row) {
        matches += json_is_null(test_json(row, "file")) &&
                   test_json_integer(row, "pc") == test_json_integer(many, "pc");
    }
    cr_assert_eq(matches, 2);
    const char *name = test_format(
        "sub_%03x", (int)test_json_integer(row_named(named, "functions", "fourth"), "pc"));
    cr_assert_eq(test_json_integer(row_named(run.json, "functions", name), "calls"), 6);
}

Test(causes, code_that_never_ran_is_listed)
{
    json_t *report = profile_stalls("--json").json;
    cr_assert_eq(json_array_size(test_json(report, "profile.unrun")), 1);
    cr_assert_str_eq(test_json_string(report, "profile.unrun.0.function"), "unused");
    cr_assert_eq(test_json_integer(report, "profile.unrun.0.instructions"), 2);
}

static json_t *profile_words(const uint32_t *words, size_t count, const char *flags)
{
    test_write_words("code.bin", words, count);
    test_run_t run =
        test_shell("rcpsim profile --load 0x04001000=code.bin --pc 0 --json %s", flags);
    cr_assert(run.json, "%s", run.err);
    expect_exact_sums(run.json);
    return run.json;
}

Test(causes, a_turn_has_its_bubble_however_the_loop_was_entered)
{
    /* Two turns of four instructions at 0x008, within an outer loop of four more. */
    const uint32_t words[] = {0x24090032, 0x24080002, 0x2508ffff, 0x254a0001, 0x1500fffd,
                              0,          0x2529ffff, 0x1520fff9, 0,          0xd};
    const char *const passes[] = {"", "--pass 1", "--pass 2"};
    for (size_t i = 0; i < COUNT_OF(passes); i++) {
        json_t *report =
            profile_words(words, COUNT_OF(words), test_format("--timeline 0x008 %s", passes[i]));
        cr_expect_eq(test_json_integer(report, "timeline.cycles"), i < 2 ? 5 : 9);
        cr_expect_eq(test_json_integer(report, "timeline.stalled"), 1);
    }
}

Test(causes, a_loop_that_reads_the_status_in_its_delay_slot_waits_only_for_dma)
{
    const uint32_t words[] = {0x24090064, 0x40800000, 0x40800800, 0x2408003f, 0x40881000,
                              0x40082000, 0x3108000c, 0x1500fffe, 0x40082000, 0x2529ffff,
                              0x1520fff6, 0,          0xd};
    json_t *report = profile_words(words, COUNT_OF(words), "");
    cr_expect_eq(test_json_integer(report, "profile.by_cause.dma_wait"), 2010);
    cr_expect_eq(test_json_integer(report, "profile.by_cause.other_wait"), 0);
}

Test(causes, a_wait_for_a_signal_is_not_one_for_the_transfer_under_way)
{
    /* Starts a long transfer, then gives a signal 20 turns to come. */
    const uint32_t words[] = {0x24090014, 0x24080fff, 0x40881000, 0x40082000, 0x31080080,
                              0x15000003, 0x2529ffff, 0x1520fffb, 0,          0xd};
    json_t *report = profile_words(words, COUNT_OF(words), "");
    cr_expect_eq(test_json_integer(report, "profile.by_cause.dma_wait"), 0);
    cr_expect_gt(test_json_integer(report, "profile.by_cause.other_wait"), 100);
}

Test(causes, a_paired_read_among_two_in_a_loop_is_counted_as_the_console_counts_it)
{
    /* vnop with mfc0 DPC_CURRENT, then mfc0 DPC_END, for 200 turns while the two are equal. */
    const uint32_t words[] = {0x240a00c8, 0,          0x4a000037, 0x40085000, 0x40094800,
                              0x15090003, 0x254affff, 0x1540fffa, 0,          0xd};
    json_t *report = profile_words(words, COUNT_OF(words), "");
    cr_expect_eq(test_json_integer(report, "profile.by_cause.fifo_wait"), 1792);
    cr_expect_eq(test_json_integer(report, "profile.by_cause.paired"), 1);
}
