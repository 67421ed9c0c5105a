/* Everything that the viewer keeps of one run. */
#pragma once

#include <rcpsim/check.h>
#include <rcpsim/profile.h>

/* For an index that names nothing. */
#define NONE (-1)

#define ARRAY(type)   \
    struct {          \
        type *items;  \
        size_t count; \
    }

typedef struct {
    uint32_t address, size; /* in the colour image */
    uint32_t first_flag;    /* in `written` */
    uint16_t x, y, pixels;
} recorded_span_t;

typedef struct {
    uint64_t start, end;
    uint32_t by_cause[RCPSIM_RDP_CAUSE_COUNT];
    uint32_t address, pixels;
    uint32_t first_word, first_span, span_count;
    int32_t producer;     /* the list command, or NONE */
    rcpsim_image_t image; /* the picture to show after it; width 0 if there is none */
} recorded_command_t;

typedef struct {
    rcpsim_finding_t finding; /* without the names of its sites' commands */
    int32_t command, list_command;
} recorded_finding_t;

typedef struct {
    rcpsim_job_t *job;
    rcpsim_console_t *console; /* as the run left it */
    rcpsim_profiler_t *profiler;
    rcpsim_report_t report;
    uint64_t start; /* the cycle at which the run began, which for a ROM need not be 0 */
    bool cut_short; /* it grew too large, and the run was stopped */

    ARRAY(rcpsim_list_command_t) list;
    ARRAY(recorded_command_t) commands;
    ARRAY(uint64_t) words;
    ARRAY(recorded_span_t) spans;
    ARRAY(uint8_t) written;       /* for each pixel of each span: bit 0 colour, bit 1 depth */
    ARRAY(rcpsim_slice_t) slices; /* of every track but the RDP's, which is in `commands` */
    ARRAY(recorded_finding_t) findings;
} recording_t;

/* Runs `job`, and takes it over even on failure. */
rcpsim_result_t recording_open(rcpsim_job_t *job, recording_t **recording, rcpsim_error_t *error);
void recording_close(recording_t *recording);

const uint64_t *recording_words(const recording_t *recording, int32_t command);
/* The tile that a command draws with, or NONE. */
int32_t recording_tile(const recording_t *recording, int32_t command);
/* The last RDP or list command to start by `cycle`, or NONE. */
int32_t recording_command_at(const recording_t *recording, uint64_t cycle);
int32_t recording_list_command_at(const recording_t *recording, uint64_t cycle);
/* The last RDP command that the list had produced once `list_command` was done, or NONE. */
int32_t recording_last_output(const recording_t *recording, int32_t list_command);
/* The `written` bits that a command gave the pixel at this address of the colour image. */
uint8_t recording_written_at(const recording_t *recording, int32_t command, uint32_t address);
