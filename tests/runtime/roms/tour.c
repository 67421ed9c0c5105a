/* Uses each part of the runtime, and logs what it saw. */
#include "rom/rom.h"

#include <math.h>
#include <string.h>

enum { WIDTH = 320, HEIGHT = 240 };

ROM_UCODE(gspS2DEX_fifo);

static uint16_t screen[HEIGHT][WIDTH] ROM_ALIGNED ROM_UNSET;
static uint8_t fifo[0x1000] ROM_ALIGNED, saved[RCPSIM_YIELD_BUFFER_SIZE] ROM_ALIGNED;

static void skip_fault(rom_context_t *context)
{
    context->gpr[2] = context->cause >> 2 & 31;
    context->pc += 4;
}

static volatile uint32_t timer_count;

static void note_timer(void)
{
    timer_count = rom_count();
}

static void try_exception(void)
{
    rom_on_exception(skip_fault);
    uint32_t code;
    __asm__ volatile("syscall; move %0, $2" : "=r"(code)::"$2");
    rom_log("exception %u\n", code);
}

static void try_arithmetic(void)
{
    volatile int64_t big = -9876543210123;
    rom_log("%lld %lld %llx|%5d|%-4s|%04X|%c%%\n", big / 1000, big % 1000, (uint64_t)big / 3, -42,
            "ab", 0xBEU, 'z');
}

/* In millionths, for the test to compare with its own. */
static void try_mathematics(void)
{
    for (int i = 0; i < 100; i++) {
        float x = (float)(i - 50) * 0.37f, y = (float)(i % 7 - 3);
        rom_log("%ld %ld %ld %ld %ld\n", lroundf(1e6f * sinf(x * 100)), lroundf(1e6f * cosf(x)),
                lroundf(1e6f * atan2f(y, x)), lroundf(1e6f * powf(fabsf(x) + 0.1f, y / 6)),
                lroundf(1e6f * floorf(x)));
    }
}

static void try_timer(void)
{
    rom_on_interrupt(ROM_INTERRUPT_TIMER, note_timer);
    uint32_t due = rom_count() + 5000;
    __asm__ volatile("mtc0 %0, $11" ::"r"(due));
    while (!timer_count) {
    }
    rom_log("timer on time %d\n", timer_count - due < 2000);
}

/* Fills the screen in blue, under thousands of commands that give the task time to yield. */
static void try_tasks(void)
{
    enum { PADDING = 2000 };
    static uint64_t list[PADDING + 7] ROM_ALIGNED;
    const uint64_t fill[] = {
        0xED000000005003C0, 0xEF30000000000000, 0xFF10013F00000000 | rom_physical(screen),
        0xF7000000003F003F, 0xF64FC3BC00000000, 0xE900000000000000,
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
    urgent.data_ptr = rom_physical(&list[PADDING + 6]);

    uint32_t syncs = rom_rdp_syncs();
    rom_schedule(&graphics);
    for (uint32_t start = rom_count(); rom_count() - start < 2000;) {
    }
    rom_schedule(&urgent);
    while (rom_scheduled(&urgent)) {
    }
    bool yielded = graphics.flags & RCPSIM_TASK_YIELDED;
    while (rom_scheduled(&graphics) || rom_rdp_syncs() == syncs) {
    }
    rom_log("yielded %d, drew %04x\n", yielded, *(uint16_t *)rom_uncached(&screen[HEIGHT - 1][9]));
}

static void try_devices(void)
{
    rom_video_start(screen, WIDTH, 16);
    rom_video_wait();
    uint32_t start = rom_count();
    rom_video_wait();
    rom_log("a field takes %u ms\n", (rom_count() - start) / 46875);

    rom_audio_start(32000);
    rom_audio_queue(screen, 0x400);
    bool after_one = rom_audio_full();
    rom_audio_queue(screen, 0x400);
    rom_log("audio full %d, then %d\n", after_one, rom_audio_full());
    rom_log("buttons %04x\n", rom_controller(0).buttons);
}

int main(void)
{
    try_exception();
    try_arithmetic();
    try_tasks();
    try_timer();
    try_devices();
    try_mathematics();
    return 0;
}
