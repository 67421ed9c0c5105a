/* Which loops count as waiting, for what, and how late they end. */
#include "tests/cpu/rig.h"

enum { CYCLES = 190000 };

#define POINTERS \
    "lui $a0, 0x8001; lui $a1, 0xA001; lui $a2, 0xA404; li $t0, 0x20000401; mtc0 $t0, $12;"

#define START_RSP "li $t0, 1; sw $t0, 16($a2); 1:"

static rcpsim_report_t report_on(const char *loop)
{
    rcpsim_console_t *console =
        cpu_rig_open(test_format(POINTERS "1: %s; b 1b; nop; 2: jr $ra; nop", loop), STOP);
    cpu_rig_count_down(console, UINT16_MAX);
    cpu_seen_t samples, waits;
    cpu_rig_observe(console, RCPSIM_EVENT_CPU_SAMPLE, &samples);
    cpu_rig_observe(console, RCPSIM_EVENT_CPU_WAIT, &waits);
    cr_assert_eq(rcpsim_console_run(console, CYCLES), RCPSIM_CYCLE_LIMIT);
    rcpsim_report_t report;
    rcpsim_console_report(console, &report);
    rcpsim_console_close(console);

    uint64_t waited = 0;
    for (size_t i = 0; i < RCPSIM_CPU_WAITS_MAX; i++) {
        waited += report.cpu.wait_cycles[i];
    }
    cr_assert_eq(waits.cycles, waited, "%s", loop);
    cr_assert_float_eq((double)(report.cpu.cycles + waited), CYCLES, 3000, "%s", loop);
    cr_assert_float_eq((double)samples.cycles, report.cpu.cycles, 5000, "%s", loop);
    cr_assert_leq(report.cpu.memory_cycles, report.cpu.cycles, "%s", loop);
    return report;
}

Test(waits, loops_that_change_nothing_wait_for_what_they_poll)
{
    static const struct {
        const char *loop;
        rcpsim_cpu_wait_t waits_for;
    } rows[] = {
        {"nop", RCPSIM_CPU_WAITS_FOR_INTERRUPT},
        {"lw $t0, 0($a0); addiu $t0, 1; sw $t0, 0($a0); jal 2f; addiu $t0, -1; jal 2f; sw $t0, "
         "0($a0)",
         RCPSIM_CPU_WAITS_FOR_INTERRUPT},
        {"li $t0, 100; 3: bnez $t0, 3b; addiu $t0, -1", RCPSIM_CPU_WAITS_FOR_INTERRUPT},
        {"lw $t1, 0($a0); mfc0 $t0, $9; sw $t0, 0($a0); subu $t1, $t0, $t1",
         RCPSIM_CPU_WAITS_FOR_TIME},
        {"lw $t0, 0($a1)", RCPSIM_CPU_WAITS_FOR_MEMORY},
        {"cache 0x11, 0($a0); lw $t0, 0($a0)", RCPSIM_CPU_WAITS_FOR_MEMORY},
        {"lw $t0, 0xA4600010", RCPSIM_CPU_WAITS_FOR_DEVICE},
        {"lw $t0, 0xA4400010", RCPSIM_CPU_WAITS_FOR_VIDEO},
        {"lw $t0, 16($a2); mfc0 $t1, $9; lw $t0, 0xA410000C", RCPSIM_CPU_WAITS_FOR_INTERRUPT},
        {START_RSP "lw $t0, 0xA410000C", RCPSIM_CPU_WAITS_FOR_RDP},
        {START_RSP "mfc0 $t1, $9; lw $t0, 16($a2); lw $t0, 0xA4080000; lw $t0, 0xA4001000($t0)",
         RCPSIM_CPU_WAITS_FOR_RSP},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        rcpsim_report_t report = report_on(rows[i].loop);
        cr_expect_gt(report.cpu.wait_cycles[rows[i].waits_for], CYCLES * 0.8, "%s", rows[i].loop);
    }
}

Test(waits, loops_that_get_anywhere_are_work)
{
    static const char *const loops[] = {
        "addiu $t1, 1",
        "mfc0 $t0, $9; ori $t0, 0x80; andi $t0, 0xFF; 3: mfc0 $t2, $9; bnez $t0, 3b; addiu $t0, "
        "-1; addiu $t1, 1",
        "mfc0 $t0, $9; ori $t0, 0x200; andi $t0, 0x3FF; 3: bnez $t0, 3b; addiu $t0, -1; addiu $t1, "
        "1",
        "lw $t0, 16($a2); addiu $t1, 1",
        "lw $t0, 0($a0); addiu $t0, 1; sw $t0, 0($a0); mfc0 $t0, $9",
        "li.s $f2, 1; add.s $f0, $f2",
        "sw $0, 0x1C($a2)",
    };
    for (size_t i = 0; i < COUNT_OF(loops); i++) {
        cr_expect_gt(report_on(loops[i]).cpu.cycles, CYCLES * 0.99, "%s", loops[i]);
    }
}

Test(waits, a_wait_on_count_ends_within_two_percent_even_after_a_long_one)
{
    rcpsim_cpu_registers_t cpu =
        cpu_rig_run("jal 1f; li $a0, 30000; move $a1, $v0; jal 1f; li $a0, 3000" STOP
                    "1: mfc0 $t0, $9; 2: mfc0 $v0, $9; subu $v0, $t0; sltu $t1, $v0, $a0; bnez "
                    "$t1, 2b; nop; jr $ra; nop");
    cr_assert_leq(cpu.integers[A1] - 30000, 600);
    cr_assert_leq(cpu.integers[V0] - 3000, 60);
}

Test(waits, a_long_wait_on_the_rsp_ends_within_a_look)
{
    rcpsim_console_t *console =
        cpu_rig_open("lui $a0, 0xA404; li $t0, 1; sw $t0, 16($a0); 1: lw $t0, 16($a0); andi $t0, "
                     "1; beqz $t0, 1b; nop; mfc0 $v0, $9",
                     STOP);
    cpu_rig_count_down(console, 30000);
    cpu_seen_t seen;
    cpu_rig_observe(console, RCPSIM_EVENT_RSP_HALT, &seen);
    uint64_t noticed = cpu_to_clock(2 * cpu_rig_finish(console).integers[V0]);
    cr_assert_leq(noticed - seen.events[0].cycle, 512 + 80);
    rcpsim_console_close(console);
}

Test(waits, polling_cause_with_interrupts_off_is_not_the_end)
{
    rcpsim_cpu_registers_t cpu = cpu_rig_run("li $t0, 50000; mtc0 $t0, $11; 1: mfc0 $t0, $13; andi "
                                             "$t0, 0x8000; beqz $t0, 1b; nop; mfc0 $v0, $9");
    cr_assert_leq(cpu.integers[V0] - 50000, 40);
}
