/* A big-endian MIPS ELF file, checked and opened with libelf. */
#pragma once

#include "host/formats/file.h"

#include <gelf.h>

typedef struct {
    file_t file;
    Elf *handle;
    GElf_Ehdr header;
    size_t section_count, section_names;
} elf_file_t;

typedef struct {
    const char *name;
    GElf_Shdr header;
    const uint8_t *bytes; /* NULL for a section that takes no room in the file */
} elf_section_t;

typedef rcpsim_result_t elf_symbol_visitor_t(void *user, const char *name, const GElf_Sym *symbol,
                                             rcpsim_error_t *error);

bool elf_file_recognise(const file_t *file);
/* The file's bytes must outlive `elf`. Close it even after a failure. */
rcpsim_result_t elf_file_open(elf_file_t *elf, const file_t *file, rcpsim_error_t *error);
void elf_file_close(elf_file_t *elf);

/* Opening checked every section, so this cannot fail for an index under `section_count`. */
elf_section_t elf_file_section(const elf_file_t *elf, size_t index);
/* Where the program headers load a section; its own address if none does. */
uint32_t elf_file_load_address(const elf_file_t *elf, const elf_section_t *section);
/* Visits each defined symbol that names code, data or a constant. */
rcpsim_result_t elf_file_symbols(const elf_file_t *elf, elf_symbol_visitor_t *visit, void *user,
                                 rcpsim_error_t *error);
