/* An ELF file that holds only labels and source lines. It tells GDB the processor and byte order
 * too, so one is needed even when no label is known. */
#pragma once

#include <rcpsim/symbols.h>

/* The caller frees it. NULL when out of memory. */
uint8_t *label_elf_make(const rcpsim_symbols_t *symbols, size_t *size);

/* Where the file puts an overlay. Those that share IMEM differ in bits 16 to 23. */
uint32_t label_elf_address(const rcpsim_symbols_t *symbols, uint32_t overlay);
