/* The microcode that is built into the library, with its source and its assertions. All that these
 * functions return is static. */
#pragma once

#include <rcpsim/console.h>

#include <stddef.h>
#include <stdint.h>

/* Where a stopped debug build leaves its story in DMEM; each is a 32-bit word. */
#define BUNDLED_COMMAND_ADDRESS (RCPSIM_DMEM + 0xFA0u)
#define BUNDLED_COMMAND_W0 (RCPSIM_DMEM + 0xFA4u)
#define BUNDLED_LOG_END (RCPSIM_DMEM + 0xFF4u)

#define BUNDLED_CALL_DEPTH 18u
#define BUNDLED_SEGMENT_COUNT 16u
#define BUNDLED_LEAST_FIFO_SIZE 0x800u

typedef struct {
    const char *name;
    const uint8_t *bytes; /* followed by a NUL that `size` leaves out */
    size_t size;
} bundled_file_t;

typedef struct {
    uint32_t code;
    const char *name; /* such as "bad-opcode" */
    const char *sentence;
} bundled_assertion_t;

/* The ELF file "boot", "s2dex" or "s2dex-debug"; else NULL. */
const bundled_file_t *bundled_elf(const char *name);

/* A source file by its name in the line tables, such as "ucode/s2dex/list.s"; else NULL. */
const bundled_file_t *bundled_source(const char *name);

/* One of S2DEX's assertions, or NULL. Codes run from 1 with no gaps. */
const bundled_assertion_t *bundled_assertion(uint32_t code);
