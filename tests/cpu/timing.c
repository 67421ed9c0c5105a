/* The model's cycles, as a program measures them with COUNT. */
#include "tests/cpu/rig.h"

enum { TURNS = 8192 };

/* The mean of `body` in the CPU's cycles. a0 and a1 point at data, cached and uncached, a2 at MI
 * and a3 at a routine. */
static double cycles_of(const char *body)
{
    rcpsim_cpu_registers_t cpu = cpu_rig_run(test_format(
        "lui $a0, 0x8010; lui $a1, 0xA010; lui $a2, 0xA430; li $s0, %d; li.s $f0, 1; la $a3, 7f; b "
        "8f; nop;"
        ".align 5; 7: jr $ra; nop;"
        ".align 5; 8: mfc0 $v0, $9; 1: %s; addiu $s0, -1; bnez $s0, 1b; nop; mfc0 $v1, $9",
        TURNS, body));
    return 2.0 * (double)(cpu.integers[V1] - cpu.integers[V0]) / TURNS - 3;
}

Test(timing, instructions_take_the_manuals_cycles)
{
    static const struct {
        const char *body;
        double cycles;
    } rows[] = {
        {"addu $t0, $t1; addu $t0, $t0", 2},
        {"lw $t0, 0($a0); addu $t1, $t1", 2},
        {"lw $t0, 0($a0); addu $t1, $t0", 3},
        {"bnel $0, $0, 1b; nop", 2},
        {"mult $t0, $t0", 5},
        {"ddivu $0, $a0, $a0", 69},
        {"mul.s $f2, $f0, $f0; add.s $f4, $f0, $f0", 8},
        {"mul.s $f2, $f0, $f0; add.s $f4, $f2, $f0", 9},
        {"cache 0x11, 0($a0)", 6},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        double cycles = cycles_of(rows[i].body);
        cr_expect_float_eq(cycles, rows[i].cycles, 0.4, "%s: %.2f", rows[i].body, cycles);
    }
}

Test(timing, accesses_are_within_a_tenth_of_a_consoles_times)
{
    static const struct {
        const char *what, *body;
        double accesses, other_cycles, on_console;
    } rows[] = {
        {"uncached word", "lw $t0, 0($a1)", 1, 0, 32.5},
        {"uncached doubleword", "ld $t0, 0($a1)", 1, 0, 35.5},
        {"four in a row", "lw $t0, 0($a1); lw $t0, 4($a1); lw $t0, 8($a1); lw $t0, 12($a1)", 1, 0,
         134},
        {"four in new rows",
         "lw $t0, 0($a1); lw $t0, 0x800($a1); lw $t0, 0x1000($a1); lw $t0, 0x1800($a1)", 1, 0, 165},
        {"data miss", "lw $t0, 0($a0); lw $t0, 0x2000($a0)", 2, 0, 42.5},
        {"code miss", "cache 0x10, 0($a3); jalr $a3; nop", 1, 10, 45},
        {"four stores",
         "sw $0, 0($a1); sw $0, 4($a1); sw $0, 8($a1); sw $0, 12($a1); ddivu $0, $a0, $a0; ddivu "
         "$0, $a0, $a0",
         4, 138, 1},
        {"stream of uncached stores", "sd $0, 0($a1); addiu $a1, 8", 1, -3, 18.4},
        {"stream of cached stores",
         "sd $0, 0($a0); sd $0, 8($a0); addiu $a0, 16; sd $0, 0($a0); sd $0, 8($a0); addiu $a0, 16",
         2, -3, 71},
        {"repeated stores", "li $t0, 0x17F; sw $t0, 0($a2); sd $0, 0($a1); addiu $a1, 128", 1, -3,
         43},
        {"register", "lw $t0, 4($a2)", 1, 0, 22},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        double cycles = (cycles_of(rows[i].body) - rows[i].other_cycles) / rows[i].accesses;
        cr_log_info("%s: %.1f", rows[i].what, cycles);
        cr_expect_float_eq(cycles, rows[i].on_console, MAX(rows[i].on_console / 10, 0.3),
                           "%s: %.1f", rows[i].what, cycles);
    }
}
