#include "compare/report.h"

typedef struct {
    cli_input_t input;
    const char *with, *with_data;
    rcpsim_compare_options_t compare;
    bool json;
} compare_flags_t;

enum { OPTION_JSON = 0x100, OPTION_WITH, OPTION_WITH_DATA, OPTION_IGNORE_COMMANDS };

static const struct argp_option option_list[] = {
    {"with", OPTION_WITH, "NAME|FILE", 0,
     "Build B, which takes the place of --ucode or of the microcode or ROM given as a file", 0},
    {"with-data", OPTION_WITH_DATA, "FILE", 0, "B's data, if it is raw code", 0},
    {"ignore-commands", OPTION_IGNORE_COMMANDS, NULL, 0,
     "Let the RDP's commands differ, as long as they draw the same", 0},
    {"json", OPTION_JSON, NULL, 0, "Print one JSON object", 0},
    {0},
};

static error_t parse_option(int key, char *argument, struct argp_state *state)
{
    compare_flags_t *flags = state->input;
    switch (key) {
    case ARGP_KEY_INIT: state->child_inputs[0] = &flags->input; break;
    case OPTION_JSON: flags->json = true; break;
    case OPTION_WITH: flags->with = argument; break;
    case OPTION_WITH_DATA: flags->with_data = argument; break;
    case OPTION_IGNORE_COMMANDS: flags->compare.ignore_commands = true; break;
    case ARGP_KEY_END:
        if (!flags->with) {
            argp_error(state, "name the other build with --with");
        }
        break;
    default: return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

static int report(const compare_flags_t *flags, const compare_pairs_t *pairs)
{
    if (flags->json) {
        cli_print_json(
            json_pack("{si so}", "version", CLI_JSON_VERSION, "compare", compare_json(pairs)));
    } else {
        compare_print(pairs);
    }
    /* Two runs that fail alike show nothing. */
    bool passed = !compare_first_differing(pairs);
    for (size_t i = 0; i < pairs->count; i++) {
        passed &= pairs->items[i].comparison->builds[1].status == RCPSIM_DONE;
    }
    return passed ? CLI_EXIT_OK : CLI_EXIT_FAILED;
}

static int compare_main(int argc, char **argv)
{
    const struct argp_child children[] = {{.argp = &cli_input_argp}, {0}};
    const struct argp parser = {
        .options = option_list,
        .parser = parse_option,
        .doc = "Runs two builds, A and B, on the same inputs, and fails if their outputs differ. "
               "--print narrows the output of a routine to what it names.",
        .children = children};
    compare_flags_t flags = {.input.several = true};
    cli_parse(&parser, argc, argv, &flags);
    flags.compare.results = cli_input_printed(&flags.input);

    rcpsim_error_t error;
    compare_pairs_t pairs;
    bool ran = compare_open_first(&pairs, &flags.input, &error) == RCPSIM_OK &&
               compare_with(&pairs, &flags.input, flags.with, flags.with_data, &flags.compare,
                            &error) == RCPSIM_OK;
    int status = ran ? report(&flags, &pairs) : cli_unusable("%s", error.message);
    compare_close(&pairs);
    cli_input_free(&flags.input);
    return status;
}

const cli_command_t cli_compare_command = {
    "compare", "see whether two builds of a microcode put out the same", compare_main};
