#include "tests/rsp/rig.h"

#include <stdlib.h>
#include <string.h>

void rig_advance_rdp(rig_t *rig, uint64_t cycle)
{
    rig_rdp_t *rdp = &rig->rdp;
    if (cycle < rdp->latest_cycle) {
        cr_assert_fail("the port's time ran backwards");
    }
    rdp->latest_cycle = cycle;
    for (; rdp->current != rdp->end && rdp->next_step <= cycle; rdp->current++) {
        const uint8_t *memory = rdp->status == RIG_XBUS ? rsp_dmem(rig->rsp) : rig->rdram;
        uint32_t word = 0;
        memcpy(&word, memory + rdp->current % 64 * sizeof word, sizeof word);
        rdp->digest = rdp->digest * 1000003 + word;
        rdp->next_step += RIG_RDP_STEP_CYCLES;
    }
    rsp_set_rdp_busy(rig->rsp, rdp->current != rdp->end);
    rsp_set_lockstep(rig->rsp, rdp->current != rdp->end && rdp->status == RIG_XBUS);
}

static void sync_rdp(void *rig, uint64_t cycle)
{
    rig_advance_rdp(rig, cycle);
}

static uint32_t read_dpc(void *context, uint32_t reg, uint64_t cycle)
{
    rig_t *rig = context;
    rig_advance_rdp(rig, cycle);
    rig->dpc_reads++;
    switch (reg) {
    case DPC_END: return rig->rdp.end;
    case DPC_CURRENT: return rig->rdp.current;
    case DPC_STATUS: return rig->rdp.current != rig->rdp.end;
    case DPC_CLOCK: return cycle;
    default: return 0;
    }
}

static void write_dpc(void *context, uint32_t reg, uint32_t value, uint64_t cycle)
{
    rig_t *rig = context;
    rig_advance_rdp(rig, cycle);
    if (reg == DPC_END) {
        rig->rdp.end = rig->rdp.current + (value & 0xFFFF);
        rig->rdp.next_step = cycle + RIG_RDP_STEP_CYCLES;
    } else if (reg == DPC_STATUS) {
        rig->rdp.status = value & RIG_XBUS;
    }
    rig_advance_rdp(rig, cycle);
}

static uint64_t next_dpc_change(void *context, uint64_t cycle)
{
    rig_t *rig = context;
    rig_advance_rdp(rig, cycle);
    return rig->rdp.current != rig->rdp.end ? rig->rdp.next_step : RSP_NEVER;
}

static void set_interrupt(void *rig, bool raised, uint64_t cycle)
{
    (void)cycle;
    ((rig_t *)rig)->interrupt = raised;
}

static rsp_port_t port_of(rig_t *rig)
{
    return (rsp_port_t){bus_for_rsp(&rig->bus), rig,          read_dpc, write_dpc, sync_rdp,
                        next_dpc_change,        set_interrupt};
}

rig_t *rig_open(path_t path, const rsp_dma_timing_t *timing)
{
    rig_t *rig = calloc(1, sizeof *rig);
    rsp_dma_timing_t dma = timing ? *timing : rsp_dma_timing_default();
    bus_timing_t bus = bus_timing_default();
    bus.dma = dma;
    cr_assert(bus_open(&rig->bus, &bus));
    rig->rdram = rig->bus.rdram.bytes;
    rsp_settings_t settings = {
        .simd = path == PORTABLE ? RCPSIM_SIMD_PORTABLE : RCPSIM_SIMD_BEST,
        .eager = path == EAGER,
        .dma = dma,
        .port = port_of(rig),
    };
    if (path == BASELINE && rsp_simd_available(RCPSIM_SIMD_BASELINE)) {
        settings.simd = RCPSIM_SIMD_BASELINE;
    }
    rig->rsp = rsp_create(&settings);
    cr_assert(rig->rsp);
    return rig;
}

void rig_close(rig_t *rig)
{
    rsp_destroy(rig->rsp);
    bus_close(&rig->bus);
    free(rig);
}

void rig_replace_with_copy(rig_t *rig)
{
    rsp_port_t port = port_of(rig);
    port.bus.request = rig->request ? rig->request : port.bus.request;
    rsp_t *copy = rsp_copy(rig->rsp, &port);
    cr_assert(copy);
    rsp_destroy(rig->rsp);
    rig->rsp = copy;
}

void rig_store_words(uint8_t *bytes, const uint32_t *words, size_t count)
{
    for (size_t i = 0; i < 4 * count; i++) {
        bytes[i] = words[i / 4] >> (24 - i % 4 * 8);
    }
}

void rig_load(rig_t *rig, uint32_t pc, const uint32_t *words, size_t count)
{
    uint8_t bytes[RSP_MEMORY_SIZE];
    rig_store_words(bytes, words, count);
    rsp_write_memory(rig->rsp, RSP_IMEM + pc, bytes, 4 * count);
}

rsp_counters_t rig_run(rig_t *rig, const uint32_t *words, size_t count)
{
    rig_load(rig, 0, words, count);
    rig_load(rig, 4 * count, WORDS(BREAK));
    rsp_reset_counters(rig->rsp);
    rsp_start(rig->rsp, 0);
    cr_assert_eq(rsp_run(rig->rsp, rsp_cycle(rig->rsp) + 10000000), RSP_HALTED);
    return rig_counters(rig);
}

rsp_counters_t rig_counters(const rig_t *rig)
{
    rsp_counters_t counters;
    rsp_get_counters(rig->rsp, &counters);
    return counters;
}

rcpsim_rsp_registers_t rig_registers(const rig_t *rig)
{
    rcpsim_rsp_registers_t registers;
    memset(&registers, 0, sizeof registers);
    rsp_get_registers(rig->rsp, &registers);
    return registers;
}

uint32_t rig_word(const rig_t *rig, uint32_t offset)
{
    uint8_t bytes[4];
    rsp_read_memory(rig->rsp, offset, bytes, sizeof bytes);
    return (uint32_t)bytes[0] << 24 | bytes[1] << 16 | bytes[2] << 8 | bytes[3];
}
