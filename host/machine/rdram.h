/* RDRAM's bytes and ninth bits, and copies of them that cost only the pages that have changed. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint8_t *bytes;      /* RCPSIM_RDRAM_SIZE of them, big-endian */
    uint8_t *ninth_bits; /* a byte for each 16-bit word */
    struct rdram_backing *backing;
} rdram_t;

/* All zeros. False when out of memory; either way rdram_close is safe. */
bool rdram_open(rdram_t *rdram);
/* Likewise, but as `original` is now. Other threads may read or copy that meanwhile. */
bool rdram_copy(rdram_t *rdram, const rdram_t *original);
void rdram_close(rdram_t *rdram);
