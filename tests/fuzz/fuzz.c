#include "tests/fuzz/fuzz.h"

#include <rcpsim/check.h>
#include <rcpsim/profile.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *fuzz_write(const char *name, const void *bytes, size_t size)
{
    FILE *file = fopen(name, "wb");
    if (!file || fwrite(bytes, 1, size, file) != size || fclose(file) != 0) {
        perror(name);
        abort();
    }
    return name;
}

typedef struct {
    rcpsim_report_t report;
    rcpsim_rsp_registers_t registers;
    uint8_t memory[2 * RCPSIM_SP_MEMORY_SIZE];
} outcome_t;

static void require(rcpsim_result_t result, const rcpsim_error_t *error)
{
    if (result != RCPSIM_OK) {
        fprintf(stderr, "a job that opened did not run: %s\n", error->message);
        abort();
    }
}

static void finish_profile(rcpsim_profiler_t *profiler, const rcpsim_report_t *report)
{
    rcpsim_error_t error;
    const rcpsim_profile_t *profile;
    require(rcpsim_profiler_finish(profiler, &profile, &error), &error);
    uint64_t by_command = 0;
    for (uint32_t i = 0; i < profile->command_count; i++) {
        by_command += profile->commands[i].cost.cycles;
    }
    if (profile->total.cycles != report->rsp.cycles || by_command != report->rsp.cycles) {
        fprintf(stderr, "the profile has %llu cycles, %llu by command, and the RSP ran %llu\n",
                (unsigned long long)profile->total.cycles, (unsigned long long)by_command,
                (unsigned long long)report->rsp.cycles);
        abort();
    }
    rcpsim_profiler_close(profiler);
}

static void run(const rcpsim_job_t *job, bool observed, outcome_t *outcome)
{
    rcpsim_error_t error;
    rcpsim_console_t *console;
    rcpsim_checker_t *checker = NULL;
    rcpsim_profiler_t *profiler = NULL;
    require(rcpsim_job_prepare(job, NULL, &console, &error), &error);
    if (observed) {
        require(rcpsim_checker_open(console, job, NULL, &checker, &error), &error);
        require(rcpsim_profiler_open(console, job, NULL, &profiler, &error), &error);
    }
    require(rcpsim_job_start(job, NULL, console, &error), &error);
    rcpsim_status_t status = rcpsim_console_run(console, rcpsim_job_cycle_limit(job));
    rcpsim_console_report(console, &outcome->report);
    if (observed) {
        finish_profile(profiler, &outcome->report);
        rcpsim_checker_finish(checker, status);
        rcpsim_checker_close(checker);
    }
    rcpsim_console_get_rsp(console, &outcome->registers);
    rcpsim_console_read(console, RCPSIM_DMEM, outcome->memory, sizeof outcome->memory, NULL);
    rcpsim_console_close(console);
}

void fuzz_run(const rcpsim_job_t *job)
{
    outcome_t outcome;
    run(job, false, &outcome);
}

void fuzz_run_both_ways(const rcpsim_input_t *input)
{
    rcpsim_job_t *job;
    if (rcpsim_job_open(input, &job, NULL) != RCPSIM_OK) {
        return;
    }
    outcome_t plain;
    outcome_t observed;
    run(job, false, &plain);
    run(job, true, &observed);
    rcpsim_job_close(job);
    /* A run that is cut off may go a few cycles over, and how many depends on the observers. */
    if (plain.report.status == RCPSIM_CYCLE_LIMIT || observed.report.status == RCPSIM_CYCLE_LIMIT) {
        return;
    }
    bool same = plain.report.status == observed.report.status;
    if (same && plain.report.status == RCPSIM_DONE) {
        same = plain.report.cycles == observed.report.cycles &&
               plain.report.rsp.cycles == observed.report.rsp.cycles &&
               plain.report.rdp.cycles == observed.report.rdp.cycles &&
               memcmp(plain.registers.scalar, observed.registers.scalar,
                      sizeof plain.registers.scalar) == 0 &&
               memcmp(plain.registers.vector, observed.registers.vector,
                      sizeof plain.registers.vector) == 0 &&
               memcmp(plain.memory, observed.memory, sizeof plain.memory) == 0;
    }
    if (!same) {
        fprintf(stderr, "observing changed the run: %s after %llu cycles became %s after %llu\n",
                rcpsim_status_name(plain.report.status), (unsigned long long)plain.report.cycles,
                rcpsim_status_name(observed.report.status),
                (unsigned long long)observed.report.cycles);
        abort();
    }
}
