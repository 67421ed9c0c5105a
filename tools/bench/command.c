#include "bench/bench.h"

#include "cli/cli.h"
#include "cli/progress.h"

#include <stdlib.h>
#include <sys/resource.h>

typedef struct {
    cli_input_t input;
    bool json;
    uint64_t milliseconds;
} bench_options_t;

enum { OPTION_JSON = 0x100, OPTION_TIME };

static const struct argp_option option_list[] = {
    {"json", OPTION_JSON, NULL, 0, "Print the report as one JSON object", 0},
    {"time", OPTION_TIME, "MS", 0, "Repeat each measurement for this long (default: 100)", 0},
    {0},
};

static const char *const job_names[BENCH_JOB_COUNT] = {"run", "profile", "check", "fifo"};

static error_t parse_option(int key, char *argument, struct argp_state *state)
{
    bench_options_t *options = state->input;
    switch (key) {
    case ARGP_KEY_INIT: state->child_inputs[0] = &options->input; break;
    case OPTION_JSON: options->json = true; break;
    case OPTION_TIME:
        options->milliseconds = cli_number_argument(state, "--time", argument, 0, 60000);
        break;
    default: return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

static double cycles_a_second(const bench_result_t *result, rcpsim_simd_t simd)
{
    return (double)result->report.cycles / result->by_path[simd];
}

static uint64_t peak_bytes(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return (uint64_t)usage.ru_maxrss * 1024;
}

static json_t *result_json(const bench_result_t *result)
{
    json_t *paths = json_object();
    for (rcpsim_simd_t simd = 0; simd < RCPSIM_SIMD_COUNT; simd++) {
        if (result->by_path[simd] > 0) {
            double rate = cycles_a_second(result, simd);
            json_object_set_new(paths, rcpsim_simd_name(simd),
                                json_pack("{sf sf sf}", "seconds", result->by_path[simd],
                                          "cycles_per_second", rate, "real_time",
                                          rate / RCPSIM_CLOCK_HZ));
        }
    }
    json_t *seconds = json_object();
    for (bench_job_t kind = 0; kind < BENCH_JOB_COUNT; kind++) {
        if (result->by_job[kind] > 0) {
            json_object_set_new(seconds, job_names[kind], json_real(result->by_job[kind]));
        }
    }
    return json_pack("{so ss sI so so}", "name", cli_json_text(result->name), "status",
                     rcpsim_status_name(result->report.status), "cycles",
                     (json_int_t)result->report.cycles, "paths", paths, "seconds", seconds);
}

static void print_json(const bench_result_t *results, size_t count, rcpsim_status_t status)
{
    json_t *workloads = json_array();
    uint64_t cycles = 0;
    for (size_t i = 0; i < count; i++) {
        json_array_append_new(workloads, result_json(&results[i]));
        cycles += results[i].report.cycles;
    }
    cli_print_json(json_pack("{si ss sI s{so sI}}", "version", CLI_JSON_VERSION, "status",
                             rcpsim_status_name(status), "cycles", (json_int_t)cycles, "bench",
                             "workloads", workloads, "peak_bytes", (json_int_t)peak_bytes()));
}

static void print_paths(const bench_result_t *results, size_t count)
{
    printf("Millions of simulated cycles a second, and the multiple of real time\n%-18s%11s", "",
           "cycles");
    for (rcpsim_simd_t simd = 0; simd < RCPSIM_SIMD_COUNT; simd++) {
        if (results[0].by_path[simd] > 0) {
            printf("%15s", rcpsim_simd_name(simd));
        }
    }
    for (size_t i = 0; i < count; i++) {
        printf("\n%-18s%11s", cli_safe(results[i].name).text,
               cli_count(results[i].report.cycles).text);
        for (rcpsim_simd_t simd = 0; simd < RCPSIM_SIMD_COUNT; simd++) {
            if (results[i].by_path[simd] > 0) {
                double rate = cycles_a_second(&results[i], simd);
                printf("%8.0f %5.1fx", rate / 1e6, rate / RCPSIM_CLOCK_HZ);
            }
        }
        if (results[i].report.status != RCPSIM_DONE) {
            printf("  (%s)", rcpsim_status_name(results[i].report.status));
        }
    }
}

static void print_jobs(const bench_result_t *results, size_t count)
{
    printf("\n\nMilliseconds for each command's work, and the multiple of a run\n%-18s%11s", "",
           job_names[BENCH_RUN]);
    for (bench_job_t kind = BENCH_PROFILE; kind < BENCH_JOB_COUNT; kind++) {
        printf("%17s", job_names[kind]);
    }
    for (size_t i = 0; i < count; i++) {
        const double *seconds = results[i].by_job;
        printf("\n%-18s%11.2f", cli_safe(results[i].name).text, 1e3 * seconds[BENCH_RUN]);
        for (bench_job_t kind = BENCH_PROFILE; kind < BENCH_JOB_COUNT && seconds[kind] > 0;
             kind++) {
            printf("%10.2f %5.1fx", 1e3 * seconds[kind], seconds[kind] / seconds[BENCH_RUN]);
        }
    }
    printf("\n\nHost CPU time on one thread, best round, with loading left out. Peak memory: %.1f "
           "MiB.\n",
           (double)peak_bytes() / (1 << 20));
}

static int measure_and_report(const bench_options_t *options, bench_result_t *results, size_t count)
{
    rcpsim_status_t status = RCPSIM_DONE;
    for (size_t i = 0; i < count; i++) {
        rcpsim_error_t error;
        rcpsim_job_t *job = NULL;
        cli_progress_begin("Measuring");
        cli_progress(i + 1, count, "workloads");
        bool measured =
            bench_open_workload(&options->input, i, &job, &results[i], &error) == RCPSIM_OK &&
            bench_measure(job, (double)options->milliseconds / 1e3, &results[i], &error) ==
                RCPSIM_OK;
        cli_progress_end();
        rcpsim_job_close(job);
        if (!measured) {
            return cli_unusable("%s", error.message);
        }
        status = status == RCPSIM_DONE ? results[i].report.status : status;
    }
    if (options->json) {
        print_json(results, count, status);
    } else {
        print_paths(results, count);
        print_jobs(results, count);
    }
    return status == RCPSIM_DONE ? CLI_EXIT_OK : CLI_EXIT_FAILED;
}

static int bench_main(int argc, char **argv)
{
    const struct argp_child children[] = {{.argp = &cli_input_argp}, {0}};
    const struct argp parser = {.options = option_list,
                                .parser = parse_option,
                                .doc =
                                    "Times the simulator itself on each SIMD path, with built-in "
                                    "workloads or the input. It writes no files.",
                                .children = children};
    bench_options_t options = {.input.several = true, .milliseconds = 100};
    cli_parse(&parser, argc, argv, &options);
    size_t count = bench_workload_count(&options.input);
    bench_result_t *results = calloc(count, sizeof *results);
    int status =
        results ? measure_and_report(&options, results, count) : cli_unusable("out of memory");
    free(results);
    cli_input_free(&options.input);
    return status;
}

const cli_command_t cli_bench_command = {"bench", "time the simulator itself", bench_main};
