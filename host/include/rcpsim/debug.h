/* What a debug microcode leaves behind, as data and as text: its failed assertion and its log of
 * commands. With dumps of the FIFO, DMEM and IMEM, this does the work of the console's
 * ucCheckAssert and ucDebugGfxLogPrint.
 *
 * Call these after a run. `task` is the task as it was started, which says where the log and the
 * FIFO are; with NULL there is no log. `symbols` may be NULL. Text goes to the stream that you
 * give: use open_memstream for a string. */
#pragma once

#include <rcpsim/dlist.h>

#include <stdio.h>

#define RCPSIM_ASSERTION_RECENT_MAX 8

/* One command that the microcode took up. Its words are as they now stand in RDRAM. */
typedef struct {
    uint32_t address, w0, w1;
} rcpsim_log_entry_t;

/* Strings are static or belong to `symbols`, and are NULL when not known. */
typedef struct {
    uint32_t code;               /* 0 if the microcode gives none */
    const char *name, *sentence; /* for the bundled microcode's codes */
    rcpsim_place_t place;        /* of the check that failed */
    const char *source;          /* the text of that line */

    bool has_command;              /* false if it stopped before a list, or does not say */
    rcpsim_list_command_t command; /* with its callers and segments, but no cycle */
    char command_text[RCPSIM_LIST_TEXT_SIZE]; /* as from rcpsim_list_describe */

    size_t log_length;
    size_t recent_count;
    rcpsim_log_entry_t recent[RCPSIM_ASSERTION_RECENT_MAX]; /* the log's end, oldest first */
} rcpsim_assertion_t;

/* Whether the RSP has stopped with signal 7, as S2DEX's debug builds and the assert macro do. If
 * so, it fills in `assertion`. */
RCPSIM_API bool rcpsim_assertion_read(const rcpsim_console_t *console, const rcpsim_task_t *task,
                                      const rcpsim_symbols_t *symbols,
                                      rcpsim_assertion_t *assertion);
/* Writes the whole report: the assertion, its source line, the command with its fields, the calls
 * that led there and the end of the log. Returns false, and writes nothing, if there is none. */
RCPSIM_API bool rcpsim_assertion_print(FILE *stream, const rcpsim_console_t *console,
                                       const rcpsim_task_t *task, const rcpsim_symbols_t *symbols);

/* How many commands the log holds. A release build logs none. */
RCPSIM_API size_t rcpsim_log_length(const rcpsim_console_t *console, const rcpsim_task_t *task);
/* Entry `index`, from the oldest. False past the last. */
RCPSIM_API bool rcpsim_log_entry(const rcpsim_console_t *console, const rcpsim_task_t *task,
                                 size_t index, rcpsim_log_entry_t *entry);
/* Writes a decoded line for each of the last `count` entries; SIZE_MAX gives all. */
RCPSIM_API void rcpsim_log_print(FILE *stream, const rcpsim_console_t *console,
                                 const rcpsim_task_t *task, size_t count);

/* The RDP's registers, then the commands of the FIFO's latest lap, decoded. */
RCPSIM_API void rcpsim_dump_fifo(FILE *stream, const rcpsim_console_t *console,
                                 const rcpsim_task_t *task);
/* In hex, with "*" for lines that repeat the one before. */
RCPSIM_API void rcpsim_dump_dmem(FILE *stream, const rcpsim_console_t *console);
/* Disassembled, with labels and a mark at the program counter. */
RCPSIM_API void rcpsim_dump_imem(FILE *stream, const rcpsim_console_t *console,
                                 const rcpsim_symbols_t *symbols);
