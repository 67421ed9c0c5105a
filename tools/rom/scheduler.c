#include "rom/rom.h"

static rcpsim_task_t *volatile graphics, *volatile urgent, *running;

static void start_next(void)
{
    running = urgent ? urgent : graphics;
    if (running) {
        rom_task_start(running);
    }
}

static void rsp_halted(void)
{
    if (running == urgent) {
        urgent = NULL;
    } else if (running && !rom_task_yielded(running)) {
        graphics = NULL;
    }
    start_next();
}

void rom_schedule(rcpsim_task_t *task)
{
    uint32_t status = rom_interrupts_off();
    rom_on_interrupt(ROM_INTERRUPT_SP, rsp_halted);
    *(task->type == RCPSIM_TASK_GRAPHICS ? &graphics : &urgent) = task;
    if (!running) {
        start_next();
    } else if (task == urgent) {
        rom_task_request_yield();
    }
    rom_interrupts_restore(status);
}

bool rom_scheduled(const rcpsim_task_t *task)
{
    return task == graphics || task == urgent;
}
