/* rcpsim debug: a GDB remote stub. It has no way to tell one client from another, so it listens on
 * the loopback address alone. */
#include "cli/cli.h"
#include "cli/input.h"
#include "cli/report.h"
#include "gdb/session.h"
#include "run/runner.h"

#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { OPTION_PIPE = 0x100, OPTION_PORT };

typedef struct {
    cli_input_t input;
    rcpsim_disturbance_t disturbance;
    bool pipe, has_port;
    uint16_t port;
} debug_options_t;

static const struct argp_option option_list[] = {
    {"pipe", OPTION_PIPE, NULL, 0,
     "Talk on standard input and output, for GDB's `target remote | rcpsim debug --pipe ...`", 0},
    {"port", OPTION_PORT, "N", 0, "Listen on this port of 127.0.0.1 (default: any free one)", 0},
    {0},
};

static error_t parse_option(int key, char *argument, struct argp_state *state)
{
    debug_options_t *options = state->input;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &options->disturbance;
        state->child_inputs[1] = &options->input;
        break;
    case OPTION_PIPE: options->pipe = true; break;
    case OPTION_PORT:
        options->port = (uint16_t)cli_number_argument(state, "--port", argument, 0, UINT16_MAX);
        options->has_port = true;
        break;
    case ARGP_KEY_END:
        if (options->pipe && options->has_port) {
            argp_error(state, "give either --pipe or --port");
        }
        if (options->pipe && cli_stdout_is_taken()) {
            argp_error(state, "--pipe needs standard output for itself");
        }
        break;
    default: return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

/* Waits for one client. Returns its socket, or -1 with errno set. */
static int accept_gdb(uint16_t port)
{
    const int on = 1;
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    int listener = socket(AF_INET, SOCK_STREAM, 0), client = -1;
    if (listener < 0) {
        return -1;
    }
    /* The client's socket inherits TCP_NODELAY. */
    if (setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) == 0 &&
        setsockopt(listener, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on) == 0 &&
        bind(listener, (struct sockaddr *)&address, size) == 0 && listen(listener, 1) == 0 &&
        getsockname(listener, (struct sockaddr *)&address, &size) == 0) {
        printf("Waiting for: gdb-multiarch -ex 'target remote 127.0.0.1:%u'\n",
               ntohs(address.sin_port));
        fflush(stdout);
        client = accept(listener, NULL, NULL);
    }
    int cause = errno;
    close(listener);
    errno = cause;
    return client;
}

static rcpsim_result_t serve(const debug_options_t *options, gdb_session_t *session,
                             rcpsim_error_t *error)
{
    /* A client that leaves ends the session, not the program. */
    signal(SIGPIPE, SIG_IGN);
    cli_print_input_caveat(stderr, session->timeline.job);
    if (options->pipe) {
        session_serve(session, STDIN_FILENO, STDOUT_FILENO);
        return RCPSIM_OK;
    }
    int client = accept_gdb(options->port);
    if (client < 0) {
        return rcpsim_fail(error, RCPSIM_ERROR_FILE, "cannot listen on 127.0.0.1:%u: %s",
                           options->port, strerror(errno));
    }
    session_serve(session, client, client);
    close(client);
    return RCPSIM_OK;
}

/* GDB gives up on a silent pipe within seconds, but passes over bytes between packets. */
static void *keep_gdb_waiting(void *opened)
{
    for (struct timespec due; clock_gettime(CLOCK_MONOTONIC, &due) == 0;) {
        due.tv_sec++;
        if (sem_clockwait(opened, CLOCK_MONOTONIC, &due) == 0 ||
            write(STDOUT_FILENO, "\n", 1) != 1) {
            break;
        }
    }
    return NULL;
}

/* Reaching a ROM's frame can take long. */
static rcpsim_result_t open_session(const debug_options_t *options, rcpsim_job_t **job,
                                    gdb_session_t *session, rcpsim_error_t *error)
{
    sem_t opened;
    sem_init(&opened, 0, 0);
    pthread_t thread;
    bool waits = options->pipe && pthread_create(&thread, NULL, keep_gdb_waiting, &opened) == 0;
    rcpsim_result_t result = cli_input_open(&options->input, job, error);
    if (result == RCPSIM_OK) {
        result = session_open(session, *job, &options->disturbance, error);
    }
    sem_post(&opened);
    if (waits) {
        pthread_join(thread, NULL);
    }
    sem_destroy(&opened);
    return result;
}

static int debug_main(int argc, char **argv)
{
    const struct argp_child children[] = {
        {.argp = &runner_disturbance_argp}, {.argp = &cli_input_argp}, {0}};
    const struct argp parser = {
        .options = option_list,
        .parser = parse_option,
        .doc = "Stops before the RSP's first instruction, and lets gdb-multiarch run it, forwards "
               "and backwards. `monitor help` lists more commands.",
        .children = children};
    debug_options_t options = {0};
    cli_parse(&parser, argc, argv, &options);

    rcpsim_error_t error;
    rcpsim_job_t *job = NULL;
    gdb_session_t session = {0};
    bool served = open_session(&options, &job, &session, &error) == RCPSIM_OK &&
                  serve(&options, &session, &error) == RCPSIM_OK &&
                  cli_input_write_outputs(&options.input, job, session.timeline.now->console,
                                          &error) == RCPSIM_OK;
    int status = !served                       ? cli_unusable("%s", error.message)
                 : session.timeline.now->ended ? cli_run_exit_status(session.timeline.now->console)
                                               : CLI_EXIT_OK;
    session_close(&session);
    rcpsim_job_close(job);
    cli_input_free(&options.input);
    return status;
}

const cli_command_t cli_debug_command = {"debug", "step through microcode with GDB", debug_main};
