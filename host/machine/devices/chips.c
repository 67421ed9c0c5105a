/* The RSP's and the RDP's registers and memories, as the CPU sees them. */
#include "host/machine/state.h"

#include <rcpsim/task.h>

#include <string.h>

enum {
    SP_REGISTERS = 0x04040000,
    SP_PC = 0x04080000,
    DP_REGISTERS = 0x04100000,
    BOOT_BYTES_COMPARED = 32,
};

static uint32_t memory_at(uint32_t address)
{
    return RCPSIM_DMEM + address % (2 * RCPSIM_SP_MEMORY_SIZE);
}

static rcpsim_register_t register_at(uint32_t address)
{
    return (address >= DP_REGISTERS ? RCPSIM_DPC_START : RCPSIM_SP_MEM_ADDR) + address / 4 % 8;
}

static uint32_t next_pc(const rcpsim_console_t *console)
{
    rcpsim_rsp_registers_t registers;
    rcpsim_console_get_rsp(console, &registers);
    return registers.pc;
}

static void announce(rcpsim_console_t *console, rcpsim_event_t event)
{
    event.kind = RCPSIM_EVENT_CHIP_ACCESS;
    rcpsim_console_publish(console, &event);
}

uint32_t chips_read(rcpsim_console_t *console, uint32_t address, uint64_t cycle)
{
    rcpsim_register_t index = register_at(address);
    if (address < SP_REGISTERS) {
        return rcpsim_console_read32(console, memory_at(address));
    }
    if (address >= DP_REGISTERS) {
        return rdp_read(console->rdp, index, cycle);
    }
    if (address >= SP_PC) {
        return index == 0 ? next_pc(console) : 0;
    }
    if (index != RCPSIM_SP_SEMAPHORE) {
        return rcpsim_console_peek(console, index);
    }
    bool taken = rcpsim_console_take_semaphore(console);
    if (taken) {
        announce(console,
                 (rcpsim_event_t){.cycle = cycle, .chip = {.what = RCPSIM_TOOK_SEMAPHORE}});
    }
    return !taken;
}

/* Whether the RSP would start on the boot code that an OSTask in DMEM names. */
static bool task_is_loaded(const rcpsim_console_t *console)
{
    rcpsim_task_t task;
    rcpsim_task_read(console, RCPSIM_TASK_IN_DMEM, &task, NULL);
    uint8_t loaded[BOOT_BYTES_COMPARED], named[BOOT_BYTES_COMPARED];
    rcpsim_console_read(console, RCPSIM_IMEM, loaded, sizeof loaded, NULL);
    return next_pc(console) == 0 && task.type != 0 && task.ucode_boot_size != 0 &&
           task.ucode_boot_size <= RCPSIM_SP_MEMORY_SIZE &&
           rcpsim_console_read(console, task.ucode_boot & 0x1FFFFFF8, named, sizeof named, NULL) ==
               RCPSIM_OK &&
           memcmp(loaded, named, sizeof loaded) == 0;
}

static void notice_start(rcpsim_console_t *console)
{
    console->state.signal_7_asserts = false;
    if (task_is_loaded(console)) {
        cartridge_intervene(console, MOMENT_TASK_LOADED);
        console_announce_task(console);
    }
}

void chips_write(rcpsim_console_t *console, uint32_t address, uint32_t value, uint64_t cycle)
{
    rcpsim_register_t index = register_at(address);
    rcpsim_event_t event = {.cycle = cycle, .chip = {RCPSIM_WROTE_REGISTER, index, value}};
    if (address < SP_REGISTERS) {
        event.chip.what = RCPSIM_WROTE_MEMORY;
        event.chip.target = memory_at(address);
        rcpsim_console_write32(console, memory_at(address), value);
    } else if (address >= SP_PC && address < DP_REGISTERS) {
        if (index != 0) {
            return;
        }
        rcpsim_rsp_registers_t registers;
        rcpsim_console_get_rsp(console, &registers);
        event.chip.what = RCPSIM_WROTE_PC;
        event.chip.value = registers.pc = value & 0xFFC;
        rcpsim_console_set_rsp(console, &registers);
    } else {
        if (index == RCPSIM_SP_STATUS && rsp_halted(console->rsp) &&
            (value & (RCPSIM_SP_CLEAR_HALT | RCPSIM_SP_SET_HALT)) == RCPSIM_SP_CLEAR_HALT) {
            notice_start(console);
        }
        rcpsim_console_poke(console, index, value);
    }
    announce(console, event);
}
