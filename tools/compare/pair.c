#include "compare/pair.h"

#include "cli/progress.h"

#include <rcpsim/util/try.h>

#include <stdlib.h>
#include <string.h>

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

const rcpsim_ucode_t *compare_named_ucode(const cli_input_t *input, const rcpsim_job_t *job)
{
    const char *build = cli_input_build(input);
    const rcpsim_symbols_t *symbols = rcpsim_job_symbols(job);
    for (uint32_t i = 0; build && i < rcpsim_symbols_overlay_count(symbols); i++) {
        const rcpsim_ucode_t *ucode = rcpsim_symbols_overlay(symbols, i)->ucode;
        const char *path = rcpsim_ucode_path(ucode);
        if (strcmp(path ? path : rcpsim_ucode_name(ucode), build) == 0) {
            return ucode;
        }
    }
    return NULL;
}

static rcpsim_result_t compare_pair(compare_pair_t *pair, const cli_input_t *input, size_t index,
                                    const rcpsim_ucode_files_t *build,
                                    rcpsim_compare_options_t options, rcpsim_error_t *error)
{
    rcpsim_job_kind_t kind = rcpsim_job_kind(pair->jobs[0]);
    rcpsim_ucode_t *replacement = NULL;
    if (kind == RCPSIM_JOB_ROM || kind == RCPSIM_JOB_SCRIPT) {
        options.replaced = compare_named_ucode(input, pair->jobs[0]);
    }
    if (kind == RCPSIM_JOB_SCRIPT && !options.replaced) {
        return BAD_ARGUMENT(
            error, "%s holds its own microcode: say with --ucode which build is to be replaced",
            rcpsim_job_name(pair->jobs[0]));
    }
    if (options.replaced) {
        TRY(cli_input_open_nth(input, index, &pair->jobs[1], error));
        TRY(rcpsim_ucode_open_files(build, &replacement, error));
    } else {
        TRY(cli_input_open_other(input, index, pair->jobs[0], build->code, build->data,
                                 &pair->jobs[1], error));
    }
    options.replacement = replacement;
    rcpsim_result_t result =
        rcpsim_compare(pair->jobs[0], pair->jobs[1], &options, &pair->comparison, error);
    rcpsim_ucode_close(replacement);
    return result;
}

rcpsim_result_t compare_with(compare_pairs_t *pairs, const cli_input_t *input, const char *build,
                             const char *data, const rcpsim_compare_options_t *options,
                             rcpsim_error_t *error)
{
    rcpsim_result_t result = RCPSIM_OK;
    cli_progress_begin("Comparing");
    for (size_t i = 0; i < pairs->count && result == RCPSIM_OK; i++) {
        cli_progress(i, pairs->count, "inputs");
        result =
            compare_pair(&pairs->items[i], input, i,
                         &(rcpsim_ucode_files_t){.code = build, .data = data}, *options, error);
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
