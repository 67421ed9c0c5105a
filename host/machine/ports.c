/* The wiring: of each chip to the other, to the bus and to its interrupt line. */
#include "host/machine/state.h"

#include <rcpsim/util/bytes.h>

void console_link_chips(rcpsim_console_t *console)
{
    rsp_set_rdp_busy(console->rsp, rdp_next_change(console->rdp) != RDP_NEVER);
    rsp_set_lockstep(console->rsp, rdp_reads_dmem(console->rdp));
    if (rdp_work(console->rdp) >= console->work_limit) {
        rsp_pause(console->rsp);
    }
}

/* The RSP is about to notice the RDP, so not even a pause may leave it behind. */
static void catch_up(void *context, uint64_t cycle)
{
    rcpsim_console_t *console = context;
    rdp_catch_up(console->rdp, cycle);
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

void console_raise_interrupt(rcpsim_console_t *console, uint32_t line, uint64_t cycle)
{
    console->state.interrupts |= line;
    rcpsim_console_publish(
        console,
        &(rcpsim_event_t){.kind = RCPSIM_EVENT_INTERRUPT, .cycle = cycle, .interrupt = line});
}

static void set_sp_interrupt(void *console, bool raised, uint64_t cycle)
{
    if (raised) {
        console_raise_interrupt(console, RCPSIM_INTERRUPT_SP, cycle);
    } else {
        rcpsim_console_clear_interrupts(console, RCPSIM_INTERRUPT_SP);
    }
}

static void raise_dp_interrupt(void *console, uint64_t cycle)
{
    frames_notice_full_sync(console);
    console_raise_interrupt(console, RCPSIM_INTERRUPT_DP, cycle);
}

rsp_port_t console_rsp_port(rcpsim_console_t *console)
{
    return (rsp_port_t){.context = console,
                        .bus = bus_for_rsp(&console->bus),
                        .dpc_read = read_dpc,
                        .dpc_write = write_dpc,
                        .sync = catch_up,
                        .dpc_next_change = next_dpc_change,
                        .set_interrupt = set_sp_interrupt};
}

rdp_port_t console_rdp_port(rcpsim_console_t *console)
{
    return (rdp_port_t){.bus = bus_for_rdp(&console->bus),
                        .read_dmem = read_dmem,
                        .raise_interrupt = raise_dp_interrupt,
                        .user = console};
}
