/* Checks on how commands are handed to the RDP. */
#include "host/analysis/check/rdp/groups.h"

#include "rdp/command.h"

#include <rcpsim/util/array.h>

#define DPC_ADDRESS_MASK 0xfffff8u
#define DMA_QUEUE_LENGTH 2u
#define DMEM_WORDS (RCPSIM_SP_MEMORY_SIZE / 4)

enum {
    FIFO_OVERWRITE,
    FIFO_BOUNDS,
    FIFO_END_EARLY,
    FIFO_END_BACKWARDS,
    FIFO_START_IGNORED,
    FIFO_PARTIAL_COMMAND,
    FIFO_DURING_FULL_SYNC,
    FIFO_FROZEN,
};

static const rcpsim_check_t checks[] = {
    [FIFO_OVERWRITE] = {"fifo-overwrite", RCPSIM_SEVERITY_ERROR,
                        "Commands replaced before the RDP fetched them",
                        "Wait until DPC_CURRENT has passed the bytes before writing them again."},
    [FIFO_BOUNDS] = {"fifo-bounds", RCPSIM_SEVERITY_ERROR,
                     "Commands written or handed over outside the task's FIFO",
                     "Go back to the FIFO's start when a batch would not fit before its end."},
    [FIFO_END_EARLY] = {"fifo-end-early", RCPSIM_SEVERITY_ERROR,
                        "DPC_END moved over commands that DMA had not yet delivered",
                        "Wait for DMA_BUSY to clear before writing DPC_END."},
    [FIFO_END_BACKWARDS] = {"fifo-end-backwards", RCPSIM_SEVERITY_ERROR,
                            "DPC_END set below the start of its transfer, or moved back",
                            "Write DPC_START first when going back to the start of a buffer."},
    [FIFO_START_IGNORED] = {"fifo-start-ignored", RCPSIM_SEVERITY_ERROR,
                            "A write to DPC_START while an earlier one still waits",
                            "Wait for START_VALID (bit 10 of DPC_STATUS) to clear."},
    [FIFO_PARTIAL_COMMAND] = {"fifo-partial-command", RCPSIM_SEVERITY_ERROR,
                              "The RDP left holding part of a command",
                              "Send every word: the RDP would take the next task's as the rest."},
    [FIFO_DURING_FULL_SYNC] = {"fifo-during-full-sync", RCPSIM_SEVERITY_WARNING,
                               "A new transfer begun before a full sync has finished",
                               "After SYNC_FULL, wait for PIPE_BUSY to clear before DPC_START."},
    [FIFO_FROZEN] = {"fifo-frozen", RCPSIM_SEVERITY_ERROR, "A freeze that is never lifted",
                     "Clear the freeze by writing 4 to DPC_STATUS."},
};

typedef struct {
    rcpsim_dma_t dma;
    rcpsim_site_t site;
    uint32_t landed_bytes;
    bool reported;
} queued_dma_t;

typedef struct {
    queued_dma_t queue[DMA_QUEUE_LENGTH]; /* the oldest first */
    uint32_t queued;

    rcpsim_site_t writer_site; /* of the write to DPC_END under way */
    rcpsim_site_t start_site, end_site, freeze_site, restart_site, full_sync_site;
    check_range_t last_written; /* by the latest transfer to RDRAM */
    uint32_t running_end;       /* of the transfer under way, while another waits behind it */
    bool uses_task_fifo;        /* DPC_START has pointed into it */
    uint64_t fetched_bytes;     /* these three count from the first command seen */
    uint64_t executed_bytes, bytes_before_restart;
    uint64_t full_sync_end;
    uint32_t handed_dmem[DMEM_WORDS]; /* as it was when DPC_END moved over it */
} fifo_check_t;

static uint32_t peek(const check_context_t *context, rcpsim_register_t index)
{
    return rcpsim_console_peek(context->console, index);
}

/* An occurrence that folds by instruction. After most, the RDP runs commands that nobody meant. */
static check_occurrence_t at(uint32_t check, const rcpsim_site_t *site, const char *earlier_event,
                             const rcpsim_site_t *earlier)
{
    return (check_occurrence_t){.check = check,
                                .key = check_code_key(site),
                                .site = site,
                                .earlier_event = earlier_event,
                                .earlier = earlier,
                                .spoils = check == FIFO_DURING_FULL_SYNC ? CHECK_SPOILS_NOTHING
                                                                         : CHECK_SPOILS_TASK};
}

/* What the RDP has been given and has not fetched: the transfer under way and the waiting one. */
static void find_unfetched(const check_context_t *context, check_range_t ranges[2])
{
    const fifo_check_t *fifo = context->state;
    bool waiting = peek(context, RCPSIM_DPC_STATUS) & RCPSIM_DPC_END_VALID;
    uint32_t end = peek(context, RCPSIM_DPC_END);
    ranges[0] =
        (check_range_t){peek(context, RCPSIM_DPC_CURRENT), waiting ? fifo->running_end : end};
    ranges[1] = (check_range_t){waiting ? peek(context, RCPSIM_DPC_START) : end, end};
}

static bool will_write(const queued_dma_t *transfer, check_range_t range)
{
    const rcpsim_dma_t *dma = &transfer->dma;
    for (uint32_t row = 0; dma->to_rdram && row < dma->rows; row++) {
        uint32_t start = dma->rdram_address + row * (dma->row_bytes + dma->skip);
        uint32_t before = row * dma->row_bytes;
        uint32_t landed = transfer->landed_bytes > before ? transfer->landed_bytes - before : 0;
        if (check_ranges_overlap((check_range_t){start + landed, start + dma->row_bytes}, range)) {
            return true;
        }
    }
    return false;
}

static void dma_queued(check_context_t *context, const rcpsim_event_t *event)
{
    fifo_check_t *fifo = context->state;
    const rcpsim_dma_t *dma = &event->dma;
    /* A third transfer takes the place of the one that waits. */
    fifo->queued += fifo->queued < DMA_QUEUE_LENGTH;
    queued_dma_t *transfer = &fifo->queue[fifo->queued - 1];
    transfer->dma = *dma;
    transfer->landed_bytes = 0;
    transfer->reported = false;
    transfer->site = check_rsp_site(context, event->cycle, dma->pc);
    if (!dma->to_rdram) {
        return;
    }

    check_range_t buffer = check_task_fifo(context);
    check_range_t written = {dma->rdram_address, dma->rdram_address + dma->row_bytes * dma->rows +
                                                     dma->skip * (dma->rows - 1)};
    fifo->last_written = written;
    if (fifo->uses_task_fifo && will_write(transfer, buffer) &&
        (written.start < buffer.start || written.end > buffer.end)) {
        check_occurrence_t occurrence = at(FIFO_BOUNDS, &transfer->site, NULL, NULL);
        check_report(context, &occurrence,
                     "DMA writes 0x%06X-0x%06X, partly outside the FIFO at 0x%06X-0x%06X",
                     written.start, written.end, buffer.start, buffer.end);
    }
}

static void dma_burst(check_context_t *context, const rcpsim_dma_t *burst)
{
    fifo_check_t *fifo = context->state;
    queued_dma_t *transfer = &fifo->queue[0];
    transfer->landed_bytes += burst->row_bytes;
    if (!burst->to_rdram || !fifo->queued || transfer->reported ||
        peek(context, RCPSIM_DPC_STATUS) & RCPSIM_DPC_XBUS) {
        return;
    }
    check_range_t written = {burst->rdram_address, burst->rdram_address + burst->row_bytes};
    check_range_t unfetched[2];
    find_unfetched(context, unfetched);
    if (check_ranges_overlap(written, unfetched[0]) ||
        check_ranges_overlap(written, unfetched[1])) {
        transfer->reported = true;
        check_occurrence_t occurrence =
            at(FIFO_OVERWRITE, &transfer->site, "DPC_END last written", &fifo->end_site);
        check_report(context, &occurrence,
                     "DMA writes 0x%06X-0x%06X over commands that the RDP has not fetched "
                     "(DPC_CURRENT is 0x%06X)",
                     written.start, written.end, unfetched[0].start);
    }
}

static void dma_ended(fifo_check_t *fifo)
{
    if (fifo->queued > 0 && --fifo->queued > 0) {
        fifo->queue[0] = fifo->queue[1];
    }
}

static void start_written(check_context_t *context, const rcpsim_site_t *site, uint32_t address)
{
    fifo_check_t *fifo = context->state;
    uint32_t waiting = peek(context, RCPSIM_DPC_START);
    if (!(peek(context, RCPSIM_DPC_STATUS) & RCPSIM_DPC_START_VALID)) {
        fifo->start_site = *site;
    } else if (address != waiting) {
        check_occurrence_t occurrence =
            at(FIFO_START_IGNORED, site, "DPC_START written", &fifo->start_site);
        check_report(context, &occurrence,
                     "The RDP ignores DPC_START = 0x%06X, because 0x%06X still waits", address,
                     waiting);
    }
}

static void report_restart_in_sync(check_context_t *context)
{
    fifo_check_t *fifo = context->state;
    check_occurrence_t occurrence =
        at(FIFO_DURING_FULL_SYNC, &fifo->restart_site, "full sync", &fifo->full_sync_site);
    check_report(context, &occurrence,
                 "A new transfer begins before a full sync has finished, which can hang the RDP");
}

/* A full sync that is still queued is reported when its turn comes. */
static void transfer_begun(check_context_t *context, const rcpsim_site_t *site)
{
    fifo_check_t *fifo = context->state;
    check_range_t unfetched[2];
    find_unfetched(context, unfetched);
    uint32_t left =
        unfetched[0].end > unfetched[0].start ? unfetched[0].end - unfetched[0].start : 0;
    fifo->restart_site = *site;
    fifo->bytes_before_restart = fifo->fetched_bytes + left;
    if (site->cycle < fifo->full_sync_end) {
        report_restart_in_sync(context);
    }
}

static void rdram_handed_over(check_context_t *context, const rcpsim_site_t *site,
                              check_range_t handed)
{
    fifo_check_t *fifo = context->state;
    check_range_t buffer = check_task_fifo(context);
    uint32_t start = peek(context, RCPSIM_DPC_START);
    bool starts_inside = buffer.start <= start && start < buffer.end;
    bool at_end = buffer.start < buffer.end && start == buffer.end && handed.end == start;
    fifo->uses_task_fifo |= starts_inside || at_end;
    if (starts_inside && handed.end > buffer.end) {
        check_occurrence_t occurrence = at(FIFO_BOUNDS, site, NULL, NULL);
        check_report(context, &occurrence, "DPC_END = 0x%06X is past the FIFO at 0x%06X-0x%06X",
                     handed.end, buffer.start, buffer.end);
    } else if (!starts_inside && buffer.start < buffer.end &&
               check_ranges_overlap(handed, fifo->last_written)) {
        /* Commands that the CPU wrote may be anywhere, but these are the microcode's own. */
        check_occurrence_t occurrence = at(FIFO_BOUNDS, site, NULL, NULL);
        check_report(context, &occurrence,
                     "The commands sent to 0x%06X-0x%06X are outside the FIFO at 0x%06X-0x%06X",
                     handed.start, handed.end, buffer.start, buffer.end);
    }
}

static bool will_fill_dmem(const queued_dma_t *transfer, check_range_t range)
{
    const rcpsim_dma_t *dma = &transfer->dma;
    check_range_t left = {dma->memory_address + transfer->landed_bytes,
                          dma->memory_address + dma->rows * dma->row_bytes};
    uint32_t start = range.start % RCPSIM_SP_MEMORY_SIZE;
    return !dma->to_rdram && dma->memory_address < RCPSIM_SP_MEMORY_SIZE &&
           check_ranges_overlap(left, (check_range_t){start, start + range.end - range.start});
}

static void check_landed(check_context_t *context, const rcpsim_site_t *site, check_range_t handed,
                         bool in_dmem)
{
    fifo_check_t *fifo = context->state;
    for (uint32_t i = 0; i < fifo->queued; i++) {
        queued_dma_t *transfer = &fifo->queue[i];
        if ((in_dmem ? will_fill_dmem : will_write)(transfer, handed)) {
            transfer->reported = true;
            check_occurrence_t occurrence =
                at(FIFO_END_EARLY, site, "transfer queued", &transfer->site);
            check_report(context, &occurrence,
                         "DPC_END hands over %s0x%06X-0x%06X while DMA is still writing there",
                         in_dmem ? "DMEM " : "", handed.start, handed.end);
        }
    }
}

static uint32_t dmem_word(const check_context_t *context, uint32_t address)
{
    return rcpsim_console_read32(context->console, RCPSIM_DMEM + address % RCPSIM_SP_MEMORY_SIZE);
}

/* Stores send no events, so DMEM is compared with a copy instead. */
static void dmem_handed_over(check_context_t *context, check_range_t handed)
{
    fifo_check_t *fifo = context->state;
    for (uint32_t i = 0; i < DMEM_WORDS && handed.start + 4 * i < handed.end; i++) {
        uint32_t address = handed.start + 4 * i;
        fifo->handed_dmem[address / 4 % DMEM_WORDS] = dmem_word(context, address);
    }
}

static void end_written(check_context_t *context, const rcpsim_event_t *event)
{
    fifo_check_t *fifo = context->state;
    const rcpsim_site_t *site = &fifo->writer_site;
    bool begins = event->transfer.begins;
    check_range_t handed = {event->transfer.start, event->transfer.end};

    if (handed.end < handed.start) {
        check_occurrence_t occurrence =
            at(FIFO_END_BACKWARDS, site, begins ? "DPC_START written" : "DPC_END last written",
               begins ? &fifo->start_site : &fifo->end_site);
        check_report(context, &occurrence, "DPC_END = 0x%06X is below %s, 0x%06X", handed.end,
                     begins ? "DPC_START" : "its last value", handed.start);
    } else if (event->transfer.from_dmem) {
        dmem_handed_over(context, handed);
    } else {
        rdram_handed_over(context, site, handed);
    }
    check_landed(context, site, handed, event->transfer.from_dmem);
    if (begins) {
        transfer_begun(context, site);
        fifo->running_end = peek(context, RCPSIM_DPC_END);
    }
    fifo->end_site = *site;
}

static void register_written(check_context_t *context, const rcpsim_event_t *event)
{
    fifo_check_t *fifo = context->state;
    rcpsim_register_t index = event->access.index;
    if (index < RCPSIM_DPC_START) {
        return;
    }
    rcpsim_site_t site = event->access.by_host
                             ? check_host_site(context, event->cycle)
                             : check_rsp_site(context, event->cycle, event->access.pc);
    if (index == RCPSIM_DPC_START) {
        start_written(context, &site, event->access.value & DPC_ADDRESS_MASK);
    } else if (index == RCPSIM_DPC_END) {
        fifo->writer_site = site;
    } else if (index == RCPSIM_DPC_STATUS && event->access.value & RCPSIM_DPC_SET_FREEZE) {
        fifo->freeze_site = site;
    }
}

static void fetched(check_context_t *context, const rcpsim_event_t *event)
{
    fifo_check_t *fifo = context->state;
    fifo->fetched_bytes += event->fetch.size;
    for (uint32_t i = 0; event->fetch.from_dmem && i < event->fetch.size; i += 4) {
        uint32_t address = (event->fetch.address + i) % RCPSIM_SP_MEMORY_SIZE;
        if (dmem_word(context, address) != fifo->handed_dmem[address / 4]) {
            rcpsim_site_t site = {.cycle = event->cycle};
            check_occurrence_t occurrence =
                at(FIFO_OVERWRITE, &site, "DPC_END last written", &fifo->end_site);
            check_report(context, &occurrence,
                         "DMEM 0x%03X changed after it was handed to the RDP and before the RDP "
                         "fetched it",
                         address);
            return;
        }
    }
}

static void command_ended(check_context_t *context, const rcpsim_event_t *event)
{
    fifo_check_t *fifo = context->state;
    fifo->executed_bytes += 8 * event->command.word_count;
    if (rdp_opcode(event->command.words[0]) == RDP_OP_SYNC_FULL) {
        fifo->full_sync_site = check_rdp_site(context, event);
        fifo->full_sync_end = event->cycle;
        if (fifo->executed_bytes <= fifo->bytes_before_restart &&
            fifo->restart_site.cycle < event->cycle) {
            report_restart_in_sync(context);
        }
    }
}

static void observe(check_context_t *context, const rcpsim_event_t *event)
{
    fifo_check_t *fifo = context->state;
    switch (event->kind) {
    case RCPSIM_EVENT_TASK_START: fifo->uses_task_fifo = false; break;
    case RCPSIM_EVENT_DMA_QUEUED: dma_queued(context, event); break;
    case RCPSIM_EVENT_DMA_BURST: dma_burst(context, &event->dma); break;
    case RCPSIM_EVENT_DMA_END: dma_ended(fifo); break;
    case RCPSIM_EVENT_REGISTER_WRITE: register_written(context, event); break;
    case RCPSIM_EVENT_RDP_TRANSFER: end_written(context, event); break;
    case RCPSIM_EVENT_RDP_FETCH: fetched(context, event); break;
    case RCPSIM_EVENT_RDP_COMMAND_END: command_ended(context, event); break;
    default: break;
    }
}

static void finish(check_context_t *context, rcpsim_status_t status)
{
    fifo_check_t *fifo = context->state;
    if (status == RCPSIM_PAUSED || status == RCPSIM_ASSERT) {
        return;
    }
    if (peek(context, RCPSIM_DPC_STATUS) & RCPSIM_DPC_FROZEN &&
        check_is_lasting(context, fifo->freeze_site.cycle)) {
        check_occurrence_t occurrence = at(FIFO_FROZEN, &fifo->freeze_site, NULL, NULL);
        check_report(context, &occurrence, "The RDP is frozen here, and stays so to the end");
    } else if (status == RCPSIM_DONE && fifo->fetched_bytes > fifo->executed_bytes &&
               check_is_lasting(context, fifo->end_site.cycle)) {
        check_occurrence_t occurrence = at(FIFO_PARTIAL_COMMAND, &fifo->end_site, NULL, NULL);
        check_report(context, &occurrence,
                     "The last transfer ends %u bytes into a command, whose rest never comes",
                     (unsigned)(fifo->fetched_bytes - fifo->executed_bytes));
    }
}

const check_group_t check_fifo_group = {
    .stage = CHECK_STAGE_RSP,
    .checks = checks,
    .check_count = COUNT_OF(checks),
    .state_size = sizeof(fifo_check_t),
    .events =
        RCPSIM_EVENT_BIT(RCPSIM_EVENT_TASK_START) | RCPSIM_EVENT_BIT(RCPSIM_EVENT_DMA_QUEUED) |
        RCPSIM_EVENT_BIT(RCPSIM_EVENT_DMA_BURST) | RCPSIM_EVENT_BIT(RCPSIM_EVENT_DMA_END) |
        RCPSIM_EVENT_BIT(RCPSIM_EVENT_REGISTER_WRITE) | RCPSIM_EVENT_BIT(RCPSIM_EVENT_RDP_FETCH) |
        RCPSIM_EVENT_BIT(RCPSIM_EVENT_RDP_TRANSFER) |
        RCPSIM_EVENT_BIT(RCPSIM_EVENT_RDP_COMMAND_END),
    .observe = observe,
    .finish = finish,
};
