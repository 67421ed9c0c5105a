/* What the RDP has drawn and loaded, as pictures. */
#include "host/machine/state.h"
#include "rdp/render/render.h"

#include <rcpsim/util/bytes.h>

#include <string.h>

bool rcpsim_console_color_image(const rcpsim_console_t *console, rcpsim_image_t *image)
{
    return render_last_image(rdp_renderer(console->rdp), image);
}

static uint32_t widen_5_bits(uint32_t value)
{
    return (value & 31) << 3 | (value & 31) >> 2;
}

/* As 0xRRGGBB. Indexed images show their indices as grey. */
static uint32_t pixel_color(const rcpsim_console_t *console, const rcpsim_image_t *image,
                            uint64_t index)
{
    const uint32_t grey = 0x010101;
    uint32_t size = image->size & 3U;
    uint64_t address = image->address + (index << size >> 1);
    if (address + (size == RCPSIM_4BIT ? 1 : 1U << size >> 1) > RCPSIM_RDRAM_SIZE) {
        return 0;
    }
    const uint8_t *bytes = console->bus.rdram.bytes + address;
    if (size == RCPSIM_32BIT) {
        return load_be32(bytes) >> 8;
    }
    if (size == RCPSIM_16BIT && image->format != RCPSIM_IA) {
        uint32_t packed = load_be16(bytes);
        return widen_5_bits(packed >> 11) << 16 | widen_5_bits(packed >> 6) << 8 |
               widen_5_bits(packed >> 1);
    }
    return grey * (size == RCPSIM_4BIT ? (bytes[0] >> (index & 1 ? 0 : 4) & 15) * 17 : bytes[0]);
}

void rcpsim_console_read_image(const rcpsim_console_t *console, const rcpsim_image_t *image,
                               uint8_t *rgba)
{
    for (uint64_t i = 0; i < (uint64_t)image->width * image->height; i++) {
        store_be32(rgba + i * 4, pixel_color(console, image, i) << 8 | 0xFF);
    }
}

void rcpsim_console_read_tmem(const rcpsim_console_t *console, uint8_t tmem[RCPSIM_TMEM_SIZE])
{
    memcpy(tmem, render_registers(rdp_renderer(console->rdp))->tmem, RCPSIM_TMEM_SIZE);
}

uint32_t rcpsim_console_texel(const rcpsim_console_t *console, uint32_t tile, uint32_t s,
                              uint32_t t)
{
    return render_texel(rdp_renderer(console->rdp), tile, s, t);
}
