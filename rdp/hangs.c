/* The primitives and loads that hang a console. The sources are libdragon's validator, gbd,
 * angrylion-rdp-plus and parallel-rdp; we have tried none on a console. */
#include "rdp/state.h"

/* libdragon gives this as approximate. */
#define HANGING_ROW_BYTES 58u

enum {
    COPY_TO_32BIT,
    COPY_CUT_ON_LEFT,
    FILL_TO_4BIT,
    FILL_READS_IMAGE,
    FILL_COMPARES_DEPTH,
    FILL_UPDATES_DEPTH,
    LOAD_FROM_4BIT,
    BLOCK_FROM_4BIT,
    LOAD_PAST_64,
    LOAD_PAST_16,
    PALETTE_OF_ROWS,
    PALETTE_BACKWARDS,
};

const rdp_hang_rule_t rdp_hang_rules[] = {
    [COPY_TO_32BIT] = {"drawing in copy mode to a 32-bit colour image", true,
                       RDP_OP_SET_COLOR_IMAGE},
    /* Only libdragon reports it. */
    [COPY_CUT_ON_LEFT] = {"drawing in copy mode with the scissor's left edge not at 0", false,
                          RDP_OP_SET_SCISSOR},
    [FILL_TO_4BIT] = {"drawing in fill mode to a 4-bit colour image", true, RDP_OP_SET_COLOR_IMAGE},
    [FILL_READS_IMAGE] = {"drawing in fill mode with image read on", true, RDP_OP_SET_OTHER_MODES},
    [FILL_COMPARES_DEPTH] = {"drawing in fill mode with depth compare on", true,
                             RDP_OP_SET_OTHER_MODES},
    [FILL_UPDATES_DEPTH] = {"drawing in fill mode with depth update on and per-pixel depth", true,
                            RDP_OP_SET_OTHER_MODES},
    [LOAD_FROM_4BIT] = {"loading from a 4-bit texture image", true, RDP_OP_SET_TEXTURE_IMAGE},
    /* The emulators hang; libdragon does not count it. */
    [BLOCK_FROM_4BIT] = {"loading a block from a 4-bit texture image", false,
                         RDP_OP_SET_TEXTURE_IMAGE},
    [LOAD_PAST_64] = {"loading long rows from an image 1 to 7 bytes past a multiple of 64", true,
                      RDP_OP_SET_TEXTURE_IMAGE},
    /* Only libdragon extends it to these. */
    [LOAD_PAST_16] = {"loading long rows from an image 1 to 7 bytes past a multiple of 16", false,
                      RDP_OP_SET_TEXTURE_IMAGE},
    /* The emulators hang; gbd says that a console loads nothing and goes on. */
    [PALETTE_OF_ROWS] = {"loading a palette of more than one row", false, RDP_OP_NOP},
    /* Only libdragon reports it. */
    [PALETTE_BACKWARDS] = {"loading a palette whose last index is below its first", false,
                           RDP_OP_NOP},
};

static uint32_t drawing_hangs(const rcpsim_rdp_state_t *state)
{
    const rcpsim_rdp_modes_t *modes = &state->modes;
    if (modes->cycle_type == RCPSIM_COPY) {
        return (state->color_image.size == RCPSIM_32BIT) << COPY_TO_32BIT |
               (state->scissor.left != 0) << COPY_CUT_ON_LEFT;
    }
    if (modes->cycle_type == RCPSIM_FILL) {
        return (state->color_image.size == RCPSIM_4BIT) << FILL_TO_4BIT |
               modes->image_read << FILL_READS_IMAGE | modes->z_compare << FILL_COMPARES_DEPTH |
               (modes->z_update && !modes->z_from_primitive) << FILL_UPDATES_DEPTH;
    }
    return 0;
}

static uint32_t loading_hangs(const rcpsim_rdp_image_t *image, uint64_t word)
{
    bool narrow = image->size == RCPSIM_4BIT;
    if (rdp_opcode(word) == RDP_OP_LOAD_TLUT) {
        return narrow << LOAD_FROM_4BIT |
               (rdp_get(&word, RDP_T_HIGH) / 4 > rdp_get(&word, RDP_T_LOW) / 4) << PALETTE_OF_ROWS |
               (rdp_get(&word, RDP_S_HIGH) / 4 < rdp_get(&word, RDP_S_LOW) / 4)
                   << PALETTE_BACKWARDS;
    }
    if (narrow) {
        return 1u << (rdp_opcode(word) == RDP_OP_LOAD_BLOCK ? BLOCK_FROM_4BIT : LOAD_FROM_4BIT);
    }
    if (image->address % 16 >= 1 && image->address % 16 <= 7 &&
        rdp_load_row_texels(word) << rdp_pixel_shift(image) >= HANGING_ROW_BYTES) {
        return 1u << (image->address % 64 < 16 ? LOAD_PAST_64 : LOAD_PAST_16);
    }
    return 0;
}

uint32_t rdp_hangs(const rcpsim_rdp_state_t *state, uint64_t word)
{
    return rdp_loads(rdp_opcode(word)) ? loading_hangs(&state->texture_image, word)
                                       : drawing_hangs(state);
}

const char *rdp_certain_hang(const rcpsim_rdp_state_t *state, uint64_t word)
{
    for (uint32_t hangs = rdp_hangs(state, word); hangs; hangs &= hangs - 1) {
        const rdp_hang_rule_t *rule = &rdp_hang_rules[__builtin_ctz(hangs)];
        if (rule->certain) {
            return rule->reason;
        }
    }
    return NULL;
}
