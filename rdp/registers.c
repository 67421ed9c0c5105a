/* The command interface's eight registers. */
#include "rdp/chip.h"

#define ADDRESS_MASK 0xfffff8u
#define COUNTER_MASK 0xffffffu

static uint32_t status(const rdp_t *rdp)
{
    const rdp_transfer_t *transfer = &rdp->transfer;
    const rdp_buffer_t *buffer = &rdp->buffer;
    return (rdp->xbus ? RDP_STATUS_XBUS : 0) | (rdp->frozen ? RDP_STATUS_FREEZE : 0) |
           (rdp->flush ? RDP_STATUS_FLUSH : 0) |
           (rdp->pipe_busy ? RDP_STATUS_GCLK | RDP_STATUS_PIPE_BUSY : 0) |
           (rdp->loading ? RDP_STATUS_TMEM_BUSY : 0) | (buffer->count ? RDP_STATUS_CMD_BUSY : 0) |
           (buffer->count < buffer->capacity ? RDP_STATUS_CBUF_READY : 0) |
           (rdp_bytes_to_fetch(transfer) ? RDP_STATUS_DMA_BUSY : 0) |
           (transfer->end_valid ? RDP_STATUS_END_VALID : 0) |
           (transfer->start_valid ? RDP_STATUS_START_VALID : 0);
}

uint32_t rdp_peek(const rdp_t *rdp, rdp_register_t index)
{
    switch (index) {
    case RDP_REG_START: return rdp->transfer.start;
    case RDP_REG_END: return rdp->transfer.end;
    case RDP_REG_CURRENT: return rdp->transfer.current;
    case RDP_REG_STATUS: return status(rdp);
    case RDP_REG_CLOCK: return rdp->clock_count & COUNTER_MASK;
    case RDP_REG_BUFBUSY: return rdp->buffer_count & COUNTER_MASK;
    case RDP_REG_PIPEBUSY: return rdp->pipe_count & COUNTER_MASK;
    case RDP_REG_TMEM: return rdp->tmem_count & COUNTER_MASK;
    }
    return 0;
}

uint32_t rdp_read(rdp_t *rdp, rdp_register_t index, uint64_t cycle)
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
    rdp->xbus = switched(rdp->xbus, value, RDP_CLEAR_XBUS, RDP_SET_XBUS);
    rdp->frozen = switched(rdp->frozen, value, RDP_CLEAR_FREEZE, RDP_SET_FREEZE);
    /* No source says what FLUSH does, so it is only stored. */
    rdp->flush = switched(rdp->flush, value, RDP_CLEAR_FLUSH, RDP_SET_FLUSH);
    rdp->tmem_count = value & RDP_CLEAR_TMEM ? 0 : rdp->tmem_count;
    rdp->pipe_count = value & RDP_CLEAR_PIPEBUSY ? 0 : rdp->pipe_count;
    rdp->buffer_count = value & RDP_CLEAR_BUFBUSY ? 0 : rdp->buffer_count;
    rdp->clock_count = value & RDP_CLEAR_CLOCK ? 0 : rdp->clock_count;
}

void rdp_write(rdp_t *rdp, rdp_register_t index, uint32_t value, uint64_t cycle)
{
    rdp_catch_up(rdp, cycle);
    if (index == RDP_REG_START) {
        write_start(&rdp->transfer, value & ADDRESS_MASK);
    } else if (index == RDP_REG_END) {
        write_end(&rdp->transfer, value & ADDRESS_MASK);
        rdp->pipe_busy = true;
    } else if (index == RDP_REG_STATUS) {
        write_status(rdp, value);
    }
}

uint32_t rdp_pending_bytes(const rdp_t *rdp)
{
    const rdp_transfer_t *transfer = &rdp->transfer;
    bool waiting = transfer->end_valid && transfer->end > transfer->start;
    return rdp_bytes_to_fetch(transfer) + (waiting ? transfer->end - transfer->start : 0);
}

bool rdp_reads_dmem(const rdp_t *rdp)
{
    return rdp->xbus && rdp_pending_bytes(rdp) > 0;
}
