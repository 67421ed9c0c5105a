/* Checks on loads, and the record of which words of TMEM they fill. */
#include "host/analysis/check/rdp/shadow.h"

#define BLOCK_TEXELS_MOST 2048u
#define PALETTE_ENTRIES 256u
/* About: from this many bytes in a row, a load from a badly aligned image hangs. */
#define HANGING_ROW_BYTES 58u

typedef struct {
    rdp_opcode_t opcode;
    const setting_t *image_setting, *tile_setting;
    render_image_t image;
    render_tile_t tile;
    uint32_t s_low, t_low, s_high, t_high; /* as in the command */
} load_t;

static uint32_t row_bytes(const load_t *load, uint32_t texels)
{
    return ((texels << load->image.size) + 1) / 2;
}

static uint32_t row_words(const load_t *load, uint32_t texels)
{
    uint32_t words = (row_bytes(load, texels) + 7) / 8;
    return is_split(&load->tile) ? (words + 1) / 2 : words;
}

static void mark_word(const load_t *load, uint32_t word, tmem_map_t *written)
{
    tmem_mark(written, word);
    if (is_split(&load->tile)) {
        tmem_mark(written, word + TMEM_HALF);
    }
}

static void check_fits(check_context_t *context, const load_t *load, uint32_t end)
{
    uint32_t room = is_split(&load->tile) ? TMEM_HALF : TMEM_WORDS;
    shadow_flag(context, end > room, CHECK_TMEM_OVERFLOW, load->tile_setting,
                "The load runs from TMEM 0x%03X to 0x%03X, and wraps round at 0x%03X",
                8 * load->tile.tmem, 8 * end, 8 * room);
}

static void check_source(check_context_t *context, const load_t *load, uint32_t texels)
{
    uint32_t address = load->image.address;
    bool hangs = load->opcode != RDP_OP_LOAD_TLUT && load->image.size != RENDER_4BIT &&
                 address % 16 >= 1 && address % 16 <= 7 &&
                 row_bytes(load, texels) >= HANGING_ROW_BYTES;
    if (!shadow_flag(
            context, hangs, CHECK_HANG, load->image_setting,
            "Loading long rows from 0x%06X, 1 to 7 bytes past a multiple of 16, hangs the RDP",
            address)) {
        shadow_flag(context, address % 8, CHECK_IMAGE_ALIGNMENT, load->image_setting,
                    "The texture image at 0x%06X is not aligned to 8 bytes", address);
    }
    shadow_flag(context, address >= RCPSIM_RDRAM_SIZE, CHECK_IMAGE_DUBIOUS, load->image_setting,
                "The texture image at 0x%06X is past the end of RDRAM", address);
    if (load->image.size == RENDER_4BIT) {
        bool disputed = load->opcode == RDP_OP_LOAD_BLOCK;
        shadow_flag(context, true, disputed ? CHECK_POSSIBLE_HANG : CHECK_HANG, load->image_setting,
                    "Loading from a 4-bit texture image %s the RDP: declare it as 8 or 16 bits",
                    disputed ? "may hang" : "hangs");
    }
}

static void check_tile_load(check_context_t *context, const load_t *load, tmem_map_t *written)
{
    if (load->s_high / 4 < load->s_low / 4 || load->t_high / 4 < load->t_low / 4) {
        check_source(context, load, 0);
        shadow_flag(context, true, CHECK_LOAD_DUBIOUS, NULL, "The load ends before it starts");
        return;
    }
    uint32_t texels = load->s_high / 4 - load->s_low / 4 + 1;
    uint32_t rows = load->t_high / 4 - load->t_low / 4 + 1;
    uint32_t words = row_words(load, texels);
    check_source(context, load, texels);
    check_fits(context, load, load->tile.tmem + (rows - 1) * load->tile.line + words);
    for (uint32_t row = 0; row < rows; row++) {
        for (uint32_t i = 0; i < words; i++) {
            mark_word(load, load->tile.tmem + row * load->tile.line + i, written);
        }
    }
}

static void check_block_load(check_context_t *context, const load_t *load, tmem_map_t *written)
{
    shadow_t *shadow = context->state;
    uint32_t texels = (load->s_high - load->s_low + 1) & 0xfff;
    check_source(context, load, texels);
    if (shadow_flag(context, texels == 0 || texels > BLOCK_TEXELS_MOST, CHECK_LOAD_MISUSE, NULL,
                    "LOAD_BLOCK of %u texels loads nothing: the most is 2,048",
                    texels ? texels : 0x1000)) {
        return;
    }
    uint32_t words = row_words(load, texels);
    uint32_t row_step = load->t_high << is_split(&load->tile);
    uint32_t word = 0;
    for (uint32_t i = 0; i < words; i++) {
        word = load->tile.tmem + i + (i * row_step >> 11) * load->tile.line;
        mark_word(load, word, written);
    }
    check_fits(context, load, word + 1);
    if (row_step && !load->tile.line && !is_split(&load->tile)) {
        shadow->last_block = shadow->command;
        shadow->last_block_tmem = load->tile.tmem;
        shadow->last_block_words = words;
    }
}

static void check_palette_load(check_context_t *context, const load_t *load, tmem_map_t *written)
{
    uint32_t first = load->s_low / 4;
    uint32_t last = load->s_high / 4;
    check_source(context, load, 0);
    shadow_flag(context, load->t_high / 4 > load->t_low / 4, CHECK_POSSIBLE_HANG, NULL,
                "A palette load of more than one row hangs the RDP or loads nothing");
    shadow_flag(context, load->image.size == RENDER_8BIT || load->image.size == RENDER_32BIT,
                CHECK_LOAD_MISUSE, load->image_setting, "A palette must come from a 16-bit image");
    shadow_flag(context, load->image.size == RENDER_16BIT && load->image.format != RENDER_RGBA,
                CHECK_LOAD_DUBIOUS, load->image_setting,
                "The palette's image is not declared RGBA16");
    shadow_flag(context, load->tile.tmem < TMEM_HALF, CHECK_LOAD_MISUSE, load->tile_setting,
                "The palette goes to TMEM 0x%03X, but lookups read from 0x800 up",
                8 * load->tile.tmem);
    shadow_flag(context, (load->s_low | load->s_high) % 4, CHECK_LOAD_DUBIOUS, NULL,
                "The palette's first or last index has fraction bits set");
    if (shadow_flag(context, last < first, CHECK_POSSIBLE_HANG, NULL,
                    "A palette load whose last index is below its first can hang the RDP")) {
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
    shadow_t *shadow = context->state;
    uint32_t index = rdp_field(word, 24, 3);
    load_t load = {
        .opcode = rdp_opcode(word),
        .image_setting = &shadow->settings[RDP_OP_SET_TEXTURE_IMAGE],
        .tile_setting = &shadow->tiles[index],
        .image = shadow_image(shadow, RDP_OP_SET_TEXTURE_IMAGE),
        .tile = shadow_tile(shadow, index),
        .s_low = rdp_field(word, 44, 12),
        .t_low = rdp_field(word, 32, 12),
        .s_high = rdp_field(word, 12, 12),
        .t_high = rdp_field(word, 0, 12),
    };
    shadow_flag(context, !is_set(load.tile_setting), CHECK_UNSET_STATE, NULL,
                "Loading through tile %u, which was never set", index);
    if (shadow_flag(context, !is_set(load.image_setting), CHECK_UNSET_STATE, NULL,
                    "Loading before any texture image is set")) {
        return;
    }
    if (load.opcode == RDP_OP_LOAD_TLUT) {
        check_palette_load(context, &load, touched);
    } else {
        shadow->last_block.has_rdp_command = false;
        (load.opcode == RDP_OP_LOAD_TILE ? check_tile_load : check_block_load)(context, &load,
                                                                               touched);
    }
    for (size_t i = 0; i < TMEM_WORDS / 64; i++) {
        shadow->loaded.bits[i] |= touched->bits[i];
        shadow->palettes.bits[i] &= ~touched->bits[i];
        shadow->palettes.bits[i] |= load.opcode == RDP_OP_LOAD_TLUT ? touched->bits[i] : 0;
    }
}
