/* S2DEX2 among its family: what it keeps across LoadUcode, and what it does otherwise than S2DEX.
 */
#include "tests/ucode/stage.h"

#include <rcpsim/check.h>
#include <rcpsim/debug.h>
#include <rcpsim/ucode.h>

TestSuite(family, .init = stage_open, .fini = rig_close);

enum { PARTNER = 0x10000, REPORT = 0x2000, SEGMENT = 5 };

static rcpsim_placement_t place(const char *name, uint32_t address)
{
    rcpsim_ucode_t *ucode;
    rcpsim_placement_t at;
    ASSERT_OK(rcpsim_ucode_open(name, &ucode, &error));
    ASSERT_OK(rcpsim_ucode_place(ucode, console, address, &at, &error));
    rcpsim_ucode_close(ucode);
    return at;
}

/* Goes to the partner and on to `next`, or does what comes to the same with no swap. */
static Gfx *visit(Gfx *gp, const rcpsim_placement_t *partner, const rcpsim_placement_t *next)
{
    gDPPipeSync(gp++);
    if (partner) {
        gSPLoadUcode(gp++, partner->text, partner->data);
        gSPLoadUcode(gp++, next->text, next->data);
    } else {
        gSPSetStatus(gp++, 0, 0);
        gSPObjRenderMode(gp++, 0);
    }
    return gp;
}

/* Swaps two calls deep, and then relies on the calls, a segment, the scissor and the modes. */
static rcpsim_task_t frame(const rcpsim_placement_t *partner, const rcpsim_placement_t *next,
                           int padding)
{
    static uObjTxSprite before, after;
    static Gfx outer[4], inner[16];
    before = stage_object(200, 100, 16, 16);
    after = stage_object(226, 96, 16, 16);
    before.txtr.tile.mask = after.txtr.tile.mask = 1;
    after.txtr.tile.image = (const u64 *)0x05000100; /* in SEGMENT */

    Gfx *gp = inner;
    for (int i = 0; i < padding; i++) {
        gSPNoOp(gp++);
    }
    gp = visit(gp, partner, next);
    gSPEndDisplayList(gp++);
    gp = outer;
    gSPDisplayList(gp++, inner);
    gDPSetTextureFilter(gp++, G_TF_POINT);
    gSPObjLoadTxRect(gp++, &after);
    gSPEndDisplayList(gp++);

    gp = rig_begin(list);
    gSPSegment(gp++, SEGMENT, rcpsim_scene_address(scene, noise));
    gDPSetScissor(gp++, G_SC_NON_INTERLACE, 0, 99, 236, HEIGHT);
    gSPObjRenderMode(gp++, G_OBJRM_SHRINKSIZE_2);
    gSPObjLoadTxRect(gp++, &before);
    gSPDisplayList(gp++, outer);
    rcpsim_task_t task = stage_task(stage_crowd(gp));
    task.flags |= RCPSIM_TASK_LOADABLE;
    return task;
}

Test(family, any_build_swaps_to_any_other_through_a_partner_and_yields_anywhere)
{
    enum { TRIALS = 16, STEP = 397 };
    uint64_t seed = 3;
    rcpsim_placement_t partner = place(FIXTURES "/partner.elf", PARTNER);
    ASSERT_OK(rcpsim_scene_set_fifo(scene, 0x800, &error));
    stage_run_yielding(frame(NULL, NULL, 0), RCPSIM_CLOCK_HZ, 0, &seed);
    stage_keep();
    int yields = 0;
    for (int pair = 0; pair < STAGE_BUILDS * STAGE_BUILDS; pair++) {
        const char *from = stage_builds[pair / STAGE_BUILDS],
                   *to = stage_builds[pair % STAGE_BUILDS];
        ASSERT_OK(rcpsim_scene_set_ucode(scene, from, &error));
        rcpsim_placement_t next = place(to, 2 * PARTNER);
        for (int trial = 0; trial < TRIALS; trial++) {
            uint64_t first = 1 + STEP * trial + 23 * pair;
            yields += stage_run_yielding(frame(&partner, &next, trial % 2), first, 30000, &seed);
            cr_assert(stage_same(), "%s to %s, trial %d", from, to, trial);
        }
    }
    cr_expect_gt(yields, TRIALS * STAGE_BUILDS * STAGE_BUILDS);
}

Test(family, the_partner_finds_its_state_where_it_looks)
{
    rcpsim_placement_t partner = place(FIXTURES "/partner.elf", PARTNER);
    for (int build = 0; build < STAGE_BUILDS; build++) {
        ASSERT_OK(rcpsim_scene_set_ucode(scene, stage_builds[build], &error));
        rcpsim_placement_t next = place(stage_builds[build], 2 * PARTNER);
        rcpsim_task_t task = frame(&partner, &next, 0);
        stage_run_yielding(task, RCPSIM_CLOCK_HZ, 0, &(uint64_t){0});
        cr_expect_eq(rig_word(REPORT + 0xC0), 0xED000000 | 4 * 99);
        cr_expect_eq(rig_word(REPORT + 0xC4), 4 * 236 << 12 | 4 * HEIGHT);
        cr_expect_eq(rig_word(REPORT + 0xCC), G_RM_SPRITE | G_RM_SPRITE2);
        cr_expect_eq(rig_word(REPORT + 0xDC), 0xFFFF0800);
        uint32_t fifo = rig_word(REPORT + 0xF0);
        cr_expect(strstr(stage_builds[build], "xbus")
                      ? fifo == 0
                      : fifo > task.output_buff && fifo <= task.output_buff_size);
        cr_expect_eq(rig_word(REPORT + 0xF4), task.dram_stack);
        cr_expect_eq(rig_word(REPORT + 0xF8 + 4 * SEGMENT), rcpsim_scene_address(scene, noise));
        cr_expect_eq(rig_word(rig_word(REPORT + 0x138) - 8) >> 24, G_DL);
    }
}

Test(family, a_task_that_the_partner_starts_keeps_its_matrices_and_checks_clean)
{
    rcpsim_placement_t partner = place(FIXTURES "/partner.elf", PARTNER);
    stage_run(stage_crowd(rig_begin(list)));
    stage_keep();
    for (int build = 0; build < STAGE_BUILDS; build++) {
        rcpsim_placement_t ours = place(stage_builds[build], 2 * PARTNER);
        Gfx *gp = list;
        gSPLoadUcode(gp++, ours.text, ours.data);
        rcpsim_task_t task = stage_task(visit(stage_crowd(rig_begin(gp)), &partner, &ours));
        task.ucode = partner.text;
        task.ucode_data = partner.data;
        rcpsim_checker_t *checker;
        ASSERT_OK(rcpsim_checker_open(console, NULL, NULL, &checker, &error));
        stage_run_yielding(task, RCPSIM_CLOCK_HZ, 0, &(uint64_t){0});
        const rcpsim_finding_t *finding;
        for (size_t i = 0; (finding = rcpsim_checker_finding(checker, i)); i++) {
            cr_expect_lt(finding->severity, RCPSIM_SEVERITY_WARNING, "%s", finding->message);
        }
        rcpsim_checker_close(checker);
        cr_expect(stage_same(), "%s", stage_builds[build]);
        for (uint32_t offset = 0; offset < 0xF0; offset += offset == 0xBC ? 0x24 : 4) {
            cr_assert_eq(rig_word(REPORT + offset), 0x3D3D3D3D, "DMEM 0x%X", offset);
        }
    }
}

Test(family, a_texture_rectangle_needs_no_scissor_from_the_list)
{
    Gfx *gp = rig_begin(list);
    gDPSetScissor(gp++, G_SC_NON_INTERLACE, 0, 0, 1, 1);
    rig_draw(list, gp);
    gp = rig_begin(list);
    list[1] = (Gfx)gsSPNoOp(); /* the rig's scissor */
    gDPSetCombineMode(gp++, G_CC_PRIMITIVE, G_CC_PRIMITIVE);
    gDPSetPrimColor(gp++, 0, 0, 255, 255, 255, 255);
    gSPTextureRectangle(gp++, 0, 0, 40, 40, G_TX_RENDERTILE, 0, 0, UNIT, UNIT);
    rig_draw(list, gp);
    cr_expect_eq(stage_pixels_drawn(), 100);
}

Test(family, the_debug_build_does_not_take_a_size_for_the_log)
{
    enum { PLACE = 0x4000 };
    ASSERT_OK(rcpsim_scene_set_ucode(scene, "s2dex2-debug", &error));
    rcpsim_task_t task = stage_task(rig_begin(list));
    for (uint32_t pointer = 0; pointer < 2; pointer++) {
        task.data_size = pointer << 31 | PLACE;
        stage_run_yielding(task, RCPSIM_CLOCK_HZ, 0, &(uint64_t){0});
        cr_expect_eq(rig_word(PLACE), pointer * task.data_ptr);
    }
}

Test(family, an_assertion_tells_its_command_and_callers)
{
    static const Gfx inner[] = {gsSPSegment(16, 0), gsSPEndDisplayList()};
    ASSERT_OK(rcpsim_scene_set_ucode(scene, "s2dex2-debug", &error));
    Gfx *gp = list;
    gSPDisplayList(gp++, inner);
    cr_assert_eq(stage_run(gp).status, RCPSIM_ASSERT);
    rcpsim_assertion_t assertion;
    cr_assert(rcpsim_assertion_read(console, NULL, rcpsim_scene_symbols(scene), &assertion));
    cr_expect_str_eq(assertion.name, "bad-segment");
    cr_expect_str_eq(assertion.command.name, "Segment");
    cr_expect_eq(assertion.command.depth, 1);
}
