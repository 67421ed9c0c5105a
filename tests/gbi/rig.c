#include "tests/gbi/rig.h"
#include "tests/gbi/picture.h"

rcpsim_console_t *console;
rcpsim_scene_t *scene;
u16 screen[WIDTH * HEIGHT];

void rig_open(void)
{
    ASSERT_OK(rcpsim_console_open(NULL, &console, &error));
    ASSERT_OK(rcpsim_scene_open(console, &scene, &error));
    RCPSIM_SCENE_MAP(scene, screen);
}

void rig_close(void)
{
    rcpsim_scene_close(scene);
    rcpsim_console_close(console);
}

uint32_t rig_word(uint32_t address)
{
    return rcpsim_console_read32(console, address);
}

uint32_t rig_link(const Gfx *list)
{
    rcpsim_task_t task;
    ASSERT_OK(rcpsim_scene_task(scene, list, &task, &error));
    return task.data_ptr;
}

Gfx *rig_begin(Gfx *gp)
{
    memset(screen, 0, sizeof screen);
    RCPSIM_SCENE_MAP(scene, screen);
    gDPSetColorImage(gp++, G_IM_FMT_RGBA, G_IM_SIZ_16b, WIDTH, screen);
    gDPSetScissor(gp++, G_SC_NON_INTERLACE, 0, 0, WIDTH, HEIGHT);
    gDPSetOtherMode(gp++, G_CYC_1CYCLE | G_TC_FILT | G_CD_DISABLE | G_AD_DISABLE,
                    G_RM_SPRITE | G_RM_SPRITE2);
    gDPSetCombineMode(gp++, G_CC_DECALRGBA, G_CC_DECALRGBA);
    return gp;
}

void rig_draw(const Gfx *list, Gfx *gp)
{
    gDPFullSync(gp++);
    gSPEndDisplayList(gp++);
    rcpsim_report_t report;
    ASSERT_OK(rcpsim_scene_run(scene, list, &report, &error));
    cr_assert_eq(report.status, RCPSIM_DONE, "%s", rcpsim_status_name(report.status));
    ASSERT_OK(rcpsim_scene_read_back(scene, screen, &error));
}

void rig_expect_words(const Gfx *list, const uint64_t *words, size_t count, const char *text)
{
    uint32_t address = rig_link(list);
    for (size_t i = 0; i < count; i++, address += 8) {
        unsigned long long got = (uint64_t)rig_word(address) << 32 | rig_word(address + 4);
        cr_expect_eq(got, words[i], "%s: word %zu is %016llX", text, i, got);
    }
}

const char *rig_picture(void)
{
    const Gfx *list = picture_list(screen);
    RCPSIM_SCENE_MAP(scene, picture_texels);
    ASSERT_OK(rcpsim_scene_run(scene, list, NULL, &error));
    ASSERT_OK(rcpsim_scene_save_png(scene, test_path("first.png"), &error));
    return test_path("first.png");
}
