#include "rom/rom.h"

static volatile uint32_t syncs;

static void count_sync(void)
{
    syncs++;
}

void rom_rdp_send(const void *commands, size_t size)
{
    rom_write_back(commands, size);
    while (rom_read(ROM_DPC(STATUS)) & RCPSIM_DPC_START_VALID) {
    }
    rom_write(ROM_DPC(STATUS), RCPSIM_DPC_CLEAR_XBUS);
    rom_write(ROM_DPC(START), rom_physical(commands));
    rom_write(ROM_DPC(END), rom_physical(commands) + size);
}

uint32_t rom_rdp_syncs(void)
{
    static bool counting;
    if (!counting) {
        counting = true;
        rom_on_interrupt(ROM_INTERRUPT_DP, count_sync);
    }
    return syncs;
}
