#include "host/formats/symbols.h"

#include "host/formats/sources.h"
#include "host/formats/text.h"
#include "host/formats/ucode.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    rcpsim_overlay_t overlay;
    char *name;
    uint32_t offset; /* in the microcode's text */
    bool resident;
} named_overlay_t;

struct rcpsim_symbols {
    named_overlay_t *entries;
    uint32_t count;
    const names_t *program;
    sources_t *sources;
};

rcpsim_result_t rcpsim_symbols_open(rcpsim_symbols_t **symbols, rcpsim_error_t *error)
{
    rcpsim_symbols_t *made = calloc(1, sizeof *made);
    if (!made || !(made->sources = sources_open())) {
        free(made);
        return NO_MEMORY(error);
    }
    *symbols = made;
    return RCPSIM_OK;
}

void rcpsim_symbols_close(rcpsim_symbols_t *symbols)
{
    if (!symbols) {
        return;
    }
    for (uint32_t i = 0; i < symbols->count; i++) {
        free(symbols->entries[i].name);
    }
    sources_close(symbols->sources);
    free(symbols->entries);
    free(symbols);
}

static bool name_is_taken(const rcpsim_symbols_t *symbols, const char *name)
{
    for (uint32_t i = 0; i < symbols->count; i++) {
        if (strcmp(symbols->entries[i].name, name) == 0) {
            return true;
        }
    }
    return false;
}

rcpsim_result_t symbols_add_section(rcpsim_symbols_t *symbols, const rcpsim_ucode_t *ucode,
                                    uint32_t section, uint32_t text, bool resident,
                                    const char *name, rcpsim_error_t *error)
{
    const ucode_section_t *piece = &ucode->sections[section];
    char unique[3 * LIMIT_NAME_BYTES];
    bool qualified = !name && piece->name;
    snprintf(unique, sizeof unique, "%.255s%s%s", name ? name : ucode->name, qualified ? ":" : "",
             qualified ? piece->name : "");
    if (name_is_taken(symbols, unique)) {
        snprintf(unique + strlen(unique), sizeof unique - strlen(unique), "#%u", symbols->count);
    }
    char *copy = text_copy(unique, sizeof unique);
    if (!copy || !array_grow(&symbols->entries, symbols->count, sizeof(named_overlay_t))) {
        free(copy);
        return NO_MEMORY(error);
    }
    rcpsim_overlay_t overlay = {
        .name = copy,
        .ucode = ucode,
        .pc = piece->address & UCODE_PC_MASK,
        .origin = text == RCPSIM_NO_ORIGIN ? text : physical_address(text) + piece->offset,
        .address = piece->address,
        .size = piece->size,
        .code = ucode->text + piece->offset,
    };
    symbols->entries[symbols->count++] = (named_overlay_t){overlay, copy, piece->offset, resident};
    return RCPSIM_OK;
}

rcpsim_result_t rcpsim_symbols_add(rcpsim_symbols_t *symbols, const rcpsim_ucode_t *ucode,
                                   uint32_t text, rcpsim_error_t *error)
{
    uint32_t pc = rcpsim_ucode_text_pc(ucode);
    for (uint32_t i = 0; i < ucode->section_count; i++) {
        /* Writing the text to IMEM puts these sections where they belong. */
        bool in_place =
            (ucode->sections[i].address & UCODE_PC_MASK) == pc + ucode->sections[i].offset;
        TRY(symbols_add_section(symbols, ucode, i, text, text == RCPSIM_NO_ORIGIN && in_place, NULL,
                                error));
    }
    return RCPSIM_OK;
}

void symbols_make_resident(rcpsim_symbols_t *symbols, const rcpsim_ucode_t *ucode, uint32_t offset)
{
    const ucode_section_t *section = ucode_section_at(ucode, offset);
    uint32_t pc = section ? section->address & UCODE_PC_MASK : 0;
    for (uint32_t i = 0; section && i < symbols->count; i++) {
        named_overlay_t *entry = &symbols->entries[i];
        const rcpsim_overlay_t *overlay = &entry->overlay;
        /* The main text stays: a search meets the later overlay first. */
        if (entry->offset != 0 && overlay->pc < pc + section->size &&
            pc < overlay->pc + overlay->size) {
            entry->resident = overlay->ucode == ucode && entry->offset == offset;
        }
    }
}

void symbols_take_resident(rcpsim_symbols_t *symbols,
                           const uint32_t origins[RCPSIM_SP_MEMORY_SIZE / 4])
{
    for (uint32_t i = 0; i < symbols->count; i++) {
        named_overlay_t *entry = &symbols->entries[i];
        const rcpsim_overlay_t *overlay = &entry->overlay;
        /* Overlays may cover some of a main text. Any other must be whole. */
        uint32_t kept = 0;
        for (uint32_t offset = 0; offset < overlay->size; offset += 4) {
            uint32_t origin = origins[(overlay->pc + offset) / 4];
            kept +=
                (origin == RCPSIM_NO_ORIGIN ? entry->resident : origin == overlay->origin + offset)
                    ? 4
                    : 0;
        }
        entry->resident = entry->offset == 0 ? 2 * kept > overlay->size : kept == overlay->size;
    }
}

void symbols_set_program(rcpsim_symbols_t *symbols, const names_t *program)
{
    symbols->program = program;
}

uint32_t rcpsim_symbols_overlay_count(const rcpsim_symbols_t *symbols)
{
    return symbols ? symbols->count : 0;
}

const rcpsim_overlay_t *rcpsim_symbols_overlay(const rcpsim_symbols_t *symbols, uint32_t index)
{
    return index < rcpsim_symbols_overlay_count(symbols) ? &symbols->entries[index].overlay : NULL;
}

static bool unknown_place(uint32_t pc, uint32_t origin, rcpsim_place_t *place)
{
    *place = (rcpsim_place_t){
        .overlay = RCPSIM_NO_OVERLAY, .pc = pc, .origin = origin, .address = RCPSIM_IMEM + pc};
    return false;
}

bool rcpsim_symbols_locate_in(const rcpsim_symbols_t *symbols, uint32_t overlay, uint32_t offset,
                              rcpsim_place_t *place)
{
    const rcpsim_overlay_t *home = rcpsim_symbols_overlay(symbols, overlay);
    if (!home || offset >= home->size) {
        return unknown_place(0, RCPSIM_NO_ORIGIN, place);
    }
    offset &= ~3U;
    *place = (rcpsim_place_t){
        .overlay = overlay,
        .overlay_name = home->name,
        .pc = home->pc + offset,
        .origin = home->origin == RCPSIM_NO_ORIGIN ? home->origin : home->origin + offset,
        .address = home->address + offset,
    };
    const rcpsim_ucode_t *ucode = ucode_with_lines(ucode_with_names(home->ucode));
    uint32_t start = symbols->entries[overlay].offset;
    uint32_t in_text = start + offset;
    const name_t *label = names_before(&ucode->labels, in_text);
    if (label && label->value >= start) {
        place->label = label->name;
        place->label_offset = in_text - label->value;
    }
    const name_t *function = names_holding(&ucode->functions, in_text);
    if (function) {
        place->function = function->name;
        place->function_offset = in_text - function->value;
    }
    if (ucode->lines && ucode->lines[in_text / 4].line) {
        place->line = ucode->lines[in_text / 4].line;
        place->file = ucode->sources[ucode->lines[in_text / 4].file].name;
    }
    return true;
}

bool rcpsim_symbols_locate(const rcpsim_symbols_t *symbols, uint32_t pc, uint32_t origin,
                           rcpsim_place_t *place)
{
    pc &= UCODE_PC_MASK;
    /* An overlay of libdragon's may fetch code to another place than it was linked for. Others
     * load whatever follows their main text, overlays included, and never run it there. */
    for (int moved = 0; moved < 2; moved++) {
        for (uint32_t i = rcpsim_symbols_overlay_count(symbols); i-- > 0;) {
            const rcpsim_overlay_t *overlay = &symbols->entries[i].overlay;
            uint32_t offset = moved ? origin - overlay->origin : pc - overlay->pc;
            bool same_origin = origin == RCPSIM_NO_ORIGIN ? symbols->entries[i].resident && !moved
                                                          : overlay->origin != RCPSIM_NO_ORIGIN &&
                                                                overlay->origin + offset == origin;
            if (offset < overlay->size && same_origin &&
                (!moved || overlay->ucode->info.family == RCPSIM_FAMILY_RSPQ)) {
                rcpsim_symbols_locate_in(symbols, i, offset, place);
                place->pc = pc;
                return true;
            }
        }
    }
    return unknown_place(pc, origin, place);
}

const name_t *ucode_find_label(const rcpsim_ucode_t *ucode, const char *name, bool any_case)
{
    return names_find(&ucode_with_names(ucode)->labels, name, any_case);
}

bool rcpsim_symbols_find_code(const rcpsim_symbols_t *symbols, const char *label,
                              rcpsim_place_t *place)
{
    char name[LIMIT_NAME_BYTES + 1];
    uint32_t offset;
    uint32_t count = text_name_and_offset(label, name, &offset) && symbols ? symbols->count : 0;
    for (int any_case = 0; any_case < 2; any_case++) {
        for (uint32_t i = 0; i < count; i++) {
            const named_overlay_t *entry = &symbols->entries[i];
            const name_t *found = ucode_find_label(entry->overlay.ucode, name, any_case);
            if (found && found->value - entry->offset < entry->overlay.size &&
                offset < entry->overlay.size) {
                return rcpsim_symbols_locate_in(symbols, i, found->value - entry->offset + offset,
                                                place);
            }
        }
    }
    return unknown_place(0, RCPSIM_NO_ORIGIN, place);
}

static const ucode_source_t *source_named(const rcpsim_symbols_t *symbols, const char *file,
                                          const rcpsim_ucode_t **ucode)
{
    for (uint32_t i = 0; file && i < rcpsim_symbols_overlay_count(symbols); i++) {
        *ucode = ucode_with_lines(symbols->entries[i].overlay.ucode);
        for (uint32_t j = 0; j < (*ucode)->source_count; j++) {
            if (strcmp((*ucode)->sources[j].name, file) == 0) {
                return &(*ucode)->sources[j];
            }
        }
    }
    return NULL;
}

const char *rcpsim_symbols_source(const rcpsim_symbols_t *symbols, const char *file, uint32_t line)
{
    const rcpsim_ucode_t *ucode;
    const ucode_source_t *source = source_named(symbols, file, &ucode);
    return source ? sources_line(symbols->sources, ucode, source, line) : NULL;
}

const char *rcpsim_symbols_source_path(const rcpsim_symbols_t *symbols, const char *file)
{
    const rcpsim_ucode_t *ucode;
    const ucode_source_t *source = source_named(symbols, file, &ucode);
    return source ? sources_path(symbols->sources, ucode, source) : NULL;
}

static bool describe(const name_t *name, rcpsim_symbol_kind_t kind, rcpsim_symbol_t *symbol)
{
    if (name) {
        *symbol = (rcpsim_symbol_t){name->name, kind, name->value, name->size};
    }
    return name != NULL;
}

bool ucode_find_symbol(const rcpsim_ucode_t *ucode, const char *name, bool any_case,
                       rcpsim_symbol_t *symbol)
{
    ucode = ucode_with_names(ucode);
    return describe(names_find(&ucode->dmem, name, any_case), RCPSIM_SYMBOL_DMEM, symbol) ||
           describe(names_find(&ucode->constants, name, any_case), RCPSIM_SYMBOL_CONSTANT, symbol);
}

bool rcpsim_symbols_find(const rcpsim_symbols_t *symbols, const char *name, rcpsim_symbol_t *symbol)
{
    for (int any_case = 0; symbols && any_case < 2; any_case++) {
        for (uint32_t i = 0; i < symbols->count; i++) {
            if (ucode_find_symbol(symbols->entries[i].overlay.ucode, name, any_case, symbol)) {
                return true;
            }
        }
        if (symbols->program &&
            describe(names_find(symbols->program, name, any_case), RCPSIM_SYMBOL_RDRAM, symbol)) {
            return true;
        }
    }
    return false;
}

bool rcpsim_symbols_at_dmem(const rcpsim_symbols_t *symbols, uint32_t offset,
                            rcpsim_symbol_t *symbol)
{
    const name_t *best = NULL;
    for (uint32_t i = 0; i < rcpsim_symbols_overlay_count(symbols); i++) {
        const rcpsim_ucode_t *ucode = ucode_with_names(symbols->entries[i].overlay.ucode);
        const name_t *name = names_holding(&ucode->dmem, offset % RCPSIM_SP_MEMORY_SIZE);
        if (name && (!best || name->value > best->value)) {
            best = name;
        }
    }
    return describe(best, RCPSIM_SYMBOL_DMEM, symbol);
}

bool rcpsim_symbols_at_rdram(const rcpsim_symbols_t *symbols, uint32_t address,
                             rcpsim_symbol_t *symbol)
{
    return symbols && symbols->program &&
           describe(names_holding(symbols->program, physical_address(address)), RCPSIM_SYMBOL_RDRAM,
                    symbol);
}
