/* Callgrind, Chrome trace and HTML files. */
#include "tests/profile/profiles.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

/* The first number on the first line of `text` that holds `part`. */
static int64_t number_beside(const char *text, const char *part)
{
    ASSERT_CONTAINS(text, part);
    const char *at = strstr(text, part);
    while (at > text && at[-1] != '\n') {
        at--;
    }
    int64_t number = 0;
    for (at += strspn(at, " "); *at != ' '; at++) {
        number = *at == ',' ? number : 10 * number + (*at - '0');
    }
    return number;
}

static const char *annotate(const char *flags)
{
    test_run_t run = test_shell("callgrind_annotate --threshold=100 %s callgrind.out", flags);
    cr_assert_eq(run.status, 0, "%s", run.err);
    cr_assert_str_empty(run.err);
    return run.out;
}

Test(exports, callgrind_annotate_reads_the_same_costs)
{
    json_t *report = profile_stalls("--json --callgrind callgrind.out").json;
    const char *text = annotate("");
    cr_assert_eq(number_beside(text, "PROGRAM TOTALS"), test_json_integer(report, "rsp.cycles"));
    cr_assert_eq(number_beside(text, "stalls.s:loop"), 35);
    cr_assert_eq(number_beside(text, "stalls.s:leaf"), 15);
    cr_assert_eq(number_beside(text, "issued_alone 5 branch_bubble 4"), 9);
    cr_assert_eq(number_beside(annotate("--inclusive=yes"), "stalls.s:loop"), 35 + 15);
    ASSERT_CONTAINS(text, "leaf (5x)");
}

Test(exports, callgrind_holds_a_whole_frame)
{
    json_t *report =
        test_shell("rcpsim profile --sample swap --json --callgrind callgrind.out").json;
    cr_assert_eq(number_beside(annotate("--auto=no"), "PROGRAM TOTALS"),
                 test_json_integer(report, "rsp.cycles"));
    test_run_t sum = test_shell("awk '/^calls=/ {getline; next} /^0x/ {sum += $3} END {print sum}' "
                                "callgrind.out");
    cr_assert_eq(strtoll(sum.out, NULL, 10), test_json_integer(report, "rsp.cycles"));
}

static int64_t cycles_at(json_t *event, const char *key)
{
    return llround(json_number_value(json_object_get(event, key)) * 62.5);
}

Test(exports, the_trace_has_every_cycle_of_every_track)
{
    enum { RSP = 2, WAITS, DMA, RDP, THREADS };
    json_t *report = test_shell("rcpsim profile --sample tiles-slow --fifo-size 0x800 --json "
                                "--chrome-trace trace.json")
                         .json;
    json_t *trace = test_shell("cat trace.json").json;
    int64_t busy[THREADS] = {0}, slices[THREADS] = {0}, end[THREADS] = {0};
    int64_t fullest = 0, last_fill = -1;
    size_t index = 0;
    json_t *event = NULL;
    json_array_foreach (test_json(trace, "traceEvents"), index, event) {
        const char *phase = test_json_string(event, "ph");
        if (phase[0] == 'X') {
            int64_t thread = test_json_integer(event, "tid");
            cr_assert_geq(cycles_at(event, "ts"), end[thread], "event %zu overlaps", index);
            end[thread] = cycles_at(event, "ts") + cycles_at(event, "dur");
            busy[thread] += cycles_at(event, "dur");
            slices[thread]++;
        } else if (phase[0] == 'C') {
            last_fill = test_json_integer(event, "args.bytes");
            fullest = MAX(last_fill, fullest);
        }
    }
    cr_assert_eq(busy[RSP], test_json_integer(report, "rsp.cycles"));
    cr_assert_eq(busy[WAITS], test_json_integer(report, "rsp.fifo_wait_cycles") +
                                  test_json_integer(report, "rsp.dma_wait_cycles"));
    cr_assert_eq(slices[DMA], test_json_integer(report, "rsp.dma_transfers"));
    cr_assert_eq(busy[RDP], test_json_integer(report, "rdp.cycles"));
    cr_assert_eq(end[RDP], test_json_integer(report, "cycles"));
    cr_assert_eq(fullest, test_json_integer(report, "fifo.high_water"));
    cr_assert_eq(last_fill, 0);
}

static json_t *page_data(const char *name)
{
    test_run_t run =
        test_shell("sed -n 's|^<script type=.*id=\"data\">\\(.*\\)</script>$|\\1|p' %s", name);
    cr_assert(run.json);
    cr_assert_null(strchr(run.out, '<'));
    return run.json;
}

static int64_t lane_sum(json_t *page, const char *lane)
{
    int64_t sum = 0;
    json_t *steps = test_json(page, test_format("activity.%s", lane));
    for (size_t i = 0; i < json_array_size(steps); i++) {
        sum += json_integer_value(json_array_get(steps, i));
    }
    return sum;
}

Test(exports, the_page_holds_the_report_the_frame_and_the_timeline)
{
    json_t *report =
        test_shell("rcpsim profile --sample sprites --json --annotate --html r.html --png r.png")
            .json;
    json_t *page = page_data("r.html");
    cr_assert(json_equal(test_json(page, "report"), report));
    cr_assert_str_eq(test_json_string(page, "frame"), test_shell("base64 -w0 r.png").out);
    cr_assert_eq(lane_sum(page, "rsp"), test_json_integer(report, "rsp.cycles"));
    cr_assert_eq(lane_sum(page, "rdp"), test_json_integer(report, "rdp.cycles"));
    cr_assert_eq(lane_sum(page, "fifo_wait"), test_json_integer(report, "rsp.fifo_wait_cycles"));
    cr_assert_str_empty(test_shell("grep -E 'https?:|src=\"|<link|url\\(' r.html").out);
}

Test(exports, source_that_looks_like_markup_stays_text)
{
    profile_stalls("--html r.html");
    cr_assert_str_eq(test_shell("grep -c '</script>' r.html").out, "2\n");
    ASSERT_CONTAINS(test_json_string(page_data("r.html"), "report.profile.instructions.30.source"),
                    "</script><script>");
}

Test(exports, the_page_stays_small_however_much_code_runs)
{
    /* Loads 0xF00 bytes of nops from each of 63 places to IMEM 0x40, and runs them. */
    uint32_t code[0x3D2] = {0x2409003f, 0x3c0a0010, 0x24081040, 0x40880000, 0x408a0800,
                            0x24080eff, 0x40881000, 0x40083000, 0x1500fffe, 0,
                            0x08000010, 0x254a1000, 0x1520fff5, 0,          0xd};
    code[0x3D0] = 0x0800000c;
    code[0x3D1] = 0x2529ffff;
    test_write_words("code.bin", code, sizeof code / sizeof *code);
    test_run_t run = test_shell("rcpsim profile --load 0x04001000=code.bin --pc 0 --html r.html");
    cr_assert_eq(run.status, 0, "%s", run.err);
    size_t size = 0;
    test_read(test_path("r.html"), &size);
    cr_assert_lt(size, 5 << 20);
    json_t *page = page_data("r.html");
    cr_assert_eq(json_array_size(test_json(page, "report.profile.overlays")), 64);
    cr_assert_gt(json_array_size(test_json(page, "report.profile.instructions")), 5000);
    cr_assert_gt(test_json_integer(page, "function_count"),
                 (int64_t)json_array_size(test_json(page, "report.profile.functions")));
}
