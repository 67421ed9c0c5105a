/* Cartridge images. */
#pragma once

#include "host/formats/file.h"

/* In the order in which headers number them. The last is NULL. */
extern const char *const ROM_SAVE_TYPES[];

typedef struct {
    uint8_t *bytes; /* big-endian */
    uint32_t size;
    uint8_t seed; /* of the lockout chip that its boot code is made for */
    bool pal;
    bool may_be_cut; /* its checksum is wrong, and its boot code is not known to care */
    /* The save chip that its header asks for, as one of those; NULL if it does not say. */
    const char *save_type;
} rom_t;

/* By its first bytes, in any of the three byte orders. */
bool rom_recognise(const file_t *file);
/* Fails for one that is cut short, or that its own boot code would refuse. The caller frees
 * `rom->bytes`, even then. */
rcpsim_result_t rom_read(const file_t *file, rom_t *rom, rcpsim_error_t *error);

typedef struct {
    uint32_t offset;
    uint32_t size; /* 0 if the table does not say */
    char name[64];
} rom_entry_t;

/* File number `index` in libdragon's table of contents. False past the last, or with no table. */
bool rom_entry(const rom_t *rom, uint32_t index, rom_entry_t *entry);
