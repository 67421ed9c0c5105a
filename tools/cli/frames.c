#include "cli/frames.h"

#include <rcpsim/util/array.h>
#include <rcpsim/util/try.h>

#include <errno.h>
#include <stdlib.h>
#include <sys/param.h>

static const char *const pace_words[RCPSIM_PACE_COUNT] = {"CPU", "RSP", "RDP", "video", "-"};

static double milliseconds(uint64_t cycles)
{
    return 1000.0 * (double)cycles / RCPSIM_CLOCK_HZ;
}

static int compare_cycles(const void *left, const void *right)
{
    uint64_t a = *(const uint64_t *)left;
    uint64_t b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

rcpsim_result_t cli_frames_open_log(const rcpsim_job_t *job, rcpsim_console_t *console,
                                    rcpsim_frame_log_t **log, rcpsim_error_t *error)
{
    enum { ROWS_IN_MEMORY = 256 };
    *log = NULL;
    if (rcpsim_job_kind(job) == RCPSIM_JOB_ROM) {
        TRY(rcpsim_frame_log_open(console, log, error));
        rcpsim_frame_log_limit(*log, ROWS_IN_MEMORY);
    }
    return RCPSIM_OK;
}

rcpsim_frame_t cli_frames_row(const cli_frames_t *frames, size_t index)
{
    rcpsim_frame_t row;
    if (!rcpsim_frame_log_read(frames->log, index, &row)) {
        exit(cli_unusable("cannot read the frames' temporary file: %s", strerror(errno)));
    }
    return row;
}

bool cli_frame_is_measured(const cli_frames_t *frames, const rcpsim_frame_t *frame)
{
    return frame->whole || !frames->any_whole;
}

/* Of one chip's work, or past the last chip of the frames' lengths. */
static cli_spread_t spread_of(const cli_frames_t *frames, size_t chip, uint64_t *values)
{
    size_t count = 0;
    for (size_t i = 0; i < frames->count; i++) {
        rcpsim_frame_t row = cli_frames_row(frames, i);
        if (cli_frame_is_measured(frames, &row)) {
            values[count++] = chip < RCPSIM_CHIP_COUNT ? row.work[chip] : row.cycles;
        }
    }
    qsort(values, count, sizeof *values, compare_cycles);
    return (cli_spread_t){values[0], values[count / 2], values[count - 1]};
}

static void add_to_total(rcpsim_frame_t *total, const rcpsim_frame_t *row)
{
    total->work[RCPSIM_PACE_CPU] += row->work[RCPSIM_PACE_CPU];
    total->cpu.instructions += row->cpu.instructions;
    total->cpu.memory_cycles += row->cpu.memory_cycles;
    for (size_t wait = 0; wait < RCPSIM_CPU_WAIT_COUNT; wait++) {
        total->cpu.wait_cycles[wait] += row->cpu.wait_cycles[wait];
    }
    total->rdp.starved_cycles += row->rdp.starved_cycles;
}

rcpsim_result_t cli_frames_take(rcpsim_frame_log_t *log, cli_frames_t *frames,
                                rcpsim_error_t *error)
{
    *frames = (cli_frames_t){0};
    if (!log) {
        return RCPSIM_OK;
    }
    TRY(rcpsim_frame_log_finish(log, error));
    frames->log = log;
    frames->count = rcpsim_frame_log_count(log);
    for (size_t i = 0; i < frames->count; i++) {
        rcpsim_frame_t row = frames->last = cli_frames_row(frames, i);
        if (i == 0) {
            frames->first = frames->worst = row;
        } else if (rcpsim_frame_badness(&row) > rcpsim_frame_badness(&frames->worst)) {
            frames->worst = row;
        }
        frames->any_whole |= row.whole;
        add_to_total(&frames->total, &row);
    }
    rcpsim_frame_t sum = {0};
    for (size_t i = 0; i < frames->count; i++) {
        rcpsim_frame_t row = cli_frames_row(frames, i);
        if (cli_frame_is_measured(frames, &row)) {
            if (frames->measured++ == 0) {
                frames->first_measured = row.number;
            }
            frames->most_rsp_cycles = MAX(frames->most_rsp_cycles, row.rsp.cycles);
            frames->paced[row.pace]++;
            frames->cycles += row.cycles;
            for (size_t chip = 0; chip < RCPSIM_CHIP_COUNT; chip++) {
                frames->work_cycles[chip] = sum.work[chip] += row.work[chip];
            }
        }
    }
    frames->busiest = rcpsim_frame_busiest(&sum);
    uint64_t *values = calloc(frames->count + 1, sizeof *values);
    if (!values) {
        return NO_MEMORY(error);
    }
    frames->length = spread_of(frames, RCPSIM_CHIP_COUNT, values);
    for (size_t chip = 0; chip < RCPSIM_CHIP_COUNT; chip++) {
        frames->work[chip] = spread_of(frames, chip, values);
    }
    free(values);
    return RCPSIM_OK;
}

static json_t *cpu_json(const rcpsim_frame_t *row)
{
    json_t *waits = json_object();
    for (rcpsim_cpu_wait_t wait = 0; wait < RCPSIM_CPU_WAIT_COUNT; wait++) {
        cli_json_set_integer(waits, rcpsim_cpu_wait_name(wait), row->cpu.wait_cycles[wait]);
    }
    json_int_t cycles = (json_int_t)row->work[RCPSIM_PACE_CPU];
    return json_pack("{sI sI sI sI so}", "cycles", cycles, "work_cycles", cycles, "instructions",
                     (json_int_t)row->cpu.instructions, "memory_cycles",
                     (json_int_t)row->cpu.memory_cycles, "waits", waits);
}

static json_t *row_json(const rcpsim_frame_t *row)
{
    const uint64_t *work = row->work;
    json_t *rsp = json_pack("{sI sI sI sI sI}", "cycles", (json_int_t)row->rsp.cycles,
                            "work_cycles", (json_int_t)work[RCPSIM_PACE_RSP], "dma_wait_cycles",
                            (json_int_t)row->rsp.dma_wait_cycles, "fifo_wait_cycles",
                            (json_int_t)row->rsp.fifo_wait_cycles, "other_wait_cycles",
                            (json_int_t)row->rsp.other_wait_cycles);
    json_t *rdp = json_pack("{sI sI sI sI sI sI}", "cycles", (json_int_t)work[RCPSIM_PACE_RDP],
                            "work_cycles", (json_int_t)work[RCPSIM_PACE_RDP], "memory_cycles",
                            (json_int_t)row->rdp.memory_cycles, "starved_cycles",
                            (json_int_t)row->rdp.starved_cycles, "commands",
                            (json_int_t)row->rdp.commands, "pixels", (json_int_t)row->rdp.pixels);
    return json_pack("{sI sb sI sI ss so so so}", "number", (json_int_t)row->number, "whole",
                     row->whole, "start", (json_int_t)row->start, "cycles", (json_int_t)row->cycles,
                     "pace", rcpsim_pace_name(row->pace), "cpu", cpu_json(row), "rsp", rsp, "rdp",
                     rdp);
}

static json_t *spread_json(const cli_spread_t *spread)
{
    return json_pack("{sI sI sI}", "least", (json_int_t)spread->least, "median",
                     (json_int_t)spread->median, "most", (json_int_t)spread->most);
}

void cli_frames_add_json(const cli_frames_t *frames, json_t *report)
{
    if (frames->count == 0) {
        return;
    }
    json_t *paces = json_object();
    for (rcpsim_pace_t pace = 0; pace < RCPSIM_PACE_COUNT; pace++) {
        cli_json_set_integer(paces, rcpsim_pace_name(pace), frames->paced[pace]);
    }
    json_t *summary =
        json_pack("{sI sI ss so so}", "count", (json_int_t)frames->measured, "worst",
                  (json_int_t)frames->worst.number, "busiest", rcpsim_pace_name(frames->busiest),
                  "paces", paces, "cycles", spread_json(&frames->length));
    for (rcpsim_pace_t chip = 0; chip < RCPSIM_CHIP_COUNT; chip++) {
        json_object_set_new(summary, rcpsim_pace_name(chip), spread_json(&frames->work[chip]));
    }
    json_object_set_new(report, "cpu", cpu_json(&frames->total));
    json_object_set_new(report, "frames", json_array());
    json_object_set_new(report, "frame_summary", summary);
}

void cli_frames_fill_json(const cli_frames_t *frames, json_t *report)
{
    if (frames->count == 0) {
        return;
    }
    json_t *rows = json_array();
    for (size_t i = 0; i < frames->count; i++) {
        rcpsim_frame_t row = cli_frames_row(frames, i);
        json_array_append_new(rows, row_json(&row));
    }
    json_object_set_new(report, "frames", rows);
}

static char *json_as_text(json_t *object)
{
    char *text = json_dumps(object, CLI_JSON_STYLE);
    json_decref(object);
    if (!text) {
        exit(cli_unusable("out of memory"));
    }
    return text;
}

void cli_frames_print_json(const cli_frames_t *frames, json_t *report)
{
    if (frames->count == 0) {
        cli_print_json(report);
        return;
    }
    /* No string holds a line break, so only the report's own member starts like this. */
    static const char opening[] = "\n  \"frames\": [";
    char *text = json_as_text(report);
    const char *rest = strstr(text, opening) + strlen(opening);
    fwrite(text, 1, (size_t)(rest - text), stdout);
    for (size_t i = 0; i < frames->count; i++) {
        rcpsim_frame_t row = cli_frames_row(frames, i);
        char *lines = json_as_text(row_json(&row));
        fputs(i > 0 ? "," : "", stdout);
        for (char *next = lines; next;) {
            printf("\n    %s", strsep(&next, "\n"));
        }
        free(lines);
    }
    printf("\n  %s\n", rest);
    free(text);
}

cli_text_t cli_frames_verdict(const cli_frames_t *frames)
{
    cli_text_t verdict;
    FILE *stream = fmemopen(verdict.text, sizeof verdict.text, "w");
    if (!stream) {
        return (cli_text_t){""};
    }
    if (!frames->any_whole) {
        fputs("No frame is whole: the program does not show one image after another in this time.",
              stream);
    } else {
        static const char *const by[RCPSIM_PACE_COUNT] = {"the CPU", "the RSP", "the RDP",
                                                          "the video rate", "no one chip"};
        fprintf(stream, "%.1f frames a second. The pace is set",
                (double)frames->measured * RCPSIM_CLOCK_HZ / (double)frames->cycles);
        const char *separator = "";
        for (rcpsim_pace_t pace = 0; pace < RCPSIM_PACE_COUNT; pace++) {
            if (frames->paced[pace] > 0) {
                fprintf(stream, "%s by %s in %zu", separator, by[pace], frames->paced[pace]);
                separator = ",";
            }
        }
        fprintf(stream, " of %zu.", frames->measured);
    }
    fprintf(stream, "\nThe %s is the busiest: it works for %.0f%% of the time",
            pace_words[frames->busiest],
            cli_percent(frames->work_cycles[frames->busiest], frames->cycles));
    for (rcpsim_pace_t chip = 0; chip < RCPSIM_CHIP_COUNT; chip++) {
        if (chip != frames->busiest) {
            fprintf(stream, ", the %s for %.0f%%", pace_words[chip],
                    cli_percent(frames->work_cycles[chip], frames->cycles));
        }
    }
    fputc('.', stream);
    if (frames->any_whole && 2 * frames->paced[RCPSIM_PACE_NONE] > frames->measured) {
        fputs("\nEach chip would fit a shorter frame: the program holds this rate, or runs them in "
              "turn.",
              stream);
    }
    fclose(stream);
    return verdict;
}

static void print_heading(void)
{
    puts(
        "  frame       ms |     CPU   waits for       |     RSP  for RDP |     RDP starved | pace");
}

static void print_row(const rcpsim_frame_t *row)
{
    rcpsim_cpu_wait_t longest = 0;
    uint64_t waiting = 0;
    for (rcpsim_cpu_wait_t wait = 0; wait < RCPSIM_CPU_WAIT_COUNT; wait++) {
        waiting += row->cpu.wait_cycles[wait];
        longest = row->cpu.wait_cycles[wait] > row->cpu.wait_cycles[longest] ? wait : longest;
    }
    printf("%7u%c%8.2f |%8.2f%8.2f %-10s|%8.2f %8.2f |%8.2f%8.2f | %s\n", row->number,
           row->whole ? ' ' : '*', milliseconds(row->cycles),
           milliseconds(row->work[RCPSIM_PACE_CPU]), milliseconds(waiting),
           waiting ? rcpsim_cpu_wait_name(longest) : "", milliseconds(row->work[RCPSIM_PACE_RSP]),
           milliseconds(row->rsp.fifo_wait_cycles), milliseconds(row->work[RCPSIM_PACE_RDP]),
           milliseconds(row->rdp.starved_cycles), pace_words[row->pace]);
}

void cli_print_frame_rows(const cli_frames_t *frames)
{
    enum { ROWS_UNDER_A_HEADING = 40 };
    for (size_t i = 0; i < frames->count; i++) {
        if (i % ROWS_UNDER_A_HEADING == 0) {
            print_heading();
        }
        rcpsim_frame_t row = cli_frames_row(frames, i);
        print_row(&row);
    }
    if (frames->measured < frames->count) {
        puts("* Start-up, or part of a frame: left out of the spread.");
    }
    if (frames->count > 0) {
        putchar('\n');
    }
}

static void print_spread(const char *name, const cli_frames_t *frames, size_t offset)
{
    const cli_spread_t *spreads[] = {&frames->length, &frames->work[RCPSIM_PACE_CPU],
                                     &frames->work[RCPSIM_PACE_RSP],
                                     &frames->work[RCPSIM_PACE_RDP]};
    double times[COUNT_OF(spreads)];
    for (size_t i = 0; i < COUNT_OF(spreads); i++) {
        const uint64_t values[] = {spreads[i]->least, spreads[i]->median, spreads[i]->most};
        times[i] = milliseconds(values[offset]);
    }
    printf("%7s %8.2f |%8.2f%19s|%8.2f%10s|%8.2f%9s|\n", name, times[0], times[1], "", times[2], "",
           times[3], "");
}

void cli_print_frame_summary(const cli_frames_t *frames, const rcpsim_job_t *job,
                             const rcpsim_console_t *console)
{
    rcpsim_report_t report;
    rcpsim_console_report(console, &report);
    const rcpsim_frame_t *last = &frames->last;
    printf("%s: %s, frames %u to %u, from %.2f s to %.2f s\n", cli_safe(rcpsim_job_name(job)).text,
           rcpsim_status_name(report.status), frames->first.number, last->number,
           milliseconds(frames->first.start) / 1000,
           milliseconds(last->start + last->cycles) / 1000);
    puts(cli_frames_verdict(frames).text);
    if (frames->measured > 1) {
        putchar('\n');
        print_heading();
        print_spread("least", frames, 0);
        print_spread("median", frames, 1);
        print_spread("most", frames, 2);
        print_row(&frames->worst);
        printf("Frame %u is the worst: --frames %u:%u shows it alone.\n", frames->worst.number,
               frames->worst.number, frames->worst.number);
    }
}
