/* LoadUcode is two commands: one gives the data's address, and the next its size and the text. */
#include "host/job/job.h"

#include <rcpsim/util/bytes.h>

#include <sys/param.h>

enum { PAIR_BYTES = 16, SIZE_MASK = 0xFFFF };

/* Their first words in the first and the second numbering. */
static bool is_load(const uint8_t *pair)
{
    uint32_t first = load_be32(pair);
    return (first == 0xB4000000 && load_be16(pair + 8) == 0xAF00) ||
           (first == 0xE1000000 && load_be16(pair + 8) == 0xDD00);
}

rcpsim_ucode_info_t ucode_info_at(const memory_t *memory, uint32_t data, uint32_t size)
{
    size = MIN(size, RCPSIM_SP_MEMORY_SIZE);
    const uint8_t *bytes = memory_at(memory, physical_address(data), size);
    rcpsim_ucode_info_t info = {0};
    if (bytes) {
        ucode_identify(bytes, size, &info);
    }
    return info;
}

bool ucode_load_next(const memory_t *memory, ucode_load_t *load)
{
    for (; load->address <= RCPSIM_RDRAM_SIZE - PAIR_BYTES; load->address += 8) {
        const uint8_t *pair = memory->rdram + load->address;
        if (!memory->page_has_data[load->address / MEMORY_PAGE_BYTES]) {
            load->address |= MEMORY_PAGE_BYTES - 8;
        } else if (is_load(pair)) {
            load->text = physical_address(load_be32(pair + 12));
            load->info = ucode_info_at(memory, load_be32(pair + 4), load_be16(pair + 10) + 1U);
            return true;
        }
    }
    return false;
}

void ucode_load_redirect(memory_t *memory, uint32_t text, const rcpsim_placement_t *placement)
{
    for (ucode_load_t load = {0}; ucode_load_next(memory, &load); load.address += 8) {
        if (load.text == text) {
            uint32_t command = load_be32(memory->rdram + load.address + 8) & ~(uint32_t)SIZE_MASK;
            memory_write32(memory, load.address + 4, placement->data);
            memory_write32(memory, load.address + 8, command | (placement->data_size - 1));
            memory_write32(memory, load.address + 12, placement->text);
        }
    }
}
