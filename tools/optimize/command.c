#include "cli/progress.h"
#include "compare/report.h"
#include "optimize/report.h"

#include <rcpsim/file.h>
#include <rcpsim/util/try.h>

#include <errno.h>
#include <fnmatch.h>
#include <ftw.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    cli_input_t input;
    rcpsim_optimize_options_t optimize;
    optimize_outcome_t outcome;
    bool json;
} optimize_flags_t;

enum {
    OPTION_JSON = 0x100,
    OPTION_WRITE,
    OPTION_PATCH,
    OPTION_LISTING,
    OPTION_ASSUME,
    OPTION_KEEP_REGISTERS,
    OPTION_EFFORT,
};

enum { MOST_EFFORT_PERCENT = 100000 };

static const struct argp_option option_list[] = {
    {"write", OPTION_WRITE, "OUTPUT", 0, "Write the new build, in the format of the old", 0},
    {"patch", OPTION_PATCH, "OUTPUT", 0, "Write the changes as a patch to the source", 0},
    {"listing", OPTION_LISTING, "OUTPUT", 0, "List the changes that no patch can make", 0},
    {"assume", OPTION_ASSUME, "WHAT", 0,
     "apart: loads and stores that never overlapped in these inputs never do. overlays: overlays "
     "of no known place never branch into the middle of other code",
     0},
    {"keep-registers", OPTION_KEEP_REGISTERS, NULL, 0, "Only reorder, and rename nothing", 0},
    {"effort", OPTION_EFFORT, "PERCENT", 0, "Search for longer or shorter than usual", 0},
    {"json", OPTION_JSON, NULL, 0, "Print one JSON object", 0},
    {0},
};

static error_t parse_option(int key, char *argument, struct argp_state *state)
{
    optimize_flags_t *flags = state->input;
    switch (key) {
    case ARGP_KEY_INIT: state->child_inputs[0] = &flags->input; break;
    case OPTION_JSON: flags->json = true; break;
    case OPTION_WRITE: flags->outcome.build_path = argument; break;
    case OPTION_PATCH: flags->outcome.patch_path = argument; break;
    case OPTION_LISTING: flags->outcome.listing_path = argument; break;
    case OPTION_KEEP_REGISTERS: flags->optimize.keep_registers = true; break;
    case OPTION_EFFORT:
        flags->optimize.effort_percent =
            (uint32_t)cli_number_argument(state, "--effort", argument, 1, MOST_EFFORT_PERCENT);
        break;
    case OPTION_ASSUME:
        if (!strcmp(argument, "apart")) {
            flags->optimize.assume_apart = true;
        } else if (!strcmp(argument, "overlays")) {
            flags->optimize.assume_overlays = true;
        } else {
            argp_error(state, "--assume %s: expected apart or overlays", cli_safe(argument).text);
        }
        break;
    default: return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

static const rcpsim_ucode_t *named_ucode(const cli_input_t *input, const rcpsim_job_t *job)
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

static rcpsim_result_t find_ucode(optimize_flags_t *flags, rcpsim_error_t *error)
{
    optimize_outcome_t *outcome = &flags->outcome;
    const char *build = cli_input_build(&flags->input);
    outcome->ucode = named_ucode(&flags->input, outcome->pairs.items->jobs[0]);
    if (!outcome->ucode) {
        return BAD_ARGUMENT(error, "name the microcode to optimise with --ucode");
    }
    if (outcome->build_path && !fnmatch("*.code", build, 0) &&
        fnmatch("*.code", outcome->build_path, 0)) {
        return BAD_ARGUMENT(error, "--write %s: end it in .code, so that its data can go beside it",
                            outcome->build_path);
    }
    return RCPSIM_OK;
}

static void show_progress(void *user, uint64_t done, uint64_t total)
{
    (void)user;
    cli_progress(done, total, "stretches");
}

static rcpsim_result_t search(optimize_flags_t *flags, rcpsim_error_t *error)
{
    optimize_outcome_t *outcome = &flags->outcome;
    const rcpsim_job_t **jobs = calloc(outcome->pairs.count, sizeof(const rcpsim_job_t *));
    if (!jobs) {
        return NO_MEMORY(error);
    }
    for (size_t i = 0; i < outcome->pairs.count; i++) {
        jobs[i] = outcome->pairs.items[i].jobs[0];
    }
    flags->optimize.progress = show_progress;
    cli_progress_begin("Optimising");
    rcpsim_result_t result = rcpsim_optimize(jobs, outcome->pairs.count, outcome->ucode,
                                             &flags->optimize, &outcome->result, error);
    cli_progress_end();
    free(jobs);
    return result;
}

static rcpsim_result_t write_build(const optimize_outcome_t *outcome, const char *path,
                                   rcpsim_error_t *error)
{
    return rcpsim_ucode_write(outcome->ucode, outcome->result->text, outcome->result->origins, path,
                              error);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status;
    (void)type;
    (void)walk;
    return remove(path);
}

/* What is compared is a file, read back as the user's will be. */
static rcpsim_result_t compare_new_build(optimize_flags_t *flags, rcpsim_error_t *error)
{
    char folder[PATH_MAX], path[2 * PATH_MAX];
    const char *temporary = getenv("TMPDIR");
    snprintf(folder, sizeof folder, "%s/rcpsim-XXXXXX", temporary ? temporary : P_tmpdir);
    if (!mkdtemp(folder)) {
        return FAIL(error, RCPSIM_ERROR_FILE, "%s: %s", folder, strerror(errno));
    }
    snprintf(path, sizeof path, "%s/%s.code", folder, rcpsim_ucode_name(flags->outcome.ucode));
    rcpsim_result_t result = write_build(&flags->outcome, path, error);
    if (result == RCPSIM_OK) {
        result = compare_with(&flags->outcome.pairs, &flags->input, path, NULL, NULL, error);
    }
    nftw(folder, remove_entry, 2, FTW_DEPTH | FTW_PHYS);
    return result;
}

static rcpsim_result_t write_outputs(const optimize_outcome_t *outcome, rcpsim_error_t *error)
{
    const char *patch = outcome->result->patch ? outcome->result->patch : "";
    if (outcome->build_path) {
        TRY(write_build(outcome, outcome->build_path, error));
    }
    if (outcome->patch_path) {
        TRY(rcpsim_file_write(outcome->patch_path, patch, strlen(patch), error));
    }
    if (!outcome->listing_path) {
        return RCPSIM_OK;
    }
    rcpsim_output_t listing;
    TRY(rcpsim_output_open(&listing, outcome->listing_path, error));
    optimize_print_listing(listing.stream, outcome);
    return rcpsim_output_commit(&listing, error);
}

static bool is_newer(const char *path, const char *other)
{
    struct stat own, others;
    return path && other && stat(path, &own) == 0 && stat(other, &others) == 0 &&
           own.st_mtime > others.st_mtime;
}

/* No argument names the source, and a slip of --patch must not replace it. */
static rcpsim_result_t check_sources(optimize_outcome_t *outcome, rcpsim_error_t *error)
{
    const rcpsim_symbols_t *symbols = rcpsim_job_symbols(outcome->pairs.items->jobs[0]);
    const char *build = rcpsim_ucode_path(outcome->ucode);
    for (uint32_t overlay = 0; overlay < rcpsim_symbols_overlay_count(symbols); overlay++) {
        rcpsim_place_t place;
        for (uint32_t at = 0; rcpsim_symbols_locate_in(symbols, overlay, at, &place); at += 4) {
            const char *path = rcpsim_symbols_source_path(symbols, place.file);
            TRY(path ? cli_protect_input(path, error) : RCPSIM_OK);
            outcome->newer_source = is_newer(path, build) ? path : outcome->newer_source;
        }
    }
    return RCPSIM_OK;
}

static rcpsim_result_t optimize(optimize_flags_t *flags, rcpsim_error_t *error)
{
    compare_pairs_t *pairs = &flags->outcome.pairs;
    TRY(compare_open_first(pairs, &flags->input, error));
    TRY(find_ucode(flags, error));
    TRY(check_sources(&flags->outcome, error));
    TRY(search(flags, error));
    TRY(compare_new_build(flags, error));
    return compare_first_differing(pairs) ? RCPSIM_OK : write_outputs(&flags->outcome, error);
}

static int report(const optimize_flags_t *flags)
{
    const optimize_outcome_t *outcome = &flags->outcome;
    if (flags->json) {
        cli_print_json(json_pack("{si so so}", "version", CLI_JSON_VERSION, "optimize",
                                 optimize_json(outcome), "compare", compare_json(&outcome->pairs)));
    } else {
        optimize_print(outcome);
    }
    return compare_first_differing(&outcome->pairs) ? CLI_EXIT_FAILED : CLI_EXIT_OK;
}

static int optimize_main(int argc, char **argv)
{
    const struct argp_child children[] = {{.argp = &cli_input_argp}, {0}};
    const struct argp parser = {
        .options = option_list,
        .parser = parse_option,
        .doc = "Finds a faster order for the microcode that --ucode names, weighted by the inputs. "
               "Proves each change, and then compares the two builds.",
        .children = children};
    optimize_flags_t flags = {.input.several = true};
    cli_parse(&parser, argc, argv, &flags);

    rcpsim_error_t error;
    int status =
        optimize(&flags, &error) == RCPSIM_OK ? report(&flags) : cli_unusable("%s", error.message);
    rcpsim_optimization_close(flags.outcome.result);
    compare_close(&flags.outcome.pairs);
    cli_input_free(&flags.input);
    return status;
}

const cli_command_t cli_optimize_command = {
    "optimize", "reorder microcode to run faster, with proof", optimize_main};
