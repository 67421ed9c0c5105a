/* Times one workload. Every round has a new console, whose making and loading are left out. */
#include "bench/bench.h"

#include <rcpsim/check.h>
#include <rcpsim/fifo.h>
#include <rcpsim/profile.h>

#include <time.h>

typedef struct {
    const rcpsim_job_t *job;
    rcpsim_variation_t variation;
    rcpsim_console_t *console;
    rcpsim_error_t *error;
} round_t;

static double cpu_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static rcpsim_result_t run(const round_t *round)
{
    rcpsim_result_t result =
        rcpsim_job_start(round->job, &round->variation, round->console, round->error);
    if (result == RCPSIM_OK) {
        rcpsim_console_run(round->console, rcpsim_job_cycle_limit(round->job));
    }
    return result;
}

static rcpsim_result_t profile(const round_t *round)
{
    rcpsim_profiler_t *profiler = NULL;
    const rcpsim_profile_t *finished;
    rcpsim_result_t result =
        rcpsim_profiler_open(round->console, round->job, NULL, &profiler, round->error);
    result = result == RCPSIM_OK ? run(round) : result;
    result =
        result == RCPSIM_OK ? rcpsim_profiler_finish(profiler, &finished, round->error) : result;
    rcpsim_profiler_close(profiler);
    return result;
}

static rcpsim_result_t check(const round_t *round)
{
    rcpsim_checker_t *checker = NULL;
    rcpsim_result_t result =
        rcpsim_checker_open(round->console, round->job, NULL, &checker, round->error);
    result = result == RCPSIM_OK ? run(round) : result;
    if (result == RCPSIM_OK) {
        rcpsim_report_t report;
        rcpsim_console_report(round->console, &report);
        rcpsim_checker_finish(checker, report.status);
    }
    rcpsim_checker_close(checker);
    return result;
}

static rcpsim_result_t sweep(const round_t *round)
{
    rcpsim_fifo_result_t swept;
    rcpsim_result_t result = rcpsim_fifo_sweep(
        &round->job, 1, &(rcpsim_fifo_options_t){.threads = 1}, &swept, round->error);
    rcpsim_fifo_result_free(&swept);
    return result;
}

/* Lowers `*best` if this round is faster. `report` may be NULL. */
static rcpsim_result_t time_round(const rcpsim_job_t *job, rcpsim_simd_t simd, bench_job_t kind,
                                  double *best, rcpsim_report_t *report, rcpsim_error_t *error)
{
    static rcpsim_result_t (*const work[BENCH_JOB_COUNT])(const round_t *) = {run, profile, check,
                                                                              sweep};
    rcpsim_settings_t settings = *rcpsim_job_settings(job);
    settings.simd = simd;
    round_t round = {job, {.settings = &settings}, NULL, error};
    rcpsim_result_t result = rcpsim_job_prepare(job, &round.variation, &round.console, error);
    if (result == RCPSIM_OK) {
        double start = cpu_seconds();
        result = work[kind](&round);
        double seconds = cpu_seconds() - start;
        *best = *best == 0 || seconds < *best ? seconds : *best;
    }
    if (result == RCPSIM_OK && report) {
        rcpsim_console_report(round.console, report);
    }
    rcpsim_console_close(round.console);
    return result;
}

typedef struct {
    rcpsim_simd_t simd;
    bench_job_t kind;
    double *best;
    double seconds_spent;
} measurement_t;

static size_t list_measurements(rcpsim_simd_t chosen, bench_result_t *result, measurement_t *list)
{
    size_t count = 0;
    for (rcpsim_simd_t simd = RCPSIM_SIMD_PORTABLE; simd < RCPSIM_SIMD_COUNT; simd++) {
        if (rcpsim_simd_available(simd) && (chosen == RCPSIM_SIMD_BEST || chosen == simd)) {
            list[count++] = (measurement_t){simd, BENCH_RUN, &result->by_path[simd], 0};
        }
    }
    bool has_fifo = result->report.fifo.size && result->report.fifo.bytes;
    for (bench_job_t kind = 0; kind < BENCH_JOB_COUNT; kind++) {
        if (kind != BENCH_FIFO || has_fifo) {
            list[count++] = (measurement_t){chosen, kind, &result->by_job[kind], 0};
        }
    }
    return count;
}

/* Times at least one round, and more until the measurement has had `seconds` in all. */
static rcpsim_result_t measure_until(const rcpsim_job_t *job, measurement_t *measurement,
                                     double seconds, rcpsim_error_t *error)
{
    rcpsim_result_t result = RCPSIM_OK;
    while (result == RCPSIM_OK && measurement->seconds_spent <= seconds) {
        double start = cpu_seconds();
        result =
            time_round(job, measurement->simd, measurement->kind, measurement->best, NULL, error);
        measurement->seconds_spent += cpu_seconds() - start;
    }
    return result;
}

rcpsim_result_t bench_measure(const rcpsim_job_t *job, double seconds_each, bench_result_t *result,
                              rcpsim_error_t *error)
{
    /* The measurements take turns, so that a slow spell of the host does not fall on just one. */
    enum { TURNS = 10 };
    rcpsim_simd_t chosen = rcpsim_job_settings(job)->simd;
    rcpsim_result_t outcome =
        time_round(job, chosen, BENCH_RUN, &result->by_job[BENCH_RUN], &result->report, error);
    measurement_t list[RCPSIM_SIMD_COUNT + BENCH_JOB_COUNT];
    size_t count = list_measurements(chosen, result, list);
    for (uint32_t turn = 1; turn <= TURNS; turn++) {
        for (size_t i = 0; i < count && outcome == RCPSIM_OK; i++) {
            outcome = measure_until(job, &list[i], seconds_each * turn / TURNS, error);
        }
    }
    return outcome;
}
