/* Checks on the OSTask, as each one starts. */
#include "host/analysis/check/groups.h"

#include <rcpsim/util/array.h>

enum { CHECK_ALIGNMENT, CHECK_OVERLAP, CHECK_RANGE };

static const rcpsim_check_t catalogue[] = {
    [CHECK_ALIGNMENT] = {"task-alignment", RCPSIM_SEVERITY_ERROR,
                         "A pointer in the OSTask is not aligned",
                         "Align code, data and lists to 8 bytes, and the buffers that the RSP "
                         "writes to 16."},
    [CHECK_OVERLAP] = {"task-overlap", RCPSIM_SEVERITY_ERROR,
                       "A buffer that the task writes overlaps another of its buffers",
                       "Give each its own memory. For FIFO microcode, output_buff_size is the "
                       "address of the FIFO's end."},
    [CHECK_RANGE] = {"task-range", RCPSIM_SEVERITY_ERROR, "A buffer of the task is outside RDRAM",
                     "Pass physical, KSEG0 or KSEG1 addresses, never segmented ones."},
};

enum { FIFO, YIELD, STACK, BOOT, TEXT, DATA, LIST, BUFFER_COUNT, LAST_WRITTEN = STACK };

typedef struct {
    const char *field;
    uint32_t start, size; /* size 0 if the task has none */
} buffer_t;

static void list_buffers(const rcpsim_task_t *task, buffer_t buffers[BUFFER_COUNT])
{
    bool has_fifo = task->type == RCPSIM_TASK_GRAPHICS && task->output_buff &&
                    task->output_buff_size > task->output_buff;
    /* A resumed task's data is its yield buffer. */
    bool resumed = task->flags & RCPSIM_TASK_YIELDED;
    buffers[FIFO] = (buffer_t){"output_buff", task->output_buff,
                               has_fifo ? task->output_buff_size - task->output_buff : 0};
    buffers[YIELD] = (buffer_t){"yield_data_ptr", task->yield_data_ptr,
                                task->yield_data_ptr ? task->yield_data_size : 0};
    buffers[STACK] =
        (buffer_t){"dram_stack", task->dram_stack, task->dram_stack ? task->dram_stack_size : 0};
    buffers[BOOT] = (buffer_t){"ucode_boot", task->ucode_boot & 0x1FFFFFFF, task->ucode_boot_size};
    buffers[TEXT] = (buffer_t){"ucode", task->ucode, task->ucode_size};
    buffers[DATA] = (buffer_t){"ucode_data", task->ucode_data, resumed ? 0 : task->ucode_data_size};
    buffers[LIST] = (buffer_t){"data_ptr", task->data_ptr, task->data_ptr ? 8 : 0};
}

static void check_alignment(check_context_t *context, uint64_t key, const char *field,
                            uint32_t address, bool written)
{
    check_occurrence_t occurrence = {.check = CHECK_ALIGNMENT, .key = key};
    if (address % 8) {
        check_report(context, &occurrence,
                     "The task's %s, 0x%06X, is not 8-byte aligned, so DMA uses 0x%06X", field,
                     address, address & ~7u);
    } else if (written && address % 16) {
        occurrence.milder = RCPSIM_SEVERITY_WARNING;
        occurrence.key = ~key;
        check_report(context, &occurrence,
                     "The task's %s, 0x%06X, is not 16-byte aligned, so the buffer shares a line "
                     "of the CPU's cache with its neighbour",
                     field, address);
    }
}

static void check_overlap(check_context_t *context, const buffer_t *buffers, uint32_t written,
                          uint32_t other)
{
    const buffer_t *a = &buffers[written], *b = &buffers[other];
    if (!b->size || (a->start - b->start >= b->size && b->start - a->start >= a->size)) {
        return;
    }
    /* Not all microcode uses a stack, and the sizes given for text and data are often round
     * numbers that take in what follows them. */
    bool only_tail = (other == TEXT || other == DATA) && a->start > b->start;
    check_occurrence_t occurrence = {.check = CHECK_OVERLAP, .key = written * BUFFER_COUNT + other};
    if (written == STACK || other == STACK || only_tail) {
        occurrence.milder = RCPSIM_SEVERITY_WARNING;
    }
    check_report(context, &occurrence, "The task's %s (0x%06X-0x%06X) overlaps its %s (0x%06X%s)",
                 a->field, a->start, a->start + a->size - 1, b->field, b->start,
                 other == LIST ? "" : " on");
}

static void observe(check_context_t *context, const rcpsim_event_t *event)
{
    (void)event;
    buffer_t buffers[BUFFER_COUNT];
    list_buffers(context->task, buffers);
    for (uint32_t i = 0; i < BUFFER_COUNT; i++) {
        const buffer_t *buffer = &buffers[i];
        if (!buffer->size) {
            continue;
        }
        check_alignment(context, i, buffer->field, buffer->start, i <= LAST_WRITTEN);
        if ((uint64_t)buffer->start + buffer->size > RCPSIM_RDRAM_SIZE) {
            check_occurrence_t occurrence = {.check = CHECK_RANGE, .key = i};
            check_report(context, &occurrence,
                         "The task's %s, 0x%X bytes at 0x%06X, goes past the end of RDRAM",
                         buffer->field, buffer->size, buffer->start);
        }
        for (uint32_t other = i + 1; i <= LAST_WRITTEN && other < BUFFER_COUNT; other++) {
            check_overlap(context, buffers, i, other);
        }
    }
    if (buffers[FIFO].size) {
        check_alignment(context, BUFFER_COUNT, "output_buff_size", context->task->output_buff_size,
                        true);
    }
}

const check_group_t check_task_group = {
    .checks = catalogue,
    .check_count = COUNT_OF(catalogue),
    .events = RCPSIM_EVENT_BIT(RCPSIM_EVENT_TASK_START),
    .observe = observe,
};
