#include "shooter/sound.h"

#include "shooter/game.h"

#include <rcpsim/util/array.h>

#include <math.h>

/* A note fades out over its length, as its pitch slides or leaps from one end to the other. */
struct note {
    event_t event;
    voice_kind_t voice;
    int length;
    float from_hz, to_hz;
    int leaps; /* 0 to slide */
    float volume, duty;
};

/* A later one takes the voice from an earlier one. */
static const struct note notes[] = {
    {EVENT_FIRE, VOICE_PULSE_A, 6, 1400, 500, 0, 0.06f, 0.25f},
    {EVENT_HIT, VOICE_TRIANGLE, 4, 420, 260, 0, 0.25f, 0},
    {EVENT_KILL, VOICE_NOISE, 22, 9000, 2000, 0, 0.22f, 0},
    {EVENT_KILL, VOICE_TRIANGLE, 12, 180, 50, 0, 0.35f, 0},
    {EVENT_MISS, VOICE_PULSE_B, 16, 220, 147, 1, 0.12f, 0.125f},
    {EVENT_CATCH, VOICE_PULSE_B, 15, 1047, 2093, 2, 0.12f, 0.5f},
    {EVENT_START, VOICE_PULSE_B, 30, 262, 1047, 6, 0.14f, 0.5f},
    {EVENT_DEATH, VOICE_NOISE, 70, 6000, 1900, 0, 0.35f, 0},
    {EVENT_DEATH, VOICE_TRIANGLE, 70, 330, 40, 0, 0.4f, 0},
};

void sound_trigger(sound_t *sound, uint32_t events)
{
    for (size_t i = 0; i < COUNT_OF(notes); i++) {
        if (events >> notes[i].event & 1) {
            sound->voices[notes[i].voice].note = &notes[i];
            sound->voices[notes[i].voice].age = 0;
        }
    }
}

void sound_advance(sound_t *sound, voice_t voices[VOICE_COUNT])
{
    for (int i = 0; i < VOICE_COUNT; i++) {
        const struct note *note = sound->voices[i].note;
        voices[i] = (voice_t){0};
        if (!note) {
            continue;
        }
        float time = (float)sound->voices[i].age / (float)note->length, leaps = (float)note->leaps;
        float along = note->leaps ? floorf(time * (leaps + 1)) / leaps : time;
        voices[i] = (voice_t){note->from_hz * powf(note->to_hz / note->from_hz, along),
                              note->volume * (1 - time), note->duty};
        if (++sound->voices[i].age == note->length) {
            sound->voices[i].note = NULL;
        }
    }
}
