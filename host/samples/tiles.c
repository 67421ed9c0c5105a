/* A tile map, drawn in the ways that the profiling and FIFO guides compare. */
#include "host/samples/stage.h"

enum { COLUMNS = STAGE_WIDTH / ART_TILE_SIDE, ROWS = STAGE_HEIGHT / ART_TILE_SIDE };
enum { TILE_WORDS = GS_PIX2TMEM(ART_TILE_SIDE * ART_TILE_SIDE, G_IM_SIZ_16b) };

static uObjSprite square(const rcpsim_texture_t *tiles, int index, u16 tmem)
{
    uObjSprite sprite = rcpsim_texture_sprite(tiles, tmem);
    sprite.s.imageH = ART_TILE_SIDE << 5;
    sprite.s.objX = (s16)(4 * ART_TILE_SIDE * (index % COLUMNS));
    sprite.s.objY = (s16)(4 * ART_TILE_SIDE * (index / COLUMNS));
    return sprite;
}

/* Each square loads its own tile, though there are only eight and they fit in TMEM together. */
void sample_tiles_slow(stage_t *stage)
{
    const rcpsim_texture_t *tiles = stage_texture(stage, &art_tiles, G_IM_FMT_RGBA, G_IM_SIZ_16b);
    stage_copy_mode(stage);
    for (int i = 0; i < COLUMNS * ROWS && tiles->texels; i++) {
        uObjTxSprite both = {rcpsim_texture_load(tiles, 0), square(tiles, i, 0)};
        both.txtr.block.image += TILE_WORDS * art_island(i % COLUMNS, i / COLUMNS);
        both.txtr.block.tsize = TILE_WORDS - 1;
        gSPObjLoadTxRect(stage->gp++, STAGE_KEEP(stage, both));
    }
}

static void draw_map(stage_t *stage)
{
    const rcpsim_texture_t *tiles = stage_texture(stage, &art_tiles, G_IM_FMT_RGBA, G_IM_SIZ_16b);
    stage_load(stage, tiles);
    for (int i = 0; i < COLUMNS * ROWS; i++) {
        uObjSprite sprite = square(tiles, i, TILE_WORDS * art_island(i % COLUMNS, i / COLUMNS));
        gSPObjRectangle(stage->gp++, STAGE_KEEP(stage, sprite));
    }
}

void sample_tiles_fast(stage_t *stage)
{
    stage_copy_mode(stage);
    draw_map(stage);
}

/* The map keeps the RDP busy, and then a world of balloons, mostly off screen, keeps the RSP busy.
 * The two overlap only as far as the FIFO holds the map. */
void sample_crowd(stage_t *stage)
{
    enum { BALLOONS = 2100, WORLD_SCALE = 6 };
    stage_sprite_mode(stage, G_TF_POINT, G_TT_NONE);
    draw_map(stage);
    stage_load_balloons(stage);
    for (int i = 0; i < BALLOONS; i++) {
        int x = WORLD_SCALE * art_hash(i, 1) + i % WORLD_SCALE;
        uObjSprite *balloon =
            stage_sprite(stage, stage->balloon, x, WORLD_SCALE * art_hash(i, 2), 25);
        balloon->s.imagePal = i % ART_PALETTES;
        gSPObjRectangle(stage->gp++, balloon);
    }
}
