/* An RSP plugin for mupen64plus: runs a ROM's tasks on rcpsim's chips, and captures chosen ones.
 * docs/inputs.md describes the environment variables. The interface has no place for a context, so
 * the state is global. */
#define M64P_PLUGIN_PROTOTYPES 1
#include <mupen64plus/m64p_common.h>
#include <mupen64plus/m64p_plugin.h>

#include <rcpsim/capture.h>
#include <rcpsim/events.h>
#include <rcpsim/util/array.h>

#include <endian.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    PLUGIN_VERSION = 0x000100,
    RSP_API_VERSION = 0x020000,
    MI_SP_INTERRUPT = 0x01,
    MI_DP_INTERRUPT = 0x20,
    SP_DMA_BUSY = 0x04,
    SP_INTERRUPT_ON_BREAK = 0x40,
    SP_CLEAR_INTERRUPT_ON_BREAK = 0x80,
    SP_TASK_ENDED = RCPSIM_SP_HALTED | RCPSIM_SP_BROKE | RCPSIM_SP_SIGNAL(2),
    PC_MASK = 0xFFC,
    READS_OF_A_WAIT = 1024,
    SIGNALS = 8,
    PHYSICAL_MASK = 0x1FFFFFFF,
};

/* Graphics and audio tasks are counted apart, from 1. */
typedef struct {
    const char *name, *variable;
    unsigned long count;
} task_kind_t;

static struct {
    bool started;
    void (*log)(void *context, int level, const char *message);
    void *log_context;
    RSP_INFO emulator;
    rcpsim_console_t *console;
    task_kind_t graphics, audio;
    uint32_t reads_for_cpu; /* in a row */
} plugin;

__attribute__((format(printf, 2, 3))) static void say(m64p_msg_level level, const char *format, ...)
{
    char message[sizeof(rcpsim_error_t) + PATH_MAX];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (plugin.log) {
        plugin.log(plugin.log_context, level, message);
    }
}

/* The emulator keeps memory as words in the host's order. The same conversion serves both ways. */
static void convert_words(uint8_t *to, const uint8_t *from, size_t size)
{
    for (size_t at = 0; at < size; at += sizeof(uint32_t)) {
        uint32_t word;
        memcpy(&word, from + at, sizeof word);
        word = htobe32(word);
        memcpy(to + at, &word, sizeof word);
    }
}

/* Looks for `number` in a list such as "3,10-12". False if the list is malformed. */
static bool search_list(const char *list, unsigned long number, bool *found)
{
    *found = false;
    while (list && *list) {
        char *end;
        unsigned long first = strtoul(list, &end, 10);
        unsigned long last = *end == '-' ? strtoul(end + 1, &end, 10) : first;
        if (first == 0 || last < first || (*end && *end != ',')) {
            return false;
        }
        *found |= number >= first && number <= last;
        list = end + (*end == ',');
    }
    return true;
}

/* Whether the RSP is about to run the boot code that the task in DMEM names. */
static bool read_task(rcpsim_task_t *task)
{
    uint8_t boot[RCPSIM_SP_MEMORY_SIZE];
    uint8_t imem[RCPSIM_SP_MEMORY_SIZE];
    rcpsim_task_read(plugin.console, RCPSIM_TASK_IN_DMEM, task, NULL);
    rcpsim_console_read(plugin.console, RCPSIM_IMEM, imem, sizeof imem, NULL);
    uint32_t size = task->ucode_boot_size;
    return (task->type == RCPSIM_TASK_GRAPHICS || task->type == RCPSIM_TASK_AUDIO) &&
           *plugin.emulator.SP_PC_REG % RCPSIM_SP_MEMORY_SIZE == 0 && size > 0 &&
           size <= sizeof boot &&
           rcpsim_console_read(plugin.console, task->ucode_boot & PHYSICAL_MASK, boot, size,
                               NULL) == RCPSIM_OK &&
           memcmp(boot, imem, size) == 0;
}

static void capture_if_chosen(const rcpsim_task_t *task)
{
    task_kind_t *kind = task->type == RCPSIM_TASK_GRAPHICS ? &plugin.graphics : &plugin.audio;
    const char *folder = getenv("RCPSIM_CAPTURE_DIR");
    folder = folder && *folder ? folder : ".";
    bool chosen;
    search_list(getenv(kind->variable), ++kind->count, &chosen);

    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/rcpsim-capture-now", folder);
    if (kind == &plugin.graphics && unlink(path) == 0) {
        chosen = true;
    }
    if (!chosen) {
        return;
    }
    snprintf(path, sizeof path, "%s/%s-%06lu.rcpcap", folder, kind->name, kind->count);
    rcpsim_error_t error;
    if (rcpsim_capture_task(plugin.console, task, path, &error) == RCPSIM_OK) {
        say(M64MSG_INFO, "captured %s", path);
    } else {
        say(M64MSG_ERROR, "%s", error.message);
    }
}

static void copy_in(void)
{
    const RSP_INFO *emulator = &plugin.emulator;
    uint8_t memory[2 * RCPSIM_SP_MEMORY_SIZE];
    convert_words(rcpsim_console_rdram(plugin.console), emulator->RDRAM, RCPSIM_RDRAM_SIZE);
    convert_words(memory, emulator->DMEM, RCPSIM_SP_MEMORY_SIZE);
    convert_words(memory + RCPSIM_SP_MEMORY_SIZE, emulator->IMEM, RCPSIM_SP_MEMORY_SIZE);
    rcpsim_console_write(plugin.console, RCPSIM_DMEM, memory, sizeof memory, NULL);

    uint32_t status = *emulator->SP_STATUS_REG;
    uint32_t change = RCPSIM_SP_CLEAR_INTERRUPT |
                      (status & SP_INTERRUPT_ON_BREAK ? RCPSIM_SP_SET_INTERRUPT_ON_BREAK
                                                      : SP_CLEAR_INTERRUPT_ON_BREAK);
    for (int i = 0; i < SIGNALS; i++) {
        change |=
            status & RCPSIM_SP_SIGNAL(i) ? RCPSIM_SP_SET_SIGNAL(i) : RCPSIM_SP_CLEAR_SIGNAL(i);
    }
    rcpsim_console_poke(plugin.console, RCPSIM_SP_STATUS, change);
    if (*emulator->SP_SEMAPHORE_REG == 0) {
        rcpsim_console_poke(plugin.console, RCPSIM_SP_SEMAPHORE, 0);
    } else {
        rcpsim_console_take_semaphore(plugin.console);
    }
}

static void copy_out(void)
{
    const RSP_INFO *emulator = &plugin.emulator;
    rcpsim_console_t *console = plugin.console;
    uint8_t memory[2 * RCPSIM_SP_MEMORY_SIZE];
    convert_words(emulator->RDRAM, rcpsim_console_rdram(console), RCPSIM_RDRAM_SIZE);
    rcpsim_console_read(console, RCPSIM_DMEM, memory, sizeof memory, NULL);
    convert_words(emulator->DMEM, memory, RCPSIM_SP_MEMORY_SIZE);
    convert_words(emulator->IMEM, memory + RCPSIM_SP_MEMORY_SIZE, RCPSIM_SP_MEMORY_SIZE);

    rcpsim_rsp_registers_t registers;
    rcpsim_console_get_rsp(console, &registers);
    *emulator->SP_PC_REG = registers.pc;
    *emulator->SP_STATUS_REG = rcpsim_console_peek(console, RCPSIM_SP_STATUS);
    *emulator->SP_SEMAPHORE_REG = rcpsim_console_peek(console, RCPSIM_SP_SEMAPHORE);
    *emulator->DPC_START_REG = rcpsim_console_peek(console, RCPSIM_DPC_START);
    *emulator->DPC_END_REG = rcpsim_console_peek(console, RCPSIM_DPC_END);
    *emulator->DPC_CURRENT_REG = rcpsim_console_peek(console, RCPSIM_DPC_CURRENT);
}

static void interrupt(uint32_t lines)
{
    if (lines) {
        *plugin.emulator.MI_INTR_REG |= lines;
        plugin.emulator.CheckInterrupts();
    }
}

/* Most video plugins show only what they drew themselves. One that has not finished the task clears
 * its status bits again. */
static void leave_to_video_plugin(void)
{
    uint32_t *status = plugin.emulator.SP_STATUS_REG;
    *status |= SP_TASK_ENDED;
    plugin.emulator.ProcessDlistList();
    interrupt((*status & SP_INTERRUPT_ON_BREAK) && (*status & SP_TASK_ENDED) ? MI_SP_INTERRUPT : 0);
}

/* The emulator's CPU stands still while the RSP runs. A program that counts while it waits for the
 * CPU, as the CIC-6105's boot program does, is never in a deadlock: it would wait in vain and give
 * up. */
static void pause_if_waiting(void *user, rcpsim_console_t *console, const rcpsim_event_t *event)
{
    (void)user;
    bool for_cpu =
        event->kind == RCPSIM_EVENT_REGISTER_READ &&
        (event->access.index == RCPSIM_SP_SEMAPHORE ||
         (event->access.index == RCPSIM_SP_STATUS && !(event->access.value & SP_DMA_BUSY)));
    plugin.reads_for_cpu = for_cpu ? plugin.reads_for_cpu + 1 : 0;
    if (plugin.reads_for_cpu == READS_OF_A_WAIT) {
        rcpsim_console_pause(console);
    }
}

/* Whether the RSP is still running from the last call, and the CPU has not sent it elsewhere. */
static bool is_resuming(void)
{
    rcpsim_rsp_registers_t registers;
    rcpsim_console_get_rsp(plugin.console, &registers);
    return !(rcpsim_console_peek(plugin.console, RCPSIM_SP_STATUS) & RCPSIM_SP_HALTED) &&
           registers.pc == (*plugin.emulator.SP_PC_REG & PC_MASK);
}

static void start(bool is_task)
{
    const rcpsim_event_mask_t accesses = RCPSIM_EVENT_BIT(RCPSIM_EVENT_REGISTER_READ) |
                                         RCPSIM_EVENT_BIT(RCPSIM_EVENT_REGISTER_WRITE);
    rcpsim_console_observe(plugin.console, is_task ? 0 : accesses, pause_if_waiting, NULL, NULL);
    rcpsim_console_start_rsp(plugin.console, *plugin.emulator.SP_PC_REG & PC_MASK);
}

static uint64_t simulate(void)
{
    rcpsim_console_t *console = plugin.console;
    rcpsim_console_reset_report(console);
    plugin.reads_for_cpu = 0;
    rcpsim_status_t status = rcpsim_console_run(console, RCPSIM_CLOCK_HZ);
    rcpsim_report_t report;
    rcpsim_console_report(console, &report);
    if (status != RCPSIM_DONE && status != RCPSIM_DEADLOCK && status != RCPSIM_PAUSED) {
        say(M64MSG_WARNING, "the RSP stopped at 0x%03x: %s", report.rsp.pc,
            rcpsim_status_name(status));
        rcpsim_console_poke(console, RCPSIM_SP_STATUS, RCPSIM_SP_SET_HALT);
    }
    copy_out();
    uint32_t lines = rcpsim_console_interrupts(console);
    rcpsim_console_clear_interrupts(console, lines);
    interrupt((lines & RCPSIM_INTERRUPT_SP ? MI_SP_INTERRUPT : 0) |
              (lines & RCPSIM_INTERRUPT_DP ? MI_DP_INTERRUPT : 0));
    return report.rsp.cycles;
}

EXPORT unsigned int CALL DoRspCycles(unsigned int Cycles)
{
    if (!plugin.console || (*plugin.emulator.SP_STATUS_REG & RCPSIM_SP_HALTED)) {
        return 0;
    }
    bool resuming = is_resuming();
    copy_in();
    rcpsim_task_t task;
    bool is_task = !resuming && read_task(&task);
    if (is_task) {
        capture_if_chosen(&task);
        const char *forward = getenv("RCPSIM_FORWARD_GRAPHICS");
        if (task.type == RCPSIM_TASK_GRAPHICS && forward && strcmp(forward, "1") == 0) {
            leave_to_video_plugin();
            return Cycles;
        }
    }
    if (!resuming) {
        start(is_task);
    }
    return (unsigned int)simulate();
}

EXPORT void CALL RomClosed(void)
{
    rcpsim_console_close(plugin.console);
    plugin.console = NULL;
}

EXPORT void CALL InitiateRSP(RSP_INFO Rsp_Info, unsigned int *CycleCount)
{
    (void)CycleCount;
    RomClosed();
    plugin.emulator = Rsp_Info;
    plugin.graphics.count = plugin.audio.count = 0;
    rcpsim_error_t error;
    if (rcpsim_console_open(NULL, &plugin.console, &error) != RCPSIM_OK) {
        say(M64MSG_ERROR, "%s", error.message);
    }
}

EXPORT m64p_error CALL PluginStartup(m64p_dynlib_handle core, void *context,
                                     void (*log)(void *, int, const char *))
{
    (void)core;
    if (plugin.started) {
        return M64ERR_ALREADY_INIT;
    }
    plugin.log = log;
    plugin.log_context = context;
    plugin.graphics = (task_kind_t){"graphics", "RCPSIM_CAPTURE", 0};
    plugin.audio = (task_kind_t){"audio", "RCPSIM_CAPTURE_AUDIO", 0};
    const char *variables[] = {plugin.graphics.variable, plugin.audio.variable};
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        bool found;
        if (!search_list(getenv(variables[i]), 0, &found)) {
            say(M64MSG_ERROR, "%s must list task numbers from 1, such as 3,10-12", variables[i]);
            return M64ERR_INPUT_INVALID;
        }
    }
    plugin.started = true;
    return M64ERR_SUCCESS;
}

EXPORT m64p_error CALL PluginShutdown(void)
{
    if (!plugin.started) {
        return M64ERR_NOT_INIT;
    }
    RomClosed();
    plugin.started = false;
    return M64ERR_SUCCESS;
}

EXPORT m64p_error CALL PluginGetVersion(m64p_plugin_type *type, int *version, int *api_version,
                                        const char **name, int *capabilities)
{
    if (type) {
        *type = M64PLUGIN_RSP;
    }
    if (version) {
        *version = PLUGIN_VERSION;
    }
    if (api_version) {
        *api_version = RSP_API_VERSION;
    }
    if (name) {
        *name = "rcpsim";
    }
    if (capabilities) {
        *capabilities = 0;
    }
    return M64ERR_SUCCESS;
}
