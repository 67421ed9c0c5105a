#include "shooter/roms/speaker.h"

#include "rom/rom.h"
#include "shooter/sound.h"

enum { BUFFERS = 3 }; /* the AI holds two */

ROM_UCODE(mixer);

static sound_t sound;
static rcpsim_task_t task;
static struct {
    uint8_t phases[MIXER_PHASE_BYTES];
    mixer_settings_t settings;
} input ROM_ALIGNED;
static uint16_t mixed[MIXER_SAMPLES] ROM_ALIGNED;

static void queue_mixed(void)
{
    static uint32_t buffers[BUFFERS][MIXER_SAMPLES] ROM_ALIGNED, turn;
    uint32_t *pairs = buffers[turn++ % BUFFERS];
    for (int i = 0; i < MIXER_SAMPLES; i++) {
        pairs[i] = mixed[i] * 0x10001U;
    }
    rom_write_back(pairs, sizeof buffers[0]);
    rom_audio_queue(pairs, sizeof buffers[0]);
}

static void mix_next(void)
{
    voice_t voices[VOICE_COUNT];
    sound_advance(&sound, voices);
    input.settings = mixer_settings(voices);
    rom_write_back(&input.settings, sizeof input.settings);
    rom_invalidate(mixed, sizeof mixed);
    rom_schedule(&task);
}

static void refill(void)
{
    if (!rom_audio_full() && !rom_scheduled(&task)) {
        queue_mixed();
        mix_next();
    }
}

void speaker_start(void)
{
    task = (rcpsim_task_t){.type = RCPSIM_TASK_AUDIO,
                           ROM_TASK_UCODE(mixer),
                           .data_ptr = rom_physical(&input),
                           .output_buff = rom_physical(mixed)};
    rom_audio_start(MIXER_RATE);
    queue_mixed();
    queue_mixed();
    rom_on_interrupt(ROM_INTERRUPT_AI, refill);
}

void speaker_play(uint32_t events)
{
    uint32_t status = rom_interrupts_off();
    sound_trigger(&sound, events);
    rom_interrupts_restore(status);
}
