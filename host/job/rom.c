/* A ROM as a job: what is plugged into the console, and which part of its run is chosen. */
#include "host/job/rom.h"

#include "host/formats/buttons.h"
#include "host/formats/text.h"

#include <rcpsim/file.h>

#include <errno.h>
#include <strings.h>
#include <unistd.h>

enum { USUAL_SECONDS = 3 };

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
        rom_forget_starts(rom);
        free(rom->cache);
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
                                   .save_kind = save_kind,
                                   .intervene = rom_intervene,
                                   .user = &rom->swap};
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
    if (rom->image.may_be_cut) {
        job->caveat = "The ROM's checksum is wrong, so the file may be cut short.";
    }
    if (input->cache && *input->cache && !(rom->cache = strdup(input->cache))) {
        return NO_MEMORY(opener->error);
    }
    if (opener->ucode_files.code) {
        TRY(rom_replace_ucode(opener));
    }
    rom->fifo_size = input->fifo_size;
    return job_name_rom(opener);
}
