#include "tests/golden/s2dex.h"

#include <rcpsim/ucode.h>
#include <rcpsim/util/array.h>

#include <criterion/criterion.h>
#include <string.h>

enum { SCREEN_SEGMENT = 3, TEXEL_SEGMENT = 6, LIST_SEGMENT = 9, MATRIX_SEGMENT = 15 };

static const struct {
    u8 format, size;
} formats[] = {{G_IM_FMT_RGBA, G_IM_SIZ_16b}, {G_IM_FMT_CI, G_IM_SIZ_8b},
               {G_IM_FMT_CI, G_IM_SIZ_4b},    {G_IM_FMT_IA, G_IM_SIZ_8b},
               {G_IM_FMT_I, G_IM_SIZ_4b},     {G_IM_FMT_IA, G_IM_SIZ_16b},
               {G_IM_FMT_RGBA, G_IM_SIZ_32b}};
enum { COPYABLE_FORMATS = 3 };

int s2dex_between(s2dex_frame_t *frame, int least, int most)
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
        uint32_t color = colors[s2dex_between(frame, 0, 15)];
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
    int width = frame->number % 2 ? 128 : 16 * s2dex_between(frame, 7, 12);
    int height = s2dex_between(frame, 80, 140);
    begin_with_texture(frame, cycle_type, width, height);
    frame->background = rcpsim_texture_background(&frame->texture, 96, 72);
    uObjBg_t *background = &frame->background.b;
    background->imageLoad = frame->number % 2 ? G_BGLT_LOADBLOCK : G_BGLT_LOADTILE;
    background->imageX = s2dex_between(frame, 0, 32 * width - 1);
    background->imageY = 32 * s2dex_between(frame, 0, height - 1);
    background->frameX = 4 * s2dex_between(frame, -20, 50);
    background->frameY = 4 * s2dex_between(frame, -20, 40);
    background->imageFlip = s2dex_between(frame, 0, 2) ? 0 : G_BG_FLAG_FLIPS;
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
    frame->background.s.scaleW = s2dex_between(frame, ONE / 3, 3 * ONE / 2);
    frame->background.s.scaleH = s2dex_between(frame, ONE / 3, 3 * ONE / 2);
    frame->background.s.imageYorig = 32 * s2dex_between(frame, 0, 40);
    gSPBgRect1Cyc(frame->gp++, &frame->background);
}

static void begin_objects(s2dex_frame_t *frame, u32 cycle_type)
{
    int width = 16 * s2dex_between(frame, 1, 2);
    begin_with_texture(frame, cycle_type, width, s2dex_between(frame, 9, 24));
    bool copy = cycle_type == G_CYC_COPY;
    for (int i = 0; i < OBJECTS; i++) {
        u16 tmem = s2dex_between(frame, 0, 63);
        uObjTxtr *load = &frame->objects[i].txtr;
        *load = rcpsim_texture_load(&frame->texture, tmem);
        if (i % 2) {
            load->tile.type = G_OBJLT_TXTRTILE;
            load->tile.twidth = GS_TT_TWIDTH(width, frame->texture.size);
            load->tile.theight = GS_TT_THEIGHT(frame->texture.height, frame->texture.size);
        }
        frame->objects[i].sprite = rcpsim_texture_sprite(&frame->texture, tmem);
        uObjSprite_t *sprite = &frame->objects[i].sprite.s;
        sprite->objX = (s16)s2dex_between(frame, -60, 4 * WIDTH - 40);
        sprite->objY = (s16)s2dex_between(frame, -40, 4 * HEIGHT - 40);
        sprite->scaleW = copy ? ONE : s2dex_between(frame, ONE / 2, 2 * ONE);
        sprite->scaleH = s2dex_between(frame, ONE / 2, 2 * ONE);
        sprite->imageFlags =
            s2dex_between(frame, 0, 0xFF) & (G_OBJ_FLAG_FLIPT | !copy * G_OBJ_FLAG_FLIPS);
    }
}

static void vary_render_mode(s2dex_frame_t *frame)
{
    int mode = s2dex_between(frame, 0, 0xFF) & (G_OBJRM_NOTXCLAMP | G_OBJRM_BILERP | G_OBJRM_WIDEN);
    mode |= s2dex_between(frame, 0, 2) * G_OBJRM_SHRINKSIZE_1;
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
        matrix->X = (s16)s2dex_between(frame, -60, 60);
        matrix->Y = (s16)s2dex_between(frame, -60, 60);
        matrix->BaseScaleX = s2dex_between(frame, 3 * ONE / 4, 2 * ONE);
        matrix->BaseScaleY = s2dex_between(frame, 3 * ONE / 4, 2 * ONE);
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
            *terms[term] = s2dex_between(frame, -0x18000, 0x18000);
        }
        sprite->objX = (s16)s2dex_between(frame, -64, 0);
        sprite->objY = (s16)s2dex_between(frame, -64, 0);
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
        load->sid = 4 * s2dex_between(frame, 0, 3);
        load->mask = s2dex_between(frame, 1, 3);
        load->flag = s2dex_between(frame, 0, 3) & load->mask;
        u32 status = s2dex_between(frame, 0, 3), sid = 4 * s2dex_between(frame, 0, 3);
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
    int x = s2dex_between(frame, 0, 200), y = s2dex_between(frame, 0, 150),
        step = s2dex_between(frame, 300, 2000);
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

/* Several at once, small or odd in every way that the strips care about. */
static void odd_backgrounds(s2dex_frame_t *frame, u32 cycle_type)
{
    int width = 64 << frame->number % 3, height = s2dex_between(frame, 3, 90);
    begin_with_texture(frame, cycle_type, width, height);
    uint32_t texels = rcpsim_scene_address(frame->scene, frame->texture.texels);
    gSPSegment(frame->gp++, TEXEL_SEGMENT, 0x80000000 + texels - 0x100);
    for (int i = 0; i < OBJECTS; i++) {
        int shown = s2dex_between(frame, 1, width - 16);
        uObjBg *both = &frame->backgrounds[i];
        *both =
            rcpsim_texture_background(&frame->texture, shown, s2dex_between(frame, 1, height - 1));
        uObjScaleBg_t *bg = &both->s;
        bg->imagePtr = (const u64 *)0x06000100; /* in TEXEL_SEGMENT */
        bg->imageLoad = i % 2 ? G_BGLT_LOADBLOCK : G_BGLT_LOADTILE;
        bg->imageX = i % 3 ? s2dex_between(frame, 0, 32 * width - 1) : 0;
        bg->imageY = i % 4 ? 32 * s2dex_between(frame, 0, height - 1) : 0;
        bg->frameX = (s16)s2dex_between(frame, -4 * shown, 4 * WIDTH);
        bg->frameY = (s16)s2dex_between(frame, -100, 4 * HEIGHT - 40);
        bg->imageFlip = s2dex_between(frame, 0, 1);
        if (cycle_type == G_CYC_COPY) {
            guS2DInitBg(both);
            gSPBgRectCopy(frame->gp++, both);
            continue;
        }
        bg->scaleW = s2dex_between(frame, ONE / 4, 2 * ONE);
        bg->scaleH = s2dex_between(frame, ONE / 4, i % 4 ? 2 * ONE : 12 * ONE);
        bg->imageYorig = 32 * s2dex_between(frame, -300, 300);
        gDPSetScissorFrac(frame->gp++, G_SC_NON_INTERLACE, i, 4 * i, 4 * WIDTH - i,
                          4 * HEIGHT - 4 * i);
        gSPBgRect1Cyc(frame->gp++, both);
    }
}

static void odd_copied(s2dex_frame_t *frame)
{
    odd_backgrounds(frame, G_CYC_COPY);
}

static void odd_scaled(s2dex_frame_t *frame)
{
    odd_backgrounds(frame, G_CYC_1CYCLE);
}

/* A long run of objects that mostly share their tile, with rectangles of the list's own that show
 * what the two tiles hold. */
static void repeated_objects(s2dex_frame_t *frame)
{
    bool copy = frame->number % 4 == 0;
    begin_objects(frame, copy ? G_CYC_COPY : G_CYC_1CYCLE);
    uObjTxSprite *objects = frame->objects;
    for (int i = 0; i < OBJECTS; i++) {
        uObjSprite_t *sprite = &objects[i].sprite.s;
        objects[i].txtr = objects[0].txtr;
        sprite->imageAdrs = objects[0].sprite.s.imageAdrs;
        sprite->imageFlags |= s2dex_between(frame, 0, 1) * G_OBJ_FLAG_FLIPS;
        sprite->imageW -= (i == 1) * 32 * 5;
        sprite->imageH -= (i == 2) * 32 * 3;
    }
    objects[3].sprite.s.objX = (s16)(3 - objects[3].sprite.s.imageW / 8);
    objects[4].sprite.s.objY = 4 * HEIGHT + 20;
    for (int i = 0; i < 6 * OBJECTS; i++) {
        const uObjTxSprite *object = &objects[i ? s2dex_between(frame, 0, OBJECTS - 1) : 0];
        int x = s2dex_between(frame, 0, 4 * WIDTH) & ~3,
            choice = i ? s2dex_between(frame, 0, 11) : 0;
        if (choice == 0) {
            gSPObjLoadTxRect(frame->gp++, object);
        } else if (choice == 1 && i > 2 * OBJECTS) {
            gSPTextureRectangle(frame->gp++, x, 8 * i, x + 28, 8 * i + 28, x / 4 & 2, 0, 0,
                                copy ? 4 * ONE : ONE, ONE);
        } else if (choice == 2 && !copy) {
            vary_render_mode(frame);
        } else if (choice < 6 && !copy) {
            gSPObjSprite(frame->gp++, &object->sprite);
        } else {
            gSPObjRectangle(frame->gp++, &object->sprite);
        }
    }
}

/* Huge, flat and distant ones, which take the other ways through the triangles' arithmetic. */
static void odd_sprites(s2dex_frame_t *frame)
{
    begin_objects(frame, G_CYC_1CYCLE);
    for (int i = 0; i < OBJECTS; i++) {
        uObjMtx_t *matrix = &frame->matrices[i].m;
        *matrix = (uObjMtx_t){.BaseScaleX = ONE, .BaseScaleY = ONE};
        int across = i < 2 ? 0xC0000 : 0x28000, down = i < 2 ? across : 0x20000 >> i % 4 * 2;
        matrix->A = s2dex_between(frame, -across, across);
        matrix->B = s2dex_between(frame, -across, across);
        matrix->C = s2dex_between(frame, -down, down);
        matrix->D = s2dex_between(frame, -down, down);
        matrix->X = (s16)s2dex_between(frame, -100, 4 * WIDTH + 100);
        matrix->Y = (s16)s2dex_between(frame, -60, 4 * HEIGHT + 60);
        frame->objects[i].sprite.s.objX = frame->objects[i].sprite.s.objY = -30;
        vary_render_mode(frame);
        gSPObjMatrix(frame->gp++, &frame->matrices[i]);
        gSPObjLoadTxSprite(frame->gp++, &frame->objects[i]);
    }
}

const s2dex_kind_t s2dex_kinds[] = {
    {"copied_background", copied_background},
    {"scaled_background", scaled_background},
    {"rectangles", rectangles},
    {"copied_rectangles", copied_rectangles},
    {"relative_rectangles", relative_rectangles},
    {"sprites", sprites},
    {"conditions", conditions},
    {"segmented", segmented},
    {"passed_on", passed_on},
    {"swapped", swapped},
    {"odd_copied", odd_copied},
    {"odd_scaled", odd_scaled},
    {"repeated_objects", repeated_objects},
    {"odd_sprites", odd_sprites},
    {0},
};
