/* The host's view of memory and registers. */
#include "host/machine/state.h"

#include <rcpsim/util/bytes.h>

#include <string.h>

enum { SP_MEMORY_BYTES = 2 * RCPSIM_SP_MEMORY_SIZE };

static bool lies_within(uint32_t address, size_t size, uint32_t base, uint32_t limit)
{
    return address - base <= limit && size <= limit - (address - base);
}

static rcpsim_result_t check_range(uint32_t address, size_t size, rcpsim_error_t *error)
{
    if (lies_within(address, size, 0, RCPSIM_RDRAM_SIZE) ||
        lies_within(address, size, RCPSIM_DMEM, SP_MEMORY_BYTES)) {
        return RCPSIM_OK;
    }
    return rcpsim_fail(error, RCPSIM_ERROR_ARGUMENT,
                       "%zu bytes at 0x%x do not fit in RDRAM (0 to 0x7fffff) or in DMEM and IMEM "
                       "(0x4000000 to 0x4001fff)",
                       size, address);
}

rcpsim_result_t rcpsim_console_read(const rcpsim_console_t *console, uint32_t address, void *bytes,
                                    size_t size, rcpsim_error_t *error)
{
    rcpsim_result_t result = check_range(address, size, error);
    if (result != RCPSIM_OK || size == 0) {
        return result;
    }
    if (address < RCPSIM_DMEM) {
        memcpy(bytes, console->bus.rdram.bytes + address, size);
    } else {
        rsp_read_memory(console->rsp, address - RCPSIM_DMEM, bytes, size);
    }
    return RCPSIM_OK;
}

rcpsim_result_t rcpsim_console_write(rcpsim_console_t *console, uint32_t address, const void *bytes,
                                     size_t size, rcpsim_error_t *error)
{
    rcpsim_result_t result = check_range(address, size, error);
    if (result != RCPSIM_OK || size == 0) {
        return result;
    }
    if (address < RCPSIM_DMEM) {
        memmove(console->bus.rdram.bytes + address, bytes, size);
    } else {
        rsp_write_memory(console->rsp, address - RCPSIM_DMEM, bytes, size);
    }
    return RCPSIM_OK;
}

uint32_t rcpsim_console_read32(const rcpsim_console_t *console, uint32_t address)
{
    uint8_t bytes[4] = {0};
    rcpsim_console_read(console, address, bytes, sizeof bytes, NULL);
    return load_be32(bytes);
}

void rcpsim_console_write32(rcpsim_console_t *console, uint32_t address, uint32_t value)
{
    uint8_t bytes[4];
    store_be32(bytes, value);
    rcpsim_console_write(console, address, bytes, sizeof bytes, NULL);
}

uint8_t *rcpsim_console_rdram(rcpsim_console_t *console)
{
    return console->bus.rdram.bytes;
}

uint8_t *rcpsim_console_hidden_bits(rcpsim_console_t *console)
{
    return console->bus.rdram.ninth_bits;
}

bool rcpsim_console_was_loaded(const rcpsim_console_t *console, uint32_t address)
{
    return lies_within(address, 1, RCPSIM_DMEM, SP_MEMORY_BYTES) &&
           rsp_was_loaded(console->rsp, address - RCPSIM_DMEM);
}

uint32_t rcpsim_console_code_origin(const rcpsim_console_t *console, uint32_t pc)
{
    return rsp_code_origin(console->rsp, pc & 0xFFC);
}

uint32_t rcpsim_console_peek(const rcpsim_console_t *console, rcpsim_register_t index)
{
    if ((uint32_t)index >= RCPSIM_REGISTER_COUNT) {
        return 0;
    }
    return index < RCPSIM_DPC_START ? rsp_peek(console->rsp, index) : rdp_peek(console->rdp, index);
}

void rcpsim_console_poke(rcpsim_console_t *console, rcpsim_register_t index, uint32_t value)
{
    if ((uint32_t)index >= RCPSIM_REGISTER_COUNT) {
        return;
    }
    if (index < RCPSIM_DPC_START) {
        if (index == RCPSIM_SP_STATUS && (value & RCPSIM_SP_SET_SIGNAL(7))) {
            console->state.signal_7_asserts = false;
        }
        rsp_poke(console->rsp, index, value);
        return;
    }
    rcpsim_event_t event = {.kind = RCPSIM_EVENT_REGISTER_WRITE,
                            .cycle = rcpsim_console_cycle(console),
                            .access = {.index = index, .value = value, .by_host = true}};
    rcpsim_console_publish(console, &event);
    console_write_dpc(console, index, value, event.cycle);
}

bool rcpsim_console_interrupt(const rcpsim_console_t *console)
{
    return console->state.interrupts & RCPSIM_INTERRUPT_SP;
}

uint32_t rcpsim_console_interrupts(const rcpsim_console_t *console)
{
    return console->state.interrupts;
}

void rcpsim_console_clear_interrupts(rcpsim_console_t *console, uint32_t lines)
{
    console->state.interrupts &= ~lines;
}

bool rcpsim_console_take_semaphore(rcpsim_console_t *console)
{
    return rsp_take_semaphore(console->rsp);
}

void rcpsim_console_get_rsp(const rcpsim_console_t *console, rcpsim_rsp_registers_t *registers)
{
    rsp_get_registers(console->rsp, registers);
}

void rcpsim_console_set_rsp(rcpsim_console_t *console, const rcpsim_rsp_registers_t *registers)
{
    rsp_set_registers(console->rsp, registers);
}

const uint16_t *rcpsim_console_vector(const rcpsim_console_t *console, uint32_t index)
{
    return rsp_vector(console->rsp, index);
}

const uint8_t *rcpsim_console_dmem(const rcpsim_console_t *console)
{
    return rsp_dmem(console->rsp);
}

uint32_t rcpsim_console_scalar(const rcpsim_console_t *console, uint32_t index)
{
    return rsp_scalar(console->rsp, index % 32);
}
