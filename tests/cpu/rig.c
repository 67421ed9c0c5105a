#include "tests/cpu/rig.h"

#include <rcpsim/util/bytes.h>

rcpsim_console_t *cpu_rig_open(const char *main, const char *handler)
{
    test_write_text("program.s", test_format(".set noreorder; .globl __start\n"
                                             "__start: b handler; li $k1, 1\n"
                                             ".org 0x80; b handler; li $k1, 0x81\n"
                                             ".org 0x180; handler: %s\n"
                                             ".org 0x1000; %s\n" STOP "\n",
                                             handler, main));
    test_run_t built =
        test_shell("mips-linux-gnu-as -march=vr4300 -mabi=o64 --no-warn program.s -o program.o && "
                   "mips-linux-gnu-ld -Ttext 0x80000000 program.o -o program.elf && "
                   "mips-linux-gnu-objcopy -O binary -j .text program.elf program.bin");
    cr_assert_eq(built.status, 0, "%s", built.err);
    size_t size = 0;
    const char *bytes = test_read(test_path("program.bin"), &size);
    rcpsim_console_t *console = wild_open();
    ASSERT_OK(rcpsim_console_write(console, 0, bytes, size, &error));
    return console;
}

rcpsim_cpu_registers_t cpu_rig_finish(rcpsim_console_t *console)
{
    cr_assert_eq(rcpsim_console_run(console, RCPSIM_CLOCK_HZ), RCPSIM_DONE);
    rcpsim_cpu_registers_t registers;
    cr_assert(rcpsim_console_get_cpu(console, &registers));
    return registers;
}

rcpsim_cpu_registers_t cpu_rig_run(const char *main)
{
    rcpsim_console_t *console = cpu_rig_open(main, STOP);
    rcpsim_cpu_registers_t registers = cpu_rig_finish(console);
    rcpsim_console_close(console);
    return registers;
}

rcpsim_console_t *cpu_rig_open_words(const uint32_t *words, size_t count)
{
    uint8_t code[RCPSIM_SP_MEMORY_SIZE];
    cr_assert_leq(4 * count, sizeof code);
    for (size_t i = 0; i < count; i++) {
        store_be32(code + 4 * i, words[i]);
    }
    rcpsim_console_t *console = wild_open();
    wild_load(console, code, 4 * count);
    return console;
}

void cpu_rig_count_down(rcpsim_console_t *console, uint16_t turns)
{
    /* ori t0, turns; 1: bnez t0, 1b; addiu t0, -1; break */
    const uint32_t microcode[] = {0x34080000u | turns, 0x1500FFFF, 0x2508FFFF, 0xD};
    for (uint32_t i = 0; i < COUNT_OF(microcode); i++) {
        rcpsim_console_write32(console, RCPSIM_IMEM + 4 * i, microcode[i]);
    }
}

static void keep(void *user, rcpsim_console_t *console, const rcpsim_event_t *event)
{
    (void)console;
    cpu_seen_t *seen = user;
    if (seen->count < COUNT_OF(seen->events)) {
        seen->events[seen->count] = *event;
    }
    seen->count++;
    seen->cycles += event->cpu.cycles;
}

void cpu_rig_observe(rcpsim_console_t *console, rcpsim_event_kind_t kind, cpu_seen_t *seen)
{
    *seen = (cpu_seen_t){0};
    ASSERT_OK(rcpsim_console_observe(console, RCPSIM_EVENT_BIT(kind), keep, seen, &error));
}
