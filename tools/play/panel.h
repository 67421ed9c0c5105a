/* What stands beside the picture: the budget meter and the keys. */
#pragma once

#include "player/gauge.h"
#include "view/canvas.h"

#include <rcpsim/console.h>

enum { PANEL_WIDTH = 192, PANEL_HEIGHT = 480 };

/* Start it zeroed, and free its canvas. */
typedef struct {
    canvas_t canvas;
    rcpsim_report_t before; /* as the latest frame ended */
    uint64_t bars[GAUGE_BARS];
    uint64_t busiest[GAUGE_HISTORY], fields[GAUGE_HISTORY];
} play_panel_t;

/* For a frame that has just ended, after `cycles`. */
void panel_add_frame(play_panel_t *panel, const rcpsim_console_t *console, uint64_t cycles);
/* False when out of memory. */
bool panel_draw(play_panel_t *panel, const rcpsim_console_t *console, const char *notice);
