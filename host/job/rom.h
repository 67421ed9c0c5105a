/* The part of a job that runs a ROM. */
#pragma once

#include "host/formats/rom.h"
#include "host/job/job.h"
#include "host/machine/devices/cartridge.h"

struct rom_job {
    rom_t image;
    cartridge_t cartridge;
    uint8_t *save;
    rcpsim_press_t *presses;
    uint64_t first_cycle, last_cycle; /* of --seconds */

    /* The console at the start of the chosen frames, and early enough to capture the first. They
     * are made when first asked for. */
    pthread_mutex_t lock;
    rcpsim_console_t *start, *lead_in;
};

rcpsim_result_t job_read_rom(opener_t *opener, const file_t *file);
/* Whether the input has a flag that applies only to a ROM; if so, which. */
const char *rom_flag_given(const rcpsim_input_t *input);
rcpsim_result_t job_open_rom(opener_t *opener);
/* rom_names.c: names for the program's functions and its microcode. */
rcpsim_result_t job_name_rom(opener_t *opener);
rcpsim_result_t rom_prepare(const rcpsim_job_t *job, const rcpsim_settings_t *settings,
                            rcpsim_console_t **console, rcpsim_error_t *error);
/* Ample for a program that does show new images. */
uint64_t rom_time_allowed(uint64_t frames);
void rom_close(rom_job_t *rom);

/* rom_capture.c: runs on `console`, which was prepared from the job. */
rcpsim_result_t rom_capture(const rcpsim_job_t *job, rcpsim_console_t *console, const char *path,
                            rcpsim_error_t *error);
