/* The values of flags, given to the real commands. */
#include "tests/fuzz/fuzz.h"

#include "cli/cli.h"

#include <rcpsim/util/array.h>

#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

#if FUZZ_SANITIZED
#include <sanitizer/lsan_interface.h>
#define COUNT_LEAKS(on) ((on) ? __lsan_enable() : __lsan_disable())
#else
#define COUNT_LEAKS(on) ((void)(on))
#endif

extern const cli_command_t cli_check_command, cli_fifo_command, cli_profile_command,
    cli_run_command;

static jmp_buf refused;

/* In place of the C library's, which exits. */
void argp_error(const struct argp_state *state, const char *fmt, ...)
{
    (void)state;
    (void)fmt;
    longjmp(refused, 1);
}

static void run_command(const cli_command_t *command, const char *flag, bool json)
{
    char fixed[] = "rcpsim\0--dl=frame\0--max-cycles=2000\0--json";
    char program[] = FIXTURE("program.elf");
    char *copy = strdup(flag);
    char *arguments[] = {fixed, program, copy, NULL, NULL, NULL, NULL};
    int count = 3;
    for (char *word = fixed; count < 5 + json; count++) {
        arguments[count] = word += strlen(word) + 1;
    }
    if (setjmp(refused) == 0) {
        command->main(count, arguments);
    }
    free(copy);
}

void fuzz_baseline(bool json)
{
    run_command(&cli_profile_command, "--baseline=input", json);
}

void fuzz_flag(uint8_t choice, char *value)
{
    /* seeds.py has a value for each. A path is never left to the fuzzer. */
    static const struct {
        const cli_command_t *command;
        const char *flag, *path;
    } FLAGS[] = {
        {&cli_profile_command, "budget", NULL},   {&cli_profile_command, "dispatch", NULL},
        {&cli_profile_command, "annotate", NULL}, {&cli_profile_command, "timeline", NULL},
        {&cli_profile_command, "table", NULL},    {&cli_fifo_command, "sizes", NULL},
        {&cli_check_command, "off", NULL},        {&cli_run_command, "print", NULL},
        {&cli_run_command, "save", "=out"},       {&cli_run_command, "load", "=input"},
    };
    enum { COUNT = COUNT_OF(FLAGS) };
    choice %= COUNT;
    const char *path = FLAGS[choice].path;
    value[strcspn(value, path ? "=" : "")] = 0;
    char flag[1024];
    /* A sweep that parses would take minutes, so a last size that cannot be right ends it. */
    snprintf(flag, sizeof flag, "--%s=%.900s%s", FLAGS[choice].flag, value,
             FLAGS[choice].command == &cli_fifo_command ? ",0"
             : path                                     ? path
                                                        : "");
    /* A refusal counts on the exit to free what was parsed. */
    COUNT_LEAKS(false);
    run_command(FLAGS[choice].command, flag, false);
    COUNT_LEAKS(true);
}
