/* The texture unit: from a coordinate to the texels around it, and from those to one colour. */
#include "rdp/render/pipeline/texels.h"

#define PAIR_MASK 0x00ff00ff

/* One axis of a coordinate: the texels before and after it, and 32nds of the way between. */
typedef struct {
    lanes_t before, after, fraction;
} between_t;

/* The filter takes three of the four texels: the nearest of the upper left and the lower right,
 * and its two neighbours. `weight_s` and `weight_t` are theirs, in 32nds. */
typedef struct {
    lanes_t from_lower_right, weight_s, weight_t;
} triangle_t;

/* In the order: nearest, its neighbour in S, its neighbour in T, opposite. */
typedef struct {
    lanes_t texels[4];
} taps_t;

typedef struct {
    const uint8_t *tmem;
    const rcpsim_rdp_state_t *state;
    const rcpsim_rdp_tile_t *tile;
    bool four_taps; /* texels are read in fours, although they may be all from one place */
    bool filters;   /* rather than converting from YUV */
    bool converts;  /* the first cycle's texel is an input */
    bool yuv, signed_chroma, separate_luma;
} sampler_t;

ALWAYS_INLINE between_t locate(const rcpsim_rdp_axis_t *axis, lanes_t coordinate)
{
    coordinate = shifted(axis, coordinate);
    lanes_t in_tile = coordinate - 8 * axis->low;
    if (axis->clamp || !axis->mask) {
        int32_t last = ((axis->high >> 2) - (axis->low >> 2)) & 0x3ff;
        in_tile =
            pick(coordinate >= 8 * axis->high, splat(32 * last), in_tile & ~(in_tile << 15 >> 31));
    }
    lanes_t texel = in_tile >> 5;
    return (between_t){wrapped(axis, texel), wrapped(axis, texel + 1), in_tile & 31};
}

/* Rows are numbered in eight bits, but the step to the next row may carry out of them. */
ALWAYS_INLINE between_t locate_row(const rcpsim_rdp_axis_t *axis, lanes_t coordinate)
{
    between_t t = locate(axis, coordinate);
    lanes_t after = (t.before & 0xff) + (t.after - t.before);
    if (axis->mask > 8 && !axis->mirror) {
        after = pick(t.after == 0, splat(0), after);
    }
    return (between_t){t.before & 0xff, after, t.fraction};
}

ALWAYS_INLINE triangle_t triangle_of(lanes_t fraction_s, lanes_t fraction_t)
{
    lanes_t far = fraction_s + fraction_t >= 32;
    return (triangle_t){far, pick(far, 32 - fraction_s, fraction_s),
                        pick(far, 32 - fraction_t, fraction_t)};
}

ALWAYS_INLINE between_t turned(between_t axis, lanes_t turn)
{
    lanes_t difference = (axis.before ^ axis.after) & turn;
    return (between_t){axis.before ^ difference, axis.after ^ difference, axis.fraction};
}

ALWAYS_INLINE lanes_t fetch(const sampler_t *sampler, tmem_row_t row, lanes_t s, uint32_t bank)
{
    const rcpsim_rdp_modes_t *modes = &sampler->state->modes;
    if (modes->tlut) {
        return look_up(sampler->tmem, modes->tlut_ia,
                       fetch_index(sampler->tmem, sampler->tile, row, s), bank);
    }
    return fetch_texel(sampler->tmem, sampler->tile, row, s);
}

ALWAYS_INLINE lanes_t fetch_one(const sampler_t *sampler, lanes_t s, lanes_t t)
{
    tmem_row_t row = tmem_row(sampler->tile, t);
    lanes_t texel = fetch(sampler, row, s, 0);
    return sampler->separate_luma ? texel | fetch_luma(sampler->tmem, sampler->tile->size, row, s)
                                  : texel;
}

ALWAYS_INLINE taps_t fetch_taps(const sampler_t *sampler, between_t s, between_t t, uint32_t count)
{
    tmem_row_t near_row = tmem_row(sampler->tile, t.before);
    tmem_row_t far_row = tmem_row(sampler->tile, t.after);
    taps_t taps = {{fetch(sampler, near_row, s.before, 0), fetch(sampler, near_row, s.after, 1),
                    fetch(sampler, far_row, s.before, 2)}};
    if (count == 4) {
        taps.texels[3] = fetch(sampler, far_row, s.after, 3);
    }
    return taps;
}

static void add_luma(const sampler_t *sampler, taps_t *taps, between_t s, between_t t)
{
    for (uint32_t i = 0; i < 4; i++) {
        taps->texels[i] |= fetch_luma(sampler->tmem, sampler->tile->size,
                                      tmem_row(sampler->tile, i & 2 ? t.after : t.before),
                                      i & 1 ? s.after : s.before);
    }
}

/* Filters two channels at once: red and green, or, with a shift of 8, blue and alpha. */
ALWAYS_INLINE lanes_t filter_pair(const taps_t *taps, uint32_t shift, triangle_t triangle,
                                  bool mid_texel)
{
    lanes_t pairs[4];
    for (uint32_t i = 0; i < 4; i++) {
        pairs[i] = taps->texels[i] >> shift & PAIR_MASK;
    }
    lanes_t sum = scale_halves(pairs[0], 32 - triangle.weight_s - triangle.weight_t) +
                  scale_halves(pairs[1], triangle.weight_s) +
                  scale_halves(pairs[2], triangle.weight_t);
    if (mid_texel) {
        lanes_t central = (triangle.weight_s == 16) & (triangle.weight_t == 16);
        sum = pick(central, 8 * (pairs[0] + pairs[1] + pairs[2] + pairs[3]), sum);
    }
    return (sum + 0x00100010) >> 5 & PAIR_MASK;
}

ALWAYS_INLINE void unpack(lanes_t color[CHANNELS], lanes_t red_green, lanes_t blue_alpha)
{
    color[RED] = red_green & 0xff;
    color[GREEN] = field(red_green, 16, 8);
    color[BLUE] = blue_alpha & 0xff;
    color[ALPHA] = field(blue_alpha, 16, 8);
}

/* In place. The filter's multipliers do it, with K0 to K3 for weights. */
static void convert_from_yuv(const rcpsim_rdp_state_t *state, lanes_t color[CHANNELS])
{
    lanes_t u = color[RED];
    lanes_t v = color[GREEN];
    lanes_t y = color[BLUE];
    int32_t k[4];
    for (uint32_t i = 0; i < 4; i++) {
        k[i] = 2 * state->convert[i] + 1;
    }
    color[RED] = y + ((k[0] * v + 0x80) >> 8);
    color[GREEN] = y + ((k[1] * u + k[2] * v + 0x80) >> 8);
    color[BLUE] = y + ((k[3] * u + 0x80) >> 8);
    color[ALPHA] = y;
}

/* The filter with the first cycle's texel, which `color` holds, for its weights and its base. */
static void filter_by_texel(const taps_t *taps, const triangle_t triangles[2], bool mid_texel,
                            lanes_t color[CHANNELS])
{
    lanes_t texels[4][CHANNELS];
    for (uint32_t i = 0; i < 4; i++) {
        unpack(texels[i], taps->texels[i], taps->texels[i] >> 8);
    }
    lanes_t weight_s = color[RED];
    lanes_t weight_t = color[GREEN];
    lanes_t base = color[BLUE];
    for (uint32_t channel = 0; channel < CHANNELS; channel++) {
        const triangle_t *triangle = &triangles[channel >= BLUE];
        lanes_t nearest = texels[0][channel];
        lanes_t central =
            (triangle->weight_s == 16) & (triangle->weight_t == 16) & mask_of(mid_texel);
        lanes_t sum = weight_s * (texels[1][channel] - nearest) +
                      weight_t * (texels[2][channel] - nearest) +
                      (central & (texels[3][channel] - nearest) * 64);
        color[channel] = base + ((sum + 0x80) >> 8);
    }
}

/* Everything but plain filtering. `color` holds the first cycle's texel, if that is an input. */
static void sample_unusually(const sampler_t *sampler, between_t s, between_t t,
                             lanes_t color[CHANNELS])
{
    const rcpsim_rdp_modes_t *modes = &sampler->state->modes;
    if (sampler->converts && !sampler->filters) {
        convert_from_yuv(sampler->state, color);
        return;
    }
    if (sampler->converts && !sampler->four_taps) {
        color[RED] = color[GREEN] = color[ALPHA] = color[BLUE];
        return;
    }
    if (!sampler->four_taps) {
        s.fraction = t.fraction = splat(0);
    }
    /* Two texels share their U and V, which therefore have half the fraction and twice the step. */
    between_t chroma = s;
    if (sampler->yuv && sampler->four_taps) {
        chroma =
            (between_t){s.before, 2 * s.after - s.before, s.fraction >> 1 | (s.before & 1) << 4};
    }
    const triangle_t triangles[2] = {triangle_of(chroma.fraction, t.fraction),
                                     triangle_of(s.fraction, t.fraction)};
    if (!modes->bilinear) {
        chroma.after = s.after = s.before;
        t.after = t.before;
    }
    lanes_t turn = triangles[0].from_lower_right;
    taps_t taps = fetch_taps(sampler, turned(chroma, turn), turned(t, turn), 4);
    if (sampler->separate_luma) {
        turn = triangles[1].from_lower_right;
        add_luma(sampler, &taps, turned(s, turn), turned(t, turn));
    }

    if (sampler->converts) {
        filter_by_texel(&taps, triangles, modes->mid_texel, color);
        return;
    }
    if (sampler->filters) {
        unpack(color, filter_pair(&taps, 0, triangles[0], modes->mid_texel),
               filter_pair(&taps, 8, triangles[1], modes->mid_texel));
    } else {
        unpack(color, taps.texels[0], taps.texels[0] >> 8);
    }
    color[RED] -= sampler->signed_chroma ? 0x80 : 0;
    color[GREEN] -= sampler->signed_chroma ? 0x80 : 0;
    if (!sampler->filters) {
        convert_from_yuv(sampler->state, color);
    }
}

ALWAYS_INLINE void sample(const sampler_t *sampler, batch_t *batch, uint32_t lane,
                          lanes_t color[CHANNELS])
{
    const rcpsim_rdp_modes_t *modes = &sampler->state->modes;
    between_t s = locate(&sampler->tile->s, get(batch, PLANE_STW, lane));
    between_t t = locate_row(&sampler->tile->t, get(batch, PLANE_STW + 1, lane));
    if (sampler->yuv || sampler->converts || !sampler->filters ||
        (sampler->four_taps && !modes->bilinear)) {
        lanes_t unusual[CHANNELS];
        for (uint32_t channel = 0; channel < CHANNELS; channel++) {
            unusual[channel] = sign_extend(get(batch, PLANE_TEXEL0 + channel, lane), 9);
        }
        sample_unusually(sampler, s, t, unusual);
        for (uint32_t channel = 0; channel < CHANNELS; channel++) {
            color[channel] = NINE_BITS(unusual[channel]);
        }
    } else if (sampler->four_taps) {
        triangle_t triangle = triangle_of(s.fraction, t.fraction);
        taps_t taps = fetch_taps(sampler, turned(s, triangle.from_lower_right),
                                 turned(t, triangle.from_lower_right), modes->mid_texel ? 4 : 3);
        unpack(color, filter_pair(&taps, 0, triangle, modes->mid_texel),
               filter_pair(&taps, 8, triangle, modes->mid_texel));
    } else {
        lanes_t texel = fetch(sampler, tmem_row(sampler->tile, t.before), s.before, 0);
        unpack(color, texel, texel >> 8);
    }
}

static sampler_t sampler_of(const render_t *render, uint32_t cycle, const rcpsim_rdp_tile_t *tile)
{
    const rcpsim_rdp_state_t *state = &render->registers.state;
    const rcpsim_rdp_modes_t *modes = &state->modes;
    bool yuv = tile->format == RCPSIM_YUV;
    return (sampler_t){
        .tmem = render->registers.tmem,
        .state = state,
        .tile = tile,
        .four_taps = modes->bilinear || modes->tlut,
        .filters = modes->filter[cycle],
        .converts = cycle && modes->convert_one,
        .yuv = yuv,
        .signed_chroma = yuv && !modes->tlut,
        .separate_luma = yuv && !modes->tlut && tile->size >= RCPSIM_16BIT,
    };
}

/* With `by_lane`, only the lanes whose level of detail chose this tile are changed. */
static void sample_tile(render_t *render, uint32_t cycle, uint32_t index, bool by_lane)
{
    batch_t *batch = &render->batch;
    const rcpsim_rdp_tile_t tile = render->registers.state.tiles[index];
    sampler_t sampler = sampler_of(render, cycle, &tile);
    if (sampler.four_taps && !sampler.state->modes.bilinear && !sampler.converts) {
        /* Filtering four equal entries gives that entry. */
        sampler.four_taps = !render_palette_is_even(render);
    }
    uint32_t plane = cycle ? PLANE_TEXEL1 : PLANE_TEXEL0;
    for (uint32_t i = 0, lanes = batch->lanes; i < lanes; i += LANES) {
        lanes_t wanted = splat(-1);
        if (by_lane) {
            wanted = get(batch, PLANE_TILE0 + cycle, i) == (int32_t)index;
            if (!mask_bits(wanted & (lane_numbers() < (int32_t)(lanes - i)))) {
                continue;
            }
        }
        lanes_t color[CHANNELS];
        sample(&sampler, batch, i, color);
        for (uint32_t channel = 0; channel < CHANNELS; channel++) {
            put(batch, plane + channel, i,
                by_lane ? pick(wanted, color[channel], get(batch, plane + channel, i))
                        : color[channel]);
        }
    }
}

void sample_textures(render_t *render, uint32_t cycle, uint32_t tiles)
{
    if (!render->registers.state.modes.lod) {
        sample_tile(render, cycle, (render->primitive.gradients.tile + cycle) & 7, false);
        return;
    }
    for (; tiles; tiles &= tiles - 1) {
        sample_tile(render, cycle, (uint32_t)__builtin_ctz(tiles), true);
    }
}

uint32_t texel_at(const render_t *render, uint32_t tile, uint32_t s, uint32_t t)
{
    sampler_t sampler = sampler_of(render, 0, &render->registers.state.tiles[tile]);
    lanes_t texel = fetch_one(&sampler, splat((int32_t)(s & 0x1fff)), splat((int32_t)(t & 0x3ff)));
    lanes_t color[CHANNELS];
    unpack(color, texel, texel >> 8);
    return (uint32_t)(color[RED][0] << 24 | color[GREEN][0] << 16 | color[BLUE][0] << 8 |
                      color[ALPHA][0]);
}
