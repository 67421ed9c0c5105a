/* Which RDRAM a task uses, found by running it. */
#pragma once

#include "host/formats/capture_file.h"

typedef struct {
    rdram_region_t needed;  /* read before it was written */
    rdram_region_t written; /* wholly, and without being read */
    rdram_region_t touched;
    bool only_writes_color; /* the RDP is in fill or copy mode */
    rcpsim_report_t report;
    rcpsim_console_t *console; /* as the run left it */
} footprint_t;

/* Runs the task on a new console. The caller closes `*footprint`, even after a failure. */
rcpsim_result_t footprint_measure(const memory_t *memory, const capture_state_t *state,
                                  const rcpsim_settings_t *settings, uint64_t cycle_limit,
                                  footprint_t **footprint, rcpsim_error_t *error);
void footprint_close(footprint_t *footprint);

/* Counts bytes as read, now. */
void footprint_read(footprint_t *footprint, uint32_t address, uint32_t size);
