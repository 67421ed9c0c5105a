/* Reaching the chosen part of a ROM's run, once for each timing. */
#include "host/job/rom.h"

#include <sys/param.h>

enum { SLOWEST_FRAME_RATE = 4, LEAD_IN_CYCLES = 2 * RCPSIM_CLOCK_HZ };
enum { CYCLES_WORTH_KEEPING = 2 * RCPSIM_CLOCK_HZ };

uint64_t rom_time_allowed(uint64_t frames)
{
    return RCPSIM_DEFAULT_CYCLE_LIMIT + frames * (RCPSIM_CLOCK_HZ / SLOWEST_FRAME_RATE);
}

rcpsim_result_t rom_power_on(const rom_job_t *rom, const rcpsim_settings_t *settings,
                             rcpsim_console_t **console, rcpsim_error_t *error)
{
    TRY(rcpsim_console_open(settings, console, error));
    rcpsim_result_t result = cartridge_boot(*console, &rom->cartridge, error);
    if (result != RCPSIM_OK) {
        rcpsim_console_close(*console);
        *console = NULL;
    }
    return result;
}

/* Runs until both `frame` has begun and `cycle` has come, unless the chosen part ends first. */
static rcpsim_status_t reach(const rcpsim_job_t *job, rcpsim_console_t *console, uint32_t frame,
                             uint64_t cycle)
{
    rcpsim_status_t status = RCPSIM_DONE;
    if (rcpsim_console_frame(console) < frame) {
        rcpsim_console_stop_at(console, frame - 1, job->rom->last_cycle);
        status =
            rcpsim_console_run(console, rom_time_allowed(frame - rcpsim_console_frame(console)));
    }
    if (status == RCPSIM_DONE && rcpsim_console_cycle(console) < cycle) {
        rcpsim_console_stop_at(console, job->last_frame, cycle);
        status = rcpsim_console_run(console, rom_time_allowed(0) + cycle);
    }
    return status;
}

static rcpsim_result_t run_to_start(const rcpsim_job_t *job, rom_start_t *start,
                                    rcpsim_error_t *error)
{
    const rom_job_t *rom = job->rom;
    uint32_t early_frame = job->first_frame - MIN(job->first_frame, RCPSIM_CAPTURE_LEAD);
    uint64_t early_cycle = rom->first_cycle - MIN(rom->first_cycle, LEAD_IN_CYCLES);
    TRY(rom_power_on(rom, &start->settings, &start->console, error));
    if ((early_frame > 1 || early_cycle) &&
        !rom_cache_resume(rom, start->console, early_frame, early_cycle)) {
        rcpsim_console_close(start->console);
        TRY(rom_power_on(rom, &start->settings, &start->console, error));
    }
    rcpsim_console_t *console = start->console;
    uint64_t resumed = rcpsim_console_cycle(console);
    rcpsim_status_t status = reach(job, console, early_frame, early_cycle);
    if (status == RCPSIM_DONE) {
        if (rcpsim_console_cycle(console) - resumed >= CYCLES_WORTH_KEEPING) {
            rom_cache_keep(rom, console);
        }
        TRY(rcpsim_console_clone(console, &start->lead_in, error));
        status = reach(job, console, job->first_frame, rom->first_cycle);
    }
    uint32_t frame = rcpsim_console_frame(console);
    if (status != RCPSIM_DONE || frame < job->first_frame || frame > job->last_frame) {
        return BAD_ARGUMENT(error,
                            "%s: the chosen part is never reached: after %.2f s the run ends as %s "
                            "in frame %u (a frame lasts until the program shows another image)",
                            job->name, (double)rcpsim_console_cycle(console) / RCPSIM_CLOCK_HZ,
                            rcpsim_status_name(status), frame);
    }
    rcpsim_console_stop_at(console, job->last_frame, rom->last_cycle);
    rcpsim_console_reset_report(console);
    return RCPSIM_OK;
}

static void forget(rom_start_t *start)
{
    rcpsim_console_close(start->console);
    rcpsim_console_close(start->lead_in);
    start->console = start->lead_in = NULL;
}

void rom_forget_starts(rom_job_t *rom)
{
    for (; rom->start_count; rom->start_count--) {
        forget(&rom->starts[rom->start_count - 1]);
        pthread_mutex_destroy(&rom->starts[rom->start_count - 1].lock);
    }
}

/* Bytes that differ only in padding cost another run, and no more. NULL if there is no room. */
static rom_start_t *find_start(rom_job_t *rom, const rcpsim_settings_t *settings)
{
    pthread_mutex_lock(&rom->lock);
    size_t i = 0;
    while (i < rom->start_count && memcmp((const uint8_t *)&rom->starts[i].settings,
                                          (const uint8_t *)settings, sizeof *settings) != 0) {
        i++;
    }
    if (i == rom->start_count && i < ROM_STARTS) {
        rom->starts[rom->start_count++] =
            (rom_start_t){*settings, .lock = PTHREAD_MUTEX_INITIALIZER};
    }
    pthread_mutex_unlock(&rom->lock);
    return i < ROM_STARTS ? &rom->starts[i] : NULL;
}

rcpsim_result_t rom_start(const rcpsim_job_t *job, const rcpsim_settings_t *settings,
                          rcpsim_console_t **console, rcpsim_error_t *error)
{
    rom_start_t *start = find_start(job->rom, &job->settings);
    rom_start_t passing = {settings ? *settings : job->settings, .lock = PTHREAD_MUTEX_INITIALIZER};
    start = settings ? find_start(job->rom, settings) : start;
    start = start ? start : &passing;
    pthread_mutex_lock(&start->lock);
    rcpsim_result_t result = start->console ? RCPSIM_OK : run_to_start(job, start, error);
    if (result == RCPSIM_OK) {
        result = rcpsim_console_clone(start->console, console, error);
    } else {
        forget(start);
    }
    pthread_mutex_unlock(&start->lock);
    forget(&passing);
    return result;
}
