/* What answers on the cartridge's bus, and booting from it. */
#include "host/machine/state.h"

#include <rcpsim/util/array.h>
#include <rcpsim/util/bytes.h>
#include <rcpsim/util/try.h>

#include <string.h>
#include <sys/param.h>

/* The IS-Viewer: a program puts text in its buffer, and then writes the length. */
enum { VIEWER_BASE = 0x13FF0000, VIEWER_LENGTH = 0x14, VIEWER_TEXT = 0x20 };
/* Retail boot code reads this far, however small the ROM's file is. */
enum { PADDED_ROM_BYTES = 0x101000 };

static uint8_t read_byte(const rcpsim_console_t *console, uint32_t address, uint32_t first)
{
    const devices_t *devices = &console->state.devices;
    uint32_t offset = address - CARTRIDGE_ROM_BASE;
    bool in_rom = offset < devices->cartridge.rom_size;
    if (address - VIEWER_BASE < VIEWER_BYTES && (devices->viewer_in_use || !in_rom)) {
        return console->storage->viewer[address - VIEWER_BASE];
    }
    if (in_rom || offset < PADDED_ROM_BYTES) {
        return in_rom ? devices->cartridge.rom[offset] : 0;
    }
    uint8_t byte;
    if (address >> 27 == 1 && save_read(console, address - CARTRIDGE_SAVE_BASE, &byte)) {
        return byte;
    }
    /* With nothing to drive it, the bus keeps the low half of the address. */
    return (uint8_t)(address % 2 ? first : first >> 8);
}

void cartridge_read(const rcpsim_console_t *console, uint32_t address, uint8_t *bytes,
                    uint32_t size)
{
    const cartridge_t *cartridge = &console->state.devices.cartridge;
    uint32_t plain = MIN(cartridge->rom_size, VIEWER_BASE - CARTRIDGE_ROM_BASE);
    uint32_t offset = address - CARTRIDGE_ROM_BASE;
    if (offset < plain && size <= plain - offset) {
        memcpy(bytes, cartridge->rom + offset, size);
        return;
    }
    for (uint32_t i = 0; i < size; i++) {
        bytes[i] = read_byte(console, address + i, address);
    }
}

void cartridge_write(rcpsim_console_t *console, uint32_t address, const uint8_t *bytes,
                     uint32_t size, uint64_t cycle)
{
    uint32_t offset = address - VIEWER_BASE;
    uint8_t *viewer = console->storage->viewer;
    if (offset == VIEWER_LENGTH && size == 4) {
        uint32_t length = load_be32(bytes);
        io_log(console, viewer + VIEWER_TEXT, MIN(length, VIEWER_BYTES - VIEWER_TEXT), cycle);
    } else if (offset < VIEWER_BYTES) {
        console->state.devices.viewer_in_use = true;
        memcpy(viewer + offset, bytes, MIN(size, VIEWER_BYTES - offset));
    } else if (address >> 27 == 1) {
        save_write(console, address - CARTRIDGE_SAVE_BASE, bytes, size);
    }
}

/* Where boot code expects the firmware to have left things. */
enum { T3 = 11, S4 = 20, S6 = 22, SP = 29, RA = 31 };
enum { BOOT_CODE_START = 0x40, MEMORY_SIZE_WORD = 0x318, MEMORY_SIZE_WORD_6105 = 0x3F0 };

static void leave_firmware_traces(rcpsim_console_t *console, const cartridge_t *cartridge)
{
    /* The 6105's boot code uses the start of IMEM as a key. */
    static const uint32_t IMEM_KEY[] = {0x3C0DBFC0, 0x8DA807FC, 0x25AD07C0, 0x31080080,
                                        0x5500FFFC, 0x3C0DBFC0, 0x8DA80024, 0x3C0BB000};
    for (uint32_t i = 0; i < COUNT_OF(IMEM_KEY); i++) {
        rcpsim_console_write32(console, RCPSIM_IMEM + 4 * i, IMEM_KEY[i]);
    }
    rcpsim_console_write(console, RCPSIM_DMEM, cartridge->rom, RCPSIM_SP_MEMORY_SIZE, NULL);
    rcpsim_console_write32(console, MEMORY_SIZE_WORD, cartridge->rdram_size);
    rcpsim_console_write32(console, MEMORY_SIZE_WORD_6105, cartridge->rdram_size);
}

rcpsim_result_t cartridge_boot(rcpsim_console_t *console, const cartridge_t *cartridge,
                               rcpsim_error_t *error)
{
    console->storage = calloc(1, sizeof *console->storage);
    if (!console->storage) {
        return NO_MEMORY(error);
    }
    memset(console->storage->save, 0xFF, SAVE_BYTES_MAX);
    if (cartridge->save) {
        memcpy(console->storage->save, cartridge->save, save_size(cartridge->save_kind));
    }
    const uint8_t *header = cartridge->rom;
    devices_t *devices = &console->state.devices;
    *devices = (devices_t){
        .cartridge = *cartridge,
        .mi = mi_at_boot(),
        .vi = vi_at_boot(),
        .pi.timing[0] = {header[3], header[2], header[1] & 0xFU, header[1] >> 4 & 3U},
        .si.plugged = 1,
        .save.kind = cartridge->save_kind,
        .frames = {.number = 1, .last = UINT32_MAX},
    };
    for (size_t i = 0; i < cartridge->press_count; i++) {
        devices->si.plugged |= 1U << cartridge->presses[i].port;
    }
    leave_firmware_traces(console, cartridge);
    const uint64_t uncached = 0xFFFFFFFFA0000000;
    const uint64_t registers[32] = {[T3] = uncached + RCPSIM_DMEM + BOOT_CODE_START,
                                    [S4] = !cartridge->pal,
                                    [S6] = cartridge->seed,
                                    [SP] = uncached + RCPSIM_IMEM + 0xFF0,
                                    [RA] = uncached + RCPSIM_IMEM + 0x550};
    cpu_power_on(console, registers, (uint32_t)registers[T3]);
    return RCPSIM_OK;
}

void cartridge_intervene(rcpsim_console_t *console, cartridge_moment_t moment)
{
    const cartridge_t *cartridge = &console->state.devices.cartridge;
    if (cartridge->intervene) {
        cartridge->intervene(cartridge->user, console, moment);
    }
}

uint64_t *cartridge_note(rcpsim_console_t *console)
{
    return &console->state.devices.note;
}

void cartridge_patch(rcpsim_console_t *console, uint32_t address, const uint8_t *bytes,
                     uint32_t size)
{
    if (memcmp(console->bus.rdram.bytes + address, bytes, size) != 0) {
        rcpsim_console_publish(
            console, &(rcpsim_event_t){.kind = RCPSIM_EVENT_DEVICE_DMA,
                                       .cycle = rcpsim_console_cycle(console),
                                       .device = {RCPSIM_DEVICE_PI, address, size, true, bytes}});
        memcpy(console->bus.rdram.bytes + address, bytes, size);
    }
}

void cartridge_unplug(rcpsim_console_t *console)
{
    console->cpu.on = false;
    console->state.devices = (devices_t){0};
    for (clock_event_t event = CLOCK_VI_LINE; event <= CLOCK_TIME_UP; event++) {
        clock_schedule(&console->state.clock, event, CLOCK_NEVER);
    }
}
