/* Each frame is written twice, as it was and as advised. The advice must promise the difference. */
#include "tests/support/support.h"

#include <rcpsim/advise.h>
#include <rcpsim/capture.h>
#include <rcpsim/scene.h>

#include <criterion/criterion.h>

enum { WIDTH = 320, HEIGHT = 240, SIDE = 32, SPRITES = 70 };
enum { SCREEN = 0x200000, NEAR_DEPTH = 0x240000, FAR_DEPTH = 0x300000 };
enum { FAR_TEXTURES = 0x400000, NEAR_TEXTURES = 0x280000, TEXTURE_BYTES = 2 * SIDE * SIDE };

typedef struct {
    Gfx *gp;
    bool mended;
    rcpsim_scene_t *scene;
} drawing_t;

static void load_from(drawing_t *d, u32 address)
{
    gDPLoadTextureBlock(d->gp++, address, G_IM_FMT_RGBA, G_IM_SIZ_16b, SIDE, SIDE, 0, G_TX_WRAP,
                        G_TX_WRAP, 5, 5, G_TX_NOLOD, G_TX_NOLOD);
}

static void load(drawing_t *d, int texture)
{
    load_from(d, FAR_TEXTURES + texture * TEXTURE_BYTES);
}

/* Enlarged, so that copy mode would not do. */
static void rectangle(drawing_t *d, int x, int y, int width, int height)
{
    gSPTextureRectangle(d->gp++, x << 2, y << 2, (x + width) << 2, (y + height) << 2,
                        G_TX_RENDERTILE, 0, 0, 900, 900);
}

static void sprite(drawing_t *d, int i)
{
    rectangle(d, i % 10 * SIDE, i / 10 * SIDE, SIDE, SIDE);
}

static void sprites(drawing_t *d)
{
    load(d, 0);
    for (int i = 0; i < SPRITES; i++) {
        sprite(d, i);
    }
}

static void set_mode(drawing_t *d, u32 cycle, u32 first, u32 second)
{
    gDPPipeSync(d->gp++);
    gDPSetCycleType(d->gp++, cycle);
    gDPSetRenderMode(d->gp++, first, second);
}

static void clear(drawing_t *d, u32 image, u32 color)
{
    set_mode(d, G_CYC_FILL, G_RM_NOOP, G_RM_NOOP2);
    gDPSetColorImage(d->gp++, G_IM_FMT_RGBA, G_IM_SIZ_16b, WIDTH, image);
    gDPSetFillColor(d->gp++, color);
    gDPFillRectangle(d->gp++, 0, 0, WIDTH - 1, HEIGHT - 1);
    set_mode(d, G_CYC_1CYCLE, G_RM_OPA_SURF, G_RM_OPA_SURF2);
    gDPSetColorImage(d->gp++, G_IM_FMT_RGBA, G_IM_SIZ_16b, WIDTH, SCREEN);
}

static void begin_depth(drawing_t *d, u32 image, u32 bits)
{
    gDPSetDepthImage(d->gp++, image);
    clear(d, image, 0xFFFCFFFC);
    gDPSetDepthSource(d->gp++, G_ZS_PRIM);
    gDPSetRenderMode(d->gp++, G_RM_OPA_SURF | bits, G_RM_OPA_SURF2);
}

/* Each layer shows a little, and the first is the nearest. */
static void layers(drawing_t *d, bool nearest_first)
{
    load(d, 0);
    for (int i = 0; i < 4; i++) {
        int layer = nearest_first ? i : 3 - i;
        gDPSetPrimDepth(d->gp++, 1000 + 1000 * layer, 1);
        rectangle(d, 10 * layer, 10 * layer, 200, 150);
    }
}

/* The RDP begins when the RSP has gathered enough, which must not depend on the change. */
static void get_the_rdp_going(drawing_t *d)
{
    gDPSetColorImage(d->gp++, G_IM_FMT_RGBA, G_IM_SIZ_16b, WIDTH, SCREEN + 0xC0000);
    sprites(d);
    gDPPipeSync(d->gp++);
    gDPSetColorImage(d->gp++, G_IM_FMT_RGBA, G_IM_SIZ_16b, WIDTH, SCREEN);
}

static void repeated_load(drawing_t *d)
{
    get_the_rdp_going(d);
    for (int i = 0; i < SPRITES; i++) {
        if (i == 0 || !d->mended) {
            load(d, 1);
        }
        sprite(d, i);
    }
}

static void load_order(drawing_t *d)
{
    get_the_rdp_going(d);
    for (int i = 0; i < SPRITES; i++) {
        int which = d->mended ? i % 35 * 2 + i / 35 : i;
        if (!d->mended || i % 35 == 0) {
            load(d, 1 + which % 2);
        }
        sprite(d, which);
    }
}

static void load_block(drawing_t *d)
{
    for (int i = 0; i < SPRITES; i++) {
        u32 address = FAR_TEXTURES + i * TEXTURE_BYTES;
        if (d->mended) {
            gDPLoadTextureBlock(d->gp++, address, G_IM_FMT_RGBA, G_IM_SIZ_16b, 8, 128, 0, G_TX_WRAP,
                                G_TX_WRAP, 3, 7, G_TX_NOLOD, G_TX_NOLOD);
        } else {
            gDPLoadTextureTile(d->gp++, address, G_IM_FMT_RGBA, G_IM_SIZ_16b, 8, 128, 0, 0, 7, 127,
                               0, G_TX_WRAP, G_TX_WRAP, 3, 7, G_TX_NOLOD, G_TX_NOLOD);
        }
        sprite(d, i);
    }
}

static void needless_sync(drawing_t *d)
{
    get_the_rdp_going(d);
    for (int i = 0; i < SPRITES; i++) {
        sprite(d, i);
        if (!d->mended) {
            gDPPipeSync(d->gp++);
        }
        gDPSetPrimColor(d->gp++, 0, 0, i, 0, 0, 0);
    }
}

static void needless_setting(drawing_t *d)
{
    get_the_rdp_going(d);
    for (int i = 0; i < SPRITES; i++) {
        for (int again = 0; again < (d->mended ? 1 : 16); again++) {
            gDPSetPrimColor(d->gp++, 0, 0, i, 0, 0, 0);
        }
        sprite(d, i);
    }
}

static void second_cycle(drawing_t *d)
{
    if (!d->mended) {
        gDPSetCycleType(d->gp++, G_CYC_2CYCLE);
        gDPSetRenderMode(d->gp++, G_RM_PASS, G_RM_OPA_SURF2);
        gDPSetCombineMode(d->gp++, G_CC_DECALRGBA, G_CC_PASS2);
    }
    sprites(d);
}

static void image_read(drawing_t *d)
{
    gDPSetRenderMode(d->gp++, G_RM_OPA_SURF | (d->mended ? 0 : IM_RD), G_RM_OPA_SURF2);
    sprites(d);
}

static void antialias(drawing_t *d)
{
    gDPSetRenderMode(d->gp++, G_RM_OPA_SURF | (d->mended ? 0 : AA_EN | IM_RD), G_RM_OPA_SURF2);
    sprites(d);
}

static void depth(drawing_t *d)
{
    begin_depth(d, FAR_DEPTH, d->mended ? 0 : Z_CMP | Z_UPD);
    gDPSetPrimDepth(d->gp++, 1000, 1);
    sprites(d);
}

static void depth_update(drawing_t *d)
{
    begin_depth(d, FAR_DEPTH, Z_CMP | (d->mended ? 0 : Z_UPD));
    gDPSetPrimDepth(d->gp++, 1000, 1);
    sprites(d);
}

static void copy_mode(drawing_t *d)
{
    int copies = d->mended;
    if (copies) {
        gDPSetCycleType(d->gp++, G_CYC_COPY);
        gDPSetRenderMode(d->gp++, G_RM_NOOP, G_RM_NOOP2);
    }
    load(d, 0);
    for (int y = 0; y < HEIGHT; y += 60) {
        gSPTextureRectangle(d->gp++, 0, y << 2, (256 - copies) << 2, (y + 60 - copies) << 2,
                            G_TX_RENDERTILE, 0, 0, copies ? 4 << 10 : 1 << 10, 1 << 10);
    }
}

static void covered_clear(drawing_t *d)
{
    load(d, 0);
    if (!d->mended) {
        clear(d, SCREEN, 0x12351235);
    }
    rectangle(d, 0, 0, WIDTH, HEIGHT);
}

static void covered_primitive(drawing_t *d)
{
    get_the_rdp_going(d);
    for (int i = 0; i < 30 && !d->mended; i++) {
        sprite(d, i);
    }
    rectangle(d, 0, 0, WIDTH, HEIGHT);
}

static void draw_order(drawing_t *d)
{
    begin_depth(d, FAR_DEPTH, Z_CMP | Z_UPD);
    layers(d, d->mended);
}

static void depth_bank(drawing_t *d)
{
    begin_depth(d, d->mended ? FAR_DEPTH + 0x40000 : NEAR_DEPTH, Z_CMP | Z_UPD);
    layers(d, true);
}

static void texture_bank(drawing_t *d)
{
    for (int i = 0; i < 4 * SPRITES; i++) {
        u32 address = (d->mended ? FAR_TEXTURES : NEAR_TEXTURES) + i % 16 * 128;
        gDPLoadTextureBlock(d->gp++, address, G_IM_FMT_RGBA, G_IM_SIZ_16b, 8, 8, 0, G_TX_WRAP,
                            G_TX_WRAP, 3, 3, G_TX_NOLOD, G_TX_NOLOD);
        rectangle(d, i, 0, 1, 1);
    }
}

/* First the RDP has much to do and then the RSP, and only a large FIFO lets them overlap. */
static void fifo_size(drawing_t *d)
{
    ASSERT_OK(rcpsim_scene_set_fifo(d->scene, d->mended ? 0x4000 : 0x800, &error));
    load(d, 0);
    rectangle(d, 0, 0, WIDTH, HEIGHT);
    for (int i = 0; i < 300; i++) {
        rectangle(d, i, 0, 1, 1);
    }
    for (int i = 0; i < 3000; i++) {
        gSPSegment(d->gp++, 1, 0);
    }
}

static void off_screen(drawing_t *d)
{
    static uObjSprite objects[400];
    load(d, 0);
    for (int i = 0; i < 400; i++) {
        objects[i].s = (uObjSprite_t){.objX = (i % 40 ? 900 : i / 2) << 2,
                                      .scaleW = 900,
                                      .imageW = 4 << 5,
                                      .scaleH = 900,
                                      .imageH = 4 << 5,
                                      .imageStride = 8,
                                      .imageSiz = G_IM_SIZ_16b};
        if (i % 40 == 0 || !d->mended) {
            gSPObjRectangle(d->gp++, &objects[i]);
        } else {
            gSPNoOp(d->gp++);
        }
    }
}

static const char *capture(void (*draw)(drawing_t *), bool mended)
{
    static Gfx list[8000];
    rcpsim_console_t *console = NULL;
    drawing_t d = {list, mended, NULL};
    ASSERT_OK(rcpsim_console_open(NULL, &console, &error));
    ASSERT_OK(rcpsim_scene_open(console, &d.scene, &error));
    uint64_t seed = 1;
    for (uint32_t at = 0; at < SPRITES * TEXTURE_BYTES; at += 4) {
        uint32_t texels = test_random(&seed) | 0x10001;
        rcpsim_console_write32(console, FAR_TEXTURES + at, texels);
        rcpsim_console_write32(console, NEAR_TEXTURES + at, texels);
    }
    gDPSetColorImage(d.gp++, G_IM_FMT_RGBA, G_IM_SIZ_16b, WIDTH, SCREEN);
    gDPSetScissor(d.gp++, G_SC_NON_INTERLACE, 0, 0, WIDTH, HEIGHT);
    gDPSetOtherMode(d.gp++, G_TC_FILT | G_CD_DISABLE | G_AD_DISABLE,
                    G_RM_OPA_SURF | G_RM_OPA_SURF2);
    gDPSetCombineMode(d.gp++, G_CC_DECALRGBA, G_CC_DECALRGBA);
    draw(&d);
    gDPFullSync(d.gp++);
    gSPEndDisplayList(d.gp++);

    const char *path = test_path(mended ? "mended.rcpcap" : "slow.rcpcap");
    rcpsim_task_t task;
    ASSERT_OK(rcpsim_scene_task(d.scene, list, &task, &error));
    ASSERT_OK(rcpsim_capture_task(console, &task, path, &error));
    rcpsim_scene_close(d.scene);
    rcpsim_console_close(console);
    return path;
}

static json_t *advise(const char *path)
{
    test_run_t run = test_shell("rcpsim advise %s --json --png %s.png", path, path);
    cr_assert_eq(run.status, 0, "%s", run.err);
    return run.json;
}

static json_t *advice_of(json_t *report, const char *kind)
{
    size_t i = 0;
    json_t *advice = NULL;
    json_array_foreach (json_object_get(report, "advice"), i, advice) {
        if (strcmp(test_json_string(advice, "kind"), kind) == 0) {
            return advice;
        }
    }
    return NULL;
}

/* `command` is the one to name, or NULL for none. */
static void expect_promise_kept(void (*draw)(drawing_t *), const char *kind, const char *command)
{
    json_t *slow = advise(capture(draw, false));
    json_t *mended = advise(capture(draw, true));
    json_t *advice = advice_of(slow, kind);
    cr_assert(advice, "no %s", kind);
    cr_assert_not(advice_of(mended, kind));
    int64_t promised = test_json_integer(advice, "saves_cycles");
    int64_t saved = test_json_integer(slow, "cycles") - test_json_integer(mended, "cycles");
    cr_assert_leq(llabs(promised - saved), saved / 50, "promised %ld, saved %ld", promised, saved);
    cr_assert_eq(test_json_integer(advice, "pixels_changed"), 0);
    cr_assert_eq(test_shell("cmp slow.rcpcap.png mended.rcpcap.png").status, 0);
    cr_assert_geq(test_json_integer(slow, "advised.together.saves_cycles"), promised);
    if (command) {
        ASSERT_CONTAINS(test_json_string(advice, "commands.0.name"), command);
    } else {
        cr_assert(json_is_null(test_json(advice, "command_address")));
    }
}

#define PROMISE(draw, kind, command)              \
    Test(advise, draw)                            \
    {                                             \
        expect_promise_kept(draw, kind, command); \
    }

PROMISE(repeated_load, "repeated-load", "LoadBlock")
PROMISE(load_order, "load-order", "TextureRectangle")
PROMISE(load_block, "load-block", "LoadTile")
PROMISE(needless_sync, "needless-sync", "PipeSync")
PROMISE(needless_setting, "needless-setting", "SetPrimColor")
PROMISE(second_cycle, "second-cycle", "SetOtherMode")
PROMISE(image_read, "image-read", "SetOtherMode")
PROMISE(antialias, "antialias", "SetOtherMode")
PROMISE(depth, "depth", "SetOtherMode")
PROMISE(depth_update, "depth-update", "SetOtherMode")
PROMISE(copy_mode, "copy-mode", "TextureRectangle")
PROMISE(covered_clear, "covered-clear", "FillRectangle")
PROMISE(covered_primitive, "covered-primitive", "TextureRectangle")
PROMISE(draw_order, "draw-order", "TextureRectangle")
PROMISE(depth_bank, "depth-bank", "SetDepthImage")
PROMISE(texture_bank, "texture-bank", "SetTextureImage")
PROMISE(fifo_size, "fifo-size", NULL)
PROMISE(off_screen, "off-screen", "ObjRectangle")

Test(advise, a_lean_frame_gets_none)
{
    cr_assert_eq(json_array_size(test_json(advise(capture(repeated_load, true)), "advice")), 0);
    ASSERT_CONTAINS(test_shell("rcpsim advise mended.rcpcap").out, "No change");
}

static void blended_over_a_clear(drawing_t *d)
{
    clear(d, SCREEN, 0xF801F801);
    gDPSetRenderMode(d->gp++, G_RM_XLU_SURF, G_RM_XLU_SURF2);
    gDPSetCombineMode(d->gp++, G_CC_PRIMITIVE, G_CC_PRIMITIVE);
    for (int i = 0; i < 2; i++) {
        gDPSetPrimColor(d->gp++, 0, 0, 0, 255 * i, 255, 128);
        gDPFillRectangle(d->gp++, 0, 0, WIDTH, HEIGHT);
    }
}

Test(advise, what_shows_through_is_not_covered)
{
    cr_assert_eq(json_array_size(test_json(advise(capture(blended_over_a_clear, false)), "advice")),
                 0);
}

Test(advise, any_number_of_threads_gives_the_same)
{
    test_run_t one = test_shell("rcpsim advise --sample tiles-slow --threads 1");
    ASSERT_CONTAINS(one.out, "1. load-order: saves");
    cr_assert_str_eq(one.out, test_shell("rcpsim advise --sample tiles-slow --threads 5").out);
}

Test(advise, a_run_that_fails_gets_its_cause_instead)
{
    test_run_t run = test_shell("rcpsim advise --sample crowd --max-cycles 1000");
    cr_assert_eq(run.status, 1);
    ASSERT_CONTAINS(run.out, "Only a run that finishes");
}
