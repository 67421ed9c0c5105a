#include "play/panel.h"

#include <rcpsim/rom.h>
#include <rcpsim/util/array.h>

#include <sys/param.h>

enum { ZOOM = 2, MARGIN = (PANEL_WIDTH - ZOOM * GAUGE_WIDTH) / 2, MOST_BUDGET_FIELDS = 4 };

static const char *const KEYS[][2] = {
    {"arrows", "stick"},  {"X Z Space", "A B Z"},   {"Q E Enter", "L R Start"},
    {"W A S D", "D-pad"}, {"I J K L", "C buttons"}, {"C", "capture"},
    {"P", "pause"},       {"Esc", "quit"},
};

void panel_add_frame(play_panel_t *panel, const rcpsim_console_t *console, uint64_t cycles)
{
    rcpsim_report_t now;
    rcpsim_console_report(console, &now);
    const rcpsim_report_t *then = &panel->before;
    uint64_t awake = now.rsp.cycles - then->rsp.cycles;
    uint64_t waiting = now.rsp.fifo_wait_cycles - then->rsp.fifo_wait_cycles;
    uint64_t *bars = panel->bars, field = rcpsim_console_field_cycles(console);
    bars[0] = awake - MIN(waiting, awake);
    bars[1] = now.rdp.cycles - then->rdp.cycles;
    bars[2] = now.cpu.cycles - then->cpu.cycles;
    uint64_t chips = MAX(bars[0], bars[1]);
    gauge_remember(panel->busiest, MAX(chips, bars[2]));
    gauge_remember(panel->fields, (cycles + field / 2) / field);
    panel->before = now;
}

static void draw_box(void *canvas, int x, int y, int width, int height, uint32_t color)
{
    canvas_fill(canvas, (box_t){MARGIN + ZOOM * x, ZOOM * y, ZOOM * width, ZOOM * height}, color);
}

static void draw_text(void *canvas, int x, int y, bool ends_there, uint32_t color, const char *text)
{
    int width = ends_there ? FONT_WIDTH * (int)strlen(text) : 0;
    canvas_print(canvas, MARGIN + ZOOM * x - width, ZOOM * y - 1, color, "%s", text);
}

/* A program aims at the best rate that it has lately kept. */
static uint32_t budget_fields(const play_panel_t *panel)
{
    uint64_t least = MOST_BUDGET_FIELDS;
    for (size_t i = 0; i < GAUGE_HISTORY; i++) {
        uint64_t fields = MAX(panel->fields[i], 1);
        least = MIN(least, fields);
    }
    return (uint32_t)least;
}

bool panel_draw(play_panel_t *panel, const rcpsim_console_t *console, const char *notice)
{
    canvas_t *canvas = &panel->canvas;
    if (!canvas->pixels && !canvas_resize(canvas, PANEL_WIDTH, PANEL_HEIGHT)) {
        return false;
    }
    const box_t whole = {0, 0, PANEL_WIDTH, PANEL_HEIGHT};
    canvas_clip(canvas, whole);
    canvas_fill(canvas, whole, COLOR_BACKGROUND);
    const gauge_t gauge = {.field = rcpsim_console_field_cycles(console),
                           .fields = budget_fields(panel),
                           .names = {"RSP", "RDP", "CPU"},
                           .bars = {panel->bars[0], panel->bars[1], panel->bars[2]},
                           .history = panel->busiest,
                           .fields_taken = (uint32_t)panel->fields[GAUGE_HISTORY - 1]};
    gauge_draw_boxes(&gauge, draw_box, canvas);
    gauge_draw_labels(&gauge, draw_text, canvas);
    int y = ZOOM * GAUGE_HEIGHT + FONT_HEIGHT / 2;
    canvas_print(canvas, MARGIN, y, COLOR_TEXT, "Frame %u, %.1f s", rcpsim_console_frame(console),
                 (double)rcpsim_console_cycle(console) / RCPSIM_CLOCK_HZ);
    y += 2 * FONT_HEIGHT;
    for (size_t i = 0; i < COUNT_OF(KEYS); i++, y += FONT_HEIGHT + 2) {
        canvas_print(canvas, MARGIN, y, COLOR_TEXT, "%s", KEYS[i][0]);
        canvas_print(canvas, PANEL_WIDTH / 2, y, COLOR_DIM, "%s", KEYS[i][1]);
    }
    canvas_print(canvas, MARGIN, PANEL_HEIGHT - 2 * FONT_HEIGHT, COLOR_GREEN, "%s", notice);
    return true;
}
