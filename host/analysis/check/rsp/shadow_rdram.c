/* Unset bits through DMA to RDRAM and back, and into the RDP's commands. */
#include "host/analysis/check/rsp/state.h"
#include "rdp/command.h"

#include <rcpsim/disasm.h>
#include <rcpsim/util/bytes.h>

#include <stdio.h>
#include <string.h>

static unset_page_t *page_at(rsp_shadow_t *shadow, uint32_t address, bool create)
{
    if (address >= RCPSIM_RDRAM_SIZE) {
        return NULL;
    }
    uint16_t *number = &shadow->page_of[address / SHADOW_PAGE_SIZE];
    if (!*number && create && shadow->page_count < SHADOW_PAGES_MAX) {
        *number = ++shadow->page_count;
    }
    return *number ? &shadow->pages[*number - 1] : NULL;
}

static void copy_granule(unset_page_t *to, uint32_t to_offset, const unset_page_t *from,
                         uint32_t from_offset)
{
    uint64_t bits = from ? from->granules[from_offset / 8] : 0;
    to->granules[to_offset / 8] = bits;
    if (bits) {
        memcpy(&to->origin[to_offset], &from->origin[from_offset], 8 * sizeof *to->origin);
    }
}

void shadow_transfer(rsp_shadow_t *shadow, const rcpsim_dma_t *dma)
{
    bool imem = dma->memory_address & SP_IMEM_BIT;
    if (imem && !dma->to_rdram) {
        return;
    }
    uint32_t offset = dma->memory_address & SP_OFFSET_MASK, address = dma->rdram_address;
    for (uint32_t row = 0; row < dma->rows; row++, address += dma->skip & ~7u) {
        for (uint32_t i = 0; i < dma->row_bytes; i += 8) {
            bool unset_goes_out = dma->to_rdram && !imem && shadow->dmem.granules[offset / 8];
            unset_page_t *page = page_at(shadow, address, unset_goes_out);
            if (!dma->to_rdram) {
                copy_granule(&shadow->dmem, offset, page, address % SHADOW_PAGE_SIZE);
            } else if (page) {
                copy_granule(page, address % SHADOW_PAGE_SIZE, imem ? NULL : &shadow->dmem, offset);
            }
            offset = (offset + 8) & SP_OFFSET_MASK;
            address += 8;
        }
    }
}

void shadow_rdp_fetch(rsp_shadow_t *shadow, const rcpsim_event_t *event)
{
    for (uint32_t i = 0; i < event->fetch.size; i += 8) {
        uint32_t address = event->fetch.address + i, offset = address % SHADOW_PAGE_SIZE;
        const unset_page_t *page =
            event->fetch.from_dmem ? &shadow->dmem : page_at(shadow, address, false);
        unset_command_word_t *word = &shadow->fetched[shadow->fetched_count++ % SHADOW_FETCHED_MAX];
        word->address = address;
        word->bits = page ? load_be64(&page->bits[offset]) : 0;
        if (word->bits) {
            memcpy(word->origin, &page->origin[offset], sizeof word->origin);
            shadow->unset_until = shadow->fetched_count;
        }
    }
}

#define BITS(field) RDP_MASK(RDP_##field)
#define CORNERS (BITS(RECT_LEFT) | BITS(RECT_TOP) | BITS(RECT_RIGHT) | BITS(RECT_BOTTOM))
#define IMAGE (BITS(FORMAT) | BITS(SIZE) | BITS(IMAGE_LAST_COLUMN) | BITS(IMAGE_ADDRESS))
/* All from the top of a field down. */
#define FROM(field) (BITS(field) | (BITS(field) - 1))

/* The bits of a triangle's word `index` that the RDP uses. */
static uint64_t triangle_bits(rdp_opcode_t opcode, uint32_t index, bool perspective)
{
    bool textured = opcode & RDP_TRIANGLE_TEXTURE;
    if (index == 0) {
        return BITS(OPCODE) | BITS(TRI_LEFT_MAJOR) | BITS(TRI_YL) | BITS(TRI_YM) | BITS(TRI_YH) |
               (textured ? BITS(TRI_MOST_LEVEL) | BITS(TRI_TILE) : 0);
    }
    if (index < rdp_triangle_part(opcode, RDP_TRIANGLE_SHADE)) {
        return (BITS(TRI_XL) & BITS(TRI_XL) >> 4) | BITS(TRI_DXL) >> 2; /* 28 and 30 bits */
    }
    if (textured && index - rdp_triangle_part(opcode, RDP_TRIANGLE_TEXTURE) < 8) {
        return UINT64_MAX << (perspective ? 16 : 32); /* S, T and perhaps W */
    }
    return UINT64_MAX;
}

static uint64_t used_bits(rdp_opcode_t opcode, uint32_t index, bool perspective)
{
    static const uint64_t fields[RDP_OP_COUNT] = {
        [RDP_OP_TEXTURE_RECTANGLE] = CORNERS | BITS(TILE),
        [RDP_OP_TEXTURE_RECTANGLE_FLIP] = CORNERS | BITS(TILE),
        [RDP_OP_SET_KEY_GB] = FROM(KEY_WIDTH_G),
        [RDP_OP_SET_KEY_R] = FROM(KEY_WIDTH_R),
        [RDP_OP_SET_CONVERT] = FROM(CONVERT_K0),
        [RDP_OP_SET_SCISSOR] = CORNERS | BITS(SCISSOR_INTERLACED) | BITS(SCISSOR_KEEP_ODD),
        [RDP_OP_SET_PRIM_DEPTH] = FROM(PRIM_Z),
        [RDP_OP_SET_OTHER_MODES] = BITS(ATOMIC) | (FROM(CYCLE_TYPE) & -BITS(ALPHA_DITHER)) |
                                   BITS(ALPHA_DITHER) | BITS(BLENDER) | FROM(FORCE_BLEND),
        [RDP_OP_LOAD_TLUT] = CORNERS | BITS(TILE),
        [RDP_OP_SET_TILE_SIZE... RDP_OP_LOAD_TILE] = CORNERS | BITS(TILE),
        [RDP_OP_SET_TILE] =
            BITS(FORMAT) | BITS(SIZE) | BITS(TILE_LINE) | BITS(TILE_TMEM) | FROM(TILE),
        [RDP_OP_FILL_RECTANGLE] = CORNERS,
        [RDP_OP_SET_FILL_COLOR... RDP_OP_SET_BLEND_COLOR] = BITS(COLOR),
        [RDP_OP_SET_PRIM_COLOR] = FROM(PRIM_MIN_LOD),
        [RDP_OP_SET_ENV_COLOR] = BITS(COLOR),
        [RDP_OP_SET_COMBINE] = FROM(RGB_A0),
        [RDP_OP_SET_TEXTURE_IMAGE] = IMAGE,
        [RDP_OP_SET_DEPTH_IMAGE] = BITS(IMAGE_ADDRESS),
        [RDP_OP_SET_COLOR_IMAGE] = IMAGE,
    };
    if (rdp_is_triangle(opcode)) {
        return triangle_bits(opcode, index, perspective);
    }
    return index ? UINT64_MAX : BITS(OPCODE) | fields[opcode];
}

void shadow_rdp_command(rsp_checks_t *checks, const rcpsim_event_t *event)
{
    rsp_shadow_t *shadow = &checks->shadow;
    uint64_t first_word = event->command.words[0], first = shadow->run_count;
    rdp_opcode_t opcode = rdp_opcode(first_word);
    /* The checks may have begun after the RDP fetched it. */
    if (!first &&
        (!shadow->fetched_count || shadow->fetched[0].address != event->command.address)) {
        return;
    }
    shadow->run_count += event->command.word_count;
    if (opcode == RDP_OP_SET_OTHER_MODES) {
        shadow->perspective = rdp_get(&first_word, RDP_PERSPECTIVE);
    }
    for (uint32_t i = 0; i < event->command.word_count && first + i < shadow->unset_until; i++) {
        const unset_command_word_t *word = &shadow->fetched[(first + i) % SHADOW_FETCHED_MAX];
        uint64_t bits = word->bits & used_bits(opcode, i, shadow->perspective);
        if (bits) {
            uint32_t byte = __builtin_clzll(bits) / 8;
            rcpsim_site_t site = check_rdp_site(checks->context, event);
            char what[96];
            snprintf(what, sizeof what, "Byte %u of the RDP command %s", 8 * i + byte,
                     rcpsim_rdp_command_name(first_word));
            shadow_report(checks, word->origin[byte], &site, what);
            return;
        }
    }
}
