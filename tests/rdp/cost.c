/* The time model. docs/accuracy.md gives the sources of the console figures. */
#include "rdp/constants.h"
#include "tests/rdp/bench.h"

#include <rcpsim/util/array.h>

#include <criterion/criterion.h>
#include <string.h>

#define SAME_BANK (COLOR_IMAGE + 320 * 240 * 2)
#define EVERY_ACCESS (IMAGE_READ | Z_COMPARE | Z_UPDATE)
#define SCREEN RECTANGLE(0, 0, 320, 240)

typedef struct {
    uint64_t cycles, assumed;
} spent_t;

/* Leaves out the eight settings. */
static spent_t draw(const rdp_timing_t *timing, uint64_t modes, uint32_t depth, uint64_t rectangle)
{
    bench_t *bench = bench_open(timing, RCPSIM_SIMD_PORTABLE);
    bench_add_scene(bench, depth);
    bench_add(bench, modes);
    bench_add(bench, rectangle);
    spent_t spent = {bench_run(bench) - 8, 0};
    spent.assumed = rdp_counters(bench->rdp)->assumed_cycles;
    bench_close(bench);
    return spent;
}

static uint64_t cycles_of(uint64_t mode_bits, uint64_t rectangle)
{
    return draw(NULL, MODES(mode_bits), DEPTH_IMAGE, rectangle).cycles;
}

static void assert_within(uint64_t got, uint64_t measured, unsigned percent)
{
    cr_assert(100 * got >= (100 - percent) * measured && 100 * got <= (100 + percent) * measured,
              "%llu against %llu", (unsigned long long)got, (unsigned long long)measured);
}

Test(cost, follows_the_console)
{
    static const struct {
        uint64_t modes;
        uint32_t depth, clocks;
    } measured[] = {
        {0, DEPTH_IMAGE, 80506},
        {ALPHA_COMPARE, DEPTH_IMAGE, 77770},
        {IMAGE_READ, DEPTH_IMAGE, 163579},
        {IMAGE_READ | ALPHA_COMPARE, DEPTH_IMAGE, 106004},
        {IMAGE_READ | Z_COMPARE, DEPTH_IMAGE, 232930},
        {TWO_CYCLE | IMAGE_READ | Z_COMPARE, DEPTH_IMAGE, 215772},
        {TWO_CYCLE | Z_COMPARE | ALPHA_COMPARE, DEPTH_IMAGE, 176340},
        {EVERY_ACCESS, DEPTH_IMAGE, 280976},
        {EVERY_ACCESS, SAME_BANK, 360041},
    };
    for (size_t i = 0; i < COUNT_OF(measured); i++) {
        spent_t spent = draw(NULL, MODES(measured[i].modes), measured[i].depth, SCREEN);
        assert_within(spent.cycles, measured[i].clocks, 3);
        cr_assert_eq(spent.assumed, 0);
    }
}

Test(cost, short_spans_cost_more_a_pixel_and_rest_on_assumptions)
{
    spent_t narrow = draw(NULL, MODES(IMAGE_READ), DEPTH_IMAGE, RECTANGLE(0, 0, 16, 200));
    cr_assert_gt(narrow.cycles, cycles_of(IMAGE_READ, RECTANGLE(0, 0, 320, 10)));
    cr_assert_gt(2 * narrow.assumed, narrow.cycles);
}

Test(cost, texturing_rests_on_assumptions)
{
    bench_t *bench = bench_open(NULL, RCPSIM_SIMD_PORTABLE);
    bench_add_scene(bench, DEPTH_IMAGE);
    bench_add(bench, MODES(RDP_MASK(RDP_BILINEAR)));
    bench_add(bench, SCREEN ^ OP(RDP_OP_FILL_RECTANGLE ^ RDP_OP_TEXTURE_RECTANGLE));
    bench_add(bench, 0x04000400);
    uint64_t cycles = bench_run(bench);
    uint64_t known = cycles - rdp_counters(bench->rdp)->assumed_cycles;
    cr_assert(known == 8 + 14 || known == 8 + 13, "the settings and the set-up, rounded: %ju",
              (uintmax_t)known);
    bench_close(bench);
}

Test(cost, the_constants_of_the_fit_are_labelled_so)
{
    size_t fitted = 0;
    for (size_t i = 0; i < rdp_constant_count(); i++) {
        fitted += rdp_constant(i)->evidence == RCPSIM_FITTED;
    }
    cr_assert_eq(fitted, 11 + 3, "for spans, and for loads and fetch, as docs/accuracy.md counts");
    cr_assert_str_eq(rcpsim_evidence_name(rdp_constant(RDP_K_READ_HOLD)->evidence), "fitted");
    cr_assert_eq(rdp_constant(RDP_K_ATOMIC)->evidence, RCPSIM_MEASURED);
}

Test(cost, a_full_screen_fill_takes_about_400_microseconds)
{
    assert_within(cycles_of(FILL_MODE, RECTANGLE(0, 0, 319, 239)), 25000, 10);
}

Test(cost, follows_the_console_on_a_screen_of_tiny_rectangles)
{
    for (int atomic = 0; atomic < 2; atomic++) {
        bench_t *bench = bench_open(NULL, RCPSIM_SIMD_PORTABLE);
        bench_add_scene(bench, DEPTH_IMAGE);
        bench_add(bench, MODES(atomic ? ATOMIC : 0));
        for (uint32_t y = 0; y < 240; y += 3) {
            for (uint32_t x = 0; x < 320; x += 4) {
                bench_add(bench, RECTANGLE(x, y, x + 4, y + 3));
            }
        }
        assert_within(bench_run(bench), atomic ? 661656 : 397690, 1);
        bench_close(bench);
    }
}

static uint64_t load_cycles(uint64_t load)
{
    bench_t *bench = bench_open(NULL, RCPSIM_SIMD_PORTABLE);
    bench_add(bench, OP(RDP_OP_SET_TEXTURE_IMAGE) | 2ull << 51 | 31ull << 32 | TEXTURE);
    bench_add(bench, OP(RDP_OP_SET_TILE) | 2ull << 51 | 8ull << 41);
    bench_add(bench, load);
    bench_run(bench);
    uint64_t cycles = rdp_counters(bench->rdp)->by_cause[RCPSIM_RDP_LOADS];
    cr_assert_eq(rdp_peek(bench->rdp, RCPSIM_DPC_TMEM), 2048 / 8);
    cr_assert_eq(rdp_counters(bench->rdp)->pixels, 0);
    bench_close(bench);
    return cycles;
}

Test(cost, a_block_loads_faster_than_a_tile)
{
    uint64_t block = load_cycles(OP(RDP_OP_LOAD_BLOCK) | 1023 << 12);
    cr_assert_gt(block, 2048 / 8);
    cr_assert_lt(block, load_cycles(OP(RDP_OP_LOAD_TILE) | 31 << 14 | 31 << 2));
}

Test(cost, settings_stretch_or_remove_time)
{
    static const struct {
        rcpsim_timing_model_t model;
        uint32_t percent;
        uint64_t cycles;
    } cases[] = {{RCPSIM_TIMING_CONSOLE, 100, 107},
                 {RCPSIM_TIMING_CONSOLE, 200, 214},
                 {RCPSIM_TIMING_CONSOLE, 50, 53},
                 {RCPSIM_TIMING_IDEAL, 100, 0}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        rdp_timing_t timing = rdp_timing_default(cases[i].model);
        timing.time_percent = cases[i].percent;
        timing.constants[RDP_K_SYNC_PIPE] = 7;
        bench_t *bench = bench_open(&timing, RCPSIM_SIMD_PORTABLE);
        bench_add(bench, OP(RDP_OP_SYNC_PIPE));
        bench->end += 100 * 8;
        cr_assert_eq(bench_run(bench), cases[i].cycles);
        cr_assert_eq(rdp_idle_since(bench->rdp) == 0, cases[i].cycles == 0);
        bench_close(bench);
    }
}

Test(cost, every_constant_is_described_and_works_at_both_ends_of_its_range)
{
    for (int most = 0; most < 2; most++) {
        rdp_timing_t timing = rdp_timing_default(RCPSIM_TIMING_VIDEO);
        for (size_t i = 0; i < rdp_constant_count(); i++) {
            const rcpsim_timing_constant_t *constant = rdp_constant(i);
            cr_assert(strncmp(constant->name, "rdp.", 4) == 0 && *constant->meaning);
            cr_assert(constant->least <= constant->value && constant->value <= constant->most);
            timing.constants[i] = most ? constant->most : constant->least;
        }
        cr_assert_geq(draw(&timing, MODES(EVERY_ACCESS), SAME_BANK, RECTANGLE(0, 0, 99, 9)).cycles,
                      99 * 9 - 8);
    }
}

Test(cost, follows_the_console_with_video_on)
{
    static const struct {
        uint64_t modes;
        uint32_t depth, video_bank, clocks;
    } measured[] = {
        {0, DEPTH_IMAGE, 1, 81826},
        {IMAGE_READ, DEPTH_IMAGE, 6, 174102},
        {EVERY_ACCESS, DEPTH_IMAGE, 6, 309830},
        {EVERY_ACCESS, DEPTH_IMAGE, 1, 339905},
        {TWO_CYCLE | EVERY_ACCESS, SAME_BANK, 1, 406731},
    };
    for (size_t i = 0; i < COUNT_OF(measured); i++) {
        bus_timing_t timing = bus_timing_default();
        timing.rdp.model = RCPSIM_TIMING_VIDEO;
        timing.constants[BUS_K_VIDEO_BANK] = measured[i].video_bank;
        bench_t *bench = bench_open_on(&timing, RCPSIM_SIMD_PORTABLE);
        bench_add_scene(bench, measured[i].depth);
        bench_add(bench, MODES(measured[i].modes));
        bench_add(bench, SCREEN);
        assert_within(bench_run(bench), measured[i].clocks, 3);
        bench_close(bench);
    }
}

Test(cost, loads_and_fetches_follow_the_withdrawn_measurement)
{
    for (uint64_t texels = 256; texels <= 2048; texels *= 2) {
        bench_t *bench = bench_open(NULL, RCPSIM_SIMD_PORTABLE);
        bench_add(bench, OP(RDP_OP_SET_TEXTURE_IMAGE) | 2ull << 51 | TEXTURE);
        bench_add(bench, OP(RDP_OP_SET_TILE) | 2ull << 51);
        for (int i = 0; i < 64; i++) {
            bench_add(bench, OP(RDP_OP_SYNC_LOAD));
            bench_add(bench, OP(RDP_OP_LOAD_BLOCK) | (texels - 1) << 12);
        }
        assert_within(bench_run(bench), 64 * (42600 + 832 * texels) / 1000, 2);
        bench_close(bench);
    }
    bench_t *bench = bench_open(NULL, RCPSIM_SIMD_PORTABLE);
    bench->end += 4096 * 8;
    bench_run(bench);
    assert_within(rdp_idle_since(bench->rdp), 11135 - 170, 3);
    bench_close(bench);
}

/* A fill beside another user that asks for 19 clocks in every `period`. */
static uint64_t fill_beside(uint32_t period)
{
    bench_t *bench = bench_open(NULL, RCPSIM_SIMD_PORTABLE);
    bus_stream(&bench->bus, 0, RCPSIM_BUS_PI,
               &(bus_stream_t){0, 0x600000, 0x100000, 128, period, false});
    bench_add_scene(bench, DEPTH_IMAGE);
    bench_add(bench, MODES(FILL_MODE));
    bench_add(bench, RECTANGLE(0, 0, 319, 239));
    uint64_t cycles = bench_run(bench);
    bench_close(bench);
    return cycles;
}

Test(cost, a_fill_gets_what_others_leave_of_the_bus)
{
    assert_within(fill_beside(2 * 19), 2 * fill_beside(1000000), 5);
}
