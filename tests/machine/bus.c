/* Taking turns on the channel. docs/accuracy.md gives the sources of the console figures. */
#include "host/machine/bus.h"
#include "tests/support/support.h"

#include <rcpsim/util/array.h>

#include <criterion/criterion.h>

#define T(cycles) ((uint64_t)((cycles) * (double)CHANNEL_TICKS))
#define BANK(n) ((n)*RCPSIM_RDRAM_BANK_SIZE)
#define FIELD (3972 * 263)

static bus_t bus;
static channel_t *const channel = &bus.state.channel;
static rcpsim_bus_report_t report;

static void show_bank(int video_bank)
{
    bus_close(&bus);
    bus_timing_t timing = bus_timing_default();
    timing.rdp.model = RCPSIM_TIMING_VIDEO;
    timing.constants[BUS_K_VIDEO_BANK] = video_bank;
    cr_assert(bus_open(&bus, &timing));
}

static void open_quiet(void)
{
    bus_timing_t timing = bus_timing_default();
    cr_assert(bus_open(&bus, &timing));
}

static void close_bus(void)
{
    bus_close(&bus);
}

TestSuite(bus, .init = open_quiet, .fini = close_bus);

Test(bus, a_wait_is_put_down_to_those_who_held_the_channel)
{
    cr_assert_eq(channel_request(channel, RCPSIM_BUS_RDP, 0, BANK(1), T(20.5), true), T(5.5));
    cr_assert_eq(channel_request(channel, RCPSIM_BUS_RSP, T(6), BANK(1) + 8, T(10), false), T(20));
    cr_assert_eq(channel_request(channel, RCPSIM_BUS_CPU, T(16), BANK(2), T(4.5), false), T(25.5));
    bus_report(&bus, 100, &report);
    cr_expect_eq(report.banks[1][RCPSIM_BUS_RDP].held, 26);
    cr_expect_eq(report.banks[1][RCPSIM_BUS_RSP].waited_for[RCPSIM_BUS_RDP], 20);
    cr_expect_eq(report.banks[2][RCPSIM_BUS_CPU].waited_for[RCPSIM_BUS_RDP], 10);
    cr_expect_eq(report.banks[2][RCPSIM_BUS_CPU].waited_for[RCPSIM_BUS_RSP], 10);
    bus_reset_counters(&bus, 100);
    bus_report(&bus, 200, &report);
    cr_expect_eq(report.banks[1][RCPSIM_BUS_RDP].held, 0);
}

Test(bus, users_close_each_other_s_rows_only_within_a_bank)
{
    channel_request(channel, RCPSIM_BUS_RDP, 0, BANK(1), T(10), true);
    cr_expect_eq(channel_request(channel, RCPSIM_BUS_RSP, T(100), BANK(2), T(10), false), T(5.5));
    cr_expect_eq(channel_request(channel, RCPSIM_BUS_RDP, T(200), BANK(1), T(10), false), 0);
    cr_expect_eq(channel_request(channel, RCPSIM_BUS_RSP, T(300), BANK(1) + 0x800, T(10), false),
                 T(7.5));
    cr_expect_eq(channel_request(channel, RCPSIM_BUS_RDP, T(400), BANK(1), T(10), false), T(5.5));
    bus_report(&bus, 500, &report);
    cr_expect_eq(report.banks[1][RCPSIM_BUS_RSP].row_changes_after[RCPSIM_BUS_RDP], 8);
}

Test(bus, a_timetable_goes_before_a_request_that_still_waits)
{
    bus_stream(&bus, 0, RCPSIM_BUS_PI, &(bus_stream_t){10, BANK(3), 256, 128, 1000, true});
    channel_request(channel, RCPSIM_BUS_RDP, 0, BANK(1), T(14.5), false);
    cr_expect_eq(channel_request(channel, RCPSIM_BUS_RSP, T(5), BANK(1), T(4), false),
                 T(15 + 5.5 + 18));
    bus_report(&bus, 10000, &report);
    cr_expect_eq(report.banks[3][RCPSIM_BUS_PI].held, 42);
    cr_expect_eq(report.banks[3][RCPSIM_BUS_PI].waited_for[RCPSIM_BUS_RDP], 10);
}

Test(bus, fields_count_the_same_skipped_as_one_by_one)
{
    rcpsim_bus_report_t skipped;
    show_bank(2);
    bus_report(&bus, 20 * FIELD, &skipped);
    for (uint64_t cycle = 0; cycle <= 20 * FIELD; cycle += FIELD / 4) {
        channel_catch_up(channel, channel_time(cycle));
    }
    bus_report(&bus, 20 * FIELD, &report);
    cr_expect_arr_eq(&report, &skipped, sizeof report);
    cr_expect_eq(report.banks[0][RCPSIM_BUS_REFRESH].held * RCPSIM_RDRAM_BANKS, 20 * 263 * 52);
    cr_expect_gt(report.banks[2][RCPSIM_BUS_VI].held, 20 * 237 * 15 * 19);
}

Test(bus, no_picture_or_length_of_time_keeps_a_user_out)
{
    uint64_t seed = 1, cycle = 0;
    for (int i = 0; i < 60; i++) {
        uint64_t bits = test_random(&seed);
        bus_show(&bus, cycle,
                 &(bus_video_t){cycle / 2, bits % 5000, (bits >> 13) % 513, (bits >> 23) % 512,
                                (bits >> 32) % 512, bits >> 40, (bits >> 7) % 16384, bits >> 52,
                                i % 2});
        cycle += i % 10 == 9 ? UINT64_C(3) << 45 : 100000;
        cr_assert_lt(channel_request(channel, RCPSIM_BUS_RSP, channel_time(cycle), 0, T(4), false),
                     T(500));
    }
}

/* The mean CPU cycles of an access in a loop that does a little else. */
static double cpu_mean(uint64_t (*access)(bus_t *, uint64_t, uint32_t, uint32_t), uint32_t size,
                       uint32_t stride)
{
    enum { COUNT = 4000 };
    uint64_t cycle = 0, sum = 0, seed = 1;
    for (uint32_t i = 0; i < COUNT; i++) {
        uint64_t cycles = access(&bus, cycle, BANK(1) + i * stride % BANK(1), size);
        sum += cycles;
        cycle += cycles + test_random(&seed) % 8;
    }
    return (double)sum / COUNT;
}

Test(bus, video_costs_the_cpu_what_it_does_on_a_console)
{
    enum { SAME = 1, OTHER = 2 };
    static const struct {
        int video;
        bool write;
        uint32_t size, stride;
        double console;
    } cases[] = {
        {OTHER, false, 4, 0, 32.5},        {SAME, false, 4, 0, 36.3},
        {OTHER, false, 16, 0x2000, 43.25}, {SAME, false, 16, 0x2000, 43.25},
        {SAME, true, 8, 8, 20.4},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        show_bank(cases[i].video);
        double mean =
            cpu_mean(cases[i].write ? bus_cpu_write : bus_cpu_read, cases[i].size, cases[i].stride);
        cr_expect_float_eq(mean, cases[i].console, cases[i].console / 10, "case %zu: %.1f", i,
                           mean);
    }
}
