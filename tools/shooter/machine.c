#include "shooter/machine.h"

#include <rcpsim/util/try.h>

#include <stdlib.h>

/* How far into each field the audio thread wants the RSP. */
enum { AUDIO_DELAY = RCPSIM_FRAME_CYCLES / 64 };

rcpsim_result_t machine_open(uint64_t seed, machine_t **machine, rcpsim_error_t *error)
{
    machine_t *m = *machine = calloc(1, sizeof *m);
    if (!m) {
        return rcpsim_fail(error, RCPSIM_ERROR_MEMORY, "out of memory");
    }
    rcpsim_result_t result = rcpsim_console_open(NULL, &m->console, error);
    result = result ? result : rcpsim_scene_open(m->console, &m->scene, error);
    if (result != RCPSIM_OK) {
        return result;
    }
    m->screen = rcpsim_scene_alloc(m->scene, sizeof(u16) * SCREEN_WIDTH * SCREEN_HEIGHT);
    m->canvas.art = &m->art;
    m->meter.fifo_size = RCPSIM_SCENE_DEFAULT_FIFO;
    game_init(&m->game, seed);
    mixer_init(&m->mixer, m->console, m->scene);
    TRY(art_make(&m->art, error));
    art_map(&m->art, m->scene);
    return RCPSIM_OK;
}

void machine_close(machine_t *machine)
{
    if (machine) {
        art_free(&machine->art);
        rcpsim_scene_close(machine->scene);
        rcpsim_console_close(machine->console);
        free(machine);
    }
}

rcpsim_result_t machine_set_fifo(machine_t *machine, uint32_t size, rcpsim_error_t *error)
{
    machine->meter.fifo_size = size;
    return rcpsim_scene_set_fifo(machine->scene, size, error);
}

rcpsim_result_t machine_set_debug(machine_t *machine, bool debug, rcpsim_error_t *error)
{
    machine->meter.debug_ucode = debug;
    return rcpsim_scene_set_ucode(machine->scene, debug ? "s2dex-debug" : "s2dex", error);
}

rcpsim_result_t machine_prepare(machine_t *machine, controls_t controls, rcpsim_error_t *error)
{
    game_tick(&machine->game, controls);
    sound_trigger(&machine->sound, machine->game.events);
    draw_frame(&machine->canvas, machine->screen, &machine->game, &machine->meter);
    return rcpsim_scene_task(machine->scene, machine->canvas.list, &machine->task, error);
}

static rcpsim_result_t unfinished(rcpsim_status_t status, rcpsim_error_t *error)
{
    return rcpsim_fail(error, RCPSIM_ERROR_LIMIT, "the frame did not finish: %s",
                       rcpsim_status_name(status));
}

static rcpsim_result_t wait_for_rsp(rcpsim_console_t *console, rcpsim_error_t *error)
{
    rcpsim_status_t status = rcpsim_console_run_rsp(console, RCPSIM_FRAME_CYCLES);
    return status == RCPSIM_DONE ? RCPSIM_OK : unfinished(status, error);
}

/* Audio cannot wait, so a graphics task that has the RSP yields it, and resumes afterwards. The RDP
 * works on through the FIFO meanwhile. */
static rcpsim_result_t mix_field(machine_t *machine, rcpsim_error_t *error)
{
    rcpsim_console_t *console = machine->console;
    rcpsim_task_t graphics = machine->task;
    bool busy = !(rcpsim_console_peek(console, RCPSIM_SP_STATUS) & RCPSIM_SP_HALTED);
    if (busy) {
        rcpsim_task_request_yield(console);
    }
    rcpsim_result_t result = wait_for_rsp(console, error);
    bool yielded = busy && rcpsim_task_yielded(console, &graphics);

    voice_t voices[VOICE_COUNT];
    sound_advance(&machine->sound, voices);
    result = result ? result : mixer_start(&machine->mixer, voices, &graphics, error);
    result = result ? result : wait_for_rsp(console, error);
    mixer_collect(&machine->mixer, machine->frame.samples[machine->frame.fields]);

    machine->frame.yields += yielded;
    return result || !yielded ? result : rcpsim_task_start(console, &graphics, error);
}

static rcpsim_status_t run_until(rcpsim_console_t *console, uint64_t cycle)
{
    uint64_t now = rcpsim_console_cycle(console);
    return rcpsim_console_run(console, cycle > now ? cycle - now : 1);
}

static void update_meter(meter_t *meter, const frame_t *frame)
{
    meter->fifo_wait = frame->report.rsp.fifo_wait_cycles;
    meter->rsp = frame->report.rsp.cycles - meter->fifo_wait;
    meter->rdp = frame->report.rdp.cycles;
    meter->fields = frame->fields;
    gauge_remember(meter->history, frame->report.cycles);
}

rcpsim_result_t machine_run(machine_t *machine, rcpsim_error_t *error)
{
    rcpsim_console_t *console = machine->console;
    frame_t *frame = &machine->frame;
    frame->fields = frame->yields = 0;
    rcpsim_console_reset_report(console);
    uint64_t field_start = rcpsim_console_cycle(console);
    rcpsim_result_t result = rcpsim_task_start(console, &machine->task, error);

    /* A frame that is not ready when a field ends must wait for the end of another. */
    rcpsim_status_t status = RCPSIM_CYCLE_LIMIT;
    while (result == RCPSIM_OK && status == RCPSIM_CYCLE_LIMIT && frame->fields < MOST_FIELDS) {
        run_until(console, field_start + AUDIO_DELAY);
        result = mix_field(machine, error);
        frame->fields++;
        field_start += RCPSIM_FRAME_CYCLES;
        status = run_until(console, field_start);
    }
    rcpsim_console_report(console, &frame->report);
    if (result != RCPSIM_OK || status != RCPSIM_DONE) {
        return result ? result : unfinished(status, error);
    }
    const rcpsim_image_t screen = {machine->screen, SCREEN_WIDTH, SCREEN_HEIGHT, G_IM_FMT_RGBA,
                                   G_IM_SIZ_16b};
    rcpsim_console_read_image(console, &screen, frame->rgba);
    update_meter(&machine->meter, frame);
    return RCPSIM_OK;
}
