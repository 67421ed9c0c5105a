#include "profile/options.h"

#include "profile/text.h"
#include "profile/timeline.h"

#include <stdlib.h>
#include <string.h>

enum {
    OPTION_JSON = 0x100,
    OPTION_HASH,
    OPTION_TOP,
    OPTION_TABLE,
    OPTION_ANNOTATE,
    OPTION_TIMELINE,
    OPTION_PASS,
    OPTION_DISPATCH,
    OPTION_FAMILY,
    OPTION_BASELINE,
    OPTION_BUDGET,
    OPTION_CALLGRIND,
    OPTION_TRACE,
    OPTION_HTML,
};

#define TABLES                                                                                    \
    "commands, paths, lists, functions, lines, overlays, stalls, unrun, rdp, primitives, modes, " \
    "textures, tasks or cpu"
#define FAMILIES "s2dex, s2dex2, fast3d, f3dex, f3dex2, f3dex3, rspq or audio"

static const struct argp_option option_list[] = {
    {NULL, 0, NULL, 0, "What to show in place of the summary:", 1},
    {"table", OPTION_TABLE, "NAME", 0, "A whole table: " TABLES, 0},
    {"annotate", OPTION_ANNOTATE, "FUNCTION", OPTION_ARG_OPTIONAL,
     "The listing, with source, pairs and the reason for each stall", 0},
    {"timeline", OPTION_TIMELINE, "LABEL", 0,
     "One pass through a loop, routine or command, cycle by cycle", 0},
    {"pass", OPTION_PASS, "N", 0,
     "Which pass: a number from 1, or for a command `worst` (default: a typical one)", 0},
    {"top", OPTION_TOP, "N", 0, "Rows in each table (default in the summary: 5)", 0},
    {"json", OPTION_JSON, NULL, 0, "Print the report as one JSON object", 0},
    {NULL, 0, NULL, 0, "For continuous integration:", 2},
    {"hash", OPTION_HASH, NULL, 0, "Give a hash of the output, as `compare` sees it", 0},
    {"baseline", OPTION_BASELINE, "FILE", 0, "Show what has changed since this --json report", 0},
    {"budget", OPTION_BUDGET, "[NAME=]CYCLES", 0,
     "Exit 1 if NAME takes more: total (the default), cpu, rsp, rdp, a function, a command, "
     "mean:, worst: or rdp: and a command, turn:LABEL or LABEL..LABEL. CYCLES may be a share of a "
     "frame, as 50%",
     0},
    {NULL, 0, NULL, 0, "Exports:", 3},
    {"html", OPTION_HTML, "OUTPUT", 0, "A self-contained report", 0},
    {"callgrind", OPTION_CALLGRIND, "OUTPUT", 0, "For KCachegrind and callgrind_annotate", 0},
    {"chrome-trace", OPTION_TRACE, "OUTPUT", 0, "Every command, wait and transfer, for Perfetto",
     0},
    {NULL, 0, NULL, 0, "If commands are not recognised:", 4},
    {"dispatch", OPTION_DISPATCH, "LABELS", 0,
     "Where the microcode loads each command's first byte: labels or IMEM offsets with commas, or "
     "none",
     0},
    {"family", OPTION_FAMILY, "NAME", 0, "Whose commands they are: " FAMILIES, 0},
    {0},
};

static uint32_t parse_table(const struct argp_state *state, const char *name)
{
    for (profile_table_t table = 0; table < PROFILE_TABLE_COUNT; table++) {
        if (strcasecmp(name, profile_table_name(table)) == 0) {
            return 1u << table;
        }
    }
    argp_error(state, "--table: '%s' is not " TABLES, cli_safe(name).text);
    return 0;
}

static rcpsim_family_t parse_family(const struct argp_state *state, const char *name)
{
    for (rcpsim_family_t family = RCPSIM_FAMILY_UNKNOWN + 1; family < RCPSIM_FAMILY_COUNT;
         family++) {
        if (strcasecmp(name, rcpsim_family_name(family)) == 0) {
            return family;
        }
    }
    argp_error(state, "--family: '%s' is not " FAMILIES, cli_safe(name).text);
    return RCPSIM_FAMILY_UNKNOWN;
}

static error_t parse_option(int key, char *argument, struct argp_state *state)
{
    profile_options_t *options = state->input;
    switch (key) {
    case ARGP_KEY_INIT: state->child_inputs[0] = &options->input; break;
    case OPTION_JSON: options->json = true; break;
    case OPTION_HASH: options->hashes = true; break;
    case OPTION_TOP:
        options->top = cli_number_argument(state, "--top", argument, 1, UINT32_MAX);
        break;
    case OPTION_TABLE:
        if (strcasecmp(argument, "paths") == 0) {
            options->paths = true;
        } else {
            options->tables |= parse_table(state, argument);
        }
        break;
    case OPTION_ANNOTATE:
        options->annotate = true;
        options->annotated_function = argument;
        break;
    case OPTION_TIMELINE: options->timeline = argument; break;
    case OPTION_PASS:
        options->pass = strcmp(argument, "worst") == 0
                            ? PROFILE_WORST_PASS
                            : cli_number_argument(state, "--pass", argument, 1, INT64_MAX);
        break;
    case OPTION_DISPATCH: options->tracker.dispatch = argument; break;
    case OPTION_FAMILY: options->tracker.family = parse_family(state, argument); break;
    case OPTION_BASELINE: options->baseline = argument; break;
    case OPTION_BUDGET:
        if (!profile_parse_budget(argument, &options->budgets[options->budget_count++])) {
            argp_error(state, "--budget: '%s' is not [NAME=]CYCLES or [NAME=]PERCENT%%",
                       cli_safe(argument).text);
        }
        break;
    case OPTION_CALLGRIND: options->exports[EXPORT_CALLGRIND] = argument; break;
    case OPTION_TRACE: options->exports[EXPORT_TRACE] = argument; break;
    case OPTION_HTML: options->exports[EXPORT_HTML] = argument; break;
    case ARGP_KEY_END:
        if (options->pass && !options->timeline) {
            argp_error(state, "--pass needs --timeline");
        }
        break;
    default: return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

void profile_parse_options(int argc, char **argv, profile_options_t *options)
{
    const struct argp_child children[] = {{.argp = &cli_input_argp, .group = 5}, {0}};
    const struct argp parser = {
        .options = option_list,
        .parser = parse_option,
        .doc = "Runs the input, and says where its cycles went: by cause, command, function, "
               "source line and instruction.",
        .children = children,
    };
    options->budgets = profile_allocate((size_t)argc, sizeof *options->budgets);
    cli_parse(&parser, argc, argv, options);
}

void profile_free_options(profile_options_t *options)
{
    free(options->budgets);
    cli_input_free(&options->input);
}
