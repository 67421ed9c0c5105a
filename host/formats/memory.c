#include "host/formats/memory.h"

#include "host/base/os.h"

#include <rcpsim/util/bytes.h>

#include <string.h>
#include <sys/param.h>

void region_add(rdram_region_t *region, uint32_t address, uint32_t size)
{
    if (address >= RCPSIM_RDRAM_SIZE || size == 0) {
        return;
    }
    uint32_t first = address / REGION_UNIT;
    uint32_t last = (address + MIN(size, RCPSIM_RDRAM_SIZE - address) - 1) / REGION_UNIT;
    for (uint32_t word = first / 64; word <= last / 64; word++) {
        uint64_t from = word == first / 64 ? UINT64_MAX << first % 64 : UINT64_MAX;
        uint64_t to = word == last / 64 ? UINT64_MAX >> (63 - last % 64) : UINT64_MAX;
        region->bits[word] |= from & to;
    }
}

/* The first unit from `unit` on whose bit, after XOR with `flip`, is set. */
static uint32_t next_unit(const rdram_region_t *region, uint32_t unit, uint64_t flip)
{
    for (; unit < REGION_UNITS; unit = (unit | 63) + 1) {
        uint64_t bits = (region->bits[unit / 64] ^ flip) >> unit % 64;
        if (bits) {
            return unit + (uint32_t)__builtin_ctzll(bits);
        }
    }
    return REGION_UNITS;
}

bool region_next(const rdram_region_t *region, uint32_t *address, uint32_t *size)
{
    uint32_t first = next_unit(region, *address / REGION_UNIT, 0);
    *address = first * REGION_UNIT;
    *size = (next_unit(region, first, UINT64_MAX) - first) * REGION_UNIT;
    return *size != 0;
}

memory_t *memory_open(void)
{
    return os_map(sizeof(memory_t));
}

void memory_close(memory_t *memory)
{
    os_unmap(memory, sizeof *memory);
}

bool memory_holds(uint32_t address, size_t size)
{
    uint32_t base = address < RCPSIM_DMEM ? 0 : RCPSIM_DMEM;
    uint32_t limit = base ? MEMORY_SP_BYTES : RCPSIM_RDRAM_SIZE;
    return address - base < limit && size <= limit - (address - base);
}

const uint8_t *memory_at(const memory_t *memory, uint32_t address, size_t size)
{
    if (!memory_holds(address, size)) {
        return NULL;
    }
    return address < RCPSIM_DMEM ? memory->rdram + address : memory->sp + (address - RCPSIM_DMEM);
}

bool all_zero(const uint8_t *bytes, size_t size)
{
    return size == 0 || (bytes[0] == 0 && memcmp(bytes, bytes + 1, size - 1) == 0);
}

static void copy_stretch(uint8_t *to, const uint8_t *from, uint32_t start, uint32_t end)
{
    if (start < end) {
        os_expect_filling(to + start, end - start);
        memcpy(to + start, from + start, end - start);
    }
}

bool memory_write(memory_t *memory, uint32_t address, const void *bytes, size_t size)
{
    if (!memory_holds(address, size)) {
        return false;
    }
    if (address >= RCPSIM_DMEM) {
        memcpy(memory->sp + (address - RCPSIM_DMEM), bytes, size);
        memset(memory->sp_loaded + (address - RCPSIM_DMEM), true, size);
        return true;
    }
    region_add(&memory->loaded, address, (uint32_t)size);
    /* Zeros are left out of pages that have nothing else, and each stretch between is one copy. */
    const uint8_t *from = bytes;
    uint32_t start = 0;
    for (uint32_t done = 0, piece; done < size; done += piece) {
        uint32_t at = address + done;
        bool *has_data = &memory->page_has_data[at / MEMORY_PAGE_BYTES];
        piece = MIN((uint32_t)size - done, MEMORY_PAGE_BYTES - at % MEMORY_PAGE_BYTES);
        *has_data = *has_data || !all_zero(from + done, piece);
        if (!*has_data) {
            copy_stretch(memory->rdram + address, from, start, done);
            start = done + piece;
        }
    }
    copy_stretch(memory->rdram + address, from, start, (uint32_t)size);
    return true;
}

void memory_write32(memory_t *memory, uint32_t address, uint32_t value)
{
    uint8_t bytes[4];
    store_be32(bytes, value);
    memory_write(memory, address, bytes, sizeof bytes);
}

bool memory_next_sp_run(const memory_t *memory, uint32_t *offset, uint32_t *size)
{
    const bool *end = memory->sp_loaded + MEMORY_SP_BYTES;
    const bool *first = memchr(memory->sp_loaded + *offset, true, MEMORY_SP_BYTES - *offset);
    if (!first) {
        return false;
    }
    const bool *after = memchr(first, false, (size_t)(end - first));
    *offset = (uint32_t)(first - memory->sp_loaded);
    *size = (uint32_t)((after ? after : end) - first);
    return true;
}
