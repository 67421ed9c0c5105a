/* The picture as it stood after one RDP command, in each of the viewer's forms. */
#pragma once

#include "view/recording.h"

#include <rcpsim/rdp.h>
#include <rcpsim/replay.h>

#define TILE_SIDE_MOST 512u
#define PICTURE_PIXELS_MOST (1024u * 1024u)

typedef enum {
    VIEW_COLOR,
    VIEW_DEPTH,
    VIEW_COVERAGE,
    VIEW_OVERDRAW,
    VIEW_COST,
    VIEW_TMEM,
    VIEW_COUNT
} view_t;

typedef struct {
    bool set;
    rcpsim_rdp_tile_t setting;
    uint32_t width, height;
    uint32_t texels[TILE_SIDE_MOST * TILE_SIDE_MOST]; /* 0xRRGGBB, over a chequer where clear */
} tile_picture_t;

/* A number for each pixel. Those that are negative have no value. */
typedef struct {
    float values[PICTURE_PIXELS_MOST];
    float least, most;
    bool is_capped; /* some values lie above `most` */
} heat_map_t;

/* Large: allocate it zeroed. */
typedef struct {
    rcpsim_image_t image; /* of width 0 if the run draws nothing */
    bool has_depth;
    uint32_t colors[PICTURE_PIXELS_MOST];
    heat_map_t depth, coverage, overdraw, cost;
    tile_picture_t tiles[RCPSIM_TILE_COUNT];
} view_snapshot_t;

/* Moves `replay` to the end of `command`, or with NONE to the first's start. */
rcpsim_result_t snapshot_take(view_snapshot_t *snapshot, const recording_t *recording,
                              rcpsim_replay_t *replay, int32_t command, rcpsim_error_t *error);
/* NULL for the views that are not heat maps. */
const heat_map_t *snapshot_heat_map(const view_snapshot_t *snapshot, view_t view);
/* Pixel number `index` of the image, in any view but TMEM. */
uint32_t snapshot_pixel(const view_snapshot_t *snapshot, view_t view, size_t index);
/* The scale of the heat maps, from 0 to 1. */
uint32_t heat_color(float heat);
