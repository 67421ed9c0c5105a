/* Puts the instructions in order of overlay and address, with those that never ran between them. */
#include "host/analysis/profile/tables.h"

#include <rcpsim/util/array.h>
#include <rcpsim/util/bytes.h>

#include <stdlib.h>
#include <string.h>

/* Entries sort by group: the overlays of the symbols, then the regions, then the rest. */
#define OTHER_GROUP UINT32_MAX
/* Past this, code that has no symbols and never ran is left out. */
enum { LISTED_MAX = 32768 };

typedef struct {
    uint32_t group;
    uint32_t site; /* RCPSIM_NO_INDEX if it is only known to be there */
    uint32_t word;
    rcpsim_place_t place;
} listed_word_t;

typedef struct {
    sites_t *sites;
    const rcpsim_symbols_t *symbols;
    uint32_t named_count;
    listed_word_t *entries;
    uint32_t count;
} code_listing_t;

static bool add_entry(code_listing_t *listing, const listed_word_t *entry)
{
    if (!array_grow(&listing->entries, listing->count, sizeof *entry) || !listing->entries) {
        return false;
    }
    listing->entries[listing->count++] = *entry;
    return true;
}

static listed_word_t locate(const code_listing_t *listing, uint32_t region, uint32_t pc)
{
    listed_word_t entry = {.site = RCPSIM_NO_INDEX};
    uint32_t origin = region_origin(&listing->sites->regions[region], pc);
    bool named = rcpsim_symbols_locate(listing->symbols, pc, origin, &entry.place);
    entry.group = named ? entry.place.overlay : listing->named_count + region;
    return entry;
}

static bool add_sites(code_listing_t *listing)
{
    for (uint32_t index = 0; index < listing->sites->count; index++) {
        const site_t *site = &listing->sites->items[index];
        listed_word_t entry = {.group = OTHER_GROUP,
                               .place = {.overlay = RCPSIM_NO_OVERLAY,
                                         .origin = RCPSIM_NO_ORIGIN,
                                         .function = "(other code)"}};
        if (index != OTHER_SITE) {
            entry = locate(listing, site->region, site->pc);
        } else if (site->cost.instructions == 0) {
            continue;
        }
        entry.site = index;
        entry.word = site->word;
        if (!add_entry(listing, &entry)) {
            return false;
        }
    }
    return true;
}

static bool add_named_code(code_listing_t *listing)
{
    for (uint32_t index = 0; index < listing->named_count; index++) {
        const rcpsim_overlay_t *overlay = rcpsim_symbols_overlay(listing->symbols, index);
        for (uint32_t offset = 0; offset + 4 <= overlay->size; offset += 4) {
            listed_word_t entry = {index, RCPSIM_NO_INDEX, load_be32(overlay->code + offset), {0}};
            rcpsim_symbols_locate_in(listing->symbols, index, offset, &entry.place);
            if (!add_entry(listing, &entry)) {
                return false;
            }
        }
    }
    return true;
}

/* Whether a region is known to hold a word at `pc`, as memory stands after the run. */
static bool read_region(const sites_t *sites, const code_region_t *region, uint32_t pc,
                        uint32_t *word)
{
    const rcpsim_console_t *console = sites->console;
    if (rcpsim_console_code_origin(console, pc) == region_origin(region, pc)) {
        *word = rcpsim_console_read32(console, RCPSIM_IMEM + pc);
        return rcpsim_console_was_loaded(console, RCPSIM_IMEM + pc);
    }
    *word = rcpsim_console_read32(console, region_origin(region, pc));
    return pc >= region->loaded_start && pc < region->loaded_end;
}

/* Zeros after the last instruction are padding. */
static bool add_unnamed_code(code_listing_t *listing, uint32_t index)
{
    const code_region_t *region = &listing->sites->regions[index];
    bool has_names = false;
    for (uint32_t pc = 0; region->sites && pc < RCPSIM_SP_MEMORY_SIZE; pc += 4) {
        has_names |=
            region->sites[pc / 4] && locate(listing, index, pc).group < listing->named_count;
    }
    bool in_code = false;
    for (uint32_t pc = RCPSIM_SP_MEMORY_SIZE; region->sites && !has_names && pc > 0;) {
        pc -= 4;
        listed_word_t entry = locate(listing, index, pc);
        bool known = read_region(listing->sites, region, pc, &entry.word);
        in_code |= region->sites[pc / 4] != OTHER_SITE || (known && entry.word != 0);
        if (known && in_code && !add_entry(listing, &entry)) {
            return false;
        }
    }
    return true;
}

static int compare_entries(const void *left, const void *right)
{
    const listed_word_t *a = left;
    const listed_word_t *b = right;
    if (a->group != b->group) {
        return order_of(a->group, b->group);
    }
    return a->place.pc != b->place.pc ? order_of(a->place.pc, b->place.pc)
                                      : order_of(a->site, b->site);
}

static const char *name_group(tables_t *tables, const rcpsim_symbols_t *symbols,
                              const listed_word_t *first)
{
    if (first->group == OTHER_GROUP) {
        return first->place.function;
    }
    if (first->place.overlay_name) {
        return first->place.overlay_name;
    }
    uint32_t origin = first->place.origin;
    rcpsim_symbol_t symbol;
    if (origin == RCPSIM_NO_ORIGIN) {
        return "imem";
    }
    if (!rcpsim_symbols_at_rdram(symbols, origin, &symbol)) {
        return tables_name(tables, "code@0x%06x", origin);
    }
    return origin == symbol.value
               ? symbol.name
               : tables_name(tables, "%s+0x%x", symbol.name, origin - symbol.value);
}

/* A transfer counts for the overlay that it starts with. */
static uint64_t count_loads(const code_listing_t *listing, uint32_t group)
{
    uint64_t count = 0;
    for (uint32_t index = 0; index < listing->sites->region_count; index++) {
        const code_region_t *region = &listing->sites->regions[index];
        bool may_be_in_group =
            group < listing->named_count || group == listing->named_count + index;
        for (uint32_t load = 0; may_be_in_group && load < region->load_count; load++) {
            if (locate(listing, index, region->loads[load].pc).group == group) {
                count += region->loads[load].count;
            }
        }
    }
    return count;
}

static bool add_overlay(tables_t *tables, const code_listing_t *listing, const listed_word_t *first)
{
    const char *name = name_group(tables, listing->symbols, first);
    if (!name || !array_grow(&tables->overlays, tables->overlay_count, sizeof *tables->overlays)) {
        return false;
    }
    tables->overlays[tables->overlay_count++] =
        (rcpsim_profile_overlay_t){.name = name,
                                   .first_instruction = tables->instruction_count,
                                   .loads = count_loads(listing, first->group)};
    return true;
}

static void add_instruction(tables_t *tables, const sites_t *sites, const listed_word_t *entry)
{
    uint32_t index = tables->instruction_count++;
    rcpsim_profile_instruction_t *instruction = &tables->instructions[index];
    *instruction = (rcpsim_profile_instruction_t){
        .place = entry->place, .word = entry->word, .overlay = tables->overlay_count - 1};
    if (entry->site != RCPSIM_NO_INDEX) {
        const site_t *site = &sites->items[entry->site];
        instruction->cost = site->cost;
        cost_settle(&instruction->cost);
        memcpy(instruction->pairing, site->pairing, sizeof site->pairing);
        instruction->stalls = site->stalls;
        instruction->stall_count = site->stall_count;
        tables->arrivals[index] = site->arrivals;
    }
    rcpsim_profile_overlay_t *overlay = &tables->overlays[instruction->overlay];
    overlay->instruction_count++;
    cost_add(&overlay->cost, &instruction->cost);
}

static bool fill_in(tables_t *tables, const code_listing_t *listing, uint32_t *instruction_of_site)
{
    instruction_of_site[OTHER_SITE] = RCPSIM_NO_INDEX;
    for (uint32_t index = 0; index < listing->count; index++) {
        const listed_word_t *entry = &listing->entries[index];
        if (index == 0 || entry->group != entry[-1].group) {
            if (!add_overlay(tables, listing, entry)) {
                return false;
            }
        } else if (entry->site == RCPSIM_NO_INDEX && entry->place.pc == entry[-1].place.pc) {
            continue;
        }
        if (entry->site != RCPSIM_NO_INDEX) {
            instruction_of_site[entry->site] = tables->instruction_count;
        }
        add_instruction(tables, listing->sites, entry);
    }
    return true;
}

static int compare_stalls(const void *left, const void *right)
{
    const rcpsim_stall_t *a = left;
    const rcpsim_stall_t *b = right;
    if (a->cycles != b->cycles) {
        return order_of(b->cycles, a->cycles);
    }
    return a->cause != b->cause ? order_of(a->cause, b->cause)
                                : order_of(a->instruction, b->instruction);
}

static int compare_calls(const void *left, const void *right)
{
    const rcpsim_profile_call_t *a = left;
    const rcpsim_profile_call_t *b = right;
    return a->from != b->from ? order_of(a->from, b->from) : order_of(a->to, b->to);
}

static void renumber(sites_t *sites, calls_t *calls, const uint32_t *instruction_of_site)
{
    for (site_t *site = sites->items; site < sites->items + sites->count; site++) {
        for (uint32_t i = 0; i < site->stall_count; i++) {
            uint32_t *waited_for = &site->stalls[i].instruction;
            if (*waited_for != RCPSIM_NO_INDEX) {
                *waited_for = instruction_of_site[*waited_for];
            }
        }
        if (site->stall_count > 1) {
            qsort(site->stalls, site->stall_count, sizeof *site->stalls, compare_stalls);
        }
    }
    for (uint32_t i = 0; i < calls->count; i++) {
        rcpsim_profile_call_t *call = &calls->items[i];
        call->from = instruction_of_site[call->from];
        call->to = instruction_of_site[call->to];
        cost_settle(&call->cost);
    }
    if (calls->count > 1) {
        qsort(calls->items, calls->count, sizeof *calls->items, compare_calls);
    }
}

static bool gather(code_listing_t *listing)
{
    bool gathered = add_sites(listing) && add_named_code(listing);
    for (uint32_t index = 0; gathered && index < listing->sites->region_count; index++) {
        gathered = listing->count >= LISTED_MAX || add_unnamed_code(listing, index);
    }
    if (gathered && listing->count > 1) {
        qsort(listing->entries, listing->count, sizeof(listed_word_t), compare_entries);
    }
    return gathered;
}

bool tables_list(tables_t *tables, sites_t *sites, calls_t *calls, const rcpsim_symbols_t *symbols)
{
    code_listing_t listing = {sites, symbols, rcpsim_symbols_overlay_count(symbols), NULL, 0};
    bool listed = gather(&listing);
    uint32_t *instruction_of_site = calloc(sites->count, sizeof *instruction_of_site);
    tables->instructions = calloc(listing.count + 1, sizeof *tables->instructions);
    tables->arrivals = calloc(listing.count + 1, sizeof *tables->arrivals);
    listed = listed && instruction_of_site && tables->instructions && tables->arrivals &&
             fill_in(tables, &listing, instruction_of_site);
    if (listed) {
        renumber(sites, calls, instruction_of_site);
    }
    free(instruction_of_site);
    free(listing.entries);
    return listed;
}
