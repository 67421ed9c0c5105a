/* The texture unit: from a coordinate to the texels around it, and from those to one colour. */
#include "rdp/render/pipeline/texels.h"

#define BATCH_VECTORS (BATCH_LANES / LANES)

/* One direction of a tile, in s10.5. */
typedef struct {
    int16_t low, high, last;
    wrap_t wrap;
    shift_t shift;
    bool clamps, wraps_past_8_bits;
} axis_t;

/* One axis of a coordinate: the texels before and after it, and 32nds of the way between. */
typedef struct {
    lanes_t before, after, fraction;
} between_t;

/* The filter takes three of the four texels: the nearest of the upper left and the lower right,
 * and its two neighbours, whose weights are in 32nds. The taps are in the order: nearest, its
 * neighbour in S, its neighbour in T, opposite. */
typedef struct {
    lanes_t addresses[4], columns[2];
    lanes_t weight_s, weight_t;
} texel_footprint_t;

typedef struct {
    const rcpsim_rdp_state_t *state;
    const rcpsim_rdp_tile_t *tile;
    texture_t texture;
    bool four_taps; /* texels are read in fours, although they may be all from one place */
    bool bilinear, mid_texel;
    bool filters;  /* rather than converting from YUV */
    bool converts; /* the first cycle's texel is an input */
    bool yuv, signed_chroma, separate_luma;
} sampler_t;

ALWAYS_INLINE axis_t axis_of(const rcpsim_rdp_axis_t *axis)
{
    int32_t last = ((axis->high >> 2) - (axis->low >> 2)) & 0x3ff;
    return (axis_t){.low = (int16_t)(8 * axis->low),
                    .high = (int16_t)(8 * axis->high),
                    .last = (int16_t)(32 * last),
                    .wrap = wrap_of(axis),
                    .shift = shift_of(axis),
                    .clamps = axis->clamp || !axis->mask,
                    .wraps_past_8_bits = axis->mask > 8 && !axis->mirror};
}

ALWAYS_INLINE void set_up(sampler_t *sampler, const render_t *render, uint32_t cycle,
                          uint32_t index)
{
    const rcpsim_rdp_state_t *state = &render->registers.state;
    const rcpsim_rdp_modes_t *modes = &state->modes;
    const rcpsim_rdp_tile_t *tile = &state->tiles[index];
    sampler->state = state;
    sampler->tile = tile;
    sampler->texture = texture_of(render, tile);
    sampler->four_taps = modes->bilinear || modes->tlut;
    sampler->bilinear = modes->bilinear;
    sampler->mid_texel = modes->mid_texel;
    sampler->filters = modes->filter[cycle];
    sampler->converts = cycle && modes->convert_one;
    sampler->yuv = tile->format == RCPSIM_YUV;
    sampler->signed_chroma = sampler->yuv && !modes->tlut;
    sampler->separate_luma = sampler->signed_chroma && tile->size >= RCPSIM_16BIT;
}

/* --- Where the texels are --- */

ALWAYS_INLINE between_t locate(const axis_t *axis, lanes_t coordinate)
{
    coordinate = shifted(axis->shift, coordinate);
    lanes_t in_tile = coordinate - axis->low;
    if (axis->clamps) {
        in_tile = pick(coordinate < axis->high, greater(coordinate, splat(axis->low)) - axis->low,
                       splat(axis->last));
    }
    lanes_t texel = in_tile >> 5;
    return (between_t){wrapped(axis->wrap, texel), wrapped(axis->wrap, texel + 1), in_tile & 31};
}

/* Rows are numbered in eight bits, but the step to the next row may carry out of them. */
ALWAYS_INLINE between_t locate_row(const axis_t *axis, lanes_t coordinate)
{
    between_t t = locate(axis, coordinate);
    lanes_t after = t.after - (t.before & ~0xff);
    if (axis->wraps_past_8_bits) {
        after &= t.after != 0;
    }
    return (between_t){t.before & 0xff, after, t.fraction};
}

ALWAYS_INLINE between_t turned(between_t axis, lanes_t turn)
{
    lanes_t difference = (axis.before ^ axis.after) & turn;
    return (between_t){axis.before ^ difference, axis.after ^ difference,
                       pick(turn, 32 - axis.fraction, axis.fraction)};
}

/* Only the bits of a column that are in `column_mask` count for its address. */
ALWAYS_INLINE void find_footprint(texel_footprint_t *footprint, const sampler_t *sampler,
                                  between_t s, between_t t, int16_t column_mask)
{
    const texture_t *texture = &sampler->texture;
    if (!sampler->four_taps) {
        footprint->addresses[0] =
            texel_address(texture, tmem_row(texture, t.before), s.before & column_mask);
        footprint->columns[0] = s.before;
        return;
    }
    if (!sampler->bilinear) {
        s.after = s.before;
        t.after = t.before;
    }
    lanes_t from_lower_right = s.fraction + t.fraction > 31;
    s = turned(s, from_lower_right);
    t = turned(t, from_lower_right);
    UNROLLED
    for (uint32_t i = 0; i < 4; i++) {
        footprint->addresses[i] =
            texel_address(texture, tmem_row(texture, i & 2 ? t.after : t.before),
                          (i & 1 ? s.after : s.before) & column_mask);
    }
    footprint->columns[0] = s.before;
    footprint->columns[1] = s.after;
    footprint->weight_s = s.fraction;
    footprint->weight_t = t.fraction;
}

/* --- Filtering --- */

ALWAYS_INLINE color_t fetch_tap(const texture_t *texture, texel_kind_t kind,
                                const texel_footprint_t *footprint, int32_t tap)
{
    return fetch_texel(texture, kind, &footprint->addresses[tap], footprint->columns[tap & 1], tap);
}

ALWAYS_INLINE lanes_t is_central(const texel_footprint_t *footprint)
{
    return (footprint->weight_s == 16) & (footprint->weight_t == 16);
}

ALWAYS_INLINE lanes_t filter(const color_t taps[4], uint32_t channel,
                             const texel_footprint_t *footprint)
{
    lanes_t nearest = taps[0].of[channel];
    lanes_t sum = (taps[1].of[channel] - nearest) * footprint->weight_s +
                  (taps[2].of[channel] - nearest) * footprint->weight_t;
    return nearest + rounded_product(sum, splat(1 << 10));
}

/* With mid-texel filtering, a point in the very middle takes all four. */
ALWAYS_INLINE lanes_t filter_middle(const color_t taps[4], uint32_t channel,
                                    const texel_footprint_t *footprint)
{
    lanes_t sum =
        taps[0].of[channel] + taps[1].of[channel] + taps[2].of[channel] + taps[3].of[channel];
    return pick(is_central(footprint), (sum + 2) >> 2, filter(taps, channel, footprint));
}

/* The filter's multipliers with other inputs: three products, whose sum has eight fraction bits. */
static lanes_t add_products(lanes_t base, const lanes_t values[3], const lanes_t weights[3])
{
    wide_t sums;
    for (uint32_t half = 0; half < 2; half++) {
        words_t sum = (words_t){0} + 0x80;
        for (uint32_t i = 0; i < 3; i++) {
            sum += half_of(values[i], half) * half_of(weights[i], half);
        }
        sums.halves[half] = sum >> 8;
    }
    return base + low_bits(sums);
}

/* K0 to K3 are the weights. */
static color_t convert_from_yuv(const rcpsim_rdp_state_t *state, color_t yuv)
{
    lanes_t k[4];
    for (uint32_t i = 0; i < 4; i++) {
        k[i] = splat(2 * state->convert[i] + 1);
    }
    const lanes_t weights[3][3] = {{splat(0), k[0]}, {k[1], k[2]}, {k[3]}};
    color_t color = everywhere(yuv.of[BLUE]);
    for (uint32_t channel = RED; channel <= BLUE; channel++) {
        color.of[channel] = add_products(yuv.of[BLUE], yuv.of, weights[channel]);
    }
    return color;
}

/* The filter with the first cycle's texel for its weights and its base. */
static lanes_t filter_by_texel(const color_t taps[4], uint32_t channel, lanes_t central,
                               const color_t *texel)
{
    lanes_t nearest = taps[0].of[channel];
    const lanes_t steps[] = {taps[1].of[channel] - nearest, taps[2].of[channel] - nearest,
                             taps[3].of[channel] - nearest};
    const lanes_t weights[] = {texel->of[RED], texel->of[GREEN], central & 64};
    return add_products(texel->of[BLUE], steps, weights);
}

/* Two texels share their U and V, which therefore have half the fraction and twice the step. The
 * first footprint is theirs, and so for red and green; the second is for blue and alpha. */
static void fetch_with_chroma(const sampler_t *sampler, between_t s, between_t t,
                              texel_footprint_t footprints[2], color_t taps[4])
{
    const texture_t *texture = &sampler->texture;
    between_t chroma = s;
    if (sampler->yuv && sampler->four_taps) {
        chroma =
            (between_t){s.before, 2 * s.after - s.before, s.fraction >> 1 | (s.before & 1) << 4};
    }
    find_footprint(&footprints[0], sampler, chroma, t, sampler->separate_luma ? ~1 : ~0);
    find_footprint(&footprints[1], sampler, s, t, ~0);
    for (int32_t i = 0; i < (sampler->four_taps ? 4 : 1); i++) {
        taps[i] = fetch_tap(texture, texture->kind, &footprints[0], i);
        if (sampler->separate_luma) {
            fetch_luma(texture, sampler->tile->size, &footprints[1].addresses[i],
                       footprints[1].columns[i & 1], &taps[i]);
        }
    }
}

/* Everything but plain filtering. `first` is the first cycle's texel, if that is an input. */
static color_t sample_unusually(const sampler_t *sampler, between_t s, between_t t, color_t first)
{
    if (sampler->converts && !sampler->filters) {
        return convert_from_yuv(sampler->state, first);
    }
    if (sampler->converts && !sampler->four_taps) {
        return everywhere(first.of[BLUE]);
    }
    texel_footprint_t footprints[2];
    color_t taps[4];
    fetch_with_chroma(sampler, s, t, footprints, taps);
    color_t color = taps[0];
    for (uint32_t channel = 0; sampler->four_taps && channel < CHANNELS; channel++) {
        const texel_footprint_t *footprint = &footprints[channel >= BLUE];
        if (sampler->converts) {
            lanes_t central = is_central(footprint) & mask_of(sampler->mid_texel);
            color.of[channel] = filter_by_texel(taps, channel, central, &first);
        } else if (sampler->filters) {
            color.of[channel] = sampler->mid_texel ? filter_middle(taps, channel, footprint)
                                                   : filter(taps, channel, footprint);
        }
    }
    if (sampler->signed_chroma && !sampler->converts) {
        color.of[RED] -= 0x80;
        color.of[GREEN] -= 0x80;
    }
    return sampler->filters ? color : convert_from_yuv(sampler->state, color);
}

/* --- A batch --- */

ALWAYS_INLINE void put_color(batch_t *batch, uint32_t plane, size_t lane, color_t color)
{
    UNROLLED
    for (uint32_t channel = 0; channel < CHANNELS; channel++) {
        put(batch, plane + channel, lane, color.of[channel]);
    }
}

__attribute__((noinline)) static void sample_batch_unusually(render_t *render, uint32_t cycle,
                                                             uint32_t index, uint32_t plane)
{
    batch_t *batch = &render->batch;
    sampler_t sampler;
    set_up(&sampler, render, cycle, index);
    const axis_t s = axis_of(&sampler.tile->s);
    const axis_t t = axis_of(&sampler.tile->t);
    for (size_t i = 0, lanes = batch->lanes; i < lanes; i += LANES) {
        color_t color;
        for (uint32_t channel = 0; channel < CHANNELS; channel++) {
            color.of[channel] = sign_extend(get(batch, PLANE_TEXEL0 + channel, i), 9);
        }
        color = sample_unusually(&sampler, locate(&s, get(batch, PLANE_STW, i)),
                                 locate_row(&t, get(batch, PLANE_STW + 1, i)), color);
        for (uint32_t channel = 0; channel < CHANNELS; channel++) {
            put(batch, plane + channel, i, NINE_BITS(color.of[channel]));
        }
    }
}

ALWAYS_INLINE void filter_batch(batch_t *batch, const sampler_t *sampler, texel_kind_t kind,
                                const texel_footprint_t *footprint, uint32_t plane)
{
    const texture_t texture = sampler->texture;
    const bool four_taps = sampler->four_taps;
    const bool mid_texel = sampler->mid_texel;
    for (size_t i = 0, lanes = batch->lanes; i < lanes; i += LANES, footprint++) {
        color_t taps[4];
        color_t color = taps[0] = fetch_tap(&texture, kind, footprint, 0);
        if (four_taps) {
            taps[1] = fetch_tap(&texture, kind, footprint, 1);
            taps[2] = fetch_tap(&texture, kind, footprint, 2);
            if (mid_texel && mask_bits(is_central(footprint))) {
                taps[3] = fetch_tap(&texture, kind, footprint, 3);
                for (uint32_t channel = 0; channel < CHANNELS; channel++) {
                    color.of[channel] = filter_middle(taps, channel, footprint);
                }
            } else {
                for (uint32_t channel = 0; channel < CHANNELS; channel++) {
                    color.of[channel] = filter(taps, channel, footprint);
                }
            }
        }
        put_color(batch, plane, i, color);
    }
}

static void sample_tile(render_t *render, uint32_t cycle, uint32_t index, uint32_t plane)
{
    batch_t *batch = &render->batch;
    sampler_t sampler;
    set_up(&sampler, render, cycle, index);
    if (sampler.yuv || sampler.converts || !sampler.filters) {
        sample_batch_unusually(render, cycle, index, plane);
        return;
    }
    if (sampler.four_taps && !sampler.bilinear) {
        /* Filtering four equal entries gives that entry. */
        sampler.four_taps = !render_palette_is_even(render, sampler.tile);
    }
    const axis_t s = axis_of(&sampler.tile->s);
    const axis_t t = axis_of(&sampler.tile->t);
    texel_footprint_t footprints[BATCH_VECTORS];
    for (size_t i = 0, lanes = batch->lanes; i < lanes; i += LANES) {
        find_footprint(&footprints[i / LANES], &sampler, locate(&s, get(batch, PLANE_STW, i)),
                       locate_row(&t, get(batch, PLANE_STW + 1, i)), ~0);
    }
    /* The commonest kinds are compiled apart, which spares each tap a choice. */
    switch (sampler.texture.kind) {
    case TEXELS_RGBA16: filter_batch(batch, &sampler, TEXELS_RGBA16, footprints, plane); break;
    case TEXELS_RGBA32: filter_batch(batch, &sampler, TEXELS_RGBA32, footprints, plane); break;
    default: filter_batch(batch, &sampler, sampler.texture.kind, footprints, plane); break;
    }
}

/* Gives the texels in `from` to the lanes whose level of detail chose that tile for this cycle. */
static void keep_chosen(batch_t *batch, uint32_t from, uint32_t cycle, uint32_t index)
{
    uint32_t plane = cycle ? PLANE_TEXEL1 : PLANE_TEXEL0;
    for (size_t i = 0, lanes = batch->lanes; i < lanes; i += LANES) {
        lanes_t chosen = get(batch, PLANE_TILE0 + cycle, i) == splat((int32_t)index);
        UNROLLED
        for (uint32_t channel = 0; channel < CHANNELS; channel++) {
            put(batch, plane + channel, i,
                pick(chosen, get(batch, from + channel, i), get(batch, plane + channel, i)));
        }
    }
}

void sample_textures(render_t *render, uint32_t tiles)
{
    const rcpsim_rdp_modes_t *modes = &render->registers.state.modes;
    const plan_t *plan = &render->plan;
    if (!modes->lod) {
        uint32_t tile = render->primitive.gradients.tile;
        tiles = 1u << tile | 0x100u << ((tile + 1) & 7);
    }
    tiles &= (plan->needs.texel0 ? 0xff : 0) | (plan->needs.texel1 ? 0xff00 : 0);
    bool cycles_alike = modes->filter[0] == modes->filter[1] && !modes->convert_one;
    for (uint32_t left = tiles; left; left &= left - 1) {
        uint32_t cycle = (uint32_t)__builtin_ctz(left) / 8;
        uint32_t index = (uint32_t)__builtin_ctz(left) % 8;
        bool alone = (tiles >> 8 * cycle & 0xff) == 1u << index;
        uint32_t plane = !alone ? PLANE_SAMPLED : cycle ? PLANE_TEXEL1 : PLANE_TEXEL0;
        sample_tile(render, cycle, index, plane);
        if (!alone) {
            keep_chosen(&render->batch, plane, cycle, index);
        }
        if (cycle == 0 && cycles_alike && left & 0x100u << index) {
            keep_chosen(&render->batch, plane, 1, index);
            left &= ~(0x100u << index);
        }
    }
}

uint32_t texel_at(const render_t *render, uint32_t tile, uint32_t s, uint32_t t)
{
    sampler_t sampler;
    set_up(&sampler, render, 0, tile);
    sampler.four_taps = false;
    texel_footprint_t footprints[2];
    color_t taps[4];
    fetch_with_chroma(&sampler, (between_t){.before = splat((int32_t)(s & 0x1fff))},
                      (between_t){.before = splat((int32_t)(t & 0x3ff))}, footprints, taps);
    uint32_t texel = 0;
    for (uint32_t channel = 0; channel < CHANNELS; channel++) {
        texel = texel << 8 | (uint32_t)taps[0].of[channel][0];
    }
    return texel;
}
