/* Microcode in ELF files: linked ones, and objects in the SDK's layout. */
#include "host/formats/text.h"
#include "host/formats/ucode.h"

#include <string.h>
#include <sys/param.h>

enum { IMEM_BIT = 0x1000, OFFSET_MASK = 0xFFF };

static bool is_loaded(const elf_section_t *section)
{
    return section->header.sh_type == SHT_PROGBITS && (section->header.sh_flags & SHF_ALLOC) &&
           section->header.sh_size > 0;
}

static bool is_code(const elf_section_t *section)
{
    return (section->header.sh_flags & SHF_EXECINSTR) || (section->header.sh_addr & IMEM_BIT);
}

static rcpsim_result_t copy_data(rcpsim_ucode_t *ucode, const elf_section_t *section,
                                 rcpsim_error_t *error)
{
    uint32_t offset = section->header.sh_addr & OFFSET_MASK;
    if (section->header.sh_size > sizeof ucode->data - offset) {
        return BAD_FORMAT(error, "%s: section %s does not fit in DMEM", ucode->elf.file.path,
                          section->name);
    }
    uint32_t end = offset + (uint32_t)section->header.sh_size;
    memcpy(ucode->data + offset, section->bytes, end - offset);
    if (end > ucode->data_size) {
        ucode->data_size = end;
    }
    return RCPSIM_OK;
}

static rcpsim_result_t make_text(rcpsim_ucode_t *ucode, uint64_t size, rcpsim_error_t *error)
{
    if (size < 4) {
        return BAD_FORMAT(error, "%s: the ELF file holds no RSP code", ucode->elf.file.path);
    }
    if (size > LIMIT_UCODE_TEXT_BYTES) {
        return OVER_LIMIT(error, "%s: the code spans more than %d KiB of load addresses",
                          ucode->elf.file.path, LIMIT_UCODE_TEXT_BYTES >> 10);
    }
    ucode->text_size = round_up((uint32_t)size, 4);
    ucode->text = calloc(ucode->text_size, 1);
    return ucode->text ? RCPSIM_OK : NO_MEMORY(error);
}

static int compare_offsets(const void *left, const void *right)
{
    const ucode_section_t *a = left;
    const ucode_section_t *b = right;
    return (a->offset > b->offset) - (a->offset < b->offset);
}

/* Turns the sections' load addresses into offsets in one image, and fills it. */
static rcpsim_result_t lay_out_text(rcpsim_ucode_t *ucode, rcpsim_error_t *error)
{
    ucode_section_t *sections = ucode->sections;
    qsort(sections, ucode->section_count, sizeof *sections, compare_offsets);
    uint32_t base = sections[0].offset;
    uint64_t end = 0;
    for (uint32_t i = 0; i < ucode->section_count; i++) {
        sections[i].offset -= base;
        if (sections[i].offset < end) {
            return BAD_FORMAT(error, "%s: sections %s and %s overlap in their load addresses",
                              ucode->elf.file.path, sections[i - 1].name, sections[i].name);
        }
        end = (uint64_t)sections[i].offset + sections[i].size;
    }
    TRY(make_text(ucode, end, error));
    for (uint32_t i = 0; i < ucode->section_count; i++) {
        memcpy(ucode->text + sections[i].offset,
               elf_file_section(&ucode->elf, sections[i].elf_index).bytes, sections[i].size);
    }
    free(sections[0].name);
    sections[0].name = NULL;
    return RCPSIM_OK;
}

static rcpsim_result_t read_linked(rcpsim_ucode_t *ucode, rcpsim_error_t *error)
{
    const elf_file_t *elf = &ucode->elf;
    for (size_t i = 1; i < elf->section_count; i++) {
        elf_section_t section = elf_file_section(elf, i);
        if (!is_loaded(&section)) {
            continue;
        }
        uint32_t address = (uint32_t)section.header.sh_addr;
        if (address >> 30 == 2 && physical_address(address) < RCPSIM_RDRAM_SIZE) {
            return BAD_FORMAT(error, "%s: this is a program for the CPU, not microcode",
                              elf->file.path);
        }
        if (!is_code(&section)) {
            TRY(copy_data(ucode, &section, error));
            continue;
        }
        ucode_section_t code = {
            .offset = elf_file_load_address(elf, &section),
            .size = (uint32_t)section.header.sh_size,
            .address = address,
            .elf_index = i,
        };
        TRY(ucode_add_section(ucode, section.name + (section.name[0] == '.'), code, error));
    }
    TRY(lay_out_text(ucode, error));
    uint32_t entry = (uint32_t)elf->header.e_entry;
    bool in_main = entry - ucode->sections[0].address < ucode->sections[0].size;
    ucode->entry = (in_main ? entry : ucode->sections[0].address) & UCODE_PC_MASK;
    return RCPSIM_OK;
}

static rcpsim_result_t notice_boot_code(void *user, const char *name, const GElf_Sym *symbol,
                                        rcpsim_error_t *error)
{
    (void)symbol;
    (void)error;
    if (strcmp(name, "rspbootTextStart") == 0) {
        *(uint32_t *)user = 0;
    }
    return RCPSIM_OK;
}

static rcpsim_result_t read_object(rcpsim_ucode_t *ucode, uint32_t pc, rcpsim_error_t *error)
{
    const elf_file_t *elf = &ucode->elf;
    for (size_t i = 1; i < elf->section_count; i++) {
        elf_section_t section = elf_file_section(elf, i);
        uint32_t type = section.header.sh_type;
        if ((type == SHT_REL || type == SHT_RELA) && section.header.sh_size > 0 &&
            (text_ends_with(section.name, ".text") || text_ends_with(section.name, ".data"))) {
            return BAD_FORMAT(error, "%s: the object has relocations, so link it first",
                              elf->file.path);
        }
    }
    size_t text_index = 0;
    for (size_t i = 1; i < elf->section_count; i++) {
        elf_section_t section = elf_file_section(elf, i);
        uint32_t type = section.header.sh_type;
        if (type == SHT_PROGBITS && strcmp(section.name, ".text") == 0) {
            text_index = i;
        } else if (type == SHT_PROGBITS && strcmp(section.name, ".data") == 0) {
            TRY(copy_data(ucode, &section, error));
        }
    }
    elf_section_t text = elf_file_section(elf, text_index);
    TRY(make_text(ucode, text.header.sh_size, error));
    memcpy(ucode->text, text.bytes, text.header.sh_size);
    TRY(elf_file_symbols(elf, notice_boot_code, &pc, error));
    ucode->entry = pc;
    ucode_section_t main_text = {
        .size = MIN(ucode->text_size, RCPSIM_SP_MEMORY_SIZE - pc),
        .address = RCPSIM_IMEM + pc,
        .elf_index = text_index,
    };
    return ucode_add_section(ucode, NULL, main_text, error);
}

rcpsim_result_t ucode_read_elf(rcpsim_ucode_t *ucode, const file_t *file, uint32_t pc,
                               rcpsim_error_t *error)
{
    TRY(elf_file_open(&ucode->elf, file, error));
    return ucode->elf.header.e_type == ET_REL ? read_object(ucode, pc, error)
                                              : read_linked(ucode, error);
}

/* The edges of an SDK object, and the mark that our link script leaves after the main text. */
static bool is_linker_mark(const char *name)
{
    return text_ends_with(name, "TextStart") || text_ends_with(name, "TextEnd") ||
           text_ends_with(name, "DataStart") || text_ends_with(name, "DataEnd") ||
           strcmp(name, "overlay_start") == 0;
}

static rcpsim_result_t add_symbol(void *user, const char *name, const GElf_Sym *symbol,
                                  rcpsim_error_t *error)
{
    rcpsim_ucode_t *ucode = user;
    const elf_file_t *elf = &ucode->elf;
    uint32_t value = (uint32_t)symbol->st_value;
    uint32_t size = (uint32_t)symbol->st_size;
    if (symbol->st_shndx == SHN_ABS) {
        return names_add(&ucode->constants, name, value, 0, false, elf->file.path, error);
    }
    if (symbol->st_shndx >= elf->section_count || is_linker_mark(name)) {
        return RCPSIM_OK;
    }
    for (uint32_t i = 0; i < ucode->section_count; i++) {
        const ucode_section_t *section = &ucode->sections[i];
        uint32_t offset = elf->header.e_type == ET_REL ? value : value - section->address;
        /* A label at the very end belongs to nothing, unless nothing follows. */
        bool inside =
            offset < section->size || (offset == section->size && ucode->section_count == 1);
        if (section->elf_index == symbol->st_shndx && inside) {
            return names_add(&ucode->labels, name, section->offset + offset, size,
                             GELF_ST_TYPE(symbol->st_info) == STT_FUNC, elf->file.path, error);
        }
    }
    elf_section_t home = elf_file_section(elf, symbol->st_shndx);
    uint32_t offset = (home.header.sh_addr & OFFSET_MASK) + value - (uint32_t)home.header.sh_addr;
    if (!is_code(&home) && (home.header.sh_flags & SHF_ALLOC) && offset < RCPSIM_SP_MEMORY_SIZE) {
        return names_add(&ucode->dmem, name, offset, size, false, elf->file.path, error);
    }
    return RCPSIM_OK;
}

rcpsim_result_t ucode_read_elf_names(rcpsim_ucode_t *ucode, rcpsim_error_t *error)
{
    return elf_file_symbols(&ucode->elf, add_symbol, ucode, error);
}
