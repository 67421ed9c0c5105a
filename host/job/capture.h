/* What the writers of captures share. */
#pragma once

#include "host/job/footprint.h"

#include <rcpsim/capture.h>

typedef struct {
    const memory_t *memory;
    capture_state_t state;
    const rcpsim_settings_t *settings;
    uint64_t cycle_limit;
    /* Unless NULL: a console that the replay must draw the same as, and its commands' hash. */
    rcpsim_console_t *original;
    uint32_t command_hash;
} capture_source_t;

rcpsim_result_t capture_write(const capture_source_t *source, const char *path,
                              rcpsim_error_t *error);

/* Has a recorder follow by itself what a ROM's CPU and devices do. */
rcpsim_result_t recorder_follow_cpu(rcpsim_recorder_t *recorder, rcpsim_error_t *error);
void recorder_set_picture(rcpsim_recorder_t *recorder, rcpsim_image_t picture);

/* A copy of `console` with no CPU. */
rcpsim_result_t capture_clone(const rcpsim_console_t *console, rcpsim_console_t **clone,
                              rcpsim_error_t *error);
/* Halts the RSP where it can go on from, and lets DMA and the RDP finish. Returns SP_STATUS as it
 * was before the halt. */
uint32_t capture_settle(rcpsim_console_t *clone);
/* The caller closes `*memory`. */
rcpsim_result_t capture_take_state(rcpsim_console_t *console, memory_t **memory,
                                   capture_state_t *state, rcpsim_error_t *error);
