/* Loops that wait are skipped, and still counted in full. */
#include "tests/rsp/rig.h"

/* MFC0, two cycles for its result, the branch, its slot and the bubble. */
enum { TURN_CYCLES = 6 };

Test(poll, waiting_for_dma_is_counted_as_such)
{
    EACH_PATH
    {
        rig_t *rig = rig_open(path, NULL);
        rsp_counters_t counters =
            rig_run(rig, WORDS(DMA(RD_LEN, 0, 0, 0x800), WAIT_WHILE(DMA_BUSY)));
        /* The transfer starts in cycle 8 and takes 6 + 6 + 16 * 23. The first read is in cycle 9.
         */
        uint64_t busy_turns = (8 + 380 - 9 + TURN_CYCLES - 1) / TURN_CYCLES;
        cr_expect_eq(counters.instructions, 6 + 3 * (busy_turns + 1) + 1);
        cr_expect_eq(counters.cycles, 8 + TURN_CYCLES * (busy_turns + 1));
        cr_expect_eq(counters.dma_wait_cycles, TURN_CYCLES * busy_turns - 1);
        cr_expect_eq(counters.dpc_wait_cycles, 0);
        rig_close(rig);
    }
}

Test(poll, a_loop_may_set_up_the_next_transfer_while_it_waits)
{
    EACH_PATH
    {
        rig_t *rig = rig_open(path, NULL);
        rsp_counters_t counters =
            rig_run(rig, WORDS(DMA(RD_LEN, 0, 0, 0x800), LI(2, 0x900), MFC0(1, DMA_BUSY),
                               BNE(1, 0, -2), MTC0(2, MEM_ADDR), MTC0(0, RD_LEN)));
        cr_expect_gt(counters.dma_wait_cycles, 370);
        cr_expect_eq(rsp_peek(rig->rsp, MEM_ADDR), 0x900);
        rig_close(rig);
    }
}

Test(poll, a_long_wait_takes_few_reads)
{
    EACH_PATH
    {
        rig_t *rig = rig_open(path, NULL);
        rig->rdp = (rig_rdp_t){.end = 1, .next_step = 6000000};
        rsp_counters_t counters = rig_run(rig, WORDS(WAIT_WHILE(DPC_STATUS)));
        cr_expect(counters.cycles == 6000006 && counters.instructions == 3000004);
        cr_expect(counters.dpc_wait_cycles == 5999999 && counters.dma_wait_cycles == 0);
        cr_expect_lt(rig->dpc_reads, 20);
        rig_close(rig);
    }
}

Test(poll, a_loop_that_counts_its_turns_waits_too_and_misses_none)
{
    EACH_PATH
    {
        rig_t *rig = rig_open(path, NULL);
        rig->rdp = (rig_rdp_t){.end = 1, .next_step = 60000};
        rsp_counters_t counters =
            rig_run(rig, WORDS(MFC0(1, DPC_STATUS), BNE(1, 0, -2), ADDU(2, 2, 1)));
        cr_expect(rsp_scalar(rig->rsp, 2) == 10000 && counters.dpc_wait_cycles == 59999);
        cr_expect_lt(rig->dpc_reads, 20);
        rig_close(rig);
    }
}

Test(poll, counting_does_not_hide_a_deadlock_but_a_time_out_is_none)
{
    EACH_PATH
    {
        rig_t *rig = rig_open(path, NULL);
        rig_load(rig, 0, WORDS(ADDIU(2, 2, 10), MFC0(1, DPC_STATUS), BEQ(1, 0, -3), NOP));
        rsp_start(rig->rsp, 0);
        cr_expect_eq(rsp_run(rig->rsp, 1000000), RSP_DEADLOCK);
        rig_run(rig, WORDS(LI(2, 5000), MFC0(1, DPC_STATUS), BNE(1, 0, 3), ADDIU(2, 2, -1),
                           BNE(2, 0, -4), NOP));
        cr_expect_eq(rsp_scalar(rig->rsp, 2), 0);
        rig_close(rig);
    }
}

Test(poll, a_loop_that_works_while_it_reads_is_not_waiting)
{
    EACH_PATH
    {
        rig_t *rig = rig_open(path, NULL);
        rig->rdp = (rig_rdp_t){.end = 1, .next_step = 6000};
        rsp_counters_t counters =
            rig_run(rig, WORDS(MFC0(1, DPC_STATUS), ADDIU(2, 2, 1), BNE(1, 0, -3), SW(2, 0, 0)));
        cr_expect(rig_word(rig, 0) == 1001 && counters.dpc_wait_cycles == 0);
        rig_close(rig);
    }
}

Test(poll, waiting_for_the_host_is_a_deadlock_until_it_answers)
{
    EACH_PATH
    {
        rig_t *rig = rig_open(path, NULL);
        rig_load(rig, 0, WORDS(MFC0(1, STATUS), ANDI(1, 1, 0x80), BEQ(1, 0, -3), NOP, BREAK));
        rsp_start(rig->rsp, 0);
        cr_assert_eq(rsp_run(rig->rsp, 1000000), RSP_DEADLOCK);
        cr_expect(rig_counters(rig).polled_registers == 1 << STATUS && rsp_cycle(rig->rsp) < 100);
        rsp_poke(rig->rsp, STATUS, 1 << 10);
        cr_expect_eq(rsp_run(rig->rsp, 1000000), RSP_HALTED);
        rig_close(rig);
    }
}

Test(poll, a_jump_to_itself_reaches_any_limit)
{
    EACH_PATH
    {
        rig_t *rig = rig_open(path, NULL);
        rig_load(rig, 0, WORDS(J(0), NOP));
        rsp_start(rig->rsp, 0);
        cr_expect_eq(rsp_run(rig->rsp, 3000000000002), RSP_LIMIT);
        cr_expect_eq(rig_counters(rig).instructions, 2000000000002);
        rig_close(rig);
    }
}
