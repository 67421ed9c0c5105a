/* Source lines from DWARF. A table that cannot be read costs only the lines. */
#include "host/formats/ucode.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <string.h>
#include <sys/param.h>

/* libdw inflates compressed sections to whatever size they claim, and follows links to other files
 * that the user never named. */
static bool is_safe_to_read(const elf_file_t *elf)
{
    uint64_t unpacked = 0;
    for (size_t i = 1; i < elf->section_count; i++) {
        elf_section_t section = elf_file_section(elf, i);
        if (strstr(section.name, ".zdebug") || strstr(section.name, ".gnu_debugaltlink")) {
            return false;
        }
        GElf_Chdr packing;
        if ((section.header.sh_flags & SHF_COMPRESSED) &&
            (!gelf_getchdr(elf_getscn(elf->handle, i), &packing) ||
             packing.ch_size > LIMIT_UNPACKED_BYTES ||
             (unpacked += packing.ch_size) > LIMIT_UNPACKED_BYTES)) {
            return false;
        }
    }
    return true;
}

/* The one section at `address`. Rows for overlays that share an address cannot be told apart. */
static const ucode_section_t *only_section_at(const rcpsim_ucode_t *ucode, uint32_t address)
{
    const ucode_section_t *found = NULL;
    for (uint32_t i = 0; i < ucode->section_count; i++) {
        if (address - ucode->sections[i].address < ucode->sections[i].size) {
            if (found) {
                return NULL;
            }
            found = &ucode->sections[i];
        }
    }
    return found;
}

static const char *without_folder(const char *file, const char *folder)
{
    size_t length = folder ? strlen(folder) : 0;
    if (length && strncmp(file, folder, length) == 0 && file[length] == '/') {
        return file + length + 1;
    }
    return file;
}

static void read_unit(rcpsim_ucode_t *ucode, Dwarf_Die *unit)
{
    Dwarf_Lines *rows;
    size_t count;
    if (dwarf_getsrclines(unit, &rows, &count) != 0) {
        return;
    }
    Dwarf_Attribute attribute;
    const char *folder = dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute));
    for (size_t i = 0; i + 1 < count; i++) {
        Dwarf_Line *row = dwarf_onesrcline(rows, i);
        const char *file = dwarf_linesrc(row, NULL, NULL);
        Dwarf_Addr start;
        Dwarf_Addr end;
        bool ends_sequence;
        int line;
        if (!file || dwarf_lineaddr(row, &start) != 0 || dwarf_lineno(row, &line) != 0 ||
            dwarf_lineaddr(dwarf_onesrcline(rows, i + 1), &end) != 0 ||
            dwarf_lineendsequence(row, &ends_sequence) != 0 || ends_sequence || line <= 0) {
            continue;
        }
        const ucode_section_t *section = only_section_at(ucode, (uint32_t)start);
        if (!section) {
            continue;
        }
        uint32_t first = (uint32_t)start - section->address;
        uint32_t last = MIN((uint32_t)end - section->address, section->size);
        if (!ucode_set_line(ucode, section->offset + first, section->offset + last,
                            without_folder(file, folder), folder, (uint32_t)line)) {
            return;
        }
    }
}

void ucode_read_dwarf_lines(rcpsim_ucode_t *ucode)
{
    /* An object's tables still need relocating. */
    if (ucode->elf.header.e_type == ET_REL || !is_safe_to_read(&ucode->elf)) {
        return;
    }
    Dwarf *dwarf = dwarf_begin_elf(ucode->elf.handle, DWARF_C_READ, NULL);
    if (!dwarf) {
        return;
    }
    Dwarf_Off offset = 0;
    Dwarf_Off next;
    size_t header_size;
    for (int units = 0; units < LIMIT_SOURCE_FILES &&
                        dwarf_nextcu(dwarf, offset, &next, &header_size, NULL, NULL, NULL) == 0;
         units++) {
        Dwarf_Die unit;
        if (dwarf_offdie(dwarf, offset + header_size, &unit)) {
            read_unit(ucode, &unit);
        }
        offset = next;
    }
    dwarf_end(dwarf);
}
