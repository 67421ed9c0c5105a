#include "gdb/session.h"

#include "cli/report.h"
#include "gdb/helper_elf.h"

#include <rcpsim/util/array.h>

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* GDB's own numbers. */
enum { SIGNAL_INTERRUPT = 2, SIGNAL_TRAP = 5, SIGNAL_ABORT = 6, SIGNAL_STOP = 17 };

static void flush_log(gdb_session_t *session)
{
    if (fflush(session->timeline.log) == 0 && session->log_size) {
        session->log_text[session->log_size] = '\0';
        link_print(&session->link, session->log_text);
    }
    rewind(session->timeline.log);
}

static bool is_interrupted(void *user)
{
    gdb_session_t *session = user;
    flush_log(session);
    return link_interrupted(&session->link);
}

rcpsim_result_t session_open(gdb_session_t *session, const rcpsim_job_t *job,
                             const rcpsim_disturbance_t *disturbance, rcpsim_error_t *error)
{
    timeline_t *timeline = &session->timeline;
    timeline->job = job;
    timeline->addresses = &session->addresses;
    timeline->interrupted = is_interrupted;
    timeline->user = session;
    timeline->log = open_memstream(&session->log_text, &session->log_size);
    if (!timeline->log || !addresses_open(&session->addresses, job)) {
        return rcpsim_fail(error, RCPSIM_ERROR_MEMORY, "out of memory");
    }
    return timeline_start(timeline, disturbance, error);
}

void session_close(gdb_session_t *session)
{
    timeline_close(&session->timeline);
    addresses_close(&session->addresses);
    if (session->timeline.log) {
        fclose(session->timeline.log);
    }
    free(session->log_text);
}

const char *session_numbers(const char *text, uint64_t *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if ((i > 0 && *text++ != ',') || !isxdigit((unsigned char)*text)) {
            return NULL;
        }
        char *end;
        numbers[i] = strtoull(text, &end, 16);
        text = end;
    }
    return text;
}

static rcpsim_status_t final_status(const gdb_session_t *session)
{
    rcpsim_report_t report;
    rcpsim_console_report(session->timeline.now->console, &report);
    return report.status;
}

static void say_why_stopped(gdb_session_t *session, const char *arguments)
{
    (void)arguments;
    static const char *const trap_names[] = {"swbreak", "hwbreak", "watch", "rwatch", "awatch"};
    link_t *link = &session->link;
    const trap_t *trap = &session->stop.trap;
    switch (session->stop.reason) {
    case STOP_INTERRUPTED: link_add(link, "S%02x", SIGNAL_INTERRUPT); break;
    case STOP_BEGINNING: link_add(link, "T%02xreplaylog:begin;", SIGNAL_TRAP); break;
    case STOP_NO_MEMORY: link_add(link, "S%02x", SIGNAL_STOP); break;
    case STOP_END:
        link_add(link, "S%02x",
                 final_status(session) == RCPSIM_ASSERT ? SIGNAL_ABORT : SIGNAL_STOP);
        break;
    case STOP_TRAPPED:
        link_add(link, "T%02x%s:", SIGNAL_TRAP, trap_names[trap->kind]);
        if (trap->kind >= TRAP_WRITE) {
            /* GDB compares it as a MIPS address, which is signed. */
            link_add(link, "%llx", (unsigned long long)(int32_t)trap->address);
        }
        link_add(link, ";");
        break;
    default: link_add(link, "S%02x", SIGNAL_TRAP); break;
    }
}

/* A failed run stops at its end, to be looked at or run backwards. Only going on exits. */
static void resume(gdb_session_t *session, bool forward, bool one_step)
{
    timeline_t *timeline = &session->timeline;
    bool had_ended = timeline->now->ended;
    session->stop = (forward ? timeline_forward : timeline_backward)(timeline, one_step);
    flush_log(session);
    if (session->stop.reason == STOP_NO_MEMORY) {
        link_print(&session->link, "There is not enough memory to go back.\n");
    } else if (session->stop.reason == STOP_END) {
        if (had_ended || final_status(session) == RCPSIM_DONE) {
            link_add(&session->link, "W%02x", cli_run_exit_status(timeline->now->console));
            session->over = true;
            return;
        }
        char *why = cli_describe_stop(timeline->job, timeline->now->console);
        link_print(&session->link, why ? why : "");
        free(why);
    }
    say_why_stopped(session, "");
}

static void run_on(gdb_session_t *session, const char *arguments)
{
    (void)arguments;
    resume(session, true, false);
}

static void step(gdb_session_t *session, const char *arguments)
{
    (void)arguments;
    resume(session, true, true);
}

static void go_back(gdb_session_t *session, const char *arguments)
{
    resume(session, false, *arguments == 's');
}

static bool read_byte(const gdb_session_t *session, uint32_t address, uint8_t *byte)
{
    const rcpsim_moment_t *now = session->timeline.now;
    return addresses_read(&session->addresses, now->console, address, byte) ||
           backtrace_read(&session->timeline.backtrace, now->position, address, byte) ||
           helper_read_alias(session->addresses.symbols, now, address, byte);
}

static void read_memory(gdb_session_t *session, const char *arguments)
{
    uint64_t range[2], done = 0;
    uint8_t byte;
    bool valid = session_numbers(arguments, range, 2);
    while (valid && done < range[1] && done < LINK_PACKET_MAX / 2 &&
           read_byte(session, (uint32_t)(range[0] + done), &byte)) {
        link_add_hex(&session->link, &byte, 1);
        done++;
    }
    if (!done) {
        link_add(&session->link, "E01");
    }
}

static void write_memory(gdb_session_t *session, const char *arguments)
{
    uint64_t range[2];
    uint8_t bytes[LINK_PACKET_MAX / 2];
    const char *data = session_numbers(arguments, range, 2);
    bool written =
        data && *data == ':' && range[1] <= sizeof bytes && hex_decode(data + 1, bytes, range[1]) &&
        rcpsim_console_write(session->timeline.now->console, addresses_physical((uint32_t)range[0]),
                             bytes, range[1], NULL) == RCPSIM_OK;
    if (written) {
        timeline_edited(&session->timeline);
    }
    link_add(&session->link, written ? "OK" : "E01");
}

static bool parse_trap(const char *arguments, trap_t *trap)
{
    uint64_t fields[3];
    if (!session_numbers(arguments, fields, 3) || fields[0] > TRAP_ACCESS) {
        return false;
    }
    *trap = (trap_t){(trap_kind_t)fields[0], (uint32_t)fields[1], (uint32_t)fields[2]};
    return addresses_physical(trap->address) != ADDRESS_NOWHERE;
}

static void insert_trap(gdb_session_t *session, const char *arguments)
{
    timeline_t *timeline = &session->timeline;
    bool inserted = timeline->trap_count < TIMELINE_TRAPS_MAX &&
                    parse_trap(arguments, &timeline->traps[timeline->trap_count]);
    timeline->trap_count += inserted;
    link_add(&session->link, inserted ? "OK" : "E01");
}

static void remove_trap(gdb_session_t *session, const char *arguments)
{
    timeline_t *timeline = &session->timeline;
    trap_t trap;
    bool valid = parse_trap(arguments, &trap);
    for (uint32_t i = 0; valid && i < timeline->trap_count; i++) {
        if (!memcmp(&timeline->traps[i], &trap, sizeof trap)) {
            timeline->traps[i] = timeline->traps[--timeline->trap_count];
            break;
        }
    }
    link_add(&session->link, valid ? "OK" : "E01");
}

static void stop_acknowledging(gdb_session_t *session, const char *arguments)
{
    (void)arguments;
    session->link.no_acks = true;
    link_add(&session->link, "OK");
}

static void leave(gdb_session_t *session, const char *arguments)
{
    (void)arguments;
    session->over = true;
    link_add(&session->link, "OK");
}

/* A packet goes to the first entry that it starts with. The others get an empty reply, which tells
 * GDB to do without. */
static const struct {
    const char *name;
    void (*handler)(gdb_session_t *session, const char *arguments);
    const char *fixed_reply;
} packets[] = {
    {"qSupported", NULL,
     "PacketSize=4000;QStartNoAckMode+;qXfer:features:read+;qXfer:exec-file:read+;swbreak+;"
     "qXfer:libraries:read+;hwbreak+;ReverseStep+;ReverseContinue+"},
    {"QStartNoAckMode", stop_acknowledging, NULL},
    {"qXfer:features:read:target.xml:", transfer_description, NULL},
    {"qXfer:exec-file:read:", transfer_file_name, NULL},
    {"qXfer:libraries:read::", transfer_libraries, NULL},
    {"vFile:", transfer_file, NULL},
    {"qRcmd,", monitor_command, NULL},
    {"qAttached", NULL, "0"},
    {"qSymbol", NULL, "OK"},
    {"H", NULL, "OK"},
    {"T", NULL, "OK"},
    {"?", say_why_stopped, NULL},
    {"g", registers_read_all, NULL},
    {"p", registers_read, NULL},
    {"P", registers_write, NULL},
    {"m", read_memory, NULL},
    {"M", write_memory, NULL},
    {"Z", insert_trap, NULL},
    {"z", remove_trap, NULL},
    {"c", run_on, NULL},
    {"C", run_on, NULL},
    {"s", step, NULL},
    {"S", step, NULL},
    {"b", go_back, NULL},
    {"vKill", leave, NULL},
    {"k", leave, NULL},
    {"D", leave, NULL},
};

void session_serve(gdb_session_t *session, int in, int out)
{
    char packet[LINK_PACKET_MAX + 1];
    session->link.in = in;
    session->link.out = out;
    while (!session->over && link_receive(&session->link, packet)) {
        for (size_t i = 0; i < COUNT_OF(packets); i++) {
            size_t length = strlen(packets[i].name);
            if (strncmp(packet, packets[i].name, length) != 0) {
                continue;
            }
            if (packets[i].handler) {
                packets[i].handler(session, packet + length);
            } else {
                link_add(&session->link, "%s", packets[i].fixed_reply);
            }
            break;
        }
        link_send(&session->link);
    }
}
