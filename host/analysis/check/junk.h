/* Junk that is the same on every host, and can be worked out again for any one place. */
#pragma once

#include <stdint.h>

/* The finaliser of SplitMix64. */
static inline uint64_t junk_at(uint32_t seed, uint32_t index)
{
    uint64_t value = ((uint64_t)seed << 32 | index) * 0x9E3779B97F4A7C15u;
    value = (value ^ value >> 30) * 0xBF58476D1CE4E5B9u;
    value = (value ^ value >> 27) * 0x94D049BB133111EBu;
    return value ^ value >> 31;
}

/* For a byte of RDRAM, DMEM or IMEM. */
static inline uint8_t junk_byte(uint32_t seed, uint32_t address)
{
    return (uint8_t)(junk_at(seed, address / 8) >> (56 - 8 * (address % 8)));
}
