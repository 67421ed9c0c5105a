/* Picks the command. The build lists the commands in CLI_COMMANDS. */
#include "cli/cli.h"

#include <rcpsim/error.h>

#include <string.h>

#define CLI_COMMAND(name) extern const cli_command_t cli_##name##_command;
CLI_COMMANDS
#undef CLI_COMMAND

#define CLI_COMMAND(name) &cli_##name##_command,
static const cli_command_t *const commands[] = {CLI_COMMANDS NULL};

static void print_usage(FILE *stream)
{
    fputs("Usage: rcpsim COMMAND [OPTION...]\n"
          "Simulates the Nintendo 64's RSP and RDP, in RCP cycles (62.5 MHz).\n\n",
          stream);
    for (const cli_command_t *const *command = commands; *command; command++) {
        fprintf(stream, "  %-11s%s\n", (*command)->name, (*command)->summary);
    }
    fputs("\n`rcpsim COMMAND --help` lists a command's options. To begin:\n"
          "  rcpsim run --sample sprites --png sprites.png\n",
          stream);
}

static int dispatch(int argc, char **argv)
{
    if (argc < 2) {
        print_usage(stderr);
        return CLI_EXIT_UNUSABLE;
    }
    if (!strcmp(argv[1], "--help") || !strcmp(argv[1], "-h") || !strcmp(argv[1], "help")) {
        print_usage(stdout);
        return CLI_EXIT_OK;
    }
    if (!strcmp(argv[1], "--version")) {
        printf("rcpsim %s\n", rcpsim_version());
        return CLI_EXIT_OK;
    }
    for (const cli_command_t *const *command = commands; *command; command++) {
        if (!strcmp(argv[1], (*command)->name)) {
            static char program[32];
            snprintf(program, sizeof program, "rcpsim %s", (*command)->name);
            argv[1] = program;
            return (*command)->main(argc - 1, argv + 1);
        }
    }
    return cli_unusable("'%s' is not a command: `rcpsim --help` lists them", argv[1]);
}

int main(int argc, char **argv)
{
    cli_start();
    return cli_finish(dispatch(argc, argv));
}
