/* Opening microcode: which files make up a build, and which reader takes each. */
#include "host/formats/aliases.h"
#include "host/formats/bundled/bundled.h"
#include "host/formats/kind.h"
#include "host/formats/text.h"
#include "host/formats/ucode.h"

#include <rcpsim/util/array.h>

#include <stdio.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

const char *rcpsim_ucode_bundled_name(size_t index)
{
    static const char *const NAMES[] = {
        "s2dex",        "s2dex-debug",      "boot", "s2dex2", "s2dex2-xbus",
        "s2dex2-debug", "s2dex2-xbus-debug"};
    return index < COUNT_OF(NAMES) ? NAMES[index] : NULL;
}

char *ucode_side_path(const char *code, ucode_side_t side)
{
    static const char *const ENDINGS[SIDE_COUNT] = {"data", "sym", "tmp.s"};
    char *path;
    int stem = (int)(strlen(code) - strlen("code"));
    return asprintf(&path, "%.*s%s", stem, code, ENDINGS[side]) < 0 ? NULL : path;
}

static rcpsim_result_t find_side_files(rcpsim_ucode_t *ucode, const rcpsim_ucode_files_t *files,
                                       bool raw, rcpsim_error_t *error)
{
    const char *given[SIDE_COUNT] = {files->data, files->symbols, files->listing};
    for (int i = 0; i < SIDE_COUNT; i++) {
        char *path = NULL;
        if (given[i]) {
            path = strdup(given[i]);
        } else if (raw && text_ends_with(files->code, ".code")) {
            path = ucode_side_path(files->code, i);
            if (path && access(path, F_OK) != 0) {
                free(path);
                continue;
            }
        } else {
            continue;
        }
        if (!path) {
            return NO_MEMORY(error);
        }
        ucode->side_paths[i] = path;
    }
    return RCPSIM_OK;
}

static rcpsim_result_t read_raw_code(rcpsim_ucode_t *ucode, const file_t *file, uint32_t pc,
                                     rcpsim_error_t *error)
{
    ucode->text = malloc(file->size);
    if (!ucode->text) {
        return NO_MEMORY(error);
    }
    memcpy(ucode->text, file->bytes, file->size);
    ucode->text_size = (uint32_t)file->size;
    ucode->entry = pc;
    ucode_section_t main_text = {
        .size = MIN(ucode->text_size, RCPSIM_SP_MEMORY_SIZE - pc),
        .address = RCPSIM_SP_MEMORY_SIZE + pc,
    };
    return ucode_add_section(ucode, NULL, main_text, error);
}

static rcpsim_result_t read_raw_data(rcpsim_ucode_t *ucode, file_set_t *set, const char *path,
                                     rcpsim_error_t *error)
{
    file_t file;
    TRY(file_set_read(set, path, sizeof ucode->data, &file, error));
    memset(ucode->data, 0, sizeof ucode->data);
    memcpy(ucode->data, file.bytes, file.size);
    ucode->data_size = (uint32_t)file.size;
    return RCPSIM_OK;
}

/* Every libdragon overlay starts with a copy of the queue engine, and only the rest is swapped. */
static rcpsim_result_t split_queue_engine(rcpsim_ucode_t *ucode, rcpsim_error_t *error)
{
    const name_t *start = names_find(&ucode->labels, "_ovl_text_start", false);
    if (!start || !names_find(&ucode->dmem, "RSPQ_RDRAM_PTR", false) || ucode->section_count != 1) {
        return RCPSIM_OK;
    }
    ucode->info = (rcpsim_ucode_info_t){.family = RCPSIM_FAMILY_RSPQ};
    ucode_section_t *engine = &ucode->sections[0];
    if (start->value == 0 || start->value >= engine->size || start->value % 8) {
        return RCPSIM_OK;
    }
    ucode_section_t rest = *engine;
    rest.offset += start->value;
    rest.address += start->value;
    rest.size -= start->value;
    engine->size = start->value;
    return ucode_add_section(ucode, "overlay", rest, error);
}

static rcpsim_result_t read_user_files(rcpsim_ucode_t *ucode, file_set_t *set,
                                       const rcpsim_ucode_files_t *files, const file_t *code,
                                       uint32_t pc, rcpsim_error_t *error)
{
    ucode->path = strdup(files->code);
    const char *name = text_file_name(files->code);
    const char *ending = strrchr(name, '.');
    ucode->name = text_copy(name, ending && ending != name ? (size_t)(ending - name) : SIZE_MAX);
    if (!ucode->path || !ucode->name) {
        return NO_MEMORY(error);
    }

    file_t file = code ? *code : (file_t){0};
    ucode->is_in_memory = code != NULL;
    if (!code && access(ucode->path, F_OK) != 0 && !strpbrk(ucode->path, "/.")) {
        return FAIL(error, RCPSIM_ERROR_FILE,
                    "%s: no such file, and the bundled microcode is s2dex or s2dex-debug, "
                    "or s2dex2, s2dex2-xbus or s2dex2-debug",
                    ucode->path);
    }
    if (!code) {
        TRY(file_set_read(set, ucode->path, LIMIT_UNPACKED_BYTES, &file, error));
    }
    ucode->file_bytes = calloc(1, file.size + 1);
    if (!ucode->file_bytes) {
        return NO_MEMORY(error);
    }
    file = (file_t){ucode->path, memcpy(ucode->file_bytes, file.bytes, file.size), file.size};

    bool raw = code || !elf_file_recognise(&file);
    if (raw && !code) {
        TRY(kind_require_raw_code(&file, error));
    }
    TRY((raw ? read_raw_code : ucode_read_elf)(ucode, &file, pc, error));
    TRY(find_side_files(ucode, files, raw, error));
    char **sides = ucode->side_paths;
    if (sides[SIDE_DATA]) {
        TRY(read_raw_data(ucode, set, sides[SIDE_DATA], error));
    }
    ucode_identify(ucode->data, ucode->data_size, &ucode->info);
    if (sides[SIDE_SYMBOLS] || sides[SIDE_LISTING]) {
        TRY(ucode_read_armips(ucode, set, sides[SIDE_SYMBOLS], sides[SIDE_LISTING], error));
        ucode->has_lines = true;
    } else if (!raw) {
        TRY(ucode_read_elf_names(ucode, error));
        TRY(split_queue_engine(ucode, error));
    }
    ucode->has_names = true;
    return ucode_finish_names(ucode, error);
}

static rcpsim_result_t read_bundled(rcpsim_ucode_t *ucode, const char *name,
                                    const bundled_file_t *bundled, rcpsim_error_t *error)
{
    ucode->name = strdup(name);
    if (!ucode->name) {
        return NO_MEMORY(error);
    }
    TRY(ucode_read_elf(ucode, &(file_t){ucode->name, bundled->bytes, bundled->size}, 0, error));
    ucode_identify(ucode->data, ucode->data_size, &ucode->info);
    ucode->info.bundled = true;
    return RCPSIM_OK;
}

rcpsim_result_t ucode_open(file_set_t *set, const rcpsim_ucode_files_t *files, const file_t *code,
                           uint32_t pc, rcpsim_ucode_t **ucode, rcpsim_error_t *error)
{
    if (!files->code) {
        return BAD_ARGUMENT(error, "microcode needs a code file");
    }
    const bundled_file_t *bundled = code ? NULL : bundled_elf(files->code);
    if (bundled && (files->data || files->symbols || files->listing)) {
        return BAD_ARGUMENT(error, "%s is bundled, and takes no data or symbol files", files->code);
    }
    rcpsim_ucode_t *made = calloc(1, sizeof *made);
    if (!made) {
        return NO_MEMORY(error);
    }
    pthread_mutex_init(&made->lock, NULL);
    rcpsim_result_t result = bundled ? read_bundled(made, files->code, bundled, error)
                                     : read_user_files(made, set, files, code, pc, error);
    if (result != RCPSIM_OK) {
        rcpsim_ucode_close(made);
        return result;
    }
    *ucode = made;
    return RCPSIM_OK;
}

rcpsim_result_t rcpsim_ucode_open_files(const rcpsim_ucode_files_t *files, rcpsim_ucode_t **ucode,
                                        rcpsim_error_t *error)
{
    file_set_t set = {0};
    rcpsim_result_t result = ucode_open(&set, files, NULL, UCODE_TASK_PC, ucode, error);
    file_set_free(&set);
    return result;
}

rcpsim_result_t rcpsim_ucode_open(const char *name_or_path, rcpsim_ucode_t **ucode,
                                  rcpsim_error_t *error)
{
    return rcpsim_ucode_open_files(&(rcpsim_ucode_files_t){.code = name_or_path}, ucode, error);
}

void rcpsim_ucode_close(rcpsim_ucode_t *ucode)
{
    if (!ucode) {
        return;
    }
    elf_file_close(&ucode->elf);
    for (uint32_t i = 0; i < ucode->section_count; i++) {
        free(ucode->sections[i].name);
    }
    for (uint32_t i = 0; i < ucode->source_count; i++) {
        free(ucode->sources[i].name);
        free(ucode->sources[i].folder);
    }
    for (int i = 0; i < SIDE_COUNT; i++) {
        free(ucode->side_paths[i]);
    }
    names_free(&ucode->labels);
    names_free(&ucode->functions);
    names_free(&ucode->dmem);
    names_free(&ucode->constants);
    pthread_mutex_destroy(&ucode->lock);
    free(ucode->sources);
    aliases_free(ucode->aliases);
    free(ucode->lines);
    free(ucode->file_bytes);
    free(ucode->text);
    free(ucode->path);
    free(ucode->name);
    free(ucode);
}
