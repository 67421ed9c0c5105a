#include "host/formats/elf_file.h"

#include <pthread.h>
#include <string.h>

bool elf_file_recognise(const file_t *file)
{
    return file->size >= SELFMAG && memcmp(file->bytes, ELFMAG, SELFMAG) == 0;
}

static rcpsim_result_t damaged(const elf_file_t *elf, rcpsim_error_t *error)
{
    return BAD_FORMAT(error, "%s: the ELF file is truncated or damaged", elf->file.path);
}

static rcpsim_result_t check_sections(elf_file_t *elf, rcpsim_error_t *error)
{
    if (elf->header.e_shoff == 0) {
        return BAD_FORMAT(error, "%s: the ELF file has no sections", elf->file.path);
    }
    if (elf_getshdrnum(elf->handle, &elf->section_count) != 0 || elf->section_count == 0 ||
        elf_getshdrstrndx(elf->handle, &elf->section_names) != 0) {
        return damaged(elf, error);
    }
    if (elf->section_count > LIMIT_ELF_SECTIONS || elf->header.e_phnum > LIMIT_ELF_SECTIONS) {
        return OVER_LIMIT(error, "%s: more than %d sections", elf->file.path, LIMIT_ELF_SECTIONS);
    }
    for (size_t i = 1; i < elf->section_count; i++) {
        GElf_Shdr header;
        if (!gelf_getshdr(elf_getscn(elf->handle, i), &header)) {
            return damaged(elf, error);
        }
        if (header.sh_type != SHT_NOBITS && (header.sh_offset > elf->file.size ||
                                             header.sh_size > elf->file.size - header.sh_offset)) {
            return damaged(elf, error);
        }
        /* libelf would inflate these to whatever size they claim. */
        if ((header.sh_flags & SHF_COMPRESSED) &&
            (header.sh_type != SHT_PROGBITS || (header.sh_flags & SHF_ALLOC))) {
            return damaged(elf, error);
        }
    }
    return RCPSIM_OK;
}

static void start_libelf(void)
{
    elf_version(EV_CURRENT);
}

rcpsim_result_t elf_file_open(elf_file_t *elf, const file_t *file, rcpsim_error_t *error)
{
    static pthread_once_t started = PTHREAD_ONCE_INIT;
    *elf = (elf_file_t){.file = *file};
    if (file->size < sizeof(Elf32_Ehdr)) {
        return damaged(elf, error);
    }
    if (file->bytes[EI_DATA] != ELFDATA2MSB) {
        return BAD_FORMAT(error, "%s: the ELF file is little-endian, and must be big-endian MIPS",
                          file->path);
    }
    pthread_once(&started, start_libelf);
    /* libelf writes to the image only when asked to change the file. */
    elf->handle = elf_memory((char *)file->bytes, file->size);
    if (!elf->handle || !gelf_getehdr(elf->handle, &elf->header)) {
        return damaged(elf, error);
    }
    if (elf->header.e_machine != EM_MIPS) {
        return BAD_FORMAT(error, "%s: the ELF file is for another processor than MIPS", file->path);
    }
    return check_sections(elf, error);
}

void elf_file_close(elf_file_t *elf)
{
    elf_end(elf->handle);
    elf->handle = NULL;
}

elf_section_t elf_file_section(const elf_file_t *elf, size_t index)
{
    elf_section_t section = {.name = ""};
    if (index == 0 || !gelf_getshdr(elf_getscn(elf->handle, index), &section.header)) {
        return section;
    }
    const char *name = elf_strptr(elf->handle, elf->section_names, section.header.sh_name);
    section.name = name ? name : "";
    if (section.header.sh_type != SHT_NOBITS) {
        section.bytes = elf->file.bytes + section.header.sh_offset;
    }
    return section;
}

uint32_t elf_file_load_address(const elf_file_t *elf, const elf_section_t *section)
{
    uint64_t offset = section->header.sh_offset;
    GElf_Phdr segment;
    for (int i = 0; i < elf->header.e_phnum && gelf_getphdr(elf->handle, i, &segment); i++) {
        if (segment.p_type == PT_LOAD && offset >= segment.p_offset &&
            offset - segment.p_offset < segment.p_filesz) {
            return (uint32_t)(segment.p_paddr + offset - segment.p_offset);
        }
    }
    return (uint32_t)section->header.sh_addr;
}

rcpsim_result_t elf_file_symbols(const elf_file_t *elf, elf_symbol_visitor_t *visit, void *user,
                                 rcpsim_error_t *error)
{
    size_t index = 1;
    while (index < elf->section_count &&
           elf_file_section(elf, index).header.sh_type != SHT_SYMTAB) {
        index++;
    }
    if (index == elf->section_count) {
        return RCPSIM_OK;
    }
    GElf_Shdr table = elf_file_section(elf, index).header;
    if (table.sh_size / gelf_fsize(elf->handle, ELF_T_SYM, 1, EV_CURRENT) > LIMIT_SYMBOLS) {
        return OVER_LIMIT(error, "%s: more than %d symbols", elf->file.path, LIMIT_SYMBOLS);
    }
    Elf_Data *data = elf_getdata(elf_getscn(elf->handle, index), NULL);
    if (!data) {
        return damaged(elf, error);
    }
    GElf_Sym symbol;
    for (int i = 1; gelf_getsym(data, i, &symbol); i++) {
        const char *name = elf_strptr(elf->handle, table.sh_link, symbol.st_name);
        if (name && *name && symbol.st_shndx != SHN_UNDEF &&
            GELF_ST_TYPE(symbol.st_info) <= STT_FUNC) {
            TRY(visit(user, name, &symbol, error));
        }
    }
    return RCPSIM_OK;
}
