/* LOAD_TILE, LOAD_BLOCK and LOAD_TLUT. Each step of a load moves 64 bits, to wherever a texture
 * coordinate that runs alongside points in the load's tile. */
#include "rdp/render/renderer.h"

#include <sys/param.h>

#define TMEM_WORDS (RCPSIM_TMEM_SIZE / 8)

/* YUV and 32-bit RGBA texels are shared out between the two halves of TMEM. */
typedef enum { SPLIT_NONE, SPLIT_BYTES, SPLIT_HALFWORDS } tmem_split_t;

typedef struct {
    const rcpsim_rdp_tile_t *tile;
    tmem_split_t split;
    bool repeats; /* a palette entry goes to all four banks */
    uint32_t step_texels, step_bytes;
    int32_t s_step, t_step;    /* s15.16 */
    uint32_t coordinate_shift; /* from the tile's corner to texels */
    uint32_t halfword_shift;   /* from texels to halfwords of TMEM */
} load_plan_t;

static void read_step(const render_t *render, const load_plan_t *load, uint32_t address,
                      uint8_t data[8])
{
    if (in_rdram(address, 8)) {
        memcpy(data, render->rdram + address, 8);
    } else {
        for (uint32_t i = 0; i < 8; i++) {
            data[i] = read_byte(render, address + i);
        }
    }
    if (load->repeats && address % 2 == 0) {
        uint16_t entry;
        memcpy(&entry, data, sizeof entry);
        uint64_t entries = entry * UINT64_C(0x0001000100010001);
        memcpy(data, &entries, sizeof entries);
    }
}

static void store_step(uint8_t *tmem, const load_plan_t *load, int32_t s, int32_t t,
                       const uint8_t data[8])
{
    uint32_t along = (uint32_t)(s >> load->halfword_shift);
    uint32_t first = (4 * (uint32_t)(load->tile->tmem + load->tile->line * t) + along) & 0x7fd;
    uint32_t swap = t & 1 ? 2 : 0;
    if (load->split == SPLIT_NONE && first % 4 == 0) {
        move_tmem_words(tmem + 2 * first, data, 1, swap);
        return;
    }
    /* The four banks each take one of four consecutive halfwords. */
    uint8_t *banks[4];
    for (uint32_t i = 0; i < 4; i++) {
        uint32_t halfword = (first + i) ^ swap;
        banks[halfword & 3] = tmem + 2 * (halfword & 0x3ff);
    }
    if (load->split == SPLIT_NONE) {
        for (uint32_t bank = 0; bank < 4; bank++) {
            memcpy(banks[bank] + (first & 0x400 ? TMEM_HALF : 0), data + 2 * (bank ^ swap), 2);
        }
        return;
    }
    for (uint32_t i = 0; i < 2; i++) {
        uint8_t *low = banks[((along & 2) ^ swap) + i];
        const uint8_t *from = data + 4 * i;
        low[0] = from[0];
        low[1] = from[load->split == SPLIT_BYTES ? 2 : 1];
        low[TMEM_HALF] = from[load->split == SPLIT_BYTES ? 1 : 2];
        low[TMEM_HALF + 1] = from[3];
    }
}

static int32_t texel_of(const load_plan_t *load, int32_t coordinate, const rcpsim_rdp_axis_t *axis)
{
    return ((coordinate >> 16) - 8 * axis->low) >> load->coordinate_shift;
}

/* Each step fills half of a word in each half of TMEM. */
static void load_split_steps(uint8_t *restrict tmem, const uint8_t *restrict from, uint32_t first,
                             uint32_t end, uint32_t row_word, bool odd_row)
{
    from += 8 * first;
    for (uint32_t i = first; i < end; i++, from += 8) {
        uint8_t *low = tmem + ((8 * row_word + 4 * (i ^ odd_row)) & (TMEM_HALF - 1));
        for (uint32_t texel = 0; texel < 2; texel++) {
            memcpy(low + 2 * texel, from + 4 * texel, 2);
            memcpy(low + TMEM_HALF + 2 * texel, from + 4 * texel + 2, 2);
        }
    }
}

/* The usual load, whose steps fill consecutive texels from the tile's left edge on. */
static bool load_plain_row(render_t *render, const load_plan_t *load, uint32_t address,
                           uint32_t steps, int32_t s, int32_t t)
{
    const rcpsim_rdp_tile_t *tile = load->tile;
    int32_t halfwords = load->split == SPLIT_NONE ? 4 : 2;
    bool consecutive = load->s_step == halfwords
                                           << (16 + load->coordinate_shift + load->halfword_shift);
    if (load->split == SPLIT_BYTES || load->repeats || !consecutive || s < 0 ||
        s + (int64_t)steps * load->s_step > 1ll << 31 || !in_rdram(address, 8 * steps)) {
        return false;
    }
    uint8_t *tmem = render->registers.tmem;
    const uint8_t *from = render->rdram + address;
    /* A block's steps go on to the next row whenever T does. */
    for (uint32_t done = 0; done < steps;) {
        int32_t row = texel_of(load, t, &tile->t);
        uint32_t word = (uint32_t)(tile->tmem + tile->line * row);
        uint32_t count = steps - done;
        if (load->t_step) {
            uint32_t row_size = 0x10000u << load->coordinate_shift;
            uint32_t rest_of_row = row_size - ((uint32_t)t & (row_size - 1));
            count = MIN(count, howmany(rest_of_row, (uint32_t)load->t_step));
        }
        if (load->split == SPLIT_NONE) {
            word = (word + done) % TMEM_WORDS;
            count = MIN(count, TMEM_WORDS - word);
            move_tmem_words(tmem + 8 * word, from + 8 * done, count, row & 1);
        } else {
            load_split_steps(tmem, from, done, done + count, word, row & 1);
        }
        done += count;
        t += (int32_t)count * load->t_step;
    }
    return true;
}

static void load_row(render_t *render, const load_plan_t *load, int32_t x, uint32_t y,
                     uint32_t texels, int32_t t)
{
    const rcpsim_rdp_image_t *image = &render->registers.state.texture_image;
    uint32_t address = image->address + ((y * image->width + (uint32_t)x) << image->size >> 1);
    uint32_t steps = (texels + load->step_texels - 1) / load->step_texels;
    int32_t s = load->tile->s.low << 19;
    render->spans[render->work.span_count++] = (render_span_t){
        .address = address & ADDRESS_MASK,
        .bytes = steps * load->step_bytes,
        .x = (uint16_t)x,
        .y = (uint16_t)y,
        .pixels = (uint16_t)texels,
    };
    render->work.pixels += texels;
    if (load_plain_row(render, load, address, steps, s, t)) {
        return;
    }
    for (uint32_t i = 0; i < steps; i++) {
        uint8_t data[8];
        read_step(render, load, address + i * load->step_bytes, data);
        store_step(render->registers.tmem, load, texel_of(load, s, &load->tile->s),
                   texel_of(load, t, &load->tile->t), data);
        s += load->s_step;
        t += load->t_step;
    }
}

static load_plan_t describe(rdp_opcode_t opcode, const rcpsim_rdp_tile_t *tile,
                            uint32_t source_size)
{
    bool block = opcode == RDP_OP_LOAD_BLOCK;
    bool palette = opcode == RDP_OP_LOAD_TLUT;
    load_plan_t load = {
        .tile = tile,
        .repeats = palette,
        .step_texels = 16 >> source_size,
        .step_bytes = 8,
        .s_step = (block ? 0x800000 : 0x2000000) >> source_size,
        .t_step = block ? tile->t.high << 8 : 0,
        .coordinate_shift = block || palette ? 3 : 5,
        .halfword_shift = tile->size < RCPSIM_16BIT ? 2 - tile->size : 0,
    };
    if (palette && source_size == RCPSIM_16BIT) {
        load.step_texels = 1;
        load.step_bytes = 2;
    }
    if (tile->format == RCPSIM_YUV) {
        load.split = SPLIT_BYTES;
        load.halfword_shift = 1;
    } else if (rdp_tile_is_split(tile)) {
        load.split = SPLIT_HALFWORDS;
    }
    return load;
}

void render_load(render_t *render, uint64_t word)
{
    rcpsim_rdp_state_t *state = &render->registers.state;
    rdp_opcode_t opcode = rdp_opcode(word);
    bool block = opcode == RDP_OP_LOAD_BLOCK;
    int32_t x = rdp_get(&word, RDP_S_LOW);
    x = block ? (x ^ 0x800) - 0x800 : x / 4;
    uint32_t texels = rdp_load_row_texels(word);
    render->work.hang = rdp_certain_hang(state, word);
    if (render->work.hang) {
        return;
    }
    rdp_state_apply(state, word);
    render->work.action = RENDER_DID_LOAD;
    render->palettes_known = 0;

    const rcpsim_rdp_tile_t *tile = &state->tiles[rdp_get(&word, RDP_TILE)];
    load_plan_t load = describe(opcode, tile, state->texture_image.size);
    if (block) {
        /* From a 4-bit image this is a guess: some sources say that it hangs. */
        if (texels && texels <= RDP_BLOCK_TEXELS_MOST) {
            load_row(render, &load, x, tile->t.low & 0x3ff, texels, tile->t.low << 19);
        }
        return;
    }
    uint32_t first_y = tile->t.low / 4;
    uint32_t last_y = tile->t.high / 4;
    /* As gbd says. The emulators hang instead. */
    if (opcode == RDP_OP_LOAD_TLUT && last_y > first_y) {
        return;
    }
    for (uint32_t y = first_y; y <= last_y; y++) {
        /* The edge walker finds the row's end, and misses it if only its last quarter is asked. */
        bool missed = y == last_y && tile->t.low == (tile->t.high | 3);
        uint32_t count = missed ? (1 - (uint32_t)x) & 0xfff : texels;
        if (count) {
            load_row(render, &load, x, y, count, (int32_t)(tile->t.low + 4 * (y - first_y)) << 19);
        }
    }
}

bool render_palette_is_even(render_t *render, const rcpsim_rdp_tile_t *tile)
{
    uint32_t wanted = tile->size == RCPSIM_4BIT ? 1u << tile->palette : UINT16_MAX;
    for (uint32_t unknown = wanted & ~render->palettes_known; unknown; unknown &= unknown - 1) {
        uint32_t palette = (uint32_t)__builtin_ctz(unknown);
        uint64_t differences = 0;
        for (uint32_t index = 16 * palette; index < 16 * (palette + 1); index++) {
            uint64_t entry;
            memcpy(&entry, render->registers.tmem + TMEM_HALF + 8 * index, 8);
            differences |= (entry ^ entry >> 16) << 16;
        }
        render->palettes_even &= ~(1u << palette);
        render->palettes_even |= (differences == 0) << palette;
    }
    render->palettes_known |= wanted;
    return (render->palettes_even & wanted) == wanted;
}
