#include "rom/rom.h"

#define EACH_LINE(operation, line, bytes, size)                                      \
    for (uint32_t at = (uint32_t)(bytes) & -(line); at < (uint32_t)(bytes) + (size); \
         at += (line)) {                                                             \
        __asm__ volatile("cache %0, 0(%1)" ::"i"(operation), "r"(at) : "memory");    \
    }

void rom_write_back(const void *bytes, size_t size)
{
    EACH_LINE(ROM_DATA_WRITE_BACK, ROM_DATA_LINE, bytes, size)
}

void rom_write_back_all(void)
{
    EACH_LINE(ROM_DATA_INDEX_WRITE_BACK, ROM_DATA_LINE, ROM_CACHED, ROM_DATA_CACHE_SIZE)
}

void rom_invalidate(const void *bytes, size_t size)
{
    EACH_LINE(ROM_DATA_WRITE_BACK_INVALIDATE, ROM_DATA_LINE, bytes, size)
}

void rom_invalidate_code(const void *bytes, size_t size)
{
    rom_write_back(bytes, size);
    EACH_LINE(ROM_CODE_INVALIDATE, ROM_CODE_LINE, bytes, size)
}
