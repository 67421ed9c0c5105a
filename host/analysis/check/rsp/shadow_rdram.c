/* Unset bits through DMA to RDRAM and back, and into the RDP's commands. */
#include "host/analysis/check/rsp/state.h"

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
        word->bits = page ? load_be64(&page->bits[offset]) : 0;
        if (word->bits) {
            memcpy(word->origin, &page->origin[offset], sizeof word->origin);
            shadow->unset_until = shadow->fetched_count;
        }
    }
}

#define OPCODE_BITS 0x3F00000000000000u

/* The bits of a triangle's word `index` that the RDP uses. */
static uint64_t triangle_bits(uint32_t opcode, uint32_t index, bool perspective)
{
    bool shaded = opcode & 4, textured = opcode & 2;
    uint32_t texture = shaded ? 12 : 4;
    if (index == 0) {
        return OPCODE_BITS | 0x00803FFF3FFF3FFFu | (textured ? 0x003F000000000000u : 0);
    }
    if (index < 4) {
        return 0x0FFFFFFF3FFFFFFFu;
    }
    if (textured && index - texture < 8) {
        return perspective ? 0xFFFFFFFFFFFF0000u : 0xFFFFFFFF00000000u;
    }
    return UINT64_MAX;
}

static uint64_t used_bits(uint32_t opcode, uint32_t index, bool perspective)
{
    static const uint64_t fields[64] = {
        [0x24] = 0xFFFFFF07FFFFFF, [0x25] = 0xFFFFFF07FFFFFF, [0x2A] = 0xFFFFFFFFFFFFFF,
        [0x2B] = 0x0000000FFFFFFF, [0x2C] = 0x3FFFFFFFFFFFFF, [0x2D] = 0xFFFFFF03FFFFFF,
        [0x2E] = 0x000000FFFFFFFF, [0x2F] = 0xBFFFF0FFFF7FFF, [0x30] = 0xFFFFFF07FFFFFF,
        [0x32] = 0xFFFFFF07FFFFFF, [0x33] = 0xFFFFFF07FFFFFF, [0x34] = 0xFFFFFF07FFFFFF,
        [0x35] = 0xFBFFFF07FFFFFF, [0x36] = 0xFFFFFF00FFFFFF, [0x37] = 0x000000FFFFFFFF,
        [0x38] = 0x000000FFFFFFFF, [0x39] = 0x000000FFFFFFFF, [0x3A] = 0x001FFFFFFFFFFF,
        [0x3B] = 0x000000FFFFFFFF, [0x3C] = 0xFFFFFFFFFFFFFF, [0x3D] = 0xF803FF00FFFFFF,
        [0x3E] = 0x00000000FFFFFF, [0x3F] = 0xF803FF00FFFFFF,
    };
    if ((opcode & ~7u) == 8) {
        return triangle_bits(opcode, index, perspective);
    }
    return index ? UINT64_MAX : OPCODE_BITS | fields[opcode];
}

void shadow_rdp_command(rsp_checks_t *checks, const rcpsim_event_t *event)
{
    enum { SET_OTHER_MODES = 0x2F, PERSPECTIVE_BIT = 51 };
    rsp_shadow_t *shadow = &checks->shadow;
    uint64_t first_word = event->command.words[0], first = shadow->run_count;
    uint32_t opcode = first_word >> 56 & 63;
    shadow->run_count += event->command.word_count;
    if (opcode == SET_OTHER_MODES) {
        shadow->perspective = first_word >> PERSPECTIVE_BIT & 1;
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
