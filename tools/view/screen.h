/* Draws the viewer's state on its canvas. */
#pragma once

#include "view/viewer.h"

#define GAP 8 /* between panels */
#define PADDING 10
#define ROW FONT_HEIGHT

void screen_draw(viewer_t *viewer);

/* The parts, and what they share. */
void screen_draw_picture(viewer_t *viewer, box_t box);
void screen_draw_commands(viewer_t *viewer, box_t box);
void screen_draw_timeline(viewer_t *viewer, box_t box);

/* Clears `box` and clips to it. Returns the space inside its padding, below its title if any. */
box_t screen_panel(viewer_t *viewer, box_t box, const char *title);
void screen_add_target(viewer_t *viewer, box_t box, action_t action, int64_t value);
uint32_t severity_color(rcpsim_severity_t severity);
uint32_t cause_color(rcpsim_rdp_cause_t cause);
