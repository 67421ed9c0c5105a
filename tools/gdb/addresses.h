/* The addresses by which GDB knows code and memory, and the ELF file that names them.
 *
 * Code has the address that its ELF file gives it, so overlays that share IMEM stay apart. For
 * microcode without such a file, one is made from the labels that are known. The files of further
 * microcode are passed off as shared libraries, each moved to addresses of its own. */
#pragma once

#include <rcpsim/job.h>

#define ADDRESS_NOWHERE UINT32_MAX

#define ADDRESSES_FILES_MAX 128

typedef struct {
    const rcpsim_ucode_t *ucode;
    uint8_t *elf; /* a copy; NULL if it has none */
    size_t size;
    uint32_t shift; /* added to each of its addresses */
} code_file_t;

typedef struct {
    const rcpsim_symbols_t *symbols;
    code_file_t files[ADDRESSES_FILES_MAX]; /* the first is the program to GDB */
    uint32_t file_count;
    bool labels_only; /* the main microcode has no file, so the only one is made */
} addresses_t;

/* False when out of memory. Close it even then. */
bool addresses_open(addresses_t *addresses, const rcpsim_job_t *job);
void addresses_close(addresses_t *addresses);

/* GDB's address of the instruction now at IMEM offset `pc`. */
uint32_t addresses_of_code(const addresses_t *addresses, const rcpsim_console_t *console,
                           uint32_t pc);
/* The known overlay that holds a code address, or NULL; and the offset in it. */
const rcpsim_overlay_t *addresses_overlay_at(const addresses_t *addresses, uint32_t address,
                                             uint32_t *offset);

/* The physical address that one of GDB's means, or ADDRESS_NOWHERE. */
uint32_t addresses_physical(uint32_t address);
/* One byte. Code reads as itself even while its overlay is not loaded. */
bool addresses_read(const addresses_t *addresses, const rcpsim_console_t *console, uint32_t address,
                    uint8_t *byte);
