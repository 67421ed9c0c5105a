/* The cartridge's save chip: EEPROM on the controllers' bus, or SRAM or flash on PI's. Each write
 * and erasure is done at once. */
#include "host/machine/state.h"

#include <rcpsim/util/bytes.h>

#include <string.h>

enum { SRAM_BYTES = 0x8000, SRAM_BANK_SPACING = 0x40000, EEPROM_BLOCK_BYTES = 8 };
enum { EEPROM_INFO = 0x00, EEPROM_READ = 0x04, EEPROM_WRITE = 0x05, EEPROM_RESET = 0xFF };
enum { FLASH_COMMAND = 0x10000, FLASH_SECTOR_BYTES = 0x4000 };
enum {
    FLASH_CHOOSE_CHIP = 0x3C,
    FLASH_CHOOSE_SECTOR = 0x4B,
    FLASH_ERASE = 0x78,
    FLASH_PROGRAM = 0xA5,
    FLASH_TO_LOAD = 0xB4,
    FLASH_TO_STATUS = 0xD2,
    FLASH_TO_IDENTITY = 0xE1,
    FLASH_TO_READ = 0xF0,
};
enum { FLASH_READY = 0x80, FLASH_PROGRAMMED = 0x04, FLASH_ERASED = 0x08 };

uint32_t save_size(save_kind_t kind)
{
    static const uint32_t SIZES[] = {
        [SAVE_EEPROM_4K] = 0x200,      [SAVE_EEPROM_16K] = 0x800,
        [SAVE_SRAM] = SRAM_BYTES,      [SAVE_SRAM_BANKED] = 3 * SRAM_BYTES,
        [SAVE_FLASH] = SAVE_BYTES_MAX, [SAVE_ANY] = 0};
    return SIZES[kind];
}

const uint8_t *rcpsim_console_saved_game(const rcpsim_console_t *console, size_t *size)
{
    const save_chip_t *save = &console->state.devices.save;
    *size = save->changed ? save_size(save->kind) : 0;
    return save->changed ? console->storage->save : NULL;
}

/* What the chip is, or will be once the program has written to it as `guess`. */
static save_kind_t kind_or(const save_chip_t *save, save_kind_t guess)
{
    return save->kind == SAVE_ANY ? guess : save->kind;
}

/* NULL if there is no SRAM there. */
static uint8_t *sram_byte(const rcpsim_console_t *console, uint32_t offset)
{
    save_kind_t kind = kind_or(&console->state.devices.save, SAVE_SRAM);
    uint32_t at = offset / SRAM_BANK_SPACING * SRAM_BYTES + offset % SRAM_BYTES;
    return (kind == SAVE_SRAM || kind == SAVE_SRAM_BANKED) && at < save_size(kind)
               ? console->storage->save + at
               : NULL;
}

bool save_read(const rcpsim_console_t *console, uint32_t offset, uint8_t *byte)
{
    /* A Macronix MX29L1101, which is addressed by the byte. */
    static const uint8_t IDENTITY[] = {0x11, 0x11, 0x80, 0x01, 0x00, 0xC2, 0x00, 0x1D};
    const save_chip_t *save = &console->state.devices.save;
    if (save->kind == SAVE_FLASH) {
        *byte = save->flash_mode == FLASH_READ ? console->storage->save[offset % SAVE_BYTES_MAX]
                : save->flash_mode == FLASH_IDENTITY ? IDENTITY[offset % sizeof IDENTITY]
                : offset % 2                         ? (uint8_t)(FLASH_READY | save->flash_status)
                                                     : 0;
        return true;
    }
    const uint8_t *found = sram_byte(console, offset);
    *byte = found ? *found : 0;
    return found;
}

static void command_flash(save_chip_t *save, uint8_t *memory, uint32_t command)
{
    uint32_t start = (command & 0xFFFF) * FLASH_PAGE_BYTES % SAVE_BYTES_MAX;
    switch (command >> 24) {
    case FLASH_CHOOSE_CHIP:
    case FLASH_CHOOSE_SECTOR:
        save->erase_size = command >> 24 == FLASH_CHOOSE_CHIP ? SAVE_BYTES_MAX : FLASH_SECTOR_BYTES;
        save->erase_start = start - start % save->erase_size;
        break;
    case FLASH_ERASE:
        memset(memory + save->erase_start, 0xFF, save->erase_size);
        save->flash_status = FLASH_ERASED;
        save->flash_mode = FLASH_STATUS;
        save->changed = true;
        break;
    case FLASH_PROGRAM:
        for (uint32_t i = 0; i < FLASH_PAGE_BYTES; i++) {
            memory[start + i] &= save->page[i];
        }
        save->flash_status = FLASH_PROGRAMMED;
        save->flash_mode = FLASH_STATUS;
        save->changed = true;
        break;
    case FLASH_TO_LOAD: save->flash_mode = FLASH_LOAD; break;
    case FLASH_TO_STATUS: save->flash_mode = FLASH_STATUS; break;
    case FLASH_TO_IDENTITY: save->flash_mode = FLASH_IDENTITY; break;
    case FLASH_TO_READ: save->flash_mode = FLASH_READ; break;
    default: break;
    }
}

void save_write(rcpsim_console_t *console, uint32_t offset, const uint8_t *bytes, uint32_t size)
{
    save_chip_t *save = &console->state.devices.save;
    bool is_command = offset == FLASH_COMMAND && size == 4;
    save->kind = kind_or(save, is_command ? SAVE_FLASH : SAVE_SRAM);
    if (save->kind == SAVE_FLASH && is_command) {
        command_flash(save, console->storage->save, load_be32(bytes));
        return;
    }
    for (uint32_t i = 0; i < size; i++) {
        uint8_t *found = sram_byte(console, offset + i);
        if (found) {
            *found = bytes[i];
            save->changed = true;
        } else if (save->flash_mode == FLASH_LOAD) {
            save->page[(offset + i) % FLASH_PAGE_BYTES] = bytes[i];
        } else {
            save->flash_status = 0;
        }
    }
}

uint32_t save_exchange(rcpsim_console_t *console, const uint8_t *sent, uint32_t size,
                       uint8_t *answer)
{
    save_chip_t *save = &console->state.devices.save;
    save_kind_t kind = kind_or(save, SAVE_EEPROM_4K);
    if (kind != SAVE_EEPROM_4K && kind != SAVE_EEPROM_16K) {
        return 0;
    }
    if (sent[0] == EEPROM_INFO || sent[0] == EEPROM_RESET) {
        answer[1] = kind == SAVE_EEPROM_4K ? 0x80 : 0xC0;
        return 3;
    }
    uint8_t *block =
        console->storage->save + (size > 1 ? sent[1] * EEPROM_BLOCK_BYTES % save_size(kind) : 0);
    if (sent[0] == EEPROM_READ) {
        memcpy(answer, block, EEPROM_BLOCK_BYTES);
        return EEPROM_BLOCK_BYTES;
    }
    if (sent[0] == EEPROM_WRITE && size >= 2 + EEPROM_BLOCK_BYTES) {
        memcpy(block, sent + 2, EEPROM_BLOCK_BYTES);
        save->kind = kind;
        save->changed = true;
        return 1;
    }
    return 0;
}
