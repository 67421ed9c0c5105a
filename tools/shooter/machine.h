/* The game on a simulated console: what a console's scheduler would do for each frame. */
#pragma once

#include "shooter/canvas.h"
#include "shooter/sound.h"

enum { MOST_FIELDS = 30 };

/* What a frame cost and made. A field is a sixtieth of a second. */
typedef struct {
    rcpsim_report_t report; /* the audio tasks included */
    uint32_t fields, yields;
    int16_t samples[MOST_FIELDS][MIXER_SAMPLES];
    uint8_t rgba[SCREEN_WIDTH * SCREEN_HEIGHT * 4];
} frame_t;

typedef struct {
    rcpsim_console_t *console;
    rcpsim_scene_t *scene;
    uint32_t screen;
    rcpsim_task_t task;
    art_t art;
    game_canvas_t canvas;
    mixer_t mixer;
    sound_t sound;
    meter_t meter;
    game_t game;
    frame_t frame;
} machine_t;

/* The caller closes it, even after a failure. */
rcpsim_result_t machine_open(uint64_t seed, machine_t **machine, rcpsim_error_t *error);
void machine_close(machine_t *machine);

rcpsim_result_t machine_set_fifo(machine_t *machine, uint32_t size, rcpsim_error_t *error);
rcpsim_result_t machine_set_debug(machine_t *machine, bool debug, rcpsim_error_t *error);

/* Advances the game one tick and makes `task` for its picture. */
rcpsim_result_t machine_prepare(machine_t *machine, controls_t controls, rcpsim_error_t *error);
/* Runs that task with the audio tasks that interrupt it, and fills in `frame`. Fails if the chips
 * do not finish. */
rcpsim_result_t machine_run(machine_t *machine, rcpsim_error_t *error);
