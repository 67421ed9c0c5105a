/* An ELF file, passed off as a shared library, that tells GDB what no build does: how to find
 * callers, and the source's names for registers. Each name is a variable at an address of its own,
 * which reads as the register that the name means at the next instruction. */
#pragma once

#include <rcpsim/replay.h>

/* The caller frees it. NULL when out of memory. */
uint8_t *helper_elf_make(const rcpsim_symbols_t *symbols, size_t *size);
/* False unless the address is in a variable whose name holds now. */
bool helper_read_alias(const rcpsim_symbols_t *symbols, const rcpsim_moment_t *now,
                       uint32_t address, uint8_t *byte);
