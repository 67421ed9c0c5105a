/* The host side of ucode/samples/mixer.s: an audio task that makes a sixtieth of a second. */
#pragma once

#include <rcpsim/scene.h>

enum { MIXER_SAMPLES = 512, MIXER_RATE = 60 * MIXER_SAMPLES };

typedef enum {
    VOICE_PULSE_A,
    VOICE_PULSE_B,
    VOICE_TRIANGLE,
    VOICE_NOISE,
    VOICE_COUNT
} voice_kind_t;

typedef struct {
    float hz;     /* for noise, new values a second */
    float volume; /* from 0 to under 1 */
    float duty;   /* of a pulse: the share of its period that is high, under 1 */
} voice_t;

/* What the task reads, after a row of phases that it keeps for itself. Big-endian. */
typedef struct {
    uint16_t steps[8], volumes[8], duties[8];
} mixer_settings_t;

enum { MIXER_PHASE_BYTES = 16 };

mixer_settings_t mixer_settings(const voice_t voices[VOICE_COUNT]);

typedef struct {
    rcpsim_console_t *console;
    rcpsim_task_t task;
} mixer_t;

/* Puts the microcode and its buffers in the scene's memory. */
void mixer_init(mixer_t *mixer, rcpsim_console_t *console, rcpsim_scene_t *scene);
/* Starts the task on a halted RSP, with the boot code of `graphics`. */
rcpsim_result_t mixer_start(mixer_t *mixer, const voice_t voices[VOICE_COUNT],
                            const rcpsim_task_t *graphics, rcpsim_error_t *error);
/* Once it has halted again. */
void mixer_collect(const mixer_t *mixer, int16_t samples[MIXER_SAMPLES]);
