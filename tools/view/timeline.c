/* The timeline. Each column of a track is stacked by how its cycles were spent. */
#include "view/screen.h"

#include "cli/cli.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#define TRACK_HEIGHT 24
#define TRACK_PITCH 28
#define LABEL_WIDTH 44
#define KEY_WIDTH 226
#define MARK_HEIGHT 10

enum { TRACK_RSP, TRACK_DMA, TRACK_RDP, TRACK_FIFO, TRACK_COUNT };

/* The share of a column's cycles that went on each thing. */
typedef struct {
    float awake, waiting[RCPSIM_CAUSE_COUNT];
    float dma[2]; /* from and to RDRAM */
    float cause[RCPSIM_RDP_CAUSE_COUNT];
    uint64_t fill; /* the most bytes waiting */
} timeline_column_t;

static double column_of(const viewer_t *viewer, uint64_t cycle)
{
    return ((double)cycle - (double)viewer->first_cycle) * viewer->timeline.width /
           (double)viewer->cycles_shown;
}

/* The same, but never far off either end. */
static int whole_column(const viewer_t *viewer, uint64_t cycle)
{
    return (int)floor(fmax(-2, fmin(viewer->timeline.width + 1, column_of(viewer, cycle))));
}

/* The first and last of the columns that a stretch of time touches. */
static int first_column(const viewer_t *viewer, uint64_t start)
{
    return MAX(0, whole_column(viewer, start));
}

static int last_column(const viewer_t *viewer, uint64_t end)
{
    return MIN(viewer->timeline.width - 1, whole_column(viewer, end));
}

static float overlap(const viewer_t *viewer, int x, uint64_t start, uint64_t end)
{
    return (float)(fmin(x + 1, column_of(viewer, end)) - fmax(x, column_of(viewer, start)));
}

static float *share_of(timeline_column_t *column, const rcpsim_slice_t *slice)
{
    if (slice->track == RCPSIM_TRACK_WAITS) {
        return &column->waiting[slice->cause];
    }
    return slice->track == RCPSIM_TRACK_DMA ? &column->dma[slice->to_rdram] : &column->awake;
}

static void add_slices(const viewer_t *viewer, timeline_column_t *columns)
{
    const recording_t *recording = viewer->recording;
    /* Backwards, since a level of the FIFO lasts until the next. */
    uint64_t next_level = recording->start + recording->report.cycles;
    for (size_t i = recording->slices.count; i-- > 0;) {
        const rcpsim_slice_t *slice = &recording->slices.items[i];
        bool is_level = slice->track == RCPSIM_TRACK_FIFO;
        int last = last_column(viewer, is_level ? next_level : slice->end);
        for (int x = first_column(viewer, slice->start); x <= last; x++) {
            if (is_level) {
                columns[x].fill = MAX(columns[x].fill, slice->bytes);
            } else {
                *share_of(&columns[x], slice) += overlap(viewer, x, slice->start, slice->end);
            }
        }
        next_level = is_level ? slice->start : next_level;
    }
}

static void add_rdp_commands(const viewer_t *viewer, timeline_column_t *columns)
{
    const recording_t *recording = viewer->recording;
    for (size_t i = 0; i < recording->commands.count; i++) {
        const recorded_command_t *command = &recording->commands.items[i];
        int last = last_column(viewer, command->end);
        for (int x = first_column(viewer, command->start); x <= last; x++) {
            float share = overlap(viewer, x, command->start, command->end) /
                          fmaxf(1, (float)(command->end - command->start));
            for (size_t cause = 0; cause < RCPSIM_RDP_CAUSE_COUNT; cause++) {
                columns[x].cause[cause] += share * (float)command->by_cause[cause];
            }
        }
    }
}

static box_t track_box(const viewer_t *viewer, int track)
{
    return (box_t){viewer->timeline.x, viewer->timeline.y + track * TRACK_PITCH,
                   viewer->timeline.width, TRACK_HEIGHT};
}

/* Puts `share` of the track's height on top of the `*stacked` so far. */
static void stack(viewer_t *viewer, int track, int x, float *stacked, float share, uint32_t color)
{
    box_t box = track_box(viewer, track);
    int from = (int)ceilf(fminf(1, *stacked) * TRACK_HEIGHT - 0.05f);
    *stacked += fmaxf(0, share);
    int to = (int)ceilf(fminf(1, *stacked) * TRACK_HEIGHT - 0.05f);
    canvas_tint(&viewer->canvas, (box_t){box.x + x, box.y + TRACK_HEIGHT - to, 1, to - from}, color,
                210);
}

static void draw_column(viewer_t *viewer, int x, const timeline_column_t *column)
{
    const float *waiting = column->waiting;
    float stacked[TRACK_COUNT] = {0};
    float for_dma = waiting[RCPSIM_CAUSE_DMA_WAIT] + waiting[RCPSIM_CAUSE_OVERLAY_LOAD];
    float for_rdp = waiting[RCPSIM_CAUSE_FIFO_WAIT];
    float for_other = waiting[RCPSIM_CAUSE_OTHER_WAIT];
    stack(viewer, TRACK_RSP, x, &stacked[TRACK_RSP], column->awake - for_dma - for_rdp - for_other,
          COLOR_BLUE);
    stack(viewer, TRACK_RSP, x, &stacked[TRACK_RSP], for_dma, COLOR_PURPLE);
    stack(viewer, TRACK_RSP, x, &stacked[TRACK_RSP], for_rdp, COLOR_RED);
    stack(viewer, TRACK_RSP, x, &stacked[TRACK_RSP], for_other, COLOR_DIM);
    stack(viewer, TRACK_DMA, x, &stacked[TRACK_DMA], column->dma[false], COLOR_PURPLE);
    stack(viewer, TRACK_DMA, x, &stacked[TRACK_DMA], column->dma[true], COLOR_TEAL);
    for (rcpsim_rdp_cause_t cause = 0; cause < RCPSIM_RDP_CAUSE_COUNT; cause++) {
        stack(viewer, TRACK_RDP, x, &stacked[TRACK_RDP], column->cause[cause], cause_color(cause));
    }
    float full = (float)column->fill / fmaxf(1, (float)viewer->recording->report.fifo.high_water);
    stack(viewer, TRACK_FIFO, x, &stacked[TRACK_FIFO], full, COLOR_TEAL);
}

static void draw_labels(viewer_t *viewer)
{
    static const char *const names[TRACK_COUNT] = {"RSP", "DMA", "RDP", "FIFO"};
    canvas_t *canvas = &viewer->canvas;
    const rcpsim_report_t *report = &viewer->recording->report;
    int left = viewer->timeline.x + viewer->timeline.width + PADDING;
    int y[TRACK_COUNT];
    for (int track = 0; track < TRACK_COUNT; track++) {
        box_t box = track_box(viewer, track);
        y[track] = box.y + (TRACK_HEIGHT - ROW) / 2;
        canvas_print(canvas, box.x - LABEL_WIDTH, y[track], COLOR_TEXT, "%s", names[track]);
        canvas_fill(canvas, box, COLOR_BACKGROUND);
        bool by_list = track < TRACK_RDP && viewer->recording->list.count;
        screen_add_target(viewer, box, by_list ? ACTION_PICK_RSP_TIME : ACTION_PICK_RDP_TIME, 0);
    }
    int x = canvas_print(canvas, left, y[TRACK_RSP], COLOR_BLUE, "work ");
    x = canvas_print(canvas, x, y[TRACK_RSP], COLOR_PURPLE, "DMA wait ");
    x = canvas_print(canvas, x, y[TRACK_RSP], COLOR_RED, "FIFO wait ");
    canvas_print(canvas, x, y[TRACK_RSP], COLOR_DIM, "other");
    x = canvas_print(canvas, left, y[TRACK_DMA], COLOR_PURPLE, "from RDRAM ");
    canvas_print(canvas, x, y[TRACK_DMA], COLOR_TEAL, "to RDRAM");
    x = left;
    for (rcpsim_rdp_cause_t cause = 0; cause < RCPSIM_RDP_CAUSE_COUNT; cause++) {
        x = canvas_print(canvas, x, y[TRACK_RDP], cause_color(cause), "%s ",
                         rcpsim_rdp_cause_name(cause));
    }
    x = canvas_print(canvas, left, y[TRACK_FIFO], COLOR_TEAL, "peak %s",
                     cli_count(report->fifo.high_water).text);
    if (report->fifo.size) {
        x = canvas_print(canvas, x, y[TRACK_FIFO], COLOR_DIM, " of %s",
                         cli_count(report->fifo.size).text);
    }
    canvas_print(canvas, x, y[TRACK_FIFO], COLOR_DIM, " bytes");
}

/* Ticks at 1, 2 or 5 times a power of ten. */
static void draw_axis(viewer_t *viewer)
{
    box_t box = viewer->timeline;
    int y = box.y + TRACK_COUNT * TRACK_PITCH;
    uint64_t step = 1;
    for (int i = 0; step * (uint64_t)box.width < viewer->cycles_shown * 100; i++) {
        step = i % 3 == 1 ? step * 5 / 2 : step * 2;
    }
    for (uint64_t cycle = (viewer->first_cycle + step - 1) / step * step;
         whole_column(viewer, cycle) < box.width - 60; cycle += step) {
        int x = box.x + whole_column(viewer, cycle);
        canvas_fill(&viewer->canvas, (box_t){x, y - 3, 1, 10}, COLOR_DIM);
        canvas_print(&viewer->canvas, x + 3, y, COLOR_DIM, "%s", cli_count(cycle).text);
    }
    canvas_print(&viewer->canvas, box.x + box.width + PADDING, y, COLOR_DIM, "RCP cycles");
}

static void mark_time(viewer_t *viewer, int first_track, uint64_t start, uint64_t end)
{
    int left = whole_column(viewer, start);
    box_t box = {viewer->timeline.x + left - 1, track_box(viewer, first_track).y - 2,
                 whole_column(viewer, end) - left + 3, 2 * TRACK_PITCH};
    canvas_tint(&viewer->canvas, box, COLOR_YELLOW, 60);
    canvas_outline(&viewer->canvas, box, COLOR_YELLOW);
}

static void draw_marks(viewer_t *viewer)
{
    const recording_t *recording = viewer->recording;
    box_t box = viewer->timeline;
    for (int32_t i = 0; i < (int32_t)recording->findings.count; i++) {
        const rcpsim_finding_t *finding = &recording->findings.items[i].finding;
        int x = box.x + whole_column(viewer, finding->site.cycle);
        if (x < box.x || x > box.x + box.width) {
            continue;
        }
        for (int row = 0; row < MARK_HEIGHT - 2; row++) {
            int reach = (MARK_HEIGHT - row) / 2 - 1;
            canvas_fill(&viewer->canvas,
                        (box_t){x - reach, box.y - MARK_HEIGHT - 1 + row, 2 * reach + 1, 1},
                        i == viewer->finding ? COLOR_YELLOW : severity_color(finding->severity));
        }
        screen_add_target(viewer, (box_t){x - 5, box.y - MARK_HEIGHT - 2, 11, MARK_HEIGHT},
                          ACTION_SELECT_FINDING, i);
    }
    canvas_clip(&viewer->canvas, (box_t){box.x - 1, box.y - 2, box.width + 3, box.height + 2});
    if (viewer->list_command != NONE) {
        const rcpsim_list_command_t *command = &recording->list.items[viewer->list_command];
        bool last = viewer->list_command + 1 == (int32_t)recording->list.count;
        mark_time(viewer, TRACK_RSP, command->cycle, last ? command->cycle : command[1].cycle);
    }
    if (viewer->command != NONE) {
        const recorded_command_t *command = &recording->commands.items[viewer->command];
        mark_time(viewer, TRACK_RDP, command->start, command->end);
    }
}

/* The stretch on show moves only when the selection would leave it, or its length changes. */
static void choose_stretch(viewer_t *viewer)
{
    const recording_t *recording = viewer->recording;
    uint64_t total = recording->report.cycles + 1;
    uint64_t shown = total >> viewer->time_zoom ? total >> viewer->time_zoom : 1;
    uint64_t focus = viewer->follows_rsp       ? recording->list.items[viewer->list_command].cycle
                     : viewer->command != NONE ? recording->commands.items[viewer->command].start
                                               : recording->start;
    if (shown != viewer->cycles_shown || focus - viewer->first_cycle >= shown) {
        uint64_t first =
            focus > recording->start + shown / 2 ? focus - shown / 2 : recording->start;
        viewer->first_cycle = MIN(first, recording->start + total - shown);
        viewer->cycles_shown = shown;
    }
}

void screen_draw_timeline(viewer_t *viewer, box_t box)
{
    box_t inside = screen_panel(viewer, box, NULL);
    viewer->timeline = (box_t){inside.x + LABEL_WIDTH, inside.y + MARK_HEIGHT + 4,
                               inside.width - LABEL_WIDTH - KEY_WIDTH, TRACK_COUNT * TRACK_PITCH};
    choose_stretch(viewer);
    draw_labels(viewer);
    draw_axis(viewer);
    timeline_column_t *columns = calloc((size_t)viewer->timeline.width, sizeof *columns);
    if (columns) {
        add_slices(viewer, columns);
        add_rdp_commands(viewer, columns);
        for (int x = 0; x < viewer->timeline.width; x++) {
            draw_column(viewer, x, &columns[x]);
        }
        free(columns);
    }
    draw_marks(viewer);
}
