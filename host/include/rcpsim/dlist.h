/* Display lists: the names and fields of their commands, and a tracker that follows an unmodified
 * microcode through its list. */
#pragma once

#include <rcpsim/events.h>
#include <rcpsim/job.h>

#define RCPSIM_LIST_TEXT_SIZE 1024
#define RCPSIM_LIST_DEPTH_MAX 18
#define RCPSIM_LIST_WORDS_MAX 4
#define RCPSIM_SEGMENT_COUNT 16
#define RCPSIM_DISPATCH_POINTS_MAX 32

/* One execution of one command: a plain value, which may be copied and kept. */
typedef struct rcpsim_list_command {
    uint64_t index;   /* commands before it, since the tracker was opened */
    uint64_t cycle;   /* the last one spent before the microcode took it up */
    uint32_t address; /* in RDRAM, or RCPSIM_DMEM + offset if no DMA brought it there */
    uint32_t words[RCPSIM_LIST_WORDS_MAX];
    uint32_t word_count;
    rcpsim_family_t family;
    bool folded;      /* the handler of the command before it consumed it too */
    const char *name; /* holds until the tracker is closed */
    uint32_t list;    /* the address at which its list was entered: by a call, or by the task */
    uint32_t depth;
    uint32_t callers[RCPSIM_LIST_DEPTH_MAX]; /* addresses of the calls, outermost first */
    uint32_t segments[RCPSIM_SEGMENT_COUNT]; /* before it runs */
    uint16_t segments_set;                   /* bit n if the list has set segment n */
    const char *owner; /* its task or libdragon overlay, or NULL; holds as `name` does */
    uint32_t reserved[2];
} rcpsim_list_command_t;

/* A static name such as "ObjSprite", or NULL if the family has no such command. */
RCPSIM_API const char *rcpsim_list_command_name(rcpsim_family_t family, uint32_t w0);
/* One line with a command's name and fields. */
RCPSIM_API void rcpsim_list_disassemble(rcpsim_family_t family, uint32_t w0, uint32_t w1,
                                        char text[RCPSIM_LIST_TEXT_SIZE]);
/* The same line, then one for each structure that the command points to, as it now stands in the
 * console's memory. Newlines separate them. */
RCPSIM_API void rcpsim_list_describe(const rcpsim_console_t *console,
                                     const rcpsim_list_command_t *command,
                                     char text[RCPSIM_LIST_TEXT_SIZE]);
/* The physical address that a segmented one means to this command. */
RCPSIM_API uint32_t rcpsim_list_resolve(const rcpsim_list_command_t *command, uint32_t segmented);

typedef struct rcpsim_tracker rcpsim_tracker_t;

/* All zero means: find out. */
typedef struct {
    rcpsim_family_t family;
    /* Labels or IMEM addresses, separated by commas: the instruction that loads each command's
     * first byte from DMEM, or one shortly before it. "none" tracks no commands. */
    const char *dispatch;
    uint64_t reserved[4];
} rcpsim_tracker_options_t;

typedef struct {
    rcpsim_family_t family; /* of the latest command */
    uint64_t commands;      /* 0 if no dispatch point was found */
    bool dispatch_given;
    uint32_t dispatch_count;
    uint16_t dispatch[RCPSIM_DISPATCH_POINTS_MAX]; /* offsets in IMEM */
    /* Times that the list went on at an address that its family does not explain. */
    uint64_t surprises;
    /* RDP commands whose producer was inferred from its neighbours' and could be one out. */
    uint64_t inferred_rdp_commands;
    uint64_t reserved[8];
} rcpsim_tracker_summary_t;

/* Attaches a tracker, which publishes RCPSIM_EVENT_LIST_COMMAND as each command is taken up. Open
 * it before the console first runs (the task may have been started) and before attaching observers
 * that ask it questions, and close it before the console. `job` gives symbols and must outlive it;
 * `job` and `options` may be NULL. Fails on a dispatch point that names nothing. */
RCPSIM_API rcpsim_result_t rcpsim_tracker_open(rcpsim_console_t *console, const rcpsim_job_t *job,
                                               const rcpsim_tracker_options_t *options,
                                               rcpsim_tracker_t **tracker, rcpsim_error_t *error);
RCPSIM_API void rcpsim_tracker_close(rcpsim_tracker_t *tracker);

/* The command that the RSP is working on, or NULL before a task's first. This and the next return
 * pointers that hold until the next event. */
RCPSIM_API const rcpsim_list_command_t *rcpsim_tracker_current(const rcpsim_tracker_t *tracker);
/* The command that produced the RDP command that started last, or NULL if none did. */
RCPSIM_API const rcpsim_list_command_t *rcpsim_tracker_producer(const rcpsim_tracker_t *tracker);
/* The `owner` of what the RSP is working on, even before a task's first command. */
RCPSIM_API const char *rcpsim_tracker_owner(const rcpsim_tracker_t *tracker);
RCPSIM_API void rcpsim_tracker_summary(const rcpsim_tracker_t *tracker,
                                       rcpsim_tracker_summary_t *summary);
