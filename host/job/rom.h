/* The part of a job that runs a ROM. */
#pragma once

#include "host/formats/rom.h"
#include "host/job/job.h"
#include "host/machine/devices/cartridge.h"

enum { ROM_STARTS = 8 };

/* A microcode that takes the place of one of the ROM's. */
typedef struct {
    const rcpsim_ucode_t *ucode; /* NULL for none */
    rcpsim_placement_t placement;
    uint32_t old_text;
    uint32_t table; /* where libdragon describes the old one; 0 for a task's */
    bool is_loaded; /* by display lists */
} rom_swap_t;

/* The console at the start of the chosen frames, and early enough to capture the first. They are
 * made when first asked for. */
typedef struct {
    rcpsim_settings_t settings;
    pthread_mutex_t lock;
    rcpsim_console_t *console, *lead_in;
} rom_start_t;

struct rom_job {
    rom_t image;
    cartridge_t cartridge;
    uint8_t *save;
    rcpsim_press_t *presses;
    uint64_t first_cycle, last_cycle; /* of --seconds */
    char *cache;
    rom_swap_t swap;
    uint32_t fifo_size;

    pthread_mutex_t lock;
    rom_start_t starts[ROM_STARTS]; /* the first is under the job's own settings */
    size_t start_count;
};

/* rom.c */
rcpsim_result_t job_read_rom(opener_t *opener, const file_t *file);
/* Whether the input has a flag that applies only to a ROM; if so, which. */
const char *rom_flag_given(const rcpsim_input_t *input);
rcpsim_result_t job_open_rom(opener_t *opener);
void rom_close(rom_job_t *rom);

/* rom_start.c */
/* Ample for a program that does show new images. */
uint64_t rom_time_allowed(uint64_t frames);
rcpsim_result_t rom_power_on(const rom_job_t *rom, const rcpsim_settings_t *settings,
                             rcpsim_console_t **console, rcpsim_error_t *error);
/* `settings` may be NULL for the job's. */
rcpsim_result_t rom_start(const rcpsim_job_t *job, const rcpsim_settings_t *settings,
                          rcpsim_console_t **console, rcpsim_error_t *error);
void rom_forget_starts(rom_job_t *rom);

/* rom_cache.c */
/* Takes a console at power-on to the latest kept state that is not past both `frame` and `cycle`.
 * False if that spoiled it. */
bool rom_cache_resume(const rom_job_t *rom, rcpsim_console_t *console, uint32_t frame,
                      uint64_t cycle);
void rom_cache_keep(const rom_job_t *rom, const rcpsim_console_t *console);

/* rom_swap.c */
rcpsim_result_t rom_replace_ucode(opener_t *opener);
/* Returns the size of the RDRAM that another FIFO may have; 0 if no task has one. */
uint32_t rom_fifo_room(const rcpsim_job_t *job, uint32_t *start);
/* From the next graphics task on. `start` is used only for one that is larger than its own. */
void rom_move_fifo(rcpsim_console_t *console, uint32_t start, uint32_t size);
/* The cartridge's `intervene`, whose user is a rom_swap_t. */
void rom_intervene(const void *user, rcpsim_console_t *console, cartridge_moment_t moment);

/* rom_names.c: names for the program's functions and its microcode. */
rcpsim_result_t job_name_rom(opener_t *opener);

/* libdragon describes each microcode by pointers to the start and end of its text and of its data,
 * in later versions of a third part, a pointer to its name, and its first PC. */
typedef struct {
    uint32_t address;
    uint32_t text, size;
    const char *name;
} tabled_ucode_t;

#define TABLED_ENGINE "rsp_queue"

/* Finds the one after `tabled`, or the first if that is all zero. */
bool tabled_ucode_next(const uint8_t *rdram, tabled_ucode_t *tabled);

/* rom_capture.c: runs on `console`, which was prepared from the job. */
rcpsim_result_t rom_capture(const rcpsim_job_t *job, rcpsim_console_t *console, const char *path,
                            rcpsim_error_t *error);

/* How well `ucode` would stand in for a task's microcode at `text`; 0 if not at all. */
uint32_t swap_task_score(const rcpsim_ucode_t *ucode, const uint8_t *rdram, uint32_t text,
                         rcpsim_family_t family);
/* Gives a task another microcode. One that has yielded still takes its data from where it left it.
 */
void swap_task_ucode(rcpsim_task_t *task, const rcpsim_placement_t *placement);
