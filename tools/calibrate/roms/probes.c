#include "calibrate/roms/probes.h"

#include <rcpsim/util/array.h>

#define DEPTH (TESTING_DEPTH | WRITING_DEPTH)
#define SHARED_RDP .rdp = {RECTANGLES, 1, 256, 40, READING}
#define SHARED_DMA .dma = {48, 2048, false, TEXTURE_IMAGE}
#define APART (TEXTURE_IMAGE + SECOND_HALF)
#define BESIDE (COLOR_IMAGE + SECOND_HALF)

const probe_t probes[] = {
    {"nothing", .rdp = {NO_RDP_WORK}},
    {"full-sync", .rdp = {SETTINGS, 0}},
    {"settings", .rdp = {SETTINGS, 1024}},
    {"settings-from-dmem", .rdp = {SETTINGS_FROM_DMEM, 448}},
    {"pipe-syncs", .rdp = {PIPE_SYNCS, 64}},

    {"load-block-64", .rdp = {BLOCK_LOADS, 64, 8, 8}},
    {"load-block-512", .rdp = {BLOCK_LOADS, 24, 32, 16}},
    {"load-block-2048", .rdp = {BLOCK_LOADS, 8, 64, 32}},
    {"load-block-8-bit", .rdp = {BLOCK_LOADS, 16, 32, 32, OF_8_BITS}},
    {"load-block-32-bit", .rdp = {BLOCK_LOADS, 8, 32, 32, OF_32_BITS}},
    {"load-tile-8x8", .rdp = {TILE_LOADS, 32, 8, 8}},
    {"load-tile-32x32", .rdp = {TILE_LOADS, 8, 32, 32}},
    {"load-tile-320x6", .rdp = {TILE_LOADS, 8, 320, 6}},
    {"load-palette-16", .rdp = {PALETTE_LOADS, 64, 16}},
    {"load-palette-256", .rdp = {PALETTE_LOADS, 16, 256}},

    {"fill-320x120", .rdp = {RECTANGLES, 1, 320, 120, FILLED}},
    {"fill-320x120-8-bit", .rdp = {RECTANGLES, 1, 320, 120, FILLED | OF_8_BITS}},
    {"fill-320x60-32-bit", .rdp = {RECTANGLES, 1, 320, 60, FILLED | OF_32_BITS}},
    {"fill-16x16", .rdp = {RECTANGLES, 48, 16, 16, FILLED}},
    {"fill-4x4", .rdp = {RECTANGLES, 128, 4, 4, FILLED}},
    {"copy-320x120", .rdp = {RECTANGLES, 1, 320, 120, COPIED | TEXTURED}},
    {"copy-16x16", .rdp = {RECTANGLES, 48, 16, 16, COPIED | TEXTURED}},
    {"copy-16x16-holes", .rdp = {RECTANGLES, 48, 16, 16, COPIED | TEXTURED | WITH_HOLES}},

    {"flat-4x3", .rdp = {RECTANGLES, 128, 4, 3}},
    {"flat-16x16", .rdp = {RECTANGLES, 32, 16, 16}},
    {"flat-256x40", .rdp = {RECTANGLES, 1, 256, 40}},
    {"flat-256x40-8-bit", .rdp = {RECTANGLES, 1, 256, 40, OF_8_BITS}},
    {"flat-256x40-32-bit", .rdp = {RECTANGLES, 1, 256, 40, OF_32_BITS}},
    {"flat-16x16-2-cycle", .rdp = {RECTANGLES, 24, 16, 16, TWO_CYCLES}},
    {"textured-4x3", .rdp = {RECTANGLES, 128, 4, 3, TEXTURED}},
    {"textured-16x16", .rdp = {RECTANGLES, 32, 16, 16, TEXTURED}},
    {"filtered-256x40", .rdp = {RECTANGLES, 1, 256, 40, TEXTURED | FILTERED}},
    {"holes-16x16", .rdp = {RECTANGLES, 32, 16, 16, TEXTURED | WITH_HOLES}},
    {"reading-4x3", .rdp = {RECTANGLES, 64, 4, 3, READING}},
    {"reading-16x16", .rdp = {RECTANGLES, 16, 16, 16, READING}},
    {"reading-256x40", SHARED_RDP},
    {"reading-256x24-32-bit", .rdp = {RECTANGLES, 1, 256, 24, READING | OF_32_BITS}},
    {"reading-256x24-2-cycle", .rdp = {RECTANGLES, 1, 256, 24, READING | TWO_CYCLES}},
    {"reading-16x16-2-cycle", .rdp = {RECTANGLES, 16, 16, 16, READING | TWO_CYCLES}},
    {"depth-test-256x24", .rdp = {RECTANGLES, 1, 256, 24, TESTING_DEPTH}},
    {"depth-fails-256x24", .rdp = {RECTANGLES, 1, 256, 24, DEPTH | BEHIND}},
    {"depth-fails-2-cycle", .rdp = {RECTANGLES, 1, 256, 24, DEPTH | BEHIND | TWO_CYCLES}},
    {"depth-4x3", .rdp = {RECTANGLES, 64, 4, 3, DEPTH | READING}},
    {"depth-16x16", .rdp = {RECTANGLES, 16, 16, 16, DEPTH}},
    {"depth-256x24", .rdp = {RECTANGLES, 1, 256, 24, DEPTH}},
    {"depth-reading-256x24", .rdp = {RECTANGLES, 1, 256, 24, DEPTH | READING}},
    {"depth-reading-2-cycle", .rdp = {RECTANGLES, 1, 256, 24, DEPTH | READING | TWO_CYCLES}},
    {"depth-beside-color", .rdp = {RECTANGLES, 1, 256, 24, DEPTH | DEPTH_BESIDE_COLOR}},

    {"triangles-4-flat", .rdp = {TRIANGLES, 96, 4, 4}},
    {"triangles-4-shaded", .rdp = {TRIANGLES, 96, 4, 4, SHADED}},
    {"triangles-4-textured", .rdp = {TRIANGLES, 64, 4, 4, SHADED | TEXTURED}},
    {"triangles-16-depth", .rdp = {TRIANGLES, 16, 16, 16, SHADED | TEXTURED | DEPTH}},
    {"triangle-128", .rdp = {TRIANGLES, 1, 128, 128, SHADED}},

    {"dma-read-8", .dma = {256, 8, false, TEXTURE_IMAGE}},
    {"dma-read-24", .dma = {256, 24, false, TEXTURE_IMAGE}},
    {"dma-read-168", .dma = {128, 168, false, TEXTURE_IMAGE}},
    {"dma-read-2048", SHARED_DMA},
    {"dma-write-8", .dma = {256, 8, true, TEXTURE_IMAGE}},
    {"dma-write-168", .dma = {128, 168, true, TEXTURE_IMAGE}},
    {"dma-write-2048", .dma = {48, 2048, true, TEXTURE_IMAGE}},

    {"cpu-word-reads", .cpu = WORD_READS},
    {"cpu-doubleword-reads", .cpu = DOUBLEWORD_READS},
    {"cpu-line-reads", .cpu = LINE_READS},
    {"cpu-word-writes", .cpu = WORD_WRITES},
    {"cpu-code-reads", .cpu = CODE_READS},

    {"rdp-with-dma", SHARED_RDP, SHARED_DMA},
    {"rdp-with-dma-beside", SHARED_RDP, .dma = {48, 2048, true, COLOR_IMAGE}},
    {"rdp-with-cpu", SHARED_RDP, .cpu = LINE_READS},
    {"dma-with-cpu", SHARED_DMA, .cpu = LINE_READS},
    {"rdp-with-video", SHARED_RDP, .shown = APART},
    {"rdp-with-video-beside", SHARED_RDP, .shown = BESIDE},
    {"fill-with-video-beside", .rdp = {RECTANGLES, 1, 320, 240, FILLED}, .shown = BESIDE},
    {"dma-with-video", SHARED_DMA, .shown = BESIDE},
    {"cpu-with-video", .cpu = LINE_READS, .shown = BESIDE},
};
const uint32_t probe_count = COUNT_OF(probes);
