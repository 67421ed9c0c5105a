/* The integer unit. Each row runs twice: first through the misses, and then from the caches. */
#include "tests/cpu/rig.h"

#define MIN64 0x8000000000000000
#define BYTES 0x8182838405060708
#define FILLED "dli $v0, 0x1111111122222222;"
/* 1 if the branch is taken, plus 2 if its slot runs. */
#define BRANCH(text) text ", 1f; ori $v0, 2; b 2f; nop; 1: ori $v0, 1; 2:"

static const struct {
    const char *text; /* on a0 and a1; a2 points at a copy of a0 */
    uint64_t a0, a1, v0;
} rows[] = {
    {"addu $v0, $a0, $a1", 0x7FFFFFFF, 1, 0xFFFFFFFF80000000},
    {"daddu $v0, $a0, $a1", 0x7FFFFFFF, 1, 0x80000000},
    {"sub $v0, $a0, $a1", 1, 3, -2},
    {"dsub $v0, $a0, $a1", -1, MIN64, ~MIN64},
    {"addiu $zero, $a0, 1; move $v0, $zero", 5, 0, 0},
    {"sltiu $v0, $a0, -1", -2, 0, 1},
    {"slt $v0, $a0, $a1", MIN64, 0, 1},
    {"andi $v0, $a0, 0x8001", -1, 0, 0x8001},
    {"nor $v0, $a0, $a1", 0xF0, 0x0F, ~0xFFull},
    {"lui $v0, 0x8001", 0, 0, 0xFFFFFFFF80010000},
    {"sll $v0, $a0, 0", 0x180000000, 0, 0xFFFFFFFF80000000},
    {"srlv $v0, $a0, $a1", -1, 36, 0x0FFFFFFF},
    {"sra $v0, $a0, 4", 0x300000010, 0, 0x30000001},
    {"dsra32 $v0, $a0, 4", MIN64, 0, 0xFFFFFFFFF8000000},
    {"dsllv $v0, $a0, $a1", 1, 127, MIN64},
    {"mult $a0, $a1; mfhi $v0", -2, 0x40000001, -1},
    {"multu $a0, $a1; mfhi $v0", -1, -1, -2},
    {"dmult $a0, $a1; mfhi $v0", MIN64, 4, -2},
    {"dmultu $a0, $a1; mfhi $v0", MIN64, 4, 2},
    {"div $0, $a0, $a1; mfhi $v0", -7, 2, -1},
    {"div $0, $a0, $a1; mflo $v0", -7, 0, 1},
    {"div $0, $a0, $a1; mflo $v0", 0xFFFFFFFF80000000, -1, 0xFFFFFFFF80000000},
    {"divu $0, $a0, $a1; mflo $v0", -7, 0, -1},
    {"ddiv $0, $a0, $a1; mflo $v0", MIN64, -1, MIN64},
    {"ddivu $0, $a0, $a1; mfhi $v0", -7, 0, -7},

    {"lb $v0, 1($a2)", BYTES, 0, 0xFFFFFFFFFFFFFF82},
    {"lhu $v0, 2($a2)", BYTES, 0, 0x8384},
    {"lw $v0, 0($a2)", BYTES, 0, 0xFFFFFFFF81828384},
    {"lwu $v0, 0($a2)", BYTES, 0, 0x81828384},
    {FILLED "lwl $v0, 1($a2)", BYTES, 0, 0xFFFFFFFF82838422},
    {FILLED "lwr $v0, 1($a2)", BYTES, 0, 0x1111111122228182},
    {FILLED "ldl $v0, 5($a2)", BYTES, 0, 0x0607081122222222},
    {FILLED "ldr $v0, 5($a2)", BYTES, 0, 0x1111818283840506},
    {"sb $a1, 6($a2); ld $v0, 0($a2)", BYTES, 0xAABBCCDD, 0x818283840506DD08},
    {"swl $a1, 1($a2); ld $v0, 0($a2)", BYTES, 0xAABBCCDD, 0x81AABBCC05060708},
    {"swr $a1, 5($a2); ld $v0, 0($a2)", BYTES, 0xAABBCCDD, 0x81828384CCDD0708},
    {"sdl $a1, 3($a2); ld $v0, 0($a2)", BYTES, 0xAABBCCDD, 0x81828300000000AA},
    {"sdr $a1, 2($a2); ld $v0, 0($a2)", BYTES, 0xAABBCCDD, 0xBBCCDD8405060708},
    {"ll $v0, 0($a2); sc $a1, 4($a2); ld $v0, 0($a2)", BYTES, 9, 0x8182838400000009},
    {"la $t0, 1f; mtc0 $t0, $14; eret; 1: sc $a1, 4($a2); ld $v0, 0($a2); daddu $v0, $a1", BYTES, 9,
     BYTES},

    {BRANCH("beq $a0, $a1"), 1ull << 32, 0, 2},
    {BRANCH("bne $a0, $a1"), 1ull << 32, 0, 3},
    {BRANCH("beql $a0, $a1"), 1, 0, 0},
    {BRANCH("blezl $a0"), 0, 0, 3},
    {BRANCH("bgtz $a0"), MIN64, 0, 2},
    {BRANCH("bgezall $a0"), -1, 0, 0},
    {BRANCH("bltzal $a0"), -1, 0, 3},
    {"bgezal $a0, 1f; nop; 1: la $v0, 1b; subu $v0, $ra", -1, 0, 0},
    {"la $t0, 1f; jalr $t1, $t0; nop; nop; 1: la $v0, 1b; subu $v0, $t1", 0, 0, 4},
    /* The second jump's slot is the first one's target. */
    {"j 1f; j 2f; ori $v0, 1; 1: ori $v0, 2; ori $v0, 4; 2:", 0, 0, 2},
};

static void check_rows(uint32_t data)
{
    const char *source = "";
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        source = test_format(
            "%s li $s1, 2; 8: dli $a0, %#llx; dli $a1, %#llx; li $a2, %#x; sd $a0, 0($a2);"
            "move $v0, $0; %s; sd $v0, 0($s0); addiu $s1, -1; bnez $s1, 8b; addiu $s0, 8\n",
            source, (unsigned long long)rows[i].a0, (unsigned long long)rows[i].a1,
            data + 16 * (uint32_t)i, rows[i].text);
    }
    rcpsim_console_t *console = cpu_rig_open(test_format("li $s0, 0xA0020000; %s", source), STOP);
    cpu_rig_finish(console);
    for (uint32_t i = 0; i < 2 * COUNT_OF(rows); i++) {
        uint64_t v0 = (uint64_t)rcpsim_console_read32(console, 0x20000 + 8 * i) << 32 |
                      rcpsim_console_read32(console, 0x20004 + 8 * i);
        cr_expect_eq(v0, rows[i / 2].v0, "%s gives %#llx", rows[i / 2].text,
                     (unsigned long long)v0);
    }
    rcpsim_console_close(console);
}

Test(instructions, give_the_right_results_on_cached_data)
{
    check_rows(0x80010000);
}

Test(instructions, give_the_right_results_on_uncached_data)
{
    check_rows(0xA0010000);
}

Test(instructions, emux_is_detected_and_logs_from_the_cache)
{
    /* XDETECT v0; then XLOG of a1 bytes from a0, and of the string at a0. */
    rcpsim_console_t *console =
        cpu_rig_open(".word 0x42200060; li $a0, 0x80010000; li $a1, 0x48692100;"
                     "sw $a1, 0($a0); li $a1, 2; .word 0x42428065, 0x42400025",
                     STOP);
    ASSERT_HEX(cpu_rig_finish(console).integers[V0], 0x21);
    size_t size = 0;
    const char *log = rcpsim_console_log(console, &size);
    cr_assert_str_eq(test_format("%.*s", (int)size, log), "HiHi!");
    rcpsim_console_close(console);
}
