/* The game in an SDL window, which only shows the finished frame and plays the finished samples. */
#include "shooter/modes.h"

#include "cli/cli.h"
#include "player/player.h"

#include <rcpsim/capture.h>

#include <sys/param.h>

enum { ZOOM = 3, NOTICE_FRAMES = 150 };

typedef struct {
    machine_t *machine;
    player_t player;
    bool capture_wanted, fire_tapped;
    int notice_frames;
    rcpsim_error_t error;
} game_window_t;

static void press_key(game_window_t *w, SDL_Keysym key)
{
    machine_t *machine = w->machine;
    game_t *game = &machine->game;
    uint32_t fifo = machine->meter.fifo_size;
    /* Digits go by place, since some layouts need Shift for them. */
    switch (key.scancode) {
    case SDL_SCANCODE_1: game->volley /= 2; break;
    case SDL_SCANCODE_2: game->volley = MIN(MAX(2 * game->volley, 1), MOST_VOLLEY); break;
    case SDL_SCANCODE_3:
        machine_set_fifo(machine, MAX(fifo / 32 * 16, LEAST_FIFO), &w->error);
        break;
    case SDL_SCANCODE_4:
        machine_set_fifo(machine, MIN(2 * fifo, RCPSIM_SCENE_LARGEST_FIFO), &w->error);
        break;
    default: break;
    }
    switch (key.sym) {
    case SDLK_d: machine_set_debug(machine, !machine->meter.debug_ucode, &w->error); break;
    case SDLK_s: game->shielded = !game->shielded; break;
    case SDLK_c: w->capture_wanted = true; break;
    case SDLK_z:
    case SDLK_SPACE: w->fire_tapped = true; break;
    default: break;
    }
}

static void take_events(game_window_t *w)
{
    for (SDL_Keysym key; player_next_key(&w->player, &key);) {
        press_key(w, key);
    }
}

/* -1, 0 or 1, from two keys, two buttons of the pad and its stick. */
static int direction(const game_window_t *w, SDL_Scancode less_key, SDL_Scancode more_key,
                     SDL_GameControllerButton less_button, SDL_GameControllerButton more_button,
                     SDL_GameControllerAxis axis)
{
    const Uint8 *keys = SDL_GetKeyboardState(NULL);
    int stick = player_axis(&w->player, axis);
    bool less = keys[less_key] || player_button(&w->player, less_button) || stick < 0;
    bool more = keys[more_key] || player_button(&w->player, more_button) || stick > 0;
    return more - less;
}

static controls_t read_controls(game_window_t *w)
{
    const Uint8 *keys = SDL_GetKeyboardState(NULL);
    controls_t controls = {
        direction(w, SDL_SCANCODE_LEFT, SDL_SCANCODE_RIGHT, SDL_CONTROLLER_BUTTON_DPAD_LEFT,
                  SDL_CONTROLLER_BUTTON_DPAD_RIGHT, SDL_CONTROLLER_AXIS_LEFTX),
        direction(w, SDL_SCANCODE_UP, SDL_SCANCODE_DOWN, SDL_CONTROLLER_BUTTON_DPAD_UP,
                  SDL_CONTROLLER_BUTTON_DPAD_DOWN, SDL_CONTROLLER_AXIS_LEFTY),
        w->fire_tapped || keys[SDL_GetScancodeFromKey(SDLK_z)] || keys[SDL_SCANCODE_SPACE] ||
            player_button(&w->player, SDL_CONTROLLER_BUTTON_A),
    };
    w->fire_tapped = false;
    return controls;
}

/* Plays on if it cannot be written. */
static void save_capture(game_window_t *w)
{
    capture_name_t name = player_capture_name();
    rcpsim_error_t error;
    bool saved =
        rcpsim_capture_task(w->machine->console, &w->machine->task, name.text, &error) == RCPSIM_OK;
    w->machine->meter.notice = player_report_capture(&name, saved ? NULL : error.message);
    w->notice_frames = NOTICE_FRAMES;
    w->capture_wanted = false;
}

/* Each frame stays up for as many fields as the simulated chips took. */
static void present(game_window_t *w)
{
    static const char *const phases[] = {"title", "playing", "game over"};
    const machine_t *machine = w->machine;
    const frame_t *frame = &machine->frame;
    char title[128];
    snprintf(title, sizeof title, "Vector Lanes: %s (volley %d, FIFO %u, %s)",
             phases[machine->game.phase], machine->game.volley, machine->meter.fifo_size,
             machine->meter.debug_ucode ? "s2dex-debug" : "s2dex");
    for (uint32_t i = 0; i < frame->fields; i++) {
        player_sound(&w->player, frame->samples[i], MIXER_SAMPLES, MIXER_RATE, 1);
    }
    player_draw(
        &w->player, 0,
        (player_picture_t){frame->rgba, SCREEN_WIDTH, SCREEN_HEIGHT, SDL_PIXELFORMAT_RGBA32}, NULL);
    player_present(&w->player, title, frame->fields / 60.0);
}

static int play(game_window_t *w)
{
    for (take_events(w); !w->player.quit; take_events(w)) {
        if (w->error.code || machine_prepare(w->machine, read_controls(w), &w->error)) {
            return cli_unusable("%s", w->error.message);
        }
        if (w->capture_wanted) {
            save_capture(w);
        } else if (w->notice_frames > 0 && --w->notice_frames == 0) {
            w->machine->meter.notice = NULL;
        }
        if (machine_run(w->machine, &w->error)) {
            return report_failed_frame(w->machine, &w->error);
        }
        present(w);
    }
    return CLI_EXIT_OK;
}

int run_window(machine_t *machine)
{
    game_window_t w = {.machine = machine};
    int status;
    if (player_open(&w.player, "Vector Lanes", SCREEN_WIDTH, SCREEN_HEIGHT, ZOOM)) {
        status = play(&w);
    } else {
        status = cli_unusable("cannot open a window (%s); --headless N needs none", SDL_GetError());
    }
    player_close(&w.player);
    return status;
}
