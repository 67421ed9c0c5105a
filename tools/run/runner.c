#include "run/runner.h"

#include "cli/cli.h"
#include "cli/progress.h"
#include "run/trace.h"

#include <rcpsim/file.h>

#include <unistd.h>

enum { OPTION_JUNK = 0x500, OPTION_JUNK_RDRAM, OPTION_YIELD_AT, OPTION_TRACE, OPTION_EMUX };

static const struct argp_option disturbance_options[] = {
    {"junk", OPTION_JUNK, "SEED", 0, "Fill unset DMEM, IMEM and registers with junk", 0},
    {"junk-rdram", OPTION_JUNK_RDRAM, "SEED", 0, "Fill unset RDRAM with junk", 0},
    {"yield-at", OPTION_YIELD_AT, "CYCLE", 0, "Make the task yield then, and resume it", 0},
    {0},
};

static void add_yield(rcpsim_disturbance_t *disturbance, uint64_t cycle,
                      const struct argp_state *state)
{
    if (disturbance->yield_count == RCPSIM_YIELDS_MAX) {
        argp_error(state, "--yield-at may be given at most %d times", RCPSIM_YIELDS_MAX);
        return;
    }
    uint32_t place = disturbance->yield_count++;
    for (; place > 0 && disturbance->yields[place - 1] > cycle; place--) {
        disturbance->yields[place] = disturbance->yields[place - 1];
    }
    disturbance->yields[place] = cycle;
}

static error_t parse_disturbance(int key, char *argument, struct argp_state *state)
{
    rcpsim_disturbance_t *disturbance = state->input;
    switch (key) {
    case OPTION_JUNK:
        disturbance->junk = cli_number_argument(state, "--junk", argument, 1, UINT32_MAX);
        break;
    case OPTION_JUNK_RDRAM:
        disturbance->junk_rdram =
            cli_number_argument(state, "--junk-rdram", argument, 1, UINT32_MAX);
        break;
    case OPTION_YIELD_AT:
        add_yield(disturbance, cli_number_argument(state, "--yield-at", argument, 0, INT64_MAX),
                  state);
        break;
    default: return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

const struct argp runner_disturbance_argp = {.options = disturbance_options,
                                             .parser = parse_disturbance};

static const struct argp_option runner_options[] = {
    {"trace", OPTION_TRACE, "OUTPUT", OPTION_ARG_OPTIONAL,
     "List each RSP instruction with its cycle and the registers that it changed", 0},
    {"emux", OPTION_EMUX, NULL, 0,
     "Obey emux instructions even in code that is not known before the run", 0},
    {0},
};

static error_t parse_runner(int key, char *argument, struct argp_state *state)
{
    runner_options_t *options = state->input;
    switch (key) {
    case ARGP_KEY_INIT: state->child_inputs[0] = &options->disturbance; break;
    case OPTION_TRACE:
        options->trace = true;
        options->trace_path = argument;
        break;
    case OPTION_EMUX: options->emux = true; break;
    default: return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

static const struct argp_child runner_children[] = {
    {.argp = &runner_disturbance_argp, .header = "Disturbing the run:", .group = 20}, {0}};

const struct argp runner_argp = {
    .options = runner_options, .parser = parse_runner, .children = runner_children};

rcpsim_result_t runner_run(const runner_options_t *options, bool json, const rcpsim_job_t *job,
                           rcpsim_console_t *console, const rcpsim_checker_t *checker,
                           rcpsim_error_t *error)
{
    rcpsim_output_t file = {0};
    rcpsim_disturbed_t run;
    trace_t trace = {.job = job, .log = json ? stderr : stdout, .always = options->trace};
    /* Before any junk is there to look like emux. */
    bool observed = options->trace || options->emux || trace_is_asked_for(job, console);
    rcpsim_result_t result =
        options->trace_path ? rcpsim_output_open(&file, options->trace_path, error) : RCPSIM_OK;
    trace.instructions = file.stream ? file.stream : trace.log;
    if (result == RCPSIM_OK && observed) {
        result = trace_attach(&trace, console, error);
    }
    if (result == RCPSIM_OK) {
        result = rcpsim_disturbed_start(job, &options->disturbance, console, &run, error);
    }
    if (result == RCPSIM_OK) {
        /* A log on the terminal shows progress enough. */
        if (!observed || !isatty(fileno(trace.instructions))) {
            cli_progress_begin("Running");
        }
        cli_run_disturbed(job, console, &run, checker);
        cli_progress_end();
    }
    if (observed) {
        trace_detach(&trace, console);
    }
    if (result == RCPSIM_OK && file.stream) {
        result = rcpsim_output_commit(&file, error);
    }
    rcpsim_output_discard(&file);
    return result;
}
