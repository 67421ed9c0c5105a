/* Hangs, the end of RDRAM, and what the renderer says that it did. */
#include "tests/render/canvas.h"
#include "tests/support/support.h"

#include <rcpsim/util/array.h>

#include <criterion/criterion.h>
#include <stdlib.h>

TestSuite(limits, .init = open_canvas, .fini = close_canvas);

Test(limits, hanging_commands_give_a_reason_and_draw_nothing)
{
    const uint64_t modes[] = {FILL | IMAGE_READ, FILL | Z_COMPARE, FILL | Z_UPDATE, COPY};
    command(RDP_OP_SET_FILL_COLOR, 0xffffffff);
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        set_modes(modes[i]);
        cr_assert_not_null(rectangle(0, 0, 1, 1)->hang);
    }
    cr_assert_eq(pixel32(0, 0), 0);
    set_modes(FILL | Z_UPDATE | Z_FROM_PRIMITIVE);
    cr_assert_null(rectangle(0, 0, 1, 1)->hang);
    set_image(RDP_OP_SET_COLOR_IMAGE, RCPSIM_4BIT, WIDTH, IMAGE);
    ASSERT_CONTAINS(rectangle(0, 0, 1, 1)->hang, "4-bit colour");

    set_image(RDP_OP_SET_TEXTURE_IMAGE, RCPSIM_4BIT, 64, SOURCE);
    ASSERT_CONTAINS(command(RDP_OP_LOAD_TILE, corners(0, 0, 7, 0))->hang, "4-bit texture");
    set_image(RDP_OP_SET_TEXTURE_IMAGE, RCPSIM_16BIT, 64, SOURCE + 2);
    cr_assert_null(command(RDP_OP_LOAD_TILE, corners(0, 0, 7, 0))->hang);
    ASSERT_CONTAINS(command(RDP_OP_LOAD_TILE, corners(0, 0, 31, 0))->hang, "multiple of 64");
}

Test(limits, a_block_from_a_4_bit_image_loads_its_bytes)
{
    for (uint32_t i = 0; i < 32; i++) {
        rdram[SOURCE + i] = 1 + i;
    }
    set_image(RDP_OP_SET_TEXTURE_IMAGE, RCPSIM_4BIT, 1, SOURCE);
    set_tile(0, RCPSIM_I, RCPSIM_4BIT, 0, 0, 0);
    cr_assert_null(command(RDP_OP_LOAD_BLOCK, 31 << 12)->hang);
    cr_assert_arr_eq(render_registers(render)->tmem, rdram + SOURCE, 16);
    cr_assert_eq(render_registers(render)->tmem[16], 0);
}

Test(limits, writes_past_rdram_are_lost_and_addresses_wrap_at_16_mib)
{
    command(RDP_OP_SET_PRIM_COLOR, 0x010203ff);
    set_image(RDP_OP_SET_COLOR_IMAGE, RCPSIM_32BIT, WIDTH, RCPSIM_RDRAM_SIZE - 8);
    rectangle(0, 0, WIDTH, 1);
    cr_assert_eq(halfword(RCPSIM_RDRAM_SIZE - 2), 0x03e0);
    cr_assert_eq(halfword(0), 0);
    set_image(RDP_OP_SET_COLOR_IMAGE, RCPSIM_32BIT, WIDTH, 0xfffff8);
    rectangle(0, 0, 3, 1);
    cr_assert_eq(halfword(0), 0x0102);
    cr_assert_eq(halfword(4), 0);
}

Test(limits, images_that_overlap_by_wrapping_are_written_in_order)
{
    command(RDP_OP_SET_PRIM_COLOR, 0xff0000ff);
    set_image(RDP_OP_SET_COLOR_IMAGE, RCPSIM_16BIT, WIDTH, 0xfffffe);
    command(RDP_OP_SET_DEPTH_IMAGE, 2);
    set_modes(Z_UPDATE | Z_FROM_PRIMITIVE);
    rectangle(0, 1, 40, 2);
    /* Each pixel's depth lands where the next but one has its colour. */
    for (uint32_t x = 0; x < 40; x++) {
        cr_assert_eq(halfword(2 * (WIDTH + x - 1)), 0xf801, "pixel %u", x);
    }
}

Test(limits, a_depth_clear_is_not_the_last_image)
{
    rcpsim_image_t image;
    cr_assert(!render_last_image(render, &image));
    rectangle(0, 0, 1, 1);
    set_image(RDP_OP_SET_COLOR_IMAGE, RCPSIM_16BIT, WIDTH, DEPTH);
    rectangle(0, 0, 1, 1);
    cr_assert(render_last_image(render, &image));
    cr_assert(image.address == IMAGE && image.height == 32);
}

static void compare_with_mask(void *written_pixels, const render_span_t *span,
                              const uint8_t *written)
{
    uint64_t mask = 0;
    for (uint32_t i = 0; written && i < span->pixels; i++) {
        mask |= (uint64_t)(written[i] & 1) << i / RENDER_MASK_PIXELS;
        *(uint64_t *)written_pixels += written[i] & 1;
    }
    cr_assert(mask == span->color_mask);
}

static void random_command(uint64_t *seed, uint64_t words[RCPSIM_RDP_COMMAND_WORDS_MAX])
{
    for (uint32_t i = 0; i < RCPSIM_RDP_COMMAND_WORDS_MAX; i++) {
        words[i] = (uint64_t)test_random(seed) << 32;
        words[i] |= test_random(seed);
    }
    uint32_t y = test_random(seed) % 0xff0;
    rdp_opcode_t opcode = rdp_opcode(words[0]);
    if (opcode == RDP_OP_SET_SCISSOR) { /* a few rows, to be quick */
        words[0] = (words[0] & ~0xf00fff00000fffull) | (uint64_t)y << 32 | (y + 12);
    } else if (opcode == RDP_OP_LOAD_TILE) {
        words[0] &= ~0xfe0ull;
    } else if (rdp_is_triangle(opcode)) {
        words[0] = (words[0] & ~0x3fff00003f00ull) | 0xfffull << 32;
        for (uint32_t i = 1; i < 4; i++) {
            words[i] &= 0x01ffffff00003fff;
        }
    }
}

/* Runs arbitrary commands from blank memory, and gives the sum of the spans' masks. */
static uint64_t run_anything(rcpsim_simd_t simd, bool observed, uint8_t *memory)
{
    render_t *own = render_create(memory, memory + RCPSIM_RDRAM_SIZE, render_path(simd), 7);
    uint64_t written_pixels = 0;
    uint64_t masks = 0;
    uint64_t seed = 1;
    for (uint32_t at = 0; at < RCPSIM_RDRAM_SIZE; at += 16) {
        memory[at + at / 16 % 16] = test_random(&seed);
    }
    render_observe_spans(own, observed ? compare_with_mask : NULL, &written_pixels);
    for (uint32_t i = 0; i < 12000; i++) {
        uint64_t words[RCPSIM_RDP_COMMAND_WORDS_MAX];
        random_command(&seed, words);
        const render_work_t *work = render_execute(own, words);
        for (uint32_t row = 0; row < work->span_count; row++) {
            masks = masks * 31 + work->spans[row].color_mask + 3 * work->spans[row].depth_mask;
        }
    }
    cr_assert(!observed || written_pixels > 50000);
    render_destroy(own);
    return masks;
}

Test(limits, arbitrary_commands_agree_on_every_path_observed_or_not)
{
    const size_t size = RCPSIM_RDRAM_SIZE * 3 / 2;
    uint8_t *expected = calloc(1, size);
    uint64_t masks = run_anything(RCPSIM_SIMD_PORTABLE, true, expected);
    for (rcpsim_simd_t simd = RCPSIM_SIMD_PORTABLE; simd <= RCPSIM_SIMD_AVX512; simd++) {
        if (render_path(simd)) {
            uint8_t *memory = calloc(1, size);
            cr_assert_eq(run_anything(simd, false, memory), masks, "path %d", simd);
            cr_assert(!memcmp(memory, expected, size), "path %d", simd);
            free(memory);
        }
    }
    free(expected);
}
