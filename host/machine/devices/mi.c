/* The MIPS interface, and through it RDRAM's controller and modules.
 *
 * Memory comes up initialised, as after a press of Reset, so boot code leaves out its search for
 * the modules' currents. Their registers keep what is written, and it has no effect. */
#include "host/machine/state.h"

#include <rcpsim/util/array.h>
#include <rcpsim/util/bytes.h>

#include <sys/param.h>

enum { MI_MODE, MI_VERSION, MI_INTERRUPT, MI_MASK };
enum {
    MODE_LENGTH = 0x7F,
    MODE_REPEAT = 0x80,
    MODE_FIRST_PAIR = 7,
    MODE_EBUS = 0x100,
    MODE_UPPER = 0x200,
    MODE_CLEAR_DP = 0x800,
    MODE_UPPER_PAIR = 12,
};
enum { RETAIL_VERSION = 0x02020102, LINES = 6 };
enum {
    MODULES = 0x03F00000,
    MODULE_SPACING = 0x400, /* for each MiB */
    MODULE_BROADCAST = 0x80000,
    MODULE_TYPE = 0,
    MODULE_MAKER = 9,
};

mi_t mi_at_boot(void)
{
    return (mi_t){
        .ri = {0x0E, 0x40, 0, 0x14, 0x63634},
        .module = {[MODULE_TYPE] = 0xB4190010, 0, 0x2B3B1A0B, [MODULE_MAKER] = 0x00000500}};
}

uint32_t io_plain_rdram(const rcpsim_console_t *console)
{
    const devices_t *devices = &console->state.devices;
    return devices->mi.mode & MODE_REPEAT ? 0 : devices->cartridge.rdram_size;
}

bool io_interrupt(const rcpsim_console_t *console)
{
    return console->state.interrupts & console->state.devices.mi.mask;
}

uint32_t mi_read(const rcpsim_console_t *console, uint32_t index)
{
    const mi_t *mi = &console->state.devices.mi;
    const uint32_t values[] = {[MI_MODE] = mi->mode,
                               [MI_VERSION] = RETAIL_VERSION,
                               [MI_INTERRUPT] = console->state.interrupts,
                               [MI_MASK] = mi->mask};
    return values[index];
}

/* The low bit of `pair` clears `flag`, and the next sets it. */
static uint32_t switched(uint32_t flags, uint32_t flag, uint32_t pair)
{
    return (pair & 3) == 1 ? flags & ~flag : (pair & 3) == 2 ? flags | flag : flags;
}

void mi_write(rcpsim_console_t *console, uint32_t index, uint32_t value)
{
    mi_t *mi = &console->state.devices.mi;
    if (index == MI_MODE) {
        mi->mode = (mi->mode & ~(uint32_t)MODE_LENGTH) | (value & MODE_LENGTH);
        mi->mode = switched(mi->mode, MODE_REPEAT, value >> MODE_FIRST_PAIR);
        mi->mode = switched(mi->mode, MODE_EBUS, value >> (MODE_FIRST_PAIR + 2));
        mi->mode = switched(mi->mode, MODE_UPPER, value >> MODE_UPPER_PAIR);
        rcpsim_console_clear_interrupts(console, value & MODE_CLEAR_DP ? RCPSIM_INTERRUPT_DP : 0);
    } else if (index == MI_MASK) {
        for (uint32_t line = 0; line < LINES; line++) {
            mi->mask = switched(mi->mask, 1U << line, value >> 2 * line);
        }
        cartridge_intervene(console, MOMENT_MASK_WRITTEN);
    }
}

/* NULL if no module has that register. */
static uint32_t *module_register(devices_t *devices, uint32_t address)
{
    uint32_t offset = address - MODULES, index = offset % MODULE_SPACING / 4;
    bool present =
        offset / MODULE_SPACING < devices->cartridge.rdram_size / RCPSIM_RDRAM_BANK_SIZE ||
        offset / MODULE_BROADCAST == 1;
    return present && index < COUNT_OF(devices->mi.module) ? &devices->mi.module[index] : NULL;
}

uint32_t mi_read_memory(rcpsim_console_t *console, uint32_t address)
{
    devices_t *devices = &console->state.devices;
    if (address < devices->cartridge.rdram_size) {
        return rcpsim_console_read32(console, address);
    }
    const uint32_t *found = module_register(devices, address);
    return found ? *found : 0;
}

void mi_write_memory(rcpsim_console_t *console, uint32_t address, uint64_t lanes, uint32_t size,
                     uint64_t cycle)
{
    devices_t *devices = &console->state.devices;
    mi_t *mi = &devices->mi;
    uint32_t *found = module_register(devices, address);
    if (found && found != &mi->module[MODULE_TYPE] && found != &mi->module[MODULE_MAKER]) {
        *found = (uint32_t)(lanes >> 32);
    }
    uint32_t first = address % 8;
    uint32_t end = mi->mode & MODE_REPEAT ? (mi->mode & MODE_LENGTH) + 1 : first + size;
    mi->mode &= ~(uint32_t)MODE_REPEAT;
    uint8_t bytes[MODE_LENGTH + 1];
    for (uint32_t at = 0; at < end; at += 8) {
        store_be64(bytes + at, lanes);
    }
    /* A write wraps round within its row. */
    uint32_t row = address - address % RCPSIM_RDRAM_ROW_SIZE;
    uint32_t row_end = row + RCPSIM_RDRAM_ROW_SIZE - (address - first);
    if (first < end) {
        device_store(console, RCPSIM_DEVICE_MI, address, bytes + first, MIN(end, row_end) - first,
                     cycle);
    }
    if (end > row_end) {
        device_store(console, RCPSIM_DEVICE_MI, row, bytes + row_end, end - row_end, cycle);
    }
}
