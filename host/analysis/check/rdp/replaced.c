/* Finds a texture or palette that is drawn after a later load has replaced a part of it. */
#include "host/analysis/check/rdp/shadow.h"

/* The lowest word that is in both `a` and `b`, and not in `but`; or TMEM_WORDS. */
static uint32_t first_shared(const tmem_map_t *a, const tmem_map_t *b, const tmem_map_t *but)
{
    for (uint32_t i = 0; i < TMEM_WORDS / 64; i++) {
        uint64_t shared = a->bits[i] & b->bits[i] & ~(but ? but->bits[i] : 0);
        if (shared) {
            return 64 * i + (uint32_t)__builtin_ctzll(shared);
        }
    }
    return TMEM_WORDS;
}

/* Returns whether anything of `old` is left. */
static bool overwrite(resident_load_t *old, const resident_load_t *load)
{
    if (first_shared(&old->words, &load->words, &old->lost) == TMEM_WORDS) {
        return true;
    }
    /* Palette entries, and texels from the same image, are replaced in part on purpose. */
    bool meant = load->is_palette ? old->is_palette : load->image == old->image;
    for (uint32_t i = 0; i < TMEM_WORDS / 64; i++) {
        if (meant) {
            old->words.bits[i] &= ~load->words.bits[i];
        }
        old->lost.bits[i] = (old->lost.bits[i] | load->words.bits[i]) & old->words.bits[i];
    }
    if (!meant) {
        old->replaced_by = load->replaced_by;
    }
    return first_shared(&old->words, &old->words, &old->lost) < TMEM_WORDS;
}

void replaced_note_load(rdp_shadow_t *shadow, const tmem_map_t *written)
{
    resident_load_t load = {.words = *written,
                            .image = shadow->rdp->texture_image.address,
                            .is_palette =
                                rdp_opcode(shadow->command.rdp_command) == RDP_OP_LOAD_TLUT,
                            .cycle = shadow->command.cycle,
                            .replaced_by = shadow->command};
    uint32_t kept = 0;
    for (uint32_t i = shadow->resident_count == RESIDENT_LOADS_MAX; i < shadow->resident_count;
         i++) {
        if (overwrite(&shadow->resident[i], &load) && kept++ != i) {
            shadow->resident[kept - 1] = shadow->resident[i];
        }
    }
    shadow->resident[kept] = load;
    shadow->resident_count = kept + 1;
}

/* Small textures come and go over what is left of larger ones, and a triangle's tile may well take
 * in both. So the older one counts only if the tile starts in it, or was described for it. */
static bool is_meant(const rdp_shadow_t *shadow, const resident_load_t *load, uint32_t tile,
                     uint32_t first_word)
{
    const rcpsim_site_t *size = &shadow->tile_sizes[tile];
    bool described = size->cycle >= load->cycle && size->cycle < load->replaced_by.cycle &&
                     shadow->tiles[tile].cycle < load->replaced_by.cycle;
    return tmem_marked(&load->words, first_word) &&
           (!tmem_marked(&load->lost, first_word) || described);
}

void replaced_check(check_context_t *context, uint32_t tile, const tmem_map_t *read,
                    uint32_t first_word, bool palette)
{
    const rdp_shadow_t *shadow = context->state;
    for (uint32_t i = 0; i < shadow->resident_count; i++) {
        const resident_load_t *load = &shadow->resident[i];
        uint32_t word =
            load->is_palette == palette ? first_shared(read, &load->lost, NULL) : TMEM_WORDS;
        if (word < TMEM_WORDS && first_shared(read, &load->words, &load->lost) < TMEM_WORDS &&
            (palette || is_meant(shadow, load, tile, first_word))) {
            shadow_raise(
                context, CHECK_TMEM_REPLACED, &load->replaced_by,
                "Tile %u reads the %s from 0x%06X, which a later load has partly replaced, "
                "from TMEM 0x%03X on",
                tile, palette ? "palette" : "texture", load->image, 8 * word);
            return;
        }
    }
}
