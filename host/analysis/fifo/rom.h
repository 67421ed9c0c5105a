/* A ROM's runs with FIFOs of other sizes. A program may draw other things when its timing changes,
 * so each run is judged by itself, over as many pictures as the chosen frames hold. */
#pragma once

#include "host/analysis/fifo/buffers.h"

#include <rcpsim/fifo.h>

/* What the run with the program's own FIFO showed. */
typedef struct {
    const rcpsim_job_t *job;
    uint64_t pictures, cycles;
    uint64_t picture_bytes; /* the most commands in one */
    uint32_t own_size, documented_minimum;
    uint32_t free_start, free_size; /* RDRAM that it left alone */
    queue_buffers_t buffers;
} fifo_rom_t;

/* Fails unless it draws through a task's FIFO or libdragon's buffers. */
rcpsim_result_t fifo_rom_open(fifo_rom_t *rom, const rcpsim_job_t *job, rcpsim_error_t *error);

uint32_t fifo_rom_largest(const fifo_rom_t *rom);
/* A `size` of 0 keeps the program's own. Any thread may call it. */
rcpsim_result_t fifo_rom_trial(const fifo_rom_t *rom, uint32_t size, size_t timing,
                               rcpsim_fifo_trial_t *trial, rcpsim_error_t *error);
