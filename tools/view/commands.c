/* The side of the window: both command lists, the selection decoded, and below it the picked
 * pixel's history or the findings. */
#include "view/screen.h"

#include "cli/cli.h"

#include <rcpsim/disasm.h>

#include <string.h>
#include <sys/param.h>

/* The first of `rows` rows out of `count`, with `selected` in the middle if it can be. */
static int32_t first_row(int32_t selected, int rows, size_t count)
{
    return MAX(0, MIN(selected - rows / 2, (int)count - rows));
}

/* Returns the row's y. */
static int draw_row(viewer_t *viewer, box_t list, int row, uint32_t shade, action_t action,
                    int32_t index)
{
    box_t box = {list.x - 4, list.y + row * ROW, list.width + 8, ROW};
    canvas_tint(&viewer->canvas, box, COLOR_SELECTED, shade);
    screen_add_target(viewer, box, action, index);
    return box.y;
}

static void print_at_right(viewer_t *viewer, box_t list, int y, uint64_t number)
{
    cli_number_t count = cli_count(number);
    canvas_print(&viewer->canvas, list.x + list.width - (int)strlen(count.text) * FONT_WIDTH, y,
                 COLOR_DIM, "%s", count.text);
}

static void draw_display_list(viewer_t *viewer, box_t box)
{
    const recording_t *recording = viewer->recording;
    box_t list = screen_panel(viewer, box, "DISPLAY LIST");
    if (!recording->list.count) {
        canvas_print(&viewer->canvas, list.x, list.y, COLOR_DIM, "None in this run.");
    }
    int rows = list.height / ROW;
    int32_t index = first_row(viewer->list_command, rows, recording->list.count);
    for (int row = 0; row < rows && index < (int32_t)recording->list.count; row++, index++) {
        const rcpsim_list_command_t *command = &recording->list.items[index];
        int y = draw_row(viewer, list, row, index == viewer->list_command ? 255 : 0,
                         ACTION_SELECT_LIST, index);
        int x = canvas_print(&viewer->canvas, list.x, y, COLOR_DIM, "%5d ", index + 1);
        canvas_print(&viewer->canvas, x, y, index <= viewer->list_command ? COLOR_TEXT : COLOR_DIM,
                     "%*s%s", MIN(6, (int)command->depth), "", command->name);
    }
}

static void draw_rdp_list(viewer_t *viewer, box_t box)
{
    const recording_t *recording = viewer->recording;
    box_t list = screen_panel(viewer, box, "RDP COMMANDS");
    canvas_print(&viewer->canvas, list.x + list.width - 6 * FONT_WIDTH, list.y - ROW - 4, COLOR_DIM,
                 "cycles");
    int rows = list.height / ROW;
    int32_t index = first_row(viewer->command, rows, recording->commands.count);
    for (int row = 0; row < rows && index < (int32_t)recording->commands.count; row++, index++) {
        const recorded_command_t *command = &recording->commands.items[index];
        bool related = command->producer != NONE && command->producer == viewer->list_command;
        int y = draw_row(viewer, list, row,
                         index == viewer->command ? 255
                         : related                ? 80
                                                  : 0,
                         ACTION_SELECT_COMMAND, index);
        int x = canvas_print(&viewer->canvas, list.x, y, COLOR_DIM, "%5d ", index + 1);
        canvas_print(&viewer->canvas, x, y, index <= viewer->command ? COLOR_TEXT : COLOR_DIM, "%s",
                     rcpsim_rdp_command_name(*recording_words(recording, index)));
        print_at_right(viewer, list, y, command->end - command->start);
    }
}

static int describe_list_command(viewer_t *viewer, box_t box, int y)
{
    const rcpsim_list_command_t *command = &viewer->recording->list.items[viewer->list_command];
    char text[RCPSIM_LIST_TEXT_SIZE];
    rcpsim_list_describe(viewer->recording->console, command, text);
    int x = canvas_print(&viewer->canvas, box.x, y, COLOR_BLUE, "List command %d",
                         viewer->list_command + 1);
    x = canvas_print(&viewer->canvas, x, y, COLOR_DIM, " at 0x%06x, cycle %s", command->address,
                     cli_count(command->cycle).text);
    if (command->depth) {
        canvas_print(&viewer->canvas, x, y, COLOR_DIM, ", called from 0x%06x",
                     command->callers[command->depth - 1]);
    }
    return canvas_paragraph(&viewer->canvas, box.x, y + ROW, box.width, COLOR_TEXT, text);
}

static int describe_rdp_command(viewer_t *viewer, box_t box, int y)
{
    canvas_t *canvas = &viewer->canvas;
    const recorded_command_t *command = &viewer->recording->commands.items[viewer->command];
    int x = canvas_print(canvas, box.x, y, COLOR_BLUE, "RDP command %d", viewer->command + 1);
    x = canvas_print(canvas, x, y, COLOR_DIM, " at 0x%06x, cycle %s", command->address,
                     cli_count(command->start).text);
    if (command->pixels) {
        canvas_print(canvas, x, y, COLOR_DIM, ", %s pixels", cli_count(command->pixels).text);
    }
    x = canvas_print(canvas, box.x, y + ROW, COLOR_DIM, "cycles:");
    for (rcpsim_rdp_cause_t cause = 0; cause < RCPSIM_RDP_CAUSE_COUNT; cause++) {
        if (command->by_cause[cause]) {
            x = canvas_print(canvas, x, y + ROW, cause_color(cause), " %s %s ",
                             rcpsim_rdp_cause_name(cause),
                             cli_count(command->by_cause[cause]).text);
        }
    }
    char text[RCPSIM_RDP_TEXT_SIZE];
    rcpsim_rdp_disassemble(recording_words(viewer->recording, viewer->command), text);
    return canvas_paragraph(canvas, box.x, y + 2 * ROW, box.width, COLOR_TEXT, text);
}

static void draw_selection(viewer_t *viewer, box_t box)
{
    box_t inside = screen_panel(viewer, box, NULL);
    int y = inside.y;
    canvas_clip(&viewer->canvas, (box_t){inside.x, y, inside.width, inside.height / ROW * ROW});
    if (viewer->list_command != NONE) {
        y = describe_list_command(viewer, inside, y) + ROW;
    }
    if (viewer->command != NONE) {
        describe_rdp_command(viewer, inside, y);
    } else {
        canvas_print(&viewer->canvas, inside.x, y, COLOR_DIM, "Before the first RDP command.");
    }
}

static void draw_pixel_values(viewer_t *viewer, box_t list)
{
    canvas_t *canvas = &viewer->canvas;
    const view_snapshot_t *snapshot = viewer->snapshot;
    int32_t pixel = viewer->pixel;
    box_t swatch = {list.x, list.y + 2, 12, 12};
    canvas_fill(canvas, swatch, snapshot->colors[pixel]);
    canvas_outline(canvas, swatch, COLOR_DIM);
    int x = canvas_print(canvas, list.x + 18, list.y, COLOR_TEXT, "#%06x", snapshot->colors[pixel]);
    for (view_t view = VIEW_DEPTH; view <= VIEW_COST; view++) {
        float value = snapshot_heat_map(snapshot, view)->values[pixel];
        if (value >= 0) {
            x = canvas_print(canvas, x, list.y, COLOR_DIM, "  %s ", view_name(view));
            x = canvas_print(canvas, x, list.y, COLOR_TEXT, "%.*f", view == VIEW_COST,
                             (double)value);
        }
    }
}

static void draw_pixel_history(viewer_t *viewer, box_t box)
{
    const recording_t *recording = viewer->recording;
    uint32_t address = viewer_pixel_address(viewer);
    int writers = 0;
    int done = 0;
    for (int32_t i = 0; i < (int32_t)recording->commands.count; i++) {
        writers += recording_written_at(recording, i, address) != 0;
        done = i <= viewer->command ? writers : done;
    }
    char title[96];
    int32_t width = (int32_t)viewer->snapshot->image.width;
    snprintf(title, sizeof title, "PIXEL %d,%d at 0x%06x, written by %d command%s",
             viewer->pixel % width, viewer->pixel / width, address, writers,
             writers == 1 ? "" : "s");
    box_t list = screen_panel(viewer, box, title);
    draw_pixel_values(viewer, list);
    list.y += ROW + 2;

    int rows = (list.height - ROW - 2) / ROW;
    int row = -first_row(done - 1, rows, (size_t)writers);
    for (int32_t i = 0; i < (int32_t)recording->commands.count && row < rows; i++) {
        uint8_t written = recording_written_at(recording, i, address);
        if (!written || row++ < 0) {
            continue;
        }
        int32_t producer = recording->commands.items[i].producer;
        int y = draw_row(viewer, list, row - 1, i == viewer->command ? 255 : 0,
                         ACTION_SELECT_COMMAND, i);
        int x = canvas_print(&viewer->canvas, list.x, y, COLOR_DIM, "%5d ", i + 1);
        x = canvas_print(&viewer->canvas, x, y, i <= viewer->command ? COLOR_TEXT : COLOR_DIM,
                         "%-22s ", rcpsim_rdp_command_name(*recording_words(recording, i)));
        x = canvas_print(&viewer->canvas, x, y, COLOR_DIM, "%-13s",
                         written == 1   ? "colour"
                         : written == 2 ? "depth"
                                        : "colour, depth");
        if (producer != NONE) {
            canvas_print(&viewer->canvas, x, y, COLOR_DIM, " from %d %s", producer + 1,
                         recording->list.items[producer].name);
        }
    }
}

/* The selected finding comes first, in full. */
static void draw_findings(viewer_t *viewer, box_t box)
{
    canvas_t *canvas = &viewer->canvas;
    const recording_t *recording = viewer->recording;
    char title[32];
    snprintf(title, sizeof title, "FINDINGS: %zu", recording->findings.count);
    box_t list = screen_panel(viewer, box, title);
    if (!recording->findings.count) {
        canvas_print(canvas, list.x, list.y, COLOR_DIM,
                     "Click a pixel to list the commands that wrote it.");
    }
    int row = 0;
    for (int32_t i = MAX(0, viewer->finding);
         i < (int32_t)recording->findings.count && row < list.height / ROW; i++) {
        const rcpsim_finding_t *finding = &recording->findings.items[i].finding;
        int y =
            draw_row(viewer, list, row++, i == viewer->finding ? 255 : 0, ACTION_SELECT_FINDING, i);
        int x = canvas_print(canvas, list.x, y, severity_color(finding->severity), "%s %s ",
                             rcpsim_severity_name(finding->severity), finding->check->name);
        if (i == viewer->finding) {
            canvas_print(canvas, x, y, COLOR_DIM, "x%s, from cycle %s",
                         cli_count(finding->count).text, cli_count(finding->site.cycle).text);
            y = canvas_paragraph(canvas, list.x, y + ROW, list.width, COLOR_TEXT, finding->message);
            row = (canvas_paragraph(canvas, list.x, y, list.width, COLOR_DIM,
                                    finding->check->advice) -
                   list.y) /
                  ROW;
        } else {
            int room = MAX(3, (list.x + list.width - x) / FONT_WIDTH);
            bool fits = (int)strlen(finding->message) <= room;
            canvas_print(canvas, x, y, COLOR_TEXT, "%.*s%s", fits ? room : room - 3,
                         finding->message, fits ? "" : "...");
        }
    }
}

void screen_draw_commands(viewer_t *viewer, box_t box)
{
    int lists = box.height / 3 / ROW * ROW + 2;
    int below = box.height / 4 / ROW * ROW + 4;
    int split = box.width * 9 / 20;
    draw_display_list(viewer, (box_t){box.x, box.y, split - GAP, lists});
    draw_rdp_list(viewer, (box_t){box.x + split, box.y, box.width - split, lists});
    draw_selection(viewer, (box_t){box.x, box.y + lists + GAP, box.width,
                                   box.height - lists - below - 2 * GAP});
    box_t bottom = {box.x, box.y + box.height - below, box.width, below};
    if (viewer->pixel != NONE) {
        draw_pixel_history(viewer, bottom);
    } else {
        draw_findings(viewer, bottom);
    }
}
