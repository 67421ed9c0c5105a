/* Random programs that meet themselves often: few registers, few addresses, short loops. */
#pragma once

#include "tests/rsp/rig.h"

typedef enum {
    PLAIN_CODE,    /* both units and branches */
    WITH_DEVICES,  /* also DMA, the RDP, and loops that wait for them */
    WITH_OVERLAYS, /* also transfers to IMEM, of code that the program has changed too */
} program_kind_t;

#define PROGRAM_WORDS 128
/* The RDRAM that programs are meant to use. */
#define PROGRAM_RDRAM_SIZE 0x2000

/* Fills the registers, DMEM, IMEM and that RDRAM. */
void program_load_random(rig_t *rig, program_kind_t kind, uint64_t seed);
/* One of either unit, on the first so many registers. Now and then it is any word at all. */
uint32_t program_random_instruction(uint64_t seed, uint32_t register_count);
