/* Fill mode: every byte of a span takes the fill colour's byte for its place in a 32-bit word. */
#include "rdp/render/renderer.h"

static void fill_bytes(render_t *render, uint32_t address, uint32_t end, uint32_t color)
{
    for (; address < end; address++) {
        write_byte(render, address, color >> (24 - 8 * (address & 3)));
    }
}

static void fill_words(render_t *render, uint32_t address, uint32_t words, uint32_t color)
{
    const uint8_t bytes[4] = {color >> 24, color >> 16, color >> 8, color};
    const uint8_t ninth_bits[2] = {bytes[1] & 1 ? 3 : 0, bytes[3] & 1 ? 3 : 0};
    uint8_t *rdram = render->rdram + address;
    uint8_t *hidden = render->hidden + address / 2;
    for (size_t i = 0; i < words; i++) {
        memcpy(rdram + 4 * i, bytes, sizeof bytes);
    }
    for (size_t i = 0; i < words; i++) {
        memcpy(hidden + 2 * i, ninth_bits, sizeof ninth_bits);
    }
}

void render_fill_bytes(render_t *render, uint32_t address, uint32_t bytes, uint32_t color)
{
    uint32_t end = address + bytes;
    uint32_t aligned = (address + 3) & ~3u;
    if (aligned < end && in_rdram(address, bytes)) {
        fill_bytes(render, address, aligned, color);
        fill_words(render, aligned, (end - aligned) / 4, color);
        address = end & ~3u;
    }
    fill_bytes(render, address, end, color);
}

void render_fill(render_t *render)
{
    if (render->work.right_to_left && render->registers.state.color_image.size == RCPSIM_16BIT) {
        render_fill_leftwards(render);
        return;
    }
    for (uint32_t row = 0; row < render->work.span_count; row++) {
        const render_span_t *span = &render->spans[row];
        render_fill_bytes(render, span->address, span->bytes, render->registers.state.fill_color);
        mark_written(render, row, 0, span->pixels);
    }
    if (render->tail.wanted) {
        render_keep_fill_tail(render);
    }
}
