#include "tests/gbi/rig.h"

#include <rcpsim/file.h>
#include <rcpsim/util/array.h>

#include <png.h>
#include <stdlib.h>

TestSuite(texture, .init = rig_open, .fini = rig_close);

#define CLAMPED 0, G_TX_CLAMP, G_TX_CLAMP, 0, 0, 0, 0

static const struct {
    u8 format, size;
    uint32_t first_word; /* of `pixels` */
    int tolerance;       /* in 5-bit steps, once drawn */
} formats[] = {
    {G_IM_FMT_RGBA, G_IM_SIZ_32b, 0xFF0000FF, 0}, {G_IM_FMT_RGBA, G_IM_SIZ_16b, 0xF801FFFE, 1},
    {G_IM_FMT_CI, G_IM_SIZ_8b, 0x00010200, 1},    {G_IM_FMT_CI, G_IM_SIZ_4b, 0x01200000, 1},
    {G_IM_FMT_IA, G_IM_SIZ_16b, 0x4DFFFF00, 0},   {G_IM_FMT_IA, G_IM_SIZ_8b, 0x5FF08800, 1},
    {G_IM_FMT_IA, G_IM_SIZ_4b, 0x5E900000, 3},    {G_IM_FMT_I, G_IM_SIZ_8b, 0x4DFF8000, 0},
    {G_IM_FMT_I, G_IM_SIZ_4b, 0x5F800000, 1},     {G_IM_FMT_YUV, G_IM_SIZ_16b, 0x6A4DC1FF, 1},
};
enum { FORMATS = COUNT_OF(formats) };

static uint32_t first_word(const u64 *bytes)
{
    const uint8_t *b = (const uint8_t *)bytes;
    return (uint32_t)b[0] << 24 | b[1] << 16 | b[2] << 8 | b[3];
}

Test(texture, a_png_becomes_each_format)
{
    static const uint8_t pixels[] = {255, 0, 0, 255, 255, 255, 255, 0, 128, 128, 128, 128};
    const char *path = test_path("three.png");
    ASSERT_OK(rcpsim_png_write(path, pixels, 3, 1, &error));
    for (int i = 0; i < FORMATS; i++) {
        rcpsim_texture_t texture;
        ASSERT_OK(
            rcpsim_texture_from_png(path, formats[i].format, formats[i].size, &texture, &error));
        cr_expect_eq(first_word(texture.texels), formats[i].first_word, "format %d: %08X", i,
                     first_word(texture.texels));
        bool split = texture.size == G_IM_SIZ_32b || texture.format == G_IM_FMT_YUV;
        cr_expect_eq(texture.bytes, split ? 16 : 8);
        if (texture.palette) {
            cr_expect(texture.colors == 3 && first_word(texture.palette) == 0xF8010000);
        }
        rcpsim_texture_free(&texture);
    }
}

static const char *indexed_png(const uint8_t indices[2])
{
    uint8_t colors[20][3] = {[1] = {0, 0, 255}, [19] = {255, 0, 0}};
    png_image png = {.version = PNG_IMAGE_VERSION,
                     .width = 2,
                     .height = 1,
                     .format = PNG_FORMAT_RGB_COLORMAP,
                     .colormap_entries = 20};
    const char *path = test_path("indexed.png");
    cr_assert(png_image_write_to_file(&png, path, 0, indices, 0, colors));
    return path;
}

Test(texture, an_indexed_png_keeps_its_indices_if_they_fit)
{
    rcpsim_texture_t texture;
    ASSERT_OK(rcpsim_texture_from_png(indexed_png((uint8_t[]){5, 1}), G_IM_FMT_CI, G_IM_SIZ_4b,
                                      &texture, &error));
    cr_expect(first_word(texture.texels) == 0x51000000 &&
              first_word(texture.palette) == 0x0001003F);
    cr_expect_eq(texture.colors, 16);
    rcpsim_texture_free(&texture);
    ASSERT_OK(rcpsim_texture_from_png(indexed_png((uint8_t[]){19, 1}), G_IM_FMT_CI, G_IM_SIZ_4b,
                                      &texture, &error));
    cr_expect(first_word(texture.texels) == 0x01000000 &&
              first_word(texture.palette) == 0xF801003F);
    rcpsim_texture_free(&texture);
}

Test(texture, bad_input_names_the_file_and_the_cause)
{
    uint8_t ramp[17][4];
    for (int i = 0; i < 17; i++) {
        memcpy(ramp[i], (uint8_t[]){15 * i, 0, 0, 255}, 4);
    }
    const char *path = test_path("ramp.png");
    ASSERT_OK(rcpsim_png_write(path, ramp[0], 17, 1, &error));
    size_t size;
    const char *whole = test_read(path, &size), *cut = test_write("cut.png", whole, size - 24);
    rcpsim_texture_t texture;
    ASSERT_FAILS(rcpsim_texture_from_png(path, G_IM_FMT_CI, G_IM_SIZ_4b, &texture, &error),
                 RCPSIM_ERROR_LIMIT, "ramp.png: the picture has 17");
    ASSERT_FAILS(rcpsim_texture_from_png(path, G_IM_FMT_RGBA, G_IM_SIZ_4b, &texture, &error),
                 RCPSIM_ERROR_ARGUMENT, "no texels");
    ASSERT_FAILS(rcpsim_texture_from_png(cut, G_IM_FMT_I, G_IM_SIZ_4b, &texture, &error),
                 RCPSIM_ERROR_FORMAT, "cut.png: not a whole PNG");
    ASSERT_FAILS(rcpsim_texture_from_rgba(ramp[0], 0, 1, G_IM_FMT_I, G_IM_SIZ_4b, &texture, &error),
                 RCPSIM_ERROR_LIMIT, "0 x 1");
    cr_expect_null(texture.texels);
}

enum { SIDE = 22, BY_BLOCK = 0, BY_TILE, BY_OBJECT };

/* Twelve colours, or greys, in runs of two so that YUV keeps them. */
static void paint(uint8_t rgba[SIDE * SIDE][4], bool grey)
{
    for (int i = 0; i < SIDE * SIDE; i++) {
        int n = (i % SIDE / 2 + 5 * (i / SIDE)) % 12, level = 40 + 16 * n;
        memcpy(rgba[i], (uint8_t[]){level, grey ? level : 200 - 9 * n, grey ? level : 90, 255}, 4);
    }
}

static void draw(const rcpsim_texture_t *t, int how)
{
    const uObjTxtr palette = rcpsim_texture_palette_load(t, 0), load = rcpsim_texture_load(t, 0);
    const uObjSprite sprite = rcpsim_texture_sprite(t, 0);
    Gfx list[32], *gp = rig_begin(list);
    if (t->palette) {
        gDPSetTextureLUT(gp++, G_TT_RGBA16);
        gSPObjLoadTxtr(gp++, &palette);
    } else if (t->format == G_IM_FMT_YUV) {
        gDPSetTextureConvert(gp++, G_TC_CONV);
        gDPSetConvert(gp++, G_CV_K0, G_CV_K1, G_CV_K2, G_CV_K3, 0, 0);
    }
    if (how == BY_OBJECT) {
        gSPObjLoadTxtr(gp++, &load);
        gSPObjRectangle(gp++, &sprite);
    } else {
        if (how == BY_BLOCK) {
            gDPLoadTextureBlock(gp++, t->texels, t->format, t->size, t->stride, SIDE, CLAMPED);
        } else {
            gDPLoadTextureTile(gp++, t->texels, t->format, t->size, t->stride, SIDE, 2, 1, SIDE - 1,
                               SIDE - 1, CLAMPED);
        }
        gSPTextureRectangle(gp++, 0, 0, 4 * SIDE, 4 * SIDE, G_TX_RENDERTILE, 0, 0, 1024, 1024);
    }
    rig_draw(list, gp);
}

static void expect_picture(uint8_t rgba[SIDE * SIDE][4], int format, int how)
{
    for (int y = 1; y < SIDE; y++) {
        for (int i = 3 * 2; i < 3 * SIDE; i++) {
            int x = i / 3, got = screen[y * WIDTH + x] >> (11 - i % 3 * 5) & 31;
            cr_assert_leq(abs(got - rgba[y * SIDE + x][i % 3] / 8), formats[format].tolerance,
                          "format %d, load %d, pixel (%d, %d)", format, how, x, y);
        }
    }
}

Test(texture, each_format_draws_as_its_picture_by_each_kind_of_load)
{
    for (int i = 0; i < FORMATS; i++) {
        uint8_t rgba[SIDE * SIDE][4];
        paint(rgba, formats[i].format >= G_IM_FMT_IA);
        rcpsim_texture_t texture;
        ASSERT_OK(rcpsim_texture_from_rgba(rgba[0], SIDE, SIDE, formats[i].format, formats[i].size,
                                           &texture, &error));
        rcpsim_scene_map_texture(scene, &texture);
        int last = texture.format == G_IM_FMT_YUV ? BY_TILE : BY_OBJECT;
        for (int how = BY_BLOCK; how <= last; how++) {
            draw(&texture, how);
            expect_picture(rgba, i, how);
        }
        rcpsim_texture_free(&texture);
    }
}

Test(texture, a_width_that_load_block_would_shear_is_loaded_as_a_tile)
{
    rcpsim_texture_t texture = {.size = G_IM_SIZ_16b, .stride = 40, .height = 4};
    cr_expect_eq(rcpsim_texture_load(&texture, 0).block.type, G_OBJLT_TXTRBLOCK);
    texture.stride = 44;
    cr_expect_eq(rcpsim_texture_load(&texture, 0).block.type, G_OBJLT_TXTRTILE);
}
