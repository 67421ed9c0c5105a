#include "shooter/modes.h"

#include "cli/cli.h"

#include <rcpsim/debug.h>

enum { FRAMES = 256, SEED, VOLLEY, FIFO_SIZE, DEBUG, SHIELD, CHECK, PNG, CAPTURE, JSON };

static const struct argp_option flags[] = {
    {"seed", SEED, "N", 0, "Which enemies come (default 1)", 1},
    {"volley", VOLLEY, "N", 0, "Shots that an enemy fires at once (default 2)", 1},
    {"fifo-size", FIFO_SIZE, "N", 0, "Bytes in the FIFO (default 0x4000)", 1},
    {"debug", DEBUG, NULL, 0, "Draw with s2dex-debug", 1},
    {"shield", SHIELD, NULL, 0, "The ship cannot be hit", 1},
    {NULL, 0, NULL, 0, "With no window:", 2},
    {"headless", FRAMES, "N", 0, "Play N frames by autopilot, and report their cycles", 2},
    {"check", CHECK, NULL, 0, "Run every debug check; exit 1 on an error finding", 2},
    {"png", PNG, "OUTPUT", 0, "Save the last frame's picture", 2},
    {"capture", CAPTURE, "OUTPUT", 0, "Save the last frame as a capture", 2},
    {"json", JSON, NULL, 0, "Report as JSON", 2},
    {0},
};

static error_t parse(int key, char *text, struct argp_state *state)
{
    shooter_options_t *options = state->input;
    switch (key) {
    case FRAMES:
        options->frames = cli_number_argument(state, "--headless", text, 1, 10000000);
        break;
    case SEED: options->seed = cli_number_argument(state, "--seed", text, 0, UINT64_MAX); break;
    case VOLLEY:
        options->volley = (int)cli_number_argument(state, "--volley", text, 0, MOST_VOLLEY);
        break;
    case FIFO_SIZE:
        options->fifo_size =
            cli_number_argument(state, "--fifo-size", text, LEAST_FIFO, RCPSIM_SCENE_LARGEST_FIFO);
        break;
    case DEBUG: options->debug_ucode = true; break;
    case SHIELD: options->shielded = true; break;
    case CHECK: options->check = true; break;
    case PNG: options->png = text; break;
    case CAPTURE: options->capture = text; break;
    case JSON: options->json = true; break;
    case ARGP_KEY_END:
        if (!options->frames &&
            (options->check || options->png || options->capture || options->json)) {
            argp_error(state, "--check, --png, --capture and --json need --headless");
        }
        break;
    default: return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

int report_failed_frame(const machine_t *machine, const rcpsim_error_t *error)
{
    cli_unusable("%s", error->message);
    rcpsim_assertion_print(stderr, machine->console, &machine->task,
                           rcpsim_scene_symbols(machine->scene));
    return CLI_EXIT_FAILED;
}

#ifndef SHOOTER_HAS_WINDOW
int run_window(machine_t *machine)
{
    (void)machine;
    return cli_unusable("this build has no SDL2, so it can only run --headless");
}
#endif

int main(int argc, char **argv)
{
    static const struct argp parser = {
        .options = flags,
        .parser = parse,
        .doc = "Vector Lanes: a shooter that is drawn and mixed by the simulated RSP and RDP.",
    };
    cli_start();
    shooter_options_t options = {.seed = 1, .volley = 2, .fifo_size = RCPSIM_SCENE_DEFAULT_FIFO};
    cli_parse(&parser, argc, argv, &options);

    machine_t *machine;
    rcpsim_error_t error;
    int status;
    if (machine_open(options.seed, &machine, &error) ||
        machine_set_fifo(machine, options.fifo_size, &error) ||
        machine_set_debug(machine, options.debug_ucode, &error)) {
        status = cli_unusable("%s", error.message);
    } else {
        machine->game.volley = options.volley;
        machine->game.shielded = options.shielded;
        status = options.frames ? run_headless(machine, &options) : run_window(machine);
    }
    machine_close(machine);
    return cli_finish(status);
}
