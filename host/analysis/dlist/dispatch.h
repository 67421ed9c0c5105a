/* Finds the instructions that may dispatch commands: loads whose value picks the target of a jump.
 * Whether one really reads the list is for the tracker to see as it runs. */
#pragma once

#include <rcpsim/console.h>

enum { DISPATCH_IMEM_WORDS = RCPSIM_SP_MEMORY_SIZE / 4 };

typedef struct {
    uint8_t base; /* the register of its address */
    int16_t offset;
    uint32_t opcode_bits; /* those of the word at that address that pick the target */
} dispatch_load_t;

typedef struct {
    uint32_t words[DISPATCH_IMEM_WORDS];
} dispatch_code_t;

void dispatch_read_code(dispatch_code_t *code, const rcpsim_console_t *console);

/* False unless `word` loads a scalar register from DMEM through a pointer. The opcode is taken to
 * be the first byte. */
bool dispatch_decode_load(uint32_t word, dispatch_load_t *load);
/* False unless word `index` of IMEM is such a load, and soon leads to a computed jump. */
bool dispatch_find(const dispatch_code_t *code, uint32_t index, dispatch_load_t *load);
