/* rcpsim-view, which `rcpsim view` runs. */
#include "cli/cli.h"
#include "cli/progress.h"
#include "view/screen.h"
#include "view/window.h"

#include <rcpsim/util/try.h>

#include <string.h>

enum { OPTION_SHOW = 0x2000, OPTION_COMMAND, OPTION_PIXEL, OPTION_SCREENSHOT };

typedef struct {
    cli_input_t input;
    view_t view;
    int32_t command;
    bool has_pixel;
    uint32_t x, y;
    const char *screenshot;
} view_options_t;

static const struct argp_option flags[] = {
    {"show", OPTION_SHOW, "VIEW", 0, "Start in colour, depth, coverage, overdraw, cost or tmem", 0},
    {"command", OPTION_COMMAND, "N", 0, "Start after RDP command N (default: the last)", 0},
    {"pixel", OPTION_PIXEL, "X,Y", 0, "Start with this pixel picked", 0},
    {"screenshot", OPTION_SCREENSHOT, "OUTPUT", 0,
     "Write the window as a PNG instead of opening it", 0},
    {0},
};

static view_t parse_view(const struct argp_state *state, const char *text)
{
    for (view_t view = 0; view < VIEW_COUNT; view++) {
        if (strcasecmp(text, view_name(view)) == 0) {
            return view;
        }
    }
    if (strcasecmp(text, "color") != 0) {
        argp_error(state, "--show takes colour, depth, coverage, overdraw, cost or tmem");
    }
    return VIEW_COLOR;
}

static void parse_pixel(const struct argp_state *state, char *text, view_options_t *options)
{
    const char *x = strsep(&text, ",");
    if (!text) {
        argp_error(state, "--pixel takes X,Y");
    }
    options->has_pixel = true;
    options->x = (uint32_t)cli_number_argument(state, "--pixel", x, 0, 1023);
    options->y = (uint32_t)cli_number_argument(state, "--pixel", text, 0, 1023);
}

static error_t parse(int key, char *text, struct argp_state *state)
{
    view_options_t *options = state->input;
    switch (key) {
    case ARGP_KEY_INIT: state->child_inputs[0] = &options->input; break;
    case OPTION_SHOW: options->view = parse_view(state, text); break;
    case OPTION_COMMAND:
        options->command = (int32_t)cli_number_argument(state, "--command", text, 0, INT32_MAX);
        break;
    case OPTION_PIXEL: parse_pixel(state, text, options); break;
    case OPTION_SCREENSHOT: options->screenshot = text; break;
    default: return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

static rcpsim_result_t start(viewer_t *viewer, const view_options_t *options, rcpsim_error_t *error)
{
    cli_progress_begin("Recording");
    rcpsim_result_t opened = viewer_open(viewer, &options->input, error);
    cli_progress_end();
    TRY(opened);
    TRY(cli_input_write_outputs(&options->input, viewer->recording->job, viewer->recording->console,
                                error));
    viewer_act(viewer, ACTION_SET_VIEW, options->view);
    viewer_act(viewer, ACTION_SELECT_COMMAND, options->command - 1);
    viewer_refresh(viewer);
    const rcpsim_image_t *image = &viewer->snapshot->image;
    if (options->has_pixel) {
        if (options->x >= image->width || options->y >= image->height) {
            return rcpsim_fail(error, RCPSIM_ERROR_ARGUMENT, "--pixel is outside the %u x %u image",
                               image->width, image->height);
        }
        viewer_act(viewer, ACTION_PICK_PIXEL, options->y * image->width + options->x);
    }
    if (!options->screenshot) {
        return RCPSIM_OK;
    }
    screen_draw(viewer);
    return pixels_write_png(options->screenshot, viewer->canvas.pixels, VIEWER_WIDTH, VIEWER_HEIGHT,
                            error);
}

int main(int argc, char **argv)
{
    static const struct argp_child children[] = {{&cli_input_argp, 0, NULL, 0}, {0}};
    static const struct argp parser = {
        .options = flags,
        .parser = parse,
        .doc = "Step through a frame in a window. The keys are listed there.",
        .children = children};
    view_options_t options = {.command = INT32_MAX};
    cli_start();
    cli_parse(&parser, argc, argv, &options);

    viewer_t viewer = {0};
    rcpsim_error_t error;
    int status = CLI_EXIT_OK;
    if (start(&viewer, &options, &error) != RCPSIM_OK) {
        status = cli_unusable("%s", error.message);
    } else if (!options.screenshot) {
        status = window_run(&viewer);
    }
    viewer_close(&viewer);
    cli_input_free(&options.input);
    return cli_finish(status);
}
