/* COP0: exceptions, interrupts and the TLB. */
#include "tests/cpu/rig.h"

#define STATUS(bits) "li $t0, " #bits "; mtc0 $t0, $12;"
/* Maps 16 KiB at 0x40000 to 0x10000, and the next 16 to 0x20000 read-only, for ASID 5. */
#define MAP                                                                                      \
    "li $t0, 0x6000; mtc0 $t0, $5; li $t0, 0x40005; mtc0 $t0, $10; li $t0, 0x41E; mtc0 $t0, $2;" \
    "li $t0, 0x81A; mtc0 $t0, $3; li $t0, 3; mtc0 $t0, $0; tlbwi; li $a0, 0x40000;"

Test(exceptions, each_names_its_cause_place_and_address)
{
    static const struct {
        const char *before, *culprit;
        rcpsim_cpu_exception_t code;
        uint64_t vector, address;
    } rows[] = {
        {"li $a0, 0x7FFFFFFF", "addi $v0, $a0, 1", RCPSIM_CPU_OVERFLOW, 0, -1},
        {"", "teq $a0, $a0", RCPSIM_CPU_TRAP, 0, -1},
        {"", "syscall", RCPSIM_CPU_SYSCALL, 0, -1},
        {"", ".word 0x70000000", RCPSIM_CPU_RESERVED_INSTRUCTION, 0, -1},
        {STATUS(0), "add.s $f0, $f0, $f0", RCPSIM_CPU_COPROCESSOR_UNUSABLE, 0, -1},
        {"li $a0, 0x400; ctc1 $a0, $31; li.s $f2, 1", "div.s $f0, $f2, $f0",
         RCPSIM_CPU_FLOATING_POINT, 0, -1},
        {"li $a0, 0x80010000; lw $t0, 0($a0)", "lw $v0, 2($a0)", RCPSIM_CPU_ADDRESS_LOAD, 0,
         0xFFFFFFFF80010002},
        {"dli $a0, 0x80010000", "sb $v0, 0($a0)", RCPSIM_CPU_ADDRESS_STORE, 0, 0x80010000},
        {"li $a0, 0x10001; mtc0 $a0, $18; lui $a0, 0x8001; sw $0, 8($a0)", "sw $0, 4($a0)",
         RCPSIM_CPU_WATCH, 0, -1},
        {MAP, "lw $v0, -4($a0)", RCPSIM_CPU_TLB_LOAD, 1, 0x3FFFC},
        {MAP STATUS(0x80), "sw $v0, -4($a0)", RCPSIM_CPU_TLB_STORE, 0x81, 0x3FFFC},
        {MAP "lw $t0, 0x4000($a0)", "sw $v0, 0x4000($a0)", RCPSIM_CPU_TLB_MODIFIED, 0, 0x44000},
        {MAP "lw $t0, 0($a0); mtc0 $0, $10", "lw $v0, 0($a0)", RCPSIM_CPU_TLB_LOAD, 1, 0x40000},
    };
    for (size_t i = 0; i < 2 * COUNT_OF(rows); i++) {
        bool in_slot = i % 2;
        rcpsim_console_t *console =
            cpu_rig_open(test_format("%s; li $v0, 7; la $a3, 1f; 1: %s; %s", rows[i / 2].before,
                                     in_slot ? "b 9f" : "", rows[i / 2].culprit),
                         STOP);
        cpu_seen_t seen;
        cpu_rig_observe(console, RCPSIM_EVENT_CPU_EXCEPTION, &seen);
        rcpsim_cpu_registers_t cpu = cpu_rig_finish(console);
        cr_assert_eq(seen.count, 1, "%s", rows[i / 2].culprit);
        ASSERT_HEX(seen.events[0].cpu.exception, rows[i / 2].code);
        ASSERT_HEX(seen.events[0].cpu.pc, (uint32_t)cpu.integers[A3] + 4 * in_slot);
        ASSERT_HEX(cpu.cop0[COP0_CAUSE] & 0x8000007C,
                   (uint32_t)in_slot << 31 | rows[i / 2].code << 2);
        ASSERT_HEX(cpu.cop0[COP0_EPC], cpu.integers[A3]);
        ASSERT_HEX(cpu.cop0[COP0_BAD_ADDRESS], rows[i / 2].address);
        ASSERT_HEX(cpu.integers[27], rows[i / 2].vector);
        ASSERT_HEX(cpu.integers[V0], 7);
        rcpsim_console_close(console);
    }
}

Test(exceptions, the_tlb_maps_probes_and_reads_back)
{
    rcpsim_cpu_registers_t cpu =
        cpu_rig_run(MAP "li $t1, 77; sw $t1, 0x3000($a0); li $t2, 0x80013000; lw $v0, 0($t2);"
                        "mtc0 $0, $0; tlbp; mtc0 $0, $3; tlbr");
    ASSERT_HEX(cpu.integers[V0], 77);
    ASSERT_HEX(cpu.cop0[COP0_INDEX], 3);
    ASSERT_HEX(cpu.cop0[COP0_ENTRY_LO1], 0x81A);
}

Test(exceptions, user_code_may_not_use_the_kernels_cached_lines_or_wide_instructions)
{
    static const char *const culprits[] = {"lw $v0, 0($a1)", "daddu $v0, $0, $0", "mfc0 $v0, $12"};
    static const rcpsim_cpu_exception_t codes[] = {
        RCPSIM_CPU_ADDRESS_LOAD, RCPSIM_CPU_RESERVED_INSTRUCTION, RCPSIM_CPU_COPROCESSOR_UNUSABLE};
    for (size_t i = 0; i < COUNT_OF(culprits); i++) {
        rcpsim_cpu_registers_t cpu = cpu_rig_run(
            test_format(MAP STATUS(0x12) "lui $a1, 0x8002; lw $v0, 0($a1); mtc0 $a0, $14; eret;"
                                         ".org 0x10000; nop; %s",
                        culprits[i]));
        ASSERT_HEX(cpu.cop0[COP0_CAUSE] >> 2 & 31, codes[i]);
        ASSERT_HEX(cpu.cop0[COP0_EPC], 0x40004);
    }
}

Test(exceptions, the_timer_interrupts_work_and_waits_on_time)
{
    static const char *const loops[] = {"1: b 1b; nop", "1: b 1b; addiu $a0, 1"};
    for (size_t i = 0; i < COUNT_OF(loops); i++) {
        rcpsim_console_t *console =
            cpu_rig_open(test_format("li $t0, 50000; mtc0 $t0, $11;" STATUS(0x8001) "%s", loops[i]),
                         "mfc0 $v0, $9" STOP);
        /* The handler's line has to be fetched. */
        uint64_t late = cpu_rig_finish(console).integers[V0] - 50000;
        cr_assert_leq(late, 32, "%s: %llu counts late", loops[i], (unsigned long long)late);
        rcpsim_console_close(console);
    }
}

Test(exceptions, the_rsp_interrupts_within_a_look_of_its_break)
{
    rcpsim_console_t *console =
        cpu_rig_open("lui $a0, 0xA430; li $t0, 2; sw $t0, 12($a0); lui $a0, 0xA404; li $t0, 0x101; "
                     "sw $t0, 16($a0);" STATUS(0x401) "1: b 1b; nop",
                     "mfc0 $v0, $9" STOP);
    cpu_rig_count_down(console, 3000);
    cpu_seen_t seen;
    cpu_rig_observe(console, RCPSIM_EVENT_INTERRUPT, &seen);
    uint64_t handled = cpu_to_clock(2 * cpu_rig_finish(console).integers[V0]);
    cr_assert_eq(seen.count, 1);
    cr_assert_gt(seen.events[0].cycle, 9000);
    cr_assert_leq(handled - seen.events[0].cycle, 512 + 50);
    rcpsim_console_close(console);
}
