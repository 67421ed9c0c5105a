/* What leaves the caches: through the write buffer, to the bus or to a device. Data moves as the
 * instruction starts; only the time that it takes is queued. */
#include "host/machine/cpu/core.h"
#include "host/machine/devices/io.h"

#include <rcpsim/util/bytes.h>

#include <string.h>

enum {
    REGISTER_READ_CYCLES = 22, /* measured */
    REGISTER_WRITE_CYCLES = 3, /* fitted to MI's repeat mode, which needs one for each store */
    REPEATED_BYTES = 128,
    RDRAM_REGISTERS = 0x03F00000,
};

bool cpu_reach_outside(rcpsim_console_t *console, uint32_t address)
{
    const cpu_t *cpu = &console->cpu;
    bool is_rdram = address < io_plain_rdram(console);
    return (!cpu->chips_busy && is_rdram) ||
           console_catch_up(console, cpu_to_clock(cpu->at.cycle), is_rdram);
}

static void stall_until(cpu_t *cpu, uint64_t cycle)
{
    if (cycle > cpu->at.cycle) {
        cpu->counted.memory += cycle - cpu->at.cycle;
        cpu->at.cycle = cycle;
    }
}

/* Reads and writes leave in order. */
static uint64_t next_departure(const cpu_t *cpu)
{
    return MAX(cpu->at.cycle, cpu->write_ends[CPU_WRITE_BUFFER - 1]);
}

/* MI's modes, during which no RDRAM is plain, leave lines alone. */
static bool is_plain(const rcpsim_console_t *console, uint32_t address, uint32_t size)
{
    return address < (size < CPU_DATA_LINE ? io_plain_rdram(console)
                                           : console->state.devices.cartridge.rdram_size);
}

/* Returns the CPU's cycles that the device adds. */
static uint64_t read_device(rcpsim_console_t *console, uint32_t address, uint8_t *bytes,
                            uint32_t size)
{
    uint64_t cycles = 0;
    for (uint32_t done = 0; done < size; done += 4) {
        io_answer_t answer = io_read(console, address + done, cpu_to_clock(console->cpu.at.cycle));
        uint8_t word[4];
        store_be32(word, answer.word);
        memcpy(bytes + done, word + address % 4, MIN(size, 4));
        cycles += answer.cycles;
    }
    cpu_look(console);
    return cpu_from_clock(cycles);
}

void cpu_read_outside(rcpsim_console_t *console, uint32_t address, uint8_t *bytes, uint32_t size)
{
    cpu_t *cpu = &console->cpu;
    uint64_t start = next_departure(cpu);
    if (is_plain(console, address, size)) {
        memcpy(bytes, console->bus.rdram.bytes + address, size);
    } else {
        start += read_device(console, address, bytes, size);
    }
    uint64_t end = start + (address < RDRAM_REGISTERS
                                ? bus_cpu_read(&console->bus, cpu->at.cycle, address, size)
                                : REGISTER_READ_CYCLES);
    /* The instruction's own cycle is part of the time. */
    stall_until(cpu, end - 1);
}

static void queue_write(rcpsim_console_t *console, uint32_t address, uint32_t size)
{
    cpu_t *cpu = &console->cpu;
    uint64_t asked = cpu->at.cycle, start = next_departure(cpu);
    stall_until(cpu, cpu->write_ends[0]);
    for (uint32_t i = 1; i < CPU_WRITE_BUFFER; i++) {
        cpu->write_ends[i - 1] = cpu->write_ends[i];
    }
    cpu->write_ends[CPU_WRITE_BUFFER - 1] =
        start + (address < RDRAM_REGISTERS ? bus_cpu_write(&console->bus, asked, address, size)
                                           : REGISTER_WRITE_CYCLES);
}

static void write_rdram(rcpsim_console_t *console, uint32_t address, const uint8_t *bytes,
                        uint32_t size, const cpu_line_t *line)
{
    if (cpu_is_observed(console, RCPSIM_EVENT_CPU_WRITE)) {
        cpu_publish(console, &(rcpsim_event_t){.kind = RCPSIM_EVENT_CPU_WRITE,
                                               .cpu = {.address = address,
                                                       .size = size,
                                                       .bytes = bytes,
                                                       .write_back = line != NULL,
                                                       .dirtied_pc = line ? line->dirtied_pc : 0}});
    }
    memcpy(console->bus.rdram.bytes + address, bytes, size);
}

static void write_device(rcpsim_console_t *console, uint32_t address, uint64_t value, uint32_t size)
{
    io_write(console, address, value, size, cpu_to_clock(console->cpu.at.cycle));
    cpu_look(console);
    cpu_end_wait(&console->cpu);
}

void cpu_write_line(rcpsim_console_t *console, const cpu_line_t *line, const uint8_t *bytes,
                    uint32_t size)
{
    if (is_plain(console, line->address, size)) {
        write_rdram(console, line->address, bytes, size, line);
    } else {
        for (uint32_t done = 0; done < size; done += 4) {
            write_device(console, line->address + done, load_be32(bytes + done), 4);
        }
    }
    queue_write(console, line->address, size);
}

void cpu_write_uncached(rcpsim_console_t *console, const cpu_store_t *store)
{
    uint32_t size = io_plain_rdram(console) ? store->size : REPEATED_BYTES;
    if (is_plain(console, store->address, store->size)) {
        write_rdram(console, store->address + store->first, store->unit + store->first,
                    store->end - store->first, NULL);
    } else {
        write_device(console, store->address, store->whole, store->size);
    }
    queue_write(console, store->address, size);
}
