/* The layout, with the heading above it and the keys below. */
#include "view/screen.h"

#include "cli/cli.h"

#include <rcpsim/util/array.h>

#include <string.h>
#include <sys/param.h>

#define HEADING_HEIGHT 34
#define TIMELINE_HEIGHT 156
#define KEYS_HEIGHT (2 * ROW + 12)

uint32_t severity_color(rcpsim_severity_t severity)
{
    return severity == RCPSIM_SEVERITY_ERROR     ? COLOR_RED
           : severity == RCPSIM_SEVERITY_WARNING ? COLOR_ORANGE
                                                 : COLOR_BLUE;
}

uint32_t cause_color(rcpsim_rdp_cause_t cause)
{
    static const uint32_t colors[] = {COLOR_GREEN, COLOR_ORANGE, COLOR_PURPLE, COLOR_RED,
                                      COLOR_DIM};
    return colors[cause];
}

void screen_add_target(viewer_t *viewer, box_t box, action_t action, int64_t value)
{
    if (viewer->target_count < VIEWER_TARGETS_MOST) {
        viewer->targets[viewer->target_count++] = (click_target_t){box, action, value};
    }
}

box_t screen_panel(viewer_t *viewer, box_t box, const char *title)
{
    canvas_clip(&viewer->canvas, box);
    canvas_fill(&viewer->canvas, box, COLOR_PANEL);
    canvas_clip(&viewer->canvas, (box_t){box.x, box.y, box.width - 4, box.height - 4});
    box_t inside = {box.x + PADDING, box.y + 6, box.width - 2 * PADDING, box.height - 12};
    if (title) {
        canvas_print(&viewer->canvas, inside.x, inside.y, COLOR_DIM, "%s", title);
        inside.y += ROW + 4;
        inside.height -= ROW + 4;
    }
    return inside;
}

static int draw_cycles(viewer_t *viewer, int x, int y, const char *label, uint64_t now,
                       uint64_t before)
{
    canvas_t *canvas = &viewer->canvas;
    x = canvas_print(canvas, x, y, COLOR_DIM, "   %s ", label);
    x = canvas_print(canvas, x, y, COLOR_TEXT, "%s", cli_count(now).text);
    if (viewer->reloaded) {
        bool slower = now > before;
        x = canvas_print(canvas, x, y,
                         now == before ? COLOR_DIM
                         : slower      ? COLOR_RED
                                       : COLOR_GREEN,
                         " (%c%s)", now >= before ? '+' : '-',
                         cli_count(slower ? now - before : before - now).text);
    }
    return x;
}

static void draw_heading(viewer_t *viewer)
{
    canvas_t *canvas = &viewer->canvas;
    const recording_t *recording = viewer->recording;
    const rcpsim_report_t *report = &recording->report;
    int y = (HEADING_HEIGHT - ROW) / 2;
    int x = canvas_print(canvas, GAP + PADDING, y, COLOR_YELLOW, "%.40s   ",
                         rcpsim_job_name(recording->job));
    x = canvas_print(canvas, x, y, report->status == RCPSIM_DONE ? COLOR_GREEN : COLOR_RED, "%s",
                     recording->cut_short ? "too long: only the start is shown"
                                          : rcpsim_status_name(report->status));
    x = draw_cycles(viewer, x, y, "RSP", report->rsp.cycles, viewer->previous.rsp.cycles);
    x = draw_cycles(viewer, x, y, "RDP", report->rdp.cycles, viewer->previous.rdp.cycles);
    x = draw_cycles(viewer, x, y, "in all", report->cycles, viewer->previous.cycles);
    canvas_print(canvas, x, y, COLOR_DIM, " RCP cycles, %.1f%% of 1/60 s (DMA, RDP modelled)",
                 cli_percent(report->cycles, RCPSIM_FRAME_CYCLES));
}

static void draw_keys(viewer_t *viewer, int top)
{
    static const char *const keys[][2] = {
        {"Left Right", "RDP command"},
        {"Up Down", "list command"},
        {"Shift", "ten at a time"},
        {"PgUp PgDn", "primitive"},
        {"Home End", "first, last"},
        {"F", "next finding"},
        {"Click", "pixel, row or time"},
        {"1-6", "view"},
        {"T", "next tile"},
        {"+ -", "zoom"},
        {"[ ]", "zoom time"},
        {"Esc", "drop pixel"},
        {"S", "save PNG"},
        {"R", "reload"},
        {"Q", "quit"},
    };
    canvas_t *canvas = &viewer->canvas;
    int x = GAP + PADDING;
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (x + (int)(strlen(keys[i][0]) + strlen(keys[i][1]) + 3) * FONT_WIDTH > canvas->width) {
            x = GAP + PADDING;
            top += ROW;
        }
        x = canvas_print(canvas, x, top, COLOR_BLUE, "%s ", keys[i][0]);
        x = canvas_print(canvas, x, top, COLOR_DIM, "%s   ", keys[i][1]);
    }
}

static void draw_notice(viewer_t *viewer, box_t over)
{
    canvas_t *canvas = &viewer->canvas;
    int columns = (over.width - 4 * PADDING) / FONT_WIDTH;
    int length = (int)strlen(viewer->notice);
    int rows = length <= columns ? 1 : length / columns + 2;
    box_t box = {over.x + PADDING, over.y + 4 * PADDING,
                 MIN(length, columns) * FONT_WIDTH + 2 * PADDING, rows * ROW + PADDING};
    uint32_t color = viewer->notice_is_error ? COLOR_RED : COLOR_GREEN;
    canvas_fill(canvas, box, COLOR_BACKGROUND);
    canvas_outline(canvas, box, color);
    canvas_paragraph(canvas, box.x + PADDING, box.y + PADDING / 2, columns * FONT_WIDTH, color,
                     viewer->notice);
}

void screen_draw(viewer_t *viewer)
{
    canvas_t *canvas = &viewer->canvas;
    box_t whole = {0, 0, canvas->width, canvas->height};
    int side_width = MAX(500, whole.width * 9 / 20);
    int timeline_top = whole.height - KEYS_HEIGHT - TIMELINE_HEIGHT;
    box_t picture = {GAP, HEADING_HEIGHT, whole.width - side_width - 3 * GAP,
                     timeline_top - GAP - HEADING_HEIGHT};

    viewer_refresh(viewer);
    viewer->target_count = 0;
    canvas_clip(canvas, whole);
    canvas_fill(canvas, whole, COLOR_BACKGROUND);
    draw_heading(viewer);
    draw_keys(viewer, whole.height - KEYS_HEIGHT + 6);
    screen_draw_picture(viewer, picture);
    screen_draw_commands(
        viewer, (box_t){whole.width - side_width - GAP, picture.y, side_width, picture.height});
    screen_draw_timeline(viewer,
                         (box_t){GAP, timeline_top, whole.width - 2 * GAP, TIMELINE_HEIGHT});
    if (viewer->notice[0]) {
        canvas_clip(canvas, whole);
        draw_notice(viewer, picture);
    }
}
