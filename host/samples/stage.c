#include "host/samples/stage.h"

#include <rcpsim/util/array.h>

#include <assert.h>
#include <stdlib.h>
#include <string.h>

void *stage_keep(stage_t *stage, const void *value, size_t size)
{
    u64 *copy = &stage->pool[stage->pool_used];
    stage->pool_used += (size + sizeof(u64) - 1) / sizeof(u64);
    assert(stage->pool_used <= sizeof stage->pool / sizeof(u64));
    return memcpy(copy, value, size);
}

rcpsim_texture_t *stage_texture(stage_t *stage, const art_picture_t *picture, u8 format, u8 size)
{
    assert(stage->texture_count < COUNT_OF(stage->textures));
    rcpsim_texture_t *texture = &stage->textures[stage->texture_count++];
    art_color_t *pixels = calloc((size_t)picture->width * picture->height, sizeof *pixels);
    if (!pixels) {
        rcpsim_fail(&stage->failure, RCPSIM_ERROR_MEMORY, "out of memory for a sample's pictures");
        return texture;
    }
    picture->paint(pixels);
    rcpsim_texture_from_rgba((const uint8_t *)pixels, picture->width, picture->height, format, size,
                             texture, &stage->failure);
    free(pixels);
    rcpsim_scene_map_texture(stage->scene, texture);
    return texture;
}

const rcpsim_texture_t *stage_lake(stage_t *stage)
{
    if (!stage->lake) {
        stage->lake = stage_texture(stage, &art_lake, G_IM_FMT_RGBA, G_IM_SIZ_16b);
    }
    return stage->lake;
}

const rcpsim_texture_t *stage_balloon(stage_t *stage)
{
    if (!stage->balloon) {
        rcpsim_texture_t *indices = stage_texture(stage, &art_balloon, G_IM_FMT_I, G_IM_SIZ_4b);
        indices->format = G_IM_FMT_CI;
        stage->balloon = indices;
        for (int i = 0; i < ART_PALETTES * ART_PALETTE_COLORS; i++) {
            art_color_t c = art_balloon_color(i / ART_PALETTE_COLORS, i % ART_PALETTE_COLORS);
            stage->palettes[i] = GPACK_RGBA5551(c.r, c.g, c.b, c.a >> 7);
        }
        RCPSIM_SCENE_MAP(stage->scene, stage->palettes);
    }
    return stage->balloon;
}

void stage_begin(stage_t *stage)
{
    gSPSegment(stage->gp++, 0, 0);
    gDPSetColorImage(stage->gp++, G_IM_FMT_RGBA, G_IM_SIZ_16b, STAGE_WIDTH, stage->screen);
    gDPSetScissor(stage->gp++, G_SC_NON_INTERLACE, 0, 0, STAGE_WIDTH, STAGE_HEIGHT);
    gDPSetCombineMode(stage->gp++, G_CC_MODULATERGBA_PRIM, G_CC_MODULATERGBA_PRIM);
    gDPSetOtherMode(stage->gp++, G_TP_NONE | G_TC_FILT | G_CD_DISABLE | G_AD_DISABLE, G_AC_NONE);
}

/* Only a primitive needs waiting for, and nothing has been drawn straight after stage_begin. */
static void sync_after_drawing(stage_t *stage)
{
    if (stage->gp[-1].words.w0 >> 24 != G_RDPSETOTHERMODE) {
        gDPPipeSync(stage->gp++);
    }
}

void stage_copy_mode(stage_t *stage)
{
    sync_after_drawing(stage);
    gDPSetCycleType(stage->gp++, G_CYC_COPY);
    gDPSetRenderMode(stage->gp++, G_RM_NOOP, G_RM_NOOP2);
    gDPSetTextureFilter(stage->gp++, G_TF_POINT);
    gDPSetTextureLUT(stage->gp++, G_TT_NONE);
    gSPObjRenderMode(stage->gp++, 0);
}

void stage_sprite_mode(stage_t *stage, u32 filter, u32 lookup)
{
    sync_after_drawing(stage);
    gDPSetCycleType(stage->gp++, G_CYC_1CYCLE);
    gDPSetRenderMode(stage->gp++, G_RM_XLU_SPRITE, G_RM_XLU_SPRITE2);
    gDPSetTextureFilter(stage->gp++, filter);
    gDPSetTextureLUT(stage->gp++, lookup);
    gDPSetPrimColor(stage->gp++, 0, 0, 255, 255, 255, 255);
    gSPObjRenderMode(stage->gp++, filter == G_TF_BILERP ? G_OBJRM_BILERP : 0);
}

void stage_clear(stage_t *stage)
{
    sync_after_drawing(stage);
    gDPSetCycleType(stage->gp++, G_CYC_FILL);
    gDPSetRenderMode(stage->gp++, G_RM_NOOP, G_RM_NOOP2);
    for (int band = 0; band < 8; band++) {
        if (band > 0) {
            gDPPipeSync(stage->gp++);
        }
        gDPSetFillColor(stage->gp++,
                        0x10001 * GPACK_RGBA5551(24 + 8 * band, 24 + 4 * band, 72 + 8 * band, 1));
        gDPFillRectangle(stage->gp++, 0, 30 * band, STAGE_WIDTH - 1, 30 * band + 29);
    }
}

void stage_load(stage_t *stage, const rcpsim_texture_t *texture)
{
    uObjTxtr load = rcpsim_texture_load(texture, 0);
    gSPObjLoadTxtr(stage->gp++, STAGE_KEEP(stage, load));
}

void stage_draw_lake(stage_t *stage)
{
    uObjBg lake = rcpsim_texture_background(stage_lake(stage), STAGE_WIDTH, STAGE_HEIGHT);
    guS2DInitBg(&lake);
    stage_copy_mode(stage);
    gSPBgRectCopy(stage->gp++, STAGE_KEEP(stage, lake));
}

void stage_load_balloons(stage_t *stage)
{
    stage_sprite_mode(stage, G_TF_BILERP, G_TT_RGBA16);
    stage_load(stage, stage_balloon(stage));
    const uObjTxtr palettes = {.tlut = {.type = G_OBJLT_TLUT,
                                        .image = (const u64 *)stage->palettes,
                                        .phead = GS_PAL_HEAD(0),
                                        .pnum = GS_PAL_NUM(ART_PALETTES * ART_PALETTE_COLORS),
                                        .flag = 1}};
    gSPObjLoadTxtr(stage->gp++, STAGE_KEEP(stage, palettes));
}

static void draw_text(stage_t *stage, int x, int y, int zoom, const char *text)
{
    for (; *text; text++, x += 6 * zoom) {
        int glyph = art_glyph(*text);
        if (glyph >= 0) {
            uObjSprite letter = rcpsim_texture_sprite(stage->font, glyph * ART_GLYPH_SIDE);
            letter.s.imageW = 5 << 5;
            letter.s.imageH = 7 << 5;
            letter.s.scaleW = letter.s.scaleH = 1024 / zoom;
            letter.s.objX = (s16)(4 * x);
            letter.s.objY = (s16)(4 * y);
            gSPObjRectangle(stage->gp++, STAGE_KEEP(stage, letter));
        }
    }
}

void stage_caption(stage_t *stage, int x, int y, int zoom, const char *text)
{
    if (!stage->font) {
        stage->font = stage_texture(stage, &art_font, G_IM_FMT_I, G_IM_SIZ_8b);
    }
    stage_sprite_mode(stage, G_TF_POINT, G_TT_NONE);
    stage_load(stage, stage->font);
    x -= 3 * zoom * (int)strlen(text);
    gDPSetPrimColor(stage->gp++, 0, 0, 16, 8, 40, 200);
    draw_text(stage, x + 1, y + 1, zoom, text);
    gDPSetPrimColor(stage->gp++, 0, 0, 255, 240, 210, 255);
    draw_text(stage, x, y, zoom, text);
}

uObjSprite *stage_sprite(stage_t *stage, const rcpsim_texture_t *texture, int x, int y, int percent)
{
    uObjSprite sprite = rcpsim_texture_sprite(texture, 0);
    sprite.s.scaleW = sprite.s.scaleH = 1024 * STAGE_FULL_SIZE / percent;
    sprite.s.objX = (s16)(4 * x - 2 * (int)texture->width * percent / STAGE_FULL_SIZE);
    sprite.s.objY = (s16)(4 * y - 2 * (int)texture->height * percent / STAGE_FULL_SIZE);
    return STAGE_KEEP(stage, sprite);
}

uObjMtx *stage_turn(stage_t *stage, int x, int y, int degrees)
{
    s32 sine = art_sine(degrees), cosine = art_sine(degrees + 90);
    const uObjMtx matrix = {{cosine, -sine, sine, cosine, (s16)(4 * x), (s16)(4 * y), 1024, 1024}};
    return STAGE_KEEP(stage, matrix);
}
