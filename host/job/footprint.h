/* Which RDRAM a task or a script uses, found by running it. */
#pragma once

#include "host/formats/capture_file.h"

#include <rcpsim/events.h>

typedef struct {
    rdram_region_t needed;  /* read before it was written */
    rdram_region_t written; /* wholly, and without being read */
    rdram_region_t touched;
    bool only_writes_color; /* the RDP is in fill or copy mode */
    bool sent_by_cpu;       /* the task left its commands in memory */
    uint32_t command_hash;
    rcpsim_report_t report;
    rcpsim_console_t *console; /* as the run left it */
} footprint_t;

/* Runs the work on a new console. The caller closes `*footprint`, even after a failure. */
rcpsim_result_t footprint_measure(const memory_t *memory, const capture_state_t *state,
                                  const rcpsim_settings_t *settings, uint64_t cycle_limit,
                                  footprint_t **footprint, rcpsim_error_t *error);
void footprint_close(footprint_t *footprint);

/* Counts bytes as read, now. */
void footprint_read(footprint_t *footprint, uint32_t address, uint32_t size);

/* The hash of a stream of RDP commands, after one more. */
uint32_t hash_command(uint32_t hash, const rcpsim_event_t *event);

/* Once a task has ended without sending the RDP anything: the size that it seems to have left at
 * output_buff_size, for the commands at output_buff. Else 0. */
uint32_t task_unsent_bytes(const rcpsim_console_t *console, const rcpsim_task_t *task);
void task_send_commands(rcpsim_console_t *console, const rcpsim_task_t *task);
