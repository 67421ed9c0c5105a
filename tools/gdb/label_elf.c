#include "gdb/label_elf.h"

#include "gdb/elf_writer.h"

#include <dwarf.h>
#include <string.h>

/* As far as banks of overlays reach. */
#define TEXT_SIZE 0xFF1000u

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

static void add_symbols(elf_writer_t *writer, const rcpsim_symbols_t *symbols)
{
    const rcpsim_overlay_t *overlay;
    for (uint32_t i = 0; (overlay = rcpsim_symbols_overlay(symbols, i)); i++) {
        for (uint32_t offset = 0; offset < overlay->size; offset += 4) {
            rcpsim_place_t place;
            rcpsim_symbols_locate_in(symbols, i, offset, &place);
            if (place.label && !place.label_offset) {
                elf_add_symbol(writer, place.label, label_elf_address(symbols, i) + offset, true);
            }
        }
    }
    for (uint32_t offset = 0; offset < RCPSIM_SP_MEMORY_SIZE; offset++) {
        rcpsim_symbol_t symbol;
        if (rcpsim_symbols_at_dmem(symbols, offset, &symbol) && symbol.value == offset) {
            elf_add_symbol(writer, symbol.name, RCPSIM_DMEM + offset, false);
        }
    }
}

/* The rows for the words from `first` up to `end`, which are all from the file at `path`. */
static void add_rows(elf_writer_t *writer, const rcpsim_symbols_t *symbols, uint32_t overlay,
                     uint32_t first, uint32_t end, const char *path)
{
    /* Steps of a word; no special opcodes; the operands of the standard ones; no folders. */
    static const uint8_t settings[] = {4, 1, 0, 1, 10, 0, 1, 1, 1, 1, 0, 0, 0, 1, 0};
    FILE *lines = writer->parts[PART_LINE].stream;
    long unit = elf_begin_length(lines);
    elf_put(lines, DWARF_VERSION, 2);
    long header = elf_begin_length(lines);
    fwrite(settings, sizeof settings, 1, lines);
    elf_put_text(lines, path);
    elf_put(lines, 0, 4); /* its folder, time and size, and no more files */
    elf_end_length(lines, header);

    ELF_PUT_BYTES(lines, 0, 5, DW_LNE_set_address);
    elf_put(lines, label_elf_address(symbols, overlay) + first, 4);
    for (uint32_t offset = first, line = 1; offset < end; offset += 4) {
        rcpsim_place_t place;
        rcpsim_symbols_locate_in(symbols, overlay, offset, &place);
        if (offset == first || place.line != line) {
            ELF_PUT_BYTES(lines, DW_LNS_advance_line);
            elf_put_signed(lines, (int64_t)place.line - line);
            ELF_PUT_BYTES(lines, DW_LNS_copy);
            line = place.line;
        }
        ELF_PUT_BYTES(lines, DW_LNS_advance_pc, 1);
    }
    ELF_PUT_BYTES(lines, 0, 1, DW_LNE_end_sequence);
    elf_end_length(lines, unit);
}

static void add_unit(elf_writer_t *writer, const rcpsim_symbols_t *symbols, uint32_t overlay,
                     uint32_t first, uint32_t end, const char *file)
{
    const char *path = rcpsim_symbols_source_path(symbols, file);
    FILE *info = writer->parts[PART_INFO].stream;
    long unit = elf_begin_unit(info);
    ELF_PUT_BYTES(info, 1);
    elf_put_text(info, path ? path : file);
    elf_put(info, DW_LANG_Mips_Assembler, 2);
    elf_put(info, label_elf_address(symbols, overlay) + first, 4);
    elf_put(info, label_elf_address(symbols, overlay) + end, 4);
    elf_put(info, (uint32_t)ftell(writer->parts[PART_LINE].stream), 4);
    elf_end_length(info, unit);
    add_rows(writer, symbols, overlay, first, end, path ? path : file);
}

/* Each run of words from one file is a unit of its own. */
static void add_lines(elf_writer_t *writer, const rcpsim_symbols_t *symbols, uint32_t overlay)
{
    uint32_t first = 0, size = rcpsim_symbols_overlay(symbols, overlay)->size;
    const char *file = NULL;
    for (uint32_t offset = 0; offset <= size; offset += 4) {
        rcpsim_place_t place;
        rcpsim_symbols_locate_in(symbols, overlay, offset, &place);
        if (place.file != file) {
            if (file) {
                add_unit(writer, symbols, overlay, first, offset, file);
            }
            first = offset;
            file = place.file;
        }
    }
}

uint8_t *label_elf_make(const rcpsim_symbols_t *symbols, size_t *size)
{
    elf_writer_t writer;
    if (elf_begin(&writer)) {
        add_symbols(&writer, symbols);
        ELF_PUT_BYTES(writer.parts[PART_ABBREV].stream, 1, DW_TAG_compile_unit, DW_CHILDREN_no,
                      DW_AT_name, DW_FORM_string, DW_AT_language, DW_FORM_data2, DW_AT_low_pc,
                      DW_FORM_addr, DW_AT_high_pc, DW_FORM_addr, DW_AT_stmt_list, DW_FORM_data4, 0,
                      0, 0);
        for (uint32_t i = 0; i < rcpsim_symbols_overlay_count(symbols); i++) {
            add_lines(&writer, symbols, i);
        }
    }
    return elf_finish(&writer, (elf_range_t){RCPSIM_IMEM, TEXT_SIZE},
                      (elf_range_t){RCPSIM_DMEM, RCPSIM_SP_MEMORY_SIZE}, size);
}
