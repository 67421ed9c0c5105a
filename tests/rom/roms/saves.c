/* Adds one to a number in the kind of save chip that the stick's x chooses, and logs it. */
#include "rom/rom.h"

enum { EEPROM = 1, SRAM, FLASH };
enum { SAVE = 0x08000000, FLASH_COMMAND = 0x10000, PAGE = 128, PLACE = 3 * PAGE };

static uint8_t page[PAGE] ROM_ALIGNED;

static void wait_for_pi(void)
{
    while (rom_read(ROM_PI_STATUS) & ROM_PI_BUSY) {
    }
}

static void transfer(uint32_t offset, uint32_t length_register)
{
    rom_invalidate(page, sizeof page);
    wait_for_pi();
    rom_write(ROM_PI_DRAM_ADDR, rom_physical(page));
    rom_write(ROM_PI_CART_ADDR, SAVE + offset);
    rom_write(length_register, PAGE - 1);
    wait_for_pi();
}

static void command_flash(uint32_t command)
{
    wait_for_pi();
    rom_write(ROM_UNCACHED + SAVE + FLASH_COMMAND, command);
}

static void count_in_eeprom(void)
{
    uint8_t read[64] = {0, 0, 0, 0, 2, 8, 4, PLACE / 8, [16] = 0xFE, [63] = 1};
    rom_joybus(read);
    page[0] = read[8] + 1;
    uint8_t write[64] = {0, 0, 0, 0, 10, 1, 5, PLACE / 8, page[0], [17] = 0xFE, [63] = 1};
    rom_joybus(write);
    if (write[5] & 0x80) {
        rom_log("no EEPROM\n");
    }
}

int main(void)
{
    int kind = (uint8_t)rom_controller(0).x;
    if (kind == EEPROM) {
        count_in_eeprom();
    } else if (kind == SRAM) {
        transfer(PLACE, ROM_PI_WR_LEN);
        page[0]++;
        transfer(PLACE, ROM_PI_RD_LEN);
    } else if (kind == FLASH) {
        command_flash(0xF0000000);
        transfer(PLACE, ROM_PI_WR_LEN);
        page[0]++;
        command_flash(0x4B000000);
        command_flash(0x78000000);
        command_flash(0xB4000000);
        transfer(0, ROM_PI_RD_LEN);
        command_flash(0xA5000000 | PLACE / PAGE);
    }
    rom_write(ROM_UNCACHED + 0x600000, 1);
    rom_log("count %u, %u MiB, upper half %u, TV %u\n", page[0],
            rom_read(ROM_UNCACHED + 0x318) >> 20, rom_read(ROM_UNCACHED + 0x600000),
            rom_read(ROM_TV_TYPE));
    return 0;
}
