#include "host/analysis/profile/drawing.h"

#include "rdp/command.h"

#include <rcpsim/disasm.h>
#include <rcpsim/rdp.h>
#include <rcpsim/util/array.h>

#include <stdio.h>
#include <sys/param.h>

enum { TEXTURES_MAX = 4096, TMEM_WORDS = RCPSIM_TMEM_SIZE / 8 };

static uint32_t mode_of(drawing_costs_t *drawing, const rcpsim_rdp_modes_t *modes, bool textured)
{
    static const char *const words[] = {"textured",   "filtered", "depth test", "depth write",
                                        "image read", "blended",  "antialiased"};
    const bool flags[COUNT_OF(words)] = {
        textured,          textured && modes->bilinear, modes->z_compare, modes->z_update,
        modes->image_read, modes->force_blend,          modes->antialias};
    uint32_t set = 0;
    for (size_t i = 0; i < COUNT_OF(words) && modes->cycle_type < RCPSIM_COPY; i++) {
        set |= (uint32_t)flags[i] << i;
    }
    uint16_t *known = &drawing->mode_of_key[4 * set + modes->cycle_type];
    if (!*known) {
        char *name = drawing->mode_names[drawing->mode_count];
        int length =
            snprintf(name, MODE_NAME_SIZE, "%s", rcpsim_cycle_type_name(modes->cycle_type));
        for (size_t i = 0; i < COUNT_OF(words); i++) {
            if (set >> i & 1) {
                length += snprintf(name + length, MODE_NAME_SIZE - length, ", %s", words[i]);
            }
        }
        drawing->modes[drawing->mode_count++] =
            (rcpsim_profile_mode_t){.name = name, .cycle_type = modes->cycle_type};
        *known = (uint16_t)drawing->mode_count;
    }
    return *known - 1u;
}

/* RCPSIM_NO_INDEX when out of memory. */
static uint32_t texture_of(drawing_costs_t *drawing, const rcpsim_rdp_image_t *image, bool palette)
{
    uint32_t row = RCPSIM_NO_INDEX;
    if (map_get(&drawing->texture_of_address, image->address, &row)) {
        return row;
    }
    if (drawing->texture_count == TEXTURES_MAX) {
        return TEXTURES_MAX - 1;
    }
    if (!array_grow(&drawing->textures, drawing->texture_count, sizeof *drawing->textures) ||
        !map_put(&drawing->texture_of_address, image->address, drawing->texture_count)) {
        drawing->out_of_memory = true;
        return row;
    }
    row = drawing->texture_count++;
    drawing->textures[row] = (rcpsim_profile_texture_t){
        .address = row == TEXTURES_MAX - 1 ? RCPSIM_NO_INDEX : image->address,
        .format = image->format,
        .size = image->size,
        .is_palette = palette};
    return row;
}

/* The words of TMEM that a load fills from its tile's address on. */
static uint32_t words_loaded(const rcpsim_rdp_state_t *state, const rcpsim_rdp_tile_t *tile,
                             uint64_t word)
{
    if (rdp_opcode(word) == RDP_OP_LOAD_TLUT) {
        return rdp_load_row_texels(word);
    }
    uint32_t size = MIN(state->texture_image.size, RCPSIM_16BIT);
    uint32_t row = ((rdp_load_row_texels(word) << size) + 15) / 16;
    if (rdp_opcode(word) == RDP_OP_LOAD_BLOCK) {
        return row;
    }
    int64_t more_rows = rdp_get(&word, RDP_T_HIGH) / 4 - rdp_get(&word, RDP_T_LOW) / 4;
    return more_rows < 0 ? 0 : (uint32_t)more_rows * tile->line + row;
}

static void count_load(drawing_costs_t *drawing, const rcpsim_rdp_state_t *state,
                       const rcpsim_event_t *event)
{
    uint64_t word = event->command.words[0];
    uint32_t row = texture_of(drawing, &state->texture_image, rdp_opcode(word) == RDP_OP_LOAD_TLUT);
    if (row == RCPSIM_NO_INDEX) {
        return;
    }
    cost_add_rdp(&drawing->textures[row].loading, event);
    const rcpsim_rdp_tile_t *tile = &state->tiles[rdp_get(&word, RDP_TILE)];
    uint32_t count = words_loaded(state, tile, word);
    for (uint32_t i = 0; i < MIN(count, TMEM_WORDS); i++) {
        drawing->texture_in_tmem[(tile->tmem + i) % TMEM_WORDS] = (uint16_t)(row + 1);
    }
}

/* In quarters of a pixel. */
typedef struct {
    int64_t left, top, right, bottom;
} primitive_extent_t;

static primitive_extent_t triangle_extent(const uint64_t *words)
{
    int64_t top = rdp_get(words, RDP_TRI_YH);
    int64_t middle = rdp_get(words, RDP_TRI_YM);
    int64_t bottom = rdp_get(words, RDP_TRI_YL);
    /* The high edge is given at the start of the top row. */
    int64_t high = rdp_get(words, RDP_TRI_XH);
    int64_t slope = rdp_get(words, RDP_TRI_DXH) / 4;
    int64_t first = high + slope * (top & 3);
    int64_t last = high + slope * (bottom - (top & ~3));
    int64_t corner = middle < bottom ? rdp_get(words, RDP_TRI_XL)
                                     : rdp_get(words, RDP_TRI_XM) +
                                           rdp_get(words, RDP_TRI_DXM) / 4 * (bottom - (top & ~3));
    return (primitive_extent_t){MIN(MIN(first, last), corner) >> 14, top,
                                MAX(MAX(first, last), corner) >> 14, bottom};
}

static void set_bounds(rcpsim_profile_primitive_t *primitive, const rcpsim_rdp_state_t *state,
                       const uint64_t *words)
{
    primitive_extent_t extent;
    if (rdp_is_triangle(rdp_opcode(words[0]))) {
        extent = triangle_extent(words);
    } else {
        /* Fill and copy modes draw the last row and column too. */
        int64_t edge = state->modes.cycle_type >= RCPSIM_COPY;
        extent = (primitive_extent_t){rdp_get(words, RDP_RECT_LEFT), rdp_get(words, RDP_RECT_TOP),
                                      rdp_get(words, RDP_RECT_RIGHT) + edge,
                                      rdp_get(words, RDP_RECT_BOTTOM) + edge};
    }
    const rcpsim_rdp_scissor_t *scissor = &state->scissor;
    int64_t left = MIN(MAX(extent.left, scissor->left), scissor->right) / 4;
    int64_t top = MIN(MAX(extent.top, scissor->top), scissor->bottom) / 4;
    primitive->x = (uint32_t)left;
    primitive->y = (uint32_t)top;
    primitive->width = (uint32_t)MAX(0, (MIN(extent.right, scissor->right) + 3) / 4 - left);
    primitive->height = (uint32_t)MAX(0, (MIN(extent.bottom, scissor->bottom) + 3) / 4 - top);
}

static void keep_if_costly(costliest_t *costliest, const rcpsim_profile_primitive_t *primitive)
{
    uint32_t place = costliest->count;
    while (place > 0 && costliest->items[place - 1].cost.cycles < primitive->cost.cycles) {
        place--;
    }
    if (place < COSTLIEST_KEPT) {
        costliest->count += costliest->count < COSTLIEST_KEPT;
        memmove(&costliest->items[place + 1], &costliest->items[place],
                (costliest->count - 1 - place) * sizeof *primitive);
        costliest->items[place] = *primitive;
    }
}

static void count_primitive(drawing_costs_t *drawing, const rcpsim_rdp_state_t *state,
                            const rcpsim_list_command_t *producer, const rcpsim_event_t *event)
{
    uint64_t word = event->command.words[0];
    int32_t tile = state->modes.cycle_type == RCPSIM_FILL ? -1 : rdp_command_tile(word);
    rcpsim_profile_primitive_t *primitive = &drawing->latest;
    *primitive = (rcpsim_profile_primitive_t){
        .name = rcpsim_rdp_command_name(word),
        .producer = producer ? producer->name : NULL,
        .producer_address = producer ? producer->address : 0,
        .list = producer ? producer->list : RCPSIM_NO_INDEX,
        .address = event->command.address + (event->command.from_dmem ? RCPSIM_DMEM : 0),
        .mode = mode_of(drawing, &state->modes, tile >= 0),
        .texture =
            tile >= 0 ? drawing->texture_in_tmem[state->tiles[tile].tmem] - 1u : RCPSIM_NO_INDEX,
        .start = event->cycle - event->command.cycles,
    };
    set_bounds(primitive, state, event->command.words);
    cost_add_rdp(&primitive->cost, event);
    cost_add_rdp(&drawing->modes[primitive->mode].cost, event);
    if (primitive->texture != RCPSIM_NO_INDEX) {
        rcpsim_profile_texture_t *texture = &drawing->textures[primitive->texture];
        cost_add_rdp(&texture->drawing, event);
        texture->format = state->tiles[tile].format;
        texture->size = state->tiles[tile].size;
    }
    keep_if_costly(&drawing->in_frame, primitive);
}

void drawing_count(drawing_costs_t *drawing, const rcpsim_rdp_state_t *state,
                   const rcpsim_list_command_t *producer, const rcpsim_event_t *event)
{
    rdp_opcode_t opcode = rdp_opcode(event->command.words[0]);
    drawing->latest.name = NULL;
    drawing->in_frame.rdp_cycles += event->command.cycles;
    if (rdp_draws(opcode)) {
        count_primitive(drawing, state, producer, event);
    } else if (rdp_loads(opcode)) {
        count_load(drawing, state, event);
    }
}

void drawing_end_frame(drawing_costs_t *drawing, uint32_t number, bool whole)
{
    bool busier = drawing->in_frame.rdp_cycles > drawing->in_worst_frame.rdp_cycles;
    if (whole == drawing->worst_is_whole ? busier : whole && drawing->in_frame.count > 0) {
        drawing->worst_is_whole = whole;
        drawing->in_worst_frame = drawing->in_frame;
        drawing->worst_frame = number;
    }
    drawing->in_frame.count = 0;
    drawing->in_frame.rdp_cycles = 0;
}

bool drawing_finish(const drawing_costs_t *drawing, rcpsim_profile_t *profile)
{
    const costliest_t *costliest =
        drawing->worst_frame ? &drawing->in_worst_frame : &drawing->in_frame;
    profile->primitives = costliest->items;
    profile->primitive_count = costliest->count;
    profile->primitives_frame = drawing->worst_frame;
    profile->primitives_rdp_cycles = costliest->rdp_cycles;
    profile->modes = drawing->modes;
    profile->mode_count = drawing->mode_count;
    profile->textures = drawing->textures;
    profile->texture_count = drawing->texture_count;
    return !drawing->out_of_memory;
}

void drawing_free(drawing_costs_t *drawing)
{
    free(drawing->textures);
    free(drawing->texture_of_address.slots);
}
