/* A run gives the same results whole or in slices, observed or not. */
#include "tests/cpu/rig.h"

enum { WORDS = 256 };

/* Mostly instructions that do something and leave the pointers alone. */
static uint32_t any_instruction(uint64_t *seed)
{
    uint32_t bits = test_random(seed), choice = test_random(seed);
    uint32_t pointer = (WILD_FIRST_POINTER + (choice >> 8) % 15) << 21;
    switch (choice % 16) {
    case 0 ... 3: return (bits & 0x03FF7FFF & ~0x38u) | (choice & 0x100 ? 0x20 : bits & 0x30);
    case 4 ... 6: return 0x20000000 | (bits & 0x1FEFFFFF);
    case 7 ... 9: return 0x80000000 | (bits & 0x7C0F0018) | (pointer & 0x02600000);
    case 10 ... 11: return 0x8C000000 | (bits & 0x200F001C) | pointer;
    case 12: return 0x10000002 | (bits & 0x4DEF0007);
    case 13: return 0x46000000 | (bits & 0x003FFFE7);
    case 14: return 0x44000000 | (bits & 0x00AFF800);
    default: return choice & 0x300 ? 0x40004800 | (bits & 0xF0000) : bits;
    }
}

Test(repeat, arbitrary_programs)
{
    for (uint32_t program = 0; program < 150; program++) {
        uint64_t seed = program;
        uint32_t words[WORDS] = {0};
        for (uint32_t i = 0; i < WORDS - 16; i++) {
            words[i] = any_instruction(&seed);
        }
        words[WORDS - 2] = CPU_J << 26 | (WILD_CODE & 0xFFFFFFF) >> 2;
        rcpsim_console_t *console = cpu_rig_open_words(words, WORDS);
        const char *differs = wild_compare(console, 20000, program);
        cr_expect_null(differs, "program %u: %s", program, differs);
        rcpsim_console_close(console);
    }
}

/* The RSP works, writes its count to RDRAM, has the RDP fill over it and interrupts. All the while
 * the CPU sums what it finds there, and now and then waits for an interrupt. */
Test(repeat, a_program_that_races_the_chips)
{
    rcpsim_console_t *console = cpu_rig_open(
        "lui $a1, 0xA001; lui $a2, 0xA404; lui $t0, 0xA430; li $t1, 2; sw $t1, 12($t0);"
        "li $t0, 0x401; mtc0 $t0, $12; li $t0, 1; sw $t0, 16($a2);"
        "1: li $s0, 150; 2: lw $t0, 0($a1); sll $t1, $v0, 1; addu $v0, $t0, $t1; sw $s0, "
        "0x900($a1);"
        "andi $t1, $s0, 15; 3: bnez $t1, 3b; addiu $t1, -1; bnez $s0, 2b; addiu $s0, -1;"
        "move $t0, $v1; 4: beq $t0, $v1, 4b; nop; b 1b; nop;"
        ".org 0x2000; 1: li $t2, 40; 2: addiu $t0, 1; sw $t0, 0($0); .fill 20, 4, 0; bnez $t2, 2b; "
        "addiu $t2, -1;"
        "mtc0 $0, $0; lui $t1, 1; mtc0 $t1, $1; li $t1, 255; mtc0 $t1, $3; .fill 30, 4, 0; lw $t3, "
        "0($0);"
        "li $t1, 0x3000; mtc0 $t1, $8; li $t1, 0x3028; mtc0 $t1, $9; li $t1, 0x10; mtc0 $t1, $4;"
        "3: mfc0 $t1, $11; andi $t1, 0x20; bnez $t1, 3b; nop; b 1b; nop;"
        ".org 0x3000; .word 0xFF10003F, 0x10000, 0xED000000, 0x100100, 0xEF300000, 0, 0xF60FC07C, "
        "0, 0xE9000000, 0",
        "li $k0, 8; sw $k0, 16($a2); mfc0 $k0, $9; addu $v1, $k0; eret");
    ASSERT_OK(rcpsim_console_write(console, RCPSIM_IMEM, rcpsim_console_rdram(console) + 0x2000,
                                   0x1000, &error));
    for (uint32_t seed = 0; seed < 12; seed++) {
        const char *differs = wild_compare(console, 60000, seed);
        cr_assert_null(differs, "seed %u: %s", seed, differs);
        cr_assert_eq(rcpsim_console_run(console, 20011), RCPSIM_CYCLE_LIMIT);
    }
    rcpsim_report_t report;
    rcpsim_console_report(console, &report);
    cr_assert(report.rdp.full_syncs > 20 &&
              report.cpu.wait_cycles[RCPSIM_CPU_WAITS_FOR_INTERRUPT] > 0);
    rcpsim_console_close(console);
}
