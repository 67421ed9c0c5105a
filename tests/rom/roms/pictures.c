/* Draws picture number n with n in its blue, and A as its red, with a task that yields. AHEAD says
 * how many finished pictures wait for the screen. */
#include "rom/rom.h"

#include <string.h>

#ifndef AHEAD
#define AHEAD 0
#endif

enum { WIDTH = 320, HEIGHT = 240, SCREENS = AHEAD + 2, PADDING = 1000, COMMANDS = 7 };

ROM_UCODE(gspS2DEX_fifo);

static uint16_t screens[SCREENS][HEIGHT][WIDTH] ROM_ALIGNED ROM_UNSET;
static uint8_t fifo[0x1000] ROM_ALIGNED, saved[RCPSIM_YIELD_BUFFER_SIZE] ROM_ALIGNED;
static uint64_t list[PADDING + COMMANDS] ROM_ALIGNED;

static void draw(const void *screen, uint32_t color)
{
    const uint64_t fill[COMMANDS] = {0xED000000005003C0,
                                     0xEF30000000000000,
                                     0xFF10013F00000000 | rom_physical(screen),
                                     0xF700000000000000 | color << 16 | color,
                                     0xF64FC3BC00000000,
                                     0xE900000000000000,
                                     0xB800000000000000};
    memcpy(list + PADDING, fill, sizeof fill);
    rom_write_back_all();
    rcpsim_task_t graphics = {.type = RCPSIM_TASK_GRAPHICS,
                              ROM_TASK_UCODE(gspS2DEX_fifo),
                              .output_buff = rom_physical(fifo),
                              .output_buff_size = rom_physical(fifo + sizeof fifo),
                              .data_ptr = rom_physical(list),
                              .yield_data_ptr = rom_physical(saved),
                              .yield_data_size = sizeof saved};
    rcpsim_task_t urgent = graphics;
    urgent.type = RCPSIM_TASK_AUDIO;
    urgent.data_ptr = rom_physical(&list[PADDING + COMMANDS - 1]);
    uint32_t syncs = rom_rdp_syncs();
    rom_schedule(&graphics);
    for (uint32_t start = rom_count(); rom_count() - start < 2000;) {
    }
    rom_schedule(&urgent);
    while (rom_scheduled(&urgent) || rom_scheduled(&graphics) || rom_rdp_syncs() == syncs) {
    }
}

int main(void)
{
    for (uint32_t number = 1;; number++) {
        rom_controller_t first = rom_controller(0), second = rom_controller(1);
        rom_log("%u: %04x %d %d, %04x\n", number, first.buttons, first.x, first.y, second.buttons);
        draw(screens[number % SCREENS],
             (first.buttons & ROM_BUTTON_A ? 0xF800 : 0) | number % 32 << 1 | 1);
        const void *due = screens[(number - AHEAD) % SCREENS];
        if (number == AHEAD + 1) {
            rom_video_start(due, WIDTH, 16);
        } else if (number > AHEAD) {
            rom_video_show(due);
            rom_video_wait();
        }
    }
}
