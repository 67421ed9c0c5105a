/* Shows four frames at each pace in turn. An audio task cuts into every graphics task. */
#include "rom/rom.h"

enum { WIDTH = 320, HEIGHT = 240, FRAMES_AT_A_PACE = 4, COUNTS_A_MILLISECOND = 46875 };
enum { LEAST_NO_OPS = 2000, MOST_NO_OPS = 90000, LEAST_FILLS = 1, MOST_FILLS = 56, DOTS = 600 };

ROM_UCODE(gspS2DEX_fifo);

static uint16_t screens[2][HEIGHT][WIDTH] ROM_ALIGNED ROM_UNSET;
static uint8_t fifo[0x1000] ROM_ALIGNED, saved[RCPSIM_YIELD_BUFFER_SIZE] ROM_ALIGNED;
static uint64_t no_ops[MOST_NO_OPS + 1] ROM_ALIGNED, list[MOST_FILLS + DOTS + 8] ROM_ALIGNED;

static const uint64_t END = 0xB800000000000000;

static __attribute__((noinline)) void think(uint32_t milliseconds)
{
    for (uint32_t start = rom_count(); rom_count() - start < milliseconds * COUNTS_A_MILLISECOND;) {
        for (volatile uint32_t i = 0; i < 100; i++) {
        }
    }
}

static void draw(const void *screen, uint32_t no_op_count, uint32_t fills)
{
    uint64_t *next = list;
    *next++ = 0xED000000005003C0;
    *next++ = 0xEF30000000000000;
    *next++ = 0xFF10013F00000000 | rom_physical(screen);
    *next++ = 0x0600000000000000 | rom_physical(no_ops + MOST_NO_OPS - no_op_count);
    for (uint32_t i = 0; i < fills + DOTS; i++) {
        *next++ = i < fills ? 0xF64FC3BC00000000 : 0xF600000000000000;
    }
    *next++ = 0xE900000000000000;
    *next = END;
    rom_write_back(list, sizeof list);

    rcpsim_task_t graphics = {.type = RCPSIM_TASK_GRAPHICS,
                              ROM_TASK_UCODE(gspS2DEX_fifo),
                              .output_buff = rom_physical(fifo),
                              .output_buff_size = rom_physical(fifo + sizeof fifo),
                              .data_ptr = rom_physical(list),
                              .yield_data_ptr = rom_physical(saved),
                              .yield_data_size = sizeof saved};
    rcpsim_task_t audio = graphics;
    audio.type = RCPSIM_TASK_AUDIO;
    audio.data_ptr = rom_physical(next);
    uint32_t syncs = rom_rdp_syncs();
    rom_schedule(&graphics);
    for (uint32_t start = rom_count(); rom_count() - start < 3000;) {
    }
    rom_schedule(&audio);
    while (rom_rdp_syncs() == syncs) {
    }
    while (rom_scheduled(&graphics)) {
    }
}

int main(void)
{
    enum { VIDEO, CPU, RSP, RDP, NONE, PACES };
    no_ops[MOST_NO_OPS] = END;
    rom_write_back_all();
    rom_video_start(screens[0], WIDTH, 16);
    rom_video_wait();
    for (uint32_t frame = 0;; frame++) {
        uint32_t pace = frame / FRAMES_AT_A_PACE % PACES;
        think(pace == CPU ? 20 : 1);
        draw(screens[~frame & 1], pace == RSP ? MOST_NO_OPS : LEAST_NO_OPS,
             pace == RDP ? MOST_FILLS : LEAST_FILLS);
        if (pace == NONE) {
            rom_video_wait();
        }
        rom_video_show(screens[~frame & 1]);
        rom_video_wait();
    }
}
