/* The memory that an input gives, ready to be copied into any number of consoles. */
#pragma once

#include "host/formats/file.h"

#include <rcpsim/console.h>

enum {
    MEMORY_PAGE_BYTES = 4096,
    MEMORY_PAGES = RCPSIM_RDRAM_SIZE / MEMORY_PAGE_BYTES,
    MEMORY_HIDDEN_BYTES = RCPSIM_RDRAM_SIZE / 2,
    MEMORY_SP_BYTES = 2 * RCPSIM_SP_MEMORY_SIZE,
    REGION_UNIT = 8,
    REGION_UNITS = RCPSIM_RDRAM_SIZE / REGION_UNIT,
};

#define MEMORY_RANGES "RDRAM is 0 to 0x7fffff, and DMEM and IMEM are 0x4000000 to 0x4001fff"

/* A set of RDRAM's 8-byte words. */
typedef struct {
    uint64_t bits[REGION_UNITS / 64];
} rdram_region_t;

/* Adds every word that the bytes touch. Those past RDRAM are ignored. */
void region_add(rdram_region_t *region, uint32_t address, uint32_t size);
static inline bool region_has(const rdram_region_t *region, uint32_t address)
{
    uint32_t unit = address / REGION_UNIT;
    return unit < REGION_UNITS && (region->bits[unit / 64] >> unit % 64 & 1);
}

/* Finds the first run at or after `*address`. */
bool region_next(const rdram_region_t *region, uint32_t *address, uint32_t *size);

typedef struct {
    uint8_t rdram[RCPSIM_RDRAM_SIZE];
    uint8_t hidden[MEMORY_HIDDEN_BYTES];
    rdram_region_t loaded;
    uint8_t sp[MEMORY_SP_BYTES]; /* DMEM, then IMEM */
    bool sp_loaded[MEMORY_SP_BYTES];
    bool page_has_data[MEMORY_PAGES]; /* the others are zero, and need no copying */
    bool has_hidden;
} memory_t;

/* All zero, and costing nothing until touched. NULL when memory runs out. */
memory_t *memory_open(void);
void memory_close(memory_t *memory);

/* Whether the bytes lie within RDRAM, or within DMEM and IMEM. */
bool memory_holds(uint32_t address, size_t size);
/* The bytes at an address, or NULL unless memory_holds them. */
const uint8_t *memory_at(const memory_t *memory, uint32_t address, size_t size);
/* False, and writes nothing, unless memory_holds the bytes. */
bool memory_write(memory_t *memory, uint32_t address, const void *bytes, size_t size);
void memory_write32(memory_t *memory, uint32_t address, uint32_t value);

/* Finds the first run of loaded bytes in DMEM and IMEM at or after `*offset`. */
bool memory_next_sp_run(const memory_t *memory, uint32_t *offset, uint32_t *size);

bool all_zero(const uint8_t *bytes, size_t size);
