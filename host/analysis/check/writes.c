/* What the microcode writes, against the buffers that its task declares. */
#include "host/analysis/check/groups.h"
#include "host/analysis/check/task.h"
#include "host/analysis/dlist/operands.h"

#include <rcpsim/util/array.h>

enum { CHECK_OVERRUN, CHECK_FIFO };

static const rcpsim_check_t catalogue[] = {
    [CHECK_OVERRUN] = {"task-overrun", RCPSIM_SEVERITY_ERROR,
                       "The microcode writes past the end of a buffer that the task declares",
                       "Make the buffer larger. A yield takes 0xC00 bytes in F3DEX, S2DEX and "
                       "their successors."},
    [CHECK_FIFO] = {"task-fifo", RCPSIM_SEVERITY_ERROR,
                    "The task's FIFO ends before it starts, or is too small for the microcode",
                    "For FIFO microcode, output_buff_size is the FIFO's end address, not its "
                    "size. `rcpsim fifo` finds a good size."},
};

typedef struct {
    task_buffer_t buffers[BUFFER_COUNT];
    uint32_t reached[BUFFER_LAST_WRITTEN + 1]; /* the end of the latest write to each */
    rcpsim_ucode_info_t ucode;
    bool fifo_checked, yield_overran;
    uint32_t short_yield, needed_yield;
} task_writes_t;

static void start_task(check_context_t *context)
{
    task_writes_t *writes = context->state;
    const rcpsim_task_t *task = context->task;
    task_buffers(task, writes->buffers);
    for (uint32_t kind = 0; kind <= BUFFER_LAST_WRITTEN; kind++) {
        writes->reached[kind] = UINT32_MAX;
    }
    writes->fifo_checked = task->type != RCPSIM_TASK_GRAPHICS;
    rcpsim_ucode_identify(context->console, task->ucode_data, task->ucode_data_size,
                          &writes->ucode);
    uint32_t needed = list_limits(writes->ucode.family, "").yield_bytes;
    if (!writes->fifo_checked && task->yield_data_ptr && task->yield_data_size < needed) {
        writes->short_yield = task->yield_data_size;
        writes->needed_yield = needed;
    }
}

/* Only its use tells FIFO microcode from the kinds that give these fields another meaning. */
static void check_fifo(check_context_t *context, const rcpsim_event_t *event)
{
    task_writes_t *writes = context->state;
    const rcpsim_task_t *task = context->task;
    uint32_t start = task->output_buff, end = task->output_buff_size;
    if (writes->fifo_checked || event->transfer.from_dmem ||
        (event->transfer.start != (end & ~7u) && (event->transfer.start != start || !end))) {
        return;
    }
    writes->fifo_checked = true;
    check_occurrence_t occurrence = {.check = CHECK_FIFO, .spoils = CHECK_SPOILS_STAGE};
    if (end <= start) {
        check_report(context, &occurrence,
                     "The task's output_buff_size, 0x%X, should be the FIFO's end address, but is "
                     "not above its output_buff, 0x%06X",
                     end, start);
    } else if (end - start < writes->ucode.least_fifo) {
        occurrence.key = 1;
        occurrence.milder = RCPSIM_SEVERITY_WARNING; /* small commands may still fit */
        occurrence.spoils = CHECK_SPOILS_OUTCOME;
        check_report(context, &occurrence,
                     "The task's FIFO has 0x%X bytes from output_buff to output_buff_size, but "
                     "this microcode is documented to need 0x%X",
                     end - start, writes->ucode.least_fifo);
    }
}

/* The buffer that a write from `address` on was meant for, or BUFFER_COUNT. */
static task_buffer_kind_t meant_buffer(const check_context_t *context, uint32_t address)
{
    const task_writes_t *writes = context->state;
    for (task_buffer_kind_t kind = 0; kind <= BUFFER_LAST_WRITTEN; kind++) {
        if (task_buffer_holds(&writes->buffers[kind], address)) {
            return kind;
        }
    }
    for (task_buffer_kind_t kind = 0; kind <= BUFFER_LAST_WRITTEN; kind++) {
        if (address == writes->reached[kind]) {
            return kind;
        }
    }
    bool yielding = rcpsim_console_peek(context->console, RCPSIM_SP_STATUS) & RCPSIM_SP_SIGNAL(0);
    uint32_t needed = list_limits(writes->ucode.family, "").yield_bytes;
    return yielding && address - context->task->yield_data_ptr < needed ? BUFFER_YIELD
                                                                        : BUFFER_COUNT;
}

static void check_write(check_context_t *context, const rcpsim_event_t *event)
{
    task_writes_t *writes = context->state;
    const rcpsim_dma_t *dma = &event->dma;
    uint32_t start = dma->rdram_address;
    uint32_t end = start + dma->rows * (dma->row_bytes + dma->skip) - dma->skip;
    task_buffer_kind_t kind = meant_buffer(context, start);
    if (kind == BUFFER_COUNT) {
        return;
    }
    const task_buffer_t *buffer = &writes->buffers[kind], *victim = NULL;
    writes->reached[kind] = end;
    for (task_buffer_kind_t other = BUFFER_LAST_WRITTEN + 1; other < BUFFER_COUNT; other++) {
        if (writes->buffers[other].size && writes->buffers[other].start - start < end - start) {
            victim = &writes->buffers[other];
        }
    }
    /* A FIFO's own bounds have a check of their own. */
    bool overruns = end > buffer->start + buffer->size &&
                    (kind != BUFFER_OUTPUT || context->task->type != RCPSIM_TASK_GRAPHICS);
    if (!overruns && !victim) {
        return;
    }
    rcpsim_site_t site = check_rsp_site(context, event->cycle, dma->pc);
    check_occurrence_t occurrence = {
        .check = CHECK_OVERRUN,
        .key = kind,
        .site = &site,
        .spoils = victim || kind == BUFFER_YIELD ? CHECK_SPOILS_STAGE : CHECK_SPOILS_NOTHING};
    if (overruns) {
        writes->yield_overran |= kind == BUFFER_YIELD;
        check_report(context, &occurrence,
                     "DMA writes 0x%06X-0x%06X, to 0x%X bytes past the end of the task's %s, which "
                     "has 0x%X bytes at 0x%06X",
                     start, end - 1, end - buffer->start - buffer->size, buffer->field,
                     buffer->size, buffer->start);
    } else {
        occurrence.key += BUFFER_COUNT;
        occurrence.advice = "Give each of the task's buffers its own memory.";
        check_report(context, &occurrence,
                     "DMA to the task's %s writes 0x%06X-0x%06X, over the start of its %s",
                     buffer->field, start, end - 1, victim->field);
    }
}

static void observe(check_context_t *context, const rcpsim_event_t *event)
{
    if (event->kind == RCPSIM_EVENT_TASK_START) {
        start_task(context);
    } else if (context->task && event->kind == RCPSIM_EVENT_RDP_TRANSFER) {
        check_fifo(context, event);
    } else if (context->task && event->dma.to_rdram) {
        check_write(context, event);
    }
}

static void finish(check_context_t *context, rcpsim_status_t status)
{
    (void)status;
    const task_writes_t *writes = context->state;
    if (writes->needed_yield && !writes->yield_overran) {
        check_occurrence_t occurrence = {
            .check = CHECK_OVERRUN, .key = UINT64_MAX, .milder = RCPSIM_SEVERITY_WARNING};
        check_report(context, &occurrence,
                     "The task's yield_data_size is 0x%X, but a yield would write 0x%X bytes",
                     writes->short_yield, writes->needed_yield);
    }
}

const check_group_t check_write_group = {
    .stage = CHECK_STAGE_RSP,
    .checks = catalogue,
    .check_count = COUNT_OF(catalogue),
    .state_size = sizeof(task_writes_t),
    .events = RCPSIM_EVENT_BIT(RCPSIM_EVENT_TASK_START) |
              RCPSIM_EVENT_BIT(RCPSIM_EVENT_RDP_TRANSFER) |
              RCPSIM_EVENT_BIT(RCPSIM_EVENT_DMA_QUEUED),
    .observe = observe,
    .finish = finish,
};
