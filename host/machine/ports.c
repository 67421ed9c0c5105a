/* The wiring between the two chips. */
#include "host/machine/state.h"

#include <rcpsim/util/bytes.h>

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
    return rdp_read(console->rdp, index, cycle);
}

void console_write_dpc(rcpsim_console_t *console, rcpsim_register_t index, uint32_t value,
                       uint64_t cycle)
{
    rdp_write(console->rdp, index, value, cycle);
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
