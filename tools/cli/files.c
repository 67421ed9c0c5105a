#include "cli/files.h"

#include "cli/cli.h"

#include <rcpsim/file.h>
#include <rcpsim/util/array.h>
#include <rcpsim/util/try.h>

#include <fcntl.h>
#include <getopt.h>
#include <libgen.h>
#include <limits.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_FLAGS = 256, POSITIONAL = 1, FIRST_FLAG = 0x100 };

/* A file, or if there is none yet, its folder and the name that it will have there. */
typedef struct {
    struct stat status;
    char name[NAME_MAX + 1];
} file_identity_t;

typedef struct {
    const char *flag, *path;
    file_identity_t identity;
} named_output_t;

typedef struct {
    struct option flags[MOST_FLAGS + 1];
    const char *argument_names[MOST_FLAGS];
    size_t flag_count;
    const char **inputs;
    size_t input_count;
} command_line_t;

/* One for the process, as its arguments and its standard output are. */
static struct {
    named_output_t *items;
    size_t count;
    char *redirected_argument; /* in place of the one that named standard output */
} outputs;

/* Links that lead nowhere yet are followed too, since another output may make their target. */
static bool identify(const char *path, file_identity_t *identity)
{
    *identity = (file_identity_t){0};
    char place[2 * PATH_MAX];
    snprintf(place, sizeof place, "%s", path);
    for (int links = 0; stat(place, &identity->status) != 0; links++) {
        char copy[PATH_MAX], target[PATH_MAX] = "";
        snprintf(copy, sizeof copy, "%.*s", PATH_MAX - 1, place);
        if (links == MAXSYMLINKS || readlink(place, target, sizeof target - 1) <= 0) {
            snprintf(identity->name, sizeof identity->name, "%s", basename(place));
            return stat(dirname(copy), &identity->status) == 0;
        }
        snprintf(place, sizeof place, "%s/%s", target[0] == '/' ? "" : dirname(copy), target);
    }
    return true;
}

static bool is_same(const file_identity_t *a, const file_identity_t *b)
{
    return a->status.st_dev == b->status.st_dev && a->status.st_ino == b->status.st_ino &&
           strcmp(a->name, b->name) == 0;
}

static void need(bool has_memory)
{
    if (!has_memory) {
        exit(cli_unusable("out of memory"));
    }
}

/* `path` is the end of `*argument`. */
static void add_output(const char *flag, const char *path, char **argument)
{
    named_output_t output = {flag, path, {{0}, ""}};
    file_identity_t standard = {0};
    fstat(STDOUT_FILENO, &standard.status);
    if (strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0) {
        output.identity = standard;
    } else if (identify(path, &output.identity) && S_ISCHR(output.identity.status.st_mode)) {
        return; /* Any number of outputs may share /dev/null or a terminal. */
    }
    need(array_grow(&outputs.items, outputs.count, sizeof output));
    outputs.items[outputs.count++] = output;
    if (standard.status.st_ino && is_same(&output.identity, &standard) &&
        !outputs.redirected_argument) {
        need(asprintf(&outputs.redirected_argument, "%.*s/dev/fd/%d", (int)(path - *argument),
                      *argument, fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1)) > 0);
        *argument = outputs.redirected_argument;
    }
}

static void add_input(command_line_t *line, const char *path)
{
    need(array_grow(&line->inputs, line->input_count, sizeof path));
    line->inputs[line->input_count++] = path;
}

static void list_flags(const struct argp *parser, command_line_t *line)
{
    for (const struct argp_option *option = parser->options;
         option && (option->name || option->doc); option++) {
        if (option->name) {
            need(line->flag_count < MOST_FLAGS);
            int takes = option->flags & OPTION_ARG_OPTIONAL ? optional_argument : required_argument;
            line->argument_names[line->flag_count] = option->arg;
            line->flags[line->flag_count] =
                (struct option){option->name, option->arg ? takes : no_argument, NULL,
                                FIRST_FLAG + (int)line->flag_count};
            line->flag_count++;
        }
    }
}

static void list_all_flags(const struct argp *root, command_line_t *line)
{
    const struct argp *waiting[MOST_FLAGS] = {root};
    for (size_t count = 1; count > 0;) {
        const struct argp *parser = waiting[--count];
        list_flags(parser, line);
        for (const struct argp_child *child = parser->children; child && child->argp; child++) {
            need(count < MOST_FLAGS);
            waiting[count++] = child->argp;
        }
    }
}

static bool ends_with(const char *text, const char *end)
{
    return strlen(text) >= strlen(end) && strcmp(text + strlen(text) - strlen(end), end) == 0;
}

/* Mistakes are left for argp to report. */
static void find_files(command_line_t *line, int argc, char **argv)
{
    opterr = 0;
    for (int key; (key = getopt_long(argc, argv, "-", line->flags, NULL)) != -1;) {
        if (key == POSITIONAL) {
            add_input(line, optarg);
        } else if (key >= FIRST_FLAG && optarg) {
            const char *name = line->argument_names[key - FIRST_FLAG];
            const char *equals = strchr(name, '=') ? strchr(optarg, '=') : NULL;
            const char *path = equals ? equals + 1 : optarg;
            if (ends_with(name, "OUTPUT")) {
                add_output(line->flags[key - FIRST_FLAG].name, path, &argv[optind - 1]);
            } else if (ends_with(name, "FILE")) {
                add_input(line, path);
            }
        }
    }
    while (optind < argc) {
        add_input(line, argv[optind++]);
    }
}

bool cli_has_outputs(void)
{
    return outputs.count > 0;
}

rcpsim_result_t cli_protect_input(const char *path, rcpsim_error_t *error)
{
    file_identity_t input = {0};
    if (stat(path, &input.status) != 0 || !S_ISREG(input.status.st_mode)) {
        return RCPSIM_OK;
    }
    for (size_t i = 0; i < outputs.count; i++) {
        if (is_same(&outputs.items[i].identity, &input)) {
            return BAD_ARGUMENT(error, "%s: it is an input, so write to another file with --%s",
                                outputs.items[i].path, outputs.items[i].flag);
        }
    }
    return RCPSIM_OK;
}

static rcpsim_result_t check_output(const named_output_t *output, rcpsim_error_t *error)
{
    /* Opening a pipe to try it would end its reader. */
    mode_t mode = output->identity.status.st_mode;
    if (strcmp(output->path, "-") != 0 && !S_ISFIFO(mode) && !S_ISSOCK(mode)) {
        rcpsim_output_t trial;
        TRY(rcpsim_output_open(&trial, output->path, error));
        rcpsim_output_discard(&trial);
    }
    for (const named_output_t *other = outputs.items; other < output; other++) {
        if (is_same(&other->identity, &output->identity)) {
            return BAD_ARGUMENT(error, "%s: --%s and --%s would both write it, so give each a file",
                                output->path, other->flag, output->flag);
        }
    }
    return RCPSIM_OK;
}

static rcpsim_result_t check_files(const command_line_t *line, rcpsim_error_t *error)
{
    for (size_t i = 0; i < line->input_count; i++) {
        TRY(cli_protect_input(line->inputs[i], error));
    }
    for (size_t i = 0; i < outputs.count; i++) {
        TRY(check_output(&outputs.items[i], error));
    }
    return RCPSIM_OK;
}

bool cli_stdout_is_taken(void)
{
    return outputs.redirected_argument != NULL;
}

void cli_parse(const struct argp *parser, int argc, char **argv, void *input)
{
    /* A process may parse more than one command line. */
    optind = 0;
    outputs.count = 0;

    command_line_t line = {0};
    list_all_flags(parser, &line);
    find_files(&line, argc, argv);
    argp_parse(parser, argc, argv, 0, NULL, input);
    rcpsim_error_t error;
    rcpsim_result_t result = check_files(&line, &error);
    free(line.inputs);
    if (result != RCPSIM_OK) {
        exit(cli_unusable("%s", error.message));
    }
    if (cli_stdout_is_taken()) {
        dup2(STDERR_FILENO, STDOUT_FILENO);
    }
}
