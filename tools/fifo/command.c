#include "fifo/output.h"

#include "cli/cli.h"
#include "cli/input.h"
#include "cli/progress.h"
#include "cli/report.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    cli_input_t input;
    bool json, every_size;
    uint32_t threads;
    uint32_t sizes[RCPSIM_FIFO_SIZES_MAX];
    size_t size_count;
} fifo_options_t;

enum { OPTION_JSON = 0x100, OPTION_SIZES, OPTION_ALL, OPTION_THREADS };

static const struct argp_option option_list[] = {
    {"sizes", OPTION_SIZES, "LIST", 0, "Try these sizes: N or FROM:TO[:STEP], with commas", 0},
    {"all", OPTION_ALL, NULL, 0, "Give every size a line of its own", 0},
    {"threads", OPTION_THREADS, "N", 0, "Use N threads, not one for each core", 0},
    {"json", OPTION_JSON, NULL, 0, "Print the report as one JSON object", 0},
    {0},
};

static void parse_sizes(struct argp_state *state, char *list, fifo_options_t *options)
{
    for (char *range = NULL; (range = strsep(&list, ","));) {
        uint64_t numbers[3] = {0, 0, 16};
        size_t count = 0;
        for (; range && count < 3; count++) {
            const char *text = count < 2 ? strsep(&range, ":") : range;
            numbers[count] = cli_number_argument(state, "--sizes", text,
                                                 count == 1 ? numbers[0] : 16, RCPSIM_RDRAM_SIZE);
        }
        for (uint64_t size = numbers[0]; size <= numbers[count > 1]; size += numbers[2]) {
            if (options->size_count == RCPSIM_FIFO_SIZES_MAX) {
                argp_error(state, "--sizes: more than %d sizes", RCPSIM_FIFO_SIZES_MAX);
                return;
            }
            options->sizes[options->size_count++] = (uint32_t)size;
        }
    }
}

static error_t parse_option(int key, char *argument, struct argp_state *state)
{
    fifo_options_t *options = state->input;
    switch (key) {
    case ARGP_KEY_INIT: state->child_inputs[0] = &options->input; break;
    case OPTION_JSON: options->json = true; break;
    case OPTION_ALL: options->every_size = true; break;
    case OPTION_SIZES: parse_sizes(state, argument, options); break;
    case OPTION_THREADS:
        options->threads = (uint32_t)cli_number_argument(state, "--threads", argument, 1, 256);
        break;
    default: return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

static void show_progress(void *user, size_t done, size_t total)
{
    (void)user;
    cli_progress(done, total, "runs");
}

/* Runs a task again as `rcpsim run` would, for the parts of the report that need a console. */
static rcpsim_result_t rerun(const rcpsim_job_t *job, uint32_t size, rcpsim_console_t **console,
                             rcpsim_error_t *error)
{
    rcpsim_variation_t variation = {.fifo_size = size, .allow_small_fifo = true};
    rcpsim_result_t result = rcpsim_job_prepare(job, &variation, console, error);
    if (result == RCPSIM_OK) {
        result = rcpsim_job_start(job, &variation, *console, error);
    }
    if (result == RCPSIM_OK) {
        cli_run(job, *console);
    }
    return result;
}

/* The largest size that stops the task is the one most worth explaining. */
static void explain_largest_stop(const fifo_report_t *report)
{
    const rcpsim_fifo_trial_t *trials = report->result.sweeps[0].trials;
    for (size_t i = report->result.size_count; i-- > 0;) {
        if (trials[i].status == RCPSIM_DONE || trials[i].corruption) {
            continue;
        }
        const rcpsim_job_t *job = report->jobs[trials[i].task];
        /* A ROM's CPU runs on, so a second run would only reach the cycle limit. */
        if (rcpsim_job_kind(job) == RCPSIM_JOB_ROM && trials[i].status == RCPSIM_DEADLOCK) {
            printf("With 0x%x bytes the program finishes no more pictures.\n", trials[i].size);
            return;
        }
        rcpsim_console_t *console = NULL;
        char *description = NULL;
        if (rerun(job, trials[i].size, &console, NULL) == RCPSIM_OK &&
            (description = cli_describe_stop(job, console))) {
            printf("With 0x%x bytes: ", trials[i].size);
            cli_print_safe(stdout, description);
            putchar('\n');
        }
        free(description);
        rcpsim_console_close(console);
        return;
    }
}

static int print_report(const fifo_options_t *options, const fifo_report_t *report)
{
    /* The general part of the report is about the first task that fails with its own FIFO. */
    const rcpsim_fifo_result_t *result = &report->result;
    size_t shown = 0;
    bool failed = result->sweeps[0].least_size == 0;
    for (size_t task = report->job_count; task-- > 0;) {
        if (fifo_judge_own(report, task) == OWN_FIFO_FAILS) {
            shown = task;
            failed = true;
        }
    }
    const rcpsim_job_t *job = report->jobs[shown];
    uint32_t largest = result->sweeps[0].trials[result->size_count - 1].size;
    rcpsim_console_t *console = NULL;
    rcpsim_error_t error;
    if (rerun(job, result->own[shown][0].size ? 0 : largest, &console, &error) != RCPSIM_OK ||
        cli_input_write_outputs(&options->input, job, console, &error) != RCPSIM_OK) {
        rcpsim_console_close(console);
        return cli_unusable("%s", error.message);
    }

    if (options->json) {
        json_t *object = cli_report_json(job, console);
        json_object_update_new(json_object_get(object, "fifo"), fifo_json(report));
        cli_print_json(object);
    } else {
        fifo_print_sweep(report, options->every_size);
        explain_largest_stop(report);
        fifo_print_verdict(report);
        putchar('\n');
        for (size_t i = 0; i < report->job_count; i++) {
            cli_print_input_caveat(stdout, report->jobs[i]);
        }
        cli_print_timing_caveat(console);
    }
    rcpsim_console_close(console);
    return failed ? CLI_EXIT_FAILED : CLI_EXIT_OK;
}

static int sweep_and_report(const fifo_options_t *options, rcpsim_job_t **jobs, size_t count)
{
    rcpsim_error_t error;
    for (size_t i = 0; i < count; i++) {
        if (cli_input_open_nth(&options->input, i, &jobs[i], &error) != RCPSIM_OK) {
            return cli_unusable("%s", error.message);
        }
    }
    const rcpsim_fifo_options_t sweep = {.sizes = options->sizes,
                                         .size_count = options->size_count,
                                         .threads = options->threads,
                                         .progress = show_progress};
    fifo_report_t report = {.jobs = (const rcpsim_job_t *const *)jobs, .job_count = count};
    cli_progress_begin("Sweeping");
    rcpsim_result_t swept = rcpsim_fifo_sweep(report.jobs, count, &sweep, &report.result, &error);
    cli_progress_end();
    int status =
        swept == RCPSIM_OK ? print_report(options, &report) : cli_unusable("%s", error.message);
    rcpsim_fifo_result_free(&report.result);
    return status;
}

static int fifo_main(int argc, char **argv)
{
    const struct argp_child children[] = {{.argp = &cli_input_argp}, {0}};
    const struct argp parser = {
        .options = option_list,
        .parser = parse_option,
        .doc = "Runs a task with FIFOs of many sizes, and says which to use. Repeat --task or "
               "--sample, or name several captures, for one answer that serves them all.",
        .children = children};
    fifo_options_t options = {.input = {.several = true, .input.allow_small_fifo = true}};
    cli_parse(&parser, argc, argv, &options);

    size_t count = cli_input_job_count(&options.input);
    rcpsim_job_t **jobs = calloc(count, sizeof(rcpsim_job_t *));
    int status = jobs ? sweep_and_report(&options, jobs, count) : cli_unusable("out of memory");
    for (size_t i = 0; jobs && i < count; i++) {
        rcpsim_job_close(jobs[i]);
    }
    free(jobs);
    cli_input_free(&options.input);
    return status;
}

const cli_command_t cli_fifo_command = {"fifo", "find the FIFO size that a task needs", fifo_main};
