#include "gdb/elf_writer.h"

#include <rcpsim/util/array.h>

#include <elf.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { SECTION_TEXT = 1, SECTION_DATA, SECTION_PARTS, SECTION_COUNT = SECTION_PARTS + PART_COUNT };
enum { SECTIONS_AT = sizeof(Elf32_Ehdr) + sizeof(Elf32_Phdr) };

/* The one string table starts with these. */
static const char *const section_names[SECTION_COUNT] = {"",
                                                         ".text",
                                                         ".data",
                                                         ".symtab",
                                                         ".strtab",
                                                         ".debug_abbrev",
                                                         ".debug_info",
                                                         ".debug_line",
                                                         ".debug_frame"};

void elf_put(FILE *stream, uint32_t value, int size)
{
    while (size-- > 0) {
        fputc((uint8_t)(value >> 8 * size), stream);
    }
}

/* LEB128 may be padded, so one length does for all. */
void elf_put_signed(FILE *stream, int64_t value)
{
    for (int shift = 0; shift <= 28; shift += 7) {
        fputc((int)((uint64_t)value >> shift & 0x7F) | (shift < 28 ? 0x80 : 0), stream);
    }
}

void elf_put_text(FILE *stream, const char *text)
{
    fwrite(text, strlen(text) + 1, 1, stream);
}

static void put_words(FILE *stream, const void *words, size_t size)
{
    for (size_t at = 0; at < size; at += 4) {
        uint32_t word;
        memcpy(&word, (const uint8_t *)words + at, sizeof word);
        elf_put(stream, word, 4);
    }
}

long elf_begin_length(FILE *stream)
{
    elf_put(stream, 0, 4);
    return ftell(stream);
}

long elf_begin_unit(FILE *stream)
{
    long start = elf_begin_length(stream);
    elf_put(stream, DWARF_VERSION, 2);
    ELF_PUT_BYTES(stream, 0, 0, 0, 0, 4); /* the only abbreviations; the size of an address */
    return start;
}

void elf_end_length(FILE *stream, long start)
{
    long end = ftell(stream);
    fseek(stream, start - 4, SEEK_SET);
    elf_put(stream, (uint32_t)(end - start), 4);
    fseek(stream, end, SEEK_SET);
}

bool elf_begin(elf_writer_t *writer)
{
    *writer = (elf_writer_t){0};
    for (elf_part_t i = 0; i < PART_COUNT; i++) {
        writer->parts[i].stream = open_memstream(&writer->parts[i].bytes, &writer->parts[i].size);
        if (!writer->parts[i].stream) {
            return false;
        }
    }
    put_words(writer->parts[PART_SYMBOLS].stream, &(Elf32_Sym){0}, sizeof(Elf32_Sym));
    for (size_t i = 0; i < COUNT_OF(section_names); i++) {
        elf_put_text(writer->parts[PART_NAMES].stream, section_names[i]);
    }
    return true;
}

void elf_add_symbol(elf_writer_t *writer, const char *name, uint32_t address, bool code)
{
    FILE *symbols = writer->parts[PART_SYMBOLS].stream, *names = writer->parts[PART_NAMES].stream;
    put_words(symbols, (const uint32_t[]){(uint32_t)ftell(names), address, 0}, 3 * sizeof address);
    elf_put(symbols, ELF32_ST_INFO(STB_GLOBAL, code ? STT_NOTYPE : STT_OBJECT) << 8, 2);
    elf_put(symbols, code ? SECTION_TEXT : SECTION_DATA, 2);
    elf_put_text(names, name);
}

static void put_header(FILE *file, elf_range_t text, elf_range_t data)
{
    static const uint8_t identity[EI_NIDENT] = {ELFMAG0,    ELFMAG1,     ELFMAG2,   ELFMAG3,
                                                ELFCLASS32, ELFDATA2MSB, EV_CURRENT};
    const uint32_t words[] = {ET_EXEC << 16 | EM_MIPS, EV_CURRENT,  text.address,
                              sizeof(Elf32_Ehdr),      SECTIONS_AT, 0};
    const uint32_t halves[] = {sizeof(Elf32_Ehdr), sizeof(Elf32_Phdr), 1,
                               sizeof(Elf32_Shdr), SECTION_COUNT,      SECTION_PARTS + PART_NAMES};
    fwrite(identity, sizeof identity, 1, file);
    put_words(file, words, sizeof words);
    for (size_t i = 0; i < COUNT_OF(halves); i++) {
        elf_put(file, halves[i], 2);
    }
    uint32_t start = MIN(text.address, data.address);
    Elf32_Phdr segment = {.p_type = PT_LOAD,
                          .p_vaddr = start,
                          .p_paddr = start,
                          .p_memsz =
                              MAX(text.address + text.size, data.address + data.size) - start,
                          .p_flags = PF_R | PF_W | PF_X};
    put_words(file, &segment, sizeof segment);
}

static void put_sections(FILE *file, const elf_writer_t *writer, elf_range_t text, elf_range_t data)
{
    Elf32_Shdr sections[SECTION_COUNT] = {
        [SECTION_TEXT] = {.sh_type = SHT_NOBITS,
                          .sh_flags = SHF_ALLOC | SHF_EXECINSTR,
                          .sh_addr = text.address,
                          .sh_size = text.size},
        [SECTION_DATA] = {.sh_type = SHT_NOBITS,
                          .sh_flags = SHF_ALLOC | SHF_WRITE,
                          .sh_addr = data.address,
                          .sh_size = data.size},
        [SECTION_PARTS + PART_SYMBOLS] = {.sh_type = SHT_SYMTAB,
                                          .sh_link = SECTION_PARTS + PART_NAMES,
                                          .sh_info = 1,
                                          .sh_entsize = sizeof(Elf32_Sym)},
        [SECTION_PARTS + PART_NAMES] = {.sh_type = SHT_STRTAB},
    };
    uint32_t offset = SECTIONS_AT + sizeof sections;
    for (elf_part_t i = 0; i < PART_COUNT; i++) {
        Elf32_Shdr *section = &sections[SECTION_PARTS + i];
        section->sh_type = section->sh_type ? section->sh_type : SHT_MIPS_DWARF;
        section->sh_offset = offset;
        section->sh_size = (uint32_t)writer->parts[i].size;
        offset += section->sh_size;
    }
    for (size_t i = 1; i < SECTION_COUNT; i++) {
        sections[i].sh_name = sections[i - 1].sh_name + (uint32_t)strlen(section_names[i - 1]) + 1;
    }
    put_words(file, sections, sizeof sections);
    for (elf_part_t i = 0; i < PART_COUNT; i++) {
        fwrite(writer->parts[i].bytes, writer->parts[i].size, 1, file);
    }
}

uint8_t *elf_finish(elf_writer_t *writer, elf_range_t text, elf_range_t data, size_t *size)
{
    bool whole = true;
    for (elf_part_t i = 0; i < PART_COUNT; i++) {
        whole = writer->parts[i].stream && fclose(writer->parts[i].stream) == 0 && whole;
    }
    char *bytes = NULL;
    FILE *file = whole ? open_memstream(&bytes, size) : NULL;
    if (file) {
        put_header(file, text, data);
        put_sections(file, writer, text, data);
        if (fclose(file) != 0) {
            free(bytes);
            bytes = NULL;
        }
    }
    for (elf_part_t i = 0; i < PART_COUNT; i++) {
        free(writer->parts[i].bytes);
    }
    return (uint8_t *)bytes;
}
