/* What the loaders share: limits, growing arrays and passing failures up. */
#pragma once

#include <rcpsim/error.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

/* docs/inputs.md lists these. */
enum {
    LIMIT_FILE_BYTES = 256 << 20,
    LIMIT_UNPACKED_BYTES = 64 << 20,
    LIMIT_TEXT_FILE_BYTES = 16 << 20,
    LIMIT_UCODE_TEXT_BYTES = 512 << 10,
    LIMIT_ELF_SECTIONS = 16384,
    LIMIT_SYMBOLS = 1000000,
    LIMIT_NAME_BYTES = 255,
    LIMIT_OVERLAYS = 64,
    LIMIT_SOURCE_FILES = 1024,
    LIMIT_DUMP_FLUSHES = 20000,
};

/* A whole file in memory, which someone else owns. */
typedef struct {
    const char *path;
    const uint8_t *bytes;
    size_t size;
} file_t;

/* Returns from the caller if `call` fails. */
#define TRY(call)                         \
    do {                                  \
        rcpsim_result_t attempt = (call); \
        if (attempt != RCPSIM_OK) {       \
            return attempt;               \
        }                                 \
    } while (0)

/* As rcpsim_fail, in a form whose result static analysis can see. */
#define FAIL(error, code, ...) (rcpsim_fail((error), (code), __VA_ARGS__), (code))
#define BAD_ARGUMENT(error, ...) FAIL(error, RCPSIM_ERROR_ARGUMENT, __VA_ARGS__)
#define BAD_FORMAT(error, ...) FAIL(error, RCPSIM_ERROR_FORMAT, __VA_ARGS__)
#define OVER_LIMIT(error, ...) FAIL(error, RCPSIM_ERROR_LIMIT, __VA_ARGS__)
#define NO_MEMORY(error) FAIL(error, RCPSIM_ERROR_MEMORY, "out of memory")

/* Makes room for item number `count` in the array that `array` points at, which only ever grows
 * through this call. False when memory runs out. */
bool array_grow(void *array, size_t count, size_t item_size);

static inline uint32_t round_up(uint32_t value, uint32_t unit)
{
    return (value + unit - 1) / unit * unit;
}

static inline uint32_t least_of(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

/* Strips the segment from a KSEG0 or KSEG1 address. */
static inline uint32_t physical_address(uint32_t address)
{
    return address >> 30 == 2 ? address & 0x1FFFFFFF : address;
}
