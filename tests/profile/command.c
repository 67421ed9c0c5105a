/* `rcpsim profile` on whole frames, with baselines and budgets, and when it is used wrongly. */
#include "tests/profile/profiles.h"

#include <rcpsim/sample.h>
#include <rcpsim/util/array.h>

static json_t *profile_sample(const char *name, const char *flags)
{
    test_run_t run = test_shell("rcpsim profile --sample %s --json %s", name, flags);
    cr_assert(run.json, "%s", run.err);
    return run.json;
}

Test(command, every_sample_sums_exactly_and_runs_as_it_does_unobserved)
{
    for (size_t i = 0; rcpsim_sample_at(i); i++) {
        const char *name = rcpsim_sample_at(i)->name;
        json_t *report = profile_sample(name, "");
        expect_exact_sums(report);
        cr_assert_eq(test_json_integer(report, "profile.dispatch.surprises"), 0, "%s", name);
        json_object_del(report, "profile");
        cr_assert(json_equal(report, test_shell("rcpsim run --sample %s --json", name).json), "%s",
                  name);
    }
}

Test(command, sums_hold_when_the_run_is_cut_off)
{
    for (int cycles = 1; cycles < 30000; cycles = 3 * cycles + 1) {
        json_t *report = profile_sample("sprites", test_format("--max-cycles %d", cycles));
        cr_assert_str_eq(test_json_string(report, "status"), "cycle-limit");
        expect_exact_sums(report);
    }
}

Test(command, each_command_has_the_pixels_that_it_drew)
{
    json_t *report = profile_sample("tiles-fast", "");
    json_t *rectangles = row_named(report, "commands", "ObjRectangle");
    cr_assert_eq(test_json_integer(rectangles, "count"), 20 * 15);
    cr_assert_eq(test_json_integer(rectangles, "pixels"), 320 * 240);
    cr_assert_geq(test_json_integer(rectangles, "worst") * 20 * 15,
                  test_json_integer(rectangles, "cycles"));
    cr_assert_gt(test_json_integer(row_named(report, "commands", "(start-up)"), "cycles"), 0);
}

Test(command, the_bottleneck_is_the_busier_chip)
{
    const char *key = "profile.bottleneck";
    cr_assert_str_eq(test_json_string(profile_sample("sprites", ""), key), "rdp");
    cr_assert_str_eq(test_json_string(profile_sample("sprites", "--timing ideal"), key), "rsp");
    cr_assert(json_is_null(test_json(profile_stalls("--json").json, key)));
}

Test(command, the_summary_fits_a_screen)
{
    test_run_t run = test_shell("rcpsim profile --sample sprites");
    cr_assert_eq(run.status, 0);
    ASSERT_CONTAINS(run.out, "of a 60 Hz frame");
    ASSERT_CONTAINS(run.out, "The RDP is the bottleneck");
    size_t lines = 0;
    for (const char *line = run.out; *line; line += strcspn(line, "\n") + 1, lines++) {
        cr_assert_leq(strcspn(line, "\n"), 100, "%s", line);
    }
    cr_assert_leq(lines, 44);
}

Test(command, the_rdp_alone_is_profiled_by_its_commands)
{
    const uint32_t list[] = {0xFF10003F, 0x200000,   0xED000000, 0x100100,   0xEF300000,
                             0,          0xF60FC03C, 0,          0xE9000000, 0};
    test_write_words("list.bin", list, 10);
    test_run_t run = test_shell("rcpsim profile --load 0=list.bin --rdp 0:40 --json --html r.html");
    expect_exact_sums(run.json);
    cr_assert_eq(json_array_size(test_json(run.json, "profile.rdp_commands")), 5);
    ASSERT_CONTAINS(test_shell("rcpsim profile --load 0=list.bin --rdp 0:40").out, "1,024");
}

Test(command, it_says_when_it_finds_no_commands)
{
    ASSERT_CONTAINS(profile_stalls("").out, "No command dispatch was found");
    ASSERT_CONTAINS(profile_stalls("--dispatch leaf").out, "No command was read at");
    ASSERT_CONTAINS(profile_stalls("--table commands").out, "(no command)");
    json_t *report = profile_sample("flow", "--dispatch none");
    expect_exact_sums(report);
    cr_assert_eq(json_array_size(test_json(report, "profile.commands")), 1);
}

static int64_t change_of(json_t *report, const char *table, const char *name)
{
    size_t index = 0;
    json_t *row = NULL;
    json_array_foreach (test_json(report, test_format("baseline.%s", table)), index, row) {
        if (strcmp(test_json_string(row, "name"), name) == 0) {
            return test_json_integer(row, "change");
        }
    }
    return 0;
}

Test(command, a_baseline_shows_what_changed)
{
    test_shell("rcpsim profile --sample tiles-slow --json >old.json");
    json_t *before = profile_sample("tiles-slow", "--baseline old.json");
    cr_assert_eq(json_array_size(test_json(before, "baseline.functions")), 0);
    cr_assert_eq(json_array_size(test_json(before, "baseline.commands")), 0);

    json_t *after = profile_sample("tiles-fast", "--baseline old.json");
    cr_assert_eq(change_of(after, "totals", "total"),
                 test_json_integer(after, "cycles") - test_json_integer(before, "cycles"));
    cr_assert_eq(change_of(after, "commands", "ObjLoadTxRect"),
                 -test_json_integer(row_named(before, "commands", "ObjLoadTxRect"), "cycles") -
                     change_of(after, "commands_waiting", "ObjLoadTxRect"));
    cr_assert_eq(change_of(after, "commands_rdp", "ObjRectangle"),
                 test_json_integer(row_named(after, "commands", "ObjRectangle"), "rdp_cycles"));
    int64_t sum = 0;
    for (size_t i = 0; i < json_array_size(test_json(after, "baseline.functions")); i++) {
        sum += test_json_integer(after, test_format("baseline.functions.%zu.change", i));
    }
    cr_assert_eq(sum, change_of(after, "totals", "rsp_work"));

    test_run_t run = test_shell("{ printf '\\357\\273\\277'; sed 's/$/\\r/' old.json; } >dos.json; "
                                "rcpsim profile --sample tiles-fast --baseline dos.json "
                                "--timing video");
    ASSERT_CONTAINS(run.out, "gone  ObjLoadTxRect");
    ASSERT_CONTAINS(run.out, "another --timing");
}

Test(command, a_baseline_keeps_work_apart_from_waiting)
{
    /* Only the memory's speed differs, so the RSP does nearly the same work, and waits longer. */
    test_shell("rcpsim profile --sample crowd --fifo-size 0x800 --json >old.json");
    json_t *report =
        profile_sample("crowd", "--fifo-size 0x800 --timing video --baseline old.json");
    int64_t waiting = change_of(report, "totals", "rsp_waiting");
    int64_t work = change_of(report, "totals", "rsp_work");
    cr_assert_gt(waiting, 5000);
    cr_assert_eq(work + waiting, change_of(report, "totals", "rsp"));
    cr_assert_lt(llabs(work), waiting / 4);
    cr_assert_lt(llabs(change_of(report, "commands", "ObjRectangle")), waiting / 4);
    cr_assert_gt(change_of(report, "commands_waiting", "ObjRectangle"), waiting / 2);
    cr_assert_gt(change_of(report, "functions_waiting", "flush_output"), waiting / 2);
}

Test(command, a_named_function_is_all_that_the_json_lists)
{
    json_t *report = profile_stalls("--json --annotate=leaf").json;
    cr_assert_eq(json_array_size(test_json(report, "profile.instructions")), 2);
    cr_assert_str_eq(test_json_string(report, "profile.instructions.1.function"), "leaf");

    json_t *rows =
        test_json(profile_sample("sprites", "--annotate=flush_output"), "profile.instructions");
    size_t index = 0, stalls = 0;
    json_t *row = NULL;
    json_array_foreach (rows, index, row) {
        json_t *waited_for = test_json(row, "stalls.0.instruction");
        if (json_is_integer(waited_for)) {
            json_t *other = json_array_get(rows, (size_t)json_integer_value(waited_for));
            ASSERT_CONTAINS(test_json_string(row, "notes.0"),
                            test_format(":%lld ", (long long)test_json_integer(other, "line")));
            stalls++;
        }
    }
    cr_assert_gt(stalls, 0);
}

static void expect_limit(const char *name, int64_t cycles)
{
    const char *format = "rcpsim profile --sample tiles-fast --budget '%s%lld' --budget 100%%";
    test_run_t run = test_shell(format, name, (long long)cycles);
    cr_assert_eq(run.status, 0, "%s %s", name, run.err);
    run = test_shell(format, name, (long long)cycles - 1);
    cr_assert_eq(run.status, 1, "%s", name);
    ASSERT_CONTAINS(run.out, "OVER BUDGET");
}

Test(command, a_budget_fails_one_cycle_over)
{
    json_t *report = profile_sample("tiles-fast", "");
    json_t *command = row_named(report, "commands", "ObjRectangle");
    int64_t function = test_json_integer(row_named(report, "functions", "next_command"), "cycles");
    expect_limit("", test_json_integer(report, "cycles"));
    expect_limit("rsp=", test_json_integer(report, "rsp.cycles"));
    expect_limit("RDP=", test_json_integer(report, "rdp.cycles"));
    expect_limit("ObjRectangle=", test_json_integer(command, "cycles"));
    expect_limit("mean:ObjRectangle=", (test_json_integer(command, "cycles") + 299) / 300);
    expect_limit("worst:ObjRectangle=", test_json_integer(command, "worst"));
    expect_limit("rdp:ObjRectangle=", test_json_integer(command, "rdp_cycles"));
    expect_limit("next_command=", function);
    expect_limit("function:s2dex:next_command=", function);

    report = profile_sample("tiles-fast", "--budget 1.5%");
    cr_assert_eq(test_json_integer(report, "budgets.0.limit"), 15624);
    cr_assert(json_is_true(test_json(report, "budgets.0.exceeded")));
    cr_assert_eq(profile_stalls("--budget unused=0").status, 0);
}

Test(command, mistakes_are_named_and_leave_no_files)
{
    test_write_text("empty.json", "");
    test_shell("rcpsim run --sample flow --json >run.json");
    const char *const cases[][2] = {
        {"--budget lots", "'lots' is not"},
        {"--budget leaf=-1", "is not"},
        {"--budget laef=10", "\"laef\" is no function"},
        {"--baseline missing.json", "missing.json"},
        {"--baseline empty.json", "empty.json: not JSON"},
        {"--baseline run.json", "run.json: not a report from"},
        {"--timeline nowhere", "\"nowhere\" is no label"},
        {"--timeline unused", "never ran"},
        {"--timeline loop --pass 6", "is 5"},
        {"--timeline loop --pass worst", "is no command"},
        {"--pass 1", "needs --timeline"},
        {"--annotate=nothing", "no function \"nothing\""},
        {"--table chairs", "'chairs' is not"},
        {"--family none", "'none' is not"},
        {"--dispatch nowhere", "\"nowhere\" is neither"},
        {"--html no/such/folder.html", "no/such/folder.html"},
        {"--callgrind /dev/full", "/dev/full"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_run_t run = profile_stalls(test_format("--chrome-trace trace.json %s", cases[i][0]));
        cr_assert_eq(run.status, 2, "%s", cases[i][0]);
        ASSERT_CONTAINS(run.err, cases[i][1]);
        cr_assert_str_empty(run.out);
        cr_assert_str_empty(test_shell("ls -A | grep trace").out);
    }
}
