/* rcpsim-play, which `rcpsim play` runs. */
#include "cli/cli.h"
#include "cli/input.h"
#include "cli/report.h"
#include "play/controls.h"
#include "play/panel.h"

#include <rcpsim/capture.h>
#include <rcpsim/events.h>
#include <rcpsim/util/array.h>
#include <rcpsim/util/try.h>

enum { PICTURE_WIDTH = 640, PICTURE_HEIGHT = PANEL_HEIGHT, NOTICE_FIELDS = 150 };
enum { STEPS_A_SECOND = 60, LONG_FRAME_CYCLES = RCPSIM_CLOCK_HZ / 8 };
enum { WEEK_SECONDS = 7 * 24 * 60 * 60 };
enum { OPTION_RECORD = 0x2000 };

typedef struct {
    cli_input_t input;
    const char *record;
} play_options_t;

typedef struct {
    rcpsim_job_t *job;
    rcpsim_console_t *console;
    player_t player;
    play_panel_t panel;
    uint8_t *rgba;
    const char *notice;
    int notice_fields;
    bool paused, out_of_memory;

    uint64_t frame_start;
    uint16_t tapped; /* since the console last took the controls, so that no tap is lost */
    rcpsim_controller_t held, given;
    rcpsim_press_t *presses;
    size_t press_count;
} play_t;

static error_t parse(int key, char *text, struct argp_state *state)
{
    play_options_t *options = state->input;
    switch (key) {
    case ARGP_KEY_INIT: state->child_inputs[0] = &options->input; break;
    case OPTION_RECORD: options->record = text; break;
    default: return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

/* `press` says from when on a file of buttons would do the same. */
static void give_controls(play_t *play, rcpsim_press_t press)
{
    press.state = play->held;
    press.state.buttons |= play->tapped;
    play->tapped = 0;
    if (memcmp(&press.state, &play->given, sizeof play->given) == 0) {
        return;
    }
    play->given = press.state;
    rcpsim_console_set_controller(play->console, 0, press.state);
    if (array_grow(&play->presses, play->press_count, sizeof press)) {
        play->presses[play->press_count++] = press;
    } else {
        play->out_of_memory = true;
    }
}

/* Controls change between frames, so that a recording suits other timings too. In a frame that
 * goes on and on, they change just after the program has read them. */
static void observe(void *user, rcpsim_console_t *console, const rcpsim_event_t *event)
{
    play_t *play = user;
    if (event->kind == RCPSIM_EVENT_FRAME) {
        panel_add_frame(&play->panel, console, event->frame.cycles);
        play->frame_start = event->cycle;
        give_controls(play, (rcpsim_press_t){.frame = rcpsim_console_frame(console)});
    } else if (event->kind == RCPSIM_EVENT_SOUND) {
        player_sound(&play->player, event->sound.samples, event->sound.count, event->sound.rate, 2);
    } else if (event->kind == RCPSIM_EVENT_LOG) {
        char *text = strndup(event->log.text, event->log.size);
        cli_print_safe(stdout, text ? text : "");
        free(text);
    } else if (event->device.which == RCPSIM_DEVICE_SI && event->device.to_rdram &&
               event->cycle > play->frame_start + LONG_FRAME_CYCLES) {
        give_controls(play, (rcpsim_press_t){.cycle = event->cycle + 1});
    }
}

static void save_capture(play_t *play)
{
    capture_name_t name = player_capture_name();
    rcpsim_error_t error;
    bool saved = rcpsim_capture_frame(play->console,
                                      rcpsim_console_frame(play->console) + RCPSIM_CAPTURE_LEAD,
                                      name.text, &error) == RCPSIM_OK;
    play->notice = player_report_capture(&name, saved ? NULL : error.message);
    play->notice_fields = NOTICE_FIELDS;
}

static void take_keys(play_t *play)
{
    for (SDL_Keysym key; player_next_key(&play->player, &key);) {
        play->tapped |= controls_of_key(key.scancode);
        play->paused ^= key.scancode == SDL_SCANCODE_P;
        if (key.scancode == SDL_SCANCODE_C) {
            save_capture(play);
        }
    }
    play->held = controls_read(&play->player);
}

static bool draw(play_t *play)
{
    rcpsim_image_t image;
    if (rcpsim_console_shown_image(play->console, &image)) {
        free(play->rgba);
        play->rgba = malloc((size_t)image.width * image.height * 4);
        if (!play->rgba) {
            return false;
        }
        rcpsim_console_read_image(play->console, &image, play->rgba);
        player_draw(&play->player, 0,
                    (player_picture_t){play->rgba, (int)image.width, (int)image.height,
                                       SDL_PIXELFORMAT_RGBA32},
                    &(SDL_Rect){0, 0, PICTURE_WIDTH, PICTURE_HEIGHT});
    }
    play->notice_fields -= play->notice_fields > 0;
    if (!panel_draw(&play->panel, play->console,
                    play->notice_fields ? play->notice
                    : play->paused      ? "PAUSED"
                                        : "")) {
        return false;
    }
    player_draw(&play->player, 1,
                (player_picture_t){play->panel.canvas.pixels, PANEL_WIDTH, PANEL_HEIGHT,
                                   SDL_PIXELFORMAT_RGB888},
                &(SDL_Rect){PICTURE_WIDTH, 0, PANEL_WIDTH, PANEL_HEIGHT});
    return true;
}

static rcpsim_result_t play_on(play_t *play, rcpsim_error_t *error)
{
    rcpsim_status_t status = RCPSIM_CYCLE_LIMIT;
    for (take_keys(play); !play->player.quit && status == RCPSIM_CYCLE_LIMIT; take_keys(play)) {
        if (!play->paused) {
            status = rcpsim_console_run(play->console, RCPSIM_CLOCK_HZ / STEPS_A_SECOND);
            fflush(stdout);
        }
        if (!draw(play) || play->out_of_memory) {
            return NO_MEMORY(error);
        }
        char title[512];
        snprintf(title, sizeof title, "%s%s", rcpsim_job_name(play->job),
                 play->paused ? " (paused)" : "");
        player_present(&play->player, title, 1.0 / STEPS_A_SECOND);
    }
    return RCPSIM_OK;
}

static rcpsim_result_t run(play_t *play, const play_options_t *options, rcpsim_error_t *error)
{
    TRY(cli_input_open(&options->input, &play->job, error));
    if (rcpsim_job_kind(play->job) != RCPSIM_JOB_ROM) {
        return BAD_ARGUMENT(error, "%s: only a ROM can be played; `rcpsim view` shows the rest",
                            rcpsim_job_name(play->job));
    }
    if (!player_open(&play->player, rcpsim_job_name(play->job), PICTURE_WIDTH + PANEL_WIDTH,
                     PANEL_HEIGHT, 1)) {
        return BAD_ARGUMENT(error, "cannot open a window (%s); `rcpsim run` needs none",
                            SDL_GetError());
    }
    TRY(rcpsim_job_prepare(play->job, NULL, &play->console, error));
    if (!cli_input_chooses_frames(&options->input)) {
        /* With an end in view, a program that has stopped keeps its picture up. */
        rcpsim_console_stop_at(play->console, UINT32_MAX, (uint64_t)WEEK_SECONDS * RCPSIM_CLOCK_HZ);
    }
    play->frame_start = rcpsim_console_cycle(play->console);
    TRY(rcpsim_console_observe(
        play->console,
        RCPSIM_EVENT_BIT(RCPSIM_EVENT_FRAME) | RCPSIM_EVENT_BIT(RCPSIM_EVENT_SOUND) |
            RCPSIM_EVENT_BIT(RCPSIM_EVENT_LOG) | RCPSIM_EVENT_BIT(RCPSIM_EVENT_DEVICE_DMA),
        observe, play, error));
    TRY(play_on(play, error));
    if (options->record) {
        TRY(rcpsim_buttons_write(options->record, play->presses, play->press_count, error));
        printf("Recorded %u frames in %s.\n", rcpsim_console_frame(play->console) - 1,
               cli_safe(options->record).text);
    }
    return cli_input_write_outputs(&options->input, play->job, play->console, error);
}

int main(int argc, char **argv)
{
    static const struct argp_option flags[] = {
        {"record", OPTION_RECORD, "OUTPUT", 0, "Write what you press, as a file for --buttons", 0},
        {0},
    };
    static const struct argp_child children[] = {{&cli_input_argp, 0, NULL, 0}, {0}};
    static const struct argp parser = {
        .options = flags,
        .parser = parse,
        .doc = "Play a ROM in a window, with its budget beside it. The keys are listed there.",
        .children = children};
    play_options_t options = {0};
    cli_start();
    cli_parse(&parser, argc, argv, &options);

    play_t play = {0};
    rcpsim_error_t error;
    int status = run(&play, &options, &error) != RCPSIM_OK ? cli_unusable("%s", error.message)
                 : play.player.quit                        ? CLI_EXIT_OK
                                                           : cli_print_stop(play.job, play.console);
    player_close(&play.player);
    canvas_free(&play.panel.canvas);
    free(play.presses);
    free(play.rgba);
    rcpsim_console_close(play.console);
    rcpsim_job_close(play.job);
    cli_input_free(&options.input);
    return cli_finish(status);
}
