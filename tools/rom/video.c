#include "rom/rom.h"

enum { TIMING_REGISTERS = 7, SCREEN_COLUMNS = 640, UNIT_SCALE = 0x400, BLANKING_LINE = 2 };
enum { CONTROL_16_BITS = 2, CONTROL_32_BITS = 3, CONTROL_RESAMPLE_ONLY = 0x3200 };

/* By TV type: the burst, lines a field, a line's length and its leap, the picture's columns and
 * rows, and the burst's rows. */
static const uint32_t timings[][TIMING_REGISTERS] = {
    {0x0404233A, 0x271, 0x00150C69, 0x0C6F0C6E, 0x00800300, 0x005D023D, 0x0009026B},
    {0x03E52239, 0x20D, 0x00000C15, 0x0C150C15, 0x006C02EC, 0x00230203, 0x000E0204},
    {0x04651E39, 0x20D, 0x00040C11, 0x0C190C1A, 0x006C02EC, 0x00230203, 0x000E0204},
};

static const void *volatile next;
static volatile uint32_t fields;

static void start_field(void)
{
    rom_write(ROM_VI_ORIGIN, rom_physical(next));
    fields++;
}

void rom_video_start(const void *image, uint32_t width, uint32_t bits)
{
    next = image;
    const uint32_t *timing = timings[rom_read(ROM_TV_TYPE)];
    for (uint32_t i = 0; i < TIMING_REGISTERS; i++) {
        rom_write(ROM_VI_BURST + 4 * i, timing[i]);
    }
    rom_write(ROM_VI_ORIGIN, rom_physical(image));
    rom_write(ROM_VI_WIDTH, width);
    rom_write(ROM_VI_X_SCALE, width * UNIT_SCALE / SCREEN_COLUMNS);
    rom_write(ROM_VI_Y_SCALE, UNIT_SCALE);
    rom_write(ROM_VI_INTERRUPT_LINE, BLANKING_LINE);
    rom_write(ROM_VI_CONTROL,
              CONTROL_RESAMPLE_ONLY | (bits == 32 ? CONTROL_32_BITS : CONTROL_16_BITS));
    rom_on_interrupt(ROM_INTERRUPT_VI, start_field);
}

void rom_video_show(const void *image)
{
    next = image;
}

uint32_t rom_video_fields(void)
{
    return fields;
}

void rom_video_wait(void)
{
    uint32_t now = fields;
    while (fields == now) {
    }
}
