/* Random command lists give the same pixels and cycles however they are run. */
#include "tests/rdp/bench.h"
#include "tests/support/support.h"

#include <criterion/criterion.h>
#include <string.h>

#define SEEDS 6
#define PRIMITIVES 120

static uint64_t random_word(uint64_t *seed)
{
    uint64_t high = test_random(seed);
    return high << 32 | test_random(seed);
}

static void add_triangle(bench_t *bench, uint64_t *seed)
{
    rdp_opcode_t opcode = RDP_OP_TRIANGLE + test_random(seed) % 8;
    uint64_t top = test_random(seed) % 400;
    uint64_t middle = top + test_random(seed) % 60;
    uint64_t bottom = middle + test_random(seed) % 60;
    bench_add(bench, OP(opcode) | 1ull << 55 | bottom << 32 | middle << 16 | top);
    for (int edge = 0; edge < 3; edge++) {
        uint64_t x = test_random(seed) % (64 << 16) + (edge == 1 ? 0 : 48 << 16);
        bench_add(bench, x << 32 | (test_random(seed) % 0x40000 - 0x20000));
    }
    for (uint32_t i = 4; i < rdp_opcode_length(opcode); i++) {
        bench_add(bench, random_word(seed));
    }
}

static void add_primitive(bench_t *bench, uint64_t *seed)
{
    uint64_t modes = random_word(seed) & 0xbfffffffffffff;
    if ((modes & FILL_MODE) == FILL_MODE) {
        modes &= ~(uint64_t)(IMAGE_READ | Z_COMPARE | Z_UPDATE);
    }
    bench_add(bench, OP(RDP_OP_SET_OTHER_MODES) | modes);
    bench_add(bench, OP(RDP_OP_SET_COMBINE) | random_word(seed) >> 8);
    bench_add(bench, OP(RDP_OP_SET_TILE) | (random_word(seed) >> 8 & ~(7ull << 24)));
    bench_add(bench, OP(RDP_OP_LOAD_TILE) | (test_random(seed) & 0x7c03c));

    uint32_t x = test_random(seed) % 200;
    uint32_t y = test_random(seed) % 100;
    uint32_t right = x + test_random(seed) % 150;
    uint64_t rectangle = RECTANGLE(x, y, right, y + test_random(seed) % 12);
    switch (test_random(seed) % 3) {
    case 0: bench_add(bench, rectangle); break;
    case 1:
        bench_add(bench, OP(RDP_OP_TEXTURE_RECTANGLE) | rectangle << 8 >> 8);
        bench_add(bench, random_word(seed));
        break;
    default: add_triangle(bench, seed); break;
    }
    bench_add(bench, OP(RDP_OP_SYNC_LOAD + test_random(seed) % 4));
}

static bench_t *start_random_list(uint64_t seed, rcpsim_simd_t simd)
{
    rdp_timing_t timing =
        rdp_timing_default(seed % 2 ? RCPSIM_TIMING_VIDEO : RCPSIM_TIMING_CONSOLE);
    bench_t *bench = bench_open(&timing, simd);
    for (uint32_t i = 0; i < 0x1000; i += 8) {
        bench_store(bench, TEXTURE + i, random_word(&seed));
    }
    bench_add_scene(bench, COLOR_IMAGE + 0x40000);
    bench_add(bench, OP(RDP_OP_SET_TEXTURE_IMAGE) | 2ull << 51 | 31ull << 32 | TEXTURE);
    for (int i = 0; i < PRIMITIVES; i++) {
        add_primitive(bench, &seed);
    }
    bench_start(bench);
    return bench;
}

static void assert_same_end(bench_t *expected, bench_t *other)
{
    rdp_advance(expected->rdp, RDP_NEVER);
    rdp_advance(other->rdp, RDP_NEVER);
    cr_assert_eq(rdp_activity(expected->rdp), RDP_IDLE);
    cr_assert_gt(rdp_counters(expected->rdp)->pixels, 10000);
    cr_assert_eq(rdp_idle_since(other->rdp), rdp_idle_since(expected->rdp));
    cr_assert(
        !memcmp(rdp_counters(other->rdp), rdp_counters(expected->rdp), sizeof(rdp_counters_t)));
    cr_assert(!memcmp(other->bus.rdram.bytes + COLOR_IMAGE, expected->bus.rdram.bytes + COLOR_IMAGE,
                      0x80000));
    bench_close(other);
}

Test(properties, every_simd_path_agrees_with_the_portable_one)
{
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        bench_t *portable = start_random_list(seed, RCPSIM_SIMD_PORTABLE);
        for (rcpsim_simd_t simd = RCPSIM_SIMD_BASELINE; simd < RCPSIM_SIMD_COUNT; simd++) {
            if (rdp_simd_available(simd)) {
                assert_same_end(portable, start_random_list(seed, simd));
            }
        }
        bench_close(portable);
    }
}

static void pause_always(void *rdp, const rcpsim_event_t *event)
{
    (void)event;
    rdp_pause(rdp);
}

Test(properties, steps_pauses_observers_and_copies_change_nothing)
{
    for (uint64_t seed = 1; seed <= 2; seed++) {
        bench_t *whole = start_random_list(seed, RCPSIM_SIMD_PORTABLE);
        bench_t *stepped = start_random_list(seed, RCPSIM_SIMD_PORTABLE);
        bench_t *copy = NULL;
        rdp_observe(stepped->rdp, UINT32_MAX, pause_always, stepped->rdp);
        uint64_t steps = seed;
        for (uint64_t cycle = 0; rdp_activity(stepped->rdp) == RDP_WORKING;) {
            cycle += test_random(&steps) % 70;
            rdp_advance(stepped->rdp, cycle);
            copy = !copy && cycle > 20000 ? bench_copy(stepped) : copy;
        }
        cr_assert_not_null(copy);
        assert_same_end(whole, stepped);
        assert_same_end(whole, copy);
        bench_close(whole);
    }
}

Test(properties, no_register_changes_before_the_next_change)
{
    bench_t *bench = start_random_list(3, RCPSIM_SIMD_PORTABLE);
    rdp_advance(bench->rdp, 0);
    for (uint64_t next; (next = rdp_next_change(bench->rdp)) != RDP_NEVER;) {
        uint32_t current = rdp_peek(bench->rdp, RCPSIM_DPC_CURRENT);
        uint32_t status = rdp_peek(bench->rdp, RCPSIM_DPC_STATUS);
        cr_assert_eq(rdp_read(bench->rdp, RCPSIM_DPC_CURRENT, next - 1), current);
        cr_assert_eq(rdp_peek(bench->rdp, RCPSIM_DPC_STATUS), status);
        rdp_advance(bench->rdp, next);
        cr_assert_gt(rdp_next_change(bench->rdp), next);
    }
    cr_assert_eq(rdp_peek(bench->rdp, RCPSIM_DPC_CURRENT), bench->end);
    bench_close(bench);
}
