#include "compare/pair.h"

#include "cli/progress.h"

#include <rcpsim/util/try.h>

#include <stdlib.h>

rcpsim_result_t compare_open_first(compare_pairs_t *pairs, const cli_input_t *input,
                                   rcpsim_error_t *error)
{
    size_t count = cli_input_job_count(input);
    *pairs = (compare_pairs_t){calloc(count, sizeof *pairs->items), 0};
    if (!pairs->items) {
        return NO_MEMORY(error);
    }
    for (; pairs->count < count; pairs->count++) {
        TRY(cli_input_open_nth(input, pairs->count, pairs->items[pairs->count].jobs, error));
    }
    return RCPSIM_OK;
}

rcpsim_result_t compare_with(compare_pairs_t *pairs, const cli_input_t *input, const char *build,
                             const char *data, const rcpsim_compare_options_t *options,
                             rcpsim_error_t *error)
{
    rcpsim_result_t result = RCPSIM_OK;
    cli_progress_begin("Comparing");
    for (size_t i = 0; i < pairs->count && result == RCPSIM_OK; i++) {
        compare_pair_t *pair = &pairs->items[i];
        cli_progress(i, pairs->count, "inputs");
        result = cli_input_open_other(input, i, build, data, &pair->jobs[1], error);
        if (result == RCPSIM_OK) {
            result =
                rcpsim_compare(pair->jobs[0], pair->jobs[1], options, &pair->comparison, error);
        }
    }
    cli_progress_end();
    return result;
}

void compare_close(compare_pairs_t *pairs)
{
    for (size_t i = 0; i < pairs->count; i++) {
        rcpsim_comparison_close(pairs->items[i].comparison);
        rcpsim_job_close(pairs->items[i].jobs[0]);
        rcpsim_job_close(pairs->items[i].jobs[1]);
    }
    free(pairs->items);
}

const compare_pair_t *compare_first_differing(const compare_pairs_t *pairs)
{
    for (size_t i = 0; i < pairs->count; i++) {
        if (pairs->items[i].comparison->difference != RCPSIM_SAME) {
            return &pairs->items[i];
        }
    }
    return NULL;
}

uint64_t compare_work(const compare_pairs_t *pairs, int side)
{
    uint64_t work = 0;
    for (size_t i = 0; i < pairs->count; i++) {
        work += pairs->items[i].comparison->builds[side].work;
    }
    return work;
}
