#include "view/viewer.h"

#include "cli/cli.h"
#include "cli/report.h"

#include <rcpsim/util/try.h>

#include <stdarg.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#define ZOOM_MOST 16
#define TIME_ZOOM_MOST 20

const char *view_name(view_t view)
{
    static const char *const names[] = {"colour", "depth", "coverage", "overdraw", "cost", "tmem"};
    return names[view];
}

__attribute__((format(printf, 3, 4))) static void notify(viewer_t *viewer, bool is_error,
                                                         const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(viewer->notice, sizeof viewer->notice, format, arguments);
    va_end(arguments);
    viewer->notice_is_error = is_error;
}

static int32_t within(int64_t index, int64_t first, size_t count)
{
    index = MAX(index, first);
    return (int32_t)(index < (int64_t)count ? index : (int64_t)count - 1);
}

static void select_command(viewer_t *viewer, int64_t index)
{
    const recording_t *recording = viewer->recording;
    viewer->command = within(index, NONE, recording->commands.count);
    viewer->list_command =
        viewer->command == NONE ? NONE : recording->commands.items[viewer->command].producer;
    viewer->follows_rsp = false;
}

static void select_list_command(viewer_t *viewer, int64_t index)
{
    if (viewer->recording->list.count) {
        viewer->list_command = within(index, 0, viewer->recording->list.count);
        viewer->command = recording_last_output(viewer->recording, viewer->list_command);
        viewer->follows_rsp = true;
    }
}

static void step_primitive(viewer_t *viewer, int32_t step)
{
    const recording_t *recording = viewer->recording;
    for (int32_t i = viewer->command + step; i >= 0 && i < (int32_t)recording->commands.count;
         i += step) {
        if (recording->commands.items[i].span_count) {
            select_command(viewer, i);
            return;
        }
    }
}

static void select_finding(viewer_t *viewer, int64_t index)
{
    int64_t count = (int64_t)viewer->recording->findings.count;
    if (count == 0) {
        notify(viewer, false, "no findings");
        return;
    }
    viewer->finding = (int32_t)(index < 0 ? count - 1 : index % count);
    viewer->pixel = NONE;
    const recorded_finding_t *finding = &viewer->recording->findings.items[viewer->finding];
    if (finding->list_command != NONE) {
        select_list_command(viewer, finding->list_command);
    } else {
        select_command(viewer, finding->command);
    }
}

static uint64_t stamp_files(const rcpsim_job_t *job)
{
    uint64_t stamp = 0;
    const char *path;
    for (size_t i = 0; (path = rcpsim_job_file(job, i)); i++) {
        struct stat status;
        if (stat(path, &status) == 0 && S_ISREG(status.st_mode)) {
            stamp = stamp * 31 + (uint64_t)status.st_mtim.tv_sec * 1000000000 +
                    (uint64_t)status.st_mtim.tv_nsec + (uint64_t)status.st_size + status.st_ino;
        }
    }
    return stamp;
}

/* On failure the recording that there was stays. */
static rcpsim_result_t load(viewer_t *viewer, rcpsim_error_t *error)
{
    rcpsim_job_t *job;
    recording_t *recording;
    TRY(cli_input_open(viewer->input, &job, error));
    cli_print_input_caveat(stderr, job);
    viewer->loaded_stamp = viewer->seen_stamp = stamp_files(job);
    TRY(recording_open(job, &recording, error));
    rcpsim_replay_t *replay;
    rcpsim_result_t result =
        rcpsim_replay_open(job, NULL, RCPSIM_EVENT_RDP_COMMAND_END, &replay, error);
    if (result != RCPSIM_OK) {
        recording_close(recording);
        return result;
    }
    rcpsim_replay_close(viewer->replay);
    viewer->replay = replay;

    recording_t *old = viewer->recording;
    bool at_end = !old || viewer->command + 1 == (int32_t)old->commands.count;
    if (old) {
        viewer->previous = old->report;
        viewer->reloaded = true;
    }
    recording_close(old);
    viewer->recording = recording;
    viewer->snapshot_valid = false;
    viewer->finding = NONE;
    if (!at_end && viewer->follows_rsp && recording->list.count) {
        select_list_command(viewer, viewer->list_command);
    } else {
        select_command(viewer, at_end ? INT32_MAX : viewer->command);
    }
    return RCPSIM_OK;
}

static void reload(viewer_t *viewer)
{
    rcpsim_error_t error;
    if (load(viewer, &error) == RCPSIM_OK) {
        notify(viewer, false, "reloaded");
    } else {
        notify(viewer, true, "not reloaded: %s", error.message);
    }
}

bool viewer_watch_files(viewer_t *viewer)
{
    uint64_t stamp = stamp_files(viewer->recording->job);
    bool settled = stamp == viewer->seen_stamp;
    viewer->seen_stamp = stamp;
    if (stamp == viewer->loaded_stamp || !settled) {
        return false;
    }
    viewer->loaded_stamp = stamp;
    reload(viewer);
    return true;
}

static rcpsim_result_t write_view(const viewer_t *viewer, const char *path, rcpsim_error_t *error)
{
    const view_snapshot_t *snapshot = viewer->snapshot;
    const tile_picture_t *tile = &snapshot->tiles[viewer->tile];
    if (viewer->view == VIEW_TMEM && tile->set) {
        return pixels_write_png(path, tile->texels, tile->width, tile->height, error);
    }
    size_t count = (size_t)snapshot->image.width * snapshot->image.height;
    if (viewer->view == VIEW_TMEM || count == 0) {
        return rcpsim_fail(error, RCPSIM_ERROR_ARGUMENT, "there is no picture to save");
    }
    uint32_t *pixels = malloc(count * sizeof *pixels);
    if (!pixels) {
        return rcpsim_fail(error, RCPSIM_ERROR_MEMORY, "out of memory");
    }
    for (size_t i = 0; i < count; i++) {
        pixels[i] = snapshot_pixel(snapshot, viewer->view, i);
    }
    rcpsim_result_t result =
        pixels_write_png(path, pixels, snapshot->image.width, snapshot->image.height, error);
    free(pixels);
    return result;
}

static void save(viewer_t *viewer)
{
    char path[64];
    unsigned number = 0;
    do {
        snprintf(path, sizeof path, "rcpsim-%s-%u.png", view_name(viewer->view), ++number);
    } while (access(path, F_OK) == 0);
    viewer_refresh(viewer);
    rcpsim_error_t error;
    if (write_view(viewer, path, &error) == RCPSIM_OK) {
        notify(viewer, false, "saved %s", path);
    } else {
        notify(viewer, true, "%s", error.message);
    }
}

void viewer_act(viewer_t *viewer, action_t action, int64_t value)
{
    const recording_t *recording = viewer->recording;
    viewer->notice[0] = '\0';
    switch (action) {
    case ACTION_STEP_COMMAND: select_command(viewer, viewer->command + value); break;
    case ACTION_STEP_LIST: select_list_command(viewer, viewer->list_command + value); break;
    case ACTION_STEP_PRIMITIVE: step_primitive(viewer, (int32_t)value); break;
    case ACTION_STEP_FINDING: select_finding(viewer, viewer->finding + value); break;
    case ACTION_SELECT_COMMAND: select_command(viewer, value); break;
    case ACTION_SELECT_LIST: select_list_command(viewer, value); break;
    case ACTION_SELECT_FINDING: select_finding(viewer, value); break;
    case ACTION_SELECT_TILE: viewer->tile = (int32_t)value; break;
    case ACTION_STEP_TILE:
        viewer->tile = (viewer->tile + (viewer->view == VIEW_TMEM)) % RCPSIM_TILE_COUNT;
        viewer->view = VIEW_TMEM;
        break;
    case ACTION_SET_VIEW: viewer->view = (view_t)value; break;
    case ACTION_ZOOM:
        viewer->shown_zoom = viewer->zoom = within(viewer->shown_zoom + value, 1, ZOOM_MOST + 1);
        break;
    case ACTION_ZOOM_TIME:
        viewer->time_zoom = within(viewer->time_zoom + value, 0, TIME_ZOOM_MOST);
        break;
    case ACTION_PICK_PIXEL: viewer->pixel = (int32_t)value; break;
    case ACTION_PICK_RSP_TIME:
        select_list_command(viewer, recording_list_command_at(recording, (uint64_t)value));
        break;
    case ACTION_PICK_RDP_TIME:
        select_command(viewer, recording_command_at(recording, (uint64_t)value));
        break;
    case ACTION_SAVE: save(viewer); break;
    case ACTION_RELOAD: reload(viewer); break;
    }
}

void viewer_click(viewer_t *viewer, int x, int y)
{
    for (size_t i = viewer->target_count; i-- > 0;) {
        click_target_t target = viewer->targets[i];
        if (!box_holds(target.box, x, y)) {
            continue;
        }
        if (target.action == ACTION_PICK_PIXEL && box_holds(viewer->picture, x, y)) {
            int zoom = viewer->picture.width / (int)viewer->snapshot->image.width;
            target.value =
                (int64_t)((y - viewer->picture.y) / zoom) * viewer->snapshot->image.width +
                (x - viewer->picture.x) / zoom;
        } else if (target.action == ACTION_PICK_RSP_TIME || target.action == ACTION_PICK_RDP_TIME) {
            target.value = (int64_t)(viewer->first_cycle + viewer->cycles_shown *
                                                               (uint64_t)(x - target.box.x) /
                                                               (uint64_t)target.box.width);
        }
        viewer_act(viewer, target.action, target.value);
        return;
    }
}

void viewer_refresh(viewer_t *viewer)
{
    if (viewer->snapshot_valid && viewer->snapshot_command == viewer->command) {
        return;
    }
    rcpsim_error_t error;
    if (snapshot_take(viewer->snapshot, viewer->recording, viewer->replay, viewer->command,
                      &error) != RCPSIM_OK) {
        notify(viewer, true, "%s", error.message);
    }
    viewer->snapshot_valid = true;
    viewer->snapshot_command = viewer->command;
    int32_t tile = recording_tile(viewer->recording, viewer->command);
    viewer->tile = tile == NONE ? viewer->tile : tile;
    if (viewer->pixel >=
        (int32_t)(viewer->snapshot->image.width * viewer->snapshot->image.height)) {
        viewer->pixel = NONE;
    }
}

uint32_t viewer_pixel_address(const viewer_t *viewer)
{
    const rcpsim_image_t *image = &viewer->snapshot->image;
    return image->address + ((uint32_t)viewer->pixel << image->size >> 1);
}

void viewer_title(const viewer_t *viewer, char *text, size_t size)
{
    char pixel[40] = "";
    if (viewer->pixel != NONE) {
        int32_t width = (int32_t)viewer->snapshot->image.width;
        snprintf(pixel, sizeof pixel, ", pixel %d,%d", viewer->pixel % width,
                 viewer->pixel / width);
    }
    snprintf(text, size, "rcpsim view: %.200s, %s, RDP command %d of %zu%s",
             cli_safe(rcpsim_job_name(viewer->recording->job)).text, view_name(viewer->view),
             viewer->command + 1, viewer->recording->commands.count, pixel);
}

rcpsim_result_t viewer_open(viewer_t *viewer, const cli_input_t *input, rcpsim_error_t *error)
{
    viewer->input = input;
    viewer->pixel = NONE;
    viewer->snapshot = calloc(1, sizeof *viewer->snapshot);
    if (!viewer->snapshot || !canvas_resize(&viewer->canvas, VIEWER_WIDTH, VIEWER_HEIGHT)) {
        return rcpsim_fail(error, RCPSIM_ERROR_MEMORY, "out of memory");
    }
    return load(viewer, error);
}

void viewer_close(viewer_t *viewer)
{
    rcpsim_replay_close(viewer->replay);
    recording_close(viewer->recording);
    canvas_free(&viewer->canvas);
    free(viewer->snapshot);
}
