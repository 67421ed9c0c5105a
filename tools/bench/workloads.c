/* What to time: the user's input, or else some samples and a program for the RSP alone. */
#include "bench/bench.h"

#include "transform_code.h"

#include <rcpsim/util/array.h>

static const char *const samples[] = {"sprites", "backgrounds", "matrices", "tiles-slow"};
#define SAMPLE_COUNT (COUNT_OF(samples))

/* As --set takes it. */
typedef struct {
    char text[16 + 4 * (sizeof transform_text + sizeof transform_data)];
} assignment_t;

static assignment_t assignment(uint32_t address, const uint8_t *bytes, size_t size)
{
    assignment_t result;
    char *end = result.text + sprintf(result.text, "0x%x:b", address);
    for (size_t i = 0; i < size; i++) {
        end += sprintf(end, "%c%u", i ? ',' : '=', bytes[i]);
    }
    return result;
}

static rcpsim_result_t open_transform(const cli_input_t *input, rcpsim_job_t **job,
                                      rcpsim_error_t *error)
{
    const assignment_t text = assignment(RCPSIM_IMEM, transform_text, sizeof transform_text);
    const assignment_t data = assignment(RCPSIM_DMEM, transform_data, sizeof transform_data);
    const char *const set[] = {text.text, data.text};
    return cli_input_open_instead(input, (rcpsim_input_t){.pc = "0", .set = {set, 2}}, job, error);
}

size_t bench_workload_count(const cli_input_t *input)
{
    return cli_input_is_empty(input) ? SAMPLE_COUNT + 1 : cli_input_job_count(input);
}

rcpsim_result_t bench_open_workload(const cli_input_t *input, size_t index, rcpsim_job_t **job,
                                    bench_result_t *result, rcpsim_error_t *error)
{
    const char *name = "RSP alone";
    rcpsim_result_t opened;
    if (!cli_input_is_empty(input)) {
        opened = cli_input_open_nth(input, index, job, error);
        name = opened == RCPSIM_OK ? rcpsim_job_name(*job) : "";
    } else if (index < SAMPLE_COUNT) {
        name = samples[index];
        opened = cli_input_open_instead(input, (rcpsim_input_t){.sample = name}, job, error);
    } else {
        opened = open_transform(input, job, error);
    }
    snprintf(result->name, sizeof result->name, "%s", name);
    return opened;
}
