/* Copy mode. Each step reads four neighbouring texels and writes 64 bits, with no filter, clamp,
 * combiner or blender between. */
#include "rdp/render/pipeline/texels.h"

#define STEP_TEXELS 4

/* Addresses in TMEM are in nibbles here. */
typedef uint32_t step_addresses_t[STEP_TEXELS];

static uint32_t halfword_at(const uint8_t *tmem, uint32_t index)
{
    return (uint32_t)tmem[2 * index] << 8 | tmem[2 * index + 1];
}

/* Each bank has one address, which the first texel that wants the bank gives. */
static uint32_t read_bank(const uint8_t *half, const step_addresses_t addresses, uint32_t texel)
{
    uint32_t first = 0;
    while ((addresses[first] ^ addresses[texel]) & 0xc) {
        first++;
    }
    return halfword_at(half, addresses[first] >> 2 & 0x3ff);
}

static uint32_t nibble_of(uint32_t halfword, uint32_t address)
{
    return halfword >> (12 - 4 * (address & 3)) & 15;
}

static uint32_t byte_of(uint32_t halfword, uint32_t address)
{
    return halfword >> (address & 2 ? 0 : 8) & 0xff;
}

static uint32_t texel_as_byte(const rcpsim_rdp_tile_t *tile, uint32_t halfword, uint32_t address)
{
    uint32_t nibble = nibble_of(halfword, address);
    if (tile->size == RCPSIM_8BIT) {
        return tile->format == RCPSIM_IA ? 0x11 * (byte_of(halfword, address) >> 4)
                                         : byte_of(halfword, address);
    }
    if (tile->size != RCPSIM_4BIT) {
        return halfword >> 8;
    }
    if (tile->format == RCPSIM_IA) {
        uint32_t level = nibble >> 1;
        return level << 5 | level << 2 | level >> 1;
    }
    return nibble | (tile->format == RCPSIM_CI ? tile->palette : nibble) << 4;
}

/* The texel at a coordinate, and in further lanes those after it. */
ALWAYS_INLINE lanes_t texels_from(const rcpsim_rdp_axis_t *axis, int32_t coordinate)
{
    int32_t first = (shifted(shift_of(axis), splat(coordinate))[0] - 8 * axis->low) >> 5;
    return wrapped(wrap_of(axis), splat(first) + lane_numbers());
}

static uint64_t read_step(const render_t *render, const rcpsim_rdp_tile_t *tile, int32_t s,
                          int32_t t)
{
    const uint8_t *tmem = render->registers.tmem;
    bool tlut = render->registers.state.modes.tlut;
    bool yuv = tile->format == RCPSIM_YUV;
    uint32_t nibbles = yuv ? 2 : tile->size < RCPSIM_16BIT ? 1 + tile->size : 4;
    lanes_t columns = texels_from(&tile->s, s);
    uint32_t row = (uint32_t)texels_from(&tile->t, t)[0];

    step_addresses_t high;
    step_addresses_t low;
    for (uint32_t i = 0; i < STEP_TEXELS; i++) {
        low[i] = high[i] = 16 * (tile->tmem + tile->line * row) + nibbles * (uint32_t)columns[i];
    }
    if (yuv) {
        low[1] = 2 * high[1] - high[0];
        low[3] = low[1] + high[3] - high[0];
    }
    for (uint32_t i = 0; i < STEP_TEXELS; i++) {
        low[i] ^= row % 2 * 8;
        high[i] ^= row % 2 * 8;
    }

    bool split = yuv || (tile->format == RCPSIM_RGBA && tile->size == RCPSIM_32BIT);
    uint64_t halfwords = 0;
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < STEP_TEXELS; i++) {
        uint32_t texel = read_bank(tmem, low, i);
        if (tlut) {
            uint32_t index = tile->size == RCPSIM_4BIT
                                 ? 16 * tile->palette + nibble_of(texel, low[i])
                                 : byte_of(texel, low[i]);
            texel = halfword_at(tmem + TMEM_HALF, 4 * index + i);
        } else if (!split && low[i] & 0x1000) {
            texel = read_bank(tmem + TMEM_HALF, high, i);
        }
        halfwords = halfwords << 16 | texel;
        bytes = bytes << 8 | texel_as_byte(tile, texel, low[i]);
    }
    return tlut || tile->size == RCPSIM_16BIT ? halfwords : bytes << 32 | (halfwords & UINT32_MAX);
}

/* Whether the step's byte `index`, counted from the first, passes the alpha compare. */
static bool is_opaque(const render_t *render, uint64_t data, uint32_t index, uint32_t address)
{
    const rcpsim_rdp_state_t *state = &render->registers.state;
    if (!state->modes.alpha_compare) {
        return true;
    }
    if (state->color_image.size == RCPSIM_16BIT) {
        return data >> (48 - 16 * (index / 2)) & 1;
    }
    uint32_t threshold = state->blend_color;
    if (state->modes.dither_alpha_compare) {
        threshold =
            (uint32_t)scramble((words_t){(int32_t)(address / 2 ^ render->registers.noise)})[0];
    }
    return state->color_image.size == RCPSIM_8BIT &&
           (data >> (24 - 8 * (index / 2)) & 0xff) >= (threshold & 0xff);
}

/* Fills a lane with each step's coordinates and tile, from step `first` on. */
static void project_steps(render_t *render, const row_t *row, uint32_t first, uint32_t count)
{
    static const uint32_t planes[] = {PLANE_STW, PLANE_PROBE0, PLANE_PROBE1};
    const primitive_t *primitive = &render->primitive;
    bool lod = render->registers.state.modes.lod;
    batch_t *batch = &render->batch;
    batch->lanes = count;
    for (uint32_t ahead = 0; ahead < (lod ? 3 : 1); ahead++) {
        for (uint32_t axis = 0; axis < 3; axis++) {
            int32_t step =
                primitive->gradients.direction * primitive->gradients.per_x.of[ATTRIBUTE_S + axis];
            for (uint32_t i = 0; i < count; i += LANES) {
                int32_t steps = (int32_t)(first + i + ahead);
                put(batch, planes[ahead] + axis, i,
                    climb(row->start.of[ATTRIBUTE_S + axis] + steps * step, ramp_of(step)));
            }
        }
    }
    project_coordinates(render, lod);
    batch->lanes = 0;
}

/* A span drawn leftwards starts at the first byte of its last pixel, and goes down byte by byte. */
static void copy_by_steps(render_t *render, uint32_t row)
{
    const rcpsim_rdp_state_t *state = &render->registers.state;
    const render_span_t *span = &render->spans[row];
    batch_t *batch = &render->batch;
    int32_t direction = render->primitive.gradients.direction;
    uint32_t shift = rdp_pixel_shift(&state->color_image);
    uint32_t start = direction > 0 ? 0 : span->bytes - (1u << shift);
    uint32_t steps = (span->bytes + 7) / 8;
    for (uint32_t step = 0; step < steps; step++) {
        uint32_t lane = step % BATCH_LANES;
        if (lane == 0) {
            project_steps(render, &render->primitive.rows[row], step,
                          steps - step < BATCH_LANES ? steps - step : BATCH_LANES);
        }
        uint32_t tile = state->modes.lod ? (uint32_t)plane_of(batch, PLANE_TILE0)[lane]
                                         : render->primitive.gradients.tile;
        uint64_t data =
            state->color_image.size == RCPSIM_4BIT
                ? 0
                : read_step(render, &state->tiles[tile], plane_of(batch, PLANE_STW)[lane],
                            plane_of(batch, PLANE_STW + 1)[lane]);
        for (uint32_t i = 0; i < 8 && 8 * step + i < span->bytes; i++) {
            uint32_t offset = start + (uint32_t)direction * (8 * step + i);
            if (is_opaque(render, data, i, span->address + offset)) {
                write_byte(render, span->address + offset, (uint8_t)(data >> (56 - 8 * i)));
                mark_written(render, row, offset < span->bytes ? offset >> shift : 0, 1);
            }
        }
    }
}

/* Whether each pixel of a 16-bit image takes the texel after its neighbour's, as it is meant to. */
static bool copies_one_to_one(const render_t *render, const rcpsim_rdp_tile_t *tile)
{
    const rcpsim_rdp_state_t *state = &render->registers.state;
    const primitive_t *primitive = &render->primitive;
    bool whole_texels = state->modes.tlut || tile->size == RCPSIM_16BIT;
    return whole_texels && tile->format != RCPSIM_YUV && tile->s.shift == 0 &&
           state->color_image.size == RCPSIM_16BIT && state->color_image.address % 2 == 0 &&
           !state->modes.perspective && !state->modes.lod && primitive->gradients.direction > 0 &&
           primitive->gradients.per_x.of[ATTRIBUTE_S] == 32 * STEP_TEXELS << 16 &&
           primitive->gradients.per_x.of[ATTRIBUTE_T] == 0;
}

static bool wraps(const rcpsim_rdp_axis_t *axis, int32_t first, uint32_t count)
{
    uint32_t bits = wrap_bits(axis);
    return axis->mask && first >> bits != (first + (int32_t)count + STEP_TEXELS) >> bits;
}

/* Two texels of a step may want different words of one bank, but only where they wrap, and not if
 * that is by whole words and goes on in the same direction. */
static bool wraps_without_conflict(const rcpsim_rdp_tile_t *tile)
{
    return !tile->s.mirror && wrap_bits(&tile->s) + MIN(tile->size, RCPSIM_16BIT) >= 4;
}

/* A span's texels in order, with room for whole words before them and a vector after. */
typedef union {
    uint8_t bytes[2 * MOST_ROW_PIXELS + 16 + sizeof(lanes_t)];
    lanes_t vectors[MOST_ROW_PIXELS / LANES];
} line_t;

/* Puts odd rows' halves back: plain loads beat gathers by far. Returns where the bytes start. */
ALWAYS_INLINE const uint8_t *read_in_order(line_t *line, const texture_t *texture, uint32_t address,
                                           bool odd_row, uint32_t bytes)
{
    uint32_t words = (address % 8 + bytes + 7) / 8;
    for (uint32_t done = 0; done < words;) {
        uint32_t from = (address + 8 * done) & (uint32_t)texture->mask & ~7u;
        uint32_t count = MIN(words - done, ((uint32_t)texture->mask + 1 - from) / 8);
        move_tmem_words(line->bytes + 8 * done, texture->tmem + from, count, odd_row);
        done += count;
    }
    store(line->bytes + 8 * words, splat(0));
    return line->bytes + address % 8;
}

/* Returns `count` halfwords in one of the lines: those of the columns from `first` on. */
ALWAYS_INLINE const uint8_t *read_texels(line_t lines[2], const rcpsim_rdp_tile_t *tile,
                                         const texture_t *texture, int32_t first, lanes_t t,
                                         uint32_t count)
{
    const tmem_row_t row = tmem_row(texture, t);
    const wrap_t wrap = wrap_of(&tile->s);
    const lanes_t banks = lane_numbers() & (STEP_TEXELS - 1);
    lanes_t columns = splat(first) + lane_numbers();
    lanes_t start = wrapped(wrap, columns);
    lanes_t *texels = lines[0].vectors;
    const size_t vectors = howmany(count, LANES);
    /* Each step is a loop of its own, since a gather is slow to read what was only just stored. */
    if (start[1] > start[0] && !wraps(&tile->s, first, count) &&
        tile->size == (texture->indexed ? RCPSIM_8BIT : RCPSIM_16BIT)) {
        const uint8_t *bytes =
            read_in_order(&lines[1], texture, (uint32_t)(row.start[0] + tile->size * start[0]),
                          row.swap[0], tile->size * count);
        if (!texture->indexed) {
            return bytes;
        }
        for (size_t i = 0; i < vectors; i++) {
            texels[i] = entry_address(widen(bytes + LANES * i), banks);
        }
    } else {
        for (size_t i = 0; i < vectors; i++) {
            texels[i] = texel_address(texture, row, wrapped(wrap, columns + splat(LANES * i)));
        }
        for (size_t i = 0; texture->indexed && i < vectors; i++, columns += LANES) {
            lanes_t bits = gather(texture->tmem, &texels[i]);
            texels[i] = entry_address(index_in(texture, bits, wrapped(wrap, columns)), banks);
        }
    }
    for (size_t i = 0; i < vectors; i++) {
        texels[i] = gather_bytes(texture->tmem, &texels[i]);
    }
    return lines[0].bytes;
}

ALWAYS_INLINE void write_texels(render_t *render, uint32_t row, const uint8_t *texels)
{
    const bool compares = render->registers.state.modes.alpha_compare;
    const bool observed = render->observer;
    const lanes_t alpha_bit = big_endian(splat(1));
    render_span_t *span = &render->spans[row];
    const size_t count = span->pixels;
    uint8_t *pixels = render->rdram + span->address;
    uint8_t *hidden = render->hidden + span->address / 2;
    size_t i = 0;
    if (!compares) {
        mark_written(render, row, 0, count);
        for (; i + LANES <= count; i += LANES) {
            lanes_t bytes = load(texels + 2 * i);
            bytes_t ninth_bits = to_bytes((bytes & alpha_bit) == alpha_bit) & 3;
            store(pixels + 2 * i, bytes);
            memcpy(hidden + i, &ninth_bits, sizeof ninth_bits);
        }
    }
    uint64_t color_mask = span->color_mask;
    for (; i < count; i += LANES) {
        lanes_t bytes = load(texels + 2 * i);
        lanes_t opaque = (bytes & alpha_bit) == alpha_bit;
        lanes_t mask = (opaque | mask_of(!compares)) & first_lanes(count - i);
        merge(pixels + 2 * i, hidden + i, mask, bytes, to_bytes(opaque) & 3);
        uint32_t written = mask_bits(mask);
        for (size_t k = 0; k < LANES; k += RENDER_MASK_PIXELS) {
            color_mask |= (uint64_t)((uint16_t)(written >> k) != 0) << (i + k) / RENDER_MASK_PIXELS;
        }
        if (observed) {
            note_written(render, row, written, i);
        }
    }
    span->color_mask = color_mask;
}

void copy_spans(render_t *render)
{
    const rcpsim_rdp_tile_t tile = render->registers.state.tiles[render->primitive.gradients.tile];
    const texture_t texture = texture_of(render, &tile);
    bool one_to_one = copies_one_to_one(render, &tile);
    for (uint32_t row = 0; row < render->work.span_count; row++) {
        const render_span_t *span = &render->spans[row];
        const attributes_t *start = &render->primitive.rows[row].start;
        int32_t s = start->of[ATTRIBUTE_S] >> 16;
        int32_t first = (s - 8 * tile.s.low) >> 5;
        if (one_to_one && s + 32 * span->pixels <= INT16_MAX &&
            (wraps_without_conflict(&tile) || !wraps(&tile.s, first, span->pixels)) &&
            in_rdram(span->address, span->bytes + sizeof(lanes_t))) {
            lanes_t t = splat(texels_from(&tile.t, start->of[ATTRIBUTE_T] >> 16)[0]);
            line_t lines[2];
            write_texels(render, row, read_texels(lines, &tile, &texture, first, t, span->pixels));
        } else {
            copy_by_steps(render, row);
        }
    }
}
