/* Status, halting, stopping and watches. */
#include "tests/rsp/rig.h"

#include <rcpsim/util/array.h>

enum { HALTED = 1, BROKE = 2, INTERRUPT_ON_BREAK = 0x40, SIGNAL_0 = 0x80 };
enum { CLEAR_HALT = 1, SET_HALT = 2, SET_INTERRUPT = 0x10, SET_INTERRUPT_ON_BREAK = 0x100 };

Test(control, break_halts_and_interrupts_if_asked)
{
    EACH_PATH
    {
        rig_t *rig = rig_open(path, NULL);
        rsp_counters_t counters = rig_run(rig, WORDS(NOP));
        cr_expect(counters.pc == 4 && counters.halt_word == BREAK && counters.instructions == 2);
        cr_expect(rsp_peek(rig->rsp, STATUS) == (HALTED | BROKE) && !rig->interrupt);
        rig_run(rig, WORDS(LI(1, SET_INTERRUPT_ON_BREAK), MTC0(1, STATUS)));
        cr_expect_eq(rsp_peek(rig->rsp, STATUS), HALTED | BROKE | INTERRUPT_ON_BREAK);
        cr_expect(rig->interrupt);
        rig_close(rig);
    }
}

Test(control, a_program_that_halts_itself_goes_on_when_woken)
{
    EACH_PATH
    {
        rig_t *rig = rig_open(path, NULL);
        rig_run(rig, WORDS(LI(1, SET_HALT | SET_INTERRUPT), MTC0(1, STATUS), LI(2, 7)));
        cr_expect(rsp_peek(rig->rsp, STATUS) == HALTED && rig->interrupt);
        cr_expect_eq(rsp_scalar(rig->rsp, 2), 0);
        rsp_sleep_until(rig->rsp, 1000);
        rsp_poke(rig->rsp, STATUS, CLEAR_HALT);
        cr_expect(rsp_run(rig->rsp, 2000) == RSP_HALTED && rsp_scalar(rig->rsp, 2) == 7);
        cr_expect(rsp_cycle(rig->rsp) == 1002 && rig_counters(rig).cycles == 4);
        rig_close(rig);
    }
}

Test(control, break_in_a_slot_leaves_the_pc_at_the_target)
{
    EACH_PATH
    {
        rig_t *rig = rig_open(path, NULL);
        rig_run(rig, WORDS(J(0x40)));
        cr_expect_eq(rig_registers(rig).pc, 0x40);
        rig_close(rig);
    }
}

Test(control, signals_set_and_clear_but_both_at_once_change_nothing)
{
    rig_t *rig = rig_open(BEST, NULL);
    for (uint32_t signal = 0; signal < 8; signal++) {
        static const uint32_t pairs[] = {3, 2, 3, 1}, is_set[] = {0, 1, 1, 0};
        for (size_t i = 0; i < COUNT_OF(pairs); i++) {
            rsp_poke(rig->rsp, STATUS, pairs[i] << (9 + 2 * signal));
            cr_expect_eq(rsp_peek(rig->rsp, STATUS), HALTED | is_set[i] * SIGNAL_0 << signal);
        }
    }
    rig_close(rig);
}

Test(control, reading_the_semaphore_takes_it)
{
    EACH_PATH
    {
        rig_t *rig = rig_open(path, NULL);
        rig_run(rig, WORDS(MFC0(1, SEMAPHORE), MFC0(2, SEMAPHORE), MTC0(2, SEMAPHORE),
                           MFC0(3, SEMAPHORE)));
        cr_expect_arr_eq(rig_registers(rig).scalar, ((uint32_t[]){0, 0, 1, 0}), 16);
        cr_expect_eq(rsp_peek(rig->rsp, SEMAPHORE), 1);
        rig_close(rig);
    }
}

Test(control, a_run_stops_at_its_limit)
{
    EACH_PATH
    {
        rig_t *rig = rig_open(path, NULL);
        rig_load(rig, 0, WORDS(ADDIU(1, 1, 1), J(0), NOP));
        rsp_start(rig->rsp, 0);
        cr_expect_eq(rsp_run(rig->rsp, 400002), RSP_LIMIT);
        cr_expect(rsp_cycle(rig->rsp) == 400002 && rig_counters(rig).pc == 8);
        cr_expect_eq(rsp_scalar(rig->rsp, 1), 100001);
        rig_close(rig);
    }
}

static void pause_the_chip(void *rig, const rcpsim_event_t *event)
{
    (void)event;
    rsp_pause(((rig_t *)rig)->rsp);
}

Test(control, a_watch_in_hot_code_pauses_before_its_instruction_once_a_turn)
{
    EACH_PATH
    {
        rig_t *rig = rig_open(path, NULL);
        rig_load(rig, 0, WORDS(ADDIU(1, 1, 1), ADDIU(2, 2, 1), J(0), NOP));
        rsp_start(rig->rsp, 0);
        rsp_run(rig->rsp, 49999);
        rsp_observe(rig->rsp, RCPSIM_EVENT_BIT(RCPSIM_EVENT_WATCH), pause_the_chip, rig);
        rsp_watch(rig->rsp, 4, true);
        for (uint32_t turn = 10001; turn < 10004; turn++) {
            cr_expect_eq(rsp_run(rig->rsp, 60000), RSP_PAUSED);
            cr_expect(rsp_scalar(rig->rsp, 1) == turn && rsp_scalar(rig->rsp, 2) == turn - 1);
        }
        rsp_watch(rig->rsp, 4, false);
        cr_expect_eq(rsp_run(rig->rsp, 60000), RSP_LIMIT);
        rig_close(rig);
    }
}
