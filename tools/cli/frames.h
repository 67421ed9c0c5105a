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
    const rcpsim_frame_t *rows;
    size_t count;
    rcpsim_frame_t total; /* of the CPU's figures, and the RDP's starved cycles */
    /* The rest is about the whole frames, or about all if none is whole. */
    bool any_whole;
    size_t measured;
    const rcpsim_frame_t *worst;
    cli_spread_t length, work[RCPSIM_CHIP_COUNT];
    uint64_t cycles, work_cycles[RCPSIM_CHIP_COUNT];
    uint64_t most_rsp_cycles; /* its waiting included */
    size_t paced[RCPSIM_PACE_COUNT];
    rcpsim_pace_t busiest; /* the chip with most work */
} cli_frames_t;

/* Call it after the run. `frames` holds until the log is closed. */
rcpsim_result_t cli_frames_take(rcpsim_frame_log_t *log, cli_frames_t *frames,
                                rcpsim_error_t *error);
bool cli_frame_is_measured(const cli_frames_t *frames, const rcpsim_frame_t *frame);

/* Gives a report `cpu`, `frames` and `frame_summary`, if there are any frames. */
void cli_frames_add_json(const cli_frames_t *frames, json_t *report);
/* A sentence or two on the frame rate and what sets it. */
cli_text_t cli_frames_verdict(const cli_frames_t *frames);
void cli_print_frame_rows(const cli_frames_t *frames);
/* The heading, the verdict, the spread and the worst frame. */
void cli_print_frame_summary(const cli_frames_t *frames, const rcpsim_job_t *job,
                             const rcpsim_console_t *console);
