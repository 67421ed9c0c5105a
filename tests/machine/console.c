/* How runs end, and what the host may touch. */
#include "tests/support/support.h"

#include <rcpsim/events.h>
#include <rcpsim/task.h>
#include <rcpsim/util/array.h>

#include <criterion/criterion.h>

#define BREAK 0x0000000Du
#define NOP 0u
#define LI_T0(value) (0x34080000u | (value))
#define LUI_T0(value) (0x3C080000u | (value))
#define MFC0_T0(index) (0x40080000u | (index) << 11)
#define MTC0_T0(index) (0x40880000u | (index) << 11)
#define ANDI_T0(mask) (0x31080000u | (mask))
#define BEQZ_T0(words) (0x11000000u | (uint16_t)(words))
#define BNEZ_T0(words) (0x15000000u | (uint16_t)(words))
#define ADDIU_T0(value) (0x25080000u | (uint16_t)(value))
#define JUMP_TO_0 0x08000000u
#define PUT(address, ...) \
    put_words(address, (uint32_t[]){__VA_ARGS__}, sizeof(uint32_t[]){__VA_ARGS__} / 4)

static rcpsim_console_t *console;

static void open_console(void)
{
    ASSERT_OK(rcpsim_console_open(NULL, &console, &error));
}

static void close_console(void)
{
    rcpsim_console_close(console);
}

TestSuite(console, .init = open_console, .fini = close_console);

static void put_words(uint32_t address, const uint32_t *words, size_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        rcpsim_console_write32(console, address + 4 * i, words[i]);
    }
}

static rcpsim_status_t run(void)
{
    return rcpsim_console_run(console, RCPSIM_FRAME_CYCLES);
}

/* Fills 8 x 8 pixels of an RGBA16 image at 0x2000 with red. Returns the end of the list. */
static uint32_t put_fill(uint32_t image_size)
{
    PUT(0x1000, 0xFF000007 | image_size << 19, 0x2000, 0xED000000, 0x00020020, 0xEF300000, 0,
        0xF7000000, 0xF801F801, 0xF601C01C, 0, 0xE9000000, 0);
    return 0x1030;
}

Test(console, ranges_outside_memory_are_refused)
{
    uint8_t bytes[16] = {1};
    const uint32_t bad[] = {RCPSIM_RDRAM_SIZE - 8, RCPSIM_DMEM - 8, RCPSIM_IMEM + 0xFF8,
                            UINT32_MAX};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        cr_assert_eq(rcpsim_console_write(console, bad[i], bytes, 16, NULL), RCPSIM_ERROR_ARGUMENT);
        cr_assert_eq(rcpsim_console_read32(console, bad[i]), 0);
    }
    cr_assert_eq(rcpsim_console_read(console, 8, bytes, SIZE_MAX, NULL), RCPSIM_ERROR_ARGUMENT);
    ASSERT_OK(rcpsim_console_write(console, RCPSIM_IMEM - 8, bytes, 16, &error));
}

Test(console, a_deadlock_ends_when_the_host_raises_the_signal)
{
    PUT(RCPSIM_IMEM, MFC0_T0(RCPSIM_SP_STATUS), ANDI_T0(RCPSIM_SP_SIGNAL(3)), BEQZ_T0(-3), NOP,
        BREAK);
    rcpsim_console_start_rsp(console, 0);
    cr_assert_eq(run(), RCPSIM_DEADLOCK);
    cr_assert_lt(rcpsim_console_cycle(console), 100);
    rcpsim_console_poke(console, RCPSIM_SP_STATUS, RCPSIM_SP_SET_SIGNAL(3));
    cr_assert_eq(run(), RCPSIM_DONE);
}

Test(console, a_frozen_rdp_with_work_is_a_deadlock)
{
    rcpsim_console_poke(console, RCPSIM_DPC_STATUS, 8);
    rcpsim_console_start_rdp(console, 0x1000, put_fill(2));
    cr_assert_eq(run(), RCPSIM_DEADLOCK);
    rcpsim_console_poke(console, RCPSIM_DPC_STATUS, 4);
    cr_assert_eq(run(), RCPSIM_DONE);

    rcpsim_image_t image;
    uint8_t rgba[8 * 8 * 4];
    cr_assert(rcpsim_console_color_image(console, &image));
    cr_assert(image.width == 8 && image.height == 8);
    rcpsim_console_read_image(console, &image, rgba);
    cr_assert_arr_eq(rgba + sizeof rgba - 4, "\xFF\0\0\xFF", 4);
}

Test(console, a_hang_names_its_command)
{
    rcpsim_console_start_rdp(console, 0x1000, put_fill(0));
    cr_assert_eq(run(), RCPSIM_RDP_HANG);
    rcpsim_report_t report;
    rcpsim_console_report(console, &report);
    cr_assert_eq(report.rdp.hang_address, 0x1020);
}

Test(console, the_rdp_reads_dmem_over_xbus)
{
    uint8_t list[0x30];
    put_fill(2);
    ASSERT_OK(rcpsim_console_read(console, 0x1000, list, sizeof list, &error));
    ASSERT_OK(rcpsim_console_write(console, RCPSIM_DMEM + 0x100, list, sizeof list, &error));
    PUT(RCPSIM_IMEM, LI_T0(2), MTC0_T0(RCPSIM_DPC_STATUS), LI_T0(0x100), MTC0_T0(RCPSIM_DPC_START),
        LI_T0(0x130), MTC0_T0(RCPSIM_DPC_END), BREAK);
    rcpsim_console_start_rsp(console, 0);
    cr_assert_eq(rcpsim_console_run_rsp(console, 1000), RCPSIM_DONE);
    cr_assert_eq(rcpsim_console_read32(console, 0x2000), 0);
    cr_assert_eq(run(), RCPSIM_DONE);
    cr_assert_eq(rcpsim_console_read32(console, 0x2000), 0xF801F801);
}

Test(console, signal_7_is_an_assertion_only_in_the_task_that_raises_it)
{
    PUT(0x1000, LUI_T0(RCPSIM_SP_SET_SIGNAL(7) >> 16), MTC0_T0(RCPSIM_SP_STATUS), BREAK, NOP,
        BREAK);
    rcpsim_task_t task = {.ucode_boot = 0x80001000, .ucode_boot_size = 16};
    ASSERT_OK(rcpsim_task_start(console, &task, &error));
    cr_assert_eq(run(), RCPSIM_ASSERT);
    cr_assert_eq(rcpsim_console_code_origin(console, 4), 0x1004);

    ASSERT_OK(rcpsim_task_start(console, &task, &error));
    cr_assert_eq(run(), RCPSIM_ASSERT);
    task = (rcpsim_task_t){.ucode_boot = 0x1010, .ucode_boot_size = 8};
    ASSERT_OK(rcpsim_task_start(console, &task, &error));
    cr_assert_eq(run(), RCPSIM_DONE);

    PUT(RCPSIM_IMEM, LUI_T0(RCPSIM_SP_SET_SIGNAL(7) >> 16), MTC0_T0(RCPSIM_SP_STATUS), BREAK);
    rcpsim_console_start_rsp(console, 0);
    cr_assert_eq(run(), RCPSIM_DONE);
}

Test(console, the_assert_macros_mark_makes_signal_7_an_assertion_outside_a_task)
{
    PUT(RCPSIM_IMEM, LUI_T0(RCPSIM_SP_SET_SIGNAL(7) >> 16), MTC0_T0(RCPSIM_SP_STATUS), BREAK);
    PUT(RCPSIM_DMEM + 0xFAC, 0x41530007);
    rcpsim_console_start_rsp(console, 0);
    cr_assert_eq(run(), RCPSIM_ASSERT);
}

Test(console, a_task_reaches_dmem_with_physical_pointers)
{
    PUT(0x1000, BREAK);
    rcpsim_task_t task = {.ucode_boot = 0x80001000,
                          .ucode_boot_size = 8,
                          .data_ptr = 0x80123458,
                          .output_buff_size = 0xA0002000,
                          .data_size = 0x80003000};
    ASSERT_OK(rcpsim_task_start(console, &task, &error));
    cr_assert_eq(rcpsim_task_start(console, &task, NULL), RCPSIM_ERROR_ARGUMENT);
    ASSERT_OK(rcpsim_task_read(console, RCPSIM_TASK_IN_DMEM, &task, &error));
    cr_assert_eq(task.data_ptr, 0x123458);
    cr_assert_eq(task.output_buff_size, 0x2000);
    cr_assert_eq(task.data_size, 0x80003000);
    cr_assert_eq(run(), RCPSIM_DONE);
    cr_assert(rcpsim_console_interrupt(console));
}

static rcpsim_report_t report_now(void)
{
    rcpsim_report_t report;
    rcpsim_console_report(console, &report);
    return report;
}

Test(console, a_hang_ends_the_run_when_the_rsp_stops_however_it_is_sliced)
{
    const uint64_t slices[] = {UINT64_MAX, 100000, 777};
    for (size_t i = 0; i < COUNT_OF(slices); i++) {
        close_console();
        open_console();
        PUT(RCPSIM_IMEM, LUI_T0(1), BNEZ_T0(-1), ADDIU_T0(-1), BREAK);
        rcpsim_console_start_rdp(console, 0x1000, put_fill(0));
        rcpsim_console_start_rsp(console, 0);
        rcpsim_status_t status;
        while ((status = rcpsim_console_run(console, slices[i])) == RCPSIM_CYCLE_LIMIT) {
            cr_assert_eq(report_now().status, RCPSIM_RDP_HANG);
        }
        cr_assert_eq(status, RCPSIM_RDP_HANG);
        cr_assert_eq(rcpsim_console_cycle(console), 1 + 3 * 0x10000 + 2 + 1);
    }
}

static void reopen_with_fastest_timing(rcpsim_timing_model_t model)
{
    rcpsim_settings_t settings = {.timing = rcpsim_timing_default(model)};
    settings.timing.dma_time_percent = settings.timing.rdp_time_percent = 1;
    close_console();
    ASSERT_OK(rcpsim_console_open(&settings, &console, &error));
}

enum { LONG_LIST_START = 0x1000, LONG_LIST_END = 0x101000, ROWS_ABOVE = 1000 };

/* Rectangles above the scissor: much work for a console, and little for the host. */
static void put_long_list(void)
{
    PUT(LONG_LIST_START, 0xED000000 | ROWS_ABOVE << 2, 0x00020FFC);
    for (uint32_t at = LONG_LIST_START + 8; at < LONG_LIST_END; at += 8) {
        PUT(at, 0xF6020FA4, 0);
    }
}

static void expect_stop_by_work(uint64_t slack)
{
    const uint64_t limit = 2000000;
    cr_assert_eq(rcpsim_console_run(console, limit), RCPSIM_CYCLE_LIMIT);
    cr_assert_lt(rcpsim_console_cycle(console), limit);
    cr_assert_geq(rcpsim_console_spent(console), limit);
    cr_assert_leq(rcpsim_console_spent(console), limit + slack);
}

Test(console, the_limit_bounds_the_work_of_a_fast_rdp_and_the_run_can_go_on)
{
    for (rcpsim_timing_model_t model = RCPSIM_TIMING_CONSOLE; model <= RCPSIM_TIMING_IDEAL;
         model++) {
        reopen_with_fastest_timing(model);
        put_long_list();
        rcpsim_console_start_rdp(console, LONG_LIST_START, LONG_LIST_END);
        rcpsim_console_t *whole = NULL;
        ASSERT_OK(rcpsim_console_clone(console, &whole, &error));
        expect_stop_by_work(ROWS_ABOVE + 2);
        cr_assert_eq(rcpsim_console_run(console, UINT64_MAX), RCPSIM_DONE);
        cr_assert_eq(rcpsim_console_run(whole, UINT64_MAX), RCPSIM_DONE);
        cr_assert_eq(rcpsim_console_cycle(console), rcpsim_console_cycle(whole));
        cr_assert_eq(report_now().rdp.commands, (LONG_LIST_END - LONG_LIST_START) / 8);
        rcpsim_console_close(whole);
    }
}

Test(console, the_limit_bounds_an_endless_list_under_ideal_timing)
{
    reopen_with_fastest_timing(RCPSIM_TIMING_IDEAL);
    put_long_list();
    PUT(RCPSIM_IMEM, LI_T0(LONG_LIST_START), MTC0_T0(RCPSIM_DPC_START), LI_T0(LONG_LIST_START + 88),
        MTC0_T0(RCPSIM_DPC_END), JUMP_TO_0, NOP);
    rcpsim_console_start_rsp(console, 0);
    expect_stop_by_work((uint64_t)30 * ROWS_ABOVE);
}

Test(console, the_limit_bounds_endless_dma_that_takes_no_time)
{
    reopen_with_fastest_timing(RCPSIM_TIMING_IDEAL);
    PUT(RCPSIM_IMEM, LUI_T0(0x10), ADDIU_T0(-1), MTC0_T0(RCPSIM_SP_WR_LEN), JUMP_TO_0, NOP);
    rcpsim_console_start_rsp(console, 0);
    expect_stop_by_work(0x100000);
}

/* Raises signal 3 at the cycle in `script`. */
static bool signal_in_time(rcpsim_console_t *woken, const void *script, uint64_t *position)
{
    if (*position == 0 && rcpsim_console_cycle(woken) >= *(const uint64_t *)script) {
        *position = 1;
        rcpsim_console_poke(woken, RCPSIM_SP_STATUS, RCPSIM_SP_SET_SIGNAL(3));
    }
    return false;
}

Test(console, time_passes_until_the_cpu_wakes_whether_the_rsp_waits_or_sleeps)
{
    static const uint64_t due = 50000;
    rcpsim_console_set_cpu(console, signal_in_time, &due);
    rcpsim_console_wake_cpu(console, due);
    cr_assert_eq(rcpsim_console_run(console, 1000), RCPSIM_CYCLE_LIMIT);
    cr_assert_eq(rcpsim_console_cycle(console), 1000);

    PUT(RCPSIM_IMEM, MFC0_T0(RCPSIM_SP_STATUS), ANDI_T0(RCPSIM_SP_SIGNAL(3)), BEQZ_T0(-3), NOP,
        BREAK);
    rcpsim_console_start_rsp(console, 0);
    cr_assert_eq(run(), RCPSIM_DONE);
    uint64_t end = rcpsim_console_cycle(console);
    cr_assert(end > due && end < due + 20);
    cr_assert_eq(report_now().rsp.cycles, end - 1000);
}

static void note_interrupt(void *latest, rcpsim_console_t *raiser, const rcpsim_event_t *event)
{
    cr_assert(rcpsim_console_interrupts(raiser) & event->interrupt);
    *(rcpsim_event_t *)latest = *event;
}

Test(console, each_chip_raises_its_own_line_at_its_cycle)
{
    rcpsim_event_t latest = {0};
    ASSERT_OK(rcpsim_console_observe(console, RCPSIM_EVENT_BIT(RCPSIM_EVENT_INTERRUPT),
                                     note_interrupt, &latest, &error));
    rcpsim_console_start_rdp(console, 0x1000, put_fill(2));
    cr_assert_eq(run(), RCPSIM_DONE);
    cr_assert(latest.interrupt == RCPSIM_INTERRUPT_DP && latest.cycle == report_now().cycles);

    PUT(RCPSIM_IMEM, NOP, BREAK);
    rcpsim_console_poke(console, RCPSIM_SP_STATUS, RCPSIM_SP_SET_INTERRUPT_ON_BREAK);
    rcpsim_console_start_rsp(console, 0);
    cr_assert_eq(run(), RCPSIM_DONE);
    cr_assert(latest.interrupt == RCPSIM_INTERRUPT_SP && latest.cycle == report_now().cycles);

    rcpsim_console_poke(console, RCPSIM_SP_STATUS, RCPSIM_SP_CLEAR_INTERRUPT);
    cr_assert_eq(rcpsim_console_interrupts(console), RCPSIM_INTERRUPT_DP);
    rcpsim_console_clear_interrupts(console, RCPSIM_INTERRUPT_DP);
    cr_assert_eq(rcpsim_console_interrupts(console), 0);
}

Test(console, the_host_can_hold_the_semaphore)
{
    cr_assert(rcpsim_console_take_semaphore(console));
    cr_assert_not(rcpsim_console_take_semaphore(console));
    PUT(RCPSIM_IMEM, MFC0_T0(RCPSIM_SP_SEMAPHORE), BNEZ_T0(-2), NOP, BREAK);
    rcpsim_console_start_rsp(console, 0);
    cr_assert_eq(run(), RCPSIM_DEADLOCK);
    rcpsim_console_poke(console, RCPSIM_SP_SEMAPHORE, 0);
    cr_assert_eq(run(), RCPSIM_DONE);
}
