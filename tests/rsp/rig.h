/* An RSP on its own, with RDRAM and a toy RDP. */
#pragma once

#include "host/machine/bus.h"
#include "tests/rsp/encode.h"

#include <rcpsim/util/array.h>

#include <criterion/criterion.h>

/* Two arguments: the words and their number. */
#define WORDS(...) (const uint32_t[]){__VA_ARGS__}, COUNT_OF(((const uint32_t[]){__VA_ARGS__}))

/* The ways to run code. The last is the best that the host has, translating at first sight. */
typedef enum { PORTABLE, BASELINE, BEST, EAGER, PATH_COUNT } path_t;
#define EACH_PATH for (path_t path = PORTABLE; path < PATH_COUNT; path++)

#define RIG_RDP_STEP_CYCLES 23
#define RIG_XBUS 1

/* A write to DPC_END gives the toy RDP that many words to read, one each step, counting them in
 * DPC_CURRENT. It reads DMEM while DPC_STATUS is RIG_XBUS, and RDRAM otherwise. */
typedef struct {
    uint32_t current, end, status;
    uint64_t next_step, latest_cycle;
    uint64_t digest; /* of what it has read */
} rig_rdp_t;

typedef struct {
    rsp_t *rsp;
    bus_t bus;
    uint8_t *rdram;
    rig_rdp_t rdp;
    uint64_t dpc_reads;
    bool interrupt;
    /* If set, stands in for the bus's own in copies of the chip. */
    uint64_t (*request)(void *context, uint64_t at, uint32_t address, uint32_t size, bool write);
} rig_t;

/* `timing` is NULL for the default. */
rig_t *rig_open(path_t path, const rsp_dma_timing_t *timing);
void rig_close(rig_t *rig);
/* Carries on with a copy of the chip. */
void rig_replace_with_copy(rig_t *rig);
void rig_advance_rdp(rig_t *rig, uint64_t cycle);

void rig_store_words(uint8_t *bytes, const uint32_t *words, size_t count);
void rig_load(rig_t *rig, uint32_t pc, const uint32_t *words, size_t count);
/* Runs these words and a BREAK from 0 until the chip halts. */
rsp_counters_t rig_run(rig_t *rig, const uint32_t *words, size_t count);
rsp_counters_t rig_counters(const rig_t *rig);
rcpsim_rsp_registers_t rig_registers(const rig_t *rig);
/* The word at an offset in DMEM or IMEM. */
uint32_t rig_word(const rig_t *rig, uint32_t offset);
