/* LoadUcode is two commands: one gives the data's address, and the next its size and the text. */
#include "host/job/job.h"

#include <rcpsim/util/bytes.h>

#include <sys/param.h>

/* Their first words in the first and the second numbering. */
static bool is_load(const uint8_t *pair)
{
    uint32_t first = load_be32(pair);
    return (first == 0xB4000000 && load_be16(pair + 8) == 0xAF00) ||
           (first == 0xE1000000 && load_be16(pair + 8) == 0xDD00);
}

rcpsim_ucode_info_t ucode_info_at(const uint8_t *rdram, uint32_t data, uint32_t size)
{
    size = MIN(size, RCPSIM_SP_MEMORY_SIZE);
    rcpsim_ucode_info_t info = {0};
    if (physical_address(data) <= RCPSIM_RDRAM_SIZE - size) {
        ucode_identify(rdram + physical_address(data), size, &info);
    }
    return info;
}

bool ucode_load_before(const uint8_t *rdram, uint32_t end, ucode_load_t *load)
{
    for (; load->address < MIN(end, RCPSIM_RDRAM_SIZE - 8); load->address += 8) {
        const uint8_t *pair = rdram + load->address;
        if (is_load(pair)) {
            load->text = physical_address(load_be32(pair + 12));
            load->info = ucode_info_at(rdram, load_be32(pair + 4), load_be16(pair + 10) + 1U);
            return true;
        }
    }
    return false;
}

bool ucode_load_next(const memory_t *memory, ucode_load_t *load)
{
    for (uint32_t page = load->address / MEMORY_PAGE_BYTES; page < MEMORY_PAGES; page++) {
        uint32_t end = (page + 1) * MEMORY_PAGE_BYTES;
        if (memory->page_has_data[page] && ucode_load_before(memory->rdram, end, load)) {
            return true;
        }
        load->address = end;
    }
    return false;
}

void ucode_load_encode(const uint8_t *old, const rcpsim_placement_t *placement,
                       uint8_t pair[UCODE_LOAD_BYTES])
{
    memcpy(pair, old, UCODE_LOAD_BYTES);
    store_be32(pair + 4, placement->data);
    store_be16(pair + 10, (uint16_t)(placement->data_size - 1));
    store_be32(pair + 12, placement->text);
}

void ucode_load_redirect(memory_t *memory, uint32_t text, const rcpsim_placement_t *placement)
{
    for (ucode_load_t load = {0}; ucode_load_next(memory, &load); load.address += 8) {
        if (load.text == text) {
            uint8_t pair[UCODE_LOAD_BYTES];
            ucode_load_encode(memory->rdram + load.address, placement, pair);
            memory_write(memory, load.address, pair, sizeof pair);
        }
    }
}
