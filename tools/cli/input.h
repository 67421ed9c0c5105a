/* The flags that say what to simulate and which files to write afterwards. */
#pragma once

#include <rcpsim/job.h>

#include <argp.h>
#include <jansson.h>

typedef struct {
    const char **items;
    size_t count;
} cli_strings_t;

/* Start it zeroed. It points into argv. Its members are for input/ alone, but for `several`. */
typedef struct {
    bool several; /* set before parsing by a command that takes several jobs */
    rcpsim_input_t input;
    cli_strings_t files, load, tasks, samples, symbols, overlay, set, save, print;
    cli_strings_t made_paths; /* which it owns */
    const char *timing_file, *png, *capture, *log;
    rcpsim_timing_model_t timing;
    rcpsim_simd_t simd;
    uint32_t noise_seed, dma_time_percent, rdp_time_percent;
} cli_input_t;

/* A child parser, which also takes the positional arguments. Its input is a cli_input_t: set
 * state->child_inputs[n] at ARGP_KEY_INIT. */
extern const struct argp cli_input_argp;

void cli_input_free(cli_input_t *input);

/* Whether the flags name nothing to run. */
bool cli_input_is_empty(const cli_input_t *input);
/* Whether they say how far a ROM runs. */
bool cli_input_chooses_frames(const cli_input_t *input);
/* Opens what `chosen` names, with the settings that the flags give. */
rcpsim_result_t cli_input_open_instead(const cli_input_t *input, rcpsim_input_t chosen,
                                       rcpsim_job_t **job, rcpsim_error_t *error);

/* Opens the job, which the caller closes. May be called again to read the files afresh. */
rcpsim_result_t cli_input_open(const cli_input_t *input, rcpsim_job_t **job, rcpsim_error_t *error);

/* The same with these sets after the flags' own, and `call` and `after`, unless NULL, for theirs.
 */
rcpsim_result_t cli_input_open_call(const cli_input_t *input, const char *call, const char *after,
                                    cli_strings_t set, rcpsim_job_t **job, rcpsim_error_t *error);

/* With `several`, each --task, each --sample and each capture file is a job. At least 1. */
size_t cli_input_job_count(const cli_input_t *input);
rcpsim_result_t cli_input_open_nth(const cli_input_t *input, size_t index, rcpsim_job_t **job,
                                   rcpsim_error_t *error);

/* The microcode that the flags name: --ucode, or else a file argument. NULL if there is none. */
const char *cli_input_build(const cli_input_t *input);
/* Job number `index` with `build` for its microcode. A `build` that is itself a ROM or a capture
 * takes the place of the first file instead. `data` may be NULL. NAME.code has side files of its
 * own, and other raw code shares the first's.
 */
rcpsim_result_t cli_input_open_other(const cli_input_t *input, size_t index, const char *build,
                                     const char *data, rcpsim_job_t **job, rcpsim_error_t *error);
/* What --print named. */
rcpsim_strings_t cli_input_printed(const cli_input_t *input);

/* After the run, however it ended: writes the files of --save, --png, --capture, --log and
 * --save-file. */
rcpsim_result_t cli_input_write_outputs(const cli_input_t *input, const rcpsim_job_t *job,
                                        const rcpsim_console_t *console, rcpsim_error_t *error);

/* What --print asked for: as lines of text, or as the object "values" in `root`. */
void cli_input_print(const cli_input_t *input, const rcpsim_job_t *job,
                     const rcpsim_console_t *console);
void cli_input_add_json(const cli_input_t *input, const rcpsim_job_t *job,
                        const rcpsim_console_t *console, json_t *root);
