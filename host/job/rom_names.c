/* Names for a ROM's functions and microcode. Programs are often packed, so the ROM is first run
 * until the program is in memory. */
#include "host/formats/symbol_table.h"
#include "host/formats/symbols.h"
#include "host/job/rom.h"

#include <rcpsim/events.h>
#include <rcpsim/util/bytes.h>

#include <ctype.h>

enum { TABLED_MAX = 256, TABLED_NAME_MAX = 64, DESCRIPTION_BYTES = 32, SCOUT_SECONDS = 5 };
enum { LEAST_TEXT_BYTES = 8, ALIGNMENT_MAX = 64 };

static void pause_run(void *user, rcpsim_console_t *console, const rcpsim_event_t *event)
{
    (void)user;
    (void)event;
    rcpsim_console_pause(console);
}

/* So far the job's memory holds what the program's ELF file does, if there is one. */
static void compare_program(rcpsim_job_t *job, const uint8_t *rdram)
{
    size_t same = 0;
    size_t others = 0;
    for (size_t at = 0; at < RCPSIM_RDRAM_SIZE; at += 4) {
        if (job->memory->page_has_data[at / MEMORY_PAGE_BYTES] &&
            load_be32(job->memory->rdram + at) && load_be32(rdram + at)) {
            ++*(memcmp(job->memory->rdram + at, rdram + at, 4) == 0 ? &same : &others);
        }
    }
    if (others > same / 8) {
        job->caveat = "Much of the ELF file differs from the program in memory. If it is from "
                      "another build, the names of functions and data are wrong.";
    }
}

/* Copies memory as it is when the RSP first starts, or if `soon` when an image is first shown. */
static rcpsim_result_t scout(opener_t *opener, bool soon)
{
    rcpsim_job_t *job = opener->job;
    rcpsim_console_t *console;
    TRY(rom_power_on(job->rom, &job->settings, &console, opener->error));
    rcpsim_result_t result = rcpsim_console_observe(
        console, RCPSIM_EVENT_BIT(RCPSIM_EVENT_RSP_START), pause_run, NULL, opener->error);
    if (result == RCPSIM_OK) {
        rcpsim_console_stop_at(console, soon ? 1 : job->last_frame, job->rom->last_cycle);
        rcpsim_console_run(console, (uint64_t)SCOUT_SECONDS * RCPSIM_CLOCK_HZ);
        compare_program(job, rcpsim_console_rdram(console));
        memory_from_console(job->memory, console);
    }
    rcpsim_console_close(console);
    return result;
}

static bool is_identifier(const uint8_t *text)
{
    size_t length = 0;
    while (length < TABLED_NAME_MAX && (isalnum(text[length]) || text[length] == '_')) {
        length++;
    }
    return length > 0 && text[length] == '\0';
}

static bool read_description(const uint8_t *rdram, uint32_t address, tabled_ucode_t *tabled)
{
    enum { TEXT, TEXT_END, DATA, DATA_END, POINTERS_MAX = 7 };
    uint32_t at[POINTERS_MAX + 1];
    size_t count = 0;
    while ((at[count] = load_be32(rdram + address + 4 * count) ^ 0x80000000) <
               RCPSIM_RDRAM_SIZE - TABLED_NAME_MAX &&
           count < POINTERS_MAX) {
        count++;
    }
    if (count != POINTERS_MAX && count != POINTERS_MAX - 2) {
        return false;
    }
    const uint8_t *name = rdram + at[count - 1];
    *tabled = (tabled_ucode_t){address, at[TEXT], at[TEXT_END] - at[TEXT], (const char *)name};
    return at[TEXT] % 8 == 0 && at[DATA] % 8 == 0 && tabled->size % 4 == 0 &&
           tabled->size > LEAST_TEXT_BYTES && tabled->size <= RCPSIM_SP_MEMORY_SIZE &&
           at[DATA] - at[TEXT_END] < ALIGNMENT_MAX &&
           at[DATA_END] - at[DATA] <= RCPSIM_SP_MEMORY_SIZE &&
           (at[count] ^ 0x80000000) < RCPSIM_SP_MEMORY_SIZE && is_identifier(name);
}

bool tabled_ucode_next(const uint8_t *rdram, tabled_ucode_t *tabled)
{
    /* The end of the longer kind would pass for one of the shorter. */
    for (uint32_t at = tabled->name ? tabled->address + DESCRIPTION_BYTES / 2 : 0;
         at <= RCPSIM_RDRAM_SIZE - DESCRIPTION_BYTES; at += 4) {
        if (read_description(rdram, at, tabled)) {
            return true;
        }
    }
    return false;
}

/* A build that the user gave, which starts with this engine; or NULL. */
static const rcpsim_ucode_t *build_with_engine(const rcpsim_job_t *job,
                                               const tabled_ucode_t *engine)
{
    for (size_t i = 0; i < job->ucode_count; i++) {
        const rcpsim_ucode_t *ucode = job->ucodes[i];
        if (!ucode->is_in_memory && ucode->sections[0].size == round_up(engine->size, 8) &&
            memcmp(ucode->text, job->memory->rdram + engine->text, engine->size) == 0) {
            return ucode;
        }
    }
    return NULL;
}

static rcpsim_result_t attach_tabled(opener_t *opener, const tabled_ucode_t *tabled,
                                     const tabled_ucode_t *engine)
{
    rcpsim_job_t *job = opener->job;
    const uint8_t *rdram = job->memory->rdram;
    const rcpsim_ucode_t *ucode =
        engine && tabled == engine ? build_with_engine(job, engine) : NULL;
    if (ucode) {
        return symbols_add_section(job->symbols, ucode, 0, engine->text, false, "rspq",
                                   opener->error);
    }
    /* Of an overlay, only what follows its copy of the engine is ever fetched. */
    uint32_t pc = engine ? round_up(engine->size, 8) : 0;
    if (!engine || tabled->size <= pc ||
        memcmp(rdram + tabled->text, rdram + engine->text, engine->size) != 0) {
        pc = 0;
    }
    uint32_t text = tabled->text + pc;
    if (job_has_names_at(job, text)) {
        return RCPSIM_OK;
    }
    const char *name = tabled == engine ? "rspq" : tabled->name;
    TRY(job_open_ucode(opener, &(rcpsim_ucode_files_t){.code = name},
                       &(file_t){name, rdram + text, tabled->size - pc}, pc, &ucode));
    job->ucodes[job->ucode_count - 1]->info.family = RCPSIM_FAMILY_RSPQ;
    return symbols_add_section(job->symbols, ucode, 0, text, false, name, opener->error);
}

static rcpsim_result_t attach_libdragon_tables(opener_t *opener)
{
    const uint8_t *rdram = opener->job->memory->rdram;
    tabled_ucode_t found[TABLED_MAX];
    const tabled_ucode_t *engine = NULL;
    size_t count = 0;
    for (tabled_ucode_t tabled = {0}; count < TABLED_MAX && tabled_ucode_next(rdram, &tabled);) {
        found[count] = tabled;
        engine = strcmp(tabled.name, TABLED_ENGINE) == 0 ? &found[count] : engine;
        count++;
    }
    for (size_t i = 0; i < count; i++) {
        TRY(attach_tabled(opener, &found[i], engine));
    }
    return RCPSIM_OK;
}

rcpsim_result_t job_name_rom(opener_t *opener)
{
    rcpsim_job_t *job = opener->job;
    const rom_t *image = &job->rom->image;
    if (opener->ucode_files.symbols && !opener->ucode_files.code) {
        return BAD_ARGUMENT(opener->error,
                            "%s: a ROM's microcode is found by its code: give the .code file, "
                            "or the folder",
                            opener->ucode_files.symbols);
    }
    if (job->program.count == 0) {
        TRY(symbol_table_read(&(file_t){opener->image_path, image->bytes, image->size},
                              &job->program, opener->error));
    }
    rom_entry_t entry;
    TRY(scout(opener, rom_entry(image, 0, &entry)));
    TRY(job_attach_symbols(opener));
    TRY(job_attach_all_bundled(opener));
    return attach_libdragon_tables(opener);
}
