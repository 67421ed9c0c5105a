/* The input's files: telling each one's kind from its content, and reading it. */
#include "host/formats/archive.h"
#include "host/formats/capture_file.h"
#include "host/formats/image.h"
#include "host/formats/kind.h"
#include "host/formats/rdp_dump.h"
#include "host/formats/text.h"
#include "host/job/job.h"
#include "host/job/queue.h"
#include "host/job/rom.h"

#include <rcpsim/util/array.h>

#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

enum { LOOK_BYTES = 16 };

rcpsim_result_t job_open_ucode(opener_t *opener, const rcpsim_ucode_files_t *files,
                               const file_t *code, uint32_t pc, const rcpsim_ucode_t **ucode)
{
    rcpsim_job_t *job = opener->job;
    if (!array_grow(&job->ucodes, job->ucode_count, sizeof(rcpsim_ucode_t *))) {
        return NO_MEMORY(opener->error);
    }
    TRY(ucode_open(&job->files, files, code, pc, &job->ucodes[job->ucode_count], opener->error));
    *ucode = job->ucodes[job->ucode_count++];
    return RCPSIM_OK;
}

static rcpsim_result_t add_to_list(const opener_t *opener, path_list_t *list, const char *path)
{
    if (!array_grow(&list->items, list->count, sizeof path)) {
        return NO_MEMORY(opener->error);
    }
    list->items[list->count++] = path;
    return RCPSIM_OK;
}

static rcpsim_result_t set_once(const opener_t *opener, const char **slot, const char *path,
                                const char *kind)
{
    if (*slot) {
        return BAD_ARGUMENT(opener->error, "%s and %s are both %s: give only one", *slot, path,
                            kind);
    }
    *slot = path;
    return RCPSIM_OK;
}

static rcpsim_result_t read_byte_order(const opener_t *opener, byte_order_t *order)
{
    const char *name = opener->input->byte_order;
    *order = !name ? ORDER_UNKNOWN : strcasecmp(name, "swapped") == 0 ? ORDER_SWAPPED : ORDER_BIG;
    if (*order == ORDER_BIG && strcasecmp(name, "big") != 0) {
        return BAD_ARGUMENT(opener->error, "--byte-order %s: expected big or swapped", name);
    }
    return RCPSIM_OK;
}

static rcpsim_result_t read_capture(opener_t *opener, const file_t *file)
{
    rcpsim_job_t *job = opener->job;
    capture_state_t state;
    rcpsim_result_t result = capture_decode(file, job->memory, &state, opener->error);
    job->task = state.task;
    job->registers = state.registers;
    job->rdp = state.rdp;
    job->script = state.script;
    job->picture = state.picture;
    opener->has_capture = true;
    if (result != RCPSIM_OK || !job->rdp.size) {
        return result;
    }
    rcpsim_console_t *trial;
    TRY(rcpsim_console_open(NULL, &trial, opener->error));
    result = rcpsim_console_restore_rdp(trial, job->rdp.bytes, job->rdp.size, NULL);
    rcpsim_console_close(trial);
    return result == RCPSIM_OK
               ? result
               : BAD_FORMAT(opener->error, "%s: the capture's RDP state is damaged", file->path);
}

static rcpsim_result_t read_image(opener_t *opener, const file_t *file)
{
    rcpsim_job_t *job = opener->job;
    TRY(set_once(opener, &opener->image_path, file->path, "whole memories"));
    if (rom_recognise(file)) {
        return job_read_rom(opener, file);
    }
    if (state_recognise(file)) {
        return state_read(file, job->memory, opener->error);
    }
    if (capture_recognise(file)) {
        return read_capture(opener, file);
    }
    byte_order_t order;
    TRY(read_byte_order(opener, &order));
    return dump_read(file, order, job->memory, opener->error);
}

/* What a program's file holds is older than a dump of it, which therefore wins. */
static rcpsim_result_t read_program(opener_t *opener, const file_t *file, bool symbols_only)
{
    rcpsim_job_t *job = opener->job;
    memory_t *memory =
        !job->rom && (symbols_only || opener->image_path) ? memory_open() : job->memory;
    if (!memory) {
        return NO_MEMORY(opener->error);
    }
    rcpsim_result_t result = program_read(file, memory, &job->program, opener->error);
    if (memory != job->memory) {
        memory_close(memory);
    }
    opener->has_program |= !symbols_only;
    return result;
}

/* Closes the stream. */
static rcpsim_result_t read_rdp_dump(opener_t *opener, FILE *stream, const char *path)
{
    if (!stream) {
        return FAIL(opener->error, RCPSIM_ERROR_FILE, "%s: cannot read: %m", path);
    }
    rcpsim_result_t result = opener->job->dump
                                 ? BAD_ARGUMENT(opener->error, "%s: give only one RDP dump", path)
                                 : job_read_dump(opener, stream, path);
    fclose(stream);
    return result;
}

static rcpsim_result_t refuse(const opener_t *opener, const file_t *file)
{
    TRY(kind_refuse_unreadable(file, opener->error));
    return BAD_FORMAT(
        opener->error,
        "%s: not a ROM, capture, save state, ELF file, armips file or RDP dump, and at %zu "
        "bytes not an RDRAM dump of 4 or 8 MiB (for raw bytes use --load ADDR=FILE)",
        file->path, file->size);
}

static rcpsim_result_t read_by_kind(opener_t *opener, const file_t *file, bool packed,
                                    bool symbols_only)
{
    rcpsim_ucode_files_t *ucode = &opener->ucode_files;
    const char *path = file->path;
    if (program_recognise(file)) {
        return read_program(opener, file, symbols_only);
    }
    if (!packed && armips_recognise_symbols(file)) {
        return set_once(opener, &ucode->symbols, path, "armips symbol files");
    }
    if (!packed && armips_recognise_listing(file)) {
        return set_once(opener, &ucode->listing, path, "armips listings");
    }
    bool is_ucode = !packed && (elf_file_recognise(file) || text_ends_with(path, ".code"));
    if (symbols_only) {
        return is_ucode ? add_to_list(opener, &opener->symbol_files, path)
                        : set_once(opener, &ucode->symbols, path, "armips symbol files");
    }
    if (is_ucode) {
        return ucode->code ? add_to_list(opener, &opener->overlay_files, path)
                           : set_once(opener, &ucode->code, path, "microcode");
    }
    if (rdp_dump_recognise(file)) {
        return read_rdp_dump(opener, fmemopen((void *)file->bytes, file->size, "rb"), path);
    }
    if (rom_recognise(file) || state_recognise(file) || capture_recognise(file) ||
        dump_recognise(file)) {
        return read_image(opener, file);
    }
    if (!packed && text_ends_with(path, ".data")) {
        return set_once(opener, &ucode->data, path, "microcode data");
    }
    if (!packed && text_ends_with(path, ".sym")) {
        return set_once(opener, &ucode->symbols, path, "armips symbol files");
    }
    return refuse(opener, file);
}

/* The first bytes of a regular file; none of anything else, since looking would use a pipe up. */
static file_t look_into(const char *path, uint8_t start[LOOK_BYTES], size_t *whole_size)
{
    struct stat status;
    FILE *stream = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "rbe") : NULL;
    file_t file = {path, start, stream ? fread(start, 1, LOOK_BYTES, stream) : 0};
    *whole_size = stream ? (size_t)status.st_size : 0;
    if (stream) {
        fclose(stream);
    }
    return file;
}

bool rcpsim_file_holds_frame(const char *path)
{
    uint8_t start[LOOK_BYTES];
    file_t whole = {0};
    file_t file = look_into(path, start, &whole.size);
    return rom_recognise(&file) || capture_recognise(&file) || state_recognise(&file) ||
           archive_recognise(&file) || (!elf_file_recognise(&file) && dump_recognise(&whole));
}

static rcpsim_result_t read_file(opener_t *opener, const char *path, bool symbols_only)
{
    struct stat status;
    if (symbols_only && stat(path, &status) == 0 && S_ISDIR(status.st_mode)) {
        return add_to_list(opener, &opener->folders, path);
    }
    uint8_t start[LOOK_BYTES];
    size_t size;
    file_t file = look_into(path, start, &size);
    /* These run to gigabytes, so they are read as they are needed. */
    if (!symbols_only && rdp_dump_recognise(&file)) {
        TRY(file_set_note(&opener->job->files, path, opener->error));
        return read_rdp_dump(opener, fopen(path, "rbe"), path);
    }
    TRY(file_set_read(&opener->job->files, path, LIMIT_FILE_BYTES, &file, opener->error));
    uint8_t *unpacked = NULL;
    rcpsim_result_t result = RCPSIM_OK;
    if (archive_recognise(&file)) {
        result = archive_unpack(&file, &unpacked, &size, opener->error);
        file = (file_t){path, unpacked, size};
    }
    if (result == RCPSIM_OK) {
        result = read_by_kind(opener, &file, unpacked != NULL, symbols_only);
    }
    free(unpacked);
    return result;
}

rcpsim_result_t job_read_files(opener_t *opener)
{
    const rcpsim_input_t *input = opener->input;
    rcpsim_job_t *job = opener->job;
    for (size_t i = 0; i < input->files.count; i++) {
        TRY(read_file(opener, input->files.items[i], false));
    }
    for (size_t i = 0; i < input->symbols.count; i++) {
        TRY(read_file(opener, input->symbols.items[i], true));
    }
    for (size_t i = 0; i < input->overlay.count; i++) {
        TRY(add_to_list(opener, &opener->overlay_files, input->overlay.items[i]));
    }
    if (opener->ucode_files.data && !opener->ucode_files.code) {
        return BAD_ARGUMENT(opener->error, "%s: microcode data needs its code, from --ucode",
                            opener->ucode_files.data);
    }
    /* A dump fills all of RDRAM, and only a run can tell which parts matter. */
    if (opener->has_program && !opener->image_path) {
        for (uint32_t at = 0, size; region_next(&job->memory->loaded, &at, &size); at += size) {
            job_take(job, at, size);
        }
    }
    return RCPSIM_OK;
}

static rcpsim_result_t apply_load(rcpsim_job_t *job, const char *load, load_target_t target,
                                  rcpsim_error_t *error)
{
    const char *equals = strchr(load, '=');
    if (!equals || !equals[1]) {
        return BAD_ARGUMENT(error, "--load %s: expected ADDR=FILE", load);
    }
    const char *path = equals + 1;
    char where[2 * LIMIT_NAME_BYTES];
    snprintf(where, sizeof where, "%.*s", (int)(equals - load), load);
    uint32_t address;
    TRY(rcpsim_job_address(job, where, &address, error));
    if (!(target & (address < RCPSIM_DMEM ? LOAD_RDRAM : LOAD_RSP))) {
        return RCPSIM_OK;
    }
    address = queue_home_of(job->queue, NULL, where, address);
    file_t file;
    TRY(file_set_read(&job->files, path, RCPSIM_RDRAM_SIZE, &file, error));
    if (file.size == 0) {
        return BAD_FORMAT(error, "%s: the file is empty", path);
    }
    if (!memory_write(job->memory, address, file.bytes, file.size)) {
        return BAD_ARGUMENT(error, "%s: %zu bytes at 0x%x are out of range: " MEMORY_RANGES, path,
                            file.size, address);
    }
    job_take(job, address, (uint32_t)file.size);
    return RCPSIM_OK;
}

rcpsim_result_t job_apply_loads(opener_t *opener, load_target_t target)
{
    for (size_t i = 0; i < opener->input->load.count; i++) {
        TRY(apply_load(opener->job, opener->input->load.items[i], target, opener->error));
    }
    return RCPSIM_OK;
}
