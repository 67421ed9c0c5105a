#include "tests/ucode/stage.h"

u16 noise[NOISE_TEXELS];
Gfx list[LIST_ROOM];
static u16 kept[WIDTH * HEIGHT];

#ifdef F3DEX_GBI_2
const char *const stage_builds[] = {"s2dex2", "s2dex2-debug", "s2dex2-xbus", "s2dex2-xbus-debug"};
#else
const char *const stage_builds[] = {"s2dex", "s2dex-debug"};
#endif

void stage_open(void)
{
    rig_open();
    uint64_t seed = 1;
    for (size_t i = 0; i < NOISE_TEXELS; i++) {
        noise[i] = (u16)(test_random(&seed) | 0x0003);
    }
    RCPSIM_SCENE_MAP(scene, noise);
}

uObjTxSprite stage_object(int x, int y, int width, int height)
{
    return (uObjTxSprite){.txtr.tile = {.type = G_OBJLT_TXTRTILE,
                                        .image = (const u64 *)noise,
                                        .twidth = GS_TT_TWIDTH(width, G_IM_SIZ_16b),
                                        .theight = GS_TT_THEIGHT(height, G_IM_SIZ_16b),
                                        .flag = 1},
                          .sprite.s = {.objX = (s16)(4 * x),
                                       .objY = (s16)(4 * y),
                                       .scaleW = UNIT,
                                       .scaleH = UNIT,
                                       .imageW = TEXEL * width,
                                       .imageH = TEXEL * height,
                                       .imageStride = GS_PIX2TMEM(width, G_IM_SIZ_16b),
                                       .imageSiz = G_IM_SIZ_16b}};
}

uObjBg stage_background(int width, int height)
{
    return (uObjBg){.s = {.imageW = 4 * width,
                          .imageH = 4 * height,
                          .frameW = 4 * width,
                          .frameH = 4 * height,
                          .imagePtr = (const u64 *)noise,
                          .imageLoad = G_BGLT_LOADTILE,
                          .imageSiz = G_IM_SIZ_16b,
                          .scaleW = UNIT,
                          .scaleH = UNIT}};
}

Gfx *stage_begin_copy(void)
{
    Gfx *gp = rig_begin(list);
    gDPSetOtherMode(gp++, G_CYC_COPY, 0);
    return gp;
}

static Gfx *crowd_backgrounds(Gfx *gp)
{
    static uObjBg copied, scaled;
    copied = scaled = stage_background(200, 40);
    copied.b.frameW = scaled.s.frameW = 4 * 150;
    copied.b.imageX = scaled.s.imageX = TEXEL * 101;
    copied.b.imageY = scaled.s.imageY = TEXEL * 17;
    guS2DInitBg(&copied);
    scaled.s.frameY = 4 * 40;
    scaled.s.scaleH = 1500;
    gDPPipeSync(gp++);
    gDPSetCycleType(gp++, G_CYC_COPY);
    gDPSetRenderMode(gp++, G_RM_NOOP, G_RM_NOOP2);
    gSPBgRectCopy(gp++, &copied);
    gDPPipeSync(gp++);
    gDPSetCycleType(gp++, G_CYC_1CYCLE);
    gDPSetRenderMode(gp++, G_RM_XLU_SPRITE, G_RM_XLU_SPRITE2);
    gSPBgRect1Cyc(gp++, &scaled);
    return gp;
}

/* Objects are translucent, so that one drawn twice shows as much as one left out. */
Gfx *stage_crowd(Gfx *gp)
{
    enum { OBJECTS = 36 };
    static uObjTxSprite objects[OBJECTS];
    static const uObjMtx matrix = {{50000, 30000, -30000, 50000, 60, 200, 900, 1100}};
    static Gfx inner[8], outer[8 * OBJECTS];
    Gfx *in = inner, *out = outer;
    gSPTextureRectangle(in++, 400, 40, 440, 80, G_TX_RENDERTILE, 0, 0, 700, 700);
    gSPEndDisplayList(in++);
    for (int i = 0; i < OBJECTS; i++) {
        objects[i] = stage_object(4 * i, i % 5 * 9, 8, 8);
        objects[i].txtr.tile.image += i;
        objects[i].txtr.tile.flag = i / 4 + 1;
        objects[i].txtr.tile.mask = 0xFF;
        if (i % 3 == 0) {
            gSPObjLoadTxRect(out++, &objects[i]);
        } else if (i % 3 == 1) {
            gSPObjLoadTxSprite(out++, &objects[i]);
        } else {
            gSPObjLoadTxRectR(out++, &objects[i]);
            gSPSelectDL(out++, inner, 4, i / 12, 3);
        }
    }
    gSPEndDisplayList(out++);

    gDPSetScissor(gp++, G_SC_NON_INTERLACE, 0, 2, 140, 70);
    gp = crowd_backgrounds(gp);
    gDPPipeSync(gp++);
    gDPSetCombineMode(gp++, G_CC_MODULATERGBA_PRIM, G_CC_MODULATERGBA_PRIM);
    gDPSetPrimColor(gp++, 0, 0, 255, 255, 255, 100);
    gSPObjRenderMode(gp++, G_OBJRM_SHRINKSIZE_1);
    gSPObjMatrix(gp++, &matrix);
    gSPDisplayList(gp++, outer);
    gSPObjSprite(gp++, &objects[3].sprite);
    return gp;
}

rcpsim_task_t stage_task(Gfx *gp)
{
    gDPFullSync(gp++);
    gSPEndDisplayList(gp++);
    rcpsim_task_t task;
    ASSERT_OK(rcpsim_scene_task(scene, list, &task, &error));
    return task;
}

rcpsim_report_t stage_run(Gfx *gp)
{
    rcpsim_task_t task = stage_task(gp);
    rcpsim_report_t report;
    rcpsim_console_reset_report(console);
    ASSERT_OK(rcpsim_task_start(console, &task, &error));
    rcpsim_console_run(console, RCPSIM_CLOCK_HZ);
    rcpsim_console_report(console, &report);
    ASSERT_OK(rcpsim_scene_read_back(scene, screen, &error));
    return report;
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

int stage_run_yielding(rcpsim_task_t task, uint64_t first, uint64_t period, uint64_t *seed)
{
    const rcpsim_task_t fresh = task;
    int yields = 0;
    ASSERT_OK(rcpsim_task_start(console, &task, &error));
    while (rcpsim_console_run_rsp(console, yields ? period : first) == RCPSIM_CYCLE_LIMIT) {
        rcpsim_task_request_yield(console);
        cr_assert_eq(rcpsim_console_run_rsp(console, RCPSIM_CLOCK_HZ), RCPSIM_DONE);
        if (!rcpsim_task_yielded(console, &task)) {
            break;
        }
        yields++;
        run_other_task(fresh, seed);
        ASSERT_OK(rcpsim_task_start(console, &task, &error));
    }
    cr_assert_eq(rcpsim_console_run(console, RCPSIM_CLOCK_HZ), RCPSIM_DONE);
    ASSERT_OK(rcpsim_scene_read_back(scene, screen, &error));
    return yields;
}

void stage_keep(void)
{
    memcpy(kept, screen, sizeof screen);
}

bool stage_same(void)
{
    return memcmp(kept, screen, sizeof screen) == 0;
}

int stage_pixels_drawn(void)
{
    int count = 0;
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        count += screen[i] > 1;
    }
    return count;
}

void stage_expect(stage_picture_t *picture, const void *context)
{
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            u16 wanted = picture(x, y, context), drawn = screen[y * WIDTH + x];
            if (drawn >> 1 != wanted >> 1) {
                cr_assert_fail("pixel (%d, %d) is %04X, not %04X", x, y, drawn, wanted);
            }
        }
    }
}
