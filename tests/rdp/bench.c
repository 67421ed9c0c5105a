#include "tests/rdp/bench.h"

#include <criterion/criterion.h>
#include <endian.h>
#include <stdlib.h>
#include <string.h>

static uint64_t read_dmem(void *user, uint32_t address)
{
    cr_assert(address < 0x1000 && address % 8 == 0);
    return ((bench_t *)user)->dmem[address / 8];
}

static void raise_interrupt(void *bench, uint64_t cycle)
{
    ((bench_t *)bench)->interrupt_cycle = cycle;
}

static rdp_port_t port_of(bench_t *bench)
{
    return (rdp_port_t){bus_for_rdp(&bench->bus), read_dmem, raise_interrupt, bench};
}

bench_t *bench_open(const rdp_timing_t *timing, rcpsim_simd_t simd)
{
    bus_timing_t all = bus_timing_default();
    all.rdp = timing ? *timing : all.rdp;
    return bench_open_on(&all, simd);
}

bench_t *bench_open_on(const bus_timing_t *timing, rcpsim_simd_t simd)
{
    bench_t *bench = calloc(1, sizeof *bench);
    cr_assert(bus_open(&bench->bus, timing));
    bench->rdp = rdp_create(&(rdp_settings_t){port_of(bench), simd, 1, timing->rdp});
    bench->end = LIST;
    return bench;
}

bench_t *bench_copy(const bench_t *bench)
{
    bench_t *copy = calloc(1, sizeof *copy);
    cr_assert(bus_copy(&copy->bus, &bench->bus));
    rdp_port_t port = port_of(copy);
    copy->rdp = rdp_copy(bench->rdp, &port);
    return copy;
}

void bench_close(bench_t *bench)
{
    rdp_destroy(bench->rdp);
    bus_close(&bench->bus);
    free(bench);
}

void bench_store(bench_t *bench, uint32_t address, uint64_t word)
{
    word = htobe64(word);
    memcpy(bench->bus.rdram.bytes + address, &word, sizeof word);
}

void bench_add(bench_t *bench, uint64_t word)
{
    bench_store(bench, bench->end, word);
    bench->end += 8;
}

void bench_add_scene(bench_t *bench, uint32_t depth_address)
{
    for (uint32_t i = 0; i < 320 * 240 * 2; i += 8) {
        bench_store(bench, depth_address + i, 0xfffcfffcfffcfffc);
    }
    bench_add(bench, OP(RDP_OP_SET_SCISSOR) | 320 << 14 | 240 << 2);
    bench_add(bench, OP(RDP_OP_SET_COLOR_IMAGE) | 2ull << 51 | 319ull << 32 | COLOR_IMAGE);
    bench_add(bench, OP(RDP_OP_SET_DEPTH_IMAGE) | depth_address);
    bench_add(bench, OP(RDP_OP_SET_COMBINE) | 0xfffffffffdf6fb);
    bench_add(bench, OP(RDP_OP_SET_BLEND_COLOR) | 0x80);
    bench_add(bench, OP(RDP_OP_SET_PRIM_COLOR) | 0x4080c000);
    bench_add(bench, OP(RDP_OP_SET_PRIM_DEPTH) | 0x10000000);
}

void bench_start(bench_t *bench)
{
    rdp_write(bench->rdp, RCPSIM_DPC_START, LIST, 0);
    rdp_write(bench->rdp, RCPSIM_DPC_END, bench->end, 0);
}

uint64_t bench_run(bench_t *bench)
{
    bench_start(bench);
    cr_assert(rdp_advance(bench->rdp, RDP_NEVER));
    uint64_t cycles = 0;
    for (size_t cause = 0; cause < RCPSIM_RDP_CAUSE_COUNT; cause++) {
        cycles += rdp_counters(bench->rdp)->by_cause[cause];
    }
    return cycles;
}
