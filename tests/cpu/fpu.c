#include "host/machine/cpu/fpu.h"
#include "tests/cpu/rig.h"

#include <rcpsim/util/bytes.h>

#include <fenv.h>

enum { ZERO_WARD = 1, UPWARD, DOWNWARD, UNTOUCHED = 0x5A5A };

#define ONE 0x3F800000
#define THREE 0x40400000
#define LEAST 0x00800000
#define MOST 0x7F7FFFFF
#define ITS_NAN 0x7FBFFFFF
#define TINY (FPU_UNDERFLOW | FPU_INEXACT)

/* f4 = f0 op f2, through the interpreter. Returns the causes. */
static uint32_t compute(cpu_t *cpu, uint32_t format, uint32_t function, uint32_t fcsr, uint64_t a,
                        uint64_t b)
{
    uint8_t bytes[4];
    store_be32(bytes, 0x44020100 | format << 21 | function);
    cpu_op_t op;
    cpu_decode(&op, bytes, 1);
    cpu->float_mask = 31;
    cpu->fcsr = fcsr;
    cpu->floats[0] = a;
    cpu->floats[2] = b;
    cpu->floats[4] = UNTOUCHED;
    bool retires = cpu_execute(cpu, &op);
    cr_assert_eq(retires, !fpu_traps(cpu->fcsr));
    uint32_t causes = cpu->fcsr >> FCSR_CAUSE_SHIFT & 63;
    ASSERT_HEX(cpu->fcsr >> FCSR_FLAG_SHIFT & 31, retires ? causes : 0);
    return causes;
}

Test(fpu, follows_the_chip_at_the_edges)
{
    static const struct {
        uint32_t format, function, fcsr, causes;
        uint64_t a, b, result;
    } rows[] = {
        {FPU_SINGLE, FPU_DIV, 0, FPU_INEXACT, ONE, THREE, 0x3EAAAAAB},
        {FPU_SINGLE, FPU_DIV, ZERO_WARD, FPU_INEXACT, ONE, THREE, 0x3EAAAAAA},
        {FPU_SINGLE, FPU_DIV, FPU_INEXACT << FCSR_ENABLE_SHIFT, FPU_INEXACT, ONE, THREE, UNTOUCHED},
        {FPU_SINGLE, FPU_DIV, 0, FPU_DIVIDED_BY_ZERO, ONE, 0, 0x7F800000},
        {FPU_SINGLE, FPU_DIV, 0, FPU_INVALID, 0, 0, ITS_NAN},
        {FPU_SINGLE, FPU_ADD, 0, FPU_OVERFLOW | FPU_INEXACT, MOST, MOST, 0x7F800000},
        {FPU_SINGLE, FPU_ADD, DOWNWARD, FPU_OVERFLOW | FPU_INEXACT, MOST, MOST, MOST},
        {FPU_SINGLE, FPU_ADD, 0, FPU_UNIMPLEMENTED, ONE, 1, UNTOUCHED},
        {FPU_SINGLE, FPU_ADD, 0, FPU_UNIMPLEMENTED, ONE, ITS_NAN, UNTOUCHED},
        {FPU_SINGLE, FPU_ADD, 0, FPU_INVALID, ONE, 0x7FC00000, ITS_NAN},
        {FPU_SINGLE, FPU_DIV, 0, FPU_UNIMPLEMENTED, LEAST, THREE, UNTOUCHED},
        {FPU_SINGLE, FPU_DIV, FCSR_FLUSHES, TINY, LEAST, THREE, 0},
        {FPU_SINGLE, FPU_DIV, FCSR_FLUSHES | UPWARD, TINY, LEAST, THREE, LEAST},
        {FPU_SINGLE, FPU_DIV, FCSR_FLUSHES | UPWARD, TINY, LEAST, ONE + 1, LEAST},
        {FPU_SINGLE, FPU_SQRT, 0, FPU_INVALID, 0xBF800000, 0, ITS_NAN},
        {FPU_SINGLE, FPU_ROUND_WORD, UPWARD, FPU_INEXACT, 0x40200000, 0, 2},
        {FPU_SINGLE, FPU_TO_WORD, DOWNWARD, FPU_INEXACT, 0xC0200000, 0, 0xFFFFFFFD},
        {FPU_SINGLE, FPU_TO_WORD, 0, FPU_UNIMPLEMENTED, 0x4F000000, 0, UNTOUCHED},
        {FPU_SINGLE, FPU_TO_DOUBLE, 0, 0, ONE, 0, 0x3FF0000000000000},
        {FPU_DOUBLE, FPU_TO_SINGLE, 0, FPU_INEXACT, 0x3FF0000000000001, 0, ONE},
        {FPU_WORD, FPU_TO_SINGLE, UPWARD, FPU_INEXACT, 0x1000001, 0, 0x4B800001},
        {FPU_LONG, FPU_TO_DOUBLE, 0, FPU_UNIMPLEMENTED, 1ull << 55, 0, UNTOUCHED},
    };
    static cpu_t cpu;
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        uint32_t causes =
            compute(&cpu, rows[i].format, rows[i].function, rows[i].fcsr, rows[i].a, rows[i].b);
        cr_expect(causes == rows[i].causes && cpu.floats[4] == rows[i].result,
                  "row %zu: %#x, %#llx", i, causes, (unsigned long long)cpu.floats[4]);
    }
}

/* Few bits of mantissa, often, so that many results are exact. */
static double any_number(uint64_t *seed, int digits)
{
    uint64_t mantissa = (uint64_t)test_random(seed) << 32 | test_random(seed);
    int bits = 1 + (int)(test_random(seed) % digits);
    double size =
        ldexp((double)(mantissa >> (64 - bits) | 1), (int)(test_random(seed) % 40) - 20 - bits);
    return test_random(seed) % 2 ? size : -size;
}

static uint64_t bits_of(double value, bool single)
{
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return single ? fpu_single_bits((float)value) : bits;
}

#define APPLY(function, a, b, root)      \
    ((function) == FPU_ADD   ? (a) + (b) \
     : (function) == FPU_SUB ? (a) - (b) \
     : (function) == FPU_MUL ? (a) * (b) \
     : (function) == FPU_DIV ? (a) / (b) \
                             : root(a))

Test(fpu, knows_when_it_rounded_as_the_hosts_flag_does)
{
    static cpu_t cpu;
    uint64_t seed = 1;
    uint32_t exact = 0;
    for (uint32_t i = 0; i < 20000; i++) {
        bool single = i % 2;
        uint32_t function = i % (FPU_SQRT + 1);
        volatile double a = fabs(any_number(&seed, single ? 24 : 53)),
                        b = any_number(&seed, single ? 24 : 53);
        volatile float narrow_a = (float)a, narrow_b = (float)b;
        feclearexcept(FE_ALL_EXCEPT);
        volatile double result =
            single ? APPLY(function, narrow_a, narrow_b, sqrtf) : APPLY(function, a, b, sqrt);
        bool rounded = fetestexcept(FE_INEXACT);
        exact += !rounded;
        uint32_t causes = compute(&cpu, single ? FPU_SINGLE : FPU_DOUBLE, function, 0,
                                  bits_of(a, single), bits_of(b, single));
        cr_assert(causes == rounded && cpu.floats[4] == bits_of(result, single), "%a, %a by %u", a,
                  b, function);
    }
    cr_assert(exact > 4000 && exact < 16000);
}

Test(fpu, compares_branches_and_pairs_its_registers)
{
    rcpsim_cpu_registers_t cpu = cpu_rig_run(
        "li $t0, 0x30000000; mtc0 $t0, $12; li $t0, 0x40000000; mtc1 $t0, $f1; mtc1 $0, $f0;"
        "c.lt.d $f2, $f0; nop; bc1tl 1f; li $v1, 1; 1: bc1fl 1f; li $v1, 2; 1: dmfc1 $v0, $f0");
    ASSERT_HEX(cpu.integers[V0], 0x4000000000000000);
    ASSERT_HEX(cpu.integers[V1], 1);
}
