#include "shooter/art.h"

#include <endian.h>
#include <stdlib.h>

typedef struct {
    painter_t *painter;
    int which;
    uint32_t width, height;
    u8 format, size;
} sprite_recipe_t;

static rcpsim_result_t make(rcpsim_texture_t *texture, sprite_recipe_t recipe,
                            rcpsim_error_t *error)
{
    uint32_t count = recipe.width * recipe.height, *rgba = malloc(count * sizeof *rgba);
    if (!rgba) {
        return rcpsim_fail(error, RCPSIM_ERROR_MEMORY, "out of memory for the pictures");
    }
    for (uint32_t i = 0; i < count; i++) {
        rgba[i] =
            htobe32(recipe.painter(recipe.which, (int)(i % recipe.width), (int)(i / recipe.width)));
    }
    rcpsim_result_t result =
        rcpsim_texture_from_rgba((const uint8_t *)rgba, recipe.width, recipe.height, recipe.format,
                                 recipe.size, texture, error);
    free(rgba);
    return result;
}

rcpsim_result_t art_make(art_t *art, rcpsim_error_t *error)
{
    const sprite_recipe_t stars = {paint_stars,   0,           STARS_WIDTH, STARS_HEIGHT,
                                   G_IM_FMT_RGBA, G_IM_SIZ_16b};
    const sprite_recipe_t haze = {paint_haze, 0, HAZE_SIDE, HAZE_SIDE, G_IM_FMT_I, G_IM_SIZ_8b};
    const sprite_recipe_t font = {paint_font,  0,          GLYPH_SIDE, GLYPH_COUNT * GLYPH_WORDS,
                                  G_IM_FMT_IA, G_IM_SIZ_8b};
    rcpsim_result_t result = make(&art->stars, stars, error);
    result = result ? result : make(&art->haze, haze, error);
    result = result ? result : make(&art->font, font, error);
    for (int i = 0; i < SPRITE_COUNT && result == RCPSIM_OK; i++) {
        sprite_recipe_t indices = {paint_sprite, i, .format = G_IM_FMT_I, .size = G_IM_SIZ_4b};
        sprite_size(i, &indices.width, &indices.height);
        result = make(&art->sprites[i], indices, error);
        art->sprites[i].format = G_IM_FMT_CI;
    }
    paint_palettes(art->palettes);
    return result;
}

void art_map(const art_t *art, rcpsim_scene_t *scene)
{
    rcpsim_scene_map_texture(scene, &art->stars);
    rcpsim_scene_map_texture(scene, &art->haze);
    rcpsim_scene_map_texture(scene, &art->font);
    for (int i = 0; i < SPRITE_COUNT; i++) {
        rcpsim_scene_map_texture(scene, &art->sprites[i]);
    }
    RCPSIM_SCENE_MAP(scene, art->palettes);
}

void art_free(art_t *art)
{
    for (int i = 0; i < SPRITE_COUNT; i++) {
        rcpsim_texture_free(&art->sprites[i]);
    }
    rcpsim_texture_free(&art->font);
    rcpsim_texture_free(&art->stars);
    rcpsim_texture_free(&art->haze);
}
