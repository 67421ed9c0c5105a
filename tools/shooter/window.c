/* The game in an SDL window, which only shows the finished frame and plays the finished samples. */
#include "shooter/modes.h"

#include "cli/cli.h"

#include <rcpsim/capture.h>

#include <SDL.h>
#include <sys/param.h>
#include <unistd.h>

enum { ZOOM = 3, STICK_DEAD_ZONE = 10000, MOST_QUEUED_FIELDS = 6, NOTICE_FRAMES = 150 };

typedef struct {
    machine_t *machine;
    SDL_Window *window;
    SDL_Renderer *renderer;
    SDL_Texture *texture;
    SDL_AudioDeviceID audio; /* 0 plays in silence */
    SDL_GameController *pad;
    bool quit, capture_wanted, fire_tapped;
    int notice_frames;
    char title[128];
    rcpsim_error_t error;
} game_window_t;

static bool open_window(game_window_t *w)
{
    if (SDL_Init(SDL_INIT_VIDEO) != 0) {
        return false;
    }
    if (strcmp(SDL_GetCurrentVideoDriver(), "offscreen") == 0) {
        SDL_SetError("there is no display");
        return false;
    }
    w->window = SDL_CreateWindow("Vector Lanes", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                 ZOOM * SCREEN_WIDTH, ZOOM * SCREEN_HEIGHT, SDL_WINDOW_RESIZABLE);
    w->renderer = w->window ? SDL_CreateRenderer(w->window, -1, 0) : NULL;
    if (!w->renderer) {
        return false;
    }
    SDL_RenderSetLogicalSize(w->renderer, SCREEN_WIDTH, SCREEN_HEIGHT);
    SDL_RenderSetIntegerScale(w->renderer, SDL_TRUE);
    w->texture = SDL_CreateTexture(w->renderer, SDL_PIXELFORMAT_RGBA32, SDL_TEXTUREACCESS_STREAMING,
                                   SCREEN_WIDTH, SCREEN_HEIGHT);
    return w->texture != NULL;
}

/* The game can do without either. */
static void open_sound_and_pads(game_window_t *w)
{
    SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER);
    const SDL_AudioSpec wanted = {
        .freq = MIXER_RATE, .format = AUDIO_S16SYS, .channels = 1, .samples = MIXER_SAMPLES};
    if (SDL_InitSubSystem(SDL_INIT_AUDIO) == 0) {
        w->audio = SDL_OpenAudioDevice(NULL, 0, &wanted, NULL, 0);
    }
    if (w->audio) {
        SDL_PauseAudioDevice(w->audio, 0);
    } else {
        fputs("There is no audio device, so the game plays in silence.\n", stderr);
    }
}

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
    case SDLK_ESCAPE: w->quit = true; break;
    default: break;
    }
}

static void take_events(game_window_t *w)
{
    SDL_Event event;
    while (SDL_PollEvent(&event)) {
        if (event.type == SDL_QUIT) {
            w->quit = true;
        } else if (event.type == SDL_KEYDOWN && !event.key.repeat) {
            press_key(w, event.key.keysym);
        } else if (event.type == SDL_CONTROLLERDEVICEADDED) {
            SDL_GameControllerClose(w->pad);
            w->pad = SDL_GameControllerOpen(event.cdevice.which);
        }
    }
}

/* -1, 0 or 1, from two keys, two buttons of the pad and its stick. */
static int direction(const game_window_t *w, SDL_Scancode less_key, SDL_Scancode more_key,
                     SDL_GameControllerButton less_button, SDL_GameControllerButton more_button,
                     SDL_GameControllerAxis axis)
{
    const Uint8 *keys = SDL_GetKeyboardState(NULL);
    bool less = keys[less_key], more = keys[more_key];
    if (w->pad) {
        int stick = SDL_GameControllerGetAxis(w->pad, axis);
        less |= SDL_GameControllerGetButton(w->pad, less_button) || stick < -STICK_DEAD_ZONE;
        more |= SDL_GameControllerGetButton(w->pad, more_button) || stick > STICK_DEAD_ZONE;
    }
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
            (w->pad && SDL_GameControllerGetButton(w->pad, SDL_CONTROLLER_BUTTON_A)),
    };
    w->fire_tapped = false;
    return controls;
}

/* Takes the first free name, and plays on if it cannot be written. */
static void save_capture(game_window_t *w)
{
    char path[32];
    int number = 1;
    do {
        snprintf(path, sizeof path, "frame-%d.rcpcap", number++);
    } while (access(path, F_OK) == 0);
    rcpsim_error_t error;
    bool saved =
        rcpsim_capture_task(w->machine->console, &w->machine->task, path, &error) == RCPSIM_OK;
    if (saved) {
        printf("Saved %s. Try: rcpsim profile %s\n", path, path);
        fflush(stdout);
    } else {
        cli_unusable("%s", error.message);
    }
    w->machine->meter.notice = saved ? "CAPTURE SAVED" : "CANNOT SAVE";
    w->notice_frames = NOTICE_FRAMES;
    w->capture_wanted = false;
}

static void show_title(game_window_t *w)
{
    static const char *const phases[] = {"title", "playing", "game over"};
    const machine_t *machine = w->machine;
    char title[sizeof w->title];
    snprintf(title, sizeof title, "Vector Lanes: %s (volley %d, FIFO %u, %s)",
             phases[machine->game.phase], machine->game.volley, machine->meter.fifo_size,
             machine->meter.debug_ucode ? "s2dex-debug" : "s2dex");
    if (strcmp(title, w->title) != 0) {
        SDL_SetWindowTitle(w->window, memcpy(w->title, title, sizeof title));
    }
}

/* A queue that has run dry starts again with some slack, or every late frame would click. */
static void queue_sound(SDL_AudioDeviceID audio, const frame_t *frame)
{
    static const int16_t slack[2][MIXER_SAMPLES];
    uint32_t queued = SDL_GetQueuedAudioSize(audio);
    if (queued == 0) {
        SDL_QueueAudio(audio, slack, sizeof slack);
    }
    if (queued < MOST_QUEUED_FIELDS * sizeof frame->samples[0]) {
        SDL_QueueAudio(audio, frame->samples, frame->fields * sizeof frame->samples[0]);
    }
}

static void present(game_window_t *w)
{
    const frame_t *frame = &w->machine->frame;
    if (w->audio) {
        queue_sound(w->audio, frame);
    }
    SDL_UpdateTexture(w->texture, NULL, frame->rgba, 4 * SCREEN_WIDTH);
    SDL_RenderClear(w->renderer);
    SDL_RenderCopy(w->renderer, w->texture, NULL, NULL);
    SDL_RenderPresent(w->renderer);
    show_title(w);
}

/* Each frame stays up for as many fields as the simulated chips took. A host that has fallen
 * behind does not hurry to catch up. */
static void wait_fields(double *due_ms, uint32_t fields)
{
    double now = (double)SDL_GetTicks64(), length = 1000.0 * fields / 60;
    *due_ms = MAX(*due_ms + length, now - length);
    if (*due_ms > now) {
        SDL_Delay((Uint32)(*due_ms - now));
    }
}

static int play(game_window_t *w)
{
    double due_ms = 0;
    for (take_events(w); !w->quit; take_events(w)) {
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
        wait_fields(&due_ms, w->machine->frame.fields);
    }
    return CLI_EXIT_OK;
}

int run_window(machine_t *machine)
{
    game_window_t w = {.machine = machine};
    int status;
    if (open_window(&w)) {
        open_sound_and_pads(&w);
        status = play(&w);
    } else {
        status = cli_unusable("cannot open a window (%s); --headless N needs none", SDL_GetError());
    }
    if (w.renderer) {
        SDL_DestroyRenderer(w.renderer);
    }
    SDL_Quit();
    return status;
}
