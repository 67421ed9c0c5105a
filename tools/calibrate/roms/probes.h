/* What the calibration ROM times. A probe gives work to any of the three chips at once. */
#pragma once

#include "rom/rom.h"

#include <rcpsim/ultra/PR/gbi.h>

/* The program lies in the first bank of RDRAM, and all this fits a console with 4 MiB. */
enum {
    COLOR_IMAGE = 0x100000,
    DEPTH_IMAGE = 0x200000,
    TEXTURE_IMAGE = 0x300000,
    SECOND_HALF = 0x80000, /* of any of those banks */
    IMAGE_WIDTH = 320,
    IMAGE_HEIGHT = 240,
};

typedef enum {
    NO_RDP_WORK,
    SETTINGS,
    SETTINGS_FROM_DMEM,
    PIPE_SYNCS,
    BLOCK_LOADS,
    TILE_LOADS,
    PALETTE_LOADS,
    RECTANGLES,
    TRIANGLES,
} rdp_work_t;

/* How rectangles and triangles are drawn. */
enum {
    FILLED = 1 << 0,
    COPIED = 1 << 1,
    TWO_CYCLES = 1 << 2,
    TEXTURED = 1 << 3,
    FILTERED = 1 << 4,
    READING = 1 << 5,
    TESTING_DEPTH = 1 << 6,
    WRITING_DEPTH = 1 << 7,
    BEHIND = 1 << 8, /* so that every pixel fails the depth test */
    DEPTH_BESIDE_COLOR = 1 << 9,
    WITH_HOLES = 1 << 10,
    OF_8_BITS = 1 << 11, /* these two are also for loads */
    OF_32_BITS = 1 << 12,
    SHADED = 1 << 13,
};

typedef enum {
    NO_CPU_WORK,
    WORD_READS,
    DOUBLEWORD_READS,
    LINE_READS,
    WORD_WRITES,
    CODE_READS,
} cpu_work_t;

typedef struct {
    const char *name;
    struct {
        rdp_work_t work;
        uint32_t count, width, height, how;
    } rdp;
    struct {
        uint32_t count, bytes;
        bool writes;
        uint32_t bank;
    } dma;
    cpu_work_t cpu;
    uint32_t shown; /* the image that video reads meanwhile, or 0 */
} probe_t;

/* Saved figures go by a probe's number, so new ones go at the end and none ever changes. */
extern const probe_t probes[];
extern const uint32_t probe_count;

/* Each writes commands that end in a full sync, and returns their end. The first are not timed. */
Gfx *write_preparation(Gfx *gp, const probe_t *probe);
Gfx *write_work(Gfx *gp, const probe_t *probe);
