#include "cli/cli.h"
#include "cli/frames.h"
#include "cli/input.h"
#include "cli/report.h"
#include "run/expect.h"
#include "run/runner.h"

#include <rcpsim/compare.h>
#include <rcpsim/disasm.h>
#include <rcpsim/events.h>
#include <rcpsim/file.h>
#include <rcpsim/util/array.h>

#include <inttypes.h>
#include <stdlib.h>

typedef struct {
    cli_input_t input;
    runner_options_t runner;
    bool json, hashes;
    uint64_t hash;
    const char *rdp_trace;
    cli_strings_t expect;
} run_options_t;

enum { OPTION_JSON = 0x100, OPTION_RDP_TRACE, OPTION_HASH, OPTION_EXPECT };

static const struct argp_option option_list[] = {
    {"json", OPTION_JSON, NULL, 0, "Print the report as one JSON object", 0},
    {"hash", OPTION_HASH, NULL, 0, "Give a hash of the output, as `compare` sees it", 0},
    {"rdp-trace", OPTION_RDP_TRACE, "OUTPUT", 0, "List each RDP command with its cycles", 0},
    {"expect", OPTION_EXPECT, "WHAT=VALUE,...", 0,
     "Fail unless the run ends with this, written as for --set", 0},
    {0},
};

static error_t parse_option(int key, char *argument, struct argp_state *state)
{
    run_options_t *options = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &options->runner;
        state->child_inputs[1] = &options->input;
        break;
    case OPTION_JSON: options->json = true; break;
    case OPTION_HASH: options->hashes = true; break;
    case OPTION_RDP_TRACE: options->rdp_trace = argument; break;
    case OPTION_EXPECT:
        if (!array_grow(&options->expect.items, options->expect.count, sizeof argument)) {
            return ENOMEM;
        }
        options->expect.items[options->expect.count++] = argument;
        break;
    default: return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

static void trace_rdp_command(void *stream, rcpsim_console_t *console, const rcpsim_event_t *event)
{
    (void)console;
    char text[RCPSIM_RDP_TEXT_SIZE];
    rcpsim_rdp_disassemble(event->command.words, text);
    fprintf(stream, "%10" PRIu64 " %7" PRIu64 "  %08x  %s\n", event->cycle - event->command.cycles,
            event->command.cycles,
            event->command.address + (event->command.from_dmem ? RCPSIM_DMEM : 0), text);
}

static rcpsim_result_t start_rdp_trace(rcpsim_output_t *output, const char *path,
                                       rcpsim_console_t *console, rcpsim_error_t *error)
{
    rcpsim_result_t result = rcpsim_output_open(output, path, error);
    if (result != RCPSIM_OK) {
        return result;
    }
    fputs("     start  cycles  address   command\n", output->stream);
    return rcpsim_console_observe(console, RCPSIM_EVENT_BIT(RCPSIM_EVENT_RDP_COMMAND_END),
                                  trace_rdp_command, output->stream, error);
}

static rcpsim_result_t simulate(run_options_t *options, const rcpsim_job_t *job,
                                rcpsim_console_t *console, rcpsim_error_t *error)
{
    rcpsim_output_t rdp_trace = {0};
    rcpsim_outputs_t *outputs = NULL;
    rcpsim_result_t result =
        options->hashes ? rcpsim_outputs_open(console, job, &outputs, error) : RCPSIM_OK;
    if (result == RCPSIM_OK && options->rdp_trace) {
        result = start_rdp_trace(&rdp_trace, options->rdp_trace, console, error);
    }
    if (result == RCPSIM_OK) {
        result = runner_run(&options->runner, options->json, job, console, NULL, error);
    }
    if (result == RCPSIM_OK && outputs) {
        result = rcpsim_outputs_finish(outputs, &options->hash, error);
    }
    rcpsim_outputs_close(outputs);
    if (result == RCPSIM_OK) {
        result = cli_input_write_outputs(&options->input, job, console, error);
    }
    if (result == RCPSIM_OK && rdp_trace.stream) {
        result = rcpsim_output_commit(&rdp_trace, error);
    }
    rcpsim_output_discard(&rdp_trace);
    return result;
}

static int report(const run_options_t *options, const rcpsim_job_t *job,
                  const rcpsim_console_t *console, const cli_frames_t *frames, json_t *expectations)
{
    if (options->json) {
        json_t *object = cli_report_json(job, console);
        cli_input_add_json(&options->input, job, console, object);
        cli_frames_add_json(frames, object);
        if (options->hashes) {
            json_object_set_new(object, "output_hash",
                                json_string(cli_hash_text(options->hash).text));
        }
        if (options->expect.count) {
            json_object_set(object, "expectations", expectations);
        }
        cli_frames_print_json(frames, object);
        return cli_run_exit_status(console);
    }
    if (frames->count > 0) {
        cli_print_frame_rows(frames);
        cli_print_frame_summary(frames, job, console);
        putchar('\n');
        cli_print_input_caveat(stdout, job);
        cli_print_timing_caveat(console);
    } else {
        cli_print_report(job, console);
    }
    cli_input_print(&options->input, job, console);
    if (options->hashes) {
        printf("Output hash %s\n", cli_hash_text(options->hash).text);
    }
    if (options->expect.count) {
        printf("\n%zu of %zu expectations met\n",
               options->expect.count - expect_count_unmet(expectations), options->expect.count);
        expect_print_unmet(expectations, "  ");
    }
    int status = cli_print_stop(job, console);
    rcpsim_report_t outcome;
    rcpsim_console_report(console, &outcome);
    if (outcome.status != RCPSIM_DONE && outcome.status != RCPSIM_ASSERT) {
        puts("`rcpsim check` with the same input looks for the mistake that led here.");
    }
    return status;
}

static int run_main(int argc, char **argv)
{
    const struct argp_child children[] = {{.argp = &runner_argp}, {.argp = &cli_input_argp}, {0}};
    const struct argp parser = {.options = option_list,
                                .parser = parse_option,
                                .doc = "Runs the input, and reports the cycles that it took.",
                                .children = children};
    run_options_t options = {0};
    cli_parse(&parser, argc, argv, &options);

    rcpsim_error_t error;
    rcpsim_job_t *job = NULL;
    rcpsim_console_t *console = NULL;
    rcpsim_frame_log_t *log = NULL;
    cli_frames_t frames;
    rcpsim_strings_t expect = {options.expect.items, options.expect.count};
    bool ran = cli_input_open(&options.input, &job, &error) == RCPSIM_OK &&
               expect_check_texts(job, expect, &error) == RCPSIM_OK &&
               rcpsim_job_prepare(job, NULL, &console, &error) == RCPSIM_OK &&
               cli_frames_open_log(job, console, &log, &error) == RCPSIM_OK &&
               simulate(&options, job, console, &error) == RCPSIM_OK &&
               cli_frames_take(log, &frames, &error) == RCPSIM_OK;
    json_t *expectations = ran ? expect_results(job, console, expect) : NULL;
    int status = ran ? report(&options, job, console, &frames, expectations)
                     : cli_unusable("%s", error.message);
    status = expect_count_unmet(expectations) ? CLI_EXIT_FAILED : status;
    json_decref(expectations);
    free(options.expect.items);
    rcpsim_frame_log_close(log);
    rcpsim_console_close(console);
    rcpsim_job_close(job);
    cli_input_free(&options.input);
    return status;
}

const cli_command_t cli_run_command = {"run", "run a task or program, and report its cycles",
                                       run_main};
