/* The vector unit's arithmetic, on every path. Each case has the same value in all eight lanes. */
#include "tests/rsp/rig.h"

#include <rcpsim/util/array.h>

#include <string.h>

/* A lane's flags. */
enum { CARRY = 1, NOT_EQUAL = 2, LOW = 4, HIGH = 8, EXTENSION = 16 };

typedef struct {
    uint32_t function;
    uint16_t s, t;
    uint64_t accumulator;
    uint32_t flags;
    uint16_t result;
    uint64_t new_accumulator;
    uint32_t new_flags;
} case_t;

static uint16_t flag_register(uint32_t flags)
{
    return (flags & 1 ? 0x00FF : 0) | (flags & 2 ? 0xFF00 : 0);
}

static void expect_case(const case_t *c, path_t path)
{
    rig_t *rig = rig_open(path, NULL);
    rcpsim_rsp_registers_t r = {.vco = flag_register(c->flags),
                                .vcc = flag_register(c->flags >> 2),
                                .vce = flag_register(c->flags >> 4)};
    for (uint32_t lane = 0; lane < 8; lane++) {
        r.vector[1][lane] = c->s;
        r.vector[2][lane] = c->t;
        r.vector[3][lane] = 0xDEAD;
        for (uint32_t slice = 0; slice < 3; slice++) {
            r.accumulator[slice][lane] = c->accumulator >> (32 - 16 * slice);
        }
    }
    rsp_set_registers(rig->rsp, &r);
    rig_run(rig, WORDS(VECTOR(c->function, 3, 1, 2, 0)));
    r = rig_registers(rig);
    bool right = r.vco == flag_register(c->new_flags) &&
                 r.vcc == flag_register(c->new_flags >> 2) &&
                 r.vce == flag_register(c->new_flags >> 4);
    for (uint32_t lane = 0; lane < 8; lane++) {
        uint64_t upper = (uint64_t)r.accumulator[0][lane] << 16 | r.accumulator[1][lane];
        right &= r.vector[3][lane] == c->result &&
                 (upper << 16 | r.accumulator[2][lane]) == c->new_accumulator;
    }
    cr_expect(right, "function %#x of %04x and %04x, on path %d", c->function, c->s, c->t, path);
    rig_close(rig);
}

static void expect_cases(const case_t *cases, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        EACH_PATH
        {
            expect_case(&cases[i], path);
        }
    }
}

Test(vector, multiplying)
{
    static const case_t cases[] = {
        {VMULF, 0x4000, 0x4000, 7, 0, 0x2000, 0x000020008000, 0},
        {VMULF, 0x8000, 0x8000, 7, 0, 0x7FFF, 0x000080008000, 0},
        {VMULU, 0x8000, 0x8000, 7, 0, 0xFFFF, 0x000080008000, 0},
        {VMULU, 0xC000, 0x4000, 7, 0, 0x0000, 0xFFFFE0008000, 0},
        {VMUDL, 0xFFFF, 0xFFFF, 7, 0, 0xFFFE, 0x00000000FFFE, 0},
        {VMUDM, 0xFFFE, 0x8001, 7, 0, 0xFFFE, 0xFFFFFFFEFFFE, 0},
        {VMUDN, 0x8001, 0xFFFD, 7, 0, 0x7FFD, 0xFFFFFFFE7FFD, 0},
        {VMUDH, 0x0100, 0xFF00, 7, 0, 0x8000, 0xFFFF00000000, 0},
        {VMULQ, 0xFFFF, 0x0100, 7, 0, 0xFF80, 0xFFFFFF1F0000, 0},
    };
    expect_cases(cases, COUNT_OF(cases));
}

Test(vector, accumulating)
{
    static const case_t cases[] = {
        {VMACF, 1, 1, 0x00007FFFFFFE, 0, 0x7FFF, 0x000080000000, 0},
        {VMACF, 1, 1, 0x7FFFFFFFFFFF, 0, 0x8000, 0x800000000001, 0},
        {VMACU, 1, 1, 0x00007FFFFFFE, 0, 0xFFFF, 0x000080000000, 0},
        {VMADL, 0x8000, 4, 0x00007FFFFFFF, 0, 0xFFFF, 0x000080000001, 0},
        {VMADL, 0x8000, 4, 0xFFFFFFFFFFFF, 0, 0x0001, 0x000000000001, 0},
        {VMADM, 0xFFFF, 0xFFFF, 0x000000050000, 0, 0x0004, 0x000000040001, 0},
        {VMADN, 2, 0xFFFF, 0xFFFF80000000, 0, 0x0000, 0xFFFF7FFFFFFE, 0},
        {VMADH, 2, 3, 0x00000001ABCD, 0, 0x0007, 0x00000007ABCD, 0},
        {VMACQ, 9, 9, 0x000000400005, 0, 0x0010, 0x000000200005, 0},
        {VRNDP, 0, 2, 0x000000010000, 0, 0x0003, 0x000000030000, 0},
        {VRNDN, 0, 2, 0x000000010000, 0, 0x0001, 0x000000010000, 0},
    };
    expect_cases(cases, COUNT_OF(cases));
}

Test(vector, adding)
{
    static const case_t cases[] = {
        {VADD, 0x7FFF, 0, 0x111122223333, CARRY | NOT_EQUAL | LOW, 0x7FFF, 0x111122228000, LOW},
        {VADD, 0x8000, 0xFFFF, 0, CARRY, 0x8000, 0x8000, 0},
        {VSUB, 0, 0x7FFF, 0, CARRY, 0x8000, 0x8000, 0},
        {VSUB, 0xFFFF, 0x7FFF, 0, CARRY, 0x8000, 0x7FFF, 0},
        {VADDC, 0xFFFF, 2, 0, NOT_EQUAL, 1, 1, CARRY},
        {VSUBC, 1, 2, 0, 0, 0xFFFF, 0xFFFF, CARRY | NOT_EQUAL},
        {VSUBC, 2, 2, 0, CARRY, 0, 0, 0},
        {VABS, 0xFFFF, 0x8000, 0, CARRY, 0x7FFF, 0x8000, CARRY},
        {VABS, 0, 5, 0, 0, 0, 0, 0},
        {0x12, 3, 4, 0, 0, 0, 7, 0}, /* reserved */
        {VNOP, 3, 4, 9, CARRY, 0xDEAD, 9, CARRY},
    };
    expect_cases(cases, COUNT_OF(cases));
}

Test(vector, selecting)
{
    static const case_t cases[] = {
        {VLT, 0xFFFF, 1, 0, HIGH, 0xFFFF, 0xFFFF, LOW},
        {VLT, 5, 5, 0, CARRY | NOT_EQUAL, 5, 5, LOW},
        {VGE, 5, 5, 0, CARRY | NOT_EQUAL, 5, 5, 0},
        {VEQ, 5, 5, 0, NOT_EQUAL, 5, 5, 0},
        {VNE, 4, 5, 0, 0, 4, 4, LOW},
        {VMRG, 4, 5, 0, CARRY | HIGH, 5, 5, HIGH},
        {VCH, 0xFFFA, 5, 0, 0, 0xFFFB, 0xFFFB, CARRY | LOW | EXTENSION},
        {VCH, 7, 5, 0, 0, 5, 5, NOT_EQUAL | HIGH},
        {VCR, 0xFFF0, 5, 0, CARRY | EXTENSION, 0xFFFA, 0xFFFA, LOW},
        {VCL, 0xFFFF, 1, 0, CARRY | EXTENSION, 0xFFFF, 0xFFFF, LOW},
        {VCL, 0xFFFF, 1, 0, 0, 1, 1, HIGH},
        {VCL, 0xFFFF, 1, 0, NOT_EQUAL, 0xFFFF, 0xFFFF, 0},
    };
    expect_cases(cases, COUNT_OF(cases));
}

Test(vector, logic)
{
    static const uint16_t results[] = {0xF000, 0x0FFF, 0xFFF0, 0x000F, 0x0FF0, 0xF00F};
    for (uint32_t i = 0; i < COUNT_OF(results); i++) {
        expect_cases(&(case_t){VAND + i, 0xFF00, 0xF0F0, 0, 0, results[i], results[i], 0}, 1);
    }
}

/* Runs the words with `input` in register 1, and expects `output` in register 2. */
static void expect_lanes(const uint16_t input[8], const uint16_t output[8], const uint32_t *words,
                         size_t count)
{
    EACH_PATH
    {
        rig_t *rig = rig_open(path, NULL);
        rcpsim_rsp_registers_t r = {0};
        memcpy(r.vector[1], input, sizeof r.vector[1]);
        rsp_set_registers(rig->rsp, &r);
        rig_run(rig, words, count);
        r = rig_registers(rig);
        cr_expect_arr_eq(r.vector[2], output, 16, "%08x on path %d", words[0], path);
        rig_close(rig);
    }
}

#define LANES(...) ((const uint16_t[8]){__VA_ARGS__})

Test(vector, elements)
{
    const uint16_t *input = LANES(10, 11, 12, 13, 14, 15, 16, 17);
    expect_lanes(input, input, WORDS(VECTOR(VOR, 2, 0, 1, 1)));
    expect_lanes(input, LANES(11, 11, 13, 13, 15, 15, 17, 17), WORDS(VECTOR(VOR, 2, 0, 1, 3)));
    expect_lanes(input, LANES(12, 12, 12, 12, 16, 16, 16, 16), WORDS(VECTOR(VOR, 2, 0, 1, 6)));
    expect_lanes(input, LANES(15, 15, 15, 15, 15, 15, 15, 15), WORDS(VECTOR(VOR, 2, 0, 1, 13)));
    expect_lanes(input, LANES([1] = 15, [6] = 14),
                 WORDS(VECTOR(VMOV, 2, 1, 1, 13), VECTOR(VMOV, 2, 6, 1, 4)));
}

Test(vector, vsar_reads_the_slices)
{
    const uint16_t *input = LANES(0x100, 0x123);
    uint32_t square = VECTOR(VMUDH, 3, 1, 1, 0);
    expect_lanes(input, LANES(1, 1), WORDS(square, VECTOR(VSAR, 2, 0, 0, 8)));
    expect_lanes(input, LANES(0, 0x4AC9), WORDS(square, VECTOR(VSAR, 2, 0, 0, 9)));
    expect_lanes(input, LANES(0), WORDS(square, VECTOR(VSAR, 2, 0, 0, 0)));
}

Test(vector, the_divider)
{
    static const struct {
        uint32_t function;
        uint16_t high, low; /* of the input; the plain forms ignore the first */
        uint32_t result;
    } cases[] = {
        {VRCP, 9, 0, 0x7FFFFFFF},      {VRCP, 9, 1, 0x7FFFC000},      {VRCP, 9, 3, 0x2AAAA000},
        {VRCP, 9, 0xFFFF, 0x80003FFF}, {VRCP, 9, 0x8000, 0xFFFF0000}, {VRCPL, 1, 0, 0x00007FFF},
        {VRSQ, 9, 2, 0x5A824000},      {VRSQ, 9, 4, 0x3FFFE000},      {VRSQL, 1, 0, 0x007FFFC0},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        expect_lanes(LANES(cases[i].high, cases[i].low),
                     LANES(cases[i].result >> 16, cases[i].result & 0xFFFF),
                     WORDS(VECTOR(VRCPH, 3, 0, 1, 8), VECTOR(cases[i].function, 2, 1, 1, 9),
                           VECTOR(VRSQH, 2, 0, 0, 8)));
    }
}
