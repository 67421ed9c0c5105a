/* The pipeline's rules. Each count includes the final BREAK, which can be the second of a pair. */
#include "tests/rsp/rig.h"

#define VOP(vd, vs, vt) VECTOR(VAND, vd, vs, vt, 0)
#define LQV(vt) VLOAD(QUAD, vt, 0, 0, 0)

static void expect_cycles(int line, uint64_t cycles, const uint32_t *words, size_t count)
{
    EACH_PATH
    {
        rig_t *rig = rig_open(path, NULL);
        uint64_t got = rig_run(rig, words, count).cycles;
        cr_expect_eq(got, cycles, "line %d, path %d: %d cycles", line, path, (int)got);
        rig_close(rig);
    }
}

#define EXPECT_CYCLES(cycles, ...) expect_cycles(__LINE__, cycles, WORDS(__VA_ARGS__))

Test(timing, one_instruction_of_each_unit_pairs)
{
    EXPECT_CYCLES(3, NOP, NOP);
    EXPECT_CYCLES(2, NOP, VOP(1, 2, 3));
    EXPECT_CYCLES(2, VOP(1, 2, 3), NOP);
    EXPECT_CYCLES(3, VOP(1, 2, 3), VOP(4, 2, 3), NOP);
    EXPECT_CYCLES(1, VOP(1, 2, 3));
}

Test(timing, registers_and_flags_keep_a_pair_apart)
{
    EXPECT_CYCLES(3, LQV(1), VOP(1, 2, 3), NOP);
    EXPECT_CYCLES(2, VOP(2, 1, 1), LQV(1));
    EXPECT_CYCLES(3, CTC2(0, 0), VECTOR(VADD, 1, 2, 3, 0), VOP(4, 2, 3));
    EXPECT_CYCLES(2, CTC2(0, 1), VECTOR(VADD, 1, 2, 3, 0), VOP(4, 2, 3));
}

Test(timing, so_do_fields_that_mean_nothing)
{
    EXPECT_CYCLES(3, LQV(1), VECTOR(VMOV, 2, 1, 3, 8), VOP(4, 5, 5));
    EXPECT_CYCLES(2, LQV(1), VECTOR(VMOV, 2, 0, 3, 8), VOP(4, 5, 5));
    EXPECT_CYCLES(3, MTC2(0, 1, 0), VECTOR(VNOP, 1, 0, 0, 0), VOP(4, 5, 5));
    EXPECT_CYCLES(2, LQV(1), VECTOR(VNOP, 1, 0, 0, 0), VOP(4, 5, 5));
}

Test(timing, a_loaded_scalar_is_ready_in_three_cycles)
{
    EXPECT_CYCLES(5, LW(1, 0, 0), ADDU(2, 1, 1));
    EXPECT_CYCLES(5, LW(1, 0, 0), NOP, ADDU(2, 1, 1));
    EXPECT_CYCLES(5, LW(1, 0, 0), LI(1, 0), ADDU(2, 1, 1));
    EXPECT_CYCLES(3, LW(0, 0, 0), ADDU(2, 0, 0));
    EXPECT_CYCLES(3, LI(1, 0), ADDU(2, 1, 1));
}

Test(timing, a_vector_is_ready_in_four_and_a_pair_waits_together)
{
    EXPECT_CYCLES(5, VOP(1, 2, 3), VOP(4, 1, 3));
    EXPECT_CYCLES(6, VOP(1, 2, 3), NOP, NOP, VOP(4, 1, 3));
    EXPECT_CYCLES(6, VLOAD(TRANSPOSED, 8, 0, 0, 0), VSTORE(QUAD, 15, 0, 0, 0));
    EXPECT_CYCLES(2, VECTOR(VMUDH, 1, 2, 3, 0), VECTOR(VMADH, 1, 2, 3, 0));
}

Test(timing, no_store_issues_two_cycles_after_a_load)
{
    EXPECT_CYCLES(3, LW(1, 0, 0), SW(0, 0, 0));
    EXPECT_CYCLES(5, LW(1, 0, 0), NOP, SW(0, 0, 0));
    EXPECT_CYCLES(6, LW(1, 0, 0), LW(2, 0, 0), SW(0, 0, 0));
    EXPECT_CYCLES(5, MTC2(0, 1, 0), NOP, CFC2(1, 0));
}

Test(timing, branches)
{
    EXPECT_CYCLES(3, BNE(0, 0, 1), NOP);
    EXPECT_CYCLES(4, BEQ(0, 0, 1), NOP);
    EXPECT_CYCLES(3, BNE(0, 0, 1), VOP(1, 2, 3));
    EXPECT_CYCLES(3, VOP(1, 2, 3), BNE(0, 0, 1), NOP);
    /* A target pairs only from an even word. */
    EXPECT_CYCLES(4, J(8), NOP, VOP(1, 2, 3));
    EXPECT_CYCLES(5, J(12), NOP, NOP, VOP(1, 2, 3));
}

Test(timing, a_hot_loop_counts_every_turn_with_the_wait_that_it_inherits)
{
    /* The first turn takes 3 cycles. The others take 6: the bubble, and 2 waiting for the slot. */
    EXPECT_CYCLES(2 + 3 + 999 * 6 + 1, LI(1, 1000), NOP, ADDIU(1, 1, -1), VOP(2, 1, 1),
                  BNE(1, 0, -3), VOP(1, 3, 3));
}

static void keep_issue(void *user, const rcpsim_event_t *event)
{
    rcpsim_issue_t *issues = user;
    issues[event->instruction.pc / 4] = event->instruction;
}

Test(timing, each_lost_cycle_names_its_cause)
{
    rcpsim_issue_t issues[9] = {0};
    rig_t *rig = rig_open(BEST, NULL);
    rsp_observe(rig->rsp, RCPSIM_EVENT_BIT(RCPSIM_EVENT_INSTRUCTION), keep_issue, issues);
    rig_run(rig, WORDS(LW(5, 0, 0), ADDU(2, 5, 5), LQV(7), VOP(1, 7, 3), J(24), LW(1, 0, 0),
                       SW(0, 0, 0)));
    cr_expect(issues[1].load_wait == 2 && issues[1].wait_register == 5 && issues[1].wait_pc == 0);
    cr_expect_eq(issues[2].pairing, RCPSIM_UNPAIRED_SAME_UNIT);
    cr_expect_eq(issues[3].pairing, RCPSIM_UNPAIRED_VECTOR_REGISTER);
    cr_expect(issues[3].vector_wait == 3 && issues[3].wait_register == 32 + 7);
    cr_expect_eq(issues[4].pairing, RCPSIM_PAIRED);
    cr_expect_eq(issues[5].pairing, RCPSIM_UNPAIRED_DELAY_SLOT);
    cr_expect(issues[6].branch_bubble == 1 && issues[6].store_wait == 1 && issues[6].wait_pc == 20);
    rig_close(rig);
}
