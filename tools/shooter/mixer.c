#include "shooter/mixer.h"

#include "mixer_code.h"

#include <endian.h>
#include <math.h>

enum { ROW_LANES = 8, ROW_BYTES = 2 * ROW_LANES, NOISE_HOLD = 16 };
enum { STEPS, VOLUMES, DUTIES, SETTING_ROWS }; /* after the row of phases */

void mixer_init(mixer_t *mixer, rcpsim_console_t *console, rcpsim_scene_t *scene)
{
    mixer->console = console;
    mixer->task = (rcpsim_task_t){.type = RCPSIM_TASK_AUDIO,
                                  .ucode_size = sizeof mixer_text,
                                  .ucode_data_size = sizeof mixer_data};
    mixer->task.ucode = RCPSIM_SCENE_MAP(scene, mixer_text);
    rcpsim_scene_alloc(scene,
                       RCPSIM_SP_MEMORY_SIZE); /* boot code always reads a whole IMEM's worth */
    mixer->task.ucode_data = RCPSIM_SCENE_MAP(scene, mixer_data);
    mixer->task.data_ptr = rcpsim_scene_alloc(scene, (1 + SETTING_ROWS) * ROW_BYTES);
    mixer->task.output_buff = rcpsim_scene_alloc(scene, MIXER_SAMPLES * sizeof(int16_t));
}

rcpsim_result_t mixer_start(mixer_t *mixer, const voice_t voices[VOICE_COUNT],
                            const rcpsim_task_t *graphics, rcpsim_error_t *error)
{
    uint16_t rows[SETTING_ROWS][ROW_LANES] = {{0}};
    for (int i = 0; i < VOICE_COUNT; i++) {
        float period = i == VOICE_NOISE ? NOISE_HOLD : 0x10000;
        rows[STEPS][i] = htobe16(lroundf(voices[i].hz * period / MIXER_RATE));
        rows[VOLUMES][i] = htobe16(lroundf(voices[i].volume * 0x7FFF));
        rows[DUTIES][i] = htobe16(lroundf(voices[i].duty * 0x10000) - 0x8000);
    }
    mixer->task.ucode_boot = graphics->ucode_boot;
    mixer->task.ucode_boot_size = graphics->ucode_boot_size;
    rcpsim_console_write(mixer->console, mixer->task.data_ptr + ROW_BYTES, rows, sizeof rows, NULL);
    return rcpsim_task_start(mixer->console, &mixer->task, error);
}

void mixer_collect(const mixer_t *mixer, int16_t samples[MIXER_SAMPLES])
{
    rcpsim_console_read(mixer->console, mixer->task.output_buff, samples,
                        MIXER_SAMPLES * sizeof(int16_t), NULL);
    for (int i = 0; i < MIXER_SAMPLES; i++) {
        samples[i] = (int16_t)be16toh(samples[i]);
    }
}
