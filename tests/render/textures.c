/* Loads, texel formats, addressing, filters and copy mode, on values worked out on paper. */
#include "tests/render/canvas.h"

#include <rcpsim/util/array.h>

#include <criterion/criterion.h>

#define CLAMP 0x200
#define MIRROR 0x100
#define MASK(bits) ((bits) << 4)

TestSuite(textures, .init = open_canvas, .fini = close_canvas);

/* One row of 16 halfwords, to TMEM 0. */
static void load_row(const uint8_t bytes[32])
{
    memcpy(rdram + SOURCE, bytes, 32);
    set_image(RDP_OP_SET_TEXTURE_IMAGE, RCPSIM_16BIT, 16, SOURCE);
    set_tile(0, RCPSIM_RGBA, RCPSIM_16BIT, 4, 0, 0);
    command(RDP_OP_LOAD_TILE, corners(0, 0, 15, 0));
    show(TEXEL0);
}

static void assert_reds(const uint8_t *expected, uint32_t count)
{
    for (uint32_t x = 0; x < count; x++) {
        cr_assert_eq(pixel32(x, 0) >> 24, expected[x], "pixel %u is %08x", x, pixel32(x, 0));
    }
}

Test(textures, odd_rows_are_swapped_by_both_loads)
{
    for (uint32_t i = 0; i < 16; i++) {
        rdram[SOURCE + i] = i;
    }
    set_image(RDP_OP_SET_TEXTURE_IMAGE, RCPSIM_16BIT, 4, SOURCE);
    set_tile(0, RCPSIM_RGBA, RCPSIM_16BIT, 1, 0, 0);
    cr_assert_eq(command(RDP_OP_LOAD_TILE, corners(0, 0, 3, 1))->span_count, 2);
    set_tile(0, RCPSIM_RGBA, RCPSIM_16BIT, 0, 2, 0);
    command(RDP_OP_LOAD_BLOCK, 7 << 12 | 0x800);
    const uint8_t *tmem = render_registers(render)->tmem;
    const uint8_t expected[] = {0, 1, 2, 3, 4, 5, 6, 7, 12, 13, 14, 15, 8, 9, 10, 11};
    cr_assert_arr_eq(tmem, expected, 16);
    cr_assert_arr_eq(tmem + 16, expected, 16);
}

Test(textures, a_block_of_over_2048_texels_loads_nothing)
{
    memset(rdram + SOURCE, 0xff, 0x2000);
    set_image(RDP_OP_SET_TEXTURE_IMAGE, RCPSIM_16BIT, 1, SOURCE);
    set_tile(0, RCPSIM_RGBA, RCPSIM_16BIT, 0, 0, 0);
    command(RDP_OP_LOAD_BLOCK, 2048 << 12);
    cr_assert_eq(render_texel(render, 0, 0, 0), 0);
    command(RDP_OP_LOAD_BLOCK, 2047 << 12);
    cr_assert_eq(render_texel(render, 0, 2047, 0), 0xffffffff);
}

Test(textures, each_format_widens_to_eight_bits)
{
    static const struct {
        uint32_t format, size, texel;
    } formats[] = {
        {RCPSIM_RGBA, RCPSIM_16BIT, 0xb5b531ff}, {RCPSIM_IA, RCPSIM_16BIT, 0xb5b5b58d},
        {RCPSIM_IA, RCPSIM_8BIT, 0xbbbbbb55},    {RCPSIM_IA, RCPSIM_4BIT, 0xb6b6b6ff},
        {RCPSIM_I, RCPSIM_8BIT, 0xb5b5b5b5},     {RCPSIM_I, RCPSIM_4BIT, 0xbbbbbbbb},
    };
    load_row((uint8_t[32]){0xb5, 0x8d});
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        set_tile(0, formats[i].format, formats[i].size, 4, 0, 0);
        cr_assert_eq(render_texel(render, 0, 0, 0), formats[i].texel, "format %zu", i);
    }
    set_image(RDP_OP_SET_TEXTURE_IMAGE, RCPSIM_32BIT, 2, SOURCE);
    memcpy(rdram + SOURCE + 4, (uint8_t[]){1, 2, 3, 4}, 4);
    set_tile(0, RCPSIM_RGBA, RCPSIM_32BIT, 1, 0, 0);
    command(RDP_OP_LOAD_TILE, corners(0, 0, 1, 0));
    cr_assert_eq(render_texel(render, 0, 1, 0), 0x01020304);
}

Test(textures, a_palette_serves_drawing_and_copying)
{
    load_row((uint8_t[32]){0x10});
    memcpy(rdram + SOURCE, (uint8_t[]){0x00, 0x3e, 0xf8, 0x01}, 4);
    set_tile(7, RCPSIM_RGBA, RCPSIM_4BIT, 0, 0x100, 0);
    command(RDP_OP_LOAD_TLUT, corners(0, 0, 1, 0) | 7 << 24);
    set_tile(0, RCPSIM_CI, RCPSIM_4BIT, 4, 0, 0);
    set_modes(PALETTE);
    texture_row(2, 0, 1024);
    cr_assert_eq(pixel32(0, 0), 0xff0000e0);
    cr_assert_eq(pixel32(1, 0), 0x0000ffe0);

    set_image(RDP_OP_SET_COLOR_IMAGE, RCPSIM_16BIT, WIDTH, IMAGE);
    set_modes(COPY | PALETTE | ALPHA_COMPARE);
    texture_row(2, 0, 4096);
    cr_assert_eq(pixel32(0, 0), 0xf80100e0); /* the blue entry is transparent */
}

Test(textures, clamp_mask_mirror_and_shift)
{
    load_row((uint8_t[32]){10, 20, 30, 40});
    command(RDP_OP_SET_TILE_SIZE, corners(0, 0, 2, 0));
    static const struct {
        uint32_t bits;
        uint8_t reds[8];
    } cases[] = {
        {CLAMP, {10, 10, 10, 20, 30, 30, 30, 30}},
        {MASK(2), {30, 40, 10, 20, 30, 40, 10, 20}},
        {MASK(2) | MIRROR, {20, 10, 10, 20, 30, 40, 40, 30}},
        {MASK(2) | 1, {40, 40, 10, 10, 20, 20, 30, 30}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        set_tile(0, RCPSIM_I, RCPSIM_8BIT, 4, 0, cases[i].bits);
        texture_row(8, -64, 1024);
        assert_reds(cases[i].reds, 8);
    }
}

Test(textures, the_filter_runs_between_texels)
{
    load_row((uint8_t[32]){0, 100, 20});
    set_tile(0, RCPSIM_I, RCPSIM_8BIT, 4, 0, 0);
    set_modes(BILINEAR);
    texture_row(7, 0, 256);
    assert_reds((uint8_t[]){0, 25, 50, 75, 100, 80, 60}, 7);
}

Test(textures, the_second_texel_of_one_cycle_is_the_next_pixels)
{
    load_row((uint8_t[32]){10, 20, 30, 40});
    set_tile(0, RCPSIM_I, RCPSIM_8BIT, 4, 0, 0);
    show(TEXEL1);
    texture_row(3, 0, 1024);
    assert_reds((uint8_t[]){20, 30, 40}, 3);
}

/* A triangle over the first four pixels, with three levels. S and W are in their command's units.
 */
static void texture_triangle(uint64_t s, uint64_t s_step, uint64_t w)
{
    const uint64_t words[12] = {0x0aull << 56 | 1ull << 55 | 2ull << 51 | 4ull << 32 | 4 << 16,
                                4ull << 48,
                                0,
                                4ull << 48,
                                s << 48 | w << 16,
                                s_step << 48};
    render_execute(render, words);
}

Test(textures, perspective_divides_by_w)
{
    load_row((uint8_t[32]){10, 20, 30, 40, 50, 60, 70, 80});
    set_tile(0, RCPSIM_I, RCPSIM_8BIT, 4, 0, 0);
    set_modes(PERSPECTIVE);
    texture_triangle(16, 32, 0x4000);
    assert_reds((uint8_t[]){20, 40, 60, 80}, 4);
}

Test(textures, the_level_of_detail_picks_the_tile)
{
    load_row((uint8_t[32]){[0] = 1, [8] = 2, [16] = 3});
    for (uint32_t level = 0; level < 3; level++) {
        set_tile(level, RCPSIM_I, RCPSIM_8BIT, 1, level, 0);
    }
    set_modes(LOD);
    const uint32_t levels[][2] = {{16, 1}, {63, 1}, {64, 2}, {128, 3}, {2000, 3}};
    for (size_t i = 0; i < COUNT_OF(levels); i++) {
        texture_triangle(0, levels[i][0], 0);
        cr_assert_eq(pixel32(0, 0) >> 24, levels[i][1], "step %u", levels[i][0]);
    }
}

Test(textures, yuv_is_converted_by_the_factors)
{
    memcpy(rdram + SOURCE, (uint8_t[]){128, 100, 192, 50}, 4);
    set_image(RDP_OP_SET_TEXTURE_IMAGE, RCPSIM_16BIT, 4, SOURCE);
    set_tile(0, RCPSIM_YUV, RCPSIM_16BIT, 1, 0, 0);
    command(RDP_OP_LOAD_TILE, corners(0, 0, 3, 0));
    command(RDP_OP_SET_CONVERT, 175ull << 45); /* red gains 1.37 V */
    set_modes(UNFILTERED);
    show(TEXEL0);
    texture_row(2, 0, 1024);
    assert_reds((uint8_t[]){188, 138}, 2);
}

Test(textures, copy_mode_wraps_with_the_mask)
{
    load_row((uint8_t[32]){0, 1, 0, 2, 0, 3, 0, 4, 0, 5});
    set_image(RDP_OP_SET_COLOR_IMAGE, RCPSIM_16BIT, WIDTH, IMAGE);
    set_modes(COPY);
    for (uint32_t mask = 0; mask <= 2; mask += 2) {
        set_tile(0, RCPSIM_RGBA, RCPSIM_16BIT, 4, 0, MASK(mask));
        texture_row(4, 32, 4096);
        cr_assert_eq(pixel32(0, 0), 0x00020003);
        cr_assert_eq(pixel32(1, 0), mask ? 0x00040001 : 0x00040005);
        cr_assert_eq(pixel32(2, 0), 0);
    }
}

Test(textures, each_pixel_of_a_copy_step_has_its_own_bank_of_the_palette)
{
    load_row((uint8_t[32]){0});
    memcpy(rdram + SOURCE, (uint8_t[]){0, 1, 0, 2, 0, 3, 0, 4}, 8);
    set_tile(7, RCPSIM_RGBA, RCPSIM_16BIT, 1, 0x100, 0);
    command(RDP_OP_LOAD_TILE, corners(0, 0, 3, 0) | 7 << 24);
    set_image(RDP_OP_SET_COLOR_IMAGE, RCPSIM_16BIT, WIDTH, IMAGE);
    set_modes(COPY | PALETTE);
    set_tile(0, RCPSIM_CI, RCPSIM_4BIT, 4, 0, MASK(4));
    texture_row(40, 32, 4096);
    for (uint32_t x = 0; x < 40; x++) {
        cr_assert_eq(halfword(IMAGE + 2 * x), 1 + x % 4, "pixel %u", x);
    }
}
