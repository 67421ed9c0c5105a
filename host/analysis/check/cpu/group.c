/* Checks on how a ROM's CPU shares memory with the chips, and on its crashes. */
#include "host/analysis/check/cpu/state.h"
#include "host/analysis/check/groups.h"

#include <rcpsim/util/array.h>

static const rcpsim_check_t catalogue[] = {
    [CHECK_CACHE_DIRTY] = {"cache-dirty", RCPSIM_SEVERITY_ERROR,
                           "A chip reads memory whose new bytes are still in the CPU's cache",
                           "Write the data back before handing it over (osWritebackDCache, "
                           "data_cache_hit_writeback), or store through an uncached address."},
    [CHECK_CPU_REWRITE] = {"cpu-rewrite", RCPSIM_SEVERITY_ERROR,
                           "The CPU changes a list, matrix or texture that a chip has yet to read",
                           "Keep a copy for each frame in flight, or wait for the chip: for the "
                           "task's end, and with textures for the RDP's full sync."},
    [CHECK_CACHE_STALE] = {"cache-stale", RCPSIM_SEVERITY_ERROR,
                           "The CPU reads old bytes from its cache after a chip has replaced them",
                           "Invalidate the buffer before the chip writes it (osInvalDCache, "
                           "data_cache_hit_invalidate), and give it whole 16-byte lines."},
    [CHECK_CACHE_OVERWRITE] = {"cache-overwrite", RCPSIM_SEVERITY_WARNING,
                               "A line leaves the CPU's cache and undoes what a chip wrote",
                               "Invalidate the buffer before the chip writes it, and give it whole "
                               "16-byte lines that no other variable shares."},
    [CHECK_CPU_EXCEPTION] = {"cpu-exception", RCPSIM_SEVERITY_ERROR, "The CPU crashes",
                             "Give the program's ELF file beside the ROM for names. If the program "
                             "recovers from this, accept it and the run goes on."},
    [CHECK_CPU_ASSERT] = {"cpu-assert", RCPSIM_SEVERITY_ERROR,
                          "The program stops on one of its own assertions",
                          "--log FILE keeps all that the program printed."},
};

static void start(check_context_t *context)
{
    cpu_checks_t *checks = context->state;
    checks->rdram = rcpsim_console_rdram(context->console);
    checks->reads.task_cycle = checks->reads.list_cycle = NEVER_HANDED_OVER;
    checks->reads.graphics[0].cycle = checks->reads.graphics[1].cycle = NEVER_HANDED_OVER;
    checks->reads.suspects.context = context;
}

static void take_span(check_context_t *context, const rcpsim_event_t *event)
{
    if (!event->span.written) {
        reads_by_rdp(context, event);
        return;
    }
    stale_note_write(context, event, rdram_range(event->span.address, event->span.size), "the RDP");
    stale_note_write(context, event, rdram_range(event->span.depth_address, event->span.depth_size),
                     "the RDP");
}

static void take_device(check_context_t *context, const rcpsim_event_t *event)
{
    static const char *const names[] = {[RCPSIM_DEVICE_AI] = "the AI's DMA",
                                        [RCPSIM_DEVICE_PI] = "the PI's DMA",
                                        [RCPSIM_DEVICE_SI] = "the SI's DMA",
                                        [RCPSIM_DEVICE_MI] = "MI's repeated store"};
    const char *name = names[event->device.which];
    if (event->device.to_rdram) {
        stale_note_write(context, event, rdram_range(event->device.address, event->device.size),
                         name);
    } else {
        reads_by_device(context, event, name);
    }
}

static void observe(check_context_t *context, const rcpsim_event_t *event)
{
    cpu_checks_t *checks = context->state;
    switch (event->kind) {
    case RCPSIM_EVENT_RDP_SPAN: take_span(context, event); break;
    case RCPSIM_EVENT_RDP_COMMAND_START:
        checks->rdp_command = check_rdp_site(context, event);
        break;
    case RCPSIM_EVENT_RDP_FETCH: reads_by_rdp(context, event); break;
    case RCPSIM_EVENT_LIST_COMMAND: reads_list_command(context, event->list_command); break;
    case RCPSIM_EVENT_DEVICE_DMA: take_device(context, event); break;
    case RCPSIM_EVENT_DMA_BURST:
        if (event->dma.to_rdram) {
            stale_note_write(context, event,
                             rdram_range(event->dma.rdram_address, event->dma.row_bytes),
                             "the RSP's DMA");
        } else {
            reads_by_dma(context, event);
        }
        break;
    case RCPSIM_EVENT_CPU_WRITE:
        stale_check_write_back(context, event);
        reads_note_write(context, event);
        break;
    case RCPSIM_EVENT_CPU_LINE_READ: stale_check_load(context, event); break;
    case RCPSIM_EVENT_CPU_EXCEPTION: crashes_take_exception(context, event); break;
    case RCPSIM_EVENT_LOG: crashes_read_log(context, event); break;
    case RCPSIM_EVENT_CPU_SAMPLE:
    case RCPSIM_EVENT_CPU_WAIT: crashes_settle(context, event->cycle); break;
    default: reads_follow_hand_over(context, event); break;
    }
}

static void finish(check_context_t *context, rcpsim_status_t status)
{
    (void)status;
    crashes_settle(context, UINT64_MAX);
}

#define BIT(kind) RCPSIM_EVENT_BIT(RCPSIM_EVENT_##kind)

const check_group_t check_cpu_group = {
    .stage = CHECK_STAGE_CPU,
    .needs_rom = true,
    .checks = catalogue,
    .check_count = COUNT_OF(catalogue),
    .state_size = sizeof(cpu_checks_t),
    .events = BIT(RDP_SPAN) | BIT(RDP_COMMAND_START) | BIT(RDP_FETCH) | BIT(LIST_COMMAND) |
              BIT(DEVICE_DMA) | BIT(DMA_QUEUED) | BIT(DMA_BURST) | BIT(CPU_WRITE) |
              BIT(CPU_LINE_READ) | BIT(CPU_EXCEPTION) | BIT(LOG) | BIT(CPU_SAMPLE) | BIT(CPU_WAIT) |
              BIT(TASK_START) | BIT(REGISTER_WRITE) | BIT(RDP_TRANSFER),
    .start = start,
    .observe = observe,
    .finish = finish,
};
