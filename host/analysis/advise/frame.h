/* The frame to advise on, as the RDP ran it. */
#pragma once

#include "host/analysis/advise/change.h"
#include "host/analysis/advise/picture.h"
#include "host/analysis/dlist/opcodes.h"
#include "rdp/state.h"

#include <rcpsim/advise.h>

#define NO_COMMAND UINT32_MAX

/* The list command behind an RDP command, or else that command itself. */
typedef struct {
    uint32_t address;
    const char *name;
    uint32_t step; /* its index among the frame's list commands, or NO_COMMAND */
    uint32_t list; /* the address of the list that it is in */
    list_operation_t operation;
    bool is_itself; /* the author wrote this very command */
} command_source_t;

typedef struct {
    uint32_t address, size;
} memory_range_t;

typedef struct {
    rdp_opcode_t opcode;
    uint32_t first_word;
    uint32_t cycles;
    command_source_t source;
    uint32_t serves; /* the load that it prepares or follows, itself included, or NO_COMMAND */

    /* For primitives and loads. */
    uint32_t state;   /* the index of the one that it ran in */
    uint32_t batch;   /* the first of the latest loads that had no primitive between them */
    uint32_t texture; /* a hash of those loads */
    bool repeats;     /* a load that left TMEM as it was */
    uint32_t pixels;
    uint32_t shown; /* pixels to which it was the last to write */
    uint32_t first_span, span_count;
    uint16_t left, top, right, bottom; /* the last two lie outside it */
} frame_command_t;

typedef struct {
    uint32_t address, w0, depth;
    rcpsim_family_t family;
    uint32_t pixels;
} list_step_t;

typedef struct {
    const rcpsim_job_t *job;
    const frame_change_t *given; /* changes that the frame was recorded with; never NULL */
    rcpsim_console_t *console;   /* after the frame */
    rcpsim_tracker_t *tracker;
    rcpsim_status_t status;
    bool for_libdragon;

    /* If the frame is one picture of a longer run: a console shortly before it, the commands that
     * this has yet to run before the picture's, and the full syncs until the picture is done. */
    rcpsim_console_t *start;
    uint64_t commands_before, full_syncs;
    uint64_t first_cycle;
    uint32_t number;

    uint64_t first_offset; /* as events give it */
    rcpsim_rdp_state_t initial;
    frame_command_t *commands;
    uint64_t *words;
    rcpsim_rdp_state_t *states;
    memory_range_t *spans;
    list_step_t *steps; /* only for a whole job */
    uint32_t command_count, word_count, state_count, span_count, step_count;

    picture_t picture;
    uint64_t cycles, rdp_cycles;
} advised_frame_t;

/* Either way the caller closes the frame. `given` must outlive it. */
rcpsim_result_t frame_record(advised_frame_t *frame, const rcpsim_job_t *job,
                             const frame_change_t *given, const rcpsim_tracker_options_t *tracking,
                             rcpsim_error_t *error);
void frame_close(advised_frame_t *frame);
/* Starts the job on a console that it was prepared on, with the list commands skipped. */
rcpsim_result_t frame_start_job(const advised_frame_t *frame, uint32_t fifo_size,
                                const frame_change_t *change, rcpsim_console_t *console,
                                rcpsim_error_t *error);

static inline const uint64_t *frame_words(const advised_frame_t *frame, uint32_t command)
{
    return frame->words + frame->commands[command].first_word;
}

static inline const rcpsim_rdp_state_t *frame_state(const advised_frame_t *frame, uint32_t command)
{
    return &frame->states[frame->commands[command].state];
}
