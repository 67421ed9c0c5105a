/* Checks on the OSTask, as each one starts. */
#include "host/analysis/check/task.h"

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

/* Few frames have commands enough to go further than this into a FIFO. */
#define USUAL_FIFO_REACH 0x40000u

void task_buffers(const rcpsim_task_t *task, task_buffer_t buffers[BUFFER_COUNT])
{
    uint32_t output_size = task->output_buff_size;
    if (task->type == RCPSIM_TASK_GRAPHICS) {
        output_size = output_size > task->output_buff ? output_size - task->output_buff : 0;
    } else if (output_size >= task->output_buff) {
        output_size = 0; /* it may as well be an address */
    }
    /* A resumed task's data is its yield buffer. */
    bool resumed = task->flags & RCPSIM_TASK_YIELDED;
    buffers[BUFFER_OUTPUT] =
        (task_buffer_t){"output_buff", task->output_buff, task->output_buff ? output_size : 0};
    buffers[BUFFER_YIELD] = (task_buffer_t){"yield_data_ptr", task->yield_data_ptr,
                                            task->yield_data_ptr ? task->yield_data_size : 0};
    buffers[BUFFER_STACK] = (task_buffer_t){"dram_stack", task->dram_stack,
                                            task->dram_stack ? task->dram_stack_size : 0};
    buffers[BUFFER_BOOT] =
        (task_buffer_t){"ucode_boot", task->ucode_boot & 0x1FFFFFFF, task->ucode_boot_size};
    buffers[BUFFER_TEXT] = (task_buffer_t){"ucode", task->ucode, task->ucode_size};
    buffers[BUFFER_DATA] =
        (task_buffer_t){"ucode_data", task->ucode_data, resumed ? 0 : task->ucode_data_size};
    buffers[BUFFER_LIST] = (task_buffer_t){"data_ptr", task->data_ptr, task->data_ptr ? 8 : 0};
}

static void check_alignment(check_context_t *context, uint64_t key, const char *field,
                            uint32_t address, bool written)
{
    check_occurrence_t occurrence = {.check = CHECK_ALIGNMENT, .key = key};
    if (address % 8) {
        /* A FIFO's end that is rounded down only leaves a few bytes unused. */
        occurrence.milder = key == BUFFER_COUNT ? RCPSIM_SEVERITY_WARNING : RCPSIM_SEVERITY_OFF;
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

/* One mistaken size takes in several buffers, so only the lowest is named. */
static void check_overlap(check_context_t *context, const task_buffer_t *buffers,
                          task_buffer_kind_t written)
{
    const task_buffer_t *a = &buffers[written];
    check_occurrence_t occurrence = {.check = CHECK_OVERLAP, .key = written};
    task_buffer_kind_t worst = BUFFER_COUNT;
    for (task_buffer_kind_t other = written + 1; other < BUFFER_COUNT; other++) {
        const task_buffer_t *b = &buffers[other];
        if (!b->size || (!task_buffer_holds(a, b->start) && !task_buffer_holds(b, a->start))) {
            continue;
        }
        /* Not all microcode uses a stack, and the sizes given for text and data are often round
         * numbers that take in what follows them. */
        bool only_tail = (other == BUFFER_TEXT || other == BUFFER_DATA) && a->start > b->start;
        bool mild = written == BUFFER_STACK || other == BUFFER_STACK || only_tail ||
                    b->start > a->start + USUAL_FIFO_REACH;
        bool was_mild = occurrence.milder;
        if (worst == BUFFER_COUNT || (mild == was_mild ? b->start < buffers[worst].start : !mild)) {
            worst = other;
            occurrence.milder = mild ? RCPSIM_SEVERITY_WARNING : RCPSIM_SEVERITY_OFF;
            occurrence.spoils = mild ? CHECK_SPOILS_NOTHING : CHECK_SPOILS_TASK;
        }
    }
    if (worst != BUFFER_COUNT) {
        occurrence.key += BUFFER_COUNT * worst;
        check_report(context, &occurrence,
                     "The task's %s (0x%06X-0x%06X) overlaps its %s (0x%06X%s)", a->field, a->start,
                     a->start + a->size - 1, buffers[worst].field, buffers[worst].start,
                     worst == BUFFER_LIST ? "" : " on");
    }
}

static void observe(check_context_t *context, const rcpsim_event_t *event)
{
    (void)event;
    task_buffer_t buffers[BUFFER_COUNT];
    task_buffers(context->task, buffers);
    for (uint32_t i = 0; i < BUFFER_COUNT; i++) {
        const task_buffer_t *buffer = &buffers[i];
        if (!buffer->size) {
            continue;
        }
        check_alignment(context, i, buffer->field, buffer->start, i <= BUFFER_LAST_WRITTEN);
        if ((uint64_t)buffer->start + buffer->size > RCPSIM_RDRAM_SIZE) {
            check_occurrence_t occurrence = {
                .check = CHECK_RANGE, .key = i, .spoils = CHECK_SPOILS_TASK};
            check_report(context, &occurrence,
                         "The task's %s, 0x%X bytes at 0x%06X, goes past the end of RDRAM",
                         buffer->field, buffer->size, buffer->start);
        }
        if (i <= BUFFER_LAST_WRITTEN) {
            check_overlap(context, buffers, i);
        }
    }
    if (buffers[BUFFER_OUTPUT].size && context->task->type == RCPSIM_TASK_GRAPHICS) {
        check_alignment(context, BUFFER_COUNT, "output_buff_size", context->task->output_buff_size,
                        true);
    }
}

const check_group_t check_task_group = {
    .stage = CHECK_STAGE_TASK,
    .checks = catalogue,
    .check_count = COUNT_OF(catalogue),
    .events = RCPSIM_EVENT_BIT(RCPSIM_EVENT_TASK_START),
    .observe = observe,
};
