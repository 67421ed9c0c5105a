/* What the readers of files share. */
#pragma once

#include <rcpsim/util/array.h>
#include <rcpsim/util/try.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* docs/inputs.md lists these. */
enum {
    LIMIT_FILE_BYTES = 256 << 20,
    LIMIT_UNPACKED_BYTES = 64 << 20,
    LIMIT_ROM_BYTES = 64 << 20,
    LIMIT_TEXT_FILE_BYTES = 16 << 20,
    LIMIT_UCODE_TEXT_BYTES = 512 << 10,
    LIMIT_ELF_SECTIONS = 16384,
    LIMIT_SYMBOLS = 1000000,
    LIMIT_NAME_BYTES = 255,
    LIMIT_OVERLAYS = 64, /* besides the main text */
    LIMIT_SOURCE_FILES = 1024,
    LIMIT_DUMP_BYTES = 1 << 30, /* that the chosen frames of an RDP dump take in memory */
    LIMIT_STEPS = 1 << 20,
};

/* A whole file in memory, which someone else owns. */
typedef struct {
    const char *path;
    const uint8_t *bytes;
    size_t size;
} file_t;

/* The files of one input, each read once: a pipe cannot be read again. */
typedef struct {
    file_t *items;
    size_t count;
} file_set_t;

/* `file` holds until the contents are dropped, and has a zero byte after its end. */
rcpsim_result_t file_set_read(file_set_t *set, const char *path, size_t limit, file_t *file,
                              rcpsim_error_t *error);
/* Adds the path of a file that is read some other way. */
rcpsim_result_t file_set_note(file_set_t *set, const char *path, rcpsim_error_t *error);
void file_set_drop_contents(file_set_t *set);
void file_set_free(file_set_t *set);

static inline bool file_starts_with(const file_t *file, const char *mark)
{
    return file->size >= strlen(mark) && memcmp(file->bytes, mark, strlen(mark)) == 0;
}

static inline uint32_t round_up(uint32_t value, uint32_t unit)
{
    return (value + unit - 1) / unit * unit;
}

/* Strips the segment from a KSEG0 or KSEG1 address. */
static inline uint32_t physical_address(uint32_t address)
{
    return address >> 30 == 2 ? address & 0x1FFFFFFF : address;
}
