/* The instructions that have run, told apart by where their code came from, their address and
 * their word. */
#pragma once

#include "host/analysis/profile/cost.h"

enum {
    IMEM_WORDS = RCPSIM_SP_MEMORY_SIZE / 4,
    /* Stands for everything past the limits on distinct code, and ends a chain. */
    OTHER_SITE = 0,
};

/* Transfers to one IMEM offset. */
typedef struct {
    uint32_t pc;
    uint64_t count;
} code_load_t;

/* Code that lies at one distance from its source in RDRAM, or that the host wrote. */
typedef struct {
    bool has_origin;
    uint32_t base;                     /* the origin that IMEM offset 0 would have */
    uint32_t loaded_start, loaded_end; /* the IMEM offsets that DMA has filled */
    uint32_t *sites;                   /* the first at each word; NULL until one has run */
    code_load_t *loads;
    uint32_t load_count;
} code_region_t;

typedef struct {
    uint32_t region, pc, word;
    uint32_t next; /* with another word at the same place */
    rcpsim_cost_t cost;
    uint64_t pairing[RCPSIM_PAIRING_COUNT];
    uint64_t arrivals;      /* by a call or a computed jump, other than returns */
    rcpsim_stall_t *stalls; /* their `instruction` is a site */
    uint32_t stall_count;
} site_t;

typedef struct {
    const rcpsim_console_t *console;
    code_region_t *regions;
    site_t *items;
    uint32_t region_count, count;
    uint32_t latest_region;
    bool out_of_memory;
} sites_t;

/* `sites` starts zeroed. False when out of memory. */
bool sites_open(sites_t *sites, const rcpsim_console_t *console);
void sites_close(sites_t *sites);

/* The site of `word` at IMEM offset `pc`, in the code that is there now. */
uint32_t sites_find(sites_t *sites, uint32_t pc, uint32_t word);
/* The same for whichever word is there. */
uint32_t sites_find_at(sites_t *sites, uint32_t pc);

void sites_add_stall(sites_t *sites, uint32_t site, const rcpsim_stall_t *stall);
/* A transfer into IMEM has started. */
void sites_note_load(sites_t *sites, const rcpsim_dma_t *dma);

static inline uint32_t region_origin(const code_region_t *region, uint32_t pc)
{
    return region->has_origin ? region->base + pc : RCPSIM_NO_ORIGIN;
}
