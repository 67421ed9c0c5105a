#include "host/machine/cpu/outside.h"

#include "host/machine/devices/io.h"

#include <rcpsim/util/bytes.h>

uint64_t cpu_read_device(rcpsim_console_t *console, uint32_t address, uint8_t *bytes, uint32_t size)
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

void cpu_write_device(rcpsim_console_t *console, uint32_t address, uint64_t value, uint32_t size)
{
    io_write(console, address, value, size, cpu_to_clock(console->cpu.at.cycle));
    console->cpu.plain_rdram = io_plain_rdram(console);
    cpu_look(console);
    cpu_end_wait(&console->cpu);
}

void cpu_write_line_to_device(rcpsim_console_t *console, uint32_t address, const uint8_t *bytes,
                              uint32_t size)
{
    for (uint32_t done = 0; done < size; done += 4) {
        cpu_write_device(console, address + done, load_be32(bytes + done), 4);
    }
}

void cpu_announce_write(rcpsim_console_t *console, uint32_t address, const uint8_t *bytes,
                        uint32_t size, const cpu_line_t *line)
{
    rcpsim_event_t event; /* clearing all of it would take as long as observing it */
    event.kind = RCPSIM_EVENT_CPU_WRITE;
    event.cpu = (__typeof__(event.cpu)){.address = address,
                                        .size = size,
                                        .bytes = bytes,
                                        .write_back = line != NULL,
                                        .dirtied_pc = line ? line->dirtied_pc : 0};
    cpu_publish(console, &event);
}
