/* Writing a build again with other code of the same size. */
#include "host/formats/text.h"
#include "host/formats/ucode.h"

#include <rcpsim/file.h>
#include <rcpsim/isa.h>
#include <rcpsim/util/bytes.h>
#include <rcpsim/util/map.h>

#include <elf.h>
#include <string.h>
#include <sys/stat.h>

static rcpsim_result_t write_elf(const rcpsim_ucode_t *ucode, const uint8_t *text, const char *path,
                                 rcpsim_error_t *error)
{
    const elf_file_t *elf = &ucode->elf;
    uint8_t *bytes = malloc(elf->file.size);
    if (!bytes) {
        return NO_MEMORY(error);
    }
    memcpy(bytes, elf->file.bytes, elf->file.size);
    for (const ucode_section_t *section = ucode->sections;
         section < ucode->sections + ucode->section_count; section++) {
        GElf_Shdr header = elf_file_section(elf, section->elf_index).header;
        uint32_t within = elf->header.e_type == ET_REL ? 0 : section->address - header.sh_addr;
        memcpy(bytes + header.sh_offset + within, text + section->offset, section->size);
    }
    /* The line table would now name the wrong lines. */
    for (size_t i = 1; i < elf->section_count && memcmp(text, ucode->text, ucode->text_size) != 0;
         i++) {
        size_t type = elf->header.e_shoff + i * sizeof(Elf32_Shdr) + offsetof(Elf32_Shdr, sh_type);
        if (strstr(elf_file_section(elf, i).name, "debug_") && type + 4 <= elf->file.size) {
            store_be32(bytes + type, SHT_NOBITS);
        }
    }
    rcpsim_result_t result = rcpsim_file_write(path, bytes, elf->file.size, error);
    free(bytes);
    return result;
}

/* Overlays share addresses, so a word is known in a listing by its source line too. */
static uint64_t listing_key(uint32_t address, uint32_t line)
{
    return (uint64_t)address << 32 | line;
}

static void print_listing_line(FILE *out, const rcpsim_ucode_t *ucode, const uint8_t *text,
                               const uint32_t *origins, const map_t *changed, const char *line)
{
    char *rest;
    uint32_t address = (uint32_t)strtoul(line, &rest, 16), word;
    const char *number = strrchr(line, ' '), *statement = rest + strspn(rest, " \t");
    bool is_instruction = *statement != '.' && statement[strcspn(statement, ": ")] != ':';
    if (!is_instruction || !number ||
        !map_get(changed, listing_key(address, (uint32_t)strtoul(number, NULL, 10)), &word)) {
        fprintf(out, "%s\n", line);
        return;
    }
    char instruction[RCPSIM_RSP_TEXT_SIZE];
    rcpsim_rsp_disassemble(load_be32(text + 4 * word), address, instruction);
    ucode_line_t from = ucode->lines[origins[word]];
    fprintf(out, "%08X    %-57s ; %s line %u\n", address, instruction,
            ucode->sources[from.file].name, from.line);
}

/* Each instruction keeps the source line that it had. */
static rcpsim_result_t write_listing(const rcpsim_ucode_t *ucode, const uint8_t *text,
                                     const uint32_t *origins, const file_t *old, const char *path,
                                     rcpsim_error_t *error)
{
    map_t changed = {0};
    text_t lines = {0};
    rcpsim_output_t output = {0};
    rcpsim_result_t result = text_split(&lines, old, error);
    for (uint32_t at = 0; result == RCPSIM_OK && ucode->lines && at < ucode->text_size; at += 4) {
        const ucode_section_t *section = ucode_section_at(ucode, at);
        if (section && (origins[at / 4] != at / 4 || memcmp(text + at, ucode->text + at, 4) != 0) &&
            !map_put(
                &changed,
                listing_key(section->address + at - section->offset, ucode->lines[at / 4].line),
                at / 4)) {
            result = NO_MEMORY(error);
        }
    }
    result = result == RCPSIM_OK ? rcpsim_output_open(&output, path, error) : result;
    for (uint32_t i = 0; result == RCPSIM_OK && i < lines.count; i++) {
        print_listing_line(output.stream, ucode, text, origins, &changed, lines.lines[i]);
    }
    result = result == RCPSIM_OK ? rcpsim_output_commit(&output, error) : result;
    text_free(&lines);
    free(changed.slots);
    return result;
}

static rcpsim_result_t write_side_file(const rcpsim_ucode_t *ucode, const uint8_t *text,
                                       const uint32_t *origins, ucode_side_t side,
                                       const char *code_path, rcpsim_error_t *error)
{
    file_set_t files = {0};
    file_t old;
    char *path = ucode_side_path(code_path, side);
    rcpsim_result_t result =
        path ? file_set_read(&files, ucode->side_paths[side], LIMIT_UNPACKED_BYTES, &old, error)
             : NO_MEMORY(error);
    struct stat from, to;
    if (result == RCPSIM_OK && stat(path, &to) == 0 && stat(ucode->side_paths[side], &from) == 0 &&
        from.st_dev == to.st_dev && from.st_ino == to.st_ino) {
        result = BAD_ARGUMENT(error, "%s: it is the old build's, so give the new one another name",
                              path);
    }
    if (result == RCPSIM_OK) {
        result = side == SIDE_LISTING ? write_listing(ucode, text, origins, &old, path, error)
                                      : rcpsim_file_write(path, old.bytes, old.size, error);
    }
    file_set_free(&files);
    free(path);
    return result;
}

rcpsim_result_t rcpsim_ucode_write(const rcpsim_ucode_t *ucode, const uint8_t *text,
                                   const uint32_t *origins, const char *path, rcpsim_error_t *error)
{
    if (ucode->elf.handle) {
        return write_elf(ucode, text, path, error);
    }
    for (ucode_side_t side = 0; text_ends_with(path, ".code") && side < SIDE_COUNT; side++) {
        if (ucode->side_paths[side]) {
            TRY(write_side_file(ucode, text, origins, side, path, error));
        }
    }
    return rcpsim_file_write(path, text, ucode->text_size, error);
}
