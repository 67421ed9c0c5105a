/* The autopilot plays, and the cycles of every frame are summed up. */
#include "shooter/modes.h"

#include "cli/cli.h"
#include "cli/progress.h"

#include <rcpsim/capture.h>
#include <rcpsim/check.h>
#include <rcpsim/file.h>
#include <rcpsim/util/array.h>

#include <inttypes.h>
#include <stdlib.h>
#include <time.h>
#include <zlib.h>

static const struct {
    const char *key, *label;
} series[] = {
    {"frame", "Frame"}, {"rsp", "RSP at work"}, {"rdp", "RDP"}, {"fifo_wait", "FIFO waits"}};
static const struct {
    const char *key;
    uint64_t percentile;
} marks[] = {{"least", 0}, {"median", 50}, {"p99", 99}, {"most", 100}};
enum { SERIES = COUNT_OF(series), MARKS = COUNT_OF(marks) };

typedef struct {
    uint64_t frames, slowed, yields, games, best_score;
    uint32_t *cycles; /* a row of `frames` for each series */
    struct {
        uint64_t frame, cycles;
        int shots;
    } worst;
    uint32_t checksum; /* of every pixel and sample */
    double host_seconds;
    rcpsim_checker_t *checker;
} totals_t;

static void record(totals_t *totals, uint64_t index, const machine_t *machine)
{
    const frame_t *frame = &machine->frame;
    const uint64_t values[SERIES] = {frame->report.cycles, machine->meter.rsp, machine->meter.rdp,
                                     machine->meter.fifo_wait};
    for (int i = 0; i < SERIES; i++) {
        totals->cycles[i * totals->frames + index] = (uint32_t)values[i];
    }
    if (values[0] > totals->worst.cycles) {
        totals->worst.frame = index + 1;
        totals->worst.cycles = values[0];
        totals->worst.shots = machine->game.shot_count;
    }
    totals->slowed += frame->fields > 1;
    totals->yields += frame->yields;
    totals->games += machine->game.events >> EVENT_START & 1;
    totals->best_score = machine->game.best_score;
    totals->checksum = crc32(totals->checksum, frame->rgba, sizeof frame->rgba);
    totals->checksum = crc32(totals->checksum, (const Bytef *)frame->samples,
                             frame->fields * sizeof frame->samples[0]);
}

static int ascending(const void *a, const void *b)
{
    uint32_t first = *(const uint32_t *)a, second = *(const uint32_t *)b;
    return (first > second) - (first < second);
}

/* Once the rows are sorted. */
static uint64_t spread(const totals_t *totals, int row, int mark)
{
    return totals
        ->cycles[row * totals->frames + (totals->frames - 1) * marks[mark].percentile / 100];
}

static void print_text(const totals_t *totals)
{
    printf("Frames: %s, of which %s missed 1/60 s", cli_count(totals->frames).text,
           cli_count(totals->slowed).text);
    printf("; %s yields to audio\n", cli_count(totals->yields).text);
    printf("Worst: frame %" PRIu64 ", with %d shots: %s cycles, %.1f%% of 1/60 s\n\n%-12s",
           totals->worst.frame, totals->worst.shots, cli_count(totals->worst.cycles).text,
           cli_percent(totals->worst.cycles, RCPSIM_FRAME_CYCLES), "RCP cycles");
    for (int mark = 0; mark < MARKS; mark++) {
        printf("%12s", marks[mark].key);
    }
    for (int row = 0; row < SERIES; row++) {
        printf("\n%-12s", series[row].label);
        for (int mark = 0; mark < MARKS; mark++) {
            printf("%12s", cli_count(spread(totals, row, mark)).text);
        }
    }
    printf("\n\nGames: %" PRIu64 ", best score %" PRIu64 "; checksum %08X\n", totals->games,
           totals->best_score, totals->checksum);
    if (totals->checker) {
        printf("Error findings: %zu\n",
               rcpsim_checker_count(totals->checker, RCPSIM_SEVERITY_ERROR));
        const rcpsim_finding_t *finding;
        for (size_t i = 0; (finding = rcpsim_checker_finding(totals->checker, i)); i++) {
            printf("  %s %s: %s\n", rcpsim_severity_name(finding->severity), finding->check->name,
                   finding->message);
        }
    }
    printf("Host: %.0f frames for each second of CPU time\n",
           (double)totals->frames / totals->host_seconds);
}

static void print_json(const totals_t *totals)
{
    json_t *cycles = json_object();
    for (int row = 0; row < SERIES; row++) {
        json_t *values = json_object();
        for (int mark = 0; mark < MARKS; mark++) {
            json_object_set_new(values, marks[mark].key,
                                json_integer((json_int_t)spread(totals, row, mark)));
        }
        json_object_set_new(cycles, series[row].key, values);
    }
    json_t *report = json_pack(
        "{si sI sI sI s{sI sI si} so sI sI sI sf}", "version", 1, "frames",
        (json_int_t)totals->frames, "slowed_frames", (json_int_t)totals->slowed, "yields",
        (json_int_t)totals->yields, "worst", "frame", (json_int_t)totals->worst.frame, "cycles",
        (json_int_t)totals->worst.cycles, "shots", totals->worst.shots, "cycles", cycles, "games",
        (json_int_t)totals->games, "best_score", (json_int_t)totals->best_score, "checksum",
        (json_int_t)totals->checksum, "host_seconds", totals->host_seconds);
    if (totals->checker) {
        size_t errors = rcpsim_checker_count(totals->checker, RCPSIM_SEVERITY_ERROR);
        json_object_set_new(report, "error_findings", json_integer((json_int_t)errors));
    }
    cli_print_json(report);
}

static int play(machine_t *machine, const shooter_options_t *options, totals_t *totals)
{
    rcpsim_error_t error;
    if (options->check &&
        rcpsim_checker_open(machine->console, NULL, NULL, &totals->checker, &error)) {
        return cli_unusable("%s", error.message);
    }
    clock_t start = clock();
    cli_progress_begin("Playing");
    for (uint64_t i = 0; i < options->frames; i++) {
        cli_progress(i, options->frames, "frames");
        bool captured = options->capture && i + 1 == options->frames;
        if (machine_prepare(machine, game_autopilot(&machine->game), &error) ||
            (captured &&
             rcpsim_capture_task(machine->console, &machine->task, options->capture, &error))) {
            cli_progress_end();
            return cli_unusable("%s", error.message);
        }
        if (machine_run(machine, &error)) {
            cli_progress_end();
            return report_failed_frame(machine, &error);
        }
        record(totals, i, machine);
    }
    cli_progress_end();
    totals->host_seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
    if (options->png &&
        rcpsim_png_write(options->png, machine->frame.rgba, SCREEN_WIDTH, SCREEN_HEIGHT, &error)) {
        return cli_unusable("%s", error.message);
    }
    return CLI_EXIT_OK;
}

int run_headless(machine_t *machine, const shooter_options_t *options)
{
    totals_t totals = {.frames = options->frames,
                       .cycles = calloc(SERIES * options->frames, sizeof(uint32_t))};
    if (!totals.cycles) {
        return cli_unusable("out of memory");
    }
    int status = play(machine, options, &totals);
    if (status == CLI_EXIT_OK) {
        for (int row = 0; row < SERIES; row++) {
            qsort(totals.cycles + row * totals.frames, totals.frames, sizeof(uint32_t), ascending);
        }
        if (totals.checker) {
            rcpsim_checker_finish(totals.checker, RCPSIM_DONE);
            status = rcpsim_checker_count(totals.checker, RCPSIM_SEVERITY_ERROR) ? CLI_EXIT_FAILED
                                                                                 : status;
        }
        (options->json ? print_json : print_text)(&totals);
    }
    rcpsim_checker_close(totals.checker);
    free(totals.cycles);
    return status;
}
