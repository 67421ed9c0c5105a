#include "tests/gbi/rig.h"

TestSuite(scene, .init = rig_open, .fini = rig_close);

static const Gfx empty[] = {gsSPEndDisplayList()};

static void expect_structure(Gfx command, const uint32_t *words, size_t count)
{
    uint32_t address = rig_word(rig_link((Gfx[]){command, gsSPEndDisplayList()}) + 4);
    cr_expect_eq(address % 8, 0);
    for (size_t i = 0; i < count; i++) {
        cr_expect_eq(rig_word(address + 4 * i), words[i], "word %zu is %08X", i,
                     rig_word(address + 4 * i));
    }
}

Test(scene, structures_take_the_consoles_layout)
{
    static const u64 texels[4];
    uint32_t image = RCPSIM_SCENE_MAP(scene, texels) + 8;
    const uObjTxSprite both = {{.block = {G_OBJLT_TXTRBLOCK, texels + 1, 1, 2, 3, 4, 5, 6}},
                               {{-1, 2, 3, 0, -4, 5, 6, 0, 7, 8, 9, 10, 11, 12}}};
    expect_structure((Gfx)gsSPObjLoadTxRect(&both),
                     (uint32_t[]){0x1033, image, 0x10002, 0x30004, 5, 6, 0xFFFF0002, 0x30000,
                                  0xFFFC0005, 0x60000, 0x70008, 0x090A0B0C},
                     12);
    const uObjMtx matrix = {{1, -2, 3, 4, -5, 6, 7, 8}};
    expect_structure((Gfx)gsSPObjMatrix(&matrix), (uint32_t[]){1, -2u, 3, 4, 0xFFFB0006, 0x70008},
                     6);
    const uObjBg scaled = {
        .s = {1, 2, -3, 4, 5, 6, 7, 8, texels + 1, G_BGLT_LOADTILE, 2, 1, 9, 1, 10, 11, -12, {0}}};
    expect_structure((Gfx)gsSPBgRect1Cyc(&scaled),
                     (uint32_t[]){0x10002, 0xFFFD0004, 0x50006, 0x70008, image, 0xFFF40201, 0x90001,
                                  0xA000B, -12u, 0},
                     10);
}

Test(scene, arrays_become_big_endian_by_element)
{
    static const u8 bytes[8] = {1, 2, 3, 4};
    static const u16 halves[4] = {0x0102, 0x0304};
    static const u32 words[2] = {0x01020304};
    static const u64 longs[1] = {0x0102030400000000};
    cr_expect_eq(rig_word(RCPSIM_SCENE_MAP(scene, bytes)), 0x01020304);
    cr_expect_eq(rig_word(RCPSIM_SCENE_MAP(scene, halves)), 0x01020304);
    cr_expect_eq(rig_word(RCPSIM_SCENE_MAP(scene, words)), 0x01020304);
    cr_expect_eq(rig_word(RCPSIM_SCENE_MAP(scene, longs)), 0x01020304);
}

Test(scene, an_array_is_copied_again_only_when_the_host_changes_it)
{
    static u32 texels[2];
    static const Gfx list[] = {gsDPSetTextureImage(0, 0, 1, texels), gsSPEndDisplayList()};
    uint32_t address = RCPSIM_SCENE_MAP(scene, texels);
    rcpsim_console_write32(console, address, 5);
    rig_link(list);
    cr_expect_eq(rig_word(address), 5);
    ASSERT_OK(rcpsim_scene_read_back(scene, texels, &error));
    cr_expect_eq(texels[0], 5);
    texels[1] = 9;
    rig_link(list);
    cr_expect_eq(rig_word(address + 4), 9);
    cr_expect_eq(rcpsim_scene_address(scene, &texels[1]), address + 4);
}

Test(scene, shared_lists_stay_shared_and_loops_end)
{
    static const Gfx loop[] = {gsSPDisplayList(empty), gsSPSelectDL(empty, 0, 1, 1),
                               gsSPBranchList(loop)};
    uint32_t list = rig_link(loop), callee = rig_word(list + 4);
    cr_expect_eq(rig_word(callee), 0xB8000000);
    cr_expect_eq((rig_word(list + 16) & 0xFFFF) << 16 | (rig_word(list + 8) & 0xFFFF), callee);
    cr_expect_eq(rig_word(list + 28), list);
}

Test(scene, thousands_of_structures_each_get_a_place)
{
    enum { COUNT = 3000 };
    static uObjSprite sprites[COUNT];
    static Gfx list[2 * COUNT + 1];
    Gfx *gp = list;
    for (int i = 0; i < 2 * COUNT; i++) {
        sprites[i % COUNT].s.scaleW = i % COUNT;
        gSPObjRectangle(gp++, &sprites[i % COUNT]);
    }
    gSPEndDisplayList(gp++);
    uint32_t address = rig_link(list);
    for (uint32_t i = 0; i < COUNT; i++) {
        uint32_t sprite = rig_word(address + 8 * i + 4);
        cr_assert(rig_word(sprite) == i && rig_word(address + 8 * (i + COUNT) + 4) == sprite);
    }
}

Test(scene, a_segmented_address_may_be_cast_to_a_pointer)
{
    const uObjTxtr load = {.block = {.image = (const u64 *)0x05000100}};
    uint32_t list = rig_link(
        (Gfx[]){gsSPDisplayList((Gfx *)0x06000010), gsSPObjLoadTxtr(&load), gsSPEndDisplayList()});
    cr_expect_eq(rig_word(list + 4), 0x06000010);
    cr_expect_eq(rig_word(rig_word(list + 12) + 4), 0x05000100);
}

Test(scene, kept_lists_and_the_task_before_survive)
{
    uint32_t kept = rcpsim_scene_keep(scene, (Gfx[]){gsDPNoOpTag(1), gsSPBranchList(empty)});
    uint32_t first = rig_link((Gfx[]){gsDPNoOpTag(2), gsSPEndDisplayList()});
    rig_link((Gfx[]){gsDPNoOpTag(3), gsSPEndDisplayList()});
    rcpsim_scene_alloc(scene, 64);
    cr_expect_eq(rig_word(kept + 4), 1);
    cr_expect_eq(rig_word(rig_word(kept + 12)), 0xB8000000);
    cr_expect_eq(rig_word(first + 4), 2);
}

Test(scene, bad_lists_are_named)
{
    static u16 forgotten[16];
    static Gfx endless[RCPSIM_SCENE_TASK_SIZE / 8 + 2];
    const uObjSprite *nothing = NULL;
    const Gfx unmapped[] = {gsSPNoOp(), gsDPSetTextureImage(0, 0, 1, forgotten),
                            gsSPEndDisplayList()};
    const Gfx null[] = {gsSPObjRectangle(nothing), gsSPEndDisplayList()};
    const Gfx cast[] = {gsSPBranchList((uintptr_t)unmapped)};
    rcpsim_task_t task;
    ASSERT_FAILS(rcpsim_scene_task(scene, unmapped, &task, &error), RCPSIM_ERROR_ARGUMENT,
                 "command 1 (opcode 0xFD)");
    ASSERT_FAILS(rcpsim_scene_task(scene, null, &task, &error), RCPSIM_ERROR_ARGUMENT, "NULL");
    ASSERT_FAILS(rcpsim_scene_task(scene, cast, &task, &error), RCPSIM_ERROR_ARGUMENT, "no cast");
    ASSERT_FAILS(rcpsim_scene_task(scene, endless, &task, &error), RCPSIM_ERROR_LIMIT,
                 "does every list end");
    rig_link(empty);
}

Test(scene, the_first_failure_is_remembered)
{
    rcpsim_task_t task;
    cr_expect_eq(rcpsim_scene_alloc(scene, SIZE_MAX), 0);
    cr_expect_eq(rcpsim_scene_map(scene, screen, 9, 3), 0);
    ASSERT_FAILS(rcpsim_scene_task(scene, empty, &task, &error), RCPSIM_ERROR_LIMIT, "no room");
}

Test(scene, fifo_and_microcode_are_checked)
{
    rcpsim_task_t task;
    ASSERT_FAILS(rcpsim_scene_set_fifo(scene, 0x808, &error), RCPSIM_ERROR_ARGUMENT,
                 "multiple of 16");
    ASSERT_FAILS(rcpsim_scene_set_ucode(scene, test_path("none.elf"), &error), RCPSIM_ERROR_FILE,
                 "none.elf");
    ASSERT_OK(rcpsim_scene_set_fifo(scene, 0x7F0, &error));
    ASSERT_FAILS(rcpsim_scene_task(scene, empty, &task, &error), RCPSIM_ERROR_ARGUMENT,
                 "at least 0x800");
    ASSERT_OK(rcpsim_scene_set_fifo(scene, 0x800, &error));
    ASSERT_OK(rcpsim_scene_task(scene, empty, &task, &error));
    cr_expect_eq(task.output_buff_size - task.output_buff, 0x800);
}
