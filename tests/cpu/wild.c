#include "tests/cpu/wild.h"

#include "host/machine/state.h"

#include <rcpsim/util/array.h>

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { CODE_ADDRESS = WILD_CODE & 0xFFFFFF, COMPARED_BYTES = 0x40000 };

rcpsim_console_t *wild_open(void)
{
    static const uint8_t rom[0x1000] = {0x80, 0x37, 0x12, 0x40};
    const cartridge_t cartridge = {
        .rom = rom, .rom_size = sizeof rom, .rdram_size = RCPSIM_RDRAM_SIZE};
    rcpsim_console_t *console = NULL;
    if (rcpsim_console_open(NULL, &console, NULL) != RCPSIM_OK ||
        cartridge_boot(console, &cartridge, NULL) != RCPSIM_OK) {
        abort();
    }
    cpu_power_on(console, (const uint64_t[32]){0}, WILD_CODE);
    return console;
}

void wild_load(rcpsim_console_t *console, const uint8_t *code, size_t size)
{
    /* mfc0 k0, EPC; addiu k0, 4; mtc0 k0, EPC; mtc0 zero, COMPARE; eret */
    static const uint32_t skip[] = {0x401A7000, 0x275A0004, 0x409A7000, 0x40805800, 0x42000018};
    static const uint32_t pointers[32 - WILD_FIRST_POINTER] = {
        0x80010000, 0x80012000, 0xA0010000, 0xA0001000, 0xA4000000, 0xA4040000,
        0xA4100000, 0xA4300000, 0xA4400000, 0xA4500000, 0,          0xA4600000,
        0xA4800000, 0xB0000000, 0xBFC007C0, WILD_CODE};
    for (uint32_t vector = 0; vector <= 0x180; vector += 0x80) {
        for (uint32_t i = 0; i < COUNT_OF(skip); i++) {
            rcpsim_console_write32(console, vector + 4 * i, skip[i]);
        }
    }
    rcpsim_console_write(console, CODE_ADDRESS, code, size, NULL);
    rcpsim_console_write(console, RCPSIM_IMEM, code, MIN(size, RCPSIM_SP_MEMORY_SIZE), NULL);
    uint64_t registers[32];
    for (uint32_t i = 0; i < 32; i++) {
        registers[i] = i < WILD_FIRST_POINTER ? (1ull << i * i / 4) - i % 2
                                              : (uint64_t)(int32_t)pointers[i - WILD_FIRST_POINTER];
    }
    cpu_power_on(console, registers, WILD_CODE);
}

static uint32_t next_random(uint32_t *seed)
{
    *seed = *seed * 1664525 + 1013904223;
    return *seed >> 16;
}

static void meddle(void *seed, rcpsim_console_t *console, const rcpsim_event_t *event)
{
    (void)event;
    uint32_t choice = next_random(seed);
    rcpsim_console_watch_line(console, 0x10000 + choice % 0x100, true);
    if (choice % 61 == 0) {
        rcpsim_console_pause(console);
    }
}

static rcpsim_console_t *clone_of(const rcpsim_console_t *console)
{
    rcpsim_console_t *clone = NULL;
    if (rcpsim_console_clone(console, &clone, NULL) != RCPSIM_OK) {
        abort();
    }
    clone->cpu_is_eager = true;
    return clone;
}

static const char *difference(rcpsim_console_t *const consoles[2])
{
    struct {
        rcpsim_cpu_registers_t cpu;
        rcpsim_rsp_registers_t rsp;
        rcpsim_report_t report;
    } a[2];
    for (int i = 0; i < 2; i++) {
        rcpsim_console_get_cpu(consoles[i], &a[i].cpu);
        rcpsim_console_get_rsp(consoles[i], &a[i].rsp);
        rcpsim_console_report(consoles[i], &a[i].report);
    }
#define SAME(member) (memcmp(&a[0].member, &a[1].member, sizeof a[0].member) == 0)
    if (!SAME(report.status) || !SAME(report.cycles)) {
        return "the end of the run";
    }
    if (!SAME(cpu.pc) || !SAME(cpu.integers) || !SAME(cpu.floats) || !SAME(cpu.cop0) ||
        !SAME(cpu.hi) || !SAME(cpu.lo) || !SAME(cpu.fcsr) ||
        memcmp(consoles[0]->cpu.data, consoles[1]->cpu.data, sizeof consoles[0]->cpu.data) != 0 ||
        !SAME(report.cpu)) {
        return "the CPU";
    }
    if (!SAME(rsp.pc) || !SAME(rsp.scalar) || !SAME(report.rsp.cycles) ||
        !SAME(report.rdp.cycles)) {
        return "the RSP or the RDP";
    }
    return memcmp(rcpsim_console_rdram(consoles[0]), rcpsim_console_rdram(consoles[1]),
                  COMPARED_BYTES) != 0
               ? "RDRAM"
               : NULL;
}

const char *wild_compare(const rcpsim_console_t *console, uint64_t cycles, uint32_t seed)
{
    rcpsim_console_t *consoles[2] = {clone_of(console), NULL};
    rcpsim_console_stop_at(consoles[0], UINT32_MAX, rcpsim_console_cycle(console) + cycles);
    consoles[1] = clone_of(consoles[0]);
    consoles[0]->cpu_interprets = true;
    rcpsim_console_run(consoles[0], 2 * cycles);

    rcpsim_event_mask_t kinds = RCPSIM_EVENT_BIT(RCPSIM_EVENT_KIND_COUNT) - 1;
    kinds &= seed % 2 ? ~RCPSIM_EVENT_BIT(RCPSIM_EVENT_INSTRUCTION) : kinds;
    rcpsim_status_t status = RCPSIM_PAUSED;
    for (uint32_t slice = 0; status == RCPSIM_PAUSED || status == RCPSIM_CYCLE_LIMIT; slice++) {
        if (slice == 20) {
            rcpsim_console_t *clone = clone_of(consoles[1]);
            rcpsim_console_close(consoles[1]);
            consoles[1] = clone;
        }
        if (slice == 0 || slice == 20) {
            rcpsim_console_observe(consoles[1], kinds, meddle, &seed, NULL);
        }
        status = rcpsim_console_run(consoles[1], 1 + next_random(&seed) % (slice % 2 ? 7 : 900));
    }
    const char *differs = difference(consoles);
    rcpsim_console_close(consoles[0]);
    rcpsim_console_close(consoles[1]);
    return differs;
}
