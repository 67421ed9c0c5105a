/* The scalar unit, on every path. */
#include "tests/rsp/rig.h"

#include <rcpsim/util/array.h>

/* Runs the words with `s` in register 1 and `t` in register 2, and expects `result` in 3. */
static void expect_result(uint32_t s, uint32_t t, uint32_t result, const uint32_t *words,
                          size_t count)
{
    EACH_PATH
    {
        rig_t *rig = rig_open(path, NULL);
        rsp_set_registers(rig->rsp, &(rcpsim_rsp_registers_t){.scalar = {0, s, t}});
        rsp_write_memory(rig->rsp, 0xFFC, "\x80\x81\x82\x83", 4);
        rsp_write_memory(rig->rsp, 0, "\x04\x05\x06\x07", 4);
        rig_run(rig, words, count);
        uint32_t got = rsp_scalar(rig->rsp, 3);
        cr_expect_eq(got, result, "%08x on path %d gives %08x, not %08x", words[0], path, got,
                     result);
        rig_close(rig);
    }
}

Test(scalar, register_forms)
{
    static const struct {
        uint32_t function, s, t, result;
    } cases[] = {
        {0, 0, 0x80000011, 0x00000110},  {2, 0, 0x80000011, 0x08000001},
        {3, 0, 0x80000011, 0xF8000001},  {4, 33, 0x80000011, 0x00000022},
        {6, 33, 0x80000011, 0x40000008}, {7, 33, 0x80000011, 0xC0000008},
        {32, 0x7FFFFFFF, 1, 0x80000000}, {33, 0xFFFFFFFF, 2, 1},
        {34, 0x80000000, 1, 0x7FFFFFFF}, {35, 1, 2, 0xFFFFFFFF},
        {36, 0xFF00, 0xF0F0, 0xF000},    {37, 0xFF00, 0xF0F0, 0xFFF0},
        {38, 0xFF00, 0xF0F0, 0x0FF0},    {39, 0xFF00, 0xF0F0, 0xFFFF000F},
        {42, 0xFFFFFFFF, 1, 1},          {43, 0xFFFFFFFF, 1, 0},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        expect_result(cases[i].s, cases[i].t, cases[i].result,
                      WORDS(SPECIAL(cases[i].function, 3, 1, 2, 4)));
    }
}

Test(scalar, arithmetic_immediates_are_signed_and_logical_ones_are_not)
{
    static const uint32_t results[] = {0x000100FF, 0x000100FF, 0,          1,
                                       0x00008000, 0x000180FF, 0x000100FF, 0x80000000};
    for (uint32_t i = 0; i < COUNT_OF(results); i++) {
        expect_result(0x180FF, 0, results[i], WORDS(IMMEDIATE(8 + i, 3, 1, 0x8000)));
    }
}

Test(scalar, register_zero_stays_zero)
{
    expect_result(5, 0, 5, WORDS(LI(0, 9), LW(0, 0, 0), ADDU(3, 0, 1)));
}

Test(scalar, loads_extend_and_wrap_byte_by_byte)
{
    expect_result(0x1FFF, 0, 0xFFFFFF83, WORDS(IMMEDIATE(32, 3, 1, 0)));
    expect_result(0x1FFF, 0, 0x83, WORDS(IMMEDIATE(36, 3, 1, 0)));
    expect_result(0x1FFF, 0, 0xFFFF8304, WORDS(IMMEDIATE(33, 3, 1, 0)));
    expect_result(0x1FFF, 0, 0x8304, WORDS(IMMEDIATE(37, 3, 1, 0)));
    expect_result(1, 0, 0x82830405, WORDS(LW(3, -3, 1)));
    expect_result(0, 0, 0x81828304, WORDS(IMMEDIATE(39, 3, 0, -3)));
}

Test(scalar, stores_wrap_too)
{
    expect_result(0xFFE, 0xAABBCCDD, 0xCCDD0607, WORDS(SW(2, 0, 1), LW(3, 0, 0)));
    expect_result(0xFFF, 0xAABBCCDD, 0x82CCDD05, WORDS(IMMEDIATE(41, 2, 1, 0), LW(3, -2, 0)));
    expect_result(0xFFF, 0xAABBCCDD, 0x82DD0405, WORDS(IMMEDIATE(40, 2, 1, 0), LW(3, -2, 0)));
}

Test(scalar, branches_run_their_slot_whether_taken_or_not)
{
    const struct {
        uint32_t word;
        bool taken[3]; /* for -1, 0 and 1 */
    } cases[] = {
        {BEQ(1, 2, 2), {0, 1, 0}},          {BNE(1, 2, 2), {1, 0, 1}},
        {IMMEDIATE(6, 0, 1, 2), {1, 1, 0}}, {IMMEDIATE(7, 0, 1, 2), {0, 0, 1}},
        {IMMEDIATE(1, 0, 1, 2), {1, 0, 0}}, {IMMEDIATE(1, 1, 1, 2), {0, 1, 1}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        for (uint32_t value = 0; value < 3; value++) {
            expect_result(value - 1, 0, cases[i].taken[value] ? 1 : 3,
                          WORDS(cases[i].word, LI(3, 1), ORI(3, 3, 2)));
        }
    }
}

Test(scalar, links)
{
    expect_result(0, 0, 8, WORDS(JAL(12), ADDU(3, 31, 0), LI(3, 0)));
    expect_result(0, 0, 8, WORDS(IMMEDIATE(1, 16, 1, 2), NOP, ADDU(3, 31, 0))); /* not taken */
    expect_result(0xFFFFF00F, 0, 8, WORDS(JALR(1, 1), ADDU(3, 1, 0), LI(3, 0)));
}

Test(scalar, code_that_wraps_is_replaced_from_its_far_end)
{
    EACH_PATH
    {
        rig_t *rig = rig_open(path, NULL);
        rig_load(rig, 0xFFC, WORDS(NOP));
        for (uint32_t value = 1; value < 5; value++) {
            rig_store_words(rig->rdram, WORDS(LI(3, value), BREAK));
            if (value % 2) {
                rsp_write_memory(rig->rsp, RSP_IMEM, rig->rdram, 8);
            } else {
                rsp_poke(rig->rsp, MEM_ADDR, RSP_IMEM);
                rsp_poke(rig->rsp, RD_LEN, 7);
                rsp_sleep_until(rig->rsp, rsp_next_burst(rig->rsp));
            }
            rsp_start(rig->rsp, 0xFFC);
            cr_assert_eq(rsp_run(rig->rsp, 1000), RSP_HALTED);
            cr_assert_eq(rsp_scalar(rig->rsp, 3), value);
        }
        rig_close(rig);
    }
}

Test(scalar, the_pc_wraps_between_a_branch_and_its_slot)
{
    EACH_PATH
    {
        rig_t *rig = rig_open(path, NULL);
        rig_load(rig, 0xFFC, WORDS(JAL(0x20)));
        rig_load(rig, 0, WORDS(LI(3, 7)));
        rig_load(rig, 0x20, WORDS(BREAK));
        rsp_start(rig->rsp, 0xFFC);
        cr_assert_eq(rsp_run(rig->rsp, 100), RSP_HALTED);
        cr_assert(rsp_scalar(rig->rsp, 3) == 7 && rsp_scalar(rig->rsp, 31) == 4);
        cr_assert_eq(rig_counters(rig).instructions, 3);
        rig_close(rig);
    }
}
