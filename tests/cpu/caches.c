/* The caches hold contents, so a forgotten write-back or invalidation goes wrong. */
#include "tests/cpu/rig.h"

#define POINTERS "lui $a0, 0x8001; lui $a1, 0xA001; li $t0, 0x11; li $t1, 0x22;"

Test(caches, a_store_stays_in_the_cache)
{
    rcpsim_console_t *console =
        cpu_rig_open(POINTERS "la $a3, 1f; 1: sb $t0, 5($a0); sb $t1, 6($a0)", STOP);
    rcpsim_cpu_registers_t cpu = cpu_rig_finish(console);
    ASSERT_HEX(rcpsim_console_read32(console, 0x10004), 0);
    rcpsim_cpu_line_t line;
    cr_assert(!rcpsim_console_cached_line(console, 0x12004, &line));
    cr_assert(rcpsim_console_cached_line(console, 0x1000F, &line));
    cr_assert(line.dirty && line.address == 0x10000 && line.bytes[6] == 0x22);
    ASSERT_HEX(line.dirtied_pc, (uint32_t)cpu.integers[A3]);

    uint8_t bytes[2];
    cr_assert(rcpsim_console_read_virtual(console, 0x80010005, bytes, 2) == 2 && bytes[0] == 0x11);
    cr_assert(rcpsim_console_read_virtual(console, 0xA0010005, bytes, 2) == 2 && bytes[0] == 0);
    cr_assert_eq(rcpsim_console_read_virtual(console, 0x807FFFFF, bytes, 2), 1);
    rcpsim_console_close(console);
}

Test(caches, a_dirty_line_reaches_memory_only_when_written_back)
{
    static const struct {
        const char *then;
        uint32_t writes, in_memory, loaded;
    } rows[] = {
        {"lw $t2, 0x2000($a0)", 1, 0x11, 0x11},
        {"lw $t2, 0x1000($a0)", 0, 0, 0x11},
        {"cache 0x01, 0x2000($a0)", 1, 0x11, 0x11},
        {"cache 0x15, 0x2000($a0)", 0, 0, 0x11},
        {"cache 0x11, 0($a0)", 0, 0, 0},
        {"cache 0x19, 0($a0); cache 0x19, 0($a0)", 1, 0x11, 0x11},
        {"cache 0x19, 0($a0); sw $t1, 0($a0); cache 0x19, 0($a0)", 2, 0x22, 0x22},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        rcpsim_console_t *console = cpu_rig_open(
            test_format(POINTERS "sw $t0, 0($a0); %s; lw $v0, 0($a0)", rows[i].then), STOP);
        cpu_seen_t seen;
        cpu_rig_observe(console, RCPSIM_EVENT_CPU_WRITE, &seen);
        ASSERT_HEX(cpu_rig_finish(console).integers[V0], rows[i].loaded);
        ASSERT_HEX(rcpsim_console_read32(console, 0x10000), rows[i].in_memory);
        cr_assert_eq(seen.count, rows[i].writes, "%s", rows[i].then);
        cr_assert(!seen.count || (seen.events[0].cpu.write_back && seen.events[0].cpu.size == 16));
        rcpsim_console_close(console);
    }
}

static void watch_what_is_written(void *user, rcpsim_console_t *console,
                                  const rcpsim_event_t *event)
{
    (void)user;
    cr_assert(!event->cpu.write_back && event->cpu.size == 4 && event->cpu.bytes[3] == 0x22);
    ASSERT_HEX(rcpsim_console_read32(console, event->cpu.address), 0);
    rcpsim_console_watch_line(console, event->cpu.address, true);
}

Test(caches, a_stale_line_is_read_and_can_be_watched_until_it_is_dropped)
{
    rcpsim_console_t *console =
        cpu_rig_open(POINTERS "lw $v0, 4($a0); sw $t1, 4($a1); lw $v0, 4($a0); lb $t2, 9($a0); "
                              "cache 0x11, 0($a0); lw $v1, 4($a0)",
                     STOP);
    cpu_seen_t seen;
    cpu_rig_observe(console, RCPSIM_EVENT_CPU_LINE_READ, &seen);
    ASSERT_OK(rcpsim_console_observe(console, RCPSIM_EVENT_BIT(RCPSIM_EVENT_CPU_WRITE),
                                     watch_what_is_written, NULL, &error));
    rcpsim_cpu_registers_t cpu = cpu_rig_finish(console);
    ASSERT_HEX(cpu.integers[V0], 0);
    ASSERT_HEX(cpu.integers[V1], 0x22);
    cr_assert(seen.count == 2 && seen.events[1].cpu.address == 0x10009);
    rcpsim_console_close(console);
}

Test(caches, old_code_runs_until_its_line_is_invalidated)
{
    rcpsim_cpu_registers_t cpu =
        cpu_rig_run("la $a0, 1f; jalr $a0; lui $a1, 0x2000; or $a1, $a0; li $t0, 2; sb $t0, 7($a1);"
                    "jalr $a0; nop; move $v1, $v0; cache 0x10, 0($a0); jalr $a0; nop" STOP
                    ".align 5; 1: jr $ra; li $v0, 1");
    ASSERT_HEX(cpu.integers[V1], 1);
    ASSERT_HEX(cpu.integers[V0], 2);
}
