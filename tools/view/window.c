#include "view/window.h"

#include "cli/cli.h"
#include "view/screen.h"

#include <rcpsim/util/array.h>

#include <SDL.h>
#include <sys/param.h>

#define POLL_MILLISECONDS 10
#define WATCH_MILLISECONDS 200

static const struct {
    SDL_Keycode key;
    action_t action;
    int32_t value;
} bindings[] = {
    {SDLK_LEFT, ACTION_STEP_COMMAND, -1},
    {SDLK_RIGHT, ACTION_STEP_COMMAND, 1},
    {SDLK_UP, ACTION_STEP_LIST, -1},
    {SDLK_DOWN, ACTION_STEP_LIST, 1},
    {SDLK_PAGEUP, ACTION_STEP_PRIMITIVE, -1},
    {SDLK_PAGEDOWN, ACTION_STEP_PRIMITIVE, 1},
    {SDLK_HOME, ACTION_SELECT_COMMAND, NONE},
    {SDLK_END, ACTION_SELECT_COMMAND, INT32_MAX},
    {SDLK_f, ACTION_STEP_FINDING, 1},
    {SDLK_t, ACTION_STEP_TILE, 0},
    {SDLK_PLUS, ACTION_ZOOM, 1},
    {SDLK_EQUALS, ACTION_ZOOM, 1},
    {SDLK_KP_PLUS, ACTION_ZOOM, 1},
    {SDLK_MINUS, ACTION_ZOOM, -1},
    {SDLK_KP_MINUS, ACTION_ZOOM, -1},
    {SDLK_RIGHTBRACKET, ACTION_ZOOM_TIME, 1},
    {SDLK_LEFTBRACKET, ACTION_ZOOM_TIME, -1},
    {SDLK_ESCAPE, ACTION_PICK_PIXEL, NONE},
    {SDLK_s, ACTION_SAVE, 0},
    {SDLK_r, ACTION_RELOAD, 0},
};

static void press(viewer_t *viewer, SDL_Keysym key)
{
    if (key.sym >= SDLK_1 && key.sym < SDLK_1 + VIEW_COUNT) {
        viewer_act(viewer, ACTION_SET_VIEW, key.sym - SDLK_1);
    }
    for (size_t i = 0; i < COUNT_OF(bindings); i++) {
        if (bindings[i].key == key.sym) {
            bool strides = key.mod & KMOD_SHIFT && bindings[i].action <= ACTION_STEP_PRIMITIVE;
            for (int repeats = strides ? 10 : 1; repeats > 0; repeats--) {
                viewer_act(viewer, bindings[i].action, bindings[i].value);
            }
        }
    }
}

/* Over a list the wheel steps through it, and elsewhere it zooms. */
static void turn_wheel(viewer_t *viewer, int turn)
{
    int x;
    int y;
    SDL_GetMouseState(&x, &y);
    for (size_t i = 0; i < viewer->target_count; i++) {
        if (!box_holds(viewer->targets[i].box, x, y)) {
            continue;
        }
        switch (viewer->targets[i].action) {
        case ACTION_SELECT_COMMAND: viewer_act(viewer, ACTION_STEP_COMMAND, -turn); break;
        case ACTION_SELECT_LIST: viewer_act(viewer, ACTION_STEP_LIST, -turn); break;
        case ACTION_PICK_PIXEL: viewer_act(viewer, ACTION_ZOOM, turn); break;
        case ACTION_PICK_RSP_TIME:
        case ACTION_PICK_RDP_TIME: viewer_act(viewer, ACTION_ZOOM_TIME, turn); break;
        default: break;
        }
    }
}

/* Returns whether the window needs drawing again. */
static bool handle(viewer_t *viewer, const SDL_Event *event)
{
    switch (event->type) {
    case SDL_KEYDOWN: press(viewer, event->key.keysym); return true;
    case SDL_MOUSEWHEEL: turn_wheel(viewer, event->wheel.y); return true;
    case SDL_MOUSEBUTTONDOWN: viewer_click(viewer, event->button.x, event->button.y); return true;
    case SDL_MOUSEMOTION:
        if (!(event->motion.state & SDL_BUTTON_LMASK) ||
            !box_holds(viewer->timeline, event->motion.x, event->motion.y)) {
            return false;
        }
        viewer_click(viewer, event->motion.x, event->motion.y);
        return true;
    default: return event->type == SDL_WINDOWEVENT;
    }
}

static bool present(viewer_t *viewer, SDL_Window *window)
{
    canvas_t *canvas = &viewer->canvas;
    SDL_Surface *surface = SDL_GetWindowSurface(window);
    if (!surface) {
        return false;
    }
    int width = MAX(surface->w, VIEWER_LEAST_WIDTH);
    int height = MAX(surface->h, VIEWER_LEAST_HEIGHT);
    if (width != canvas->width || height != canvas->height) {
        canvas_resize(canvas, width, height);
    }
    screen_draw(viewer);
    SDL_ConvertPixels(MIN(surface->w, canvas->width), MIN(surface->h, canvas->height),
                      SDL_PIXELFORMAT_RGB888, canvas->pixels,
                      canvas->width * (int)sizeof *canvas->pixels, surface->format->format,
                      surface->pixels, surface->pitch);
    SDL_UpdateWindowSurface(window);
    char title[320];
    viewer_title(viewer, title, sizeof title);
    SDL_SetWindowTitle(window, title);
    return true;
}

static int show(viewer_t *viewer, SDL_Window *window)
{
    uint64_t watched = 0;
    for (bool stale = true;;) {
        if (stale && !present(viewer, window)) {
            return cli_unusable("cannot draw in the window: %s", SDL_GetError());
        }
        stale = false;
        /* SDL_WaitEvent's wake-up can reach X11 after the window has gone, which is fatal. */
        SDL_Delay(POLL_MILLISECONDS);
        SDL_Event event;
        while (SDL_PollEvent(&event)) {
            if (event.type == SDL_QUIT ||
                (event.type == SDL_KEYDOWN && event.key.keysym.sym == SDLK_q)) {
                return CLI_EXIT_OK;
            }
            stale |= handle(viewer, &event);
        }
        if (SDL_GetTicks64() - watched >= WATCH_MILLISECONDS) {
            stale |= viewer_watch_files(viewer);
            watched = SDL_GetTicks64();
        }
    }
}

/* With no display SDL may settle for a driver that shows nothing. */
static bool has_display(void)
{
    if (SDL_Init(SDL_INIT_VIDEO) != 0) {
        return false;
    }
    const char *driver = SDL_GetCurrentVideoDriver();
    return strcmp(driver, "offscreen") != 0 && strcmp(driver, "dummy") != 0;
}

int window_run(viewer_t *viewer)
{
    SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    int status;
    SDL_Window *window = NULL;
    if (!has_display()) {
        status = cli_unusable("there is no display to open a window on: set DISPLAY, or use "
                              "--screenshot FILE to get the window as a PNG");
    } else {
        window = SDL_CreateWindow("rcpsim view", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                  VIEWER_WIDTH, VIEWER_HEIGHT, SDL_WINDOW_RESIZABLE);
        status = window ? CLI_EXIT_OK : cli_unusable("cannot open a window: %s", SDL_GetError());
    }
    if (window) {
        SDL_SetWindowMinimumSize(window, VIEWER_LEAST_WIDTH, VIEWER_LEAST_HEIGHT);
        status = show(viewer, window);
        SDL_DestroyWindow(window);
    }
    SDL_Quit();
    return status;
}
