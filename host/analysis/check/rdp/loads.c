/* Checks on loads, and the record of which words of TMEM they fill. */
#include "host/analysis/check/rdp/shadow.h"

#define PALETTE_ENTRIES 256u

typedef struct {
    uint64_t word;
    const rcpsim_site_t *image_setting, *tile_setting;
    rcpsim_rdp_image_t image;
    rcpsim_rdp_tile_t tile;
    uint32_t s_low, t_low, s_high, t_high; /* as in the command */
} checked_load_t;

static uint32_t row_bytes(const checked_load_t *load, uint32_t texels)
{
    return ((texels << load->image.size) + 1) / 2;
}

static uint32_t row_words(const checked_load_t *load, uint32_t texels)
{
    uint32_t words = (row_bytes(load, texels) + 7) / 8;
    return rdp_tile_is_split(&load->tile) ? (words + 1) / 2 : words;
}

static void mark_word(const checked_load_t *load, uint32_t word, tmem_map_t *written)
{
    tmem_mark(written, word);
    if (rdp_tile_is_split(&load->tile)) {
        tmem_mark(written, word + TMEM_HALF);
    }
}

static void check_fits(check_context_t *context, const checked_load_t *load, uint32_t end)
{
    uint32_t room = rdp_tile_is_split(&load->tile) ? TMEM_HALF : TMEM_WORDS;
    shadow_flag(context, end > room, CHECK_TMEM_OVERFLOW, load->tile_setting,
                "The load runs from TMEM 0x%03X to 0x%03X, and wraps round at 0x%03X",
                8 * load->tile.tmem, 8 * end, 8 * room);
}

static void check_source(check_context_t *context, const checked_load_t *load)
{
    const rdp_shadow_t *shadow = context->state;
    uint32_t address = load->image.address;
    /* Where it may hang, that finding has the word. */
    shadow_flag(context, address % 8 && !rdp_hangs(shadow->rdp, load->word), CHECK_IMAGE_ALIGNMENT,
                load->image_setting, "The texture image at 0x%06X is not aligned to 8 bytes",
                address);
    shadow_flag(context, address >= RCPSIM_RDRAM_SIZE, CHECK_IMAGE_DUBIOUS, load->image_setting,
                "The texture image at 0x%06X is past the end of RDRAM", address);
}

static void check_tile_load(check_context_t *context, const checked_load_t *load,
                            tmem_map_t *written)
{
    if (load->s_high / 4 < load->s_low / 4 || load->t_high / 4 < load->t_low / 4) {
        shadow_raise(context, CHECK_LOAD_DUBIOUS, NULL, "The load ends before it starts");
        return;
    }
    uint32_t texels = rdp_load_row_texels(load->word);
    uint32_t rows = load->t_high / 4 - load->t_low / 4 + 1;
    uint32_t words = row_words(load, texels);
    check_fits(context, load, load->tile.tmem + (rows - 1) * load->tile.line + words);
    for (uint32_t row = 0; row < rows; row++) {
        for (uint32_t i = 0; i < words; i++) {
            mark_word(load, load->tile.tmem + row * load->tile.line + i, written);
        }
    }
}

static void check_block_load(check_context_t *context, const checked_load_t *load,
                             tmem_map_t *written)
{
    rdp_shadow_t *shadow = context->state;
    uint32_t texels = rdp_load_row_texels(load->word);
    if (shadow_flag(context, texels == 0 || texels > RDP_BLOCK_TEXELS_MOST, CHECK_LOAD_MISUSE, NULL,
                    "LOAD_BLOCK of %u texels loads nothing: the most is 2,048",
                    texels ? texels : 0x1000)) {
        return;
    }
    uint32_t words = row_words(load, texels);
    uint32_t row_step = load->t_high << rdp_tile_is_split(&load->tile);
    uint32_t word = 0;
    for (uint32_t i = 0; i < words; i++) {
        word = load->tile.tmem + i + (i * row_step >> 11) * load->tile.line;
        mark_word(load, word, written);
    }
    check_fits(context, load, word + 1);
    if (row_step && !load->tile.line && !rdp_tile_is_split(&load->tile)) {
        shadow->last_block = shadow->command;
        shadow->last_block_tmem = load->tile.tmem;
        shadow->last_block_words = words;
    }
}

static void check_palette_load(check_context_t *context, const checked_load_t *load,
                               tmem_map_t *written)
{
    uint32_t first = load->s_low / 4;
    uint32_t last = load->s_high / 4;
    shadow_flag(context, load->image.size == RCPSIM_8BIT || load->image.size == RCPSIM_32BIT,
                CHECK_LOAD_MISUSE, load->image_setting, "A palette must come from a 16-bit image");
    shadow_flag(context, load->image.size == RCPSIM_16BIT && load->image.format != RCPSIM_RGBA,
                CHECK_LOAD_DUBIOUS, load->image_setting,
                "The palette's image is not declared RGBA16");
    shadow_flag(context, load->tile.tmem < TMEM_HALF, CHECK_LOAD_MISUSE, load->tile_setting,
                "The palette goes to TMEM 0x%03X, but lookups read from 0x800 up",
                8 * load->tile.tmem);
    shadow_flag(context, (load->s_low | load->s_high) % 4, CHECK_LOAD_DUBIOUS, NULL,
                "The palette's first or last index has fraction bits set");
    if (last < first) {
        return;
    }
    if (!shadow_flag(context, last >= PALETTE_ENTRIES, CHECK_LOAD_MISUSE, NULL,
                     "The palette's last index, %u, is above 255", last)) {
        check_fits(context, load, load->tile.tmem + last - first + 1);
    }
    for (uint32_t i = 0; i <= last - first; i++) {
        tmem_mark(written, load->tile.tmem + i);
    }
}

void check_load(check_context_t *context, uint64_t word, tmem_map_t *touched)
{
    rdp_shadow_t *shadow = context->state;
    rdp_opcode_t opcode = rdp_opcode(word);
    uint32_t index = rdp_get(&word, RDP_TILE);
    checked_load_t load = {
        .word = word,
        .image_setting = &shadow->settings[RDP_OP_SET_TEXTURE_IMAGE],
        .tile_setting = &shadow->tiles[index],
        .image = shadow->rdp->texture_image,
        .tile = shadow->rdp->tiles[index],
        .s_low = rdp_get(&word, RDP_S_LOW),
        .t_low = rdp_get(&word, RDP_T_LOW),
        .s_high = rdp_get(&word, RDP_S_HIGH),
        .t_high = rdp_get(&word, RDP_T_HIGH),
    };
    shadow_flag(context, !shadow->rdp->tile_commands[index], CHECK_UNSET_STATE, NULL,
                "Loading through tile %u, which was never set", index);
    if (shadow_flag(context, !shadow->rdp->commands[RDP_OP_SET_TEXTURE_IMAGE], CHECK_UNSET_STATE,
                    NULL, "Loading before any texture image is set")) {
        return;
    }
    check_source(context, &load);
    if (opcode == RDP_OP_LOAD_TLUT) {
        check_palette_load(context, &load, touched);
    } else {
        shadow->last_block.has_rdp_command = false;
        (opcode == RDP_OP_LOAD_TILE ? check_tile_load : check_block_load)(context, &load, touched);
    }
    for (size_t i = 0; i < TMEM_WORDS / 64; i++) {
        shadow->loaded.bits[i] |= touched->bits[i];
        shadow->palettes.bits[i] &= ~touched->bits[i];
        shadow->palettes.bits[i] |= opcode == RDP_OP_LOAD_TLUT ? touched->bits[i] : 0;
    }
}
