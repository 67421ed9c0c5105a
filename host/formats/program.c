/* A program for the console's CPU, as memory and symbols. */
#include "host/formats/elf_file.h"
#include "host/formats/image.h"

/* KSEG0 or KSEG1. Anything else is segmented data, or lies in the cartridge or the RSP. */
static bool is_in_rdram(uint32_t address)
{
    return address >> 30 == 2 && physical_address(address) < RCPSIM_RDRAM_SIZE;
}

/* What a linker's default script gives, when the program only carries display lists. */
static bool is_low_address(uint32_t address)
{
    return address >= MEMORY_SP_BYTES && address < RCPSIM_RDRAM_SIZE;
}

static bool is_loaded(const elf_section_t *section)
{
    uint32_t address = (uint32_t)section->header.sh_addr;
    return (section->header.sh_flags & SHF_ALLOC) && section->header.sh_size > 0 &&
           (section->header.sh_type == SHT_PROGBITS || section->header.sh_type == SHT_NOBITS) &&
           (is_in_rdram(address) || is_low_address(address));
}

bool program_recognise(const file_t *file)
{
    elf_file_t elf = {0};
    bool found = false;
    if (elf_file_recognise(file) && elf_file_open(&elf, file, NULL) == RCPSIM_OK &&
        elf.header.e_type == ET_EXEC) {
        /* Microcode's overlays may have low addresses too, but never all of its sections. */
        size_t others = 0;
        for (size_t i = 1; i < elf.section_count; i++) {
            elf_section_t section = elf_file_section(&elf, i);
            uint32_t address = (uint32_t)section.header.sh_addr;
            if (is_loaded(&section)) {
                found = true;
                if (is_in_rdram(address)) {
                    others = 0;
                    break;
                }
            } else if (section.header.sh_flags & SHF_EXECINSTR) {
                others += section.header.sh_size > 0;
            }
        }
        found = found && others == 0;
    }
    elf_file_close(&elf);
    return found;
}

typedef struct {
    const elf_file_t *elf;
    names_t *symbols;
} program_reader_t;

static rcpsim_result_t add_symbol(void *user, const char *name, const GElf_Sym *symbol,
                                  rcpsim_error_t *error)
{
    const program_reader_t *reader = user;
    uint32_t value = (uint32_t)symbol->st_value;
    uint32_t size = (uint32_t)symbol->st_size;
    if (symbol->st_shndx < reader->elf->section_count) {
        elf_section_t home = elf_file_section(reader->elf, symbol->st_shndx);
        uint32_t end = (uint32_t)(home.header.sh_addr + home.header.sh_size);
        if (!is_loaded(&home) || value > end) {
            return RCPSIM_OK;
        }
        /* A label with no size of its own reaches no further than its section. */
        size = size ? size : end - value;
    } else if (symbol->st_shndx != SHN_ABS || !is_in_rdram(value)) {
        return RCPSIM_OK;
    }
    return names_add(reader->symbols, name, physical_address(value), size ? size : 1,
                     symbol->st_size != 0, reader->elf->file.path, error);
}

static rcpsim_result_t read_sections(const elf_file_t *elf, memory_t *memory, rcpsim_error_t *error)
{
    uint64_t total = 0;
    for (size_t i = 1; i < elf->section_count; i++) {
        elf_section_t section = elf_file_section(elf, i);
        if (!is_loaded(&section)) {
            continue;
        }
        uint32_t address = physical_address((uint32_t)section.header.sh_addr);
        uint64_t size = section.header.sh_size;
        if (size > RCPSIM_RDRAM_SIZE - address) {
            return BAD_FORMAT(error, "%s: section %s runs past the end of RDRAM", elf->file.path,
                              section.name);
        }
        total += size;
        if (total > LIMIT_FILE_BYTES) {
            return OVER_LIMIT(error, "%s: its sections add up to more than %d MiB", elf->file.path,
                              LIMIT_FILE_BYTES >> 20);
        }
        if (section.bytes) {
            memory_write(memory, address, section.bytes, size);
        } else {
            region_add(&memory->loaded, address, (uint32_t)size);
        }
    }
    return RCPSIM_OK;
}

rcpsim_result_t program_read(const file_t *file, memory_t *memory, names_t *symbols,
                             rcpsim_error_t *error)
{
    elf_file_t elf;
    rcpsim_result_t result = elf_file_open(&elf, file, error);
    if (result == RCPSIM_OK) {
        result = read_sections(&elf, memory, error);
    }
    if (result == RCPSIM_OK) {
        result = elf_file_symbols(&elf, add_symbol, &(program_reader_t){&elf, symbols}, error);
    }
    names_sort(symbols);
    elf_file_close(&elf);
    return result;
}
