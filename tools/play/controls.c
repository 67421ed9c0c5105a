#include "play/controls.h"

#include <rcpsim/util/array.h>

enum { STICK_REACH = 80 };

#define BUTTON(name) SDL_CONTROLLER_BUTTON_##name, SDL_CONTROLLER_AXIS_INVALID, 0
#define AXIS(name, sign) SDL_CONTROLLER_BUTTON_INVALID, SDL_CONTROLLER_AXIS_##name, sign

/* Keys go by their place on the keyboard. */
static const struct {
    uint16_t bit;
    SDL_Scancode key;
    SDL_GameControllerButton button;
    SDL_GameControllerAxis axis;
    int sign;
} BINDINGS[] = {
    {RCPSIM_BUTTON_A, SDL_SCANCODE_X, BUTTON(A)},
    {RCPSIM_BUTTON_B, SDL_SCANCODE_Z, BUTTON(X)},
    {RCPSIM_BUTTON_Z, SDL_SCANCODE_SPACE, AXIS(TRIGGERLEFT, 1)},
    {RCPSIM_BUTTON_START, SDL_SCANCODE_RETURN, BUTTON(START)},
    {RCPSIM_BUTTON_L, SDL_SCANCODE_Q, BUTTON(LEFTSHOULDER)},
    {RCPSIM_BUTTON_R, SDL_SCANCODE_E, BUTTON(RIGHTSHOULDER)},
    {RCPSIM_BUTTON_UP, SDL_SCANCODE_W, BUTTON(DPAD_UP)},
    {RCPSIM_BUTTON_LEFT, SDL_SCANCODE_A, BUTTON(DPAD_LEFT)},
    {RCPSIM_BUTTON_DOWN, SDL_SCANCODE_S, BUTTON(DPAD_DOWN)},
    {RCPSIM_BUTTON_RIGHT, SDL_SCANCODE_D, BUTTON(DPAD_RIGHT)},
    {RCPSIM_BUTTON_C_UP, SDL_SCANCODE_I, AXIS(RIGHTY, -1)},
    {RCPSIM_BUTTON_C_LEFT, SDL_SCANCODE_J, AXIS(RIGHTX, -1)},
    {RCPSIM_BUTTON_C_DOWN, SDL_SCANCODE_K, AXIS(RIGHTY, 1)},
    {RCPSIM_BUTTON_C_RIGHT, SDL_SCANCODE_L, AXIS(RIGHTX, 1)},
};

uint16_t controls_of_key(SDL_Scancode key)
{
    for (size_t i = 0; i < COUNT_OF(BINDINGS); i++) {
        if (BINDINGS[i].key == key) {
            return BINDINGS[i].bit;
        }
    }
    return 0;
}

static int8_t stick(int keys, int axis)
{
    return (int8_t)(keys ? keys * STICK_REACH : axis * STICK_REACH / SDL_JOYSTICK_AXIS_MAX);
}

rcpsim_controller_t controls_read(const player_t *player)
{
    const Uint8 *keys = SDL_GetKeyboardState(NULL);
    rcpsim_controller_t state = {.x = stick(keys[SDL_SCANCODE_RIGHT] - keys[SDL_SCANCODE_LEFT],
                                            player_axis(player, SDL_CONTROLLER_AXIS_LEFTX)),
                                 .y = stick(keys[SDL_SCANCODE_UP] - keys[SDL_SCANCODE_DOWN],
                                            -player_axis(player, SDL_CONTROLLER_AXIS_LEFTY))};
    for (size_t i = 0; i < COUNT_OF(BINDINGS); i++) {
        bool on_pad = BINDINGS[i].sign
                          ? player_axis(player, BINDINGS[i].axis) * BINDINGS[i].sign > 0
                          : player_button(player, BINDINGS[i].button);
        state.buttons |= keys[BINDINGS[i].key] || on_pad ? BINDINGS[i].bit : 0;
    }
    return state;
}
