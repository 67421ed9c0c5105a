/* Passes the console's events to the parts that count. */
#include "host/analysis/profile/blocks.h"
#include "host/analysis/profile/commands.h"
#include "host/analysis/profile/drawing.h"
#include "host/analysis/profile/owners.h"
#include "host/analysis/profile/samples.h"
#include "host/analysis/profile/slices.h"
#include "host/analysis/profile/tables.h"

#include <rcpsim/rdp.h>
#include <rcpsim/util/try.h>

#include <stdlib.h>

struct rcpsim_profiler {
    rcpsim_console_t *console;
    const rcpsim_symbols_t *symbols;
    rcpsim_tracker_t *tracker;
    sites_t sites;
    blocks_t blocks;
    commands_t commands;
    drawing_costs_t drawing;
    owners_t owners;
    const char *owner; /* of the latest task or command */
    samples_t samples;
    slices_t slices;

    /* The latest stretch in which DMA brought code. */
    uint64_t code_start, code_end;
    uint64_t uncounted_cycles; /* the clock less the running total */

    bool finished, complete;
    tables_t tables;
    rcpsim_profile_t profile;
};

static bool brings_code(const rcpsim_dma_t *dma)
{
    return !dma->to_rdram && dma->memory_address >= RCPSIM_SP_MEMORY_SIZE;
}

static rcpsim_cause_t cause_of_wait(const rcpsim_profiler_t *profiler, const rcpsim_event_t *event)
{
    if (event->poll.waits_for != RCPSIM_WAITS_FOR_DMA) {
        return event->poll.waits_for == RCPSIM_WAITS_FOR_RDP ? RCPSIM_CAUSE_FIFO_WAIT
                                                             : RCPSIM_CAUSE_OTHER_WAIT;
    }
    uint64_t start = event->cycle - event->poll.cycles;
    bool loading = profiler->code_start <= start && start < profiler->code_end;
    return loading ? RCPSIM_CAUSE_OVERLAY_LOAD : RCPSIM_CAUSE_DMA_WAIT;
}

static void loop_waited(rcpsim_profiler_t *profiler, const rcpsim_event_t *event)
{
    rcpsim_cause_t cause = cause_of_wait(profiler, event);
    blocks_waited(&profiler->blocks, cause, event->poll.turn_length);
    owners_waited(&profiler->owners, event);
    if (profiler->slices.listener) {
        slices_waited(&profiler->slices, cause, event);
    }
}

static void code_moves(rcpsim_profiler_t *profiler, const rcpsim_event_t *event)
{
    blocks_unbind(&profiler->blocks);
    if (event->kind == RCPSIM_EVENT_DMA_START) {
        sites_note_load(&profiler->sites, &event->dma);
        if (event->cycle != profiler->code_end) {
            profiler->code_start = event->cycle;
        }
        profiler->code_end = UINT64_MAX;
    } else if (event->kind == RCPSIM_EVENT_DMA_END) {
        profiler->code_end = event->cycle;
    }
}

static void rdp_command_ends(rcpsim_profiler_t *profiler, const rcpsim_event_t *event)
{
    const rcpsim_list_command_t *producer = rcpsim_tracker_producer(profiler->tracker);
    commands_count_rdp(&profiler->commands, producer, event);
    owners_count_rdp(&profiler->owners, producer ? producer->owner : NULL, event);
    drawing_count(&profiler->drawing, rcpsim_console_rdp_state(profiler->console), producer, event);
}

static void observe_list(void *user, rcpsim_console_t *console, const rcpsim_event_t *event)
{
    (void)console;
    rcpsim_profiler_t *profiler = user;
    uint64_t total = event->cycle - profiler->uncounted_cycles;
    commands_add_boundary(&profiler->commands, event->list_command, total);
    if (event->list_command->owner != profiler->owner) {
        profiler->owner = event->list_command->owner;
        owners_enter(&profiler->owners, profiler->owner, false, total);
    }
}

static void task_starts(rcpsim_profiler_t *profiler)
{
    rcpsim_task_t task;
    rcpsim_task_read(profiler->console, RCPSIM_TASK_IN_DMEM, &task, NULL);
    uint64_t total = profiler->blocks.total.cycles;
    commands_add_boundary(&profiler->commands, NULL, total);
    profiler->owner = rcpsim_tracker_owner(profiler->tracker);
    owners_enter(&profiler->owners, profiler->owner, task.flags & RCPSIM_TASK_YIELDED, total);
}

static void frame_ends(rcpsim_profiler_t *profiler, const rcpsim_event_t *event)
{
    bool whole = event->frame.whole && event->frame.number > 1;
    drawing_end_frame(&profiler->drawing, event->frame.number, whole);
    commands_end_frame(&profiler->commands, whole);
}

static void observe_for_slices(void *user, rcpsim_console_t *console, const rcpsim_event_t *event)
{
    (void)console;
    rcpsim_profiler_t *profiler = user;
    slices_observe(&profiler->slices, profiler->tracker, event);
}

static void observe(void *user, rcpsim_console_t *console, const rcpsim_event_t *event)
{
    (void)console;
    rcpsim_profiler_t *profiler = user;
    switch (event->kind) {
    case RCPSIM_EVENT_BLOCKS: blocks_count(&profiler->blocks, event); break;
    case RCPSIM_EVENT_BLOCK_DEFINED: blocks_define(&profiler->blocks, event); break;
    case RCPSIM_EVENT_POLL: loop_waited(profiler, event); break;
    case RCPSIM_EVENT_TASK_START: task_starts(profiler); break;
    case RCPSIM_EVENT_FRAME: frame_ends(profiler, event); break;
    case RCPSIM_EVENT_CPU_SAMPLE:
    case RCPSIM_EVENT_CPU_WAIT: samples_add(&profiler->samples, profiler->symbols, event); break;
    case RCPSIM_EVENT_RSP_START:
        blocks_unbind(&profiler->blocks);
        profiler->uncounted_cycles = event->cycle - profiler->blocks.total.cycles;
        break;
    case RCPSIM_EVENT_DMA_START:
    case RCPSIM_EVENT_DMA_BURST:
    case RCPSIM_EVENT_DMA_END:
        if (brings_code(&event->dma)) {
            code_moves(profiler, event);
        }
        break;
    case RCPSIM_EVENT_RDP_COMMAND_END: rdp_command_ends(profiler, event); break;
    default: break;
    }
}

static rcpsim_result_t attach(rcpsim_profiler_t *profiler, const rcpsim_job_t *job,
                              const rcpsim_profiler_options_t *options, rcpsim_error_t *error)
{
    rcpsim_console_t *console = profiler->console;
    if (!sites_open(&profiler->sites, console) || !commands_open(&profiler->commands)) {
        return NO_MEMORY(error);
    }
    profiler->blocks.sites = &profiler->sites;
    profiler->blocks.commands = &profiler->commands;
    profiler->uncounted_cycles = rcpsim_console_cycle(console);
    profiler->symbols = options->symbols || !job ? options->symbols : rcpsim_job_symbols(job);
    profiler->slices = (slices_t){
        .listener = options->listener,
        .user = options->user,
        .rsp.start = rcpsim_console_cycle(console),
        .awake = !(rcpsim_console_peek(console, RCPSIM_SP_STATUS) & RCPSIM_SP_HALTED),
    };
    TRY(rcpsim_tracker_open(console, job, &options->tracker, &profiler->tracker, error));
    profiler->owner = rcpsim_tracker_owner(profiler->tracker);
    if (profiler->owner) {
        owners_enter(&profiler->owners, profiler->owner, false, 0);
    }
    rcpsim_event_mask_t kinds =
        RCPSIM_EVENT_BIT(RCPSIM_EVENT_BLOCK_DEFINED) | RCPSIM_EVENT_BIT(RCPSIM_EVENT_BLOCKS) |
        RCPSIM_EVENT_BIT(RCPSIM_EVENT_POLL) | RCPSIM_EVENT_BIT(RCPSIM_EVENT_RSP_START) |
        RCPSIM_EVENT_BIT(RCPSIM_EVENT_DMA_START) | RCPSIM_EVENT_BIT(RCPSIM_EVENT_DMA_BURST) |
        RCPSIM_EVENT_BIT(RCPSIM_EVENT_DMA_END) | RCPSIM_EVENT_BIT(RCPSIM_EVENT_RDP_COMMAND_END) |
        RCPSIM_EVENT_BIT(RCPSIM_EVENT_TASK_START) | RCPSIM_EVENT_BIT(RCPSIM_EVENT_FRAME) |
        RCPSIM_EVENT_BIT(RCPSIM_EVENT_CPU_SAMPLE) | RCPSIM_EVENT_BIT(RCPSIM_EVENT_CPU_WAIT);
    TRY(rcpsim_console_observe(console, kinds, observe, profiler, error));
    TRY(rcpsim_console_observe(console, RCPSIM_EVENT_BIT(RCPSIM_EVENT_LIST_COMMAND), observe_list,
                               profiler, error));
    return rcpsim_console_observe(console, options->listener ? slices_event_kinds() : 0,
                                  observe_for_slices, profiler, error);
}

static void detach(rcpsim_profiler_t *profiler)
{
    rcpsim_console_observe(profiler->console, 0, observe_list, profiler, NULL);
    rcpsim_console_observe(profiler->console, 0, observe_for_slices, profiler, NULL);
    rcpsim_console_observe(profiler->console, 0, observe, profiler, NULL);
}

rcpsim_result_t rcpsim_profiler_open(rcpsim_console_t *console, const rcpsim_job_t *job,
                                     const rcpsim_profiler_options_t *options,
                                     rcpsim_profiler_t **profiler, rcpsim_error_t *error)
{
    *profiler = NULL;
    rcpsim_profiler_t *opened = calloc(1, sizeof *opened);
    if (!opened) {
        return NO_MEMORY(error);
    }
    opened->console = console;
    rcpsim_result_t result =
        attach(opened, job, options ? options : &(rcpsim_profiler_options_t){0}, error);
    if (result != RCPSIM_OK) {
        rcpsim_profiler_close(opened);
        return result;
    }
    *profiler = opened;
    return RCPSIM_OK;
}

static bool make_profile(rcpsim_profiler_t *profiler)
{
    blocks_t *blocks = &profiler->blocks;
    commands_t *commands = &profiler->commands;
    tables_t *tables = &profiler->tables;
    commands_finish(commands, &blocks->calls, &blocks->total);
    blocks_share_out(blocks);
    if (profiler->sites.out_of_memory || commands->out_of_memory || commands->lists.out_of_memory ||
        !tables_list(tables, &profiler->sites, &blocks->calls, profiler->symbols) ||
        !tables_sum(tables)) {
        return false;
    }
    rcpsim_profile_t *profile = &profiler->profile;
    *profile = (rcpsim_profile_t){
        .instructions = tables->instructions,
        .instruction_count = tables->instruction_count,
        .functions = tables->functions,
        .function_count = tables->function_count,
        .overlays = tables->overlays,
        .overlay_count = tables->overlay_count,
        .lines = tables->lines,
        .line_count = tables->line_count,
        .commands = commands->rows,
        .command_count = commands->count,
        .lists = commands->lists.rows,
        .list_count = commands->lists.count,
        .rdp_commands = commands->rdp,
        .rdp_command_count = commands->rdp_count,
        .calls = blocks->calls.items,
        .call_count = blocks->calls.count,
        .cpu_functions = profiler->samples.rows,
        .cpu_function_count = profiler->samples.count,
    };
    for (uint32_t index = 0; index < tables->overlay_count; index++) {
        cost_add(&profile->total, &tables->overlays[index].cost);
    }
    rcpsim_tracker_summary(profiler->tracker, &profile->tracker);
    owners_finish(&profiler->owners, profile);
    return drawing_finish(&profiler->drawing, profile) && !profiler->samples.out_of_memory;
}

rcpsim_result_t rcpsim_profiler_finish(rcpsim_profiler_t *profiler,
                                       const rcpsim_profile_t **profile, rcpsim_error_t *error)
{
    if (!profiler->finished) {
        profiler->finished = true;
        detach(profiler);
        if (profiler->slices.listener) {
            slices_finish(&profiler->slices, rcpsim_console_cycle(profiler->console));
        }
        profiler->complete = make_profile(profiler);
    }
    *profile = profiler->complete ? &profiler->profile : NULL;
    return profiler->complete ? RCPSIM_OK : NO_MEMORY(error);
}

const rcpsim_profile_primitive_t *rcpsim_profiler_primitive(const rcpsim_profiler_t *profiler)
{
    return profiler->drawing.latest.name ? &profiler->drawing.latest : NULL;
}

const rcpsim_tracker_t *rcpsim_profiler_tracker(const rcpsim_profiler_t *profiler)
{
    return profiler->tracker;
}

void rcpsim_profiler_close(rcpsim_profiler_t *profiler)
{
    if (profiler) {
        detach(profiler);
        rcpsim_tracker_close(profiler->tracker);
        tables_free(&profiler->tables);
        commands_close(&profiler->commands);
        samples_free(&profiler->samples);
        drawing_free(&profiler->drawing);
        blocks_free(&profiler->blocks);
        sites_close(&profiler->sites);
        free(profiler);
    }
}
