#include "host/job/footprint.h"

#include "host/job/job.h"
#include "host/job/script.h"
#include "rdp/command.h"

#include <rcpsim/rdp.h>

#include <zlib.h>

enum { COLOR_WRITTEN = 1 };

void footprint_read(footprint_t *footprint, uint32_t address, uint32_t size)
{
    region_add(&footprint->touched, address, size);
    uint64_t end = (uint64_t)address + size;
    for (uint32_t at = address / REGION_UNIT * REGION_UNIT; at < end && at < RCPSIM_RDRAM_SIZE;
         at += REGION_UNIT) {
        if (!region_has(&footprint->written, at)) {
            region_add(&footprint->needed, at, REGION_UNIT);
        }
    }
}

static void footprint_write(footprint_t *footprint, uint32_t address, uint32_t size)
{
    region_add(&footprint->touched, address, size);
    uint32_t first = round_up(address, REGION_UNIT);
    uint32_t end = (address + size) / REGION_UNIT * REGION_UNIT;
    if (first < end) {
        region_add(&footprint->written, first, end - first);
    }
}

static void observe_span(footprint_t *footprint, const rcpsim_event_t *event)
{
    bool replaced = event->span.written && footprint->only_writes_color;
    for (uint32_t i = 0; replaced && i < event->span.pixels; i++) {
        replaced = event->span.written[i] & COLOR_WRITTEN;
    }
    (replaced ? footprint_write : footprint_read)(footprint, event->span.address, event->span.size);
    footprint_read(footprint, event->span.depth_address, event->span.depth_size);
}

uint32_t hash_command(uint32_t hash, const rcpsim_event_t *event)
{
    return (uint32_t)crc32(hash, (const uint8_t *)event->command.words,
                           8 * event->command.word_count);
}

uint32_t task_unsent_bytes(const rcpsim_console_t *console, const rcpsim_task_t *task)
{
    rcpsim_report_t report;
    rcpsim_console_report(console, &report);
    uint32_t start = physical_address(task->output_buff);
    uint32_t noted_at = physical_address(task->output_buff_size);
    uint32_t size = rcpsim_console_read32(console, noted_at + 4);
    bool ended = report.status == RCPSIM_DONE && !rcpsim_task_yielded(console, &(rcpsim_task_t){0});
    return ended && task->type == RCPSIM_TASK_GRAPHICS && report.fifo.bytes == 0 && start &&
                   start < RCPSIM_RDRAM_SIZE && size <= RCPSIM_RDRAM_SIZE - start &&
                   size % 8 == 0 && rcpsim_console_read32(console, noted_at) == 0
               ? size
               : 0;
}

void task_send_commands(rcpsim_console_t *console, const rcpsim_task_t *task)
{
    uint32_t start = physical_address(task->output_buff);
    rcpsim_console_start_rdp(console, start, start + task_unsent_bytes(console, task));
}

/* The OS reads these itself. */
static void observe_task(footprint_t *footprint, const rcpsim_console_t *console)
{
    rcpsim_task_t task;
    rcpsim_task_read(console, RCPSIM_TASK_IN_DMEM, &task, NULL);
    footprint_read(footprint, physical_address(task.ucode_boot), task.ucode_boot_size);
    if (task.flags & RCPSIM_TASK_YIELDED) {
        footprint_read(footprint, task.yield_data_ptr, RCPSIM_YIELD_BUFFER_SIZE);
    }
}

static void observe(void *user, rcpsim_console_t *console, const rcpsim_event_t *event)
{
    footprint_t *footprint = user;
    if (event->kind == RCPSIM_EVENT_RDP_COMMAND_START) {
        footprint->command_hash = hash_command(footprint->command_hash, event);
    }
    if (event->kind == RCPSIM_EVENT_DMA_BURST) {
        (event->dma.to_rdram ? footprint_write : footprint_read)(
            footprint, event->dma.rdram_address, event->dma.row_bytes);
    } else if (event->kind == RCPSIM_EVENT_RDP_FETCH && !event->fetch.from_dmem) {
        footprint_read(footprint, event->fetch.address, event->fetch.size);
    } else if (event->kind == RCPSIM_EVENT_TASK_START) {
        observe_task(footprint, console);
    } else if (event->kind == RCPSIM_EVENT_RDP_SPAN) {
        observe_span(footprint, event);
    } else if (event->kind == RCPSIM_EVENT_RDP_COMMAND_START &&
               rdp_opcode(event->command.words[0]) == RDP_OP_SET_OTHER_MODES) {
        footprint->only_writes_color = rdp_get(event->command.words, RDP_CYCLE_TYPE) >= RCPSIM_COPY;
    }
}

rcpsim_result_t footprint_measure(const memory_t *memory, const capture_state_t *state,
                                  const rcpsim_settings_t *settings, uint64_t cycle_limit,
                                  footprint_t **footprint, rcpsim_error_t *error)
{
    footprint_t *made = *footprint = calloc(1, sizeof *made);
    if (!made) {
        return NO_MEMORY(error);
    }
    TRY(console_from_state(memory, state, settings, &made->console, error));
    rcpsim_event_mask_t kinds =
        RCPSIM_EVENT_BIT(RCPSIM_EVENT_DMA_BURST) | RCPSIM_EVENT_BIT(RCPSIM_EVENT_RDP_FETCH) |
        RCPSIM_EVENT_BIT(RCPSIM_EVENT_TASK_START) | RCPSIM_EVENT_BIT(RCPSIM_EVENT_RDP_SPAN) |
        RCPSIM_EVENT_BIT(RCPSIM_EVENT_RDP_COMMAND_START);
    TRY(rcpsim_console_observe(made->console, kinds, observe, made, error));
    const rcpsim_task_t *task = &state->task;
    if (state->script.count) {
        script_start(&state->script, made->console);
    } else {
        TRY(rcpsim_task_start(made->console, task, error));
    }
    rcpsim_console_run(made->console, cycle_limit);
    made->sent_by_cpu = task_unsent_bytes(made->console, task) &&
                        region_has(&made->written, physical_address(task->output_buff_size));
    if (made->sent_by_cpu) {
        task_send_commands(made->console, task);
        rcpsim_console_run(made->console, cycle_limit);
    }
    rcpsim_console_report(made->console, &made->report);
    return RCPSIM_OK;
}

void footprint_close(footprint_t *footprint)
{
    if (footprint) {
        rcpsim_console_close(footprint->console);
        free(footprint);
    }
}
