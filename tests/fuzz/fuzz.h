/* What the fuzz targets share. */
#pragma once

#include <rcpsim/job.h>

#define FIXTURE(name) FUZZ_BUILD_ROOT "/tests/formats/fixtures/" name

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

/* Writes a file in the current folder, which tests/fuzz/run makes for the purpose. Returns `name`.
 */
const char *fuzz_write(const char *name, const void *bytes, size_t size);

/* A job that opened has to start and run. */
void fuzz_run(const rcpsim_job_t *job);
/* Runs the input, if it opens, with and without the checks and the profiler. Aborts unless the two
 * runs agree. */
void fuzz_run_both_ways(const rcpsim_input_t *input);

/* flags.c: `rcpsim profile` with the file "input" as its baseline, and one of the flags that take
 * more than a number. */
void fuzz_baseline(bool json);
void fuzz_flag(uint8_t choice, char *value);
