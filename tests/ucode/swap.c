/* LoadUcode in the first generation, where it is a restart. */
#include "tests/ucode/stage.h"

#include <rcpsim/ucode.h>

TestSuite(swap, .init = stage_open, .fini = rig_close);

Test(swap, to_another_microcode_and_back)
{
    enum { STUB = 0x10000, REPORT = 0x2000 };
    rcpsim_ucode_t *stub;
    rcpsim_placement_t at;
    ASSERT_OK(rcpsim_ucode_open(FIXTURES "/stub.elf", &stub, &error));
    ASSERT_OK(rcpsim_ucode_place(stub, console, STUB, &at, &error));
    rcpsim_ucode_close(stub);
    uObjTxSprite before = stage_object(200, 100, 16, 16), after = stage_object(220, 100, 8, 8);
    before.txtr.tile.mask = after.txtr.tile.mask = 1;

    for (int build = 0; build < STAGE_BUILDS; build++) {
        ASSERT_OK(rcpsim_scene_set_ucode(scene, stage_builds[build], &error));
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
            cr_expect(!swapping || stage_same(), "%s", stage_builds[build]);
            stage_keep();
        }
        cr_expect_eq(rig_word(REPORT), 0xFC0);
        cr_expect_eq(rig_word(REPORT + 4), 0xDA7A);
        cr_expect_eq(rig_word(REPORT + 8), 0x7E87);
    }
}
