/* FIFO mistakes that this run's timing forgave. Microcode cannot know that DMA has ended, or that
 * the RDP has fetched a command, without reading a register. So a step taken with no such read
 * since is safe only by luck. */
#include "host/analysis/check/rdp/groups.h"

#include <rcpsim/util/array.h>

#define BIT(index) (1u << (index))
#define DMA_PROGRESS (BIT(RCPSIM_SP_STATUS) | BIT(RCPSIM_SP_DMA_FULL) | BIT(RCPSIM_SP_DMA_BUSY))
#define RDP_PROGRESS (BIT(RCPSIM_DPC_CURRENT) | BIT(RCPSIM_DPC_STATUS))

static const rcpsim_check_t checks[] = {
    {"fifo-unguarded", RCPSIM_SEVERITY_WARNING,
     "Commands handed over or replaced with no wait, though in time in this run",
     "Wait for DMA_BUSY to clear before writing DPC_END, and for DPC_CURRENT to pass commands "
     "before replacing them."},
};

typedef struct {
    check_range_t range;
    rcpsim_site_t site;
} unwatched_t;

typedef struct {
    unwatched_t sent;   /* by the latest transfer, while nothing has asked whether it is over */
    unwatched_t handed; /* to the RDP, since its progress was last read */
    uint32_t writer_pc; /* of the latest write to a register */
    bool host_wrote;
} guards_t;

static bool uses_xbus(const check_context_t *context)
{
    return rcpsim_console_peek(context->console, RCPSIM_DPC_STATUS) & RCPSIM_DPC_XBUS;
}

static void transfer_queued(check_context_t *context, const rcpsim_event_t *event)
{
    guards_t *guards = context->state;
    const rcpsim_dma_t *dma = &event->dma;
    if (!dma->to_rdram || uses_xbus(context)) {
        return;
    }
    guards->sent = (unwatched_t){{dma->rdram_address, dma->rdram_address + dma->row_bytes},
                                 check_rsp_site(context, event->cycle, dma->pc)};
    /* If the RDP is not yet past them, fifo-overwrite has the word. */
    uint32_t current = rcpsim_console_peek(context->console, RCPSIM_DPC_CURRENT);
    if (check_ranges_overlap(guards->sent.range, guards->handed.range) &&
        (current >= guards->sent.range.end || current == guards->handed.range.end)) {
        check_occurrence_t occurrence = {.key = check_code_key(&guards->sent.site),
                                         .site = &guards->sent.site,
                                         .earlier_event = "DPC_END last written",
                                         .earlier = &guards->handed.site};
        check_report(context, &occurrence,
                     "DMA replaces commands at 0x%06X, and nothing has read DPC_CURRENT since they "
                     "were handed over: a slower RDP would not have fetched them",
                     dma->rdram_address);
    }
}

static void end_written(check_context_t *context, const rcpsim_event_t *event)
{
    guards_t *guards = context->state;
    check_range_t handed = {event->transfer.start, event->transfer.end};
    rcpsim_site_t site = check_rsp_site(context, event->cycle, guards->writer_pc);
    if (check_ranges_overlap(handed, guards->sent.range) &&
        !rcpsim_console_peek(context->console, RCPSIM_SP_DMA_BUSY)) {
        check_occurrence_t occurrence = {.key = check_code_key(&site),
                                         .site = &site,
                                         .earlier_event = "transfer queued",
                                         .earlier = &guards->sent.site};
        check_report(context, &occurrence,
                     "DPC_END hands over 0x%06X-0x%06X, and nothing has waited for the transfer "
                     "that writes there: a slower DMA would be too late",
                     handed.start, handed.end);
    }
    check_range_t *earlier = &guards->handed.range;
    if (earlier->start < earlier->end && earlier->end == handed.start) {
        handed.start = earlier->start;
    }
    guards->handed = (unwatched_t){handed, site};
}

static void observe(check_context_t *context, const rcpsim_event_t *event)
{
    guards_t *guards = context->state;
    if (event->kind == RCPSIM_EVENT_RSP_START) {
        guards->sent.range = guards->handed.range = (check_range_t){0};
    } else if (event->kind == RCPSIM_EVENT_DMA_QUEUED) {
        transfer_queued(context, event);
    } else if (event->kind == RCPSIM_EVENT_REGISTER_WRITE) {
        guards->writer_pc = event->access.pc;
        guards->host_wrote = event->access.by_host;
    } else if (event->kind == RCPSIM_EVENT_RDP_TRANSFER) {
        if (!guards->host_wrote && !event->transfer.from_dmem) {
            end_written(context, event);
        }
    } else if (BIT(event->access.index) & DMA_PROGRESS) {
        guards->sent.range = (check_range_t){0};
    } else if (BIT(event->access.index) & RDP_PROGRESS) {
        guards->handed.range = (check_range_t){0};
    }
}

const check_group_t check_guard_group = {
    .stage = CHECK_STAGE_RSP,
    .checks = checks,
    .check_count = COUNT_OF(checks),
    .state_size = sizeof(guards_t),
    .events = RCPSIM_EVENT_BIT(RCPSIM_EVENT_RSP_START) | RCPSIM_EVENT_BIT(RCPSIM_EVENT_DMA_QUEUED) |
              RCPSIM_EVENT_BIT(RCPSIM_EVENT_REGISTER_READ) |
              RCPSIM_EVENT_BIT(RCPSIM_EVENT_REGISTER_WRITE) |
              RCPSIM_EVENT_BIT(RCPSIM_EVENT_RDP_TRANSFER),
    .observe = observe,
};
