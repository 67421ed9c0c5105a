/* Translated code does what the interpreter does. */
#include "host/machine/cpu/memo.h"
#include "tests/cpu/rig.h"

enum { WORDS = 96, SUM = 15, CACHED = WILD_FIRST_POINTER, CODE = 31 };

static uint32_t near(uint64_t *seed, uint32_t index)
{
    uint32_t ahead = index + 2 + test_random(seed) % 10;
    return MIN(ahead, WORDS - 2);
}

/* Each kind, on few registers, and seldom with an exception. Branches go forwards. */
static uint32_t any_instruction(uint64_t *seed, uint32_t index)
{
    uint32_t bits = test_random(seed), choice = test_random(seed), pick = choice >> 8;
    uint32_t s = (bits >> 21) % SUM << 21, t = (bits >> 16) % SUM << 16,
             d = (bits >> 11) % SUM << 11;
    uint32_t offset = near(seed, index) - index - 1;
    switch (choice % 16) {
    case 0 ... 3:
        return s | t | d | (bits & 0x7FF & ~(pick % 2 ? 0x38 : 0)) | (bits & 0x30 ? 0 : 0x20);
    case 4 ... 5:
        return (pick % 5 ? 8 + pick / 5 % 8 : 24 + pick % 2) << 26 | s | t |
               (bits & (pick & 64 ? 0xFFFF : 1));
    case 6 ... 8:
        return (32 + pick % 32) << 26 | CACHED << 21 | t | (bits & (pick & 96 ? 0x38 : 0x3F));
    case 9: return (4 + pick % 4 + (pick & 16)) << 26 | s | (pick & 2 ? 0 : t) | offset;
    case 10:
        return pick & 4 ? 1 << 26 | s | (pick & 3) << 16 | offset
                        : 0x45000000 | (bits & 0x30000) | offset;
    case 11:
        return 0x46000000 | (bits & 0x0027FFC0) | (pick & 4 ? pick % 4 : 0x30 | (pick >> 4 & 15));
    case 12: return 0x44000000 | (bits & 0x00A07800) | t;
    default: return (CPU_DADDU - CPU_SPECIAL) | SUM << 21 | t | SUM << 11;
    }
}

static uint32_t jump_to(uint32_t kind, uint32_t index)
{
    return kind << 26 | ((WILD_CODE & 0xFFFFFFF) / 4 + index);
}

static void write_program(uint32_t *words, uint64_t seed)
{
    for (uint32_t i = 0; i < WORDS - 2; i++) {
        words[i] = any_instruction(&seed, i);
    }
    /* addiu t6, ra, 4 * n; then jr t6, or jalr t5, t6 */
    uint32_t at = 1 + test_random(&seed) % (WORDS / 2);
    words[at - 1] = CPU_ADDIU << 26 | CODE << 21 | 14 << 16 | 4 * near(&seed, at);
    words[at] = 14 << 21 | (seed % 2 ? 8 : 13 << 11 | 9);
    /* What links comes last, since it spoils ra. */
    at = WORDS - 12 + test_random(&seed) % 8;
    words[at] = seed % 3 ? 1 << 26 | (seed % SUM) << 21 | (16 + seed / 16 % 4) << 16 | 1
                         : jump_to(CPU_JAL, at + 2);
    words[WORDS - 2] = (CPU_DADDU - CPU_SPECIAL) | SUM << 21 | CODE << 16 | SUM << 11;
    words[WORDS - 1] = CPU_LUI << 26 | CODE << 16 | WILD_CODE >> 16;
    words[WORDS] = jump_to(CPU_J, 0);
    words[WORDS + 1] = CPU_ORI << 26 | CODE << 21 | CODE << 16 | (WILD_CODE & 0xFFFF);
}

Test(translator, gives_the_interpreters_results_and_cycles)
{
    for (uint32_t program = 0; program < 400; program++) {
        uint32_t words[WORDS + 2];
        write_program(words, program);
        rcpsim_console_t *console = cpu_rig_open_words(words, COUNT_OF(words));
        uint64_t seed = program;
        for (uint32_t i = 1; i < SUM; i++) {
            uint64_t wide = (uint64_t)test_random(&seed) << 32 | test_random(&seed);
            console->cpu.registers[i] = i % 2 ? wide : cpu_extend(wide);
            console->cpu.floats[i] = wide & 0x43FFFFFF43FFFFFF;
            rcpsim_console_write32(console, 0x10000 + 4 * i, test_random(&seed));
        }
        cpu_write_cop0(&console->cpu, COP0_STATUS, program % 2 ? 0x34000000 : 0x30000000);
        const char *differs = wild_compare(console, 4000, program);
        cr_expect_null(differs, "program %u: %s", program, differs);
        rcpsim_console_close(console);
    }
}

/* Each turn adds the odd register's word to v0, which is the even one's upper half if they pair. */
Test(translator, follows_the_fpus_mode_and_new_code)
{
    rcpsim_console_t *console = cpu_rig_open(
        "dli $t0, 0x300000001; dmtc1 $t0, $f0; li $t0, 5; mtc1 $t0, $f1; jal 2f; nop;"
        "move $v1, $v0; li $t0, 0x30000000; mtc0 $t0, $12; jal 2f; nop;"
        "move $a0, $v0; la $t0, 3f; lui $t1, 0x2000; or $t1, $t0; li $t2, 0x24420002;"
        "sw $t2, 0($t1); cache 0x10, 0($t0); jal 2f; nop" STOP
        ".balign 32; 2: li $s0, 9999; move $v0, $0; 1: mfc1 $t0, $f1; 3: addu $v0, $t0;"
        "bnez $s0, 1b; addiu $s0, -1; jr $ra; nop",
        STOP);
    rcpsim_cpu_registers_t registers = cpu_rig_finish(console);
    ASSERT_HEX(registers.integers[V1], 50000);
    ASSERT_HEX(registers.integers[A0], 30000);
    ASSERT_HEX(registers.integers[V0], 20000);
    cr_assert_eq(console->memos->jit != NULL, rcpsim_simd_available(RCPSIM_SIMD_AVX2));
    rcpsim_console_close(console);
}
