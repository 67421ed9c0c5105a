/* From parsed flags to jobs. */
#include "cli/input/outputs.h"

#include <rcpsim/util/try.h>

#include <fnmatch.h>
#include <limits.h>
#include <stdlib.h>

static rcpsim_strings_t borrowed(const cli_strings_t *list)
{
    return (rcpsim_strings_t){list->items, list->count};
}

/* With several jobs, each file that holds a frame is one; the other files serve them all. */
static bool is_own_job(const cli_input_t *input, size_t file)
{
    return input->several && input->tasks.count == 0 && !input->input.dl &&
           rcpsim_file_holds_frame(input->files.items[file]);
}

static size_t frame_file_count(const cli_input_t *input)
{
    size_t count = 0;
    for (size_t i = 0; i < input->files.count; i++) {
        count += is_own_job(input, i);
    }
    return count;
}

size_t cli_input_job_count(const cli_input_t *input)
{
    size_t count = input->tasks.count + input->samples.count + frame_file_count(input);
    return input->several && count > 1 ? count : 1;
}

static rcpsim_result_t read_settings(const cli_input_t *input, rcpsim_settings_t *settings,
                                     rcpsim_error_t *error)
{
    *settings = rcpsim_settings_default();
    settings->timing = rcpsim_timing_default(input->timing);
    settings->simd = input->simd;
    if (input->noise_seed) {
        settings->noise_seed = input->noise_seed;
    }
    if (input->dma_time_percent) {
        settings->timing.dma_time_percent = input->dma_time_percent;
    }
    if (input->rdp_time_percent) {
        settings->timing.rdp_time_percent = input->rdp_time_percent;
    }
    return input->timing_file ? rcpsim_timing_load(&settings->timing, input->timing_file, error)
                              : RCPSIM_OK;
}

/* Empty for none. */
static const char *cache_folder(char path[PATH_MAX])
{
    const char *own = getenv("RCPSIM_CACHE"), *shared = getenv("XDG_CACHE_HOME"),
               *home = getenv("HOME");
    if (own) {
        return own;
    }
    if (shared && *shared) {
        snprintf(path, PATH_MAX, "%s/rcpsim", shared);
    } else {
        snprintf(path, PATH_MAX, home ? "%s/.cache/rcpsim" : "%s", home ? home : "");
    }
    return path;
}

/* Jobs are numbered through the tasks, then the samples, then the files. */
static void choose_job(const cli_input_t *input, size_t index, const char **files,
                       rcpsim_input_t *chosen)
{
    bool only = cli_input_job_count(input) == 1;
    size_t number = 0;
    for (size_t i = 0; i < input->tasks.count; i++) {
        chosen->task = only || number++ == index ? input->tasks.items[i] : chosen->task;
    }
    for (size_t i = 0; i < input->samples.count; i++) {
        chosen->sample = only || number++ == index ? input->samples.items[i] : chosen->sample;
    }
    chosen->files = (rcpsim_strings_t){files, 0};
    for (size_t i = 0; i < input->files.count; i++) {
        if (only || !is_own_job(input, i) || number++ == index) {
            files[chosen->files.count++] = input->files.items[i];
        }
    }
}

rcpsim_result_t cli_input_open_nth(const cli_input_t *input, size_t index, rcpsim_job_t **job,
                                   rcpsim_error_t *error)
{
    rcpsim_settings_t settings;
    rcpsim_result_t result = read_settings(input, &settings, error);
    if (result != RCPSIM_OK) {
        return result;
    }
    const char **files = calloc(input->files.count + 1, sizeof *files);
    if (!files) {
        return rcpsim_fail(error, RCPSIM_ERROR_MEMORY, "out of memory");
    }
    rcpsim_input_t chosen = input->input;
    chosen.settings = &settings;
    char cache[PATH_MAX];
    chosen.cache = cache_folder(cache);
    chosen.load = borrowed(&input->load);
    chosen.symbols = borrowed(&input->symbols);
    chosen.overlay = borrowed(&input->overlay);
    chosen.set = borrowed(&input->set);
    choose_job(input, index, files, &chosen);
    rcpsim_job_t *opened = NULL;
    result = rcpsim_job_open(&chosen, &opened, error);
    free(files);
    if (result == RCPSIM_OK) {
        result = cli_input_check_outputs(input, opened, error);
    }
    if (result != RCPSIM_OK) {
        rcpsim_job_close(opened);
        return result;
    }
    *job = opened;
    return RCPSIM_OK;
}

rcpsim_result_t cli_input_open(const cli_input_t *input, rcpsim_job_t **job, rcpsim_error_t *error)
{
    return cli_input_open_nth(input, 0, job, error);
}

rcpsim_result_t cli_input_open_call(const cli_input_t *input, const char *call, const char *after,
                                    cli_strings_t set, rcpsim_job_t **job, rcpsim_error_t *error)
{
    cli_input_t varied = *input;
    varied.input.call = call ? call : input->input.call;
    varied.input.after = after ? after : input->input.after;
    varied.set.count += set.count;
    varied.set.items = calloc(varied.set.count + 1, sizeof *set.items);
    if (!varied.set.items) {
        return NO_MEMORY(error);
    }
    for (size_t i = 0, own = input->set.count; i < varied.set.count; i++) {
        varied.set.items[i] = i < own ? input->set.items[i] : set.items[i - own];
    }
    rcpsim_result_t result = cli_input_open(&varied, job, error);
    free(varied.set.items);
    return result;
}

bool cli_input_is_empty(const cli_input_t *input)
{
    const rcpsim_input_t *named = &input->input;
    return input->files.count + input->load.count + input->tasks.count + input->samples.count ==
               0 &&
           !named->pc && !named->rdp && !named->dl && !named->queue && !named->call;
}

bool cli_input_chooses_frames(const cli_input_t *input)
{
    return input->input.frames || input->input.seconds;
}

rcpsim_result_t cli_input_open_instead(const cli_input_t *input, rcpsim_input_t chosen,
                                       rcpsim_job_t **job, rcpsim_error_t *error)
{
    rcpsim_settings_t settings;
    rcpsim_result_t result = read_settings(input, &settings, error);
    chosen.settings = &settings;
    return result == RCPSIM_OK ? rcpsim_job_open(&chosen, job, error) : result;
}

const char *cli_input_build(const cli_input_t *input)
{
    bool is_task = input->input.dl || input->tasks.count || input->samples.count;
    for (size_t i = 0; !input->input.ucode.code && !is_task && i < input->files.count; i++) {
        if (!rcpsim_file_holds_frame(input->files.items[i])) {
            return input->files.items[i];
        }
    }
    return input->input.ucode.code;
}

rcpsim_result_t cli_input_open_other(const cli_input_t *input, size_t index, const char *build,
                                     const char *data, rcpsim_job_t **job, rcpsim_error_t *error)
{
    const char **names = calloc(input->files.count + input->symbols.count + 1, sizeof *names);
    if (!names) {
        return NO_MEMORY(error);
    }
    bool is_whole = input->files.count && rcpsim_file_holds_frame(build);
    bool has_sides = fnmatch("*.code", build, 0) == 0, placed = false;
    const char *replaced = is_whole ? input->files.items[0] : cli_input_build(input);
    cli_input_t other = *input;
    other.files.items = names;
    for (size_t i = 0; i < input->files.count; i++) {
        names[i] = input->files.items[i] == replaced ? build : input->files.items[i];
        placed |= names[i] == build;
    }
    other.symbols = (cli_strings_t){names + input->files.count, 0};
    for (size_t i = 0; i < input->symbols.count; i++) {
        const char *path = input->symbols.items[i];
        if (!has_sides || fnmatch("*.@(sym|s)", path, FNM_EXTMATCH) != 0) {
            other.symbols.items[other.symbols.count++] = path;
        }
    }
    other.input.ucode.code = placed ? other.input.ucode.code : build;
    other.input.ucode.data = data || has_sides ? data : other.input.ucode.data;
    rcpsim_result_t result = cli_input_open_nth(&other, index, job, error);
    free(names);
    return result;
}

rcpsim_strings_t cli_input_printed(const cli_input_t *input)
{
    return borrowed(&input->print);
}
