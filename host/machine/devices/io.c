/* The memory map, and what the devices share. */
#include "host/machine/state.h"

#include <string.h>
#include <sys/param.h>

/* The MiB in which each one's registers lie, over and over. */
enum {
    PAGE_SP = 0x40,
    PAGE_DP,
    PAGE_DP_SPAN,
    PAGE_MI,
    PAGE_VI,
    PAGE_AI,
    PAGE_PI,
    PAGE_RI,
    PAGE_SI,
    PAGE_FIRST_CARTRIDGE = 0x50,
    PAGE_PIF = PIF_BASE >> 20,
};

uint32_t video_clock(const devices_t *devices)
{
    return devices->cartridge.pal ? 49656530 : 48681818;
}

uint64_t video_ticks(const devices_t *devices, uint32_t clocks)
{
    return (uint64_t)clocks * (((uint64_t)RCPSIM_CLOCK_HZ << 32) / video_clock(devices)) >> 16;
}

static uint32_t part_in_rdram(const rcpsim_console_t *console, uint32_t address, uint32_t size)
{
    uint32_t end = console->state.devices.cartridge.rdram_size;
    return address < end ? MIN(size, end - address) : 0;
}

static void announce(rcpsim_console_t *console, rcpsim_event_t event)
{
    event.kind = RCPSIM_EVENT_DEVICE_DMA;
    rcpsim_console_publish(console, &event);
}

void device_load(rcpsim_console_t *console, rcpsim_device_t device, uint32_t address,
                 uint8_t *bytes, uint32_t size, uint64_t cycle)
{
    memset(bytes, 0, size);
    size = part_in_rdram(console, address, size);
    if (size) {
        announce(console,
                 (rcpsim_event_t){.cycle = cycle, .device = {device, address, size, false, NULL}});
        memcpy(bytes, console->bus.rdram.bytes + address, size);
    }
}

void device_store(rcpsim_console_t *console, rcpsim_device_t device, uint32_t address,
                  const uint8_t *bytes, uint32_t size, uint64_t cycle)
{
    size = part_in_rdram(console, address, size);
    if (size) {
        announce(console,
                 (rcpsim_event_t){.cycle = cycle, .device = {device, address, size, true, bytes}});
        memcpy(console->bus.rdram.bytes + address, bytes, size);
    }
}

io_answer_t io_read(rcpsim_console_t *console, uint32_t address, uint64_t cycle)
{
    const devices_t *devices = &console->state.devices;
    uint32_t page = address >> 20, index = address >> 2 & 0xF;
    switch (page) {
    case PAGE_SP:
    case PAGE_DP: return (io_answer_t){.word = chips_read(console, address & ~3U, cycle)};
    case PAGE_MI: return (io_answer_t){.word = mi_read(console, index % 4)};
    case PAGE_VI: return (io_answer_t){.word = vi_read(devices, index, cycle)};
    case PAGE_AI: return (io_answer_t){.word = ai_read(devices, index % 8, cycle)};
    case PAGE_PI: return (io_answer_t){.word = pi_read(console, index, cycle)};
    case PAGE_RI: return (io_answer_t){.word = devices->mi.ri[index % 8]};
    case PAGE_SI: return (io_answer_t){.word = si_read(console, index % 8)};
    case PAGE_PIF: return si_load(&devices->si, address & ~3U);
    default:
        return page >= PAGE_FIRST_CARTRIDGE
                   ? pi_load(console, address & ~1U, cycle)
                   : (io_answer_t){.word = mi_read_memory(console, address & ~3U)};
    }
}

void io_write(rcpsim_console_t *console, uint32_t address, uint64_t value, uint32_t size,
              uint64_t cycle)
{
    /* Only RDRAM heeds the size. The rest take all the lanes of the first word. */
    uint32_t word =
        size == 8 ? (uint32_t)(value >> 32) : (uint32_t)value << 8 * ((4 - size - address) & 3);
    uint32_t page = address >> 20, index = address >> 2 & 0xF;
    switch (page) {
    case PAGE_SP:
    case PAGE_DP: chips_write(console, address & ~3U, word, cycle); break;
    case PAGE_MI: mi_write(console, index % 4, word); break;
    case PAGE_VI: vi_write(console, index, word, cycle); break;
    case PAGE_AI: ai_write(console, index % 8, word, cycle); break;
    case PAGE_PI: pi_write(console, index, word, cycle); break;
    case PAGE_RI: console->state.devices.mi.ri[index % 8] = word; break;
    case PAGE_SI: si_write(console, index % 8, word, cycle); break;
    case PAGE_PIF: si_store(console, address & ~3U, word, cycle); break;
    default:
        if (page >= PAGE_FIRST_CARTRIDGE) {
            pi_store(console, address & ~1U, word, cycle);
        } else {
            mi_write_memory(console, address, size == 8 ? value : (uint64_t)word << 32 | word, size,
                            cycle);
        }
    }
}

uint64_t io_next_change(const rcpsim_console_t *console, uint32_t address, uint64_t cycle)
{
    const devices_t *devices = &console->state.devices;
    uint32_t page = address >> 20, index = address >> 2 & 0xF;
    uint64_t unlatched =
        devices->pi.latched_until > cycle ? devices->pi.latched_until : CLOCK_NEVER;
    switch (page) {
    case PAGE_DP: return index % 8 >= RCPSIM_DPC_CLOCK % 8 ? cycle + 1 : CLOCK_NEVER;
    case PAGE_VI: return vi_next_change(devices, index, cycle);
    case PAGE_AI: return ai_next_change(devices, index % 8, cycle);
    default: return page == PAGE_PI || page >= PAGE_FIRST_CARTRIDGE ? unlatched : CLOCK_NEVER;
    }
}

void io_fire(rcpsim_console_t *console, clock_event_t event, uint64_t cycle)
{
    switch (event) {
    case CLOCK_VI_LINE: vi_reach_line(console, cycle); break;
    case CLOCK_AI_PIECE: ai_end_piece(console, cycle); break;
    case CLOCK_PI_BLOCK: pi_end_block(console, cycle); break;
    case CLOCK_SI_WORK: si_end_work(console, cycle); break;
    case CLOCK_TIME_UP: frames_run_out(console, cycle); break;
    default: break;
    }
}
