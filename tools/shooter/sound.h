/* Sound effects: what each of the four voices plays, from one sixtieth of a second to the next. */
#pragma once

#include "shooter/mixer.h"

typedef struct {
    struct {
        const struct note *note; /* NULL when silent */
        int age;
    } voices[VOICE_COUNT];
} sound_t;

/* Starts the effects of a game's `events`. */
void sound_trigger(sound_t *sound, uint32_t events);
/* Gives the settings for the next buffer. */
void sound_advance(sound_t *sound, voice_t voices[VOICE_COUNT]);
