#include "shooter/mixer.h"

#include "mixer_code.h"

#include <endian.h>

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
    mixer->task.data_ptr = rcpsim_scene_alloc(scene, MIXER_PHASE_BYTES + sizeof(mixer_settings_t));
    mixer->task.output_buff = rcpsim_scene_alloc(scene, MIXER_SAMPLES * sizeof(int16_t));
}

rcpsim_result_t mixer_start(mixer_t *mixer, const voice_t voices[VOICE_COUNT],
                            const rcpsim_task_t *graphics, rcpsim_error_t *error)
{
    mixer_settings_t settings = mixer_settings(voices);
    mixer->task.ucode_boot = graphics->ucode_boot;
    mixer->task.ucode_boot_size = graphics->ucode_boot_size;
    rcpsim_console_write(mixer->console, mixer->task.data_ptr + MIXER_PHASE_BYTES, &settings,
                         sizeof settings, NULL);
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
