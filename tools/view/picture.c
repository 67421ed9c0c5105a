/* The picture: the frame in one of its views, or the tiles of TMEM. */
#include "view/screen.h"

#include <sys/param.h>

#define TAB_HEIGHT 22
#define SCALE_WIDTH 140
#define THUMBNAIL_HEIGHT 64

static void draw_tabs(viewer_t *viewer, int x, int y)
{
    static const char *const labels[] = {"Colour",   "Depth",    "Coverage",
                                         "Overdraw", "RDP cost", "TMEM"};
    for (view_t view = 0; view < VIEW_COUNT; view++) {
        int end = canvas_print(&viewer->canvas, x + 6, y + 3, COLOR_BLUE, "%d ", view + 1);
        end = canvas_print(&viewer->canvas, end, y + 3,
                           view == viewer->view ? COLOR_TEXT : COLOR_DIM, "%s", labels[view]);
        box_t tab = {x, y, end + 6 - x, TAB_HEIGHT};
        if (view == viewer->view) {
            canvas_tint(&viewer->canvas, tab, COLOR_BLUE, 50);
        }
        screen_add_target(viewer, tab, ACTION_SET_VIEW, view);
        x += tab.width + 2;
    }
}

/* Where `length` starts so as to be centred in `room`, or if too long to have `focus` in view. */
static int place(int length, int room, int focus)
{
    return length <= room ? (room - length) / 2 : MAX(room - length, MIN(0, room / 2 - focus));
}

/* Zoomed in, it follows the selected primitive, or else the picked pixel. */
static box_t place_frame(viewer_t *viewer, box_t area)
{
    const recording_t *recording = viewer->recording;
    int width = (int)viewer->snapshot->image.width;
    int height = (int)viewer->snapshot->image.height;
    int fits = MAX(1, MIN(area.width / width, area.height / height));
    int zoom = viewer->shown_zoom = viewer->zoom ? viewer->zoom : fits;
    int x = viewer->pixel == NONE ? width / 2 : viewer->pixel % width;
    int y = viewer->pixel == NONE ? height / 2 : viewer->pixel / width;
    for (int32_t i = viewer->command; i >= 0 && viewer->pixel == NONE; i--) {
        const recorded_command_t *command = &recording->commands.items[i];
        if (command->span_count) {
            const recorded_span_t *span =
                &recording->spans.items[command->first_span + command->span_count / 2];
            x = span->x + span->pixels / 2;
            y = span->y;
            break;
        }
    }
    return (box_t){area.x + place(width * zoom, area.width, x * zoom),
                   area.y + place(height * zoom, area.height, y * zoom), width * zoom,
                   height * zoom};
}

/* The parts of `span`'s upper or lower edge that `neighbour` does not cover. */
static void draw_edge(viewer_t *viewer, const recorded_span_t *span,
                      const recorded_span_t *neighbour, int y, uint32_t color)
{
    int zoom = viewer->shown_zoom;
    int left = span->x;
    int right = left + span->pixels;
    int from = neighbour ? MIN(right, MAX(left, neighbour->x)) : right;
    int to = neighbour ? MIN(right, MAX(left, neighbour->x + neighbour->pixels)) : right;
    canvas_fill(&viewer->canvas,
                (box_t){viewer->picture.x + left * zoom, y, (from - left) * zoom, 1}, color);
    canvas_fill(&viewer->canvas, (box_t){viewer->picture.x + to * zoom, y, (right - to) * zoom, 1},
                color);
}

static void outline_primitive(viewer_t *viewer, const recorded_command_t *command, uint32_t color)
{
    int zoom = viewer->shown_zoom;
    for (uint32_t i = 0; i < command->span_count; i++) {
        const recorded_span_t *span = &viewer->recording->spans.items[command->first_span + i];
        int x = viewer->picture.x + span->x * zoom;
        int y = viewer->picture.y + span->y * zoom;
        canvas_fill(&viewer->canvas, (box_t){x - 1, y, 1, zoom}, color);
        canvas_fill(&viewer->canvas, (box_t){x + span->pixels * zoom, y, 1, zoom}, color);
        draw_edge(viewer, span, i > 0 ? span - 1 : NULL, y - 1, color);
        draw_edge(viewer, span, i + 1 < command->span_count ? span + 1 : NULL, y + zoom, color);
    }
}

static void outline_selection(viewer_t *viewer)
{
    const recorded_command_t *commands = viewer->recording->commands.items;
    for (int32_t i = viewer->command;
         i >= 0 && viewer->follows_rsp && commands[i].producer == viewer->list_command; i--) {
        outline_primitive(viewer, &commands[i], COLOR_YELLOW);
    }
    if (viewer->command != NONE && !viewer->follows_rsp) {
        outline_primitive(viewer, &commands[viewer->command], COLOR_YELLOW);
    }
    if (viewer->pixel != NONE) {
        int zoom = viewer->shown_zoom;
        int width = (int)viewer->snapshot->image.width;
        int x = viewer->picture.x + viewer->pixel % width * zoom;
        int y = viewer->picture.y + viewer->pixel / width * zoom;
        canvas_outline(&viewer->canvas, (box_t){x - 2, y - 2, zoom + 4, zoom + 4}, 0xffffff);
        canvas_outline(&viewer->canvas, (box_t){x - 3, y - 3, zoom + 6, zoom + 6}, 0);
    }
}

static void draw_caption(viewer_t *viewer, int x, int y)
{
    static const char *const units[VIEW_COUNT] = {[VIEW_DEPTH] = "near to far; grey is cleared",
                                                  [VIEW_COVERAGE] = "eighths of a pixel",
                                                  [VIEW_OVERDRAW] = "writes to a pixel",
                                                  [VIEW_COST] = "cycles a pixel"};
    canvas_t *canvas = &viewer->canvas;
    const rcpsim_image_t *image = &viewer->snapshot->image;
    const heat_map_t *map = snapshot_heat_map(viewer->snapshot, viewer->view);
    if (!map) {
        canvas_print(canvas, x, y, COLOR_DIM, "%u x %u %s%u at 0x%06x, zoom %dx", image->width,
                     image->height, rcpsim_format_name(image->format), 4u << image->size,
                     image->address, viewer->shown_zoom);
    } else if (viewer->view == VIEW_DEPTH && !viewer->snapshot->has_depth) {
        canvas_print(canvas, x, y, COLOR_DIM, "No depth image has been set.");
    } else {
        x = canvas_print(canvas, x, y, COLOR_TEXT, "%.0f ", (double)map->least);
        for (int i = 0; i < SCALE_WIDTH; i++) {
            canvas_fill(canvas, (box_t){x + i, y + 3, 1, ROW - 6},
                        heat_color((float)i / (SCALE_WIDTH - 1)));
        }
        x = canvas_print(canvas, x + SCALE_WIDTH, y, COLOR_TEXT, " %.*f%s ",
                         viewer->view == VIEW_COST, (double)map->most, map->is_capped ? "+" : "");
        canvas_print(canvas, x, y, COLOR_DIM, " %s", units[viewer->view]);
    }
}

static void draw_frame(viewer_t *viewer, box_t area)
{
    const view_snapshot_t *snapshot = viewer->snapshot;
    if (!snapshot->image.width || !snapshot->image.height) {
        canvas_print(&viewer->canvas, area.x, area.y + ROW, COLOR_DIM, "This run draws nothing.");
        return;
    }
    box_t frame = viewer->picture = place_frame(viewer, area);
    int zoom = viewer->shown_zoom;
    draw_caption(viewer, area.x, area.y + area.height + 4);
    canvas_clip(&viewer->canvas, area);
    for (int y = 0; y < (int)snapshot->image.height; y++) {
        for (int x = 0; x < (int)snapshot->image.width; x++) {
            canvas_fill(
                &viewer->canvas, (box_t){frame.x + x * zoom, frame.y + y * zoom, zoom, zoom},
                snapshot_pixel(snapshot, viewer->view, (size_t)y * snapshot->image.width + x));
        }
    }
    outline_selection(viewer);
    screen_add_target(viewer, area, ACTION_PICK_PIXEL, NONE);
}

/* At the largest whole zoom that fits, or cut off at 1. */
static void draw_texels(viewer_t *viewer, const tile_picture_t *tile, box_t area)
{
    int width = (int)tile->width;
    int height = (int)tile->height;
    int zoom = MAX(1, MIN(12, MIN(area.width / width, area.height / height)));
    int left = area.x + place(width * zoom, area.width, 0);
    int top = area.y + place(height * zoom, area.height, 0);
    for (int t = 0; t < MIN(height, area.height); t++) {
        for (int s = 0; s < MIN(width, area.width); s++) {
            canvas_fill(&viewer->canvas, (box_t){left + s * zoom, top + t * zoom, zoom, zoom},
                        tile->texels[t * width + s]);
        }
    }
}

static void draw_tiles(viewer_t *viewer, box_t area)
{
    canvas_t *canvas = &viewer->canvas;
    int pitch = area.width / RCPSIM_TILE_COUNT;
    int strip = THUMBNAIL_HEIGHT + ROW + 8;
    for (int i = 0; i < RCPSIM_TILE_COUNT; i++) {
        const tile_picture_t *tile = &viewer->snapshot->tiles[i];
        box_t box = {area.x + i * pitch, area.y + 4, pitch - 4, strip};
        canvas_fill(canvas, box, COLOR_BACKGROUND);
        int x = canvas_print(canvas, box.x + 4, box.y + 2, COLOR_DIM, "%d ", i);
        if (tile->set) {
            canvas_print(canvas, x, box.y + 2, COLOR_TEXT, "%s%u",
                         rcpsim_format_name(tile->setting.format), 4u << tile->setting.size);
            draw_texels(viewer, tile,
                        (box_t){box.x + 2, box.y + ROW + 4, box.width - 4, THUMBNAIL_HEIGHT});
        }
        canvas_outline(canvas, box, i == viewer->tile ? COLOR_YELLOW : COLOR_RULE);
        screen_add_target(viewer, box, ACTION_SELECT_TILE, i);
    }
    const tile_picture_t *tile = &viewer->snapshot->tiles[viewer->tile];
    int caption = area.y + area.height + 4;
    if (!tile->set) {
        canvas_print(canvas, area.x, caption, COLOR_DIM, "Tile %d has not been set.", viewer->tile);
        return;
    }
    draw_texels(viewer, tile,
                (box_t){area.x, area.y + strip + 12, area.width, area.height - strip - 12});
    canvas_print(canvas, area.x, caption, COLOR_DIM,
                 "Tile %d: %u x %u %s%u at TMEM 0x%03x, line %u, palette %u", viewer->tile,
                 tile->width, tile->height, rcpsim_format_name(tile->setting.format),
                 4u << tile->setting.size, 8 * tile->setting.tmem, tile->setting.line,
                 tile->setting.palette);
}

void screen_draw_picture(viewer_t *viewer, box_t box)
{
    box_t inside = screen_panel(viewer, box, NULL);
    box_t area = {inside.x, inside.y + TAB_HEIGHT + 4, inside.width,
                  inside.height - TAB_HEIGHT - ROW - 8};
    draw_tabs(viewer, inside.x, inside.y);
    if (viewer->view == VIEW_TMEM) {
        draw_tiles(viewer, area);
    } else {
        draw_frame(viewer, area);
    }
}
