/* An RDP on a bench of its own: memory, a command list and the words to put in it. */
#pragma once

#include "host/machine/bus.h"
#include "rdp/command.h"

#define LIST 0x80000u
#define COLOR_IMAGE 0x100000u
#define TEXTURE 0x200000u
#define DEPTH_IMAGE 0x400000u

#define OP(opcode) ((uint64_t)(opcode) << 56)
#define MODES(bits) (OP(RDP_OP_SET_OTHER_MODES) | 0xcf000000204ull | (bits))
#define TWO_CYCLE (1ull << 52)
#define COPY_MODE (2ull << 52)
#define FILL_MODE (3ull << 52)
#define ATOMIC (1ull << 55)
#define IMAGE_READ 0x40u
#define Z_UPDATE 0x20u
#define Z_COMPARE 0x10u
#define ALPHA_COMPARE 0x1u
#define RECTANGLE(x0, y0, x1, y1)                                                           \
    (OP(RDP_OP_FILL_RECTANGLE) | (uint64_t)(x1) << 46 | (uint64_t)(y1) << 34 | (x0) << 14 | \
     (y0) << 2)

typedef struct {
    rdp_t *rdp;
    bus_t bus;
    uint64_t dmem[512];
    uint32_t end; /* of the list so far */
    uint64_t interrupt_cycle;
} bench_t;

/* `timing` may be NULL for the console's. */
bench_t *bench_open(const rdp_timing_t *timing, rcpsim_simd_t simd);
bench_t *bench_open_on(const bus_timing_t *timing, rcpsim_simd_t simd);
bench_t *bench_copy(const bench_t *bench);
void bench_close(bench_t *bench);

void bench_store(bench_t *bench, uint32_t address, uint64_t word);
void bench_add(bench_t *bench, uint64_t word);
/* A 320x240 RGBA16 image in the primitive colour, and a depth image that every pixel passes. */
void bench_add_scene(bench_t *bench, uint32_t depth_address);
/* Hands over the list from LIST, at cycle 0. */
void bench_start(bench_t *bench);
/* Runs it all, and returns the cycles at work. */
uint64_t bench_run(bench_t *bench);
