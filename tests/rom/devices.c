/* The devices' registers, driven as the CPU drives them. */
#include "host/machine/state.h"
#include "tests/rom/rom.h"

#include <rcpsim/util/bytes.h>

enum {
    MI = 0x04300000,
    VI = 0x04400000,
    AI = 0x04500000,
    PI = 0x04600000,
    SI = 0x04800000,
    NTSC_LINE = 3972,
};

static rcpsim_console_t *console;
static uint8_t rom[0x20000] = {0x80, 0x37, 0x12, 0x40};

static void plug_in(void)
{
    for (size_t i = 4; i < sizeof rom; i++) {
        rom[i] = (uint8_t)i;
    }
    const cartridge_t cartridge = {
        .rom = rom, .rom_size = sizeof rom, .rdram_size = RCPSIM_RDRAM_SIZE};
    ASSERT_OK(rcpsim_console_open(NULL, &console, &error));
    ASSERT_OK(cartridge_boot(console, &cartridge, &error));
    console->cpu.on = false;
}

static void switch_off(void)
{
    rcpsim_console_close(console);
}

TestSuite(devices, .init = plug_in, .fini = switch_off);

static uint32_t get(uint32_t base, uint32_t index)
{
    return io_read(console, base + 4 * index, rcpsim_console_cycle(console)).word;
}

static void put(uint32_t base, uint32_t index, uint32_t value)
{
    io_write(console, base + 4 * index, value, 4, rcpsim_console_cycle(console));
}

static void pass(uint64_t cycles)
{
    rcpsim_console_wake_cpu(console, rcpsim_console_cycle(console) + cycles);
    rcpsim_console_run(console, cycles);
}

/* Returns how long the line took to rise, and lowers it. */
static double await_line(uint32_t line)
{
    uint64_t start = rcpsim_console_cycle(console);
    while (!(rcpsim_console_interrupts(console) & line)) {
        cr_assert_neq(clock_next_due(&console->state.clock), CLOCK_NEVER);
        pass(clock_next_due(&console->state.clock) - rcpsim_console_cycle(console));
    }
    rcpsim_console_clear_interrupts(console, line);
    return (double)(rcpsim_console_cycle(console) - start);
}

static void expect_near(double actual, double expected, double margin)
{
    cr_expect_float_eq(actual, expected, margin, "%f, not %f", actual, expected);
}

static double load_from_rom(uint32_t address, uint32_t size)
{
    put(PI, 0, address);
    put(PI, 1, CARTRIDGE_ROM_BASE + 0x1000);
    put(PI, 3, size - 1);
    return await_line(INTERRUPT_PI);
}

Test(devices, cartridge_dma_takes_what_a_console_measures)
{
    static const double MEASURED[][2] = {{8, 193}, {128, 1591}, {1024, 12168}, {65536, 777807}};
    for (size_t i = 0; i < 4; i++) {
        expect_near(load_from_rom(0x10000, (uint32_t)MEASURED[i][0]), MEASURED[i][1],
                    MEASURED[i][1] * 0.03);
    }
    cr_expect_arr_eq(rcpsim_console_rdram(console) + 0x10000, rom + 0x1000, 65536);
}

Test(devices, cartridge_dma_between_words_loses_bytes)
{
    uint8_t *memory = memset(rcpsim_console_rdram(console) + 0x10016, 0xAA, 200);
    load_from_rom(0x10016, 128);
    cr_expect_arr_eq(memory + 114, ((uint8_t[]){114, 115, 0xAA, 0xAA, 0xAA, 0xAA, 0xAA, 0xAA, 122}),
                     9);
    cr_expect_eq(get(PI, 0), 0x10098);
}

Test(devices, a_write_to_the_cartridge_lingers_on_its_bus)
{
    put(CARTRIDGE_ROM_BASE, 9, 0xC0FFEE);
    cr_expect_eq(get(PI, 4), 2);
    cr_expect_eq(get(CARTRIDGE_ROM_BASE, 1), 0xC0FFEE);
    cr_expect_eq(get(CARTRIDGE_ROM_BASE, 1), 0x04050607);
    cr_expect_eq(get(0x12341234, 0), 0x12341234);
}

static void start_video(uint32_t half_lines)
{
    const uint32_t values[] = {0,     0x1000, 320,        20,         0, 0,     half_lines - 1,
                               0xC15, 0,      0x006C02EC, 0x002501FF, 0, 0x200, 0x400};
    for (uint32_t i = 0; i < 14; i++) {
        put(VI, i, values[i]);
    }
    put(VI, 0, 2);
}

Test(devices, interlaced_fields_alternate_and_are_one_frame)
{
    start_video(525);
    await_line(INTERRUPT_VI);
    cr_expect_eq(get(VI, 4), 20);
    put(VI, 1, 0x1000 + 640);
    expect_near(await_line(INTERRUPT_VI), 263 * NTSC_LINE, NTSC_LINE / 10.0);
    cr_expect_eq(get(VI, 4), 21);
    expect_near(await_line(INTERRUPT_VI), 262 * NTSC_LINE, NTSC_LINE / 10.0);
    cr_expect_eq(rcpsim_console_frame(console), 2);

    uint64_t now = rcpsim_console_cycle(console);
    pass(io_next_change(console, VI + 16, now) - now - 1);
    cr_expect_eq(get(VI, 4), 20);
    pass(1);
    cr_expect_eq(get(VI, 4), 22);

    put(VI, 9, 0);
    put(VI, 1, 0x40000);
    cr_expect_not(rcpsim_console_shown_image(console, &(rcpsim_image_t){0}));
    cr_expect_eq(rcpsim_console_frame(console), 2);
}

Test(devices, an_image_that_is_replaced_at_once_is_no_frame)
{
    start_video(526);
    for (uint32_t i = 0; i < 1000; i++) {
        put(VI, 1, i % 2 ? 0x1000 : 0x40000);
        pass(100);
    }
    cr_expect_eq(rcpsim_console_frame(console), 3);
}

static void hear(void *user, rcpsim_console_t *heard, const rcpsim_event_t *event)
{
    (void)heard;
    cr_expect_eq(event->sound.rate, 32006);
    for (uint32_t i = 0; i < event->sound.count; i++) {
        *(int64_t *)user += event->sound.samples[(size_t)2 * i + 1];
    }
}

Test(devices, sound_plays_its_two_buffers_in_turn)
{
    int64_t right = 0;
    ASSERT_OK(rcpsim_console_observe(console, RCPSIM_EVENT_BIT(RCPSIM_EVENT_SOUND), hear, &right,
                                     &error));
    for (uint32_t i = 0; i < 1000; i++) {
        rcpsim_console_write32(console, 0x10000 + 4 * i, 0x0001FFFE);
    }
    put(AI, 4, 1520);
    put(AI, 2, 1);
    for (int i = 0; i < 3; i++) {
        put(AI, 0, 0x10000);
        put(AI, 1, 4000);
    }
    cr_expect_eq(await_line(INTERRUPT_AI), 0);
    cr_expect_eq(get(AI, 3) >> 30, 3);
    expect_near(await_line(INTERRUPT_AI), 1000.0 * RCPSIM_CLOCK_HZ / 32006.45, 10);
    pass(RCPSIM_CLOCK_HZ / 320);
    cr_expect_eq(get(AI, 1), 3600);
    pass(RCPSIM_CLOCK_HZ);
    cr_expect_eq(get(AI, 3) >> 30, 0);
    cr_expect_eq(right, -4000);
}

Test(devices, ports_without_a_controller_say_so)
{
    const uint8_t asked[64] = {0xFF, 1, 3, 0, 9, 9, 9, 1, 4, 1, 9, 9, 9, 9, 0xFE, [63] = 1};
    ASSERT_OK(rcpsim_console_write(console, 0x1000, asked, sizeof asked, &error));
    put(SI, 0, 0x1000);
    put(SI, 4, PIF_BASE + 0x7C0);
    cr_expect_eq(await_line(INTERRUPT_SI), 4065);
    put(SI, 1, PIF_BASE + 0x7C0);
    await_line(INTERRUPT_SI);
    cr_expect_arr_eq(rcpsim_console_rdram(console) + 0x1000,
                     ((uint8_t[]){0xFF, 1, 3, 0, 5, 0, 2, 1, 0x84, 1, 9}), 11);
}

Test(devices, a_repeated_store_fills_memory_once)
{
    put(MI, 0, 0x100 | 19);
    cr_expect_eq(io_plain_rdram(console), 0);
    put(0x1000, 0, 0x01020304);
    cr_expect_eq(io_plain_rdram(console), RCPSIM_RDRAM_SIZE);
    cr_expect_eq(load_be64(rcpsim_console_rdram(console) + 0x1010), 0x0102030400000000);
}

Test(devices, a_read_of_the_cartridge_moves_the_pi_s_address)
{
    get(0x10000000, 2);
    cr_assert_eq(get(PI, 1), 0x1000000C);
}
