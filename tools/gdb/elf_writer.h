/* Makes a big-endian MIPS ELF file that has symbols and DWARF, and no contents. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum { DWARF_VERSION = 2 };

typedef enum {
    PART_SYMBOLS,
    PART_NAMES,
    PART_ABBREV,
    PART_INFO,
    PART_LINE,
    PART_FRAME,
    PART_COUNT
} elf_part_t;

/* It must not move between elf_begin and elf_finish. */
typedef struct {
    struct {
        FILE *stream;
        char *bytes;
        size_t size;
    } parts[PART_COUNT];
} elf_writer_t;

typedef struct {
    uint32_t address, size;
} elf_range_t;

/* False when out of memory. Finish it even then. */
bool elf_begin(elf_writer_t *writer);
/* The file, which the caller frees. NULL when out of memory. */
uint8_t *elf_finish(elf_writer_t *writer, elf_range_t text, elf_range_t data, size_t *size);

void elf_add_symbol(elf_writer_t *writer, const char *name, uint32_t address, bool code);

/* A number of `size` bytes. */
void elf_put(FILE *stream, uint32_t value, int size);
void elf_put_signed(FILE *stream, int64_t value);
void elf_put_text(FILE *stream, const char *text);
#define ELF_PUT_BYTES(stream, ...) \
    fwrite((const uint8_t[]){__VA_ARGS__}, sizeof((const uint8_t[]){__VA_ARGS__}), 1, stream)

/* Leaves a word for the length of what follows, which elf_end_length fills in. */
long elf_begin_length(FILE *stream);
/* The same, with the rest of a compilation unit's header. */
long elf_begin_unit(FILE *stream);
void elf_end_length(FILE *stream, long start);
