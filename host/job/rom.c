/* A ROM as a job: what is plugged into the console, and reaching the chosen frames. */
#include "host/job/rom.h"

#include "host/formats/buttons.h"
#include "host/formats/text.h"

#include <rcpsim/file.h>

#include <errno.h>
#include <strings.h>
#include <sys/param.h>
#include <unistd.h>

enum { USUAL_SECONDS = 3, SLOWEST_FRAME_RATE = 4, LEAD_IN_CYCLES = 2 * RCPSIM_CLOCK_HZ };

rcpsim_result_t job_read_rom(opener_t *opener, const file_t *file)
{
    rom_job_t *rom = opener->job->rom = calloc(1, sizeof *rom);
    if (!rom) {
        return NO_MEMORY(opener->error);
    }
    pthread_mutex_init(&rom->lock, NULL);
    return rom_read(file, &rom->image, opener->error);
}

void rom_close(rom_job_t *rom)
{
    if (rom) {
        rcpsim_console_close(rom->start);
        rcpsim_console_close(rom->lead_in);
        pthread_mutex_destroy(&rom->lock);
        free(rom->presses);
        free(rom->save);
        free(rom->image.bytes);
        free(rom);
    }
}

const char *rom_flag_given(const rcpsim_input_t *input)
{
    return input->seconds     ? "--seconds"
           : input->buttons   ? "--buttons"
           : input->tv        ? "--tv"
           : input->memory    ? "--memory"
           : input->save_type ? "--save-type"
           : input->save_file ? "--save-file"
                              : NULL;
}

/* Leaves `*choice` as it is if there is no `text`. */
static rcpsim_result_t choose(const char *flag, const char *text, const char *const *words,
                              uint32_t *choice, rcpsim_error_t *error)
{
    char list[128] = "";
    for (uint32_t i = 0; text && words[i]; i++) {
        if (strcasecmp(text, words[i]) == 0) {
            *choice = i;
            return RCPSIM_OK;
        }
        size_t used = strlen(list);
        snprintf(list + used, sizeof list - used, "%s%s",
                 !i             ? ""
                 : words[i + 1] ? ", "
                                : " or ",
                 words[i]);
    }
    return text ? BAD_ARGUMENT(error, "%s %s: expected %s", flag, text, list) : RCPSIM_OK;
}

/* A file that is not there yet is a new chip. */
static rcpsim_result_t read_save(opener_t *opener, const char *path)
{
    rom_job_t *rom = opener->job->rom;
    save_kind_t *kind = &rom->cartridge.save_kind;
    if (access(path, F_OK) != 0 && errno == ENOENT) {
        return RCPSIM_OK;
    }
    size_t size;
    TRY(rcpsim_file_read(path, LIMIT_TEXT_FILE_BYTES, &rom->save, &size, opener->error));
    for (save_kind_t other = SAVE_EEPROM_4K; *kind == SAVE_ANY && other < SAVE_ANY; other++) {
        *kind = size == save_size(other) ? other : SAVE_ANY;
    }
    if (size == 0 || size != save_size(*kind)) {
        return BAD_FORMAT(opener->error, "%s: its %zu bytes are not the size of %s save chip", path,
                          size, *kind == SAVE_ANY ? "any" : "this cartridge's");
    }
    rom->cartridge.save = rom->save;
    return RCPSIM_OK;
}

static rcpsim_result_t plug_in(opener_t *opener)
{
    static const char *const TVS[] = {"ntsc", "pal", NULL}, *const MEMORIES[] = {"4", "8", NULL};
    const rcpsim_input_t *input = opener->input;
    rom_job_t *rom = opener->job->rom;
    uint32_t pal = rom->image.pal, expanded = true, save_kind = SAVE_ANY;
    TRY(choose("--tv", input->tv, TVS, &pal, opener->error));
    TRY(choose("--memory", input->memory, MEMORIES, &expanded, opener->error));
    TRY(choose("--save-type", input->save_type ? input->save_type : rom->image.save_type,
               ROM_SAVE_TYPES, &save_kind, opener->error));
    rom->cartridge = (cartridge_t){.rom = rom->image.bytes,
                                   .rom_size = rom->image.size,
                                   .seed = rom->image.seed,
                                   .pal = pal,
                                   .rdram_size = RCPSIM_RDRAM_SIZE / 2 << expanded,
                                   .save_kind = save_kind};
    if (input->buttons) {
        TRY(buttons_read(&opener->job->files, input->buttons, &rom->presses,
                         &rom->cartridge.press_count, opener->error));
        rom->cartridge.presses = rom->presses;
    }
    return input->save_file ? read_save(opener, input->save_file) : RCPSIM_OK;
}

static rcpsim_result_t choose_seconds(rom_job_t *rom, const rcpsim_input_t *input,
                                      rcpsim_error_t *error)
{
    const char *text = input->seconds;
    rom->last_cycle = input->frames ? UINT64_MAX : (uint64_t)USUAL_SECONDS * RCPSIM_CLOCK_HZ;
    if (!text) {
        return RCPSIM_OK;
    }
    const char *colon = strchr(text, ':');
    char first[LIMIT_NAME_BYTES + 1];
    snprintf(first, sizeof first, "%.*s", (int)strcspn(text, ":"), text);
    if ((colon && !text_seconds(first, &rom->first_cycle)) ||
        !text_seconds(colon ? colon + 1 : text, &rom->last_cycle) ||
        rom->first_cycle >= rom->last_cycle) {
        return BAD_ARGUMENT(error, "--seconds %s: expected S over 0, or A:B with A under B", text);
    }
    return RCPSIM_OK;
}

uint64_t rom_time_allowed(uint64_t frames)
{
    return RCPSIM_DEFAULT_CYCLE_LIMIT + frames * (RCPSIM_CLOCK_HZ / SLOWEST_FRAME_RATE);
}

rcpsim_result_t job_open_rom(opener_t *opener)
{
    rcpsim_job_t *job = opener->job;
    const rcpsim_input_t *input = opener->input;
    rom_job_t *rom = job->rom;
    if (input->load.count || input->set.count) {
        return BAD_ARGUMENT(opener->error, "a ROM fills memory itself: leave out --load and --set");
    }
    TRY(choose_seconds(rom, input, opener->error));
    TRY(plug_in(opener));
    if (!input->max_cycles) {
        job->cycle_limit = rom->last_cycle == UINT64_MAX
                               ? rom_time_allowed(job->last_frame - job->first_frame + 1)
                               : rom_time_allowed(0) + rom->last_cycle - rom->first_cycle;
    }
    snprintf(job->name, sizeof job->name, "%s", text_file_name(opener->image_path));
    return job_name_rom(opener);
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

/* `lead_in` may be NULL. */
static rcpsim_result_t run_to_start(const rcpsim_job_t *job, rcpsim_console_t *console,
                                    rcpsim_console_t **lead_in, rcpsim_error_t *error)
{
    const rom_job_t *rom = job->rom;
    rcpsim_status_t status =
        reach(job, console, job->first_frame - MIN(job->first_frame, RCPSIM_CAPTURE_LEAD),
              rom->first_cycle - MIN(rom->first_cycle, LEAD_IN_CYCLES));
    if (status == RCPSIM_DONE && lead_in) {
        rcpsim_console_close(*lead_in);
        TRY(rcpsim_console_clone(console, lead_in, error));
    }
    if (status == RCPSIM_DONE) {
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

static rcpsim_result_t make_start(const rcpsim_job_t *job, const rcpsim_settings_t *settings,
                                  rcpsim_console_t **console, rcpsim_console_t **lead_in,
                                  rcpsim_error_t *error)
{
    TRY(rcpsim_console_open(settings, console, error));
    rcpsim_result_t result = cartridge_boot(*console, &job->rom->cartridge, error);
    if (result == RCPSIM_OK) {
        result = run_to_start(job, *console, lead_in, error);
    }
    if (result != RCPSIM_OK) {
        rcpsim_console_close(*console);
        *console = NULL;
    }
    return result;
}

rcpsim_result_t rom_prepare(const rcpsim_job_t *job, const rcpsim_settings_t *settings,
                            rcpsim_console_t **console, rcpsim_error_t *error)
{
    rom_job_t *rom = job->rom;
    if (settings) {
        return make_start(job, settings, console, NULL, error);
    }
    pthread_mutex_lock(&rom->lock);
    rcpsim_result_t result =
        rom->start ? RCPSIM_OK : make_start(job, &job->settings, &rom->start, &rom->lead_in, error);
    pthread_mutex_unlock(&rom->lock);
    return result == RCPSIM_OK ? rcpsim_console_clone(rom->start, console, error) : result;
}
