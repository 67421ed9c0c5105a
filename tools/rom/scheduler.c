#include "rom/rom.h"

static rcpsim_task_t *volatile graphics, *volatile urgent, *running;
static void (*end_handler)(const rcpsim_task_t *task);

static rcpsim_task_t *volatile *slot_of(const rcpsim_task_t *task)
{
    return task->type == RCPSIM_TASK_GRAPHICS ? &graphics : &urgent;
}

static void start_next(void)
{
    running = urgent ? urgent : graphics;
    if (running) {
        rom_task_start(running);
    }
}

static void rsp_halted(void)
{
    if (!running) {
        return;
    }
    rcpsim_task_t *ended = running == graphics && rom_task_yielded(running) ? NULL : running;
    if (ended) {
        *slot_of(ended) = NULL;
    }
    start_next();
    if (ended && end_handler) {
        end_handler(ended);
    }
}

void rom_on_task_end(void (*handler)(const rcpsim_task_t *task))
{
    end_handler = handler;
}

void rom_schedule(rcpsim_task_t *task)
{
    uint32_t status = rom_interrupts_off();
    rom_on_interrupt(ROM_INTERRUPT_SP, rsp_halted);
    *slot_of(task) = task;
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
