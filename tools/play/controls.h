/* The keyboard and the gamepad as the first controller. */
#pragma once

#include "player/player.h"

#include <rcpsim/rom.h>

/* The buttons that a key stands for. */
uint16_t controls_of_key(SDL_Scancode key);
/* What is held now. */
rcpsim_controller_t controls_read(const player_t *player);
