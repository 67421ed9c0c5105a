#include "shooter/machine.h"
#include "tests/support/support.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

static machine_t *machine;

static void open_machine(void)
{
    ASSERT_OK(machine_open(1, &machine, &error));
    ASSERT_OK(machine_prepare(machine, (controls_t){0}, &error));
}

static void close_machine(void)
{
    machine_close(machine);
}

TestSuite(machine, .init = open_machine, .fini = close_machine);

static void mix(const voice_t voices[VOICE_COUNT], int16_t samples[MIXER_SAMPLES])
{
    ASSERT_OK(mixer_start(&machine->mixer, voices, &machine->task, &error));
    cr_assert_eq(rcpsim_console_run(machine->console, 10000), RCPSIM_DONE);
    mixer_collect(&machine->mixer, samples);
}

Test(machine, the_mixer_sums_pulses_and_a_triangle_across_buffers)
{
    /* Steps of 960, 1600 and 480. */
    const voice_t voices[VOICE_COUNT] = {{450, 0.25f, 0.5f}, {750, 0.125f, 0.25f}, {225, 0.5f, 0}};
    for (int buffer = 0; buffer < 3; buffer++) {
        int16_t samples[MIXER_SAMPLES];
        mix(voices, samples);
        for (int i = 0; i < MIXER_SAMPLES; i++) {
            int n = buffer * MIXER_SAMPLES + i;
            int expected = ((int16_t)(960 * n) < 0 ? 8192 : -8192) +
                           ((int16_t)(1600 * n) < -0x4000 ? 4096 : -4096) +
                           abs((int16_t)(480 * n)) - 0x4000;
            cr_assert_leq(abs(samples[i] - expected), 3, "sample %d is %d, not %d", n, samples[i],
                          expected);
        }
    }
}

Test(machine, the_mixers_noise_is_balanced_and_holds_each_value)
{
    int16_t samples[MIXER_SAMPLES];
    mix((voice_t[VOICE_COUNT]){[VOICE_NOISE] = {MIXER_RATE / 2.0f, 0.5f, 0}}, samples);
    int positive = 0, crossings = 0;
    for (int i = 2; i < MIXER_SAMPLES; i += 2) {
        cr_assert_eq(samples[i], samples[i + 1]);
        positive += samples[i] > 0;
        crossings += (samples[i] > 0) != (samples[i - 1] > 0);
    }
    cr_expect(abs(positive - 128) < 32 && abs(crossings - 128) < 32, "%d, %d", positive, crossings);
}

Test(machine, every_event_is_heard_and_then_ends)
{
    for (int event = 0; event < EVENT_COUNT; event++) {
        static const int16_t silence[MIXER_SAMPLES];
        int16_t samples[MIXER_SAMPLES];
        voice_t voices[VOICE_COUNT];
        sound_trigger(&machine->sound, 1u << event);
        for (int field = 0; field < 80; field++) {
            sound_advance(&machine->sound, voices);
            if (field == 0 || field == 79) {
                mix(voices, samples);
                cr_expect_eq(memcmp(samples, silence, sizeof samples) == 0, field > 0, "event %d",
                             event);
            }
        }
    }
}

Test(machine, an_overloaded_frame_takes_more_fields_and_yielding_changes_no_pixel)
{
    ASSERT_OK(machine_run(machine, &error));
    cr_expect_eq(machine->frame.fields, 1);
    for (int i = 0; i < MOST_SHOTS; i++) {
        machine->game.shots[i] =
            (body_t){.x = (float)(i * 7 % FIELD_WIDTH), .y = (float)(i % 199), .kind = i % 3};
    }
    machine->game.shot_count = MOST_SHOTS;
    ASSERT_OK(machine_prepare(machine, (controls_t){0}, &error));

    rcpsim_console_t *alone;
    ASSERT_OK(rcpsim_console_clone(machine->console, &alone, &error));
    ASSERT_OK(rcpsim_task_start(alone, &machine->task, &error));
    cr_assert_eq(rcpsim_console_run(alone, RCPSIM_DEFAULT_CYCLE_LIMIT), RCPSIM_DONE);
    ASSERT_OK(machine_run(machine, &error));
    cr_expect(machine->frame.fields > 1 && machine->frame.yields > 1);
    cr_expect(memcmp(rcpsim_console_rdram(alone) + machine->screen,
                     rcpsim_console_rdram(machine->console) + machine->screen,
                     sizeof(u16) * SCREEN_WIDTH * SCREEN_HEIGHT) == 0);
    rcpsim_console_close(alone);
}
