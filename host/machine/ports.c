/* The wiring between the two chips, and the measures of the FIFO that can be taken on it. */
#include "host/machine/state.h"

#include <rcpsim/util/bytes.h>

static rdp_register_t dpc_register(uint32_t index)
{
    return (rdp_register_t)(index - RCPSIM_DPC_START);
}

void console_link_chips(rcpsim_console_t *console)
{
    rsp_set_rdp_busy(console->rsp, rdp_next_change(console->rdp) != RDP_NEVER);
    rsp_set_lockstep(console->rsp, rdp_reads_dmem(console->rdp));
}

/* The RSP is about to notice the RDP, so not even a pause may leave it behind. */
static void catch_up(void *context, uint64_t cycle)
{
    rcpsim_console_t *console = context;
    while (!rdp_advance(console->rdp, cycle)) {
    }
    console_link_chips(console);
}

static uint32_t read_dpc(void *context, uint32_t index, uint64_t cycle)
{
    rcpsim_console_t *console = context;
    return rdp_read(console->rdp, dpc_register(index), cycle);
}

static void measure_fifo(rcpsim_console_t *console, uint32_t new_end, uint64_t cycle)
{
    uint32_t status = rdp_read(console->rdp, RDP_REG_STATUS, cycle);
    uint32_t old_end = rdp_peek(console->rdp, RDP_REG_END);
    bool restarts = (status & RDP_STATUS_START_VALID) && !(status & RDP_STATUS_END_VALID);
    uint32_t from = restarts ? rdp_peek(console->rdp, RDP_REG_START) : old_end;
    uint32_t added = new_end > from ? new_end - from : 0;
    uint32_t pending = rdp_pending_bytes(console->rdp) + added;

    console_state_t *state = &console->state;
    state->fifo.wraps += restarts && from < old_end && state->fifo.written_by_this_task;
    state->fifo.written_by_this_task |= added > 0;
    state->fifo.bytes += added;
    if (pending > state->fifo.high_water) {
        state->fifo.high_water = pending;
    }
}

void console_write_dpc(rcpsim_console_t *console, rcpsim_register_t index, uint32_t value,
                       uint64_t cycle)
{
    if (index == RCPSIM_DPC_END) {
        measure_fifo(console, value & 0xFFFFF8, cycle);
    }
    rdp_write(console->rdp, dpc_register(index), value, cycle);
    console_link_chips(console);
}

static void write_dpc(void *context, uint32_t index, uint32_t value, uint64_t cycle)
{
    console_write_dpc(context, (rcpsim_register_t)index, value, cycle);
}

static uint64_t next_dpc_change(void *context, uint64_t cycle)
{
    rcpsim_console_t *console = context;
    catch_up(console, cycle);
    return rdp_next_change(console->rdp);
}

static uint64_t read_dmem(void *context, uint32_t address)
{
    const rcpsim_console_t *console = context;
    return load_be64(rsp_dmem(console->rsp) + address);
}

rsp_port_t console_rsp_port(rcpsim_console_t *console)
{
    return (rsp_port_t){.context = console,
                        .rdram = console->rdram,
                        .dpc_read = read_dpc,
                        .dpc_write = write_dpc,
                        .sync = catch_up,
                        .dpc_next_change = next_dpc_change};
}

rdp_port_t console_rdp_port(rcpsim_console_t *console)
{
    return (rdp_port_t){.rdram = console->rdram,
                        .hidden = console->hidden,
                        .read_dmem = read_dmem,
                        .user = console};
}
