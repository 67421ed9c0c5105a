/* The record of a run's output. */
#pragma once

#include <rcpsim/compare.h>

/* A byte of RDRAM that the RSP left changed, in a form that sorts by task and then by address. */
#define OUTPUTS_CHANGE(task, address, value) ((uint64_t)(task) << 32 | (address) << 8 | (value))
#define OUTPUTS_TASK(change) ((uint32_t)((change) >> 32))
#define OUTPUTS_ADDRESS(change) ((uint32_t)(change) >> 8)

typedef struct {
    uint64_t bits[RCPSIM_RDRAM_SIZE / 64];
} outputs_map_t;

typedef struct {
    outputs_map_t written, drawn;
    uint8_t before[RCPSIM_RDRAM_SIZE], after[RCPSIM_RDRAM_SIZE]; /* where `written` is set */
} outputs_shadow_t;

typedef struct {
    uint32_t start, end;
} outputs_range_t;

typedef struct {
    uint64_t hash, *items;
    size_t count;
} outputs_list_t;

struct rcpsim_outputs {
    const rcpsim_job_t *job;
    rcpsim_console_t *console;
    rcpsim_job_kind_t kind;
    outputs_shadow_t *shadow;
    uint8_t first_dmem[RCPSIM_SP_MEMORY_SIZE];
    uint32_t task;                      /* how many have started */
    outputs_range_t stack, yield, fifo; /* the task's own, which are not output */
    bool uses_fifo;
    bool keeps, failed;                   /* the first: the lists have items */
    outputs_list_t words, changes, sound; /* the first of RDP commands; the last in pairs */
};

static inline bool outputs_has(const outputs_map_t *map, uint32_t address)
{
    return map->bits[address / 64] >> address % 64 & 1;
}

/* Whether what is left in DMEM is output, as it is for code that is no task. */
bool outputs_include_dmem(const rcpsim_outputs_t *outputs);
/* The name of register number `index` among those that a call returns; false past the last. */
bool outputs_register_name(uint32_t index, char name[16]);
/* Calls `visit` for each byte that a DMA burst moves. */
typedef void outputs_visitor_t(void *user, uint32_t dmem_offset, uint32_t rdram_address);
void outputs_each_byte(const rcpsim_dma_t *burst, outputs_visitor_t *visit, void *user);
