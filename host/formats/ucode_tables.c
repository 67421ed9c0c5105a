/* The sections, functions and source lines of one microcode. */
#include "host/formats/text.h"
#include "host/formats/ucode.h"

#include <limits.h>
#include <string.h>
#include <sys/param.h>

rcpsim_result_t ucode_add_section(rcpsim_ucode_t *ucode, const char *name, ucode_section_t section,
                                  rcpsim_error_t *error)
{
    const char *path = ucode->path ? ucode->path : ucode->name;
    if (ucode->section_count == COUNT_OF(ucode->sections)) {
        return OVER_LIMIT(error, "%s: more than %d overlays", path, LIMIT_OVERLAYS);
    }
    if (section.address % 4 || section.offset % 4) {
        return BAD_FORMAT(error, "%s: the code at 0x%x is not aligned to 4 bytes", path,
                          section.address);
    }
    if (section.size > RCPSIM_SP_MEMORY_SIZE - (section.address & UCODE_PC_MASK)) {
        return BAD_FORMAT(error, "%s: 0x%x bytes of code from 0x%x on do not fit in IMEM", path,
                          section.size, section.address);
    }
    section.size &= ~3U;
    section.name = name ? text_copy(name, LIMIT_NAME_BYTES) : NULL;
    if (name && !section.name) {
        return NO_MEMORY(error);
    }
    ucode->sections[ucode->section_count++] = section;
    return RCPSIM_OK;
}

const ucode_section_t *ucode_section_at(const rcpsim_ucode_t *ucode, uint32_t offset)
{
    for (uint32_t i = 0; i < ucode->section_count; i++) {
        if (offset - ucode->sections[i].offset < ucode->sections[i].size) {
            return &ucode->sections[i];
        }
    }
    return NULL;
}

/* The index of a source file, added if new; LIMIT_SOURCE_FILES if it cannot be. */
static uint32_t source_index(rcpsim_ucode_t *ucode, const char *file, const char *folder)
{
    ucode_source_t source = {.name = text_copy(file, PATH_MAX)};
    if (!source.name) {
        return LIMIT_SOURCE_FILES;
    }
    uint32_t index = 0;
    while (index < ucode->source_count && strcmp(ucode->sources[index].name, source.name) != 0) {
        index++;
    }
    if (index < ucode->source_count || index == LIMIT_SOURCE_FILES) {
        free(source.name);
        return index;
    }
    if (!array_grow(&ucode->sources, index, sizeof source)) {
        free(source.name);
        return LIMIT_SOURCE_FILES;
    }
    source.folder = folder ? strndup(folder, PATH_MAX) : NULL;
    ucode->sources[ucode->source_count++] = source;
    return index;
}

bool ucode_set_line(rcpsim_ucode_t *ucode, uint32_t offset, uint32_t end, const char *file,
                    const char *folder, uint32_t line)
{
    if (!ucode->lines) {
        ucode->lines = calloc(ucode->text_size / 4 + 1, sizeof *ucode->lines);
    }
    uint32_t index = source_index(ucode, file, folder);
    if (!ucode->lines || index == LIMIT_SOURCE_FILES) {
        return false;
    }
    for (; offset < MIN(end, ucode->text_size); offset += 4) {
        ucode->lines[offset / 4] = (ucode_line_t){line, index};
    }
    return true;
}

/* A label starts a function unless it is local, or lies inside a function of known size. */
rcpsim_result_t ucode_finish_names(rcpsim_ucode_t *ucode, rcpsim_error_t *error)
{
    names_sort(&ucode->labels);
    names_sort(&ucode->dmem);
    names_index(&ucode->constants);
    uint32_t taken_until = 0;
    for (size_t i = 0; i < ucode->labels.count; i++) {
        const name_t *label = &ucode->labels.items[i];
        const ucode_section_t *section = ucode_section_at(ucode, label->value);
        bool best = i + 1 == ucode->labels.count || label[1].value != label->value;
        bool inner = name_is_local(label->name) || label->value < taken_until;
        if (!section || !best || (inner && !label->function)) {
            continue;
        }
        uint32_t size = section->offset + section->size - label->value;
        if (label->function && label->size) {
            size = MIN(size, label->size);
            taken_until = label->value + size;
        }
        TRY(names_add(&ucode->functions, label->name, label->value, size, true, ucode->name,
                      error));
    }
    return RCPSIM_OK;
}

static void read_names(rcpsim_ucode_t *ucode)
{
    /* Only bundled files are read this late, so nothing but memory can fail. */
    if (ucode_read_elf_names(ucode, NULL) == RCPSIM_OK) {
        ucode_finish_names(ucode, NULL);
    }
}

static void read_once(const rcpsim_ucode_t *shared, const _Atomic bool *done,
                      void (*read)(rcpsim_ucode_t *))
{
    if (*done) {
        return;
    }
    rcpsim_ucode_t *ucode = (rcpsim_ucode_t *)shared;
    pthread_mutex_lock(&ucode->lock);
    if (!*done && ucode->elf.handle) {
        read(ucode);
    }
    *(_Atomic bool *)done = true;
    pthread_mutex_unlock(&ucode->lock);
}

const rcpsim_ucode_t *ucode_with_names(const rcpsim_ucode_t *ucode)
{
    read_once(ucode, &ucode->has_names, read_names);
    return ucode;
}

const rcpsim_ucode_t *ucode_with_lines(const rcpsim_ucode_t *ucode)
{
    read_once(ucode, &ucode->has_lines, ucode_read_dwarf_lines);
    return ucode;
}
