#include "gdb/helper_elf.h"

#include "gdb/backtrace.h"
#include "gdb/elf_writer.h"

#include <dwarf.h>
#include <string.h>

#define ALIASES_AT (BACKTRACE_OUTERMOST + 0x1000u)
enum { ALIAS_BYTES = 16, MOST_VARIABLES = 4096, LANES = 8 };

enum { ENTRY_UNIT = 1, ENTRY_NUMBER, ENTRY_ARRAY, ENTRY_BOUND, ENTRY_VARIABLE };
/* DWARF's numbers for MIPS registers. */
enum { COLUMN_SP = 29, COLUMN_HI = 64, COLUMN_LO = 65 };

/* In the range, the caller is found by the record at $hi, or there is none. */
static void add_frame_rule(FILE *frames, elf_range_t range, bool outermost)
{
    uint32_t common = (uint32_t)ftell(frames);
    long start = elf_begin_length(frames);
    elf_put(frames, UINT32_MAX, 4);
    /* Version 1, no augmentation, steps of one byte, and the column of the return address. */
    ELF_PUT_BYTES(frames, 1, 0, 1, 1, COLUMN_LO);
    ELF_PUT_BYTES(frames, DW_CFA_def_cfa, COLUMN_HI, 0, DW_CFA_same_value, COLUMN_SP);
    ELF_PUT_BYTES(frames, DW_CFA_offset_extended, COLUMN_HI, 4, DW_CFA_nop);
    if (outermost) {
        ELF_PUT_BYTES(frames, DW_CFA_undefined, COLUMN_LO, DW_CFA_nop);
    } else {
        ELF_PUT_BYTES(frames, DW_CFA_offset_extended, COLUMN_LO, 0);
    }
    ELF_PUT_BYTES(frames, DW_CFA_nop, DW_CFA_nop, DW_CFA_nop);
    elf_end_length(frames, start);
    start = elf_begin_length(frames);
    elf_put(frames, common, 4);
    elf_put(frames, range.address, 4);
    elf_put(frames, range.size, 4);
    elf_end_length(frames, start);
}

static void add_abbreviations(FILE *table)
{
    ELF_PUT_BYTES(table, ENTRY_UNIT, DW_TAG_compile_unit, DW_CHILDREN_yes, DW_AT_name,
                  DW_FORM_string, DW_AT_language, DW_FORM_data1, 0, 0);
    ELF_PUT_BYTES(table, ENTRY_NUMBER, DW_TAG_base_type, DW_CHILDREN_no, DW_AT_name, DW_FORM_string,
                  DW_AT_byte_size, DW_FORM_data1, DW_AT_encoding, DW_FORM_data1, 0, 0);
    ELF_PUT_BYTES(table, ENTRY_ARRAY, DW_TAG_array_type, DW_CHILDREN_yes, DW_AT_type, DW_FORM_ref4,
                  0, 0);
    ELF_PUT_BYTES(table, ENTRY_BOUND, DW_TAG_subrange_type, DW_CHILDREN_no, DW_AT_upper_bound,
                  DW_FORM_data1, 0, 0);
    ELF_PUT_BYTES(table, ENTRY_VARIABLE, DW_TAG_variable, DW_CHILDREN_no, DW_AT_name,
                  DW_FORM_string, DW_AT_type, DW_FORM_ref4, DW_AT_external, DW_FORM_flag,
                  DW_AT_location, DW_FORM_block1, 0, 0, 0);
}

static uint32_t add_number_type(FILE *info, const char *name, uint8_t size)
{
    uint32_t type = (uint32_t)ftell(info);
    ELF_PUT_BYTES(info, ENTRY_NUMBER);
    elf_put_text(info, name);
    ELF_PUT_BYTES(info, size, DW_ATE_signed);
    return type;
}

/* A variable would hide a label of its name. */
static bool names_a_label(const rcpsim_symbols_t *symbols, const char *name)
{
    rcpsim_place_t place;
    rcpsim_symbol_t symbol;
    return (rcpsim_symbols_find_code(symbols, name, &place) && place.label &&
            !strcmp(place.label, name)) ||
           (rcpsim_symbols_find(symbols, name, &symbol) && symbol.kind == RCPSIM_SYMBOL_DMEM &&
            !strcmp(symbol.name, name));
}

static void add_variables(FILE *info, const rcpsim_symbols_t *symbols)
{
    long unit = elf_begin_unit(info);
    ELF_PUT_BYTES(info, ENTRY_UNIT);
    elf_put_text(info, "registers");
    ELF_PUT_BYTES(info, DW_LANG_C);
    uint32_t scalar = add_number_type(info, "int", 4), lane = add_number_type(info, "short", 2);
    uint32_t vector = (uint32_t)ftell(info);
    ELF_PUT_BYTES(info, ENTRY_ARRAY);
    elf_put(info, lane, 4);
    ELF_PUT_BYTES(info, ENTRY_BOUND, LANES - 1, 0);

    const char *names[MOST_VARIABLES];
    rcpsim_named_register_t kind;
    for (uint32_t i = 0; i < MOST_VARIABLES && (names[i] = rcpsim_symbols_alias(symbols, i, &kind));
         i++) {
        uint32_t first = 0;
        while (strcmp(names[first], names[i]) != 0) {
            first++;
        }
        if (first == i && !names_a_label(symbols, names[i])) {
            ELF_PUT_BYTES(info, ENTRY_VARIABLE);
            elf_put_text(info, names[i]);
            elf_put(info, kind.lane_count == LANES ? vector : kind.lane_count ? lane : scalar, 4);
            ELF_PUT_BYTES(info, true, 5, DW_OP_addr);
            elf_put(info, ALIASES_AT + i * ALIAS_BYTES, 4);
        }
    }
    ELF_PUT_BYTES(info, 0);
    elf_end_length(info, unit);
}

uint8_t *helper_elf_make(const rcpsim_symbols_t *symbols, size_t *size)
{
    /* GDB looks for a caller just before the address that is returned to. */
    const elf_range_t outside = {BACKTRACE_OUTERMOST - 8, 16};
    elf_writer_t writer;
    if (elf_begin(&writer)) {
        FILE *frames = writer.parts[PART_FRAME].stream;
        elf_add_symbol(&writer, "<no caller>", outside.address, true);
        add_frame_rule(frames, outside, true);
        /* GDB drops a rule that starts at 0. */
        add_frame_rule(frames, (elf_range_t){4, outside.address - 4}, false);
        add_frame_rule(frames, (elf_range_t){0x80000000, 0x40000000}, false);
        add_abbreviations(writer.parts[PART_ABBREV].stream);
        add_variables(writer.parts[PART_INFO].stream, symbols);
    }
    return elf_finish(&writer, outside, (elf_range_t){ALIASES_AT, MOST_VARIABLES * ALIAS_BYTES},
                      size);
}

bool helper_read_alias(const rcpsim_symbols_t *symbols, const rcpsim_moment_t *now,
                       uint32_t address, uint8_t *byte)
{
    rcpsim_named_register_t kind, named;
    rcpsim_place_t place;
    const char *name = rcpsim_symbols_alias(symbols, (address - ALIASES_AT) / ALIAS_BYTES, &kind);
    rcpsim_symbols_locate(symbols, now->pc, rcpsim_console_code_origin(now->console, now->pc),
                          &place);
    if (!name ||
        rcpsim_symbols_find_register(symbols, &place, RCPSIM_REACH_INSTRUCTION, name, &named,
                                     NULL) != RCPSIM_LOOKUP_FOUND ||
        named.lane_count != kind.lane_count) {
        return false;
    }
    uint32_t at = address % ALIAS_BYTES;
    if (named.lane_count) {
        uint16_t half =
            rcpsim_console_vector(now->console, named.index)[(named.first_lane + at / 2) % LANES];
        *byte = (uint8_t)(half >> 8 * (1 - at % 2));
    } else {
        *byte = (uint8_t)(rcpsim_console_scalar(now->console, named.index) >> 8 * (3 - at % 4));
    }
    return true;
}
