/* Registers by the author's names. A name that could be either of two registers is neither. */
#include "host/formats/aliases.h"

#include <stdio.h>

/* What the definitions of one name have come to. */
typedef struct {
    const alias_t *meaning, *rival;
    bool is_defined;
} alias_search_t;

/* Reads them when first asked. */
static const aliases_t *aliases_of(const rcpsim_symbols_t *symbols, uint32_t overlay)
{
    static const aliases_t none;
    const rcpsim_overlay_t *home = rcpsim_symbols_overlay(symbols, overlay);
    if (!home) {
        return &none;
    }
    rcpsim_ucode_t *ucode = (rcpsim_ucode_t *)ucode_with_lines(home->ucode);
    pthread_mutex_lock(&ucode->lock);
    if (!ucode->aliases) {
        ucode->aliases = aliases_read(ucode);
    }
    const aliases_t *aliases = ucode->aliases;
    pthread_mutex_unlock(&ucode->lock);
    return aliases && aliases->uses ? aliases : &none;
}

/* The number of a place's word in its microcode's text. */
static uint32_t word_of(const rcpsim_symbols_t *symbols, const rcpsim_place_t *place)
{
    const rcpsim_overlay_t *home = rcpsim_symbols_overlay(symbols, place->overlay);
    return ((uint32_t)(home->code - home->ucode->text) + place->address - home->address) / 4;
}

const char *rcpsim_symbols_register_alias(const rcpsim_symbols_t *symbols,
                                          const rcpsim_place_t *place, uint32_t index)
{
    const aliases_t *aliases = aliases_of(symbols, place->overlay);
    alias_use_t use = aliases->uses ? aliases->uses[word_of(symbols, place)] : (alias_use_t){0};
    char name[LIMIT_NAME_BYTES + 1];
    while (use.order && index < 64 && aliases_next_name(&use.text, name)) {
        const alias_t *alias = aliases_at(aliases, name, use.order);
        if (alias && alias->registers == 1ULL << index) {
            return alias->name;
        }
    }
    return NULL;
}

const char *rcpsim_symbols_alias(const rcpsim_symbols_t *symbols, size_t number,
                                 rcpsim_named_register_t *example)
{
    for (uint32_t i = 0; i < rcpsim_symbols_overlay_count(symbols); i++) {
        const aliases_t *aliases = aliases_of(symbols, i);
        if (i > 0 && aliases == aliases_of(symbols, i - 1)) {
            continue;
        }
        if (number < aliases->count) {
            const alias_t *alias = &aliases->items[number];
            aliases_with_suffix(alias->registers ? 63 - __builtin_clzll(alias->registers) : 0,
                                alias->lane, "", example);
            return alias->name;
        }
        number -= aliases->count;
    }
    return NULL;
}

/* Notes the definitions of `name` that hold at any of the words from `first` up to `end`. */
static void search_words(alias_search_t *search, const aliases_t *aliases, const char *name,
                         uint32_t first, uint32_t end)
{
    for (size_t i = 0; i < aliases->count; i++) {
        const alias_t *alias = &aliases->items[i], *known = search->meaning;
        if (!aliases_same_name(aliases, alias->name, name)) {
            continue;
        }
        search->is_defined = true;
        uint32_t word = first;
        while (word < end &&
               aliases->uses[word].order - alias->from >= alias->until - alias->from) {
            word++;
        }
        if (word < end && !known) {
            search->meaning = alias;
        } else if (word < end &&
                   (known->registers != alias->registers || known->lane != alias->lane)) {
            search->rival = alias;
        }
    }
}

static alias_search_t search_reach(const rcpsim_symbols_t *symbols, const rcpsim_place_t *place,
                                   rcpsim_reach_t reach, const char *name)
{
    alias_search_t search = {0};
    const aliases_t *aliases = aliases_of(symbols, place ? place->overlay : RCPSIM_NO_OVERLAY);
    if (place && aliases->uses) {
        uint32_t first = word_of(symbols, place), end = first + 1;
        const rcpsim_ucode_t *ucode = rcpsim_symbols_overlay(symbols, place->overlay)->ucode;
        rcpsim_place_t next;
        uint32_t offset = place->address - rcpsim_symbols_overlay(symbols, place->overlay)->address;
        while (reach == RCPSIM_REACH_ROUTINE && end < ucode->text_size / 4 &&
               rcpsim_symbols_locate_in(symbols, place->overlay, offset += 4, &next) &&
               next.function == place->function) {
            end++;
        }
        search_words(&search, aliases, name, first, end);
    }
    bool further = !search.meaning && (!place || reach == RCPSIM_REACH_ROUTINE);
    for (uint32_t i = 0; further && i < rcpsim_symbols_overlay_count(symbols); i++) {
        search_words(&search, aliases_of(symbols, i), name, 0,
                     rcpsim_symbols_overlay(symbols, i)->ucode->text_size / 4);
    }
    return search;
}

rcpsim_lookup_t rcpsim_symbols_find_register(const rcpsim_symbols_t *symbols,
                                             const rcpsim_place_t *place, rcpsim_reach_t reach,
                                             const char *text, rcpsim_named_register_t *found,
                                             rcpsim_error_t *error)
{
    if (rcpsim_rsp_register_find(text, found)) {
        return RCPSIM_LOOKUP_FOUND;
    }
    char name[LIMIT_NAME_BYTES + 1];
    size_t length = strcspn(text, ".[");
    snprintf(name, sizeof name, "%.*s", (int)length, text);
    alias_search_t search = search_reach(symbols, place, reach, name);
    if (!search.is_defined) {
        return RCPSIM_LOOKUP_UNKNOWN;
    }
    const alias_t *alias = search.meaning;
    uint64_t registers =
        alias ? alias->registers | (search.rival ? search.rival->registers : 0) : 0;
    uint32_t index = registers ? (uint32_t)__builtin_ctzll(registers) : 0;
    if (!alias) {
        rcpsim_fail(error, RCPSIM_ERROR_ARGUMENT,
                    "the name %s does not hold at that place in the source", name);
    } else if (!registers) {
        rcpsim_fail(error, RCPSIM_ERROR_ARGUMENT,
                    "the source and the build do not agree on which register %s is", name);
    } else if (search.rival || registers != 1ULL << index) {
        rcpsim_fail(error, RCPSIM_ERROR_ARGUMENT,
                    "%s has several meanings in the source, in %s and %s: name the register", name,
                    rcpsim_rsp_register_name(index),
                    rcpsim_rsp_register_name(63 - __builtin_clzll(registers)));
    } else if (!aliases_with_suffix(index, alias->lane, text + length, found)) {
        rcpsim_fail(error, RCPSIM_ERROR_ARGUMENT, "%s has no lane %s", name, text + length);
    } else {
        return RCPSIM_LOOKUP_FOUND;
    }
    return RCPSIM_LOOKUP_UNCLEAR;
}
