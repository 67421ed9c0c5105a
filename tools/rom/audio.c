#include "rom/rom.h"

#include <sys/param.h>

enum { CLOCKS_FOR_A_BIT = 66, MOST_BIT_RATE = 16 };

void rom_audio_start(uint32_t hz)
{
    static const uint32_t video_clocks[] = {49656530, 48681818, 48628322}; /* by TV type */
    uint32_t period = (video_clocks[rom_read(ROM_TV_TYPE)] + hz / 2) / hz;
    rom_write(ROM_AI_DAC_RATE, period - 1);
    rom_write(ROM_AI_BIT_RATE, MIN(period / CLOCKS_FOR_A_BIT, MOST_BIT_RATE) - 1);
    rom_write(ROM_AI_CONTROL, 1);
}

bool rom_audio_full(void)
{
    return rom_read(ROM_AI_STATUS) >> 31;
}

void rom_audio_queue(const void *samples, size_t size)
{
    rom_write(ROM_AI_DRAM_ADDR, rom_physical(samples));
    rom_write(ROM_AI_LENGTH, size);
}
