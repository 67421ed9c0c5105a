/* Timing from a build alone. */
#include "tests/optimize/workshop.h"

static const char LOOP[] = "_start: li t0, 50\n"
                           "loop:   lqv $v01, 0, t1\n"
                           "        vmudh $v02, $v01, $v01\n"
                           "        lw t2, 0(t1)\n"
                           "        addiu t0, t0, -1\n"
                           "        sqv $v02, 16, t1\n"
                           "        bnez t0, loop\n"
                           "        addu t3, t3, t2\n"
                           "        break\n";

Test(timing, a_turn_takes_as_long_as_on_the_console)
{
    workshop_write_and_build("loop", LOOP);
    json_t *listing = test_shell("rcpsim disasm --timing --json loop.elf").json;
    int64_t fifty = test_json_integer(test_shell("rcpsim run loop.elf --json").json, "rsp.cycles");
    test_shell("sed -i s/50/60/ loop.s");
    workshop_build("loop");
    int64_t sixty = test_json_integer(test_shell("rcpsim run loop.elf --json").json, "rsp.cycles");
    cr_assert_eq(10 * test_json_integer(listing, "instructions.1.loop.cycles"), sixty - fifty);
    /* Five of the scalar unit's before the slot, the slot, and the bubble. */
    cr_assert_eq(test_json_integer(listing, "instructions.1.loop.lower_bound"), 7);
    cr_assert_eq(test_json_integer(listing, "instructions.2.timing.stalls"), 3);
    cr_assert(json_is_true(test_json(listing, "instructions.3.timing.paired")));
}

Test(timing, notes_name_the_file_and_line)
{
    workshop_write_and_build("loop", LOOP);
    const char *notes = test_shell("rcpsim disasm --notes loop.elf").out;
    ASSERT_CONTAINS(notes, "\nloop.s:3: note: loop to loop.s:9, 12 cycles a turn");
    ASSERT_CONTAINS(notes,
                    "\nloop.s:4: note: vmudh waits for $v01 from the lqv at loop.s:3 (3 cycles)\n");
    ASSERT_CONTAINS(test_shell("rcpsim disasm --timing loop.elf").out, " *** vmudh");
}

Test(timing, a_loop_may_close_through_a_register)
{
    workshop_write_and_build("loop", "_start: li s0, %lo(loop)\n"
                                     "loop:   beqz t0, out\n addiu t0, t0, -1\n jr s0\n nop\n"
                                     "out:    break\n");
    json_t *listing = test_shell("rcpsim disasm --timing --json loop.elf").json;
    cr_assert_eq(test_json_integer(listing, "instructions.1.loop.cycles"), 5);
}
