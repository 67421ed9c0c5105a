/* The life of a task: lists, the FIFO, yields and changes of microcode. */
#include "tests/ucode/stage.h"

#include <rcpsim/debug.h>
#include <rcpsim/ucode.h>

TestSuite(tasks, .init = stage_open, .fini = rig_close);

static const char *const builds[] = {"s2dex", "s2dex-debug"};

static void finish(void)
{
    cr_assert_eq(rcpsim_console_run(console, RCPSIM_CLOCK_HZ), RCPSIM_DONE);
    ASSERT_OK(rcpsim_scene_read_back(scene, screen, &error));
}

/* Runs a task with no output, and leaves junk in all of the RSP. */
static void run_other_task(rcpsim_task_t other, uint64_t *seed)
{
    enum { OTHER_LIST = 0x3000 };
    rcpsim_console_write32(console, OTHER_LIST, (uint32_t)G_ENDDL << 24);
    other.data_ptr = OTHER_LIST;
    other.data_size = 0;
    ASSERT_OK(rcpsim_task_start(console, &other, &error));
    cr_assert_eq(rcpsim_console_run_rsp(console, RCPSIM_CLOCK_HZ), RCPSIM_DONE);

    rcpsim_rsp_registers_t registers;
    rcpsim_console_get_rsp(console, &registers);
    for (uint32_t i = 0; i < 32 * 8; i++) {
        registers.scalar[1 + i % 31] = test_random(seed);
        registers.vector[i / 8][i % 8] = (uint16_t)test_random(seed);
    }
    registers.vco = registers.vcc = (uint16_t)test_random(seed);
    rcpsim_console_set_rsp(console, &registers);
    for (uint32_t offset = 0; offset < 2 * RCPSIM_SP_MEMORY_SIZE; offset += 4) {
        rcpsim_console_write32(console, RCPSIM_DMEM + offset, test_random(seed));
    }
}

Test(tasks, a_yield_at_any_cycle_gives_the_same_frame_and_log)
{
    enum { TRIALS = 200 };
    uint64_t seed = 2;
    for (int build = 0; build < 2; build++) {
        ASSERT_OK(rcpsim_scene_set_ucode(scene, builds[build], &error));
        ASSERT_OK(rcpsim_scene_set_fifo(scene, 0x800, &error));
        uint64_t cycles = stage_run(stage_crowd(rig_begin(list))).rsp.cycles;
        stage_keep();
        rcpsim_task_t fresh = stage_task(stage_crowd(rig_begin(list)));
        size_t logged = rcpsim_log_length(console, &fresh);
        int yields = 0;
        for (int trial = 0; trial < TRIALS; trial++) {
            rcpsim_task_t task = fresh = stage_task(stage_crowd(rig_begin(list)));
            ASSERT_OK(rcpsim_task_start(console, &task, &error));
            uint64_t wait = 1 + cycles * trial / TRIALS;
            while (rcpsim_console_run_rsp(console, wait) == RCPSIM_CYCLE_LIMIT) {
                rcpsim_task_request_yield(console);
                cr_assert_eq(rcpsim_console_run_rsp(console, RCPSIM_CLOCK_HZ), RCPSIM_DONE);
                if (!rcpsim_task_yielded(console, &task)) {
                    break;
                }
                yields++;
                run_other_task(fresh, &seed);
                ASSERT_OK(rcpsim_task_start(console, &task, &error));
                wait = cycles / 3;
            }
            finish();
            cr_assert(stage_same(), "%s, trial %d", builds[build], trial);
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

Test(tasks, a_swap_to_another_microcode_and_back)
{
    enum { STUB = 0x10000, REPORT = 0x2000 };
    rcpsim_ucode_t *stub;
    rcpsim_placement_t at;
    ASSERT_OK(rcpsim_ucode_open(FIXTURES "/stub.elf", &stub, &error));
    ASSERT_OK(rcpsim_ucode_place(stub, console, STUB, &at, &error));
    rcpsim_ucode_close(stub);
    uObjTxSprite before = stage_object(200, 100, 16, 16), after = stage_object(220, 100, 8, 8);
    before.txtr.tile.mask = after.txtr.tile.mask = 1;

    for (int build = 0; build < 2; build++) {
        ASSERT_OK(rcpsim_scene_set_ucode(scene, builds[build], &error));
        ASSERT_OK(rcpsim_scene_set_fifo(scene, 0x800, &error));
        rcpsim_task_t ours = stage_task(list);
        for (int swapping = 0; swapping < 2; swapping++) {
            rcpsim_console_write32(console, REPORT + 8, 0);
            Gfx *gp = rig_begin(list);
            gSPObjLoadTxRect(gp++, &before);
            if (swapping) {
                gSPLoadUcode(gp++, at.text, at.data);
                gSPLoadUcode(gp++, ours.ucode, ours.ucode_data);
                gDPPipeSync(gp++);
                gDPSetOtherMode(gp++, G_CYC_1CYCLE | G_TC_FILT | G_CD_DISABLE | G_AD_DISABLE,
                                G_RM_SPRITE | G_RM_SPRITE2);
            } else {
                gSPSetStatus(gp++, 0, 0);
            }
            gSPObjLoadTxRect(gp++, &after);
            rig_draw(list, stage_crowd(gp));
            cr_expect(!swapping || stage_same(), "%s", builds[build]);
            stage_keep();
        }
        cr_expect_eq(rig_word(REPORT), 0xFC0);
        cr_expect_eq(rig_word(REPORT + 4), 0xDA7A);
        cr_expect_eq(rig_word(REPORT + 8), 0x7E87);
    }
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

Test(tasks, any_fifo_and_either_build_give_the_same_frame)
{
    rig_draw(list, stage_crowd(rig_begin(list)));
    stage_keep();
    cr_assert_gt(stage_pixels_drawn(), 5000);
    for (uint32_t size = 0x800; size < 0xC00; size += 0x10) {
        ASSERT_OK(rcpsim_scene_set_ucode(scene, builds[size / 0x10 % 2], &error));
        ASSERT_OK(rcpsim_scene_set_fifo(scene, size, &error));
        rcpsim_task_t task = stage_task(list);
        rcpsim_console_write32(console, task.output_buff_size, 0x600D);
        rcpsim_report_t report = stage_run(stage_crowd(rig_begin(list)));
        cr_assert_eq(report.status, RCPSIM_DONE);
        cr_expect_gt(report.fifo.wraps, 0);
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
