#include "rom/rom.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static void write_cartridge(uint32_t address, uint32_t value)
{
    while (rom_read(ROM_PI_STATUS) & ROM_PI_BUSY) {
    }
    rom_write(address, value);
}

void rom_log(const char *format, ...)
{
    union {
        char text[256];
        uint32_t words[64];
    } line = {{0}};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line.text, sizeof line.text, format, arguments);
    va_end(arguments);

    uint32_t length = strlen(line.text), status = rom_interrupts_off();
    for (uint32_t i = 0; i < length; i += 4) {
        write_cartridge(ROM_VIEWER_TEXT + i, line.words[i / 4]);
    }
    write_cartridge(ROM_VIEWER_LENGTH, length);
    rom_interrupts_restore(status);
}
