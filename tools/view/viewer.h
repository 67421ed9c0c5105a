/* The viewer's state, and what the user can do to it. Nothing here needs a window. */
#pragma once

#include "cli/input.h"
#include "view/canvas.h"
#include "view/snapshot.h"

#define VIEWER_WIDTH 1280
#define VIEWER_HEIGHT 800
#define VIEWER_LEAST_WIDTH 1000
#define VIEWER_LEAST_HEIGHT 660
#define VIEWER_TARGETS_MOST 256

typedef enum {
    ACTION_STEP_COMMAND, /* the value says how far */
    ACTION_STEP_LIST,
    ACTION_STEP_PRIMITIVE, /* the value is 1 or -1 */
    ACTION_STEP_FINDING,
    ACTION_SELECT_COMMAND, /* the value says which */
    ACTION_SELECT_LIST,
    ACTION_SELECT_FINDING,
    ACTION_SELECT_TILE,
    ACTION_STEP_TILE,
    ACTION_SET_VIEW,
    ACTION_ZOOM,
    ACTION_ZOOM_TIME,
    ACTION_PICK_PIXEL,    /* the value is its number in the image, or NONE */
    ACTION_PICK_RSP_TIME, /* the value is a cycle */
    ACTION_PICK_RDP_TIME,
    ACTION_SAVE,
    ACTION_RELOAD,
} action_t;

/* Something on screen that can be clicked. */
typedef struct {
    box_t box;
    action_t action;
    int64_t value;
} click_target_t;

typedef struct {
    const cli_input_t *input;
    recording_t *recording;
    rcpsim_replay_t *replay; /* of the recording's job, by RDP commands */
    view_snapshot_t *snapshot;
    int32_t snapshot_command;
    bool snapshot_valid;
    bool reloaded;
    rcpsim_report_t previous;          /* the run before the reload */
    uint64_t loaded_stamp, seen_stamp; /* of the input's files */

    int32_t command, list_command; /* selected; the picture shows `command` done */
    int32_t finding, pixel, tile;
    view_t view;
    int zoom;         /* 0 for the largest that fits */
    int time_zoom;    /* the timeline shows 1 / 2^this of the run */
    bool follows_rsp; /* the selection was made by list command */
    char notice[sizeof(rcpsim_error_t) + 32];
    bool notice_is_error;

    /* From the latest drawing: */
    canvas_t canvas;
    click_target_t targets[VIEWER_TARGETS_MOST];
    size_t target_count;
    int shown_zoom;
    box_t picture, timeline;
    uint64_t first_cycle, cycles_shown;
} viewer_t;

/* Start it zeroed, and close it even on failure. `input` must outlive it. */
rcpsim_result_t viewer_open(viewer_t *viewer, const cli_input_t *input, rcpsim_error_t *error);
void viewer_close(viewer_t *viewer);

void viewer_act(viewer_t *viewer, action_t action, int64_t value);
void viewer_click(viewer_t *viewer, int x, int y);
/* Call a few times a second. Reloads once the input's files have changed and then held still, and
 * returns whether it tried to. */
bool viewer_watch_files(viewer_t *viewer);
/* Brings the snapshot up to date with the selection. */
void viewer_refresh(viewer_t *viewer);
void viewer_title(const viewer_t *viewer, char *text, size_t size);

const char *view_name(view_t view);
/* The address of the picked pixel. */
uint32_t viewer_pixel_address(const viewer_t *viewer);
