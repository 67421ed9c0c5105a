/* rcpsim check */
#include "check/findings.h"
#include "cli/cli.h"
#include "cli/input.h"
#include "cli/progress.h"
#include "cli/report.h"
#include "run/runner.h"

#include <stdlib.h>
#include <string.h>

#define STRESS_RUNS_MAX 1000000

enum {
    OPTION_JSON = 0x100,
    OPTION_LIST,
    OPTION_ASSERT,
    OPTION_ACCEPT,
    OPTION_ACCEPT_SAVED,
    OPTION_STRESS,
    OPTION_STRESS_SEED,
    OPTION_DISPATCH,
    OPTION_SEVERITY = 0x180, /* plus an rcpsim_severity_t */
};

/* A flag to apply, in its turn, once there is a checker. */
typedef struct {
    int key;
    char *argument;
} check_flag_t;

typedef struct {
    cli_input_t input;
    runner_options_t runner;
    rcpsim_tracker_options_t tracking;
    bool json, list;
    uint32_t stress_runs, stress_seed;
    check_flag_t *settings; /* room for every argument */
    size_t setting_count;
} check_options_t;

static const struct argp_option option_list[] = {
    {"json", OPTION_JSON, NULL, 0, "Print the report as one JSON object", 0},
    {"list", OPTION_LIST, NULL, 0, "List the checks, and run nothing", 0},
    {"off", OPTION_SEVERITY + RCPSIM_SEVERITY_OFF, "CHECKS", 0,
     "Switch off checks: names with commas between, or all", 0},
    {"hint", OPTION_SEVERITY + RCPSIM_SEVERITY_HINT, "CHECKS", 0, "Report these as hints", 0},
    {"warning", OPTION_SEVERITY + RCPSIM_SEVERITY_WARNING, "CHECKS", 0, "Report these as warnings",
     0},
    {"error", OPTION_SEVERITY + RCPSIM_SEVERITY_ERROR, "CHECKS", 0, "Report these as errors", 0},
    {"accept", OPTION_ACCEPT, "CHECK@PLACE", 0,
     "Do not report this check at this label, FILE:LINE or address", 0},
    {"accept-saved", OPTION_ACCEPT_SAVED, "FILE", 0,
     "Accept every finding of a saved --json report", 0},
    {"assert", OPTION_ASSERT, "'LABEL: CONDITION'", 0,
     "Test a condition each time LABEL runs, as in 'loop: t0 < 16 && u8[flag] != 0'", 0},
    {"stress", OPTION_STRESS, "N", 0,
     "Run N more times with other speeds, junk and yields, and compare the outputs", 0},
    {"stress-seed", OPTION_STRESS_SEED, "SEED", 0, "Choose other such runs", 0},
    {"dispatch", OPTION_DISPATCH, "LABELS", 0,
     "Where the microcode reads each list command, if that is not found", 0},
    {0},
};

static error_t parse_option(int key, char *argument, struct argp_state *state)
{
    check_options_t *options = state->input;
    const rcpsim_disturbance_t *disturbance = &options->runner.disturbance;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &options->runner;
        state->child_inputs[1] = &options->input;
        break;
    case OPTION_JSON: options->json = true; break;
    case OPTION_LIST: options->list = true; break;
    case OPTION_DISPATCH: options->tracking.dispatch = argument; break;
    case OPTION_STRESS:
        options->stress_runs = cli_number_argument(state, "--stress", argument, 0, STRESS_RUNS_MAX);
        break;
    case OPTION_STRESS_SEED:
        options->stress_seed = cli_number_argument(state, "--stress-seed", argument, 0, UINT32_MAX);
        break;
    case OPTION_ASSERT:
    case OPTION_ACCEPT:
    case OPTION_ACCEPT_SAVED:
    case OPTION_SEVERITY ... OPTION_SEVERITY + RCPSIM_SEVERITY_ERROR:
        options->settings[options->setting_count++] = (check_flag_t){key, argument};
        break;
    case ARGP_KEY_END:
        if (options->stress_runs &&
            (disturbance->junk || disturbance->junk_rdram || disturbance->yield_count)) {
            argp_error(state, "--stress compares with an undisturbed run: leave out either it, or "
                              "--junk, --junk-rdram and --yield-at");
        }
        break;
    default: return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

static rcpsim_result_t apply(const check_flag_t *setting, rcpsim_checker_t *checker,
                             rcpsim_error_t *error)
{
    if (setting->key == OPTION_ASSERT) {
        cli_warn_of_registers("--assert", setting->argument);
        return rcpsim_checker_assert(checker, setting->argument, error);
    }
    if (setting->key == OPTION_ACCEPT) {
        return rcpsim_checker_accept(checker, setting->argument, error);
    }
    if (setting->key == OPTION_ACCEPT_SAVED) {
        return findings_accept_saved(checker, setting->argument, error);
    }
    char *rest = setting->argument;
    for (const char *name; (name = strsep(&rest, ","));) {
        if (rcpsim_checker_set_severity(checker, name, setting->key - OPTION_SEVERITY, NULL) !=
            RCPSIM_OK) {
            return rcpsim_fail(error, RCPSIM_ERROR_ARGUMENT,
                               "'%s' is not a check: `rcpsim check --list` lists them", name);
        }
    }
    return RCPSIM_OK;
}

static rcpsim_status_t status_of(const rcpsim_console_t *console)
{
    rcpsim_report_t report;
    rcpsim_console_report(console, &report);
    return report.status;
}

static uint32_t stress_runs(const check_options_t *options, const rcpsim_console_t *console)
{
    return status_of(console) == RCPSIM_DONE ? options->stress_runs : 0;
}

static rcpsim_result_t simulate(const check_options_t *options, const rcpsim_job_t *job,
                                rcpsim_console_t *console, rcpsim_checker_t *checker,
                                rcpsim_error_t *error)
{
    rcpsim_result_t result = RCPSIM_OK;
    for (size_t i = 0; i < options->setting_count && result == RCPSIM_OK; i++) {
        result = apply(&options->settings[i], checker, error);
    }
    if (result == RCPSIM_OK) {
        result = runner_run(&options->runner, options->json, job, console, checker, error);
    }
    if (result == RCPSIM_OK) {
        rcpsim_checker_finish(checker, status_of(console));
        result = cli_input_write_outputs(&options->input, job, console, error);
    }
    if (result == RCPSIM_OK && stress_runs(options, console)) {
        cli_progress_begin("Stressing");
        result = rcpsim_checker_stress(checker, options->stress_runs, options->stress_seed, error);
        cli_progress_end();
    }
    return result;
}

static void print_summary(const check_options_t *options, const rcpsim_job_t *job,
                          const rcpsim_console_t *console, const rcpsim_checker_t *checker)
{
    rcpsim_status_t status = status_of(console);
    bool cut_short = (status == RCPSIM_CYCLE_LIMIT || status == RCPSIM_PAUSED) &&
                     rcpsim_checker_has_given_up(checker);
    printf("%s: %s after %s cycles", cli_safe(rcpsim_job_name(job)).text,
           cut_short ? "cut short" : rcpsim_status_name(status),
           cli_count(rcpsim_console_cycle(console)).text);
    if (stress_runs(options, console)) {
        printf(", and %s stress runs", cli_count(options->stress_runs).text);
    } else if (options->stress_runs) {
        fputs(", so no stress runs", stdout);
    }
    for (rcpsim_severity_t severity = RCPSIM_SEVERITY_ERROR; severity; severity--) {
        size_t count = rcpsim_checker_count(checker, severity);
        printf("%s %zu %s%s", severity == RCPSIM_SEVERITY_ERROR ? "." : ",", count,
               rcpsim_severity_name(severity), count == 1 ? "" : "s");
    }
    if (rcpsim_checker_accepted(checker)) {
        printf("; %s accepted", cli_count(rcpsim_checker_accepted(checker)).text);
    }
    puts(".");
}

static int report(const check_options_t *options, const rcpsim_job_t *job,
                  const rcpsim_console_t *console, const rcpsim_checker_t *checker)
{
    if (options->json) {
        json_t *object = cli_report_json(job, console);
        /* Only a crash of the CPU's pauses the run. */
        if (status_of(console) == RCPSIM_PAUSED) {
            json_object_set_new(object, "status", json_string(rcpsim_status_name(RCPSIM_ASSERT)));
        }
        json_object_set_new(object, "findings", findings_json(checker));
        cli_json_set_integer(object, "accepted", rcpsim_checker_accepted(checker));
        cli_json_set_integer(object, "stress_runs", stress_runs(options, console));
        cli_print_json(object);
    } else {
        findings_print(checker, rcpsim_job_symbols(job));
        cli_print_input_caveat(stdout, job);
        print_summary(options, job, console, checker);
    }
    return rcpsim_checker_count(checker, RCPSIM_SEVERITY_ERROR) ? CLI_EXIT_FAILED
                                                                : cli_run_exit_status(console);
}

static int check(const check_options_t *options)
{
    rcpsim_error_t error;
    rcpsim_job_t *job = NULL;
    rcpsim_console_t *console = NULL;
    rcpsim_checker_t *checker = NULL;
    bool ran =
        cli_input_open(&options->input, &job, &error) == RCPSIM_OK &&
        rcpsim_job_prepare(job, NULL, &console, &error) == RCPSIM_OK &&
        rcpsim_checker_open(console, job, &options->tracking, &checker, &error) == RCPSIM_OK &&
        simulate(options, job, console, checker, &error) == RCPSIM_OK;
    int status = ran ? report(options, job, console, checker) : cli_unusable("%s", error.message);
    rcpsim_checker_close(checker);
    rcpsim_console_close(console);
    rcpsim_job_close(job);
    return status;
}

static int check_main(int argc, char **argv)
{
    const struct argp_child children[] = {{.argp = &runner_argp}, {.argp = &cli_input_argp}, {0}};
    const struct argp parser = {
        .options = option_list,
        .parser = parse_option,
        .doc = "Runs the input, and names its mistakes. Exits with 1 if any is an error.",
        .children = children};
    check_options_t options = {.settings = calloc(argc, sizeof(check_flag_t))};
    if (!options.settings) {
        return cli_unusable("out of memory");
    }
    cli_parse(&parser, argc, argv, &options);

    int status = CLI_EXIT_OK;
    if (!options.list) {
        status = check(&options);
    } else if (options.json) {
        cli_print_json(
            json_pack("{si so}", "version", CLI_JSON_VERSION, "checks", findings_catalogue_json()));
    } else {
        findings_print_catalogue();
    }
    cli_input_free(&options.input);
    free(options.settings);
    return status;
}

const cli_command_t cli_check_command = {
    "check", "name the mistakes of microcode and display lists", check_main};
