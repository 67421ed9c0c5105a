/* Names for code that the input's memory already holds. Names for the wrong code would mislead, so
 * a build is attached only where its code is found. */
#include "host/formats/symbols.h"
#include "host/formats/text.h"
#include "host/job/job.h"

#include <fts.h>
#include <string.h>
#include <sys/param.h>

enum {
    SEARCH_BYTES = 64,
    MOST_TEXT_BYTES = 64 << 10,
    MOST_COPIES = 16,
    MOST_FOLDER_ENTRIES = 100000
};

/* A capture leaves out the overlays that were never read. */
static bool lies_at(const memory_t *memory, const uint8_t *code, uint32_t size, uint32_t address)
{
    if (!region_has(&memory->loaded, address) || size > RCPSIM_RDRAM_SIZE - address) {
        return false;
    }
    for (uint32_t at = 0; at < size; at += 4) {
        if (region_has(&memory->loaded, address + at) &&
            memcmp(memory->rdram + address + at, code + at, 4) != 0) {
            return false;
        }
    }
    return true;
}

/* Finds the first copy at or after `*address`. */
static bool search_rdram(const memory_t *memory, const uint8_t *code, uint32_t size,
                         uint32_t *address)
{
    uint32_t opening = MIN(size, SEARCH_BYTES);
    for (; *address <= RCPSIM_RDRAM_SIZE - opening; *address += 8) {
        if (memory->page_has_data[*address / MEMORY_PAGE_BYTES] &&
            memcmp(memory->rdram + *address, code, opening) == 0 &&
            lies_at(memory, code, size, *address)) {
            return true;
        }
    }
    return false;
}

bool job_has_names_at(const rcpsim_job_t *job, uint32_t origin)
{
    const rcpsim_symbols_t *symbols = job->symbols;
    for (uint32_t i = 0; i < rcpsim_symbols_overlay_count(symbols); i++) {
        if (rcpsim_symbols_overlay(symbols, i)->origin == origin) {
            return true;
        }
    }
    return false;
}

static bool lies_in_imem(const memory_t *memory, const rcpsim_ucode_t *ucode)
{
    uint32_t size = ucode->sections[0].size;
    return memcmp(memory_at(memory, RCPSIM_IMEM + rcpsim_ucode_text_pc(ucode), size), ucode->text,
                  size) == 0;
}

/* Of a libdragon overlay only the part after the queue engine is ever fetched, so memory may hold
 * no more than that. */
static rcpsim_result_t attach_copies(opener_t *opener, const rcpsim_ucode_t *ucode, bool *found)
{
    rcpsim_job_t *job = opener->job;
    bool in_part = ucode->info.family == RCPSIM_FAMILY_RSPQ && ucode->section_count > 1;
    uint32_t skipped = in_part ? ucode->sections[1].offset : 0;
    uint32_t at = skipped;
    for (int copy = 0; copy < MOST_COPIES && search_rdram(job->memory, ucode->text + skipped,
                                                          ucode->text_size - skipped, &at);
         copy++, at += 8) {
        *found = true;
        /* Every overlay starts as the engine does: the ROM's tables say which copy runs. */
        bool is_engine = job->rom && ucode->info.family == RCPSIM_FAMILY_RSPQ && !in_part;
        if (!is_engine && !job_has_names_at(job, at)) {
            TRY(in_part ? symbols_add_section(job->symbols, ucode, 1, at - skipped, false,
                                              ucode->name, opener->error)
                        : rcpsim_symbols_add(job->symbols, ucode, at, opener->error));
        }
    }
    return RCPSIM_OK;
}

static rcpsim_result_t attach_if_found(opener_t *opener, const rcpsim_ucode_t *ucode, bool *found)
{
    rcpsim_job_t *job = opener->job;
    bool is_task = job->kind == RCPSIM_JOB_TASK;
    uint32_t text = is_task ? physical_address(job->task.ucode) : RCPSIM_NO_ORIGIN;
    *found = is_task ? lies_at(job->memory, ucode->text, ucode->text_size, text)
                     : !job->queue && !job->rom && lies_in_imem(job->memory, ucode);
    if (*found) {
        TRY(rcpsim_symbols_add(job->symbols, ucode, text, opener->error));
    }
    if (job->kind == RCPSIM_JOB_SCRIPT && ucode->info.family == RCPSIM_FAMILY_RSPQ) {
        job->info = ucode->info;
    }
    return attach_copies(opener, ucode, found);
}

static rcpsim_result_t open_build(opener_t *opener, const char *path, const rcpsim_ucode_t **ucode)
{
    bool has_tasks = opener->job->kind == RCPSIM_JOB_TASK || opener->job->rom;
    return job_open_ucode(opener, &(rcpsim_ucode_files_t){.code = path}, NULL,
                          has_tasks ? UCODE_TASK_PC : 0, ucode);
}

static rcpsim_result_t attach_build(opener_t *opener, const char *path)
{
    const rcpsim_ucode_t *ucode;
    bool found;
    TRY(open_build(opener, path, &ucode));
    TRY(attach_if_found(opener, ucode, &found));
    if (!found) {
        return BAD_ARGUMENT(
            opener->error,
            "%s: its code is not in the input's memory, so its symbols do not apply "
            "(to run it in place of what is there, use --ucode)",
            path);
    }
    return RCPSIM_OK;
}

/* A file that is no microcode, or that is not in memory, is passed over. */
static rcpsim_result_t try_build(opener_t *opener, const char *path, bool *any_found)
{
    const rcpsim_ucode_t *ucode;
    bool found = false;
    if (open_build(opener, path, &ucode) == RCPSIM_OK) {
        TRY(attach_if_found(opener, ucode, &found));
        if (!found && ucode->info.family != RCPSIM_FAMILY_RSPQ) {
            rcpsim_ucode_close(opener->job->ucodes[--opener->job->ucode_count]);
        }
    }
    *any_found |= found;
    return RCPSIM_OK;
}

static int compare_entries(const FTSENT **left, const FTSENT **right)
{
    return strcmp((*left)->fts_name, (*right)->fts_name);
}

static rcpsim_result_t attach_folder(opener_t *opener, const char *path)
{
    FTS *walk =
        fts_open((char *[]){(char *)path, NULL}, FTS_LOGICAL | FTS_NOCHDIR, compare_entries);
    if (!walk) {
        return FAIL(opener->error, RCPSIM_ERROR_FILE, "%s: cannot read: %m", path);
    }
    rcpsim_result_t result = RCPSIM_OK;
    bool found = false;
    size_t count = 0;
    for (const FTSENT *entry; result == RCPSIM_OK && (entry = fts_read(walk));) {
        if (++count > MOST_FOLDER_ENTRIES) {
            result = OVER_LIMIT(opener->error, "%s: more than %d files: name a smaller folder",
                                path, MOST_FOLDER_ENTRIES);
        } else if (entry->fts_info == FTS_F && (text_ends_with(entry->fts_name, ".elf") ||
                                                text_ends_with(entry->fts_name, ".code"))) {
            result = try_build(opener, entry->fts_path, &found);
        }
    }
    fts_close(walk);
    return result != RCPSIM_OK || found
               ? result
               : BAD_ARGUMENT(opener->error,
                              "%s: it has no .elf or .code file of microcode that is in the "
                              "input's memory",
                              path);
}

/* An armips symbol file or listing holds no code, so it describes whatever runs first. */
static rcpsim_result_t attach_armips_files(opener_t *opener)
{
    rcpsim_job_t *job = opener->job;
    rcpsim_ucode_files_t files = opener->ucode_files;
    files.code = files.symbols ? files.symbols : files.listing;
    bool is_task = job->kind == RCPSIM_JOB_TASK;
    uint32_t text = is_task ? physical_address(job->task.ucode) : RCPSIM_IMEM;
    if (is_task && text >= RCPSIM_RDRAM_SIZE) {
        return BAD_ARGUMENT(opener->error, "%s: the task's microcode is outside RDRAM", files.code);
    }
    uint32_t size =
        is_task ? MIN(MOST_TEXT_BYTES, RCPSIM_RDRAM_SIZE - text) & ~3U : RCPSIM_SP_MEMORY_SIZE;
    const rcpsim_ucode_t *ucode;
    TRY(job_open_ucode(opener, &files,
                       &(file_t){files.code, memory_at(job->memory, text, size), size}, 0, &ucode));
    if (!is_task && rcpsim_ucode_text_pc(ucode) != 0) {
        /* Now that the files have said where the code starts, take it from there. */
        uint32_t pc = rcpsim_ucode_text_pc(ucode);
        file_t code = {files.code, memory_at(job->memory, text + pc, size - pc), size - pc};
        TRY(job_open_ucode(opener, &files, &code, pc, &ucode));
    }
    return rcpsim_symbols_add(job->symbols, ucode, is_task ? text : RCPSIM_NO_ORIGIN,
                              opener->error);
}

rcpsim_result_t job_attach_symbols(opener_t *opener)
{
    for (size_t i = 0; i < opener->symbol_files.count; i++) {
        TRY(attach_build(opener, opener->symbol_files.items[i]));
    }
    for (size_t i = 0; i < opener->folders.count; i++) {
        TRY(attach_folder(opener, opener->folders.items[i]));
    }
    const rcpsim_ucode_files_t *files = &opener->ucode_files;
    return !files->code && (files->symbols || files->listing) ? attach_armips_files(opener)
                                                              : RCPSIM_OK;
}

/* Names the code at `text`, if it is a bundled microcode that has no names yet. */
static rcpsim_result_t attach_bundled_at(opener_t *opener, uint32_t text)
{
    rcpsim_job_t *job = opener->job;
    const char *name;
    for (size_t i = 0; !job_has_names_at(job, text) && (name = rcpsim_ucode_bundled_name(i)); i++) {
        const rcpsim_ucode_t *ucode;
        TRY(job_open_ucode(opener, &(rcpsim_ucode_files_t){.code = name}, NULL, 0, &ucode));
        if (!lies_at(job->memory, ucode->text, ucode->text_size, text)) {
            rcpsim_ucode_close(job->ucodes[--job->ucode_count]);
            continue;
        }
        TRY(rcpsim_symbols_add(job->symbols, ucode, text, opener->error));
        if (text == physical_address(job->task.ucode)) {
            job->info = ucode->info;
        }
    }
    return RCPSIM_OK;
}

rcpsim_result_t job_attach_all_bundled(opener_t *opener)
{
    bool found = false;
    const char *name;
    for (size_t i = 0; (name = rcpsim_ucode_bundled_name(i)); i++) {
        TRY(try_build(opener, name, &found));
    }
    return RCPSIM_OK;
}

rcpsim_result_t job_attach_bundled(opener_t *opener, const rcpsim_task_t *task)
{
    TRY(attach_bundled_at(opener, physical_address(task->ucode)));
    return attach_bundled_at(opener, physical_address(task->ucode_boot));
}

rcpsim_result_t job_attach_loaded(opener_t *opener)
{
    const rcpsim_job_t *job = opener->job;
    for (ucode_load_t load = {0}; ucode_load_next(job->memory, &load); load.address += 8) {
        if (load.info.bundled) {
            TRY(attach_bundled_at(opener, load.text));
        }
    }
    return RCPSIM_OK;
}
