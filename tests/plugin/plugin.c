/* The mupen64plus plugin, driven through its interface as the emulator drives it. */
#include "tests/formats/frame.h"

#include <mupen64plus/m64p_common.h>
#include <mupen64plus/m64p_plugin.h>

#include <dlfcn.h>
#include <endian.h>
#include <stdio.h>
#include <stdlib.h>

enum { INTERRUPT_ON_BREAK = 0x40, MI_SP = 0x01, MI_DP = 0x20, SP_WORDS = 0x400 };

static struct {
    uint32_t rdram[RCPSIM_RDRAM_SIZE / 4], dmem[SP_WORDS], imem[SP_WORDS];
    unsigned int interrupts, status, pc, semaphore, other;
    int interrupt_checks, forwarded_lists;
    unsigned int status_when_forwarded, status_cleared_by_video;
    char message[2048];
} emulator;

static void *library;
static rcpsim_task_t task;

#define ENTRY(name) ((ptr_##name)dlsym(library, #name))

static void check_interrupts(void)
{
    emulator.interrupt_checks++;
}

static void process_list(void)
{
    emulator.forwarded_lists++;
    emulator.status_when_forwarded = emulator.status;
    emulator.status &= ~emulator.status_cleared_by_video;
}

static void keep_message(void *context, int level, const char *message)
{
    (void)context;
    (void)level;
    snprintf(emulator.message, sizeof emulator.message, "%s", message);
}

static void load_plugin(void)
{
    library = dlopen(TEST_BUILD_ROOT "/tools/plugin/mupen64plus-rsp-rcpsim.so", RTLD_NOW);
    cr_assert_not_null(library, "%s", dlerror());
    setenv("RCPSIM_CAPTURE_DIR", test_path(""), 1);
}

static void shut_down(void)
{
    ENTRY(PluginShutdown)();
}

TestSuite(plugin, .init = load_plugin, .fini = shut_down);

static void open_rom(void)
{
    cr_assert_eq(ENTRY(PluginStartup)(NULL, NULL, keep_message), M64ERR_SUCCESS);
    RSP_INFO info = {
        .RDRAM = (unsigned char *)emulator.rdram,
        .DMEM = (unsigned char *)emulator.dmem,
        .IMEM = (unsigned char *)emulator.imem,
        .MI_INTR_REG = &emulator.interrupts,
        .SP_STATUS_REG = &emulator.status,
        .SP_PC_REG = &emulator.pc,
        .SP_SEMAPHORE_REG = &emulator.semaphore,
        .DPC_START_REG = &emulator.other,
        .DPC_END_REG = &emulator.other,
        .DPC_CURRENT_REG = &emulator.other,
        .CheckInterrupts = check_interrupts,
        .ProcessDlistList = process_list,
    };
    ENTRY(InitiateRSP)(info, NULL);
    rcpsim_console_t *console = frame_console(&task);
    memcpy(emulator.rdram, rcpsim_console_rdram(console), sizeof emulator.rdram);
    rcpsim_console_close(console);
    for (size_t i = 0; i < RCPSIM_RDRAM_SIZE / 4; i++) {
        emulator.rdram[i] = be32toh(emulator.rdram[i]);
    }
}

static void run_task(void)
{
    memcpy(emulator.dmem + 0xFC0 / 4, &task, sizeof task);
    memcpy(emulator.imem, emulator.rdram + task.ucode_boot / 4, task.ucode_boot_size);
    emulator.pc = 0;
    emulator.status = INTERRUPT_ON_BREAK;
    emulator.interrupts = 0;
    ENTRY(DoRspCycles)(0xFFFFFFFF);
}

Test(plugin, it_says_what_it_is)
{
    m64p_plugin_type type;
    int api_version;
    cr_assert_eq(ENTRY(PluginGetVersion)(&type, NULL, &api_version, NULL, NULL), M64ERR_SUCCESS);
    cr_assert_eq(type, M64PLUGIN_RSP);
    cr_assert_eq(api_version, 0x20000);
    cr_assert_not_null(dlsym(library, "RomClosed"));
}

Test(plugin, a_task_draws_and_interrupts)
{
    open_rom();
    run_task();
    cr_assert_eq(emulator.rdram[FRAME_SCREEN / 4], FRAME_PAINT * 0x10001U);
    cr_assert_eq(emulator.dmem[0x38 / 4], 0x600D);
    cr_assert_eq(emulator.status, 0x243);
    cr_assert_eq(emulator.interrupts, MI_SP | MI_DP);
    cr_assert_eq(emulator.interrupt_checks, 1);
}

Test(plugin, chosen_tasks_are_captured)
{
    setenv("RCPSIM_CAPTURE", "1,7-9", 1);
    open_rom();
    run_task();
    run_task();
    test_write_text("rcpsim-capture-now", "");
    run_task();
    cr_assert_str_eq(test_shell("ls").out, "graphics-000001.rcpcap\ngraphics-000003.rcpcap\n");
    assert_draws_frame("graphics-000001.rcpcap");
}

Test(plugin, graphics_can_be_left_to_the_video_plugin)
{
    setenv("RCPSIM_FORWARD_GRAPHICS", "1", 1);
    setenv("RCPSIM_CAPTURE", "1", 1);
    open_rom();
    run_task();
    cr_assert_eq(emulator.forwarded_lists, 1);
    cr_assert_eq(emulator.status_when_forwarded, 0x243);
    cr_assert_eq(emulator.status, 0x243);
    cr_assert_eq(emulator.rdram[FRAME_SCREEN / 4], FRAME_BACKGROUND * 0x10001U);
    assert_draws_frame("graphics-000001.rcpcap");
}

Test(plugin, a_video_plugin_may_leave_the_task_unfinished)
{
    setenv("RCPSIM_FORWARD_GRAPHICS", "1", 1);
    open_rom();
    emulator.status_cleared_by_video = 0x203;
    run_task();
    cr_assert_eq(emulator.status, INTERRUPT_ON_BREAK);
    cr_assert_eq(emulator.interrupts, 0);
}

enum {
    BREAK = 0x0000000D,
    READ_SEMAPHORE = 0x40083800, /* mfc0 t0 */
    READ_STATUS = 0x40082000,    /* mfc0 t0 */
    NOTE_SUCCESS = 0xAC090000,   /* sw t1, 0 */
    SET_T1 = 0x24090001,         /* li t1, 1 */
};

static bool runs_to_its_end(void)
{
    ENTRY(DoRspCycles)(0xFFFFFFFF);
    return emulator.status & RCPSIM_SP_HALTED;
}

/* Starts a program that waits for the semaphore, which the CPU holds. */
static void start_waiting(void)
{
    const uint32_t program[] = {READ_SEMAPHORE, 0x1500FFFE, SET_T1, NOTE_SUCCESS, BREAK};
    open_rom();
    memcpy(emulator.imem, program, sizeof program);
    emulator.semaphore = 1;
    cr_assert_not(runs_to_its_end());
}

Test(plugin, a_program_waits_while_the_cpu_holds_the_semaphore)
{
    start_waiting();
    cr_assert_not(runs_to_its_end());
    emulator.semaphore = 0;
    cr_assert(runs_to_its_end());
    cr_assert_eq(emulator.dmem[0], 1);
    cr_assert_eq(emulator.semaphore, 1);
}

Test(plugin, the_cpu_can_send_a_waiting_program_elsewhere)
{
    start_waiting();
    emulator.pc = 0x10;
    cr_assert(runs_to_its_end());
    cr_assert_eq(emulator.dmem[0], 0);
}

Test(plugin, a_wait_with_a_time_limit_lets_the_cpu_answer)
{
    const uint32_t program[] = {
        0x3C050020,                           /* lui a1, 0x20 */
        0x24A5FFFF,                           /* again: addiu a1, a1, -1 */
        0x04A00006,                           /* bltz a1, end */
        0,          READ_STATUS,  0x31080080, /* andi t0, t0, signal 0 */
        0x1100FFFA,                           /* beqz t0, again */
        SET_T1,     NOTE_SUCCESS, BREAK,      /* end */
    };
    open_rom();
    memcpy(emulator.imem, program, sizeof program);
    cr_assert_not(runs_to_its_end());
    emulator.status |= RCPSIM_SP_SIGNAL(0);
    cr_assert(runs_to_its_end());
    cr_assert_eq(emulator.dmem[0], 1);
    cr_assert_str_empty(emulator.message);
}

Test(plugin, a_malformed_list_stops_the_start)
{
    setenv("RCPSIM_CAPTURE", "first", 1);
    cr_assert_eq(ENTRY(PluginStartup)(NULL, NULL, keep_message), M64ERR_INPUT_INVALID);
    ASSERT_CONTAINS(emulator.message, "RCPSIM_CAPTURE must list");
}
