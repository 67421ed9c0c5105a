/* The ROM's sound. It runs from the AI's interrupts, so a slow frame leaves no gap in it. */
#pragma once

#include <stdint.h>

void speaker_start(void);
/* Starts the effects of a game's `events`. */
void speaker_play(uint32_t events);
