/* One conversation with GDB. */
#pragma once

#include "gdb/link.h"
#include "gdb/timeline.h"

typedef struct {
    link_t link;
    addresses_t addresses;
    timeline_t timeline;
    stop_t stop; /* the latest */
    char *log_text;
    size_t log_size;
    bool over;
} gdb_session_t;

/* The session starts zeroed. Close it even if this fails. */
rcpsim_result_t session_open(gdb_session_t *session, const rcpsim_job_t *job,
                             const rcpsim_disturbance_t *disturbance, rcpsim_error_t *error);
void session_close(gdb_session_t *session);
/* Answers GDB until it leaves or the program ends. */
void session_serve(gdb_session_t *session, int in, int out);

/* The rest build the reply to one kind of packet, from the text after its name. */

/* registers.c */
void registers_describe(FILE *xml);
void registers_read_all(gdb_session_t *session, const char *arguments);
void registers_read(gdb_session_t *session, const char *arguments);
void registers_write(gdb_session_t *session, const char *arguments);

/* transfer.c: the description of the registers, and the ELF files. */
void transfer_description(gdb_session_t *session, const char *arguments);
void transfer_libraries(gdb_session_t *session, const char *arguments);
void transfer_file_name(gdb_session_t *session, const char *arguments);
void transfer_file(gdb_session_t *session, const char *arguments);

/* monitor.c */
void monitor_command(gdb_session_t *session, const char *arguments);

/* Reads `count` hex numbers with a comma between each two. Returns what follows, or NULL. */
const char *session_numbers(const char *text, uint64_t *numbers, size_t count);
