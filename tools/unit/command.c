/* rcpsim test: a file of cases, each on a console of its own. */
#include "cli/cli.h"
#include "cli/report.h"
#include "run/expect.h"
#include "run/runner.h"
#include "unit/cases.h"

#include <rcpsim/util/try.h>

#include <stdlib.h>

enum { OPTION_JSON = 0x100, OPTION_CASES };

typedef struct {
    cli_input_t input;
    runner_options_t runner;
    bool json;
    const char *cases;
} test_options_t;

static const struct argp_option option_list[] = {
    {"cases", OPTION_CASES, "FILE", 0, "The cases: lines of case, call, after, set, expect, cycles",
     0},
    {"json", OPTION_JSON, NULL, 0, "Print the results as one JSON object", 0},
    {0},
};

static error_t parse_option(int key, char *argument, struct argp_state *state)
{
    test_options_t *options = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &options->runner.disturbance;
        state->child_inputs[1] = &options->input;
        break;
    case OPTION_JSON: options->json = true; break;
    case OPTION_CASES: options->cases = argument; break;
    case ARGP_KEY_END:
        if (!options->cases) {
            argp_error(state, "give --cases FILE; for one case, `rcpsim run` takes --expect");
        }
        if (cli_has_outputs()) {
            argp_error(state, "every case would write the same file: use `rcpsim run` for that");
        }
        break;
    default: return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

/* Null if the run ended well and in time. */
static json_t *run_fault(const unit_case_t *unit, const rcpsim_job_t *job,
                         const rcpsim_console_t *console, uint64_t cycles)
{
    char *stop = cli_describe_stop(job, console);
    json_t *fault = stop ? cli_json_text(stop)
                    : unit->most_cycles && cycles > unit->most_cycles
                        ? json_sprintf("it took %s cycles, and may take %s", cli_count(cycles).text,
                                       cli_count(unit->most_cycles).text)
                        : json_null();
    free(stop);
    return fault;
}

static json_t *judge(const test_options_t *options, const unit_case_t *unit,
                     const rcpsim_job_t *job, const rcpsim_console_t *console)
{
    rcpsim_report_t report;
    rcpsim_console_report(console, &report);
    json_t *fault = run_fault(unit, job, console, report.rsp.cycles);
    json_t *expectations =
        expect_results(job, console, (rcpsim_strings_t){unit->expect.items, unit->expect.count});
    json_t *result = json_pack(
        "{so si sb ss sI so so}", "name", cli_json_text(unit->name), "line", (int)unit->line,
        "passed", json_is_null(fault) && !expect_count_unmet(expectations), "status",
        rcpsim_status_name(report.status), "cycles", (json_int_t)report.rsp.cycles, "fault", fault,
        "expectations", expectations);
    cli_input_add_json(&options->input, job, console, result);
    return result;
}

static void print_case(const char *path, const unit_case_t *unit, const json_t *result)
{
    const char *fault = json_string_value(json_object_get(result, "fault"));
    if (json_is_true(json_object_get(result, "passed"))) {
        printf("ok      %s (%s cycles)\n", cli_safe(unit->name).text,
               cli_count(json_integer_value(json_object_get(result, "cycles"))).text);
        return;
    }
    printf("FAILED  %s, at %s:%u\n", cli_safe(unit->name).text, cli_safe(path).text, unit->line);
    if (fault) {
        printf("        %s\n", cli_safe(fault).text);
    }
    expect_print_unmet(json_object_get(result, "expectations"), "        ");
}

static rcpsim_result_t run_case(const test_options_t *options, const unit_case_t *unit,
                                json_t *results, rcpsim_error_t *error)
{
    if (!unit->expect.count && !unit->most_cycles) {
        return BAD_FORMAT(error, "the case has no expect or cycles line, so it tests nothing");
    }
    rcpsim_job_t *job;
    TRY(cli_input_open_call(&options->input, unit->call, unit->after, unit->set, &job, error));
    rcpsim_console_t *console = NULL;
    rcpsim_result_t result =
        expect_check_texts(job, (rcpsim_strings_t){unit->expect.items, unit->expect.count}, error);
    if (result == RCPSIM_OK) {
        result = rcpsim_job_prepare(job, NULL, &console, error);
    }
    if (result == RCPSIM_OK) {
        result = runner_run(&options->runner, options->json, job, console, NULL, error);
    }
    if (result == RCPSIM_OK) {
        json_t *verdict = judge(options, unit, job, console);
        if (!options->json) {
            print_case(options->cases, unit, verdict);
            cli_input_print(&options->input, job, console);
        }
        json_array_append_new(results, verdict);
    }
    rcpsim_console_close(console);
    rcpsim_job_close(job);
    return result;
}

static int run_cases(const test_options_t *options, const unit_cases_t *cases)
{
    json_t *results = json_array();
    size_t passed = 0;
    for (size_t i = 0; i < cases->count; i++) {
        rcpsim_error_t error;
        if (run_case(options, &cases->items[i], results, &error) != RCPSIM_OK) {
            json_decref(results);
            return cli_unusable("%s:%u: case %s: %s", options->cases, cases->items[i].line,
                                cases->items[i].name, error.message);
        }
        passed += json_is_true(json_object_get(json_array_get(results, i), "passed"));
    }
    size_t failed = cases->count - passed;
    if (options->json) {
        cli_print_json(json_pack("{si sI sI sO}", "version", CLI_JSON_VERSION, "passed",
                                 (json_int_t)passed, "failed", (json_int_t)failed, "cases",
                                 results));
    } else {
        printf("\n%zu passed, %zu failed\n", passed, failed);
    }
    json_decref(results);
    return failed ? CLI_EXIT_FAILED : CLI_EXIT_OK;
}

static int test_main(int argc, char **argv)
{
    const struct argp_child children[] = {
        {.argp = &runner_disturbance_argp}, {.argp = &cli_input_argp}, {0}};
    const struct argp parser = {
        .options = option_list,
        .parser = parse_option,
        .doc = "Runs each case of a file on the input, and exits with 1 if any fails.",
        .children = children};
    test_options_t options = {0};
    cli_parse(&parser, argc, argv, &options);

    rcpsim_error_t error;
    unit_cases_t cases = {0};
    int status = cases_read(&cases, options.cases, &error) == RCPSIM_OK
                     ? run_cases(&options, &cases)
                     : cli_unusable("%s", error.message);
    cases_free(&cases);
    cli_input_free(&options.input);
    return status;
}

const cli_command_t cli_test_command = {"test", "run unit tests of a microcode's routines",
                                        test_main};
