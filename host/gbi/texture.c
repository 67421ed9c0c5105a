#include <rcpsim/texture.h>

#include <rcpsim/file.h>
#include <rcpsim/util/bytes.h>

#include <png.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { PALETTE_ENTRIES = 256, LARGEST_PNG_FILE = 128 << 20 };

static bool format_exists(u8 format, u8 size)
{
    static const uint8_t sizes[] = {
        [G_IM_FMT_RGBA] = 1 << G_IM_SIZ_16b | 1 << G_IM_SIZ_32b,
        [G_IM_FMT_YUV] = 1 << G_IM_SIZ_16b,
        [G_IM_FMT_CI] = 1 << G_IM_SIZ_4b | 1 << G_IM_SIZ_8b,
        [G_IM_FMT_IA] = 1 << G_IM_SIZ_4b | 1 << G_IM_SIZ_8b | 1 << G_IM_SIZ_16b,
        [G_IM_FMT_I] = 1 << G_IM_SIZ_4b | 1 << G_IM_SIZ_8b,
    };
    return format <= G_IM_FMT_I && size <= G_IM_SIZ_32b && (sizes[format] >> size & 1);
}

/* The caller frees the texture, even after a failure. */
static rcpsim_result_t allocate(uint32_t width, uint32_t height, u8 format, u8 size,
                                rcpsim_texture_t *texture, rcpsim_error_t *error)
{
    if (!format_exists(format, size)) {
        return rcpsim_fail(error, RCPSIM_ERROR_ARGUMENT,
                           "the RDP has no texels of format %u and size %u", format, size);
    }
    if (width - 1 >= RCPSIM_TEXTURE_LARGEST_SIDE || height - 1 >= RCPSIM_TEXTURE_LARGEST_SIDE) {
        return rcpsim_fail(error, RCPSIM_ERROR_LIMIT,
                           "the picture is %u x %u, but a texture's sides are from 1 to %u", width,
                           height, RCPSIM_TEXTURE_LARGEST_SIDE);
    }
    /* TMEM splits some texels between its halves, and a row must fill whole words of each. */
    size_t halves = size == G_IM_SIZ_32b || format == G_IM_FMT_YUV ? 2 : 1;
    size_t row_words = halves * RCPSIM_TMEM_LINE(width, format, size);
    *texture = (rcpsim_texture_t){
        .format = format,
        .size = size,
        .width = width,
        .height = height,
        .stride = (u32)(row_words * 16 >> size),
        .texels = calloc(row_words * height, sizeof(u64)),
        .bytes = row_words * height * sizeof(u64),
        .palette = format == G_IM_FMT_CI ? calloc(PALETTE_ENTRIES / 4, sizeof(u64)) : NULL,
    };
    if (!texture->texels || (format == G_IM_FMT_CI && !texture->palette)) {
        return rcpsim_fail(error, RCPSIM_ERROR_MEMORY, "out of memory for a texture");
    }
    return RCPSIM_OK;
}

void rcpsim_texture_free(rcpsim_texture_t *texture)
{
    if (!texture) {
        return;
    }
    free(texture->texels);
    free(texture->palette);
    *texture = (rcpsim_texture_t){0};
}

static void store_texel(rcpsim_texture_t *texture, uint32_t x, uint32_t y, uint32_t texel)
{
    size_t index = (size_t)y * texture->stride + x;
    uint8_t *to = (uint8_t *)texture->texels + (index << texture->size) / 2;
    switch (texture->size) {
    case G_IM_SIZ_4b: *to |= index % 2 ? texel : texel << 4; break;
    case G_IM_SIZ_8b: *to = (uint8_t)texel; break;
    case G_IM_SIZ_16b: store_be16(to, (uint16_t)texel); break;
    default: store_be32(to, texel);
    }
}

/* The nearest value of `bits` bits to an 8-bit one. */
static uint32_t narrow(uint32_t value, uint32_t bits)
{
    return (uint32_t)(value * ((UINT64_C(1) << bits) - 1) + 127) / 255;
}

static uint16_t rgba16(const uint8_t *p)
{
    return (uint16_t)(narrow(p[0], 5) << 11 | narrow(p[1], 5) << 6 | narrow(p[2], 5) << 1 |
                      p[3] >> 7);
}

static uint32_t luma(const uint8_t *p)
{
    return (77u * p[0] + 150u * p[1] + 29u * p[2] + 128) >> 8;
}

/* Two neighbours share U and V: the even texel holds U and the odd one V, each before its Y. The
 * scales undo those of gDPSetConvert's usual factors. */
static uint32_t yuv16(const uint8_t *row, uint32_t x, uint32_t width)
{
    const uint8_t *even = row + 4 * (x & ~1u), *odd = (x | 1) < width ? even + 4 : even;
    int channel = x % 2 ? 0 : 2, factor = x % 2 ? G_CV_K0 : G_CV_K3;
    int twice_difference = even[channel] + odd[channel] - (int)(luma(even) + luma(odd));
    int chroma = 128 + twice_difference * 64 / factor;
    return (uint32_t)(chroma < 0 ? 0 : chroma > 255 ? 255 : chroma) << 8 | luma(row + 4 * x);
}

static uint32_t direct_texel(const rcpsim_texture_t *texture, const uint8_t *row, uint32_t x)
{
    const uint8_t *p = row + 4 * x;
    uint32_t bits = 4u << (texture->size & 3);
    switch (texture->format) {
    case G_IM_FMT_RGBA: return bits == 32 ? load_be32(p) : rgba16(p);
    case G_IM_FMT_YUV: return yuv16(row, x, texture->width);
    case G_IM_FMT_IA: {
        uint32_t alpha_bits = bits == 4 ? 1 : bits / 2;
        return narrow(luma(p), bits - alpha_bits) << alpha_bits | narrow(p[3], alpha_bits);
    }
    default: return narrow(luma(p), bits);
    }
}

static uint32_t palette_capacity(u8 size)
{
    return size == G_IM_SIZ_4b ? 16 : PALETTE_ENTRIES;
}

static void set_color(rcpsim_texture_t *texture, uint32_t index, uint16_t color)
{
    store_be16((uint8_t *)texture->palette + 2 * index, color);
}

static rcpsim_result_t index_colors(const uint8_t *rgba, rcpsim_texture_t *texture,
                                    rcpsim_error_t *error)
{
    uint16_t *rank = calloc(UINT16_MAX + 1, sizeof *rank); /* 1 + index, for each colour seen */
    if (!rank) {
        return rcpsim_fail(error, RCPSIM_ERROR_MEMORY, "out of memory for a palette");
    }
    uint32_t capacity = palette_capacity(texture->size);
    for (uint32_t y = 0; y < texture->height; y++) {
        for (uint32_t x = 0; x < texture->width; x++, rgba += 4) {
            uint16_t color = rgba[3] >> 7 ? rgba16(rgba) : 0;
            if (!rank[color]) {
                rank[color] = (uint16_t)++texture->colors;
            }
            if (rank[color] <= capacity) {
                set_color(texture, rank[color] - 1u, color);
                store_texel(texture, x, y, rank[color] - 1u);
            }
        }
    }
    free(rank);
    if (texture->colors > capacity) {
        return rcpsim_fail(error, RCPSIM_ERROR_LIMIT,
                           "the picture has %u 16-bit colours, but a CI%u palette holds %u",
                           texture->colors, 4u << texture->size, capacity);
    }
    return RCPSIM_OK;
}

static rcpsim_result_t convert(const uint8_t *rgba, rcpsim_texture_t *texture,
                               rcpsim_error_t *error)
{
    if (texture->format == G_IM_FMT_CI) {
        return index_colors(rgba, texture, error);
    }
    for (uint32_t y = 0; y < texture->height; y++, rgba += 4 * (size_t)texture->width) {
        for (uint32_t x = 0; x < texture->width; x++) {
            store_texel(texture, x, y, direct_texel(texture, rgba, x));
        }
        /* A lone last YUV texel needs the V of its padding. */
        if (texture->format == G_IM_FMT_YUV && texture->width % 2) {
            const uint8_t *last = rgba + 4 * (texture->width - 1);
            const uint8_t pair[8] = {last[0], last[1], last[2], 0, last[0], last[1], last[2], 0};
            store_texel(texture, texture->width, y, yuv16(pair, 1, 2));
        }
    }
    return RCPSIM_OK;
}

rcpsim_result_t rcpsim_texture_from_rgba(const uint8_t *rgba, uint32_t width, uint32_t height,
                                         u8 format, u8 size, rcpsim_texture_t *texture,
                                         rcpsim_error_t *error)
{
    *texture = (rcpsim_texture_t){0};
    rcpsim_result_t result = allocate(width, height, format, size, texture, error);
    result = result ? result : convert(rgba, texture, error);
    if (result != RCPSIM_OK) {
        rcpsim_texture_free(texture);
    }
    return result;
}

/* `pixels` holds an index for each pixel, and has room for four bytes each. Indices that do not fit
 * the format are given new ones. */
static rcpsim_result_t convert_indexed(uint8_t *pixels, const uint8_t *colors, uint32_t color_count,
                                       rcpsim_texture_t *texture, rcpsim_error_t *error)
{
    size_t count = (size_t)texture->width * texture->height;
    uint32_t capacity = palette_capacity(texture->size);
    bool fits = true;
    for (size_t i = 0; i < count; i++) {
        fits &= pixels[i] < capacity;
    }
    if (!fits) {
        for (size_t i = count; i-- > 0;) {
            memcpy(pixels + 4 * i, colors + 4 * (size_t)pixels[i], 4);
        }
        return convert(pixels, texture, error);
    }
    texture->colors = MIN(color_count, capacity);
    for (uint32_t i = 0; i < texture->colors; i++) {
        set_color(texture, i, rgba16(colors + 4 * i));
    }
    for (size_t i = 0; i < count; i++) {
        store_texel(texture, i % texture->width, i / texture->width, pixels[i]);
    }
    return RCPSIM_OK;
}

static rcpsim_result_t bad_png(const png_image *png, rcpsim_error_t *error)
{
    return rcpsim_fail(error, RCPSIM_ERROR_FORMAT, "not a whole PNG file (%s)", png->message);
}

static rcpsim_result_t decode(png_image *png, rcpsim_texture_t *texture, rcpsim_error_t *error)
{
    bool indexed = texture->format == G_IM_FMT_CI && (png->format & PNG_FORMAT_FLAG_COLORMAP);
    uint8_t colors[4 * PALETTE_ENTRIES] = {0};
    uint8_t *pixels = malloc(4 * (size_t)png->width * png->height);
    if (!pixels) {
        return rcpsim_fail(error, RCPSIM_ERROR_MEMORY, "out of memory for a picture");
    }
    png->format = indexed ? PNG_FORMAT_RGBA_COLORMAP : PNG_FORMAT_RGBA;
    png->flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
    rcpsim_result_t result =
        !png_image_finish_read(png, NULL, pixels, 0, colors) ? bad_png(png, error)
        : indexed ? convert_indexed(pixels, colors, png->colormap_entries, texture, error)
                  : convert(pixels, texture, error);
    free(pixels);
    return result;
}

rcpsim_result_t rcpsim_texture_from_png(const char *path, u8 format, u8 size,
                                        rcpsim_texture_t *texture, rcpsim_error_t *error)
{
    *texture = (rcpsim_texture_t){0};
    uint8_t *bytes;
    size_t byte_count;
    rcpsim_result_t result = rcpsim_file_read(path, LARGEST_PNG_FILE, &bytes, &byte_count, error);
    if (result != RCPSIM_OK) {
        return result;
    }
    rcpsim_error_t cause;
    png_image png = {.version = PNG_IMAGE_VERSION};
    result = png_image_begin_read_from_memory(&png, bytes, byte_count)
                 ? allocate(png.width, png.height, format, size, texture, &cause)
                 : bad_png(&png, &cause);
    result = result ? result : decode(&png, texture, &cause);
    png_image_free(&png);
    free(bytes);
    if (result != RCPSIM_OK) {
        rcpsim_texture_free(texture);
        return rcpsim_fail(error, result, "%s: %s", path, cause.message);
    }
    return RCPSIM_OK;
}
