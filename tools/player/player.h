/* A window with sound and a gamepad, kept in step with the wall clock. */
#pragma once

#include <SDL.h>
#include <stdbool.h>

enum { PLAYER_LAYERS = 2 };

typedef struct {
    SDL_Window *window;
    SDL_Renderer *renderer;
    SDL_Texture *layers[PLAYER_LAYERS];
    SDL_AudioDeviceID audio; /* 0 plays in silence */
    SDL_AudioSpec sound;     /* as last asked for */
    SDL_GameController *pad; /* or NULL */
    double due_ms;
    bool quit;
} player_t;

typedef struct {
    const void *pixels;
    int width, height;
    uint32_t format; /* one of SDL's, of 32 bits */
} player_picture_t;

/* Start it zeroed, and close it even after a failure, whose cause SDL_GetError gives. The window
 * shows `width` by `height` units, at first of `zoom` pixels each. */
bool player_open(player_t *player, const char *title, int width, int height, int zoom);
void player_close(player_t *player);

/* The next key that has gone down, or false. Escape, and closing the window, set `quit`. */
bool player_next_key(player_t *player, SDL_Keysym *key);
/* Without a gamepad these give false and 0, as does a stick near its centre. */
bool player_button(const player_t *player, SDL_GameControllerButton button);
int player_axis(const player_t *player, SDL_GameControllerAxis axis);

/* Queues `count` samples for each channel. */
void player_sound(player_t *player, const int16_t *samples, uint32_t count, uint32_t rate,
                  uint8_t channels);

/* Stretches a picture over `place`, or over the whole window if that is NULL. */
void player_draw(player_t *player, int layer, player_picture_t picture, const SDL_Rect *place);
/* Shows what has been drawn, for `seconds`. A host that has fallen behind does not hurry. */
void player_present(player_t *player, const char *title, double seconds);

typedef struct {
    char text[32];
} capture_name_t;

/* The first of frame-1.rcpcap, frame-2.rcpcap and so on that is free. */
capture_name_t player_capture_name(void);
/* Tells the terminal how it went, and returns a notice for the window. `failure` may be NULL. */
const char *player_report_capture(const capture_name_t *name, const char *failure);
