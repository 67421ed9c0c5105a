/* What leaves the caches: through the write buffer, to the bus or to a device. Data moves as the
 * instruction starts; only the time that it takes is queued. Addresses are physical. The way to
 * RDRAM is here, so that it is compiled for each size. */
#pragma once

#include "host/machine/cpu/core.h"

#include <string.h>

enum {
    CPU_REGISTER_READ_CYCLES = 22, /* measured */
    CPU_REGISTER_WRITE_CYCLES = 3, /* fitted to MI's repeat mode, which needs one for each store */
    CPU_REPEATED_BYTES = 128,
    CPU_RDRAM_REGISTERS = 0x03F00000,
};

/* Returns the CPU's cycles that the device adds. */
uint64_t cpu_read_device(rcpsim_console_t *console, uint32_t address, uint8_t *bytes,
                         uint32_t size);
/* The device sees all of `value`, whatever the size. */
void cpu_write_device(rcpsim_console_t *console, uint32_t address, uint64_t value, uint32_t size);
void cpu_write_line_to_device(rcpsim_console_t *console, uint32_t address, const uint8_t *bytes,
                              uint32_t size);
/* `line` is the one written back, or NULL. */
void cpu_announce_write(rcpsim_console_t *console, uint32_t address, const uint8_t *bytes,
                        uint32_t size, const cpu_line_t *line);

/* The host can get the bytes into its own cache while the chips catch up. */
CPU_INLINE void cpu_prefetch(const rcpsim_console_t *console, uint32_t address)
{
    __builtin_prefetch(console->bus.rdram.bytes + address % RCPSIM_RDRAM_SIZE);
}

/* Call first. False if the instruction must be tried again. */
CPU_INLINE bool cpu_reach_outside(rcpsim_console_t *console, uint32_t address)
{
    const cpu_t *cpu = &console->cpu;
    bool is_rdram = address < cpu->plain_rdram;
    return (!cpu->chips_busy && is_rdram) ||
           console_catch_up(console, cpu_to_clock(cpu->at.cycle), is_rdram);
}

CPU_INLINE void cpu_stall_until(cpu_t *cpu, uint64_t cycle)
{
    cycle = MAX(cycle, cpu->at.cycle);
    cpu->counted.memory += cycle - cpu->at.cycle;
    cpu->at.cycle = cycle;
}

/* Reads and writes leave in order. */
CPU_INLINE uint64_t cpu_next_departure(const cpu_t *cpu)
{
    return MAX(cpu->at.cycle, cpu->write_ends[CPU_WRITE_BUFFER - 1]);
}

/* MI's modes, during which no RDRAM is plain, leave lines alone. */
CPU_INLINE bool cpu_is_plain(const rcpsim_console_t *console, uint32_t address, uint32_t size)
{
    return address < (size < CPU_DATA_LINE ? console->cpu.plain_rdram
                                           : console->state.devices.cartridge.rdram_size);
}

/* An aligned unit, or a line. */
CPU_INLINE void cpu_read_outside(rcpsim_console_t *console, uint32_t address, uint8_t *bytes,
                                 uint32_t size)
{
    cpu_t *cpu = &console->cpu;
    uint64_t start = cpu_next_departure(cpu);
    if (cpu_is_plain(console, address, size)) {
        memcpy(bytes, console->bus.rdram.bytes + address, size);
    } else {
        start += cpu_read_device(console, address, bytes, size);
    }
    uint64_t end = start + (address < CPU_RDRAM_REGISTERS
                                ? bus_cpu_read(&console->bus, cpu->at.cycle, address, size)
                                : CPU_REGISTER_READ_CYCLES);
    /* The instruction's own cycle is part of the time. */
    cpu_stall_until(cpu, end - 1);
}

CPU_INLINE void cpu_queue_write(rcpsim_console_t *console, uint32_t address, uint32_t size)
{
    cpu_t *cpu = &console->cpu;
    uint64_t asked = cpu->at.cycle, start = cpu_next_departure(cpu);
    cpu_stall_until(cpu, cpu->write_ends[0]);
    uint64_t end =
        start + (address < CPU_RDRAM_REGISTERS ? bus_cpu_write(&console->bus, asked, address, size)
                                               : CPU_REGISTER_WRITE_CYCLES);
    for (uint32_t i = CPU_WRITE_BUFFER; i-- > 0;) {
        uint64_t older = cpu->write_ends[i];
        cpu->write_ends[i] = end;
        end = older;
    }
}

CPU_INLINE void cpu_write_rdram(rcpsim_console_t *console, uint32_t address, const uint8_t *bytes,
                                uint32_t size, const cpu_line_t *line)
{
    if (cpu_is_observed(console, RCPSIM_EVENT_CPU_WRITE)) {
        cpu_announce_write(console, address, bytes, size, line);
    }
    memcpy(console->bus.rdram.bytes + address, bytes, size);
}

CPU_INLINE void cpu_write_line(rcpsim_console_t *console, const cpu_line_t *line,
                               const uint8_t *bytes, uint32_t size)
{
    if (cpu_is_plain(console, line->address, size)) {
        cpu_write_rdram(console, line->address, bytes, size, line);
    } else {
        cpu_write_line_to_device(console, line->address, bytes, size);
    }
    cpu_queue_write(console, line->address, size);
}

/* Of the aligned `unit`, the bytes from `first` up to `end`. A device sees all of `whole`. */
typedef struct {
    uint32_t address, size, first, end;
    const uint8_t *unit;
    uint64_t whole;
} cpu_store_t;

CPU_INLINE void cpu_write_uncached(rcpsim_console_t *console, const cpu_store_t *store)
{
    uint32_t size = console->cpu.plain_rdram ? store->size : CPU_REPEATED_BYTES;
    if (cpu_is_plain(console, store->address, store->size)) {
        cpu_write_rdram(console, store->address + store->first, store->unit + store->first,
                        store->end - store->first, NULL);
    } else {
        cpu_write_device(console, store->address, store->whole, store->size);
    }
    cpu_queue_write(console, store->address, size);
}
