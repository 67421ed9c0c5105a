#include "host/job/footprint.h"

#include "host/job/job.h"

#include <rcpsim/events.h>

enum { SET_OTHER_MODES = 0x2F, COPY_OR_FILL_BIT = 53, COLOR_WRITTEN = 1 };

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

static void observe(void *user, rcpsim_console_t *console, const rcpsim_event_t *event)
{
    (void)console;
    footprint_t *footprint = user;
    if (event->kind == RCPSIM_EVENT_DMA_BURST) {
        (event->dma.to_rdram ? footprint_write : footprint_read)(
            footprint, event->dma.rdram_address, event->dma.row_bytes);
    } else if (event->kind == RCPSIM_EVENT_RDP_FETCH && !event->fetch.from_dmem) {
        footprint_read(footprint, event->fetch.address, event->fetch.size);
    } else if (event->kind == RCPSIM_EVENT_RDP_SPAN) {
        observe_span(footprint, event);
    } else if (event->kind == RCPSIM_EVENT_RDP_COMMAND_START &&
               (event->command.words[0] >> 56 & 0x3F) == SET_OTHER_MODES) {
        footprint->only_writes_color = event->command.words[0] >> COPY_OR_FILL_BIT & 1;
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
    TRY(rcpsim_console_open(settings, &made->console, error));
    memory_copy_to_console(memory, made->console);
    rcpsim_console_set_rsp(made->console, &state->registers);
    uint32_t kinds =
        RCPSIM_EVENT_BIT(RCPSIM_EVENT_DMA_BURST) | RCPSIM_EVENT_BIT(RCPSIM_EVENT_RDP_FETCH) |
        RCPSIM_EVENT_BIT(RCPSIM_EVENT_RDP_SPAN) | RCPSIM_EVENT_BIT(RCPSIM_EVENT_RDP_COMMAND_START);
    TRY(rcpsim_console_observe(made->console, kinds, observe, made, error));
    const rcpsim_task_t *task = &state->task;
    TRY(rcpsim_task_start(made->console, task, error));

    /* The OS reads these itself. */
    footprint_read(made, physical_address(task->ucode_boot), task->ucode_boot_size);
    if (task->flags & RCPSIM_TASK_YIELDED) {
        footprint_read(made, physical_address(task->yield_data_ptr), RCPSIM_YIELD_BUFFER_SIZE);
    }
    rcpsim_console_run(made->console, cycle_limit);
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
