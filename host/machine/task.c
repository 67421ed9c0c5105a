#include "host/machine/state.h"

#include <rcpsim/task.h>
#include <rcpsim/util/bytes.h>

#include <string.h>

_Static_assert(sizeof(rcpsim_task_t) == RCPSIM_TASK_SIZE, "sixteen words with no padding");

enum { TASK_WORDS = RCPSIM_TASK_SIZE / 4 };

rcpsim_result_t rcpsim_task_read(const rcpsim_console_t *console, uint32_t address,
                                 rcpsim_task_t *task, rcpsim_error_t *error)
{
    uint32_t words[TASK_WORDS] = {0};
    rcpsim_result_t result = rcpsim_console_read(console, address, words, sizeof words, error);
    for (size_t i = 0; i < TASK_WORDS; i++) {
        words[i] = load_be32((const uint8_t *)&words[i]);
    }
    memcpy(task, words, sizeof words);
    return result;
}

rcpsim_result_t rcpsim_task_write(rcpsim_console_t *console, uint32_t address,
                                  const rcpsim_task_t *task, rcpsim_error_t *error)
{
    uint32_t words[TASK_WORDS];
    memcpy(words, task, sizeof words);
    for (size_t i = 0; i < TASK_WORDS; i++) {
        store_be32((uint8_t *)&words[i], words[i]);
    }
    return rcpsim_console_write(console, address, words, sizeof words, error);
}

static uint32_t physical(uint32_t address)
{
    return address & 0x1FFFFFFF;
}

/* The OS leaves ucode_boot and data_size as they are. */
static rcpsim_task_t as_the_rsp_sees_it(const rcpsim_console_t *console, const rcpsim_task_t *task)
{
    rcpsim_task_t copy = *task;
    copy.ucode = physical(task->ucode);
    copy.ucode_data = physical(task->ucode_data);
    copy.dram_stack = physical(task->dram_stack);
    copy.output_buff = physical(task->output_buff);
    copy.output_buff_size = physical(task->output_buff_size);
    copy.data_ptr = physical(task->data_ptr);
    copy.yield_data_ptr = physical(task->yield_data_ptr);
    if (task->flags & RCPSIM_TASK_YIELDED) {
        copy.ucode_data = copy.yield_data_ptr;
        copy.ucode_data_size = task->yield_data_size;
        if (task->flags & RCPSIM_TASK_LOADABLE) {
            copy.ucode =
                rcpsim_console_read32(console, copy.yield_data_ptr + RCPSIM_YIELD_BUFFER_SIZE - 4);
        }
    }
    return copy;
}

void console_announce_task(rcpsim_console_t *console)
{
    rcpsim_task_t seen;
    rcpsim_task_read(console, RCPSIM_TASK_IN_DMEM, &seen, NULL);
    console_state_t *state = &console->state;
    state->signal_7_asserts = !(rsp_peek(console->rsp, RCPSIM_SP_STATUS) & RCPSIM_SP_SIGNAL(7));
    if (seen.type == RCPSIM_TASK_GRAPHICS && !(seen.flags & RCPSIM_TASK_YIELDED)) {
        uint32_t start = physical(seen.output_buff), end = physical(seen.output_buff_size);
        bool has_fifo = start != 0 && end > start;
        state->fifo.start = has_fifo ? start : 0;
        state->fifo.size = has_fifo ? end - start : 0;
        state->fifo.written_by_this_task = false;
    }
    rcpsim_console_publish(console, &(rcpsim_event_t){.kind = RCPSIM_EVENT_TASK_START,
                                                      .cycle = rcpsim_console_cycle(console)});
}

rcpsim_result_t rcpsim_task_start(rcpsim_console_t *console, const rcpsim_task_t *task,
                                  rcpsim_error_t *error)
{
    uint32_t boot = physical(task->ucode_boot) & ~7U;
    if (!rsp_halted(console->rsp)) {
        return rcpsim_fail(error, RCPSIM_ERROR_ARGUMENT, "a task cannot start while the RSP runs");
    }
    if (task->ucode_boot_size == 0 || task->ucode_boot_size > RCPSIM_SP_MEMORY_SIZE) {
        return rcpsim_fail(error, RCPSIM_ERROR_ARGUMENT,
                           "the task's ucode_boot_size is 0x%x, and must be from 1 to 0x1000",
                           task->ucode_boot_size);
    }
    uint32_t boot_size = (task->ucode_boot_size + 7) & ~7U;
    if (boot + boot_size > RCPSIM_RDRAM_SIZE) {
        return rcpsim_fail(error, RCPSIM_ERROR_ARGUMENT,
                           "the task's ucode_boot, 0x%x, is outside RDRAM", task->ucode_boot);
    }

    /* Whoever starts another task has seen the last one's assertion. */
    uint32_t acknowledge = console_stopped_on_assertion(console) ? RCPSIM_SP_CLEAR_SIGNAL(7) : 0;
    rsp_poke(console->rsp, RCPSIM_SP_STATUS,
             RCPSIM_SP_CLEAR_SIGNAL(0) | RCPSIM_SP_CLEAR_SIGNAL(1) | RCPSIM_SP_CLEAR_SIGNAL(2) |
                 RCPSIM_SP_SET_INTERRUPT_ON_BREAK | RCPSIM_SP_CLEAR_STEP |
                 RCPSIM_SP_CLEAR_INTERRUPT | acknowledge);
    rcpsim_task_t seen = as_the_rsp_sees_it(console, task);
    rcpsim_task_write(console, RCPSIM_TASK_IN_DMEM, &seen, NULL);
    rsp_load_code(console->rsp, boot, boot_size);
    console_announce_task(console);
    rsp_start(console->rsp, 0);
    return RCPSIM_OK;
}

void rcpsim_task_request_yield(rcpsim_console_t *console)
{
    rcpsim_console_poke(console, RCPSIM_SP_STATUS, RCPSIM_SP_SET_SIGNAL(0));
}

bool rcpsim_task_yielded(const rcpsim_console_t *console, rcpsim_task_t *task)
{
    uint32_t status = rcpsim_console_peek(console, RCPSIM_SP_STATUS);
    bool yielded = (status & RCPSIM_SP_HALTED) && (status & RCPSIM_SP_SIGNAL(1));
    /* Boot code that yields clears signal 0. It has saved nothing, so the task starts as it would
     * have: afresh, or from the yield before. */
    if (yielded && (status & RCPSIM_SP_SIGNAL(0))) {
        task->flags = (task->flags | RCPSIM_TASK_YIELDED) & ~(uint32_t)RCPSIM_TASK_DP_WAIT;
    } else if (!yielded && (status & RCPSIM_SP_HALTED)) {
        task->flags &= ~(uint32_t)RCPSIM_TASK_YIELDED;
    }
    return yielded;
}
