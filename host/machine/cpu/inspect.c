/* What the CPU shows of itself: counters, events, registers, its view of memory and emux's logs. */
#include "host/machine/cpu/core.h"
#include "host/machine/devices/io.h"

#include <rcpsim/emux.h>
#include <rcpsim/util/bytes.h>

#include <string.h>

enum {
    SAMPLE_CYCLES = 1499, /* a prime, which few loops keep step with */
    LOG_BYTES_MAX = 4096,
    EMUX_DETECT = 0x20,
    EMUX_LOG = 0x25,
};

_Static_assert(RCPSIM_CPU_WAIT_COUNT <= RCPSIM_CPU_WAITS_MAX, "room for each kind of wait");

/* A turn on trial is not counted until it is known what it was, so no counter ever falls. */
cpu_counters_t cpu_counters(const cpu_t *cpu)
{
    cpu_counters_t counters = cpu->counted;
    bool trying = cpu->wait.phase == CPU_TRYING;
    counters.work = trying ? cpu->wait.start.cycle : cpu->at.cycle;
    counters.instructions = trying ? cpu->wait.start.instructions : cpu->at.instructions;
    counters.instructions -= counters.waiting_instructions;
    counters.memory = trying ? cpu->wait.start.memory : counters.memory;
    for (uint32_t i = 0; i < RCPSIM_CPU_WAIT_COUNT; i++) {
        counters.work -= counters.waits[i];
    }
    return counters;
}

void cpu_report(const cpu_t *cpu, rcpsim_report_t *report)
{
    cpu_counters_t now = cpu_counters(cpu);
    const cpu_counters_t *start = &cpu->report_start;
    report->cpu.cycles = cpu_to_clock(now.work - start->work);
    report->cpu.instructions = now.instructions - start->instructions;
    report->cpu.memory_cycles = cpu_to_clock(now.memory - start->memory);
    for (uint32_t i = 0; i < RCPSIM_CPU_WAIT_COUNT; i++) {
        report->cpu.wait_cycles[i] = cpu_to_clock(now.waits[i] - start->waits[i]);
    }
}

void cpu_reset_report(cpu_t *cpu)
{
    cpu->report_start = cpu_counters(cpu);
    cpu->sampled_work = cpu->report_start.work;
}

void cpu_publish(rcpsim_console_t *console, rcpsim_event_t *event)
{
    const cpu_t *cpu = &console->cpu;
    event->cycle = cpu_to_clock(cpu->at.cycle);
    event->cpu.pc = (uint32_t)cpu->at.pc;
    event->cpu.return_address = (uint32_t)cpu->registers[31];
    rcpsim_console_publish(console, event);
}

/* Rounds so that the pieces of a total add up. */
static uint64_t clock_cycles_between(uint64_t before, uint64_t after)
{
    return cpu_to_clock(after) - cpu_to_clock(before);
}

void cpu_sample_work(rcpsim_console_t *console)
{
    cpu_t *cpu = &console->cpu;
    if (cpu->at.cycle < cpu->next_sample) {
        return;
    }
    uint64_t work = cpu_counters(cpu).work, unsampled = work - cpu->sampled_work;
    if (unsampled >= SAMPLE_CYCLES) {
        /* Much more than a period was not observed. */
        uint64_t start = unsampled > 16 * SAMPLE_CYCLES ? work - SAMPLE_CYCLES : cpu->sampled_work;
        cpu->sampled_work = work;
        cpu_publish(console, &(rcpsim_event_t){.kind = RCPSIM_EVENT_CPU_SAMPLE,
                                               .cpu.cycles = clock_cycles_between(start, work)});
    }
    cpu->next_sample = cpu->at.cycle + SAMPLE_CYCLES - (work - cpu->sampled_work);
}

void cpu_count_wait(rcpsim_console_t *console, uint64_t cycles)
{
    cpu_t *cpu = &console->cpu;
    uint64_t *total = &cpu->counted.waits[cpu->wait.waits_for];
    *total += cycles;
    if (cpu_is_observed(console, RCPSIM_EVENT_CPU_WAIT)) {
        cpu_publish(console, &(rcpsim_event_t){
                                 .kind = RCPSIM_EVENT_CPU_WAIT,
                                 .cpu = {.cycles = clock_cycles_between(*total - cycles, *total),
                                         .waits_for = cpu->wait.waits_for}});
    }
}

/* NULL outside RDRAM. */
static const uint8_t *find_byte(const rcpsim_console_t *console, uint64_t address)
{
    const cpu_t *cpu = &console->cpu;
    cpu_place_t place = cpu_translate(cpu, address, false);
    const cpu_line_t *line = &cpu->data_lines[cpu_data_index(address)];
    if (place.fault || place.address >= RCPSIM_RDRAM_SIZE) {
        return NULL;
    }
    return place.cached && line->valid && place.address - line->address < CPU_DATA_LINE
               ? &cpu->data[address % sizeof cpu->data]
               : console->bus.rdram.bytes + place.address;
}

uint32_t cpu_peek(const rcpsim_console_t *console, uint64_t address)
{
    const uint8_t *bytes = find_byte(console, address & ~3ull);
    return bytes ? load_be32(bytes) : 0;
}

size_t rcpsim_console_read_virtual(const rcpsim_console_t *console, uint32_t address, void *bytes,
                                   size_t size)
{
    size_t done = 0;
    for (const uint8_t *byte = NULL; console->cpu.on && done < size &&
                                     (byte = find_byte(console, cpu_extend(address + done)));) {
        ((uint8_t *)bytes)[done++] = *byte;
    }
    return done;
}

void cpu_serve_emux(rcpsim_console_t *console, uint32_t word)
{
    cpu_t *cpu = &console->cpu;
    rcpsim_emux_t emux;
    rcpsim_emux_decode(word, &emux);
    if (word >> 26 == CPU_COP0 && (word & 63) == EMUX_DETECT) {
        /* Its code picks the functions from 0 or from 32 on, and the answer has a bit for each. */
        uint64_t served = 1ull << EMUX_DETECT | 1ull << EMUX_LOG;
        cpu->registers[emux.first ? emux.first : CPU_SINK] =
            (word >> 6 & 0x1FF) == 1 ? served >> 32 : 0;
    } else if (emux.request == RCPSIM_EMUX_LOG_STRING || emux.request == RCPSIM_EMUX_LOG_BYTES) {
        bool counted = emux.request == RCPSIM_EMUX_LOG_BYTES;
        uint64_t most = counted ? MIN(cpu->registers[emux.second], LOG_BYTES_MAX) : LOG_BYTES_MAX;
        uint32_t address = (uint32_t)cpu->registers[emux.first], size = 0;
        char text[LOG_BYTES_MAX];
        while (size < most &&
               rcpsim_console_read_virtual(console, address + size, &text[size], 1) &&
               (counted || text[size])) {
            size++;
        }
        io_log(console, text, size, cpu_to_clock(cpu->at.cycle));
        /* A cycle a byte keeps a flood of text within the run's limit. */
        cpu->at.cycle += size;
    }
}

bool rcpsim_console_get_cpu(const rcpsim_console_t *console, rcpsim_cpu_registers_t *registers)
{
    const cpu_t *cpu = &console->cpu;
    *registers = (rcpsim_cpu_registers_t){.hi = cpu->registers[CPU_HI],
                                          .lo = cpu->registers[CPU_LO],
                                          .pc = cpu->at.pc,
                                          .fcsr = cpu->fcsr};
    memcpy(registers->integers, cpu->registers, sizeof registers->integers);
    memcpy(registers->floats, cpu->floats, sizeof registers->floats);
    for (uint32_t i = 0; i < 32; i++) {
        registers->cop0[i] = cpu_read_cop0(cpu, i);
    }
    return cpu->on;
}

uint32_t rcpsim_console_cpu_pc(const rcpsim_console_t *console)
{
    return (uint32_t)console->cpu.at.pc;
}

uint64_t rcpsim_console_cpu_register(const rcpsim_console_t *console, uint32_t index)
{
    return console->cpu.registers[index % 32];
}

/* With 4 KiB pages a line can be in either half of the cache. Returns its index, or -1. */
static int32_t find_line(const cpu_t *cpu, uint32_t address)
{
    for (uint32_t half = 0; half < CPU_CACHE_LINES; half += CPU_CACHE_LINES / 2) {
        uint32_t index = cpu_data_index(address) ^ half;
        if (address - cpu->data_lines[index].address < CPU_DATA_LINE &&
            cpu->data_lines[index].valid) {
            return (int32_t)index;
        }
    }
    return -1;
}

bool rcpsim_console_cached_line(const rcpsim_console_t *console, uint32_t address,
                                rcpsim_cpu_line_t *line)
{
    const cpu_t *cpu = &console->cpu;
    int32_t index = find_line(cpu, address);
    if (index >= 0) {
        const cpu_line_t *found = &cpu->data_lines[index];
        *line = (rcpsim_cpu_line_t){.address = found->address,
                                    .dirty = found->dirty,
                                    .watched = found->watched,
                                    .dirtied_pc = found->dirtied_pc,
                                    .dirtied_cycle = cpu_to_clock(found->dirtied_cycle)};
        memcpy(line->bytes, &cpu->data[index * CPU_DATA_LINE], CPU_DATA_LINE);
    }
    return index >= 0;
}

bool rcpsim_console_next_cached_line(const rcpsim_console_t *console, uint32_t address,
                                     uint32_t end, rcpsim_cpu_line_t *line)
{
    for (uint64_t at = address & -CPU_DATA_LINE; at < end; at += CPU_DATA_LINE) {
        if (find_line(&console->cpu, (uint32_t)at) >= 0) {
            return rcpsim_console_cached_line(console, (uint32_t)at, line);
        }
    }
    return false;
}

void rcpsim_console_watch_line(rcpsim_console_t *console, uint32_t address, bool watched)
{
    cpu_t *cpu = &console->cpu;
    int32_t index = find_line(cpu, address);
    if (index >= 0) {
        cpu->data_lines[index].watched = watched;
        cpu->keys.load[index] = CPU_NO_KEY;
    }
}

const char *rcpsim_cpu_wait_name(rcpsim_cpu_wait_t wait)
{
    static const char *const names[] = {"interrupt", "time", "memory", "device",
                                        "video",     "rdp",  "rsp"};
    return (uint32_t)wait < RCPSIM_CPU_WAIT_COUNT ? names[wait] : "unknown";
}

const char *rcpsim_cpu_exception_name(rcpsim_cpu_exception_t exception)
{
    switch (exception) {
    case RCPSIM_CPU_INTERRUPT: return "interrupt";
    case RCPSIM_CPU_TLB_MODIFIED: return "store to a read-only page";
    case RCPSIM_CPU_TLB_LOAD: return "load or fetch from an unmapped address";
    case RCPSIM_CPU_TLB_STORE: return "store to an unmapped address";
    case RCPSIM_CPU_ADDRESS_LOAD: return "load or fetch from a misaligned or forbidden address";
    case RCPSIM_CPU_ADDRESS_STORE: return "store to a misaligned or forbidden address";
    case RCPSIM_CPU_SYSCALL: return "system call";
    case RCPSIM_CPU_BREAK: return "break instruction";
    case RCPSIM_CPU_RESERVED_INSTRUCTION: return "reserved instruction";
    case RCPSIM_CPU_COPROCESSOR_UNUSABLE: return "unusable coprocessor";
    case RCPSIM_CPU_OVERFLOW: return "integer overflow";
    case RCPSIM_CPU_TRAP: return "trap";
    case RCPSIM_CPU_FLOATING_POINT: return "floating-point exception";
    case RCPSIM_CPU_WATCH: return "watched address";
    }
    return "unknown";
}
