#include "shooter/mixer.h"

#include <endian.h>
#include <math.h>

enum { NOISE_HOLD = 16 };

mixer_settings_t mixer_settings(const voice_t voices[VOICE_COUNT])
{
    mixer_settings_t settings = {0};
    for (int i = 0; i < VOICE_COUNT; i++) {
        float period = i == VOICE_NOISE ? NOISE_HOLD : 0x10000;
        settings.steps[i] = htobe16(lroundf(voices[i].hz * period / MIXER_RATE));
        settings.volumes[i] = htobe16(lroundf(voices[i].volume * 0x7FFF));
        settings.duties[i] = htobe16(lroundf(voices[i].duty * 0x10000) - 0x8000);
    }
    return settings;
}
