/* The serial interface, and the memory of the PIF behind it. */
#include "host/machine/state.h"

#include <rcpsim/util/bytes.h>

enum { SI_RDRAM_ADDRESS = 0, SI_READ = 1, SI_WRITE = 4, SI_STATUS = 6 };
enum { STATUS_DMA_BUSY = 1, STATUS_IO_BUSY = 2, STATUS_INTERRUPT = 0x1000 };
enum { PIF_BYTES = 0x800, PIF_RAM_START = PIF_BYTES - PIF_RAM_BYTES, CONTROL_JOYBUS = 1 };
enum {
    BLOCK_CYCLES = 4065, /* measured: n64-systembench */
    WORD_CYCLES = 2000,  /* assumed, from 500 to 4,000 */
};

static void begin(rcpsim_console_t *console, si_work_t work, uint64_t end)
{
    console->state.devices.si.work = work;
    clock_schedule(&console->state.clock, CLOCK_SI_WORK, end);
    if (work != SI_STORE) {
        bus_stream(&console->bus, console->state.clock.now, RCPSIM_BUS_SI,
                   &(bus_stream_t){end, console->state.devices.si.rdram_address, PIF_RAM_BYTES,
                                   PIF_RAM_BYTES, BLOCK_CYCLES, work == SI_FROM_PIF});
    }
}

/* The last byte holds requests to the PIF, which clears them. */
static void obey(si_t *si)
{
    si->has_commands |= si->ram[PIF_RAM_BYTES - 1] & CONTROL_JOYBUS;
    si->ram[PIF_RAM_BYTES - 1] = 0;
}

void si_end_work(rcpsim_console_t *console, uint64_t cycle)
{
    si_t *si = &console->state.devices.si;
    if (si->work == SI_TO_PIF) {
        device_load(console, RCPSIM_DEVICE_SI, si->rdram_address, si->ram, PIF_RAM_BYTES, cycle);
        obey(si);
    } else if (si->work == SI_FROM_PIF) {
        joybus_run(console, cycle);
        device_store(console, RCPSIM_DEVICE_SI, si->rdram_address, si->ram, PIF_RAM_BYTES, cycle);
    }
    si->work = SI_IDLE;
    console_raise_interrupt(console, INTERRUPT_SI, cycle);
}

uint32_t si_read(const rcpsim_console_t *console, uint32_t index)
{
    const si_t *si = &console->state.devices.si;
    if (index == SI_STATUS) {
        return (si->work != SI_IDLE ? STATUS_DMA_BUSY : 0) |
               (si->work == SI_STORE ? STATUS_IO_BUSY : 0) |
               (console->state.interrupts & INTERRUPT_SI ? STATUS_INTERRUPT : 0);
    }
    return index == SI_RDRAM_ADDRESS ? si->rdram_address : 0;
}

void si_write(rcpsim_console_t *console, uint32_t index, uint32_t value, uint64_t cycle)
{
    si_t *si = &console->state.devices.si;
    switch (index) {
    case SI_RDRAM_ADDRESS: si->rdram_address = value & 0xFFFFF8; break;
    case SI_READ: begin(console, SI_FROM_PIF, cycle + joybus_cycles(si)); break;
    case SI_WRITE: begin(console, SI_TO_PIF, cycle + BLOCK_CYCLES); break;
    case SI_STATUS: rcpsim_console_clear_interrupts(console, INTERRUPT_SI); break;
    default: break;
    }
}

/* The firmware, which lies before the memory, is locked away once it has run. */
io_answer_t si_load(const si_t *si, uint32_t address)
{
    bool in_ram = address % PIF_BYTES >= PIF_RAM_START;
    return (io_answer_t){in_ram ? load_be32(si->ram + address % PIF_RAM_BYTES) : 0, WORD_CYCLES};
}

void si_store(rcpsim_console_t *console, uint32_t address, uint32_t value, uint64_t cycle)
{
    si_t *si = &console->state.devices.si;
    if (address % PIF_BYTES >= PIF_RAM_START) {
        store_be32(si->ram + address % PIF_RAM_BYTES, value);
        obey(si);
    }
    if (si->work == SI_IDLE) {
        begin(console, SI_STORE, cycle + WORD_CYCLES);
    }
}
