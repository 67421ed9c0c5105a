#include "cli/cli.h"
#include "cli/progress.h"

#include <rcpsim/calibrate.h>
#include <rcpsim/file.h>
#include <rcpsim/util/try.h>

#include <math.h>

/* Smaller errors are within what polling blurs. */
#define UNEXPLAINED_PERCENT 2.0
#define UNEXPLAINED_CYCLES 60.0

/* It is there if the build had a compiler for the console. */
static const struct {
    const char *name;
    const void *bytes;
    size_t size;
} built_in_rom[] = {
#include "calibrate/calibration_rom.h"
    {NULL, NULL, 0},
};

typedef struct {
    const char *log, *write;
    bool json;
} calibrate_flags_t;

enum { OPTION_JSON = 0x100, OPTION_WRITE };

static const struct argp_option option_list[] = {
    {"write", OPTION_WRITE, "OUTPUT", 0, "Write the fitted constants, for --timing-file", 0},
    {"json", OPTION_JSON, NULL, 0, "Print the report as one JSON object", 0},
    {0},
};

static error_t parse_option(int key, char *argument, struct argp_state *state)
{
    calibrate_flags_t *flags = state->input;
    switch (key) {
    case OPTION_JSON: flags->json = true; break;
    case OPTION_WRITE: flags->write = argument; break;
    case ARGP_KEY_NO_ARGS: argp_error(state, "name the log of the calibration ROM"); break;
    case ARGP_KEY_ARG:
        if (flags->log) {
            argp_error(state, "give only one log");
        }
        flags->log = argument;
        break;
    default: return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

/* A job opens files, so the ROM passes through one that has no name. */
static rcpsim_result_t open_rom(rcpsim_job_t **job, rcpsim_error_t *error)
{
    if (!built_in_rom->name) {
        return BAD_ARGUMENT(error, "this rcpsim was built without the calibration ROM, which needs "
                                   "mips-linux-gnu-gcc: `tools/dev roms` builds both");
    }
    FILE *file = tmpfile();
    rcpsim_result_t result = RCPSIM_OK;
    if (file && fwrite(built_in_rom->bytes, built_in_rom->size, 1, file) == 1 &&
        fflush(file) == 0) {
        char path[32];
        snprintf(path, sizeof path, "/dev/fd/%d", fileno(file));
        const rcpsim_input_t input = {.files = {(const char *[]){path}, 1}};
        result = rcpsim_job_open(&input, job, error);
    } else {
        result = FAIL(error, RCPSIM_ERROR_FILE, "no temporary file can be written");
    }
    if (file) {
        fclose(file);
    }
    return result;
}

static json_t *changed_constants(const rcpsim_timing_t *timing)
{
    json_t *object = json_object();
    rcpsim_timing_constant_t constant;
    for (size_t i = 0; rcpsim_timing_constant(i, &constant); i++) {
        if (timing->constants[i] != constant.value) {
            json_object_set_new(object, constant.name, json_real(timing->constants[i]));
        }
    }
    return object;
}

static rcpsim_result_t write_timing(const char *path, const rcpsim_timing_t *timing,
                                    rcpsim_error_t *error)
{
    rcpsim_output_t output;
    TRY(rcpsim_output_open(&output, path, error));
    json_t *constants = changed_constants(timing);
    json_dumpf(constants, output.stream, JSON_INDENT(2) | JSON_REAL_PRECISION(8));
    fputc('\n', output.stream);
    json_decref(constants);
    return rcpsim_output_commit(&output, error);
}

static double percent_off(const rcpsim_probe_t *probe, uint32_t simulated)
{
    return 100.0 * ((double)simulated - probe->measured) / probe->measured;
}

static bool is_unexplained(const rcpsim_probe_t *probe)
{
    return probe->measured && fabs(percent_off(probe, probe->after)) > UNEXPLAINED_PERCENT &&
           fabs((double)probe->after - probe->measured) > UNEXPLAINED_CYCLES;
}

static void print_constants(const rcpsim_calibration_t *calibration)
{
    rcpsim_timing_constant_t constant;
    printf("%-24s%9s%9s\n", "Constant", "was", "fitted");
    for (size_t i = 0; rcpsim_timing_constant(i, &constant); i++) {
        double value = calibration->timing.constants[i];
        bool outside = value < fmin(constant.fast, constant.slow) ||
                       value > fmax(constant.fast, constant.slow);
        if (value != constant.value) {
            printf("%-24s%9g%9g%s\n", constant.name, constant.value, value,
                   outside ? "  outside what was thought plausible" : "");
        }
    }
    if (calibration->changed_known) {
        puts("The figures could not be met without changing measured or documented constants.");
    }
}

static void print_probes(const rcpsim_calibration_t *calibration)
{
    uint32_t given = 0;
    uint32_t unexplained = 0;
    double before = 0;
    double after = 0;
    for (uint32_t i = 0; i < calibration->probe_count; i++) {
        const rcpsim_probe_t *probe = &calibration->probes[i];
        if (is_unexplained(probe)) {
            printf("%sP%-3u%-26s%9s measured%9s simulated  %+.1f%%\n",
                   unexplained++ ? "" : "\nLeft unexplained:\n", i + 1, probe->name,
                   cli_count(probe->measured).text, cli_count(probe->after).text,
                   percent_off(probe, probe->after));
        }
        if (probe->measured) {
            given++;
            before += fabs(percent_off(probe, probe->before));
            after += fabs(percent_off(probe, probe->after));
        }
    }
    printf("\nThe log has %u of %u figures. The model was off by %.1f%% on average, and now is by "
           "%.1f%%.\n%s",
           given, calibration->probe_count, before / given, after / given,
           unexplained ? "" : "Nothing is left unexplained.\n");
}

static void print_json(const rcpsim_calibration_t *calibration)
{
    json_t *probes = json_array();
    for (uint32_t i = 0; i < calibration->probe_count; i++) {
        const rcpsim_probe_t *probe = &calibration->probes[i];
        json_array_append_new(
            probes,
            json_pack("{si ss so sI sI sb}", "number", i + 1, "name", probe->name, "measured",
                      probe->measured ? json_integer(probe->measured) : json_null(), "before",
                      (json_int_t)probe->before, "after", (json_int_t)probe->after, "unexplained",
                      is_unexplained(probe)));
    }
    cli_print_json(json_pack("{si s{so so}}", "version", CLI_JSON_VERSION, "calibrate", "constants",
                             changed_constants(&calibration->timing), "probes", probes));
}

static int calibrate_main(int argc, char **argv)
{
    const struct argp parser = {
        .options = option_list,
        .parser = parse_option,
        .args_doc = "LOG",
        .doc = "Fits the time models to what the calibration ROM printed on a console. `tools/dev "
               "roms` builds that ROM."};
    calibrate_flags_t flags = {0};
    cli_parse(&parser, argc, argv, &flags);

    rcpsim_error_t error;
    rcpsim_job_t *rom = NULL;
    rcpsim_calibration_t calibration;
    cli_progress_begin("Fitting");
    bool fitted = open_rom(&rom, &error) == RCPSIM_OK &&
                  rcpsim_calibrate(rom, flags.log, &calibration, &error) == RCPSIM_OK;
    cli_progress_end();
    rcpsim_job_close(rom);
    if (!fitted ||
        (flags.write && write_timing(flags.write, &calibration.timing, &error) != RCPSIM_OK)) {
        return cli_unusable("%s", error.message);
    }
    if (flags.json) {
        print_json(&calibration);
    } else {
        print_constants(&calibration);
        print_probes(&calibration);
    }
    return CLI_EXIT_OK;
}

const cli_command_t cli_calibrate_command = {
    "calibrate", "fit the time models to a console's figures", calibrate_main};
