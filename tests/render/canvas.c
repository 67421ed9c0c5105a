#include "tests/render/canvas.h"

#include <criterion/criterion.h>
#include <stdlib.h>

render_t *render;
uint8_t *rdram, *hidden;

void open_canvas(void)
{
    rcpsim_simd_t simd = RCPSIM_SIMD_AVX512;
    while (!render_path(simd)) {
        simd--;
    }
    rdram = calloc(1, RCPSIM_RDRAM_SIZE);
    hidden = calloc(1, RCPSIM_RDRAM_SIZE / 2);
    render = render_create(rdram, hidden, render_path(simd), 0);
    cr_assert(rdram && hidden && render);
    set_image(RDP_OP_SET_COLOR_IMAGE, RCPSIM_32BIT, WIDTH, IMAGE);
    command(RDP_OP_SET_DEPTH_IMAGE, DEPTH);
    command(RDP_OP_SET_SCISSOR, corners(0, 0, WIDTH, 32));
    set_modes(0);
    show(PRIMITIVE);
}

void close_canvas(void)
{
    render_destroy(render);
    free(rdram);
    free(hidden);
}

const render_work_t *command(rdp_opcode_t opcode, uint64_t operands)
{
    const uint64_t words[RCPSIM_RDP_COMMAND_WORDS_MAX] = {(uint64_t)opcode << 56 | operands};
    return render_execute(render, words);
}

void set_modes(uint64_t bits)
{
    command(RDP_OP_SET_OTHER_MODES, 0xcf000000000ull ^ bits);
}

void set_combiner(uint64_t a, uint64_t b, uint64_t c, uint64_t d)
{
    command(RDP_OP_SET_COMBINE, a << 52 | a << 37 | b << 28 | b << 24 | c << 47 | c << 32 |
                                    d << 15 | d << 6 | a << 44 | a << 21 | b << 12 | b << 3 |
                                    c << 41 | c << 18 | d << 9 | d);
}

void show(uint64_t input)
{
    set_combiner(PRIMITIVE, PRIMITIVE, PRIMITIVE, input);
}

void set_image(rdp_opcode_t opcode, uint64_t size, uint64_t width, uint32_t address)
{
    command(opcode, size << 51 | (width - 1) << 32 | address);
}

void set_tile(uint64_t tile, uint64_t format, uint64_t size, uint64_t line, uint64_t tmem,
              uint64_t s_bits)
{
    command(RDP_OP_SET_TILE,
            format << 53 | size << 51 | line << 41 | tmem << 32 | tile << 24 | s_bits);
}

uint64_t corners(uint64_t left, uint64_t top, uint64_t right, uint64_t bottom)
{
    return left << 46 | top << 34 | right << 14 | bottom << 2;
}

const render_work_t *rectangle(uint64_t left, uint64_t top, uint64_t right, uint64_t bottom)
{
    return command(RDP_OP_FILL_RECTANGLE, right << 46 | bottom << 34 | left << 14 | top << 2);
}

void texture_row(uint64_t pixels, int16_t s, int16_t step)
{
    uint64_t last = render_state(render)->modes.cycle_type == RCPSIM_COPY;
    const uint64_t words[] = {(uint64_t)RDP_OP_TEXTURE_RECTANGLE << 56 |
                                  corners(pixels - last, 1 - last, 0, 0),
                              (uint64_t)(uint16_t)s << 48 | (uint64_t)(uint16_t)step << 16};
    cr_assert_null(render_execute(render, words)->hang);
}

uint32_t halfword(uint32_t address)
{
    return (uint32_t)rdram[address] << 8 | rdram[address + 1];
}

uint32_t pixel32(uint32_t x, uint32_t y)
{
    uint32_t address = IMAGE + 4 * (y * WIDTH + x);
    return halfword(address) << 16 | halfword(address + 2);
}
