#include "host/analysis/profile/sites.h"

#include <rcpsim/util/array.h>

#include <stdlib.h>
#include <sys/param.h>

/* Far above any real microcode: they bound what a program that runs wild can take. */
enum { REGIONS_MAX = 1024, SITES_MAX = 65536, WORDS_AT_ONE_PLACE_MAX = 64, STALLS_MAX = 32 };

static bool grow(sites_t *sites, void *array_pointer, size_t count, size_t item_size)
{
    bool grown = array_grow(array_pointer, count, item_size);
    sites->out_of_memory |= !grown;
    return grown;
}

bool sites_open(sites_t *sites, const rcpsim_console_t *console)
{
    sites->console = console;
    if (!grow(sites, &sites->items, 0, sizeof(site_t))) {
        return false;
    }
    sites->items[sites->count++] = (site_t){0};
    return true;
}

void sites_close(sites_t *sites)
{
    for (uint32_t i = 0; i < sites->region_count; i++) {
        free(sites->regions[i].sites);
        free(sites->regions[i].loads);
    }
    for (uint32_t i = 0; i < sites->count; i++) {
        free(sites->items[i].stalls);
    }
    free(sites->regions);
    free(sites->items);
}

static code_region_t *find_region(sites_t *sites, uint32_t pc, uint32_t origin)
{
    for (uint32_t i = 0, index = sites->latest_region; i < sites->region_count; i++) {
        if (region_origin(&sites->regions[index], pc) == origin) {
            sites->latest_region = index;
            return &sites->regions[index];
        }
        index = index + 1 < sites->region_count ? index + 1 : 0;
    }
    if (sites->region_count == REGIONS_MAX ||
        !grow(sites, &sites->regions, sites->region_count, sizeof(code_region_t))) {
        return NULL;
    }
    sites->latest_region = sites->region_count++;
    code_region_t *region = &sites->regions[sites->latest_region];
    *region = (code_region_t){.has_origin = origin != RCPSIM_NO_ORIGIN,
                              .base = origin - pc,
                              .loaded_start = RCPSIM_SP_MEMORY_SIZE};
    return region;
}

uint32_t sites_find(sites_t *sites, uint32_t pc, uint32_t word)
{
    code_region_t *region = find_region(sites, pc, rcpsim_console_code_origin(sites->console, pc));
    if (region && !region->sites) {
        region->sites = calloc(IMEM_WORDS, sizeof *region->sites);
        sites->out_of_memory |= !region->sites;
    }
    if (!region || !region->sites) {
        return OTHER_SITE;
    }
    uint32_t *first = &region->sites[pc / 4];
    uint32_t others = 0;
    for (uint32_t site = *first; site != OTHER_SITE; site = sites->items[site].next, others++) {
        if (sites->items[site].word == word) {
            return site;
        }
    }
    if (others == WORDS_AT_ONE_PLACE_MAX || sites->count == SITES_MAX ||
        !grow(sites, &sites->items, sites->count, sizeof(site_t))) {
        return OTHER_SITE;
    }
    sites->items[sites->count] =
        (site_t){.region = sites->latest_region, .pc = pc, .word = word, .next = *first};
    *first = sites->count++;
    return *first;
}

uint32_t sites_find_at(sites_t *sites, uint32_t pc)
{
    pc %= RCPSIM_SP_MEMORY_SIZE;
    return sites_find(sites, pc, rcpsim_console_read32(sites->console, RCPSIM_IMEM + pc));
}

void sites_add_stall(sites_t *sites, uint32_t site, const rcpsim_stall_t *stall)
{
    site_t *stalled = &sites->items[site];
    for (uint32_t i = 0; i < stalled->stall_count; i++) {
        rcpsim_stall_t *known = &stalled->stalls[i];
        if (known->cause == stall->cause && known->wait_register == stall->wait_register &&
            known->instruction == stall->instruction) {
            known->count += stall->count;
            known->cycles += stall->cycles;
            return;
        }
    }
    if (stalled->stall_count < STALLS_MAX &&
        grow(sites, &stalled->stalls, stalled->stall_count, sizeof *stall)) {
        stalled->stalls[stalled->stall_count++] = *stall;
    }
}

void sites_note_load(sites_t *sites, const rcpsim_dma_t *dma)
{
    uint32_t pc = dma->memory_address % RCPSIM_SP_MEMORY_SIZE;
    code_region_t *region = find_region(sites, pc, dma->rdram_address);
    if (!region) {
        return;
    }
    uint32_t end = pc + dma->row_bytes * (dma->skip ? 1 : dma->rows);
    end = MIN(end, RCPSIM_SP_MEMORY_SIZE);
    region->loaded_start = MIN(pc, region->loaded_start);
    region->loaded_end = MAX(end, region->loaded_end);
    uint32_t index = 0;
    while (index < region->load_count && region->loads[index].pc != pc) {
        index++;
    }
    if (index == region->load_count) {
        if (!grow(sites, &region->loads, index, sizeof(code_load_t))) {
            return;
        }
        region->loads[region->load_count++] = (code_load_t){pc, 0};
    }
    region->loads[index].count++;
}
