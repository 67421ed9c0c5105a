/* The report on a ROM's frames. */
#pragma once

#include "cli/cli.h"

#include <rcpsim/frames.h>
#include <rcpsim/job.h>

typedef struct {
    uint64_t least, median, most;
} cli_spread_t;

/* All zero for an input that is no ROM. */
typedef struct {
    const rcpsim_frame_log_t *log;
    size_t count;
    rcpsim_frame_t first, last;
    rcpsim_frame_t total; /* of the CPU's figures, and the RDP's starved cycles */
    /* The rest is about the whole frames, or about all if none is whole. */
    bool any_whole;
    size_t measured;
    rcpsim_frame_t worst;
    uint32_t first_measured; /* its number */
    cli_spread_t length, work[RCPSIM_CHIP_COUNT];
    uint64_t cycles, work_cycles[RCPSIM_CHIP_COUNT];
    uint64_t most_rsp_cycles; /* its waiting included */
    size_t paced[RCPSIM_PACE_COUNT];
    rcpsim_pace_t busiest; /* the chip with most work */
} cli_frames_t;

/* A log whose memory does not grow with the run. NULL for an input that is no ROM. */
rcpsim_result_t cli_frames_open_log(const rcpsim_job_t *job, rcpsim_console_t *console,
                                    rcpsim_frame_log_t **log, rcpsim_error_t *error);
/* Call it after the run. `frames` holds until the log is closed. */
rcpsim_result_t cli_frames_take(rcpsim_frame_log_t *log, cli_frames_t *frames,
                                rcpsim_error_t *error);
/* Ends the program if it cannot be read. */
rcpsim_frame_t cli_frames_row(const cli_frames_t *frames, size_t index);
bool cli_frame_is_measured(const cli_frames_t *frames, const rcpsim_frame_t *frame);

/* Gives a report `cpu`, `frames` and `frame_summary`, if there are any frames. The rows would be
 * most of a long run's memory, so `frames` is left empty for one of the next two. */
void cli_frames_add_json(const cli_frames_t *frames, json_t *report);
void cli_frames_fill_json(const cli_frames_t *frames, json_t *report);
/* As cli_print_json, making each row as it is printed. */
void cli_frames_print_json(const cli_frames_t *frames, json_t *report);
/* A sentence or two on the frame rate and what sets it. */
cli_text_t cli_frames_verdict(const cli_frames_t *frames);
void cli_print_frame_rows(const cli_frames_t *frames);
/* The heading, the verdict, the spread and the worst frame. */
void cli_print_frame_summary(const cli_frames_t *frames, const rcpsim_job_t *job,
                             const rcpsim_console_t *console);
