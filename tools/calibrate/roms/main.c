/* The calibration ROM: it times every probe by the CPU's Count register, logs the figures in RCP
 * cycles, and shows them. */
#include "calibrate/roms/probes.h"
#include "shooter/art.h"

#include <stdio.h>
#include <string.h>

enum { MOST_COMMANDS = 2048, MOST_PROBES = 120, PATIENCE = 5000000 };
enum { CPU_ACCESSES = 512, COMMANDS_IN_DMEM = 0x100, CLEAR_DP_INTERRUPT = 0x800 };
/* Half lines between which a probe both starts and ends while video reads. */
enum { FIRST_HALF_LINE = 60, LAST_HALF_LINE = 400 };
enum { COLUMNS = 4, COLUMN_WIDTH = 72, ROW_HEIGHT = 8, MARGIN = 20 };

ROM_UCODE(transfers);

static Gfx commands[MOST_COMMANDS] ROM_ALIGNED ROM_UNSET;

static void copy_to_rsp(uint32_t address, const void *from, const void *end)
{
    for (const uint32_t *word = from; word < (const uint32_t *)end; word++, address += 4) {
        rom_write(address, *word);
    }
}

/* Gives up in the end, so that one hung probe leaves the figures before it to be read. */
static bool wait_for(uint32_t address, uint32_t bit)
{
    uint32_t start = rom_count();
    while (!(rom_read(address) & bit)) {
        if (rom_count() - start > PATIENCE) {
            return false;
        }
    }
    return true;
}

static void start_rdp(uint32_t start, uint32_t size, bool from_dmem)
{
    rom_write(ROM_MI_MODE, CLEAR_DP_INTERRUPT);
    rom_write(ROM_DPC(STATUS), from_dmem ? RCPSIM_DPC_SET_XBUS : RCPSIM_DPC_CLEAR_XBUS);
    rom_write(ROM_DPC(START), start);
    rom_write(ROM_DPC(END), start + size);
}

static bool wait_for_rdp(void)
{
    return wait_for(ROM_MI_INTERRUPT, RCPSIM_INTERRUPT_DP);
}

static uint32_t write_back_commands(const Gfx *end)
{
    uint32_t size = (end - commands) * sizeof *commands;
    rom_write_back(commands, size);
    return size;
}

/* Longer than the instruction cache, so that every line of it misses. */
static __attribute__((noinline)) void run_through_code(void)
{
    __asm__ volatile(".rept %0\n nop\n .endr" ::"i"(2 * ROM_CODE_CACHE_SIZE / 4));
}

static void work_on_cpu(cpu_work_t work)
{
    const uint32_t first = DEPTH_IMAGE + SECOND_HALF;
    if (work == CODE_READS) {
        run_through_code();
    }
    for (uint32_t i = 0; work == WORD_READS && i < CPU_ACCESSES; i++) {
        rom_read(ROM_UNCACHED + first + 4 * i);
    }
    for (uint32_t i = 0; work == DOUBLEWORD_READS && i < CPU_ACCESSES; i++) {
        (void)*(volatile double *)rom_pointer(ROM_UNCACHED + first + 8 * i);
    }
    for (uint32_t at = 0; work == LINE_READS && at < 2 * ROM_DATA_CACHE_SIZE; at += ROM_DATA_LINE) {
        rom_read(ROM_CACHED + first + at);
    }
    for (uint32_t i = 0; work == WORD_WRITES && i < CPU_ACCESSES; i++) {
        rom_write(ROM_UNCACHED + first + 4 * i, i);
    }
}

/* Returns the size of the commands to time. */
static uint32_t prepare(const probe_t *probe)
{
    uint32_t size = 0;
    if (probe->rdp.work) {
        start_rdp(rom_physical(commands), write_back_commands(write_preparation(commands, probe)),
                  false);
        wait_for_rdp();
        size = write_back_commands(write_work(commands, probe));
    }
    if (probe->rdp.work == SETTINGS_FROM_DMEM) {
        copy_to_rsp(ROM_DMEM + COMMANDS_IN_DMEM, commands, (const uint8_t *)commands + size);
    }
    const uint32_t transfers[] = {probe->dma.count, probe->dma.bank + SECOND_HALF, probe->dma.bytes,
                                  probe->dma.bytes - 1, probe->dma.writes};
    copy_to_rsp(ROM_DMEM, transfers, &transfers + 1);
    rom_write(ROM_SP_PC, 0);
    while (probe->shown &&
           rom_read(ROM_VI_CURRENT_LINE) - FIRST_HALF_LINE > LAST_HALF_LINE - FIRST_HALF_LINE) {
    }
    return size;
}

/* 0 if a chip did not finish. */
static uint32_t time_probe(const probe_t *probe)
{
    uint32_t size = prepare(probe);
    bool from_dmem = probe->rdp.work == SETTINGS_FROM_DMEM;
    uint32_t start = rom_count();
    if (size) {
        start_rdp(from_dmem ? COMMANDS_IN_DMEM : rom_physical(commands), size, from_dmem);
    }
    if (probe->dma.count) {
        rom_write(ROM_SP(STATUS), RCPSIM_SP_CLEAR_HALT | RCPSIM_SP_CLEAR_BROKE);
    }
    work_on_cpu(probe->cpu);
    bool done = wait_for(ROM_SP(STATUS), RCPSIM_SP_HALTED) && (!size || wait_for_rdp());
    return done ? (rom_count() - start) * 4 / 3 : 0;
}

static void draw_text(uint16_t *image, uint32_t x, uint32_t y, const char *text)
{
    for (; *text; text++, x += GLYPH_SIDE + 1) {
        int glyph = art_glyph_place(*text);
        for (int i = 0; glyph >= 0 && i < GLYPH_SIDE * GLYPH_SIDE; i++) {
            if (paint_font(0, i % GLYPH_SIDE, glyph * GLYPH_WORDS + i / GLYPH_SIDE)) {
                image[(y + i / GLYPH_SIDE) * IMAGE_WIDTH + x + i % GLYPH_SIDE] = UINT16_MAX;
            }
        }
    }
}

static void show(const uint32_t *cycles)
{
    uint16_t *image = rom_pointer(ROM_CACHED + COLOR_IMAGE);
    memset(image, 0, IMAGE_WIDTH * IMAGE_HEIGHT * sizeof *image);
    draw_text(image, MARGIN, MARGIN, "RCPSIM CALIBRATION");
    for (uint32_t i = 0; i < probe_count; i++) {
        char text[16];
        snprintf(text, sizeof text, "P%u/%u", i + 1, cycles[i]);
        draw_text(image, MARGIN + i % COLUMNS * COLUMN_WIDTH,
                  MARGIN + (2 + i / COLUMNS) * ROW_HEIGHT, text);
    }
    rom_write_back_all();
    rom_video_start(image, IMAGE_WIDTH, 16);
}

int main(void)
{
    static uint32_t cycles[MOST_PROBES];
    rom_interrupts_off();
    rom_write(ROM_VI_CONTROL, 0);
    rom_write(ROM_SP(STATUS), RCPSIM_SP_SET_HALT);
    copy_to_rsp(ROM_IMEM, transfersTextStart, transfersTextEnd);
    /* Two texels of every four are holes. */
    for (uint32_t at = 0; at < RCPSIM_TMEM_SIZE; at += 4) {
        rom_write(ROM_UNCACHED + TEXTURE_IMAGE + at, at & 4 ? 0 : UINT32_MAX);
    }
    for (uint32_t i = 0; i < probe_count; i++) {
        if (probes[i].shown) {
            rom_video_start(rom_pointer(probes[i].shown), IMAGE_WIDTH, 16);
        }
        time_probe(&probes[i]); /* to warm the caches */
        cycles[i] = time_probe(&probes[i]);
    }
    for (uint32_t i = 0; i < probe_count; i++) {
        rom_log("P%u/%u %s\n", i + 1, cycles[i], probes[i].name);
    }
    rom_log("end of calibration\n");
    show(cycles);
    return 0;
}
