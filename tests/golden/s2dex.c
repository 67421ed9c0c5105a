/* Seeded S2DEX frames. A faster microcode may change their cycles, but never their pictures. */
#include "tests/golden/golden.h"
#include "tests/support/support.h"

#include <rcpsim/dlist.h>
#include <rcpsim/texture.h>
#include <rcpsim/util/array.h>

#include <criterion/criterion.h>

enum { WIDTH = 128, HEIGHT = 96, FRAMES = 14, OBJECTS = 8, ONE = 1024 };
enum { SCREEN_SEGMENT = 3, TEXEL_SEGMENT = 6, LIST_SEGMENT = 9, MATRIX_SEGMENT = 15 };

/* One frame's list and all that it points to. No expression draws two random numbers, since C
 * leaves their order open. */
typedef struct {
    rcpsim_console_t *console;
    rcpsim_scene_t *scene;
    const char *ucode;
    uint64_t random;
    uint32_t number, screen;
    rcpsim_texture_t texture;
    Gfx list[512], *gp, called[OBJECTS][8];
    uObjTxSprite objects[OBJECTS];
    uObjMtx matrices[OBJECTS];
    uObjSubMtx sub_matrices[OBJECTS];
    uObjTxtr palette;
    uObjBg background;
} s2dex_frame_t;

static const struct {
    u8 format, size;
} formats[] = {{G_IM_FMT_RGBA, G_IM_SIZ_16b}, {G_IM_FMT_CI, G_IM_SIZ_8b},
               {G_IM_FMT_CI, G_IM_SIZ_4b},    {G_IM_FMT_IA, G_IM_SIZ_8b},
               {G_IM_FMT_I, G_IM_SIZ_4b},     {G_IM_FMT_IA, G_IM_SIZ_16b},
               {G_IM_FMT_RGBA, G_IM_SIZ_32b}};
enum { COPYABLE_FORMATS = 3 };

static int between(s2dex_frame_t *frame, int least, int most)
{
    return least + (int)(test_random(&frame->random) % (uint32_t)(most - least + 1));
}

static void begin(s2dex_frame_t *frame, u32 cycle_type)
{
    bool copy = cycle_type == G_CYC_COPY, filtered = !copy && frame->number / 2 % 2;
    gDPPipeSync(frame->gp++);
    gSPSegment(frame->gp++, SCREEN_SEGMENT, frame->screen);
    gDPSetColorImage(frame->gp++, G_IM_FMT_RGBA, G_IM_SIZ_16b, WIDTH, SCREEN_SEGMENT << 24);
    gDPSetScissor(frame->gp++, G_SC_NON_INTERLACE, frame->number % 3 * 6, frame->number % 4 * 3,
                  WIDTH - frame->number % 5 * 4, HEIGHT - frame->number % 3 * 5);
    gDPSetOtherMode(frame->gp++, G_TC_FILT | G_CD_DISABLE | G_AD_DISABLE, 0);
    gDPSetCycleType(frame->gp++, cycle_type);
    gDPSetTextureFilter(frame->gp++, filtered ? G_TF_BILERP : G_TF_POINT);
    gDPSetTextureLUT(frame->gp++, frame->texture.colors ? G_TT_RGBA16 : G_TT_NONE);
    if (!copy) {
        gDPSetRenderMode(frame->gp++, G_RM_XLU_SPRITE, G_RM_XLU_SPRITE2);
    }
    gDPSetCombineMode(frame->gp++, G_CC_DECALRGBA, G_CC_DECALRGBA);
    gSPObjRenderMode(frame->gp++, filtered ? G_OBJRM_BILERP : 0);
    if (frame->texture.colors) {
        frame->palette = rcpsim_texture_palette_load(&frame->texture, 0);
        gSPObjLoadTxtr(frame->gp++, &frame->palette);
    }
}

/* Makes a texture of sixteen colours in no pattern, and sets the modes to draw it. */
static void begin_with_texture(s2dex_frame_t *frame, u32 cycle_type, int width, int height)
{
    static uint8_t rgba[2 * WIDTH * 2 * HEIGHT][4];
    uint32_t colors[16];
    for (size_t i = 0; i < COUNT_OF(colors); i++) {
        colors[i] = test_random(&frame->random) | (i ? 0x80 : 0);
    }
    for (int i = 0; i < width * height; i++) {
        uint32_t color = colors[between(frame, 0, 15)];
        for (int channel = 0; channel < 4; channel++) {
            rgba[i][channel] = (uint8_t)(color >> (24 - 8 * channel));
        }
    }
    size_t which =
        frame->number % (cycle_type == G_CYC_COPY ? COPYABLE_FORMATS : COUNT_OF(formats));
    ASSERT_OK(rcpsim_texture_from_rgba(*rgba, width, height, formats[which].format,
                                       formats[which].size, &frame->texture, &error));
    rcpsim_scene_map_texture(frame->scene, &frame->texture);
    begin(frame, cycle_type);
}

static void begin_background(s2dex_frame_t *frame, u32 cycle_type)
{
    int width = frame->number % 2 ? 128 : 16 * between(frame, 7, 12);
    int height = between(frame, 80, 140);
    begin_with_texture(frame, cycle_type, width, height);
    frame->background = rcpsim_texture_background(&frame->texture, 96, 72);
    uObjBg_t *background = &frame->background.b;
    background->imageLoad = frame->number % 2 ? G_BGLT_LOADBLOCK : G_BGLT_LOADTILE;
    background->imageX = between(frame, 0, 32 * width - 1);
    background->imageY = 32 * between(frame, 0, height - 1);
    background->frameX = 4 * between(frame, -20, 50);
    background->frameY = 4 * between(frame, -20, 40);
    background->imageFlip = between(frame, 0, 2) ? 0 : G_BG_FLAG_FLIPS;
}

static void copied_background(s2dex_frame_t *frame)
{
    begin_background(frame, G_CYC_COPY);
    guS2DInitBg(&frame->background);
    gSPBgRectCopy(frame->gp++, &frame->background);
}

static void scaled_background(s2dex_frame_t *frame)
{
    begin_background(frame, G_CYC_1CYCLE);
    frame->background.s.scaleW = between(frame, ONE / 3, 3 * ONE / 2);
    frame->background.s.scaleH = between(frame, ONE / 3, 3 * ONE / 2);
    frame->background.s.imageYorig = 32 * between(frame, 0, 40);
    gSPBgRect1Cyc(frame->gp++, &frame->background);
}

static void begin_objects(s2dex_frame_t *frame, u32 cycle_type)
{
    int width = 16 * between(frame, 1, 2);
    begin_with_texture(frame, cycle_type, width, between(frame, 9, 24));
    bool copy = cycle_type == G_CYC_COPY;
    for (int i = 0; i < OBJECTS; i++) {
        u16 tmem = between(frame, 0, 63);
        uObjTxtr *load = &frame->objects[i].txtr;
        *load = rcpsim_texture_load(&frame->texture, tmem);
        if (i % 2) {
            load->tile.type = G_OBJLT_TXTRTILE;
            load->tile.twidth = GS_TT_TWIDTH(width, frame->texture.size);
            load->tile.theight = GS_TT_THEIGHT(frame->texture.height, frame->texture.size);
        }
        frame->objects[i].sprite = rcpsim_texture_sprite(&frame->texture, tmem);
        uObjSprite_t *sprite = &frame->objects[i].sprite.s;
        sprite->objX = (s16)between(frame, -60, 4 * WIDTH - 40);
        sprite->objY = (s16)between(frame, -40, 4 * HEIGHT - 40);
        sprite->scaleW = copy ? ONE : between(frame, ONE / 2, 2 * ONE);
        sprite->scaleH = between(frame, ONE / 2, 2 * ONE);
        sprite->imageFlags =
            between(frame, 0, 0xFF) & (G_OBJ_FLAG_FLIPT | !copy * G_OBJ_FLAG_FLIPS);
    }
}

static void vary_render_mode(s2dex_frame_t *frame)
{
    int mode = between(frame, 0, 0xFF) & (G_OBJRM_NOTXCLAMP | G_OBJRM_BILERP | G_OBJRM_WIDEN);
    mode |= between(frame, 0, 2) * G_OBJRM_SHRINKSIZE_1;
    gSPObjRenderMode(frame->gp++, mode);
}

static void draw_rectangles(s2dex_frame_t *frame, u32 cycle_type)
{
    begin_objects(frame, cycle_type);
    for (int i = 0; i < OBJECTS; i += 2) {
        if (cycle_type != G_CYC_COPY) {
            vary_render_mode(frame);
        }
        gSPObjLoadTxRect(frame->gp++, &frame->objects[i]);
        gSPObjLoadTxtr(frame->gp++, &frame->objects[i + 1].txtr);
        gSPObjRectangle(frame->gp++, &frame->objects[i + 1].sprite);
    }
}

static void rectangles(s2dex_frame_t *frame)
{
    draw_rectangles(frame, G_CYC_1CYCLE);
}

static void copied_rectangles(s2dex_frame_t *frame)
{
    draw_rectangles(frame, G_CYC_COPY);
}

static void relative_rectangles(s2dex_frame_t *frame)
{
    begin_objects(frame, G_CYC_1CYCLE);
    for (int i = 0; i < OBJECTS; i += 2) {
        uObjSubMtx_t *matrix = &frame->sub_matrices[i].m;
        matrix->X = (s16)between(frame, -60, 60);
        matrix->Y = (s16)between(frame, -60, 60);
        matrix->BaseScaleX = between(frame, 3 * ONE / 4, 2 * ONE);
        matrix->BaseScaleY = between(frame, 3 * ONE / 4, 2 * ONE);
        vary_render_mode(frame);
        gSPObjSubMatrix(frame->gp++, &frame->sub_matrices[i]);
        gSPObjLoadTxRectR(frame->gp++, &frame->objects[i]);
        gSPObjLoadTxtr(frame->gp++, &frame->objects[i + 1].txtr);
        gSPObjRectangleR(frame->gp++, &frame->objects[i + 1].sprite);
    }
}

static void sprites(s2dex_frame_t *frame)
{
    begin_objects(frame, G_CYC_1CYCLE);
    for (int i = 0; i < OBJECTS; i++) {
        uObjSprite_t *sprite = &frame->objects[i].sprite.s;
        uObjMtx_t *matrix = &frame->matrices[i].m;
        *matrix = (uObjMtx_t){0, 0, 0, 0, sprite->objX, sprite->objY, ONE, ONE};
        s32 *terms[] = {&matrix->A, &matrix->D, &matrix->B, &matrix->C};
        for (int term = 0; term < (i < 2 ? 2 : 4); term++) {
            *terms[term] = between(frame, -0x18000, 0x18000);
        }
        sprite->objX = (s16)between(frame, -64, 0);
        sprite->objY = (s16)between(frame, -64, 0);
        vary_render_mode(frame);
        gSPObjMatrix(frame->gp++, &frame->matrices[i]);
        if (i % 4 < 2) {
            gSPObjLoadTxSprite(frame->gp++, &frame->objects[i]);
        } else {
            gSPObjLoadTxtr(frame->gp++, &frame->objects[i].txtr);
            gSPObjSprite(frame->gp++, &frame->objects[i].sprite);
        }
    }
}

/* Loads, calls and branches that the status words decide. */
static void conditions(s2dex_frame_t *frame)
{
    begin_objects(frame, G_CYC_1CYCLE);
    for (int i = 0; i < OBJECTS; i++) {
        uObjTxtrBlock_t *load = &frame->objects[i].txtr.block;
        load->sid = 4 * between(frame, 0, 3);
        load->mask = between(frame, 1, 3);
        load->flag = between(frame, 0, 3) & load->mask;
        u32 status = between(frame, 0, 3), sid = 4 * between(frame, 0, 3);
        Gfx *gp = frame->called[i];
        gSPObjLoadTxRect(gp++, &frame->objects[i]);
        if (i + 1 < OBJECTS) {
            gSPSelectBranchDL(gp++, frame->called[i + 1], sid, status, 3);
        }
        gSPSetStatus(gp++, load->sid, status);
        if (i % 3 == 0) {
            gSPBranchList(gp++, frame->called[i + 1]);
        }
        gSPEndDisplayList(gp++);
        if (i % 2) {
            gSPSelectDL(frame->gp++, frame->called[i], sid, status & 1, 1);
        } else {
            gSPDisplayList(frame->gp++, frame->called[i]);
        }
    }
}

static void segmented(s2dex_frame_t *frame)
{
    begin_objects(frame, G_CYC_1CYCLE);
    static const u16 matrix[] = {0, 0, 0, 0, 40, 24, ONE, 3 * ONE / 2};
    gSPSegment(frame->gp++, TEXEL_SEGMENT,
               rcpsim_scene_address(frame->scene, frame->texture.texels));
    gSPSegment(frame->gp++, MATRIX_SEGMENT, RCPSIM_SCENE_MAP(frame->scene, matrix));
    for (int i = 0; i < OBJECTS; i++) {
        frame->objects[i].txtr.block.image = (const u64 *)0x06000000; /* in TEXEL_SEGMENT */
        const Gfx list[] = {gsSPObjSubMatrix(MATRIX_SEGMENT << 24 | 8),
                            gsSPObjLoadTxRectR(&frame->objects[i]), gsSPEndDisplayList()};
        uint32_t kept = rcpsim_scene_keep(frame->scene, list);
        gSPSegment(frame->gp++, LIST_SEGMENT, kept - 8 * i);
        gSPDisplayList(frame->gp++, LIST_SEGMENT << 24 | 8 * i);
    }
}

static void passed_on(s2dex_frame_t *frame)
{
    begin_with_texture(frame, G_CYC_1CYCLE, 32, 16);
    const rcpsim_texture_t *texture = &frame->texture;
    int x = between(frame, 0, 200), y = between(frame, 0, 150), step = between(frame, 300, 2000);
    u32 color = test_random(&frame->random);
    const Gfx list[] = {
        gsSPNoOp(),
        gsDPNoOpTag(color),
        gsDPSetDepthImage(SCREEN_SEGMENT << 24),
        gsDPSetPrimDepth(step, 1),
        gsDPSetKeyR(x, y, step),
        gsDPSetKeyGB(x, y, step, y, x, step),
        gsDPSetConvert(175, -43, -89, 222, x, y),
        gsDPSetPrimColor(0, 0, x, y, 200, 255),
        gsDPSetEnvColor(y, 90, x, 255),
        gsDPSetFogColor(1, 2, 3, 4),
        gsDPSetBlendColor(4, 3, 2, 1),
        gsDPSetCombineLERP(PRIMITIVE, ENVIRONMENT, TEXEL0, ENVIRONMENT, 0, 0, 0, TEXEL0, PRIMITIVE,
                           ENVIRONMENT, TEXEL0, ENVIRONMENT, 0, 0, 0, TEXEL0),
        gsDPLoadTextureBlock(texture->texels, texture->format, texture->size, 32, 16, 0, 0, 0, 5, 4,
                             0, 0),
        gsSPTextureRectangle(x, y, x + 200, y + 150, 0, x, y, step, ONE),
        gsDPPipeSync(),
        gsDPLoadTLUT_pal16(0, texture->texels),
        gsDPTileSync(),
        gsDPLoadTextureTile(texture->texels, texture->format, texture->size, 32, 16, 16, 2, 31, 9,
                            0, 0, 0, 4, 3, 0, 0),
        gsSPTextureRectangleFlip(y, x, y + 300, x + 90, 0, y, x, ONE, step),
        gsDPPipeSync(),
        gsDPSetCycleType(G_CYC_FILL),
        gsDPSetRenderMode(G_RM_NOOP, G_RM_NOOP2),
        gsDPSetFillColor(color),
        gsDPFillRectangle(y / 2, x / 4, y / 2 + 20, x / 4 + 15),
    };
    memcpy(frame->gp, list, sizeof list);
    frame->gp += COUNT_OF(list);
}

static void swapped(s2dex_frame_t *frame)
{
    rectangles(frame);
    rcpsim_ucode_t *ucode;
    rcpsim_placement_t second;
    ASSERT_OK(rcpsim_ucode_open(frame->ucode, &ucode, &error));
    ASSERT_OK(rcpsim_ucode_place(ucode, frame->console, rcpsim_scene_alloc(frame->scene, 0x8000),
                                 &second, &error));
    rcpsim_ucode_close(ucode);
    gDPPipeSync(frame->gp++);
    gSPLoadUcode(frame->gp++, second.text, second.data);
    begin(frame, G_CYC_1CYCLE);
    gSPObjLoadTxRect(frame->gp++, &frame->objects[0]);
}

#define KIND(write)   \
    {                 \
#write, write \
    }
static const struct {
    const char *name;
    void (*write)(s2dex_frame_t *frame);
} kinds[] = {KIND(copied_background),   KIND(scaled_background),
             KIND(rectangles),          KIND(copied_rectangles),
             KIND(relative_rectangles), KIND(sprites),
             KIND(conditions),          KIND(segmented),
             KIND(passed_on),           KIND(swapped)};

static void note_opcode(void *seen, rcpsim_console_t *console, const rcpsim_event_t *event)
{
    (void)console;
    ((bool *)seen)[event->list_command->words[0] >> 24] = true;
}

/* Every third frame is asked to yield, which must not change its picture. */
static void run(s2dex_frame_t *frame, rcpsim_report_t *report)
{
    rcpsim_task_t task;
    ASSERT_OK(rcpsim_scene_task(frame->scene, frame->list, &task, &error));
    ASSERT_OK(rcpsim_task_start(frame->console, &task, &error));
    if (frame->number % 3 == 1) {
        rcpsim_console_run(frame->console, between(frame, 1500, 4000));
        rcpsim_task_request_yield(frame->console);
        rcpsim_console_run_rsp(frame->console, RCPSIM_CLOCK_HZ);
        if (rcpsim_task_yielded(frame->console, &task)) {
            ASSERT_OK(rcpsim_task_start(frame->console, &task, &error));
        }
    }
    rcpsim_console_run(frame->console, RCPSIM_CLOCK_HZ);
    rcpsim_console_report(frame->console, report);
}

/* Returns the picture's hash. */
static uint32_t draw(s2dex_frame_t *frame, size_t kind, bool seen[256], rcpsim_report_t *report)
{
    rcpsim_tracker_t *tracker;
    ASSERT_OK(rcpsim_console_open(NULL, &frame->console, &error));
    ASSERT_OK(rcpsim_tracker_open(frame->console, NULL, NULL, &tracker, &error));
    ASSERT_OK(rcpsim_console_observe(frame->console, RCPSIM_EVENT_BIT(RCPSIM_EVENT_LIST_COMMAND),
                                     note_opcode, seen, &error));
    ASSERT_OK(rcpsim_scene_open(frame->console, &frame->scene, &error));
    ASSERT_OK(rcpsim_scene_set_ucode(frame->scene, frame->ucode, &error));
    ASSERT_OK(rcpsim_scene_set_fifo(frame->scene, frame->number % 3 ? 0x4000 : 0x800, &error));
    static const u16 blank[WIDTH * HEIGHT];
    frame->screen = rcpsim_scene_alloc(frame->scene, sizeof blank);
    frame->gp = frame->list;
    kinds[kind].write(frame);
    gDPFullSync(frame->gp++);
    gSPEndDisplayList(frame->gp++);
    run(frame, report);
    uint32_t hash =
        golden_hash(0, rcpsim_console_rdram(frame->console) + frame->screen, sizeof blank);
    cr_assert(report->status == RCPSIM_DONE && hash != golden_hash(0, blank, sizeof blank),
              "%s %u under %s: %s", kinds[kind].name, frame->number, frame->ucode,
              rcpsim_status_name(report->status));
    rcpsim_texture_free(&frame->texture);
    rcpsim_scene_close(frame->scene);
    rcpsim_tracker_close(tracker);
    rcpsim_console_close(frame->console);
    return hash;
}

static golden_t draw_all(const char *ucode, bool seen[256])
{
    golden_t hashes = {0}, cycles = {0};
    for (size_t kind = 0; kind < COUNT_OF(kinds); kind++) {
        uint32_t hash = 0;
        uintmax_t rsp = 0, rdp = 0;
        for (uint32_t number = 0; number < FRAMES; number++) {
            s2dex_frame_t frame = {.ucode = ucode, .number = number, .random = kind << 8 | number};
            rcpsim_report_t report;
            uint32_t picture = draw(&frame, kind, seen, &report);
            hash = golden_hash(hash, &picture, sizeof picture);
            rsp += report.rsp.cycles;
            rdp += report.rdp.cycles;
        }
        golden_add(&hashes, "%-20s %08x", kinds[kind].name, hash);
        golden_add(&cycles, "%-20s rsp %7ju  rdp %7ju", kinds[kind].name, rsp, rdp);
    }
    golden_expect(&hashes, "s2dex-hashes.txt");
    return cycles;
}

Test(golden, s2dex_frames_use_every_command_and_give_their_pictures_and_cycles)
{
    bool seen[256] = {0};
    golden_t cycles = draw_all("s2dex", seen);
    golden_expect(&cycles, "s2dex-cycles.txt");
    for (uint32_t opcode = 0; opcode < COUNT_OF(seen); opcode++) {
        const char *name = rcpsim_list_command_name(RCPSIM_FAMILY_S2DEX, opcode << 24);
        cr_expect(seen[opcode] || !name, "no frame runs %s (%02x)", name, opcode);
    }
}

Test(golden, the_debug_build_accepts_them_and_draws_the_same)
{
    draw_all("s2dex-debug", (bool[256]){0});
}
