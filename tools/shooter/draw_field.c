/* The playing field as a display list. */
#include "shooter/canvas.h"

#include <math.h>

enum { UNIT_SCALE = 1024 };

/* The texture cache. TMEM's lower half is four slots, and each has a status word that names the
 * sprite in it, so the microcode skips the load of one that is already there. Enemies share a slot.
 */
static uObjTxtr cached_load(const art_t *art, sprite_t sprite)
{
    static const u8 slots[SPRITE_COUNT] = {[SPRITE_SHIP] = 1,
                                           [SPRITE_MEDAL] = 1,
                                           [SPRITE_BOLT] = 2,
                                           [SPRITE_BLAST] = 2,
                                           [SPRITE_SHOT] = 3};
    uObjTxtr load = rcpsim_texture_load(&art->sprites[sprite], slots[sprite] * SPRITE_MOST_WORDS);
    load.block.sid = 4 * slots[sprite];
    load.block.flag = 1 + sprite;
    load.block.mask = ~0u;
    return load;
}

/* Centred on (x, y), and stretched. */
static uObjTxSprite *object(game_canvas_t *canvas, sprite_t sprite, palette_t palette, float x,
                            float y, float wide, float tall)
{
    const rcpsim_texture_t *texture = &canvas->art->sprites[sprite];
    uObjTxSprite *both = canvas->next_object++;
    both->txtr = cached_load(canvas->art, sprite);
    both->sprite = rcpsim_texture_sprite(texture, both->txtr.block.tmem);
    uObjSprite_t *s = &both->sprite.s;
    s->objX = (s16)(4 * x - 2 * wide * (float)texture->width);
    s->objY = (s16)(4 * y - 2 * tall * (float)texture->height);
    s->scaleW = (u16)(UNIT_SCALE / wide);
    s->scaleH = (u16)(UNIT_SCALE / tall);
    s->imagePal = palette;
    return both;
}

static void draw_turned(game_canvas_t *canvas, sprite_t sprite, palette_t palette,
                        const body_t *body, float angle, float size)
{
    s32 sine = (s32)(65536 * sinf(angle)), cosine = (s32)(65536 * cosf(angle));
    uObjMtx *matrix = canvas->next_matrix++;
    matrix->m =
        (uObjMtx_t){cosine,     -sine,     sine, cosine, (s16)(4 * body->x), (s16)(4 * body->y),
                    UNIT_SCALE, UNIT_SCALE};
    const uObjTxSprite *both = object(canvas, sprite, palette, 0, 0, size, size);
    gSPObjMatrix(canvas->gp++, matrix);
    gSPObjLoadTxSprite(canvas->gp++, both);
}

static void draw_upright(game_canvas_t *canvas, sprite_t sprite, palette_t palette, float x,
                         float y, float wide, float tall)
{
    const uObjTxSprite *both = object(canvas, sprite, palette, x, y, wide, tall);
    gSPObjLoadTxRect(canvas->gp++, both);
}

static void draw_space(game_canvas_t *canvas, uint32_t ticks)
{
    static const Gfx haze_modes[] = {
        gsDPPipeSync(),
        gsDPSetOtherMode(G_CYC_1CYCLE | G_TF_BILERP | G_TC_FILT | G_CD_BAYER | G_AD_DISABLE,
                         G_RM_XLU_SPRITE | G_RM_XLU_SPRITE2),
        gsDPSetCombineLERP(0, 0, 0, PRIMITIVE, TEXEL0, 0, PRIMITIVE, 0, 0, 0, 0, PRIMITIVE, TEXEL0,
                           0, PRIMITIVE, 0),
        gsDPSetPrimColor(0, 0, 110, 130, 230, 64),
        gsSPObjRenderMode(G_OBJRM_BILERP),
        gsSPEndDisplayList(),
    };
    canvas->stars = rcpsim_texture_background(&canvas->art->stars, FIELD_WIDTH, FIELD_HEIGHT);
    canvas->stars.b.imageY = (STARS_HEIGHT - 1 - (ticks / 2 + 180) % STARS_HEIGHT) << 5;
    guS2DInitBg(&canvas->stars);
    gDPSetOtherMode(canvas->gp++, G_CYC_COPY | G_TC_FILT, G_RM_NOOP | G_RM_NOOP2);
    gSPBgRectCopy(canvas->gp++, &canvas->stars);

    canvas->haze = rcpsim_texture_background(&canvas->art->haze, FIELD_WIDTH, FIELD_HEIGHT);
    canvas->haze.s.imageY = (HAZE_SIDE - 1 - ticks % HAZE_SIDE) << 5;
    canvas->haze.s.scaleW = UNIT_SCALE * 7 / 8;
    canvas->haze.s.scaleH = UNIT_SCALE / 2;
    gSPDisplayList(canvas->gp++, haze_modes);
    gSPBgRect1Cyc(canvas->gp++, &canvas->haze);
}

static void draw_enemies(game_canvas_t *canvas, const bodies_t *enemies)
{
    for (const body_t *enemy = enemies->items; enemy < enemies->items + enemies->count; enemy++) {
        palette_t palette = enemy->flash ? PALETTE_FLASH : (palette_t)enemy->kind;
        if (enemy->kind == ENEMY_CRUISER) {
            draw_upright(canvas, SPRITE_CRUISER, palette, enemy->x, enemy->y, 1.25f, 1.25f);
        } else {
            float angle = enemy->kind == ENEMY_SPINNER ? (float)enemy->age / 9
                                                       : -atan2f(enemy->dx, enemy->dy);
            draw_turned(canvas, (sprite_t)enemy->kind, palette, enemy, angle, 1);
        }
    }
}

static void draw_ship(game_canvas_t *canvas, const game_t *game)
{
    const body_t *ship = &game->ship;
    float flame = 0.9f + 0.2f * (float)(game->ticks % 3);
    draw_upright(canvas, SPRITE_BOLT, PALETTE_GOLD, ship->x, ship->y + 7 + 6 * flame, 0.7f, flame);
    palette_t palette = game->shielded && game->ticks % 16 < 4 ? PALETTE_GOLD : PALETTE_SHIP;
    draw_upright(canvas, SPRITE_SHIP, palette, ship->x, ship->y, 1 - 0.18f * fabsf(ship->dx), 1);
}

static void draw_blasts(game_canvas_t *canvas, const bodies_t *blasts)
{
    for (const body_t *blast = blasts->items; blast < blasts->items + blasts->count; blast++) {
        float time = (float)blast->age / BLAST_TICKS;
        float size = (blast->kind == ENEMY_CRUISER ? 1.6f : 1) * (0.5f + 1.1f * sqrtf(time));
        gDPSetPrimColor(canvas->gp++, 0, 0, 255, 255 - 130 * time, 255 - 200 * time,
                        255 * (1 - time * time));
        draw_turned(canvas, SPRITE_BLAST, PALETTE_GOLD, blast, blast->x + time, size);
    }
}

/* There may be thousands, so they take the cheapest way: one load, and no filter or blending. */
static void draw_shots(game_canvas_t *canvas, const game_t *game)
{
    static const Gfx modes[] = {
        gsDPPipeSync(),
        gsDPSetTextureFilter(G_TF_POINT),
        gsDPSetRenderMode(G_RM_SPRITE, G_RM_SPRITE2),
        gsDPSetAlphaCompare(G_AC_THRESHOLD),
        gsDPSetBlendColor(0, 0, 0, 128),
        gsDPSetPrimColor(0, 0, 255, 255, 255, 255),
        gsSPObjRenderMode(0),
        gsSPEndDisplayList(),
    };
    canvas->shot_load = cached_load(canvas->art, SPRITE_SHOT);
    gSPDisplayList(canvas->gp++, modes);
    gSPObjLoadTxtr(canvas->gp++, &canvas->shot_load);
    uObjSprite shot =
        rcpsim_texture_sprite(&canvas->art->sprites[SPRITE_SHOT], canvas->shot_load.block.tmem);
    for (int i = 0; i < game->shot_count; i++) {
        shot.s.objX = (s16)(4 * (game->shots[i].x - 4));
        shot.s.objY = (s16)(4 * (game->shots[i].y - 4));
        shot.s.imagePal = game->shots[i].kind;
        uObjSprite *kept = canvas->next_sprite++;
        *kept = shot;
        gSPObjRectangle(canvas->gp++, kept);
    }
}

static void draw_bodies(game_canvas_t *canvas, const game_t *game)
{
    canvas->palette_load.tlut =
        (uObjTxtrTLUT_t){G_OBJLT_TLUT, (const u64 *)canvas->art->palettes, GS_PAL_HEAD(0),
                         GS_PAL_NUM(16 * PALETTE_COUNT), .flag = 1};
    gDPPipeSync(canvas->gp++);
    gDPSetTextureLUT(canvas->gp++, G_TT_RGBA16);
    gDPSetColorDither(canvas->gp++, G_CD_DISABLE);
    gDPSetCombineMode(canvas->gp++, G_CC_MODULATERGBA_PRIM, G_CC_MODULATERGBA_PRIM);
    gDPSetPrimColor(canvas->gp++, 0, 0, 255, 255, 255, 255);
    gSPObjLoadTxtr(canvas->gp++, &canvas->palette_load);

    for (int i = 0; i < game->medals.count; i++) {
        const body_t *medal = &game->medals.items[i];
        float spin = 0.2f + 0.8f * fabsf(cosf((float)medal->age / 12));
        draw_upright(canvas, SPRITE_MEDAL, PALETTE_GOLD, medal->x, medal->y, spin, 1);
    }
    draw_enemies(canvas, &game->enemies);
    for (int i = 0; i < game->bolts.count; i++) {
        draw_upright(canvas, SPRITE_BOLT, PALETTE_SHIP, game->bolts.items[i].x,
                     game->bolts.items[i].y, 1, 1);
    }
    if (game->phase != PHASE_OVER) {
        draw_ship(canvas, game);
    }
    draw_blasts(canvas, &game->blasts);
    draw_shots(canvas, game);
}

void draw_frame(game_canvas_t *canvas, uint32_t screen, const game_t *game, const meter_t *meter)
{
    canvas->gp = canvas->list;
    canvas->next_sprite = canvas->sprites;
    canvas->next_object = canvas->objects;
    canvas->next_matrix = canvas->matrices;
    gDPSetColorImage(canvas->gp++, G_IM_FMT_RGBA, G_IM_SIZ_16b, SCREEN_WIDTH, screen);
    gDPSetScissor(canvas->gp++, G_SC_NON_INTERLACE, 0, 0, FIELD_WIDTH, FIELD_HEIGHT);
    gDPSetCombineMode(canvas->gp++, G_CC_DECALRGBA, G_CC_DECALRGBA);
    draw_space(canvas, game->ticks);
    draw_bodies(canvas, game);
    draw_overlay(canvas, game, meter);
    gDPFullSync(canvas->gp++);
    gSPEndDisplayList(canvas->gp++);
}
