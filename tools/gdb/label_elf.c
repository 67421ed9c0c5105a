#include "gdb/label_elf.h"

#include <elf.h>
#include <endian.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SECTION_NULL, SECTION_TEXT, SECTION_DATA, SECTION_SYMBOLS, SECTION_NAMES, SECTION_COUNT };

/* The one string table starts with the sections' names, each in 8 bytes after the empty one. */
static const char section_names[] = "\0.text\0\0\0.data\0\0\0.symtab\0.strtab";

typedef struct {
    Elf32_Ehdr header;
    Elf32_Shdr sections[SECTION_COUNT];
} front_t;

typedef struct {
    FILE *file, *names;
} elf_writer_t;

uint32_t label_elf_address(const rcpsim_symbols_t *symbols, uint32_t overlay)
{
    const rcpsim_overlay_t *own = rcpsim_symbols_overlay(symbols, overlay);
    uint32_t bank = 0;
    for (uint32_t i = 0; i < overlay; i++) {
        const rcpsim_overlay_t *other = rcpsim_symbols_overlay(symbols, i);
        if (own->pc < other->pc + other->size && other->pc < own->pc + own->size) {
            bank = overlay % 256;
        }
    }
    return RCPSIM_IMEM + (bank << 16) + own->pc;
}

static void add_symbol(const elf_writer_t *writer, const char *name, uint32_t address, bool code)
{
    Elf32_Sym symbol = {.st_name = htobe32(ftell(writer->names)),
                        .st_value = htobe32(address),
                        .st_info = ELF32_ST_INFO(STB_GLOBAL, code ? STT_NOTYPE : STT_OBJECT),
                        .st_shndx = htobe16(code ? SECTION_TEXT : SECTION_DATA)};
    fwrite(&symbol, sizeof symbol, 1, writer->file);
    fwrite(name, strlen(name) + 1, 1, writer->names);
}

static void add_symbols(const elf_writer_t *writer, const rcpsim_symbols_t *symbols)
{
    const rcpsim_overlay_t *overlay;
    for (uint32_t i = 0; (overlay = rcpsim_symbols_overlay(symbols, i)); i++) {
        for (uint32_t offset = 0; offset < overlay->size; offset += 4) {
            rcpsim_place_t place;
            rcpsim_symbols_locate_in(symbols, i, offset, &place);
            if (place.label && !place.label_offset) {
                add_symbol(writer, place.label, label_elf_address(symbols, i) + offset, true);
            }
        }
    }
    for (uint32_t offset = 0; offset < RCPSIM_SP_MEMORY_SIZE; offset++) {
        rcpsim_symbol_t symbol;
        if (rcpsim_symbols_at_dmem(symbols, offset, &symbol) && symbol.value == offset) {
            add_symbol(writer, symbol.name, RCPSIM_DMEM + offset, false);
        }
    }
}

static front_t make_front(uint32_t symbols_size, uint32_t names_size)
{
    front_t front = {.header = {.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS32,
                                            ELFDATA2MSB, EV_CURRENT},
                                .e_type = htobe16(ET_EXEC),
                                .e_machine = htobe16(EM_MIPS),
                                .e_version = htobe32(EV_CURRENT),
                                .e_entry = htobe32(RCPSIM_IMEM),
                                .e_shoff = htobe32(sizeof front.header),
                                .e_ehsize = htobe16(sizeof front.header),
                                .e_shentsize = htobe16(sizeof(Elf32_Shdr)),
                                .e_shnum = htobe16(SECTION_COUNT),
                                .e_shstrndx = htobe16(SECTION_NAMES)},
                     .sections = {
                         [SECTION_TEXT] = {.sh_type = SHT_NOBITS,
                                           .sh_flags = SHF_ALLOC | SHF_EXECINSTR,
                                           .sh_addr = RCPSIM_IMEM,
                                           .sh_size = 0xFF1000},
                         [SECTION_DATA] = {.sh_type = SHT_NOBITS,
                                           .sh_flags = SHF_ALLOC | SHF_WRITE,
                                           .sh_addr = RCPSIM_DMEM,
                                           .sh_size = RCPSIM_SP_MEMORY_SIZE},
                         [SECTION_SYMBOLS] = {.sh_type = SHT_SYMTAB,
                                              .sh_offset = sizeof front,
                                              .sh_size = symbols_size,
                                              .sh_link = SECTION_NAMES,
                                              .sh_info = 1,
                                              .sh_entsize = sizeof(Elf32_Sym)},
                         [SECTION_NAMES] = {.sh_type = SHT_STRTAB,
                                            .sh_offset = sizeof front + symbols_size,
                                            .sh_size = names_size},
                     }};
    for (uint32_t i = 1; i < SECTION_COUNT; i++) {
        uint32_t words[sizeof(Elf32_Shdr) / 4];
        front.sections[i].sh_name = 8 * i - 7;
        memcpy(words, &front.sections[i], sizeof words);
        for (size_t word = 0; word < sizeof words / 4; word++) {
            words[word] = htobe32(words[word]);
        }
        memcpy(&front.sections[i], words, sizeof words);
    }
    return front;
}

uint8_t *label_elf_make(const rcpsim_symbols_t *symbols, size_t *size)
{
    static const uint8_t blank[sizeof(front_t) + sizeof(Elf32_Sym)];
    char *file = NULL, *names = NULL;
    size_t names_size = 0;
    elf_writer_t writer = {open_memstream(&file, size), open_memstream(&names, &names_size)};
    bool made = writer.file && writer.names;
    if (made) {
        fwrite(blank, sizeof blank, 1, writer.file);
        fwrite(section_names, sizeof section_names, 1, writer.names);
        add_symbols(&writer, symbols);
    }
    made = writer.names && fclose(writer.names) == 0 && made &&
           fwrite(names, names_size, 1, writer.file) == 1;
    made = writer.file && fclose(writer.file) == 0 && made;
    free(names);
    if (!made) {
        free(file);
        return NULL;
    }
    front_t front = make_front(*size - names_size - sizeof(front_t), names_size);
    memcpy(file, &front, sizeof front);
    return (uint8_t *)file;
}
