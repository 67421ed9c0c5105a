#include "cli/cli.h"

#include <rcpsim/timing.h>

enum { OPTION_JSON = 0x100 };

static const struct argp_option option_list[] = {
    {"json", OPTION_JSON, NULL, 0, "Print one JSON object", 0},
    {0},
};

static error_t parse_option(int key, char *argument, struct argp_state *state)
{
    (void)argument;
    if (key != OPTION_JSON) {
        return ARGP_ERR_UNKNOWN;
    }
    *(bool *)state->input = true;
    return 0;
}

static int timing_main(int argc, char **argv)
{
    const struct argp parser = {
        .options = option_list,
        .parser = parse_option,
        .doc = "Lists the constants of the DMA, RDP and bus time models, with the plausible range, "
               "from fast to slow, of those that are fitted or assumed. To change some, give "
               "--timing-file a JSON object of names and numbers."};
    bool json = false;
    cli_parse(&parser, argc, argv, &json);

    rcpsim_timing_t timing = rcpsim_timing_default(RCPSIM_TIMING_CONSOLE);
    rcpsim_timing_constant_t constant;
    json_t *rows = json ? json_array() : NULL;
    for (size_t i = 0; rcpsim_timing_constant(i, &constant); i++) {
        const char *evidence = rcpsim_evidence_name(constant.evidence);
        if (rows) {
            json_array_append_new(rows, json_pack("{ss sf ss ss sf sf sf sf}", "name",
                                                  constant.name, "value", timing.constants[i],
                                                  "evidence", evidence, "meaning", constant.meaning,
                                                  "least", constant.least, "most", constant.most,
                                                  "fast", constant.fast, "slow", constant.slow));
        } else {
            char range[32] = "";
            if (constant.fast != constant.slow) {
                snprintf(range, sizeof range, "%g to %g", constant.fast, constant.slow);
            }
            printf("%-24s%6g  %-12s%-11s%s\n", constant.name, timing.constants[i], range, evidence,
                   constant.meaning);
        }
    }
    if (rows) {
        cli_print_json(json_pack("{si so}", "version", CLI_JSON_VERSION, "constants", rows));
    }
    return CLI_EXIT_OK;
}

const cli_command_t cli_timing_command = {"timing", "list the constants of the time models",
                                          timing_main};
