/* A ROM's frames: what each chip did in each, and which one set the pace. */
#pragma once

#include <rcpsim/cpu.h>
#include <rcpsim/events.h>

typedef enum {
    RCPSIM_PACE_CPU,
    RCPSIM_PACE_RSP,
    RCPSIM_PACE_RDP,
    RCPSIM_PACE_VIDEO, /* it lasted one field, so no frame could be shorter */
    RCPSIM_PACE_NONE,  /* no chip's work explains it: the program waits, or the chips take turns */
    RCPSIM_PACE_COUNT,
} rcpsim_pace_t;

/* The first three paces are also the indices of the chips. */
#define RCPSIM_CHIP_COUNT 3

typedef struct {
    uint32_t number;
    /* False for one that is cut off, and for the start-up: frame 1 and, once the log is finished,
     * any that follow it before the RDP first draws. A last one that is already the longest
     * then counts as whole. */
    bool whole;
    rcpsim_pace_t pace;
    uint64_t start, cycles;
    uint64_t field_cycles; /* from one vertical retrace to the next */
    /* The CPU's and the RDP's cycles, and the RSP's less its waiting for the other two. */
    uint64_t work[RCPSIM_CHIP_COUNT];
    struct {
        uint64_t instructions, memory_cycles;
        uint64_t wait_cycles[RCPSIM_CPU_WAITS_MAX];
    } cpu;
    struct {
        uint64_t cycles; /* awake */
        uint64_t dma_wait_cycles, fifo_wait_cycles, other_wait_cycles;
    } rsp;
    struct {
        uint64_t commands, pixels, memory_cycles;
        uint64_t starved_cycles; /* idle, with no full sync behind it */
    } rdp;
    uint64_t reserved[8];
} rcpsim_frame_t;

typedef struct rcpsim_frame_log rcpsim_frame_log_t;

/* Keeps a row for each frame that ends from now on. Close it before the console. */
RCPSIM_API rcpsim_result_t rcpsim_frame_log_open(rcpsim_console_t *console,
                                                 rcpsim_frame_log_t **log, rcpsim_error_t *error);
RCPSIM_API void rcpsim_frame_log_close(rcpsim_frame_log_t *log);

/* For long runs: from now on at most this many of the latest rows stay in memory, and the others
 * go to a temporary file. 0, as at first, is no limit. */
RCPSIM_API void rcpsim_frame_log_limit(rcpsim_frame_log_t *log, size_t rows);

/* The rows in memory, which without a limit are all. They hold until the console runs on. */
RCPSIM_API const rcpsim_frame_t *rcpsim_frame_log_rows(const rcpsim_frame_log_t *log,
                                                       size_t *count);
/* Every row, wherever it is kept. Reading fails past the last, or if the file does. */
RCPSIM_API size_t rcpsim_frame_log_count(const rcpsim_frame_log_t *log);
RCPSIM_API bool rcpsim_frame_log_read(const rcpsim_frame_log_t *log, size_t index,
                                      rcpsim_frame_t *row);
/* Call it after the last run: it adds a row for the frame that was under way, if the run stopped
 * in one. Fails if memory ran out at any time. */
RCPSIM_API rcpsim_result_t rcpsim_frame_log_finish(rcpsim_frame_log_t *log, rcpsim_error_t *error);

/* The chip with most work. */
RCPSIM_API rcpsim_pace_t rcpsim_frame_busiest(const rcpsim_frame_t *frame);
/* Greater for a worse frame: one that is whole, then longer in fields, then with a busier chip. */
RCPSIM_API uint64_t rcpsim_frame_badness(const rcpsim_frame_t *frame);
/* "cpu", "rsp", "rdp", "video" or "none". */
RCPSIM_API const char *rcpsim_pace_name(rcpsim_pace_t pace);
