#include "rom/rom.h"

ROM_UCODE(rspboot);

static void copy_to_rsp(uint32_t to, uint32_t from, uint32_t size)
{
    rom_write(ROM_SP(MEM_ADDR), to % (2 * RCPSIM_SP_MEMORY_SIZE));
    rom_write(ROM_SP(DRAM_ADDR), from);
    rom_write(ROM_SP(RD_LEN), size - 1);
    while (rom_read(ROM_SP(DMA_BUSY))) {
    }
}

void rom_task_start(const rcpsim_task_t *task)
{
    static rcpsim_task_t seen ROM_ALIGNED;
    seen = *task;
    if (!task->ucode_boot) {
        seen.ucode_boot = rom_physical(rspbootTextStart);
        seen.ucode_boot_size = rspbootTextEnd - rspbootTextStart;
    }
    if (task->flags & RCPSIM_TASK_YIELDED) {
        seen.ucode_data = task->yield_data_ptr;
        seen.ucode_data_size = task->yield_data_size;
        if (task->flags & RCPSIM_TASK_LOADABLE) {
            seen.ucode =
                rom_read((task->yield_data_ptr | ROM_UNCACHED) + RCPSIM_YIELD_BUFFER_SIZE - 4);
        }
    }
    rom_write_back(&seen, sizeof seen);

    rom_write(ROM_SP(STATUS), RCPSIM_SP_CLEAR_SIGNAL(0) | RCPSIM_SP_CLEAR_SIGNAL(1) |
                                  RCPSIM_SP_CLEAR_SIGNAL(2) | RCPSIM_SP_SET_INTERRUPT_ON_BREAK);
    rom_write(ROM_SP_PC, 0);
    copy_to_rsp(RCPSIM_TASK_IN_DMEM, rom_physical(&seen), sizeof seen);
    copy_to_rsp(RCPSIM_IMEM, seen.ucode_boot, seen.ucode_boot_size);
    rom_write(ROM_SP(STATUS), RCPSIM_SP_CLEAR_HALT | RCPSIM_SP_CLEAR_BROKE | RCPSIM_SP_CLEAR_STEP);
}

void rom_task_request_yield(void)
{
    rom_write(ROM_SP(STATUS), RCPSIM_SP_SET_SIGNAL(0));
}

bool rom_task_yielded(rcpsim_task_t *task)
{
    uint32_t status = rom_read(ROM_SP(STATUS));
    if (!(status & RCPSIM_SP_SIGNAL(1))) {
        task->flags &= ~RCPSIM_TASK_YIELDED;
        return false;
    }
    /* Boot code that yields clears signal 0, and has saved nothing. */
    if (status & RCPSIM_SP_SIGNAL(0)) {
        task->flags = (task->flags | RCPSIM_TASK_YIELDED) & ~RCPSIM_TASK_DP_WAIT;
    }
    return true;
}

void rom_task_wait(void)
{
    while (!(rom_read(ROM_SP(STATUS)) & RCPSIM_SP_HALTED)) {
    }
}
