#include "rom/rom.h"

#include <string.h>

enum { BLOCK_SIZE = 64, RUN_COMMANDS = 1, NO_ANSWER = 0xC0 };

static void transfer(uint32_t direction, const uint8_t *block)
{
    rom_write(ROM_SI_DRAM_ADDR, rom_physical(block));
    rom_write(direction, ROM_PIF_RAM - ROM_UNCACHED);
    while (rom_read(ROM_SI_STATUS) & ROM_SI_BUSY) {
    }
}

void rom_joybus(uint8_t block[BLOCK_SIZE])
{
    static uint8_t shared[BLOCK_SIZE] ROM_ALIGNED;
    memcpy(shared, block, BLOCK_SIZE);
    shared[BLOCK_SIZE - 1] = RUN_COMMANDS;
    rom_invalidate(shared, BLOCK_SIZE);
    transfer(ROM_SI_WRITE_64, shared);
    transfer(ROM_SI_READ_64, shared);
    memcpy(block, shared, BLOCK_SIZE);
}

rom_controller_t rom_controller(uint32_t port)
{
    /* Send one byte and take four; the command; room for the answer; the end. */
    static const uint8_t read_buttons[] = {1, 4, 1, 0xFF, 0xFF, 0xFF, 0xFF, 0xFE};
    uint8_t block[BLOCK_SIZE] = {0}, *command = block + port; /* a zero skips a port */
    memcpy(command, read_buttons, sizeof read_buttons);
    rom_joybus(block);
    rom_controller_t controller = {0};
    if (!(command[1] & NO_ANSWER)) {
        memcpy(&controller, command + 3, sizeof controller);
    }
    return controller;
}
