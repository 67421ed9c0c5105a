/* The life of a task: lists, the FIFO and yields. */
#include "tests/ucode/stage.h"

#include <rcpsim/debug.h>

TestSuite(tasks, .init = stage_open, .fini = rig_close);

static void finish(void)
{
    cr_assert_eq(rcpsim_console_run(console, RCPSIM_CLOCK_HZ), RCPSIM_DONE);
    ASSERT_OK(rcpsim_scene_read_back(scene, screen, &error));
}

Test(tasks, a_yield_at_any_cycle_gives_the_same_frame_and_log)
{
    enum { TRIALS = 400 / STAGE_BUILDS };
    uint64_t seed = 2;
    for (int build = 0; build < STAGE_BUILDS; build++) {
        ASSERT_OK(rcpsim_scene_set_ucode(scene, stage_builds[build], &error));
        ASSERT_OK(rcpsim_scene_set_fifo(scene, 0x800, &error));
        uint64_t cycles = stage_run(stage_crowd(rig_begin(list))).rsp.cycles;
        stage_keep();
        rcpsim_task_t fresh = stage_task(stage_crowd(rig_begin(list)));
        size_t logged = rcpsim_log_length(console, &fresh);
        int yields = 0;
        for (int trial = 0; trial < TRIALS; trial++) {
            fresh = stage_task(stage_crowd(rig_begin(list)));
            yields += stage_run_yielding(fresh, 1 + cycles * trial / TRIALS, cycles / 3, &seed);
            cr_assert(stage_same(), "%s, trial %d", stage_builds[build], trial);
            cr_assert_eq(rcpsim_log_length(console, &fresh), logged);
        }
        cr_expect_gt(yields, TRIALS);
    }
}

Test(tasks, a_list_that_never_ends_still_yields)
{
    static Gfx loop[2];
    gSPBranchList(&loop[0], loop);
    Gfx *gp = rig_begin(list);
    gSPDisplayList(gp++, loop);
    rcpsim_task_t task = stage_task(gp);
    ASSERT_OK(rcpsim_task_start(console, &task, &error));
    rcpsim_console_run(console, 5000);
    rcpsim_task_request_yield(console);
    cr_assert_eq(rcpsim_console_run_rsp(console, 1500), RCPSIM_DONE);
    cr_expect(rcpsim_task_yielded(console, &task));
}

Test(tasks, status_words_do_not_outlive_their_task)
{
    uObjTxSprite object = stage_object(0, 0, 8, 8);
    object.txtr.tile.mask = 1;
    for (size_t task = 0; task < 2; task++) {
        object.txtr.tile.image = (const u64 *)&noise[64 * task];
        Gfx *gp = rig_begin(list);
        gSPObjLoadTxRect(gp++, &object);
        rig_draw(list, gp);
        cr_expect_eq(screen[0], noise[64 * task]);
    }
}

Test(tasks, any_fifo_and_any_build_give_the_same_frame)
{
    rig_draw(list, stage_crowd(rig_begin(list)));
    stage_keep();
    cr_assert_gt(stage_pixels_drawn(), 5000);
    for (uint32_t size = 0x800; size < 0xC00; size += 0x10) {
        const char *build = stage_builds[size / 0x10 % STAGE_BUILDS];
        ASSERT_OK(rcpsim_scene_set_ucode(scene, build, &error));
        ASSERT_OK(rcpsim_scene_set_fifo(scene, size, &error));
        rcpsim_task_t task = stage_task(list);
        rcpsim_console_write32(console, task.output_buff_size, 0x600D);
        rcpsim_report_t report = stage_run(stage_crowd(rig_begin(list)));
        cr_assert_eq(report.status, RCPSIM_DONE);
        cr_expect(report.fifo.wraps > 0 || strstr(build, "xbus"));
        cr_expect(stage_same(), "a FIFO of 0x%X", size);
        cr_expect_eq(rig_word(task.output_buff_size), 0x600D);
    }
}

Test(tasks, a_task_carries_on_in_a_fifo_that_the_rdp_is_still_reading)
{
    ASSERT_OK(rcpsim_scene_set_fifo(scene, 0x800, &error));
    for (int overlapping = 0; overlapping < 2; overlapping++) {
        rcpsim_task_t task = stage_task(stage_crowd(rig_begin(list)));
        for (int i = 0; i < 3; i++) {
            ASSERT_OK(rcpsim_task_start(console, &task, &error));
            (overlapping ? rcpsim_console_run_rsp : rcpsim_console_run)(console, RCPSIM_CLOCK_HZ);
        }
        finish();
        cr_expect(!overlapping || stage_same());
        stage_keep();
    }
}

Test(tasks, it_ends_with_signal_2_and_clears_the_flags)
{
    stage_run(list);
    cr_expect_eq(rcpsim_console_peek(console, RCPSIM_SP_STATUS), 0x0243);
    cr_expect_eq(rig_word(RCPSIM_TASK_IN_DMEM + 4), 0);
}
