#include "host/analysis/advise/edits.h"

#include <rcpsim/types.h>

#include <sys/param.h>

#define ONE_TEXEL 0x400 /* a slope of s5.10 */
#define DXT_ONE 0x800

static void copy_fields(uint64_t *word, const rdp_field_t to[4], const rdp_field_t from[4])
{
    for (size_t i = 0; i < 4; i++) {
        rdp_set(word, to[i], rdp_get(word, from[i]));
    }
}

/* Gives both cycles the equation of the one that does the work. */
static void merge_cycles(uint64_t *word, const rdp_field_t fields[2][4], bool keep_first)
{
    copy_fields(word, fields[keep_first], fields[!keep_first]);
}

static bool passes_through(rcpsim_rdp_equation_t equation)
{
    return rdp_product_is_zero(equation) && equation.d == RCPSIM_CC_COMBINED;
}

static uint64_t combiner_for_one_cycle(const rcpsim_rdp_state_t *state)
{
    static const rdp_field_t rgb[2][4] = {{RDP_RGB_A0, RDP_RGB_B0, RDP_RGB_C0, RDP_RGB_D0},
                                          {RDP_RGB_A1, RDP_RGB_B1, RDP_RGB_C1, RDP_RGB_D1}};
    static const rdp_field_t alpha[2][4] = {
        {RDP_ALPHA_A0, RDP_ALPHA_B0, RDP_ALPHA_C0, RDP_ALPHA_D0},
        {RDP_ALPHA_A1, RDP_ALPHA_B1, RDP_ALPHA_C1, RDP_ALPHA_D1}};
    uint64_t word = state->commands[RDP_OP_SET_COMBINE];
    merge_cycles(&word, rgb, passes_through(state->combiner.rgb[1]));
    merge_cycles(&word, alpha, passes_through(state->combiner.alpha[1]));
    return word;
}

static uint64_t edited_modes(const rcpsim_rdp_state_t *state, uint16_t edits)
{
    static const rdp_field_t blender[2][4] = {
        {RDP_BLEND_P0, RDP_BLEND_A0, RDP_BLEND_M0, RDP_BLEND_B0},
        {RDP_BLEND_P1, RDP_BLEND_A1, RDP_BLEND_M1, RDP_BLEND_B1}};
    uint64_t word = state->commands[RDP_OP_SET_OTHER_MODES];
    if (edits & EDIT_COPY) {
        word &= RDP_MASK(RDP_TLUT_MODE);
        rdp_set(&word, RDP_CYCLE_TYPE, RCPSIM_COPY);
        rdp_set(&word, RDP_ALPHA_COMPARE, (edits & EDIT_ALPHA_COMPARE) != 0);
    } else {
        word &=
            ~((edits & EDIT_NO_READ ? RDP_MASK(RDP_IMAGE_READ) : 0) |
              (edits & EDIT_NO_DEPTH ? RDP_MASK(RDP_Z_COMPARE) : 0) |
              (edits & (EDIT_NO_DEPTH | EDIT_NO_DEPTH_UPDATE) ? RDP_MASK(RDP_Z_UPDATE) : 0) |
              (edits & EDIT_NO_ANTIALIAS ? RDP_MASK(RDP_ANTIALIAS) | RDP_MASK(RDP_IMAGE_READ) : 0));
        if (edits & EDIT_ONE_CYCLE) {
            rcpsim_rdp_blend_t first = state->modes.blend[0];
            rdp_set(&word, RDP_CYCLE_TYPE, RCPSIM_1CYCLE);
            merge_cycles(&word, blender,
                         first.p == RCPSIM_BLEND_FOG || first.p == RCPSIM_BLEND_COLOR ||
                             first.m == RCPSIM_BLEND_FOG || first.m == RCPSIM_BLEND_COLOR);
        }
    }
    rdp_set(&word, RDP_OPCODE, RDP_OP_SET_OTHER_MODES);
    return word;
}

uint64_t edited_setting(const rcpsim_rdp_state_t *state, rdp_opcode_t opcode, uint16_t edits)
{
    if (opcode == RDP_OP_SET_OTHER_MODES && edits >= EDIT_ONE_CYCLE) {
        return edited_modes(state, edits);
    }
    bool merges = (edits & (EDIT_ONE_CYCLE | EDIT_COPY)) == EDIT_ONE_CYCLE;
    return opcode == RDP_OP_SET_COMBINE && merges ? combiner_for_one_cycle(state)
                                                  : state->commands[opcode];
}

bool can_be_copied(const uint64_t *words, const rcpsim_rdp_state_t *state)
{
    if (rdp_opcode(words[0]) != RDP_OP_TEXTURE_RECTANGLE) {
        return false;
    }
    int64_t left = rdp_get(words, RDP_RECT_LEFT);
    int64_t top = rdp_get(words, RDP_RECT_TOP);
    int64_t right = rdp_get(words, RDP_RECT_RIGHT);
    int64_t bottom = rdp_get(words, RDP_RECT_BOTTOM);
    return state->color_image.size != RCPSIM_32BIT && rdp_get(words, RDP_RECT_DSDX) == ONE_TEXEL &&
           (left | top | right | bottom) % 4 == 0 && left < right && top < bottom;
}

void rectangle_for_copy_mode(uint64_t words[2])
{
    rdp_set(words, RDP_RECT_RIGHT, rdp_get(words, RDP_RECT_RIGHT) - 4);
    rdp_set(words, RDP_RECT_BOTTOM, rdp_get(words, RDP_RECT_BOTTOM) - 4);
    rdp_set(words, RDP_RECT_DSDX, 4 * ONE_TEXEL);
}

static uint32_t rows_of(uint64_t load)
{
    return rdp_get(&load, RDP_T_HIGH) / 4 - rdp_get(&load, RDP_T_LOW) / 4 + 1;
}

static uint32_t row_bytes(const rcpsim_rdp_image_t *image)
{
    return (image->width << image->size) / 2;
}

bool can_be_block(uint64_t load, const rcpsim_rdp_state_t *state)
{
    const rcpsim_rdp_image_t *image = &state->texture_image;
    const rcpsim_rdp_tile_t *tile = &state->tiles[rdp_get(&load, RDP_TILE)];
    uint32_t bytes = row_bytes(image);
    return rdp_opcode(load) == RDP_OP_LOAD_TILE && !rdp_get(&load, RDP_S_LOW) &&
           rdp_load_row_texels(load) == image->width && bytes &&
           bytes == 8u * tile->line << rdp_tile_is_split(tile) && rows_of(load) > 1 &&
           rows_of(load) <= RCPSIM_TMEM_SIZE / bytes;
}

void load_as_block(uint64_t load, const rcpsim_rdp_state_t *state, uint64_t words[3])
{
    const rcpsim_rdp_image_t *image = &state->texture_image;
    uint32_t bytes = row_bytes(image);
    uint32_t size = MAX(image->size, RCPSIM_16BIT);
    words[0] = state->commands[RDP_OP_SET_TEXTURE_IMAGE];
    rdp_set(&words[0], RDP_SIZE, size);
    rdp_set(&words[0], RDP_IMAGE_ADDRESS, image->address + rdp_get(&load, RDP_T_LOW) / 4 * bytes);
    words[1] = state->tile_commands[rdp_get(&load, RDP_TILE)];
    rdp_set(&words[1], RDP_SIZE, size);
    rdp_set(&words[1], RDP_TILE_LINE, 0);
    words[2] = load & RDP_MASK(RDP_TILE);
    rdp_set(&words[2], RDP_OPCODE, RDP_OP_LOAD_BLOCK);
    rdp_set(&words[2], RDP_S_HIGH, (2 * bytes * rows_of(load) >> size) - 1);
    rdp_set(&words[2], RDP_BLOCK_DXT, howmany(DXT_ONE, bytes / 8));
}
