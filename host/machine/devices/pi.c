/* The peripheral interface: the cartridge's bus, and DMA over it in blocks. */
#include "host/machine/state.h"

#include <rcpsim/util/bytes.h>

#include <sys/param.h>

enum {
    PI_RDRAM_ADDRESS,
    PI_CARTRIDGE_ADDRESS,
    PI_READ,
    PI_WRITE,
    PI_STATUS,
    PI_TIMING,
    PI_LATCH = 13
};
enum { LATENCY, PULSE, PAGE_SIZE, RELEASE, TIMINGS };
enum { STATUS_DMA_BUSY = 1, STATUS_IO_BUSY = 2, STATUS_ERROR = 4, STATUS_INTERRUPT = 8 };
enum { STATUS_RESET = 1, STATUS_CLEAR_INTERRUPT = 2 };
enum {
    BLOCK_BYTES = 128,
    ADDRESS_CYCLES = 15, /* documented: to put a page's address on the bus, besides its latency */
    BLOCK_CYCLES = 27,   /* fitted, from 13 to 40: n64-systembench's four sizes, to within 3% */
};

/* The saves' addresses and the disk drive's registers have timings of their own. */
static const uint32_t *timing_at(const pi_t *pi, uint32_t address)
{
    return pi->timing[address >> 24 == 5 || address >> 27 == 1];
}

static uint32_t bus_cycles(const pi_t *pi, uint32_t address, uint32_t size, bool continues)
{
    const uint32_t *timing = timing_at(pi, address);
    uint32_t page = 4U << timing[PAGE_SIZE], offset = address % page;
    uint32_t pages = (offset + size - 1) / page + (!continues || offset == 0);
    return pages * (ADDRESS_CYCLES + timing[LATENCY]) +
           (size + 1) / 2 * (timing[PULSE] + timing[RELEASE] + 2);
}

static uint32_t block_size(const pi_t *pi)
{
    uint32_t room = MIN(pi->block_limit - pi->rdram_address % 8,
                        RCPSIM_RDRAM_ROW_SIZE - pi->rdram_address % RCPSIM_RDRAM_ROW_SIZE);
    return MIN(pi->left, room);
}

static void schedule_block(rcpsim_console_t *console, uint64_t cycle)
{
    const pi_t *pi = &console->state.devices.pi;
    clock_schedule(&console->state.clock, CLOCK_PI_BLOCK,
                   cycle + BLOCK_CYCLES +
                       bus_cycles(pi, pi->cartridge_address, block_size(pi), !pi->first_block));
}

static void tell_bus(rcpsim_console_t *console, uint64_t cycle)
{
    const pi_t *pi = &console->state.devices.pi;
    uint32_t period = BLOCK_CYCLES + bus_cycles(pi, pi->cartridge_address, BLOCK_BYTES, false);
    uint64_t first = pi->left ? console->state.clock.due[CLOCK_PI_BLOCK] : cycle;
    bus_stream(
        &console->bus, cycle, RCPSIM_BUS_PI,
        &(bus_stream_t){first, pi->rdram_address, pi->left, BLOCK_BYTES, period, pi->to_rdram});
}

/* A block that starts between words loses as many bytes at its end, and only a short first block
 * can end on an odd byte. */
static void block_to_rdram(rcpsim_console_t *console, uint32_t size, uint64_t cycle)
{
    pi_t *pi = &console->state.devices.pi;
    uint32_t skew = pi->rdram_address % 8, even = roundup(size, 2);
    uint32_t kept = pi->first_block && size < BLOCK_BYTES - 1 - skew ? size : even;
    kept -= MIN(kept, skew);
    uint8_t bytes[BLOCK_BYTES];
    cartridge_read(console, pi->cartridge_address, bytes, even);
    device_store(console, RCPSIM_DEVICE_PI, pi->rdram_address, bytes, kept, cycle);
    bool at_row_end = pi->rdram_address % RCPSIM_RDRAM_ROW_SIZE > RCPSIM_RDRAM_ROW_SIZE - 8;
    pi->block_limit = BLOCK_BYTES - (at_row_end ? skew : 0);
    pi->rdram_address = roundup(pi->rdram_address + kept, 8);
}

static void block_to_cartridge(rcpsim_console_t *console, uint32_t size, uint64_t cycle)
{
    pi_t *pi = &console->state.devices.pi;
    uint8_t bytes[BLOCK_BYTES];
    size = roundup(size, 2);
    device_load(console, RCPSIM_DEVICE_PI, pi->rdram_address, bytes, size, cycle);
    cartridge_write(console, pi->cartridge_address, bytes, size, cycle);
    pi->rdram_address += size;
}

void pi_end_block(rcpsim_console_t *console, uint64_t cycle)
{
    pi_t *pi = &console->state.devices.pi;
    uint32_t size = block_size(pi);
    (pi->to_rdram ? block_to_rdram : block_to_cartridge)(console, size, cycle);
    pi->rdram_address &= 0xFFFFFE;
    pi->cartridge_address += roundup(size, 2);
    pi->left -= size;
    pi->first_block = false;
    if (pi->left) {
        schedule_block(console, cycle);
    } else {
        console_raise_interrupt(console, INTERRUPT_PI, cycle);
    }
}

uint32_t pi_read(const rcpsim_console_t *console, uint32_t index, uint64_t cycle)
{
    const pi_t *pi = &console->state.devices.pi;
    switch (index) {
    case PI_RDRAM_ADDRESS: return pi->rdram_address;
    case PI_CARTRIDGE_ADDRESS: return pi->cartridge_address;
    case PI_READ:
    case PI_WRITE: return BLOCK_BYTES - 1;
    case PI_STATUS:
        return (pi->left ? STATUS_DMA_BUSY : 0) | (cycle < pi->latched_until ? STATUS_IO_BUSY : 0) |
               (pi->error ? STATUS_ERROR : 0) |
               (console->state.interrupts & INTERRUPT_PI ? STATUS_INTERRUPT : 0);
    default:
        return index < PI_LATCH
                   ? pi->timing[(index - PI_TIMING) / TIMINGS][(index - PI_TIMING) % TIMINGS]
                   : pi->latch;
    }
}

void pi_write(rcpsim_console_t *console, uint32_t index, uint32_t value, uint64_t cycle)
{
    static const uint32_t WRITABLE[TIMINGS] = {0xFF, 0xFF, 0xF, 0x3};
    pi_t *pi = &console->state.devices.pi;
    if (index == PI_STATUS) {
        if (value & STATUS_RESET) {
            pi->left = 0;
            pi->error = false;
            clock_schedule(&console->state.clock, CLOCK_PI_BLOCK, CLOCK_NEVER);
            tell_bus(console, cycle);
        }
        rcpsim_console_clear_interrupts(console, value & STATUS_CLEAR_INTERRUPT ? INTERRUPT_PI : 0);
    } else if (pi->left || cycle < pi->latched_until) {
        pi->error = true;
    } else if (index == PI_RDRAM_ADDRESS) {
        pi->rdram_address = value & 0xFFFFFE;
    } else if (index == PI_CARTRIDGE_ADDRESS) {
        pi->cartridge_address = value & ~1U;
    } else if (index < PI_STATUS) {
        pi->left = (value & 0xFFFFFF) + 1;
        pi->to_rdram = index == PI_WRITE;
        pi->first_block = true;
        pi->block_limit = BLOCK_BYTES;
        schedule_block(console, cycle);
        tell_bus(console, cycle);
    } else if (index < PI_LATCH) {
        uint32_t which = (index - PI_TIMING) % TIMINGS;
        pi->timing[(index - PI_TIMING) / TIMINGS][which] = value & WRITABLE[which];
    }
}

io_answer_t pi_load(rcpsim_console_t *console, uint32_t address, uint64_t cycle)
{
    pi_t *pi = &console->state.devices.pi;
    if (cycle < pi->latched_until) {
        io_answer_t answer = {pi->latch, (uint32_t)(pi->latched_until - cycle)};
        pi->latched_until = 0;
        return answer;
    }
    uint8_t bytes[4];
    cartridge_read(console, address, bytes, sizeof bytes);
    /* A console shows this after boot. What a read does to a transfer under way is not known. */
    pi->cartridge_address = pi->left ? pi->cartridge_address : (address & ~1U) + sizeof bytes;
    return (io_answer_t){load_be32(bytes), bus_cycles(pi, address, sizeof bytes, false)};
}

void pi_store(rcpsim_console_t *console, uint32_t address, uint32_t value, uint64_t cycle)
{
    pi_t *pi = &console->state.devices.pi;
    if (cycle < pi->latched_until) {
        return;
    }
    uint8_t bytes[4];
    store_be32(bytes, value);
    pi->latch = value;
    pi->latched_until = cycle + bus_cycles(pi, address, sizeof bytes, false);
    cartridge_write(console, address, bytes, sizeof bytes, cycle);
}
