/* Checks on the tiles that a primitive samples, and on the parts of TMEM that they lead to. */
#include "host/analysis/check/rdp/shadow.h"

#include <string.h>
#include <sys/param.h>

#define MASK_BITS_MOST 10u

/* Whole texels from the corner of a tile, both ends included. */
typedef struct {
    int32_t first, last;
} texel_range_t;

static int32_t clamp(int32_t value, int32_t least, int32_t most)
{
    return value < least ? least : value > most ? most : value;
}

static bool clamps(const rcpsim_rdp_axis_t *axis, const checked_primitive_t *primitive)
{
    return primitive->cycle != RCPSIM_COPY && (axis->clamp || !axis->mask);
}

static int32_t last_texel(const rcpsim_rdp_axis_t *axis)
{
    return (axis->high / 4 - axis->low / 4) & 0x3ff;
}

/* From a coordinate with 10 fraction bits. */
static int32_t texel_at(const rcpsim_rdp_axis_t *axis, int32_t coordinate)
{
    coordinate =
        axis->shift > 10 ? coordinate * (1 << (16 - axis->shift)) : coordinate >> axis->shift;
    return (coordinate - axis->low * 256) >> 10;
}

/* The texels under the pixels of a rectangle that the scissor leaves, along S or T. False if it
 * leaves none. */
static bool rectangle_extent(const rdp_shadow_t *shadow, const checked_primitive_t *primitive,
                             const rcpsim_rdp_axis_t *axis, bool along_t, texel_range_t *extent)
{
    const rcpsim_rdp_scissor_t *scissor = &shadow->rdp->scissor;
    bool copies = primitive->cycle == RCPSIM_COPY;
    bool across = along_t == (primitive->opcode == RDP_OP_TEXTURE_RECTANGLE_FLIP);
    int32_t low = rdp_get(primitive->words, across ? RDP_RECT_LEFT : RDP_RECT_TOP);
    int32_t high = rdp_get(primitive->words, across ? RDP_RECT_RIGHT : RDP_RECT_BOTTOM);
    int32_t origin = low / 4;
    int32_t first = clamp(copies ? origin : (low + 3) / 4,
                          ((across ? scissor->left : scissor->top) + 3) / 4, INT32_MAX);
    int32_t last = clamp(copies ? high / 4 : (high + 3) / 4 - 1, -1,
                         ((across ? scissor->right : scissor->bottom) + 3) / 4 - 1);

    int32_t start = rdp_get(primitive->words, along_t ? RDP_RECT_T : RDP_RECT_S) * 32;
    int32_t step = rdp_get(primitive->words, along_t ? RDP_RECT_DTDY : RDP_RECT_DSDX);
    step = copies && across ? step / 4 : step;
    int32_t a = texel_at(axis, start + (first - origin) * step);
    int32_t b = texel_at(axis, start + (last - origin) * step);
    *extent = a < b ? (texel_range_t){a, b} : (texel_range_t){b, a};
    return first <= last;
}

static texel_range_t clamp_and_mask(const rcpsim_rdp_axis_t *axis,
                                    const checked_primitive_t *primitive, texel_range_t extent)
{
    if (clamps(axis, primitive)) {
        extent.first = clamp(extent.first, 0, last_texel(axis));
        extent.last = clamp(extent.last, 0, last_texel(axis));
    }
    int32_t size = 1 << (axis->mask && axis->mask < MASK_BITS_MOST ? axis->mask : MASK_BITS_MOST);
    if (axis->mask && (extent.first < 0 || extent.last >= size)) {
        bool one_turn = (extent.first & -size) == (extent.last & -size);
        bool mirrored = axis->mirror && extent.first & size;
        extent = !one_turn  ? (texel_range_t){0, size - 1}
                 : mirrored ? (texel_range_t){~extent.last & (size - 1), ~extent.first & (size - 1)}
                            : (texel_range_t){extent.first & (size - 1), extent.last & (size - 1)};
    }
    return (texel_range_t){clamp(extent.first, 0, 0x3ff), clamp(extent.last, 0, 0x3ff)};
}

static uint32_t word_in_row(const rcpsim_rdp_tile_t *tile, int32_t texel)
{
    uint32_t size = tile->format == RCPSIM_YUV ? RCPSIM_8BIT
                    : rdp_tile_is_split(tile)  ? RCPSIM_16BIT
                                               : tile->size;
    return ((uint32_t)texel << size) / 16;
}

static bool is_in_upper_half(const rcpsim_rdp_tile_t *tile, int32_t s, int32_t t)
{
    return (tile->tmem + (uint32_t)t * tile->line + word_in_row(tile, s)) % TMEM_WORDS >= TMEM_HALF;
}

/* A tile may begin a word early, at the top of TMEM, with its corner moved to make up for it. So
 * the texels that are read count, or for a triangle the one at (0, 0). */
static bool reads_upper_half(const rcpsim_rdp_tile_t *tile, const checked_primitive_t *primitive,
                             bool exact, texel_range_t s, texel_range_t t)
{
    if (exact) {
        return is_in_upper_half(tile, s.first, t.first) || is_in_upper_half(tile, s.last, t.last);
    }
    s.first = s.last = texel_at(&tile->s, 0);
    t.first = t.last = texel_at(&tile->t, 0);
    return tile->tmem >= TMEM_HALF &&
           is_in_upper_half(tile, clamp_and_mask(&tile->s, primitive, s).first,
                            clamp_and_mask(&tile->t, primitive, t).first);
}

static void mark_texels(const rcpsim_rdp_tile_t *tile, bool lower_half, texel_range_t s,
                        texel_range_t t, tmem_map_t *texels)
{
    uint32_t wrap = lower_half || rdp_tile_is_split(tile) ? TMEM_HALF : TMEM_WORDS;
    uint32_t first = word_in_row(tile, s.first);
    uint32_t last = word_in_row(tile, s.last);
    /* Past this many rows, it is only going round again. */
    uint32_t rows = MIN((uint32_t)(t.last - t.first) + 1, tile->line ? wrap : 1);
    uint32_t words = MIN(last - first + 1, wrap);
    uint32_t start = tile->tmem + (uint32_t)t.first * tile->line + first;
    if (words >= tile->line) {
        words = MIN((rows - 1) * tile->line + words, wrap);
        rows = 1;
    }
    for (uint32_t row = 0; row < rows; row++) {
        for (uint32_t done = 0, count; done < words; done += count) {
            uint32_t word = (start + row * tile->line + done) % wrap;
            count = MIN(words - done, 64 - word % 64);
            uint64_t bits = UINT64_MAX >> (64 - count) % 64 << word % 64;
            texels->bits[word / 64] |= bits;
            texels->bits[(rdp_tile_is_split(tile) ? word + TMEM_HALF : word) / 64] |= bits;
        }
    }
}

/* The first word of `read` that is not `loaded`, or TMEM_WORDS. Unless `exact` says that every
 * marked word is read, one that is loaded excuses the rest. */
static uint32_t first_missing(const tmem_map_t *read, const tmem_map_t *loaded, bool exact)
{
    bool any_loaded = false;
    uint32_t missing = TMEM_WORDS;
    for (uint32_t i = TMEM_WORDS / 64; i-- > 0;) {
        uint64_t unloaded = read->bits[i] & ~loaded->bits[i];
        missing = unloaded ? 64 * i + (uint32_t)__builtin_ctzll(unloaded) : missing;
        any_loaded |= unloaded != read->bits[i];
    }
    return exact || !any_loaded ? missing : TMEM_WORDS;
}

static void check_palette(check_context_t *context, uint32_t index, const rcpsim_rdp_tile_t *tile,
                          tmem_map_t *sampled)
{
    const rdp_shadow_t *shadow = context->state;
    tmem_map_t palette = {0};
    if (tile->size == RCPSIM_4BIT) {
        uint32_t first = TMEM_HALF + 16 * tile->palette;
        palette.bits[first / 64] = 0xffffull << first % 64;
    } else {
        memset(&palette.bits[TMEM_HALF / 64], 0xff, TMEM_HALF / 8);
    }
    uint32_t missing = first_missing(&palette, &shadow->palettes, false);
    shadow_flag(context, missing < TMEM_WORDS, CHECK_TMEM_UNLOADED, &shadow->tiles[index],
                "Tile %u reads its palette at TMEM 0x%03X, %s", index, 8 * missing,
                tmem_marked(&shadow->loaded, missing) ? "where a texture was loaded last"
                                                      : "where nothing was loaded");
    replaced_check(context, index, &palette, 0, true);
    tmem_add(sampled, &palette);
}

static void check_texels(check_context_t *context, const checked_primitive_t *primitive,
                         uint32_t index, const rcpsim_rdp_tile_t *tile, tmem_map_t *sampled)
{
    const rdp_shadow_t *shadow = context->state;
    bool indexed = shadow->rdp->modes.tlut;
    bool exact =
        !primitive->triangle && !(shadow->rdp->modes.perspective || shadow->rdp->modes.lod);
    texel_range_t s = {0, 0x3ff};
    texel_range_t t = {0, 0x3ff};
    if (exact && !(rectangle_extent(shadow, primitive, &tile->s, false, &s) &&
                   rectangle_extent(shadow, primitive, &tile->t, true, &t))) {
        return;
    }
    bool outside = (!tile->s.mask && s.first < 0) || (!tile->t.mask && t.first < 0);
    shadow_flag(context, exact && primitive->cycle == RCPSIM_COPY && outside, CHECK_COPY_DUBIOUS,
                &shadow->tile_sizes[index], "Copy mode does not clamp, and starts outside tile %u",
                index);

    s = clamp_and_mask(&tile->s, primitive, s);
    t = clamp_and_mask(&tile->t, primitive, t);
    shadow_flag(context,
                (indexed || rdp_tile_is_split(tile)) &&
                    reads_upper_half(tile, primitive, exact, s, t),
                CHECK_TILE_MISUSE, &shadow->tiles[index],
                "Tile %u has texels in the upper half of TMEM, which its format needs for %s",
                index, indexed ? "the palette" : "half of each texel");

    tmem_map_t texels = {0};
    mark_texels(tile, indexed, s, t, &texels);
    uint32_t missing = first_missing(&texels, &shadow->loaded, exact);
    shadow_flag(context, missing < TMEM_WORDS, CHECK_TMEM_UNLOADED, &shadow->tiles[index],
                "Tile %u reads texels at TMEM 0x%03X, where nothing was loaded", index,
                8 * missing);
    replaced_check(context, index, &texels, tile->tmem, false);
    tmem_add(sampled, &texels);
    if (indexed) {
        check_palette(context, index, tile, sampled);
    }
}

/* LOAD_BLOCK counts rows by adding dxt for each word, which drifts for some widths. */
static void check_block_rows(check_context_t *context, const rcpsim_rdp_tile_t *tile)
{
    rdp_shadow_t *shadow = context->state;
    rcpsim_site_t *block = &shadow->last_block;
    if (!block->has_rdp_command || tile->tmem != shadow->last_block_tmem || !tile->line) {
        return;
    }
    uint32_t dxt = rdp_get(&block->rdp_command, RDP_BLOCK_DXT);
    uint32_t word = 0;
    while (word < shadow->last_block_words && (word * dxt >> 11) % 2 == word / tile->line % 2) {
        word++;
    }
    shadow_flag(context, word < shadow->last_block_words, CHECK_LOAD_DUBIOUS, block,
                "LOAD_BLOCK's dxt of 0x%03X does not fit rows of %u words, and garbles row %u", dxt,
                tile->line, word / tile->line);
    block->has_rdp_command = false;
}

static void check_copied_format(check_context_t *context, uint32_t index,
                                const rcpsim_rdp_tile_t *tile)
{
    const rdp_shadow_t *shadow = context->state;
    const rcpsim_site_t *setting = &shadow->tiles[index];
    uint32_t target = shadow->rdp->color_image.size;
    uint32_t source = shadow->rdp->modes.tlut ? RCPSIM_16BIT : tile->size;
    if (!shadow_flag(context, source != target, CHECK_COPY_MISUSE, setting,
                     "Copy mode cannot turn tile %u's %u-bit texels into %u-bit pixels", index,
                     4u << source, 4u << target)) {
        shadow_flag(
            context,
            target == RCPSIM_16BIT && tile->format != RCPSIM_RGBA && !shadow->rdp->modes.tlut,
            CHECK_COPY_DUBIOUS, setting,
            "Copy mode moves tile %u's bits as they are, though they are not RGBA16", index);
    }
}

static void check_filtered_format(check_context_t *context, const checked_primitive_t *primitive,
                                  uint32_t index, const rcpsim_rdp_tile_t *tile)
{
    const rdp_shadow_t *shadow = context->state;
    const rcpsim_site_t *modes = &shadow->settings[RDP_OP_SET_OTHER_MODES];
    shadow_flag(context, tile->format == RCPSIM_CI && !shadow->rdp->modes.tlut, CHECK_TILE_MISUSE,
                modes, "Tile %u is colour-indexed, but palette lookup is off", index);
    bool filters = shadow->rdp->modes.filter[index != primitive->tile];
    if (tile->format == RCPSIM_YUV) {
        bool converts_later = primitive->cycle == RCPSIM_2CYCLE && shadow->rdp->modes.convert_one;
        shadow_flag(context, filters && !converts_later, CHECK_TILE_MISUSE, modes,
                    "Tile %u is YUV, but the mode filters it and never converts it", index);
        shadow_flag(context, !filters && shadow->rdp->modes.bilinear, CHECK_TILE_DUBIOUS, modes,
                    "Filtering YUV tile %u takes two cycles, with conversion in the second", index);
        shadow_flag(context, !shadow->rdp->commands[RDP_OP_SET_CONVERT], CHECK_UNSET_STATE,
                    &shadow->tiles[index], "Tile %u is YUV, but no conversion factors are set",
                    index);
    } else {
        shadow_flag(context, !filters, CHECK_TILE_MISUSE, modes,
                    "The mode converts from YUV, but tile %u is not YUV", index);
    }
}

static void check_tile(check_context_t *context, const checked_primitive_t *primitive,
                       uint32_t index, tmem_map_t *sampled)
{
    const rdp_shadow_t *shadow = context->state;
    const rcpsim_site_t *setting = &shadow->tiles[index];
    rcpsim_rdp_tile_t tile = shadow->rdp->tiles[index];
    if (shadow_flag(context, !shadow->rdp->tile_commands[index], CHECK_UNSET_STATE, NULL,
                    "Drawing with tile %u, which was never set", index) ||
        shadow_flag(context,
                    !shadow->rdp->tile_size_commands[index] &&
                        (clamps(&tile.s, primitive) || clamps(&tile.t, primitive)),
                    CHECK_UNSET_STATE, setting, "Tile %u clamps to a size that was never set",
                    index)) {
        return;
    }
    bool indexed = shadow->rdp->modes.tlut;
    shadow_flag(context, indexed && tile.format != RCPSIM_CI,
                tile.size <= RCPSIM_8BIT ? CHECK_TILE_DUBIOUS : CHECK_TILE_MISUSE,
                &shadow->settings[RDP_OP_SET_OTHER_MODES],
                "Palette lookup is on, but tile %u is not colour-indexed", index);
    shadow_flag(context, tile.format == RCPSIM_CI && tile.size == RCPSIM_8BIT && tile.palette,
                CHECK_TILE_DUBIOUS, setting, "Tile %u is CI8, so its palette number is ignored",
                index);
    if (primitive->cycle == RCPSIM_COPY) {
        check_copied_format(context, index, &tile);
    } else {
        check_filtered_format(context, primitive, index, &tile);
    }
    check_block_rows(context, &tile);
    check_texels(context, primitive, index, &tile, sampled);
}

void check_sampling(check_context_t *context, const checked_primitive_t *primitive,
                    tmem_map_t *touched)
{
    const rdp_shadow_t *shadow = context->state;
    uint32_t tiles = primitive->tiles;
    /* Which further tiles LOD picks varies by pixel, and a converted texel needs none. */
    if (tiles && (shadow->rdp->modes.lod || shadow->rdp->modes.convert_one)) {
        tiles = 1u << primitive->tile;
    }
    for (uint32_t index = 0; index < RCPSIM_TILE_COUNT; index++) {
        if (tiles >> index & 1) {
            check_tile(context, primitive, index, touched);
        }
    }
}
