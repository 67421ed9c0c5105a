/* Coverage, shade, the combiner, the blender, depth and dither, on values worked out on paper. A
 * 32-bit pixel's last byte is its coverage less one, times 32. */
#include "tests/render/canvas.h"

#include <criterion/criterion.h>

TestSuite(pixels, .init = open_canvas, .fini = close_canvas);

Test(pixels, only_fill_mode_includes_the_last_row_and_column)
{
    command(RDP_OP_SET_PRIM_COLOR, 0x112233ff);
    cr_assert_eq(rectangle(1, 1, 3, 3)->pixels, 4);
    cr_assert_eq(pixel32(2, 2), 0x112233e0);
    cr_assert_eq(pixel32(3, 2) | pixel32(2, 3) | pixel32(0, 1), 0);

    set_modes(FILL);
    command(RDP_OP_SET_FILL_COLOR, 0xa1b2c3d4);
    cr_assert_eq(rectangle(1, 1, 3, 3)->pixels, 9);
    cr_assert_eq(pixel32(3, 3), 0xa1b2c3d4);
    cr_assert_eq(pixel32(4, 3), 0);
}

Test(pixels, a_16_bit_fill_alternates_halves_and_sets_ninth_bits)
{
    set_image(RDP_OP_SET_COLOR_IMAGE, RCPSIM_16BIT, WIDTH, IMAGE);
    set_modes(FILL);
    command(RDP_OP_SET_FILL_COLOR, 0x12345679);
    rectangle(1, 0, 6, 0);
    const uint32_t expected[] = {0, 0x5679, 0x1234, 0x5679, 0x1234, 0x5679, 0x1234, 0};
    for (uint32_t x = 0; x < 8; x++) {
        cr_assert_eq(halfword(IMAGE + 2 * x), expected[x]);
        cr_assert_eq(hidden[IMAGE / 2 + x], expected[x] & 1 ? 3 : 0);
    }
}

Test(pixels, an_8_bit_fill_writes_the_four_bytes_of_the_colour)
{
    set_image(RDP_OP_SET_COLOR_IMAGE, RCPSIM_8BIT, WIDTH, IMAGE);
    set_modes(FILL);
    command(RDP_OP_SET_FILL_COLOR, 0x12345678);
    rectangle(1, 0, 10, 0);
    const uint8_t expected[] = {0, 0x34, 0x56, 0x78, 0x12, 0x34, 0x56, 0x78, 0x12, 0x34, 0x56, 0};
    cr_assert_arr_eq(rdram + IMAGE, expected, sizeof expected);
}

Test(pixels, interlace_keeps_one_field)
{
    command(RDP_OP_SET_SCISSOR, corners(0, 0, WIDTH, 32) | 3u << 24);
    cr_assert_eq(rectangle(0, 0, 4, 4)->span_count, 2);
    cr_assert(!pixel32(0, 0) && pixel32(0, 1) && !pixel32(0, 2) && pixel32(0, 3));
}

Test(pixels, part_of_a_pixel_needs_antialiasing_unless_its_corner_is_in)
{
    const uint64_t from_half_to_two_and_a_half = 10ull << 44 | 4ull << 32 | 2 << 12;
    command(RDP_OP_SET_PRIM_COLOR, 0x808080ff);
    command(RDP_OP_FILL_RECTANGLE, from_half_to_two_and_a_half);
    cr_assert_eq(pixel32(0, 0), 0);
    cr_assert_eq(pixel32(2, 0), 0x80808060);
    set_modes(ANTIALIAS);
    command(RDP_OP_FILL_RECTANGLE, from_half_to_two_and_a_half);
    cr_assert_eq(pixel32(0, 0), 0x80808060);
}

Test(pixels, shade_runs_from_the_major_edge_in_either_direction)
{
    show(SHADE);
    for (uint64_t major_left = 0; major_left < 2; major_left++) {
        uint64_t minor = (major_left ? 40ull : 10ull) << 48;
        uint64_t words[12] = {0x0cull << 56 | major_left << 55 | 4ull << 32 | 4 << 16,
                              minor,
                              (major_left ? 10ull : 40ull) << 48,
                              minor,
                              200ull << 48,
                              4ull << 48};
        cr_assert_eq(render_execute(render, words)->right_to_left, !major_left);
        cr_assert_eq(pixel32(12, 0) >> 24, major_left ? 208 : 88);
        cr_assert_eq(pixel32(30, 0) >> 24, major_left ? 255 : 160);
    }
}

Test(pixels, the_second_cycle_takes_the_first_and_one_cycle_the_pixel_before)
{
    command(RDP_OP_SET_PRIM_COLOR, 0xc8c8c8ff);
    command(RDP_OP_SET_ENV_COLOR, 0x804000ff);
    set_combiner(PRIMITIVE, COMBINED, ENVIRONMENT, COMBINED);
    rectangle(0, 0, 3, 1);
    cr_assert_eq(pixel32(0, 0), 0x643200e0);
    cr_assert_eq(pixel32(1, 0), 0x965800e0);

    set_combiner(ONE, ONE, ONE, ENVIRONMENT);
    rectangle(0, 1, 1, 2);
    set_modes(TWO_CYCLE);
    set_combiner(PRIMITIVE, COMBINED, ENVIRONMENT, COMBINED);
    rectangle(0, 2, 1, 3);
    cr_assert_eq(pixel32(0, 2) >> 24, 182); /* 128, 164, 182 */
}

Test(pixels, the_blender_weighs_in_32nds)
{
    command(RDP_OP_SET_PRIM_COLOR, 0x00ff40ff);
    rectangle(0, 0, 1, 1);
    set_modes(BLEND_BY_ALPHA | FORCE_BLEND | IMAGE_READ);
    command(RDP_OP_SET_PRIM_COLOR, 0xff004047);
    rectangle(0, 0, 1, 1);
    cr_assert_eq(pixel32(0, 0), 0x3fbf40e0); /* 8 and 24 parts */
}

Test(pixels, alpha_compare_drops_pixels_under_the_threshold)
{
    set_modes(ALPHA_COMPARE);
    command(RDP_OP_SET_BLEND_COLOR, 0x80);
    command(RDP_OP_SET_PRIM_COLOR, 0xffffff7f);
    cr_assert_eq(rectangle(0, 0, 40, 1)->spans[0].color_mask, 0);
    cr_assert_eq(pixel32(0, 0), 0);
    command(RDP_OP_SET_PRIM_COLOR, 0xffffff80);
    cr_assert_eq(rectangle(0, 0, 40, 1)->spans[0].color_mask, 7);
}

static uint32_t draw_at_depth(uint64_t modes, uint32_t z, uint32_t red)
{
    set_modes(Z_UPDATE | Z_FROM_PRIMITIVE | modes);
    command(RDP_OP_SET_PRIM_DEPTH, z << 16 | 0x40);
    command(RDP_OP_SET_PRIM_COLOR, red << 24);
    rectangle(0, 0, 1, 1);
    return pixel32(0, 0) >> 24;
}

Test(pixels, depth_is_stored_as_a_float_and_the_nearer_pixel_wins)
{
    cr_assert_eq(draw_at_depth(0, 0x6800, 1), 1);
    cr_assert_eq(halfword(DEPTH), 2 << 13 | 0x400 << 2 | 6 >> 2);
    cr_assert_eq(hidden[DEPTH / 2], 6 & 3);
    cr_assert_eq(draw_at_depth(Z_COMPARE, 0x7000, 2), 1);
    cr_assert_eq(draw_at_depth(Z_COMPARE, 0x1000, 3), 3);
    const uint64_t decal = 3 << 10;
    cr_assert_eq(draw_at_depth(Z_COMPARE | decal, 0x0800, 4), 3);
    cr_assert_eq(draw_at_depth(Z_COMPARE | decal, 0x1010, 5), 5);
}

Test(pixels, dither_rounds_up_its_share_of_pixels)
{
    const uint64_t magic_square = 3ull << 38;
    set_modes(magic_square);
    command(RDP_OP_SET_PRIM_COLOR, 0x430000ff);
    rectangle(0, 0, 4, 4);
    uint32_t rounded_up = 0;
    for (uint32_t i = 0; i < 16; i++) {
        rounded_up += pixel32(i % 4, i / 4) >> 24 == 0x48;
    }
    cr_assert_eq(rounded_up, 6);
}

Test(pixels, noise_varies_by_pixel_and_primitive_and_repeats_in_a_clone)
{
    command(RDP_OP_SET_ENV_COLOR, 0x808080ff);
    set_combiner(NOISE, PRIMITIVE, ENVIRONMENT, PRIMITIVE);
    render_t *clone = render_clone(render, rdram, hidden);
    uint8_t first[4 * WIDTH];
    rectangle(0, 0, WIDTH, 1);
    memcpy(first, rdram + IMAGE, sizeof first);
    cr_assert(memcmp(first, first + 4, sizeof first - 4) != 0);
    rectangle(0, 0, WIDTH, 1);
    cr_assert(memcmp(first, rdram + IMAGE, sizeof first) != 0);

    render_destroy(render);
    render = clone;
    rectangle(0, 0, WIDTH, 1);
    cr_assert_arr_eq(first, rdram + IMAGE, sizeof first);
}

Test(pixels, memory_colour_stays_latched_until_the_image_is_read_again)
{
    command(RDP_OP_SET_PRIM_COLOR, 0x112233ff);
    rectangle(0, 0, 2, 1); /* the pixel past a right edge is read too, and last */
    set_modes(IMAGE_READ);
    rectangle(0, 0, 1, 1);
    set_modes(0);
    rectangle(1, 0, 2, 1);
    uint64_t shows_memory = 0;
    rdp_set(&shows_memory, RDP_BLEND_P0, RCPSIM_BLEND_MEMORY);
    set_modes(shows_memory);
    rectangle(2, 0, 3, 1);
    cr_assert_eq(pixel32(2, 0) >> 8, 0x112233);
}
