#include "advise/output.h"

#include "cli/cli.h"
#include "cli/input.h"
#include "cli/progress.h"
#include "cli/report.h"

#include <rcpsim/util/try.h>

typedef struct {
    cli_input_t input;
    rcpsim_advise_options_t advising;
    bool json;
} advise_flags_t;

enum { OPTION_JSON = 0x100, OPTION_THREADS };

static const struct argp_option option_list[] = {
    {"threads", OPTION_THREADS, "N", 0, "Use N threads, not one for each core", 0},
    {"json", OPTION_JSON, NULL, 0, "Print the report as one JSON object", 0},
    {0},
};

static error_t parse_option(int key, char *argument, struct argp_state *state)
{
    advise_flags_t *flags = state->input;
    switch (key) {
    case ARGP_KEY_INIT: state->child_inputs[0] = &flags->input; break;
    case OPTION_JSON: flags->json = true; break;
    case OPTION_THREADS:
        flags->advising.threads =
            (uint32_t)cli_number_argument(state, "--threads", argument, 1, 256);
        break;
    default: return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

/* The plain run gives the general part of the report, and any files asked for. */
static rcpsim_result_t consult(const advise_flags_t *flags, const rcpsim_job_t *job,
                               rcpsim_console_t **console, rcpsim_advice_list_t *list,
                               rcpsim_error_t *error)
{
    TRY(rcpsim_job_prepare(job, NULL, console, error));
    TRY(rcpsim_job_start(job, NULL, *console, error));
    rcpsim_status_t status = cli_run(job, *console);
    TRY(cli_input_write_outputs(&flags->input, job, *console, error));
    if (status != RCPSIM_DONE) {
        return RCPSIM_OK;
    }
    cli_progress_begin("Trying changes");
    rcpsim_result_t result = rcpsim_advise(job, &flags->advising, list, error);
    cli_progress_end();
    return result;
}

static int report(const advise_flags_t *flags, const rcpsim_job_t *job,
                  const rcpsim_console_t *console, const rcpsim_advice_list_t *list)
{
    int status = cli_run_exit_status(console);
    if (flags->json) {
        json_t *object = cli_report_json(job, console);
        advise_add_json(job, list, object);
        cli_print_json(object);
    } else if (status == CLI_EXIT_OK) {
        advise_print(job, list);
        cli_print_input_caveat(stdout, job);
        if (list->one_picture) {
            puts("Cycles are RCP cycles (62.5 MHz), from time models that are partly assumed.");
        } else {
            cli_print_timing_caveat(console);
        }
    } else {
        cli_print_stop(job, console);
        puts("Only a run that finishes can be made faster: `rcpsim check` looks for the mistake.");
    }
    return status;
}

static int advise_main(int argc, char **argv)
{
    const struct argp_child children[] = {{.argp = &cli_input_argp}, {0}};
    const struct argp parser = {
        .options = option_list,
        .parser = parse_option,
        .doc = "Lists changes that would make a frame faster, each measured by running it again.",
        .children = children};
    advise_flags_t flags = {0};
    cli_parse(&parser, argc, argv, &flags);

    rcpsim_error_t error;
    rcpsim_job_t *job = NULL;
    rcpsim_console_t *console = NULL;
    rcpsim_advice_list_t list = {0};
    bool ran = cli_input_open(&flags.input, &job, &error) == RCPSIM_OK &&
               consult(&flags, job, &console, &list, &error) == RCPSIM_OK;
    int status = ran ? report(&flags, job, console, &list) : cli_unusable("%s", error.message);
    rcpsim_advice_list_free(&list);
    rcpsim_console_close(console);
    rcpsim_job_close(job);
    cli_input_free(&flags.input);
    return status;
}

const cli_command_t cli_advise_command = {"advise", "say what to change in a slow frame",
                                          advise_main};
