/* The microcode that is built into the library, with its source and its assertions. All that these
 * functions return is static. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    const char *name;
    const uint8_t *bytes; /* followed by a NUL that `size` leaves out */
    size_t size;
} bundled_file_t;

/* The ELF file of one of rcpsim_ucode_bundled_name's names; else NULL. */
const bundled_file_t *bundled_elf(const char *name);

/* A source file by its name in the line tables, such as "ucode/s2dex/list.s"; else NULL. */
const bundled_file_t *bundled_source(const char *name);
