/* The game on a console. The CPU makes one frame while the chips draw the one before. */
#include "rom/rom.h"
#include "shooter/canvas.h"
#include "shooter/roms/speaker.h"

#include <sys/param.h>

enum { SCREENS = 3, CANVASES = 2, STICK_PUSHED = 24, RDP_COUNTER = 0xFFFFFF };

ROM_UCODE(gspS2DEX2_fifo);
ROM_UCODE(gspS2DEX2d_fifo);

static uint16_t screens[SCREENS][SCREEN_HEIGHT][SCREEN_WIDTH] __attribute__((aligned(64)))
ROM_UNSET;
static game_canvas_t canvases[CANVASES] ROM_ALIGNED ROM_UNSET;
static uint8_t fifo[RCPSIM_SCENE_LARGEST_FIFO] ROM_ALIGNED ROM_UNSET;
static uint8_t yield_buffer[RCPSIM_YIELD_BUFFER_SIZE] ROM_ALIGNED ROM_UNSET;
static uint64_t debug_log[2 * MOST_COMMANDS] ROM_ALIGNED ROM_UNSET;

static game_t game ROM_UNSET;
static meter_t meter = {.fifo_size = RCPSIM_SCENE_DEFAULT_FIFO};

static rcpsim_task_t graphics;

/* The frame that the chips have. Its handlers fill in the cycles. */
static volatile struct {
    const void *screen; /* NULL once it is drawn */
    uint32_t start_count, start_field;
    uint32_t rsp, rdp, whole;
} drawing;

static uint32_t cycles_since(uint32_t count)
{
    return (rom_count() - count) / 3 * 4;
}

static void task_ended(const rcpsim_task_t *task)
{
    if (task == &graphics) {
        drawing.rsp = cycles_since(drawing.start_count);
    }
}

static void frame_drawn(void)
{
    drawing.whole = cycles_since(drawing.start_count);
    drawing.rdp = rom_read(ROM_DPC(PIPEBUSY)) & RDP_COUNTER;
    rom_video_show(drawing.screen);
    drawing.screen = NULL;
}

static void finish_drawing(void)
{
    while (drawing.screen) {
    }
    while (rom_scheduled(&graphics)) {
    }
    meter.rsp = drawing.rsp;
    meter.rdp = drawing.rdp;
    meter.fields = rom_video_fields() - drawing.start_field;
    gauge_remember(meter.history, drawing.whole);
}

static void start_drawing(const Gfx *list, const void *screen)
{
    graphics = meter.debug_ucode ? (rcpsim_task_t){ROM_TASK_UCODE(gspS2DEX2d_fifo)}
                                 : (rcpsim_task_t){ROM_TASK_UCODE(gspS2DEX2_fifo)};
    graphics.type = RCPSIM_TASK_GRAPHICS;
    graphics.output_buff = rom_physical(fifo);
    graphics.output_buff_size = rom_physical(fifo + meter.fifo_size);
    graphics.data_ptr = rom_physical(list);
    graphics.data_size = rom_physical(debug_log);
    graphics.yield_data_ptr = rom_physical(yield_buffer);
    graphics.yield_data_size = sizeof yield_buffer;

    rom_write(ROM_DPC(STATUS), RCPSIM_DPC_CLEAR_PIPEBUSY);
    drawing.screen = screen;
    drawing.start_field = rom_video_fields();
    drawing.start_count = rom_count();
    rom_schedule(&graphics);
}

/* Doubles or halves, if either button was pressed. */
static uint32_t adjust(uint32_t value, bool up, bool down, uint32_t least, uint32_t most)
{
    value = up ? MAX(2 * value, 1) : down ? value / 2 : value;
    return MIN(MAX(value, least), most);
}

static int direction(int stick, bool more, bool less)
{
    return (more || stick > STICK_PUSHED) - (less || stick < -STICK_PUSHED);
}

static controls_t take_controls(void)
{
    static uint32_t held;
    rom_controller_t pad = rom_controller(0);
    uint32_t pressed = pad.buttons & ~held;
    held = pad.buttons;

    game.volley = adjust(game.volley, pressed & ROM_BUTTON_C_RIGHT, pressed & ROM_BUTTON_C_LEFT, 0,
                         MOST_VOLLEY);
    meter.fifo_size = adjust(meter.fifo_size, pressed & ROM_BUTTON_C_UP,
                             pressed & ROM_BUTTON_C_DOWN, LEAST_FIFO, sizeof fifo);
    meter.debug_ucode ^= !!(pressed & ROM_BUTTON_L);
    game.shielded ^= !!(pressed & ROM_BUTTON_R);
    return (controls_t){direction(pad.x, held & ROM_BUTTON_RIGHT, held & ROM_BUTTON_LEFT),
                        direction(-pad.y, held & ROM_BUTTON_DOWN, held & ROM_BUTTON_UP),
                        held & (ROM_BUTTON_A | ROM_BUTTON_Z | ROM_BUTTON_START)};
}

static void play_frame(uint32_t number)
{
    uint32_t start = rom_count();
    game_tick(&game, take_controls());
    speaker_play(game.events);

    game_canvas_t *canvas = &canvases[number % CANVASES];
    const void *screen = screens[number % SCREENS];
    canvas->art = &baked_art;
    draw_frame(canvas, rom_physical(screen), &game, &meter);
    rom_write_back_all();
    meter.cpu = cycles_since(start);

    finish_drawing();
    start_drawing(canvas->list, screen);
}

int main(void)
{
    game_init(&game, 1);
    rom_on_task_end(task_ended);
    rom_on_interrupt(ROM_INTERRUPT_DP, frame_drawn);

    play_frame(0);
    while (drawing.screen) {
    }
    rom_video_start(screens[0], SCREEN_WIDTH, 16);
    speaker_start();
    for (uint32_t number = 1;; number++) {
        play_frame(number);
        rom_video_wait(); /* which also takes the next frame's screen off show */
    }
}
