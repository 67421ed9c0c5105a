/* Where a console draws something else than the manuals lead one to expect. */
#include "tests/render/canvas.h"

#include "tests/support/support.h"

#include <criterion/criterion.h>
#include <string.h>

#define OLD 0x111111ffu
#define NEW 0x222222ffu

static void open_exposed(void)
{
    open_canvas();
    render_expose_tail(render, true);
    show(ENVIRONMENT);
    command(RDP_OP_SET_ENV_COLOR, OLD);
}

TestSuite(hazards, .init = open_exposed, .fini = close_canvas);

static uint32_t pixels_of(uint32_t color)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < WIDTH * 32; i++) {
        count += pixel32(i % WIDTH, i / WIDTH) >> 8 == color >> 8;
    }
    return count;
}

static uint32_t spoiled_by(rdp_opcode_t opcode, uint64_t operands)
{
    return command(opcode, operands)->spoiled;
}

Test(hazards, a_wide_rectangle_loses_24_pixels_and_one_fewer_to_each_later_setting)
{
    rectangle(0, 0, 40, 2);
    cr_assert_eq(spoiled_by(RDP_OP_SET_ENV_COLOR, NEW), 24);
    cr_assert_eq(spoiled_by(RDP_OP_SET_ENV_COLOR, 0x333333ff), 23);
    cr_assert_eq(pixel32(15, 1) >> 8, OLD >> 8);
    cr_assert_eq(pixel32(16, 1) >> 8, NEW >> 8);
    cr_assert_eq(pixels_of(0x333333ff), 23);
}

Test(hazards, a_narrow_rectangle_loses_nearly_three_rows)
{
    rectangle(0, 0, 5, 8);
    cr_assert_eq(spoiled_by(RDP_OP_SET_ENV_COLOR, NEW), 13);
    cr_assert_eq(pixel32(1, 5) >> 8, OLD >> 8);
    cr_assert_eq(pixel32(2, 5) >> 8, NEW >> 8);
}

Test(hazards, two_cycles_lose_11_pixels)
{
    set_modes(TWO_CYCLE);
    rectangle(0, 0, 40, 2);
    cr_assert_eq(spoiled_by(RDP_OP_SET_ENV_COLOR, NEW), 11);
}

Test(hazards, each_field_of_the_modes_reaches_its_own_depth)
{
    rectangle(0, 0, 40, 1);
    command(RDP_OP_SET_FOG_COLOR, NEW);
    const uint64_t shows_fog = 3ull << 30 | 3ull << 28;
    set_modes(shows_fog | FILL);
    cr_assert_eq(pixels_of(NEW), 25,
                 "the blender's 26 less one, and the cycle type is not reached");
}

Test(hazards, clocks_shield_a_primitive_however_they_are_spent)
{
    rectangle(0, 0, 40, 1);
    render_idle(render, 20);
    cr_assert_eq(spoiled_by(RDP_OP_SET_ENV_COLOR, NEW), 4);
    rectangle(0, 0, 40, 1);
    command(RDP_OP_SYNC_LOAD, 0);
    cr_assert_eq(spoiled_by(RDP_OP_SET_ENV_COLOR, OLD), 0);
    cr_assert_eq(pixels_of(NEW), 40);
}

Test(hazards, the_primitive_colour_travels_with_its_primitive)
{
    show(PRIMITIVE);
    command(RDP_OP_SET_PRIM_COLOR, OLD);
    rectangle(0, 0, 40, 1);
    command(RDP_OP_SET_PRIM_COLOR, NEW);
    cr_assert_eq(spoiled_by(RDP_OP_SET_ENV_COLOR, NEW), 0);
    cr_assert_eq(pixels_of(OLD), 40);
}

Test(hazards, a_clone_takes_the_tail_along)
{
    rectangle(0, 0, 40, 2);
    render_t *clone = render_clone(render, rdram, hidden);
    render_destroy(render);
    render = clone;
    cr_assert_eq(spoiled_by(RDP_OP_SET_ENV_COLOR, NEW), 24);
}

Test(hazards, a_fill_colour_reaches_whole_rows_of_narrow_fills_only)
{
    set_modes(FILL);
    command(RDP_OP_SET_FILL_COLOR, OLD);
    rectangle(0, 0, 1, 9);
    cr_assert_eq(spoiled_by(RDP_OP_SET_FILL_COLOR, NEW), 5 * 2, "leads of 36, 27, 18, 9 and 0");
    cr_assert(pixel32(0, 4) == OLD && pixel32(0, 5) == NEW);
    set_image(RDP_OP_SET_COLOR_IMAGE, RCPSIM_32BIT, 128, IMAGE);
    command(RDP_OP_SET_SCISSOR, corners(0, 0, 128, 8));
    rectangle(0, 0, 111, 3);
    cr_assert_eq(spoiled_by(RDP_OP_SET_FILL_COLOR, OLD), 0);
}

/* Whole pixels, with upright edges. */
static void upright_triangle(bool left_major, uint64_t left, uint64_t right, uint64_t rows)
{
    uint64_t minor = (left_major ? right : left) << 48;
    const uint64_t words[] = {(uint64_t)RDP_OP_TRIANGLE << 56 | (uint64_t)left_major << 55 |
                                  rows << 34 | rows << 18,
                              minor, (left_major ? left : right) << 48, minor};
    render_execute(render, words);
}

Test(hazards, missing_shade_is_the_first_word_of_the_triangle)
{
    show(SHADE);
    upright_triangle(true, 0, 4, 2);
    cr_assert_eq(pixel32(0, 0) >> 8, 0x800808, "0x0880, 0x0008 and 0x0008, to nine bits");
}

Test(hazards, a_right_major_fill_has_its_end_masks_reversed)
{
    set_image(RDP_OP_SET_COLOR_IMAGE, RCPSIM_16BIT, WIDTH, IMAGE);
    set_modes(FILL);
    command(RDP_OP_SET_FILL_COLOR, UINT32_MAX);
    upright_triangle(false, 2, 9, 1);
    const uint32_t expected[] = {0xffff, 0xffff, 0xff00, 0,      0xffff, 0xffff, 0xffff,
                                 0xffff, 0,      0xff,   0xffff, 0xffff, 0};
    for (uint32_t x = 0; x < 13; x++) {
        cr_assert_eq(halfword(IMAGE + 2 * x), expected[x], "pixel %u", x);
    }
}

Test(hazards, a_miscounted_block_gives_the_next_row_an_empty_mask)
{
    set_image(RDP_OP_SET_COLOR_IMAGE, RCPSIM_16BIT, WIDTH, IMAGE);
    set_modes(FILL);
    command(RDP_OP_SET_FILL_COLOR, UINT32_MAX);
    upright_triangle(false, 0, 30, 3);
    for (uint32_t y = 0; y < 3; y++) {
        cr_assert_eq(halfword(IMAGE + 2 * (y * WIDTH + 8)), y == 1 ? 0 : 0xffff);
    }
}

static uint64_t random_word(uint64_t *seed)
{
    uint64_t high = test_random(seed);
    return high << 32 | test_random(seed);
}

/* Random primitives in random modes, each followed by a change to an unused bit of a tile. */
static void draw_at_random(uint64_t seed, bool exposed)
{
    render_expose_tail(render, exposed);
    for (uint64_t round = 0; round < 400; round++) {
        set_image(RDP_OP_SET_COLOR_IMAGE, 1 + round % 3, WIDTH, IMAGE);
        command(RDP_OP_SET_OTHER_MODES, random_word(&seed) & 0x1effffffffffff & ~LOD);
        command(RDP_OP_SET_COMBINE, random_word(&seed) >> 8);
        uint64_t words[RCPSIM_RDP_COMMAND_WORDS_MAX];
        for (size_t i = 0; i < RCPSIM_RDP_COMMAND_WORDS_MAX; i++) {
            words[i] = random_word(&seed) & (i < 4 ? 0x3fffff0001ffff : UINT64_MAX);
        }
        words[0] = (words[0] & 0x3f003f0007) | (round & 1) << 55 | 0xfull << 56;
        render_execute(render, words);
        cr_assert_eq(spoiled_by(RDP_OP_SET_TILE, (round & 1) << 50), 0);
        command(RDP_OP_SYNC_PIPE, 0);
    }
}

Test(hazards, drawing_a_tail_again_with_the_same_settings_changes_nothing)
{
    static uint8_t expected[3][WIDTH * 32 * 4];
    draw_at_random(1, false);
    memcpy(expected[0], rdram + IMAGE, sizeof expected[0]);
    memcpy(expected[1], rdram + DEPTH, sizeof expected[1]);
    memcpy(expected[2], hidden + IMAGE / 2, sizeof expected[2]);
    cr_assert_lt(pixels_of(0), WIDTH * 28);
    close_canvas();
    open_exposed();
    draw_at_random(1, true);
    cr_assert_arr_eq(rdram + IMAGE, expected[0], sizeof expected[0]);
    cr_assert_arr_eq(rdram + DEPTH, expected[1], sizeof expected[1]);
    cr_assert_arr_eq(hidden + IMAGE / 2, expected[2], sizeof expected[2]);
}
