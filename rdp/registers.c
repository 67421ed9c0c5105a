/* The command interface's eight registers. */
#include "rdp/chip.h"

#define ADDRESS_MASK 0xfffff8u
#define COUNTER_MASK 0xffffffu

static uint32_t status(const rdp_t *rdp)
{
    const rdp_transfer_t *transfer = &rdp->transfer;
    const rdp_buffer_t *buffer = &rdp->buffer;
    return (rdp->xbus ? RCPSIM_DPC_XBUS : 0) | (rdp->frozen ? RCPSIM_DPC_FROZEN : 0) |
           (rdp->flush ? RCPSIM_DPC_FLUSH : 0) |
           (rdp->pipe_busy ? RCPSIM_DPC_GCLK | RCPSIM_DPC_PIPE_BUSY : 0) |
           (rdp->loading ? RCPSIM_DPC_TMEM_BUSY : 0) | (buffer->count ? RCPSIM_DPC_CMD_BUSY : 0) |
           (buffer->count < buffer->capacity ? RCPSIM_DPC_CBUF_READY : 0) |
           (rdp_bytes_to_fetch(transfer) ? RCPSIM_DPC_DMA_BUSY : 0) |
           (transfer->end_valid ? RCPSIM_DPC_END_VALID : 0) |
           (transfer->start_valid ? RCPSIM_DPC_START_VALID : 0);
}

uint32_t rdp_peek(const rdp_t *rdp, rcpsim_register_t index)
{
    switch (index) {
    case RCPSIM_DPC_START: return rdp->transfer.start;
    case RCPSIM_DPC_END: return rdp->transfer.end;
    case RCPSIM_DPC_CURRENT: return rdp->transfer.current;
    case RCPSIM_DPC_STATUS: return status(rdp);
    case RCPSIM_DPC_CLOCK: return rdp->clock_count & COUNTER_MASK;
    case RCPSIM_DPC_BUFBUSY: return rdp->buffer_count & COUNTER_MASK;
    case RCPSIM_DPC_PIPEBUSY: return rdp->pipe_count & COUNTER_MASK;
    case RCPSIM_DPC_TMEM: return rdp->tmem_count & COUNTER_MASK;
    default: return 0;
    }
}

uint32_t rdp_read(rdp_t *rdp, rcpsim_register_t index, uint64_t cycle)
{
    rdp_catch_up(rdp, cycle);
    return rdp_peek(rdp, index);
}

static void write_start(rdp_transfer_t *transfer, uint32_t address)
{
    if (!transfer->start_valid) {
        transfer->start = address;
        transfer->start_valid = true;
    }
}

/* Bytes handed over and not yet fetched, those of a waiting START and END included. */
static uint32_t pending_bytes(const rdp_transfer_t *transfer)
{
    bool waiting = transfer->end_valid && transfer->end > transfer->start;
    return rdp_bytes_to_fetch(transfer) + (waiting ? transfer->end - transfer->start : 0);
}

static void announce_transfer(const rdp_t *rdp, uint32_t end)
{
    if (rdp_is_observed(rdp, RCPSIM_EVENT_RDP_TRANSFER)) {
        const rdp_transfer_t *transfer = &rdp->transfer;
        bool begins = transfer->start_valid && !transfer->end_valid;
        uint32_t start = begins ? transfer->start : transfer->end;
        uint32_t pending = pending_bytes(transfer) + (end > start ? end - start : 0);
        rdp->observer(rdp->observer_user,
                      &(rcpsim_event_t){.kind = RCPSIM_EVENT_RDP_TRANSFER,
                                        .cycle = rdp->now,
                                        .transfer = {start, end, pending, begins, rdp->xbus}});
    }
}

static void write_end(rdp_transfer_t *transfer, uint32_t address)
{
    transfer->end = address;
    if (!transfer->start_valid) {
        transfer->limit = address;
    } else if (rdp_bytes_to_fetch(transfer)) {
        transfer->end_valid = true;
    } else {
        rdp_take_next_transfer(transfer);
    }
}

/* What a console does with both bits at once is unknown; here setting wins. */
static bool switched(bool old, uint32_t value, uint32_t clear, uint32_t set)
{
    return (old && !(value & clear)) || (value & set);
}

static void write_status(rdp_t *rdp, uint32_t value)
{
    rdp->xbus = switched(rdp->xbus, value, RCPSIM_DPC_CLEAR_XBUS, RCPSIM_DPC_SET_XBUS);
    rdp->frozen = switched(rdp->frozen, value, RCPSIM_DPC_CLEAR_FREEZE, RCPSIM_DPC_SET_FREEZE);
    /* No source says what FLUSH does, so it is only stored. */
    rdp->flush = switched(rdp->flush, value, RCPSIM_DPC_CLEAR_FLUSH, RCPSIM_DPC_SET_FLUSH);
    rdp->tmem_count = value & RCPSIM_DPC_CLEAR_TMEM ? 0 : rdp->tmem_count;
    rdp->pipe_count = value & RCPSIM_DPC_CLEAR_PIPEBUSY ? 0 : rdp->pipe_count;
    rdp->buffer_count = value & RCPSIM_DPC_CLEAR_BUFBUSY ? 0 : rdp->buffer_count;
    rdp->clock_count = value & RCPSIM_DPC_CLEAR_CLOCK ? 0 : rdp->clock_count;
}

void rdp_write(rdp_t *rdp, rcpsim_register_t index, uint32_t value, uint64_t cycle)
{
    rdp_catch_up(rdp, cycle);
    if (index == RCPSIM_DPC_START) {
        write_start(&rdp->transfer, value & ADDRESS_MASK);
    } else if (index == RCPSIM_DPC_END) {
        announce_transfer(rdp, value & ADDRESS_MASK);
        write_end(&rdp->transfer, value & ADDRESS_MASK);
        rdp->pipe_busy = true;
    } else if (index == RCPSIM_DPC_STATUS) {
        write_status(rdp, value);
    }
    rdp->quiet_until = 0;
}

bool rdp_reads_dmem(const rdp_t *rdp)
{
    return rdp->xbus && pending_bytes(&rdp->transfer) > 0;
}
